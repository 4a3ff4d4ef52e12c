"""`tfcfg flags`."""

import click

from tfcfg.cli.options import PATH_OR_NAME
from tfcfg.cli.output import json_option, print_findings, print_json, say
from tfcfg.cpu import cpu_flags, in_order, read_target
from tfcfg.host import Host


@click.command("flags")
@click.option(
    "--target",
    "sources",
    type=PATH_OR_NAME,
    metavar="TARGET",
    multiple=True,
    required=True,
    help="The machine to build for. Repeat it to get what all of several support.",
)
@click.option(
    "--compiler",
    type=PATH_OR_NAME,
    metavar="CC",
    help="GCC or Clang, by name or path, or `msvc`. "
    "[default: GCC for the target if it is on PATH, else clang; msvc on Windows]",
)
@json_option
def command(sources: tuple[str, ...], compiler: str | None, as_json: bool) -> None:
    """Print compiler flags for a CPU, on one line.

    \b
    A TARGET is one of:
      a file   from `tfcfg probe`, or the saved output of `cat /proc/cpuinfo`,
               `lscpu`, macOS's `sysctl -a` or Windows's `coreinfo -f`
      host     this machine: what -march=native means here
      a level  x86-64, x86-64-v2 to -v4, armv8-a to armv8.5-a, armv9-a,
               armv7-a, power8 to power11, z13 to z16
      a CPU    as compilers name it: core2, silvermont, znver2, cortex-a72.
               It stands for what every chip of that name has

    Notes on what is left unused, and why, go to stderr. For another architecture than its own,
    Clang also needs the --target option of your toolchain.
    """
    host = Host()
    target = read_target(*sources, host=host)
    result = cpu_flags(target, compiler, host=host)
    findings = (*target.findings, *result.findings)
    if as_json:
        facts = {
            "arch": target.arch,
            "compiler": result.compiler,
            "flags": result.flags,
            "features": in_order(target.arch, result.features),
        }
        print_json(findings, facts=facts)
    else:
        print_findings(findings)
        say(str(result))
