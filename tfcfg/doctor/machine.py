"""The machine's memory, disk and paths, and the files of the workspace."""

import os
from collections import Counter
from collections.abc import Iterator

from tfcfg.base import KIB, Code, Finding, Severity, System, listed, writer
from tfcfg.bazel.expansion import UNDEFINED_CONFIG
from tfcfg.bazel.syntax import pair_options
from tfcfg.checkout import TOOLS_RC
from tfcfg.doctor.build import Build, Remediable, without
from tfcfg.host.resources import MIB_PER_JOB, usable_cores, usable_memory
from tfcfg.knowledge import releases
from tfcfg.knowledge.bazel import OBEYS_XDG_CACHE_HOME
from tfcfg.planning.fixes.tools import bazel_has
from tfcfg.planning.plan import outputs
from tfcfg.settings import keys

_WHEEL_VARIABLES = ("TF_HEADER_DIR", "TF_SHARED_LIBRARY_DIR")
_GIB = KIB**3
# Rules of thumb, below which a build is likely and certain to fill the disk.
_COMFORTABLE_DISK = 20 * _GIB
_HOPELESS_DISK = 1 * _GIB


def memory(build: Build) -> Iterator[Finding]:
    resources = build.resolved.resources
    mebibytes = min(filter(None, (usable_memory(build.host), resources.memory)), default=0)
    if not (build.sources.is_tensorflow and mebibytes) or resources.remote_executor:
        return
    jobs = resources.jobs or usable_cores(build.host)
    fed = max(1, mebibytes // MIB_PER_JOB)
    if jobs > fed:
        yield build.finding(
            "compiler-out-of-memory",
            {"jobs": fed},
            message=f"{jobs} jobs would share {mebibytes / KIB:.1f} GiB of memory",
            place=build.context.place(keys.JOBS),
            settings={keys.JOBS.key: fed},
            severity=Severity.WARNING,
        )


def disk(build: Build) -> Iterator[Finding]:
    folder = _output_root(build)
    free = build.host.free_bytes(folder) if folder and build.sources.is_tensorflow else None
    if free is not None and free < _COMFORTABLE_DISK:
        yield build.finding(
            "disk-full",
            message=f"only {free / _GIB:.1f} GiB are free for Bazel's output",
            place=folder,
            severity=Severity.ERROR if free < _HOPELESS_DISK else Severity.WARNING,
        )


def spaces(build: Build) -> Iterator[Finding]:
    python = build.resolved.python.path
    paths = {
        "Python": python.value if python else None,
        "the workspace": str(build.checkout.root),
        "Bazel's output": _output_root(build),
    }
    # The rules that leave its path unquoted are those of trees that build with the user's Python.
    runs_python = build.sources.is_tensorflow and not build.has(releases.HERMETIC_PYTHON)
    for owner, path in paths.items():
        if path and " " in path:
            certain = owner == "Python" and runs_python and build.host.os == System.WINDOWS
            yield build.finding(
                "windows-path-with-spaces",
                message=f"the path of {owner} has a space in it",
                place=path,
                severity=Severity.ERROR if certain else Severity.WARNING,
            )


def _output_root(build: Build) -> str | None:
    lines = (line for line in build.effect.lines if line.command == "startup")
    words = [word for line in lines for word in line.words]
    startup = dict(option.partition("=")[::2] for option in pair_options(words))
    if chosen := startup.get("--output_base") or startup.get("--output_user_root"):
        return build.host.expand_home(chosen)
    if build.host.os == System.MACOS:
        return "/private/var/tmp"
    home = build.host.home_folder()
    if build.host.os == System.WINDOWS:
        return home
    cache = build.host.environ.get("XDG_CACHE_HOME")
    if cache and bazel_has(OBEYS_XDG_CACHE_HOME, build.context, build.effect):
        return os.path.join(cache, "bazel")
    return home and os.path.join(home, ".cache", "bazel")


def rc_files(build: Build) -> Iterator[Finding | Remediable]:
    files = build.effect.tree.findings
    # Planning reads tools/bazel.rc unasked, and a newer Bazel needs it imported as well.
    if build.has(releases.CONFIGS_IN_TOOLS_RC) and tools_rc_imports(build) == 1:
        files = tuple(finding for finding in files if finding.code != "rc-read-twice")
    for finding in (*files, *build.effect.expansion.findings):
        if finding.code == UNDEFINED_CONFIG.name:
            configs, defined = build.effect.named("config"), build.effect.defined_configs
            undefined = [option for option in configs if option.value not in defined]
            yield Remediable(finding, without(build, *undefined))
        elif finding.severity is not Severity.NOTE:
            yield finding


def tools_rc_imports(build: Build) -> int | None:
    """How often the rc files import tools/bazel.rc. None if the tree has no such file."""
    path = build.checkout.root / TOOLS_RC
    counts = Counter(line.number for line in build.effect.tree.lines if line.file == path)
    return max(counts.values()) - 1 if counts else None  # Planning reads it once unasked.


def generated_files(build: Build) -> Iterator[Finding]:
    stale = [] if build.failed_rules else writer.stale(outputs(build.plan))
    if not stale:
        return
    names = [os.path.relpath(output.path, build.checkout.root) for output in stale]
    written = os.path.exists(build.checkout.rc_path)
    yield Code("stale-configuration").finding(
        f"Bazel would not use this plan: {listed(names)} {'is' if len(names) == 1 else 'are'} "
        + ("out of date" if written else "yet to be written")
    )


def downstream(build: Build) -> Iterator[Finding]:
    """Projects in the style of tensorflow/custom-op find the installed wheel through variables."""
    text = "".join(build.checkout.read(name) or "" for name in ("WORKSPACE", "WORKSPACE.bazel"))
    if build.checkout.is_tensorflow or '"local_config_tf"' not in text:
        return
    if missing := [name for name in _WHEEL_VARIABLES if not build.variable(name)]:
        yield build.finding("downstream-not-configured", {"missing": listed(missing)})
