"""From what Bazel built to the wheel that was asked for."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from tfcfg.base.findings import Code, Finding, Severity
from tfcfg.bazel.log import Log
from tfcfg.build.model import Variant
from tfcfg.build.staging import RESULT_MISSING, Staging
from tfcfg.build.wheel import WheelName, renamed, wanted_name
from tfcfg.doctor.deep.session import Session
from tfcfg.knowledge.products import SNAPSHOT_SUFFIX, Product
from tfcfg.settings.keys import build as keys
from tfcfg.settings.layers import value_of
from tfcfg.verify.errors import damaged

SNAPSHOT_VERSION = Code(
    "snapshot-version", Severity.NOTE, "The wheel's version will count as older than its release."
)


def foresee_version(variant: Variant) -> Iterator[Finding]:
    plan = variant.plan
    is_default = not value_of(plan.settings, keys.WHEEL_VERSION, plan.checkout.release)
    is_snapshot = plan.resolved.variables.get("ML_WHEEL_TYPE") == "snapshot"
    if Product.WHEEL in variant.goals.recipes and is_default and is_snapshot:
        yield SNAPSHOT_VERSION.finding(
            f"the wheel's version will end in {SNAPSHOT_SUFFIX}, which does not meet a "
            f"requirement such as >={plan.checkout.release.series}",
            settings={keys.WHEEL_VERSION.key: "release"},
        )


def package_wheel(variant: Variant, staging: Staging, bazel: Session) -> list[Finding]:
    """Return the reasons for a failure."""
    recipe = variant.goals.recipes.get(Product.WHEEL)
    if not recipe:
        return []
    if recipe.packager:
        program, *options = recipe.packager
        # The script does not quote its folder, so it cannot be given the user's.
        with TemporaryDirectory(prefix="tfcfg-") as folder:
            bazel.log.say("Packaging the wheel.")
            variant.commands.append([program, "dist", *options])
            if (ran := bazel.run_script([program, folder, *options])).status:
                return bazel.diagnose(ran)
            for path in Path(folder).glob("*.whl"):
                staging.add(path, PurePosixPath(path.name), Product.WHEEL)
    if not staging.of(Product.WHEEL):
        return [RESULT_MISSING.finding("the packaging step made no wheel", place=bazel.log.name)]
    for path in staging.of(Product.WHEEL):
        _name_as_asked(path, variant, staging, bazel.log)
    return []


def _name_as_asked(path: Path, variant: Variant, staging: Staging, log: Log) -> None:
    built = WheelName.of(path)
    if built and (wanted := wanted_name(built, variant.plan)) != built:
        log.say(f"Rewriting {built} as {wanted}.")
        try:
            result = renamed(path, built, wanted)
        except zipfile.BadZipFile as error:
            raise damaged(path.name, "the wheel", error) from error
        staging.replace(path, result)
