"""The `accept` setting and `--strict`, which apply to whatever findings a command prints."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import attrs
import click

from tfcfg.base.findings import Finding, InputError, Severity
from tfcfg.base.versions import Version
from tfcfg.checkout import read_checkout
from tfcfg.cli.known_codes import unknown_codes
from tfcfg.cli.output import DROP_ACCEPTED, STRICT, remark
from tfcfg.host import Host
from tfcfg.knowledge.catalogue import current_code
from tfcfg.settings import Settings
from tfcfg.settings.keys import general
from tfcfg.settings.layers import in_force


def _remember_strict(ctx: click.Context, _parameter: click.Parameter, strict: bool) -> None:
    ctx.meta[STRICT] = strict


strict_option = click.option(
    "--strict",
    is_flag=True,
    expose_value=False,
    callback=_remember_strict,
    help="Exit with status 1 on any warning that the `accept` setting does not list.",
)


def use(settings: Settings, root: Path | None, host: Host) -> None:
    """From now on, the running command leaves out the findings that these settings accept."""
    accept = in_force(settings, general.ACCEPT, _release(settings, root, host))
    if accept and accept.value:
        codes = tuple(map(current_code, accept.value))
        click.get_current_context().meta[DROP_ACCEPTED] = partial(_without, codes)
        remark(*unknown_codes(accept.value, accept.source))


def _release(settings: Settings, root: Path | None, host: Host) -> Version | None:
    """It is read only if `accept` depends on it. The command itself reports a bad workspace."""
    if root and any(a.section and a.key == general.ACCEPT.key for a in settings.assignments):
        with suppress(InputError):
            return read_checkout(root, settings, host).release
    return None


def _without(codes: tuple[str, ...], findings: Iterable[Finding]) -> list[Finding]:
    refusal = "An error cannot be accepted."
    kept = []
    for finding in findings:
        if finding.code not in codes or finding.fix.endswith(refusal):
            kept.append(finding)
        elif finding.severity is Severity.ERROR:
            kept.append(attrs.evolve(finding, fix=f"{finding.fix}\n{refusal}".lstrip()))
    return kept
