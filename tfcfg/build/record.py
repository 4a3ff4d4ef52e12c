"""`tfcfg-build.json` and `SHA256SUMS`, which describe every result in their folder."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import attrs

from tfcfg.base import writer
from tfcfg.base.about import __version__
from tfcfg.base.findings import InputError
from tfcfg.base.versions import Version
from tfcfg.bazel.redaction import HIDDEN, redacted
from tfcfg.build.model import Variant
from tfcfg.planning.plan import Plan
from tfcfg.settings.keys import SETTINGS
from tfcfg.settings.layers import in_force

RECORD_NAME = "tfcfg-build.json"
CHECKSUMS_NAME = "SHA256SUMS"
RECORD_VERSION = 1

_SECRET_NAME = re.compile(r"(?i)token|secret|password|credential|_key$|apikey")


def write_record(out: Path, variant: Variant, bazel: Version | None, log: Path) -> None:
    """Put this build first. An earlier one stays for as long as some of its files do."""
    entry = _without_secrets(_entry(out, variant, bazel, log))
    # Paths stay as they are, so that the checksums can be checked.
    entry["artifacts"] = [
        {**attrs.asdict(artifact), "path": artifact.path.relative_to(out).as_posix()}
        for artifact in variant.artifacts
    ]
    builds = [entry, *_earlier_builds(out, {item["path"] for item in entry["artifacts"]})]
    record = json.dumps({"version": RECORD_VERSION, "builds": builds}, indent=2, default=str)
    sums = sorted((item["path"], item["sha256"]) for b in builds for item in b["artifacts"])
    writer.write(
        [
            writer.File(out / RECORD_NAME, f"{record}\n"),
            writer.File(out / CHECKSUMS_NAME, "".join(f"{sha}  {path}\n" for path, sha in sums)),
        ]
    )


def _entry(out: Path, variant: Variant, bazel: Version | None, log: Path) -> dict[str, Any]:
    plan = variant.plan
    compilers, python = plan.resolved.compilers, plan.resolved.python.version
    return {
        "variant": variant.name or None,
        "status": variant.status,
        "finished": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "tensorflow": plan.release,
        **_commit(plan),
        "settings": {
            key: assignment.value
            for key, setting in SETTINGS.items()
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
        "options": [f"{flag.section} {redacted(flag.option)}" for flag in plan.options],
        "commands": variant.commands,
        "verify": variant.verified,
        "findings": [attrs.asdict(finding) for finding in variant.findings],
        "log": log.relative_to(out).as_posix(),
    }


def _commit(plan: Plan) -> dict[str, Any]:
    """`modified` says whether a tracked file differs from the commit."""
    root = str(plan.checkout.root)
    if git := plan.host.which("git"):
        with suppress(InputError):
            head = plan.host.run([git, "rev-parse", "HEAD"], cwd=root).checked().stdout.strip()
            changes = plan.host.run([git, "status", "--porcelain", "-uno"], cwd=root, limit=60)
            return {"commit": head, "modified": None if changes.status else bool(changes.stdout)}
    return {"commit": None, "modified": None}


def _without_secrets(value: Any) -> Any:
    match value:
        case str():
            return redacted(value)
        case dict():
            return {
                key: HIDDEN if _SECRET_NAME.search(str(key)) else _without_secrets(item)
                for key, item in value.items()
            }
        case (str(name), str()) if _SECRET_NAME.search(name) and re.fullmatch(r"\w+", name):
            return [name, HIDDEN]
        case list() | tuple():
            return list(map(_without_secrets, value))
    return value


def _earlier_builds(out: Path, replaced: set[str]) -> Iterator[dict[str, Any]]:
    # A record that is missing or damaged has nothing to keep.
    with suppress(OSError, ValueError, KeyError, TypeError):
        for build in json.loads((out / RECORD_NAME).read_bytes())["builds"]:
            kept = [
                item
                for item in build["artifacts"]
                if item["sha256"] and item["path"] not in replaced and (out / item["path"]).exists()
            ]
            if kept:
                yield {**build, "artifacts": kept}
