"""Putting finished results into the output folder, where nothing is ever overwritten.

A rebuild takes the place of its own earlier result, which moves to `earlier/`. Where anything else
is in the way, all of the new results go into a folder of their own.
"""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import attrs
from filelock import FileLock

from tfcfg.base import MIB, Code, Finding
from tfcfg.build.model import EARLIER, LOGS, Artifact, Variant, folder_name, numbered, shown_path
from tfcfg.build.record import CHECKSUMS_NAME, Entry, Record, is_rebuild
from tfcfg.build.staging import Staging
from tfcfg.host.streaming import signals_deferred
from tfcfg.knowledge.products import Product

_INCOMING = ".tfcfg-"
_RESERVED = re.compile(rf"(?i){LOGS}|{EARLIER}|{CHECKSUMS_NAME}|tfcfg-build.*\.json|\.tfcfg-.*")

_Item = dict[str, Any]
"""One of the `artifacts` of an entry."""


def folder_names(names: Iterable[str]) -> Iterator[str]:
    """A distinct folder for each variant, also where the file system ignores case."""
    taken = {LOGS, EARLIER}
    for name in names:
        folder = next(each for each in numbered(folder_name(name)) if each.lower() not in taken)
        taken.add(folder.lower())
        yield folder if name else ""


def new_log(out: Path) -> BinaryIO:
    """Each run has its own, so that a failed one leaves the log of an earlier result alone."""
    path = out / LOGS / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("x+b")
    except OSError as error:
        raise Code("unwritable-file").error(
            f"cannot write results to this folder: {error.strerror}",
            fix="Choose another with --out.",
            place=str(out),
        ) from error


def deliver(
    staging: Staging, variant: Variant, entry: Entry, out: Path
) -> tuple[list[Artifact], list[Finding]]:
    """Deliver the staged files, and enter them in the record under `entry`."""
    with ThreadPoolExecutor() as pool:
        sums = pool.map(lambda name: _sha256(staging.folder / name), staging.products)
        checksums = dict(zip(staging.products, sums, strict=True))
    try:
        (out / LOGS).mkdir(parents=True, exist_ok=True)
        # The lock is in the folder itself, since containers and machines may share only that.
        with FileLock(out / LOGS / ".lock", mode=0o666):
            for abandoned in out.glob(f"{_INCOMING}*/"):
                shutil.rmtree(abandoned, ignore_errors=True)
            return _Delivery(staging, checksums, entry, out, Record(out)).carry_out(variant)
    except OSError as error:
        raise Code("unwritable-file").error(
            f"cannot deliver the results: {error.strerror or error}",
            fix="Clear the way, or choose another --out. Bazel has kept its work.",
            place=str(error.filename or out),
        ) from error


@attrs.frozen
class _Delivery:
    staging: Staging
    checksums: Mapping[PurePosixPath, str]
    entry: Entry
    out: Path
    record: Record

    def carry_out(self, variant: Variant) -> tuple[list[Artifact], list[Finding]]:
        usual = self.out / variant.folder
        own = folder_name("-".join(self.entry["profiles"]) or variant.plan.checkout.folder.name)
        others = (self.out / name for name in numbered(variant.folder or own))
        tried = ((folder, self._in_the_way(folder)) for folder in chain([usual], others))
        folder, outdated = next((folder, paths) for folder, paths in tried if paths is not None)
        findings = list(self.record.findings)
        if folder != usual:
            message = f"a name is taken there by another file, so the results are in {folder.name}/"
            findings.append(Code("result-kept").finding(message, place=shown_path(usual)))
        artifacts = [
            Artifact(folder / name, self.checksums[name], self._size(name), product)
            for name, product in self.staging.products.items()
        ]
        self.entry["artifacts"] = [
            {**attrs.asdict(artifact), "path": self._relative(artifact.path)}
            for artifact in artifacts
        ]
        names = self.staging.names
        # Once they are on the same disk, each file appears in one step.
        with TemporaryDirectory(prefix=_INCOMING, dir=self.out) as incoming:
            for name in names:
                _move(self.staging.folder / name, Path(incoming, name))
            with signals_deferred():
                findings += self._set_aside(outdated)
                for name in names:
                    if not os.path.lexists(folder / name):  # What is still there is the same.
                        _move(Path(incoming, name), folder / name)
                self._enter()
        return artifacts, findings

    def _in_the_way(self, folder: Path) -> set[str] | None:
        """The earlier results that differ from the new ones. None if one is not ours to move."""
        paths = [self._relative(folder / name) for name in self.staging.names]
        parents = {parent for path in paths for parent in PurePosixPath(path).parents}
        if any(_RESERVED.fullmatch(path.partition("/")[0]) for path in paths) or any(
            os.path.lexists(self.out / p) and not (self.out / p).is_dir() for p in parents
        ):
            return None
        owners: dict[tuple[str, str], list[Entry]] = {}
        for build in self.record.builds:
            for item in build["artifacts"]:
                owners.setdefault((item["path"], item["sha256"]), []).append(build)
        outdated = set()
        for name in self.staging.names:
            if not os.path.lexists(path := folder / name) or self._is_same_link(name, path):
                continue
            path = _file_behind(path)
            checksum = _sha256(path) if path.is_file() else ""
            if checksum != self.checksums.get(name) or path != folder / name:
                builds = owners.get((self._relative(path), checksum), ())
                if not (builds and all(is_rebuild(self.entry, build) for build in builds)):
                    return None
                outdated.add(self._relative(path))
        return outdated

    def _is_same_link(self, name: PurePosixPath, path: Path) -> bool:
        new = self.staging.folder / name
        return new.is_symlink() and path.is_symlink() and new.readlink() == path.readlink()

    def _set_aside(self, outdated: set[str]) -> Iterator[Finding]:
        """Move each build's outdated files, with those that they are of no use without."""
        new = {item["path"] for item in self.entry["artifacts"]}
        for build in self.record.builds:
            kinds = {_kind(item) for item in build["artifacts"] if item["path"] in outdated}
            items = [
                item
                for item in build["artifacts"]
                if _kind(item) in kinds and (_kind(item) == "library" or item["path"] in new)
            ]
            if items:
                finished = folder_name(re.sub(r"[-:]|\+.*", "", str(build.get("finished"))))
                free = (self.out / EARLIER / name for name in numbered(finished))
                folder = next(folder for folder in free if not os.path.lexists(folder))
                self._move_items(build, items, folder)
                message = "the result that this one replaces has moved here"
                yield Code("result-kept").finding(message, place=shown_path(folder))

    def _move_items(self, build: Entry, items: Sequence[_Item], folder: Path) -> None:
        shared = {a["path"] for b in self.record.builds if b is not build for a in b["artifacts"]}
        paths = {self.out / item["path"] for item in items}
        neighbours = (path for parent in {p.parent for p in paths} for path in parent.iterdir())
        for path, file in [(path, _file_behind(path)) for path in neighbours]:
            if file not in paths and path not in paths:
                continue
            destination = folder / self._relative(path)
            if self._relative(file) in shared:
                destination.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, destination, follow_symlinks=False)
            else:
                _move(path, destination)
        for item in items:
            item["path"] = self._relative(folder / item["path"])

    def _enter(self) -> None:
        """An earlier build goes on listing a file only while that is still its result."""
        new = {item["path"]: item["sha256"] for item in self.entry["artifacts"]}
        for build in self.record.builds:
            items = [
                a for a in build["artifacts"] if new.get(a["path"], a["sha256"]) == a["sha256"]
            ]
            if is_rebuild(self.entry, build):
                has_more = any(_kind(a) == "library" and a["path"] not in new for a in items)
                items = [
                    a for a in items if a["path"] not in new or (has_more and _kind(a) == "library")
                ]
            build["artifacts"] = items
        self.record.builds.insert(0, self.entry)
        self.record.save()

    def _size(self, name: PurePosixPath) -> int:
        return (self.staging.folder / name).stat().st_size

    def _relative(self, path: Path) -> str:
        return path.relative_to(self.out).as_posix()


def _kind(item: _Item) -> str | None:
    """A build's libraries share lib/ and include/, so they all stay together."""
    product: str | None = item.get("product")
    return product if product in (None, Product.WHEEL) else "library"


def _file_behind(path: Path) -> Path:
    """A library's shorter name is a link to a file beside it, and goes wherever that goes."""
    return path.with_name(Path(os.path.realpath(path)).name or path.name)


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, destination)


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while chunk := stream.read(MIB):
            digest.update(chunk)
    return digest.hexdigest()
