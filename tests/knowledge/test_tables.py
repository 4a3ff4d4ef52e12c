import pytest

from tfcfg.base.tables import parse_tables
from tfcfg.base.versions import Span
from tfcfg.knowledge import span_in


@pytest.mark.parametrize(
    "span", [Span(), Span("2.10"), Span(last="9.0"), Span("5.0", "10.2"), Span("2.15", "2.15")]
)
def test_a_range_is_read_as_it_prints(span):
    assert span_in(str(span)) == span


def test_a_version_in_a_table_keeps_its_last_zero():
    assert parse_tables("2.10: [9.10]") == {"2.10": ["9.10"]}
