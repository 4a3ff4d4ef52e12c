"""Working out what the build will do, from the options as Bazel would expand them."""

import re

import attrs

from tfcfg.base import Version
from tfcfg.bazel.entries import DEFAULT
from tfcfg.bazel.redaction import redacted
from tfcfg.cpu import FEATURES, Target, in_order
from tfcfg.cpu.compilers import demands, features_in
from tfcfg.knowledge import releases
from tfcfg.knowledge.compilers import is_machine_flag
from tfcfg.knowledge.trees import OWN_LOCK
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value, chosen, from_cause, from_option, variable
from tfcfg.planning.resolution import toolchains
from tfcfg.planning.resolution.gpu import cuda_of, downstream_of, is_on, rocm_of
from tfcfg.planning.rules.optimisation import readable_target
from tfcfg.planning.rules.python import exported_version, version_of_program
from tfcfg.resolved import Cpu, Python, Resolved, Resources, Sourced
from tfcfg.settings import keys

# What the trees' BUILD files test, on x86-64 and on AArch64, and in the oldest releases.
_MKL_DEFINES = ("build_with_mkl", "build_with_mkl_aarch64", "using_mkl")
# The tree reads these from the shell too, and they change the command that builds a product.
_MAY_BE_EXPORTED = (OWN_LOCK, "USE_PYWRAP_RULES")


def resolve(context: Context, effect: Effect) -> Resolved:
    """This never raises InputError: what a failed rule left out is unknown or off."""
    # A config that the workspace lacks still counts, since the macros pass the choice on.
    effect = effect.with_flags(*effect.draft.withheld)
    system_libs = variable(context, effect, "TF_SYSTEM_LIBS")
    return Resolved(
        release=context.release,
        os=context.host.os,
        bazel=context.bazel,
        python=python_of(context, effect),
        compilers=toolchains.compilers_of(context, effect),
        cpu=cpu_of(context, effect),
        cuda=cuda_of(context, effect),
        rocm=rocm_of(context, effect),
        sycl=bool(is_on(effect, "sycl", "TF_NEED_OPENCL_SYCL")),
        mkl=mkl_of(context, effect),
        cxx11_abi=cxx11_abi_of(effect),
        wheel_name=_wheel_name(context, effect),
        system_libs=tuple(system_libs.value.replace(",", " ").split()) if system_libs else (),
        resources=_resources(effect),
        configs=tuple(n for n in context.peek(keys.CONFIGS) or () if effect.config(n)),
        configs_in_effect=frozenset(option.value for option in effect.named("config")),
        fixes=effect.draft.fixes,
        starlark=bool(context.peek(keys.STARLARK)),
        downstream=downstream_of(context),
        needs_opt_config=effect.needs_opt_config,
        variables=_variables(context, effect),
    )


def _wheel_name(context: Context, effect: Effect) -> Sourced[str] | None:
    """Older releases take it as an argument of the packaging script, which no rc file holds."""
    named = chosen(context, keys.WHEEL_NAME)
    in_effect = variable(context, effect, "WHEEL_NAME")
    if context.has(releases.PACKAGES_WITH_SCRIPT) or not in_effect:
        return named
    # The option has the name as a wheel's file spells it.
    return named if named and named.source == in_effect.source else in_effect


def _resources(effect: Effect) -> Resources:
    jobs = effect.value("jobs") or ""
    amounts = [option.value for option in effect.named("local_resources", "local_ram_resources")]
    memory = re.findall(r"(?m)^(?:memory=)?([0-9]{1,9})(?:,|$)", "\n".join(amounts))
    places = map(effect.value, ("disk_cache", "remote_cache", "remote_executor"))
    disk, remote, executor = (redacted(place) if place else None for place in places)
    texts = "\n".join(option.text for option in effect.options)
    downloads = re.findall(r"(?m)^--remote_download_(?:outputs=)?(minimal|toplevel|all)$", texts)
    return Resources(
        jobs=int(jobs) if jobs.isdecimal() else None,
        memory=int(memory[-1]) if memory else None,
        disk_cache=disk,
        remote_cache=remote,
        remote_executor=executor,
        downloads=downloads[-1] if downloads else None,
    )


def _variables(context: Context, effect: Effect) -> dict[str, str]:
    names = (option.value.partition("=")[0] for option in effect.named("action_env", "repo_env"))
    values = {name: assigned_value(effect.repository_option(name)) for name in names}
    for name in _MAY_BE_EXPORTED:
        if found := variable(context, effect, name):
            values[name] = found.value
    return {name: value for name, value in values.items() if value is not None}


def python_of(context: Context, effect: Effect) -> Python:
    path = _in_rc_files(effect, "PYTHON_BIN_PATH")
    wanted = chosen(context, keys.PYTHON_VERSION)
    version = selected_python(context, effect) or wanted
    if not version and context.checkout.is_tensorflow and context.has(releases.HERMETIC_PYTHON):
        version = _hermetic_default(context)
    elif not version and path and (found := version_of_program(context, path.value)):
        version = attrs.evolve(path, value=str(found))
    # The free-threaded `3.13-ft` is 3.13 too.
    number = Version.search(version.value) if version else None
    return Python(
        path, attrs.evolve(version, value=str(number.series)) if version and number else None
    )


def selected_python(context: Context, effect: Effect) -> Sourced[str] | None:
    """The version that an rc file selects for Bazel to download."""
    names = context.look_up(releases.PYTHON_VERSION_VARIABLES)
    return next(filter(None, (_in_rc_files(effect, name) for name in names)), None)


def _hermetic_default(context: Context) -> Sourced[str] | None:
    if exported := exported_version(context):
        return Sourced(exported[1], f"${exported[0]}")
    default = context.look_up(releases.DEFAULT_HERMETIC_PYTHON)
    version = default or version_of_program(context, "python3")
    return Sourced(str(version), DEFAULT) if version else None


def _in_rc_files(effect: Effect, name: str) -> Sourced[str] | None:
    option = effect.last("repo_env", name) or effect.last("action_env", name)
    value = assigned_value(option)
    return from_option(effect, option, value) if option and value else None


def cpu_of(context: Context, effect: Effect) -> Cpu:
    is_targeted = any(flag.setting == keys.CPU_TARGET.key for flag in effect.draft.flags)
    target = readable_target(context) if is_targeted else None
    # Bazel puts every --copt before any --cxxopt.
    options = (*effect.named("copt"), *effect.named("cxxopt"))
    machine_flags = tuple(option.value for option in options if is_machine_flag(option.value))
    platform = toolchains.platform_option(effect)
    arch = toolchains.architecture_in(platform) if platform else context.host.arch
    return Cpu(
        arch=target.arch if target else arch,
        opt_flags=_opt_flags(effect),
        machine_flags=machine_flags,
        target=target,
        target_names=tuple(map(_name_of, context.peek(keys.CPU_TARGET) or ())) if target else (),
        features=_features(context, target, machine_flags) if target else None,
    )


def _name_of(source: str | Target) -> str:
    return source if isinstance(source, str) else source.name


def _opt_flags(effect: Effect) -> Sourced[tuple[str, ...]]:
    settings = (keys.CPU_TARGET.key, keys.CPU_OPT_FLAGS.key)
    copts = (flag for flag in effect.draft.flags if flag.option.startswith("--copt="))
    flags = [flag for flag in copts if flag.setting in settings]
    source = flags[-1].source if flags else DEFAULT
    values = tuple(flag.option.removeprefix("--copt=") for flag in flags)
    return Sourced(values, source, is_chosen=source != DEFAULT)


def _features(context: Context, target: Target, flags: tuple[str, ...]) -> tuple[str, ...]:
    added = features_in(demands(flags, target.arch, None, context.host).values())
    return tuple(in_order(target.arch, (target.features | added) & FEATURES[target.arch].keys()))


def mkl_of(context: Context, effect: Effect) -> Sourced[bool]:
    defines = [option for name in _MKL_DEFINES if (option := effect.last("define", name))]
    if defines:
        on = [option for option in defines if assigned_value(option) == "true"]
        return from_cause(effect, (on or defines)[0], bool(on))
    # A workspace that is not TensorFlow has only the config's name.
    configs = [option for option in effect.named("config") if re.match(r"mkl(_|$)", option.value)]
    if configs:
        return from_cause(effect, configs[0], True)
    turned_off_at = context.place(keys.MKL) if context.peek(keys.MKL) is False else None
    return Sourced(False, turned_off_at or DEFAULT, is_chosen=turned_off_at is not None)


def cxx11_abi_of(effect: Effect) -> Sourced[bool] | None:
    for option in reversed((*effect.named("copt"), *effect.named("cxxopt"))):
        if abi := re.fullmatch(r"-D_GLIBCXX_USE_CXX11_ABI=([01])", option.value):
            return from_option(effect, option, abi[1] == "1")
    return None
