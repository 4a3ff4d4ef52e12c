"""The archives that a build lacks, from Bazel's log of what its repository rules did."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple
from urllib.parse import urlsplit

from tfcfg.bazel.running import Bazel

# The numbers of the fields in Bazel's workspace_log.proto.
_REPOSITORY = 2
_INTEGRITY_BY_DOWNLOAD = {4: 5, 5: 6}  # For `download`, and for `download_and_extract`.
_URL, _SHA256 = 1, 3

_FAILURE = re.compile(
    r"Failed to download repo(?:sitory)? @*(?P<repository>[^\s:]+):"
    r"|Error downloading \[(?P<url>[^],]+)(?!.*Checksum was)[],]"
)


class Archive(NamedTuple):
    repository: str
    urls: tuple[str, ...]
    checksum: str
    """A SHA-256 in hexadecimal, or a value such as `sha384-...`. Empty if the rule gives none."""

    def __str__(self) -> str:
        name = urlsplit(self.urls[0]).path.rpartition("/")[2]
        checksum = self.checksum if "-" in self.checksum else f"sha256 {self.checksum}"
        urls = [re.sub(r"^file:/(?!/)", "file:///", url) for url in self.urls]  # Java shortens it.
        if not self.checksum:
            checksum = "no checksum, so no cache can hold it"
        return "\n  ".join([f"{name}, for @{self.repository}", checksum, *urls])


def missing_archives(bazel: Bazel, arguments: Sequence[str]) -> list[Archive]:
    """Analyse these targets again, past every failure. Empty if Bazel cannot tell."""
    path = bazel.scratch / "repository-rules.log"
    path.unlink(missing_ok=True)
    # Bazel does not note a download that fails, so its messages have to say which did.
    log_option = f"--experimental_workspace_rules_log_file={path}"
    ran = bazel.run("build", arguments, "--nobuild", "--keep_going", log_option)
    lines = (line.decode(errors="replace") for line in bazel.log.lines_of(ran))
    failed = {m["repository"] or m["url"] for line in lines for m in _FAILURE.finditer(line)}
    downloads: list[Archive] = []
    with suppress(OSError, ValueError, IndexError):  # The log may be absent, or cut short.
        downloads += read_downloads(path.read_bytes())
    last = {archive.repository: archive for archive in downloads}  # A rule ends at its failure.
    return sorted(
        {
            archive
            for archive in downloads
            if archive.urls[0] in failed
            or (archive.repository in failed and archive == last[archive.repository])
        }
    )


def read_downloads(log: bytes) -> Iterator[Archive]:
    """Each download that was tried. Raise ValueError or IndexError for other content."""
    stream = BytesIO(log)
    while stream.tell() < len(log):
        event = _fields(stream.read(_number(stream)))
        repository = re.split("[@:]", b"".join(event.get(_REPOSITORY, ())).decode())[-1]
        for number, integrity in _INTEGRITY_BY_DOWNLOAD.items():
            for download in map(_fields, event.get(number, ())):
                checksum = b"".join(download.get(_SHA256) or download.get(integrity, ())).decode()
                if urls := tuple(url.decode() for url in download.get(_URL, ())):
                    yield Archive(repository, urls, checksum)


def _fields(message: bytes) -> dict[int, list[bytes]]:
    """The texts and inner messages of a protocol buffer, by the number of their field."""
    stream, fields = BytesIO(message), dict[int, list[bytes]]()
    while stream.tell() < len(message):
        field, kind = divmod(_number(stream), 8)
        size = _number(stream)
        if kind == 2:
            fields.setdefault(field, []).append(stream.read(size))
        elif kind:  # Kind 0 is a plain number, and the log has no others.
            raise ValueError(f"field {field} is of kind {kind}")
    return fields


def _number(stream: BytesIO) -> int:
    """Seven bits a byte, the lowest first. The eighth says that more follow."""
    number = shift = 0
    while (byte := stream.read(1)[0]) & 0x80:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
    return number | byte << shift
