"""Traps in upstream's CUDA options."""

import re

import attrs

from tfcfg.base import Version, listed
from tfcfg.bazel.entries import DEFAULT, Flag
from tfcfg.bazel.syntax import pair_options
from tfcfg.knowledge import cuda_solver, release_table, releases
from tfcfg.knowledge.conditions import Facts
from tfcfg.knowledge.gpus import Capability
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect, assigned_value
from tfcfg.planning.effect import variable as repository_variable
from tfcfg.planning.fixes.model import Repair
from tfcfg.planning.resolution.gpu import cuda_of
from tfcfg.settings import keys


def newest_ptx(context: Context, effect: Effect) -> Repair | None:
    flag = _capabilities_flag(effect)
    if not (flag and context.has(releases.NAMED_CAPABILITIES)):
        return None
    value = _assignment_in(flag)[1]
    if "_" in value:
        return None  # The rules sort only a list in which every capability has a dot.
    *older, newest = sorted(filter(None, map(Capability.parse, value.split(","))))
    gets_ptx = max((*older, newest), key=lambda capability: str(capability.number))
    if gets_ptx == newest:
        return None
    names = ",".join([*(capability.sm for capability in older), f"compute_{newest.number}"])
    reason = "The GPUs to compile kernels for, with PTX for the newest."
    respelt = attrs.evolve(flag, option=flag.option.removesuffix(value) + names, reason=reason)
    trap = (
        f"PTX will be built for {gets_ptx} and not for {newest}, since the tree sorts the "
        "capabilities as text"
    )
    return Repair([respelt], trap, flag.source, replaces=[flag])


def keep_capabilities(context: Context, effect: Effect) -> Repair | None:
    chosen = _capabilities_flag(effect)
    if not chosen or chosen.source == DEFAULT:
        return None
    variable, value = _assignment_in(chosen)
    setters = (f"--repo_env={variable}=", f"--action_env={variable}=")
    configs = dict.fromkeys(
        line.config
        for line in effect.lines
        if line.config and variable in "".join(line.words) and not effect.flag_of(line)
        if any(option.startswith(setters) for option in pair_options(line.words))
    )
    if not configs:
        return None
    why = context.because(
        "Repeats the chosen capabilities after each config that has its own list.",
        keys.CUDA_CAPABILITIES,
    )
    restated = [why.flag(f"--repo_env={variable}={value}", config=name) for name in configs]
    winner = effect.last("repo_env", variable)
    if (
        not (winner and winner.configs)
        or effect.flag_of(winner)
        or winner.text == restated[0].option
    ):
        return Repair(restated, trap=None)
    # On the command line, that config would put the chosen list last.
    condition = " unless the command has --config=cuda" if chosen.config == "cuda" else ""
    trap = (
        f"the compute capabilities {value} will not be built{condition}: {winner.place}, "
        f"under --config={winner.configs[-1]}, replaces them with {assigned_value(winner)}"
    )
    return Repair(restated, trap, chosen.source)


def installed_cuda_version(context: Context, effect: Effect) -> Repair | None:
    stated = repository_variable(context, effect, "HERMETIC_CUDA_VERSION")
    if not stated or stated.is_chosen or context.checkout.installed:
        return None
    cuda = cuda_of(context, effect) if context.has(releases.HERMETIC_CUDA) else None
    if not (cuda and cuda.path and cuda.version):
        return None
    installed = cuda.version.value
    if f"{stated.value}.".startswith(f"{installed}."):
        return None
    downloads = cuda_solver.downloads_of_tree(context.release, context.checkout.read)
    version = cuda_solver.name_in_rules(Version.parse(installed), downloads)
    why = context.because(
        "The version of the installed toolkit, which the rules do not read.", keys.FIXES
    )
    flag = why.flag(f"--repo_env=HERMETIC_CUDA_VERSION={version}", config="cuda")
    trap = f"{cuda.path.value} has CUDA {installed}, but the rules will build for {stated.value}"
    return Repair([flag], trap, cuda.path.source)


def supported_capabilities(context: Context, effect: Effect) -> Repair | None:
    default = _capabilities_flag(effect)
    toolkit = default and _toolkit_version(context, effect)
    if not (default and toolkit) or default.source != DEFAULT:
        return None
    variable, value = _assignment_in(default)
    supported = _supported(context, toolkit, value)
    if ",".join(supported) == value:
        return None
    reason = f"Those of the default GPUs that CUDA {toolkit} compiles for."
    option = default.option.removesuffix(value) + ",".join(supported)
    adds = [attrs.evolve(default, option=option, reason=reason)]
    winner = effect.last("repo_env", variable)
    if winner and winner.configs and not effect.flag_of(winner):
        theirs = effect.assigned("repo_env", variable) or ""
        if (kept := ",".join(_supported(context, toolkit, theirs))) != theirs:
            option = f"--repo_env={variable}={kept}"
            adds.append(attrs.evolve(adds[0], option=option, config=winner.configs[-1]))
    dropped = listed((name for name in value.split(",") if name not in supported), "or")
    trap = f"CUDA {toolkit} cannot compile for {dropped}, of the default compute capabilities"
    return Repair(adds, trap, replaces=[default])


def no_tensorrt(context: Context, effect: Effect) -> Repair | None:
    switch = effect.last("repo_env", "TF_NEED_TENSORRT")
    if not (switch and switch.configs[-2:] == ("cuda_clang", "tensorrt")):
        return None
    if context.enabled(keys.CUDA_TENSORRT):
        return None
    # A config that the user chose, such as that of the official wheel, is meant as it is.
    causes = (
        effect.causes[option] for option in effect.named("config") if option.value == "tensorrt"
    )
    if context.peek(keys.CUDA_TENSORRT) is None and not all(map(_is_from_compiler_choice, causes)):
        return None
    why = context.because("cuda_clang would turn TensorRT on.", keys.FIXES)
    off = why.flag("--repo_env=TF_NEED_TENSORRT=0", config="cuda_clang")
    trap = f"TensorRT is off, but --config=cuda_clang turns it on, through {switch.place}"
    return Repair([off], trap, context.place(keys.CUDA_TENSORRT))


def _is_from_compiler_choice(cause: Flag | None) -> bool:
    switches = (keys.CUDA_ENABLED.key, keys.CUDA_CLANG.key, keys.COMPILER_PATH.key)
    return cause is not None and cause.setting in switches


def _capabilities_flag(effect: Effect) -> Flag | None:
    return next((f for f in effect.draft.flags if f.setting == keys.CUDA_CAPABILITIES.key), None)


def _assignment_in(flag: Flag) -> tuple[str, str]:
    _name, variable, value = flag.option.split("=", 2)
    return variable, value


def _toolkit_version(context: Context, effect: Effect) -> Version | None:
    cuda = cuda_of(context, effect)
    text = cuda.version.value if cuda and cuda.version else None
    if not (text or (cuda and cuda.path)) and context.has(releases.HERMETIC_CUDA):
        text = str(release_table.hermetic_cuda(context.release).cuda)
    number = re.match(r"[0-9]{1,9}(\.[0-9]{1,9})*", text or "")
    return Version.parse(number[0]) if number else None


def _supported(context: Context, toolkit: Version, capabilities: str) -> tuple[str, ...]:
    tree = cuda_solver.Tree(Facts(tensorflow=context.release, file=context.checkout.read))
    return cuda_solver.default_capabilities(capabilities.split(","), toolkit, tree)
