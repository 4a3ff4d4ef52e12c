"""The one solver for CUDA: what conflicts in a choice, and the nearest choice without a conflict.

A choice is the GPUs, the toolkit, cuDNN and the compilers. It is checked against the limits in
cuda.py, the tree's repository rules, and the known problems that depend on any of those four.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tfcfg.base import Finding, Severity, Span, Version, errors_in, listed
from tfcfg.knowledge import cuda as limits
from tfcfg.knowledge.catalogue import Problem, not_cured_by_write, problem
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.conditions import Facts
from tfcfg.knowledge.gpus import Capability
from tfcfg.knowledge.release_table import hermetic_cuda, versions_in

_UNSUPPORTED = "unsupported-gpu-architecture"
_FACTS_OF_A_CHOICE = {"cuda", "cudnn", "nvcc", "gpu_compiler", "capability"}
_FILES_WITH_THE_PIN = ("WORKSPACE", *(f"tensorflow/workspace{n}.bzl" for n in (3, 0, 1, 2)))
_FILES_WITH_THE_LISTS = tuple(
    f"{folder}third_party/gpus/cuda/hermetic/cuda_redist_versions.bzl"
    for folder in ("", "third_party/xla/", "third_party/xla/third_party/tsl/")
)


class Downloads(NamedTuple):
    """What one revision of the rules offers. A version must match an entry digit for digit."""

    cuda: tuple[Version, ...]
    cudnn: tuple[Version, ...]
    clangs: tuple[Version, ...] = ()
    """The major versions of Clang that the rules accept, even beside nvcc. Empty for any."""
    toolkits_with_clang: tuple[Version, ...] = ()
    """The series of CUDA that the rules accept beside any Clang. Empty for any."""
    is_complete: bool = True
    """False if the rules may also offer newer versions than these."""


class Tree(NamedTuple):
    """What the sources demand. With its defaults it demands nothing."""

    facts: Facts | None = None
    """For the known problems. None if TensorFlow's own sources and rules play no part."""
    downloads: Downloads | None = None
    takes_two_digits: bool = False
    """Its rules refuse a capability such as 12.0 or 9.0a."""
    lifts_limit_for_clang: bool = True
    """Its wrapper around nvcc passes -allow-unsupported-compiler."""


class Compilers(NamedTuple):
    """The compiler of the host code, which also compiles the CUDA code unless nvcc does."""

    family: Family | None = None
    version: Version | None = None
    uses_nvcc: bool = True

    @property
    def clang(self) -> Version | None:
        """The Clang that compiles the CUDA code."""
        return self.version if self.family == Family.CLANG and not self.uses_nvcc else None


class Choice(NamedTuple):
    """None stands for a version that is unknown, and so conflicts with nothing."""

    capabilities: tuple[str, ...]
    """Those that were asked for, in any spelling."""
    cuda: Version | None = None
    cudnn: Version | None = None
    compilers: Compilers = Compilers()
    defaults: tuple[str, ...] = ()
    """Further capabilities, which must compile although nobody asked to run on them."""

    def added_to(self, facts: Facts) -> Facts:
        family, version, uses_nvcc = self.compilers
        capabilities = map(Capability.parse, (*self.capabilities, *self.defaults))
        return facts.with_values(
            gpu="cuda",
            capability=[str(each.plain) for each in capabilities if each],
            cuda=self.cuda,
            cudnn=self.cudnn,
            gpu_compiler=family and ("nvcc" if uses_nvcc else "clang"),
            nvcc=family and (self.cuda if uses_nvcc else ()),
            compiler=family,
            compiler_version=version,
        )


Part = Literal["capabilities", "cuda", "cudnn", "compilers", "sources"]
Offer = Mapping[Version | None, Sequence[Version | None]]
"""The toolkits to try, each with the cuDNNs to try beside it, all in the order of preference."""


class Conflict(NamedTuple):
    part: Part
    """The part of the choice to look at first, or `sources` for an entry of the catalogue."""
    finding: Finding


class Solution(NamedTuple):
    choice: Choice
    reasons: Mapping[str, str]
    """For `cuda`, `cudnn` and `compilers`, the conflict for which that part was changed."""


def solve(
    start: Choice, tree: Tree, offer: Offer, compilers: Iterable[Compilers]
) -> Solution | None:
    """The first of the compilers with which a pair on offer has no error, and its best pair."""
    for way in compilers:
        if choice := _best_pair(start._replace(compilers=way), tree, offer):
            undone = {
                "cuda": choice._replace(cuda=start.cuda),
                "cudnn": choice._replace(cudnn=start.cudnn),
                "compilers": choice._replace(compilers=start.compilers),
            }
            solved = set(_messages(choice, tree))
            reasons = {
                part: reason
                for part, other in undone.items()
                if (reason := next((m for m in _messages(other, tree) if m not in solved), None))
            }
            return Solution(choice, reasons)
    return None


def conflicts(choice: Choice, tree: Tree) -> Iterator[Conflict]:
    for name in (*choice.capabilities, *choice.defaults):
        if conflict := _capability(name, choice, tree):
            yield conflict
    if choice.cuda:
        yield from _compilers(choice.cuda, choice.compilers, tree)
    if choice.cudnn:
        yield from _cudnn(choice.cudnn, choice)
    if tree.facts:
        facts = choice.added_to(tree.facts)
        for each in problems_of_choices():
            if each.holds_for(facts):
                yield Conflict("sources", each.finding(build=facts))


def first_error(choice: Choice, tree: Tree) -> Conflict | None:
    return next((c for c in conflicts(choice, tree) if c.finding.severity == Severity.ERROR), None)


def compilable(capabilities: Iterable[str], cuda: Version | None, tree: Tree) -> tuple[str, ...]:
    """Those of the capabilities that bring no error of their own, with this toolkit's nvcc."""

    def errors(*names: str) -> list[Finding]:
        return errors_in(finding for _part, finding in conflicts(Choice(names, cuda), tree))

    of_the_toolkit = len(errors())
    return tuple(name for name in capabilities if len(errors(name)) == of_the_toolkit)


def default_capabilities(upstreams: Iterable[str], cuda: Version, tree: Tree) -> tuple[str, ...]:
    """Those of upstream's defaults that can be compiled, or else the oldest GPU that can."""
    return compilable(upstreams, cuda, tree) or compilable(limits.TOOLKITS_FOR, cuda, tree)[:1]


@cache
def problems_of_choices() -> tuple[Problem, ...]:
    """The known problems that another choice may avoid, and that `write` does not cure."""
    return tuple(
        each
        for each in not_cured_by_write()
        if each.when and _FACTS_OF_A_CHOICE.intersection(each.when.names())
    )


def nearest_first(versions: Iterable[Version], preferred: Version) -> list[Version]:
    """The preferred version, then the nearest series, each with its newest patch first."""

    def distance(version: Version) -> tuple[bool, bool, int, int]:
        majors = abs(version.major - preferred.major)
        if majors:  # The near end of another major version.
            minors = version.series[1] * (1 if version.major > preferred.major else -1)
        else:
            minors = abs(version.series[1] - preferred.series[1])
        return (version != preferred, not version.starts_with(preferred), majors, minors)

    return sorted(sorted(versions, reverse=True), key=distance)


def _best_pair(start: Choice, tree: Tree, offer: Offer) -> Choice | None:
    """The first pair that has no error and the fewest warnings."""
    fitting: dict[Choice, int] = {}
    for cuda, cudnns in offer.items():
        if first_error(start._replace(cuda=cuda, cudnn=None), tree):
            continue
        for choice in (start._replace(cuda=cuda, cudnn=cudnn) for cudnn in cudnns):
            if not first_error(choice, tree):
                fitting[choice] = len(_messages(choice, tree))
                if not fitting[choice]:
                    return choice
    return min(fitting, key=fitting.__getitem__, default=None)


def _messages(choice: Choice, tree: Tree) -> list[str]:
    findings = (conflict.finding for conflict in conflicts(choice, tree))
    return [finding.message for finding in findings if finding.severity != Severity.NOTE]


def _capability(name: str, choice: Choice, tree: Tree) -> Conflict | None:
    """The first of the rules, the toolkit and Clang that is known to refuse this capability."""
    capability, clang = Capability.parse(name), choice.compilers.clang
    if reason := capability and _refusal_by_rules(capability, tree):
        message = f"this tree's rules refuse the capability {name}, since {reason}"
        fix = "Take it out of `cuda.capabilities`, or write it without its suffix."
        return Conflict("capabilities", problem(_UNSUPPORTED).code.finding(message, fix=fix))
    if choice.cuda and not limits.supports(choice.cuda, name):
        message = f"CUDA {choice.cuda} cannot compile for the capability {name}"
        if toolkits := limits.toolkits_for(name):
            message += f", which needs CUDA {toolkits}"
        finding = problem(_UNSUPPORTED).finding(
            {"capability": name}, message=message, build=tree.facts
        )
        return Conflict("capabilities", finding)
    if clang and not limits.clang_supports(clang, name):
        return Conflict("compilers", unknown_to_clang(clang, name))
    return None


def _refusal_by_rules(capability: Capability, tree: Tree) -> str | None:
    if tree.facts and capability.suffix == "f":
        return "they do not know the suffix f"
    if tree.takes_two_digits and (capability.suffix or capability.major > 9):
        return "they take exactly two digits"
    return None


def unknown_to_clang(clang: Version, capability: str) -> Finding:
    clangs = limits.clangs_for(capability)
    others = f" So do the versions of Clang from {clangs.first}." if clangs and clangs.first else ""
    return problem(_UNSUPPORTED).code.finding(
        f"Clang {clang} does not know the capability {capability}",
        fix="With `cuda.clang` set to false nvcc compiles the CUDA code, and it knows all the "
        f"GPUs of its toolkit.{others}",
    )


def _compilers(cuda: Version, compilers: Compilers, tree: Tree) -> Iterator[Conflict]:
    family, version, uses_nvcc = compilers
    if not (family and version):
        return
    clangs = limits.clangs_for_toolkit(cuda)
    if compilers.clang and not clangs.covers(version):
        message = (
            f"Clang {version} cannot compile with CUDA {cuda}, "
            f"which needs Clang {clangs.first} or later"
        )
        finding = problem("cuda-too-new-for-clang").finding(message=message, build=tree.facts)
        yield Conflict("compilers", finding)
    newest = limits.newest_host_compiler(cuda, family)
    if uses_nvcc and newest and version.major > newest:
        message = f"CUDA {cuda}'s nvcc accepts {family.label} up to {newest}, not {version}"
        too_new = problem("cuda-host-compiler-too-new")
        if family == Family.CLANG and tree.lifts_limit_for_clang:  # Upstream builds in this way.
            message += ", but the tree's wrapper lifts that limit"
            finding = too_new.code.finding(message, severity=Severity.NOTE)
        else:
            words = {"compiler": family.label, "newest": newest}
            finding = too_new.finding(words, message=message, build=tree.facts)
        yield Conflict("compilers", finding)
    if family == Family.CLANG and tree.downloads and tree.downloads.clangs:
        yield from _clang_in_rules(cuda, version, tree.downloads)


def _clang_in_rules(cuda: Version, clang: Version, rules: Downloads) -> Iterator[Conflict]:
    """They look up the PTX version of both whenever a Clang runs, even as nvcc's host compiler."""
    unknown = problem("unknown-to-cuda-rules")
    if clang[:1] not in rules.clangs:
        known = f"{min(rules.clangs)} to {max(rules.clangs)}"
        message = f"this tree's CUDA rules take Clang {known}, and not {clang}"
        yield Conflict("compilers", unknown.finding(message=message))
    elif cuda in rules.cuda and cuda.series not in rules.toolkits_with_clang:
        message = f"with Clang, this tree's CUDA rules do not take CUDA {cuda.series}"
        taken = {"cudas": listed(rules.toolkits_with_clang)}
        yield Conflict("cuda", unknown.finding(taken, message=message))


def _cudnn(cudnn: Version, choice: Choice) -> Iterator[Conflict]:
    def is_outside(span: Span) -> bool:  # A bare major version may be any of its series.
        return not (span.covers(cudnn) or span.covers(cudnn.series))

    misfit = problem("cudnn-does-not-fit")
    if choice.cuda and is_outside(fitting := limits.cudnns_for_toolkit(choice.cuda)):
        message = f"NVIDIA has no cuDNN {cudnn} for CUDA {choice.cuda.major}"
        yield Conflict("cudnn", misfit.finding({"cudnns_for_cuda": fitting}, message=message))
    for gpu in filter(None, map(Capability.parse, choice.capabilities)):
        if choice.cuda and not limits.supports(choice.cuda, str(gpu)):
            continue  # That is reported already.
        if is_outside(fitting := limits.cudnns_for_gpu(gpu)):
            # A GPU that came after this cuDNN can still run its PTX. One that it dropped cannot.
            finding = misfit.finding(
                {"cudnns_for_gpu": fitting, "outcome": "fail" if fitting.last else "start slowly"},
                message=f"cuDNN {cudnn} is not made for GPUs of capability {gpu}",
                severity=Severity.ERROR if fitting.last else Severity.WARNING,
            )
            yield Conflict("cudnn", finding)


def downloads_of_release(release: Version) -> Downloads:
    """What every tree of this release is known to offer. Its tag may offer more."""
    block = hermetic_cuda(release)
    own = Downloads(block.cudas or (block.cuda,), block.cudnns or (block.cudnn,))
    return _downloads_by_commit().get(block.rules, own)._replace(is_complete=False)


def downloads_of_tree(release: Version, read: Callable[[str], str | None]) -> Downloads | None:
    """Those of the tree whose files `read` gives. None if it has no lists that tfcfg knows."""
    uses_the_rules = "@rules_ml_toolchain" in (read("WORKSPACE") or "")
    for text in filter(None, map(read, _FILES_WITH_THE_PIN if uses_the_rules else ())):
        pin = re.search(r"(?m)^[^#\n]*rules_ml_toolchain(?:-|/archive/)([0-9a-f]{7})", text)
        if pin and pin[1] in _downloads_by_commit():
            return _downloads_by_commit()[pin[1]]
    if uses_the_rules:  # Its own copy of the lists is stale. Later rules may know later Clangs too.
        known = downloads_of_release(release)
        return Downloads(known.cuda, known.cudnn, is_complete=False)
    text = next(filter(None, map(read, _FILES_WITH_THE_LISTS)), "")
    cuda, cudnn = _list_in(text, "CUDA"), _list_in(text, "CUDNN")
    return Downloads(cuda, cudnn) if cuda and cudnn else None


def name_in_rules(installed: Version, downloads: Downloads | None) -> str:
    """An installed toolkit states only its series, such as 12.6, and the rules want 12.6.3."""
    same = [each for each in (downloads.cuda if downloads else ()) if each.starts_with(installed)]
    return str(max(same)) if same else f"{installed}.0"


def _list_in(text: str, name: str) -> tuple[Version, ...]:
    table = re.search(rf"(?ms)^{name}_REDIST_JSON_DICT = \{{(.*?)\}}", text)
    found = re.findall(r'"([0-9]{1,9}(?:\.[0-9]{1,9})*)":', table[1]) if table else []
    return versions_in(" ".join(found))


@cache
def _downloads_by_commit() -> dict[str, Downloads]:
    """The table follows `cuda_redist_versions.bzl` of google-ml-infra/rules_ml_toolchain.

    It ends at b117455 of June 2026. Each row has what its first commit added, since no commit
    removed a version, and then every commit that has those lists.
    """
    lines = Path(__file__).with_name("cuda_downloads.csv").read_text(encoding="utf-8").splitlines()
    so_far = dict.fromkeys(("cuda", "cudnn", "clangs", "toolkits_with_clang"), "")
    table: dict[str, Downloads] = {}
    for row in csv.DictReader(lines):
        so_far = {column: f"{text} {row[column]}" for column, text in so_far.items()}
        cuda, cudnn, clangs, toolkits = map(versions_in, so_far.values())
        table |= dict.fromkeys(row["commits"].split(), Downloads(cuda, cudnn, clangs, toolkits))
    return table
