"""Dependencies taken from the system."""

import re
from collections.abc import Iterator

from tfcfg.base.findings import Code, Finding, Severity, did_you_mean
from tfcfg.knowledge import releases
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings import keys

_LIST_FILE = "third_party/systemlibs/syslibs_configure.bzl"


def system_libs(context: Context) -> Iterator[Outcome]:
    if context.has(releases.STRIPS_ALWAYS):
        yield context.because("This release strips every binary.").flag("--strip=always")
    names = context.get(keys.SYSTEM_LIBS)
    if names:
        yield from _unknown_names(context, names)
    reason = "These libraries come from the system, and are not built."
    if context.host.arch == "s390x" and context.has(releases.S390X_NEEDS_SYSTEM_SSL):
        if "boringssl" not in (names or ()):
            names = (*(names or ()), "boringssl")
            reason += " BoringSSL does not build on s390x."
    if names is not None:
        why = context.because(reason, keys.SYSTEM_LIBS)
        yield why.action_env("TF_SYSTEM_LIBS", ",".join(sorted(names)))
    for setting in (
        keys.SYSTEM_PATHS_PREFIX,
        keys.SYSTEM_PATHS_LIB,
        keys.SYSTEM_PATHS_INCLUDE,
        keys.SYSTEM_PATHS_PROTOBUF_INCLUDE,
    ):
        if (folder := context.get(setting)) is not None:
            why = context.because("Where system libraries are looked for.", setting)
            yield why.flag(f"--define={setting.variables[0].name}={folder}")


def _unknown_names(context: Context, names: tuple[str, ...]) -> Iterator[Finding]:
    listing = re.search(r"(?m)^VALID_LIBS *= *\[([^\]]*)", context.checkout.read(_LIST_FILE) or "")
    valid = re.findall(r"""["']([\w.-]+)["']""", re.sub("#.*", "", listing[1])) if listing else []
    assignment = context.assignment(keys.SYSTEM_LIBS)
    for name in names:
        if valid and assignment and name not in valid:
            yield Code("unknown-system-lib").finding(
                f"{name} is not in this tree's VALID_LIBS, so the build will stop at its start",
                fix=f"{did_you_mean(name, valid)}The list is in {_LIST_FILE}.",
                place=assignment.source,
                settings={keys.SYSTEM_LIBS.key: [known for known in names if known in valid]},
                # Upstream's script passes its variable on unchecked.
                severity=Severity.WARNING if assignment.variable else None,
            )
