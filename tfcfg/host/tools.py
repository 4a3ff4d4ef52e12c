"""Telling which compiler or Bazel a program is. Nothing is downloaded."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tfcfg.base import MIB, InputError, Version
from tfcfg.host import Completed, Host
from tfcfg.knowledge.compilers import Family

# Clang comes first, since it defines GCC's macros too.
_VERSION_MACROS = {
    Family.CLANG: ("__clang_major__", "__clang_minor__", "__clang_patchlevel__"),
    Family.GCC: ("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"),
}
# GCC starts with the name that it was called by, such as cc or x86_64-linux-gnu-g++-12.
_GCC_BANNER = r"\s*\S*\b(g?cc\b|[gc]\+\+)|.*\(GCC\)"

# Bazelisk is a few megabytes, and Bazel itself about fifty.
_LARGEST_LAUNCHER = 20 * MIB
_TIME_LIMIT = 300.0  # On a busy machine, Bazel may take minutes to unpack itself.


class InstalledCompiler(NamedTuple):
    path: str
    family: Family | None
    """None if the program is not a known compiler."""
    version: Version | None


def identify_compiler(host: Host, path: str) -> InstalledCompiler:
    """Its macros decide, since a name or a banner can be a vendor's own."""
    if PureWindowsPath(path).stem.lower() == "cl":  # It takes neither of the options below.
        return InstalledCompiler(path, Family.MSVC, None)
    if identity := identity_in(print_macros(host, path)):
        return InstalledCompiler(path, *identity)
    # clang-cl and some wrappers print no macros.
    banner = host.run([path, "--version"]).checked().stdout
    if "clang version" in banner:
        return InstalledCompiler(path, Family.CLANG, Version.search(banner, after="clang version "))
    if re.match(_GCC_BANNER, banner):
        return InstalledCompiler(path, Family.GCC, Version.search(banner, after=r"\) "))
    return InstalledCompiler(path, None, None)


def print_macros(host: Host, path: str, flags: Sequence[str] = ()) -> Completed:
    """Have GCC or Clang print the macros that it predefines under these flags."""
    return host.run([path, *flags, "-dM", "-E", "-x", "c", "-"])


def macros_in(printed: Completed) -> Mapping[str, str]:
    return dict(re.findall(r"(?m)^#define (\w+) ?(.*)$", printed.stdout))


def identity_in(printed: Completed) -> tuple[Family, Version] | None:
    """The compiler that has printed these macros."""
    macros = macros_in(printed)
    for family, names in _VERSION_MACROS.items():
        if parts := [int(macros[name]) for name in names if macros.get(name, "").isdecimal()]:
            return family, Version(parts)
    return None


class BazelVersion(NamedTuple):
    version: Version | None
    place: str | None
    """The program or, for Bazelisk, the file or variable that chooses the version."""
    bazelisk_label: str | None = None
    """What Bazelisk is told to fetch, such as `7.4.1` or `latest`. None for Bazel itself."""
    answer: Completed | None = None
    """What Bazel itself said."""


def find_bazel(host: Host) -> str | None:
    return host.which("bazel") or host.which("bazelisk")


@lru_cache(maxsize=8)  # `_ask` runs Bazel in another environment, whose answers no host keeps.
def bazel_version(host: Host, program: str, workspace: Path) -> BazelVersion:
    if _is_bazelisk(host, program):
        label, place = _bazelisk_choice(host, workspace)
        number = re.fullmatch(r"(?:[\w-]+/)?([0-9]{1,9}(?:\.[0-9]{1,9})*)(?:[.r-].*)?", label)
        return BazelVersion(Version.parse(number[1]) if number else None, place, label)
    try:
        answer = _ask(host, program, workspace)
    except InputError as error:
        if isinstance(error.__cause__, OSError):  # It cannot even be started.
            raise
        # A late answer only leaves the version unknown.
        answer = Completed((program,), 0, "", error.findings[0].message)
    version = Version.search(answer.stdout, after=r"(?m)^(?:bazel|Build label:) ")
    return BazelVersion(version, program, answer=answer)


def _is_bazelisk(host: Host, program: str) -> bool:
    """It is not run to find out, since even `--version` makes it download."""
    if "bazelisk" in os.path.basename(program) + os.path.basename(host.real_path(program)):
        return True
    content = host.read_bytes(program, limit=_LARGEST_LAUNCHER) or b""
    # The wrapper in Bazel's own packages recommends Bazelisk, but runs bazel-real.
    return b"bazelisk" in content.lower() and b"bazel-real" not in content


def _bazelisk_choice(host: Host, workspace: Path) -> tuple[str, str | None]:
    """The version's label and where it is set, in the order of Bazelisk's README."""
    if chosen := _bazelisk_setting(host, workspace, "USE_BAZEL_VERSION"):
        return chosen
    if pinned := (host.read_text(str(workspace / ".bazelversion")) or "").split():
        return pinned[0], ".bazelversion"
    label, place = _bazelisk_setting(host, workspace, "USE_BAZEL_FALLBACK_VERSION") or ("", None)
    return label.rpartition(":")[2] or "latest", place


def _bazelisk_setting(host: Host, workspace: Path, name: str) -> tuple[str, str] | None:
    if value := host.environ.get(name):
        return value, f"${name}"
    for folder in filter(None, (str(workspace), host.home_folder())):
        path = os.path.join(folder, ".bazeliskrc")
        text = host.read_text(path) or ""
        if values := re.findall(rf"(?m)^[ \t]*{name}[ \t]*=[ \t]*(\S+)", text):
            return values[-1], path
    return None


def _ask(host: Host, program: str, workspace: Path) -> Completed:
    # A version manager's shim may hide a Bazelisk, which this leaves nowhere to download from.
    offline = host.with_environ({**host.environ, "BAZELISK_BASE_URL": f"file://{os.devnull}"})
    answer = offline.run([program, "--version"], cwd=str(workspace), limit=_TIME_LIMIT)
    if not answer.status or "--version" not in answer.stderr:
        return answer
    # The oldest versions lack that option, and unpack themselves before they answer. They do so
    # once, in their usual place. The output base is new, since --batch stops the server of its own.
    with TemporaryDirectory() as scratch:
        argv = [program, "--batch", f"--output_base={scratch}/base", "version"]
        return offline.run(argv, cwd=scratch, limit=_TIME_LIMIT)
