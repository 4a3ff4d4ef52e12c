"""One Bazel command for several products, and for the arguments that the user adds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tfcfg.base.findings import Code, Severity, listed
from tfcfg.base.systems import System
from tfcfg.bazel.syntax import Role, scan_options
from tfcfg.checkout import Checkout
from tfcfg.knowledge.products import BAZEL_HAS_REMOTE_DOWNLOAD_OUTPUTS, Product
from tfcfg.rendering.build_commands import Recipe, common_options, recipe_for, uses_pywrap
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
    """For the command line. Only those without which nothing is delivered follow the user's."""
    user_options: tuple[str, ...]
    recipes: Mapping[Product, Recipe]
    user_targets: tuple[str, ...]

    @property
    def targets(self) -> tuple[str, ...]:
        labels = [label for recipe in self.recipes.values() for label in recipe.targets]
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
    elif (wheel := recipe_for(checkout, resolved, Product.WHEEL).results[0]) in targets:
        # Named as in upstream's instructions, it is still packaged and checked as the product.
        products, targets = [*products, Product.WHEEL], [t for t in targets if t != wheel]
    recipes = {Product(name): recipe_for(checkout, resolved, Product(name)) for name in products}
    for product, recipe in recipes.items():
        _refuse_if_unusable(checkout, resolved, product, recipe)
    options = [
        *common_options(checkout, resolved),
        *(option for recipe in recipes.values() for option in recipe.options),
        *_ignoring_earlier_wheels(checkout, resolved),
    ]
    # A config that is named twice would be expanded twice.
    user_options = [o for o in user_options if not (o.startswith("--config=") and o in options)]
    groups = [f"--output_groups=+{name}" for recipe in recipes.values() for name in recipe.groups]
    needed = (*dict.fromkeys(groups), *_downloading_results(checkout, resolved, recipes.values()))
    all_options = (*dict.fromkeys(options), *user_options, *needed)
    return Goals(all_options, tuple(user_options), recipes, tuple(targets))


def _refuse_if_unusable(
    checkout: Checkout, resolved: Resolved, product: Product, recipe: Recipe
) -> None:
    """Refuse a library that the tree lacks, or that no program could be linked to."""
    release = f"TensorFlow {checkout.release.series}"
    if not recipe.results:
        raise BAD_GOAL.error(
            f"this tree of {release} has no target for a shared library of TensorFlow Lite",
            fix="Build lite from a later release, which also runs the models of this one.",
        )
    if resolved.os != System.WINDOWS or product == Product.WHEEL:
        return
    if any(label.endswith(".so") for label in recipe.results):
        raise BAD_GOAL.error(
            f"{release} has no target for a Windows DLL of the product {product}",
            fix="Use a later release: c and c++ have one from 1.14. For the C++ library of 1.10, "
            "run `tfcfg cmake`.",
        )
    if product == Product.CXX and uses_pywrap(checkout, resolved):
        raise BAD_GOAL.error(
            f"on Windows, {release} with USE_PYWRAP_RULES does not export the C++ API",
            fix="Build the product c, which it does export, or build c++ from 2.19 or earlier.",
        )


def _downloading_results(
    checkout: Checkout, resolved: Resolved, recipes: Iterable[Recipe]
) -> list[str]:
    """Bazel may leave in a cache what it is not told to fetch, and Bazel 7 does so by default."""
    resources = resolved.resources
    # A packaging script and a library's links lead to files that are no target's own.
    if not any(recipe.packager or recipe.dependencies for recipe in recipes):
        return ["--remote_download_outputs=toplevel"] if resources.downloads == "minimal" else []
    has_cache = resources.disk_cache or resources.remote_cache or resources.remote_executor
    has_option = BAZEL_HAS_REMOTE_DOWNLOAD_OUTPUTS.covers(checkout.release)
    if resources.downloads or (has_cache and has_option):
        return ["--remote_download_outputs=all", "--build_runfile_links"]
    return []


def _ignoring_earlier_wheels(checkout: Checkout, resolved: Resolved) -> list[str]:
    """From 2.19 the wheels in dist/ join the tree's Python requirements, unless a lock is named.

    A wheel that the user put there is meant to, and then the folder is left in force.
    """
    python, variable = resolved.python.version, "HERMETIC_REQUIREMENTS_LOCK"
    reads_dist = 'local_wheel_dist_folder = "dist"' in (checkout.read("WORKSPACE") or "")
    if not (reads_dist and python) or variable in resolved.variables:
        return []
    lock = checkout.root / f"requirements_lock_{python.value.replace('.', '_')}.txt"
    wheels = [path.name for path in checkout.root.glob("dist/*.whl")]
    checksums = checkout.read("dist/SHA256SUMS") or ""
    are_results = wheels and all(name in checksums for name in wheels)
    return [f"--repo_env={variable}={lock.as_posix()}"] if are_results and lock.is_file() else []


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
