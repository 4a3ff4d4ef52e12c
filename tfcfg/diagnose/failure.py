"""The failure that ended a build, taken apart: its phase, its step and its decisive line."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise, takewhile

import attrs

from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose.excerpts import ERRORS, STEPS, SUCCESSES, SUMMARIES, Excerpts, LogLine
from tfcfg.diagnose.log import shortened
from tfcfg.diagnose.search import is_harmless, read_details, shows
from tfcfg.diagnose.wordings import WORDINGS, look_up, wording
from tfcfg.knowledge.catalogue import Kind, LogPattern, Phase, Problem, named_groups, problems

_MATCHED_WIDTH = 2000  # Some patterns take a time that grows with the square of this.
_NEARBY_LINES = 3
_LAST_LINES = 8
_LONGEST_OUTPUT = 2000  # In lines.
_MAX_NESTING = 8
# Python prints a frame's source on up to this many lines, with the marks under it.
_LINES_PER_FRAME = 8

_TRACEBACK = "Traceback (most recent call last)"
_EXIT = re.compile(r"\(Exit -?\d+\)(?:: [\w.+-]*)?")
_ECHOED_COMMAND = re.compile(r"(error executing (?:\w+ )?command(?: \(from target \S+\))?).*")


@cache
def _failure_patterns(kind: Kind) -> list[tuple[Problem, LogPattern]]:
    entries = (problem for problem in problems() if problem.kind is kind)
    pairs = [(problem, each) for problem in entries for each in problem.log if not each.cues]
    return sorted(pairs, key=lambda pair: not (pair[1].pattern or pair[1].step))


@attrs.frozen(kw_only=True)
class Failure:
    """A part that the log does not show is None. No line holds a credential."""

    phase: Phase | None
    step: LogLine | None = None
    """Bazel's report of the failed step, without the command."""
    reason: tuple[LogLine, ...]
    """The decisive line, after those that lead to it. Empty if the log gives no reason."""
    decisive: LogLine
    """The last line of the reason, or else the line that says that something failed."""
    target: str | None = None
    repository: str | None = None
    rules: str | None = None
    """The BUILD file that has the step."""
    file: str | None = None
    program: str | None = None
    for_tool: bool = False
    """True if the step builds a tool of the build, and not a part of the result."""
    context: str = ""
    """The lines around the decisive one."""

    @cached_property
    def message(self) -> str:
        """What the patterns without cues are matched against, with the decisive line first."""
        # Without a step, the line that says that something failed may still give an exit status.
        lines = self.reason or (() if self.step else (self.decisive,))
        return "\n".join(line.text[:_MATCHED_WIDTH] for line in reversed(lines))

    @property
    def text(self) -> str:
        """What the conditions of advice are matched against."""
        ending = self.step and _EXIT.search(self.step.text)
        named = [self.file, self.target, self.repository, self.rules, ending[0] if ending else None]
        return "\n".join([self.message, *filter(None, named)])

    def best_fit(self, kind: Kind) -> tuple[Problem, dict[str, str]] | None:
        """The first entry that fits, with its facts. Those that go by the phase alone come last."""
        fits = ((problem, self._facts(pattern)) for problem, pattern in _failure_patterns(kind))
        found = [(problem, facts) for problem, facts in fits if facts is not None]
        replaced = {name for problem, _ in found for name in problem.replaces}
        for problem, facts in found:
            if problem.name not in replaced:
                return problem, read_details(problem.details, self._surroundings) | facts
        return None

    def has_known_wording(self) -> bool:
        patterns = (each for kind in Kind for _, each in _failure_patterns(kind) if each.pattern)
        return any(self._facts(pattern) is not None for pattern in patterns)

    @cached_property
    def _surroundings(self) -> str:
        return f"{self.message}\n{self.context}"

    def _facts(self, pattern: LogPattern) -> dict[str, str] | None:
        fits = (
            (not pattern.phases or self.phase in pattern.phases)
            and re.search(pattern.step, self.step.text if self.step else "")
            and (not pattern.near or any(phrase in self._surroundings for phrase in pattern.near))
            and not any(phrase in self._surroundings for phrase in pattern.unless)
        )
        wanted = pattern.pattern or ("" if pattern.step else r"\S")
        match = re.search(wanted, self.message, re.MULTILINE) if fits else None
        return {**pattern.facts, **named_groups(match)} if match else None

    @property
    def evidence(self) -> str:
        lines = dict.fromkeys(filter(None, [self.step, *self.reason[-3:], self.decisive]))
        return "\n".join(shortened(line.text) for line in sorted(lines, key=lambda x: x.number))

    @property
    def description(self) -> str:
        """Which step failed, as a sentence. Empty if the log names no step."""
        if not (self.step and self.phase):
            return ""
        words = [f"The build failed while {WORDINGS['activities'][self.phase]}"]
        if subject := self.file or self.repository:
            words.append(subject)
        if self.program:
            words.append(f"with {self.program}")
        if self.target:
            words.append(f"for {self.target}")
        ending = ", as a part of a tool that runs during the build." if self.for_tool else "."
        return " ".join(words) + ending


def read_failure(excerpts: Excerpts) -> Failure | None:
    """The first failure since a build last succeeded."""
    failure = _first_failure(excerpts)
    return failure and attrs.evolve(failure, context=excerpts.around(failure.decisive.number))


def _first_failure(excerpts: Excerpts) -> Failure | None:
    from_error = excerpts.lines_from(ERRORS)
    if from_step := excerpts.lines_from(STEPS):
        output = _own_output(from_step)
        reason = _reason_in(output)
        if not reason and from_error and _belongs_to_step(from_error[0], from_step):
            reason = _explained(from_error)
        reason = reason or _known_complaint(output) or _last_words(from_step[0], output)
        return _of_step(from_step[0], reason)
    from_summary = excerpts.lines_from(SUMMARIES)
    if from_error and not _is_aftermath(from_error[0], from_summary):
        return _of_error(from_error, excerpts.lines_before(ERRORS))
    if from_summary:
        # The reason has no label, but it is usually among the last things said.
        before = excerpts.lines_before(SUMMARIES)
        reason = _known_complaint(before) or _reason_in(before[-_NEARBY_LINES:])
        if reason:
            return _of_message(reason)
        return attrs.evolve(_of_message(from_summary[:1]), reason=())
    reason = [] if excerpts.ends_in_success else _last_complaint(excerpts.ending)
    return _of_message(reason) if reason else None


def _last_words(step: LogLine, output: list[LogLine]) -> list[LogLine]:
    """A script usually ends on its reason, however it words it. A compiler ends on warnings."""
    if _phase_of_step(step, ()) in (Phase.COMPILE, Phase.LINK):
        return []
    return [line for line in output if _is_message(line.text)][-1:]


def _of_error(from_error: list[LogLine], before: list[LogLine]) -> Failure:
    reason = _explained(from_error)
    if wording("steps_with_reason").search(from_error[0].text):
        return _of_step(from_error[0], reason)
    if "CalledProcessError" in reason[-1].text and (complaint := _known_complaint(before)):
        return _of_message(complaint)
    # A traceback's frames tell its phase, and Bazel's next lines tell that of its error.
    around = from_error[: from_error.index(reason[-1]) + 1 + _NEARBY_LINES]
    phase = _phase_of(reason)
    if phase in (None, Phase.IMPORT):  # The build's own scripts import packages too.
        phase = _phase_of(around) or phase
    return _of_message(reason, phase)


def _of_message(reason: list[LogLine], phase: Phase | None = None) -> Failure:
    cleaned = _cleaned(reason)
    return Failure(phase=phase or _phase_of(reason), reason=cleaned, decisive=cleaned[-1])


def _is_aftermath(error: LogLine, from_failure: list[LogLine]) -> bool:
    """Whether this is the traceback of a script that ran the build and saw it fail."""
    is_later = bool(from_failure) and from_failure[0].number < error.number
    return is_later and _TRACEBACK in error.text


def _belongs_to_step(error: LogLine, from_step: list[LogLine]) -> bool:
    """Older versions of Bazel print a step's output before they report its failure."""
    step, *later = from_step
    if error.number <= step.number:
        return step.number - error.number < _LONGEST_OUTPUT
    between = (line for line in later if line.number < error.number)
    return not _is_aftermath(error, from_step) and not any(
        shows(STEPS, line.text) for line in between
    )


def _of_step(reported: LogLine, lines: list[LogLine]) -> Failure:
    step = LogLine(reported.number, redacted(_ECHOED_COMMAND.sub(r"\1", reported.text)))
    reason = _cleaned(lines)
    matches = filter(None, (re.search(each, step.text) for each in WORDINGS["step_parts"]))
    parts = {name: text for match in matches for name, text in match.groupdict().items()}
    return Failure(
        phase=_phase_of_step(step, reason),
        step=step,
        reason=reason,
        decisive=reason[-1] if reason else step,
        for_tool=bool(re.search(r"\[for (?:tool|host)\]", step.text)),
        **parts,
    )


def _phase_of_step(step: LogLine, reason: Sequence[LogLine]) -> Phase:
    phase, told = _phase_of([step], "phase_of_step"), _phase_of(reason)
    if phase is Phase.REPOSITORY and told is Phase.DOWNLOAD:
        return told
    # Without the name of a BUILD file, the start of the report is cut off.
    return phase or (told if "BUILD" not in step.text else None) or Phase.TOOL


def _phase_of(lines: Sequence[LogLine], table: str = "phase_of_message") -> Phase | None:
    name = look_up(table, "\n".join(line.text[:_MATCHED_WIDTH] for line in lines))
    return Phase(name) if name else None


def _cleaned(lines: list[LogLine]) -> tuple[LogLine, ...]:
    return tuple(line._replace(text=redacted(line.text)) for line in lines)


def _own_output(lines: Sequence[LogLine]) -> list[LogLine]:
    """The lines after the first one, up to Bazel's next message."""
    output = []
    for previous, line in pairwise(lines):
        # The tree's scripts label their errors as Bazel does, and this introduces their output.
        is_scripts = previous.text.endswith("Repository command failed")
        if wording("bazel_speaks").match(line.text) and not is_scripts:
            break
        output.append(line)
    return output


def _reason_in(output: Sequence[LogLine], depth: int = 0) -> list[LogLine]:
    """The first error of a program's output, or else the line that is most like one."""
    for index, line in enumerate(output):
        if shows(ERRORS, line.text):
            return _explained(output[index:], depth)
    messages = (line for line in output if _is_message(line.text))
    return [line for line in messages if wording("bad_words").search(line.text)][:1]


def _is_message(text: str) -> bool:
    """False for commands, quoted source, warnings, and lines that only sum up a build."""
    return not (
        wording("not_messages").match(text)
        or is_harmless(text)
        or shows((*SUMMARIES, *SUCCESSES), text)
        or wording("ignored").search(text)
    )


def _explained(lines: Sequence[LogLine], depth: int = 0) -> list[LogLine]:
    """The error that the lines start with, and what it leads to. The decisive line comes last."""
    first, rest = lines[0], _own_output(lines)
    if depth >= _MAX_NESTING or not rest:
        return [first]
    introduces_frames = wording("frames").match(rest[0].text) and first.text.endswith(":")
    if introduces_frames or _TRACEBACK in first.text:
        return _exceptions(rest, depth) or [first]
    if not wording("introductions").search(first.text):
        return [first]
    if first.text.endswith(":") and not shows(ERRORS, rest[0].text):
        return [first, *_explained(rest, depth + 1)]
    return [first, *(_reason_in(rest, depth + 1) or rest[:1])]


def _exceptions(frames: Sequence[LogLine], depth: int) -> list[LogLine]:
    """The exception that ends a traceback, followed by any that were raised in handling it."""
    end = _end_of_frames(frames)
    if end is None:
        return []
    following = frames[end + 1 : end + 1 + _LINES_PER_FRAME]
    for offset, line in enumerate(following, end + 2):
        if wording("chained_exceptions").match(line.text) and frames[offset:]:
            return [frames[end], *_explained(frames[offset:], depth + 1)]
    return _explained(frames[end:], depth + 1)


def _end_of_frames(lines: Sequence[LogLine]) -> int | None:
    """Pasted logs lose their indentation, so this goes by what the lines say."""
    last_frame = last_seen = -1
    for index, line in enumerate(lines):
        if wording("exceptions").match(line.text):
            return index
        if wording("frames").match(line.text):
            last_frame = index
        if wording("frames").match(line.text) or wording("notebook_frames").match(line.text):
            last_seen = index
        elif index - last_seen > _LINES_PER_FRAME:
            break
    # Old versions of Bazel print the bare message, after the last frame's source line.
    return last_frame + 2 if 0 <= last_frame < len(lines) - 2 else None


def _known_complaint(lines: Sequence[LogLine]) -> list[LogLine]:
    """The first of the last few lines whose wording a cause or class knows, if there is one.

    A healthy build prints alarming words too and carries on, so only the last lines count.
    """
    for line in _last_messages(lines):
        may_complain = wording("doubtful_words").search(line.text[:_MATCHED_WIDTH])
        if may_complain and _of_message([line]).has_known_wording():
            return [line]
    return []


def _last_complaint(lines: Sequence[LogLine]) -> list[LogLine]:
    """A known complaint, or else the very last line if it says that something could not be done."""
    return _known_complaint(lines) or [
        line for line in _last_messages(lines[-1:]) if wording("complaints").search(line.text)
    ]


def _last_messages(lines: Sequence[LogLine]) -> list[LogLine]:
    """The unlabelled ones after the last sign that the work went on."""
    progress = wording("progress")
    backwards = takewhile(
        lambda line: not progress.match(line.text), reversed(lines[-_LAST_LINES:])
    )
    return [
        line
        for line in reversed(list(backwards))
        if _is_message(line.text)
        and not wording("source_code").search(line.text)
        and not shows(ERRORS, line.text)
    ]
