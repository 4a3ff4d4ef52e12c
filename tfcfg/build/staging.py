"""Copying what Bazel built into a folder of its own, laid out as it will be delivered.

Bazel gives the compiler a search path for each of dozens of repositories. Here the `#include`
lines say which of those paths matter: `<google/protobuf/any.h>` shows that protobuf's `src` is
one, and then all the headers below that folder go to the top of the layout.
"""

import filecmp
import json
import os
import posixpath
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tfcfg.base import Code, System
from tfcfg.knowledge.products import HEADER_GROUP, IMPORT_LIBRARY_GROUP, Product
from tfcfg.rendering.goals import PYWRAP_BINARIES, Goals, Recipe
from tfcfg.verify import damaged
from tfcfg.verify.images import DamagedError
from tfcfg.verify.package import read_library

_WANTED_EVENT = re.compile(rb'"(workspaceDirectory|namedSetOfFiles|targetCompleted)"')

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*(["<])([\w./+-]+)[">]', re.MULTILINE)
_ALIASES = "_virtual_includes/"  # Where Bazel links a header that is included by another name.
_USUAL_SEARCH_PATH = re.compile(
    rf"external/[^/]+/((src|public)/|(.+/)?include/)?|.*/{_ALIASES}[^/]+/"
)
# No header of the API needs these. A program that uses one links to the system's library, whose
# headers must then not be hidden by another version's.
_COMMON_LIBRARY = re.compile(
    r"external/(boringssl|curl|gif|jpeg|jsoncpp_git|libjpeg_turbo|org_sqlite|png|zlib)(_archive)?/"
)

_LIBRARY = re.compile(r".*\.(so(\.[0-9]+)*|dylib|dll)")
_IMPORT_LIBRARY = re.compile(r"(.*?)(\.dll)?(\.if)?\.lib")
# Beside these are Python's extension modules. On Windows all the code is in the common library.
_LIBRARY_OF_PYWRAP = re.compile(r"libtensorflow_.*|_pywrap_tensorflow_common\..*")
_LAST_VERSION_PART = re.compile(r"\.[0-9]+(?=(\.dylib)?$)")


class Output(NamedTuple):
    name: PurePosixPath
    """Its path below bazel-bin, or below its repository for a source file."""
    path: Path | None
    """None if it is only in a remote cache."""
    group: str = "default"
    repository: str = ""
    """For a source file of another repository, the folder `external/NAME` that `name` is in."""


Outputs = Mapping[str, Sequence[Output]]


def read_outputs(lines: Iterable[bytes]) -> dict[str, list[Output]]:
    """The files of each target that was built, by its label. Raise ValueError for other text."""
    sets: dict[str, Mapping[str, Any]] = {}
    outputs: dict[str, list[Output]] = {}
    workspace = None
    try:
        for line in lines:
            if not _WANTED_EVENT.search(line):
                continue
            event = json.loads(line)
            if "started" in event:
                workspace = Path(event["started"]["workspaceDirectory"])
            elif "namedSetOfFiles" in event:
                sets[event["id"]["namedSet"]["id"]] = event["namedSetOfFiles"]
            elif "completed" in event:
                label = re.sub(r"^@+(?=//)", "", event["id"]["targetCompleted"]["label"])
                for group in event["completed"].get("outputGroup", ()):
                    if not group["name"].startswith("_"):
                        files = (_output(f, group["name"], workspace) for f in _files(group, sets))
                        outputs.setdefault(label, []).extend(files)
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"unexpected content: {error!r}") from error
    return outputs


def _files(group: Mapping[str, Any], sets: Mapping[str, Mapping[str, Any]]) -> Iterator[Any]:
    """Sets hold files and further sets, and share those."""
    seen, pending = set(), list(group.get("fileSets", ()))
    while pending:
        if (key := pending.pop()["id"]) not in seen:
            seen.add(key)
            pending += sets[key].get("fileSets", ())
            yield from sets[key].get("files", ())


def _output(file: Mapping[str, Any], group: str, workspace: Path | None) -> Output:
    parts = [part for part in file["name"].split("/") if part not in ("", "..")]
    uri = urlsplit(file.get("uri", ""))
    path = Path(url2pathname(uri.path)) if uri.scheme == "file" else None
    # Old releases of Bazel have the repository in the name, and later ones only in the path.
    root = Path(*path.parts[: -len(parts)]) if path else Path()
    repository = ""
    if file["name"].startswith("../"):
        repository = "external"
    elif root.parent.name == "external" and root != workspace:
        repository = f"external/{root.name}"
    return Output(PurePosixPath(*parts), path, group, repository)


def lay_out(headers: Mapping[str, Path]) -> dict[str, Path]:
    """Take headers by Bazel's names, and return those that are needed by their included names."""
    by_file_name = defaultdict(list)
    for name in sorted(headers, key=lambda name: (name.count("/"), name)):
        if not _COMMON_LIBRARY.match(name):
            by_file_name[posixpath.basename(name)].append(name)
    own = (name for name in headers if not name.startswith("external/") and _ALIASES not in name)
    layout = {name: headers[name] for name in own}
    unread = sorted(layout)
    while unread:
        includer = unread.pop()
        for quote, spelt in _INCLUDE.findall(layout[includer].read_bytes()):
            included, is_quoted = spelt.decode(), quote == b'"'
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), included))
            if included in layout or (is_quoted and beside in layout):
                continue
            candidates = by_file_name.get(posixpath.basename(included), [])
            if found := _locate(included, is_quoted, candidates):
                search_path, folder = found
                for name, path in headers.items():
                    short = name.removeprefix(search_path)
                    if name.startswith(folder) and short not in layout and _ALIASES not in short:
                        layout[short] = path
                        unread.append(short)
    return layout


def _locate(included: str, is_quoted: bool, candidates: list[str]) -> tuple[str, str] | None:
    """The search path that finds an included name, and the folder whose headers go with it."""
    paths = [name.removesuffix(included) for name in candidates if name.endswith(f"/{included}")]
    if usual := next(filter(_USUAL_SEARCH_PATH.fullmatch, paths), None):
        return usual, usual
    # Elsewhere, <time.h> or "config.h" would find a namesake, which would then hide the system's.
    if not (is_quoted and "/" in included):
        return None
    if included in candidates:  # It is spelt external/NAME/...
        return "", posixpath.dirname(included) + "/"
    return (paths[0], paths[0] + included.partition("/")[0] + "/") if paths else None


class Staging:
    """The folder in which results wait for their checks."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.products: dict[PurePosixPath, Product | None] = {}
        """Each file, by its path in the folder, with the first product that it is part of."""
        self.links: list[PurePosixPath] = []
        self._parts: dict[Product | None, set[PurePosixPath]] = defaultdict(set)

    def add_outputs(self, goals: Goals, outputs: Outputs) -> None:
        for product, recipe in goals.recipes.items():
            if product != Product.WHEEL:
                self._add_libraries(product, recipe, outputs)
                self._add_headers(product, recipe, outputs)
            elif not recipe.packager:
                for output in _files_of(recipe.results, outputs):
                    source = _local_path(output)
                    name = "" if source.is_dir() else output.name.name  # 2.17 makes a folder.
                    self.add(source, PurePosixPath(name), product)
        taken = {label for recipe in goals.recipes.values() for label in recipe.targets}
        groups = {group for recipe in goals.recipes.values() for group in recipe.groups}
        for label, files in outputs.items():
            for output in files:
                if label not in taken and output.group not in groups:
                    source = _local_path(output)
                    self.add(source, self._free_name(source, output.name), None)

    def _free_name(self, source: Path, name: PurePosixPath) -> PurePosixPath:
        """Two repositories or two configurations may each have a file of one name."""
        others = (f"same-name-{number}" / name for number in count(2))
        return next(each for each in chain([name], others) if self._has_room(source, each))

    def _has_room(self, source: Path, name: PurePosixPath) -> bool:
        if source.is_dir():
            return all(self._has_room(entry, name / entry.name) for entry in source.iterdir())
        if os.path.lexists(path := self.folder / name):
            return filecmp.cmp(source, path, shallow=False) and name not in self.links
        return self.products.keys().isdisjoint(name.parents)

    def add(self, source: Path, name: PurePosixPath, product: Product | None) -> None:
        """Copy a file, or all that a folder holds. Bazel's own are links, or are read-only."""
        if source.is_dir():
            for entry in sorted(source.iterdir()):
                self.add(entry, name / entry.name, product)
            return
        self._parts[product].add(name)
        if name not in self.products:
            copy = self.folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
            is_data = name.suffix in (".whl", ".gz", ".h") or (product and name.parts[0] != "lib")
            if os.access(source, os.X_OK) and not is_data:
                copy.chmod(copy.stat().st_mode | 0o111)
            self.products[name] = product

    def replace(self, old: Path, new: Path) -> None:
        """Note that one file at the top of the folder has been rewritten as another."""
        product = self.products.pop(PurePosixPath(old.name))
        self.products[PurePosixPath(new.name)] = product
        self._parts[product].add(PurePosixPath(new.name))

    def of(self, product: Product | None) -> list[Path]:
        return [self.folder / name for name in self.products if name in self._parts[product]]

    def _add_libraries(self, product: Product, recipe: Recipe, outputs: Outputs) -> None:
        files = _files_of(recipe.results, outputs)
        if IMPORT_LIBRARY_GROUP in recipe.groups:
            files += _files_of(recipe.results, outputs, IMPORT_LIBRARY_GROUP)
        if PYWRAP_BINARIES in recipe.results:
            files = [file for file in files if _LIBRARY_OF_PYWRAP.fullmatch(file.name.name)]
        dependencies = [_local_path(file) for file in _files_of(recipe.dependencies, outputs)]
        for file in files:
            source = _local_path(file)
            if _LIBRARY.fullmatch(source.name):
                self._add_library(source, product, dependencies)
            elif dll := _IMPORT_LIBRARY.fullmatch(source.name):
                self.add(source, PurePosixPath("lib", f"{dll[1]}.lib"), product)
            else:
                self.add(source, PurePosixPath(source.name), product)

    def _add_library(self, source: Path, product: Product, dependencies: Sequence[Path]) -> None:
        """Add a library, its shorter names, and each library of the build that it is linked to."""
        real = source.resolve()
        name = PurePosixPath("lib", real.name)
        if name in self._parts[product]:
            return
        self.add(real, name, product)
        try:
            with real.open("rb") as file:
                library = read_library(real.name, file, in_detail=False)
        except DamagedError as error:
            raise damaged(real.name, "this library", error) from error
        has_links = library and library.os != System.WINDOWS
        for alias in _shorter_names(real.name) if has_links else ():
            link = name.with_name(alias)
            if not os.path.lexists(self.folder / link):
                (self.folder / link).symlink_to(real.name)
                self.links.append(link)
        for needed in library.links if library else ():
            if found := _built_library(PurePosixPath(needed).name, source, dependencies):
                self._add_library(found, product, dependencies)

    def _add_headers(self, product: Product, recipe: Recipe, outputs: Outputs) -> None:
        files = _files_of(recipe.headers, outputs)
        if HEADER_GROUP in recipe.groups:
            files += _files_of(recipe.results, outputs, HEADER_GROUP)
        files = [file for file in files if file.name.suffix != ".cppmap"]
        headers = {str(file.repository / file.name): _local_path(file) for file in files}
        for name, source in sorted(lay_out(headers).items()):
            self.add(source, PurePosixPath("include", name), product)


def _files_of(labels: Iterable[str], outputs: Outputs, group: str = "default") -> list[Output]:
    files = []
    for label in labels:
        if not (own := [file for file in outputs.get(label, ()) if file.group == group]):
            raise Code("result-missing").error(
                f"Bazel reports no file for {label} in the output group {group}",
                fix="Remove any option that keeps it from being built, such as --nobuild or "
                "--output_groups.",
            )
        files += own
    return files


def _built_library(name: str, user: Path, dependencies: Sequence[Path]) -> Path | None:
    """The library of this name that Bazel linked `user` to. None for one of the system's."""
    named = (path for path in dependencies if name in (path.name, *_shorter_names(path.name)))
    # Bazel puts a DLL beside its user, and a link to any other library in bazel-bin/_solib_CPU.
    folders = [user.parent]
    for parent in user.parents:
        if parent.parent.parent.name == "bazel-out":
            folders += parent.glob("_solib_*/*")
    return next(filter(Path.is_file, [*named, *(folder / name for folder in folders)]), None)


def _shorter_names(name: str) -> list[str]:
    """For `libx.so.2.15.0`, the loader looks for `libx.so.2` and the linker for `libx.so`."""
    names = []
    while _LAST_VERSION_PART.search(name):
        names.append(name := _LAST_VERSION_PART.sub("", name, count=1))
    return names[-2:]


def _local_path(output: Output) -> Path:
    if output.path and output.path.exists():
        return output.path
    raise Code("result-missing").error(
        f"Bazel built {output.name}, but left no copy on this machine",
        fix="With a remote cache, pass --remote_download_outputs=all after `--`.",
    )
