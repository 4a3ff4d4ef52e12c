"""Configure TensorFlow's source build deterministically, and catch mistakes early.

These names are the whole API (see docs/api.md); the modules behind them may move.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tfcfg.base.about import __version__ as __version__

__all__ = [
    "RULES",
    "Artifact",
    "BuildResult",
    "CMakePlan",
    "Completed",
    "Context",
    "CpuFlags",
    "Explanation",
    "Family",
    "Finding",
    "Flag",
    "Host",
    "InputError",
    "InstalledFlags",
    "Plan",
    "Provider",
    "Report",
    "Resolved",
    "Rule",
    "Settings",
    "Severity",
    "System",
    "Target",
    "Vendored",
    "check_plan",
    "check_with_bazel",
    "cpu_flags",
    "diagnose_log",
    "explain_command",
    "installed_flags",
    "make_cmake_plan",
    "make_plan",
    "probe_target",
    "read_target",
    "run_build",
    "set_cc_opt_flags",
    "vendor_macros",
    "verify_build",
]

if TYPE_CHECKING:
    from tfcfg.base.findings import Finding, InputError, Severity
    from tfcfg.base.systems import System
    from tfcfg.bazel.entries import Flag
    from tfcfg.build import Artifact, BuildResult, run_build
    from tfcfg.cmake import CMakePlan, make_cmake_plan
    from tfcfg.cpu import CpuFlags, Target, cpu_flags, probe_target, read_target
    from tfcfg.diagnose import diagnose_log
    from tfcfg.doctor import check_plan
    from tfcfg.doctor.deep import check_with_bazel
    from tfcfg.explain import Explanation, explain_command
    from tfcfg.host import Completed, Host
    from tfcfg.host.installation import InstalledFlags, installed_flags
    from tfcfg.knowledge.compilers import Family
    from tfcfg.planning.context import Context, Rule
    from tfcfg.planning.plan import Plan
    from tfcfg.planning.planner import make_plan, set_cc_opt_flags
    from tfcfg.planning.rules.registry import RULES
    from tfcfg.resolved import Provider, Resolved
    from tfcfg.settings import Settings
    from tfcfg.starlark import Vendored, vendor_macros
    from tfcfg.verify import Report, verify_build
else:
    # Each name loads on first use, so that a command pays only for what it runs.
    _NAMES_BY_MODULE = {
        "base.findings": ("Finding", "InputError", "Severity"),
        "base.systems": ("System",),
        "bazel.entries": ("Flag",),
        "build": ("Artifact", "BuildResult", "run_build"),
        "cmake": ("CMakePlan", "make_cmake_plan"),
        "cpu": ("CpuFlags", "Target", "cpu_flags", "probe_target", "read_target"),
        "diagnose": ("diagnose_log",),
        "doctor": ("check_plan",),
        "doctor.deep": ("check_with_bazel",),
        "explain": ("Explanation", "explain_command"),
        "host": ("Completed", "Host"),
        "host.installation": ("InstalledFlags", "installed_flags"),
        "knowledge.compilers": ("Family",),
        "planning.context": ("Context", "Rule"),
        "planning.plan": ("Plan",),
        "planning.planner": ("make_plan", "set_cc_opt_flags"),
        "planning.rules.registry": ("RULES",),
        "resolved": ("Provider", "Resolved"),
        "settings": ("Settings",),
        "starlark": ("Vendored", "vendor_macros"),
        "verify": ("Report", "verify_build"),
    }

    def __getattr__(name):
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
