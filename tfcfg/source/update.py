"""Bringing a recipe's checkout to its source, without discarding what a user did there.

A file counts as edited if it is as in none of the trees that tfcfg put there or is about to. So an
edit that has become a patch is no longer one, and neither is the work of an interrupted update.
"""

import json
import os
import re
import shlex
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import attrs

from tfcfg.base import Code, Finding, InputError, Severity, listed, writer
from tfcfg.base.tables import tables_beside
from tfcfg.base.wrapping import wrapped
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.running import exclusive_use
from tfcfg.host import Host
from tfcfg.host.streaming import signals_deferred
from tfcfg.settings import keys
from tfcfg.settings.layers import Settings, checked, value_of
from tfcfg.source import CHECKOUT, STATE, Source, held_source, outside_checkout, wanted_source
from tfcfg.source.git import Git, fetched, patched_commit

_TABLES = tables_beside(__file__)
_APPLIED = "recipe/applied"
_UNFINISHED = ("refs/recipe/from", "refs/recipe/to")


def update_source(
    workspace: str | os.PathLike[str],
    settings: Settings,
    *,
    host: Host | None = None,
    output: Callable[[str], None] | None = None,
    terminal_width: int | None = None,
) -> list[Finding]:
    """Fetch and patch the `source` of a recipe, and return the warnings. `run_build` does so too.

    In a folder that is no recipe, it does nothing. `output` gets a line for each step, and git's
    progress if there is a `terminal_width`. Raise InputError, and leave the checkout as it was, if
    the revision cannot be had, a patch does not apply, or a user's edit is in the way.
    """
    folder, host = outside_checkout(workspace), host or Host()
    if not (source := wanted_source(folder, settings, host)):
        return []
    offline = bool(value_of(checked(settings), keys.CACHE_OFFLINE))
    git, show = Git(folder / CHECKOUT, host), output or (lambda _text: None)
    held, findings = held_source(folder), list[Finding]()
    if not (held and held == source and held.is_fixed):
        with exclusive_use(git.root, show) as scratch:
            line = redacted(f"Getting {source}.")
            show("\n".join(wrapped(line, terminal_width) if terminal_width else [line]) + "\n")
            if not (git.root.is_dir() and git.find(_APPLIED)):
                _create(git)
            progress = show if terminal_width else None
            source, findings = fetched(git, source, offline=offline, progress=progress)
            switch(git, attrs.evolve(source, patched=patched_commit(git, source, scratch)))
    if edited := edited_files(git):
        findings.append(_edited(git, edited, "The build includes them", Severity.WARNING))
    return findings


def _create(git: Git) -> None:
    excluded = writer.File(git.root / ".git/info/exclude", _TABLES["generated_files"])
    writer.write([excluded, writer.File(git.root.parent / ".gitignore", "*\n")])
    git.run("init", "--template=")
    git.run("config", "core.autocrlf", "false")  # TensorFlow's scripts do not run with CRLF.
    git.run("config", "core.longpaths", "true")


def switch(git: Git, source: Source) -> None:
    """Write only the files that differ from the patched commit. The caller holds the lock."""
    applied, unfinished = git.find(_APPLIED), list(filter(None, map(git.find, _UNFINISHED)))
    if applied != source.patched or unfinished:
        known = [applied or git.run("mktree"), *unfinished, source.patched]
        with _own_index(git) as own:
            staged = own.run("write-tree")
            found = _snapshot(own, {p for tree in known for p in git.differing(known[0], tree)})
            edited = _edits(git, found, known) - _half_written(git, unfinished)
            if edited := edited | _edits(git, staged, known):
                consequence = f"They would be lost, so the checkout has not changed to {source}"
                raise InputError(_edited(git, edited, consequence, Severity.ERROR))
            if (head := git.find("HEAD")) and head not in known:  # The user made this commit.
                git.run("update-ref", f"refs/heads/edits-{head[:12]}", head)
            with signals_deferred():
                _move(own, found, source.patched)
    writer.write([writer.File(git.root / STATE, json.dumps(attrs.asdict(source)))])


def _move(git: Git, found: str, target: str) -> None:
    """Wherever this is cut short, the refs tell the next run which files are its own."""
    (git.root / STATE).unlink(missing_ok=True)
    for ref, value in zip(_UNFINISHED, (found, target), strict=True):
        git.run("update-ref", ref, value)
    git.run("read-tree", "-m", "-u", found, target)
    os.replace(git.variables["GIT_INDEX_FILE"], git.root / ".git/index")
    for ref in ("HEAD", f"refs/{_APPLIED}"):
        git.run("update-ref", "--no-deref", ref, target)
    for ref in _UNFINISHED:
        git.run("update-ref", "-d", ref)


def edited_files(git: Git) -> list[str]:
    """The files that a user has changed, added or removed since the checkout was last updated."""
    with _own_index(git) as own:
        added = own.paths("ls-files", "--others", "--exclude-standard")
        changed = _edits(own, _snapshot(own, ()), [_APPLIED])
    return sorted(changed | added.difference(_TABLES["generated_text"]))


@contextmanager
def _own_index(git: Git) -> Iterator[Git]:
    """With a copy of the index, git can look at the files and leave what the user staged alone."""
    with TemporaryDirectory(prefix="tfcfg-", dir=git.root / ".git") as folder:
        if (index := git.root / ".git/index").exists():
            shutil.copy2(index, folder)
        yield git.with_index(Path(folder, "index"))


def _snapshot(git: Git, incoming: Collection[str]) -> str:
    """The tree of the tracked files as they are, and of the others in the way of `incoming`."""
    folders = {str(parent) for path in incoming for parent in PurePosixPath(path).parents}
    in_the_way = [
        path
        for path in (git.paths("ls-files", "--others") if incoming else ())
        if path in folders or any(str(p) in incoming for p in (path, *PurePosixPath(path).parents))
    ]
    git.run("add", "--update")
    git.run("update-index", "--add", "--replace", "-z", "--stdin", stdin="\0".join(in_the_way))
    return git.run("write-tree")


def _edits(git: Git, tree: str, known: Sequence[str]) -> set[str]:
    def own_words(tree: str, path: str) -> list[str]:
        text = git.attempt("cat-file", "blob", f"{tree}:{path}").stdout
        return re.sub(_TABLES["generated_text"][path], "", text).split()

    paths = set.intersection(*(git.differing(tree, each) for each in known))
    return paths - {
        path
        for path in paths & _TABLES["generated_text"].keys()
        if own_words(tree, path) in (own_words(each, path) for each in known)
    }


def _half_written(git: Git, unfinished: Sequence[str]) -> set[str]:
    """git removes a file, makes an empty one, and then fills that."""
    paths = git.differing(unfinished[0], unfinished[-1]) if unfinished else set()
    return {p for p in paths if not (git.root / p).exists() or not (git.root / p).stat().st_size}


def _edited(git: Git, paths: Collection[str], consequence: str, severity: Severity) -> Finding:
    code, command = Code("source-edited"), shlex.join(["git", "-C", str(git.root)])
    return code.finding(
        f"the checkout has edits that are in no patch, in {listed(sorted(paths), most=5)}",
        fix=f"{consequence}. {code.fix.format(git=command, applied=_APPLIED)}",
        place=CHECKOUT,
        severity=severity,
    )
