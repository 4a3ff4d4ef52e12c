"""What the user has and wants, read from the words that they gave."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from tfcfg.base import Code, Finding, InputError, System, Version
from tfcfg.base.versions import PythonVersion, parse_release
from tfcfg.cpu import HOST, Target, is_target_name, read_target
from tfcfg.host import Host
from tfcfg.host.gpus import gpus_of_host, installed_gpus
from tfcfg.knowledge.cuda import oldest_driver
from tfcfg.knowledge.gpus import Capability, Gpu, comes_with_arm, gpu_named, split_gpus
from tfcfg.knowledge.products import Product

T = TypeVar("T")
_BAD_WISH = Code("bad-wish")


class Wishes(NamedTuple):
    """None or empty stands for no wish."""

    os: System = System.LINUX
    arch: str = "x86_64"
    gpus: tuple[Gpu, ...] = ()
    python: PythonVersion | None = None
    release: Version | None = None
    products: tuple[Product, ...] = (Product.WHEEL,)
    target: Target | None = None
    """What the CPU targets have in common."""
    target_names: tuple[str, ...] = ()
    """Those targets as `cpu.target` takes them."""
    driver: str | None = None
    """The NVIDIA driver that is installed, if a target or this machine says."""
    findings: tuple[Finding, ...] = ()
    """What was noticed in reading them."""

    @property
    def capabilities(self) -> list[Capability]:
        """Those of NVIDIA's GPUs, the oldest first."""
        return sorted({gpu.capability for gpu in self.gpus if gpu.capability})

    @property
    def amd_gpus(self) -> list[str]:
        return sorted({gpu.architecture for gpu in self.gpus if not gpu.capability})

    @property
    def platform(self) -> str:
        return f"{self.os.label} on {self.arch}"

    def oldest_driver(self, cuda: Version) -> str:
        """The oldest NVIDIA driver that runs code of this toolkit on all of the GPUs."""
        drivers = (oldest_driver(cuda, gpu, self.os) for gpu in self.capabilities)
        return max(drivers, key=Version.parse)


def read_wishes(
    host: Host,
    *,
    gpus: Sequence[str] = (),
    targets: Sequence[str] = (),
    python: str | None = None,
    release: str | None = None,
    products: Sequence[str] = (),
    system: System | None = None,
    arch: str | None = None,
) -> Wishes:
    """Raise InputError with every word that cannot be read. `host` fills in the platform."""
    problems: list[Finding] = []

    def attempt(read: Callable[[], T]) -> T | None:
        try:
            return read()
        except InputError as error:
            problems.extend(error.findings)
            return None

    target = attempt(lambda: read_target(*targets, host=host)) if targets else None
    words = [word for text in gpus for word in split_gpus(text)]
    named = [gpu for word in words for gpu in attempt(partial(_gpus, host, word)) or ()]
    python_version = None if python is None else attempt(lambda: _python(python))
    release_version = None if release is None else attempt(lambda: _release(release))
    if target and arch and target.arch != arch:
        message = f"--host-arch is {arch}, but {target.name} is {target.arch}"
        problems.append(_BAD_WISH.finding(message, fix="Leave it out; the target decides."))
    chosen = tuple(dict.fromkeys(map(Product, products))) or (Product.WHEEL,)
    uses_gpus = chosen != (Product.LITE,)
    if named and not uses_gpus:
        message = "TensorFlow Lite uses neither CUDA nor ROCm, so it is not built for a GPU"
        problems.append(_BAD_WISH.finding(message, fix="Leave --gpu out.", place="--product"))
    if problems:
        raise InputError(*problems)

    all_gpus = tuple(dict.fromkeys([*named, *(target.gpus if target else ())]))
    is_arm_board = any(map(comes_with_arm, all_gpus))
    asks_host = HOST in (word.strip().lower() for word in words)
    drivers = [target.driver] if target else []
    drivers += [installed_gpus(host).driver] if asks_host else []
    return Wishes(
        system or (System.LINUX if is_arm_board or (target and target.glibc) else host.os),
        target.arch if target else arch or ("aarch64" if is_arm_board else host.arch),
        all_gpus if uses_gpus else (),
        python_version,
        release_version,
        chosen,
        target,
        # The settings may be saved in another folder, from where a relative path would miss.
        tuple(name if is_target_name(name) else os.path.abspath(name) for name in targets),
        min(filter(None, drivers), key=Version.parse, default=None),
        target.findings if target else (),
    )


def _gpus(host: Host, word: str) -> tuple[Gpu, ...]:
    return gpus_of_host(host) if word.strip().lower() == HOST else (gpu_named(word),)


def _python(text: str) -> PythonVersion:
    with suppress(ValueError):
        if len((python := PythonVersion.parse(text)).number) > 1:
            return python._replace(number=python.number.series)
    fix = "Write it as 3.12, cp312 or 3.14-freethreaded."
    raise _BAD_WISH.error(f"{text!r} is not a version of Python", fix=fix, place="--python")


def _release(text: str) -> Version:
    with suppress(ValueError):
        if len(release := parse_release(text)) in (2, 3):
            return release
    fix = "Write it as 2.21 or 2.21.0."
    raise _BAD_WISH.error(f"{text!r} is not a release of TensorFlow", fix=fix, place="--release")
