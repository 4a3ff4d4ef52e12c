"""The catalogue's entries that apply to a build, and the cures among them that only add options."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import TypeVar

from tfcfg.base import InputError, Span, System, Version
from tfcfg.bazel.expansion import Option, subject_of
from tfcfg.cpu.compilers import demands, features_in, live_compiler
from tfcfg.host import Completed
from tfcfg.host.tools import bazel_version, macros_in, print_macros
from tfcfg.knowledge import catalogue, releases, trees
from tfcfg.knowledge.catalogue import Problem
from tfcfg.knowledge.compilers import (
    INSTRUCTIONS,
    XNNPACK_KERNELS,
    Family,
    Kernels,
    visual_studio_year,
)
from tfcfg.knowledge.conditions import Facts
from tfcfg.knowledge.gpus import Capability
from tfcfg.knowledge.products import Product
from tfcfg.knowledge.release_table import hermetic_toolchain
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Change, Effect
from tfcfg.planning.fixes.model import Repair, applied
from tfcfg.planning.resolution import resolve
from tfcfg.planning.resolution.toolchains import Toolchain, toolchain_of
from tfcfg.resolved import Resolved, Sourced
from tfcfg.settings import keys

_T = TypeVar("_T")

XNNPACK = "xnnpack-compiler-too-old"


def known_problems(context: Context, effect: Effect) -> Iterator[Change]:
    """A step of the planner. `doctor` reports the entries that it leaves uncured."""
    if not context.checkout.sources.is_tensorflow:
        return
    survey = Survey(context, effect)
    # The generated file serves every product.
    facts = survey.facts(Product)
    curable = (*catalogue.with_options(), catalogue.problem(XNNPACK))
    for problem in (each for each in curable if context.wants_fix(each.name)):
        if problem.name == XNNPACK:
            defines = (f"xnn_enable_{each.family}" for each in survey.refused_kernels())
            options = [f"--define={d}=false" for d in defines if not effect.last("define", d)]
        else:
            cure = problem.options if applies(problem, facts) else ()
            options = [option for option in cure if not _is_decided(effect, option)]
        why = context.because(problem.code.summary, keys.FIXES)
        yield from applied(problem.name, Repair([why.flag(each) for each in options]), context)


def _is_decided(effect: Effect, option: str) -> bool:
    """Whether the user has set what this option sets. `doctor` then reports the problem."""
    subject = subject_of(Option(option))
    last = subject and effect.last(*subject)
    return bool(last and effect.flag_of(last))


def applies(problem: Problem, facts: Facts) -> bool:
    """Whether the build is known to have the problem, and lacks the options that cure it."""
    is_cured = problem.options and set(problem.options) <= set(facts.get("option") or ())
    return not is_cured and problem.holds_for(facts)


class Survey:
    """Finds the facts of a build, each when it is first needed. A failed probe gives unknown."""

    def __init__(self, context: Context, effect: Effect) -> None:
        self._context = context
        self._effect = effect
        self._host = context.host

    @cached_property
    def resolved(self) -> Resolved:
        return resolve(self._context, self._effect)

    def facts(self, products: Iterable[str]) -> Facts:
        finders: Mapping[str, Callable[[], object]] = {
            "arch": lambda: self.resolved.cpu.arch,
            "system_lib": lambda: self.resolved.system_libs,
            "cpu_feature": self._cpu_features,
            "compiler": self._family,
            "compiler_version": self._compiler_version,
            "cxx_standard": self._standard,
            "libstdcxx": partial(self._library_version, "_GLIBCXX_RELEASE"),
            "glibc": self._glibc,
            "lld": self._lld_version,
            "gpu": self._gpu,
            "gpu_compiler": lambda: gpu.family if (gpu := self.resolved.compilers.gpu) else (),
            "cuda": lambda: _span(cuda.version) if (cuda := self.resolved.cuda) else (),
            "cudnn": lambda: _span(cuda.cudnn_version) if (cuda := self.resolved.cuda) else (),
            "nvcc": self._nvcc,
            "tensorrt": self._tensorrt,
            "capability": self._capabilities,
            "rocm": self._rocm,
            "bazel": self._bazel,
            "python": lambda: (version := self.resolved.python.version) and version.value,
            "numpy": partial(self._package_version, "numpy"),
            "wheel": partial(self._package_version, "wheel"),
            "git": partial(self._program_version, "git", "--version"),
            "xcode": partial(self._program_version, "xcodebuild", "-version"),
            "macos": partial(self._program_version, "sw_vers", "-productVersion"),
        }
        return Facts(
            tensorflow=self._context.release,
            system=self._host.os,
            host_arch=self._host.arch,
            product=tuple(products),
            mode=self._effect.value("compilation_mode"),
            config=[option.value for option in self._effect.named("config")],
            option=[option.text for option in self._effect.options],
            file=self._context.checkout.sources.read,
            probe=lambda name: _or_unknown(partial(PROBES[name], self)),
            **{name: partial(_or_unknown, finder) for name, finder in finders.items()},
        )

    def program(self, name: str) -> str | None:
        """A program as the build's actions will find it."""
        return self._host.with_environ({"PATH": self._effect.action_path(self._host)}).which(name)

    def refused_kernels(self) -> dict[Kernels, str | None]:
        """Those of XNNPACK's kernels that are on and do not compile, with any complaint."""
        built = [
            each
            for each in XNNPACK_KERNELS
            if self._context.has(Span(each.since)) and each.arch == self.resolved.cpu.arch
            if self._effect.assigned("define", f"xnn_enable_{each.family}") != "false"
        ]
        refused: dict[Kernels, str | None] = dict.fromkeys(filter(self._is_too_old_for, built))
        # A compiler that knows the flags may still run an assembler that is too old.
        others = {each.flag: each for each in built if each not in refused}
        attempt = partial(self._compile, "-c", source=INSTRUCTIONS)
        with suppress(InputError):
            if others and self.local_compiler and attempt(*others).status and not attempt().status:
                refused |= {k: attempt(f).excerpt for f, k in others.items() if attempt(f).status}
        return refused

    def _is_too_old_for(self, kernels: Kernels) -> bool:
        version = self.resolved.compilers.target.version
        first = {"gcc": kernels.gcc, "clang": kernels.clang}.get(_or_unknown(self._family) or "")
        return bool(version and first and version.major < int(first))

    def lacks_gnu_realpath(self) -> bool:
        program = self.program("realpath")
        return not (program and self._host.run([program, "--version"]).stdout)

    @property
    def local_compiler(self) -> str | None:
        """The target's compiler, if it is on this machine and takes GCC's options."""
        compiler = self.resolved.compilers.target
        return compiler.path if compiler.family and self._host.os != System.WINDOWS else None

    def _compile(self, *flags: str, source: str = "") -> Completed:
        argv = [self.local_compiler or "", *flags, "-o", os.devnull, "-xc", "-"]
        return self._host.run(argv, stdin=source)

    def _family(self) -> str | None:
        family = self.resolved.compilers.target.family
        if family != Family.CLANG or self._host.os != System.MACOS:
            return family
        if not self.local_compiler:
            return None
        # Apple's Clang has version numbers of its own.
        macros = macros_in(print_macros(self._host, self.local_compiler))
        return "apple_clang" if "__apple_build_version__" in macros else family

    def _compiler_version(self) -> object:
        """For MSVC it is the year of Visual Studio, which shows in the name of its folder."""
        if self._family() != Family.MSVC:
            return self.resolved.compilers.target.version
        return visual_studio_year(self._variable("BAZEL_VC") or self._variable("BAZEL_VS") or "")

    def _variable(self, name: str) -> str | None:
        return self.resolved.variables.get(name, self._host.environ.get(name))

    def _standard(self) -> str | None:
        flags = " ".join(option.value for option in self._effect.named("cxxopt"))
        years = re.findall(r"(?<!\S)-std=(?:c|gnu)\+\+(\w+)", flags)
        return years[-1] if years and years[-1].isdecimal() else None

    def _library_version(self, *macros: str) -> Version | None:
        """A version that the standard headers give, under the flags that choose those headers."""
        if not self.local_compiler:
            return None
        choosing = ("--sysroot=", "-stdlib=", "--gcc-toolchain=", "--gcc-install-dir=")
        values = (option.value for option in self._effect.named("copt", "cxxopt"))
        flags = [value for value in values if value.startswith(choosing)]
        sysroot = self._variable("TF_SYSROOT")
        is_read = toolchain_of(self._context, self._effect) in (Toolchain.CUDA, Toolchain.ROCM)
        if sysroot and is_read and self._host.is_dir(sysroot):
            flags.insert(0, f"--sysroot={sysroot}")
        argv = [self.local_compiler, *flags, "-dM", "-E", "-xc++", "-"]
        defined = macros_in(self._host.run(argv, stdin="#include <climits>\n"))
        parts = [defined.get(name, "") for name in macros]
        return Version(map(int, parts)) if all(map(str.isdecimal, parts)) else None

    def _glibc(self) -> Version | None:
        if toolchain_of(self._context, self._effect) != Toolchain.HERMETIC:
            return self._library_version("__GLIBC__", "__GLIBC_MINOR__")
        if chosen := self.resolved.variables.get("SYSROOT_DIST"):
            return Version.search(chosen.replace("_", "."), after=r"glibc\.")
        return hermetic_toolchain(self._context.release).glibc

    def _lld_version(self) -> Version | None:
        flags = ("-fuse-ld=lld", "-Wl,--version")
        return Version.search(self._compile(*flags).stdout, "LLD ") if self.local_compiler else None

    def _program_version(self, name: str, option: str) -> Version | None:
        program = self._host.which(name)
        return Version.search(self._host.run([program, option]).stdout) if program else None

    def _cpu_features(self) -> Iterable[str] | None:
        cpu = self.resolved.cpu
        if not (cpu.arch and cpu.machine_flags):
            return () if cpu.arch else None
        compiler = live_compiler(self.local_compiler, cpu.arch, self._host)
        return features_in(demands(cpu.machine_flags, cpu.arch, compiler, self._host).values())

    def _gpu(self) -> str:
        resolved = self.resolved
        platforms = {"cuda": resolved.cuda, "rocm": resolved.rocm, "sycl": resolved.sycl}
        return next((name for name, is_on in platforms.items() if is_on), "none")

    def _nvcc(self) -> object:
        gpu, cuda = self.resolved.compilers.gpu, self.resolved.cuda
        return _span(cuda.version) if cuda and gpu and gpu.family == Family.NVCC else ()

    def _tensorrt(self) -> object:
        variables = self.resolved.variables
        is_on = self.resolved.cuda and variables.get("TF_NEED_TENSORRT") == "1"
        return _span(variables.get("TF_TENSORRT_VERSION")) if is_on else ()

    def _capabilities(self) -> list[str] | None:
        if not (cuda := self.resolved.cuda):
            return []
        parsed = map(Capability.parse, cuda.capabilities.value if cuda.capabilities else ())
        return [str(capability.plain) for capability in parsed if capability] or None

    def _rocm(self) -> object:
        if not (chosen := self.resolved.rocm):
            return ()
        folder = chosen.path.value if chosen.path else trees.ROCM_DEFAULT_FOLDER
        return Version.search(self._host.read_text(f"{folder}/.info/version") or "")

    def _bazel(self) -> Version | None:
        program, root = self.resolved.bazel, self._context.checkout.root
        return bazel_version(self._host, program, root).version if program else None

    def _package_version(self, name: str) -> Version | None:
        """From 2.14 Bazel installs the packages that the tree locks."""
        python = self.resolved.python.path
        if not python or self._context.has(releases.HERMETIC_PYTHON):
            return None
        question = f"import {name}; print('{name}=' + {name}.__version__)"
        answer = self._host.run([python.value, "-B", "-c", question]).stdout
        return Version.search(answer, f"{name}=")


PROBES: Mapping[str, Callable[[Survey], bool]] = {
    "no-gnu-realpath": Survey.lacks_gnu_realpath,
    "no-program-named-python": lambda survey: not survey.program("python"),
    "compiler-out-of-reach": lambda survey: not survey.local_compiler,
}
"""The questions that an entry can name under `probe`."""


def _or_unknown(find: Callable[[], _T | None]) -> _T | None:
    with suppress(InputError):
        return find()
    return None


def _span(given: Sourced[str] | str | None) -> Span | None:
    """The versions that this may stand for, since a setting may say just `8` for cuDNN 8.1."""
    text = (given.value if isinstance(given, Sourced) else given or "").strip()
    with suppress(ValueError):
        return Span(str(Version.parse(text)), text)
    return None
