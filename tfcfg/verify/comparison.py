"""Whether a build is what was asked for."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import attrs
from packaging.utils import canonicalize_name

from tfcfg.base import Code, Finding, InputError, Severity, System, Version, errors_in, listed
from tfcfg.base.versions import PythonVersion
from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.expansion import COMMAND_LINE, Option
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import RC_NAME, Checkout, read_checkout, read_release, workspace_root
from tfcfg.cpu import Target, read_target
from tfcfg.cpu.compilers import demands, features_in
from tfcfg.host import Host
from tfcfg.host.interpreters import interpreter_version
from tfcfg.host.tools import identify_compiler
from tfcfg.knowledge import releases
from tfcfg.knowledge.cmake import FIXES_CUDA_VERSIONS
from tfcfg.knowledge.compilers import Family, is_machine_flag
from tfcfg.knowledge.gpus import Capability
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes import unknown_fixes
from tfcfg.planning.plan import Plan
from tfcfg.planning.planner import plan_despite_errors
from tfcfg.planning.resolution import selected_python
from tfcfg.planning.resolution.toolchains import requested_compiler, stands_in_the_way
from tfcfg.planning.rules.cuda import chosen_capabilities
from tfcfg.resolved import Compiler, Provider, Sourced
from tfcfg.settings import Settings, keys
from tfcfg.settings.declaration import Setting
from tfcfg.settings.layers import checked, value_of
from tfcfg.source import is_workspace, outside_checkout
from tfcfg.verify.fact import BASELINES, Fact, Facts, shown, unused_baselines, version_in
from tfcfg.verify.targets import compare_with_target

# Without these lines, a build with Clang would not reach the plan's `build:cuda` lines.
_IN_EVERY_TREE = ["build:cuda --repo_env=TF_NEED_CUDA=1", "build:cuda_clang --config=cuda"]
_OTHER_COMMIT = "It was built from another checkout, or from this one at another commit."
# MSVC has no flag for the steps below these, and GCC 4.8 has none for the step above.
_ALWAYS_PLANNED = frozenset({"AVX", "AVX2"})

T = TypeVar("T")

REBUILD = (
    "Most likely it was built before that was set, or a later option overrode it.\n"
    "Run `tfcfg write`, check with `tfcfg explain`, then build and package again."
)
WITHOUT_OPT = "Most likely it was built without --config=opt, which holds the CPU flags."
_WITHOUT_MKL = (
    "This library was compiled without --config=mkl, so IsMklEnabled() is not at fault.\n"
    "Run `tfcfg write`, check with `tfcfg explain`, then build and package again.\n"
    "Install with --force-reinstall, since pip skips a version that is already there."
)
_UNWANTED_CUDA = (
    "If it is meant to have CUDA, set cuda.enabled or give the --profile that it was built with.\n"
    "If not, look for --config=cuda with `tfcfg explain`, then build and package again."
)


class Inputs(NamedTuple):
    """What a plan is made from. They are read before the build, so that bad input fails at once."""

    settings: Settings
    host: Host
    checkout: Checkout | None
    """None if nothing names the release, and then the build's own is taken."""
    targets: tuple[Target, ...]
    """Each machine that the settings name. A plan keeps only what they have in common."""
    place_of_targets: str | None
    plan: Plan | None
    """The plan that the build was made with, if the caller has it."""


class Expectation(NamedTuple):
    text: str
    """The words after "expected" in a message."""
    fact: str
    is_met_by: Callable[[Any], object]
    place: str | None
    advice: str = REBUILD


class PlannedBuild:
    """A plan, read for what the user asked of it. That is not always what it does."""

    def __init__(self, plan: Plan, *, is_complete: bool, is_the_builders: bool = False) -> None:
        self.plan, self.resolved = plan, plan.resolved
        self.is_complete = is_complete
        """True if it was planned with the real tree, and no rule failed on this machine."""
        self.is_the_builders = is_the_builders
        """True if it is the plan that built, so that this machine's shell and programs count."""
        self.context = Context(plan.checkout, plan.settings, plan.host)
        self.effect = Effect.of(plan, plan.host.os)
        own = filter(self._is_users_option, self.effect.named("copt", "cxxopt"))
        self.own_machine_flags = tuple(filter(is_machine_flag, (option.value for option in own)))

    def asked(self, in_effect: Sourced[T] | None, setting: Setting[T]) -> Sourced[T] | None:
        return self._last_word(in_effect, self.context.peek(setting), self.context.place(setting))

    @cached_property
    def capabilities(self) -> Sourced[tuple[str, ...]] | None:
        in_effect = self.resolved.cuda.capabilities if self.resolved.cuda else None
        place = self.context.place(keys.CUDA_CAPABILITIES) or self.context.place(keys.CPU_TARGET)
        return self._last_word(in_effect, chosen_capabilities(self.context) or None, place)

    def _last_word(
        self, in_effect: Sourced[T] | None, chosen: T | None, place: str | None
    ) -> Sourced[T] | None:
        """The user's, even if the tree's own options beat it. Otherwise the tree's."""
        if in_effect and _is_users(in_effect):
            return in_effect
        if chosen is None or chosen == "":
            return in_effect if in_effect and self._is_trusted(in_effect.source) else None
        if self.plan.is_from_script and (not in_effect or in_effect.source in (DEFAULT, RC_NAME)):
            return in_effect  # The program that changed the plan spoke after the settings.
        return Sourced(chosen, place or DEFAULT, is_chosen=True)

    def _is_trusted(self, source: str) -> bool:
        """A default or a variable may have been another on the machine that built."""
        if source == DEFAULT:
            return self.plan.is_from_script
        return self.is_the_builders if source.startswith("$") else self.is_complete

    def _is_users_option(self, option: Option) -> bool:
        """False for what the tree adds by itself, which includes its lines for --config=opt."""
        if self.effect.flag_of(option) or option.place == COMMAND_LINE:
            return True
        switch = self.effect.config(option.configs[0]) if option.configs else None
        return bool(switch and switch.value != "opt" and self._is_users_option(switch))


def read_inputs(
    workspace: str | os.PathLike[str] | None,
    given: Settings | Plan,
    host: Host,
    *,
    with_targets: bool,
) -> Inputs:
    plan, settings = (given, given.settings) if isinstance(given, Plan) else (None, given)
    root, checkout = outside_checkout(workspace) if workspace else None, None
    if plan:
        checkout = plan.checkout
    elif root and value_of(checked(settings), keys.SOURCE_GIT) and not is_workspace(root):
        with suppress(InputError):  # The machine that checks a result need not have the checkout.
            checkout = read_checkout(root, settings, host)
    elif workspace and read_release(workspace_root(workspace)):
        checkout = read_checkout(workspace, checked(settings), host)
    elif named := value_of(checked(settings), keys.TENSORFLOW):
        checkout = _without_tree(Version.parse(named))
    context = Context(checkout or _without_tree(None), settings, host)
    if mistakes := list(unknown_fixes(context)):
        raise InputError(*mistakes)
    names = context.get(keys.CPU_TARGET) if with_targets else None
    try:
        targets = tuple(read_target(name, host=host) for name in names or ())
    except InputError:
        # The build read them hours ago. A file may have gone since, and a pipe is now empty.
        if not (plan and plan.resolved.cpu.target):
            raise
        targets = (plan.resolved.cpu.target,)
    return Inputs(settings, host, checkout, targets, context.place(keys.CPU_TARGET), plan)


def compare_with_plan(facts: Facts, plan: PlannedBuild, inputs: Inputs) -> list[Finding]:
    subjects = (_python, _architecture, _compiler, _instructions, _mkl, _abi, _cuda, _wheel_name)
    expectations = [each for subject in subjects for each in subject(plan, facts)]
    if inputs.checkout:
        release = inputs.checkout.release
        is_met_by = partial(same_version, str(release.series))
        expected = Expectation(f"TensorFlow {release}", "release", is_met_by, None, _OTHER_COMMIT)
        expectations.insert(0, expected)
    findings, agreed = [], []
    for text, name, is_met, place, advice in expectations:
        fact: Fact[Any] = getattr(facts, name)
        details: dict[str, Any] = {"evidence": fact.evidence, "place": place}
        if fact.value is None:
            if place and fact.applies:
                message = f"expected {text}, but {name} is unknown"
                findings.append(Code("not-confirmed").finding(message, **details))
        elif any(map(is_met, (fact.value, *fact.alternatives))):
            agreed.append(name)
        else:
            message = f"expected {text}, but this build's {name} is {shown(fact.value)}"
            findings.append(Code("not-as-asked").finding(message, fix=advice, **details))
    findings += _harmless_differences(facts, plan)
    findings += _against_targets(facts, plan, inputs)
    if agreed and not errors_in(findings):
        findings.append(Code("as-asked").finding(f"this build is as asked in {listed(agreed)}"))
    return findings


def planned_build(facts: Facts, inputs: Inputs) -> PlannedBuild:
    """Plan for the system that built. This machine may lack the tree, the compiler and CUDA."""
    if inputs.plan:
        return PlannedBuild(inputs.plan, is_complete=True, is_the_builders=True)
    host = inputs.host.with_environ(inputs.host.environ)
    host.os, host.arch = facts.os.value or host.os, facts.arch.value or host.arch
    checkout = inputs.checkout or _without_tree(version_in(facts.release))
    settings = inputs.settings
    if not checkout.is_tensorflow:
        settings = settings.with_values({"extra_lines+": _IN_EVERY_TREE})
    plan, errors, _ = plan_despite_errors(checkout, settings, host)
    if bad_values := [assignment.problem for assignment in plan.used if assignment.problem]:
        raise InputError(*redacted_findings(bad_values))
    return PlannedBuild(plan, is_complete=checkout.is_tensorflow and not errors)


def _without_tree(release: Version | None) -> Checkout:
    """A checkout with no files, so that no rc file of the current folder counts."""
    release = release or Version.parse(releases.NEWEST)
    return Checkout(Path(os.devnull), release, is_tensorflow=False, imports_output=False)


def _harmless_differences(facts: Facts, plan: PlannedBuild) -> Iterator[Finding]:
    resolved = plan.resolved
    built, meant = version_in(facts.release), resolved.release
    if built and built.series == meant.series and not built.starts_with(meant):
        yield Code("other-patch-release").finding(
            f"expected TensorFlow {meant}, but this build's release is {facts.release.value}",
            fix=_OTHER_COMMIT,
        )
    if facts.mkl.value == "on" and not (resolved.mkl.value or resolved.mkl.is_chosen):
        yield Code("more-than-asked").finding(
            "this build has MKL on, which the settings do not ask for",
            evidence=facts.mkl.evidence,
            fix="If you pass --config=mkl yourself, set `mkl: true` instead.",
            settings={"mkl": True},
        )
    named, found = plan.capabilities, set(facts.sass.value or ())
    if named and (asked := _numbers(named.value)) and found > asked:
        yield Code("more-than-asked").finding(
            f"this build also has SASS for {listed(sorted(found - asked))}",
            fix=REBUILD,
            place=named.source,
        )


def _against_targets(facts: Facts, plan: PlannedBuild, inputs: Inputs) -> Iterator[Finding]:
    for target in inputs.targets:
        yield from compare_with_target(facts, target, REBUILD)
    if not inputs.targets:
        return
    common = frozenset.intersection(*(target.features for target in inputs.targets))
    # The user may hold the build below its targets, with a flag such as -mno-avx2.
    flags = plan.own_machine_flags
    if not any(flag.startswith("-march=") for flag in flags):
        flags = (*(f"-m{name}" for name in common), *flags)
    demanded = demands(flags, "x86_64", None, inputs.host).values()
    if None not in demanded:
        common &= features_in(demanded)
    if unused := unused_baselines(common, facts):
        yield Code("features-unused").finding(
            f"every target has {unused[-1]}, but this build stops at {facts.baseline_isa.value}",
            fix=WITHOUT_OPT,
            place=inputs.place_of_targets,
            severity=Severity.ERROR if _ALWAYS_PLANNED.intersection(unused) else None,
        )


def _is_users(value: Sourced[Any] | Compiler) -> bool:
    return value.is_chosen or value.source == COMMAND_LINE


def _numbers(capabilities: Iterable[str]) -> set[int]:
    return {each.number for each in map(Capability.parse, capabilities) if each}


def same_version(one: str, other: str) -> bool:
    """Compare as far as both go: 9 and 9.3.0 agree, and so do 2.21 and 2.21.0rc1."""
    numbers = (re.findall(r"\d+", text)[:3] for text in (one, other))
    return all(ours == theirs for ours, theirs in zip(*numbers, strict=False))


def _version(name: str, fact: str, version: Sourced[str], advice: str = REBUILD) -> Expectation:
    is_met_by = partial(same_version, version.value)
    return Expectation(f"{name} {version.value}", fact, is_met_by, version.source, advice)


def _python(plan: PlannedBuild, _facts: Facts) -> Iterator[Expectation]:
    path, version = plan.resolved.python.path, plan.resolved.python.version
    # That fix takes the version from an interpreter, which may be this machine's default.
    if version and "hermetic-python" in plan.resolved.fixes and version.source != COMMAND_LINE:
        version = None
    asked = plan.asked(version, keys.PYTHON_VERSION)
    # An interpreter that the user named says more than the tree's default version.
    if path and _is_users(path) and not (asked and (_is_users(asked) or asked.source[0] == "$")):
        with suppress(InputError):
            series = interpreter_version(plan.plan.host, path.value).series
            asked = Sourced(str(series), path.source)
    # Only a setting or an option says whether it is to be free-threaded.
    spelt = plan.asked(selected_python(plan.context, plan.effect), keys.PYTHON_VERSION)
    if asked and spelt and spelt.source == asked.source and (number := Version.search(asked.value)):
        exact = str(PythonVersion(number.series, spelt.value.endswith("-ft")))
        yield Expectation(f"Python {exact}", "python", exact.__eq__, asked.source)
    elif asked:
        yield _version("Python", "python", asked)


def _architecture(plan: PlannedBuild, _facts: Facts) -> Iterator[Expectation]:
    cpu, builders = plan.resolved.cpu, plan.plan.host.arch
    # Bazel falls back on this machine's compiler in silence. A target is compared by itself.
    if cpu.arch not in (None, builders) and not cpu.target:
        place = plan.context.place(keys.CPU_CROSS_CONFIG)
        yield Expectation(f"a build for {cpu.arch}", "arch", builders.__ne__, place)


def _compiler(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    compiler, host = plan.resolved.compilers.target, plan.plan.host
    family, version, place = compiler.family, compiler.version, compiler.source
    request = requested_compiler(plan.context, plan.effect)
    cross_config = plan.context.peek(keys.CPU_CROSS_CONFIG)
    is_cross = plan.resolved.cpu.arch != host.arch or bool(cross_config)
    is_open = not (is_cross or _is_users(compiler))
    if request and is_open and stands_in_the_way(plan.context, plan.effect, request):
        family, place = request.family or Family.GCC, request.source
        version = identify_compiler(host, request.path).version if request.path else None
    elif not (_is_users(compiler) or (plan.is_complete and compiler.provider == Provider.DOWNLOAD)):
        return
    # A Windows library names only its linker, and a macOS library names nothing.
    if family and facts.os.value == System.LINUX:
        # Elsewhere the same path may be another version. That of a download is only a guess.
        is_exact = plan.is_the_builders and (compiler.path or place != compiler.source)
        name = f"{family.label} {version.major}" if version and is_exact else family.label
        yield Expectation(name, "compiler", re.compile(rf"{name}\b").match, place)


def _instructions(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    cpu = plan.resolved.cpu
    if cpu.target:  # Each of its machines is compared instead.
        return
    place = cpu.opt_flags.source if cpu.opt_flags.is_chosen else None
    defaults = () if place else cpu.opt_flags.value
    given = cpu.machine_flags
    if place and any(flag.startswith(("-march=", "-mno-")) for flag in cpu.opt_flags.value):
        given = plan.own_machine_flags  # Such flags set a limit, which only the user may raise.
    # `native` means the machine that built, which may not be this one.
    flags = tuple(flag for flag in given if "native" not in flag and flag not in defaults)
    demanded = demands(flags, "x86_64", None, plan.plan.host).values()
    features = features_in(demanded)
    if unused := unused_baselines(features, facts):
        yield Expectation(unused[-1], "baseline_isa", unused[-1].__eq__, place, WITHOUT_OPT)
    elif demanded and None not in demanded and flags == given:
        # Every flag is understood, so the build may use nothing more either.
        allowed = [BASELINES[0], *(name for name in BASELINES if name.lower() in features)]
        yield Expectation(f"at most {allowed[-1]}", "baseline_isa", allowed.__contains__, place)


def _mkl(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    mkl = plan.asked(plan.resolved.mkl, keys.MKL) or plan.resolved.mkl
    if mkl.value:
        # Arm's MKL configs leave oneDNN to the run-time switch.
        fine = {"on", "runtime-switch"} if facts.arch.value == "aarch64" else {"on"}
        yield Expectation("MKL on", "mkl", fine.__contains__, mkl.source, _WITHOUT_MKL)
    elif mkl.is_chosen:
        yield Expectation("MKL off", "mkl", lambda found: found != "on", mkl.source)


def _abi(plan: PlannedBuild, _facts: Facts) -> Iterator[Expectation]:
    if abi := plan.asked(plan.resolved.cxx11_abi, keys.CXX11_ABI):
        text = f"the {'new' if abi.value else 'old'} C++ ABI"
        yield Expectation(text, "cxx11_abi", int(abi.value).__eq__, abi.source)


def _cuda(plan: PlannedBuild, facts: Facts) -> Iterator[Expectation]:
    cuda = plan.resolved.cuda
    own = {flag.source for flag in plan.plan.options} - {DEFAULT}
    is_typed = any("cuda" in option.lower() for option in plan.plan.command_line)
    source = cuda.source if cuda else DEFAULT
    in_effect = Sourced(bool(cuda), source, is_chosen=is_typed or source in own)
    enabled = plan.asked(in_effect, keys.CUDA_ENABLED) or in_effect
    if not enabled.value:
        yield Expectation("no CUDA", "cuda", lambda found: not found, None, _UNWANTED_CUDA)
        return
    yield Expectation("CUDA", "cuda", bool, enabled.source)
    if not facts.cuda.value:
        return
    in_use = _named(cuda.version, cuda.path) if cuda else None
    if version := plan.asked(in_use, keys.CUDA_VERSION):
        yield _version("CUDA", "cuda_version", version)
    in_use = _named(cuda.cudnn_version, cuda.cudnn_path) if cuda else None
    if version := plan.asked(in_use, keys.CUDA_CUDNN_VERSION):
        yield _version("cuDNN", "cudnn_version", version, _advice_on_cudnn(facts))
    for fact, prefix in (("sass", ""), ("ptx", "compute_")):
        named = plan.capabilities
        if named and (numbers := _numbers(n for n in named.value if n.startswith(prefix))):
            text = f"{fact.upper()} for {listed(sorted(numbers))}"
            yield Expectation(text, fact, numbers.issubset, named.source)


def _named(version: Sourced[str] | None, path: Sourced[str] | None) -> Sourced[str] | None:
    """The version of an installed copy is no choice of a version."""
    is_found = version and path and version.source == path.source != COMMAND_LINE
    return attrs.evolve(version, is_chosen=False) if version and is_found else version


def _wheel_name(plan: PlannedBuild, _facts: Facts) -> Iterator[Expectation]:
    if name := plan.asked(plan.resolved.wheel_name, keys.WHEEL_NAME):
        text, wanted = f"the name {name.value}", canonicalize_name(name.value)
        yield Expectation(text, "wheel_name", lambda n: canonicalize_name(n) == wanted, name.source)


def _advice_on_cudnn(facts: Facts) -> str:
    release = version_in(facts.release)
    if facts.os.value == System.WINDOWS and release and FIXES_CUDA_VERSIONS.covers(release):
        return (
            "This release's CMake build names one cuDNN, whatever is installed.\n"
            f"Build and run it with cuDNN {facts.cudnn_version.value}."
        )
    return REBUILD
