"""Reading the YAML files that are part of tfcfg itself."""

from pathlib import Path
from typing import Any

import yaml

# The loaders in C are ten times as quick, but not every PyYAML is built with them.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_yaml(text: str) -> Any:
    return yaml.load(text, _LOADER)


def parse_tables(text: str) -> Any:
    """YAML in which every value is text, so that 2.10 does not become 2.1."""
    return yaml.load(text, _TEXT_LOADER)


def tables_beside(module_file: str) -> Any:
    """Those of the YAML file that has the name of a module."""
    return parse_tables(Path(module_file).with_suffix(".yaml").read_text(encoding="utf-8"))
