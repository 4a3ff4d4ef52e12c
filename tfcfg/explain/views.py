"""An explanation for a person: the options that matter, all of them, or those asked about."""

import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from tfcfg.base.tables import tables_beside
from tfcfg.bazel.expansion import COMMAND_LINE, Option, subject_of
from tfcfg.explain import ExplainedOption, Explanation, Winner

_FEW = 20
"""So many options need no summary."""
_MAX_COLUMN = 60
_TOPICS = {name: re.compile(f"(?ix){text}") for name, text in tables_beside(__file__).items()}
_OTHER = "Other choices and overrides"


def narrowed(explanation: Explanation, queries: Sequence[str]) -> Explanation:
    """With only the options for these flags or variables; failing that, those that mention them."""
    options = [*explanation.startup_options, *explanation.options]
    wanted: set[ExplainedOption] = set()
    for query in queries:
        named = [each for each in options if query.removeprefix("--") in _names_of(each)]
        wanted.update(named or [each for each in options if _mentions(each, query)])
    return attrs.evolve(
        explanation,
        options=tuple(each for each in _without_repeats(explanation.options) if each in wanted),
        startup_options=tuple(each for each in explanation.startup_options if each in wanted),
    )


def _names_of(explained: ExplainedOption) -> set[str]:
    option = Option(explained.option)
    name, variable = subject_of(option) or (option.name, "")
    return {name, variable, f"{name}={variable}"} if variable else {name}


def _mentions(explained: ExplainedOption, query: str) -> bool:
    """tfcfg's reasons name their setting as `[python.version]` or `[python.version: default]`."""
    names_setting = re.search(rf"\[{re.escape(query)}[]:]", explained.reason or "")
    return bool(names_setting) or query.lower() in explained.option.lower()


def full_view(explanation: Explanation, width: int | None = None) -> Iterator[str]:
    """Every option, in Bazel's order. The columns are fitted to a terminal's `width`."""
    title = f"Options of `{explanation.command}`, weakest first"
    startup = explanation.startup_options
    return _sections({"Startup options": startup, title: explanation.options}, width)


def summary_view(explanation: Explanation, width: int | None = None) -> Iterator[str]:
    """By topic, the options that decide what kind of TensorFlow is built."""
    options = explanation.options
    if len(options) <= _FEW:
        yield from full_view(explanation, width)
        return
    sections: dict[str, list[ExplainedOption]] = {topic: [] for topic in (*_TOPICS, _OTHER)}
    winners = {each.overridden_by.option for each in options if each.overridden_by}
    for each in _without_repeats(options):
        topic = next((name for name, rx in _TOPICS.items() if rx.search(each.option)), _OTHER)
        is_chosen = each.reason or each.source == COMMAND_LINE
        if topic != _OTHER or is_chosen or each.overridden_by or each.option in winners:
            sections[topic].append(each)
    yield from _sections(sections, width)
    shown = sum(map(len, sections.values()))
    yield ""
    yield f"{shown} of {len(options)} options. --all shows every one; --option NAME finds one."


def _without_repeats(options: Sequence[ExplainedOption]) -> list[ExplainedOption]:
    """Of a line that several configs lead to, only the last use, which is the one that counts."""
    last = {(each.option, each.source): each for each in options}
    return [each for each in options if last[each.option, each.source] is each]


def _sections(parts: Mapping[str, Sequence[ExplainedOption]], width: int | None) -> Iterator[str]:
    for index, (title, options) in enumerate(part for part in parts.items() if part[1]):
        if index:
            yield ""
        yield title
        yield from _entries(options, width)


def _entries(options: Sequence[ExplainedOption], width: int | None) -> Iterator[str]:
    room = _MAX_COLUMN
    if width:
        room = max(width - 4 - max(24, *(len(_origin(each)) for each in options)), width // 3)
    column = max((len(each.option) for each in options if len(each.option) <= room), default=0)
    following_reasons = [*(each.reason for each in options[1:]), None]
    for each, following_reason in zip(options, following_reasons, strict=True):
        winner = each.overridden_by
        gap = "\n" + " " * (max(column, 2) + 4) if width and len(each.option) > column else "  "
        yield f"{'x' if winner else ' '} {each.option:{column}}{gap}{_origin(each)}"
        if winner:
            scope = " in repository rules" if winner.only_in_repository_rules else ""
            yield f"      overridden{scope} by {winner.option}  {_origin(winner)}"
        if each.reason and each.reason != following_reason:
            yield f"      why: {each.reason}"


def _origin(option: ExplainedOption | Winner) -> str:
    return f"{option.source} via {' > '.join(option.configs)}" if option.configs else option.source
