"""From what Bazel built to the wheel that was asked for."""

from __future__ import annotations

import copy
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from packaging.utils import parse_wheel_filename
from packaging.version import Version
from wheel.wheelfile import WheelError, WheelFile  # type: ignore[import-untyped]

from tfcfg.base import Code, Finding, System
from tfcfg.build.model import Variant
from tfcfg.build.staging import Staging
from tfcfg.doctor.deep.session import Session
from tfcfg.knowledge.products import SNAPSHOT_SUFFIX, Product
from tfcfg.planning.plan import Plan
from tfcfg.settings import keys
from tfcfg.settings.layers import value_of
from tfcfg.verify import damaged


def foresee_version(variant: Variant) -> Iterator[Finding]:
    plan = variant.plan
    is_default = not value_of(plan.settings, keys.WHEEL_VERSION, plan.checkout.release)
    is_snapshot = plan.resolved.variables.get("ML_WHEEL_TYPE") == "snapshot"
    if Product.WHEEL in variant.goals.recipes and is_default and is_snapshot:
        yield Code("snapshot-version").finding(
            f"the wheel's version will end in {SNAPSHOT_SUFFIX}, which does not meet a "
            f"requirement such as >={plan.checkout.release.series}",
            settings={keys.WHEEL_VERSION.key: "release"},
        )


def package_wheel(variant: Variant, staging: Staging, bazel: Session) -> list[Finding]:
    """Return the reasons for a failure."""
    if not (recipe := variant.goals.recipes.get(Product.WHEEL)):
        return []
    if recipe.packager:
        program, *options = recipe.packager
        # The script does not quote its folder, so it cannot be given the user's.
        with TemporaryDirectory(prefix="tfcfg-") as folder:
            variant.commands.append([program, "dist", *options])
            if (ran := bazel.run_script([program, folder, *options])).status:
                return bazel.diagnose(ran)
            for path in Path(folder).glob("*.whl"):
                staging.add(path, PurePosixPath(path.name), Product.WHEEL)
    if not (wheels := staging.of(Product.WHEEL)):
        message = "the packaging step made no wheel"
        return [Code("result-missing").finding(message, place=bazel.log.name)]
    for path in wheels:
        try:
            built = WheelName.of(path)
            if (wanted := wanted_name(built, variant.plan)) != built:
                bazel.log.say(f"Rewriting {built} as {wanted}.")
                staging.replace(path, renamed(path, wanted))
        except (ValueError, zipfile.BadZipFile, WheelError) as error:
            raise damaged(path.name, "the wheel", error) from error
    return []


class WheelName(NamedTuple):
    package: str
    version: Version
    python_tags: str
    """What stands between the version and the platform."""
    platform: str

    @classmethod
    def of(cls, path: Path) -> WheelName:
        """Raise ValueError for a name that is not a wheel's."""
        version = parse_wheel_filename(path.name)[1]
        package, _, *python_tags, platform = path.stem.split("-")
        return cls(package, version, "-".join(python_tags), platform)

    def __str__(self) -> str:
        return "-".join(map(str, self)) + ".whl"


def wanted_name(built: WheelName, plan: Plan) -> WheelName:
    version = built.version
    if asked := value_of(plan.settings, keys.WHEEL_VERSION, plan.checkout.release):
        suffix = {"release": "", "snapshot": SNAPSHOT_SUFFIX}.get(asked, asked)
        version = Version(version.public.partition(".dev")[0] + suffix)
    return built._replace(version=version, platform=_platform(built.platform, plan))


def _platform(built: str, plan: Plan) -> str:
    arch = plan.resolved.cpu.arch
    is_cross_build = arch and arch != plan.host.arch and plan.resolved.os != System.WINDOWS
    if macos := re.fullmatch(r"macosx_(?:([0-9]+)_([0-9]+)_)?(\w+)", built):
        name = {"aarch64": "arm64"}.get(arch or "", arch) if is_cross_build else macos[3]
        if not macos[1]:
            return f"macosx_{name}"
        # pip knows no Arm Mac before macOS 11, and from that one on no minor version but 0.
        major = max(int(macos[1]), 11 if name == "arm64" else 10)
        return f"macosx_{major}_{macos[2] if major == 10 else 0}_{name}"
    return f"linux_{arch}" if is_cross_build and not built.endswith(f"_{arch}") else built


def renamed(path: Path, new: WheelName) -> Path:
    """Write the wheel anew beside `path`. pip compares its name with the metadata inside."""
    result = path.with_name(str(new))
    with WheelFile(path) as source, WheelFile(result, "w") as target:
        old_stem, new_stem = (w.dist_info_path.removesuffix("dist-info") for w in (source, target))
        for entry in source.infolist():
            if entry.filename == source.record_path or entry.is_dir():
                continue
            content, moved = source.read(entry), copy.copy(entry)
            if entry.filename.startswith(old_stem):  # The folders .dist-info and .data.
                moved.filename = new_stem + entry.filename.removeprefix(old_stem)
            if moved.filename == f"{target.dist_info_path}/METADATA":
                line = f"Version: {new.version}".encode()
                content = re.sub(rb"(?m)^Version: \S+", line, content, count=1)
            elif moved.filename == f"{target.dist_info_path}/WHEEL" and "." not in new.platform:
                content = re.sub(rb"(?m)^(Tag: \S+-)\S+", rb"\1" + new.platform.encode(), content)
            target.writestr(moved, content)
    path.unlink()
    return result
