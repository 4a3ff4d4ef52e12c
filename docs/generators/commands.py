"""The commands and their options, from the command line's own help."""

import collections

import click

from tfcfg.cli import tfcfg

_SHARED_BY = 4
"""An option that this many commands have is described once, and not under each of them."""


def render() -> str:
    context = click.Context(tfcfg)
    commands = {name: tfcfg.get_command(context, name) for name in tfcfg.list_commands(context)}
    users = collections.defaultdict(list)
    for name, command in commands.items():
        for option in _options(command):
            users[option].append(name)
    shared = {option: names for option, names in users.items() if len(names) >= _SHARED_BY}

    lines = ["| Command | Purpose |", "|---|---|"]
    lines += [_row(_usage(name, c), c.get_short_help_str(200)) for name, c in commands.items()]
    lines += ["", "### Shared options", "", "| Option | Meaning | Commands |", "|---|---|---|"]
    lines += [_row(*option, ", ".join(names)) for option, names in shared.items()]
    lines += ["", "### Other options", "", "| Command | Option | Meaning |", "|---|---|---|"]
    for name, command in commands.items():
        lines += [_row(name, *option) for option in _options(command) if option not in shared]
    return "\n".join(lines)


def _usage(name: str, command: click.Command) -> str:
    pieces = command.collect_usage_pieces(click.Context(command))
    return f"`{' '.join(['tfcfg', name, *pieces]).replace(' [OPTIONS]', '')}`"


def _options(command: click.Command) -> list[tuple[str, str]]:
    options = [each for each in command.params if isinstance(each, click.Option)]
    records = [option.get_help_record(click.Context(command)) for option in options]
    return [(f"`{words}`", meaning) for words, meaning in filter(None, records)]


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
