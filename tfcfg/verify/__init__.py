"""What a built wheel or library is, found without importing or running it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

from tfcfg.base.findings import Code, InputError, Severity, listed
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.cpu import Target
from tfcfg.host import Host
from tfcfg.settings import Settings
from tfcfg.verify.comparison import compare_with_plan, read_inputs
from tfcfg.verify.errors import damaged
from tfcfg.verify.report import Report, make_report
from tfcfg.verify.targets import compare_with_target

__all__ = ["Report", "damaged", "verify_build"]

MISSING_EXTRA = Code(
    "missing-extra", Severity.ERROR, "The libraries for `verify` are not installed."
)

_EXTRA = {"elftools": "pyelftools", "iced_x86": "iced-x86", "isal": "isal", "pefile": "pefile"}


def verify_build(
    path: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    workspace: str | os.PathLike[str] | None = None,
    targets: Iterable[Target] = (),
    installed: str | os.PathLike[str] | None = None,
    host: Host | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Read a wheel, an installed package's folder or one library. Raise InputError if it is none.

    The report's findings compare it with `settings` and the release in `workspace`, with each of
    `targets` (default: the settings' own), and with what the interpreter `installed` would import.
    `progress` is called in this thread, with the bytes read and their total.
    """
    _require_extra()
    from tfcfg.verify.audit import audit
    from tfcfg.verify.installed import compare_with_installed, find_imported
    from tfcfg.verify.package import read_package
    from tfcfg.verify.sources import open_source

    host, targets = host or Host(), list(targets)
    inputs = None
    if settings is not None or workspace is not None:
        try:
            inputs = read_inputs(workspace, settings or Settings(), host, with_targets=not targets)
        except InputError as error:
            raise InputError(*redacted_findings(error.findings)) from None
    imported = None if installed is None else find_imported(os.fspath(installed), host)
    with open_source(Path(host.expand_home(os.fspath(path)))) as source:
        facts = audit(read_package(source, progress))
        findings = compare_with_plan(facts, inputs) if inputs else []
        for target in targets:
            findings += compare_with_target(facts, target)
        if imported:
            findings.append(compare_with_installed(source, facts, imported))
    return make_report(facts, findings)


def _require_extra() -> None:
    if missing := [package for module, package in _EXTRA.items() if find_spec(module) is None]:
        raise MISSING_EXTRA.error(
            f"reading binaries needs {listed(missing)}",
            fix="Install the verify extra, from tfcfg's source folder: pip install '.[verify]'\n"
            f"Or add just these: pip install {' '.join(missing)}",
        )
