"""Reading the rules that a BUILD or .bzl file declares, without running it."""

import ast
import warnings
from typing import NamedTuple


class Declaration(NamedTuple):
    """A call with a `name`, such as `cc_library(name = "zlib", ...)`."""

    rule: str
    attributes: dict[str, ast.expr]

    def text(self, attribute: str) -> str | None:
        """The first string in an attribute, which may be wrapped, as in `Label("...")`."""
        value = self.attributes.get(attribute)
        return next(iter(_strings_in(value)), None) if value else None

    def table(self, attribute: str) -> dict[str, str] | None:
        """The entries of a dict, or of a select. None if the attribute is computed elsewhere."""
        nodes = ast.walk(self.attributes.get(attribute, ast.Dict([], [])))
        table = next((node for node in nodes if isinstance(node, ast.Dict)), None)
        if table is None:
            return None
        pairs = zip(table.keys, table.values, strict=True)
        return {"".join(_strings_in(k)): "".join(_strings_in(v)) for k, v in pairs if k}


def declarations_in(text: str | None) -> dict[str, Declaration]:
    """By name. Starlark's syntax is Python's; a file that does not parse declares nothing."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Old files have escapes that Python frowns on.
            module = ast.parse(text or "")
    except (SyntaxError, ValueError, RecursionError):
        return {}
    found: dict[str, Declaration] = {}
    for call in (node for node in ast.walk(module) if isinstance(node, ast.Call)):
        attributes = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
        rule = ast.unparse(call.func)
        if rule == "maybe" and call.args:  # It calls the rule that it is given.
            rule = ast.unparse(call.args[0])
        declaration = Declaration(rule, attributes)
        if name := declaration.text("name"):
            found.setdefault(name, declaration)
    return found


def file_of(label: str) -> str:
    """The path, within its repository, of the file that a label names."""
    return label.partition("//")[2].replace(":", "/").lstrip("/")


def _strings_in(expression: ast.expr) -> list[str]:
    constants = (node for node in ast.walk(expression) if isinstance(node, ast.Constant))
    return [node.value for node in constants if isinstance(node.value, str)]
