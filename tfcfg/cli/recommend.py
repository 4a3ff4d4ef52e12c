"""`tfcfg recommend`."""

import click

from tfcfg.base import System
from tfcfg.cli.options import PATH_OR_NAME
from tfcfg.cli.output import exit_for, json_option, print_findings, print_json, print_verbatim
from tfcfg.cpu import FEATURES
from tfcfg.host import OPERATING_SYSTEMS, Host, canonical_arch
from tfcfg.knowledge.products import Product
from tfcfg.recommend import read_wishes, recommend
from tfcfg.recommend.report import entries, facts, settings_file


@click.command("recommend", short_help="Say which release and settings suit a machine.")
@click.option(
    "--gpu",
    "gpus",
    multiple=True,
    metavar="GPU",
    help="A name such as 'RTX 5090', a capability such as 8.6, an AMD name such as gfx90a, or "
    "`host`. Repeat it for several.",
)
@click.option(
    "--target",
    "targets",
    multiple=True,
    type=PATH_OR_NAME,
    metavar="TARGET",
    help="A machine to run on: a file, `host`, or a name such as x86-64-v3 or core2. The GPUs "
    "that it records count too. Repeat it for several.",
)
@click.option("--python", metavar="VERSION", help="The Python to build for, such as 3.12.")
@click.option("--release", metavar="VERSION", help="Default: the newest TensorFlow that fits.")
@click.option(
    "--product",
    "products",
    multiple=True,
    type=click.Choice(list(map(str, Product))),
    help="What to build. Default: the wheel. Repeat it for several.",
)
@click.option(
    "--host-os",
    "--os",
    "system",
    type=click.Choice(OPERATING_SYSTEMS, case_sensitive=False),
    help="The system to build and run on. Default: this machine's.",
)
@click.option(
    "--host-arch",
    "arch",
    type=click.Choice([*FEATURES, "arm64", "amd64"], case_sensitive=False),
    metavar="ARCH",
    help="x86_64, aarch64, ... Default: the target's, else this machine's.",
)
@json_option
def command(
    gpus: tuple[str, ...],
    targets: tuple[str, ...],
    python: str | None,
    release: str | None,
    products: tuple[str, ...],
    system: str | None,
    arch: str | None,
    as_json: bool,
) -> None:
    """Say which release and settings suit a machine. It needs no checkout and no network.

    \b
    tfcfg recommend --gpu 'RTX 5090' --python 3.12 > tfcfg.yaml

    It prints a commented tfcfg.yaml, which first says whether a published wheel already serves.
    If no release fits, it names the wishes that clash, and the exit status is 1.
    """
    wishes = read_wishes(
        Host(),
        gpus=gpus,
        targets=targets,
        python=python,
        release=release,
        products=products,
        system=System(system) if system else None,
        arch=canonical_arch(arch) if arch else None,
    )
    _, wheel, recipe, findings = recommend(wishes)
    print_findings([] if as_json and recipe else findings)
    if recipe:
        text = settings_file(wishes, wheel, recipe)
        if as_json:
            settings = {key: value for key, value, _reason in entries(recipe, wishes)}
            print_json(findings, facts=facts(wishes, wheel, recipe), settings=settings, file=text)
        else:
            print_verbatim(text)
    elif as_json:
        print_json(findings, facts={"tensorflow": None, "published_wheel": None})
    exit_for(findings)
