"""Workspaces that build against TensorFlow: an installed one, or a checkout as a dependency."""

from __future__ import annotations

from collections.abc import Iterator

from tfcfg.base.findings import Code, Severity
from tfcfg.bazel.entries import Flag
from tfcfg.planning.context import Context, Outcome
from tfcfg.planning.effect import Effect
from tfcfg.planning.rules.downstream.carried import offer_options
from tfcfg.planning.rules.downstream.installed import match_installed
from tfcfg.settings.keys import downstream as keys

NOT_UPDATED = Code(
    "starlark-is-off", Severity.WARNING, "The Starlark macros' file is no longer kept up to date."
)


def downstream(context: Context) -> Iterator[Outcome]:
    """Comes before the other rules, so that their options win over the ones it carries."""
    checkout = context.checkout
    if not context.enabled(keys.STARLARK) and checkout.read("tf_configure.json") is not None:
        yield NOT_UPDATED.lost_choice(
            "tf_configure.json is left as it is, so the macros may follow an older plan",
            fix="Set `starlark: true`, or delete the file.",
        )
    if checkout.installed:
        yield from match_installed(context, checkout.installed)
    elif checkout.dependency:
        yield from offer_options(context, checkout.dependency)


def optimise(context: Context, effect: Effect) -> Iterator[Flag]:
    """Only under --config=opt, since that mode turns off the assertions in the user's tests."""
    if not (context.checkout.is_tensorflow or effect.last("compilation_mode")):
        why = context.because("Optimises the code, as TensorFlow's own build does.")
        yield why.flag("--compilation_mode=opt", config="opt")
