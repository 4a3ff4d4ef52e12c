"""The files that a build made, from Bazel's build event stream."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

_WANTED_EVENT = re.compile(rb'"(workspaceDirectory|namedSetOfFiles|targetCompleted)"')


class Output(NamedTuple):
    name: PurePosixPath
    """Its path below bazel-bin, or below its repository for a source file."""
    path: Path | None
    """None if it is only in a remote cache."""
    group: str = "default"
    repository: str = ""
    """For a source file of another repository, the folder `external/NAME` that `name` is in."""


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
