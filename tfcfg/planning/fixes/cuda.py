"""Traps in upstream's CUDA options."""

import attrs

from tfcfg.base import Version, listed
from tfcfg.bazel.entries import DEFAULT, Flag
from tfcfg.bazel.expansion import Option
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
    flag, _, value = _capabilities(effect)
    # The rules sort only a list in which every capability has a dot.
    if not flag or "_" in value or not context.has(releases.NAMED_CAPABILITIES):
        return None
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
    chosen, variable, value = _capabilities(effect)
    if not chosen or chosen.source == DEFAULT:
        return None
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
    winner = _set_by_config(effect, variable)
    if not winner or winner.text == restated[0].option:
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
    default, variable, value = _capabilities(effect)
    toolkit = default and _toolkit_version(context, effect)
    if not (default and toolkit) or default.source != DEFAULT:
        return None
    supported = _supported(context, toolkit, value)
    if ",".join(supported) == value:
        return None
    reason = f"Those of the default GPUs that CUDA {toolkit} compiles for."
    option = default.option.removesuffix(value) + ",".join(supported)
    adds = [attrs.evolve(default, option=option, reason=reason)]
    if winner := _set_by_config(effect, variable):
        theirs = assigned_value(winner) or ""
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
    causes = [effect.causes[each] for each in effect.named("config") if each.value == "tensorrt"]
    switches = (keys.CUDA_ENABLED.key, keys.CUDA_CLANG.key, keys.COMPILER_PATH.key)
    # A config that the user chose, such as that of the official wheel, is meant as it is.
    is_meant = not all(cause and cause.setting in switches for cause in causes)
    if is_meant and context.peek(keys.CUDA_TENSORRT) is None:
        return None
    why = context.because("cuda_clang would turn TensorRT on.", keys.FIXES)
    off = why.flag("--repo_env=TF_NEED_TENSORRT=0", config="cuda_clang")
    trap = f"TensorRT is off, but --config=cuda_clang turns it on, through {switch.place}"
    return Repair([off], trap, context.place(keys.CUDA_TENSORRT))


def _capabilities(effect: Effect) -> tuple[Flag | None, str, str]:
    """The flag that gives the compute capabilities, with its variable and its value."""
    flag = next(iter(effect.flags_for(keys.CUDA_CAPABILITIES)), None)
    _name, variable, value = flag.option.split("=", 2) if flag else ("", "", "")
    return flag, variable, value


def _set_by_config(effect: Effect, variable: str) -> Option | None:
    """The option that counts for this variable, if it is in a config of the tree."""
    winner = effect.last("repo_env", variable)
    return winner if winner and winner.configs and not effect.flag_of(winner) else None


def _toolkit_version(context: Context, effect: Effect) -> Version | None:
    cuda = cuda_of(context, effect)
    text = cuda.version.value if cuda and cuda.version else None
    if not (text or (cuda and cuda.path)) and context.has(releases.HERMETIC_CUDA):
        text = str(release_table.hermetic_cuda(context.release).cuda)
    return Version.at_start(text or "")


def _supported(context: Context, toolkit: Version, capabilities: str) -> tuple[str, ...]:
    tree = cuda_solver.Tree(Facts(tensorflow=context.release, file=context.checkout.read))
    return cuda_solver.default_capabilities(capabilities.split(","), toolkit, tree)
