"""The fixes and every code, from base/findings.yaml and the catalogue of known problems."""

import re
from collections.abc import Iterator
from itertools import groupby

from tfcfg.base.findings import Code, own_codes
from tfcfg.knowledge import catalogue
from tfcfg.knowledge.catalogue import Kind, Problem
from tfcfg.knowledge.conditions import Condition
from tfcfg.planning.fixes import entries_by_fix

_ISSUE = re.compile(r"(?<![\w/])([\w.-]+/[\w.-]+)#(\d+)")
_CODE_SPAN = re.compile(r"(`[^`]*`)")
_NO_SOURCE = "none is recorded"


class _Placeholders(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return name.upper()


def render() -> str:
    fixes = entries_by_fix()
    lines = ["## Fixes", "", "| Fix | The fault that it repairs |", "|---|---|"]
    for name, entry in sorted(fixes.items()):
        lines.append(f"| [`{name}`](#{entry.name}) | {_as_text(entry.code.summary)} |")

    entries = {code.name: _item(code, code.fix) for code in map(Code, own_codes())}
    fix_for = {entry.name: name for name, entry in fixes.items()}
    for problem in catalogue.problems():
        entries[problem.name] = _item(problem.code, *_details(problem, fix_for.get(problem.name)))
        for old in problem.formerly:
            entries[old] = f"- {_anchored(old)} is now [`{problem.name}`](#{problem.name})."

    groups = {key: list(names) for key, names in groupby(sorted(entries), lambda name: name[0])}
    lines += ["", "## Every code", "", " · ".join(f"[{key.upper()}](#{key})" for key in groups)]
    for key, names in groups.items():
        lines += ["", f"### {key.upper()}", "", *(entries[name] for name in names)]
    return "\n".join(lines)


def _anchored(name: str) -> str:
    return f'<a id="{name}"></a>**`{name}`**'


def _item(code: Code, *details: str) -> str:
    """One line, so that a search of the file gives the whole entry."""
    text = " ".join(" ".join([code.summary, *details]).split())
    return f"- {_anchored(code.name)} ({code.severity}). {_as_text(text)}"


def _details(problem: Problem, fix: str | None) -> Iterator[str]:
    yield problem.explanation
    if problem.kind is Kind.CLASS:
        yield "This is a class of failure, whose exact cause is not known."
    if problem.when and (builds := _in_outline(problem.when)).clauses:
        yield f"**Can affect:** {builds}."
    if fix:
        options = f", by adding `{' '.join(problem.options)}`" if problem.options else ""
        yield f"**Cure:** The fix `{fix}` repairs it{options}."
    elif advice := _general_advice(problem):
        yield f"**Cure:** {advice[0].format_map(_Placeholders())}"
    if sources := [each.rstrip(".") for each in problem.source if _NO_SOURCE not in each]:
        linked = _ISSUE.sub(r"[\g<0>](https://github.com/\1/issues/\2)", "; ".join(sources))
        yield f"**Source:** {linked}."


def _in_outline(condition: Condition) -> Condition:
    """A wider condition, without the exceptions and patterns that only a program can read."""
    clauses = []
    for key, wanted in condition.clauses:
        if key in ("all", "any"):
            parts = tuple(part for part in map(_in_outline, wanted) if part.clauses)
            if parts and (key == "all" or len(parts) == len(wanted)):
                clauses.append((key, parts))
        elif key not in ("unless", "file", "option", "probe"):
            clauses.append((key, wanted))
    return Condition(tuple(clauses))


def _general_advice(problem: Problem) -> list[str]:
    """The advice that needs no clue from a log, and no known release."""
    texts = (each.text for each in problem.advice if not each.has_clue)
    return [text for text in texts if "{tested_" not in text]


def _as_text(text: str) -> str:
    """Outside code, Markdown would take `<limits>` for a tag."""
    parts = _CODE_SPAN.split(text)
    return "".join(part if part.startswith("`") else part.replace("<", "&lt;") for part in parts)
