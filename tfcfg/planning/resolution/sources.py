"""Reading a value that is in effect, together with where it comes from."""

from __future__ import annotations

from typing import TypeVar

from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.expansion import Option
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value
from tfcfg.resolved import Sourced
from tfcfg.settings.declaration import Setting

T = TypeVar("T")


def from_option(effect: Effect, option: Option, value: T) -> Sourced[T]:
    flag = effect.flag_of(option)
    if flag is None:
        return Sourced(value, option.place)
    return Sourced(value, flag.source, is_chosen=flag.source != DEFAULT)


def from_cause(effect: Effect, option: Option, value: T) -> Sourced[T]:
    """For a switch, which is the user's choice if they turned on the config that holds it."""
    flag = effect.causes[option]
    if flag is None or flag.source == DEFAULT:
        return Sourced(value, option.place)
    return Sourced(value, flag.source, is_chosen=True)


def chosen(context: Context, setting: Setting[T]) -> Sourced[T] | None:
    """The user's value, for a choice that no option carries."""
    value = context.peek(setting)
    return Sourced(value, context.place(setting) or DEFAULT, is_chosen=True) if value else None


def variable(context: Context, effect: Effect, *names: str) -> Sourced[str] | None:
    """The first of these variables that is not empty, as a repository rule sees them.

    Where no rc file gives a value, the rule sees that of the shell which runs Bazel.
    """
    for name in names:
        option = effect.repository_option(name)
        value = assigned_value(option)
        if option and value:
            return from_option(effect, option, value)
        if value is None and effect.sees_shell and (exported := context.host.environ.get(name)):
            return Sourced(exported, f"${name}")
    return None


def is_set_to_one(context: Context, effect: Effect, *names: str) -> bool:
    """Whether any of these switches is on. Repository rules accept only 1."""
    return any((found := variable(context, effect, name)) and found.value == "1" for name in names)
