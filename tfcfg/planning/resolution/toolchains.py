"""The toolchain that Bazel selects, the compilers that it runs, and the one that was asked for."""

import re
from contextlib import suppress
from typing import NamedTuple

import attrs

from tfcfg.base import InputError, System, Version, Word
from tfcfg.bazel.entries import DEFAULT, Flag
from tfcfg.bazel.expansion import Option
from tfcfg.host.tools import identify_compiler
from tfcfg.knowledge import release_table, releases
from tfcfg.knowledge import toolchains as known
from tfcfg.knowledge.bazel import RESOLVES_CC_TOOLCHAINS
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.macros import NVCC_HOST_COMPILER_VARIABLE
from tfcfg.knowledge.trees import ROCM_RULE_FOLDERS
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, chosen, is_set_to_one, variable
from tfcfg.planning.resolution.gpu import cuda_switch, nvcc_against_installed, rocm_switch
from tfcfg.resolved import Compiler, Compilers, Provider, Sourced
from tfcfg.settings import keys

_PATH_SETTINGS = {
    s.key
    for s in (
        keys.COMPILER_PATH,
        keys.COMPILER_CLANG_PATH,
        keys.CUDA_CLANG_PATH,
        keys.CUDA_HOST_COMPILER,
    )
}
_NAMES_HERMETIC_RULES = r"(?m)^[^#\n]*rules_ml_toolchain"


class Toolchain(Word):
    LOCAL = "local"
    """Bazel's own, around a compiler of this machine."""
    HERMETIC = "hermetic"
    CUDA = "cuda"
    ROCM = "rocm"
    EMBEDDED_ARM = "embedded-arm"
    DOWNLOADED_CLANG = "downloaded-clang"
    OTHER = "other"


# By how the value of --crosstool_top starts.
_CROSSTOOLS = {
    "@bazel_tools//": Toolchain.LOCAL,
    "@local_config_cc//": Toolchain.LOCAL,
    "@local_config_apple_cc//": Toolchain.LOCAL,
    "@local_config_cuda//": Toolchain.CUDA,
    "@local_config_rocm//": Toolchain.ROCM,
    "@local_config_embedded_arm//": Toolchain.EMBEDDED_ARM,
    "@local_config_download_clang//": Toolchain.DOWNLOADED_CLANG,
}


def toolchain_of(context: Context, effect: Effect, *, for_tools: bool = False) -> Toolchain:
    if not resolves_toolchains(effect):
        option = crosstool_option(effect, for_tools=for_tools)
        label = option.value if option else known.LOCAL
        kinds = (kind for start, kind in _CROSSTOOLS.items() if label.startswith(start))
        return next(kinds, Toolchain.OTHER)
    if any(
        "cc" in o.value.replace("local_config_cc", "") for o in effect.named("extra_toolchains")
    ):
        return Toolchain.OTHER
    if not for_tools and is_cross_build(context, effect) and context.host.os != System.MACOS:
        return Toolchain.OTHER
    is_hermetic = _asks_for_hermetic(effect) and _registers_hermetic(context)
    return Toolchain.HERMETIC if is_hermetic else Toolchain.LOCAL


def resolves_toolchains(effect: Effect) -> bool:
    """Whether Bazel picks among registered toolchains, and so ignores --crosstool_top."""
    switch = effect.switch("incompatible_enable_cc_toolchain_resolution")
    if switch is not None:
        return switch
    if effect.pinned_bazel:
        return RESOLVES_CC_TOOLCHAINS.covers(effect.pinned_bazel)
    return _asks_for_hermetic(effect)


def crosstool_option(effect: Effect, *, for_tools: bool = False) -> Option | None:
    own = effect.last("host_crosstool_top") if for_tools else None
    return own or effect.last("crosstool_top")


def platform_option(effect: Effect) -> Option | None:
    """The option that says which processor to build for, if there is one."""
    options = [option for option in map(effect.last, ("platforms", "cpu")) if option]
    return next(filter(architecture_in, options), options[0] if options else None)


def architecture_in(option: Option) -> str | None:
    name = option.value.rpartition(":")[2]
    patterns = known.ARCHITECTURE_PATTERNS.items()
    return next((arch for arch, pattern in patterns if re.search(pattern, name)), None)


def is_cross_build(context: Context, effect: Effect) -> bool:
    option = platform_option(effect)
    return option is not None and architecture_in(option) not in (None, context.host.arch)


def _asks_for_hermetic(effect: Effect) -> bool:
    return effect.assigned("repo_env", known.HERMETIC_VARIABLE) == "1"


def _registers_hermetic(context: Context) -> bool:
    """A tree registers those toolchains for some architectures only, and a project may for none."""
    names = ("WORKSPACE", "WORKSPACE.bazel", "MODULE.bazel")
    text = "\n".join(filter(None, map(context.checkout.read, names)))
    if not (context.checkout.sources.is_tensorflow or re.search(_NAMES_HERMETIC_RULES, text)):
        return False
    registered = re.findall(r'(?m)^[^#\n]*"@rules_ml_toolchain//cc:linux_(\w+)_linux_\1"', text)
    usual = release_table.hermetic_toolchain(context.release).architectures
    return context.host.os == System.LINUX and context.host.arch in (registered or usual)


class Lookup(NamedTuple):
    """How a repository rule finds its compiler: the first variable that is set, else on PATH."""

    variables: tuple[str, ...]
    default: str


def compilers_of(context: Context, effect: Effect) -> Compilers:
    target = _compiler(context, effect, for_tools=False)
    tools = _compiler(context, effect, for_tools=True)
    return Compilers(target, tools, _gpu_compiler(context, effect, target))


def lookup_of(context: Context, effect: Effect, toolchain: Toolchain) -> Lookup:
    if toolchain == Toolchain.CUDA and context.has(releases.HERMETIC_CUDA):
        return Lookup(("CLANG_CUDA_COMPILER_PATH", "CC"), "clang")
    if toolchain == Toolchain.CUDA and is_set_to_one(context, effect, "TF_CUDA_CLANG"):
        return Lookup(("CLANG_CUDA_COMPILER_PATH",), "clang")
    if toolchain == Toolchain.ROCM:
        families = context.once(rocm_families)
        is_asked = Family.CLANG in families and is_set_to_one(context, effect, "TF_ROCM_CLANG")
        if is_asked or Family.GCC not in families:
            return Lookup(("CLANG_COMPILER_PATH",), "clang")
    if toolchain in (Toolchain.CUDA, Toolchain.ROCM):
        return Lookup(("GCC_HOST_COMPILER_PATH",), "gcc")
    return Lookup(("CC",), "clang" if context.host.os == System.MACOS else "gcc")


def rocm_families(context: Context) -> set[Family]:
    """The host compilers that this tree's ROCm rule can use."""
    read = context.checkout.sources.read
    rules = (read(f"{folder}/rocm_configure.bzl") for folder in ROCM_RULE_FOLDERS)
    rule = next(filter(None, rules), "")
    ways = {
        Family.GCC: ('"GCC_HOST_COMPILER_PATH"', releases.ROCM_TAKES_GCC),
        Family.CLANG: ('"CLANG_COMPILER_PATH"', releases.ROCM_TAKES_CLANG),
    }
    return {f for f, (name, span) in ways.items() if (name in rule if rule else context.has(span))}


def _compiler(context: Context, effect: Effect, *, for_tools: bool) -> Compiler:
    toolchain = toolchain_of(context, effect, for_tools=for_tools)
    option = crosstool_option(effect, for_tools=for_tools)
    source = option.place if option else DEFAULT
    if toolchain == Toolchain.HERMETIC:
        return _hermetic_clang(context, effect)
    if toolchain == Toolchain.EMBEDDED_ARM:
        return Compiler(Provider.DOWNLOAD, Family.GCC, _embedded_gcc(context), None, source)
    if toolchain == Toolchain.DOWNLOADED_CLANG or is_set_to_one(
        context, effect, "TF_DOWNLOAD_CLANG"
    ):
        return Compiler(Provider.DOWNLOAD, Family.CLANG, None, None, source)
    if toolchain == Toolchain.OTHER:
        if not for_tools and (named := chosen(context, keys.CPU_CROSS_COMPILER)):
            return attrs.evolve(_installed(context, named), provider=Provider.TOOLCHAIN)
        is_clang = option and re.search("clang|android|cross_compile", option.value)
        return Compiler(Provider.TOOLCHAIN, Family.CLANG if is_clang else None, None, None, source)
    if context.host.os == System.WINDOWS:
        return _on_windows(context, effect)
    lookup = lookup_of(context, effect, toolchain)
    named = variable(context, effect, *lookup.variables)
    return _installed(context, named or Sourced(lookup.default, DEFAULT))


def _installed(context: Context, named: Sourced[str]) -> Compiler:
    path = context.host.which(named.value)
    family = version = None
    with suppress(InputError):  # `doctor` reports a compiler that does not run.
        if path:
            _, family, version = identify_compiler(context.host, path)
    path = path or named.value
    return Compiler(Provider.MACHINE, family, version, path, named.source, named.is_chosen)


def _hermetic_clang(context: Context, effect: Effect) -> Compiler:
    asked = variable(context, effect, "LLVM_VERSION")
    default = release_table.hermetic_toolchain(context.release).clang
    version: Version | None = Version(default[:1])
    if asked:
        version = Version.parse(asked.value) if re.fullmatch("[0-9]{1,3}", asked.value) else None
    switch = effect.last("repo_env", known.HERMETIC_VARIABLE)
    source = switch.place if switch else DEFAULT
    return Compiler(Provider.DOWNLOAD, Family.CLANG, version, None, source)


def _embedded_gcc(context: Context) -> Version | None:
    downloads = context.checkout.sources.read("tensorflow/workspace2.bzl") or ""
    return Version.search(downloads, after=r'"aarch64_linux_toolchain"[^)]*?prefix = "[a-z-]+')


def _on_windows(context: Context, effect: Effect) -> Compiler:
    """Bazel ignores CC there, and looks for the compiler that --compiler names."""
    option = effect.last("compiler")
    if option is None or option.value == "msvc-cl":
        return Compiler(Provider.MACHINE, Family.MSVC, None, None, DEFAULT)
    family = Family.CLANG if option.value == "clang-cl" else Family.GCC
    llvm = variable(context, effect, "BAZEL_LLVM") if family == Family.CLANG else None
    if llvm and (path := context.host.which(f"{llvm.value}/bin/clang-cl")):
        return _installed(context, attrs.evolve(llvm, value=path))
    return Compiler(Provider.MACHINE, family, None, None, option.place)


def _gpu_compiler(context: Context, effect: Effect, host_compiler: Compiler) -> Compiler | None:
    if context.checkout.installed:
        return nvcc_against_installed(context, effect)
    if switch := rocm_switch(effect):
        return Compiler(Provider.MACHINE, Family.HIPCC, None, None, switch.place)
    if not (switch := cuda_switch(effect)):
        return None
    if not _runs_nvcc(context, effect):
        return host_compiler
    is_downloaded = context.has(releases.HERMETIC_CUDA) and context.checkout.sources.is_tensorflow
    if variable(context, effect, "LOCAL_CUDA_PATH"):
        is_downloaded = False
    provider = Provider.DOWNLOAD if is_downloaded else Provider.MACHINE
    return Compiler(provider, Family.NVCC, None, None, switch.place)


def _runs_nvcc(context: Context, effect: Effect) -> bool:
    if context.host.os == System.WINDOWS:
        return True
    toolchain = toolchain_of(context, effect)
    if toolchain == Toolchain.CUDA and context.has(releases.HERMETIC_CUDA):
        # Without one of these the toolchain has no wrapper, and its host compiler gets the kernels.
        return is_set_to_one(context, effect, "CUDA_NVCC", "TF_NVCC_CLANG")
    if named := effect.value(known.CUDA_COMPILER_OPTION):
        return named == Family.NVCC
    return not (effect.config("cuda_clang") or is_set_to_one(context, effect, "TF_CUDA_CLANG"))


class RequestedCompiler(NamedTuple):
    path: str | None
    """None if the user only turned Clang on or off, which asks for one of this machine's."""
    family: Family | None
    setting: str | None
    """None for an option on Bazel's command line."""
    source: str

    def __str__(self) -> str:
        return self.path or f"this machine's {(self.family or Family.GCC).label}"


def is_choice(flag: Flag) -> bool:
    """False for a default, and for a variable that shells export for other reasons."""
    setting = keys.SETTINGS.get(flag.setting or "")
    ambient = [f"${v.name}" for v in setting.variables if v.ambient] if setting else []
    return flag.source not in (DEFAULT, *ambient)


def requested_compiler(context: Context, effect: Effect) -> RequestedCompiler | None:
    """A setting that names one comes first. Failing that, an option that sets CC asks for one."""
    named = [flag for flag in effect.draft.flags if flag.setting in _PATH_SETTINGS]
    # The macros hand this one to nvcc themselves, whichever toolchain compiles the rest.
    named = [flag for flag in named if NVCC_HOST_COMPILER_VARIABLE not in flag.option]
    if (option := effect.repository_option("CC")) and (by_option := effect.flag_of(option)):
        named.append(by_option)
    for flag in named:
        name, _, assignment = flag.option.partition("=")
        if flag.source != DEFAULT and name.endswith("_env"):
            path = assignment.partition("=")[2]
            with suppress(InputError):
                if path and context.host.which(path):
                    family = identify_compiler(context.host, path).family
                    return RequestedCompiler(path, family, flag.setting, flag.source)
    switch = context.assignment(keys.COMPILER_CLANG)
    if not switch or switch not in context.used or switch.problem:
        return None
    if context.host.os == System.WINDOWS:  # There ./configure's answer selects no toolchain.
        family = Family.CLANG if switch.value else Family.MSVC
        return RequestedCompiler(None, family, switch.key, switch.source)
    return None if switch.value else RequestedCompiler(None, None, switch.key, switch.source)


def stands_in_the_way(
    context: Context, effect: Effect, request: RequestedCompiler
) -> Compiler | None:
    """The other compiler that the build runs, if it does. In a cross build, that of the tools."""
    compilers = compilers_of(context, effect)
    is_cross = is_cross_build(context, effect) or bool(context.assignment(keys.CPU_CROSS_CONFIG))
    running = compilers.tools if is_cross else compilers.target
    if context.host.os == System.WINDOWS:
        is_met = running.family == request.family
    elif request.path is None:
        is_met = running.provider != Provider.DOWNLOAD
    elif running.provider == Provider.TOOLCHAIN:
        is_met = is_cross  # A cross toolchain may well bring its own compiler for tools.
    else:
        real_path = context.host.real_path
        is_met = running.path is not None and real_path(running.path) == real_path(request.path)
    return None if is_met else running
