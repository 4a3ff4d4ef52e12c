"""The `accept` setting and `--strict`, which apply to whatever findings a command prints."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import click

from tfcfg.base import Code, Finding, InputError, Version, did_you_mean
from tfcfg.base.findings import own_codes
from tfcfg.checkout import read_checkout
from tfcfg.cli.output import ACCEPTED, remark, remember_flag
from tfcfg.host import Host
from tfcfg.knowledge import catalogue
from tfcfg.settings import Settings, keys
from tfcfg.settings.layers import in_force

strict_option = click.option(
    "--strict",
    is_flag=True,
    expose_value=False,
    callback=remember_flag,
    help="Exit with status 1 on any warning that the `accept` setting does not list.",
)


def use(settings: Settings, root: Path | None, host: Host) -> None:
    """From now on, the running command leaves out the findings that these settings accept."""
    accept = in_force(settings, keys.ACCEPT, _release(settings, root, host))
    if accept and accept.value:
        click.get_current_context().meta[ACCEPTED] = set(map(catalogue.current_code, accept.value))
        remark(*_unknown_codes(accept.value, accept.source))


def _release(settings: Settings, root: Path | None, host: Host) -> Version | None:
    """It is read only if `accept` depends on it. The command itself reports a bad workspace."""
    if root and any(a.section and a.key == keys.ACCEPT.key for a in settings.assignments):
        with suppress(InputError):
            return read_checkout(root, settings, host).release
    return None


def _unknown_codes(names: Iterable[str], place: str) -> Iterator[Finding]:
    known = {*catalogue.codes(), *own_codes()}
    for name in dict.fromkeys(map(catalogue.current_code, names)):
        if name not in known:
            yield Code("unknown-code").finding(
                f"accept lists {name!r}, and no finding has that code",
                fix=f"{did_you_mean(name, sorted(known))}A message ends with its code, "
                "in brackets.",
                place=place,
            )
