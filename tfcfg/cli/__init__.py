"""The command line: a thin shell over the library, which loads only the subcommand that runs."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from tfcfg.base import Code, Finding, InputError, did_you_mean
from tfcfg.base.about import __version__
from tfcfg.bazel.redaction import redacted
from tfcfg.cli.output import laid_out, print_findings, print_json, was_given

_EXIT_BAD_INPUT = 2
_EXIT_INTERRUPTED = 130
_EXIT_PIPE_CLOSED = 141

# Each command is the `command` of the module with its name.
_GROUPS = {
    "Start here": ("recommend", "init", "build"),
    "To run Bazel yourself": ("write", "doctor", "explain"),
    "After a build": ("diagnose", "verify"),
    "For another machine's CPU": ("probe", "flags"),
    "For custom ops, Windows with CMake, and editors": ("vendor", "cmake", "schema"),
}
_COMMANDS = [name for names in _GROUPS.values() for name in names]
_OTHER_WORDS = {"configure": "write", "check": "doctor", "help": "--help", "version": "--version"}


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"{__name__}.{name}").command
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS and not ctx.resilient_parsing:
            meant = _OTHER_WORDS.get(cmd_name, cmd_name.lower())
            hint = did_you_mean(meant, [*_COMMANDS, *_OTHER_WORDS.values()])
            ctx.fail(f"No such command {cmd_name!r}. {hint}".strip())
        return _load(cmd_name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        formatter.write_paragraph()
        formatter.write_heading("Commands")
        for occasion, names in _GROUPS.items():
            rows = [(name.ljust(width), _load(name).get_short_help_str()) for name in names]
            with formatter.section(f" {occasion}"):
                formatter.write_dl(rows)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failures_reported(ctx):  # --help and --version print from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_reported(ctx):
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="tfcfg %(version)s")
def tfcfg() -> None:
    """Configure TensorFlow's source build, and catch mistakes before and after it.

    The exit status is 0 if all is well, even with warnings; 1 for an error, a failed build or a
    file that is out of date; and 2 for bad input.
    """


@contextmanager
def _failures_reported(ctx: click.Context) -> Iterator[None]:
    """The one place where bad input, a failing system and Ctrl-C become a message and a status."""
    try:
        yield
    except InputError as error:
        _fail(ctx, error.findings)
    except click.UsageError as error:
        text = error.format_message()  # It may quote an argument, URL and all.
        if text.startswith("Usage: "):  # Without a command, the help comes this way.
            raise
        if isinstance(error, click.NoSuchOption) and error.ctx and "BAZEL" in error.ctx.get_usage():
            text += "\nAn option of Bazel's goes after `--`."
        shown = laid_out(f"Error: {redacted(text)}", err=True)
        raise click.UsageError(shown.removeprefix("Error: "), error.ctx) from None
    except BrokenPipeError:
        _drop_unwritten_output()
        ctx.exit(_EXIT_PIPE_CLOSED)
    except OSError as error:
        _fail(ctx, [_system_error(error)])
    except UnicodeEncodeError as error:
        message = f"this locale's encoding, {error.encoding}, cannot spell a path or argument"
        fix = "Set PYTHONUTF8=1, or use a UTF-8 locale."
        _fail(ctx, [Code("system-error").finding(message, fix=fix)])
    except KeyboardInterrupt:
        ctx.exit(_EXIT_INTERRUPTED)


def _fail(ctx: click.Context, findings: Sequence[Finding]) -> NoReturn:
    with suppress(OSError):  # With nowhere to print, the status still tells.
        print_findings(findings)
        if was_given("as_json"):
            print_json(findings)
    _drop_unwritten_output()
    ctx.exit(_EXIT_BAD_INPUT)


def _system_error(error: OSError) -> Finding:
    try:
        os.getcwd()
    except FileNotFoundError:
        fix = "Change to a folder that does."
        return Code("system-error").finding("the current folder no longer exists", fix=fix)
    fix = "Check permissions and free space, also where the output goes."
    place = error.filename and str(error.filename)
    return Code("system-error").finding(error.strerror or str(error), fix=fix, place=place)


def _drop_unwritten_output() -> None:
    """Or else Python tries it again on the way out, and changes the exit status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
