"""Whether an interpreter would import this very build."""

import shlex
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tfcfg.base import MIB, Code, Finding, InputError
from tfcfg.base.files import unreadable
from tfcfg.host import Host
from tfcfg.host.installation import find_tensorflow
from tfcfg.knowledge.catalogue import problem
from tfcfg.source import is_workspace
from tfcfg.verify.audit import audit
from tfcfg.verify.fact import Facts, shown
from tfcfg.verify.package import read_package
from tfcfg.verify.sources import Member, Source, is_core, is_in_package, is_library, open_source

_SOURCE_FILES = ("tensorflow.bzl", "BUILD", "core/public/version.h")


class ImportedPackage(NamedTuple):
    python: str
    package: Path | None
    """The folder or module that `import tensorflow` would load."""


def find_imported(python: str, host: Host) -> ImportedPackage:
    found = find_tensorflow(host, host.expand_home(python), from_current_folder=True)
    return ImportedPackage(python, Path(found) if found else None)


def compare_with_installed(source: Source, facts: Facts, imported: ImportedPackage) -> Finding:
    python, found = imported
    wheel = shlex.quote(source.place) if source.kind == "wheel" else "WHEEL"
    install = f"{shlex.quote(python)} -m pip install --force-reinstall --no-deps {wheel}"
    if found is None:
        return Code("imports-no-build").finding(
            f"{python} finds no tensorflow", fix=f"Run: {install}"
        )
    imports = f"{python} would import {found}"
    if _is_source(found):
        message = f"{imports}, which is the source tree"
        return problem("import-from-source-tree").finding(message=message)
    try:
        with open_source(found) as installed:
            if _same_libraries(source, installed):
                return Code("imports-this-build").finding(
                    f"{imports}, which has this build's libraries"
                )
            theirs = audit(read_package(installed, None))
    except InputError as error:
        return Code("imports-no-build").finding(
            f"{imports}, which is not a working TensorFlow",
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
        f"{imports}, which is {what}",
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
    if not {each.size for each in ours} <= {each.size for each in theirs}:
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
