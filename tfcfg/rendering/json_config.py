"""The text of `tf_configure.json`: the plan, for the Starlark macros.

People commit this file, so it names no path of the machine.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfcfg.base import System
from tfcfg.base.writer import File
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import Option, expand
from tfcfg.bazel.reader import RcFiles, RcLine
from tfcfg.bazel.redaction import holds_secret
from tfcfg.checkout import JSON_NAME, Checkout
from tfcfg.knowledge import releases
from tfcfg.knowledge.gpus import Capability
from tfcfg.knowledge.macros import PACKAGE_LINK
from tfcfg.resolved import Resolved
from tfcfg.settings.kinds import is_bare_name

FORMAT_VERSION = 1

_STANDARD = re.compile(r"(--?std=|[-/]std:)(c|gnu)\+\+")
# Not a path such as /Data/include, which may follow -isystem.
_PREPROCESSOR = re.compile(r"[-/][DU]\w*([=(]|$)")


def json_config(checkout: Checkout, flags: Sequence[Flag], resolved: Resolved) -> File:
    """`flags` are all of the plan's, those that the rc file has to leave out included."""
    system = resolved.os
    flags = [flag for flag in flags if not holds_secret(flag.option)]  # The rc file has those.
    always = _expanded(flags, system)
    of_opt = _expanded([flag for flag in flags if flag.config], system, "--config=opt")
    cxx_flags = _values(always, "copt") + _values(always, "cxxopt")
    config: dict[str, object] = {
        "version": FORMAT_VERSION,
        "tensorflow": str(checkout.release),
        "copts": _values(of_opt, "copt"),
        "host_copts": _values(of_opt, "host_copt"),
        "cxxopts": [_standard(cxx_flags, checkout, system)],
        "defines": _defines([*_abi_of_release(checkout, system), *cxx_flags]),
        "mkl": resolved.mkl.value,
        "cuda": resolved.cuda is not None,
        "rocm": resolved.rocm is not None,
    }
    if installed := checkout.installed:
        config["installed"] = {
            "path": PACKAGE_LINK,
            "library": installed.library,
            "search": _portable_place(checkout),
        }
        in_effect = resolved.cuda and resolved.cuda.capabilities
        capabilities = in_effect.value if in_effect else resolved.downstream.capabilities
        config["nvcc_copts"] = list(map(_gencode, capabilities))
    # Starlark's strings are bytes, so it would misread an escaped character.
    return File(checkout.root / JSON_NAME, json.dumps(config, indent=2, ensure_ascii=False) + "\n")


def _portable_place(checkout: Checkout) -> str:
    """`downstream.installed`, if it means the same in another clone. Otherwise empty."""
    where: str = checkout.chosen_by.value if checkout.chosen_by else ""
    if is_bare_name(where):
        return where
    path = Path(where)
    is_inside = path.is_relative_to(checkout.root)
    return f"./{path.relative_to(checkout.root).as_posix()}" if is_inside else ""


def _gencode(name: str) -> str:
    """As in TensorFlow's build, any spelling but `sm_86` also embeds PTX for later GPUs."""
    capability = Capability.parse(name)
    real = capability.sm if capability else name
    virtual = real.replace("sm_", "compute_")
    code = real if name.startswith("sm_") else f"[{real},{virtual}]"
    return f"-gencode=arch={virtual},code={code}"


def _expanded(flags: Sequence[Flag], system: System, *arguments: str) -> Sequence[Option]:
    """What `bazel build ARGUMENTS` would make of an rc file with just these flags."""
    lines = [RcLine(flag.command, flag.config, (flag.option,), Path(), 0, "") for flag in flags]
    return expand(RcFiles(tuple(lines), (), frozenset(), ()), "build", arguments, os=system).options


def _values(options: Sequence[Option], name: str) -> list[str]:
    return [option.value for option in options if option.name == name]


def _standard(cxx_flags: Sequence[str], checkout: Checkout, system: System) -> str:
    if chosen := list(filter(_STANDARD.match, cxx_flags)):
        return chosen[-1]
    year = releases.look_up(checkout.release, releases.CXX_STANDARD)
    return f"/std:c++{max(year, 14)}" if system == System.WINDOWS else f"-std=c++{year}"


def _abi_of_release(checkout: Checkout, system: System) -> list[str]:
    if (
        checkout.installed
        or system != System.LINUX
        or not releases.has(checkout.release, releases.CXX11_ABI)
    ):
        return []
    return ["-D_GLIBCXX_USE_CXX11_ABI=1"]


def _defines(cxx_flags: Sequence[str]) -> list[str]:
    """What is defined once the compiler has read every -D and -U."""
    defines: dict[str, str] = {}
    for action, text in _preprocessor_flags(cxx_flags):
        name = re.split(r"[=(]", text)[0]
        defines.pop(name, None)
        if action == "D":
            defines[name] = text
    return list(defines.values())


def _preprocessor_flags(cxx_flags: Sequence[str]) -> Iterator[tuple[str, str]]:
    words = iter(cxx_flags)
    for word in words:
        if _PREPROCESSOR.match(word) and (text := word[2:] or next(words, "")):
            yield word[1], text
