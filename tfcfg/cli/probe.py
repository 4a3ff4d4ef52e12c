"""`tfcfg probe`."""

import click

from tfcfg.cli.output import json_option, print_findings, print_json, print_verbatim
from tfcfg.cpu import probe_target
from tfcfg.cpu.reading import render_target_file, target_facts


@click.command("probe")
@json_option
def command(as_json: bool) -> None:
    """Describe this machine, for use on another. It needs no compiler.

    It records the CPU and the C library, and any GPUs with their driver.

    \b
    On the target:         tfcfg probe > atom.yaml
    On the build machine:  tfcfg write --target atom.yaml

    `tfcfg flags --help` says what a target without Python can give instead, such as /proc/cpuinfo.
    """
    target = probe_target()
    if as_json:
        print_json(target.findings, facts=target_facts(target))
    else:
        print_findings(target.findings)
        print_verbatim(render_target_file(target))
