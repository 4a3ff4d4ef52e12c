"""Small libraries with known properties, and the packages around them."""

import platform
import struct
import subprocess
import sys
import zipfile
from functools import cache
from itertools import count
from pathlib import Path

import pytest

from tests.support.programs import require_program

SOURCE = Path(__file__).with_name("cpu_feature_guard.cc")
SMALL_PACKAGE = Path(__file__).with_name("small_package.py")
FRAMEWORK = "tensorflow/libtensorflow_framework.so.2"
BUILD_INFO = "tensorflow/python/platform/build_info.py"
CUDA_CONFIG = "tensorflow/include/third_party/gpus/cuda/cuda_config.h"

MKL_ON = ('-DSTRINGS="_MklConv2D TF_DISABLE_MKL"', "-DIS_MKL_ENABLED=true")
MKL_SWITCH = ('-DSTRINGS="_MklConv2D TF_ENABLE_ONEDNN_OPTS"',)


class Compiler:
    """Each method gives the bytes of a library, and compiles it only once."""

    def __init__(self, folder):
        if (sys.platform, platform.machine()) != ("linux", "x86_64"):
            pytest.skip("the libraries are compiled on x86-64 Linux")
        self._outputs = (folder / str(number) for number in count())
        self.elf, self.pe = cache(self._elf), cache(self._pe)

    def run(self, program, *args, stdin=""):
        output = next(self._outputs)
        argv = [require_program(program), *map(str, args), "-o", output]
        subprocess.run(argv, input=stdin, text=True, check=True, timeout=120)
        return output

    def with_gpu_code(self, code):
        source = f'.section .nv_fatbin, "a"\n.byte {", ".join(map(str, code))}\n'
        return self.elf(self.run("as", "--noexecstack", stdin=source))

    def _elf(self, *flags, links=(), program="g++"):
        stubs = [
            self.run("gcc", "-shared", f"-Wl,-soname,{name}", "-xc", "-", stdin="int stub;")
            for name in links
        ]
        common = ("-O2", "-shared", "-fPIC", SOURCE, "-Wl,--no-as-needed")
        return self.run(program, *common, *stubs, *flags).read_bytes()

    def _pe(self, *flags, links=None):
        compile_only = ("clang", "--target=x86_64-w64-mingw32", "-O2", "-c")
        link = ("ld", "-m", "i386pep", "--shared", "--entry=0", "--strip-all")
        inputs = []
        if links:
            flags += ("-DCALLS",)
            stub = self.run(*compile_only, "-xc", "-", stdin="void Elsewhere(void) {}")
            definition = next(self._outputs).with_suffix(".def")
            definition.write_text(f"LIBRARY {links}\nEXPORTS\nElsewhere\n")
            inputs.append(self.run(*link, stub, definition))
        code = self.run(*compile_only, '-DRELEASE="1.10.0"', *flags, SOURCE)
        return self.run(*link, code, *inputs).read_bytes()


def fatbin(sass, ptx):
    """One container, with an empty payload for each capability."""
    kinds = [(2, number) for number in sass] + [(1, number) for number in ptx]
    entries = b"".join(struct.pack("<H2xIQ12xI", kind, 32, 0, number) for kind, number in kinds)
    return struct.pack("<I4xQ", 0xBA55ED50, len(entries)) + entries


def mach_o(processor, link):
    """A header with two load commands: the names of its symbols, and a library that it needs."""
    names, path = b"\0_TF_Version\0", link.encode().ljust(64, b"\0")
    commands = struct.pack("<6I", 0x2, 24, 0, 0, 32 + 24 + 88, len(names))
    commands += struct.pack("<3I12x", 0xC, 88, 24) + path
    return struct.pack("<II8xII8x", 0xFEEDFACF, processor, 2, len(commands)) + commands + names


def without_sections(library):
    """What sstrip leaves of a 64-bit ELF header: e_shoff, e_shnum and e_shstrndx are 0."""
    return library[:0x28] + bytes(8) + library[0x30:0x3C] + bytes(4) + library[0x40:]


def package(library, version="2.21.0", *, tag="cp312-cp312-linux_x86_64", name=FRAMEWORK, more=()):
    """The files of a wheel, by name."""
    info = f"tensorflow-{version}.dist-info"
    return {
        name: library,
        "tensorflow/__init__.py": "raise SystemExit('TensorFlow was imported')\n",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: tensorflow\nVersion: {version}\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nTag: {tag}\n",
        f"{info}/RECORD": "tensorflow/python/__init__.py,,\n",
        **dict(more),
    }


def write_wheel(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def codes(report):
    return [finding.code for finding in report.findings]
