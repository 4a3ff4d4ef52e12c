"""What the tree is: a TensorFlow checkout, or another Bazel workspace."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path

import attrs

from tfcfg.base import MIB, Code, InputError, Version
from tfcfg.base.files import read_bytes
from tfcfg.bazel.reader import RcFiles, read_rc_files
from tfcfg.bazel.redaction import is_secret_name, remember_secrets
from tfcfg.bazel.syntax import split_file
from tfcfg.host import Host
from tfcfg.host.installation import Installation, read_installation
from tfcfg.knowledge import releases
from tfcfg.knowledge.trees import relative_at
from tfcfg.settings import FILE_NAME, keys
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.declaration import Setting
from tfcfg.settings.layers import Settings, in_force, value_of
from tfcfg.source import (
    CHECKOUT,
    Source,
    held_source,
    is_workspace,
    outside_checkout,
    wanted_source,
)

RC_NAME = ".tf_configure.bazelrc"
JSON_NAME = "tf_configure.json"
TOOLS_RC = "tools/bazel.rc"
USER_RC_NAME = ".bazelrc.user"

_MAX_FILE_SIZE = 4 * MIB
# A reference to a variable, with the text of its word on either side.
_REFERENCE = re.compile(r"""(?<![^\s"'])([^\s"'$]+)\$\{env:(\w+)[^{}]*\}([^\s"'$]*)""")

_VERSION_BZL = "tensorflow/tf_version.bzl"
_VERSION_HEADER = "tensorflow/core/public/version.h"


@attrs.frozen
class Checkout:
    root: Path
    release: Version
    is_tensorflow: bool
    """False for another workspace, whose release comes from the settings."""
    configs: frozenset[str] = frozenset()
    """The `--config` names that the tree or its dependency defines, less the generated file's."""
    imports_output: bool = True
    installed: Installation | None = None
    """The TensorFlow that another workspace links with."""
    dependency: Checkout | None = None
    """The TensorFlow that another workspace builds."""
    chosen_by: Assignment | None = None
    """The setting that names either of those two."""
    source: Source | None = None
    """What a recipe's checkout holds. None for any other workspace."""

    @property
    def folder(self) -> Path:
        """Where the settings and the results belong: the recipe's folder, or else the root."""
        return outside_checkout(self.root) if self.source else self.root

    @property
    def sources(self) -> Checkout:
        """TensorFlow's own tree, if the workspace builds one as a dependency. Otherwise itself."""
        return self.dependency or self

    @property
    def rc_path(self) -> Path:
        return self.root / RC_NAME

    def read(self, relative: str) -> str | None:
        """The text of one of the tree's files, or None if it has no such file."""
        return read_tree_file(self.root / relative)

    def python_locks(self) -> list[Version]:
        """The versions of Python that the tree has a requirements lock for."""
        names = "\n".join(path.name for path in self.root.glob("requirements_lock_*.txt"))
        found = re.findall(r"(?m)^requirements_lock_([0-9])_([0-9]+)\.txt$", names)
        return sorted(Version(map(int, parts)) for parts in found)

    def read_rc(self, *, without: tuple[str, ...] = ()) -> RcFiles:
        """The tree's rc files, as if the generated one and those in `without` were empty."""
        return self._read_rc([], {self.root / name: "" for name in (RC_NAME, *without)})

    def read_rc_as_written(self, texts: Mapping[Path, str]) -> RcFiles:
        """As they will be once these files are written, and the generated one is imported."""
        is_imported = self.imports_output or self.root / ".bazelrc" in texts
        return self._read_rc([] if is_imported else [self.rc_path], texts)

    def _read_rc(self, further: list[Path], replacing: Mapping[Path, str]) -> RcFiles:
        paths = [self.root / ".bazelrc", *further]
        if self.is_tensorflow and releases.has(self.release, releases.CONFIGS_IN_TOOLS_RC):
            paths.insert(0, self.root / TOOLS_RC)
        return read_rc_files(paths, self.root, cwd=self.root, replacing=replacing)


def read_bazel_version(root: Path) -> Version | None:
    """The Bazel that the workspace's .bazelversion asks for, if it names a number."""
    first_line = (read_tree_file(root / ".bazelversion") or "").strip().partition("\n")[0]
    return Version.search(first_line)


def read_tree_file(path: Path) -> str | None:
    """Decoded so that writing it back gives the same bytes."""
    if not os.path.isfile(path):
        return None
    return read_bytes(path, limit=_MAX_FILE_SIZE).decode("utf-8", "surrogateescape")


def remember_written_secrets(root: Path, settings: Settings) -> None:
    """Hide what an earlier `write` took from a secret variable, which may have changed since.

    For a setting such as `-DKEY=${env:GITHUB_PAT}`, that is what follows `-DKEY=` in the rc file.
    """
    templates = [item.template.text for item in settings.every_assignment if item.template]
    texts = [text for each in templates for text in ([each] if isinstance(each, str) else each)]
    lines = split_file(read_tree_file(root / RC_NAME) or "") if texts else ()
    written = [word for _number, words in lines for word in words]
    for before, name, after in _REFERENCE.findall(" ".join(texts)):
        pattern = re.compile(rf"(?<![^=\s]){re.escape(before)}(.+){re.escape(after)}")
        for match in filter(None, map(pattern.search, written if is_secret_name(name) else ())):
            remember_secrets({name: match[1]})


def read_checkout(workspace: str | os.PathLike[str], settings: Settings, host: Host) -> Checkout:
    folder = outside_checkout(workspace)
    wanted = wanted_source(folder, settings, host)
    source = _ready_source(folder, wanted) if wanted else None
    root = workspace_root(folder / CHECKOUT if source else workspace)
    if release := read_release(root):
        checkout = Checkout(root, release, is_tensorflow=True)
    else:
        checkout = _other_workspace(root, settings, host)
    rc = checkout.read_rc()
    imported = os.path.realpath(checkout.rc_path) in map(os.path.realpath, rc.files)
    configs = checkout.configs | rc.configs
    return attrs.evolve(checkout, configs=configs, imports_output=imported, source=source)


def tree_in(folder: Path) -> Path:
    """A workspace itself, or a recipe's checkout, whichever source that holds."""
    if is_workspace(folder) or not ((folder / FILE_NAME).exists() or held_source(folder)):
        return workspace_root(folder)
    _ready_source(folder, None)
    return folder / CHECKOUT


def _ready_source(folder: Path, wanted: Source | None) -> Source:
    if (held := held_source(folder)) and wanted in (held, None):
        return held
    message = f"the recipe's checkout does not hold {wanted or 'its source'} yet"
    raise Code("source-not-ready").error(message, place=CHECKOUT)


def find_workspace(start: Path) -> Path:
    """The workspace that encloses a folder, as Bazel finds it."""
    start = start.absolute()
    for folder in (start, *start.parents):
        if is_workspace(folder):
            return folder
    raise Code("no-workspace").error(
        "neither this folder nor one above it is a Bazel workspace",
        fix="Run tfcfg inside a TensorFlow checkout, or name one with --workspace. Or have it get "
        "one, with `source` in tfcfg.yaml, which `tfcfg recommend` writes.",
        place=str(start),
    )


def workspace_root(folder: str | os.PathLike[str]) -> Path:
    """The absolute path of a folder that must itself be a workspace."""
    root = Path(os.path.abspath(folder))
    if is_workspace(root):
        return root
    problem = "it has no WORKSPACE or MODULE.bazel" if os.path.isdir(root) else "no such folder"
    raise Code("no-workspace").error(
        f"this is not a Bazel workspace: {problem}",
        fix="Name the top folder of a TensorFlow checkout, or of your own workspace.",
        place=os.fspath(folder),
    )


def read_release(root: Path) -> Version | None:
    """The release of a TensorFlow source tree; None for any other folder."""
    bzl = read_tree_file(root / _VERSION_BZL) or ""
    if version := Version.search(bzl, after=r"""(?m)^TF_VERSION *= *["']"""):
        return version
    header = read_tree_file(root / _VERSION_HEADER) or ""
    parts = dict(re.findall(r"#define TF_(MAJOR|MINOR|PATCH)_VERSION[ \t]+([0-9]{1,9})", header))
    if len(parts) == 3:
        return Version(int(parts[name]) for name in ("MAJOR", "MINOR", "PATCH"))
    # For some weeks of 2025 the number was in neither of those files.
    macros = read_tree_file(root / "tensorflow/tensorflow.bzl") if header else None
    return Version.search(macros or "", after=r"""(?m)^VERSION *= *["']""")


def _other_workspace(root: Path, settings: Settings, host: Host) -> Checkout:
    """Its release is that of the TensorFlow it builds against, or else the one that is named."""
    installed = _given(settings, keys.DOWNSTREAM_INSTALLED)
    source = _given(settings, keys.DOWNSTREAM_CHECKOUT)
    if installed and source:
        raise Code("bad-value").error(
            f"{installed.key} and {source.key} are both set, and a build has one TensorFlow",
            fix="Remove one, or put each in a profile.",
            place=source.source,
        )
    if installed:
        return _against_installed(root, installed, host)
    if source:
        return _against_checkout(root, source, host)
    if named := value_of(settings, keys.TENSORFLOW):
        return Checkout(root, Version.parse(named), is_tensorflow=False)
    if relative := relative_at(root):
        raise Code("unknown-release").error(
            f"this is a checkout of {relative.name}, not of TensorFlow",
            fix=relative.advice,
            place=str(root),
        )
    raise Code("unknown-release").error(
        f"this workspace is not a TensorFlow checkout: no release number in {_VERSION_BZL} "
        f"or {_VERSION_HEADER}",
        fix='Name the release in tfcfg.yaml, as in `tensorflow: "2.21"`, or with '
        "--set tensorflow=2.21.",
        place=str(root),
    )


def _given(settings: Settings, setting: Setting[str]) -> Assignment | None:
    return in_force(settings, setting, None) if value_of(settings, setting) else None


def _against_installed(root: Path, given: Assignment, host: Host) -> Checkout:
    try:
        installed = read_installation(host, host.expand_home(given.value))
    except InputError as error:
        placed = (attrs.evolve(item, place=item.place or given.source) for item in error.findings)
        raise InputError(*placed) from None
    return Checkout(
        root, installed.release, is_tensorflow=False, installed=installed, chosen_by=given
    )


def _against_checkout(root: Path, given: Assignment, host: Host) -> Checkout:
    source = Path(host.expand_home(given.value))
    release = read_release(source)
    if release is None:
        raise Code("bad-value").error(
            f"{given.key}: {source} is not a TensorFlow checkout",
            fix="Name the folder that holds TensorFlow's WORKSPACE and .bazelrc.",
            place=given.source,
        )
    dependency = Checkout(source, release, is_tensorflow=True)
    configs = dependency.read_rc(without=(USER_RC_NAME,)).configs
    return Checkout(
        root, release, is_tensorflow=False, configs=configs, dependency=dependency, chosen_by=given
    )
