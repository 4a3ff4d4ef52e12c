"""The kinds of value that belong to one subject, such as an amount of memory or a list of GPUs."""

import re
from collections.abc import Callable, Mapping
from typing import Literal

import attrs

from tfcfg.base import InputError, listed
from tfcfg.bazel.syntax import split_line
from tfcfg.cpu.reading import is_target_name
from tfcfg.knowledge.gpus import GFX_NAME, Capability, gpu_named, split_gpus, upstream_spelling
from tfcfg.knowledge.products import Product
from tfcfg.settings import kinds
from tfcfg.settings.kinds import BadValueError, Kind, Raw, choice, list_of, scalar, split_names

THIS_MACHINE = "host"
KEEP_CREDENTIALS_OUT = (
    "Leave them out. Give them to Bazel in ~/.bazelrc, with --credential_helper or "
    "--remote_header, or in ~/.netrc."
)

_MAX_JOBS = 5000  # Bazel's own limit.
_MIB_PER_UNIT = {"m": 1, "g": 1024, "t": 1024**2}
_LEAST_MIB = 512
_CHOOSES_RC_FILES = r"--(no)?(bazelrc|(home|system|workspace)_rc|ignore_all_rc_files)(=|$)"
_ADDRESS = r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?(?:/[\w.~%/+=-]*)?"
_GIT_URL = r"(?:https?|git|ssh)://(?:\w[\w.-]*@)?[\w\[][^\s@]*|file://.+"
_SSH_ADDRESS = r"(?:\w[\w.-]*@)?\w[\w.-]+:(?![-:]|//)[^@]+"
_CREDENTIALS = r"(?i)(?!ssh:|file:)\w+://(?:.*@|.*[?#])|(?:\w+://)?[^/@]+:[^/@]*@"
# Beside what git refuses in a name, a leading sign would make it an option or a refspec.
_NOT_A_REF = r"^$|^[-+/.]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|[/.]$"
_YEARS = ("2015", "2017", "2019", "2022")


def _name(of: str, pattern: str, fix: str, *, lower: bool = False) -> Kind[str]:
    """The pattern's first group is the name, without any prefix or suffix that people type."""

    def read(text: str) -> str:
        if not (match := re.fullmatch(pattern, text.strip().lower() if lower else text.strip())):
            raise BadValueError(f"{text!r} is not the name of {of}", fix)
        return match[1]

    return scalar("name", read, type="string")


def _names(name: Kind[str]) -> Kind[tuple[str, ...]]:
    return list_of(name, split_names, "list of names")


def _split_at_commas(text: str) -> list[str]:
    return [item for item in map(str.strip, text.split(",")) if item]


def _read_target(raw: Raw, folder: str | None) -> str:
    """A name stays as it is, and anything else is a path."""
    text = kinds.read_path(raw, None)
    return text if is_target_name(text, folder) else kinds.read_path(raw, folder)


def _read_wheel_version(text: str) -> str:
    word = text.strip().lower()
    if word in ("release", "snapshot"):
        return word
    if not re.fullmatch(r"\+[a-z0-9]+([._-][a-z0-9]+)*", word):
        raise BadValueError(
            f"{text!r} is not a kind of wheel version",
            "Use release, snapshot, or a local suffix such as +noavx. The number is the tree's.",
        )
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
    if text.strip().lower() == THIS_MACHINE:
        return THIS_MACHINE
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


def _read_startup_option(text: str) -> str:
    if not re.match(r"--\w+(=|$)", text) or re.search(r"\s--\w", text):
        raise BadValueError(
            f"{text!r} is not one option",
            "Make each option an item of its own, as in [--host_jvm_args=-Xmx4g, --batch].",
        )
    if re.match(_CHOOSES_RC_FILES, text):
        raise BadValueError(
            f"Bazel does not allow {text.partition('=')[0]} in an rc file",
            "Pass it on Bazel's command line.",
        )
    return text


def _server(*schemes: str) -> Kind[str]:
    """With no scheme Bazel takes grpcs. An empty value undoes that of an earlier layer.

    A value may hold a secret, so no message repeats one.
    """

    def read(text: str) -> str:
        url = text.strip()
        if "@" in url or "?" in url:
            raise BadValueError("the URL holds credentials or a query", KEEP_CREDENTIALS_OUT)
        if not re.fullmatch(rf"|unix:/.+|(?:(?:{'|'.join(schemes)})://)?{_ADDRESS}", url):
            raise BadValueError(
                "this is not the URL of a server",
                f"Write SCHEME://HOST:PORT, where the scheme is {listed(schemes, 'or')}.",
            )
        return url

    return scalar("URL", read, type="string")


def _read_folder(raw: Raw, folder: str | None) -> str:
    if "://" in raw:
        raise BadValueError("this is a URL, not a folder", "Use cache.remote for a server.")
    return kinds.PATH.read(raw, folder)


def _read_git_repository(raw: Raw, folder: str | None) -> str:
    text = kinds.TEXT.read(raw, None).strip()
    if re.match(_CREDENTIALS, text):
        raise BadValueError(
            "the URL holds credentials or a query",
            "Leave them out. git takes them from its credential helper, ~/.netrc or an SSH key.",
        )
    if re.fullmatch(f"{_GIT_URL}|{_SSH_ADDRESS}", text):
        return text
    if re.match(r"-|[^/\\:]{2,}:", text):  # To git, that colon ends a host's or a transport's name.
        raise BadValueError(
            "this is neither a folder nor the URL of a git repository",
            "Write https://HOST/PATH, ssh://HOST/PATH, USER@HOST:PATH or ./FOLDER.",
        )
    return kinds.PATH.read(text, folder)


def _read_git_ref(text: str) -> str:
    if re.search(_NOT_A_REF, text.strip()):
        raise BadValueError(
            "this cannot name a tag, branch or commit", "Write one such as v2.21.0."
        )
    return text.strip()


def _read_cmake_option(text: str) -> str:
    option = text.strip().removeprefix("-D")
    if re.search(r"\s(-D)?tensorflow_\w+=", option):
        raise BadValueError(f"{text!r} holds two options", "Make each an item of its own.")
    if not re.match(r"\w+=", option, re.ASCII):
        raise BadValueError(
            f"{text!r} does not set an option", "Write it as tensorflow_BUILD_ALL_KERNELS=OFF."
        )
    return option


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
CONFIGS = _names(
    _name("a config", r"(?:--config=)?(\w[\w.+-]*)", "List names such as monolithic or nonccl.")
)
WHEEL_NAME = _name(
    "a Python package",
    r"([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)",
    "Use letters and digits, with only `_`, `-` or `.` between them.",
)
WHEEL_VERSION = scalar("release, snapshot or +suffix", _read_wheel_version, type="string")
PRODUCTS = list_of(choice(*map(str, Product)), split_names, "list of products")
_COUNT = {"type": "integer", "minimum": 1, "maximum": _MAX_JOBS}
JOBS = scalar("number or auto", _read_jobs, anyOf=[_COUNT, {"const": "auto"}])
MEMORY = scalar("size or auto", _read_memory, type=["string", "integer"])
_GPU = scalar("capability", _read_gpu, type=["string", "number"])
CAPABILITIES = list_of(_GPU, split_gpus, "list of capabilities")
PATHS = list_of(kinds.PATH, lambda text: map(str.strip, text.split(",")), "list of paths")
_HOW_TO_NAME_GFX = (
    "Write each as gfx90a or gfx1100. `rocm_agent_enumerator` prints those of a machine."
)
GFX_NAMES = _names(_name("an AMD GPU target", f"({GFX_NAME})", _HOW_TO_NAME_GFX, lower=True))
SEARCH_PATH = attrs.evolve(kinds.TEXT, name="search path", holds_paths=True)
DEFINES = kinds.table(r"[^\s=]+(?<!:)", needs_values=True)
VARIABLES = kinds.table(r"[^\s=:]+", needs_values=False)
STARTUP = list_of(scalar("option", _read_startup_option, type="string"), str.split, "list of words")
FOLDER = Kind("path", kinds.PATH.schema, _read_folder, holds_paths=True)
FOLDERS = list_of(FOLDER, _split_at_commas, "list of paths")
GIT_REPOSITORY = Kind("URL or path", kinds.PATH.schema, _read_git_repository, holds_paths=True)
GIT_REF = scalar("text", _read_git_ref, **kinds.TEXT.schema)
CACHE_SERVER = _server("grpc", "grpcs", "http", "https")
EXECUTOR = _server("grpc", "grpcs")
REPOSITORY = _name(
    "a Bazel repository", r"(?a)@?([A-Za-z][\w.-]*)", "Give a name such as org_tensorflow."
)
_HOW_TO_NAME_PROJECT = "Give a name such as tensorflow or tf_python_build_pip_package."
PROJECTS = _names(_name("a CMake target", r"(?a)(\w[\w.-]*?)(\.vcxproj)?", _HOW_TO_NAME_PROJECT))
BUILD_TYPE = choice("Release", "RelWithDebInfo", "MinSizeRel", "Debug")
VISUAL_STUDIO = attrs.evolve(choice(*_YEARS), schema={"enum": [*_YEARS, *map(int, _YEARS)]})
_CMAKE_OPTION = scalar("option", _read_cmake_option, type="string")
CMAKE_OPTIONS = list_of(_CMAKE_OPTION, str.split, "list of options")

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
