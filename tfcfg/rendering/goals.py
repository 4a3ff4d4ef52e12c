"""One Bazel command for several products, and for the arguments that the user adds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfcfg.base.findings import Code, Severity, listed
from tfcfg.bazel.syntax import Role, scan_options
from tfcfg.checkout import Checkout
from tfcfg.knowledge.products import Product
from tfcfg.rendering.build_commands import Recipe, common_options, recipe_for
from tfcfg.resolved import Resolved
from tfcfg.settings import Settings
from tfcfg.settings.keys import build as keys
from tfcfg.settings.layers import in_force

BAD_GOAL = Code(
    "bad-build-request", Severity.ERROR, "The products or arguments to build cannot be used."
)

_EXCLUSIONS = ("-//", "-@", "-:")


class Goals(NamedTuple):
    options: tuple[str, ...]
    """For the command line. The user's come last."""
    user_options: tuple[str, ...]
    recipes: Mapping[Product, Recipe]
    user_targets: tuple[str, ...]

    @property
    def targets(self) -> tuple[str, ...]:
        recipes = self.recipes.values()
        labels = [label for recipe in recipes for label in (*recipe.targets, *recipe.companions)]
        return (*dict.fromkeys(labels), *self.user_targets)

    def arguments(self, *options: str) -> list[str]:
        """What follows `bazel build`, with these further options."""
        excludes = any(target.startswith("-") for target in self.targets)
        return [*self.options, *options, *(["--"] if excludes else []), *self.targets]


def goals_of(
    checkout: Checkout,
    resolved: Resolved,
    settings: Settings,
    products: Sequence[str] = (),
    arguments: Sequence[str] = (),
) -> Goals:
    """Targets among the `arguments` take the place of the `products` setting."""
    user_options, targets = _split(arguments)
    if not checkout.is_tensorflow:
        if products:
            raise BAD_GOAL.error(
                f"only a TensorFlow checkout has the product {listed(products)}",
                fix="In this workspace, name the targets after `--`.",
            )
        if all(target.startswith("-") for target in targets):
            targets.insert(0, "//...")
    elif not (products or targets):
        products = _products_in(settings, checkout)
    recipes = {Product(name): recipe_for(checkout, resolved, Product(name)) for name in products}
    options = [
        *common_options(checkout, resolved),
        *(option for recipe in recipes.values() for option in recipe.options),
    ]
    # A config that is named twice would be expanded twice.
    user_options = [o for o in user_options if not (o.startswith("--config=") and o in options)]
    all_options = (*dict.fromkeys(options), *user_options)
    return Goals(all_options, tuple(user_options), recipes, tuple(targets))


def _products_in(settings: Settings, checkout: Checkout) -> list[str]:
    assignment = in_force(settings, keys.PRODUCTS, checkout.release)
    if not (assignment and assignment.value):
        return [Product.WHEEL]
    return [Product.WHEEL, *assignment.value] if assignment.adds else list(assignment.value)


def _split(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Bazel's options, and its target patterns."""
    options, targets = [], []
    for _index, role, word in scan_options(arguments):
        if role is Role.UNFINISHED:
            raise BAD_GOAL.error(f"{word} needs a value", fix=f"Write {word}=VALUE.")
        if role is Role.TARGET or word.startswith(_EXCLUSIONS) or not word.startswith("-"):
            targets.append(word)
        elif role is not Role.END_OF_OPTIONS:
            options.append(word)
    return options, targets
