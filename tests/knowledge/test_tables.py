import runpy
from pathlib import Path

import pytest

from tfcfg.base.versions import Span
from tfcfg.knowledge import catalogue, parse_tables, span_in


@pytest.mark.parametrize(
    "span", [Span(), Span("2.10"), Span(last="9.0"), Span("5.0", "10.2"), Span("2.15", "2.15")]
)
def test_a_range_is_read_as_it_prints(span):
    assert span_in(str(span)) == span


def test_a_version_in_a_table_keeps_its_last_zero():
    assert parse_tables("2.10: [9.10]") == {"2.10": ["9.10"]}


def test_no_code_in_python_names_another_fault_than_its_entry():
    generator = Path(__file__).parents[2] / "docs/generators/findings.py"
    declared = runpy.run_path(str(generator))["declared_codes"]()
    shared = [(code.name, code.summary) for code in declared if code.name in catalogue.codes()]
    assert shared == [(name, catalogue.problem(name).code.summary) for name, _ in shared]
