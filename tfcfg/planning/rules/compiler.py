"""Which compiler the settings ask for, and the lines that name it, with or without CUDA.

Upstream has a switch and a path for each case. `compiler.path` stands in for those that the
user leaves alone, and for variables that it comes after.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tfcfg.base import Code, Finding, InputError, System
from tfcfg.bazel.entries import Flag
from tfcfg.host.tools import InstalledCompiler, identify_compiler
from tfcfg.knowledge import release_table, releases
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.toolchains import NVCC_WITH_CLANG_CONFIGS
from tfcfg.planning.context import Context, Outcome, Reason, independently
from tfcfg.planning.rules.cuda import configures_cuda, local_toolkit
from tfcfg.settings import keys
from tfcfg.settings.declaration import Setting

_WINDOWS_CLANG = "C:/Program Files/LLVM/bin/clang.exe"


def compiler(context: Context) -> Iterator[Outcome]:
    if configures_cuda(context):
        yield from _with_cuda(context)
        return
    yield from _download_switch(context)
    if not context.enabled(keys.COMPILER_DOWNLOAD_CLANG):
        yield from independently(context, _installed_compiler)
    elif context.has(releases.SWITCHES_ARE_ACTION_ENV):
        why = context.because(
            "Compiles with the Clang that Bazel downloads.", keys.COMPILER_DOWNLOAD_CLANG
        )
        yield from _config(context, why, "download_clang")


def missing_compilers(context: Context) -> Iterator[Finding]:
    """The errors about a compiler that nobody named, and that upstream looks for by itself."""
    for outcome in independently(context, compiler):
        if isinstance(outcome, Finding) and outcome.code == "not-found" and not outcome.place:
            yield outcome


def _installed_compiler(context: Context) -> Iterator[Outcome]:
    if uses_clang(context, keys.COMPILER_CLANG, keys.COMPILER_CLANG_PATH):
        setting, clang = _clang(context, keys.COMPILER_CLANG, keys.COMPILER_CLANG_PATH)
        why = context.because("Compiles with Clang.", setting)
        yield why.action_env("CLANG_COMPILER_PATH", clang)
        yield why.flag(f"--repo_env=CC={clang}")
        yield why.flag(f"--repo_env=BAZEL_COMPILER={clang}")
        yield from _for_this_clang(context, setting, clang)
    elif context.offers(keys.COMPILER_CLANG) and names_clang(context):
        refuse_contradiction(context, keys.COMPILER_CLANG)
    elif named := context.once(named_compiler):
        path = context.program(keys.COMPILER_PATH)
        if named.family != Family.MSVC:  # Bazel finds that by itself.
            why = context.because("The compiler that Bazel's toolchain wraps.", keys.COMPILER_PATH)
            yield why.flag(f"{context.repo_env}=CC={path}")


def _with_cuda(context: Context) -> Iterator[Outcome]:
    try:
        clang = uses_clang(context, keys.CUDA_CLANG, keys.CUDA_CLANG_PATH)
    except InputError as error:
        # CUDA is still on, which `doctor` and `verify` need to know on such a machine.
        yield from error.findings
        yield from _turn_cuda_on(context, "cuda")
        return
    decider = keys.COMPILER_PATH if stands_in_for(context, keys.CUDA_CLANG) else keys.CUDA_CLANG
    why = context.because("Whether Clang compiles the CUDA code, or nvcc.", decider)
    if context.has(releases.SWITCHES_ARE_ACTION_ENV):
        yield why.action_env("TF_CUDA_CLANG", clang)
    elif clang:
        yield why.flag("--config=cuda_clang")
    if clang:
        yield from independently(context, _cuda_clang)
    elif context.offers(keys.CUDA_HOST_COMPILER):
        yield from independently(context, _nvcc_host_compiler)
    yield from _turn_cuda_on(context, "cuda_clang" if clang else "cuda")


def _turn_cuda_on(context: Context, config: str) -> Iterator[Flag]:
    return _config(context, context.because("Turns CUDA on.", keys.CUDA_ENABLED), config)


def _cuda_clang(context: Context) -> Iterator[Outcome]:
    yield from _download_switch(context)
    if not context.enabled(keys.COMPILER_DOWNLOAD_CLANG):
        setting, clang = _clang(context, keys.CUDA_CLANG, keys.CUDA_CLANG_PATH)
        why = context.because("The Clang that compiles CUDA code.", setting)
        yield why.action_env("CLANG_CUDA_COMPILER_PATH", clang)
        yield from _for_this_clang(context, setting, clang)
    elif context.has(releases.DOWNLOADED_CLANG_USES_LLD):
        why = context.because(
            "Links with the lld of the downloaded Clang.", keys.COMPILER_DOWNLOAD_CLANG
        )
        yield from _config(context, why, "download_clang_use_lld", under="cuda_clang")


def _nvcc_host_compiler(context: Context) -> Iterator[Outcome]:
    is_named = stands_in_for(context, keys.CUDA_HOST_COMPILER)
    if is_named and names_clang(context):
        yield from _nvcc_with_clang(context)
        return
    setting = keys.COMPILER_PATH if is_named else keys.CUDA_HOST_COMPILER
    gcc = context.program(setting, *_gcc_of_toolkit(context), "gcc")
    if context.has(releases.RESOLVES_EVERY_HOST_GCC) or (
        context.has(releases.RESOLVES_LINKED_HOST_GCC) and context.host.is_symlink(gcc)
    ):
        gcc = without_links(context, gcc)
    why = context.because("nvcc hands the host code to this GCC.", setting)
    yield why.action_env("GCC_HOST_COMPILER_PATH", gcc)


def _gcc_of_toolkit(context: Context) -> list[str]:
    """A toolkit may link to the GCC that it supports."""
    with suppress(InputError):  # The CUDA rule reports a toolkit that is missing.
        toolkit = local_toolkit(context)
        if toolkit and context.host.is_symlink(link := f"{toolkit}/bin/gcc"):
            return [context.host.real_path(link)]
    return []


def _nvcc_with_clang(context: Context) -> Iterator[Outcome]:
    defined = [name for name in NVCC_WITH_CLANG_CONFIGS if name in context.checkout.configs]
    if not defined and context.checkout.sources.is_tensorflow:
        raise context.refuse(
            keys.COMPILER_PATH,
            f"nvcc with Clang needs --config={NVCC_WITH_CLANG_CONFIGS[0]}, which this tree lacks",
            fix="Set compiler.path to a GCC, or let Clang compile the CUDA code too.",
            settings={keys.CUDA_CLANG.key: True},
        )
    clang = without_links(context, context.program(keys.COMPILER_PATH))
    why = context.because("nvcc hands the host code to this Clang.", keys.COMPILER_PATH)
    yield from (why.flag(f"--config={name}") for name in defined[:1])
    yield why.action_env("CLANG_CUDA_COMPILER_PATH", clang)
    yield from _for_this_clang(context, keys.COMPILER_PATH, clang)


def _download_switch(context: Context) -> Iterator[Flag]:
    if not context.has(releases.DOWNLOADS_CLANG):
        return
    checkout = context.checkout
    lacking = checkout.is_tensorflow and "download_clang" not in checkout.configs
    if context.enabled(keys.COMPILER_DOWNLOAD_CLANG) and lacking:
        raise context.refuse(
            keys.COMPILER_DOWNLOAD_CLANG,
            "this tree cannot download Clang: its .bazelrc has no config download_clang",
            fix="Turn it off, and set compiler.path to an installed Clang.",
            settings={keys.COMPILER_DOWNLOAD_CLANG.key: False},
        )
    why = context.because("Whether Bazel downloads a Clang.", keys.COMPILER_DOWNLOAD_CLANG)
    yield from context.switch_flags(keys.COMPILER_DOWNLOAD_CLANG, "download_clang", why)


def _for_this_clang(context: Context, setting: Setting[str], path: str) -> Iterator[Outcome]:
    if not context.has(releases.PREFERS_CLANG):
        return
    with context.errors_point_at(setting):
        clang = identify_compiler(context.host, path)
    if clang.family != Family.CLANG or clang.version is None:
        yield Code("unknown-clang").finding(
            f"{path} is to be used as Clang, but it gives no Clang version",
            fix="Set compiler.path instead, which works out what the compiler is.",
            place=context.place(setting),
        )
    elif clang.version.major in context.look_up(releases.OFFSETOF_SILENCED_FOR):
        why = context.because("Silences a warning that stops the bundled upb library.", setting)
        yield why.flag("--copt=-Wno-gnu-offsetof-extensions")


def _config(context: Context, why: Reason, name: str, under: str | None = None) -> Iterator[Flag]:
    yield why.flag(f"--config={name}", config=under)
    if context.has(releases.REPEATS_CONFIGS_FOR_TEST):
        yield why.flag(f"--config={name}", command="test", config=under)


def named_compiler(context: Context) -> InstalledCompiler | None:
    """The one in `compiler.path`. Asking does not count as using that setting."""
    if context.assignment(keys.COMPILER_PATH) is None:
        return None
    name = context.peek(keys.COMPILER_PATH)
    path = (name and context.host.which(name)) or context.program(keys.COMPILER_PATH)
    with context.errors_point_at(keys.COMPILER_PATH):
        named = identify_compiler(context.host, path)
    if named.family is None:
        raise context.refuse(
            keys.COMPILER_PATH,
            f"{path} is neither GCC nor Clang: it does not predefine their macros",
            fix="Name a C compiler such as gcc or clang-18.",
        )
    return named


def stands_in_for(context: Context, specific: Setting[Any]) -> bool:
    """Whether `compiler.path` decides what this more specific setting would."""
    general, own = context.assignment(keys.COMPILER_PATH), context.assignment(specific)
    if general is None or own is None:
        return general is not None
    order = context.settings.assignments
    return own.variable is not None and order.index(general) > order.index(own)


def uses_clang(context: Context, switch: Setting[bool], path: Setting[str]) -> bool:
    if not context.offers(switch):
        return False
    if stands_in_for(context, switch):
        return not stands_in_for(context, path) or names_clang(context)
    if context.checkout.installed and not context.assignment(path):
        # TensorFlow's own build wants Clang, but any compiler can build against the result.
        return context.enabled(switch, default=False)
    return context.enabled(switch)


def names_clang(context: Context) -> bool:
    named = context.once(named_compiler)
    return named is not None and named.family == Family.CLANG


def _clang(context: Context, switch: Setting[bool], path: Setting[str]) -> tuple[Setting[str], str]:
    """The setting that decides which Clang it is, and the path of that Clang."""
    if stands_in_for(context, path):
        if names_clang(context):
            path = keys.COMPILER_PATH
        else:
            refuse_contradiction(context, switch)
    on_windows = context.host.os == System.WINDOWS
    versions = release_table.release_of(context.release).preferred_llvm
    preferred = [f"/usr/lib/llvm-{version}/bin/clang" for version in versions]
    advice = f"To use GCC, set compiler.path to gcc, or turn {context.names(switch)} off."
    if on_windows:
        preferred, advice = [_WINDOWS_CLANG], f"To use MSVC, turn {context.names(switch)} off."
    # Without a Clang, the machine's other compiler is the way out.
    way_out = {switch.key: False} if on_windows or context.host.which("gcc") else {}
    clang = context.program(path, *preferred, "clang", advice=advice, settings=way_out)
    if context.has(releases.PREFERS_CLANG):
        with context.errors_point_at(path):
            clang = without_links(context, clang)
    return path, clang.replace("\\", "/") if on_windows else clang


def refuse_contradiction(context: Context, switch: Setting[bool]) -> None:
    """The switch calls for another family than `compiler.path`. Only a variable may override it."""
    given = context.assignment(switch)
    if given and not given.variable:
        raise context.refuse(
            keys.COMPILER_PATH,
            f"{switch.key} is {'on' if given.value else 'off'} at {given.source}, but "
            f"compiler.path names {'another compiler' if given.value else 'Clang'}",
            fix="Remove one of the two, or make them agree.",
            settings={switch.key: not given.value},
        )


def without_links(context: Context, path: str) -> str:
    """As upstream resolves it, unless the link leads to a launcher such as ccache.

    A launcher acts as the compiler whose name it is called by, so that name must stay.
    """
    real = context.host.real_path(path)
    if real == path or _is_compiler(context, real) or not _is_compiler(context, path):
        return real
    return path


def _is_compiler(context: Context, path: str) -> bool:
    try:
        return identify_compiler(context.host, path).family is not None
    except InputError:
        return False
