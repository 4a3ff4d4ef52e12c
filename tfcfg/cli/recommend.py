"""`tfcfg recommend`."""

import sys
from typing import Any

import click

from tfcfg.base import System
from tfcfg.cli import output
from tfcfg.cli.options import ABOUT_TARGET, product_option, target_option
from tfcfg.cpu import FEATURES
from tfcfg.host import OPERATING_SYSTEMS, Host, canonical_arch
from tfcfg.recommend import recommend
from tfcfg.recommend.report import entries, facts, settings_file
from tfcfg.recommend.wishes import read_wishes


@click.command("recommend", short_help="Say which release and settings suit a machine.")
@click.option(
    "--gpu",
    "gpus",
    multiple=True,
    metavar="GPU",
    help="A name such as 'RTX 5090', a capability such as 8.6, an AMD name such as gfx90a, or "
    "`host`. Repeat it for several.",
)
@target_option(help=f"{ABOUT_TARGET} The GPUs that it records count too. Repeat it for several.")
@click.option("--python", metavar="VERSION", help="The Python to build for, such as 3.12.")
@click.option("--release", metavar="VERSION", help="Default: the newest TensorFlow that fits.")
@product_option(help="What to build. Default: the wheel. Repeat it for several.")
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
@output.json_option
def command(system: str | None, arch: str | None, as_json: bool, **words: Any) -> None:
    """Say which release and settings suit a machine. It needs no checkout and no network.

    \b
    tfcfg recommend --gpu 'RTX 5090' --python 3.12 > tfcfg.yaml

    It prints a commented tfcfg.yaml, which first says whether a published wheel already serves.
    If no release fits, it names the wishes that clash, and the exit status is 1.
    """
    arch = arch and canonical_arch(arch)
    wishes = read_wishes(Host(), system=System(system) if system else None, arch=arch, **words)
    wheel, setup, findings = recommend(wishes)
    text = settings_file(wishes, wheel, setup) if setup else ""
    if not as_json:
        output.print_findings(findings)
        output.print_verbatim(text)
        if text and output.columns(err=True) and not output.columns() and sys.stdout.seekable():
            # It went into a file, where nobody would see that no build is needed.
            output.say(text.partition("\n#\n")[0], err=True, whole=True)
    elif setup:
        settings = {key: value for key, value, _reason in entries(setup, wishes)}
        output.print_json(findings, facts=facts(wishes, wheel, setup), settings=settings, file=text)
    else:
        output.print_json(findings, facts={"tensorflow": None, "published_wheel": None})
    output.exit_for(findings)
