"""Bazel's version. It changes no line, but the older releases refuse most versions."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.findings import Finding, Severity
from tfcfg.base.versions import Span
from tfcfg.host.bazel import bazel_version
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.planning.context import Context
from tfcfg.settings.keys import bazel as keys
from tfcfg.settings.keys import general

NO_BAZEL = problem("bazel-not-installed").code._replace(severity=Severity.WARNING)
BAZEL_OUT_OF_RANGE = problem("bazel-version-mismatch").code


def bazel(context: Context) -> Iterator[Finding]:
    accepted = context.look_up(releases.BAZEL_VERSIONS)
    if context.enabled(general.IGNORE_MAX_BAZEL_VERSION):
        accepted = accepted._replace(last="")
    program = context.program(keys.PATH) if context.get(keys.PATH) else context.bazel
    if not program:
        yield NO_BAZEL.finding(
            "Bazel is not on PATH, and the build will need it",
            fix="Install bazelisk under the name bazel; it fetches the version in .bazelversion. "
            f"Or name a Bazel in {keys.PATH.key}.",
        )
    elif accepted != releases.ALL and context.checkout.is_tensorflow:
        yield from _check_version(context, program, accepted)


def _check_version(context: Context, program: str, accepted: Span) -> Iterator[Finding]:
    found = bazel_version(context.host, program, context.checkout.root)
    if found.answer and not found.version:
        found.answer.checked()
    elif found.version and not accepted.covers(found.version):
        fix = f"Put such a Bazel first on PATH, or name it in {keys.PATH.key}."
        if accepted._replace(last="").covers(found.version):
            fix += f" To try it anyway, set {context.names(general.IGNORE_MAX_BAZEL_VERSION)}."
        yield BAZEL_OUT_OF_RANGE.finding(
            f"TensorFlow {context.release} needs Bazel {accepted}, and this is {found.version}",
            fix=fix,
            place=found.place,
        )
