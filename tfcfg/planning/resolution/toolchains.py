"""The toolchain that Bazel selects, and the variables that its repository rules see."""

import re
from typing import TypeVar

from tfcfg.base.systems import System, Word
from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.expansion import Option
from tfcfg.knowledge import release_table
from tfcfg.knowledge import toolchains as known
from tfcfg.knowledge.bazel import RESOLVES_CC_TOOLCHAINS
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value
from tfcfg.resolved import Sourced
from tfcfg.settings.declaration import Setting

T = TypeVar("T")


def from_option(effect: Effect, option: Option, value: T) -> Sourced[T]:
    flag = effect.flag_of(option)
    if flag is None:
        return Sourced(value, option.place)
    return Sourced(value, flag.source, is_chosen=flag.source != DEFAULT)


def from_cause(effect: Effect, option: Option, value: T) -> Sourced[T]:
    """For a switch, which is the user's choice if they turned on the config that holds it."""
    flag = effect.causes[option]
    if flag is None or flag.source == DEFAULT:
        return Sourced(value, option.place)
    return Sourced(value, flag.source, is_chosen=True)


def chosen(context: Context, setting: Setting[T]) -> Sourced[T] | None:
    """The user's value, for a choice that no option carries."""
    value = context.peek(setting)
    return Sourced(value, context.place(setting) or DEFAULT, is_chosen=True) if value else None


def variable(context: Context, effect: Effect, *names: str) -> Sourced[str] | None:
    """The first of these variables that is not empty, as a repository rule sees them.

    Where no rc file gives a value, the rule sees that of the shell which runs Bazel.
    """
    for name in names:
        option = effect.repository_option(name)
        value = assigned_value(option)
        if option and value:
            return from_option(effect, option, value)
        if value is None and effect.sees_shell and (exported := context.host.environ.get(name)):
            return Sourced(exported, f"${name}")
    return None


def is_set_to_one(context: Context, effect: Effect, *names: str) -> bool:
    """Whether any of these switches is on. Repository rules accept only 1."""
    return any((found := variable(context, effect, name)) and found.value == "1" for name in names)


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
    """A tree registers those toolchains for some architectures only."""
    text = context.checkout.read("WORKSPACE") or ""
    registered = re.findall(r'(?m)^[^#\n]*"@rules_ml_toolchain//cc:linux_(\w+)_linux_\1"', text)
    usual = release_table.hermetic_toolchain(context.release).architectures
    return context.host.os == System.LINUX and context.host.arch in (registered or usual)
