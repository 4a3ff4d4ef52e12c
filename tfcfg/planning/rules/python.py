"""The interpreter, its packages, and the version of Python that the wheel is for."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

from tfcfg.base import Code, Finding, InputError, Severity, System, Version, listed
from tfcfg.base.versions import PythonVersion
from tfcfg.base.writer import File
from tfcfg.bazel.entries import Flag
from tfcfg.host.interpreters import Interpreter, describe_interpreter, interpreter_version
from tfcfg.knowledge import catalogue, releases
from tfcfg.knowledge.trees import OWN_LOCK
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings import keys
from tfcfg.settings.kinds import is_bare_name

NO_PYTHON_LOCK = catalogue.problem("hermetic-python-unsupported").code

_PYTHON_RULE = "third_party/xla/third_party/py/python_repo.bzl"


def python(context: Context) -> Iterator[Outcome]:
    """Pin the interpreter, which Bazel would otherwise take from PATH."""
    host = context.host
    pythonpath = context.get(keys.ENVIRONMENT_PYTHONPATH) or ""
    entries = pythonpath.split(os.pathsep) if pythonpath else []
    wanted = wanted_version(context)
    interpreter = _find_interpreter(context, wanted)
    with context.errors_point_at(keys.PYTHON_PATH):
        described = describe_interpreter(host, interpreter)
    if is_bare_name(context.get(keys.PYTHON_PATH) or _of_installed_tensorflow(context) or ""):
        # What is on PATH may be a version manager's shim, which fails inside Bazel's actions.
        interpreter = described.executable
    version = described.version
    candidates = filter(host.is_dir, [*entries, *_package_folders(described)])
    library = context.get(keys.PYTHON_LIB_PATH) or min(candidates, default=None)
    if library is None:
        raise context.not_found(keys.PYTHON_LIB_PATH, f"{interpreter} has no site-packages folder")
    on_pythonpath = library in entries
    if host.os == System.WINDOWS:
        interpreter, library = _for_msys(interpreter), _for_msys(library)

    chosen = context.because("The interpreter to build for.", keys.PYTHON_PATH)
    if version.major == 2 and context.has(releases.FORCES_PYTHON_2_TOOLS):
        yield chosen.flag("--host_force_python=PY2")
    yield chosen.action_env("PYTHON_BIN_PATH", interpreter)
    packages = context.because("Where the interpreter's packages are.", keys.PYTHON_LIB_PATH)
    yield packages.action_env("PYTHON_LIB_PATH", library)
    reason = "The interpreter for Bazel's Python rules, where they use no toolchain."
    rules = context.because(reason, keys.PYTHON_PATH)
    yield rules.flag(f"--python_path={interpreter}")
    if on_pythonpath and context.has(releases.PASSES_PYTHONPATH):
        why = context.because(
            "The interpreter finds its packages through PYTHONPATH.", keys.ENVIRONMENT_PYTHONPATH
        )
        yield why.action_env("PYTHONPATH", pythonpath)
    yield from python_version(context, wanted, interpreter, version.series)
    if context.checkout.is_tensorflow:
        script = f"export PYTHON_BIN_PATH={shlex.quote(interpreter)}\n"
        yield File(context.checkout.root / "tools/python_bin_path.sh", script)


def _find_interpreter(context: Context, wanted: Version | None) -> str:
    """Where the interpreter packages the wheel, one of the wanted version is preferred."""
    if interpreter := _of_installed_tensorflow(context):
        return context.program(keys.PYTHON_PATH, interpreter)
    names = context.look_up(releases.PYTHON_NAMES)
    if wanted and context.has(releases.PACKAGES_WITH_SCRIPT) and not context.get(keys.PYTHON_PATH):
        for name in (*names, f"python{wanted}"):
            if version_of_program(context, name) == wanted:
                return context.program(keys.PYTHON_PATH, name)
    return context.program(keys.PYTHON_PATH, *names)


def _package_folders(interpreter: Interpreter) -> list[str]:
    """On Windows, `site` also lists the top folder, which holds no packages."""
    known = {folder.lower() for folder in interpreter.site_folders}
    return [
        folder
        for folder in interpreter.site_folders
        if rf"{folder.lower()}\lib\site-packages" not in known
    ]


def _of_installed_tensorflow(context: Context) -> str | None:
    return context.checkout.installed.python if context.checkout.installed else None


def _for_msys(path: str) -> str:
    """Windows builds run their scripts in MSYS2's bash, which wants forward slashes."""
    return (path if path[1:2] == ":" else os.path.abspath(path)).replace("\\", "/")


def wanted_version(context: Context) -> Version | None:
    text = context.get(keys.PYTHON_VERSION)
    if text and "." not in text:
        problem = f"Python {text} is too vague to build for"
        raise context.refuse(keys.PYTHON_VERSION, problem, fix="Give two parts, as in 3.11.")
    return PythonVersion.parse(text).number.series if text else None


def exported_version(context: Context) -> tuple[str, str] | None:
    """The variable, and its value, by which this shell would choose for Bazel."""
    exported = dict(context.settings.unknown_variables)
    names = context.look_up(releases.PYTHON_VERSION_VARIABLES)
    if not (name := next(filter(exported.get, names), None)):
        return None
    with suppress(ValueError):
        return name, str(PythonVersion.parse(exported[name]))
    return name, exported[name]


def version_of_program(context: Context, name: str) -> Version | None:
    """None if it is missing, or is a version manager's shim with nothing behind it."""
    with suppress(InputError):
        if program := context.host.which(name):
            return interpreter_version(context.host, program).series
    return None


def python_version(
    context: Context, wanted: Version | None, interpreter: str, found: Version
) -> Iterator[Flag | Finding]:
    """`found` is the version of the interpreter."""
    chosen = wanted and PythonVersion.parse(context.get(keys.PYTHON_VERSION) or "")
    if wanted and chosen and chosen.is_free_threaded:
        yield _free_threaded(context, PythonVersion(wanted, is_free_threaded=True))
        return
    exported = exported_version(context)
    if exported and exported[1] != str(wanted) and (wanted or has_lock(context, exported[1])):
        yield _only_exported(*exported, wanted)
    is_for_wheel = "wheel" in context.products
    if wanted and wanted != found and is_for_wheel:
        yield from _mismatch(context, wanted, f"{interpreter} is Python {found}")
    if not context.has(releases.HERMETIC_PYTHON):
        return
    version = str(wanted or (exported[1] if exported else found))
    if (wanted or exported or is_for_wheel) and not has_lock(context, version):
        nearest = _nearest_lock(context, Version.search(version) or found)
        place = f"${exported[0]}" if exported else context.place(keys.PYTHON_PATH)
        yield NO_PYTHON_LOCK.lost_choice(
            f"this checkout cannot build for Python {version}",
            fix=f"It has requirements locks for {listed(context.checkout.python_locks())}. "
            f"Set python.version to one of those.",
            place=context.place(keys.PYTHON_VERSION) if wanted else place,
            severity=None if wanted else Severity.WARNING,
            settings={keys.PYTHON_VERSION.key: str(nearest)},
        )
    if wanted:
        reason = "Selects the Python that Bazel downloads, and its requirements lock."
        yield context.because(reason, keys.PYTHON_VERSION).flag(selecting(context, str(wanted)))


def _free_threaded(context: Context, python: PythonVersion) -> Flag:
    """A tree that cannot select such a Python would build for the usual one without a word."""
    tree = context.checkout.sources
    if tree.is_tensorflow and "_VERSION_KIND" not in (tree.read(_PYTHON_RULE) or ""):
        raise context.refuse(
            keys.PYTHON_VERSION,
            f"TensorFlow {context.release} cannot build for a free-threaded Python",
            fix=f"Build {releases.FREE_THREADED_PYTHON.first} or later, or choose the usual "
            f"Python {python.number}.",
        )
    if not has_lock(context, str(python)):
        raise NO_PYTHON_LOCK.error(
            f"this checkout has no requirements lock for the free-threaded Python {python.number}",
            fix=f"Name your own lock in bazel.repo_env.{OWN_LOCK}, or choose the usual Python.",
            place=context.place(keys.PYTHON_VERSION),
        )
    reason = "Selects the free-threaded Python that Bazel downloads."
    return context.because(reason, keys.PYTHON_VERSION).flag(selecting(context, str(python)))


def selecting(context: Context, version: str) -> str:
    """The option that selects this hermetic Python."""
    return f"--repo_env={context.look_up(releases.PYTHON_VERSION_VARIABLES)[0]}={version}"


def has_lock(context: Context, version: Version | str) -> bool:
    """True also where the tree has no locks to go by, or the user brings one."""
    tree, name = context.checkout.sources, str(version)
    if name.endswith("-ft"):
        is_known = not tree.is_tensorflow or f'"{name}"' in (tree.read("WORKSPACE") or "")
    else:
        locks = context.checkout.python_locks()
        is_known = not locks or name in map(str, locks)
    return is_known or _brings_own_lock(context)


def _brings_own_lock(context: Context) -> bool:
    lines = (*(context.peek(keys.EXTRA_LINES) or ()), *(context.peek(keys.BAZEL_REPO_ENV) or ()))
    is_given = any(OWN_LOCK in text for text in (*lines, *context.settings.bazel_options))
    return is_given or OWN_LOCK in dict(context.settings.unknown_variables)


def _nearest_lock(context: Context, version: Version) -> Version:
    locks = context.checkout.python_locks()
    return next((lock for lock in locks if lock >= version.series), max(locks, default=version))


def _mismatch(context: Context, wanted: Version, found: str) -> Iterator[Finding]:
    if not context.has(releases.HERMETIC_PYTHON):
        outcome, severity = "which this release would build for", Severity.ERROR
    elif context.has(releases.PACKAGES_WITH_SCRIPT):
        outcome, severity = "which would package the wheel under its own tag", Severity.WARNING
    elif context.assignment(keys.PYTHON_PATH):
        outcome, severity = "which will not be able to install the wheel", Severity.WARNING
    else:
        return
    yield Code("two-pythons").finding(
        f"python.version is {wanted}, but {found}, {outcome}",
        fix=f"Set {context.names(keys.PYTHON_PATH)} to a Python {wanted}.",
        place=context.place(keys.PYTHON_VERSION),
        severity=severity,
        is_lost=context.has(releases.PACKAGES_WITH_SCRIPT),
    )


def _only_exported(name: str, value: str, wanted: Version | None) -> Finding:
    key = keys.PYTHON_VERSION.key
    if wanted:
        message, fix = f"{name} is {value}, but {key} is {wanted} and wins", f"Unset {name}."
    else:
        message = f"{name} chooses the wheel's Python, and a run without it may choose another"
        fix = f"Set {key} to {value}."
    settings = {} if wanted or not re.fullmatch(r"[0-9]+\.[0-9]+", value) else {key: value}
    return Code("python-variable").finding(message, fix=fix, place=f"${name}", settings=settings)
