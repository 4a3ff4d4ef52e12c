"""Which option overrides which, and which compiler flag cancels which."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tfcfg.bazel.expansion import Option
from tfcfg.bazel.syntax import PER_VARIABLE, accumulates

_COMPILER_CHOICE = re.compile(
    r"(?P<choice>--(?:host_)?(?:copt|cxxopt|conlyopt)="
    r"(?:-march=|-mtune=|-mcpu=|-std=|/std:|/arch:|-O|-D_GLIBCXX_USE_CXX11_ABI=))[\w.+-]{0,400}"
)


class Override(NamedTuple):
    winner: Option
    only_in_repository_rules: bool = False
    """The loser is an --action_env, which actions still see, and the winner a --repo_env."""


def subject_of(option: Option) -> tuple[str, str] | None:
    """What an option sets, as flag and variable; None if it only adds to a list, like --copt."""
    name = option.name
    if name in PER_VARIABLE:
        # `--repo_env==NAME` unsets a variable.
        return name, option.value.removeprefix("=").partition("=")[0]
    return None if accumulates(name) else (name, "")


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
