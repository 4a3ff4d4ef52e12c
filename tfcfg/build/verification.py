"""Running `verify` on each product that it can read."""

from __future__ import annotations

import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from tfcfg.base.findings import Finding, InputError
from tfcfg.build.model import Variant
from tfcfg.build.staging import Staging
from tfcfg.doctor.build import CHECK_SKIPPED
from tfcfg.knowledge.products import Product
from tfcfg.verify import MISSING_EXTRA, verify_build
from tfcfg.verify.errors import damaged
from tfcfg.verify.names import is_core


def verify_products(variant: Variant, staging: Staging, *, run: bool = True) -> Iterator[Finding]:
    for wheel in staging.of(Product.WHEEL):
        yield from _verify(variant, wheel, wheel.name)
    files = [*staging.of(Product.C), *staging.of(Product.CXX)]
    if any(is_core(path.name) for path in files):
        yield from _verify(variant, staging.folder / "lib", "lib")
    for archive in (path for path in files if path.name.endswith(".tar.gz")):
        with TemporaryDirectory(dir=staging.folder) as folder:
            try:
                _unpack_libraries(archive, Path(folder))
            except (tarfile.TarError, EOFError) as error:
                yield from damaged(archive.name, "this archive", error).findings
            else:
                yield from _verify(variant, Path(folder), archive.name)
    if Product.LITE in variant.goals.recipes:
        yield CHECK_SKIPPED.finding("`verify` does not read TensorFlow Lite's library")


def _verify(variant: Variant, path: Path, name: str) -> Iterator[Finding]:
    plan = variant.plan
    try:
        report = verify_build(path, plan.settings, workspace=plan.checkout.root, host=plan.host)
    except InputError as error:
        for finding in error.findings:
            if finding.code == MISSING_EXTRA.name:
                message = f"{name} is not verified: {finding.message}"
                yield CHECK_SKIPPED.finding(message, fix=finding.fix)
            else:
                yield attrs.evolve(finding, place=name)
    else:
        variant.verified[name] = dict(report.facts)
        yield from (attrs.evolve(item, place=item.place or name) for item in report.findings)


def _unpack_libraries(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as members:
        for member in members:
            if member.isfile() and is_core(member.name) and (source := members.extractfile(member)):
                with (folder / Path(member.name).name).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
