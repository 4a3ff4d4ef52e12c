"""What `build` and `doctor` share: what to build, and showing Bazel's commands and output."""

from __future__ import annotations

import os
import sys

import click

from tfcfg.bazel.redaction import redacted
from tfcfg.knowledge.products import Product
from tfcfg.rendering.goals import Goals

bazel_arguments = click.argument("arguments", nargs=-1, metavar="[-- BAZEL_ARGS]")
product_option = click.option(
    "--product",
    "products",
    multiple=True,
    type=click.Choice(list(map(str, Product))),
    help="What to build in a checkout. Default: the `products` setting, or else the wheel.",
)


def typed_commands(goals: Goals, *options: str) -> list[list[str]]:
    """Bazel's command, then any that packages the wheel, as they would be typed."""
    packagers = (recipe.packager for recipe in goals.recipes.values() if recipe.packager)
    commands = [["bazel", "build", *goals.arguments(*options)]]
    commands += ([program, "dist", *rest] for program, *rest in packagers)
    return [list(map(redacted, command)) for command in commands]


def show(text: str) -> None:
    """To stderr, as Bazel does, so that stdout holds only the result."""
    click.echo(text.encode(errors="replace"), err=True, nl=False)


def terminal_width() -> int | None:
    """None where a progress bar would only clutter a log."""
    is_terminal = sys.stderr and sys.stderr.isatty()
    if not is_terminal or os.environ.get("CI") or os.environ.get("TERM") == "dumb":
        return None
    return os.get_terminal_size(sys.stderr.fileno()).columns or 80
