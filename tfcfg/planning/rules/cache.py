"""Where Bazel keeps and finds results. `review/sharing.py` judges whether they can be shared."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.knowledge.bazel import HAS_DISABLE_DOWNLOAD, NAMES_DISABLE_DOWNLOAD
from tfcfg.planning.context import Context, Outcome, Reason
from tfcfg.settings.keys import cache as keys

_PLACES = (
    (keys.DISK, "disk_cache", "Keeps results for every checkout on this machine."),
    (keys.REMOTE, "remote_cache", "Shares results between machines."),
    (keys.EXECUTOR, "remote_executor", "Runs actions on other machines."),
)
# `query` and, before Bazel 7, `fetch` download too, and read no `build` line.
_DOWNLOADING_COMMANDS = ("build", "query", "fetch")


def cache(context: Context) -> Iterator[Outcome]:
    for setting, name, reason in _PLACES:
        if place := context.get(setting):
            yield context.because(reason, setting).flag(f"--{name}={place}")
    if (upload := context.get(keys.UPLOAD)) is not None:
        why = context.because("Whether this machine's results go to the remote cache.", keys.UPLOAD)
        yield why.flag(f"--remote_upload_local_results={str(upload).lower()}")
    for why, option in _download_options(context):
        yield from (why.flag(option, command=command) for command in _DOWNLOADING_COMMANDS)


def _download_options(context: Context) -> Iterator[tuple[Reason, str]]:
    if folder := context.get(keys.REPOSITORY):
        why = context.because("Keeps the archives that Bazel downloads.", keys.REPOSITORY)
        yield why, f"--repository_cache={folder}"
    for folder in context.get(keys.DISTDIR) or ():
        why = context.because("Looks here for an archive before downloading it.", keys.DISTDIR)
        yield why, f"--distdir={folder}"
    if context.get(keys.OFFLINE):
        yield context.because("Forbids downloads.", keys.OFFLINE), _offline_option(context)


def _offline_option(context: Context) -> str:
    bazel = context.bazel_version
    if bazel and not HAS_DISABLE_DOWNLOAD.covers(bazel):
        raise context.refuse(
            keys.OFFLINE,
            f"Bazel {bazel} has no option that forbids downloads",
            fix=f"Turn {keys.OFFLINE.key} off. Bazel still downloads nothing that is in the cache.",
        )
    # Later versions still take the old name, with a warning.
    prefix = "" if bazel and NAMES_DISABLE_DOWNLOAD.covers(bazel) else "experimental_"
    return f"--{prefix}repository_disable_download"
