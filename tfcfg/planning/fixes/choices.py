"""Traps in which a choice does not reach the rule that should read it."""

from collections.abc import Iterator

import attrs

from tfcfg.base import Finding, System, listed
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import Option, find_overrides
from tfcfg.bazel.redaction import redacted
from tfcfg.checkout import USER_RC_NAME
from tfcfg.knowledge import releases
from tfcfg.knowledge.bazel import HIDES_ACTION_ENV_FROM_REPOSITORIES
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, Withdrawn, assigned_value
from tfcfg.planning.fixes.model import Repair
from tfcfg.planning.resolution import python_of, selected_python
from tfcfg.planning.resolution.gpu import cuda_of
from tfcfg.planning.resolution.toolchains import is_choice
from tfcfg.planning.rules import python as rules
from tfcfg.settings import keys

# The first has a fix of its own, and the second is written as it is.
_LEFT_ALONE = (keys.CUDA_CAPABILITIES.key, keys.EXTRA_LINES.key)

_MACOS_VARIABLE = "MACOSX_DEPLOYMENT_TARGET"
_WHEEL_RULE = "tensorflow/tools/pip_package/utils/tf_wheel.bzl"
_OLDEST_MACOS = "12.0"  # That of the trees' release_macos_arm64.


def keep_choices(_context: Context, effect: Effect) -> Repair | None:
    if not (lost := _lost_to_configs(effect)):
        return None
    restated = [_restated(flag, winner) for flag, winner in lost.items()]
    # A config that an extra line or a later rc file turns on comes after those lines too.
    for flag, winner in _lost_to_configs(effect.with_flags(*restated)).items():
        is_on_command = any(f"--config={n}" in effect.draft.command_line for n in winner.configs)
        later = attrs.evolve(flag, config=winner.configs[-1] if is_on_command else "opt")
        restated = [later if each == flag else each for each in restated]
    required = [flag for flag in restated if not _is_upstreams(flag)]
    if (choice := next(filter(_is_upstreams, lost), None)) is None:
        return Repair(required=required)
    winner = lost[choice]
    trap = (
        f"{choice.setting} gives {redacted(choice.option)}, but {winner.place}, under "
        f"--config={winner.configs[-1]}, overrides it with {redacted(winner.text)}"
    )
    return Repair([*filter(_is_upstreams, restated)], trap, choice.source, required=required)


def _lost_to_configs(effect: Effect) -> dict[Flag, Option]:
    """Each flag of the user's choice that loses, with the option of a tree's config that wins."""
    lost = {}
    for loser, (winner, _) in find_overrides(effect.options).items():
        flag = effect.flag_of(loser)
        if flag and is_choice(flag) and flag.setting and flag.setting not in _LEFT_ALONE:
            if winner.configs and not effect.flag_of(winner):
                lost[flag] = winner
    return lost


def _restated(flag: Flag, winner: Option) -> Flag:
    option = flag.option
    if winner.name == "repo_env":  # It beats an --action_env, wherever that stands.
        option = option.replace("--action_env=", "--repo_env=", 1)
    reason = "Repeats a choice after the config of the tree that replaces it."
    return attrs.evolve(flag, option=option, config=None, reason=reason)


def _is_upstreams(flag: Flag) -> bool:
    setting = keys.SETTINGS.get(flag.setting or "")
    return bool(setting and setting.variables)


def hermetic_python(context: Context, effect: Effect) -> Repair | None:
    if not context.has(releases.HERMETIC_PYTHON) or _option_decides_python(context, effect):
        return None
    python = python_of(context, effect)
    if not (python.path and (version := rules.version_of_program(context, python.path.value))):
        return None
    # A version that the shell names is a choice too, and the more direct one.
    exported = rules.exported_version(context)
    if not rules.has_lock(context, exported[1] if exported else version):
        return None
    if exported:
        why = context.because(f"The Python that ${exported[0]} named.", keys.PYTHON_VERSION)
        return Repair([why.flag(rules.selecting(context, exported[1]))], trap=None)
    why = context.because("Bazel downloads the interpreter's version of Python.", keys.PYTHON_PATH)
    own, picked = str(version), python.version and python.version.value
    trap = (
        f"the wheel will be for Python {picked}, though the interpreter is Python {own}: "
        "this release downloads its own, and does not go by PYTHON_BIN_PATH"
    )
    place = context.place(keys.PYTHON_PATH) or python.path.value
    flag = why.flag(rules.selecting(context, own))
    return Repair([flag], None if picked in (None, own) else trap, place)


def _option_decides_python(context: Context, effect: Effect) -> bool:
    """A config of the tree may select one, but not over an interpreter that the user chose."""
    selected = selected_python(context, effect)
    if not selected or selected.is_chosen or selected.source.startswith(USER_RC_NAME):
        return bool(selected)
    in_config = any(option.place == selected.source and option.configs for option in effect.options)
    return not (in_config and context.was_read(keys.PYTHON_PATH))


def settled_by_options(context: Context, effect: Effect) -> Iterator[Withdrawn | Finding]:
    """A rule warns that no setting makes a choice, which an option for Bazel may make too."""
    for finding in effect.draft.findings:
        if finding.code == rules.NO_PYTHON_LOCK.name and not context.peek(keys.PYTHON_VERSION):
            if _option_decides_python(context, effect):
                yield Withdrawn(finding)
        elif finding.code == "default-capabilities" and (gpu := cuda_of(context, effect)):
            if built := gpu.capabilities:
                yield Withdrawn(finding)
                names = listed(built.value)
                message = f"no compute capabilities were chosen, so the build is for {names}"
                yield from () if built.is_chosen else [attrs.evolve(finding, message=message)]


def repo_env(context: Context, effect: Effect) -> Repair | None:
    bazel = effect.pinned_bazel
    if bazel and not HIDES_ACTION_ENV_FROM_REPOSITORIES.covers(bazel):
        return None
    # Of the workspaces that pin no Bazel, only one of the user's own may meet Bazel 9.
    if not bazel and (context.checkout.is_tensorflow or context.repo_env != "--repo_env"):
        return None
    reason = "Bazel 9 shows repository rules only --repo_env."
    hidden = {}
    for flag in effect.draft.flags:
        name, _, assignment = flag.option.partition("=")
        # A bare name needs no copy, and as --repo_env it would crash Bazel 9.0 if it is not set.
        variable, has_value, _ = assignment.partition("=")
        if name == "--action_env" and has_value and not effect.last("repo_env", variable):
            hidden[variable] = attrs.evolve(flag, option=f"--repo_env={assignment}", reason=reason)
    if not hidden:
        return None
    names = listed(hidden, "or")
    trap = f"Bazel {bazel} keeps --action_env from repository rules, which will not see {names}"
    return Repair([*hidden.values()], trap if bazel else None, ".bazelversion")


def macos_wheel_tag(context: Context, effect: Effect) -> Repair | None:
    rule = context.checkout.read(_WHEEL_RULE) if context.host.os == System.MACOS else None
    if _MACOS_VARIABLE not in (rule or ""):
        return None
    compiled_for = effect.value("macos_minimum_os")
    why = context.because("The oldest macOS that the wheel is for, which its tag must name.")
    if tagged := assigned_value(effect.repository_option(_MACOS_VARIABLE)):
        # Without this option, Bazel compiles for the version of the SDK, whatever the tag says.
        return None if compiled_for else Repair([why.flag(f"--macos_minimum_os={tagged}")])
    exported = context.host.environ.get(_MACOS_VARIABLE)
    oldest = compiled_for or exported or _OLDEST_MACOS
    # A tag has two numbers, and from macOS 11 pip accepts only 0 as the second.
    major, minor, *_ = [*oldest.split("."), "0"]
    flags = [why.flag(f"--repo_env={_MACOS_VARIABLE}={major}.{minor if major == '10' else 0}")]
    if not compiled_for:
        flags.append(why.flag(f"--macos_minimum_os={oldest}"))
    trap = "the wheel's platform tag will have no version of macOS, so pip will refuse the wheel"
    return Repair(flags, None if exported else trap)
