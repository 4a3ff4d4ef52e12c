"""A recommendation as a commented `tfcfg.yaml`, and as facts by name."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tfcfg.base import System, errors_in, listed
from tfcfg.base.wrapping import wrapped
from tfcfg.knowledge import releases
from tfcfg.knowledge.cuda import OLDEST_FOR_XLA
from tfcfg.knowledge.products import Product
from tfcfg.recommend import TESTED_ARCH, CudaSetup, Setup
from tfcfg.recommend.published import Fit, WheelAdvice
from tfcfg.recommend.wishes import Wishes

_WIDTH = 80
_HEADLINES = {
    Fit.SERVES: "# A published wheel serves.",
    Fit.SERVES_SLOWLY: "# A published wheel serves, though it is slow to start.",
    Fit.UNKNOWN: "# No published wheel is known to serve.",
    Fit.FAILS: "# No published wheel serves.",
}


class Entry(NamedTuple):
    """A setting of the file, with the comment above it."""

    key: str
    value: str | bool | list[str]
    reason: str = ""


def settings_file(wishes: Wishes, wheel: WheelAdvice | None, setup: Setup) -> str:
    sections: list[Iterable[str]] = [_about_the_wheel(wishes, wheel)] if wheel else []
    sections.append(_about_the_build(wishes, wheel, setup))
    if sentences := list(_departures(setup, wishes)):
        sections.append(_bullets("Where this departs from what upstream tested:", sentences))
    else:
        purpose = "" if wishes.products == (Product.WHEEL,) else " for the wheel"
        sections.append(_comment(f"Upstream tested this combination{purpose}."))
    if sentences := list(_cautions(setup, wishes)):
        sections.append(_bullets("Take care:", sentences))
    sections.append(_comment("Save this as tfcfg.yaml in an empty folder. Then run `tfcfg build`."))
    heading = "\n#\n".join("\n".join(lines) for lines in sections)
    return "\n".join([heading, "version: 1", *_yaml(entries(setup, wishes)), ""])


def facts(wishes: Wishes, wheel: WheelAdvice | None, setup: Setup) -> dict[str, object]:
    cuda, requirements = setup.cuda, wheel.requirements if wheel else []
    return {
        "tensorflow": str(setup.tag),
        "products": list(wishes.products),
        "published_wheel": requirements[0] if requirements else None,
        "published_wheel_requirements": requirements,
        "published_wheel_fit": wheel and wheel.fit,
        "published_wheel_measured": wheel and wheel.wheel and wheel.wheel.is_measured,
        "published_wheel_reasons": wheel.reasons if wheel else [],
        "git_tag": f"v{setup.tag}",
        "os": wishes.os,
        "arch": wishes.arch,
        "python": wishes.python and str(wishes.python),
        "gpus": [gpu._asdict() for gpu in wishes.gpus],
        "bazel": setup.bazel,
        "compiler": None if wishes.amd_gpus else setup.compiler,
        "cuda": cuda and str(cuda.choice.cuda),
        "cuda_compiler": cuda and ("nvcc" if cuda.choice.compilers.uses_nvcc else "clang"),
        "cudnn": cuda and str(cuda.choice.cudnn),
        "driver": cuda and cuda.driver,
        "departures": list(_departures(setup, wishes)),
        "cautions": list(_cautions(setup, wishes)),
    }


def entries(setup: Setup, wishes: Wishes) -> Iterator[Entry]:
    """The settings that follow from a setup."""
    reason = "`tfcfg build` gets this source, unless this file is in a checkout."
    yield Entry("source.git", "https://github.com/tensorflow/tensorflow", reason)
    yield Entry("source.ref", f"v{setup.tag}")
    if wishes.products != (Product.WHEEL,):
        yield Entry("products", list(map(str, wishes.products)))
    if wishes.python and releases.HERMETIC_PYTHON.covers(setup.release):
        yield Entry("python.version", str(wishes.python), "Bazel downloads this Python.")
    elif wishes.python and wishes.os != System.WINDOWS:  # There every version is python.exe.
        reason = "This release builds with an installed Python, which needs its headers and NumPy."
        yield Entry("python.path", f"python{wishes.python}", reason)
    if wishes.target_names:
        reason = "The build uses only the instructions that all of these have."
        yield Entry("cpu.target", list(wishes.target_names), reason)
    yield from _compiler_entries(setup, wishes)
    if setup.cuda:
        yield from _cuda_entries(setup, setup.cuda, wishes)
    if wishes.amd_gpus:
        yield Entry("rocm.enabled", True, "Install ROCm first.")
        yield Entry("rocm.targets", wishes.amd_gpus)


def _compiler_entries(setup: Setup, wishes: Wishes) -> Iterator[Entry]:
    """Nothing, wherever the tree picks the tested family by itself, as its rule for ROCm does."""
    if not setup.tested.uses_clang or setup.downloads_compiler or wishes.amd_gpus:
        return
    if wishes.os == System.WINDOWS and releases.NO_CLANG_ON_WINDOWS.covers(setup.release):
        reason = "Selects Clang, which this release's ./configure does not offer on Windows."
        yield Entry("configs", ["win_clang"], reason)
    elif (
        wishes.os == System.WINDOWS
        or (setup.cuda and setup.cuda.choice.compilers.uses_nvcc)
        or not releases.PREFERS_CLANG.covers(setup.release)
        or releases.HERMETIC_TOOLCHAIN.covers(setup.release)
    ):
        reason = f"If `clang` is another version than {setup.compiler}, name that one here."
        yield Entry("compiler.path", "clang", reason)


def _cuda_entries(setup: Setup, cuda: CudaSetup, wishes: Wishes) -> Iterator[Entry]:
    yield Entry("cuda.enabled", True)
    *older, newest = wishes.capabilities
    names = [*(each.sm for each in older), f"compute_{newest.number}"]
    if not releases.NAMED_CAPABILITIES.covers(setup.release):
        names = list(cuda.choice.capabilities)
    reason = f"Machine code for {listed(wishes.gpus)}, and PTX for later GPUs."
    yield Entry("cuda.capabilities", names, reason)
    toolkit, cudnn = str(cuda.choice.cuda), str(cuda.choice.cudnn)
    reason = "Bazel downloads this CUDA and this cuDNN."
    if releases.LOCAL_CUDA.covers(setup.release):
        reason = f"Install CUDA {toolkit} and cuDNN {cudnn} first."
        reason = reason if cuda.driver else "JetPack installs this CUDA and this cuDNN."
        cudnn = cudnn.partition(".")[0]
    yield Entry("cuda.version", toolkit, reason)
    yield Entry("cuda.cudnn_version", cudnn)
    if cuda.choice.compilers != cuda.usual.compilers:
        yield Entry("cuda.clang", False, _why(cuda, "compilers", "nvcc compiles the CUDA code"))
    if wishes.capabilities[0] < OLDEST_FOR_XLA:
        yield Entry("xla", False, f"XLA needs a GPU of capability {OLDEST_FOR_XLA} or more.")


def _why(cuda: CudaSetup, part: str, change: str) -> str:
    fallback = "to suit the rest" if cuda.driver else "to suit JetPack"
    reason = cuda.solution.reasons.get(part)
    return f"{change}, since {reason}." if reason else f"{change}, {fallback}."


def _departures(setup: Setup, wishes: Wishes) -> Iterator[str]:
    """Whole sentences. There is none if upstream tested exactly this."""
    tested, python = setup.tested, wishes.python
    if not setup.has_tested_row:
        borrowed = "" if setup.downloads_compiler else f" The compiler is that of {tested.release}."
        yield f"Upstream's table has no row for {setup.release} on {wishes.os.label}.{borrowed}"
    elif python and (python.is_free_threaded or not tested.has_python(python.number)):
        yield f"Python {python} is not in upstream's table."
    if wishes.arch != TESTED_ARCH:
        yield f"Upstream's table is for x86_64. These settings are for building on {wishes.arch}."
    if wishes.amd_gpus:
        yield (
            f"Upstream's table has no ROCm builds. The tree lists {listed(wishes.amd_gpus)}, but "
            "tfcfg does not know which version of ROCm it needs."
        )
    if cuda := setup.cuda:
        usual, chosen = cuda.usual, cuda.choice
        if chosen.cuda != usual.cuda:
            yield _why(cuda, "cuda", f"CUDA {chosen.cuda} is used")
        if chosen.cudnn != usual.cudnn:
            yield _why(cuda, "cudnn", f"cuDNN {chosen.cudnn} is used")
        if chosen.compilers != usual.compilers:
            yield _why(cuda, "compilers", "nvcc compiles the CUDA code")


def _cautions(setup: Setup, wishes: Wishes) -> Iterator[str]:
    """What the settings cannot see to."""
    for problem in setup.problems:
        yield f"A known problem [{problem.code}]: {problem.message}. {problem.fix}".strip()
    avoided: dict[tuple[str, str], list[object]] = {}
    for newer in setup.passed_over:
        for problem in errors_in(newer.problems):
            avoided.setdefault((problem.code, problem.message), []).append(newer.release)
    for (code, message), newer_releases in avoided.items():
        yield f"A known problem [{code}] rules out TensorFlow {listed(newer_releases)}: {message}."
    if wishes.python and wishes.python.is_free_threaded:
        yield (
            "No tree is known to have a lock of the requirements for a free-threaded Python. Make "
            "one, and name it as HERMETIC_REQUIREMENTS_LOCK in `bazel.repo_env`."
        )
    glibc = wishes.target and wishes.target.glibc
    if glibc and wishes.os == System.LINUX and not setup.downloads_compiler:
        yield f"Build on a system with glibc {glibc} or older, or the result will not load."


def _about_the_wheel(wishes: Wishes, advice: WheelAdvice) -> Iterator[str]:
    is_enough = advice.fit == Fit.SERVES and len(wishes.products) == 1
    yield "# You need no build: a published wheel serves." if is_enough else _HEADLINES[advice.fit]
    if advice.requirements:
        yield f"#   pip install {shlex.join(advice.requirements)}"
    if wheel := advice.wheel:
        source = "measured with `tfcfg verify`" if wheel.is_measured else "not measured"
        pythons = f"{wheel.pythons[0]} to {wheel.pythons[-1]}"
        if wheel.pythons[0].major != wheel.pythons[-1].major:
            pythons = ", ".join(map(str, wheel.pythons))
        title = f"The wheel of {wheel.version}, for Python {pythons} ({source}):"
        yield from _bullets(title, advice.reasons)
    else:
        yield from _comment(" ".join(advice.reasons))


def _about_the_build(wishes: Wishes, wheel: WheelAdvice | None, setup: Setup) -> Iterator[str]:
    what = listed(product.label for product in wishes.products)
    if wishes.products == (Product.WHEEL,):
        what = "it all the same" if wheel and wheel.requirements else "it"
    why = "as you asked" if wishes.release else "the newest release that fits"
    yield from _comment(
        f"To build {what}, use TensorFlow {setup.release} ({why}) for {wishes.platform}:"
    )
    bazel = f"{setup.bazel}, or the version in .bazelversion if that differs"
    compiler = setup.compiler + (", which Bazel downloads" if setup.downloads_compiler else "")
    if wishes.amd_gpus:
        compiler = "ROCm's hipcc, with the installed compiler that the tree's ROCm rule picks"
    rows = {
        "Git tag": f"v{setup.tag}",
        "Bazel": bazel if setup.bazel else "the version in .bazelversion",
        "Compiler": compiler,
        "Python": str(wishes.python or listed(setup.pythons, "or")),
    }
    if not wheel:
        rows["Python"] += ", only for the build's own tools"
    if cuda := setup.cuda:
        gpu_compiler = "nvcc" if cuda.choice.compilers.uses_nvcc else "Clang"
        rows["CUDA"] = f"{cuda.choice.cuda}, compiled by {gpu_compiler}"
        rows["cuDNN"] = str(cuda.choice.cudnn)
        rows["Driver"] = f"{cuda.driver} or later" if cuda.driver else "that of JetPack"
    yield from (f"#   {name:9} {value}" for name, value in rows.items())


def _bullets(title: str, sentences: Iterable[str]) -> list[str]:
    return [*_comment(title), *(row for text in sentences for row in _comment(text, "# - "))]


def _comment(text: str, mark: str = "# ") -> list[str]:
    """A name from outside cannot end the comment, or put into it what YAML refuses."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return list(wrapped(mark + " ".join(printable.split()), _WIDTH)) if text else []


def _yaml(settings: Iterable[Entry]) -> Iterator[str]:
    open_group = ""
    for key, value, reason in settings:
        group, _, name = key.rpartition(".")
        if group and group != open_group:
            yield f"{group}:"
        open_group, indent = group, "  " if group else ""
        yield from _comment(reason, f"{indent}# ")
        text = f"[{', '.join(map(_scalar, value))}]" if isinstance(value, list) else _scalar(value)
        yield f"{indent}{name}: {text}"


def _scalar(value: str | bool) -> str:
    """A word as it is, and anything else in JSON's quotes, which YAML reads alike."""
    is_word = isinstance(value, str) and re.fullmatch(r"[a-z][a-z0-9_.-]*", value)
    return str(value) if is_word else json.dumps(value, ensure_ascii=False)
