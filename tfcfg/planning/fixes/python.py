"""The trap of hermetic Python: the interpreter given to `./configure` does not choose it."""

from __future__ import annotations

from tfcfg.checkout import USER_RC_NAME
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.model import Fix, Repair
from tfcfg.planning.resolution.python import (
    python_of,
    selected_python,
)
from tfcfg.planning.rules.python_version import (
    exported_version,
    has_lock,
    selecting,
    version_of_program,
)
from tfcfg.settings.keys import python as keys


def _hermetic_python(context: Context, effect: Effect) -> Repair | None:
    if not context.has(releases.HERMETIC_PYTHON):
        return None
    # A config of the tree may select one, but not over an interpreter that the user chose.
    selected = selected_python(context, effect)
    if selected and (selected.is_chosen or not _is_trees_default(context, effect, selected.source)):
        return None
    python = python_of(context, effect)
    version = version_of_program(context, python.path.value) if python.path else None
    if version is None:
        return None
    # A version that the shell names is a choice too, and the more direct one.
    if exported := exported_version(context):
        why = context.because(f"The Python that ${exported[0]} named.", keys.PYTHON_VERSION)
        return Repair([why.flag(selecting(context, exported[1]))], trap=None)
    if not has_lock(context, version):
        return None
    why = context.because("Bazel downloads the interpreter's version of Python.", keys.INTERPRETER)
    own, picked = str(version), python.version and python.version.value
    trap = (
        f"the wheel will be for Python {picked}, though the interpreter is Python {own}: "
        "this release downloads its own, and does not go by PYTHON_BIN_PATH"
    )
    return Repair(
        [why.flag(selecting(context, own))],
        trap if picked not in (None, own) else None,
        context.place(keys.INTERPRETER) or (python.path.value if python.path else None),
    )


def _is_trees_default(context: Context, effect: Effect, place: str) -> bool:
    in_config = any(option.place == place and option.configs for option in effect.options)
    return in_config and not place.startswith(USER_RC_NAME) and context.was_read(keys.INTERPRETER)


HERMETIC_PYTHON = Fix("hermetic-python", _hermetic_python)
