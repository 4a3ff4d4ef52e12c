"""Making the commit that a recipe asks for, with git. No file of the checkout is touched yet."""

import codecs
import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

from tfcfg.base import Code, Finding, InputError, Severity, did_you_mean
from tfcfg.base.files import decode
from tfcfg.base.tables import tables_beside
from tfcfg.bazel.redaction import redacted
from tfcfg.host import Completed, Host
from tfcfg.host.streaming import run_streaming
from tfcfg.source import Source, outside_checkout, read_patch

_TABLES = tables_beside(__file__)
_TIME_LIMIT = 3600.0  # Writing TensorFlow's files to a network drive can take many minutes.
_ALL_HISTORY = f"--depth={2**31 - 1}"
_PATCH_FAILED = Code("source-patch-failed")
_NO_SUCH_REF = "couldn't find remote ref"
_FILE_HEADER = r"(?m)^--- \"?([^\t\r\n]+).*\n\+\+\+ \"?([^\t\r\n]+)"
_HUNK = r"(?m)^(@@ -{line}\b.*?@@).*(?:\n[-+ ].*){{0,12}}"
_HUNK_WITH_CONTEXT = r"(?m)^@@ .*\n(?:[-+\\].*\n)* "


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
        status = run_streaming(host, argv, self.root, take)
        return Completed(tuple(argv), status, "", "".join(printed))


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
        elif is_hash and re.search(f"{_NO_SUCH_REF}|unadvertised", done.output):
            # No server takes a short hash, and some take none at all.
            every_ref = ("+refs/heads/*:refs/recipe/heads/*", "+refs/tags/*:refs/tags/*")
            git.fetch(progress, _ALL_HISTORY, "--", source.git, *every_ref)
    if commit := fixed():
        return attrs.evolve(source, commit=commit, is_fixed=True), []
    code, message = Code("source-not-fetched"), f"git cannot fetch {source.ref} from {source.git}"
    if not (commit := git.find(f"{latest}^0")):
        fix = ""
        if offline and "not allowed" in done.output:
            fix = "cache.offline forbids it. Run `tfcfg build --fetch` where there is a network."
        elif _NO_SUCH_REF in done.output:
            listing = git.attempt("ls-remote", "--tags", "--heads", "--refs", "--", source.git)
            names = re.findall(r"refs/\w+/(.+)", listing.stdout)
            hint = did_you_mean(source.ref, [name for name in names if source.ref in name] or names)
            fix = f"{hint}Set source.ref to a tag, branch or commit of that repository."
        raise code.error(message, fix=fix, evidence=done.excerpt)
    message += f", so the build is of {commit[:12]}, which it fetched earlier"
    warning = code.finding(message, evidence=done.excerpt, severity=Severity.WARNING)
    return attrs.evolve(source, commit=commit), [warning] if done.status and not offline else []


def patched_commit(git: Git, source: Source, scratch: Path) -> str:
    """The patches are applied in an index of their own."""
    if not source.patches:
        return source.commit
    git = git.with_index(scratch / "index")
    git.run("read-tree", source.commit)
    for patch in source.patches:
        _apply(git, patch["path"], source, scratch / "patch")
    message, tree = "Apply the recipe's patches", git.run("write-tree")
    return git.run("commit-tree", "--no-gpg-sign", "-p", source.commit, "-m", message, tree)


def _apply(git: Git, name: str, source: Source, file: Path) -> None:
    content = read_patch(outside_checkout(git.root), name).removeprefix(codecs.BOM_UTF8)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = decode(content, errors="replace").encode()
    content += b"" if content.endswith(b"\n") else b"\n"
    # If its own lines end with CRLF, it was saved on Windows. The patched file may have them too.
    from_windows = re.search(rb"(?m)^(?:@@ -|diff |\+\+\+ ).*\r$", content)
    contents = [content.replace(b"\r\n", b"\n"), content] if from_windows else [content]
    text = contents[0].decode(errors="replace")
    has_context = re.search(_HUNK_WITH_CONTEXT, text)
    # git drops a first folder such as a/, and puts a hunk without context at the end of its file.
    options = ["-p0"] if _has_no_prefix(git, text, source) else []
    options += [] if has_context else ["--unidiff-zero"]
    apply, errors = ["apply", "--cached", *options, str(file)], []
    for each in contents:
        file.write_bytes(each)
        if not (done := git.attempt(*apply)).status:
            return
        if has_context and not git.attempt(*apply, "--check", "--reverse").status:
            message = f"{source.ref}, with any earlier patch, has the change of {name} already"
            raise _PATCH_FAILED.error(message, fix="Take it off the list.", place=name)
        errors.append(done.stderr.strip())
    raise _failure(name, source.ref, text, errors[0])


def _has_no_prefix(git: Git, text: str, source: Source) -> bool:
    if re.search(r"(?m)^diff --git (.+) \1$", text):  # Prefixes would make these names differ.
        return True
    paths = [path for pair in re.findall(_FILE_HEADER, text) for path in pair if "/" in path]
    folders = {path.partition("/")[0] for path in paths} - {""}
    return bool(folders) and folders <= git.paths("ls-tree", "--name-only", source.commit)


def _failure(name: str, ref: str, text: str, error: str) -> InputError:
    """git gives the file, and the line in it at which the hunk should start."""
    what, place, evidence = name, name, error
    if re.search("No valid patches|unrecognized input", error):
        fix = "Save the output of `git diff --no-color` or `diff -u` in it, just as it is."
        return _PATCH_FAILED.error("this file holds no unified diff", fix=fix, place=name)
    if failed := re.search(r"(?m)^error: patch failed: (.+):([0-9]+)$", error):
        header = re.search(rf"(?m)^(?:---|\+\+\+) (?:\S*/)?{re.escape(failed[1])}(?!\S)", text)
        hunk = re.compile(_HUNK.format(line=failed[2])).search(text, header.end() if header else 0)
        if hunk:
            line = text.count("\n", 0, hunk.start()) + 1
            what, place, evidence = f"the hunk {hunk[1]} of {name}", f"{name}:{line}", hunk[0]
    message = f"{what} does not apply to {f'{failed[1]} of ' if failed else ''}{ref}"
    return _PATCH_FAILED.error(message, place=place, evidence=evidence)
