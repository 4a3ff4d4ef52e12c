"""From a machine and a wish to the release and the settings that serve them, with no checkout."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import attrs

from tfcfg.base import Code, Finding, Severity, System, Version, errors_in, listed
from tfcfg.knowledge.gpus import Gpu, comes_with_arm
from tfcfg.knowledge.products import Product
from tfcfg.recommend.published import WheelAdvice, wheel_advice
from tfcfg.recommend.recipe import (
    MisfitError,
    Recipe,
    buildable_releases,
    fitting_recipes,
    range_text,
    recipe_for,
)
from tfcfg.recommend.wishes import Wishes, read_wishes

__all__ = ["Recommendation", "Wishes", "read_wishes", "recommend"]


class Recommendation(NamedTuple):
    wishes: Wishes
    wheel: WheelAdvice | None
    """None if there is no recipe, or the wheel is not among the products."""
    recipe: Recipe | None
    """None if nothing fits. One of the findings then says why."""
    findings: list[Finding]


def recommend(wishes: Wishes) -> Recommendation:
    """The newest release that meets the wishes with the fewest known errors, and its wheel."""
    recipes: list[Recipe] = []
    for recipe in fitting_recipes(wishes):
        recipes.append(recipe)
        if not errors_in(recipe.problems):
            break
    if not recipes:
        return Recommendation(wishes, None, None, [*wishes.findings, _clash(wishes)])
    recipe = min(recipes, key=lambda each: len(errors_in(each.problems)))
    recipe = recipe._replace(passed_over=tuple(recipes[: recipes.index(recipe)]))
    # The file is still written, so a problem that no release avoids is no error of this command.
    problems = (
        attrs.evolve(each, severity=min(each.severity, Severity.WARNING))
        for each in recipe.problems
    )
    findings = [*wishes.findings, *problems]
    installed, needed = wishes.driver, recipe.cuda and recipe.cuda.driver
    if installed and needed and Version.parse(installed) < Version.parse(needed):
        findings.append(
            Code("driver-too-old").finding(
                f"this build needs NVIDIA's driver {needed} or later, and the machine has "
                f"{installed}"
            )
        )
    wheel = wheel_advice(wishes, recipe.tag) if Product.WHEEL in wishes.products else None
    return Recommendation(wishes, wheel, recipe, findings)


class _Wish(NamedTuple):
    name: str
    give_up: Callable[[Wishes], Wishes]


def _clash(wishes: Wishes) -> Finding:
    """Which wishes clash, and the nearest way to meet each."""
    clashing, narrowed = _fewest_that_clash(wishes)
    if len(clashing) == 1:
        return _beyond_the_data(clashing[0], narrowed)
    ways = (_way_without(wish, clashing, wishes, narrowed) for wish in reversed(clashing))
    return Code("wishes-clash").finding(
        f"no one build serves {listed(wish.name for wish in clashing)}", fix="\n".join(ways)
    )


def _each_wish(wishes: Wishes) -> Iterator[_Wish]:
    for gpu in wishes.gpus:
        yield _Wish(str(gpu), partial(_without_gpu, gpu))
    if wishes.python:
        yield _Wish(f"Python {wishes.python}", lambda each: each._replace(python=None))
    if wishes.release:
        yield _Wish(f"TensorFlow {wishes.release}", lambda each: each._replace(release=None))
    if libraries := [product for product in wishes.products if product != Product.WHEEL]:
        only_wheel = (Product.WHEEL,)
        yield _Wish(
            f"the product {listed(libraries)}", lambda each: each._replace(products=only_wheel)
        )
    yield _Wish(wishes.platform, _on_the_usual_platform)


def _without_gpu(gpu: Gpu, wishes: Wishes) -> Wishes:
    return wishes._replace(gpus=tuple(each for each in wishes.gpus if each != gpu))


def _on_the_usual_platform(wishes: Wishes) -> Wishes:
    arch = "aarch64" if any(map(comes_with_arm, wishes.gpus)) else "x86_64"
    return wishes._replace(os=System.LINUX, arch=arch)


def _fewest_that_clash(wishes: Wishes) -> tuple[list[_Wish], Wishes]:
    """Gives up each wish in turn, and takes it back if the rest can then be met."""
    clashing = []
    for wish in reversed(list(_each_wish(wishes))):
        if next(fitting_recipes(wish.give_up(wishes)), None):
            clashing.append(wish)
        else:
            wishes = wish.give_up(wishes)
    return clashing[::-1], wishes


def _way_without(wish: _Wish, clashing: Sequence[_Wish], every: Wishes, narrowed: Wishes) -> str:
    """The releases for the rest of the clash, and why the nearest of them fails this wish."""
    for wishes in map(wish.give_up, (every, narrowed)):  # Other wishes are kept if they can be.
        if releases := [recipe.release for recipe in fitting_recipes(wishes)]:
            break
    kept = listed(other.name for other in clashing if other is not wish)
    where = f" for {wishes.platform}" if wishes.platform != every.platform else ""
    reason = _reason(_nearest(releases, narrowed), narrowed)
    return f"For {kept}: TensorFlow {range_text(releases)}{where}. But {reason}."


def _nearest(releases: Sequence[Version], wishes: Wishes) -> Version:
    """The one next to a release that was asked for, else the newest."""
    later = [release for release in releases if wishes.release and release >= wishes.release[:2]]
    return min(later) if later else max(releases)


def _reason(release: Version, wishes: Wishes) -> str:
    try:
        recipe_for(release, wishes)
    except MisfitError as misfit:
        return str(misfit)
    return f"you asked for {wishes.release}"


def _beyond_the_data(wish: _Wish, wishes: Wishes) -> Finding:
    known = buildable_releases()
    reason = _reason(wishes.release or known[0], wishes)
    return Code("beyond-the-data").finding(
        f"tfcfg knows no build for {wish.name}: {reason}",
        fix=f"Its facts cover TensorFlow {range_text(known)}, and it does not guess beyond them.",
    )
