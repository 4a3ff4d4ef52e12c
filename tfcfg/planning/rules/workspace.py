"""The workspace itself: its release, its Bazel, and its import of the generated file."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tfcfg.base import Code, Finding, Severity, Span, Version, errors_in
from tfcfg.base.writer import Absent, File
from tfcfg.checkout import RC_NAME
from tfcfg.host.tools import bazel_version
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.trees import relative_at
from tfcfg.planning.context import Context, Outcome
from tfcfg.settings import keys

NO_BAZEL = problem("bazel-not-installed").code
BAZEL_OUT_OF_RANGE = problem("bazel-version-mismatch").code

_IMPORT = f"import %workspace%/{RC_NAME}"
_ANY_IMPORT = re.compile(rf"(?m)^[ \t]*(try-)?import[ \t].*{re.escape(RC_NAME)}.*\n?")
_MAKEFILE_DOWNLOADS = "tensorflow/contrib/makefile/downloads"


def workspace(context: Context) -> Iterator[Outcome]:
    checkout = context.checkout
    yield from _check_release(context)
    # Bazel reads bytes, so that an rc file that PowerShell's `>` wrote has no effect at all.
    codes = ("not-utf8", "rc-byte-order-mark")
    misread = [finding for finding in checkout.read_rc().findings if finding.code in codes]
    yield from misread
    if errors_in(misread):
        return
    if checkout.is_tensorflow and context.has(releases.ROOT_RC_NEEDS_IMPORT):
        yield File(checkout.root / ".bazelrc", _importing(checkout.read(".bazelrc") or ""))
    elif not checkout.imports_output:
        yield Code("not-imported").lost_choice(
            f"this workspace's .bazelrc does not import {RC_NAME}, so Bazel will not read it",
            fix=f"Add this line to .bazelrc: try-{_IMPORT}",
        )
    if not checkout.is_tensorflow and (relative := relative_at(checkout.root)):
        yield Code("related-project").finding(
            f"this is a checkout of {relative.name}, which will get TensorFlow's options",
            fix=f"{relative.own_way} Check the result with `tfcfg explain`.",
        )
    if checkout.is_tensorflow:
        yield from _stray_build_files(checkout.root)


def _check_release(context: Context) -> Iterator[Finding]:
    named = context.get(keys.TENSORFLOW)
    if named and not context.release.starts_with(Version.parse(named)):
        yield Code("release-mismatch").lost_choice(
            f"the settings name TensorFlow {named}, but this is {context.release}, which counts",
            place=context.place(keys.TENSORFLOW),
        )
    if not context.has(releases.NOT_NEWER_THAN_TFCFG):
        yield Code("release-too-new").finding(
            f"TensorFlow {context.release} is newer than tfcfg knows; "
            f"using the rules of {releases.NEWEST}"
        )


def _importing(root_rc: str) -> str:
    """The user's lines, then the import: last, so that it wins, and wherever the tree moves."""
    line_end = "\r\n" if "\r\n" in root_rc else "\n"
    kept = _ANY_IMPORT.sub("", root_rc)
    if kept and not kept.endswith("\n"):
        kept += line_end
    if kept.rstrip("\r\n").endswith("\\") and not kept.endswith(line_end * 2):
        kept += line_end
    return kept + _IMPORT + line_end


def _stray_build_files(root: Path) -> Iterator[Absent]:
    """The Makefile build downloads projects whose BUILD files Bazel would take for packages."""
    for folder, _, names in sorted(os.walk(root / _MAKEFILE_DOWNLOADS)):
        yield from (Absent(Path(folder, name)) for name in sorted(names) if name.endswith("BUILD"))


def bazel(context: Context) -> Iterator[Finding]:
    accepted = context.look_up(releases.BAZEL_VERSIONS)
    if context.enabled(keys.BAZEL_IGNORE_MAX_VERSION):
        accepted = accepted._replace(last="")
    program = context.program(keys.BAZEL_PATH) if context.get(keys.BAZEL_PATH) else context.bazel
    if not program:
        yield NO_BAZEL.finding(
            "Bazel is not on PATH, and the build will need it",
            fix="Install bazelisk under the name bazel; it fetches the version in .bazelversion. "
            "Or name a Bazel in bazel.path.",
            severity=Severity.WARNING,
        )
    elif accepted != releases.ALL and context.checkout.is_tensorflow:
        yield from _check_version(context, program, accepted)


def _check_version(context: Context, program: str, accepted: Span) -> Iterator[Finding]:
    found = bazel_version(context.host, program, context.checkout.root)
    if found.answer and not found.version:
        found.answer.checked()
    elif found.version and not accepted.covers(found.version):
        fix = "Put such a Bazel first on PATH, or name it in bazel.path."
        if accepted._replace(last="").covers(found.version):
            fix += f" To try it anyway, set {context.names(keys.BAZEL_IGNORE_MAX_VERSION)}."
        yield BAZEL_OUT_OF_RANGE.finding(
            f"TensorFlow {context.release} needs Bazel {accepted}, and this is {found.version}",
            fix=fix,
            place=found.place,
        )
