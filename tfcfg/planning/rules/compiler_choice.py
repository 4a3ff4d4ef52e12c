"""Which compiler the settings ask for.

Upstream has a switch and a path for each case. `compiler.path` stands in for those that the
user leaves alone, and for variables that it comes after.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from tfcfg.base.findings import InputError
from tfcfg.base.systems import System
from tfcfg.host.compilers import InstalledCompiler, identify_compiler
from tfcfg.knowledge import release_table, releases
from tfcfg.knowledge.compilers import Family
from tfcfg.planning.context import Context
from tfcfg.settings.declaration import Setting
from tfcfg.settings.keys import compiler as keys

_WINDOWS_CLANG = "C:/Program Files/LLVM/bin/clang.exe"


class ChosenProgram(NamedTuple):
    setting: Setting[str]
    path: str


def named_compiler(context: Context) -> InstalledCompiler | None:
    """The one in `compiler.path`. Asking does not count as using that setting."""
    if context.assignment(keys.COMPILER) is None:
        return None
    name = context.peek(keys.COMPILER)
    path = (name and context.host.which(name)) or context.program(keys.COMPILER)
    with context.errors_point_at(keys.COMPILER):
        named = identify_compiler(context.host, path)
    if named.family is None:
        raise context.refuse(
            keys.COMPILER,
            f"{path} is neither GCC nor Clang: it does not predefine their macros",
            fix="Name a C compiler such as gcc or clang-18.",
        )
    return named


def stands_in_for(context: Context, specific: Setting[Any]) -> bool:
    """Whether `compiler.path` decides what this more specific setting would."""
    general, own = context.assignment(keys.COMPILER), context.assignment(specific)
    if general is None or own is None:
        return general is not None
    order = context.settings.assignments
    return own.variable is not None and order.index(general) > order.index(own)


def uses_clang(context: Context, switch: Setting[bool], path: Setting[str]) -> bool:
    if not context.offers(switch):
        return False
    if stands_in_for(context, switch):
        return not stands_in_for(context, path) or names_clang(context)
    if context.checkout.installed and not context.assignment(path):
        # TensorFlow's own build wants Clang, but any compiler can build against the result.
        return context.enabled(switch)
    return context.enabled(switch, default=context.has(switch.on_by_default))


def names_clang(context: Context) -> bool:
    named = context.once(named_compiler)
    return named is not None and named.family == Family.CLANG


def find_clang(context: Context, switch: Setting[bool], path: Setting[str]) -> ChosenProgram:
    if stands_in_for(context, path):
        if names_clang(context):
            path = keys.COMPILER
        else:
            refuse_contradiction(context, switch)
    on_windows = context.host.os == System.WINDOWS
    versions = release_table.release_of(context.release).preferred_llvm
    preferred = [f"/usr/lib/llvm-{version}/bin/clang" for version in versions]
    advice = f"To use GCC, set {keys.COMPILER.key} to gcc, or turn {context.names(switch)} off."
    if on_windows:
        preferred, advice = [_WINDOWS_CLANG], f"To use MSVC, turn {context.names(switch)} off."
    # Without a Clang, the machine's other compiler is the way out.
    way_out = {switch.key: False} if on_windows or context.host.which("gcc") else {}
    clang = context.program(path, *preferred, "clang", advice=advice, settings=way_out)
    if context.has(releases.PREFERS_CLANG):
        with context.errors_point_at(path):
            clang = without_links(context, clang)
    return ChosenProgram(path, clang.replace("\\", "/") if on_windows else clang)


def refuse_contradiction(context: Context, switch: Setting[bool]) -> None:
    """The switch calls for another family than `compiler.path`. Only a variable may override it."""
    given = context.assignment(switch)
    if given and not given.variable:
        raise context.refuse(
            keys.COMPILER,
            f"{switch.key} is {'on' if given.value else 'off'} at {given.source}, but "
            f"{keys.COMPILER.key} names {'another compiler' if given.value else 'Clang'}",
            fix="Remove one of the two, or make them agree.",
            settings={switch.key: not given.value},
        )


def without_links(context: Context, path: str) -> str:
    """As upstream resolves it, unless the link leads to a launcher such as ccache.

    A launcher acts as the compiler whose name it is called by, so that name must stay.
    """
    real = context.host.real_path(path)
    if real == path or _is_compiler(context, real) or not _is_compiler(context, path):
        return real
    return path


def _is_compiler(context: Context, path: str) -> bool:
    try:
        return identify_compiler(context.host, path).family is not None
    except InputError:
        return False
