"""Carrying the .bazelrc of a TensorFlow checkout into a workspace that has it as a dependency.

Its options must come first, but which configs are wanted is known only at the end. So
`offer_options` gives them all, and `keep_chosen` drops the rest from the finished plan.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import attrs

from tfcfg.base import Code, Finding, InputError, Severity, did_you_mean
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.reader import RcLine
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import PER_VARIABLE, options_in
from tfcfg.checkout import USER_RC_NAME, Checkout
from tfcfg.knowledge.macros import TENSORFLOW_REPOSITORY
from tfcfg.planning.context import Context, Outcome, Reason
from tfcfg.planning.effect import Draft
from tfcfg.settings import keys

# Configs for TensorFlow's own builders, releases and test runs, by the words in their names.
_CI_CONFIG = re.compile(r"(^|_)(ci|official|rbe|release|resultstore|test|unsupported)(_|$)")
_CI_OPTION = re.compile(r"--(bes_|remote_|google_)")
# They would leave out the outer workspace's own tests.
_TEST_FILTER = re.compile(r"--(test|build)_\w+_filters=")
_OPTIMISED = "--compilation_mode=opt"
_REASON = "From TensorFlow's .bazelrc, which Bazel does not read for a dependency."

# The start of a label in TensorFlow's own repository. Its `//external` is no real package.
_OWN_LABEL = rf"(?:@{TENSORFLOW_REPOSITORY}|@{{0,2}})//(?!external:)"
_RELATIVE_PROGRAM = re.compile(r"--(workspace_status_command|run_under)=(?![/@])[^ ]*/")
_ANCHORED_FILTER = re.compile(r"--\w*(per_file_\w+|_filter|_regexp)=(.*,)?[-+]?\^(//|tensorflow)")


def offer_options(context: Context, dependency: Checkout) -> Iterator[Outcome]:
    rc = dependency.read_rc(without=(USER_RC_NAME,))
    for finding in rc.findings:
        if finding.severity is Severity.ERROR:
            yield attrs.evolve(finding, place=f"{dependency.root}/{finding.place}")
    flags = list(_flags_on(rc.lines, dependency))
    for_ci = _ci_configs(flags, rc.lines)
    yield from (
        flag
        for flag in _without_optimised_mode(flags)
        if not ({flag.config, flag.turns_on} & for_ci or _CI_OPTION.match(flag.option))
        and not _TEST_FILTER.match(flag.option)
    )
    named = context.get(keys.DOWNSTREAM_CONFIGS) or ()
    for name in named:
        if name in for_ci:
            yield _for_ci(name, context.place(keys.DOWNSTREAM_CONFIGS))
        elif name not in rc.configs:
            yield Code("bad-value").finding(
                f"the checkout's .bazelrc has no config {name!r}",
                fix=f"{did_you_mean(name, sorted(rc.configs - for_ci))}See that file for the list.",
                place=context.place(keys.DOWNSTREAM_CONFIGS),
            )


def _without_optimised_mode(flags: Sequence[Flag]) -> list[Flag]:
    """That mode would turn off the user's own assertions, so a step adds it under --config=opt.

    It stays in a config that has no other option, which would otherwise be undefined.
    """
    with_more = {None, *(flag.config for flag in flags if flag.option != _OPTIMISED)}
    return [flag for flag in flags if flag.option != _OPTIMISED or flag.config not in with_more]


def keep_chosen(context: Context, draft: Draft) -> Draft:
    """Keep the carried configs that something asks for, with labels for the outer workspace."""
    own_rc = draft.checkout.read_rc(without=(USER_RC_NAME,))
    offered = [flag for flag in draft.flags if _is_carried(flag)]
    planned = [flag for flag in draft.options if not _is_carried(flag)]
    requests = [*planned, *_flags_on(own_rc.lines, draft.checkout)]
    available = own_rc.configs | {flag.config for flag in draft.options}
    for flag in requests:
        if (name := flag.turns_on) in draft.checkout.configs - available:
            raise InputError(_for_ci(name, flag.source))

    # Bazel turns the system's config on by itself.
    wanted = {
        None,
        context.host.os,
        *(context.get(keys.DOWNSTREAM_CONFIGS) or ()),
        *(flag.turns_on for flag in requests),
    }
    # Otherwise the plan's additions to a config would pass for the whole of it.
    wanted |= {"opt", *(flag.config for flag in planned)}
    chosen = _closure(wanted, _uses(offered))
    kept = [flag for flag in offered if flag.config in chosen]
    repository = context.get(keys.DOWNSTREAM_REPOSITORY) or TENSORFLOW_REPOSITORY
    carried, findings = _from_outside(kept, repository, draft.checkout)
    flags = (*carried, *(flag for flag in draft.flags if not _is_carried(flag)))
    defined = own_rc.configs | {flag.config for flag in carried if flag.config}
    return attrs.evolve(
        draft,
        checkout=attrs.evolve(draft.checkout, configs=defined),
        flags=flags,
        findings=(*draft.findings, *findings),
    )


def _flags_on(lines: Iterable[RcLine], tree: Checkout) -> Iterator[Flag]:
    for line in lines:
        why = Reason(_REASON, keys.DOWNSTREAM_CHECKOUT.key, str(tree.root / line.place))
        for option in options_in(line.words):
            yield why.flag(option, command=line.command, config=line.config)


def _is_carried(flag: Flag) -> bool:
    return flag.setting == keys.DOWNSTREAM_CHECKOUT.key


def _ci_configs(flags: Sequence[Flag], lines: Sequence[RcLine]) -> set[str]:
    """Those named as such, those with servers or lists of targets, and any that use one."""
    names = {line.config for line in lines if "--" in line.words}
    names |= {line.config for line in lines if _CI_CONFIG.search(line.config or "")}
    names |= {flag.config for flag in flags if _CI_OPTION.match(flag.option)}
    users = [(used, user) for user, used in _uses(flags)]
    return {name for name in _closure(names, users) if name}


def _uses(flags: Iterable[Flag]) -> list[tuple[str | None, str]]:
    """Each config, or None for the options that always apply, with one that it turns on."""
    return [(flag.config, used) for flag in flags if (used := flag.turns_on)]


def _closure(
    start: Collection[str | None], steps: Iterable[tuple[str | None, str | None]]
) -> set[str | None]:
    """Every config that some steps lead to from `start`."""
    following: dict[str | None, list[str | None]] = {}
    for config, reached in steps:
        following.setdefault(config, []).append(reached)
    found, waiting = set(start), list(start)
    while waiting:
        new = set(following.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def _for_ci(config: str, place: str | None) -> Finding:
    return Code("bad-value").finding(
        f"--config={config} is for TensorFlow's own CI, and is not carried",
        fix="Remove it, or define a config of that name in this workspace's .bazelrc.",
        place=place,
    )


def _from_outside(
    flags: Iterable[Flag], repository: str, outer: Checkout
) -> tuple[list[Flag], list[Finding]]:
    """The flags with their labels in `@repository`, and a warning for each that is in doubt."""
    uses_workspace = any(outer.read(name) is not None for name in ("WORKSPACE", "WORKSPACE.bazel"))
    module = None if uses_workspace else outer.read("MODULE.bazel")
    carried, findings = [], []
    for flag in flags:
        option = _relabelled(flag.option, f"@{repository}//")
        if reason := _harm_in(option, uses_workspace):
            fix = "If the build needs it, write an equivalent in this workspace's .bazelrc."
            findings.append(_finding(flag, f"is left out: {reason}", fix))
            continue
        carried.append(attrs.evolve(flag, option=option))
        if doubt := _doubt_in(option, module):
            findings.append(_finding(flag, *doubt))
    return carried, findings


def _relabelled(option: str, prefix: str) -> str:
    name, equals, value = option.partition("=")
    name = re.sub(rf"^(--(?:no)?){_OWN_LABEL}", rf"\1{prefix}", name)
    if name == "--deleted_packages":
        value = re.sub(r"(^|,)(?=\w)", r"\1//", value)
    if not _holds_text(name):
        value = re.sub(rf"(^|[,=]){_OWN_LABEL}", rf"\1{prefix}", value)
    return f"{name}{equals}{value}"


def _holds_text(name: str) -> bool:
    """Whether Bazel hands the value on without looking for labels in it."""
    is_variable = name[2:] in PER_VARIABLE and name != "--flag_alias"
    return is_variable or name.endswith(("opt", "_arg", "_filter", "_regexp"))


def _harm_in(option: str, uses_workspace: bool) -> str | None:
    if "%workspace%" in option or _RELATIVE_PROGRAM.match(option):
        return "its path would start from the outer workspace"
    if option in ("--noenable_bzlmod", "--enable_bzlmod=false") and not uses_workspace:
        return "this workspace has only MODULE.bazel"
    return None


def _doubt_in(option: str, module: str | None) -> tuple[str, str] | None:
    """`module` is the text of MODULE.bazel, where that decides which repositories are visible."""
    name, _, value = option.partition("=")
    labels = name if _holds_text(name) else option
    if "//external:" in labels:
        fix = "Declare it there as TensorFlow's WORKSPACE does."
        return "names a target that the outer WORKSPACE file has to bind", fix
    if _ANCHORED_FILTER.match(option):
        fix = "Add a pattern without the ^ to this workspace's .bazelrc."
        return "has a pattern that no longer matches TensorFlow's files", fix
    if name.endswith("_env") and re.match(r"\w+=//", value):
        fix = "If the rule that reads it cannot find it, set it in this workspace's .bazelrc."
        return "seems to hold a label, which tfcfg leaves as it is", fix
    for repository in re.findall(r"@([\w.-]+)//", labels):
        if module and repository != "bazel_tools" and f'"{repository}"' not in module:
            fix = "Make it visible there, with bazel_dep() or use_repo()."
            return f"needs @{repository}, which MODULE.bazel does not mention", fix
    return None


def _finding(flag: Flag, problem: str, fix: str) -> Finding:
    message = f"{flag.section} {redacted(flag.option)} {problem}"
    return Code("option-not-portable").finding(message, fix=fix, place=flag.source)
