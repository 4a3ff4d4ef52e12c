"""Workspaces that build against TensorFlow, and what an installed TensorFlow asks of them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tfcfg.base import Code
from tfcfg.base.writer import File, Symlink, with_lines
from tfcfg.bazel.entries import Flag
from tfcfg.checkout import JSON_NAME
from tfcfg.host.installation import Installation, is_environment
from tfcfg.knowledge import macros
from tfcfg.planning.context import Context, Outcome
from tfcfg.planning.effect import Effect
from tfcfg.planning.rules.dependency import offer_options
from tfcfg.settings import keys


def downstream(context: Context) -> Iterator[Outcome]:
    """Comes before the other rules, so that their options win over the ones it carries."""
    checkout = context.checkout
    if not context.enabled(keys.STARLARK) and checkout.read(JSON_NAME) is not None:
        yield Code("starlark-is-off").lost_choice(
            "tf_configure.json is left as it is, so the macros may follow an older plan"
        )
    if checkout.installed:
        yield from _match_installed(context, checkout.installed)
    elif checkout.dependency:
        yield from offer_options(context, checkout.dependency)


def optimise(context: Context, effect: Effect) -> Iterator[Flag]:
    """Only under --config=opt, since that mode turns off the assertions in the user's tests."""
    if not (context.checkout.is_tensorflow or effect.last("compilation_mode")):
        why = context.because("Optimises the code, as TensorFlow's own build does.")
        yield why.flag("--compilation_mode=opt", config="opt")


def _match_installed(context: Context, installed: Installation) -> Iterator[Outcome]:
    where = context.get(keys.DOWNSTREAM_INSTALLED) or installed.package
    yield from _cxx_flags(context, installed)
    if installed.python:
        where = context.host.which(installed.python) or where
        why = context.because(
            "Makes py_test and py_binary use --python_path, up to Bazel 7.",
            keys.DOWNSTREAM_INSTALLED,
        )
        yield why.flag("--incompatible_use_python_toolchains=false")
    hidden = _environment(context, Path(where), Path(installed.package))
    if context.enabled(keys.STARLARK):
        yield from _tell_macros(context, where, installed.package)
        hidden.append(Path(macros.LOCAL_FOLDER))
    yield from _hide_from_bazel(context, hidden)
    yield from _kernels(context)


def _cxx_flags(context: Context, installed: Installation) -> Iterator[Flag]:
    """For tools too: the cc macros reach those, and what they link with has to agree."""
    chosen, abi = context.get(keys.CXX11_ABI), installed.cxx11_abi
    if chosen is not None and abi is not None and chosen != abi:
        raise context.refuse(
            keys.CXX11_ABI,
            f"the installed TensorFlow has C++ ABI {int(abi)}, "
            f"and cannot load code that is built with {int(chosen)}",
            fix="Remove cxx11_abi, or install a TensorFlow with that ABI.",
        )
    if chosen is not None:  # The setting's own rule writes the flag.
        installed = installed._replace(cxx11_abi=None)
    for option, reason in installed.cxx_flags.items():
        why = context.because(reason, keys.DOWNSTREAM_INSTALLED)
        yield from (why.flag(f"--{name}={option}") for name in ("cxxopt", "host_cxxopt"))


def _kernels(context: Context) -> Iterator[Outcome]:
    """The settings count with CUDA off too, since Bazel's command line can turn it on."""
    is_enabled = context.enabled(keys.CUDA_ENABLED)
    if not context.enabled(keys.STARLARK):
        if is_enabled:
            raise Code("bad-value").error(
                "against an installed TensorFlow only the Starlark macros compile CUDA kernels",
                fix="Set `starlark: true`, and give the kernels to tfcfg_op_library as cuda_srcs.",
                place=context.place(keys.CUDA_ENABLED),
                settings={keys.STARLARK.key: True},
            )
        return
    context.get(keys.CUDA_CAPABILITIES)
    if toolkit := context.get(keys.CUDA_PATH):
        why = context.because("The nvcc that compiles CUDA kernels.", keys.CUDA_PATH)
        yield why.flag(f"--repo_env={macros.NVCC_VARIABLE}={toolkit}/bin/nvcc", command="common")
    if context.get(keys.CUDA_HOST_COMPILER):
        why = context.because("The compiler that nvcc uses for host code.", keys.CUDA_HOST_COMPILER)
        assignment = (
            f"{macros.NVCC_HOST_COMPILER_VARIABLE}={context.program(keys.CUDA_HOST_COMPILER)}"
        )
        yield why.flag(f"--repo_env={assignment}", command="common")


def _tell_macros(context: Context, where: str, package: str) -> Iterator[Outcome]:
    why = context.because(
        "Where the macros find the installed TensorFlow.", keys.DOWNSTREAM_INSTALLED
    )
    # `bazel query` reads no `build` line, and would fetch the repository with another value.
    yield why.flag(f"--repo_env={macros.INSTALLED_VARIABLE}={where}", command="common")
    folder = context.checkout.root / macros.LOCAL_FOLDER
    yield File(folder / ".gitignore", "# `tfcfg write` makes this folder on each machine.\n*\n")
    yield Symlink(context.checkout.root / macros.PACKAGE_LINK, package)


def _environment(context: Context, where: Path, package: Path) -> list[Path]:
    """The folder inside the workspace that holds the installed TensorFlow, if there is one."""
    root = context.checkout.root
    inside = [
        folder
        for folder in (where, *where.parents, *package.parents)
        if folder != root and folder.is_relative_to(root)
    ]
    for folder in inside:
        if is_environment(context.host, str(folder)):
            return [folder.relative_to(root)]
    return [package.relative_to(root)] if package.is_relative_to(root) else []


def _hide_from_bazel(context: Context, folders: Sequence[Path]) -> Iterator[File]:
    """`//...` would load the BUILD files that lie among TensorFlow's headers, and fail."""
    text = context.checkout.read(".bazelignore") or ""
    ignored = [line for line in text.splitlines() if line]
    missing = [folder for folder in folders if not any(map(folder.is_relative_to, ignored))]
    if missing:
        lines = map(Path.as_posix, missing)
        yield File(context.checkout.root / ".bazelignore", with_lines(text, *lines))
