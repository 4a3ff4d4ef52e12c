"""What the shell offers after --profile, --set and --fix."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import click

from tfcfg.base.findings import InputError
from tfcfg.checkout import find_workspace
from tfcfg.planning.context import EVERY_FIX
from tfcfg.planning.fixes import entries_by_fix
from tfcfg.settings import FILE_NAME, layers
from tfcfg.settings.keys import SETTINGS


def profiles(ctx: click.Context, _option: click.Parameter, typed: str) -> list[str]:
    try:
        path = ctx.params.get("file")
        path = path or (ctx.params.get("workspace") or find_workspace(Path.cwd())) / FILE_NAME
        return _starting_with(typed, layers.read_file(path, FILE_NAME).profiles)
    except InputError:  # The command will say so, when it runs.
        return []


def settings(_ctx: click.Context, _option: click.Parameter, typed: str) -> list[str]:
    return _starting_with(typed, (f"{key}=" for key in SETTINGS))


def fixes(_ctx: click.Context, _option: click.Parameter, typed: str) -> list[str]:
    return _starting_with(typed, [*entries_by_fix(), EVERY_FIX])


def _starting_with(typed: str, words: Iterable[str]) -> list[str]:
    return [word for word in words if word.startswith(typed)]
