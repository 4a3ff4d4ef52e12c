"""The Windows CMake build: what `tfcfg cmake` refuses, and the tools on the machine."""

import ntpath
import os
from collections.abc import Iterator
from pathlib import Path

from tfcfg.base import Code, Finding, InputError, Severity, System, Version, errors_in
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.checkout import read_checkout, read_release
from tfcfg.cmake import CMakePlan, make_cmake_plan
from tfcfg.cmake.context import builds_here, generator_of, read_project
from tfcfg.host import Host
from tfcfg.host.gpus import library_version_in
from tfcfg.host.interpreters import find_module, interpreter_version
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.cmake import TESTED
from tfcfg.knowledge.release_table import BuildTool, Tested, tested_with
from tfcfg.settings import Settings
from tfcfg.settings.layers import checked
from tfcfg.source import CHECKOUT

_TESTED_SWIG = Version.parse("3.0.10")  # From the README of tensorflow/contrib/cmake.
_PROGRAMS = {"cmake": "configure.bat runs it", "git": "the build clones its dependencies with it"}


def takes_cmake_route(root: Path, settings: Settings) -> bool:
    """True before 1.10, where it is the only choice, and for 1.10 with a `cmake.*` setting."""
    release = read_release(root) or read_release(root / CHECKOUT)
    if release is None or not TESTED.covers(release):
        return False
    keys = (item.key for item in settings.assignments if item.is_for(release))
    return releases.OLDER_THAN_TFCFG.covers(release) or any(k.startswith("cmake.") for k in keys)


def check_cmake_route(
    workspace: str | os.PathLike[str], settings: Settings, host: Host
) -> list[Finding]:
    """What would break the CMake build. Only settings that cannot be read raise InputError."""
    checkout = read_checkout(workspace, checked(settings), host)
    tested = tested_with(checkout.release, System.WINDOWS)
    if tested and tested.build_tool != BuildTool.CMAKE:
        tested = None
    try:
        plan = make_cmake_plan(workspace, settings, host=host)
    except InputError as error:
        findings, gpu = list(error.findings), True
    else:
        findings = [*plan.findings, *_MachineChecks(plan, host, tested).findings()]
        gpu = plan.choices.cuda is not None
    if tested and errors_in(findings):
        findings.append(tested.note(gpu=gpu))
    return list(redacted_findings(findings))


class _MachineChecks:
    def __init__(self, plan: CMakePlan, host: Host, tested: Tested | None) -> None:
        self.plan = plan
        self.chosen = plan.choices
        self.host = host
        self.tested = tested
        self.builds_here = builds_here(host)

    def findings(self) -> Iterator[Finding]:
        checks = [self._chosen_versions]
        if self.host.os == System.WINDOWS:
            checks += [self._programs, self._cmake, self._swig, self._python, self._dlls]
        if self.builds_here:
            checks += [self._python_files, self._cuda_files]
        else:
            yield Code("not-the-windows-machine").finding(
                "Visual Studio and the Windows paths in the settings cannot be checked from here"
            )
        for check in checks:
            try:
                yield from check()
            except InputError as error:
                yield from error.findings

    def _chosen_versions(self) -> Iterator[Finding]:
        if not self.tested:
            return
        year = self.chosen.visual_studio.year
        if year not in self.tested.compiler:
            fix = "install that, and name it in cmake.visual_studio."
            yield self.tested.untested(f"Visual Studio {year}", self.tested.compiler, fix=fix)
        # Where the release hard-codes these, the plan has already refused any other.
        chosen = {entry.name: entry.value for entry in self.plan.entries}
        for name, key, known in (
            ("CUDA", "cuda.version", self.tested.cuda),
            ("cuDNN", "cuda.cudnn_version", self.tested.cudnn),
        ):
            used = chosen.get(f"tensorflow_{name.upper()}_VERSION")
            if used and known and Version.parse(used).series != known.series:
                fix = f"set {key} to {known}."
                yield self.tested.untested(f"{name} {used}", f"{name} {known}", fix=fix)

    def _programs(self) -> Iterator[Finding]:
        for name, reason in _PROGRAMS.items():
            if not self.host.which(name):
                yield problem("build-tool-missing").code.finding(
                    f"{name} is not on PATH, and {reason}",
                    fix="Install it, or add its folder to PATH.",
                    severity=None if self.builds_here else Severity.WARNING,
                )

    def _cmake(self) -> Iterator[Finding]:
        if not (cmake := self.host.which("cmake")):
            return
        version = Version.search(self.host.run([cmake, "--version"]).checked().stdout)
        oldest = read_project(self.plan.checkout).oldest_cmake
        generator = generator_of(self.chosen.visual_studio.year)
        if version and oldest and version < oldest:
            yield Code("cmake-cannot-build").finding(
                f"the tree needs CMake {oldest} or later, and {cmake} is {version}",
                fix="Put a newer CMake 3 first on PATH.",
            )
        elif self.builds_here and generator not in self.host.run([cmake, "--help"]).stdout:
            yield problem("msvc-not-found").code.finding(
                f"CMake {version} has no generator for {generator}",
                fix="Put a CMake that has it first on PATH. CMake 3.31 has those of 2015 to 2022.",
            )
        elif version and self.tested:
            known = self.tested.build_tool_versions
            # Any 3.x keeps the old policies, and 4 refuses projects that ask for less than 3.5.
            if version.major != Version.parse(known.first).major:
                fix = "put a CMake 3 first on PATH."
                yield self.tested.untested(f"CMake {version}", f"CMake {known}", fix=fix)

    def _swig(self) -> Iterator[Finding]:
        swig = self.chosen.products.python_bindings and self.host.which(self.chosen.swig or "swig")
        if swig and self.tested:
            answer = self.host.run([swig, "-version"]).checked().output
            version = Version.search(answer, after="SWIG Version ")
            if version and version.major != _TESTED_SWIG.major:
                fix = "name a SWIG 3 in cmake.swig."
                yield self.tested.untested(f"SWIG {version}", f"SWIG {_TESTED_SWIG}", fix=fix)

    def _python(self) -> Iterator[Finding]:
        python = self.host.which(self.chosen.python.path or "python")
        if python and self.tested:
            version = interpreter_version(self.host, python)
            if not self.tested.has_python(version):
                known = f"Python {self.tested.python_versions}"
                fix = "name such a Python in python.path."
                yield self.tested.untested(f"Python {version}", known, fix=fix)

    def _python_files(self) -> Iterator[Finding]:
        python = self.chosen.python
        if not (python.path and python.library):
            return
        if not find_module(self.host, python.path, "numpy"):
            yield problem("python-package-missing").finding({"package": "numpy"})
        for path in (python.library, f"{python.headers}/Python.h"):
            if not self.host.exists(path):
                yield problem("python-package-missing").code.finding(
                    f"the bindings need {path}, which does not exist",
                    fix="Set cmake.python_library and cmake.python_headers to where they are.",
                )

    def _cuda_files(self) -> Iterator[Finding]:
        if not (cuda := self.chosen.cuda):
            return
        toolkit, cudnn = cuda.path, cuda.cudnn_path
        header = f"{cudnn}/include/cudnn.h"
        for path in (f"{toolkit}/bin/nvcc.exe", header, f"{cudnn}/lib/x64/cudnn.lib"):
            if not self.host.exists(path):
                yield problem("cuda-component-not-found").code.finding(
                    f"the build needs {path}, which does not exist",
                    fix="Set cuda.path and cuda.cudnn_path to the folders that hold `include`.",
                )
        installed = Version.search(self.host.read_text(f"{toolkit}/version.txt") or "")
        if installed and str(installed.series) != cuda.version:
            yield problem("cuda-component-not-found").code.finding(
                f"{toolkit} holds CUDA {installed}, and the build is for {cuda.version}",
                fix=f"Install CUDA {cuda.version}, and name it in cuda.path.",
            )
        found = library_version_in(self.host.read_text(header) or "", "CUDNN")
        if found and (wanted := cuda.cudnn_version) and str(found.major) != wanted:
            yield problem("cuda-dll-missing").code.finding(
                f"{cudnn} holds cuDNN {found[0]}, and the result would load cudnn64_{wanted}.dll",
                fix=f"Unpack cuDNN {wanted}, and name it in cuda.cudnn_path.",
            )

    def _dlls(self) -> Iterator[Finding]:
        if not (cuda := self.chosen.cuda):
            return
        separator = ntpath.pathsep if self.builds_here else os.pathsep
        folders = [entry.strip('"') for entry in self.host.environ.get("PATH", "").split(separator)]
        for stem, version in (("cudart", cuda.version), ("cudnn", cuda.cudnn_version)):
            if version:
                library = f"{stem}64_{version.replace('.', '')}.dll"
                if not any(self.host.exists(f"{folder}/{library}") for folder in folders):
                    yield problem("cuda-dll-missing").code.finding(
                        f"{library} is not on PATH, and what is built will not load without it",
                        fix="Add the `bin` folder that holds it to PATH.",
                        severity=Severity.WARNING,
                    )
