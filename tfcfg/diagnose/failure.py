"""The failure that ended a build, taken apart: its phase, its step and its decisive line."""

from __future__ import annotations

import re

import attrs

from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose import messages
from tfcfg.diagnose.decisive import explained, is_message, own_output, reason_in
from tfcfg.diagnose.excerpts import Excerpts, LogLine
from tfcfg.diagnose.log import shortened
from tfcfg.diagnose.matching import Parts
from tfcfg.diagnose.phases import MATCHED_WIDTH, phase_of_message, phase_of_step
from tfcfg.diagnose.signs import shows
from tfcfg.diagnose.unlabelled import known_complaint, last_complaint
from tfcfg.knowledge.causes.model import Phase

_NEARBY_LINES = 3
_CHILD_FAILED = "CalledProcessError"
_LONGEST_OUTPUT = 2000  # In lines.

_STEP_PARTS = (
    r"(?:\(from target|of rule|genrule) '?(?P<target>[@/][^\s')]+)",
    r"fetch of repository '@*(?P<repository>[^']+)'",
    r"\b(?:Compiling|Linking) (?!of rule)(?P<file>\S+)",
    r"(?P<program>[\w.+-]{1,80}) failed: error executing",
)
_EXIT = re.compile(r"\(Exit -?\d+\): [\w.+-]*")
# Bazel gives the reason itself when it cannot start a step, or refuses its result.
_STEP_WITH_REASON = re.compile(
    r"(?:Compiling|Linking|Executing genrule|Action) \S+(?: \[for \w+\])? failed: \w"
)
_ECHOED_COMMAND = re.compile(r"(error executing (?:\w+ )?command(?: \(from target \S+\))?).*")

_ACTIVITIES = {
    Phase.STARTUP: "starting Bazel",
    Phase.CONFIGURE: "configuring",
    Phase.DOWNLOAD: "downloading",
    Phase.REPOSITORY: "setting up",
    Phase.ANALYSIS: "analysing the build rules",
    Phase.COMPILE: "compiling",
    Phase.LINK: "linking",
    Phase.TOOL: "running a tool",
    Phase.PACKAGING: "packing the wheel",
    Phase.INSTALL: "installing",
    Phase.IMPORT: "importing",
}


@attrs.frozen(kw_only=True)
class Failure:
    """A part that the log does not show is None. No line holds a credential."""

    phase: Phase | None
    step: LogLine | None
    """Bazel's report of the failed step, without the command."""
    reason: tuple[LogLine, ...]
    """The decisive line, after those that lead to it. Empty if the log gives no reason."""
    decisive: LogLine
    """The last line of the reason, or else the line that says that something failed."""
    target: str | None = None
    repository: str | None = None
    file: str | None = None
    program: str | None = None
    for_tool: bool = False
    """True if the step builds a tool of the build, and not a part of the result."""

    @property
    def parts(self) -> Parts:
        """The message has the decisive line first."""
        # Without a step, the line that says that something failed may still give an exit status.
        lines = self.reason or (() if self.step else (self.decisive,))
        message = "\n".join(line.text[:MATCHED_WIDTH] for line in reversed(lines))
        return Parts(message, self.phase, self.step.text if self.step else "")

    @property
    def text(self) -> str:
        """What the conditions of advice are matched against."""
        ending = self.step and _EXIT.search(self.step.text)
        named = [self.file, self.target, self.repository, ending[0] if ending else None]
        return "\n".join([self.parts.message, *filter(None, named)])

    @property
    def evidence(self) -> str:
        lines = dict.fromkeys(filter(None, [self.step, *self.reason[-3:], self.decisive]))
        return "\n".join(shortened(line.text) for line in sorted(lines, key=lambda x: x.number))

    @property
    def description(self) -> str:
        """Which step failed, as a sentence. Empty if the log names no step."""
        if not (self.step and self.phase):
            return ""
        words = [f"The build failed while {_ACTIVITIES[self.phase]}"]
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
    from_error = excerpts.lines_from(messages.ERRORS)
    if from_step := excerpts.lines_from(messages.STEPS):
        output = own_output(from_step)
        reason = reason_in(output)
        if not reason and from_error and _belongs_to_step(from_error[0], from_step):
            reason = explained(from_error)
        reason = reason or known_complaint(output) or _last_words(from_step[0], output)
        return _of_step(from_step[0], _cleaned(reason))
    from_summary = excerpts.lines_from(messages.SUMMARIES)
    if from_error and not _is_aftermath(from_error[0], from_summary):
        return _of_error(from_error, excerpts.lines_before(messages.ERRORS))
    if from_summary:
        # The reason has no label, but it is usually among the last things said.
        before = excerpts.lines_before(messages.SUMMARIES)
        reason = known_complaint(before) or reason_in(before[-_NEARBY_LINES:])
        if reason:
            return _of_message(reason, phase_of_message(reason))
        [summary] = _cleaned(from_summary[:1])
        return Failure(phase=phase_of_message([summary]), step=None, reason=(), decisive=summary)
    if not excerpts.ends_in_success and (reason := last_complaint(excerpts.ending)):
        return _of_message(reason, phase_of_message(reason))
    return None


def _last_words(step: LogLine, output: list[LogLine]) -> list[LogLine]:
    """A script usually ends on its reason, however it words it. A compiler ends on warnings."""
    if phase_of_step(step, ()) in (Phase.COMPILE, Phase.LINK):
        return []
    return [line for line in output if is_message(line.text)][-1:]


def _of_error(from_error: list[LogLine], before: list[LogLine]) -> Failure:
    reason = explained(from_error)
    if _STEP_WITH_REASON.search(from_error[0].text):
        return _of_step(from_error[0], _cleaned(reason))
    if _CHILD_FAILED in reason[-1].text and (complaint := known_complaint(before)):
        return _of_message(complaint, phase_of_message(complaint))
    # A traceback's frames tell its phase, and Bazel's next lines tell that of its error.
    around = from_error[: from_error.index(reason[-1]) + 1 + _NEARBY_LINES]
    phase = phase_of_message(reason)
    if phase in (None, Phase.IMPORT):  # The build's own scripts import packages too.
        phase = phase_of_message(around) or phase
    return _of_message(reason, phase)


def _of_message(reason: list[LogLine], phase: Phase | None) -> Failure:
    cleaned = _cleaned(reason)
    return Failure(phase=phase, step=None, reason=cleaned, decisive=cleaned[-1])


def _is_aftermath(error: LogLine, from_failure: list[LogLine]) -> bool:
    """Whether this is the traceback of a script that ran the build and saw it fail."""
    is_later = bool(from_failure) and from_failure[0].number < error.number
    return is_later and messages.TRACEBACK in error.text


def _belongs_to_step(error: LogLine, from_step: list[LogLine]) -> bool:
    """Older versions of Bazel print a step's output before they report its failure."""
    step, *later = from_step
    if error.number <= step.number:
        return step.number - error.number < _LONGEST_OUTPUT
    between = (line for line in later if line.number < error.number)
    return not _is_aftermath(error, from_step) and not any(
        shows(messages.STEPS, line.text) for line in between
    )


def _of_step(reported: LogLine, reason: tuple[LogLine, ...]) -> Failure:
    [step] = _cleaned([reported._replace(text=_ECHOED_COMMAND.sub(r"\1", reported.text))])
    matches = filter(None, (re.search(pattern, step.text) for pattern in _STEP_PARTS))
    parts = {name: text for match in matches for name, text in match.groupdict().items()}
    return Failure(
        phase=phase_of_step(step, reason),
        step=step,
        reason=reason,
        decisive=reason[-1] if reason else step,
        target=parts.get("target"),
        repository=parts.get("repository"),
        file=parts.get("file"),
        program=parts.get("program"),
        for_tool=bool(re.search(r"\[for (?:tool|host)\]", step.text)),
    )


def _cleaned(lines: list[LogLine]) -> tuple[LogLine, ...]:
    return tuple(line._replace(text=redacted(line.text)) for line in lines)
