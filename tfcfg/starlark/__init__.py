"""Copying the Starlark macros, from starlark/ at the top of the repository, into a workspace.

A record beside the copy tells an older file, which may be replaced, from one that the user changed.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from tfcfg.base import MIB, Code, Finding, InputError, writer
from tfcfg.base.about import __version__
from tfcfg.base.files import read_bytes, read_text
from tfcfg.checkout import find_workspace, read_tree_file

# A wheel holds the macros in this package, and a clone at its top. LICENSE is beside them.
_IN_A_WHEEL = Path(__file__).with_name("macros")
_SOURCE = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[2] / "starlark"

_WORKSPACE_LINES = 'load({label}, "tfcfg_configure")\n\ntfcfg_configure()\n'
_RULES_CC = 'bazel_dep(name = "rules_cc", version = "0.0.9")  # For cc.bzl.\n\n'
_DEPENDS_ON_RULES_CC = re.compile(r"""(?m)^[^#\n]*\bname *= *["']rules_cc["']""")
_MODULE_LINES = """\
tfcfg = use_extension({label}, "tfcfg")
tfcfg.configure(config = "//:tf_configure.json")
use_repo(tfcfg, "tfcfg_config")
"""

_RECORD_NAME = "tfcfg_vendored.json"
_FORMAT_VERSION = 1
# Files in the record may be deleted, so none of them can lie outside the folder.
_MACRO_NAME = re.compile(r"(\w+/)*\w+\.bzl")


@attrs.frozen
class Vendored:
    """A copy of the macros, and how a workspace starts to use it."""

    changed: tuple[Path, ...]
    """The files that were written or removed, or with `check` those that would be."""
    workspace_lines: str
    """What to add to WORKSPACE."""
    module_lines: str
    """What to add to MODULE.bazel."""
    findings: tuple[Finding, ...] = ()


def vendor_macros(
    folder: str | os.PathLike[str], *, force: bool = False, check: bool = False
) -> Vendored:
    """Copy the macros into a folder of a workspace, or upgrade the copy that is there.

    Raise InputError, with nothing written, if that would lose a change and `force` is off.
    With `check`, only report the files that differ from this tfcfg's, for whatever reason.
    """
    folder = Path(os.path.abspath(os.path.expanduser(folder)))
    root, findings = _workspace_around(folder)
    package = _package_of(folder, root)
    names = sorted(path.relative_to(_SOURCE).as_posix() for path in _SOURCE.rglob("*.bzl"))
    macros = {name: read_text(_SOURCE / name, limit=MIB) for name in names}
    try:
        earlier = _read_record(folder)
    except InputError:
        if not force:
            raise
        earlier = {}
    if not (force or check) and (conflicts := list(_conflicts(folder, macros, earlier))):
        raise InputError(*conflicts)

    outputs: list[writer.Output] = [writer.File(folder / name, macros[name]) for name in macros]
    outputs += [writer.Absent(folder / name) for name in earlier if name not in macros]
    outputs += [_record(folder, macros), _licence(folder, root)]
    if not _is_package(folder):
        # Where case does not count, a folder called build takes the shorter name.
        name = "BUILD.bazel" if os.path.exists(folder / "BUILD") else "BUILD"
        outputs.append(writer.File(folder / name, read_text(_SOURCE / "BUILD", limit=MIB)))
        if package and not earlier:
            findings += _taken_from_package_above(folder)
    changed = [o.path for o in outputs if _differs(o)] if check else writer.write(outputs)
    workspace_lines = _WORKSPACE_LINES.format(label=json.dumps(f"//{package}:repositories.bzl"))
    module_lines = _MODULE_LINES.format(label=json.dumps(f"//{package}:extensions.bzl"))
    if not _DEPENDS_ON_RULES_CC.search(read_tree_file(root / "MODULE.bazel") or ""):
        module_lines = _RULES_CC + module_lines
    return Vendored(tuple(changed), workspace_lines, module_lines, tuple(findings))


def _differs(output: writer.Output) -> bool:
    if isinstance(output, writer.File) and os.path.isfile(output.path):
        return _digest(read_bytes(output.path, limit=MIB)) != _digest(output.content)
    return bool(writer.stale([output]))


def _licence(folder: Path, root: Path) -> writer.File:
    """It gets a longer name where LICENSE is the user's own, or would be taken for it."""
    text = read_text(_SOURCE.parent / "LICENSE", limit=MIB)
    plain = writer.File(folder / "LICENSE", text)
    is_taken = folder == root or (os.path.lexists(plain.path) and _differs(plain))
    return writer.File(folder / "LICENSE.tfcfg", text) if is_taken else plain


def _taken_from_package_above(folder: Path) -> Iterator[Finding]:
    if names := sorted(path.name for path in folder.glob("*") if os.path.isfile(path)):
        yield Code("vendor-splits-package").finding(
            f"this folder is now a Bazel package, so the one above can no longer name {names[0]}",
            place=str(folder),
        )


def _workspace_around(folder: Path) -> tuple[Path, list[Finding]]:
    """The folder that labels start from, with a warning if that is a guess."""
    try:
        return find_workspace(folder), []
    except InputError:
        root = Path.cwd() if folder.is_relative_to(Path.cwd()) else folder.parent
        guess = Code("vendor-outside-workspace").finding(
            "no folder above this one has a WORKSPACE or MODULE.bazel",
            fix=f"The labels assume that {root} will. Adjust them if not.",
            place=str(folder),
        )
        return root, [guess]


def _package_of(folder: Path, root: Path) -> str:
    package = "/".join(folder.relative_to(root).parts)
    if os.path.lexists(folder) and not os.path.isdir(folder):
        problem = "this is not a folder"
    elif illegal := re.search(r"[^ -~]|[:\\]", package):
        problem = f"a Bazel package's name cannot hold {illegal[0]!r}"
    elif package == "external":
        problem = "Bazel keeps the package //external for itself"
    elif _is_package(folder / "private"):
        problem = "the macros need the subfolder private, which is a Bazel package of yours"
    else:
        return package
    fix = "Choose another folder, such as third_party/tfcfg."
    raise Code("bad-vendor-folder").error(problem, fix=fix, place=str(folder))


def _is_package(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in ("BUILD", "BUILD.bazel"))


def _conflicts(
    folder: Path, macros: Mapping[str, str], earlier: Mapping[str, str]
) -> Iterator[Finding]:
    for name in sorted({*macros, *earlier}):
        path = folder / name
        ours = (earlier.get(name), _digest(macros.get(name, "").encode()))
        if os.path.exists(path) and _digest(read_bytes(path, limit=MIB)) not in ours:
            yield Code("vendored-file-changed").finding(
                "this file has been changed since tfcfg copied it"
                if name in earlier
                else "this file is in the way, and there is no record that tfcfg copied it",
                place=str(path),
            )


def _digest(content: bytes) -> str:
    """The same for either line end, since Git may convert them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _record(folder: Path, macros: Mapping[str, str]) -> writer.File:
    files = {name: _digest(text.encode()) for name, text in macros.items()}
    record = {"version": _FORMAT_VERSION, "tfcfg": __version__, "files": files}
    return writer.File(folder / _RECORD_NAME, json.dumps(record, indent=2) + "\n")


def _read_record(folder: Path) -> dict[str, str]:
    """The digest of each file that an earlier run copied here."""
    path = folder / _RECORD_NAME
    if not os.path.exists(path):
        return {}
    try:
        record = json.loads(read_text(path, limit=MIB))
    except (ValueError, RecursionError):
        record = None
    match record:
        case {"version": int(version)} if version > _FORMAT_VERSION:
            problem = f"a newer tfcfg wrote this record, in format version {version}"
            fix = "Upgrade tfcfg, or pass --force to go back to this one's macros."
        case {"version": int(), "files": dict(files)} if all(map(_MACRO_NAME.fullmatch, files)):
            return files
        case _:
            problem = "this is not the record that `tfcfg vendor` writes"
            fix = "Restore it, or pass --force to replace it and the macros."
    raise Code("bad-vendor-record").error(problem, fix=fix, place=str(path))
