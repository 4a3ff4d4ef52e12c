"""Choices that upstream leaves to Bazel's command line: configs, limits, caches and options."""

import re
from collections.abc import Iterator

import attrs

from tfcfg.base import Code, Span, System, listed
from tfcfg.bazel.entries import DEFAULT, Flag, RawLine
from tfcfg.bazel.syntax import SECTIONS, Role, scan_options, split_line
from tfcfg.host.resources import memory_for_bazel, memory_option, resolve_jobs
from tfcfg.knowledge import products, releases
from tfcfg.knowledge.bazel import HAS_DISABLE_DOWNLOAD, NAMES_DISABLE_DOWNLOAD
from tfcfg.planning.context import Context, Outcome, Reason, independently
from tfcfg.planning.rules.optimisation import wanted_architecture
from tfcfg.settings import keys

# if_mkl() selects only Linux, Windows and AArch64 in 2.10 and 2.22. In 1.12 it goes by the define.
_LEAVES_MKL_OUT_ON_MACOS = Span("2.10")

_PLACES = (
    (keys.CACHE_DISK, "disk_cache", "Keeps results for every checkout on this machine."),
    (keys.CACHE_REMOTE, "remote_cache", "Shares results between machines."),
    (keys.CACHE_EXECUTOR, "remote_executor", "Runs actions on other machines."),
)
# `query` and, before Bazel 7, `fetch` download too, and read no `build` line.
_DOWNLOADING_COMMANDS = ("build", "query", "fetch")

_HEADING = "Options for Bazel"


def build(context: Context) -> Iterator[Outcome]:
    yield from independently(context, _mkl, _cxx11_abi, _configs, _wheel, _jobs, _memory)


def _mkl(context: Context) -> Iterator[Outcome]:
    if not context.get(keys.MKL):
        return
    configs = context.look_up(releases.MKL_CONFIGS)
    arch = wanted_architecture(context)
    if arch not in configs:
        raise context.refuse(
            keys.MKL,
            f"TensorFlow {context.release} has MKL for {listed(configs)}, and not for {arch}",
            fix="Turn mkl off.",
            settings={keys.MKL.key: False},
        )
    if context.host.os == System.MACOS:
        is_left_out = arch == "x86_64" and context.has(_LEAVES_MKL_OUT_ON_MACOS)
        yield Code("mkl-on-macos").finding(
            "TensorFlow's own .bazelrc says that MKL is not supported on macOS",
            fix="Turn mkl off." if is_left_out else "Turn mkl off if the build fails.",
            place=context.place(keys.MKL),
            settings={keys.MKL.key: False},
            is_lost=is_left_out,
        )
    why = context.because("Uses the kernels of oneDNN (MKL-DNN).", keys.MKL)
    yield why.flag(f"--config={configs[arch]}")


def _cxx11_abi(context: Context) -> Iterator[Outcome]:
    if (new := context.get(keys.CXX11_ABI)) is not None:
        why = context.because(
            "The C++ ABI, which code that links with the result must share.", keys.CXX11_ABI
        )
        for name in ("cxxopt", "host_cxxopt"):
            yield why.flag(f"--{name}=-D_GLIBCXX_USE_CXX11_ABI={int(new)}")


def _configs(context: Context) -> Iterator[Outcome]:
    why = context.because("Turns on further configs of the tree.", keys.CONFIGS)
    yield from (why.flag(f"--config={name}") for name in context.get(keys.CONFIGS) or ())


def _jobs(context: Context) -> Iterator[Outcome]:
    if jobs := context.get(keys.JOBS):
        count = resolve_jobs(context.host, jobs, context.get(keys.MEMORY))
        yield context.because("How many actions run at once.", keys.JOBS).flag(f"--jobs={count}")


def _memory(context: Context) -> Iterator[Outcome]:
    mib = context.get(keys.MEMORY)
    if mib is None:
        return
    if mib == "auto":
        if not (mib := memory_for_bazel(context.host)):
            problem = "cannot tell how much memory this machine has"
            raise context.refuse(keys.MEMORY, problem, fix="Give a size, such as 16G.")
    bazel = None if context.checkout.is_tensorflow else context.bazel_version
    why = context.because("The memory, in MiB, that Bazel plans on.", keys.MEMORY)
    yield why.flag(memory_option(context.host, bazel or context.expected_bazel, mib))


def _wheel(context: Context) -> Iterator[Outcome]:
    if name := context.get(keys.WHEEL_NAME):
        if not context.has(releases.PACKAGES_WITH_SCRIPT):  # That script takes it as an argument.
            # The wheel rule expects a file of this name, and setuptools names it in this way.
            why = context.because("The name of the Python package.", keys.WHEEL_NAME)
            yield why.flag(f"--repo_env=WHEEL_NAME={re.sub(r'[-_.]+', '_', name).lower()}")
    if context.checkout.is_tensorflow and (version := context.get(keys.WHEEL_VERSION)):
        yield from _version(context, version)


def _version(context: Context, version: str) -> Iterator[Outcome]:
    has_rule = context.has(products.ALWAYS_HAS_VERSION_SUFFIX_RULE) or (
        products.VERSION_SUFFIX_RULE in (context.checkout.read("WORKSPACE") or "")
    )
    if has_rule:
        why = context.because("What follows the number in the wheel's version.", keys.WHEEL_VERSION)
        kind = "snapshot" if version == "snapshot" else "release"
        yield why.flag(f"--repo_env=ML_WHEEL_TYPE={kind}")
        if version.startswith("+"):
            yield why.flag(f"--repo_env=ML_WHEEL_VERSION_SUFFIX={version}")
    elif version != "release":
        yield Code("wheel-version-needs-build").finding(
            f"TensorFlow {context.release} has no option for the wheel version {version}",
            place=context.place(keys.WHEEL_VERSION),
        )


def cache(context: Context) -> Iterator[Outcome]:
    for setting, name, reason in _PLACES:
        if place := context.get(setting):
            yield context.because(reason, setting).flag(f"--{name}={place}")
    if (upload := context.get(keys.CACHE_UPLOAD)) is not None:
        why = context.because(
            "Whether this machine's results go to the remote cache.", keys.CACHE_UPLOAD
        )
        yield why.flag(f"--remote_upload_local_results={str(upload).lower()}")
    for why, option in _download_options(context):
        yield from (why.flag(option, command=command) for command in _DOWNLOADING_COMMANDS)


def _download_options(context: Context) -> Iterator[tuple[Reason, str]]:
    if folder := context.get(keys.CACHE_REPOSITORY):
        why = context.because("Keeps the archives that Bazel downloads.", keys.CACHE_REPOSITORY)
        yield why, f"--repository_cache={folder}"
    for folder in context.get(keys.CACHE_DISTDIR) or ():
        why = context.because(
            "Looks here for an archive before downloading it.", keys.CACHE_DISTDIR
        )
        yield why, f"--distdir={folder}"
    if context.get(keys.CACHE_OFFLINE):
        yield context.because("Forbids downloads.", keys.CACHE_OFFLINE), _offline_option(context)


def _offline_option(context: Context) -> str:
    bazel = context.bazel_version
    if bazel and not HAS_DISABLE_DOWNLOAD.covers(bazel):
        raise context.refuse(
            keys.CACHE_OFFLINE,
            f"Bazel {bazel} has no option that forbids downloads",
            fix="Turn cache.offline off. Bazel still downloads nothing that is in the cache.",
        )
    # Later versions still take the old name, with a warning.
    prefix = "" if bazel and NAMES_DISABLE_DOWNLOAD.covers(bazel) else "experimental_"
    return f"--{prefix}repository_disable_download"


def extra_lines(context: Context) -> Iterator[Outcome]:
    """The last rule, so that what the user gives to Bazel wins over the other settings."""
    for outcome in independently(context, _named_options, _raw_lines):
        yield attrs.evolve(outcome, subject=_HEADING) if isinstance(outcome, Flag) else outcome


def _named_options(context: Context) -> Iterator[Outcome]:
    repo_env = context.repo_env
    for setting, option, reason in (
        (keys.DEFINES, "--define", "Values that BUILD files select on."),
        (keys.LINKOPTS, "--linkopt", "Flags for the linker."),
        (keys.BAZEL_REPO_ENV, repo_env, "Environment variables for the tree's repository rules."),
        (keys.BAZEL_ACTION_ENV, "--action_env", "Environment variables for the build's actions."),
    ):
        for value in context.get(setting) or ():
            yield context.because(reason, setting).flag(f"{option}={value}")
    for option in context.get(keys.BAZEL_STARTUP) or ():
        why = context.because("Options for starting Bazel's server.", keys.BAZEL_STARTUP)
        yield why.flag(option, command="startup")


def _raw_lines(context: Context) -> Iterator[Outcome]:
    place = context.place(keys.EXTRA_LINES) or DEFAULT
    for text in context.get(keys.EXTRA_LINES) or ():
        if problem := fault_in(text):
            yield Code("bad-value").finding(
                f"an extra line {problem}",
                fix="Write a command, then each option as --name=value, with spaces in quotes.",
                place=place,
            )
        else:
            yield RawLine(text, keys.EXTRA_LINES.key, place)


def fault_in(line: str) -> str | None:
    """Why the line cannot go into an rc file, if it cannot."""
    if line.endswith("\\"):
        return "ends in a backslash, which would join it to the next"
    first, *words = split_line(line) or ["build"]
    if first in ("import", "try-import"):
        return None if len(words) == 1 else "must import exactly one path"
    if first.partition(":")[0] not in SECTIONS:
        return "does not start with a Bazel command"
    for _index, role, word in scan_options(words):
        if role is Role.UNFINISHED:
            return f"gives {word} no value"
        if role is Role.LOOSE:
            return f"has the stray word {word!r}, which Bazel would take for a target"
    return None
