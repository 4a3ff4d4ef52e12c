"""The tables of settings, from their declarations."""

from typing import Any

from tfcfg.base.versions import Span
from tfcfg.knowledge.releases import ALL, Trait
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting


def render() -> str:
    sections: dict[str, list[str]] = {}
    for key, setting in keys.SETTINGS.items():
        sections.setdefault(key.rpartition(".")[0], []).append(_row(setting))
    lines = []
    for section, rows in sections.items():
        heading = f"`{section}`" if section else "Top level"
        lines += [f"### {heading}\n", "| Key | Type | Variable | Releases | Meaning |"]
        lines += ["|---|---|---|---|---|", *rows, ""]
    return "\n".join(lines)


def _row(setting: Setting[Any]) -> str:
    variables = dict.fromkeys(f"`{variable.name}`" for variable in setting.variables)
    limits = [
        f"not on {system}" + ("" if trait == ALL else f" ({_spans(trait)})")
        for system, trait in setting.not_on.items()
    ]
    releases = "; ".join([_spans(setting.releases), *limits])
    cells = [f"`{setting.key}`", setting.kind.name, ", ".join(variables), releases, setting.help]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _spans(trait: Trait) -> str:
    return ", ".join(map(str, [trait] if isinstance(trait, Span) else trait))
