"""`tfcfg init`."""

import json
import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import attrs
import click

from tfcfg.adoption import make_starter
from tfcfg.adoption.rc_import import ForeignRc, read_command, read_foreign_rc
from tfcfg.adoption.settings_text import SCHEMA_NAME
from tfcfg.base import Code, listed, writer
from tfcfg.checkout import RC_NAME, read_tree_file
from tfcfg.cli.options import PATH, Request, plan_options
from tfcfg.cli.output import exit_for, json_option, print_findings, print_json, print_verbatim, say
from tfcfg.explain import split_invocation
from tfcfg.rendering.rc_file import origin_of
from tfcfg.settings import FILE_NAME, keys
from tfcfg.settings.schema import json_schema
from tfcfg.source import CHECKOUT, is_workspace

_BAZEL = r"(?!-)(.*[/\\])?bazel(isk)?(-[0-9a-z][\w.-]*)?(\.exe)?"


@click.command("init", short_help="Start a tfcfg.yaml, from the configuration that is there now.")
@plan_options
@click.option(
    "--from-rc",
    type=PATH,
    metavar="FILE",
    help=f"Take over this rc file. Default: {RC_NAME}, if tfcfg did not write it.",
)
@click.option("--no-rc", is_flag=True, help="Take over no rc file.")
@click.option("--no-fixes", is_flag=True, help="Keep to exactly what ./configure would write.")
@click.option("--force", is_flag=True, help="Replace a settings file. A recipe keeps its source.")
@click.option("--stdout", is_flag=True, help="Print the file; write nothing.")
@json_option
@click.argument("words", nargs=-1, metavar="[-- BAZEL_COMMAND]")
def command(
    request: Request,
    from_rc: Path | None,
    no_rc: bool,
    no_fixes: bool,
    force: bool,
    stdout: bool,
    as_json: bool,
    words: tuple[str, ...],
) -> None:
    """Write a short tfcfg.yaml that keeps the configuration you have now.

    It is made from the rc file that ./configure wrote, then the environment variables that
    ./configure and the tree read, then the options given here, then a Bazel command after `--`. A
    secret stays in its variable, to which the file refers. Beside it goes tfcfg.schema.json, with
    which an editor can check it.

    \b
        tfcfg init -- bazel build --config=cuda //tensorflow/tools/pip_package:wheel
    """
    if no_rc and from_rc:
        raise click.UsageError("--no-rc and --from-rc exclude each other.")
    if no_fixes and request.fixes:
        raise click.UsageError("--no-fixes and --fix exclude each other.")
    if request.profiles:
        raise click.UsageError("init starts a new file, so there is no profile to apply.")
    root = request.root()
    path = request.file or root / FILE_NAME
    if os.path.lexists(path) and not (force or stdout):
        place = str(request.file or FILE_NAME)
        raise Code("already-there").error("this file is there already", place=place)
    settings = request._replace(file=None).settings(None)
    if not is_workspace(root) and path.is_file():  # A recipe stays one.
        old = request.file_settings(root).assignments
        source = tuple(item for item in old if item.key in keys.CHOOSE_THE_RELEASE)
        settings = attrs.evolve(settings, assignments=(*source, *settings.assignments))
    if not stdout:
        request.get_source(root, settings)
    tree = root if is_workspace(root) else root / CHECKOUT
    text, findings = make_starter(
        root,
        path,
        settings,
        request.host(),
        with_fixes=not no_fixes,
        rc=None if no_rc else _rc_to_take_over(tree, from_rc),
        command=_command_to_take_over(tree, words) if words else None,
        environ={} if request.isolated else os.environ,
    )
    files, schema = [writer.File(path, text)], path.with_name(SCHEMA_NAME)
    if force or not os.path.lexists(schema):
        files.append(writer.File(schema, json.dumps(json_schema(), indent=2) + "\n"))
    names = [] if stdout else [os.path.relpath(changed, root) for changed in writer.write(files)]
    if as_json:
        print_json(findings, changed=names, text=text)
    else:
        print_findings(findings)
        if stdout:
            print_verbatim(text)
        else:
            say(f"Wrote {listed(names)}. Next: tfcfg write" if names else "Already up to date.")
    exit_for(findings)


def _rc_to_take_over(root: Path, named: Path | None) -> ForeignRc | None:
    if named:
        rc = read_foreign_rc(named, str(named), root, os.environ)
        if not (rc.flags or rc.imports or rc.findings):
            message = "this file holds no options"
            fix = "Check that it is the file you meant, or pass --no-rc."
            raise Code("unreadable-file").error(message, fix=fix, place=str(named))
        return rc
    text = read_tree_file(root / RC_NAME) or ""
    is_foreign = text.strip() and origin_of(text) is None
    return read_foreign_rc(root / RC_NAME, RC_NAME, root, os.environ) if is_foreign else None


def _command_to_take_over(root: Path, words: Sequence[str]) -> ForeignRc:
    with suppress(ValueError):  # A command in quotes is one word.
        words = shlex.split(words[0]) if len(words) == 1 else words
    start = next((i for i, word in enumerate(words) if re.fullmatch(_BAZEL, word)), -1)
    if start > 0 and "build" in words[start:]:
        raise click.UsageError(
            f"The command must start with {words[start]}. Set any variable before `tfcfg`."
        )
    startup, name, arguments = split_invocation(words[1:] if start == 0 else words)
    if name != "build":
        raise click.UsageError(f"The settings describe `bazel build`, and not `bazel {name}`.")
    return read_command([option.text for option in startup], arguments, root, os.environ)
