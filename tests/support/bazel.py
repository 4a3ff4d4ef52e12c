"""Real Bazel in tests, with no network.

Ask the `bazel` fixture for a version and a mode; `SETUPS` lists the pairs that exist:

    @pytest.mark.parametrize(("version", "mode"), SETUPS)
    def test_it(bazel, version, mode):
        server = bazel(version, mode)
        workspace = server.new_workspace({"BUILD": "...", ".bazelrc": "..."})
        server.run("build", "//:all")                    # fails the test unless Bazel succeeds
        done = server.run("test", "//:t", check=False)   # a CompletedProcess, with text

The server lives until the test run ends. `new_workspace` empties and refills the one folder that
it serves, so a warm command takes a fraction of a second. `run(..., cwd=other)` works in any other
workspace, but Bazel then restarts the server. `bazel(version, mode, "second")` is another server
with its own output base and workspace, as on a colleague's machine. `shutdown()` frees a server's
memory early; the next command starts it again.

Nothing can be downloaded. A workspace reaches other code through `local_repository` or
`local_path_override`, and may depend on the modules in bazel_standins.py, at any version.
`@rules_cc//cc:defs.bzl` gives the real C++ rules up to Bazel 8, and a plain call of gcc on 9.
"""

import fcntl
import os
import shutil
import subprocess
import time
from pathlib import Path

from tests.support.bazel_standins import write_standins
from tests.support.programs import require_tool

SETUPS = [
    ("6.5.0", "workspace"),
    ("6.5.0", "bzlmod"),
    ("7.7.1", "workspace"),
    ("7.7.1", "bzlmod"),
    ("8.7.0", "bzlmod"),
    ("9.0.0", "bzlmod"),
]

_YEAR = 365 * 24 * 3600
_MODULE = 'bazel_dep(name = "rules_cc", version = "0.0.9")\n'


class Bazel:
    """One server of conda-forge's Bazel, with everything that it writes under `scratch`."""

    def __init__(self, version, mode, scratch: Path):
        assert (version, mode) in SETUPS
        self.version, self.mode, self.major = version, mode, int(version.split(".")[0])
        self.workspace = scratch / "workspace"
        self.output_base = scratch / "output"
        self.home = scratch / "home"
        self.rc = scratch / "offline.bazelrc"
        """Read after the workspace's own rc files."""
        self._scratch = scratch
        self._prefix = require_tool(f"bazel-{version}")
        # Only the packaged install base has helper programs that find conda's libraries.
        self._install_base = next(self._prefix.glob("share/bazel/install/*/A-server.jar")).parent
        self._has_run = False

        _postdate(self._install_base)
        self.home.mkdir()
        self.rc.write_text(self._offline_rc())
        self.new_workspace({})

    def new_workspace(self, files):
        """Make `files` (relative path to text or bytes) all that the workspace holds."""
        self.workspace.mkdir(exist_ok=True)
        for path in self.workspace.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        defaults = {"WORKSPACE": "", "BUILD": ""}
        if self.mode == "bzlmod":
            defaults["MODULE.bazel"] = _MODULE
        for name, content in {**defaults, **files}.items():
            path = self.workspace / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self.workspace

    def run(self, *args, cwd=None, env=None, check=True):
        """Run `bazel ARGS`, which may begin with startup options, in a bare environment."""
        self._has_run = True
        done = subprocess.run(
            [
                # bin/bazel is a script that splits its arguments again.
                self._prefix / "bin/bazel-real",
                f"--install_base={self._install_base}",
                f"--output_user_root={self._scratch / 'root'}",
                f"--output_base={self.output_base}",
                f"--bazelrc={self.rc}",
                "--nosystem_rc",
                "--max_idle_secs=180",
                # A small JVM that starts quickly.
                "--host_jvm_args=-Xmx768m",
                "--host_jvm_args=-XX:+UseSerialGC",
                "--host_jvm_args=-XX:TieredStopAtLevel=1",
                *map(str, args),
            ],
            cwd=cwd or self.workspace,
            env={
                "PATH": "/usr/bin:/bin",
                "HOME": str(self.home),
                "USER": "tester",
                "LANG": "C.UTF-8",
                "JAVA_HOME": str(self._prefix / "lib/jvm"),
                **(env or {}),
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=600,
        )
        assert not (check and done.returncode), f"bazel {args} failed:\n{done.stderr}"
        return done

    def shutdown(self):
        if self._has_run:
            # From a folder whose rc files no test has broken.
            self.run("shutdown", cwd=self._scratch / "standins/rules_license", check=False)
            self._has_run = False

    def _offline_rc(self):
        modules = write_standins(
            self._scratch / "standins", self._install_base, self.major, self.mode
        )
        experimental = "experimental_" if self.major < 7 else ""
        flags = [f"--{experimental}repository_disable_download"]
        if self.mode == "workspace":
            flags.append("--noenable_bzlmod")
            flags += [f"--override_repository={path.name}={path}" for path in modules]
        else:
            registry = self._scratch / "registry"
            registry.mkdir()
            flags += ["--enable_bzlmod", "--lockfile_mode=off", f"--registry={registry.as_uri()}"]
            flags += [f"--override_module={path.name}={path}" for path in modules]
            flags.append(
                {
                    # Bazel 6 still reads WORKSPACE, and its built-in part wants rules_java.
                    6: f"--override_repository=rules_java={self._scratch}/standins/rules_java",
                    7: "--noenable_workspace",
                    8: "--incompatible_autoload_externally=",
                    9: "--incompatible_autoload_externally=",
                }[self.major]
            )
        lines = [f'common "{flag}"' for flag in flags]
        # The Linux sandbox hides /tmp, where the tools and the workspace may be.
        lines.append("build --spawn_strategy=processwrapper-sandbox,local")
        if self.major == 8:  # The stand-in toolchain names no libraries.
            lines.append("build --linkopt=-lstdc++ --host_linkopt=-lstdc++")
        return "".join(f"{line}\n" for line in lines)


def _postdate(install_base):
    """Bazel calls its files corrupt unless they are dated at least nine years ahead."""
    with (install_base / "install_base_key").open() as key:
        # Other test processes share this install.
        fcntl.flock(key, fcntl.LOCK_EX)
        files = [path for path in install_base.rglob("*") if path.is_file()]
        if min(path.stat().st_mtime for path in files) < time.time() + 9.1 * _YEAR:
            ahead = time.time() + 10 * _YEAR
            for path in files:
                os.utime(path, (ahead, ahead))
