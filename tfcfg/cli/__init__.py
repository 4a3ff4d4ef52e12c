"""The command line: a thin shell over the library, which loads only the subcommand that runs."""

from importlib import import_module
from typing import Any

import click

from tfcfg.base.about import __version__
from tfcfg.cli.output import failures_reported

# Each command is the `command` of the module with its name.
_GROUPS = {
    "Start here": ("recommend", "init", "build"),
    "To run Bazel yourself": ("write", "doctor", "explain"),
    "After a build": ("diagnose", "verify"),
    "For another machine's CPU": ("probe", "flags"),
    "For custom ops, Windows with CMake, and editors": ("vendor", "cmake", "schema"),
}
_COMMANDS = [name for names in _GROUPS.values() for name in names]


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"{__name__}.{name}").command
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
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
        with failures_reported(ctx):  # --help and --version print from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with failures_reported(ctx):
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="tfcfg %(version)s")
def tfcfg() -> None:
    """Configure TensorFlow's source build, and catch mistakes before and after it.

    The exit status is 0 if all is well, even with warnings; 1 for an error, a failed build or a
    file that is out of date; and 2 for bad input.
    """
