"""Trying libraries: for each API, a program is built from lib/ and include/ alone."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import attrs

from tfcfg.base import InputError, System, Version
from tfcfg.host import Completed
from tfcfg.host.tools import identify_compiler
from tfcfg.knowledge.products import Product
from tfcfg.planning.effect import Effect
from tfcfg.verify.fact import version_in
from tfcfg.verify.images import DamagedError
from tfcfg.verify.package import read_library
from tfcfg.verify.running import PROGRAMS, TRIALS, NotRunError, Program, Trial, TrialError
from tfcfg.verify.sources import is_framework, link_name
from tfcfg.verify.targets import is_for

_INCLUDE_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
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


@attrs.define
class LibraryTrial(Trial):
    lib: Path
    products: Sequence[Product]
    """Those that must be there. If there are none, whichever are there."""

    def ways_to_use(self) -> Mapping[str, Callable[[], Program]]:
        present = {link_name(member.name) for member in self.source.members}
        apis = [_Api(**api) for api in TRIALS["apis"] if present.intersection(api["libraries"])]
        if self.products:
            apis = [api for api in apis if api.product in self.products]
        elif "tensorflow_cc" in present:  # It serves two APIs, and may have the headers of one.
            apis = list(filter(self._header, apis)) or apis
        ways: dict[str, Callable[[], Program]] = {a.name: partial(self._linked, a) for a in apis}
        for product in self.products:
            if all(api.product != product for api in apis):
                ways[f"the product {product}"] = self._nothing_to_link
        return ways or {"the library": self._nothing_to_link}

    def _nothing_to_link(self) -> Program:
        raise (TrialError if self.products else NotRunError)(
            "no library that a program would link is there",
            fix="Give the wheel, or the folder with lib/ and include/.",
        )

    @property
    def _include(self) -> Path:
        """A Python package has its headers below its libraries, and a prefix has them beside."""
        below = self.lib / "include"
        return below if (below / "tensorflow").is_dir() else self.lib.parent / "include"

    def _header(self, api: _Api) -> str | None:
        return next((name for name in api.headers if (self._include / name).is_file()), None)

    def _linked(self, api: _Api) -> Program:
        lib, include, header = self.lib, self._include, self._header(api)
        if not (include.is_dir() or self.products):
            raise NotRunError(f"there is no include/ beside {lib.name}/")
        if header is None:
            raise TrialError(f"include/ lacks {api.headers[0]}", fix="Build it with `tfcfg build`.")
        source = self.scratch / api.program
        text = (PROGRAMS / api.program).read_text(encoding="utf-8")
        source.write_text(text.replace(api.headers[0], header), encoding="utf-8")
        control = self.scratch / f"control{source.suffix}"
        control.write_bytes((PROGRAMS / control.name).read_bytes())

        is_cxx = source.suffix == ".cc"
        compiler, is_the_builds = self._compiler(is_cxx=is_cxx)
        words = [compiler, f"-I{include}", *self._options(is_cxx=is_cxx)]
        words += ["-DHAS_TFL_NAMES"] * (b"TFL_NewModel" in (include / header).read_bytes())
        environ = self.environ(lib)
        if not (self.plan and self.plan.resolved.system_libs):
            environ = {k: v for k, v in environ.items() if k not in _INCLUDE_PATHS}
        else:  # The system's libraries and their headers are not delivered.
            planned = self.plan.resolved.variables
            environ |= {k: planned[k] for k in (*_INCLUDE_PATHS, "LIBRARY_PATH") if k in planned}
        if (done := self._compile(words, control, [], environ)).status:
            raise NotRunError(f"{compiler} cannot build even a program without TensorFlow", done)
        with open(f"{control}.exe", "rb") as file:
            made = read_library(control.name, file, in_detail=False)
        if made and self.package.main.arch not in (None, made.arch):
            raise NotRunError(f"{compiler} does not compile for {self.package.main.arch}")
        other_compiler = f"it may need the build's own compiler, and not {compiler}"
        if (done := self._compile(words, source, _libraries(api, lib), environ)).status:
            if is_the_builds or re.search(r"No such file|file not found", done.output):
                raise self.blamed("a program cannot be built with it", done)
            raise NotRunError(other_compiler, done)
        if not is_for(self.facts, self.host.arch):
            libc = self.execute([*words, "-print-file-name=libc.so.6"], environ).stdout.strip()
            environ["QEMU_LD_PREFIX"] = os.path.dirname(os.path.dirname(os.path.normpath(libc)))
        environ["LD_BIND_NOW"] = "1"  # A missing symbol shows even if nothing calls it.
        model = str(PROGRAMS / "model.tflite") if api.product == Product.LITE else None
        # Two compilers may pass one type in two ways, which links and then aborts or crashes.
        doubt = None if is_the_builds else NotRunError(other_compiler)
        return Program([f"{source}.exe"], [f"{control}.exe"], environ, doubt, (-6, -11), model)

    def _compiler(self, *, is_cxx: bool) -> tuple[str, bool]:
        """The best at hand, and whether it is of the build's kind, which matters only for C++."""
        arch = self.facts.arch.value or self.host.arch
        planned = self.plan and self.plan.resolved.compilers.target.path
        if self.host.os == System.WINDOWS:
            names = ["clang-cl", "cl"]
        elif is_for(self.facts, self.host.arch):
            names = [*self.downloaded("llvm*/bin/clang"), "gcc", "clang", "cc"]
        else:
            triple = TRIALS["triples"].get(arch, f"{arch}-linux-gnu")
            names = [*self.downloaded(f"*/bin/{triple.split('-')[0]}-*-gcc"), f"{triple}-gcc"]
        if self.plan and self.plan.host.arch != self.host.arch:
            planned = None  # That plan stands for the machine that built.
        found = [path for name in (planned, *names) if name and (path := self.host.which(name))]
        if not found:
            raise NotRunError(f"no compiler for {arch} was found", fix=f"Install {names[-1]}.")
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
            return self.execute([*argv, f"/Fe{source}.exe"], environ)
        if libraries:  # It comes first, since a prefix may hold another TensorFlow.
            argv[1:1] = ["-Xlinker", "-rpath", "-Xlinker", os.path.dirname(libraries[0])]
        if self.host.os == System.LINUX:
            # A linker with a sysroot misses dependencies that the loader finds, so that one judges.
            argv.append("-Wl,--allow-shlib-undefined")
        if source.suffix == ".cc":  # The compiler is the driver for C, as in Bazel's own commands.
            is_llvms = self.host.os == System.MACOS or "-stdlib=libc++" in words
            argv += ["-lc++" if is_llvms else "-lstdc++", "-lm"]
        return self.execute([*argv, f"-o{source}.exe"], environ)


def _libraries(api: _Api, lib: Path) -> list[str]:
    """The API's library, then those of its dependencies that a program calls too.

    Each file has its shortest name. On Windows, a program links a DLL through its import library.
    """
    paths = sorted(lib.glob("*tensorflow*"), key=lambda path: -len(path.name))
    not_dlls = (path for path in paths if path.suffix != ".dll")
    files = {link_name(path.name): path for path in not_dlls}
    own = next((files[name] for name in api.libraries if name in files), None)
    if own is None:
        raise TrialError(f"lib/ has nothing to link as {api.libraries[0]}")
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
