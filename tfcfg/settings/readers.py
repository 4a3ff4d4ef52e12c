"""The kinds of value that belong to one subject, such as an amount of memory or a list of GPUs."""

import re
from collections.abc import Callable, Mapping
from typing import Literal

import attrs

from tfcfg.base import InputError
from tfcfg.bazel.syntax import split_line
from tfcfg.cpu.reading import HOST, is_target_name
from tfcfg.knowledge.compilers import VISUAL_STUDIOS
from tfcfg.knowledge.gpus import GFX_NAME, Capability, gpu_named, split_gpus, upstream_spelling
from tfcfg.knowledge.products import Product
from tfcfg.settings import kinds
from tfcfg.settings.kinds import (
    BadValueError,
    Kind,
    Raw,
    checked_as,
    choice,
    list_of,
    scalar,
    split_names,
)

KEEP_CREDENTIALS_OUT: str = kinds.CHECKS["cache server"][0]["fix"]

_MAX_JOBS = 5000  # Bazel's own limit.
_MIB_PER_UNIT = {"m": 1, "g": 1024, "t": 1024**2}
_LEAST_MIB = 512
_YEARS = tuple(VISUAL_STUDIOS)


def _text(name: str, checks: str) -> Kind[str]:
    return scalar(name, lambda text: checked_as(checks, text.strip()), type="string")


def _names(name: Kind[str]) -> Kind[tuple[str, ...]]:
    return list_of(name, split_names, "list of names")


def _split_at_commas(text: str) -> list[str]:
    return [item for item in map(str.strip, text.split(",")) if item]


def _read_target(raw: Raw, folder: str | None) -> str:
    """A name stays as it is, and anything else is a path."""
    text = kinds.read_path(raw, None)
    return text if is_target_name(text, folder) else kinds.read_path(raw, folder)


def _read_wheel_version(text: str) -> str:
    word = checked_as("wheel version", text.strip()).lower()
    # The tree's wheel rule expects the file name that setuptools gives, in its normal form.
    return re.sub(r"\b0+(?=[0-9]+\b)", "", re.sub(r"[_-]", ".", word))


def _read_jobs(text: str) -> int | Literal["auto"]:
    word = text.strip().lower()
    if word == "auto":
        return "auto"
    if not (re.fullmatch(r"[0-9]{1,9}", word) and 1 <= int(word) <= _MAX_JOBS):
        raise BadValueError(
            f"{text!r} is not a number of jobs", f"Use a number from 1 to {_MAX_JOBS}, or auto."
        )
    return int(word)


def _read_memory(text: str) -> int | Literal["auto"]:
    """In MiB, which is also the unit of a bare number, as it is for Bazel."""
    word = text.strip().lower()
    if word == "auto":
        return "auto"
    fix = "Give a size such as 16G or 8192M, or auto."
    size = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(?:([mgt])i?b?)?", word)
    if not size:
        raise BadValueError(f"{text!r} is not an amount of memory", fix)
    mib = int(float(size[1]) * _MIB_PER_UNIT[size[2] or "m"])
    if mib < _LEAST_MIB:
        raise BadValueError(f"{text!r} means {mib} MiB, too little for a compiler", fix)
    return mib


def _read_capability(text: str) -> str:
    capability = upstream_spelling("".join(text.split())) or ""
    if not (parsed := Capability.parse(capability)):
        raise BadValueError(
            f"{text.strip()!r} is not a compute capability",
            "Write each as 8.6, sm_86 or compute_86, with commas between them.",
        )
    if parsed.major < 3:
        raise BadValueError(
            f"TensorFlow does not support compute capability {capability}", "Use 3.0 or higher."
        )
    return capability


def _read_gpu(text: str) -> str:
    """A product's name becomes its capability here. `host` waits for the machine."""
    if text.strip().lower() == HOST:
        return HOST
    if Capability.parse("".join(text.split())) or re.fullmatch(r"[0-9.\s]{0,3}", text):
        return _read_capability(text)
    try:
        gpu = gpu_named(text)
    except InputError as error:
        raise BadValueError(error.findings[0].message, error.findings[0].fix) from None
    if not gpu.capability:
        raise BadValueError(
            f"{gpu.name} is a GPU of AMD, which CUDA does not serve",
            "Turn rocm.enabled on instead, and put it in rocm.targets.",
        )
    return _read_capability(gpu.architecture)


def _read_amd_gpu(text: str) -> str:
    if not re.fullmatch(GFX_NAME, name := text.strip().lower()):
        raise BadValueError(
            f"{text!r} is not the name of an AMD GPU target",
            "Write each as gfx90a or gfx1100. `rocm_agent_enumerator` prints those of a machine.",
        )
    return name


def _read_folder(raw: Raw, folder: str | None) -> str:
    return kinds.PATH.read(checked_as("cache folder", kinds.TEXT.read(raw, None)), folder)


def _read_git_repository(raw: Raw, folder: str | None) -> str:
    text = checked_as("git repository", kinds.TEXT.read(raw, None).strip())
    return text if re.match(r"[^/\\:]{2,}:", text) else kinds.PATH.read(text, folder)


def _read_flags_variable(text: str) -> tuple[str, ...]:
    """Upstream checks nothing. It writes each word unquoted, so Bazel removes any quotes in it."""
    words = (split_line(w) if "'" in w or '"' in w else [w] for w in kinds.WORDS.read(text, None))
    return tuple(flag for flags in words for flag in flags)


def _read_integer_switch(text: str) -> bool:
    if re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", text):
        return int(text) != 0
    return kinds.read_upstream_switch(text)


_TARGET = Kind("target", {"type": "string"}, _read_target, holds_paths=True)
TARGETS = list_of(_TARGET, kinds.split_lines, "list of targets")
ABI = Kind("switch", {"enum": [0, 1, False, True]}, kinds.SWITCH.read)
CONFIGS = _names(_text("name", "config"))
WHEEL_NAME = _text("name", "wheel name")
WHEEL_VERSION = scalar("release, snapshot or +suffix", _read_wheel_version, type="string")
PRODUCTS = list_of(choice(*map(str, Product)), split_names, "list of products")
_COUNT = {"type": "integer", "minimum": 1, "maximum": _MAX_JOBS}
JOBS = scalar("number or auto", _read_jobs, anyOf=[_COUNT, {"const": "auto"}])
MEMORY = scalar("size or auto", _read_memory, type=["string", "integer"])
_GPU = scalar("capability", _read_gpu, type=["string", "number"])
CAPABILITIES = list_of(_GPU, split_gpus, "list of capabilities")
PATHS = list_of(kinds.PATH, _split_at_commas, "list of paths")
GFX_NAMES = _names(scalar("name", _read_amd_gpu, type="string"))
SEARCH_PATH = attrs.evolve(kinds.TEXT, name="search path", holds_paths=True)
DEFINES = kinds.table(r"[^\s=]+(?<!:)", needs_values=True)
VARIABLES = kinds.table(r"[^\s=:]+", needs_values=False)
STARTUP = list_of(_text("option", "startup option"), str.split, "list of words")
FOLDER = Kind("path", kinds.PATH.schema, _read_folder, holds_paths=True)
FOLDERS = list_of(FOLDER, _split_at_commas, "list of paths")
GIT_REPOSITORY = Kind("URL or path", kinds.PATH.schema, _read_git_repository, holds_paths=True)
GIT_REF = attrs.evolve(_text("text", "git ref"), schema=kinds.TEXT.schema)
CACHE_SERVER = _text("URL", "cache server")
EXECUTOR = _text("URL", "executor")
REPOSITORY = _text("name", "bazel repository")
PROJECTS = _names(_text("name", "cmake target"))
BUILD_TYPE = choice("Release", "RelWithDebInfo", "MinSizeRel", "Debug")
VISUAL_STUDIO = attrs.evolve(choice(*_YEARS), schema={"enum": [*_YEARS, *map(int, _YEARS)]})
CMAKE_OPTIONS = list_of(_text("option", "cmake option"), str.split, "list of options")

OF_VARIABLES: Mapping[str, Callable[[str], object]] = {
    "flags": _read_flags_variable,
    # Upstream's variables take no product names.
    "capabilities": lambda text: tuple(map(_read_capability, split_gpus(text))),
    "comma-separated": lambda text: kinds.WORDS.read(text.split(","), None),
    "version": lambda text: kinds.VERSION.read(text, None),
    "any-integer": _read_integer_switch,
    "only-1-is-on": lambda text: text == "1",
    "always-on": lambda _text: True,
}
"""The ways in which ./configure reads a variable differently from its setting."""
