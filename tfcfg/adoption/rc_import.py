"""The settings that give the options of an rc file which tfcfg did not write.

Each guess is tried: it stays only if planning with it writes lines that the file has.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import attrs

from tfcfg.adoption.guesses import (
    assignment_of,
    guesses_from,
    is_behind_a_guess,
    options_with_settings,
)
from tfcfg.adoption.settings_text import without_secret
from tfcfg.base import KIB, Code, Finding, InputError, Severity, listed
from tfcfg.base.files import read_text
from tfcfg.bazel.entries import Flag, RawLine
from tfcfg.bazel.expansion import COMMAND_LINE, Option, subject_of
from tfcfg.bazel.reader import read_rc_files
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import (
    PER_VARIABLE,
    Role,
    is_switch,
    quote,
    scan_options,
    split_file,
    split_line,
)
from tfcfg.checkout import RC_NAME, Checkout
from tfcfg.host import Host
from tfcfg.knowledge.catalogue import problem
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Draft, Effect
from tfcfg.planning.planner import Attempt, plan_despite_errors
from tfcfg.settings import Settings, keys
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.readers import KEEP_CREDENTIALS_OUT

NO_FIXES = Assignment(keys.FIXES.key, (), "--no-fixes")

MAX_BYTES = 64 * KIB
"""Half the limit of a tfcfg.yaml, which has to hold all of it."""

_ADDED_TO = (keys.FIXES.key, keys.EXTRA_LINES.key)
_NOT_HERE = ("not-found", problem("cuda-component-not-found").name)
_LEFT_OUT = Code("left-out")
_LEADS_BACK = "this import is left out, since it leads back to the generated file"
_LABEL = r"(?:-?(?://|@|:).*|\w[\w./+-]*(?::[^/].*|/\.\.\.)|\.\.\.)"
# A single slash starts a flag of MSVC, and two start a label or the rest of a URL.
_PATH = r"(?:^|[=:;,]|-[BIL]|-isystem ?)((?:/[^/:;,]+/|[A-Za-z]:[\\/](?!/))[^:;,=]*)"
_FOR_TOOLS = ("--host_action_env=", "--host_linkopt=", "--distinct_host_configuration=false")


class ForeignRc(NamedTuple):
    name: str
    flags: tuple[Flag, ...]
    """Each has its file and line as its source."""
    imports: tuple[RawLine, ...]
    findings: tuple[Finding, ...]
    """One for each thing in the file that cannot be kept."""
    targets: tuple[str, ...] = ()
    """Those of a command line, which is read as if it were a file."""


def read_foreign_rc(path: Path, name: str, root: Path, environ: Mapping[str, str]) -> ForeignRc:
    """`root` is the workspace. `environ` may hold the secrets that the file spells out."""
    text = read_text(path, limit=MAX_BYTES, place=name)
    lines = split_file(text if "\n" in text else text.replace("\r", "\n"))
    rc = _read_lines(name, ((f"{name}:{n}", words) for n, words in lines), root, environ)
    real, still_read = os.path.realpath(path), _files_behind(root / ".bazelrc", root)
    if real == os.path.realpath(root / RC_NAME) or real not in still_read:
        return rc
    message = "Bazel goes on reading this file, so the options taken from it will count twice"
    others = [finding for finding in rc.findings if finding.message != _LEADS_BACK]
    findings = (Code("rc-still-read").finding(message, place=name), *others)
    return rc._replace(imports=(), findings=findings)


def read_command(
    startup: Sequence[str], arguments: Sequence[str], root: Path, environ: Mapping[str, str]
) -> ForeignRc:
    """What stands before and after `build` on Bazel's command line."""
    scanned = [(role, word) for _index, role, word in scan_options(arguments)]
    targets = [w for role, w in scanned if role is Role.TARGET or re.fullmatch(_LABEL, w)]
    options = [w for role, w in scanned if role is not Role.END_OF_OPTIONS and w not in targets]
    files = [word for word in startup if word.startswith("--bazelrc=")]
    lines = [
        *(["import", os.path.abspath(word.partition("=")[2])] for word in files),
        ["startup", *(word for word in startup if word not in files)],
        ["build", *options],
    ]
    rc = _read_lines(COMMAND_LINE, [(COMMAND_LINE, words) for words in lines], root, environ)
    return rc._replace(targets=tuple(targets))


def _read_lines(
    name: str, lines: Iterable[tuple[str, list[str]]], root: Path, environ: Mapping[str, str]
) -> ForeignRc:
    flags, imports, findings = [], [], []
    own_files = {os.path.realpath(root / own) for own in (RC_NAME, ".bazelrc")}
    for place, (section, *words) in lines:
        if section not in ("import", "try-import") or len(words) != 1:
            for option in _options(words):
                flag, finding = _flag(section, option, place, environ)
                flags += [flag] if flag else []
                findings += [finding] if finding else []
            continue
        # The generated file must not import itself, nor a file that imports it.
        imported = root / words[0].removeprefix("%workspace%/")
        if own_files.isdisjoint(_files_behind(imported, root)):
            imports.append(RawLine(f"{section} {quote(words[0])}", keys.EXTRA_LINES.key, place))
        elif os.path.realpath(imported) not in own_files:
            findings.append(_LEFT_OUT.finding(_LEADS_BACK, fix="Put it in .bazelrc.", place=place))
    return ForeignRc(name, tuple(flags), tuple(imports), tuple(findings))


def _files_behind(path: Path, root: Path) -> set[str]:
    """This rc file and all that it imports, but for what the generated file imports."""
    rc = read_rc_files([path], root, cwd=root, replacing={root / RC_NAME: ""})
    return set(map(os.path.realpath, rc.files))


def _flag(
    section: str, option: str, place: str, environ: Mapping[str, str]
) -> tuple[Flag | None, Finding | None]:
    """What can be kept of an option, and what the user must know if that is not all of it."""
    finding = None
    hidden = redacted(option)
    # `write` refuses a URL with credentials, even if a variable supplies them.
    is_private_url = hidden != option and ("://" in option or "@" in hidden)
    if is_private_url or without_secret(option, environ) is None:
        variable = re.match(r"--(?:host_action|action|repo|test)_env=(\w+)(?==)", option)
        # The option comes last, because redaction hides whatever follows a header's name.
        message = f"an option seems to hold credentials, and is left out: {hidden}"
        if not variable:
            return None, _LEFT_OUT.finding(message, fix=KEEP_CREDENTIALS_OUT, place=place)
        option, message = variable[0], f"the value of {variable[1]} seems secret, and is left out"
        fix = f"Export {variable[1]} in the shell that runs Bazel, which now passes it on."
        finding = _LEFT_OUT.finding(message, fix=fix, place=place)
    command, _, config = section.partition(":")
    try:
        return Flag(option, command=command, config=config or None, source=place), finding
    except InputError as error:
        message = f"part of this line is left out, since {error.findings[0].message}"
        fix = "If it is still needed, correct it and add it to extra_lines."
        return None, _LEFT_OUT.finding(message, fix=fix, place=place)


def _options(words: list[str]) -> list[str]:
    """A word after an option that tfcfg does not know is that option's value, or else a target."""
    options: list[str] = []
    for _index, role, word in scan_options(words):
        is_value = role is Role.LOOSE and not word.startswith(("//", "@", ":", "-"))
        last = options[-1] if options else ""
        if is_value and last.startswith("--") and "=" not in last and not is_switch(last[2:]):
            options[-1] += f"={word}"
        elif is_value and redacted(last) != last:
            options[-1] += f" {word}"  # The rest of a `Bearer X` that lacks its quotes.
        else:
            options.append(word)
    return options


def adopt(
    rc: ForeignRc, checkout: Checkout, given: Settings, host: Host, *, exactly: bool
) -> tuple[list[Assignment], list[Finding], list[Finding]]:
    """The settings, the findings, and the errors that come only of another machine's paths.

    `given` is what the user passes to `init`. It counts here only where the file cannot work.
    With `exactly`, a setting is used only if it writes no option that the file lacks.
    """
    of_release = [a for a in given.assignments if a.key in keys.CHOOSE_THE_RELEASE]
    trial = _Trial(rc, checkout, host, of_release, exactly)
    guesses = trial.pruned(guesses_from(rc.flags, rc.name, Context(checkout, given, host)))
    if trial.attempt(guesses).errors:
        trial = trial._replace(given=[a for a in given.assignments if a.key not in _ADDED_TO])
    attempt = trial.attempt(guesses)
    given_at = {assignment.source for assignment in trial.given}
    if errors := [e for e in attempt.errors if e.code not in _NOT_HERE or e.place in given_at]:
        advice = f"init takes settings from {rc.name}. Override one with --set, or pass --no-rc."
        raise InputError(*(attrs.evolve(error, fix=f"{error.fix}\n{advice}") for error in errors))

    rest = _not_replaced(_missing_from(attempt.plan.options, rc.flags), attempt.plan.options, trial)
    if attempt.errors:
        rest = [flag for flag in rest if not is_behind_a_guess(flag, guesses)]
    assignments = [*guesses, *trial.as_settings(guesses, rest, attempt.errors)]
    in_order = [*guesses, *as_extra_lines(rest, rc)]  # Settings are written in their own order.
    assignments = min(assignments, in_order, key=lambda each: len(trial.changed_options(each)))
    given_keys = {assignment.key for assignment in given.assignments}
    replaced = " ".join(str(guess.value) for guess in guesses if guess.key in given_keys)
    missing = _not_here(rc, host, attempt.errors, replaced)
    return assignments, [*rc.findings, *trial.report(assignments), *missing], attempt.errors


class _Trial(NamedTuple):
    rc: ForeignRc
    checkout: Checkout
    host: Host
    given: Sequence[Assignment]
    exactly: bool

    def attempt(self, assignments: Iterable[Assignment]) -> Attempt:
        """Without fixes, since ./configure has none."""
        settings = Settings((*assignments, *self.given, NO_FIXES))
        return plan_despite_errors(self.checkout, settings, self.host)

    def pruned(self, guesses: list[Assignment]) -> list[Assignment]:
        """Without those that do harm, and those that change nothing and stand for no line."""
        errors, distance = self._errors_and_distance(guesses)
        # A rule that fails does not show what its other settings would change.
        switched_on = [
            keys.SETTINGS[guess.key] for guess in guesses if errors and guess.value is True
        ]
        unproven = [guess for guess in guesses if keys.SETTINGS[guess.key].needs in switched_on]
        for guess in reversed([guess for guess in guesses if guess not in unproven]):
            others = [other for other in guesses if other is not guess]
            errors_without, distance_without = self._errors_and_distance(others)
            is_idle = guess.source == self.rc.name or guess.value is False
            # A path that is wrong on this machine is for the user to hear of, not to be dropped.
            if errors_without == errors and distance_without < distance + is_idle:
                guesses, distance = others, distance_without
        used = self.attempt(guesses).plan.used
        return guesses if errors else [guess for guess in guesses if guess in used]

    def _errors_and_distance(self, guesses: list[Assignment]) -> tuple[list[str], int]:
        """The errors, and by how many options the plan and the file differ."""
        attempt = self.attempt(guesses)
        added = _missing_from(self.rc.flags, attempt.plan.options)
        lost = _missing_from(attempt.plan.options, self.rc.flags)
        return [error.message for error in attempt.errors], len(added) + len(lost)

    def as_settings(
        self, guesses: list[Assignment], rest: list[Flag], errors: list[Finding]
    ) -> list[Assignment]:
        """The settings that give these options, and extra lines for the others."""
        named: list[Assignment] = []
        for key, found in options_with_settings(rest).items():
            if not (found := [(flag, value) for flag, value in found if flag in rest]):
                continue
            assignment, flags = assignment_of(key, found)
            if assignment.problem:
                continue
            attempt = self.attempt([*guesses, *named, assignment])
            written = [flag for flag in attempt.plan.options if flag.setting == key]
            # Some settings give their options to the build's own tools too.
            copies = [flag for flag in written if flag.option.startswith(_FOR_TOOLS)]
            is_same = [_line(f) for f in written if f not in copies] == list(map(_line, flags))
            adds_options = self.exactly and _missing_from(rest, copies)
            if is_same and not adds_options and len(attempt.errors) == len(errors):
                named.append(assignment)
                rest = _missing_from([*(flag for flag, _value in found), *copies], rest)
        return [*named, *as_extra_lines(rest, self.rc)]

    def changed_options(self, assignments: list[Assignment]) -> list[str]:
        """The options that count in a build with the file, and would not with these settings."""
        old = Effect.of(Draft(self.checkout, self.rc.flags, self.rc.imports), self.host.os)
        new = Effect.of(self.attempt(assignments).plan, self.host.os)
        return changed_options(old.options, new.options)

    def report(self, assignments: list[Assignment]) -> Iterator[Finding]:
        attempt = self.attempt(assignments)
        added = _missing_from(self.rc.flags, attempt.plan.options)
        advice = "`tfcfg write --diff` shows what changes."
        if added:
            advice = f"tfcfg adds {some(map(_line, added))}.\n{advice}"
        yield Code("rc-adopted").finding(
            "the lines of this file have become settings", fix=advice, place=self.rc.name
        )
        if not attempt.errors and (changed := self.changed_options(assignments)):
            yield Code("rc-differs").finding(
                f"{some(changed)} will be overridden, or come in another order", place=self.rc.name
            )


def _not_here(rc: ForeignRc, host: Host, errors: list[Finding], replaced: str) -> Iterator[Finding]:
    """`replaced` has the file's values for the settings that the user gives anew."""
    fix = "It is kept, for the machine that the file is from. To build here, change it."
    for error in errors:
        yield attrs.evolve(error, severity=Severity.WARNING, fix=f"{fix}\n{error.fix}")
    settled = " ".join([replaced, *(error.message for error in errors)])
    texts = [(flag.option, flag.source) for flag in rc.flags]
    texts += [(split_line(i.text)[1], i.source) for i in rc.imports if i.text.startswith("import")]
    for path, place in {p: place for text, place in texts for p in re.findall(_PATH, text)}.items():
        if path not in settled and not host.exists(path):
            message = f"{path} is not on this machine"
            yield Code("not-found").finding(
                message, fix=fix, place=place, severity=Severity.WARNING
            )


def _line(flag: Flag) -> str:
    return f"{flag.section} {quote(flag.option)}"


def _missing_from(flags: Iterable[Flag], wanted: Iterable[Flag]) -> list[Flag]:
    available = Counter(map(_line, flags))
    missing = []
    for flag in wanted:
        available[_line(flag)] -= 1
        if available[_line(flag)] < 0:
            missing.append(flag)
    return missing


def _subject(flag: Flag) -> tuple[str, ...] | None:
    """What an option sets, if it is one of those that the planned lines can replace."""
    name, variable = (*flag.option.removeprefix("--").split("="), "")[:2]
    if name in PER_VARIABLE:
        return flag.section, name, variable
    return (flag.section, name) if name == "python_path" else None


def _not_replaced(rest: list[Flag], planned: Sequence[Flag], trial: _Trial) -> list[Flag]:
    """Without the options that a later line of the file replaces, or a value that the user gave."""
    last = {_subject(flag): flag for flag in trial.rc.flags}
    sources = {assignment.source for assignment in trial.given}
    given = {_subject(flag) for flag in planned if flag.source in sources}
    return [
        flag
        for flag in rest
        if (subject := _subject(flag)) is None
        or (last[subject].option == flag.option and subject not in given)
    ]


def as_extra_lines(flags: list[Flag], rc: ForeignRc) -> list[Assignment]:
    """In the file's order, with the options of one line kept together."""
    lines = [(line.source, line.text) for line in rc.imports]
    for (source, section), options in groupby(flags, lambda flag: (flag.source, flag.section)):
        lines.append((source, " ".join([section, *(quote(flag.option) for flag in options)])))
    lines.sort(key=lambda line: (len(line[0]), line[0]))  # They differ only in the line's number.
    texts = tuple(text for _, text in lines)
    return [Assignment(keys.EXTRA_LINES.key, texts, lines[0][0], adds=True)] if lines else []


def changed_options(old: Iterable[Option], new: Iterable[Option]) -> list[str]:
    """The old options that count, and that no longer do or come in another order."""
    after = _outcome(new)
    return [
        texts[-1]
        for subject, texts in _outcome(old).items()
        if [text for text in after.get(subject, ()) if text in texts] != texts
    ]


def _outcome(options: Iterable[Option]) -> dict[object, list[str]]:
    """For each subject the option that wins, and for one like --copt the last use of each."""
    outcome: dict[object, list[str]] = {}
    for option in options:
        if subject := subject_of(option):
            outcome[subject] = [option.text]
        elif option.name != "config":
            earlier = (text for text in outcome.get(option.name, ()) if text != option.text)
            outcome[option.name] = [*earlier, option.text]
    return outcome


def some(texts: Iterable[str]) -> str:
    return listed((f"`{text}`" for text in texts), most=5)
