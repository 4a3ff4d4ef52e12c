"""Laying headers out so that one include folder is enough.

Bazel gives the compiler a search path for each of dozens of repositories. Here the `#include`
lines say which of those paths matter: `<google/protobuf/any.h>` shows that protobuf's `src` is
one, and then all the headers below that folder go to the top of the layout.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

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


def lay_out(headers: Mapping[str, Path]) -> dict[str, Path]:
    """Take headers by Bazel's names, and return those that are needed by their included names."""
    by_file_name = defaultdict(list)
    for name in sorted(headers, key=lambda name: (name.count("/"), name)):
        if not _COMMON_LIBRARY.match(name):
            by_file_name[posixpath.basename(name)].append(name)
    layout = {name: path for name, path in headers.items() if _is_tensorflows(name)}
    unread = sorted(layout)
    while unread:
        includer = unread.pop()
        for included, is_quoted in _includes(layout[includer]):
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


def _is_tensorflows(name: str) -> bool:
    return not name.startswith("external/") and _ALIASES not in name


def _includes(header: Path) -> Iterator[tuple[str, bool]]:
    for quote, name in _INCLUDE.findall(header.read_bytes()):
        yield name.decode(), quote == b'"'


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
