"""The options that several commands share, and what the shell offers to complete them."""

import functools
import os
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import click

from tfcfg.base import Code, Finding, InputError, SystemName, did_you_mean
from tfcfg.base.findings import own_codes
from tfcfg.checkout import find_workspace, read_checkout, read_release, workspace_root
from tfcfg.cli.output import ACCEPTED, live_width, remark, remember_flag, show
from tfcfg.host import OPERATING_SYSTEMS, Host
from tfcfg.knowledge import catalogue
from tfcfg.knowledge.products import Product
from tfcfg.planning.context import EVERY_FIX
from tfcfg.planning.fixes import entries_by_fix
from tfcfg.settings import FILE_NAME, Settings, keys, layers
from tfcfg.settings.assignments import Assignment, assign, bad_assignment, setting_named
from tfcfg.settings.kinds import BadValueError, Raw
from tfcfg.settings.yaml_file import read_brackets
from tfcfg.source import is_workspace, outside_checkout
from tfcfg.source.update import update_source

_Command = Callable[..., None]

_ARCHITECTURES = ("x86_64", "aarch64", "ppc64le", "s390x", "armv7l", "riscv64", "arm64", "amd64")


class _UserPath(click.Path):
    """Expands `~`, which a shell leaves alone in quotes and in `--option=~/x`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


# The library reports a file that it cannot read, in the same words for every command.
PATH = _UserPath(path_type=Path, readable=False)
PATH_OR_NAME = _UserPath(readable=False)
"""Stays text, for an argument that may also be `-`, a program's name or a CPU level."""


def _complete(ctx: click.Context, option: click.Parameter, typed: str) -> list[str]:
    words: Iterable[str] = ()
    if option.name == "values":
        words = (f"{key}=" for key in keys.SETTINGS)
    elif option.name == "fixes":
        words = [*entries_by_fix(), EVERY_FIX]
    else:
        with suppress(InputError):  # The command will say so, when it runs.
            path = ctx.params.get("file") or Request(ctx.params.get("workspace")).root() / FILE_NAME
            words = layers.read_file(path, FILE_NAME).profiles
    return [word for word in words if word.startswith(typed)]


class Request(NamedTuple):
    """The shared options as they were given. Nothing is read until it is asked for."""

    workspace: Path | None
    file: Path | None = None
    profiles: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    fixes: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    isolated: bool = False
    host_os: SystemName | None = None
    host_arch: str | None = None

    def root(self) -> Path:
        """The workspace, or the recipe's folder. Within a TensorFlow checkout, it is that."""
        here = outside_checkout(self.workspace or Path.cwd())
        folders = [here] if self.workspace else [here, *here.parents]
        workspace = next(filter(is_workspace, folders), None)
        if self.file and self.file.is_file() and not self.workspace:
            folder = outside_checkout(self.file.parent)
        else:
            folder = next((f for f in folders if f == workspace or (f / FILE_NAME).exists()), here)
        own = Settings()
        if folder != workspace and not (workspace and read_release(workspace)):
            file = self.file or folder / FILE_NAME  # A pipe can be read only once.
            own = self._replace(workspace=folder).file_settings(folder) if file.is_file() else own
            given = chain(own.assignments, *own.profiles.values(), map(_assignment, self.values))
            if any(assignment.key.startswith("source.") for assignment in given):
                return folder
        try:
            return workspace_root(self.workspace) if self.workspace else find_workspace(here)
        except InputError as error:
            raise InputError(*own.problems, *error.findings) from None

    def host(self) -> Host:
        return Host(os=self.host_os, arch=self.host_arch)

    def get_source(self, root: Path, settings: Settings) -> None:
        """For a command that writes: in a recipe, get the source first."""
        host, width = self.host(), live_width()
        remark(*update_source(root, settings, host=host, output=show, terminal_width=width))

    def settings(self, root: Path | None) -> Settings:
        """Every layer in order. Bad values are held back: `make_plan` or `checked` raises them."""
        settings = self.file_settings(root)
        settings = settings if self.isolated else settings.with_environ(os.environ)
        for profile in self.profiles:
            settings = layers.add_profile(settings, profile)
        settings = layers.add(settings, self._assignments())
        _accept(settings, root, self.host())
        return settings

    def file_settings(self, root: Path | None) -> Settings:
        if self.file:
            return layers.read_file(self.file, str(self.file))
        if root and not self.workspace:
            remark(*_files_passed_over(root))
        if root and os.path.lexists(root / FILE_NAME):
            return layers.read_file(root / FILE_NAME, FILE_NAME)
        if root and os.path.lexists(root / "tfcfg.yml"):
            raise Code("unreadable-file").error(
                f"the settings file must be called {FILE_NAME}",
                fix="Rename it, or name it with --file.",
                place="tfcfg.yml",
            )
        return Settings()

    def _assignments(self) -> Iterator[Assignment]:
        yield from map(_assignment, self.values)
        if self.targets:
            yield assign(keys.CPU_TARGET.key, list(self.targets), "--target", os.curdir)
        if self.fixes:
            yield assign("fixes+", ",".join(self.fixes), "--fix", os.curdir)


def _accept(settings: Settings, root: Path | None, host: Host) -> None:
    """From now on, the running command leaves out the findings that these settings accept."""
    release = None
    if root and any(a.section and a.key == keys.ACCEPT.key for a in settings.assignments):
        with suppress(InputError):  # The command itself reports a bad workspace.
            release = read_checkout(root, settings, host).release
    if not ((accept := layers.in_force(settings, keys.ACCEPT, release)) and accept.value):
        return
    codes = set(map(catalogue.current_code, accept.value))
    click.get_current_context().meta[ACCEPTED] = codes
    known = sorted({*catalogue.codes(), *own_codes()})
    for name in sorted(codes.difference(known)):
        message = f"accept lists {name!r}, and no finding has that code"
        fix = f"{did_you_mean(name, known)}A message ends with its code, in brackets."
        remark(Code("unknown-code").finding(message, fix=fix, place=accept.source))


def _files_passed_over(root: Path) -> Iterator[Finding]:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if root in folder.parents and os.path.lexists(folder / FILE_NAME):
            name = os.path.relpath(folder / FILE_NAME)
            yield Code("file-not-read").lost_choice(
                f"this file is not read, because the workspace's top folder is {root}",
                fix=f"Move it there, or pass --file {shlex.quote(name)}.",
                place=name,
            )


def _assignment(argument: str) -> Assignment:
    key, equals, text = argument.partition("=")
    key = key.strip()
    setting = setting_named(key)
    raw: Raw = text
    try:
        if not equals:
            raise BadValueError("there is no value", f"Write --set {key}=VALUE.")
        if setting and setting.key == key.removesuffix("+"):
            kind = setting.kind
            if (kind.is_list and text.startswith("[")) or (kind.is_table and text.startswith("{")):
                raw = read_brackets(text, "--set", is_table=kind.is_table)
    except BadValueError as error:
        return bad_assignment(key, error, "--set")
    return assign(key, raw, "--set", os.curdir, os.environ)


def _as_request(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    """Give a command these options, gathered into a Request as its first argument."""

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            request = Request(**{name: given.pop(name) for name in given.keys() & Request._fields})
            command(request, **given)

        for option in reversed(options):
            option(gathered)
        return gathered

    return decorate


PRODUCT = click.Choice(list(map(str, Product)), case_sensitive=False)
ABOUT_TARGET = "A machine to run on: a file, `host`, or a name such as x86-64-v3 or core2."
target_option = functools.partial(
    click.option, "--target", "targets", multiple=True, type=PATH_OR_NAME, metavar="TARGET"
)
product_option = functools.partial(
    click.option,
    "--product",
    "products",
    multiple=True,
    type=PRODUCT,
    help="What to build in a checkout. Default: the `products` setting, or else the wheel.",
)
bazel_arguments = click.argument("arguments", nargs=-1, metavar="[-- BAZEL_ARGS]")
_workspace_option = click.option(
    "--workspace",
    type=PATH,
    metavar="DIR",
    help="The Bazel workspace or the recipe. Default: the one around this folder.",
)
_host_options = (
    click.option(
        "--host-os",
        type=click.Choice(OPERATING_SYSTEMS, case_sensitive=False),
        help="Default: this machine's system.",
    ),
    click.option(
        "--host-arch",
        type=click.Choice(_ARCHITECTURES, case_sensitive=False),
        metavar="ARCH",
        help="x86_64, aarch64, ppc64le, s390x, ... Default: this machine's.",
    ),
)
place_options = _as_request(_workspace_option, *_host_options)
plan_options = _as_request(
    _workspace_option,
    click.option(
        "--file",
        type=PATH,
        metavar="FILE",
        help=f"The settings. Default: {FILE_NAME} in the workspace.",
    ),
    click.option(
        "--profile",
        "profiles",
        multiple=True,
        metavar="NAME",
        shell_complete=_complete,
        help="Apply one of the settings file's profiles.",
    ),
    click.option(
        "--set",
        "values",
        multiple=True,
        metavar="KEY=VALUE",
        shell_complete=_complete,
        help="Give a setting a value, or add to a list with KEY+=VALUE. See `tfcfg schema`.",
    ),
    click.option(
        "--fix",
        "fixes",
        multiple=True,
        metavar="NAME|all",
        shell_complete=_complete,
        help="Add a fix to the list under `fixes`. Without such a list, every fix is on.",
    ),
    target_option(help=ABOUT_TARGET),
    click.option(
        "--isolated", is_flag=True, help="Ignore the environment variables that ./configure reads."
    ),
    click.option(
        "--strict",
        is_flag=True,
        expose_value=False,
        callback=remember_flag,
        help="Exit with status 1 on any warning that the `accept` setting does not list.",
    ),
    *_host_options,
)
