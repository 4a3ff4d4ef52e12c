"""Assignments as the text of a short, commented `tfcfg.yaml`, which holds no secret."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from tfcfg.base.yaml_nodes import LOOKALIKE
from tfcfg.bazel.redaction import HIDDEN, is_secret_name, redacted
from tfcfg.settings import keys
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.references import escaped

SCHEMA_NAME = "tfcfg.schema.json"

# A reference, with the words before it that belong to the credential but are not secret.
_REFERENCE = r"(?:Bearer |Basic |(?<=://)[\w.-]+:)?(?<!\$)\$\{env:\w+\}"
_UNMISTAKABLE_LENGTH = 8
_WIDEST_LIST = 72
_HEADER = f"""\
# yaml-language-server: $schema={SCHEMA_NAME}
# How this workspace is configured. `tfcfg write` turns it into .tf_configure.bazelrc.
version: {keys.FORMAT_VERSION}
"""
_SUGGESTIONS = {
    "cpu": "{target: [x86-64-v3]}  # The machines that must run the result.",
    "jobs": "auto  # As many as the cores and the memory allow.",
}


def settings_text(
    assignments: Sequence[Assignment], folder: str, environ: Mapping[str, str]
) -> str:
    """`folder` is where the file will be. A secret from `environ` becomes a reference to it."""
    groups: dict[str, list[str]] = {}
    for each in assignments:
        entry = _entry(each, _as_written(each, folder, environ))
        groups.setdefault(each.key.partition(".")[0], []).extend(entry)
    lines = []
    for name, own in groups.items():
        lines += ["", *own] if name in keys.SETTINGS else ["", f"{name}:", *(f"  {x}" for x in own)]
    if unused := [f"# {key}: {text}" for key, text in _SUGGESTIONS.items() if key not in groups]:
        lines += ["", "# Worth a look; `tfcfg schema` has every setting.", *unused]
    return _HEADER + "".join(f"{line}\n" for line in lines)


def without_secret(text: str, environ: Mapping[str, str]) -> str | None:
    """The text with `${env:NAME}` for each secret. None if it holds one that no variable has."""
    # A variable with a secret's name is tried first, and then the one with the longest value.
    for name in sorted(environ, key=lambda name: (not is_secret_name(name), -len(environ[name]))):
        if not _holds_credentials(text):
            break
        value = environ[name].strip()
        is_no_coincidence = len(value) >= (1 if is_secret_name(name) else _UNMISTAKABLE_LENGTH)
        if is_no_coincidence and value not in redacted(text) and re.fullmatch(r"\w+", name):
            pattern = rf"(?<!\{{env:){re.escape(value)}"
            if len(value) < _UNMISTAKABLE_LENGTH or not is_secret_name(name):
                pattern = rf"(?<![^\W_]){pattern}(?![^\W_])"  # Only as a whole word.
            text = re.sub(pattern, f"${{env:{name}}}", text)
    return None if _holds_credentials(text) else text


def _holds_credentials(text: str) -> bool:
    masked = re.sub(_REFERENCE, HIDDEN, re.sub(r"^ssh://[\w.-]+@", "", text))  # A mere user.
    return redacted(masked) != masked


def _entry(assignment: Assignment, value: object) -> Iterator[str]:
    setting = keys.SETTINGS[assignment.key]
    name = assignment.key.partition(".")[2] or assignment.key
    is_from_variable = assignment.source.startswith("$") and not setting.kind.is_table
    origin = f" From {assignment.source}." if is_from_variable else ""
    yield f"# {setting.help.partition('. ')[0].rstrip('.')}.{origin}"
    if assignment.adds and not setting.kind.is_table:
        name += "+"
    if setting.kind.is_table and isinstance(value, list) and value:
        yield f"{name}:"
        for key, equals, text in (entry.partition("=") for entry in value):
            yield f"  {_yaml(key)}: {_yaml(text) if equals else 'null'}"
    elif isinstance(value, list) and len(_yaml(value)) > _WIDEST_LIST:
        yield from (f"{name}:", *(f"  - {_yaml(item)}" for item in value))
    else:
        yield f"{name}: {_yaml(value)}"


def _as_written(assignment: Assignment, folder: str, environ: Mapping[str, str]) -> object:
    """A value that names a variable goes on naming it. Any other dollar sign stays text."""
    is_path, template = keys.SETTINGS[assignment.key].kind.holds_paths, assignment.template

    def written(value: object) -> object:
        if not isinstance(value, str):
            return value
        # A path beside the file is written relative to it, so that the file can be committed.
        if is_path and not (assignment.variable or template) and Path(value).is_relative_to(folder):
            value = f"./{Path(value).relative_to(folder).as_posix()}"
        return without_secret(value if template else escaped(value, is_path=is_path), environ)

    value = template.text if template else assignment.value
    return list(map(written, value)) if isinstance(value, tuple) else written(value)


def _yaml(value: object) -> str:
    """On one line. Text that YAML would take for line breaks, or tfcfg for a slip, is escaped."""
    items = value if isinstance(value, list) else [value]
    is_plain = all(str(i).isprintable() and not LOOKALIKE.search(str(i)) for i in items)
    style = None if is_plain else '"'
    text = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=2**30
    )
    return text.strip()[1:-1]
