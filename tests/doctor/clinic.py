"""A sandbox that `doctor` finds nothing wrong with, until a test breaks it."""

import os

import tfcfg
from tests.support.broken_compilers import wrapper
from tests.support.programs import require_cxx_compiler
from tests.support.sandbox import TREE_CONFIGS, Sandbox
from tfcfg.base.versions import Version
from tfcfg.doctor import examine
from tfcfg.knowledge.release_table import tested_with

# These depend on the machine that runs the tests.
_AMBIENT = ("disk-full", "compiler-out-of-memory")


class Clinic(Sandbox):
    HERMETIC = (
        "build --repo_env USE_HERMETIC_CC_TOOLCHAIN=1\n"
        "build --incompatible_enable_cc_toolchain_resolution\n"
        "build:clang_local --repo_env USE_HERMETIC_CC_TOOLCHAIN=0"
    )

    def checkout(self, release, bazelrc=""):
        """A tree with these rc lines, and stand-ins for the tools that it was tested with."""
        configs = "".join(f"build:{name} --define={name}=on\n" for name in TREE_CONFIGS)
        super().checkout(
            release, f"{configs}{bazelrc}\ntry-import %workspace%/.tf_configure.bazelrc\n"
        )
        self.program("bin/patchelf", "")
        if Version.parse(release) < Version.parse("2.9"):
            self.program("bin/python", 'exec python3 "$@"')
        self.file("tree/tensorflow/tools/pip_package/utils/tf_wheel.bzl", "use_default_shell_env")
        # As packagers patch it, so that GCC can build 2.19.
        self.file("tree/tensorflow/compiler/mlir/lite/transforms/default_quant_params.cc")
        if tested := tested_with(Version.parse(release), "linux"):
            self.install(tested)
        return self

    def python(self, relative, version):
        """A stand-in that also has its headers and NumPy."""
        headers = self.file("include/Python.h").parent
        path = super().python(relative, version)
        with path.open("a") as script:
            script.write(f"printf '%s\\0' headers='{headers}' module=numpy\n")
        return path

    def install(self, tested):
        self.python("bin/python3", f"{tested.pythons[-1].last}.1")
        self.bazel(tested.build_tool_versions.last)
        self.compiler(tested.compiler)

    def bazel(self, version):
        self.program("bin/bazel", f"echo 'bazel {version}'")

    def compiler(self, name):
        """`GCC 9.3.1` or `Clang 17.0.6`: a stand-in that accepts everything."""
        family, _, version = name.partition(" ")
        if family == "GCC":
            self.program("bin/gcc", f"echo 'gcc (GCC) {version}'")
        elif family == "Clang":
            self.program("bin/clang", f"echo 'clang version {version}'")

    def real_compiler(self, name, *flags):
        """The machine's own, which needs the machine's PATH for its assembler and linker."""
        path = f"PATH={os.environ['PATH']}"
        return wrapper(
            self.root / "real" / name, "/usr/bin/env", path, require_cxx_compiler(name), *flags
        )

    def cuda_toolkit(self, version, cudnn="8"):
        """An installed CUDA and cuDNN, as any release looks for them, and the settings for it."""
        major, minor = map(int, version.split("."))
        self.file("cuda/include/cuda.h", f"#define CUDA_VERSION {major * 1000 + minor * 10}\n")
        self.program("cuda/bin/nvcc", f"echo 'Cuda compilation tools, release {version}, V0'")
        for name in ("include/cupti.h", "include/nvml.h", "nvvm/libdevice/libdevice.10.bc"):
            self.file(f"cuda/{name}")
        for header in ("cublas_api", "cusolver_common", "curand", "cufft", "cusparse"):
            library = header.partition("_")[0]
            self.file(f"cuda/include/{header}.h", f"#define {library.upper()}_VER_MAJOR {major}\n")
            self.file(f"cuda/lib64/lib{library}.so.{major}")
        for library in (f"cudart.so.{version}", f"cupti.so.{version}", f"cudnn.so.{cudnn[0]}"):
            self.file(f"cuda/lib64/lib{library}")
        numbers = zip(("MAJOR", "MINOR"), cudnn.split("."), strict=False)
        self.file("cuda/include/cudnn.h", "".join(f"#define CUDNN_{k} {v}\n" for k, v in numbers))
        return {
            "cuda.enabled": True,
            "cuda.version": version,
            "cuda.search_paths": [str(self.root / "cuda")],
            "cuda.path": str(self.root / "cuda"),
            "cuda.cudnn_path": str(self.root / "cuda"),
            "cuda.capabilities": ["7.0"],
        }

    def examine(self, values=None, *, env=None, host=None, ambient=False, arguments=(), **machine):
        """The findings by code, with the generated files taken to be up to date."""
        self.environ |= env or {}
        settings = tfcfg.Settings().with_values(values or {}).with_bazel_options(arguments)
        host = host or self.host(machine.get("os", "linux"), machine.get("arch"))
        findings = examine(self.tree, settings, host, arguments=arguments).findings
        ignored = ("stale-configuration", *(() if ambient else _AMBIENT))
        return Findings(finding for finding in findings if finding.code not in ignored)


class Findings(list):
    @property
    def errors(self):
        return [finding.code for finding in self if finding.severity == "error"]

    @property
    def warnings(self):
        return [finding.code for finding in self if finding.severity == "warning"]

    @property
    def notes(self):
        return [finding.code for finding in self if finding.severity == "note"]

    def about(self, code):
        """The text of the findings with this code."""
        return "\n".join(str(finding) for finding in self if finding.code == code)

    def change_for(self, code):
        """The settings that the one finding with this code carries."""
        [finding] = [finding for finding in self if finding.code == code]
        return finding.settings
