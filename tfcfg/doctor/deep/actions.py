"""The compile actions of a build, sorted into kinds that differ only in paths and defines."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple

import attrs
import ijson

from tfcfg.base import Word, listed


class Language(Word):
    C = "C"
    CXX = "C++"
    CUDA = "CUDA"
    ASSEMBLY = "assembly"


_LANGUAGES = {
    **dict.fromkeys(("c", "m"), Language.C),
    **dict.fromkeys(("cc", "cpp", "cxx", "c++", "C", "mm"), Language.CXX),
    **dict.fromkeys(("s", "S", "asm"), Language.ASSEMBLY),
    "cu": Language.CUDA,
}
# Options whose value is the next word, and differs from one action to the next.
_BEFORE_OWN_VALUE = frozenset(
    ("-o", "-MF", "-MT", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-D", "-U")
)
_WITH_OWN_VALUE = (
    *("-U", "-iquote", "-isystem", "-frandom-seed=", "-fmodule-name="),
    *("-fmodule-map-file=", "/I", "/D", "/Fo", "/external:I"),
)
_TOOL_CONFIGURATION = re.compile(r"host$|.*-exec\b")


class Compilation(NamedTuple):
    label: str
    source: str


@attrs.define
class Kind:
    """The actions that run one compiler with the same flags, on one language."""

    language: Language
    flags: tuple[str, ...]
    """Without the compiler, paths and defines."""
    argv: Sequence[str]
    """The whole command of the first of them."""
    environ: Mapping[str, str]
    """Without the variables that an action inherits from the shell."""
    compilations: list[Compilation] = attrs.Factory(list)
    is_for_tool: bool = False
    """True if the code runs during the build."""
    has_transition: bool = False
    """True if a rule has changed the configuration that the command line gives."""


def read_actions(answer: IO[bytes]) -> tuple[list[Kind], int]:
    """The kinds in `aquery --output=jsonproto`, and how many commands name no source file.

    Raise ValueError if the text is something else.
    """
    kinds: dict[tuple[Any, ...], Kind] = {}
    try:
        unread = sum(not _add(action, kinds) for action in _listed(answer, "actions"))
        labels = {str(target["id"]): target["label"] for target in _listed(answer, "targets")}
        configurations = {str(item["id"]): item for item in _listed(answer, "configuration")}
        for (configuration_id, *_), kind in kinds.items():
            configuration = configurations.get(configuration_id, {})
            has_tool_name = _TOOL_CONFIGURATION.match(configuration.get("mnemonic", ""))
            kind.is_for_tool = bool(configuration.get("isTool") or has_tool_name)
            kind.has_transition = "-ST-" in " ".join(kind.argv[-2:])
            kind.compilations = [
                Compilation(re.sub(r"^@+(?=//)", "", labels[key]), source)
                for key, source in kind.compilations
            ]
    except (KeyError, TypeError, AttributeError, ijson.JSONError) as error:
        raise ValueError(f"unexpected content: {error!r}") from error
    return list(kinds.values()), unread


def name_targets(compilations: Iterable[Compilation]) -> str:
    """The targets of these compilations for a message, shortened if there are many."""
    return listed(sorted({each.label for each in compilations}), most=5, rest="more targets")


def _listed(answer: IO[bytes], name: str) -> Iterator[dict[str, Any]]:
    """The items of one list, one at a time. As one value the answer would take gigabytes."""
    if answer.seek(0, os.SEEK_END):
        answer.seek(0)
        yield from ijson.items(answer, f"{name}.item")


def _add(action: dict[str, Any], kinds: dict[tuple[Any, ...], Kind]) -> bool:
    """Enter an action under its kind. Return False if its command is not understood."""
    argv = action.get("arguments", ())
    flags, sources = _flags_and_sources(argv)
    if not sources:
        return "-fsyntax-only" in flags or "-xc++-header" in flags  # It only checks a header.
    language = _LANGUAGES[sources[0].rpartition(".")[2]]
    if "cuda" in flags or "-xcuda" in flags:
        language = Language.CUDA
    pairs = action.get("environmentVariables", ())
    environ = {pair["key"]: pair.get("value", "") for pair in pairs}
    key = (str(action.get("configurationId")), argv[0], language, flags, *environ.items())
    if key not in kinds:
        kinds[key] = Kind(language, flags, argv, environ)
    kinds[key].compilations += (Compilation(str(action["targetId"]), name) for name in sources)
    return True


def _flags_and_sources(argv: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    flags, sources = [], []
    words = iter(argv[1:])
    for word in words:
        if word in _BEFORE_OWN_VALUE:
            next(words, None)
        elif word.startswith(("-I", "-D")):
            continue  # Most words are of this kind, so they leave first.
        elif not word.startswith("-") and "." in word and word.rpartition(".")[2] in _LANGUAGES:
            sources.append(word)
        # Bazel lists most actions twice, with and without -fPIC.
        elif not (word.startswith(_WITH_OWN_VALUE) or "bazel-out/" in word or word == "-fPIC"):
            flags.append(word)
    return tuple(flags), sources
