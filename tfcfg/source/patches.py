"""Applying a recipe's patches in an index of their own, so that no file is touched yet."""

import codecs
import re
from pathlib import Path

from tfcfg.base import Code, InputError
from tfcfg.base.files import decode
from tfcfg.source import Source, outside_checkout, read_patch
from tfcfg.source.git import Git

_FILE_HEADER = r"(?m)^--- \"?([^\t\r\n]+).*\n\+\+\+ \"?([^\t\r\n]+)"
_HUNK = r"(?m)^(@@ -{line}\b.*?@@).*(?:\n[-+ ].*){{0,12}}"


def patched_commit(git: Git, source: Source, scratch: Path) -> str:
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
    paths = [path for pair in re.findall(_FILE_HEADER, text) for path in pair if "/" in path]
    folders = {path.partition("/")[0] for path in paths} - {""}
    has_no_prefix = folders and folders <= git.paths("ls-tree", "--name-only", source.commit)
    # With no option, git drops a first folder such as a/, and takes a bare name as it is.
    apply, errors = ["apply", "--cached", *(["-p0"] if has_no_prefix else []), str(file)], []
    for each in contents:
        file.write_bytes(each)
        if not (done := git.attempt(*apply)).status:
            return
        if not git.attempt(*apply, "--check", "--reverse").status:
            message = f"{source.ref}, with any earlier patch, has the change of {name} already"
            raise Code("source-patch-failed").error(
                message, fix="Take it off the list.", place=name
            )
        errors.append(done.stderr.strip())
    raise _failure(name, source.ref, text, errors[0])


def _failure(name: str, ref: str, text: str, error: str) -> InputError:
    """git gives the file, and the line in it at which the hunk should start."""
    what, place, evidence = name, name, error
    if failed := re.search(r"(?m)^error: patch failed: (.+):([0-9]+)$", error):
        header = re.search(rf"(?m)^(?:---|\+\+\+) (?:\S*/)?{re.escape(failed[1])}(?!\S)", text)
        hunk = re.compile(_HUNK.format(line=failed[2])).search(text, header.end() if header else 0)
        if hunk:
            line = text.count("\n", 0, hunk.start()) + 1
            what, place, evidence = f"the hunk {hunk[1]} of {name}", f"{name}:{line}", hunk[0]
    message = f"{what} does not apply to {f'{failed[1]} of ' if failed else ''}{ref}"
    return Code("source-patch-failed").error(message, place=place, evidence=evidence)
