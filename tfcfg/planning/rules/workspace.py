"""The workspace itself: its release, its Bazel, and its import of the generated file."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tfcfg.base import Code, Finding, Severity, Span, System, Version, errors_in
from tfcfg.base.tables import tables_beside
from tfcfg.base.writer import Absent, File, with_lines
from tfcfg.checkout import RC_NAME, read_bazel_version
from tfcfg.host.tools import bazel_version
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.release_table import BuildTool, nearest_tested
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
    yield from () if checkout.source else _unused_source(context)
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


def _unused_source(context: Context) -> Iterator[Finding]:
    """A file from `recommend` has a source, and may be put into a checkout of that very release."""
    code, ref = Code("source-not-used"), context.peek(keys.SOURCE_REF)
    message = f"is not used, since this folder is a workspace of TensorFlow {context.release}"
    if context.peek(keys.SOURCE_PATCHES):
        yield code.lost_choice(
            f"source.patches {message}", place=context.place(keys.SOURCE_PATCHES)
        )
    elif ref and not re.match(rf"[vr]{re.escape(str(context.release.series))}\b", ref):
        yield code.finding(f"source {message}", place=context.place(keys.SOURCE_REF))


def _importing(root_rc: str) -> str:
    """The user's lines, then the import: last, so that it wins, and wherever the tree moves."""
    kept = _ANY_IMPORT.sub("", root_rc)
    is_continued = re.search(r"\\(\r?\n)?\Z", kept)  # An empty line ends that.
    return with_lines(kept, *([""] if is_continued else []), _IMPORT)


def _stray_build_files(root: Path) -> Iterator[Absent]:
    """The Makefile build downloads projects whose BUILD files Bazel would take for packages."""
    for folder, _, names in sorted(os.walk(root / _MAKEFILE_DOWNLOADS)):
        yield from (Absent(Path(folder, name)) for name in sorted(names) if name.endswith("BUILD"))


def bazel(context: Context) -> Iterator[Finding]:
    accepted = context.look_up(releases.BAZEL_VERSIONS)
    if context.enabled(keys.BAZEL_IGNORE_MAX_VERSION):
        accepted = accepted._replace(last="")
    program = context.bazel
    if context.get(keys.BAZEL_PATH) and not program:
        program = context.program(keys.BAZEL_PATH, advice=how_to_get_bazel(context))
    if not program:
        message = "Bazel is not on PATH, and the build will need it"
        yield NO_BAZEL.finding(message, fix=how_to_get_bazel(context), severity=Severity.WARNING)
    elif accepted != releases.ALL and context.checkout.is_tensorflow:
        yield from _check_version(context, program, accepted)


def _check_version(context: Context, program: str, accepted: Span) -> Iterator[Finding]:
    found = bazel_version(context.host, program, context.checkout.root)
    if found.answer and not found.version:
        found.answer.checked()
    elif found.version and not accepted.covers(found.version):
        fix = how_to_get_bazel(context)
        if accepted._replace(last="").covers(found.version):
            fix += f"\nTo try this one anyway, set {context.names(keys.BAZEL_IGNORE_MAX_VERSION)}."
        yield BAZEL_OUT_OF_RANGE.finding(
            f"TensorFlow {context.release} needs Bazel {accepted}, and this is {found.version}",
            fix=fix,
            place=found.place,
        )


def how_to_get_bazel(context: Context) -> str:
    """The command for the tree's own version, or else the tested one, on this system."""
    tables, host, checkout = tables_beside(__file__), context.host, context.checkout
    release = context.release if checkout.sources.is_tensorflow else Version.parse(releases.NEWEST)
    rows = (nearest_tested(release, system) for system in (host.os, System.LINUX))
    tested = next(row for row in rows if row.build_tool == BuildTool.BAZEL).build_tool_versions
    version = read_bazel_version(checkout.root) or Version.parse(tested.last)
    published = tables["platforms"].get(f"{host.os} {host.arch}", {})
    platform = next((name for name, first in published.items() if Span(first).covers(version)), "")
    is_windows = host.os == System.WINDOWS
    if not platform:
        way = "unpublished"
    elif context.bazel and bazel_version(host, context.bazel, checkout.root).bazelisk_label:
        way = "bazelisk on windows" if is_windows else "bazelisk"
    elif is_windows:
        way = "windows"
    else:
        way = "wget" if host.which("wget") and not host.which("curl") else "curl"
    url = tables["url"].format(version=version, platform=platform)
    text: str = tables["advice"][way]
    return text.format(version=version, url=url, folder=f"~/.local/bazel-{version}")
