"""`tfcfg flags`."""

import shlex

import attrs
import click

from tfcfg.base import Finding
from tfcfg.cli.options import PATH_OR_NAME, target_option
from tfcfg.cli.output import json_option, print_findings, print_json, say
from tfcfg.cpu import cpu_flags, in_order, read_target
from tfcfg.host import Host
from tfcfg.host.installation import installed_flags


@click.command("flags", short_help="Print compiler flags for a CPU or an installed TensorFlow.")
@target_option(help="The machine to build for. Repeat it to get what all of several support.")
@click.option(
    "--compiler",
    type=PATH_OR_NAME,
    metavar="CC",
    help="GCC or Clang, by name or path, or `msvc`. "
    "[default: GCC for the target if it is on PATH, else clang; msvc on Windows]",
)
@click.option(
    "--installed",
    type=PATH_OR_NAME,
    metavar="PYTHON",
    help="Print the flags that build against the TensorFlow of this interpreter or venv.",
)
@click.option("--only", type=click.Choice(["compile", "link"]), help="Print half of those flags.")
@json_option
def command(
    targets: tuple[str, ...],
    compiler: str | None,
    installed: str | None,
    only: str | None,
    as_json: bool,
) -> None:
    """Print compiler flags for a CPU, or for an installed TensorFlow, on one line.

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
    if bool(targets) == bool(installed) or (compiler and installed) or (only and targets):
        raise click.UsageError("Give either --target [--compiler], or --installed [--only].")
    findings: tuple[Finding, ...] = ()
    if installed:
        flags = installed_flags(installed)
        steps = {"compile": flags.compile_flags, "link": flags.link_flags}
        words = steps[only] if only else (*flags.compile_flags, *flags.link_flags)
        facts = {**attrs.asdict(flags), "flags": words}
        # CMake takes a line for a library's name unless it starts with a dash.
        line = " ".join(word[:2] + shlex.quote(word[2:]) for word in words)
    else:
        host = Host()
        target = read_target(*targets, host=host)
        result = cpu_flags(target, compiler, host=host)
        findings, line = (*target.findings, *result.findings), str(result)
        facts = {"arch": target.arch, "compiler": result.compiler, "flags": result.flags}
        facts["features"] = in_order(target.arch, result.features)
    if as_json:
        print_json(findings, facts=facts)
    else:
        print_findings(findings)
        say(line, whole=True)
