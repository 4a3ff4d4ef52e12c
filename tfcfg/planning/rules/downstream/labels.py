"""Making a dependency's options mean the same in the workspace around it."""

from __future__ import annotations

import re
from collections.abc import Iterable

import attrs

from tfcfg.base.findings import Code, Finding, Severity
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.vocabulary import PER_VARIABLE
from tfcfg.checkout import Checkout
from tfcfg.settings.keys.downstream import OWN_NAME

NOT_PORTABLE = Code(
    "option-not-portable",
    Severity.WARNING,
    "An option of a dependency's cannot mean the same from the outer workspace.",
)

# The start of a label in TensorFlow's own repository. Its `//external` is no real package.
_OWN_LABEL = rf"(?:@{OWN_NAME}|@{{0,2}})//(?!external:)"
_RELATIVE_PROGRAM = re.compile(r"--(workspace_status_command|run_under)=(?![/@])[^ ]*/")
_ANCHORED_FILTER = re.compile(r"--\w*(per_file_\w+|_filter|_regexp)=(.*,)?[-+]?\^(//|tensorflow)")


def from_outside(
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
    return NOT_PORTABLE.finding(message, fix=fix, place=flag.source)
