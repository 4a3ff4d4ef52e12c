"""YAML as nodes, within limits on nesting and on what aliases expand to."""

import re
import unicodedata
from typing import Any

import yaml

from tfcfg.base.files import KIB
from tfcfg.base.findings import Code, InputError

MAX_DEPTH = 16
MAX_VALUES = 20_000
"""Keys and values in all, with each alias counted as what it stands for."""
MAX_TEXT = 512 * KIB
"""Characters in those keys and values."""

# What web pages and word processors make of a space, an opening quote and a leading hyphen.
LOOKALIKE = re.compile(
    r"[\xa0\u200b\u202f\u2060\ufeff]|(?<![^\s=])[\u2018-\u201f]|(?<!\S)[\u2010-\u2015\u2212](?=\S)"
)

_STANDARD_TAG = "tag:yaml.org,2002:"

Pair = tuple[yaml.ScalarNode, yaml.Node]


def compose(text: str, name: str) -> yaml.Node | None:
    """The root of the one document in `text`; None if there is none."""
    try:
        return _BoundedLoader(text, name).get_single_node()
    except yaml.MarkedYAMLError as error:
        problem = ", ".join(filter(None, [error.context, error.problem]))
        mark = error.problem_mark or error.context_mark
        raise _not_yaml(problem, f"{name}:{mark.line + 1}" if mark else name) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise _not_yaml("it holds a control character", f"{name}:{line}") from error
    except (ValueError, OverflowError) as error:  # PyYAML lets these out for "\UFFFFFFFF".
        raise _not_yaml(str(error), name) from error


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def is_empty(node: yaml.Node) -> bool:
    return bool(node.tag == f"{_STANDARD_TAG}null")


def pairs(mapping: yaml.MappingNode, name: str) -> tuple[list[Pair], list[Pair]]:
    """The pairs that a mapping inherits through `<<` (a later one wins), and its own."""
    inherited: list[Pair] = []
    own: list[Pair] = []
    for key, value in mapping.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _not_yaml("a key must be a plain word", f"{name}:{line_of(key)}")
        if key.tag != f"{_STANDARD_TAG}merge":
            own.append((key, value))
            continue
        for base in reversed(value.value) if isinstance(value, yaml.SequenceNode) else [value]:
            if not isinstance(base, yaml.MappingNode):
                raise _not_yaml("`<<` needs a mapping", f"{name}:{line_of(key)}")
            for part in pairs(base, name):
                inherited += part
    return inherited, own


def _not_yaml(problem: str, place: str) -> InputError:
    return Code("bad-yaml").error(
        f"this is not valid YAML: {problem}",
        fix="Use plain spaces (no tabs or no-break spaces) to indent and after each `:` and `-`,\n"
        "and put text with special characters in single quotes.",
        place=place,
    )


class _BoundedLoader(yaml.SafeLoader):
    def __init__(self, text: str, name: str) -> None:
        super().__init__(text)
        self._name = name
        self._depth = 0
        self._values = 0
        self._characters = 0
        self._sizes: dict[yaml.Node, tuple[int, int]] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        place = f"{self._name}:{event.start_mark.line + 1}"
        if self._depth >= MAX_DEPTH:
            raise _too_much(f"is nested more than {MAX_DEPTH} levels deep", place)
        if (tag := getattr(event, "tag", None)) and tag != f"{_STANDARD_TAG}str":
            raise _not_yaml(f"the tag {tag} means nothing here", place)
        values, characters = self._values, self._characters
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent):
            # An alias inside the node that it names has no size yet, and no end.
            values, characters = self._sizes.get(node, (MAX_VALUES, 0))
            self._values += values
            self._characters += characters
        else:
            self._values += 1
            if isinstance(node, yaml.ScalarNode):
                node.value = node.value if node.style else _unquoted(node.value, place)
                self._characters += len(node.value)
            self._sizes[node] = self._values - values, self._characters - characters
        if self._values > MAX_VALUES:
            raise _too_much(f"has more than {MAX_VALUES:,} values, with aliases expanded", place)
        if self._characters > MAX_TEXT:
            raise _too_much(f"is larger than {MAX_TEXT // KIB} KiB, with aliases expanded", place)
        return node


def _unquoted(text: str, place: str) -> str:
    """YAML would keep curly quotes and no-break spaces as part of a path or a flag."""
    text = text.rstrip()
    if found := LOOKALIKE.search(text):
        raise Code("bad-yaml").error(
            f"this line holds U+{ord(found[0]):04X} ({unicodedata.name(found[0]).lower()}), "
            "as text from a web page or a word processor does",
            fix="Retype it with straight quotes, plain spaces and hyphens. "
            "If it is meant, put the whole value in straight quotes.",
            place=place,
        )
    return text


def _too_much(problem: str, place: str) -> InputError:
    return Code("over-limit").error(
        f"this file {problem}", fix="Write it more plainly.", place=place
    )
