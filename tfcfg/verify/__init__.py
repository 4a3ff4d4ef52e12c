"""What a built wheel or library is, whether that was asked for, and whether it runs."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from tfcfg.base import InputError
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.cpu import Target
from tfcfg.host import Host
from tfcfg.host.installation import interpreter_in, read_installation
from tfcfg.host.interpreters import describe_interpreter, find_module
from tfcfg.knowledge.products import Product, ProductName
from tfcfg.planning.plan import Plan
from tfcfg.settings import Settings
from tfcfg.verify.audit import audit
from tfcfg.verify.comparison import compare_with_plan, planned_build, read_inputs
from tfcfg.verify.fact import Report, make_report
from tfcfg.verify.installed import compare_with_installed, compare_with_requirement
from tfcfg.verify.library_trial import LibraryTrial
from tfcfg.verify.package import read_package
from tfcfg.verify.sources import damaged, open_source
from tfcfg.verify.targets import compare_with_target
from tfcfg.verify.wheel_trial import WheelTrial

__all__ = ["Report", "damaged", "verify_build"]


def verify_build(
    path: str | os.PathLike[str],
    settings: Settings | Plan | None = None,
    *,
    workspace: str | os.PathLike[str] | None = None,
    targets: Iterable[Target] = (),
    installed: str | os.PathLike[str] | None = None,
    run: bool = False,
    python: str | os.PathLike[str] | None = None,
    products: Iterable[Product | ProductName] = (),
    host: Host | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Read a wheel, a package's folder, a folder or archive of libraries, or one library.

    The wheel may be TensorFlow's or hold custom ops. Raise InputError for anything else. The
    report's findings compare it with `settings` and the release in `workspace`, or with the plan
    that built it; with each of `targets` (default: the settings' own); and with what the
    interpreter `installed` would import.

    With `run`, a wheel is also installed for the interpreter `python` (default: any that fits),
    or a program is linked for each of `products` (default: all that are there), and run.
    `progress` is called in this thread, with the bytes read and their total.
    """
    host = host or (settings.host if isinstance(settings, Plan) else Host())
    targets, inputs, plan = list(targets), None, None
    if settings is not None or workspace is not None:
        try:
            inputs = read_inputs(workspace, settings or Settings(), host, with_targets=not targets)
        except InputError as error:
            raise InputError(*redacted_findings(error.findings)) from None
    if installed is not None:  # A wrong name is reported before the build is read.
        installed = host.expand_home(os.fspath(installed))
        installed = interpreter_in(host, installed) or installed
        imported = find_module(host, installed, "tensorflow", from_current_folder=True)
    if python is not None:
        python = describe_interpreter(host, host.expand_home(os.fspath(python))).executable
    with open_source(Path(host.expand_home(os.fspath(path)))) as source:
        package = read_package(source, progress)
        facts, findings = audit(package), []
        if inputs:
            planned = planned_build(facts, inputs)
            plan, findings = planned.plan, compare_with_plan(facts, planned, inputs)
        for target in targets:
            findings += compare_with_target(facts, target)
        if package.ops:
            where = installed or (inputs and inputs.settings.value("downstream.installed"))
            there = read_installation(host, host.expand_home(str(where))) if where else None
            findings.append(compare_with_requirement(package, there.release if there else None))
        elif installed is not None:
            findings.append(compare_with_installed(source, facts, installed, imported))
        if run:
            given = (
                source,
                package,
                facts,
                host,
                plan,
                targets or (inputs.targets if inputs else ()),
            )
            promised = [Product(name) for name in products]
            lib = source.lib
            trial = LibraryTrial(*given, lib, promised) if lib else WheelTrial(*given, python)
            facts = trial.run()
            findings += trial.findings
    return make_report(facts, findings)
