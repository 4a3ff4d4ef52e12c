"""CUDA: the installed copies, what the solver finds in conflict, and the settings that mend it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

import attrs

from tfcfg.base import Code, Finding, InputError, Severity, Version, listed
from tfcfg.doctor.build import Build, Change, Remediable, adding_lines, skipped, without
from tfcfg.doctor.compiler import other_compilers
from tfcfg.doctor.trial import trial_of
from tfcfg.host.gpus import installed_version
from tfcfg.host.tools import identify_compiler
from tfcfg.knowledge import cuda_solver as solver
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.cuda_solver import Choice, Compilers, nearest_first
from tfcfg.knowledge.gpus import Capability, dotted
from tfcfg.knowledge.release_table import hermetic_cuda
from tfcfg.knowledge.toolchains import NVCC_WITH_CLANG_CONFIGS
from tfcfg.planning.rules.cuda import chosen_capabilities
from tfcfg.planning.rules.cuda import cuda as cuda_rule
from tfcfg.resolved import Cuda, Provider, Sourced
from tfcfg.settings import keys

_NOT_FOUND = problem("cuda-component-not-found").code

# For each library: its setting, a header and a shared library.
_COMPONENTS = {
    "CUDA": (keys.CUDA_PATH, "cuda.h", "libcudart"),
    "cuDNN": (keys.CUDA_CUDNN_PATH, "cudnn.h", "libcudnn"),
    "NCCL": (keys.CUDA_NCCL_PATH, "nccl.h", "libnccl"),
}
_PYWRAP = "USE_PYWRAP_RULES"
_NVCC_VARIABLES = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")


class _Setup:
    """The CUDA side of a build, in the solver's terms."""

    def __init__(self, build: Build, cuda: Cuda) -> None:
        self.build, self.cuda = build, cuda
        self.is_hermetic = build.has(releases.HERMETIC_CUDA)
        self.choice = _choice(build, cuda)
        read = build.sources.read
        self.downloads = solver.downloads_of_tree(build.release, read) if self.is_hermetic else None
        rule = None if self.is_hermetic else read("third_party/gpus/cuda_configure.bzl")
        self.tree = solver.Tree(
            build.facts if build.sources.is_tensorflow else None,
            self.downloads,
            takes_two_digits="len(prefix) + 2 and" in (rule or ""),
            lifts_limit_for_clang=self.is_hermetic or build.variable("TF_NVCC_CLANG") == "1",
        )

    def place_of(self, part: solver.Part) -> str | None:
        if part == "compilers":
            compiler = self.build.resolved.compilers.target
            return compiler.path or compiler.source
        place, cuda = self.build.context.place, self.cuda
        if part == "capabilities":
            return place(keys.CUDA_CAPABILITIES)
        if part == "cudnn" and cuda.cudnn_version:
            return place(keys.CUDA_CUDNN_VERSION) or cuda.cudnn_version.source
        return place(keys.CUDA_VERSION)


def cuda(build: Build) -> Iterator[Finding | Remediable]:
    if not build.resolved.cuda:
        return
    setup = _Setup(build, build.resolved.cuda)
    yield from _installed_copies(setup) if setup.is_hermetic else _toolkit_of_a_config(setup)
    yield from _untested(setup)
    yield from _pywrap(build)
    # These depend on each other, so each is offered the same changes, which mend all of them.
    for finding in (*_unlisted(setup), *_conflicts(setup)):
        is_note = finding.severity == Severity.NOTE
        yield Remediable(finding, () if is_note else fitting_changes(build))


def clang_capabilities(build: Build) -> Iterator[Finding | Remediable]:
    """Asks an installed Clang about the capabilities that the tables do not rule out."""
    trial = trial_of(build, build.resolved.compilers.target)
    if not (build.resolved.cuda and trial) or trial.compile([]).status:
        return
    setup = _Setup(build, build.resolved.cuda)
    choice, clang = setup.choice, setup.choice.compilers.clang
    for name in (*choice.capabilities, *choice.defaults):
        capability = Capability.parse(name)
        alone = Choice((name,), choice.cuda, None, choice.compilers)
        if not (clang and capability) or solver.first_error(alone, setup.tree):
            continue
        gpu = f"--cuda-gpu-arch={capability.sm}"
        try:
            answer = trial.run("-###", "-c", "-nocudainc", "-nocudalib", gpu, "-x", "cuda", "-")
        except InputError as error:  # On a slow machine, no answer does not mean a refusal.
            yield skipped(f"it is unknown whether Clang takes {name}: {error.findings[0].message}")
            return
        if "gpu architecture" in answer.stderr:
            finding = attrs.evolve(solver.unknown_to_clang(clang, name), place=trial.compiler)
            yield Remediable(finding, fitting_changes(build))


def _choice(build: Build, cuda: Cuda) -> Choice:
    host, gpu = build.resolved.compilers.target, build.resolved.compilers.gpu
    # Against an installed TensorFlow, the version is that package's and nvcc is this machine's.
    own_nvcc = gpu.version if gpu and build.checkout.installed else None
    if build.lacks_its_compiler:
        compilers = Compilers()
    elif gpu and gpu.family != Family.NVCC:
        compilers = Compilers(gpu.family, gpu.version, uses_nvcc=False)
    else:
        compilers = Compilers(host.family, host.version)
    chosen = chosen_capabilities(build.context)  # These count even if a config overrides them.
    in_effect = cuda.capabilities.value if cuda.capabilities else ()
    defaults = tuple(name for name in in_effect if dotted(name) not in map(dotted, chosen))
    toolkit, cudnn = own_nvcc or _version_in(cuda.version), _version_in(cuda.cudnn_version)
    return Choice(chosen, toolkit, cudnn, compilers, defaults)


def _version_in(text: Sourced[str] | None) -> Version | None:
    with suppress(ValueError):
        return Version.parse(text.value.strip() if text else "")
    return None


def _conflicts(setup: _Setup) -> Iterator[Finding]:
    compilers = setup.choice.compilers
    if compilers.family == Family.GCC and not compilers.uses_nvcc:
        message = "the CUDA code is to be compiled by Clang, but this is GCC"
        place = setup.place_of("compilers")
        yield problem("gcc-given-clang-flags").finding(message=message, place=place)
    for part, finding in solver.conflicts(setup.choice, setup.tree):
        if finding.code == "cuda-host-compiler-too-new" and _lifts_nvccs_limit(setup.build):
            finding = attrs.evolve(finding, severity=min(finding.severity, Severity.WARNING))
        if part != "sources":  # Those are reported with the rest of the catalogue.
            yield attrs.evolve(finding, place=setup.place_of(part))


def _lifts_nvccs_limit(build: Build) -> bool:
    """Whether the user has told nvcc to try a host compiler that it would refuse."""
    passed_on = (name for name in _NVCC_VARIABLES if build.effect.last("action_env", name))
    texts = [*(option.text for option in build.effect.options), *map(build.variable, passed_on)]
    return any("allow-unsupported-compiler" in (text or "") for text in texts)


def _unlisted(setup: _Setup) -> Iterator[Finding]:
    """The versions that the tree's rules cannot download."""
    cuda, offered = setup.cuda, setup.downloads
    for name, setting, asked, path in (
        ("CUDA", keys.CUDA_VERSION, cuda.version, cuda.path),
        ("cuDNN", keys.CUDA_CUDNN_VERSION, cuda.cudnn_version, cuda.cudnn_path),
    ):
        if path or not (asked and setup.is_hermetic):
            continue
        if not offered:
            reason = "the tree has no list of what it can download"
            yield skipped(f"{name} {asked.value} is not checked: {reason}")
            continue
        on_offer, version = offered.cuda if name == "CUDA" else offered.cudnn, _version_in(asked)
        if asked.value in map(str, on_offer):
            continue
        # Every entry since 2023 has three parts, so a shorter version is in no newer list either.
        is_newer = version is not None and len(version) > 2 and version > max(on_offer)
        may_exist = is_newer and not offered.is_complete
        doubt = f"tfcfg does not know whether this tree's rules can download {name} {asked.value}"
        facts = {"component": name, "setting": setting.key, "version": asked.value}
        yield problem("hermetic-cuda-version-unsupported").finding(
            facts | {"supported": listed(on_offer, "or")},
            message=doubt if may_exist else "",
            place=asked.source,
            severity=Severity.WARNING if may_exist else Severity.ERROR,
        )


def _untested(setup: _Setup) -> Iterator[Remediable]:
    tested, choice, offered = setup.build.tested, setup.choice, setup.downloads
    if not (tested and tested.cuda and tested.cudnn):
        return
    changes = []
    if offered and not (setup.cuda.path or setup.cuda.cudnn_path):
        cudnns = _within(offered.cudnn, tested.cudnn)
        offer: solver.Offer = dict.fromkeys(_within(offered.cuda, tested.cuda), cudnns)
        if solution := solver.solve(choice, setup.tree, offer, [choice.compilers]):
            changes.append(_new_versions(choice, solution.choice))
    for name, setting, used, wanted in (
        ("CUDA", keys.CUDA_VERSION, choice.cuda, tested.cuda),
        ("cuDNN", keys.CUDA_CUDNN_VERSION, choice.cudnn, tested.cudnn),
    ):
        if used and not (used.starts_with(wanted) or wanted.starts_with(used)):
            fix = f"choose that version with `{setting.key}`, provided that it suits your GPUs."
            place = setup.build.context.place(setting)
            finding = tested.untested(str(used), f"{name} {wanted}", fix=fix, place=place)
            yield Remediable(finding, changes)


def _within(versions: Iterable[Version], series: Version) -> list[Version]:
    return [each for each in nearest_first(versions, series) if each.starts_with(series)]


def _installed_copies(setup: _Setup) -> Iterator[Finding]:
    """The copies that take the place of downloads."""
    cuda = setup.cuda
    for name, path in (("CUDA", cuda.path), ("cuDNN", cuda.cudnn_path), ("NCCL", cuda.nccl_path)):
        if path:
            yield _layout(setup.build, name, path)
    if cuda.path and setup.choice.cuda:
        yield from _stated_version(setup, cuda.path, setup.choice.cuda)
        yield from _cupti(setup.build, cuda.path)


def _layout(build: Build, name: str, path: Sourced[str]) -> Finding:
    """The folders are those of `use_local_redist_path` in rules_ml_toolchain."""
    setting, header, library = _COMPONENTS[name]
    host, folder = build.host, path.value
    linked = ["include", "lib", *(["bin", "nvvm"] if name == "CUDA" else [])]
    lacking = [each for each in linked if not host.is_dir(f"{folder}/{each}")]
    version = installed_version(host, folder, name)
    if not host.is_dir(folder):
        fault = f"there is no folder {folder}"
    elif lacking:
        fault = f"{folder} has no folder {listed(lacking, 'or')}"
    elif not version:
        fault = f"{folder}/include has no {header} that states a version"
    elif not host.glob(folder, f"lib/{library}.so.*"):
        fault = f"{folder}/lib has no {library}.so.*"
    else:
        return Code("installed-cuda").finding(f"{folder} has {name} {version}", place=path.source)
    advice = f"The rules link to {listed(linked)} in that folder, and look nowhere else."
    if "lib" in lacking and host.is_dir(f"{folder}/lib64"):
        advice += " A link named lib that leads to lib64 will do."
    return _NOT_FOUND.finding(
        f"the build cannot use the installed {name}: {fault}",
        fix=f"{advice}\nWithout `{setting.key}`, Bazel downloads {name}.",
        place=path.source,
        settings={setting.key: ""},
    )


def _stated_version(setup: _Setup, path: Sourced[str], installed: Version) -> Iterator[Finding]:
    """The rules never read the installed version, and go by the variable."""
    stated = setup.build.variable("HERMETIC_CUDA_VERSION") or ""
    if stated and stated.split(".")[:2] != str(installed.series).split("."):
        yield problem("other-cuda-installed").finding(
            {"folder": path.value, "installed": installed, "stated": stated},
            place=setup.build.context.place(keys.CUDA_VERSION) or path.source,
            settings={keys.CUDA_VERSION.key: solver.name_in_rules(installed, setup.downloads)},
        )


def _cupti(build: Build, path: Sourced[str]) -> Iterator[Finding]:
    folder, glob = path.value, build.host.glob
    has_library = glob(folder, "lib/libcupti.so.*")
    if glob(folder, "extras/CUPTI") and not (has_library and glob(folder, "include/cupti.h")):
        message = f"{folder} has CUPTI under extras/CUPTI, where the rules do not look"
        fix = "Link the files of its folders include and lib64 into the toolkit's include and lib."
    elif has_library and not glob(folder, "lib/libcupti.so.*.*"):
        message = f"{folder}/lib has libcupti.so only under its major version"
        fix = (
            "The rules read CUPTI's version from a name such as libcupti.so.2024.3.2, and fail "
            "without one. Add a link with the whole version."
        )
    else:
        return
    yield _NOT_FOUND.finding(message, fix=fix, place=path.source, settings={keys.CUDA_PATH.key: ""})


def _toolkit_of_a_config(setup: _Setup) -> Iterator[Finding]:
    """Configs such as release_gpu_linux name the folder that upstream's containers have."""
    build, path = setup.build, setup.cuda.path
    if not path or cuda_rule in build.failed_rules or build.host.is_dir(path.value):
        return
    own = [flag for flag in build.plan.flags if flag.setting == keys.CUDA_PATH.key]
    yield _NOT_FOUND.finding(
        f"the build will look for CUDA in {path.value}, and there is no such folder",
        fix="Install the toolkit there, or name its folder in `cuda.path` with `cuda.enabled` on.",
        place=path.source,
        settings=adding_lines(*(f"build {flag.option}" for flag in own)) if own else {},
    )


def _pywrap(build: Build) -> Iterator[Remediable]:
    # The tree takes any value but an empty one for a yes, even 0.
    if build.has(releases.PYWRAP_FAILS_WITH_CUDA) and build.variable(_PYWRAP):
        option = build.effect.repository_option(_PYWRAP)
        place = option.place if option else f"${_PYWRAP}"
        facts = {"release": build.release.series}
        finding = build.finding("tree-fails-with-cuda", facts, place=place)
        changes = list(without(build, option)) if option else []
        yield Remediable(finding, [*changes, adding_lines(f"build --repo_env={_PYWRAP}=")])


def fitting_changes(build: Build) -> Iterator[Change]:
    """Changes of settings after which the solver finds no error.

    They come in the order of how much of the user's own choice they keep.
    """
    if not build.resolved.cuda:
        return
    setup = _Setup(build, build.resolved.cuda)
    now, ways, offers = setup.choice, list(_ways_to_compile(setup)), list(_offers(setup))
    seen: list[Change] = [{}]
    # In the last round the GPUs play no part: if nothing serves them, the rest can still be mended.
    for names in (*_capability_lists(setup), None):
        start = now._replace(capabilities=names or (), defaults=())
        for (offer, to_offer), (compilers, to_compilers) in product(offers, ways):
            if solution := solver.solve(start, setup.tree, offer, [compilers]):
                change = {**to_offer, **_new_versions(now, solution.choice), **to_compilers}
                change |= {} if names is None else _for_gpus(setup, solution.choice)
                if change not in seen:
                    seen.append(change)
                    yield change


def _offers(setup: _Setup) -> Iterator[tuple[solver.Offer, Change]]:
    """The chosen versions, then any, and then the same with downloads for the installed copies."""
    cuda, now, offered = setup.cuda, setup.choice, setup.downloads
    if not offered:  # Nothing can change, and a cuDNN that does not fit must not block the rest.
        yield {now.cuda: [None]}, {}
        return
    default = hermetic_cuda(setup.build.release)
    toolkit, cudnn = now.cuda or default.cuda, now.cudnn or default.cudnn
    # The lists keep CUDA 11 long after the sources have moved on.
    oldest = min(toolkit.major, default.cuda.major)
    cudas = nearest_first((each for each in offered.cuda if each.major >= oldest), toolkit)
    cudnns = nearest_first(offered.cudnn, cudnn)
    kept_cudas = _within(cudas, toolkit) if cuda.version and cuda.version.is_chosen else cudas
    is_chosen = cuda.cudnn_version and cuda.cudnn_version.is_chosen
    pairs = [(kept_cudas, _within(cudnns, cudnn) if is_chosen else cudnns), (cudas, cudnns)]
    for toolkits, libraries in pairs:
        beside = [now.cudnn] if cuda.cudnn_path else libraries
        yield dict.fromkeys([now.cuda] if cuda.path else toolkits, beside), {}
    paths = {keys.CUDA_PATH.key: cuda.path, keys.CUDA_CUDNN_PATH.key: cuda.cudnn_path}
    if removed := {key: "" for key, path in paths.items() if path}:
        # The options may state other versions than the installed ones, so both are always given.
        stated = {keys.CUDA_VERSION.key: str(toolkit), keys.CUDA_CUDNN_VERSION.key: str(cudnn)}
        for toolkits, libraries in pairs:
            yield dict.fromkeys(toolkits, libraries), removed | stated


def _new_versions(old: Choice, new: Choice) -> dict[str, object]:
    rows = (
        (keys.CUDA_VERSION, old.cuda, new.cuda),
        (keys.CUDA_CUDNN_VERSION, old.cudnn, new.cudnn),
    )
    return {setting.key: str(now) for setting, before, now in rows if now and now != before}


def _for_gpus(setup: _Setup, new: Choice) -> dict[str, object]:
    """The capabilities, and the fixes without which the tree's configs would undo the change."""
    change: dict[str, object] = {}
    if new.capabilities != setup.choice.capabilities:
        change[keys.CUDA_CAPABILITIES.key] = list(new.capabilities)
    has_configs = bool(setup.build.resolved.configs)
    needed = {
        "supported-capabilities": not new.capabilities,
        "keep-capabilities": bool(new.capabilities and (new.compilers.clang or has_configs)),
        "keep-choices": has_configs,
    }
    is_on = setup.build.context.wants_fix
    if fixes := [name for name in needed if needed[name] and not is_on(name)]:
        change["fixes+"] = fixes
    return change


def _capability_lists(setup: _Setup) -> Sequence[tuple[str, ...]]:
    """The chosen ones without the suffixes that cannot work, and then ever fewer of them."""
    now, offered = setup.choice, None if setup.cuda.path else setup.downloads
    if not now.capabilities:
        return [()]
    toolkits = [now.cuda, *(offered.cuda if offered else ())]
    names = dict.fromkeys(
        name
        if any(solver.compilable([name], cuda, setup.tree) for cuda in toolkits)
        else name.rstrip("af")
        for name in now.capabilities
    )
    kept = (solver.compilable(names, cuda, setup.tree) for cuda in (None, *toolkits))
    return sorted(filter(None, dict.fromkeys(kept)), key=len, reverse=True)


def _ways_to_compile(setup: _Setup) -> Iterator[tuple[Compilers, Change]]:
    """The present compilers, then nvcc beside the present one, then each other one on PATH."""
    build, now, running = setup.build, setup.choice.compilers, setup.build.resolved.compilers.target
    if now.uses_nvcc or now.family != Family.GCC:
        yield now, {}
    if running.provider == Provider.DOWNLOAD:
        yield now._replace(uses_nvcc=True), {keys.CUDA_CLANG.key: False}
    elif running.path and not now.uses_nvcc:
        named = {keys.COMPILER_PATH.key: running.path}
        is_named = build.context.peek(keys.COMPILER_PATH)
        yield from _ways_with(build, running.path, {} if is_named else named)
    for change in other_compilers(build):
        yield from _ways_with(build, str(change[keys.COMPILER_PATH.key]), change)


def _ways_with(build: Build, name: str, named: Change) -> Iterator[tuple[Compilers, Change]]:
    with suppress(InputError):
        _, family, version = identify_compiler(build.host, build.host.which(name) or name)
        if family == Family.CLANG:
            yield Compilers(family, version, uses_nvcc=False), {**named, keys.CUDA_CLANG.key: True}
        has_config = not build.checkout.configs.isdisjoint(NVCC_WITH_CLANG_CONFIGS)
        if family == Family.GCC or (family == Family.CLANG and has_config):
            yield Compilers(family, version), {**named, keys.CUDA_CLANG.key: False}
