"""Putting finished results into the output folder, where nothing is ever overwritten.

A rebuild takes the place of its own earlier result, which moves to `earlier/`. Where anything else
is in the way, all of the new results go into a folder of their own. `tfcfg-build.json` and
`SHA256SUMS` describe every result in the folder.
"""

import hashlib
import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timezone
from itertools import chain, count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import attrs
from filelock import FileLock

from tfcfg.base import MIB, Code, Finding, InputError, Version, writer
from tfcfg.base.about import __version__
from tfcfg.bazel.redaction import redacted_data
from tfcfg.build.model import Artifact, Variant, shown_path
from tfcfg.build.staging import Staging
from tfcfg.host.streaming import signals_deferred
from tfcfg.knowledge.products import Product
from tfcfg.planning.foreign_files import copy_of
from tfcfg.planning.plan import Plan
from tfcfg.settings import keys
from tfcfg.settings.layers import in_force
from tfcfg.source.git import Git
from tfcfg.source.update import edited_files

RECORD_NAME = "tfcfg-build.json"
RECORD_VERSION = 1
CHECKSUMS_NAME = "SHA256SUMS"
LOGS = "logs"
EARLIER = "earlier"
"""For the results that a rebuild has replaced."""

_LONGEST_FOLDER_NAME = 80
_INCOMING = ".tfcfg-"
_RESERVED = re.compile(rf"(?i){LOGS}|{EARLIER}|{CHECKSUMS_NAME}|tfcfg-build.*\.json|\.tfcfg-.*")

Entry = dict[str, Any]
"""One build, as the record holds it."""
_Item = dict[str, Any]
"""One of the `artifacts` of an entry."""


def _folder_name(text: str) -> str:
    """A name that every file system takes."""
    return re.sub(r"[^A-Za-z0-9.+_]+", "-", text)[:_LONGEST_FOLDER_NAME].strip("-.") or "default"


def _numbered(name: str) -> Iterator[str]:
    """The name, and then those to try if it is taken."""
    return chain([name], (f"{name}-{number}" for number in count(2)))


def folder_names(names: Iterable[str]) -> Iterator[str]:
    """A distinct folder for each variant, also where the file system ignores case."""
    taken = {LOGS, EARLIER}
    for name in names:
        folder = next(each for each in _numbered(_folder_name(name)) if each.lower() not in taken)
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
            return _Delivery(staging, checksums, entry, out, _Record(out)).carry_out(variant)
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
    record: "_Record"

    def carry_out(self, variant: Variant) -> tuple[list[Artifact], list[Finding]]:
        usual = self.out / variant.folder
        own = _folder_name("-".join(self.entry["profiles"]) or variant.plan.checkout.folder.name)
        others = (self.out / name for name in _numbered(variant.folder or own))
        tried = ((folder, self._in_the_way(folder)) for folder in chain([usual], others))
        folder, outdated = next((folder, paths) for folder, paths in tried if paths is not None)
        findings = []
        if (record := self.record.path.name) != RECORD_NAME:
            message = f"this record is damaged or from a later tfcfg, so {record} is used"
            findings.append(Code("record-kept").finding(message, place=str(self.out / RECORD_NAME)))
        if folder != usual:
            message = f"a name is taken there by another file, so the results are in {folder.name}/"
            findings.append(Code("result-kept").finding(message, place=shown_path(usual)))
        staged, names = self.staging.folder, self._names
        artifacts = [
            Artifact(folder / name, self.checksums[name], (staged / name).stat().st_size, product)
            for name, product in self.staging.products.items()
        ]
        self.entry["artifacts"] = [
            {**attrs.asdict(artifact), "path": self._relative(artifact.path)}
            for artifact in artifacts
        ]
        # Once they are on the same disk, each file appears in one step.
        with TemporaryDirectory(prefix=_INCOMING, dir=self.out) as incoming:
            for name in names:
                _move(staged / name, Path(incoming, name))
            with signals_deferred():
                findings += self._set_aside(outdated)
                for name in names:
                    if not os.path.lexists(folder / name):  # What is still there is the same.
                        _move(Path(incoming, name), folder / name)
                self._enter()
        return artifacts, findings

    def _in_the_way(self, folder: Path) -> set[str] | None:
        """The earlier results that differ from the new ones. None if one is not ours to move."""
        paths = [self._relative(folder / name) for name in self._names]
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
        for name in self._names:
            path, new = folder / name, self.staging.folder / name
            are_links = new.is_symlink() and path.is_symlink()
            if not os.path.lexists(path) or (are_links and new.readlink() == path.readlink()):
                continue
            path = _file_behind(path)
            checksum = _sha256(path) if path.is_file() else ""
            if checksum != self.checksums.get(name) or path != folder / name:
                builds = owners.get((self._relative(path), checksum), ())
                if not (builds and all(_is_rebuild(self.entry, build) for build in builds)):
                    return None
                outdated.add(self._relative(path))
        return outdated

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
                finished = _folder_name(re.sub(r"[-:]|\+.*", "", str(build.get("finished"))))
                free = (self.out / EARLIER / name for name in _numbered(finished))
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
            if _is_rebuild(self.entry, build):
                has_more = any(_kind(a) == "library" and a["path"] not in new for a in items)
                items = [
                    a for a in items if a["path"] not in new or (has_more and _kind(a) == "library")
                ]
            build["artifacts"] = items
        self.record.builds.insert(0, self.entry)
        self.record.save()

    @property
    def _names(self) -> list[PurePosixPath]:
        return [*self.staging.products, *self.staging.links]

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


class _Record:
    """The record of a folder. Hold the folder's lock from making this until `save`."""

    def __init__(self, out: Path) -> None:
        names = (RECORD_NAME if n == 1 else f"tfcfg-build-{n}.json" for n in count(1))
        readable = ((out / name, _read_builds(out / name)) for name in names)
        self.path, builds = next((path, found) for path, found in readable if found is not None)
        old = writer.on_disk(writer.File(out / CHECKSUMS_NAME, ""))
        self._checksums = old if isinstance(old, writer.File) else writer.File(old.path, "")
        self._own_lines = set(_checksum_lines(builds))
        for build in builds:
            build["artifacts"] = [a for a in build["artifacts"] if (out / a["path"]).is_file()]
        self.builds: list[Entry] = builds
        """Newest first, each with those of its files that are still there."""

    def save(self) -> None:
        """Lines of the checksums that tfcfg did not write stay, unless they have become false."""
        builds = [build for build in self.builds if build["artifacts"]]
        own = _checksum_lines(builds)
        names = set(map(_name_in, own))
        lines = [line.rstrip("\r") for line in self._checksums.text.split("\n")]
        known = {"", *self._own_lines, *own}
        others = [line for line in lines if line not in known]
        kept = [line for line in others if _name_in(line) not in names and "\0" not in line]
        record = json.dumps({"version": RECORD_VERSION, "builds": builds}, indent=2)
        copies = [copy_of(self._checksums)] if kept != others else []
        checksums = writer.File(self._checksums.path, "".join(f"{x}\n" for x in [*kept, *own]))
        writer.write([*copies, writer.File(self.path, f"{record}\n"), checksums])


def describe(variant: Variant, bazel: Version | None, log: str) -> Entry:
    """The entry of a build, without its files."""
    plan = variant.plan
    compilers, python = plan.resolved.compilers, plan.resolved.python.version
    entry = {
        "variant": variant.name or None,
        "profiles": plan.settings.chosen_profiles,
        "status": variant.status,
        "finished": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "tensorflow": plan.release,
        **_commit(plan),
        "settings": {
            key: assignment.value
            for key, setting in keys.SETTINGS.items()
            if (assignment := in_force(plan.settings, setting, plan.checkout.release))
            and (assignment in plan.used or not assignment.variable)
        },
        "facts": plan.facts,
        "tools": {
            "tfcfg": __version__,
            "bazel": bazel and str(bazel),
            "compiler": str(compilers.target),
            "gpu_compiler": compilers.gpu and str(compilers.gpu),
            "python": python and python.value,
        },
        "options": [f"{flag.section} {flag.option}" for flag in plan.options],
        "commands": variant.commands,
        "verify": variant.verified,
        "findings": [attrs.asdict(finding) for finding in variant.findings],
    }
    workspace = hashlib.sha256(os.fsencode(os.path.realpath(plan.checkout.root))).hexdigest()[:12]
    public: Entry = redacted_data(json.loads(json.dumps(entry, default=str)))
    return {**public, "workspace": workspace, "log": log, "artifacts": []}


def _is_rebuild(new: Entry, old: Entry) -> bool:
    """Whether both are of one workspace, variant and profiles. An old record lacks some."""
    return all(old.get(key, new[key]) == new[key] for key in ("workspace", "variant", "profiles"))


def _commit(plan: Plan) -> dict[str, Any]:
    """`modified` says whether a tracked file differs from the commit."""
    if source := plan.checkout.source:
        edited = edited_files(Git(plan.checkout.root, plan.host))
        asked = {"git": source.git, "ref": source.ref, "patches": source.patches, "edited": edited}
        is_modified = bool(source.patches or edited)
        return {"commit": source.commit, "modified": is_modified, "source": asked}
    root = str(plan.checkout.root)
    if git := plan.host.which("git"):
        with suppress(InputError):
            # The second name fails for a tree that was only unpacked inside another repository.
            names = plan.host.run([git, "rev-parse", "HEAD", "HEAD:./"], cwd=root).checked()
            head = names.stdout.partition("\n")[0].strip()
            changes = plan.host.run([git, "status", "--porcelain", "-uno"], cwd=root, limit=60)
            return {"commit": head, "modified": None if changes.status else bool(changes.stdout)}
    return {"commit": None, "modified": None}


def _read_builds(path: Path) -> list[Entry] | None:
    """None for a file that this tfcfg cannot carry on without losing something."""
    if not os.path.lexists(path):
        return []
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        record = json.loads(path.read_bytes()) if path.is_file() else {}
        builds: list[Entry] = record["builds"]
        items = [item for build in builds for item in build["artifacts"]]
        is_known = record == {"version": RECORD_VERSION, "builds": list(builds)}
        if is_known and all(map(_is_usable, items)):
            return builds
    return None


def _is_usable(item: _Item) -> bool:
    """Its file must be inside the folder."""
    path = item["path"]
    is_inside = not PurePosixPath(path).is_absolute() and ".." not in re.split(r"[/\\]", path)
    return is_inside and bool(re.fullmatch("[0-9a-f]{64}", item["sha256"]))


def _checksum_lines(builds: Sequence[Entry]) -> list[str]:
    """As `sha256sum` writes them: a backslash at the start says that the name has escapes."""
    lines = []
    for path, sha256 in sorted({(a["path"], a["sha256"]) for b in builds for a in b["artifacts"]}):
        name = path.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
        lines.append(f"{sha256}  {name}" if name == path else f"\\{sha256}  {name}")
    return lines


def _name_in(line: str) -> str:
    return re.sub(r"^\S+ [ *](\./)?", "", line)
