"""The command that installs the right Bazel."""

import re
import subprocess

import pytest

from tests.support.programs import require_program

RELEASES = "https://github.com/bazelbuild/bazel/releases/download"


def advice(sandbox, *options):
    done = sandbox.run("doctor", "--json", *options)
    (finding,) = (each for each in done.json["findings"] if each["code"].startswith("bazel-"))
    return finding["fix"]


def test_the_command_replaces_a_wrong_bazel(sandbox):
    """The real curl runs, with a folder in place of the server."""
    sandbox.checkout("2.15.0").file("tree/.bazelversion", "6.1.0\n")
    command = advice(sandbox, "--host-os=linux", "--host-arch=x86_64").splitlines()[1]
    sandbox.file("server/6.1.0/bazel-6.1.0-linux-x86_64", "#!/bin/sh\necho bazel 6.1.0\n")
    for name in ("curl", "mkdir", "chmod"):
        (sandbox.root / "bin" / name).symlink_to(require_program(name))
    assert RELEASES in command
    script = command.replace(RELEASES, (sandbox.root / "server").as_uri()) + ' && echo "$PATH"'
    path = subprocess.check_output(["/bin/sh", "-c", script], env=sandbox.environ, text=True)
    after = sandbox.run("doctor", "--json", env={"PATH": path.strip()})
    assert not [code for code in after.codes if code.startswith("bazel-")]


@pytest.mark.parametrize(
    ("release", "system", "arch", "program"),
    [
        ("2.21.0", "linux", "aarch64", "bazel-7.4.1-linux-arm64"),
        ("2.15.0", "macos", "arm64", "bazel-6.1.0-darwin-arm64"),
        ("2.5.0", "macos", "arm64", "bazel-3.7.2-darwin-x86_64"),
        ("2.10.0", "windows", "x86_64", "bazel-5.1.1-windows-x86_64.exe"),
        ("2.4.0", "linux", "aarch64", "bazel-3.1.0-dist.zip"),
        ("2.21.0", "linux", "s390x", "bazel-7.4.1-dist.zip"),
    ],
)
def test_a_missing_bazel_gets_the_program_for_this_system(sandbox, release, system, arch, program):
    (sandbox.checkout(release).root / "bin/bazel").unlink()
    fix = advice(sandbox, f"--host-os={system}", f"--host-arch={arch}")
    assert re.findall(r"bazel-[0-9.]+-[\w.-]+", fix) == [program]


def test_bazelisk_is_only_told_the_version(sandbox):
    sandbox.checkout("1.15.0").program("bin/bazel", "# Bazelisk")
    assert advice(sandbox, "--host-arch=x86_64").endswith("export USE_BAZEL_VERSION=0.26.1")
