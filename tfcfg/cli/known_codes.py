"""Checking the names under `accept` against the codes that the package declares."""

from __future__ import annotations

import pkgutil
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain

from tfcfg.base.findings import Code, Finding, Severity, did_you_mean
from tfcfg.knowledge import catalogue

UNKNOWN_CODE = Code("unknown-code", Severity.WARNING, "A name under `accept` is no finding's code.")


def unknown_codes(names: Iterable[str], place: str) -> Iterator[Finding]:
    """Codes are declared where they are used, so modules are loaded until all are found."""
    unknown, known = dict.fromkeys(map(catalogue.current_code, names)), set()
    for code in _declared_codes():
        known.add(code)
        unknown.pop(code, None)
        if not unknown:
            return
    for name in unknown:
        yield UNKNOWN_CODE.finding(
            f"accept lists {name!r}, and no finding has that code",
            fix=f"{did_you_mean(name, sorted(known))}A message ends with its code, in brackets.",
            place=place,
        )


def _declared_codes() -> Iterator[str]:
    yield from catalogue.codes()
    loaded = [name for name in sys.modules if name.startswith("tfcfg.")]
    others = (each.name for each in pkgutil.walk_packages(sys.modules["tfcfg"].__path__, "tfcfg."))
    for name in chain(loaded, others):
        values = [] if name.endswith("__main__") else list(vars(import_module(name)).values())
        yield from (value.name for value in values if isinstance(value, Code))
