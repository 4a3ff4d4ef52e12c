"""The files of a Bazel workspace, and the release of TensorFlow that goes with them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from tfcfg.base.files import MIB, read_bytes
from tfcfg.base.versions import Version
from tfcfg.bazel.reader import RcFiles, read_rc_files
from tfcfg.knowledge import releases
from tfcfg.settings.assignments import Assignment

if TYPE_CHECKING:
    from tfcfg.host.installation import Installation

RC_NAME = ".tf_configure.bazelrc"
USER_RC_NAME = ".bazelrc.user"

_MAX_FILE_SIZE = 4 * MIB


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
            paths.insert(0, self.root / "tools/bazel.rc")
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
