"""A recipe: a folder whose settings name the source to build. Nothing here runs git."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

import attrs

from tfcfg.base import MIB, Code, listed
from tfcfg.base.files import read_bytes
from tfcfg.bazel.reader import shown_path
from tfcfg.host import Host
from tfcfg.settings import keys
from tfcfg.settings.layers import Settings, in_force, value_of

CHECKOUT = ".tfcfg/source"
"""Where a recipe keeps its checkout. Bazel's work belongs to the path, so that never changes."""
STATE = ".git/tfcfg.json"
"""In the checkout, the source that it holds. It is absent while the checkout changes."""

_MARKERS = ("WORKSPACE", "WORKSPACE.bazel", "MODULE.bazel", "REPO.bazel")


@attrs.frozen
class Source:
    """What the settings ask for and, once git has been asked, what that comes to."""

    git: str
    ref: str
    patches: list[dict[str, str]] = attrs.field(hash=False)
    """The `sha256` of each, and its `path`, which is relative if it is in the recipe's folder."""
    commit: str = attrs.field(default="", eq=False)
    patched: str = attrs.field(default="", eq=False)
    """The commit that adds the patches to `commit`. With no patch, they are the same."""
    is_fixed: bool = attrs.field(default=False, eq=False)
    """True for a tag or a commit, and false for a branch."""

    def __str__(self) -> str:
        patches = f", with {listed(each['path'] for each in self.patches)}" if self.patches else ""
        return f"{self.ref} of {self.git}{patches}"


def is_workspace(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in _MARKERS)


def outside_checkout(folder: str | os.PathLike[str]) -> Path:
    """The absolute path of a folder or, if that is in a recipe's checkout, of the recipe's."""
    path = Path(os.path.abspath(folder))
    return next((each.parents[1] for each in (path, *path.parents) if each.match(CHECKOUT)), path)


def wanted_source(folder: Path, settings: Settings, host: Host) -> Source | None:
    """None unless the folder is a recipe. A Bazel workspace never is: it builds itself."""
    given = next(filter(None, (in_force(settings, each, None) for each in keys.SOURCE)), None)
    if not given or is_workspace(folder) or not folder.is_dir():
        return None
    git, ref = value_of(settings, keys.SOURCE_GIT), value_of(settings, keys.SOURCE_REF)
    if not (git and ref):
        raise Code("bad-value").error(
            f"a recipe needs {'source.ref' if git else 'source.git'} too",
            fix="Give the repository and the revision: source: {git: URL, ref: v2.21.0}",
            place=given.source,
        )
    patches = []
    for path in map(Path, map(host.expand_home, value_of(settings, keys.SOURCE_PATCHES) or ())):
        name = shown_path(path, folder)
        checksum = hashlib.sha256(read_patch(folder, name)).hexdigest()
        patches.append({"path": name, "sha256": checksum})
    return Source(host.expand_home(git), ref, patches)


def read_patch(folder: Path, name: str) -> bytes:
    return read_bytes(folder / name, limit=64 * MIB, place=name)


def held_source(folder: Path) -> Source | None:
    """What the checkout of this recipe was last brought to. None if it has not got there."""
    with suppress(OSError, ValueError, TypeError):
        return Source(**json.loads((folder / CHECKOUT / STATE).read_bytes()))
    return None
