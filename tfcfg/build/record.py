"""`tfcfg-build.json` and `SHA256SUMS`, which describe every result in their folder."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

import attrs

from tfcfg.base import Code, Finding, InputError, Version, writer
from tfcfg.base.about import __version__
from tfcfg.bazel.redaction import redacted_data
from tfcfg.build.model import Variant
from tfcfg.planning.foreign_files import copy_of
from tfcfg.planning.plan import Plan
from tfcfg.settings import keys
from tfcfg.settings.layers import in_force
from tfcfg.source.git import Git
from tfcfg.source.update import edited_files

RECORD_NAME = "tfcfg-build.json"
CHECKSUMS_NAME = "SHA256SUMS"
RECORD_VERSION = 1


Entry = dict[str, Any]
"""One build, as the record holds it."""


class Record:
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

    @property
    def findings(self) -> Iterator[Finding]:
        if self.path.name != RECORD_NAME:
            yield Code("record-kept").finding(
                f"this record is damaged or from a later tfcfg, so {self.path.name} is used",
                place=str(self.path.with_name(RECORD_NAME)),
            )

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
        writer.write(
            [
                *([copy_of(self._checksums)] if kept != others else []),
                writer.File(self.path, f"{record}\n"),
                writer.File(self._checksums.path, "".join(f"{x}\n" for x in [*kept, *own])),
            ]
        )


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


def is_rebuild(new: Entry, old: Entry) -> bool:
    """Whether both are of one workspace, variant and profiles. An old record lacks some."""
    return all(old.get(key, new[key]) == new[key] for key in ("workspace", "variant", "profiles"))


def _commit(plan: Plan) -> dict[str, Any]:
    """`modified` says whether a tracked file differs from the commit."""
    if source := plan.checkout.source:
        edited = edited_files(Git(plan.checkout.root, plan.host))
        asked = {"git": source.git, "ref": source.ref, "patches": source.patches, "edited": edited}
        return {
            "commit": source.commit,
            "modified": bool(source.patches or edited),
            "source": asked,
        }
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
        if is_known and all(_is_inside(item["path"]) and _is_sum(item["sha256"]) for item in items):
            return builds
    return None


def _is_inside(path: str) -> bool:
    return not PurePosixPath(path).is_absolute() and ".." not in re.split(r"[/\\]", path)


def _is_sum(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{64}", text))


def _checksum_lines(builds: Sequence[Entry]) -> list[str]:
    """As `sha256sum` writes them: a backslash at the start says that the name has escapes."""
    lines = []
    for path, sha256 in sorted({(a["path"], a["sha256"]) for b in builds for a in b["artifacts"]}):
        name = path.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
        lines.append(f"{sha256}  {name}" if name == path else f"\\{sha256}  {name}")
    return lines


def _name_in(line: str) -> str:
    return re.sub(r"^\S+ [ *](\./)?", "", line)
