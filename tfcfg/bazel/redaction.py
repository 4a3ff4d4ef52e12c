"""Keeping credentials out of everything that tfcfg prints."""

from __future__ import annotations

import re
from collections.abc import Iterable

import attrs

from tfcfg.base.findings import Finding
from tfcfg.bazel.syntax import pair_options, split_line

HIDDEN = "***"

_SERVER_OPTION = r"--(?:remote_(?:cache|executor|downloader)|bes_backend|(?:\w+=)?\w*proxy)="
_SECRET_NAME = r"secret|passw(?:or)?d|signature|api_?key|(?:access|secret|private)_key"
_SMALL_VALUE = r"(?:[0-9]{1,4}|true|false)(?!\S)"  # As in -DMAX_TOKEN=512.
# Each pattern's group stays, and the rest of its match goes.
_CREDENTIALS = (
    r"\A(--\w*_header=(?:[\w-]+=)?).+",
    rf"((?:{_SECRET_NAME}|[?&]sig|[?&]key)=|token=(?!{_SMALL_VALUE})).+",
    rf"\A({_SERVER_OPTION}(?:\w+://)?).*(?=@)",
    r"(_proxy=['\"]?)(?!['\"]?\w+://)\S{1,999}(?=@)",
    # No port follows the colon: a `#` or a space in the password has cut the URL short.
    rf"\A({_SERVER_OPTION}\w+://)[\w.%-]*:(?!\d+(?:[/?]|\Z)).*",
)
# A value runs to its closing quote. Without quotes it may still have spaces, as `Bearer X` does.
_VALUE = r"""(?:"[^"]*"?|'[^']*'?|(?:(?! -)[^"'`])+)"""
# These span several words, so they are looked for in the whole line.
_HEADERS = (
    rf"""(--\w{{0,40}}_header(?:=|\s+(?=["']?[\w-]+[=:]))["']?[\w-]+[=:] ?){_VALUE}""",
    rf"""((?:authorization|cookie|[a-z]-(?:api-?key|token))["']?[=:] ?){_VALUE}""",
    r"(\bbearer +)(?!tokens?\b)[\w.~+/=-]+",
    r"""(\s(?:-u|--user)[ =]["']?[\w.@-]{1,99}:)(?![0-9]+\b)[^\s"']+""",  # As curl takes it.
)
_HINTS = ("_header", "authorization", "cookie", "key", "token", "bearer", "curl")
# The header stands on the next line of an rc file, or of a diff of one.
_CONTINUED_HEADER = r"""(_header[= \t]{1,99}\\\r?\n[-+]?[ \t]*["']?[\w-]+=).+"""


def redacted(text: str) -> str:
    """An option, a message or a file, with `***` in place of each credential."""
    if "_header" in text:
        text = re.sub(_CONTINUED_HEADER, rf"\1{HIDDEN}", text)
    return "\n".join(map(_redacted_line, text.split("\n")))


def redacted_findings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each once. A message may quote any value, so this is done last, and to all of them."""
    return tuple(
        attrs.evolve(
            finding,
            message=redacted(finding.message),
            fix=redacted(finding.fix),
            place=finding.place and redacted(finding.place),
            evidence=finding.evidence and redacted(finding.evidence),
            settings={key: _redacted_value(value) for key, value in finding.settings.items()},
        )
        for finding in dict.fromkeys(findings)
    )


def _redacted_value(value: object) -> object:
    if isinstance(value, list):
        return list(map(_redacted_value, value))
    return redacted(value) if isinstance(value, str) else value


def _redacted_line(line: str) -> str:
    if any(hint in line.lower() for hint in _HINTS):
        for pattern in _HEADERS:
            line = re.sub(pattern, rf"\1{HIDDEN}", line, flags=re.IGNORECASE)
    if "=" not in line and "@" not in line and "://" not in line:
        return line
    # A URL that was taken for a path has lost one of its slashes.
    line = re.sub(r"(?<=:/)[^/\s@]{1,999}(?=@)", HIDDEN, _redacted_word(line))
    words = pair_options(split_line(line))
    hidden = [_redacted_word(word) for word in words]
    return line if hidden == words else " ".join(hidden)


def _redacted_word(word: str) -> str:
    """A word with `***` for a header's value, a URL's user and password, or a named secret."""
    for pattern in _CREDENTIALS:
        word = re.sub(pattern, rf"\1{HIDDEN}", word, count=1, flags=re.IGNORECASE | re.DOTALL)
    before, *urls = word.split("://")
    return "://".join([before, *map(_without_user, urls)])


def _without_user(url: str) -> str:
    user, at, rest = url.rpartition("@")
    if re.match(r"[\w.-]+:\d+(?:/\S*)?\s", user):  # A port, and an @ later in the sentence.
        return url
    # A password may hold a slash, but in `host/image@digest` the @ belongs to the path.
    host, slash, _path = user.partition("/")
    return f"{HIDDEN}@{rest}" if at and (":" in host or not slash) else url
