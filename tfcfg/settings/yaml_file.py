"""Reading `tfcfg.yaml`, from YAML's nodes: they keep `3.10` as typed, and know their line."""

import os
from collections.abc import Iterator
from pathlib import Path

import yaml

from tfcfg.base import KIB, Code, Finding
from tfcfg.base.files import read_text
from tfcfg.base.versions import Bounds
from tfcfg.base.yaml_nodes import compose, is_empty, line_of, pairs
from tfcfg.settings.assignments import (
    Assignment,
    assign,
    bad_assignment,
    setting_named,
    unknown_setting,
)
from tfcfg.settings.keys import CHOOSE_THE_RELEASE, FORMAT_VERSION, SECTIONS
from tfcfg.settings.kinds import BadValueError, Raw

MAX_BYTES = 128 * KIB

_Entries = dict[str, tuple[yaml.Node, yaml.Node]]


class SettingsFile:
    """What a file assigns, at its top level and in each profile, and all that is wrong with it."""

    def __init__(self, path: Path, name: str, text: str | None = None) -> None:
        self._name = name
        self._folder = os.path.dirname(os.path.abspath(path))
        self.problems: list[Finding] = []
        self.profiles: dict[str, tuple[Assignment, ...]] = {}
        root = compose(text or read_text(path, limit=MAX_BYTES, place=name), name)
        entries = self._entries(root, "the file")
        if "version" in entries:
            self._check_version(entries.pop("version")[1])
        profiles = entries.pop("profiles", (None, None))[1]
        self.assignments = self._with_sections(entries)
        for profile, (_, node) in self._entries(profiles, "profiles").items():
            entries = self._entries(node, f"the profile {profile}")
            self.profiles[profile] = self._with_sections(entries)

    def _place(self, node: yaml.Node) -> str:
        return f"{self._name}:{line_of(node)}"

    def _check_version(self, node: yaml.Node) -> None:
        if not is_empty(node) and node.value != str(FORMAT_VERSION):
            raise Code("unknown-format").error(
                f"this tfcfg reads version {FORMAT_VERSION} of the settings format, and no other",
                place=self._place(node),
            )

    def _entries(self, node: yaml.Node | None, what: str) -> _Entries:
        """The key and value nodes of a mapping, by key."""
        if node is None or is_empty(node):
            return {}
        if not isinstance(node, yaml.MappingNode):
            fix = "Write `key: value` lines, with a space after each colon."
            message = f"{what} must hold keys and values"
            self.problems.append(
                Code("bad-yaml").finding(message, fix=fix, place=self._place(node))
            )
            return {}
        inherited, own = pairs(node, self._name)
        entries: _Entries = {}
        for key, value in own:
            if key.value in entries:
                self._repeated(key.value, self._place(key), self._place(entries[key.value][0]))
            entries[key.value] = key, value
        return {key.value: (key, value) for key, value in inherited} | entries

    def _with_sections(self, entries: _Entries) -> tuple[Assignment, ...]:
        """The settings of the top level or of a profile, then those under its `releases`."""
        sections = self._entries(entries.pop("releases", (None, None))[1], "releases")
        assignments = self._layer(entries)
        for text, (key_node, node) in sections.items():
            layer = self._layer(self._entries(node, f"the section {text}"))
            try:
                section = _release_range(text, layer)
            except BadValueError as error:
                place = self._place(key_node)
                self.problems.append(
                    Code("bad-value").finding(str(error), fix=error.fix, place=place)
                )
            else:
                assignments += [item._replace(section=section) for item in layer]
        return tuple(assignments)

    def _layer(self, entries: _Entries) -> list[Assignment]:
        layer: dict[str, Assignment] = {}
        for key, assignment in self._assignments(entries, ""):
            if key in layer:  # Once in its section, and once with dots.
                self._repeated(key, assignment.source, layer[key].source)
            if assignment.problem and not assignment.problem_can_wait:
                self.problems.append(assignment.problem)
            layer[key] = assignment
        return sorted(layer.values(), key=lambda assignment: assignment.adds)

    def _assignments(self, entries: _Entries, section: str) -> Iterator[tuple[str, Assignment]]:
        """Each with its key as it was written."""
        for name, (key_node, node) in entries.items():
            key, place = section + name, self._place(key_node)
            setting = setting_named(key)
            if key in SECTIONS and (is_empty(node) or isinstance(node, yaml.MappingNode)):
                yield from self._assignments(self._entries(node, key), f"{key}.")
            elif setting is None:
                self.problems.append(unknown_setting(key.removesuffix("+"), place))
            elif not is_empty(node):
                try:
                    is_table = setting.kind.is_table and isinstance(node, yaml.MappingNode)
                    raw = _as_table(self._entries(node, key)) if is_table else as_typed(node)
                    yield key, assign(key, raw, place, self._folder, os.environ)
                except BadValueError as error:
                    yield key, bad_assignment(key, error, place)

    def _repeated(self, key: str, place: str, first: str) -> None:
        message = f"{key} was already given at {first}"
        self.problems.append(Code("repeated-key").finding(message, place=place))


def as_typed(node: yaml.Node) -> Raw:
    if isinstance(node, yaml.ScalarNode):
        return str(node.value)
    if all(isinstance(item, yaml.ScalarNode) for item in node.value):
        if node.value or isinstance(node, yaml.SequenceNode):
            return [item.value for item in node.value if not is_empty(item)]
    raise BadValueError(
        "keys or nested lists were given where a value belongs",
        "Give a value or a plain list, and quote any text that holds a colon and a space.",
    )


def read_brackets(text: str, source: str, *, is_table: bool) -> Raw:
    """A list in brackets, or names and values in braces, as given to --set."""
    node = compose(text, source)
    if is_table and isinstance(node, yaml.MappingNode):
        return _as_table({key.value: (key, value) for key, value in pairs(node, source)[1]})
    return as_typed(node) if node else []


def _as_table(entries: _Entries) -> list[str]:
    table = []
    for name, (_, node) in entries.items():
        if not isinstance(node, yaml.ScalarNode):
            raise BadValueError(f"{name} has more than one value", "Give it one piece of text.")
        table.append(name if is_empty(node) else f"{name}={node.value}")
    return table


def _release_range(text: str, layer: list[Assignment]) -> Bounds:
    for assignment in layer:
        if assignment.key in CHOOSE_THE_RELEASE:
            raise BadValueError(
                f"{assignment.key} decides the release, so it cannot depend on the release",
                "Move it to the top level or to a profile.",
            )
    try:
        bounds = Bounds.parse(text)
    except ValueError:
        fix = 'Write "2.15", "<=2.17" or ">=2.16, <2.20", in quotes.'
        raise BadValueError(f"{text!r} is not a range of releases", fix) from None
    if bounds.is_empty():
        fix = "A comma means `and`. Give each range a section of its own."
        raise BadValueError(f"no release meets all of {text!r}", fix)
    return bounds
