"""The interpreter, and the Python that the wheel is for."""

from __future__ import annotations

import attrs

from tfcfg.base.versions import Version
from tfcfg.bazel.entries import DEFAULT
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value
from tfcfg.planning.resolution.sources import chosen, from_option
from tfcfg.planning.rules.python_version import exported_version, version_of_program
from tfcfg.resolved import Python, Sourced
from tfcfg.settings.keys import python as keys


def python_of(context: Context, effect: Effect) -> Python:
    path = _in_rc_files(effect, "PYTHON_BIN_PATH")
    wanted = chosen(context, keys.PYTHON_VERSION)
    version = selected_python(context, effect) or wanted
    if not version and context.checkout.is_tensorflow and context.has(releases.HERMETIC_PYTHON):
        version = _hermetic_default(context)
    elif not version and path and (found := version_of_program(context, path.value)):
        version = attrs.evolve(path, value=str(found))
    # The free-threaded `3.13-ft` is 3.13 too.
    number = Version.search(version.value) if version else None
    return Python(
        path, attrs.evolve(version, value=str(number.series)) if version and number else None
    )


def selected_python(context: Context, effect: Effect) -> Sourced[str] | None:
    """The version that an rc file selects for Bazel to download."""
    names = context.look_up(releases.PYTHON_VERSION_VARIABLES)
    return next(filter(None, (_in_rc_files(effect, name) for name in names)), None)


def _hermetic_default(context: Context) -> Sourced[str] | None:
    if exported := exported_version(context):
        return Sourced(exported[1], f"${exported[0]}")
    default = context.look_up(releases.DEFAULT_HERMETIC_PYTHON)
    version = default or version_of_program(context, "python3")
    return Sourced(str(version), DEFAULT) if version else None


def _in_rc_files(effect: Effect, name: str) -> Sourced[str] | None:
    option = effect.last("repo_env", name) or effect.last("action_env", name)
    value = assigned_value(option)
    return from_option(effect, option, value) if option and value else None
