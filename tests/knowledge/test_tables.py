from pathlib import Path

import pytest
import yaml

import tfcfg
from tfcfg.base.tables import parse_tables, parse_yaml
from tfcfg.base.versions import Span
from tfcfg.knowledge import span_in

FILES = sorted(Path(tfcfg.__file__).parent.rglob("*.yaml"))


@pytest.mark.parametrize(
    "span", [Span(), Span("2.10"), Span(last="9.0"), Span("5.0", "10.2"), Span("2.15", "2.15")]
)
def test_a_range_is_read_as_it_prints(span):
    assert span_in(str(span)) == span


def test_a_version_in_a_table_keeps_its_last_zero():
    assert parse_tables("2.10: [9.10]") == {"2.10": ["9.10"]}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_pyyaml_without_libyaml_reads_the_same(path):
    # Only libyaml takes an unquoted `?` inside braces or brackets.
    text = path.read_text(encoding="utf-8")
    assert yaml.safe_load(text) == parse_yaml(text)
