import os
import shutil
from pathlib import Path

import pytest

from tests.support.command import TFCFG, tfcfg
from tests.support.programs import REPOSITORY, require_tool

OLDEST, USUAL, NEWEST = ("6.5.0", "workspace"), ("7.7.1", "bzlmod"), ("9.0.0", "bzlmod")
# The last whose C++ rules are built in, so that the tests can run the real ones.
BAZEL_8 = ("8.7.0", "bzlmod")
SETUPS = [OLDEST, ("7.7.1", "workspace"), USUAL, BAZEL_8, NEWEST]

SETTINGS = 'tensorflow: "2.21"\nstarlark: true\ncompiler: {path: gcc}\n'
MACROS = "tools/third party/tfcfg"

_PYTHON_TOOLCHAIN = "@bazel_tools//tools/python:autodetecting_toolchain"
_PATH = os.pathsep.join([str(Path(TFCFG).parent), "/usr/bin", "/bin"])


class Project:
    """A workspace on a real Bazel server, set up as a user would."""

    def __init__(self, server):
        self.server = server
        self.root = server.workspace

    def vendored(self, files, settings=SETTINGS, folder=MACROS, write=True):
        """Add the macros, with just the lines that `tfcfg vendor` prints."""
        rc = "try-import %workspace%/.tf_configure.bazelrc\n"
        self.server.new_workspace({".bazelrc": rc, "tfcfg.yaml": settings, **files})
        lines = self.tfcfg("vendor", folder, "--json").json
        if self.server.mode == "bzlmod":
            with (self.root / "MODULE.bazel").open("a") as module:
                module.write('bazel_dep(name = "platforms")\nbazel_dep(name = "rules_python")\n')
                module.write(lines["module_lines"])
        else:
            (self.root / "WORKSPACE").write_text(lines["workspace_lines"])
        if write:
            self.tfcfg("write")

    def example(self, name):
        """A copy of an example, which still finds this repository."""
        folder = REPOSITORY / "examples" / name
        files = [path for path in [*folder.iterdir(), *folder.glob("tools/*")] if path.is_file()]
        texts = {
            path.relative_to(folder): path.read_text().replace("../..", str(REPOSITORY))
            for path in files
        }
        self.server.new_workspace({str(name): text for name, text in texts.items()})

    def register_python_toolchain(self):
        """Under Bzlmod the real rules_python registers one. Its stand-in does not."""
        if self.server.major >= 8:  # py_test is only a placeholder there.
            return
        with (self.root / ".bazelrc").open("a") as rc:
            rc.write(f"build --extra_toolchains={_PYTHON_TOOLCHAIN}\n")

    def tfcfg(self, *args):
        done = tfcfg(*args, cwd=self.root, env={"PATH": _PATH})
        assert done.returncode == 0, done.stderr
        return done

    def bazel(self, *args, path=_PATH, check=True):
        return self.server.run(*args, env={"PATH": path}, check=check)

    def refusal(self, *args, **options):
        done = self.bazel(*args, check=False, **options)
        assert done.returncode != 0, done.stderr
        return done.stdout + done.stderr


def require_toolkit():
    """The folder that has bin/nvcc."""
    return Path(shutil.which("nvcc") or require_tool("nvcc/bin/nvcc")).parents[1]


def only_on(*setups):
    """For a test that other versions of Bazel cannot run, or would add nothing to."""
    return pytest.mark.parametrize("project", setups, indirect=True, ids="-".join)


@pytest.fixture(params=SETUPS, ids="-".join)
def project(request, bazel):
    return Project(bazel(*request.param))
