import pytest

from tfcfg import Host
from tfcfg.base.systems import System
from tfcfg.recommend import recommend
from tfcfg.recommend.report import entries, facts
from tfcfg.recommend.wishes import read_wishes

HOST = Host(os="linux", arch="x86_64", environ={"PATH": ""})


def answer(*gpus, **wishes):
    wishes = read_wishes(HOST, gpus=gpus, **wishes)
    wheel, recipe, findings = recommend(wishes)
    if not recipe:
        return findings[0]
    settings = {key: value for key, value, _reason in entries(recipe, wishes)}
    return facts(wishes, wheel, recipe) | settings


@pytest.mark.parametrize(
    ("gpus", "wishes", "expected"),
    [
        ([], {"python": "3.8"}, {"git_tag": "v2.13.1", "python.path": "python3.8"}),
        ([], {"python": "3.7"}, {"git_tag": "v2.11.0"}),  # 2.11.1 dropped that Python.
        ([], {"system": System.MACOS}, {"git_tag": "v2.16.2"}),
        ([], {"release": "v2.15.0"}, {"git_tag": "v2.15.0", "departures": []}),
        (["A100"], {"release": "2.21"}, {"cuda": "12.5.1", "cuda_compiler": "clang"}),
        (["5090"], {"release": "2.19"}, {"cuda": "12.8.0", "compiler.path": "clang"}),
        (["5090", "1080"], {}, {"cuda.capabilities": ["sm_61", "compute_120"], "driver": "570"}),
        (["DGX Spark"], {}, {"arch": "aarch64", "cuda": "12.9.1"}),
        (["Jetson AGX Thor"], {}, {"cuda": "13.0.2", "cudnn": "9.12.0", "driver": None}),
        (["Jetson Xavier NX"], {}, {"git_tag": "v2.14.1", "cuda": "11.4"}),
        (["K80"], {}, {"git_tag": "v2.14.1", "cuda": "11.8"}),
        (["GTX 680"], {}, {"git_tag": "v2.3.4", "xla": False}),
        (["GTX 680"], {"release": "1.15"}, {"cuda.capabilities": ["3.0"]}),
        (["4090"], {"system": System.WINDOWS}, {"git_tag": "v2.10.1", "cuda": "11.8"}),
        (["GTX 960"], {"python": "cp312"}, {"git_tag": "v2.19.1", "python.version": "3.12"}),
        (["7.5;8.6+PTX"], {"release": "r2.20"}, {"cuda.capabilities": ["sm_75", "compute_86"]}),
        ([], {"release": "2.20.0-rc0"}, {"git_tag": "v2.20.0"}),
        (["NVIDIA GH200 480GB"], {}, {"arch": "aarch64", "published_wheel": None}),
        (["GB300"], {}, {"arch": "aarch64", "driver": "580"}),
        (["B300", "5090"], {}, {"arch": "x86_64", "driver": "580"}),
        ([], {"system": System.WINDOWS, "release": "2.16"}, {"configs": ["win_clang"]}),
        (["gfx942", "gfx1100"], {"release": "2.16"}, {"rocm.targets": ["gfx1100", "gfx942"]}),
        ([], {"targets": ["core2"]}, {"cpu.target": ["core2"], "published_wheel_fit": "fails"}),
        ([], {"products": ["c", "lite"]}, {"products": ["c", "lite"], "published_wheel_fit": None}),
        (
            [],
            {"python": "3.14-freethreaded"},
            {"python.version": "3.14-ft", "published_wheel": None},
        ),
        ([], {"products": ["c++"], "system": System.WINDOWS}, {"git_tag": "v2.19.1"}),
        (["gfx90a:xnack-"], {}, {"rocm.targets": ["gfx90a"], "published_wheel": None}),
    ],
)
def test_recipes(gpus, wishes, expected):
    found = answer(*gpus, **wishes)
    assert {key: found.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("gpus", "wishes", "fit", "wheel"),
    [
        ([], {"targets": ["x86-64-v3"]}, "serves", "tensorflow==2.22.1"),
        ([], {"targets": ["x86-64-v2"]}, "fails", None),
        (["RTX 3090"], {}, "serves", "tensorflow[and-cuda]==2.22.1"),
        (["GTX 980"], {}, "serves", "tensorflow[and-cuda]==2.16.2"),
        (["GTX 980"], {"release": "2.19"}, "fails", None),
        (["H100"], {"release": "2.13"}, "serves-slowly", "tensorflow==2.13.1"),
        (["RTX 5090"], {}, "unknown", None),
        (["T4"], {"release": "2.8"}, "unknown", None),
        (["GH200"], {"arch": "aarch64"}, "fails", None),
        ([], {"arch": "aarch64", "release": "2.19"}, "unknown", None),
        ([], {"arch": "aarch64", "system": System.MACOS}, "serves", "tensorflow==2.22.1"),
    ],
)
def test_published_wheels(gpus, wishes, fit, wheel):
    found = answer(*gpus, **wishes)
    assert (found["published_wheel_fit"], found["published_wheel"]) == (fit, wheel)


def test_a_target_with_an_old_glibc_gets_neither_the_newest_wheel_nor_the_sysroot(tmp_path):
    features = "[popcnt, sse3, ssse3, sse4.1, sse4.2, avx]"
    (tmp_path / "t").write_text(f"version: 1\narch: x86_64\nglibc: 2.17\nfeatures: {features}\n")
    found = answer(targets=[str(tmp_path / "t")])
    assert (found["published_wheel"], found["compiler.path"]) == ("tensorflow==2.20.0", "clang")


def test_sources_that_may_need_a_patch_are_named():
    assert "gpu_prim.h" in answer("RTX 5090", release="2.19")["cautions"][0]


def test_a_release_with_a_known_error_is_passed_over_if_another_fits():
    assert answer("RTX 5090", python="3.9")["git_tag"] == "v2.20.0"


def test_each_departure_has_the_solvers_reason():
    cuda, cudnn, nvcc = answer("RTX 5090", release="2.21")["departures"]
    assert "since CUDA 12.5.1 cannot compile for the capability 12.0" in cuda
    assert "since cuDNN 9.3.0 is not made for GPUs of capability 12.0" in cudnn
    assert "since Clang 18.1.8 does not know the capability 12.0" in nvcc


def test_an_old_wheel_comes_with_the_pins_that_it_needs():
    requirements = answer(release="2.10")["published_wheel_requirements"]
    assert requirements == ["tensorflow==2.10.1", "numpy<2"]


def test_a_gpu_that_the_sources_refuse_is_a_clash():
    assert answer("GTX 960", release="2.22").code == "wishes-clash"


def test_a_product_that_the_release_cannot_build_is_a_clash():
    finding = answer(products=["c++"], system=System.WINDOWS, release="2.21")
    assert "the product c++" in finding.message
    assert "does not export the C++ API" in finding.fix


def test_only_the_wishes_that_clash_are_named():
    finding = answer("RTX 5090", "A100", python="3.8")
    assert finding.message == "no one build serves RTX 5090 (12.0) and Python 3.8"


def test_with_three_wishes_each_way_out_keeps_two():
    ways = answer("RTX 3090", python="3.12", system=System.WINDOWS).fix.splitlines()
    assert len(ways) == 3
    assert ways[1].startswith("If you give up Python 3.12, take TensorFlow 2.4 to 2.10 (")


@pytest.mark.parametrize(
    ("gpus", "wishes"),
    [
        (["13.0"], {}),
        (["GTX 580"], {}),
        (["gfx803"], {}),
        (["Jetson Nano", "Jetson AGX Thor"], {"python": "3.15"}),
        ([], {"python": "3.15"}),
        ([], {"release": "2.30"}),
        ([], {"release": "2.15.9"}),
        ([], {"system": System.WINDOWS, "arch": "aarch64"}),
    ],
)
def test_beyond_the_data_it_does_not_guess(gpus, wishes):
    assert answer(*gpus, **wishes).code in ("beyond-the-data", "wishes-clash")


def test_on_windows_2_16_is_built_with_the_clang_that_the_file_names(sandbox):
    found = answer(system=System.WINDOWS, release="2.16")
    sandbox.checkout(
        "2.16",
        "build:win_clang --compiler=clang-cl\ntry-import %workspace%/.tf_configure.bazelrc\n",
    )
    plan = sandbox.plan({"configs": found["configs"]}, os="windows")
    assert found["compiler"].lower().startswith(plan.facts["compiler.family"])


def test_nvcc_on_windows_is_given_msvc_and_not_gcc():
    wishes = read_wishes(HOST, gpus=["8.6"], release="2.10", system=System.WINDOWS)
    assert recommend(wishes).setup.cuda.choice.compilers.family == "msvc"


def test_a_release_that_clashes_gets_others_in_its_place():
    ways = answer(python="3.13", release="2.15").fix.splitlines()
    assert ways[0].startswith("In place of 2.15, take TensorFlow 2.20 to ")
