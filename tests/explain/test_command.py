import pytest

from tests.support.command import tfcfg
from tfcfg.rendering.rc_file import HEADER

BAZELRC = f"""\
build -c opt --enable_platform_specific_config --define=framework_shared_object=true
build:linux --cxxopt=-std=c++17 {" ".join(f"--copt=-Wno-{n}" for n in range(15))}
build:monolithic --define framework_shared_object=false
build:mkl --define=build_with_mkl=true
build:cuda --repo_env TF_NEED_CUDA=1
build:cuda_clang --config=cuda --repo_env=CAPABILITIES_OF_CUDA=sm_60,sm_70
try-import %workspace%/.tf_configure.bazelrc
"""
GENERATED = f"""\
{HEADER}

## Python
# The interpreter to build for. [python.path: default]
build --action_env PYTHON_BIN_PATH="/my python"

## CUDA
# The GPUs to build for.
build:cuda --repo_env CAPABILITIES_OF_CUDA=8.6
build --action_env TF_NEED_CUDA=0
build --config=cuda_clang

## CPU
# What the target has.
build:opt --copt=-mavx2
build:opt --copt=-mfma
"""


@pytest.fixture
def explain(tmp_path):
    (tmp_path / "WORKSPACE").touch()
    (tmp_path / ".tf_configure.bazelrc").write_text(GENERATED)

    def explain(arguments, bazelrc=BAZELRC):
        (tmp_path / ".bazelrc").write_text(bazelrc)
        return tfcfg("explain", "--host-os=linux", *arguments.split(), cwd=tmp_path)

    return explain


@pytest.mark.parametrize(
    "arguments",
    [
        "-- build --config=mkl --config=opt --config=monolithic //some:target",
        "--all -- --output_base=/out build",
        "--option CAPABILITIES_OF_CUDA",
        "--option=--compilation_mode --option mfma --option python.path -- build --config=opt",
        "--option CAPABILITIES_OF_CUDA --json",
        "--option march",
    ],
)
def test_views(explain, snapshot, arguments):
    done = explain(arguments)

    assert done.returncode == 0
    assert done.stdout + done.stderr == snapshot


def test_json_lists_every_option(explain):
    options = explain("--json").json["options"]

    assert len(options) == 26
    assert options[0]["option"] == "--compilation_mode=opt"


def test_faults_are_reported_together_beside_the_options(explain, snapshot, tmp_path):
    (tmp_path / ".bazelversion").write_text("7.4.1\n")
    bazelrc = """\ufeffbuild -k
biuld -k
import %workspace%/.bazelrc
build --repo_env=CC=/my llvm/clang --unheard_of value --nodistinct_host_configuration
build:mkl --config=mkl
test:v2 -k
"""

    done = explain("-- build --config=mkl --config=mlk --config=v2 --config=opt --copt", bazelrc)

    assert done.returncode == 1
    assert "--repo_env=CC=/my" in done.stdout
    assert done.stderr == snapshot


def test_past_a_limit_there_is_no_answer(explain):
    doubling = "".join(f"build:c{n} --config=c{n + 1} --config=c{n + 1}\n" for n in range(50))

    done = explain("--json -- build --config=c0", f"{doubling}build:c50 -k")

    assert (done.returncode, done.codes) == (2, ["over-limit"])


@pytest.mark.parametrize("view", ["", "--all", "--json", "--option remote_cache"])
def test_credentials_are_never_echoed(explain, view):
    bazelrc = """\
startup --host_jvm_args=-Dhttps.proxyPassword=hunter2
build --remote_cache https://me:hunter2@one --remote_cache=grpcs://hunter2@two
build --remote_header=Authorization=Bearer hunter2 hunter2
build --remote_cache=https://me:cut hunter2@three
build --unheard_of https://me:hunter2@four
--remote_header=Authorization=hunter2
"""

    done = explain(f"{view} -- build --bes_header x=hunter2", bazelrc)

    assert "--remote_cache=https://***@one" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr


def test_the_oldest_releases_keep_their_configs_in_tools(sandbox):
    sandbox.checkout("1.10.1", "# nothing\n").file("tree/tools/bazel.rc", "build:mkl --define=m=1")
    done = sandbox.run("explain", "--json", "--", "build", "--config=mkl")
    assert (done.returncode, done.json["options"][-1]["source"]) == (0, "tools/bazel.rc:1")


def test_a_secret_is_hidden_by_its_name_and_by_its_value(sandbox):
    text = "build --action_env=SIGNING_KEY=typed-in-here --copt=-DSTAMP=from-the-shell\n"
    sandbox.workspace().file("tree/.bazelrc", text)
    for words in (["--all"], ["--json"]):
        shown = sandbox.run("explain", *words, env={"GITHUB_PAT": "from-the-shell"}).stdout
        assert "--copt=-DSTAMP=***" in shown
        assert "typed-in-here" not in shown
