"""The facts of a build, and the conditions on them under which a known problem applies.

A condition holds, fails, or cannot be judged because a fact is unknown. The last is None.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from tfcfg.base import Span, System, Version, did_you_mean, listed
from tfcfg.base.versions import Bounds

Verdict = bool | None

VERSIONS = {
    "tensorflow": "TensorFlow",
    "gcc": "GCC",
    "clang": "Clang",
    "apple_clang": "Apple's Clang",
    "msvc": "MSVC",
    "cxx_standard": "C++",
    "nvcc": "nvcc",
    "cuda": "CUDA",
    "cudnn": "cuDNN",
    "tensorrt": "TensorRT",
    "capability": "compute capability",
    "rocm": "ROCm",
    "bazel": "Bazel",
    "python": "Python",
    "numpy": "numpy",
    "wheel": "the wheel package",
    "glibc": "glibc",
    "libstdcxx": "libstdc++",
    "lld": "lld",
    "git": "Git",
    "xcode": "Xcode",
    "macos": "macOS",
}
"""The facts that are version numbers, each with its name in a sentence."""

WORDS: Mapping[str, tuple[str, ...]] = {
    "system": tuple(System),
    "arch": (),
    "host_arch": (),
    "product": ("wheel", "c", "c++", "lite"),
    "compiler": ("gcc", "clang", "apple_clang", "msvc"),
    "gpu": ("cuda", "rocm", "sycl", "none"),
    "gpu_compiler": ("nvcc", "clang", "hipcc"),
    "mode": ("opt", "dbg", "fastbuild"),
    "config": (),
    "system_lib": (),
    "cpu_feature": (),
}
"""The facts that are words, each with the words that it can be, if those are few."""

# In the order in which they are asked. A fact that costs a run of a program comes late.
_CHEAP = ("tensorflow", "system", "product", "config", "option", "arch", "gpu", "system_lib")
_INDIRECT = ("file", "all", "any", "unless", "probe")
_KEYS = tuple(dict.fromkeys([*_CHEAP, "mode", *VERSIONS, *WORDS, *_INDIRECT]))
_PHRASES = {"<": "before {}", "<=": "up to {}", ">": "after {}", ">=": "{} or later"}


class Facts:
    """What is known of one build, by the names in `VERSIONS` and `WORDS`, and `option`.

    A value is a word, a `Version` or its text, a `Span` of the versions that it may be, or a
    collection of those. None is unknown, and an empty collection says that there is none. A
    function in place of a value is called once, if a condition comes to need it.

    `compiler` with `compiler_version` gives `gcc`, `clang` and the like, and GCC brings its own
    `libstdcxx`. `file` returns the text of a file of the tree, and `probe` the result of a named
    probe; either may return None.
    """

    def __init__(
        self,
        *,
        file: Callable[[str], str | None] = lambda _path: None,
        probe: Callable[[str], Verdict] = lambda _name: None,
        **values: object,
    ) -> None:
        if unknown := values.keys() - {*VERSIONS, *WORDS, "option", "compiler_version"}:
            raise TypeError(f"there is no fact called {listed(sorted(unknown), 'or')}")
        self.file = file
        self.probe = probe
        self._values = values

    def with_values(self, **values: object) -> Facts:
        return Facts(file=self.file, probe=self.probe, **{**self._values, **values})

    def get(self, name: str) -> tuple[Any, ...] | None:
        """Every value that the fact has, or None if it is unknown."""
        if name in WORDS["compiler"] and name not in self._values:
            family = self.get("compiler")
            return family and (self.get("compiler_version") if name in family else ())
        if name == "libstdcxx" and (gcc := self.get("gcc")):
            return gcc
        if callable(value := self._values.get(name)):
            value = self._values[name] = value()
        if value is None:
            return None
        is_many = isinstance(value, Iterable) and not isinstance(value, str | Version | Span)
        return tuple(value) if is_many else (value,)  # type: ignore[arg-type]


def _within(bounds: Bounds, value: Version | Span | str) -> Verdict:
    """Unknown for a span of versions that lies on both sides of a bound."""
    if not isinstance(value, Span):
        number = Version.at_start(str(value))
        return bounds.covers(number) if number else None
    low = (*Version.parse(value.first or "0"), 0, 0, 0)
    high = Version.parse(value.last) if value.last else ()
    halves = (
        Bounds(((half, bound),))
        for sign, bound in bounds.comparisons
        for half in ((">=", "<=") if sign == "==" else (sign,))
    )
    return _all(h.covers(low) if h.covers(low) == h.covers(high) else None for h in halves)


def _in_words(bounds: Bounds) -> str:
    ends = dict(bounds.comparisons)
    if ends.keys() == {">=", "<="}:
        return str(Span(str(ends[">="]), str(ends["<="])))
    return " and ".join(_PHRASES.get(sign, "{}").format(end) for sign, end in bounds.comparisons)


class _TreeFile(NamedTuple):
    """A file of the tree, with a pattern that it has or lacks. A missing file tells nothing."""

    path: str
    has: str = ""
    lacks: str = ""

    def judge(self, facts: Facts) -> Verdict:
        if (text := facts.file(self.path)) is None:
            return None
        return bool(re.search(self.has, text)) and not (self.lacks and re.search(self.lacks, text))

    def __str__(self) -> str:
        patterns = [f"{verb} `{p}`" for verb, p in (("has", self.has), ("lacks", self.lacks)) if p]
        return f"{self.path} {' and '.join(patterns) or 'exists'}"


@attrs.frozen
class Condition:
    """An entry's `when`. Every key must hold, and a list under a key gives alternatives.

    `all`, `any` and `unless` hold further conditions. `unless` rules a build out only where it is
    known to hold, so it is the place for a repair that a tree or an option may have.
    """

    clauses: tuple[tuple[str, tuple[Any, ...]], ...] = ()

    @classmethod
    def parse(cls, data: object) -> Condition:
        """Read a mapping, or a list of alternative ones. Raise ValueError for anything else."""
        if isinstance(data, list):
            data = {"any": data}
        if not isinstance(data, Mapping):
            raise ValueError(f"a condition is a mapping or a list of mappings, not {data!r}")
        for key in data.keys() - set(_KEYS):
            hint = did_you_mean(str(key), _KEYS)
            raise ValueError(f"a condition has no key {key!r}. {hint}It has {listed(_KEYS)}.")
        return cls(tuple((key, _alternatives(key, data[key])) for key in _KEYS if key in data))

    def judge(self, facts: Facts) -> Verdict:
        """True, False, or None if that depends on an unknown fact."""
        free = _all(_judge(key, wanted, facts) for key, wanted in self.clauses if key != "probe")
        return free and _all(_judge(k, wanted, facts) for k, wanted in self.clauses if k == "probe")

    def holds(self, facts: Facts) -> bool:
        """Whether it is known to hold. No fact is asked for after one that fails or is unknown."""
        return all(_judge(key, wanted, facts) for key, wanted in self.clauses)

    def names(self) -> Iterator[str]:
        """The keys that make it hold, at any depth."""
        for key, wanted in self.clauses:
            if key in ("all", "any"):
                yield from (name for condition in wanted for name in condition.names())
            elif key != "unless":
                yield key

    def __str__(self) -> str:
        """As in `TensorFlow up to 2.14, GCC 13 or later`."""
        return ", ".join(_described(key, wanted) for key, wanted in self.clauses) or "always"


def _alternatives(key: str, data: object) -> tuple[Any, ...]:
    items: list[Any] = data if isinstance(data, list) else [data]
    if not items:
        raise ValueError(f"the list under {key!r} is empty")
    if key in ("all", "any", "unless"):
        return tuple(map(Condition.parse, items))
    if key == "file":
        return tuple(map(_tree_file, items))
    for item in items:
        if not isinstance(item, str):  # YAML reads 2.10 as 2.1.
            raise ValueError(f"{key}: {item!r} must be text, in quotation marks")
        if WORDS.get(key) and item not in WORDS[key]:
            raise ValueError(f"{key} is {listed(WORDS[key], 'or')}, not {item!r}")
    if key == "option":
        return tuple(map(_pattern, items))
    return tuple(map(Bounds.parse, items) if key in VERSIONS else items)


def _tree_file(data: object) -> _TreeFile:
    if not (isinstance(data, Mapping) and {"path"} <= data.keys() <= set(_TreeFile._fields)):
        raise ValueError(f"a file has a path, and a pattern that it has or lacks, not {data!r}")
    return _TreeFile(data["path"], _pattern(data.get("has", "")), _pattern(data.get("lacks", "")))


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except (re.error, TypeError) as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None


def _judge(key: str, wanted: tuple[Any, ...], facts: Facts) -> Verdict:
    if key == "unless":
        return not any(condition.holds(facts) for condition in wanted)
    if key in ("all", "any", "file"):
        return (_all if key == "all" else _any)(each.judge(facts) for each in wanted)
    if key == "probe":
        return _any(map(facts.probe, wanted))
    if (values := facts.get(key)) is None:
        return None
    if key in VERSIONS:
        return _any(_within(each, value) for each in wanted for value in values)
    if key == "option":
        return any(re.search(pattern, value) for pattern in wanted for value in values)
    return not set(wanted).isdisjoint(values)


def _described(key: str, wanted: tuple[Any, ...]) -> str:
    if key in ("all", "any", "unless"):
        parts = [f"({each})" if len(each.clauses) > 1 else each for each in wanted]
        text = listed(parts, "and" if key == "all" else "or")
        return f"unless {text}" if key == "unless" else text
    if key == "option":
        return f"an option matches {listed((f'`{each}`' for each in wanted), 'or')}"
    name = "" if key == "file" else VERSIONS.get(key, key.replace("_", " "))
    return f"{name} {listed(map(_in_words, wanted) if key in VERSIONS else wanted, 'or')}".strip()


def _all(verdicts: Iterable[Verdict]) -> Verdict:
    result: Verdict = True
    for verdict in verdicts:
        if verdict is False:
            return False
        result = result and verdict
    return result


def _any(verdicts: Iterable[Verdict]) -> Verdict:
    failed = _all(None if verdict is None else not verdict for verdict in verdicts)
    return None if failed is None else not failed
