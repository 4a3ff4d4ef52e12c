"""Using a build as its user would: installed or linked, and made to compute x * w + x.

A failure counts against the build only if nothing else explains it. So a control, which does the
same without TensorFlow, must pass first, and the causes that lie in this machine are told apart.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import attrs
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from tfcfg.base import Code, Finding, InputError, System, Version, listed
from tfcfg.cpu import FEATURES, Target
from tfcfg.cpu.compilers import demands
from tfcfg.host import Completed, Host
from tfcfg.host.interpreters import describe_interpreter
from tfcfg.host.tools import identify_compiler
from tfcfg.knowledge.products import Product
from tfcfg.knowledge.release_table import runtime_pins
from tfcfg.planning.effect import Effect
from tfcfg.planning.plan import Plan
from tfcfg.verify.fact import Fact, Facts, version_in
from tfcfg.verify.images import DamagedError
from tfcfg.verify.package import Library, read_library
from tfcfg.verify.sources import Source, is_framework, is_library, link_name
from tfcfg.verify.targets import GPU, PROGRAMS, TRIALS, Machine, is_for, machines_for

TIME_LIMIT = 1800
"""Seconds, for each step."""

_ANSWER = "20 24 46 54"
_HINT = "`tfcfg diagnose` explains many such messages."
_TELLING_LINE = re.compile(r"(?i)error|undefined|illegal|signal|compiled to use|check failed")
_LOADER_REFUSES = r"ImportError: .*(undefined symbol|cannot open shared object)"
# These would make Python import from elsewhere, or pip install elsewhere.
_DIVERSIONS = ("PYTHONPATH", "PYTHONHOME", "PYTHONWARNINGS", "PIP_PREFIX", "PIP_ROOT")
_INCLUDE_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_LOADER_PATHS = {
    System.LINUX: "LD_LIBRARY_PATH",
    System.MACOS: "DYLD_LIBRARY_PATH",
    System.WINDOWS: "PATH",
}
# The options of the build that code which links with it must share.
_SHARED_OPTIONS = r"-stdlib=|-f(no-)?(sanitize|rtti)|--(sysroot|gcc-toolchain|target)=|-[DU]\w"
# Those that lead to the system's libraries and their headers, which are not delivered.
_LIBRARY_SEARCH = r"(-L|-Wl,-rpath(-link)?[,=])/"
_HEADER_SEARCH = r"(-I|-isystem|-idirafter)/"
# The libraries whose functions TensorFlow's C++ headers call.
_CALLED_BY_HEADERS = re.compile(r"lib(absl_\w+|protobuf|nsync\w*)\.")


class _Api(NamedTuple):
    """A way to use a library. programs/trials.yaml explains the fields."""

    name: str
    product: str
    program: str
    libraries: list[str]
    headers: list[str]


class _Program(NamedTuple):
    argv: Sequence[str]
    """The model, or else the device, follows these words."""
    control: Sequence[str]
    environ: Mapping[str, str]
    doubt: _NotRunError | None = None
    """What to say in place of a failure, if its dependencies or its compiler may be the cause."""
    doubted: Sequence[int] = (1,)
    """The exit statuses that such a cause gives."""
    model: str | None = None


class _TrialError(Exception):
    """The end of a trial. Its text follows the name of the trial in a message."""

    def __init__(self, reason: str, done: Completed | None = None, *, fix: str = "") -> None:
        super().__init__(reason)
        lines = dict.fromkeys(done.output.splitlines() if done else ())
        telling = [line[:300] for line in lines if _TELLING_LINE.search(line)]
        # TensorFlow logs harmless errors first; a compiler's first error is the one that matters.
        is_compiler = done and done.argv[-1].startswith(("-o", "/Fe"))
        self.evidence = "\n".join(telling[:4] if is_compiler else telling[-4:])
        self.evidence = self.evidence or (done and done.excerpt) or ""
        self.fix = fix


class _NotRunError(_TrialError):
    """The cause lies in this machine, and says nothing about the build."""


@attrs.define
class Trial:
    """The runs of one wheel or folder of libraries."""

    source: Source
    main: Library
    facts: Facts
    host: Host
    plan: Plan | None
    targets: Sequence[Target]
    python: str | None
    products: Sequence[Product]
    """Those that must be there. If there are none, whichever are there."""
    ops: Sequence[str] = ()
    """In a wheel of custom ops, the names of the libraries to load."""
    findings: list[Finding] = attrs.Factory(list)
    _outcomes: dict[str, str] = attrs.Factory(dict)
    _scratch: Path = Path()

    def run(self) -> Facts:
        """The facts, with what was and was not run."""
        with TemporaryDirectory(prefix="tfcfg-", ignore_cleanup_errors=True) as folder:
            self._scratch = Path(folder)
            (self._scratch / "empty").mkdir()
            for name, prepare in self._ways_to_use():
                try:
                    self._check_system()
                    self._run_everywhere(name, prepare())
                except _TrialError as error:
                    self._record(name, error)
                except (InputError, OSError) as error:
                    reason = error.findings[0].message if isinstance(error, InputError) else error
                    self._record(name, _NotRunError(str(reason)))
        passed = [name for name, outcome in self._outcomes.items() if outcome == "passed"]
        if passed:
            self.findings.append(
                Code("ran").finding(f"the right answer came from {listed(passed)}")
            )
        if any(finding.code == "run-failed" for finding in self.findings):
            verdict = "failed"
        else:
            verdict = {0: "not run", len(self._outcomes): "passed"}.get(len(passed), "partly")
        evidence = f"{len(passed)} of {len(self._outcomes)} runs gave the right answer"
        runs = [f"{name}: {outcome}" for name, outcome in self._outcomes.items()]
        return attrs.evolve(self.facts, run=Fact(verdict, evidence), runs=Fact(runs, evidence))

    def _check_system(self) -> None:
        if self.source.kind == "wheel":
            self._check_tags()
        # Android's libraries are ELF too, and need its own C library by this name.
        system = "Android" if "libc.so" in self.main.links else self.main.os
        if system != self.host.os:
            raise _NotRunError(f"it is for {system}, not this system")
        if system != System.LINUX and not is_for(self.facts, self.host.arch):
            raise _NotRunError(f"it is for {self.main.arch}, not this processor")

    def _ways_to_use(self) -> list[tuple[str, Callable[[], _Program]]]:
        if (lib := self.source.lib) is None:
            return [("the Python package", self._installed)]
        present = {link_name(member.name) for member in self.source.members}
        apis = [_Api(**api) for api in TRIALS["apis"] if present.intersection(api["libraries"])]
        if self.products:
            apis = [api for api in apis if api.product in self.products]
        elif "tensorflow_cc" in present:  # It serves two APIs, and may have the headers of one.
            apis = [api for api in apis if _header(api, lib)] or apis
        ways: dict[str, Callable[[], _Program]] = {
            api.name: partial(self._linked, api, lib) for api in apis
        }
        for product in self.products:
            if all(api.product != product for api in apis):
                ways[f"the product {product}"] = self._nothing_to_link
        return list(ways.items()) or [("the library", self._nothing_to_link)]

    def _nothing_to_link(self) -> _Program:
        raise (_TrialError if self.products else _NotRunError)(
            "no library that a program would link is there",
            fix="Give the wheel, or the folder with lib/ and include/.",
        )

    def _run_everywhere(self, name: str, program: _Program) -> None:
        for machine in machines_for(self.facts, self.targets, self._planned_features(), self.host):
            is_needless = self._outcomes.get(f"{name} on this machine") == "passed"
            if (machine.is_fallback and is_needless) or (machine.device == GPU and program.model):
                continue
            try:
                self._run_on(machine, program)
                self._outcomes[f"{name} {machine.name}"] = "passed"
            except _TrialError as error:
                self._record(f"{name} {machine.name}", error)
                if not isinstance(error, _NotRunError):
                    return

    def _planned_features(self) -> Iterable[str]:
        """What the plan lets the build use. A flag whose effect is unknown stands for itself."""
        if not (cpu := self.plan.resolved.cpu if self.plan else None):
            return ()
        if cpu.features is not None or cpu.arch not in FEATURES:
            return cpu.features or ()
        asked = demands(cpu.machine_flags, cpu.arch, None, self.host)
        return [name for flag, on in asked.items() for name in ([flag] if on is None else on)]

    def _run_on(self, machine: Machine, program: _Program) -> None:
        if machine.obstacle:
            raise _NotRunError(machine.obstacle, fix=machine.advice)
        environ = {**program.environ, **TRIALS["environment"]}
        if machine.device != GPU:
            environ["CUDA_VISIBLE_DEVICES"] = "-1"
        argv = [*machine.emulator, *program.argv, program.model or machine.device]
        done = self._execute(argv, environ)
        answers = set(re.findall(r"(?m)^answer: (.*?)\s*$", done.stdout))
        if not done.status and answers == {_ANSWER}:
            return
        if machine.device == GPU and "Cannot assign a device" in done.output:
            fix = "Check that NVIDIA's driver, CUDA and cuDNN are installed, in fitting versions."
            raise _NotRunError("TensorFlow cannot use this machine's GPU", done, fix=fix)
        # These two statuses come from the program and the loader, and never from an instruction.
        if (lacking := machine.lacking(done.stderr)) and done.status not in (1, 127):
            raise _NotRunError(
                f"that processor may lack {listed(lacking)}", done, fix=machine.advice
            )
        if (control := self._execute([*machine.emulator, *program.control], environ)).status:
            raise _NotRunError("a program without TensorFlow fails there too", control)
        is_doubted = done.status in program.doubted and not re.search(_LOADER_REFUSES, done.output)
        if program.doubt and is_doubted:
            raise program.doubt
        if done.status:
            raise self._blamed(_ending(done.status), done)
        raise _TrialError(f"it computed {listed(sorted(answers) or ['nothing'])}, not {_ANSWER}")

    def _record(self, name: str, error: _TrialError) -> None:
        if isinstance(error, _NotRunError):
            self._outcomes[name] = f"not run, because {error}"
            code, message, fix = Code("not-run"), f"{name} was not run: {error}", error.fix
        else:
            self._outcomes[name] = f"failed, because {error}"
            code, message, fix = Code("run-failed"), f"{name} fails: {error}", error.fix or _HINT
        self.findings.append(code.finding(message, fix=fix, evidence=error.evidence or None))

    def _blamed(self, reason: str, done: Completed) -> _TrialError:
        """The error for a step that failed, which is the build's unless the output says not."""
        causes = dict(TRIALS["not_the_builds_fault"])
        for library in self.facts.cuda_libraries.value or ():
            missing = rf"(Error|libraries|warning): {re.escape(library)}[:,]|Error: DLL load failed"
            causes[f"{library} is not installed"] = missing
        for cause, pattern in causes.items():
            if re.search(pattern, done.output):
                return _NotRunError(cause, done)
        return _TrialError(reason, done)

    def _execute(self, argv: Sequence[str], environ: Mapping[str, str]) -> Completed:
        host = self.host.with_environ(environ)
        try:
            done = host.run(argv, cwd=str(self._scratch / "empty"), limit=TIME_LIMIT)
        except InputError as error:
            raise _NotRunError(error.findings[0].message) from None
        if done.status == -9:
            raise _NotRunError("the system killed it, most likely for lack of memory", done)
        return done

    def _environ(self, *folders: Path) -> dict[str, str]:
        """This machine's, with the libraries that the settings lead to, after these folders."""
        environ = {k: v for k, v in self.host.environ.items() if k not in _DIVERSIONS}
        name = _LOADER_PATHS[self.host.os]
        planned = self.plan.resolved.variables.get(name) if self.plan else None
        if paths := [str(path) for path in (*folders, planned, environ.get(name)) if path]:
            environ[name] = os.pathsep.join(paths)
        return environ

    def _downloaded(self, pattern: str) -> list[str]:
        """The programs among what Bazel downloaded for the build."""
        if not self.plan or not (link := self.plan.checkout.root / "bazel-out").exists():
            return []
        output_base = link.resolve().parent.parent.parent
        return self.host.glob(str(output_base), f"external/{pattern}")

    def _installed(self) -> _Program:
        """The package in a virtual environment of its own."""
        if not is_for(self.facts, self.host.arch):
            raise _NotRunError(f"it needs a Python for {self.facts.arch.value}")
        home, environ, doubt = self._scratch / "environment", self._environ(), None
        base = self._make_environment(home, environ)
        python = str(home / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
        if self.source.site:
            doubt = _NotRunError("it does not import, and its dependencies may be the cause")
        else:
            doubt = self._install(python, environ)
        if doubt:
            # The interpreter's own packages stand in, which is all that there is offline.
            borrowed = [self.source.site or "", *describe_interpreter(self.host, base).site_folders]
            site = describe_interpreter(self.host, python).site_folders[-1 * (os.name == "nt")]
            Path(site, "borrowed.pth").write_bytes(b"\n".join(map(os.fsencode, borrowed)))
        program = TRIALS["wheel_program"]
        if self.ops:
            program = TRIALS["load_ops"].format(names=list(self.ops)) + program
        argv = [python, "-B", "-c", program, str(self.source.site or home)]
        return _Program(argv, [python, "-B", "-c", TRIALS["wheel_control"]], environ, doubt)

    def _make_environment(self, home: Path, environ: Mapping[str, str]) -> str:
        """Return the interpreter that made it."""
        wanted, done = self.facts.python.value, None
        planned = self.plan and self.plan.resolved.python.path
        usual = [
            *([planned.value] if planned else []),
            *(f"python{wanted}", "python3", "python", sys.executable),
            *self._downloaded("*python*/bin/python3"),
            *self._downloaded("*python*/python.exe"),
        ]
        for python in filter(None, map(self.host.which, [self.python] if self.python else usual)):
            with suppress(InputError):
                version = describe_interpreter(self.host, python).version
                if wanted in (None, str(version.series)):
                    module = "venv" if version.major > 2 else "virtualenv"
                    done = self._execute([python, "-m", module, "--clear", str(home)], environ)
                    if not done.status:
                        return python
        raise _NotRunError(
            f"no Python {wanted or 'at all'} that can make a virtual environment was found",
            done,
            fix="Install one, with its venv module, then run: tfcfg verify --run --python PYTHON",
        )

    def _install(self, python: str, environ: Mapping[str, str]) -> _NotRunError | None:
        """Return the reason if the wheel went in without its dependencies."""
        wheel = os.path.abspath(self.source.place)
        # The user's constraints and required hashes are about other packages than this one.
        done = self._pip(python, ["--isolated", "--no-deps", "--no-index", wheel], environ)
        if done.status and "not a supported wheel" in done.output:
            raise _NotRunError("its tags name another Python or a newer system", done)
        if done.status:
            raise self._blamed("pip refuses to install it", done)
        constraints = self._scratch / "constraints.txt"
        constraints.write_text("\n".join(self._pins(wheel)), encoding="utf-8")
        machines = machines_for(self.facts, (), (), self.host)
        has_gpu = any(machine.device == GPU and not machine.obstacle for machine in machines)
        wanted = f"{wheel}[and-cuda]" if has_gpu else wheel
        done = self._pip(python, ["--prefer-binary", "-c", str(constraints), wanted], environ)
        fix = "Offline, point PIP_FIND_LINKS at a folder that has them, and run it again."
        reason = "pip cannot get the packages that it depends on"
        return _NotRunError(reason, done, fix=fix) if done.status else None

    def _pip(self, python: str, words: list[str], environ: Mapping[str, str]) -> Completed:
        pip = [python, "-m", "pip", "install", "--disable-pip-version-check", "--retries=1"]
        pip += ["--no-compile", "--no-user", "--target="]
        done = self._execute([*pip, *words], environ)
        # The pip that comes with an old Python knows few tags, and never tries an older package.
        if done.status and re.search("not a supported wheel|different Python", done.output):
            limit = TRIALS["too_new_pip"].get(self.facts.python.value or "")
            self._execute([*pip, "--upgrade", f"pip<{limit}" if limit else "pip"], environ)
            done = self._execute([*pip, *words], environ)
        return done

    def _check_tags(self) -> None:
        """A tag that no machine takes is the wheel's fault, though pip's message is the same."""
        try:
            platforms = [t.platform for t in parse_wheel_filename(Path(self.source.place).name)[3]]
        except InvalidWheelFilename as error:
            raise _TrialError(f"pip refuses its name. {error}", fix="Restore its name.") from None
        pattern = rf"any|{TRIALS['platform_tags'][self.main.os]}"
        if not any(re.fullmatch(pattern, platform) for platform in platforms):
            raise _TrialError(f"pip takes its tag {platforms[0]} on no {self.main.os} machine")
        endings = tuple(TRIALS["tag_endings"].get(self.main.arch, ()))
        if endings and not any(platform.endswith(endings) for platform in platforms):
            raise _TrialError(f"its tag is {platforms[0]}, but its code is for {self.main.arch}")

    def _pins(self, wheel: str) -> list[str]:
        release = version_in(self.facts.release)
        pins = list(runtime_pins(release)) if release else []
        # NumPy's own wheels need x86-64-v2 from that version on.
        if any(each.arch == "x86_64" and "sse4.2" not in each.features for each in self.targets):
            pins += [] if any(pin.startswith("numpy") for pin in pins) else ["numpy<2.4"]
        if pins:
            command = shlex.join(["pip", "install", Path(wheel).name, *pins])
            message = f"this wheel needs {listed(pins)}, which pip does not know"
            self.findings.append(
                Code("needs-older-packages").finding(message, fix=f"Install it with: {command}")
            )
        return pins

    def _linked(self, api: _Api, lib: Path) -> _Program:
        """The API's program, built from lib/ and include/ alone."""
        include, header = _include(lib), _header(api, lib)
        if not (include.is_dir() or self.products):
            raise _NotRunError(f"there is no include/ beside {lib.name}/")
        if header is None:
            raise _TrialError(
                f"include/ lacks {api.headers[0]}", fix="Build it with `tfcfg build`."
            )
        source = self._scratch / api.program
        text = (PROGRAMS / api.program).read_text(encoding="utf-8")
        source.write_text(text.replace(api.headers[0], header), encoding="utf-8")
        control = Path(self._scratch, f"control{source.suffix}")
        shutil.copyfile(PROGRAMS / control.name, control)

        is_cxx = source.suffix == ".cc"
        compiler, is_the_builds = self._compiler(is_cxx=is_cxx)
        words = [compiler, f"-I{include}", *self._options(is_cxx=is_cxx)]
        words += ["-DHAS_TFL_NAMES"] * (b"TFL_NewModel" in (include / header).read_bytes())
        environ = self._environ(lib)
        if not (self.plan and self.plan.resolved.system_libs):
            environ = {k: v for k, v in environ.items() if k not in _INCLUDE_PATHS}
        else:  # The system's libraries and their headers are not delivered.
            planned = self.plan.resolved.variables
            environ |= {k: planned[k] for k in (*_INCLUDE_PATHS, "LIBRARY_PATH") if k in planned}
        if (done := self._compile(words, control, [], environ)).status:
            raise _NotRunError(f"{compiler} cannot build even a program without TensorFlow", done)
        with open(f"{control}.exe", "rb") as file:
            made = read_library(control.name, file, in_detail=False)
        if made and self.main.arch not in (None, made.arch):
            raise _NotRunError(f"{compiler} does not compile for {self.main.arch}")
        other_compiler = f"it may need the build's own compiler, and not {compiler}"
        if (done := self._compile(words, source, _libraries(api, lib), environ)).status:
            if is_the_builds or re.search(r"No such file|file not found", done.output):
                raise self._blamed("a program cannot be built with it", done)
            raise _NotRunError(other_compiler, done)
        if not is_for(self.facts, self.host.arch):
            libc = self._execute([*words, "-print-file-name=libc.so.6"], environ).stdout.strip()
            environ["QEMU_LD_PREFIX"] = os.path.dirname(os.path.dirname(os.path.normpath(libc)))
        environ["LD_BIND_NOW"] = "1"  # A missing symbol shows even if nothing calls it.
        model = str(PROGRAMS / "model.tflite") if api.product == Product.LITE else None
        # Two compilers may pass one type in two ways, which links and then aborts or crashes.
        doubt = None if is_the_builds else _NotRunError(other_compiler)
        return _Program([f"{source}.exe"], [f"{control}.exe"], environ, doubt, (-6, -11), model)

    def _compiler(self, *, is_cxx: bool) -> tuple[str, bool]:
        """The best at hand, and whether it is of the build's kind, which matters only for C++."""
        arch = self.facts.arch.value or self.host.arch
        planned = self.plan and self.plan.resolved.compilers.target.path
        if self.host.os == System.WINDOWS:
            names = ["clang-cl", "cl"]
        elif is_for(self.facts, self.host.arch):
            names = [*self._downloaded("llvm*/bin/clang"), "gcc", "clang", "cc"]
        else:
            triple = TRIALS["triples"].get(arch, f"{arch}-linux-gnu")
            names = [*self._downloaded(f"*/bin/{triple.split('-')[0]}-*-gcc"), f"{triple}-gcc"]
        if self.plan and self.plan.host.arch != self.host.arch:
            planned = None  # That plan stands for the machine that built.
        found = [path for name in (planned, *names) if name and (path := self.host.which(name))]
        if not found:
            raise _NotRunError(f"no compiler for {arch} was found", fix=f"Install {names[-1]}.")
        fitting = [path for path in found if path == planned or self._is_like_the_builds(path)]
        return [*fitting, *found][0], bool(fitting) or not is_cxx

    def _is_like_the_builds(self, path: str) -> bool:
        with suppress(InputError):
            _, family, version = identify_compiler(self.host, path)
            if family and version:
                return f"{family.label} {version.major}." in (self.facts.compiler.value or "")
        return False

    def _options(self, *, is_cxx: bool) -> list[str]:
        effect = self.plan and Effect.of(self.plan, self.host.os)
        names = ("copt", "cxxopt") if is_cxx else ("copt",)
        given = [option.value for name in names for option in effect.named(name)] if effect else []
        mode = effect and effect.value("compilation_mode")
        options = ["-DNDEBUG"] * (mode in (None, "opt"))
        options += [option for option in given if re.match(_SHARED_OPTIONS, option)]
        if self.plan and self.plan.resolved.system_libs:
            options += [option for option in given if re.match(_HEADER_SEARCH, option)]
        linking = [option.value for option in effect.named("linkopt")] if effect else []
        options += [option for option in linking if re.match(_LIBRARY_SEARCH, option)]
        release = version_in(self.facts.release)
        default = "c++14" if release and release < Version.parse("2.10") else "c++17"
        standard = [default, *(o[5:] for o in given if re.match(r"[-/]std[=:].*\+\+", o))][-1]
        if self.host.os == System.WINDOWS:
            return [*options, "/MD", "/EHsc", "-DNOMINMAX", *[f"/std:{standard}"] * is_cxx]
        if (abi := self.facts.cxx11_abi.value) is not None:
            options.append(f"-D_GLIBCXX_USE_CXX11_ABI={abi}")
        return [*options, "-w", "-pthread", f"-std={standard if is_cxx else 'c99'}"]

    def _compile(
        self, words: list[str], source: Path, libraries: list[str], environ: Mapping[str, str]
    ) -> Completed:
        argv = [*words, str(source), *libraries]
        if self.host.os == System.WINDOWS:
            return self._execute([*argv, f"/Fe{source}.exe"], environ)
        if libraries:  # It comes first, since a prefix may hold another TensorFlow.
            argv[1:1] = ["-Xlinker", "-rpath", "-Xlinker", os.path.dirname(libraries[0])]
        if self.host.os == System.LINUX:
            # A linker with a sysroot misses dependencies that the loader finds, so that one judges.
            argv.append("-Wl,--allow-shlib-undefined")
        if source.suffix == ".cc":  # The compiler is the driver for C, as in Bazel's own commands.
            is_llvms = self.host.os == System.MACOS or "-stdlib=libc++" in words
            argv += ["-lc++" if is_llvms else "-lstdc++", "-lm"]
        return self._execute([*argv, f"-o{source}.exe"], environ)


def _include(lib: Path) -> Path:
    """A Python package has its headers below its libraries, and a prefix has them beside."""
    return lib / "include" if (lib / "include/tensorflow").is_dir() else lib.parent / "include"


def _header(api: _Api, lib: Path) -> str | None:
    return next((name for name in api.headers if (_include(lib) / name).is_file()), None)


def _libraries(api: _Api, lib: Path) -> list[str]:
    """The API's library, then those of its dependencies that a program calls too.

    Each file has its shortest name. On Windows, a program links a DLL through its import library.
    """
    paths = sorted(lib.glob("*tensorflow*"), key=lambda path: -len(path.name))
    linkable = (
        p for p in paths if p.suffix == ".lib" or (is_library(p.name) and p.suffix != ".dll")
    )
    files = {link_name(path.name): path for path in linkable}
    own = next((files[name] for name in api.libraries if name in files), None)
    if own is None:
        raise _TrialError(f"lib/ has nothing to link as {api.libraries[0]}")
    links, words = _links_of(own), [str(own)]
    # A monolithic library holds the framework, and a second copy would register every op again.
    if any(map(is_framework, links)) and (framework := files.get("tensorflow_framework")):
        links += _links_of(framework)
        words.append(str(framework))
    if api.program.endswith(".cc"):
        called = filter(None, map(_CALLED_BY_HEADERS.match, links))
        words += dict.fromkeys(f"-l{match[1]}" for match in called)
    return words


def _links_of(path: Path) -> list[str]:
    with suppress(DamagedError), path.open("rb") as file:  # The linker will report the damage.
        if library := read_library(path.name, file, in_detail=False):
            return list(library.links)
    return []


def _ending(status: int) -> str:
    if status in (-4, 0xC000001D):
        return "it died of an illegal instruction"
    return f"it was killed by signal {-status}" if status < 0 else f"it exited with status {status}"
