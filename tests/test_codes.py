"""The codes that the source names, against base/findings.yaml."""

import ast
import re
from pathlib import Path

import tfcfg
from tfcfg.base.findings import Code, own_codes
from tfcfg.knowledge import catalogue

PACKAGE = Path(tfcfg.__file__).parent
NODES = [
    node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))
]


def code_named_by(node):
    match node:
        case ast.Call(func=ast.Name("Code"), args=[ast.Constant(name)]):
            return name
    return None


def test_the_source_uses_every_code_and_no_other():
    assert set(filter(None, map(code_named_by, NODES))) == set(own_codes())


def test_a_finding_is_only_compared_with_a_code_that_exists():
    compared = set()
    for node in NODES:
        match node:
            case ast.Compare(left=ast.Attribute(attr="code"), comparators=[other]):
                compared |= {n.value for n in ast.walk(other) if isinstance(n, ast.Constant)}
    assert compared
    assert compared <= {*own_codes(), *catalogue.codes()}


def test_each_code_is_declared_once():
    names = re.findall(r"(?m)^([\w-]+):", (PACKAGE / "base/findings.yaml").read_text("utf-8"))
    assert names == list(own_codes())
    assert not set(names) & set(catalogue.codes())


def test_each_code_has_a_severity_and_a_summary():
    for name, entry in own_codes().items():
        assert {"severity", "summary"} <= entry.keys() <= {"severity", "summary", "fix"}
        assert Code(name).summary.endswith(".")


def test_bad_input_always_gets_a_way_out():
    errors = [
        (name, {keyword.arg for keyword in node.keywords})
        for node in NODES
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "error"
        if (name := code_named_by(node.func.value))
    ]
    assert errors
    assert [name for name, given in errors if "fix" not in given and not Code(name).fix] == []
