"""A made-up machine in a folder: a small TensorFlow tree, and stand-ins for the programs."""

import tfcfg
from tests.cpu.machines import HASWELL
from tests.support import command
from tfcfg.base.versions import Version
from tfcfg.knowledge import releases

TREE_CONFIGS = ("cuda", "cuda_clang", "mkl", "monolithic", "rocm", "sycl", "tensorrt", "xla")
GPU_TOOLCHAINS = """\
build:cuda --crosstool_top=@local_config_cuda//crosstool:toolchain
build:cuda_clang --config=cuda --action_env=TF_CUDA_CLANG=1
build:rocm --crosstool_top=@local_config_rocm//crosstool:toolchain
"""


class Sandbox:
    """The `sandbox` fixture. Start with `checkout(release)` or `workspace()`."""

    def __init__(self, root):
        self.root = root
        self.tree = root / "tree"
        self.environ = {"PATH": str(root / "bin"), "HOME": str(root / "home")}
        self.python("bin/python3", "3.11.4")
        self.program("bin/gcc", "echo 'gcc (GCC) 11.4.0'")
        self.program("bin/clang", "echo 'clang version 18.1.8'")
        self.program("bin/ldconfig", "")
        self.program("bin/bazel", "echo 'bazel 7.4.1'")

    def file(self, relative, text=""):
        path = self.root / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def program(self, relative, script):
        path = self.file(relative, f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def python(self, relative, version):
        site = self.file("site-packages/.keep").parent
        return self.program(
            relative,
            f"printf '\\0%s\\0' version={version} executable=\"$0\" site='{site}'",
        )

    def workspace(self, bazelrc="try-import %workspace%/.tf_configure.bazelrc\n"):
        self.file("tree/WORKSPACE")
        self.file("tree/.bazelrc", bazelrc)
        return self

    def checkout(self, release, bazelrc=None):
        """A tree of this release, and a Bazel that it accepts."""
        version = Version.parse(release)
        parts = zip(("MAJOR", "MINOR", "PATCH"), (*version, 0), strict=False)
        header = "".join(f"#define TF_{name}_VERSION {number}\n" for name, number in parts)
        self.file("tree/tensorflow/core/public/version.h", header)
        accepted = releases.look_up(version, releases.BAZEL_VERSIONS)
        self.program("bin/bazel", f"echo 'bazel {accepted.first or '7.4.1'}'")
        configs = "".join(f"build:{name} --define={name}=on\n" for name in TREE_CONFIGS)
        configs += GPU_TOOLCHAINS
        return self.workspace(bazelrc or configs + "try-import %workspace%/.tf_configure.bazelrc\n")

    def host(self, os="linux", arch="x86_64"):
        return _MadeUpHost(os=os, arch=arch, environ=self.environ)

    def plan(self, values=None, *, env=None, os="linux", arch="x86_64", **options):
        """`{}` in a variable stands for the sandbox's folder."""
        settings = tfcfg.Settings().with_environ(self._expanded(env)).with_values(values or {})
        return tfcfg.make_plan(self.tree, settings, host=self.host(os, arch), **options)

    def run(self, *args, env=None, **options):
        """The command, run in the tree. It does see a real /usr/lib/llvm-N/bin/clang."""
        env = {**self.environ, **self._expanded(env)}
        return command.tfcfg(*args, cwd=self.tree, env=env, **options)

    def scrub(self, text):
        return str(text).replace(str(self.root), "<root>")

    def _expanded(self, env):
        return {name: text.replace("{}", str(self.root)) for name, text in (env or {}).items()}


class _MadeUpHost(tfcfg.Host):
    """It has neither the processor nor the LLVM of the machine that runs the tests."""

    def read_text(self, path):
        return HASWELL if path == "/proc/cpuinfo" else super().read_text(path)

    def which(self, name):
        return None if name.startswith("/usr/lib/llvm") else super().which(name)


def lines(plan):
    """The plan's options, each after its section."""
    return [f"{flag.section} {flag.option}" for flag in plan.options]


def codes(findings):
    return [finding.code for finding in findings]
