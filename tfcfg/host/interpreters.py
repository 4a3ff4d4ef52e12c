"""Asking a Python interpreter about itself."""

import os
import site
import sys
from collections import defaultdict
from typing import NamedTuple

from tfcfg.base import Code, Version
from tfcfg.base.tables import tables_beside
from tfcfg.host import Host

_QUESTIONS = tables_beside(__file__)


class Interpreter(NamedTuple):
    executable: str
    """The real program, also when a version manager's shim was asked."""
    version: Version
    is_64_bit: bool
    base_prefix: str
    """The installation that it runs from. A virtual environment has no headers of its own."""
    site_folders: list[str]


def describe_interpreter(host: Host, program: str) -> Interpreter:
    """Raise InputError if the program fails or is not Python, as the other questions do."""
    if _is_running_tfcfg(host, program):  # Starting it again takes a tenth of the time of `write`.
        version, is_64_bit = Version(sys.version_info[:3]), sys.maxsize > 2**32
        return Interpreter(program, version, is_64_bit, sys.base_prefix, site.getsitepackages())
    answers = _ask(host, program, "describe")
    return Interpreter(
        executable="".join(answers["executable"]) or program,
        version=Version.parse(answers["version"][0]),
        is_64_bit="64" in answers["bits"],
        base_prefix="".join(answers["base"]),
        site_folders=answers["site"],
    )


def interpreter_version(host: Host, program: str) -> Version:
    return describe_interpreter(host, program).version


def find_headers(host: Host, program: str) -> str | None:
    """The folder where Python.h belongs. It may not be installed there."""
    return "".join(_ask(host, program, "find_headers")["headers"]) or None


def find_module(
    host: Host, program: str, name: str, *, from_current_folder: bool = False
) -> str | None:
    """The folder or file that `import name` would load, found without importing it.

    With `from_current_folder`, that folder is searched first, as it is at Python's prompt.
    """
    answers = _ask(host, program, "find_module", name=name, from_current_folder=from_current_folder)
    return "".join(answers["module"]) or None


def _ask(host: Host, program: str, question: str, **blanks: object) -> defaultdict[str, list[str]]:
    """The answers under each name. Whatever start-up and exit hooks print is passed over."""
    script = _QUESTIONS["preamble"] + _QUESTIONS[question].format(**blanks)
    done = host.run([program, "-B", "-c", script]).checked()
    answers = defaultdict(list)
    for field in done.stdout.split("\0")[1:-1]:
        name, _, value = field.partition("=")
        answers[name].append(os.fsdecode(value.encode("utf-8", "surrogateescape")))
    if not answers["version"]:
        raise Code("program-failed").error(
            f"{program} does not answer as Python does",
            fix="Name an interpreter, such as python3 or .venv/bin/python.",
            evidence=done.excerpt,
        )
    return answers


def _is_running_tfcfg(host: Host, program: str) -> bool:
    """True if it would find the same packages too. A virtual environment is known by its folder."""
    if sys.flags.no_site or host.environ.get("PYTHONHOME"):
        return False
    asked, running = (os.path.normcase(os.path.dirname(path)) for path in (program, sys.executable))
    return asked == running and host.real_path(program) == host.real_path(sys.executable)
