"""The catalogue of known problems, which is the YAML files in the folder `problems`.

problems.schema.json says what an entry may hold. Each entry is parsed when it is first asked for,
and its `log` only when a log is read, so that a command pays for no more than it uses.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from string import Formatter
from typing import Any

import attrs
import yaml

from tfcfg.base import Code, Finding, Severity, Word
from tfcfg.base.tables import parse_yaml
from tfcfg.knowledge.conditions import Condition, Facts

FOLDER = Path(__file__).with_name("problems")
PHRASES = Path(__file__).with_name("phrases.yaml")

_ENTRY_START = re.compile(r"^(?=- code: )", re.MULTILINE)
_LOG_KEY = re.compile(r"^  log:.*(?:\n(?!  \w).*)*", re.MULTILINE)
_ADD_LINE = "Add {line} to `extra_lines`."
_MOST_ADVICE = 3
_MOST_WITH_CLUES = 4


class Kind(Word):
    """How much an entry says about a failure. `diagnose` tries the kinds in this order."""

    CAUSE = "cause"
    CLASS = "class"
    LAST_RESORT = "last-resort"


class Phase(Word):
    """The part of the work that failed."""

    STARTUP = "start-up"
    CONFIGURE = "configure"
    DOWNLOAD = "download"
    REPOSITORY = "repository-rule"
    ANALYSIS = "analysis"
    COMPILE = "compile"
    LINK = "link"
    TOOL = "tool"
    PACKAGING = "packaging"
    INSTALL = "install"
    IMPORT = "import"


def _items(value: Any) -> tuple[Any, ...]:
    """A list, or one item in place of one. `use: NAME` stands for a list in phrases.yaml."""
    items: list[Any] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        items += _phrases()[item["use"]] if isinstance(item, dict) and "use" in item else [item]
    return tuple(items)


@attrs.frozen(eq=False)
class LogPattern:
    """How a problem looks in a log. The schema describes each field.

    With cues, it is a line anywhere in the log. Without, it describes the failure that ended the
    build, and so it may be far looser.
    """

    cues: tuple[str, ...] = attrs.field(default=(), converter=_items)
    pattern: str = ""
    near: tuple[str, ...] = attrs.field(default=(), converter=_items)
    unless: tuple[str, ...] = attrs.field(default=(), converter=_items)
    in_warning: bool = False
    phases: tuple[str, ...] = attrs.field(default=(), converter=_items)
    step: str = ""
    facts: Mapping[str, str] = attrs.field(factory=dict)
    examples: tuple[Any, ...] = attrs.field(default=(), converter=_items)


@attrs.frozen
class Advice:
    """One way out. It stays where its condition is unknown, so its text says when it holds."""

    text: str
    when: Condition = attrs.field(factory=Condition)
    matching: str = ""
    around: str = ""
    unless: tuple[str, ...] = attrs.field(default=(), converter=_items)
    settings: Mapping[str, object] = attrs.field(factory=dict)

    @classmethod
    def read(cls, data: str | Mapping[str, Any]) -> Advice:
        fields: dict[str, Any] = {"text": data} if isinstance(data, str) else dict(data)
        if line := fields.pop("line", None):
            fields["text"] = fields.get("text", _ADD_LINE).replace("{line}", f"`{line}`")
            fields["settings"] = {"extra_lines+": [line]}
        return cls(when=Condition.parse(fields.pop("when", {})), **fields)

    @property
    def has_clue(self) -> bool:
        return bool(self.matching or self.around)

    def applied(
        self, facts: Mapping[str, object], build: Facts, failure: str, context: str
    ) -> Advice | None:
        """The advice with its facts filled in, if it holds."""
        clues = re.search(self.matching, failure), re.search(self.around, context)
        facts = {**facts, **named_groups(clues[0]), **named_groups(clues[1])}
        is_useful = _can_fill(self.text, facts) and facts.keys().isdisjoint(self.unless)
        if not (all(clues) and is_useful) or self.when.judge(build) is False:
            return None
        text, settings = _filled(self.text, facts), _filled(self.settings, facts)
        return attrs.evolve(self, text=text, settings=settings)


class Problem:
    """A known way in which a build fails or goes wrong."""

    def __init__(self, text: str, file: str) -> None:
        self._text = text
        self.file = file
        [data] = self._parse(_LOG_KEY.sub("", text))
        self.name: str = data["code"]
        self.code = Code(self.name, data)
        self.kind = Kind(data.get("kind", "cause"))
        self.headline: str = data.get("headline", "")
        self.explanation: str = data.get("explanation", "")
        self.source: tuple[str, ...] = _items(data["source"])
        self.formerly: tuple[str, ...] = _items(data.get("formerly", ()))
        self.replaces: tuple[str, ...] = _items(data.get("replaces", ()))
        self.details: tuple[str, ...] = _items(data.get("details", ()))
        self.when = Condition.parse(data["when"]) if "when" in data else None
        self.checks: tuple[str, ...] = _items(data.get("check", ()))
        self.repair: str | None = data.get("repair")
        self._cure = data["cure"]
        self.options: tuple[str, ...] = _items(self._cure.get("options", ()))
        self.settings: Mapping[str, object] = self._cure.get("settings", {})

    def __repr__(self) -> str:
        return f"problem({self.name!r})"

    def holds_for(self, build: Facts) -> bool:
        return self.when is not None and self.when.holds(build)

    def _parse(self, part: str) -> Any:
        try:
            return parse_yaml(part)
        except yaml.YAMLError as error:
            raise ValueError(f"{self.file}, at {self._text.splitlines()[0]!r}: {error}") from None

    @cached_property
    def log(self) -> tuple[LogPattern, ...]:
        key = _LOG_KEY.search(self._text)
        items = self._parse(key[0])["log"] if key else []
        for item in items:
            if "example" in item:
                item["examples"] = item.pop("example")
        return tuple(LogPattern(**item) for item in items)

    @cached_property
    def advice(self) -> tuple[Advice, ...]:
        """Every way out, the best first."""
        options = " ".join(self.options).replace("{", "{{").replace("}", "}}")
        first = [{"line": f"build {options}"}] if options else []
        return tuple(map(Advice.read, [*first, *_items(self._cure.get("advice", ()))]))

    def finding(
        self,
        facts: Mapping[str, object] | None = None,
        *,
        message: str = "",
        place: str | None = None,
        evidence: str | None = None,
        severity: Severity | None = None,
        settings: Mapping[str, object] | None = None,
        build: Facts | None = None,
        failure: str = "",
        context: str = "",
    ) -> Finding:
        """A finding in the entry's words, with the advice that holds for the build and its failure.

        Unless `settings` are given, it carries the cure's, or those of its first advice with any.
        """
        facts = facts or {}
        applied = (each.applied(facts, build or Facts(), failure, context) for each in self.advice)
        advice = _shortlist(filter(None, applied))
        if not message and _can_fill(self.headline, facts):
            message = _filled(self.headline, facts)
        if settings is None:
            settings = self.settings or next((a.settings for a in advice if a.settings), {})
        return self.code.finding(
            message or _as_message(self.code.summary),
            fix="\n".join(filter(None, [self.explanation, *(each.text for each in advice)])),
            place=place,
            evidence=evidence,
            severity=severity,
            settings=settings,
        )


@cache
def problem(code: str) -> Problem:
    """The entry with this code. Raise KeyError if there is none."""
    return Problem(*_entries()[code])


@cache
def problems() -> tuple[Problem, ...]:
    """Every entry, in the order of the files' names."""
    return tuple(map(problem, _entries()))


def foreseeable() -> tuple[Problem, ...]:
    """The entries that say when they apply."""
    return tuple(map(problem, _codes_with("when")))


def not_cured_by_write() -> list[Problem]:
    """Those of them that a default build still meets."""
    return [each for each in foreseeable() if not (each.options or each.repair)]


def with_options() -> list[Problem]:
    """The foreseeable ones whose cure adds options. `write` needs, and parses, no others."""
    likely = (problem(code) for code in _codes_with("when") if "options:" in _entries()[code][0])
    return [each for each in likely if each.options]


def codes() -> list[str]:
    return list(_entries())


def current_code(name: str) -> str:
    """The code that an old one has merged into. Any other name is returned as it is."""
    merged = (problem(code) for code in _codes_with("formerly") if name in _entries()[code][0])
    return next((each.name for each in merged if name in each.formerly), name)


def named_groups(match: re.Match[str] | None) -> dict[str, str]:
    return {name: text for name, text in match.groupdict().items() if text} if match else {}


@cache
def _entries() -> dict[str, tuple[str, str]]:
    """The text of each entry and the name of its file, by code."""
    entries: dict[str, tuple[str, str]] = {}
    for path in sorted(FOLDER.glob("*.yaml")):
        for text in _ENTRY_START.split(path.read_text(encoding="utf-8"))[1:]:
            code = text.split(maxsplit=3)[2]
            if code in entries:
                raise ValueError(f"{code} is in both {entries[code][1]} and {path.name}")
            entries[code] = text, path.name
    return entries


def _codes_with(key: str) -> Iterator[str]:
    return (code for code, (text, _) in _entries().items() if f"\n  {key}:" in text)


@cache
def _phrases() -> Any:
    return parse_yaml(PHRASES.read_text(encoding="utf-8"))


def _shortlist(advice: Iterable[Advice]) -> list[Advice]:
    """Advice that rests on a clue in the failure comes first, and crowds out what is general."""
    ranked = sorted(advice, key=lambda each: not each.has_clue)
    return ranked[: _MOST_WITH_CLUES if ranked and ranked[0].has_clue else _MOST_ADVICE]


def _can_fill(template: str, facts: Mapping[str, object]) -> bool:
    return all(name in facts for _, name, _, _ in Formatter().parse(template) if name)


def _filled(value: Any, facts: Mapping[str, object]) -> Any:
    if isinstance(value, Mapping):
        return {_filled(key, facts): _filled(item, facts) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, facts) for item in value]
    return value.format_map(facts) if isinstance(value, str) else value


def _as_message(sentence: str) -> str:
    """Messages start in lower case, unless with a name."""
    return re.sub(r"^(?:An?|The|This)\b", lambda word: word[0].lower(), sentence.removesuffix("."))
