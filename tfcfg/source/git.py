"""Running git in a recipe's checkout, and fetching a revision into it."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

from tfcfg.base import Code, Finding, Severity
from tfcfg.base.tables import tables_beside
from tfcfg.bazel.redaction import redacted
from tfcfg.host import Completed, Host
from tfcfg.host.streaming import run_streaming
from tfcfg.source import Source

_TABLES = tables_beside(__file__)
_TIME_LIMIT = 3600.0  # Writing TensorFlow's files to a network drive can take many minutes.
_ALL_HISTORY = f"--depth={2**31 - 1}"


@attrs.frozen
class Git:
    root: Path
    host: Host
    variables: Mapping[str, str] = attrs.Factory(dict)

    def with_index(self, path: Path) -> "Git":
        return attrs.evolve(self, variables={"GIT_INDEX_FILE": str(path)})

    def _command(self, *words: str) -> tuple[Host, list[str]]:
        """The host is new each time, since a host runs each command only once."""
        if not (program := self.host.which("git")):
            raise Code("not-found").error(
                "git is not on PATH", fix="Install it. A recipe needs it."
            )
        kept = {k: v for k, v in self.host.environ.items() if k not in _TABLES["removed_variables"]}
        host = self.host.with_environ({**kept, **_TABLES["variables"], **self.variables})
        options = (word for setting in _TABLES["configuration"] for word in ("-c", setting))
        return host, [program, "--git-dir=.git", "--work-tree=.", *options, *words]

    def attempt(self, *words: str, stdin: str = "") -> Completed:
        host, argv = self._command(*words)
        done = host.run(argv, stdin=stdin, cwd=str(self.root), limit=_TIME_LIMIT)
        return done._replace(argv=("git", "-C", str(self.root), *words))

    def run(self, *words: str, stdin: str = "") -> str:
        return self.attempt(*words, stdin=stdin).checked().stdout.removesuffix("\n")

    def paths(self, command: str, *words: str) -> set[str]:
        return set(self.run(command, "-z", *words).split("\0")) - {""}

    def differing(self, tree: str, other: str) -> set[str]:
        return self.paths("diff-tree", "-r", "--name-only", tree, other)

    def find(self, name: str) -> str:
        """The object of this name. Empty if there is none."""
        return self.attempt("rev-parse", "--verify", "--quiet", name).stdout.strip()

    def fetch(self, progress: Callable[[str], None] | None, *words: str) -> Completed:
        (self.root / ".git/shallow.lock").unlink(missing_ok=True)  # A killed fetch leaves it.
        printed: list[str] = []

        def take(chunk: bytes) -> None:
            printed.append(redacted(chunk.decode(errors="replace")))
            if progress and "\r" in printed[-1]:
                progress(printed[-1])

        host, argv = self._command("fetch", "--progress", "--no-tags", *words)
        return Completed(
            tuple(argv), run_streaming(host, argv, self.root, take), "", "".join(printed)
        )


def fetched(
    git: Git, source: Source, *, offline: bool, progress: Callable[[str], None] | None
) -> tuple[Source, list[Finding]]:
    """The source with its commit. A tag or a commit that is here already is not asked for."""
    key = hashlib.sha256(os.fsencode(f"{source.git} {source.ref}")).hexdigest()[:16]
    tag, latest = f"refs/recipe/tags/{key}", f"refs/recipe/latest/{key}"
    is_hash = re.fullmatch(r"[0-9a-fA-F]{7,40}", source.ref)

    def fixed() -> str:
        return git.find(f"{tag}^0") or (git.find(f"{source.ref}^0") if is_hash else "")

    if not fixed():
        git = attrs.evolve(git, variables={"GIT_ALLOW_PROTOCOL": "file"}) if offline else git
        done = git.fetch(progress, "--depth=1", "--", source.git, f"+{source.ref}:{latest}")
        fetch_head = git.host.read_text(f"{git.root}/.git/FETCH_HEAD") or ""
        if not done.status and (named := re.match(r"\w+\t\ttag '(\S+)' of ", fetch_head)):
            git.run("update-ref", tag, latest)
            git.run("update-ref", f"refs/tags/{named[1]}", latest)  # TensorFlow's version has it.
        elif is_hash and re.search("couldn't find remote ref|unadvertised", done.output):
            # No server takes a short hash, and some take none at all.
            every_ref = ("+refs/heads/*:refs/recipe/heads/*", "+refs/tags/*:refs/tags/*")
            git.fetch(progress, _ALL_HISTORY, "--", source.git, *every_ref)
    if commit := fixed():
        return attrs.evolve(source, commit=commit, is_fixed=True), []
    code, message = Code("source-not-fetched"), f"git cannot fetch {source.ref} from {source.git}"
    is_forbidden = offline and "not allowed" in done.output
    if not (commit := git.find(f"{latest}^0")):
        fix = "cache.offline forbids it. Run `tfcfg build --fetch` where there is a network."
        raise code.error(message, fix=fix if is_forbidden else "", evidence=done.excerpt)
    message += f", so the build is of {commit[:12]}, which it fetched earlier"
    warning = code.finding(message, evidence=done.excerpt, severity=Severity.WARNING)
    return attrs.evolve(source, commit=commit), [warning] if done.status and not offline else []
