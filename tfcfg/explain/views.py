"""An explanation for a person: the options that matter, all of them, or those asked about."""

import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from tfcfg.bazel.expansion import COMMAND_LINE, Option, subject_of
from tfcfg.explain import ExplainedOption, Explanation, Winner

_FEW = 20
"""So many options need no summary."""
_MAX_COLUMN = 60

# In the order shown. An option belongs to the first topic that it matches.
_TOPICS = {
    "Configs": r"^--config=",
    "Compiler": r"""
        ^--(host_)?(compilation_mode|compiler|crosstool_top)= | cc_toolchain
        | _env=(CC|CXX|BAZEL_COMPILER|BAZEL_VC|BAZEL_LLVM|\w*_COMPILER_PATH|LLVM_VERSION)(=|$)
        | opt=(-fuse-ld=|-O|/O[12dx]$)""",
    "CPU flags": r"^--(cpu|platforms)= | ^--(host_)?(copt|cxxopt|conlyopt)=(-m|/arch:)",
    "MKL": r"^[^=]*(=\w*)?(mkl|onednn|openmp|with_acl)",
    "CUDA and ROCm": r"^[^=]*(=\w*)?(cuda|cudnn|nccl|nvcc|nvshmem|tensorrt|rocm)",
    "Python": r"""
        ^--(python_path|python_version|(host_)?force_python)=
        | _env=((HERMETIC_|TF_)?PYTHON|USE_PYWRAP_RULES)""",
    "C++ ABI": r"CXX11_ABI | opt=(-std=|/std:|-stdlib=|-fabi-version=)",
}
_PATTERNS = {topic: re.compile(text, re.VERBOSE | re.IGNORECASE) for topic, text in _TOPICS.items()}
_OTHER = "Other choices and overrides"


def narrowed(explanation: Explanation, queries: Sequence[str]) -> Explanation:
    """With only the options for these flags or variables; failing that, those that mention them."""
    options = [*explanation.startup_options, *explanation.options]
    wanted: set[ExplainedOption] = set()
    for query in queries:
        named = [each for each in options if query.removeprefix("--") in _names_of(each)]
        wanted.update(named or [each for each in options if _mentions(each, query)])
    return attrs.evolve(
        explanation,
        options=tuple(each for each in _without_repeats(explanation.options) if each in wanted),
        startup_options=tuple(each for each in explanation.startup_options if each in wanted),
    )


def _names_of(explained: ExplainedOption) -> set[str]:
    option = Option(explained.option)
    name, variable = subject_of(option) or (option.name, "")
    return {name, variable, f"{name}={variable}"} if variable else {name}


def _mentions(explained: ExplainedOption, query: str) -> bool:
    """tfcfg's reasons name their setting as `[python.version]` or `[python.version: default]`."""
    names_setting = re.search(rf"\[{re.escape(query)}[]:]", explained.reason or "")
    return bool(names_setting) or query.lower() in explained.option.lower()


def full_view(explanation: Explanation) -> Iterator[str]:
    """Every option, in Bazel's order."""
    return _sections(
        {
            "Startup options": explanation.startup_options,
            f"Options of `{explanation.command}`, weakest first": explanation.options,
        }
    )


def summary_view(explanation: Explanation) -> Iterator[str]:
    """By topic, the options that decide what kind of TensorFlow is built."""
    options = explanation.options
    if len(options) <= _FEW:
        yield from full_view(explanation)
        return
    sections: dict[str, list[ExplainedOption]] = {topic: [] for topic in (*_TOPICS, _OTHER)}
    winners = {each.overridden_by.option for each in options if each.overridden_by}
    for each in _without_repeats(options):
        topic = next((name for name, rx in _PATTERNS.items() if rx.search(each.option)), _OTHER)
        is_chosen = each.reason or each.source == COMMAND_LINE
        if topic != _OTHER or is_chosen or each.overridden_by or each.option in winners:
            sections[topic].append(each)
    yield from _sections(sections)
    shown = sum(map(len, sections.values()))
    yield ""
    yield f"{shown} of {len(options)} options. --all shows every one; --option NAME finds one."


def _without_repeats(options: Sequence[ExplainedOption]) -> list[ExplainedOption]:
    """Of a line that several configs lead to, only the last use, which is the one that counts."""
    last = {(each.option, each.source): each for each in options}
    return [each for each in options if last[each.option, each.source] is each]


def _sections(sections: Mapping[str, Sequence[ExplainedOption]]) -> Iterator[str]:
    filled = {title: options for title, options in sections.items() if options}
    for index, (title, options) in enumerate(filled.items()):
        if index:
            yield ""
        yield title
        yield from _entries(options)


def _entries(options: Sequence[ExplainedOption]) -> Iterator[str]:
    width = max(
        (len(each.option) for each in options if len(each.option) <= _MAX_COLUMN), default=0
    )
    following_reasons = [*(each.reason for each in options[1:]), None]
    for each, following_reason in zip(options, following_reasons, strict=True):
        winner = each.overridden_by
        yield f"{'x' if winner else ' '} {each.option:{width}}  {_origin(each)}"
        if winner:
            scope = " in repository rules" if winner.only_in_repository_rules else ""
            yield f"      overridden{scope} by {winner.option}  {_origin(winner)}"
        if each.reason and each.reason != following_reason:
            yield f"      why: {each.reason}"


def _origin(option: ExplainedOption | Winner) -> str:
    return f"{option.source} via {' > '.join(option.configs)}" if option.configs else option.source
