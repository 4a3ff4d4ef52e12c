"""The JSON Schema of `tfcfg.yaml`."""

from typing import Any

from tfcfg.settings import keys

_NAMES_A_VARIABLE = {"type": "string", "pattern": r"\$\{env:"}


def json_schema() -> dict[str, Any]:
    """Profiles and sections under `releases` hold the same settings as the top level."""
    settings = _settings()
    releases = {
        "description": 'Settings for some releases only, under keys such as "<=2.17".',
        "type": ["object", "null"],
        "additionalProperties": _mapping(_references(settings)),
    }
    profiles = {
        "description": "Named sets of settings, chosen with --profile.",
        "type": ["object", "null"],
        "additionalProperties": _mapping(_references(settings, "releases")),
    }
    version = {"description": "The version of this format.", "const": keys.FORMAT_VERSION}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "tfcfg.yaml",
        **_mapping({"version": version, **settings, "releases": releases, "profiles": profiles}),
    }


def _settings() -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for key, setting in keys.SETTINGS.items():
        section, _, name = key.rpartition(".")
        parent = (
            properties.setdefault(section, _mapping({}))["properties"] if section else properties
        )
        values = [dict(setting.kind.schema), {"type": "null"}, _NAMES_A_VARIABLE]
        parent[name] = {"description": setting.help, "anyOf": values}
        if setting.kind.is_list:
            parent[f"{name}+"] = {"description": f"Adds to {key}.", "anyOf": values}
    return properties


def _references(settings: dict[str, Any], *more: str) -> dict[str, Any]:
    return {name: {"$ref": f"#/properties/{name}"} for name in (*settings, *more)}


def _mapping(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": ["object", "null"], "additionalProperties": False, "properties": properties}
