"""Keeping credentials out of everything that tfcfg prints or publishes.

A secret from the environment is hidden by its value, wherever that stands. Any other credential,
such as one that was typed into an rc file, can only be told by the look of its line.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote as url_quoted

import attrs

from tfcfg.base import Finding
from tfcfg.bazel.syntax import pair_options, split_line

HIDDEN = "***"

_SECRET_WORD = re.compile(
    r"(token|secrets?|passw(or)?d|passphrase|credentials?|apikey)[0-9]*(_|$)"
    r"|(^|_)(key|pat|pass|auth|creds|cookie)[0-9]*(_|$)|_pwd(_|$)"
)
# These say where or how a secret is kept, as TOKEN_FILE does.
_SAYS_WHERE = re.compile(r"_(file|path|dir|sock|helper|url|store|type|mode|method)$")
_NO_SECRET = re.compile(r"(?is).{0,3}|[0-9]{4}|true|false|none")
_SHORTEST_UNMISTAKABLE = 8
_ASSIGNMENT = re.compile(r"(?<![\w.-])(?:-D)?([\w.-]+)=")
# Every way in which a secret may be written. It only grows, since a value that was a secret for one
# plan is still one in the messages about the next.
_spellings: list[str] = []

_SERVER_OPTION = r"--(?:remote_(?:cache|executor|downloader)|bes_backend|(?:\w+=)?\w*proxy)="
_SECRET_NAME = r"secret|passw(?:or)?d|signature|api_?key|(?:access|secret|private)_key"
_SMALL_VALUE = r"(?:[0-9]{1,4}|true|false)(?![^\s'])"  # As in -DMAX_TOKEN=512.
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
_WORD = re.compile(rf"""(?!{_SMALL_VALUE})(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"'`]+)""")
_END_OF_OPTION = re.compile(r" '?-|\n")
_REST_OF_NAME = r"\w{0,60}[\"']?[=:]"
# Lower-case text with none of these has no credential. Each starts with plain letters, which are
# found quickly: Bazel can print gigabytes.
_HINTS = {
    **dict.fromkeys(("bearer ", "proxy=", "--remote_", "--bes_backend", "signature=", "sig="), ""),
    **dict.fromkeys(("token", "secret", "pass", "key", "cred", "auth", "cookie"), _REST_OF_NAME),
    **dict.fromkeys(("pat", "_pwd"), r"[0-9]*(?:_\w{0,60})?="),
    **dict.fromkeys(("-u", "--user"), r"[ =]\S{1,100}:"),
    "_header": r"[=\s\"']",
    ":/": r"[^@\n]{0,999}@",
}
_HINT_PATTERNS = {word: re.compile(re.escape(word) + rest) for word, rest in _HINTS.items()}
_LONGEST_WHOLE_LINE = 1000
# The header stands on the next line of an rc file, or of a diff of one.
_CONTINUED_HEADER = r"""(_header[= \t]{1,99}\\\r?\n[-+]?[ \t]*["']?[\w-]+=).+"""


def is_secret_name(name: str) -> bool:
    """True for GITHUB_TOKEN, PASSWORD_PROD, authToken and x-api-key, but not for TOKEN_FILE."""
    words = re.sub(r"[.-]|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return bool(_SECRET_WORD.search(words)) and not _SAYS_WHERE.search(words)


def remember_secrets(environ: Mapping[str, str], texts: Iterable[str] = ()) -> None:
    """From now on, hide the value of each of these variables that has a secret's name.

    So too for one whose value is given such a name in the `texts`, as in `SIGNING_KEY=value`.
    """
    given = [
        text[match.end() :].partition(" -")[0]
        for text in texts
        for match in _ASSIGNMENT.finditer(text)
        if is_secret_name(match[1])
    ]
    found = set(_spellings)
    for name, value in environ.items():
        value = value.strip().strip("\"'")
        if is_secret_name(name) or any(_is_given(value, text) for text in given):
            found.update(_spellings_of(value))
    _spellings[:] = sorted(found, key=lambda text: (-len(text), text))


def holds_secret(text: str) -> bool:
    """Whether the text has a value that `remember_secrets` was told of."""
    return without_secrets(text) != text


def without_secrets(text: str) -> str:
    """The text with `***` for each remembered value. A short one counts only as a whole word."""
    for spelling in _spellings:
        if spelling not in text:
            continue
        if len(spelling) >= _SHORTEST_UNMISTAKABLE:
            text = text.replace(spelling, HIDDEN)
        else:
            text = re.sub(rf"(?<![^\W_]){re.escape(spelling)}(?![^\W_])", HIDDEN, text)
    return text


def redacted(text: str) -> str:
    """An option, a message, a file or a log, with `***` in place of each credential."""
    text = without_secrets(text)
    if "_header" in text:
        text = re.sub(_CONTINUED_HEADER, rf"\1{HIDDEN}", text)
    pieces: list[str] = []
    done = 0
    for position in _hints_in(text):
        if position >= done:
            start, end = _line_around(text, position, done)
            pieces += (text[done:start], _redacted_line(text[start:end]))
            done = end
    return "".join([*pieces, text[done:]])


def redacted_data(value: Any, hide: Callable[[str], str] = redacted) -> Any:
    """The same for every text in lists and dictionaries, or only what `hide` does."""
    if isinstance(value, str):
        return hide(value)
    if isinstance(value, Mapping):
        return {key: redacted_data(item, hide) for key, item in value.items()}
    return [redacted_data(v, hide) for v in value] if isinstance(value, list | tuple) else value


def redacted_findings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each once. A message may quote any value, so this is done last, and to all of them."""
    return tuple(
        attrs.evolve(
            finding,
            message=redacted(finding.message),
            fix=redacted(finding.fix),
            place=finding.place and redacted(finding.place),
            evidence=finding.evidence and redacted(finding.evidence),
            settings=redacted_data(finding.settings),
        )
        for finding in dict.fromkeys(findings)
    )


def _is_given(value: str, text: str) -> bool:
    """In `SIGNING_KEY=$HOME/key.pem` the home folder is no secret."""
    return value in text and f"{value}/" not in text


def _spellings_of(value: str) -> Iterator[str]:
    """As it is and line by line; and as a shell, an rc file, JSON, Python and a URL escape it."""
    if _NO_SECRET.fullmatch(value):
        return
    lines = [line for line in map(str.strip, value.splitlines()) if len(line) > 3]
    for text in (value, *lines):
        yield from (text, text.replace("'", "'\\''"), text.replace("'", "'\"'\"'"))
        yield text.replace("\\", "\\\\").replace('"', '\\"')
        yield from (json.dumps(text)[1:-1], repr(text)[1:-1])
        yield url_quoted(text, safe="", errors="surrogateescape")


def _hints_in(text: str) -> list[int]:
    lower = text.encode("ascii", "replace").lower().decode()  # That keeps each position.
    patterns = (pattern for word, pattern in _HINT_PATTERNS.items() if word in lower)
    return sorted(match.start() for pattern in patterns for match in pattern.finditer(lower))


def _line_around(text: str, position: int, earliest: int) -> tuple[int, int]:
    """Of a very long line, such as a compiler's command, only the option at this position."""
    start = max(earliest, text.rfind("\n", earliest, position) + 1)
    reach = position + _LONGEST_WHOLE_LINE
    if (end := text.find("\n", position, reach)) < 0:
        end = len(text) if len(text) < reach else reach
    if end - start >= _LONGEST_WHOLE_LINE:
        start = max(start, *(text.rfind(gap, start, position + 2) for gap in (" -", " '-")))
        next_option = _END_OF_OPTION.search(text, position + 1)
        end = next_option.start() if next_option else len(text)
    return start, end


def _without_named_values(line: str) -> str:
    """Hide the value in `SIGNING_KEY=value`. A bare KEY is the placeholder of many a message."""
    pieces: list[str] = []
    done = 0
    for name in _ASSIGNMENT.finditer(line):
        if name.start() >= done and name[1].lower() != "key" and is_secret_name(name[1]):
            if value := _WORD.match(line, name.end()):
                pieces += (line[done : name.end()], HIDDEN)
                done = value.end()
    return "".join([*pieces, line[done:]])


@lru_cache(maxsize=256)  # Each command in a log repeats the same variables.
def _redacted_line(line: str) -> str:
    line = _without_named_values(line)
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


remember_secrets(os.environ)
