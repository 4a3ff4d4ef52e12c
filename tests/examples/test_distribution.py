import pytest

from tests.fixes.trees import HERMETIC, LOCAL_CUDA, hermetic, local_cuda
from tests.support.programs import REPOSITORY

FILE = REPOSITORY / "examples/distribution/tfcfg.yaml"


def configs(*names):
    return "".join(f"build:{name} --define={name}=on\n" for name in names)


@pytest.mark.parametrize("profile", ["cpu", "cuda", "rocm"])
@pytest.mark.parametrize("release", ["2.15.0", "2.22.0"])
def test_one_file_passes_strict_for_each_release_and_profile(sandbox, release, profile):
    if release == "2.15.0":
        local_cuda(sandbox)
        sandbox.checkout(
            release, configs("nogcp", "noaws", "nohdfs", "nonccl", "rocm") + LOCAL_CUDA
        )
    else:
        hermetic(sandbox).checkout(release, configs("nogcp", "rocm") + HERMETIC)
    sandbox.file("lib/libz.so")
    arguments = ("--isolated", "--strict", "--json", "--file", FILE, "--profile", profile)
    done = sandbox.run("write", *arguments, env={"PREFIX": "{}", "CUDA_HOME": "{}/cuda"})
    assert done.returncode == 0, done.stdout
    options = [item["option"] for item in done.json["options"]]
    assert f"--linkopt=-L{sandbox.root}/lib" in options
    assert "--linkopt=-Wl,-rpath,$ORIGIN/../lib" in options
    assert ("--config=noaws" in options) == (release == "2.15.0")
    facts = done.json["facts"]
    assert (facts["cuda.enabled"], facts["rocm.enabled"]) == (profile == "cuda", profile == "rocm")
