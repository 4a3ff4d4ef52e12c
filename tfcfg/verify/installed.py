"""What pip makes of a wheel: whether it is the build that gets imported, and whether its ops fit.

TensorFlow's C++ interface changes with each minor release, so an op loads into only one of them.
"""

import re
import shlex
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfcfg.base import MIB, Code, Finding, InputError, Version, listed
from tfcfg.base.files import unreadable
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.release_table import known_releases
from tfcfg.source import is_workspace
from tfcfg.verify.audit import audit, built_against
from tfcfg.verify.fact import Facts, shown
from tfcfg.verify.package import Package, read_package
from tfcfg.verify.sources import Member, Source, is_core, is_in_package, is_library, open_source

_SOURCE_FILES = ("tensorflow.bzl", "BUILD", "core/public/version.h")
_TENSORFLOW = r"(intel-)?(tensorflow|tf-nightly)(-(cpu|cpu-aws|gpu|rocm|macos|aarch64|intel))?"
_MOST_PATCHES = 10
_NO_BUILD = Code("imports-no-build")


def compare_with_installed(source: Source, facts: Facts, python: str, found: str | None) -> Finding:
    """`found` is the folder or module that the interpreter would load for `import tensorflow`."""
    wheel = shlex.quote(source.place) if source.kind == "wheel" else "WHEEL"
    install = f"{shlex.quote(python)} -m pip install --force-reinstall --no-deps {wheel}"
    if found is None:
        return _NO_BUILD.finding(f"{python} finds no tensorflow", fix=f"Run: {install}")
    imports = f"{python} would import {found}, which"
    if _is_source(Path(found)):
        return problem("import-from-source-tree").finding(message=f"{imports} is the source tree")
    try:
        with open_source(Path(found)) as installed:
            if _same_libraries(source, installed):
                return Code("imports-this-build").finding(f"{imports} has this build's libraries")
            theirs = audit(read_package(installed, None))
    except InputError as error:
        return _NO_BUILD.finding(
            f"{imports} is not a working TensorFlow",
            evidence=error.findings[0].message,
            fix=f"If it is a file or folder of your own, rename it. Otherwise run: {install}",
        )
    return _other_build(imports, facts, theirs, install)


def _is_source(package: Path) -> bool:
    if any((package / name).is_file() for name in _SOURCE_FILES):
        return True
    # Bazel unpacks wheels into workspaces too, and those keep their record.
    return is_workspace(package.parent) and not any(package.parent.glob("*.dist-info"))


def _other_build(imports: str, ours: Facts, theirs: Facts, install: str) -> Finding:
    differences = []
    for name in ("mkl", "cuda", "baseline_isa", "cxx11_abi", "compiler"):
        here, there = getattr(ours, name).value, getattr(theirs, name).value
        if None not in (here, there) and here != there:
            differences.append(f"{name}: {shown(there)} there, {shown(here)} here")
    release = theirs.release.value
    if release and release == ours.release.value:
        what = f"another build of the same version, {release}"
        cause = "pip skips a wheel whose name and version are already installed. "
    else:
        what, cause = f"another build, of {release or 'an unknown release'}", ""
    return Code("imports-other-build").finding(
        f"{imports} is {what}",
        evidence="\n".join(differences) or None,
        fix=f"{cause}Uninstall every TensorFlow package, then run:\n{install}",
    )


def _same_libraries(source: Source, installed: Source) -> bool:
    """Compare by content, since a library may have been renamed. Sizes settle most cases."""
    ours = source.members
    if source.lib is None:
        # A wheel may hold libraries that are installed beside the package, such as MKL's.
        ours = [each for each in ours if is_core(each.name) or is_in_package(each.name)]
    elif source.kind != "library":
        ours = [each for each in ours if is_library(each.name)]
    theirs = [each for each in installed.members if is_library(each.name)]
    if not ours or not {each.size for each in ours} <= {each.size for each in theirs}:
        return False
    checksum = cache(_checksum)
    return all(
        any(other.size == each.size and checksum(other) == checksum(each) for other in theirs)
        for each in ours
    )


def _checksum(member: Member) -> int:
    if member.crc is not None:
        return member.crc
    crc = 0
    try:
        with member.open() as stream:
            while chunk := stream.read(MIB):
                crc = zlib.crc32(chunk, crc)
    except OSError as error:
        raise unreadable(error, member.name) from error
    return crc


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
            if re.fullmatch(_TENSORFLOW, canonicalize_name(requirement.name)):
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
