"""Compute capabilities, and GPUs by the names that people and `nvidia-smi` give them.

gpus.csv is model-labelled, and was then checked against the chip that the PCI ID database names for
each product; docs/tested.md has the result. A name that was sold with several chips is in
several rows.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tfcfg.base import Code, InputError, listed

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


HOW_TO_ASK = (
    "On the machine with the GPU, `nvidia-smi --query-gpu=compute_cap --format=csv` prints its "
    "capability."
)
GFX_NAME = r"gfx[0-9][0-9a-z-]*(:[a-z]+[+-])*"

# The CUDA and cuDNN that JetPack 4.6, 5.1, 6.2 and 7.0 install on each kind of Jetson.
JETPACKS: Mapping[str, tuple[str, str]] = {
    "5.3": ("10.2", "8.2"),
    "6.2": ("10.2", "8.2"),
    "7.2": ("11.4", "8.6"),
    "8.7": ("12.6", "9.3"),
    "11.0": ("13.0", "9.12"),
}

# The parts of a name that leave the chip as it is: maker, memory, packaging and edition.
_IGNORED = re.compile(
    r"\b(?:nvidia|geforce|nvgpu|gpu|laptop|mobile|notebook|with|max.q|design|generation|edition"
    r"|server|workstation|founders|collectors|developer|engineering|reference|kit|sff|lhr|embedded"
    r"|[0-9]{1,3} ?gb?|sxm[0-9]?|pcie|nvl|dgxs|fhhl|hbm[0-9]e?)\b"
)
_LONGEST_NAME = 100
_MOST_CANDIDATES = 6


class Gpu(NamedTuple):
    name: str
    """What the user or the machine calls it."""
    architecture: str
    """Its compute capability, such as `8.6`, or AMD's name for it, such as `gfx90a`."""

    @property
    def capability(self) -> Capability | None:
        """None for a GPU of AMD."""
        return Capability.parse(self.architecture)

    def __str__(self) -> str:
        if self.name == self.architecture:
            return f"a GPU of capability {self.name}" if self.capability else self.name
        return f"{self.name} ({self.architecture})"


def gpu_named(text: str) -> Gpu:
    """From a capability, a product's name or a `gfx` name. Raise InputError with the candidates."""
    name = " ".join(text.split())
    if capability := Capability.parse(name.lower()):
        return Gpu(str(capability.plain), str(capability.plain))
    if re.fullmatch(GFX_NAME, name.lower()):
        processor = name.lower().partition(":")[0]
        return Gpu(processor, processor)
    words = _words(name) if len(name) <= _LONGEST_NAME else ()
    matches = _products().get(words) or _products_with(words)
    if len({match.architecture for match in matches}) == 1:
        return Gpu(name, matches[0].architecture)
    raise _not_one_gpu(name[:_LONGEST_NAME], words, matches)


def is_jetson(capability: Capability) -> bool:
    return str(capability) in JETPACKS


def comes_with_arm(gpu: Gpu) -> bool:
    """Whether it is sold only with an Arm processor: in a Jetson, or joined to a Grace."""
    is_with_grace = gpu.architecture == "12.1" or _words(gpu.name)[:1] in (("gh",), ("gb",))
    return is_with_grace or gpu.architecture in JETPACKS


def machine_code_for(gpu: Capability, sass: Collection[int]) -> int | None:
    """The machine code among these that runs on the GPU: the same major, and no later minor."""
    fitting = [n for n in sass if n // 10 == gpu.major and n <= gpu.number]
    return max(fitting, default=None)


def ptx_for(gpu: Capability, ptx: Collection[int]) -> int | None:
    """The PTX among these that the driver can compile for the GPU: any that is no later."""
    return max((number for number in ptx if number <= gpu.number), default=None)


def _words(name: str) -> tuple[str, ...]:
    """`1080Ti` and `1080 Ti` give the same words. The letter of `M2000` stays with its number."""
    return tuple(
        re.findall(r"[a-z]?[0-9]+|[a-z]+", _IGNORED.sub(" ", name.lower().replace("_", " ")))
    )


def _products_with(words: tuple[str, ...]) -> list[Gpu]:
    """Those whose names have all these words, in this order."""
    if not words or re.fullmatch(r"[0-9]{1,3}", "".join(words)):
        return []  # 130 may well mean sm_130, and must not be taken for an MX130.
    if words[0] in ("tesla", "quadro") and words[1:] in _products():
        return _products()[words[1:]]
    return [gpu for name, gpus in _products().items() if _has_all(name, words) for gpu in gpus]


def _has_all(name: tuple[str, ...], words: tuple[str, ...]) -> bool:
    remaining = iter(name)
    return all(word in remaining for word in words)


def _not_one_gpu(name: str, words: tuple[str, ...], matches: list[Gpu]) -> InputError:
    advice = f"{HOW_TO_ASK} For AMD, `rocm_agent_enumerator` prints a name such as gfx90a."
    if matches:
        one_of_each = {gpu.architecture: gpu for gpu in reversed(matches)}
        candidates = listed(reversed([*one_of_each.values()][:_MOST_CANDIDATES]), "or")
        fix = f"It may be {candidates}. Give the whole name, or the capability.\n{HOW_TO_ASK}"
        return Code("unknown-gpu").error(f"{name!r} fits GPUs of different capabilities", fix=fix)
    by_spelling = {" ".join(spelling): gpus[0] for spelling, gpus in _products().items()}
    nearest = [by_spelling[each] for each in get_close_matches(" ".join(words), by_spelling)]
    hint = f"The nearest names are {listed(nearest)}. " if nearest else ""
    return Code("unknown-gpu").error(
        f"{name!r} is not a compute capability, nor a GPU that tfcfg knows",
        fix=f"{hint}Write a capability as 8.6, sm_86 or compute_86.\n{advice}",
    )


@cache
def _products() -> dict[tuple[str, ...], list[Gpu]]:
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    products: dict[tuple[str, ...], list[Gpu]] = {}
    for row in csv.DictReader(lines):
        for name in row["products"].split(";"):
            products.setdefault(_words(name), []).append(Gpu(name, row["capability"]))
    return products
