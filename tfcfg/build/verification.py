"""Running `verify` on each product, before it is delivered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from tfcfg.base.findings import Finding, InputError
from tfcfg.build.model import Variant
from tfcfg.build.staging import Staging
from tfcfg.knowledge.products import Product
from tfcfg.verify import verify_build
from tfcfg.verify.sources import is_lite


def verify_products(variant: Variant, staging: Staging, *, run: bool = True) -> Iterator[Finding]:
    """An error among the findings means that the results must not be delivered."""
    for path, products, is_run in _results(staging):
        name = path.relative_to(staging.folder).as_posix()
        try:
            report = verify_build(path, variant.plan, run=run and is_run, products=products)
        except InputError as error:
            yield from (attrs.evolve(finding, place=name) for finding in error.findings)
        else:
            variant.verified[name] = dict(report.facts)
            yield from (attrs.evolve(item, place=item.place or name) for item in report.findings)


def _results(staging: Staging) -> Iterator[tuple[Path, Sequence[Product], bool]]:
    """Each thing to verify, with the products that it stands for, and whether to run it."""
    for wheel in staging.of(Product.WHEEL):
        yield wheel, [Product.WHEEL], True
    files = {product: staging.of(product) for product in (Product.C, Product.CXX)}
    lib = staging.folder / "lib"
    in_lib = [product for product, paths in files.items() if any(p.parent == lib for p in paths)]
    if in_lib:
        yield lib, in_lib, True
    for archive in (path for path in files[Product.C] if path.name.endswith(".tar.gz")):
        yield archive, [Product.C], Product.C not in in_lib  # It has the libraries of lib/.
    if lite := staging.of(Product.LITE):
        # Each on its own, since the facts of a folder are those of one library.
        for library in [path for path in lite if is_lite(path.name)] or [lib]:
            yield library, [Product.LITE], True
