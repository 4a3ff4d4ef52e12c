"""`tfcfg schema`."""

import json

import click

from tfcfg.settings.schema import json_schema


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of tfcfg.yaml."""
    click.echo(json.dumps(json_schema(), indent=2))
