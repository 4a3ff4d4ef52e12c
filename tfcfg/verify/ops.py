"""A wheel of custom ops: which TensorFlow it was built against, and whether it requires that one.

TensorFlow's C++ interface changes with each minor release, so an op loads into only one of them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement

from tfcfg.base import Code, Finding, Version, listed
from tfcfg.knowledge.release_table import known_releases, release_of
from tfcfg.verify.fact import Fact, unknown
from tfcfg.verify.package import Library, Package

_TENSORFLOW = r"(intel-)?(tensorflow|tf-nightly)(-(cpu|cpu-aws|gpu|rocm|macos|aarch64|intel))?"
_MOST_PATCHES = 10


def built_against(ops: list[Library]) -> tuple[Fact[str], list[Version]]:
    """The release as a fact, and each minor release that the ops may be for."""
    if recorded := {op.built_against: op.name for op in ops if op.built_against}:
        release = min(recorded)
        fact = Fact(release, f"{recorded[release]} records that it was built against {release}")
        return fact, sorted({Version.parse(each).series for each in recorded})
    # An op that names several has a copy of its own, and does not say which is TensorFlow's.
    abseils = sorted({each for op in ops if len(op.abseils) == 1 for each in op.abseils})
    if not abseils:
        return unknown("no op names a release, or one version of Abseil"), []
    series = [each for each in sorted(known_releases()) if release_of(each).abseil in abseils]
    releases = f"TensorFlow {listed(series)}" if series else "no known release"
    evidence = f"the ops call Abseil {listed(abseils)}, as in the published wheels of {releases}"
    return Fact(str(series[0]) if len(series) == 1 else None, evidence), series


def compare_with_requirement(package: Package, installed: Version | None) -> Finding:
    """Python code may choose among ops for several releases, so one that fits is enough."""
    release, series = built_against(package.ops)
    required = list(_requirements(package))
    built = f"the ops were built against TensorFlow {listed(series, 'or')}"
    wanted = f"the wheel requires {listed(required or ['no TensorFlow'], 'or')}"
    pin = f"tensorflow=={series[0]}.*" if len(series) == 1 else "just the minor release of its ops"
    fix = f"Require and install {pin}, or build the ops against the release that you need."
    allowed = {each for each in (*known_releases(), *series) if _allows(required, each)}
    # A release that tfcfg does not know yet may have kept the Abseil of the newest.
    is_recorded = any(op.built_against for op in package.ops)
    if not series or (required and not (allowed or is_recorded) and known_releases()[0] in series):
        code, fix = Code("op-release-unknown"), ""
        message = f"{wanted}, and the ops do not tell which release they need"
    elif installed and installed.series not in series:
        code, message = Code("op-for-other-release"), f"{built}, but {installed} is installed"
    elif required and allowed.isdisjoint(series):
        code, message = Code("op-for-other-release"), f"{built}, but {wanted}"
    elif not required or (any(op.abseils for op in package.ops) and allowed.difference(series)):
        code = Code("op-requirement-loose")
        message = f"{built}, but {wanted}, so its users may have another release"
    else:
        code = Code("op-requirement-fits") if release.value else Code("op-release-unknown")
        message, fix = f"{built}, and {wanted}", ""
    return code.finding(message, evidence=release.evidence, fix=fix)


def _requirements(package: Package) -> Iterator[Requirement]:
    """Whatever their markers, since the wheel's extras and its users' systems are not known."""
    metadata = "\n".join(text for name, text in package.texts if name == "METADATA")
    for line in re.findall(r"(?mi)^Requires-Dist:([^;\n]+)", metadata):
        with suppress(InvalidRequirement):
            requirement = Requirement(line.strip())
            if re.fullmatch(_TENSORFLOW, re.sub(r"[_.]", "-", requirement.name.lower())):
                yield requirement


def _allows(required: list[Requirement], series: Version) -> bool:
    usual = [f"{series}.{patch}" for patch in range(_MOST_PATCHES)]
    for each in required:
        # A pin may name a nightly or a release candidate, which is none of the usual versions.
        named = [limit.version for limit in each.specifier if limit.operator == "=="]
        ours = [text for text in named if text.startswith(f"{series}.") and "*" not in text]
        if any(each.specifier.filter([*usual, *ours], prereleases=True)):
            return True
    return False
