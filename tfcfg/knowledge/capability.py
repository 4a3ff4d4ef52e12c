"""A CUDA compute capability, in each of the ways that people and tools spell it."""

from __future__ import annotations

import re
from typing import NamedTuple

# A bare number stops at 129, since 750 or 960 is the name of a product.
_SPELLING = re.compile(
    r"(?:(?P<dotted>[0-9]{1,2})\.|(?P<kind>sm|compute)[_-]?(?P<named>[0-9]{1,2})"
    r"|(?P<bare>[2-9]|1[0-2]))(?P<minor>[0-9])(?P<suffix>[af]?)(?P<ptx>\+ptx)?"
)


class Capability(NamedTuple):
    """Capabilities sort from the oldest GPU to the newest, and print as `8.6` or `9.0a`."""

    major: int
    minor: int
    suffix: str = ""
    """`a` for code that runs on this one GPU, and `f` for code that runs on its family."""

    @classmethod
    def parse(cls, text: str) -> Capability | None:
        """Read `8.6`, `86`, `sm_86`, `sm86`, `compute_86`, `8.6+PTX` or `sm_90a`, else None."""
        if not (match := _SPELLING.fullmatch(text.strip().lower())):
            return None
        major = match["dotted"] or match["named"] or match["bare"]
        return cls(int(major), int(match["minor"]), match["suffix"])

    @property
    def number(self) -> int:
        """86 for 8.6, as the headers of GPU code have it."""
        return self.major * 10 + self.minor

    @property
    def sm(self) -> str:
        """The compilers' spelling: `sm_86`."""
        return f"sm_{self.number}{self.suffix}"

    @property
    def plain(self) -> Capability:
        """The GPU itself, without a suffix."""
        return self._replace(suffix="")

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}{self.suffix}"


def upstream_spelling(text: str) -> str | None:
    """The capability as TensorFlow's rules take it: `8.6`, `sm_86` or `compute_86`, else None."""
    match, capability = _SPELLING.fullmatch(text.strip().lower()), Capability.parse(text)
    if not (match and capability):
        return None
    if match["ptx"] or match["kind"] == "compute":
        return f"compute_{capability.number}{capability.suffix}"
    return capability.sm if match["kind"] or capability.suffix else str(capability)


def split_gpus(text: str) -> list[str]:
    """The entries of `7.5,8.6`, `7.5;8.6` or `7.5 8.6`. A name such as `RTX 3090` stays whole."""
    entries: list[str] = []
    for entry in re.split(r"[,;]", text):
        words = entry.split()
        entries += words if words and all(map(Capability.parse, words)) else [entry.strip()]
    return entries


def dotted(capability: str) -> str:
    """`8.6` for `sm_86`, `compute_86` or `8.6`; `9.0a` for `sm_90a`."""
    return str(Capability.parse(capability) or capability)
