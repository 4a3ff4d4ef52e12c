"""Whether a published wheel already serves, which saves the whole build."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from tfcfg.base import System, Version, Word, listed
from tfcfg.knowledge import releases
from tfcfg.knowledge.cuda import FIRST_BLACKWELL, cudnns_for_gpu
from tfcfg.knowledge.gpus import Gpu, machine_code_for, ptx_for
from tfcfg.knowledge.release_table import Wheel, known_releases, release_of, runtime_pins
from tfcfg.recommend.wishes import Wishes

# RELEASE.md of 1.6 announces AVX, and every measured Linux wheel needs exactly these.
_X86_FEATURES = ("popcnt", "sse3", "ssse3", "sse4.1", "sse4.2", "avx")
# On Blackwell, the wheels of 2.16 to 2.20 and nightly builds of 2.21 are reported to stop with
# CUDA_ERROR_INVALID_PTX (tensorflow#89272, #99592, #101746). All used an older CUDA than this.
_FIRST_CUDA_FOR_BLACKWELL = Version((12, 8))


class Fit(Word):
    SERVES = "serves"
    SERVES_SLOWLY = "serves-slowly"
    """A GPU has only PTX to run."""
    UNKNOWN = "unknown"
    FAILS = "fails"


class WheelAdvice(NamedTuple):
    fit: Fit
    wheel: Wheel | None
    """The one that serves, or else the one that `reasons` are about."""
    reasons: list[str]
    """Whole sentences."""
    requirements: list[str]
    """What to give to `pip install`. Empty unless the wheel serves."""


def wheel_advice(wishes: Wishes, tag: Version) -> WheelAdvice:
    """The newest wheel that serves. If none does, why that of the recommended tag does not."""
    python = wishes.python
    wheels = [
        wheel
        for series in ([tag.series] if wishes.release else known_releases())
        for wheel in release_of(series).wheels
        if (wheel.os, wheel.arch) == (wishes.os, wishes.arch)
        if not python or (python.number in wheel.pythons and not python.is_free_threaded)
    ]
    verdicts = [_judged(wheel, wishes) for wheel in wheels]
    if serving := next((verdict for verdict in verdicts if verdict.requirements), None):
        return serving
    own = (v for v in verdicts if v.wheel and v.wheel.version.series == tag.series)
    wanted = f"{wishes.platform} and Python {python}" if python else wishes.platform
    none = f"No wheel of {tag.series} is published for {wanted}."
    return next(own, WheelAdvice(Fit.FAILS, None, [none], []))


def _judged(wheel: Wheel, wishes: Wishes) -> WheelAdvice:
    points = [*_cpu(wheel, wishes), *_gpus(wheel, wishes)]
    worst = max((fit for fit, _ in points), key=list(Fit).index, default=Fit.SERVES)
    if worst in (Fit.UNKNOWN, Fit.FAILS):
        return WheelAdvice(worst, wheel, [text for fit, text in points if fit == worst], [])
    reasons = [text for _, text in points]
    if wishes.release and not wheel.version.starts_with(wishes.release):
        reasons.append(f"It is {wheel.version}, and you asked for {wishes.release}.")
    return WheelAdvice(worst, wheel, reasons, list(_requirements(wheel, wishes)))


def _cpu(wheel: Wheel, wishes: Wishes) -> Iterator[tuple[Fit, str]]:
    target = wishes.target
    if (wheel.os, wheel.arch) == (System.MACOS, "aarch64"):
        yield Fit.SERVES, "It is for every Mac with Apple silicon."
    elif wheel.arch != "x86_64":
        trial = shlex.join(_requirements(wheel, wishes))
        doubt = "Which extensions of Arm it needs is not known"
        yield Fit.UNKNOWN, f"{doubt}. Before you build, try `pip install {trial}` on the machine."
    elif not target:
        yield Fit.SERVES, "It needs a CPU with AVX; --target checks a machine."
    elif lacking := [name.upper() for name in _X86_FEATURES if name not in target.features]:
        yield Fit.FAILS, f"It needs {listed(lacking)}, which {target.name} lacks."
    else:
        yield Fit.SERVES, f"It needs AVX, which {target.name} has."
    if target and target.glibc and wheel.glibc and target.glibc < wheel.glibc:
        yield Fit.FAILS, f"It needs glibc {wheel.glibc}, and {target.name} has {target.glibc}."


def _gpus(wheel: Wheel, wishes: Wishes) -> Iterator[tuple[Fit, str]]:
    with_cuda = releases.WHEEL_HAS_CUDA.get((wheel.os, wheel.arch))
    if wishes.amd_gpus:
        yield Fit.FAILS, "It has no code for AMD's GPUs. AMD's tensorflow-rocm was not measured."
    elif not wishes.gpus:
        return
    elif wheel.cuda:
        yield from (_gpu_code(wheel, wheel.cuda, gpu) for gpu in wishes.gpus)
        oldest = wishes.oldest_driver(wheel.cuda)
        driver = f"NVIDIA's driver {oldest} or later"
        yield Fit.SERVES, f"It needs CUDA {wheel.cuda.series} and {driver}."
        if wishes.driver and Version.parse(wishes.driver) < Version.parse(oldest):
            yield Fit.SERVES, f"First update the driver: with {wishes.driver} it will find no GPU."
    elif with_cuda and releases.CUDA_IS_IN_ANOTHER_WHEEL.covers(wheel.version):
        yield Fit.UNKNOWN, "Its GPU code is in the package tensorflow-gpu, which was not measured."
    elif with_cuda and with_cuda.covers(wheel.version):
        yield Fit.UNKNOWN, "Its GPU code was not measured; `tfcfg verify` on the wheel lists it."
    else:
        yield Fit.FAILS, "It has no GPU code."


def _gpu_code(wheel: Wheel, cuda: Version, gpu: Gpu) -> tuple[Fit, str]:
    capability = gpu.capability
    assert capability is not None
    if sass := machine_code_for(capability, wheel.sass):
        return Fit.SERVES, f"Its machine code for sm_{sass} runs on {gpu}."
    if not ptx_for(capability, wheel.ptx):
        return Fit.FAILS, f"Its oldest GPU code is for sm_{min(wheel.sass)}, too new for {gpu}."
    slow = (
        f"For {gpu} it has only PTX. The driver compiles that at the first start, which is slow: "
        "it can take half an hour."
    )
    if capability >= FIRST_BLACKWELL and cuda < _FIRST_CUDA_FOR_BLACKWELL:
        return Fit.UNKNOWN, (
            f"{slow} It may not work at all, since users of such GPUs report "
            f"CUDA_ERROR_INVALID_PTX from wheels that were built, like this one, with a CUDA "
            f"before {_FIRST_CUDA_FOR_BLACKWELL}."
        )
    return Fit.SERVES_SLOWLY, slow


def _requirements(wheel: Wheel, wishes: Wishes) -> Iterator[str]:
    has_extra = wheel.os == System.LINUX and releases.WHEEL_HAS_CUDA_EXTRA.covers(wheel.version)
    yield f"tensorflow{'[and-cuda]' if wishes.gpus and has_extra else ''}=={wheel.version}"
    yield from runtime_pins(wheel.version)
    takes_newest_cudnn = releases.WHEEL_TAKES_NEWEST_CUDNN.covers(wheel.version)
    if wheel.cuda and wishes.capabilities and takes_newest_cudnn:
        if last := cudnns_for_gpu(wishes.capabilities[0]).last:
            yield f"nvidia-cudnn-cu{wheel.cuda.major}=={last}.*"
