"""The Windows build with CMake and MSBuild, from the same settings as the Bazel one."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from tfcfg.base import Code, Finding, InputError, Severity, errors_in, writer
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import Checkout, read_checkout
from tfcfg.cmake import cuda as cuda_rules
from tfcfg.cmake import rules, scripts
from tfcfg.cmake.context import CMakeContext, Entry, Rule
from tfcfg.cmake.scripts import Choices, facts_of
from tfcfg.host import Host
from tfcfg.planning.context import Context, independently
from tfcfg.planning.review.unused import is_never_decided, unused_settings
from tfcfg.settings import Settings, keys
from tfcfg.settings.assignments import Assignment
from tfcfg.settings.layers import applies

__all__ = ["CMakePlan", "make_cmake_plan"]

RULES: tuple[Rule, ...] = (
    rules.platform,
    rules.build_type,
    rules.visual_studio,
    rules.build_dir,
    rules.jobs,
    rules.support,
    rules.products,
    rules.targets,
    rules.mkl,
    rules.features,
    rules.python,
    rules.swig,
    rules.simd,
    cuda_rules.cuda,
    rules.further_options,
)

_FOR_BINDINGS = (keys.CMAKE_SWIG, keys.CMAKE_PYTHON_LIBRARY, keys.CMAKE_PYTHON_HEADERS)
_TARGETS = {"wheel": "tf_python_build_pip_package", "c": "tensorflow", "c++": "tensorflow"}
# Without these the result would be another one than was asked for.
_ONLY_WITH_BAZEL = (
    *(keys.ROCM_ENABLED, keys.SYCL_ENABLED, keys.CUDA_TENSORRT, keys.XLA, keys.MPI_ENABLED),
    *(keys.WHEEL_NAME, keys.WHEEL_VERSION),
)


@attrs.frozen
class CMakePlan:
    """A Windows build, ready to show or write. `make_cmake_plan` makes one."""

    checkout: Checkout
    entries: tuple[Entry, ...]
    """The variables of the initial cache."""
    findings: tuple[Finding, ...]
    """Warnings and notes. With an error there is no plan."""
    choices: Choices

    @property
    def release(self) -> str:
        return str(self.checkout.release)

    @property
    def facts(self) -> dict[str, Any]:
        """What was chosen, defaults included: `cmake.targets`, `cuda.version` and so on."""
        return facts_of(self.choices)

    def files(self) -> dict[str, str]:
        """The text of each file, by its name in the top folder of the checkout."""
        return {
            scripts.CONFIGURE: scripts.configure_script(self.release, self.choices),
            scripts.BUILD: scripts.build_script(self.release, self.choices),
            scripts.CACHE: scripts.initial_cache(self.release, self.entries),
        }

    def write(self) -> list[Path]:
        """Write the files, and return those that changed."""
        protect_own_scripts(self.checkout)
        return writer.write(outputs(self))


def outputs(plan: CMakePlan) -> list[writer.Output]:
    return [writer.File(plan.checkout.root / name, text) for name, text in plan.files().items()]


def protect_own_scripts(checkout: Checkout) -> None:
    """Those who built by hand before may have a build.bat of their own, which must not be lost."""
    for name in (scripts.CONFIGURE, scripts.BUILD, scripts.CACHE):
        if (text := checkout.read(name)) and scripts.MARK not in text:
            raise Code("unwritable-file").error(
                "tfcfg did not write this file, and will not replace it",
                fix="Rename or remove it, then run the command again.",
                place=str(checkout.root / name),
            )


def make_cmake_plan(
    workspace: str | os.PathLike[str], settings: Settings | None = None, *, host: Host | None = None
) -> CMakePlan:
    """Decide the Windows CMake build of a checkout. Nothing is written.

    On Windows, tools that are not set are looked for. On other systems nothing is looked for,
    and paths are taken as given. Raise InputError with every bad setting.
    """
    settings, host = settings or Settings(), host or Host()
    try:
        context = CMakeContext(read_checkout(workspace, settings, host), settings, host)
    except InputError as error:
        raise InputError(*redacted_findings([*settings.problems, *error.findings])) from None
    outcomes = list(independently(context, *RULES))
    findings = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    if not (settings.problems or errors_in(findings)):
        choices = choices_of(context)
        findings += _unused_settings(context)
    if errors := [*settings.problems, *errors_in(findings)]:
        raise InputError(*redacted_findings(errors))
    entries = {outcome.name: outcome for outcome in outcomes if isinstance(outcome, Entry)}
    return CMakePlan(
        context.checkout,
        entries=tuple(entries.values()),
        choices=choices,
        findings=redacted_findings(findings),
    )


def choices_of(context: CMakeContext) -> Choices:
    """Call this only if no rule has failed."""
    return Choices(
        build_type=context.once(rules.choose_build_type),
        visual_studio=context.once(rules.choose_visual_studio),
        build_dir=context.once(rules.choose_build_dir),
        jobs=context.once(rules.choose_jobs),
        products=context.once(rules.choose_products),
        targets=context.once(rules.choose_targets),
        python=context.once(rules.choose_python),
        swig=context.once(rules.choose_swig),
        arch_flag=context.once(rules.choose_arch_flag),
        cuda=cuda_rules.choose_cuda(context),
    )


def _unused_settings(context: CMakeContext) -> Iterator[Finding]:
    """Run after the rules. Most of these are only warnings, since Bazel may share the file."""
    requested = [item for item in context.settings.assignments if _asks_for_something(item)]
    # A variable is assigned once for each span of releases that reads it in its own way.
    known = {item.name for item in requested if context.knows(item)}
    for item in {item.name: item for item in requested if item.name not in known}.values():
        yield _left_out(item, f"TensorFlow {context.release} does not know it")
    for item in filter(context.passes_over, filter(context.knows, requested)):
        yield _left_out(item, "it is not a path on the Windows machine")
    for key in dict.fromkeys(item.key for item in requested if item.key != keys.ACCEPT.key):
        winner = context.assignment(keys.SETTINGS[key])
        if winner and _asks_for_something(winner) and winner not in context.used:
            yield _no_effect(context, winner)
    yield from _as_for_bazel(context)


def _asks_for_something(item: Assignment) -> bool:
    return bool(item.value or item.problem) and not item.is_ambient


def _left_out(item: Assignment, cause: str) -> Finding:
    return Code("no-effect").finding(
        f"{item.name} is left out: {cause}",
        fix=f"Unset it, or pass --isolated. The setting is {item.key}.",
        place=item.source,
    )


def _no_effect(context: CMakeContext, item: Assignment) -> Finding:
    setting = keys.SETTINGS[item.key]
    if setting in _FOR_BINDINGS:
        cause = "while cmake.python_bindings is off"
    elif setting.needs is keys.CUDA_ENABLED and not context.peek(keys.CUDA_ENABLED):
        cause = "while cuda.enabled is off"
    elif setting is keys.CPU_OPT_FLAGS:
        cause = "while cpu.target chooses the flag"
    else:
        cause = f"on the CMake build of TensorFlow {context.release}"
    spoils, fix = _spoils_the_result(context, item), "Remove it, or move it to a profile."
    if spoils and setting is keys.PRODUCTS:
        fix = "Turn on cmake.python_bindings for the wheel, or cmake.shared_library for a DLL."
    return Code("no-effect").finding(
        f"{item.name} has no effect {cause}",
        fix=fix,
        place=item.source,
        severity=Severity.ERROR if spoils else None,
    )


def _spoils_the_result(context: CMakeContext, item: Assignment) -> bool:
    """Whether the build would end as something else than this unused setting asks for."""
    setting = keys.SETTINGS[item.key]
    if "no-effect" in (context.peek(keys.ACCEPT) or ()):
        return False
    if setting is keys.PYTHON_VERSION:  # CMake would take whichever Python it finds.
        has_wheel = context.once(rules.choose_products).python_bindings
        return has_wheel and not context.peek(keys.PYTHON_PATH)
    if setting is keys.PRODUCTS:
        built = list(context.once(rules.choose_targets))
        if "ALL_BUILD" in built and context.peek(keys.CMAKE_SHARED_LIBRARY):
            built.append(_TARGETS["c"])
        return any(_TARGETS.get(name) not in built for name in item.value or ())
    if setting.needs is keys.CUDA_ENABLED and not context.peek(keys.CUDA_ENABLED):
        return is_never_decided(context, keys.CUDA_ENABLED) and not item.variable
    return setting in _ONLY_WITH_BAZEL


def _as_for_bazel(context: CMakeContext) -> Iterator[Finding]:
    """Misspelt variables, and those that override the file, are as `write` reports them."""
    read = {item.key for item in context.used}
    assignments = tuple(
        item
        for item in context.settings.assignments
        if item.key in read and applies(item, context.release) and not context.passes_over(item)
    )
    settings = attrs.evolve(context.settings, assignments=assignments)
    bazel_context = Context(context.checkout, settings, context.host)
    bazel_context.used = context.used
    return unused_settings(bazel_context)
