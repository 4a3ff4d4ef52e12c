"""What `write` and `cmake` do with their files: write them, or check, diff or print them."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import click

from tfcfg.base import Code, Finding, listed, writer
from tfcfg.bazel.redaction import redacted
from tfcfg.cli import output


def mode_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes them as `**mode`, and makes a Mode of them."""
    for name, help_text in (
        ("--stdout", "Print the result; write nothing."),
        ("--diff", "Show what would change, and exit 1 if anything would; write nothing."),
        ("--check", "Exit 1 if a file is out of date; write nothing."),
    ):
        command = click.option(name, is_flag=True, help=help_text)(command)
    return output.json_option(command)


class Mode(NamedTuple):
    check: bool
    diff: bool
    stdout: bool
    as_json: bool

    def deliver(
        self,
        outputs: Sequence[writer.Output],
        *,
        root: Path,
        text: str,
        findings: Sequence[Finding],
        summary: Iterable[str],
        heading: str = "",
        advice: str = "",
        **fields: Any,
    ) -> None:
        """`text` is what --stdout prints, `summary` follows a write, and `fields` go to JSON.

        `heading` stands over any `build_commands`.
        `advice` is added to the finding about a file that is out of date.
        """
        changed = [] if self.stdout and not self.compares else writer.stale(outputs)
        if self.writes:
            writer.write(outputs)
        changed = [file for file in changed if not isinstance(file, writer.Copy)]
        names = [Path(os.path.relpath(file.path, root)).as_posix() for file in changed]
        if self.compares:
            command = click.get_current_context().command_path
            fix = f"Run `{command}` with the same options, but without --check and --diff. {advice}"
            stale = Code("stale-file").finding("this file is out of date", fix=fix.strip())
            findings = [*findings, *(attrs.evolve(stale, place=name) for name in names)]
        # The file on disk may hold a password that someone put there by hand.
        difference = redacted(writer.diff(changed, root)) if self.diff else ""
        if self.as_json:
            fields |= {"diff": difference} if self.diff else {}
            fields |= {"text": text} if self.stdout else {}
            output.print_json(findings, changed=names, **fields)
        else:
            output.print_findings(findings)
            output.print_verbatim(text if self.stdout else "")
            output.print_verbatim(difference)
            if self.writes:
                outcome = f"Wrote {listed(names)}." if names else "Already up to date."
                output.say(outcome, fg="green", bold=True)
                output.say("\n".join(summary))
                output.say_commands(heading, fields.get("build_commands", ()))
        output.exit_for(findings)

    @property
    def compares(self) -> bool:
        return self.check or self.diff

    @property
    def writes(self) -> bool:
        return not (self.compares or self.stdout)
