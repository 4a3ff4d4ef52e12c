"""The programs that the build runs beside the compiler, some of them only at its end."""

import os
import re
from collections.abc import Iterator
from functools import partial

import attrs

from tfcfg.base import Code, Finding, Severity, Span, System, Version, listed
from tfcfg.bazel.entries import DEFAULT
from tfcfg.checkout import TOOLS_RC, read_bazel_version
from tfcfg.doctor.build import Build, Change, adding_lines, skipped
from tfcfg.doctor.machine import tools_rc_imports
from tfcfg.host.interpreters import find_headers, find_module, interpreter_version
from tfcfg.host.tools import bazel_version
from tfcfg.knowledge import releases
from tfcfg.knowledge.bazel import HAS_NATIVE_HTTP_ARCHIVE, READS_TOOLS_RC
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.compilers import Family
from tfcfg.knowledge.release_table import BuildTool
from tfcfg.knowledge.trees import PYTHON_PACKAGES
from tfcfg.planning.resolution.toolchains import Toolchain, crosstool_option
from tfcfg.planning.rules.workspace import BAZEL_OUT_OF_RANGE, NO_BAZEL, how_to_get_bazel
from tfcfg.rendering.goals import uses_pywrap
from tfcfg.settings import keys

_PIP_PACKAGE = "tensorflow/tools/pip_package"
_PACKERS = ("build_pip_package.sh", "build_pip_package.py")
_CLEARED_PATH = ("/bin", "/usr/bin", "/usr/local/bin")
_WINDOWS_PACKING_TOOLS = ("unzip", "rsync")
_USUAL_BASH = "C:/msys64/usr/bin/bash.exe"


def programs(build: Build) -> Iterator[Finding]:
    if not build.checkout.is_tensorflow:
        return
    if build.builds_wheel:
        yield from _packing_tools(build)
    if build.host.os == System.WINDOWS:
        return
    runs_patch = '["patch",' in (build.checkout.read("third_party/repo.bzl") or "")
    if runs_patch and not build.host.which("patch"):
        yield build.finding("build-tool-missing", {"tool": "patch"}, severity=Severity.ERROR)
    if (build.checkout.read("configure") or "").partition("\n")[0].endswith("\r"):
        # Only a warning: that script is not run, and only shows how the tree was checked out.
        yield build.finding(
            "script-has-crlf",
            message="this checkout has Windows line ends, which can break its scripts",
            place="configure",
            severity=Severity.WARNING,
        )
    yield from _wrapper_python(build)


def _packing_tools(build: Build) -> Iterator[Finding]:
    packer = "".join(build.checkout.read(f"{_PIP_PACKAGE}/{name}") or "" for name in _PACKERS)
    needs_patchelf = "patchelf" in packer if packer else build.has(releases.PACKS_WITH_PATCHELF)
    # With the pywrap rules there is one library, and the packer returns before it sets any path.
    if uses_pywrap(build.checkout, build.resolved) and (not packer or "if dests:" in packer):
        needs_patchelf = False
    if build.host.os == System.LINUX and needs_patchelf:
        yield from _patchelf(build)
    for tool in _WINDOWS_PACKING_TOOLS if build.host.os == System.WINDOWS else ():
        if f"{tool} -" in packer and not build.host.which(tool):
            # It may yet be in MSYS2, whose PATH is its own.
            yield build.finding("build-tool-missing", {"tool": tool}, severity=Severity.WARNING)


def _patchelf(build: Build) -> Iterator[Finding]:
    rule = build.checkout.read(f"{_PIP_PACKAGE}/utils/tf_wheel.bzl")
    if rule is not None and build.resolved.resources.remote_executor:
        return  # The wheel is packed by an action, on another machine.
    cleared = rule is not None and "use_default_shell_env" not in rule
    standard = any(build.host.which(f"{folder}/patchelf") for folder in _CLEARED_PATH)
    on_path = build.host.which("patchelf")
    if not (on_path or (standard and cleared)):
        yield build.finding("patchelf-missing")
    elif cleared and not standard:
        yield build.finding(
            "patchelf-missing",
            message="patchelf is only on your own PATH, which this release's wheel rule clears",
            place=on_path,
            severity=Severity.WARNING,
        )


def _wrapper_python(build: Build) -> Iterator[Finding]:
    """A Python script stands in for nvcc and hipcc, and runs under whichever Python it names."""
    gpu = build.resolved.compilers.gpu
    if gpu and gpu.family == Family.NVCC and build.toolchain == Toolchain.CUDA:
        name = "crosstool/clang/bin/crosstool_wrapper_driver_is_not_gcc.tpl"
    elif build.toolchain == Toolchain.ROCM:
        name = "crosstool/clang/bin/crosstool_wrapper_driver_rocm.tpl"
    else:
        return
    # Later trees download CUDA's wrapper with rules_ml_toolchain, and keep a copy that is not used.
    path = f"third_party/gpus/{name}"
    script = build.checkout.read(path) or ""
    if not (first_line := re.match(r"#!/usr/bin/env (python3?)\n", script)):
        return
    python = build.survey.program(first_line[1])
    if python is None:
        yield build.finding(
            "build-tool-missing",
            {"tool": first_line[1]},
            message=f"the compiler's wrapper runs `{first_line[1]}`, which is not on PATH",
            place=path,
        )
    elif "\nimport pipes" in script and not find_module(build.host, python, "pipes"):
        yield build.finding("python-too-new", {"module": "pipes"}, place=python)


def bazel(build: Build) -> Iterator[Finding]:
    if not (program := build.resolved.bazel):
        # Planning has reported a named one that is missing.
        if not build.context.peek(keys.BAZEL_PATH):
            yield NO_BAZEL.finding("Bazel is not on PATH", fix=how_to_get_bazel(build.context))
        return
    version, place, label, answer = bazel_version(build.host, program, build.checkout.root)
    if version:
        yield from _compare(build, version, place)
        yield from _unread_configs(build, version)
    elif answer and "requires Bazel" in answer.output:
        yield _mismatch(build, "this Bazel refuses the tree's .bazelversion", place)
    elif answer:
        failed = partial(Code("program-failed").finding, severity=Severity.WARNING)
        report = failed if answer.status else skipped
        yield report(f"cannot tell the version of {program}", evidence=answer.excerpt)
    elif build.checkout.is_tensorflow and re.match(r"latest|rolling|last_", label or ""):
        message = f"Bazelisk will fetch the {label} Bazel, too new for TensorFlow {build.release}"
        yield _mismatch(build, message, place)
    else:
        yield skipped(
            f"Bazel's version is not checked: Bazelisk would have to look up {label}", place=place
        )


def _compare(build: Build, version: Version, place: str | None) -> Iterator[Finding]:
    """With the tree's own version, then the tested ones."""
    pinned = read_bazel_version(build.checkout.root)
    good = [Span(str(pinned), str(pinned))] if pinned else []
    if build.tested and build.tested.build_tool == BuildTool.BAZEL:
        good.append(build.tested.build_tool_versions)
    if not good or any(span.covers(version) for span in good):
        return
    message = f"this tree is built with Bazel {good[0]}, and this is {version}"
    if _is_known_to_fail(build, version, good):
        yield _mismatch(build, message, place)
    else:
        fix = f"It may well work. If not, use Bazel {good[0].last}."
        yield Code("untested-version").finding(message, fix=fix, place=place)


def _unread_configs(build: Build, version: Version) -> Iterator[Finding]:
    """Up to 1.12.0 the tree's options are in a file that only an old Bazel reads unasked."""
    if READS_TOOLS_RC.covers(version) or not build.has(releases.CONFIGS_IN_TOOLS_RC):
        return
    if tools_rc_imports(build) == 0:
        line = f"import %workspace%/{TOOLS_RC}"
        yield BAZEL_OUT_OF_RANGE.finding(
            f"Bazel {version} does not read {TOOLS_RC}, which holds this tree's configs",
            fix=f"Use Bazel {READS_TOOLS_RC.last}, or put this line first in .bazelrc: {line}",
            place=TOOLS_RC,
            settings=adding_lines(line),
        )


def _is_known_to_fail(build: Build, version: Version, good: list[Span]) -> bool:
    if not build.checkout.is_tensorflow:
        return False
    accepted = releases.look_up(build.release, releases.BAZEL_VERSIONS)
    if accepted == releases.ALL:
        # Each major version removes options and rules that the tree's rc file and WORKSPACE use.
        return all(version.major != Version.parse(span.last).major for span in good)
    if build.has(releases.USES_NATIVE_HTTP_ARCHIVE):
        accepted = accepted._replace(last=HAS_NATIVE_HTTP_ARCHIVE.last)
    elif build.context.peek(keys.BAZEL_IGNORE_MAX_VERSION):
        accepted = Span(accepted.first)
    return not accepted.covers(version)


def _mismatch(build: Build, message: str, place: str | None) -> Finding:
    return BAZEL_OUT_OF_RANGE.finding(message, fix=how_to_get_bazel(build.context), place=place)


def python(build: Build) -> Iterator[Finding]:
    chosen = build.resolved.python
    if not (chosen.path and chosen.version and build.checkout.is_tensorflow):
        return
    version, locks = Version.parse(chosen.version.value), build.checkout.python_locks()
    is_downloaded = build.has(releases.HERMETIC_PYTHON)
    lacks_lock = locks and version not in locks and not build.variable("HERMETIC_REQUIREMENTS_LOCK")
    if is_downloaded and lacks_lock:  # The workspace loads that lock for every product.
        yield build.finding(
            "hermetic-python-unsupported",
            {"version": version, "supported": listed(locks)},
            place=build.context.place(keys.PYTHON_VERSION),
            settings=_nearest(version, locks),
        )
    elif build.builds_wheel:
        yield from _untested_python(build, version)
        if not is_downloaded:
            yield from _missing_packages(build, chosen.path.value)
        elif not chosen.version.is_chosen and chosen.version.source != DEFAULT:
            yield from _other_python(build, version, chosen.path.value)
    elif not is_downloaded and _registers_python_toolchain(build):
        yield from _missing_packages(build, chosen.path.value)


def _registers_python_toolchain(build: Build) -> bool:
    """Bazel then sets that Python up for every product, which fails without NumPy."""
    texts = (build.checkout.read(f"tensorflow/workspace{part}.bzl") for part in ("", "1"))
    return any("@local_config_python//:py_toolchain" in (text or "") for text in texts)


def _other_python(build: Build, version: Version, interpreter: str) -> Iterator[Finding]:
    """An rc file or the shell has chosen the version, where the settings have not."""
    if version != (own := interpreter_version(build.host, interpreter).series):
        yield build.finding(
            "wheel-wrong-python",
            message=f"the wheel would be for Python {version}, and your interpreter is {own}",
            place=interpreter,
            severity=Severity.WARNING,
            settings={keys.PYTHON_VERSION.key: str(own)},
        )


def _untested_python(build: Build, version: Version) -> Iterator[Finding]:
    if build.tested and not build.tested.has_python(version):
        is_downloaded = build.has(releases.HERMETIC_PYTHON)
        setting = keys.PYTHON_VERSION if is_downloaded else keys.PYTHON_PATH
        finding = build.tested.untested(
            str(version),
            f"Python {build.tested.python_versions}",
            fix=f"choose one of those with `{setting.key}`.",
            place=build.context.place(setting),
        )
        tested = list(filter(build.tested.has_python, build.checkout.python_locks()))
        yield attrs.evolve(finding, settings=_nearest(version, tested) if is_downloaded else {})


def _nearest(version: Version, offered: list[Version]) -> Change:
    """The newest that is older than this version, or else the oldest."""
    older = [each for each in offered if each < version]
    return {keys.PYTHON_VERSION.key: str(max(older) if older else min(offered))} if offered else {}


def _missing_packages(build: Build, python: str) -> Iterator[Finding]:
    needed, missing = ["numpy"], []
    if build.builds_wheel:
        needed = [name for name, span in PYTHON_PACKAGES.items() if build.has(span)]
        headers = find_headers(build.host, python)
        if not (headers and build.host.exists(f"{headers}/Python.h")):
            missing.append("its headers (python3-dev)")
    # The build searches these folders too.
    folders = filter(None, map(build.variable, ("PYTHONPATH", "PYTHON_LIB_PATH")))
    host = build.host.with_environ({**build.host.environ, "PYTHONPATH": os.pathsep.join(folders)})
    missing += [name for name in needed if not find_module(host, python, name)]
    if missing:
        yield build.finding("python-package-missing", {"package": listed(missing)}, place=python)


def windows(build: Build) -> Iterator[Finding]:
    """Not finding a program is only a warning, since Bazel also asks the registry."""
    if build.host.os == System.WINDOWS:
        yield from (*_visual_cpp(build), *_clang_cl(build), *_bash(build))


def _visual_cpp(build: Build) -> Iterator[Finding]:
    """Clang builds need it too, for its headers and linker."""
    compiler = build.tested.compiler if build.tested else ""
    year = f" {compiler.split()[-1]}" if compiler.startswith("MSVC ") else ""
    fix = f"Install Visual Studio{year} with its C++ workload, and set BAZEL_VC to its VC folder."
    for name in ("BAZEL_VC", "BAZEL_VS"):
        if folder := build.variable(name):
            if not build.host.is_dir(folder):
                message = f"{name} names {folder}, and there is no such folder"
                yield problem("msvc-not-found").code.finding(message, fix=fix, place=f"${name}")
            return
    if not _is_installed(build, "Microsoft Visual Studio/*/*/VC", "Microsoft Visual Studio */VC"):
        message = "Visual C++ is not in its usual place, and BAZEL_VC is not set"
        yield problem("msvc-not-found").code.finding(message, fix=fix, severity=Severity.WARNING)


def _clang_cl(build: Build) -> Iterator[Finding]:
    compiler = build.resolved.compilers.target
    if compiler.family != Family.CLANG or compiler.path:
        return
    if folder := build.variable("BAZEL_LLVM"):
        message = f"BAZEL_LLVM names {folder}, which has no bin/clang-cl"
        yield build.finding("clang-cl-not-found", message=message, severity=Severity.WARNING)
    elif not (build.host.which("clang-cl") or _is_installed(build, "LLVM/bin/clang-cl.exe")):
        yield build.finding("clang-cl-not-found", place=compiler.source, severity=Severity.WARNING)


def _bash(build: Build) -> Iterator[Finding]:
    if not build.sources.is_tensorflow or build.effect.last("shell_executable"):
        return
    not_found = partial(build.finding, "windows-bash-not-found")
    on_path = build.host.which("bash")
    if named := build.variable("BAZEL_SH"):
        if not build.host.exists(named):
            yield not_found(message=f"there is no program {named}", place="$BAZEL_SH")
    elif not (build.host.exists(_USUAL_BASH) or (on_path and "system32" not in on_path.lower())):
        message = "MSYS2's Bash is not on PATH or in its usual place, and BAZEL_SH is not set"
        yield not_found(message=message, severity=Severity.WARNING)


def _is_installed(build: Build, *patterns: str) -> bool:
    folders = filter(None, map(build.host.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)")))
    return any(build.host.glob(folder, pattern) for folder in folders for pattern in patterns)


def xcode(build: Build) -> Iterator[Finding]:
    if build.host.os != System.MACOS:
        return
    selector = build.host.which("xcode-select")
    if not selector:
        yield skipped("Xcode is not checked: xcode-select is not on PATH")
        return
    answer = build.host.run([selector, "--print-path"])
    selected = answer.stdout.strip() if not answer.status else ""
    folder = build.variable("DEVELOPER_DIR") or selected
    if not folder:
        message = "neither Xcode nor Apple's command line tools are installed"
        yield build.finding("xcode-not-selected", message=message, evidence=answer.excerpt)
    elif folder != selected and not build.host.is_dir(folder):
        option = build.effect.repository_option("DEVELOPER_DIR")
        line = f'build --action_env=DEVELOPER_DIR="{selected}"'
        yield problem("xcode-not-selected").code.finding(
            f"{option.origin if option else 'DEVELOPER_DIR'} looks for Xcode in {folder}, and "
            "there is no such folder",
            fix="Install Xcode there, or set DEVELOPER_DIR to what `xcode-select -p` prints.",
            place=option.place if option else "$DEVELOPER_DIR",
            settings=adding_lines(line) if selected else {},
        )
    else:
        yield from _developer_tools(build, folder)


def _developer_tools(build: Build, folder: str) -> Iterator[Finding]:
    host = build.host.with_environ({**build.host.environ, "DEVELOPER_DIR": folder})
    not_selected = partial(build.finding, "xcode-not-selected", place=folder)
    xcrun, xcodebuild = host.which("xcrun"), host.which("xcodebuild")
    if xcrun and (sdk := host.run([xcrun, "--sdk", "macosx", "--show-sdk-version"])).status:
        needs_licence = "license" in sdk.output
        message = "Xcode's licence is not accepted" if needs_licence else "xcrun finds no macOS SDK"
        yield not_selected(message=message, evidence=sdk.excerpt)
        return
    if xcodebuild and Version.search(host.run([xcodebuild, "-version"]).stdout, after="Xcode "):
        return
    # The command line tools are enough for Bazel's plain toolchain, and some versions of Apple's.
    crosstool = crosstool_option(build.effect)
    is_for_ios = build.effect.value("apple_platform_type") == "ios"
    if is_for_ios or (crosstool and "apple" in crosstool.value) or build.effect.value("cpu"):
        message = "only the command line tools are selected, and this toolchain looks for Xcode"
        yield not_selected(message=message, severity=None if is_for_ios else Severity.WARNING)
