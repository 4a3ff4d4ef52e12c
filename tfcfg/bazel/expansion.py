"""The options that Bazel ends up with for a command line, and which of them override others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from tfcfg.base import MIB, Code, Finding, InputError, Severity, System, did_you_mean, listed
from tfcfg.bazel import syntax
from tfcfg.bazel.reader import MAX_DEPTH, MAX_SIZE, RcFiles, RcLine
from tfcfg.bazel.redaction import HIDDEN, redacted
from tfcfg.bazel.syntax import Role
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.trees import DROPPED_CONFIGS

UNDEFINED_CONFIG = problem("undefined-bazel-config").code

MAX_WORDS = 100_000
"""After expansion. Configs that each name the next one twice double at every step."""

COMMAND_LINE = "command line"

_MAX_FAULTS = 50
_MAX_CANDIDATES = 1000
_PLATFORM_SWITCH = "enable_platform_specific_config"
_TRUTH = {"true": "", "yes": "", "1": "", "false": "no", "no": "no", "0": "no"}

_COMPILER_CHOICE = re.compile(
    r"(?P<choice>--(?:host_)?(?:copt|cxxopt|conlyopt)="
    r"(?:-march=|-mtune=|-mcpu=|-std=|/std:|/arch:|-O(?!bjC)|-D_GLIBCXX_USE_CXX11_ABI=))[\w.+-]{0,400}"
)


class Option(NamedTuple):
    """One option and where it comes from. While configs are being flattened, one word."""

    text: str
    """As Bazel reports it: `--name=value`, `--name` or `--noname`. It may hold a credential."""
    place: str = COMMAND_LINE
    """`file:number` for a person, as in `RcLine`."""
    file: Path | None = None
    number: int = 0
    configs: tuple[str, ...] = ()
    """The configs that led to it, outermost first."""

    @property
    def name(self) -> str:
        """`copt` for `--copt=-O3`, and `stamp` for `--nostamp`."""
        name, equals, _value = self.text[2:].partition("=")
        return name if equals else name.removeprefix("no")

    @property
    def value(self) -> str:
        return self.text.partition("=")[2]

    @property
    def origin(self) -> str:
        """What the user wrote to get it: the outermost config, or else the option itself."""
        configs = [name for name in self.configs if name != "opt"]
        return f"--config={configs[0]}" if configs else self.text


class Expansion(NamedTuple):
    options: tuple[Option, ...]
    """Weakest first. Each `--config` is followed by what it stands for."""
    findings: tuple[Finding, ...]
    """Those of the expansion alone; the files' own are in `RcFiles.findings`."""


def expand(rc: RcFiles, command: str, arguments: Sequence[str] = (), *, os: System) -> Expansion:
    """What `bazel COMMAND ARGUMENTS` means on `os`. Faults become findings, never exceptions."""
    expander = _Expander(rc, command)
    try:
        options = expander.expand(arguments, os)
    except InputError as error:
        return Expansion((), error.findings)
    findings = dict.fromkeys(expander.findings or _repeated_configs(options))
    return Expansion(tuple(options), tuple(findings))


def parse_options(words: Sequence[Option]) -> tuple[list[Option], list[Finding]]:
    """Make options of words that Bazel parses in one go. Targets are left out."""
    options: list[Option] = []
    findings: list[Finding] = []
    end = ""
    for index, role, text in syntax.scan_options([word.text for word in words]):
        word = words[index]
        if role is Role.OPTION:
            options.append(word._replace(text=_canonical(Option(text))))
        elif len(findings) >= _MAX_FAULTS:
            continue
        elif role is Role.UNFINISHED:
            findings.append(
                Code("rc-missing-value").finding(f"{text} needs a value", place=word.place)
            )
        elif role is Role.LOOSE and (word.file or text.startswith("-")):
            findings.append(_stray(word, options[-1] if options else None))
        elif role is Role.END_OF_OPTIONS:
            end = word.place
        elif role is Role.TARGET and word.place != end and _looks_like_an_option(text):
            findings.append(_swallowed(word, end))
    return options, findings


class _Expander:
    """Follows the steps of Bazel's BlazeOptionHandler and ConfigExpander."""

    def __init__(self, rc: RcFiles, command: str) -> None:
        self.findings: list[Finding] = []
        self._rc = rc
        self._command = command
        self._word_count = 0
        self._size = 0
        self._lines: dict[str | None, list[RcLine]] = defaultdict(list)
        for section in syntax.sections_of(command):
            for line in rc.lines:
                if line.command == section:
                    self._lines[line.config].append(line)

    def expand(self, arguments: Sequence[str], os: System) -> list[Option]:
        written: list[Option] = []
        # A value or a `--` reaches across lines, but not into another file or command.
        for _, lines in groupby(self._lines[None], lambda line: (line.command, line.file)):
            written += self._parse([word for line in lines for word in self._words(line, ())])
        written += self._parse([Option(argument) for argument in arguments])

        options = []
        for option in written:
            options.append(option)
            if option.name == "config":
                options += self._parse(list(self._flatten(option.value, option)))

        # Only the last mention of the switch counts, and the platform's config goes right there.
        mentions = [i for i, option in enumerate(options) if option.name == _PLATFORM_SWITCH]
        if mentions and os in self._lines:
            switch, after = options[mentions[-1]], mentions[-1] + 1
            if switch.text == f"--{_PLATFORM_SWITCH}":
                options[after:after] = self._parse(list(self._flatten(os, Option(switch.text))))
        return options

    def _words(self, line: RcLine, configs: tuple[str, ...]) -> list[Option]:
        self._word_count += len(line.words)
        self._size += sum(map(len, line.words))
        if self._size > MAX_SIZE:
            raise _over_limit(f"the options expand to more than {MAX_SIZE // MIB} MiB", line.place)
        if self._word_count > MAX_WORDS:
            raise _over_limit(f"the options expand to more than {MAX_WORDS:,} words", line.place)
        return [Option(word, line.place, line.file, line.number, configs) for word in line.words]

    def _flatten(self, config: str, request: Option) -> Iterator[Option]:
        """The words of a config, each nested `--config=NAME` followed by its own."""
        chain = (*request.configs, config)
        if len(chain) > MAX_DEPTH:
            raise _over_limit(f"configs are nested more than {MAX_DEPTH} deep", request.place)
        if config in request.configs:
            message = f"--config={config} expands to itself, a cycle: {' > '.join(chain)}"
            self._report(Code("rc-config-cycle").finding(message, place=request.place))
            return
        if config not in self._lines:
            self._report_undefined(config, request)
            return
        for line in self._lines[config]:
            for word in self._words(line, chain):
                yield word
                if word.text.startswith("--config="):
                    yield from self._flatten(word.value, word)
                elif word.text == "--config":
                    message = "inside a config, Bazel refuses `--config NAME` as two words"
                    fix = "Write --config=NAME."
                    self._report(
                        Code("rc-missing-value").finding(message, fix=fix, place=word.place)
                    )

    def _parse(self, words: list[Option]) -> list[Option]:
        options, findings = parse_options(words)
        for finding in findings:
            self._report(finding)
        return options

    def _report(self, finding: Finding) -> None:
        if len(self.findings) < _MAX_FAULTS:
            self.findings.append(finding)

    def _report_undefined(self, config: str, request: Option) -> None:
        if len(self.findings) >= _MAX_FAULTS:
            return  # Searching for a hint is slow.
        others = sorted({line.command for line in self._rc.lines if line.config == config})
        hint = did_you_mean(config, filter(None, islice(self._lines, _MAX_CANDIDATES)))
        if others:
            hint = f"It is defined only for {listed(others)}. "
        elif config == "opt":
            hint = "In TensorFlow, `tfcfg write` defines it. "
        elif dropped := DROPPED_CONFIGS.get(config):
            hint = f"TensorFlow dropped it after {dropped.last_seen}. "
        self._report(
            UNDEFINED_CONFIG.finding(
                f"no rc file defines --config={config} for `{self._command}`",
                fix=f"{hint}Remove the option, or add a line `{self._command}:{config} OPTION`.",
                place=request.place,
            )
        )


def _looks_like_an_option(word: str) -> bool:
    """Unlike `-//some:target`, which excludes a target."""
    return word.startswith("--") or word in syntax.SHORT_FLAGS


def _canonical(option: Option) -> str:
    """The spelling that Bazel reports: today's name, and `--nostamp` for `--stamp=false`."""
    name, value = syntax.RENAMED.get(option.name, option.name), option.value
    prefix = _TRUTH.get(value.lower())
    # On a flag that is not known as a switch, 0 and 1 may be numbers.
    is_number = value.isdigit() and not syntax.is_switch(name)
    if prefix is None or is_number or syntax.takes_value(name) or syntax.is_starlark(name):
        return option.text.replace(option.name, name, 1)
    return f"--{prefix}{name}"


def _over_limit(message: str, place: str) -> InputError:
    return Code("over-limit").error(
        f"{message}, which is the limit",
        fix="Look for configs that name other configs more often than they need to.",
        place=place,
    )


def _stray(word: Option, previous: Option | None) -> Finding:
    # The word may be the rest of a header's value, cut off at a space.
    follows_secret = previous and HIDDEN in redacted(f"{previous.text} {word.text}")
    shown = HIDDEN if follows_secret else redacted(word.text)
    outcome = "refuses it" if word.text.startswith("-") else "takes it for a target"
    fix = "Put a value that has a space in double quotes, and targets after `--`."
    if previous and previous.place == word.place and "=" not in previous.text:
        fix = f"If it is the value of {previous.text}, join the two with `=`. {fix}"
    return Code("rc-stray-word").finding(
        f"the stray word `{shown}` is not an option, so Bazel {outcome}", fix=fix, place=word.place
    )


def _swallowed(word: Option, end: str) -> Finding:
    return Code("rc-stray-word").finding(
        f"Bazel takes {word.text.partition('=')[0]} for a target, because of the `--` at {end}",
        fix="Move the line with `--` below the other lines of its command or config.",
        place=word.place,
        severity=Severity.WARNING,
    )


def _repeated_configs(options: list[Option]) -> Iterator[Finding]:
    counts = Counter(option.value for option in options if option.text.startswith("--config="))
    if repeated := [config for config, count in counts.items() if count > 1]:
        yield Code("rc-repeated-config").finding(f"expanded more than once: {listed(repeated)}")


class Override(NamedTuple):
    winner: Option
    only_in_repository_rules: bool = False
    """The loser is an --action_env, which actions still see, and the winner a --repo_env."""


def subject_of(option: Option) -> tuple[str, str] | None:
    """What an option sets, as flag and variable; None if it only adds to a list, like --copt."""
    name = option.name
    if name in syntax.PER_VARIABLE:
        # `--repo_env==NAME` unsets a variable.
        return name, option.value.removeprefix("=").partition("=")[0]
    return None if syntax.accumulates(name) else (name, "")


def find_overrides(options: Sequence[Option]) -> dict[Option, Override]:
    """Each option whose value is not the one that Bazel uses, with the option that beats it.

    The last option on a subject wins. An option that the winner merely repeats has not lost.
    """
    subjects = [subject_of(option) for option in options]
    last = dict(zip(subjects, options, strict=True))
    overrides = {}
    for subject, option in zip(subjects, options, strict=True):
        if subject is None:
            continue
        name, variable = subject
        if last[subject].text != option.text:
            overrides[option] = Override(last[subject])
        elif name == "action_env":
            # Repository rules prefer --repo_env, wherever it stands.
            rival = last.get(("repo_env", variable))
            if rival and rival.value != option.value:
                overrides[option] = Override(rival, only_in_repository_rules=True)
    return overrides


def find_rivals(options: Iterable[Option]) -> dict[Option, Option]:
    """Each compiler flag that a later one cancels, with that one."""
    matches = ((option, _COMPILER_CHOICE.fullmatch(option.text)) for option in options)
    choices = [(match["choice"], option) for option, match in matches if match]
    last = dict(choices)
    return {option: last[choice] for choice, option in choices if last[choice].text != option.text}
