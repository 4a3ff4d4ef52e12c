import re

import pytest

import tfcfg
from tests.cmake.trees import LISTS, cache, cmake_plan, cmake_tree
from tests.support.sandbox import codes
from tfcfg.cmake import RULES, choices_of
from tfcfg.cmake.context import CMakeContext
from tfcfg.planning.context import independently

GPU = {"cuda.enabled": True}
SIMD = "tensorflow_WIN_CPU_SIMD_OPTIONS"
VS = "C:/Microsoft Visual Studio"
PATH_SETTINGS = [
    *("python.path", "cuda.path", "cuda.cudnn_path", "cuda.host_compiler", "cmake.swig"),
    *("cmake.python_library", "cmake.python_headers", "cmake.vcvars", "cmake.build_dir"),
]


def refusal(sandbox, release, values, **options):
    with pytest.raises(tfcfg.InputError) as caught:
        cmake_plan(sandbox, release, values, **options)
    (finding,) = caught.value.findings
    assert finding.fix
    return finding


@pytest.mark.parametrize(
    ("release", "values", "code"),
    [
        ("1.1.0", {"cmake.shared_library": True}, "cmake-cannot-build"),
        ("1.1.0", {"cpu.target": "x86-64-v3"}, "cmake-cannot-build"),
        ("1.1.0", GPU, "not-found"),
        ("1.4.1", {"mkl": True}, "cmake-cannot-build"),
        ("1.4.1", {"cpu.opt_flags": "/arch:AVX2"}, "msvc-intrinsic-missing"),
        ("1.4.1", {**GPU, "cuda.version": "9"}, "nvcc9-msvc-assertion"),
        ("1.4.1", {**GPU, "cuda.path": "C:\\CUDA\\v9.1\\"}, "nvcc9-msvc-assertion"),
        ("1.4.1", {**GPU, "cuda.version": "7.5"}, "cmake-cannot-build"),
        ("1.4.1", {**GPU, "cuda.cudnn_version": "5.1"}, "cuda-dll-missing"),
        ("1.3.0", {**GPU, "cuda.cudnn_version": "6"}, "cuda-dll-missing"),
        ("1.4.1", {**GPU, "cmake.visual_studio": 2017}, "cuda-host-compiler-too-new"),
        ("1.10.1", {**GPU, "cuda.version": "9.0", "cuda.path": "C:/v9.2"}, "bad-value"),
        ("1.10.1", {**GPU, "cuda.host_compiler": f"{VS}/VC/bin/cl.exe"}, "msvc-out-of-heap"),
        ("1.10.1", {**GPU, "cuda.host_compiler": "C:/HostX86/x64/cl.exe"}, "msvc-out-of-heap"),
        ("1.10.1", {"cpu.opt_flags": "/arch:AVX512"}, "cmake-cannot-build"),
        ("1.10.1", {"cpu.opt_flags": "-mavx2"}, "cmake-cannot-build"),
        ("1.10.1", {**GPU, "xla": True}, "no-effect"),
        ("1.10.1", {"rocm.enabled": True}, "no-effect"),
        ("1.10.1", {"python.version": "3.6"}, "no-effect"),
        ("1.10.1", {"products": "c++"}, "no-effect"),
        ("1.10.1", {"products": "wheel", "cmake.shared_library": True}, "no-effect"),
        ("1.10.1", {"products": "lite", "cmake.shared_library": True}, "no-effect"),
        ("1.10.1", {"cuda.version": "9.0"}, "no-effect"),
        ("1.10.1", {"cmake.build_type": "Debug"}, "windows-debug-link-limit"),
        ("1.10.1", {"cmake.platform": "x86"}, "cmake-cannot-build"),
        ("1.10.1", {"cmake.vcvars": f"{VS}/VC/bin/vcvars32.bat"}, "bad-value"),
        ("1.10.1", {"cmake.vcvars": "D:/VS/VC/Auxiliary/Build/vcvars64.bat"}, "bad-value"),
        ("1.10.1", {"cmake.targets": "tensorflow"}, "bad-value"),
        ("1.10.1", {"cmake.targets": "a&b"}, "bad-value"),
        ("1.10.1", {"cmake.build_dir": "."}, "bad-value"),
        ("1.10.1", {"cmake.build_dir": "C:/"}, "bad-value"),
        ("1.10.1", {"cmake.build_dir": "C:/ビルド"}, "bad-windows-path"),
        ("1.10.1", {"cmake.build_dir": "C:/100%"}, "bad-windows-path"),
        ("1.10.1", {"cmake.swig": "swig"}, "bad-windows-path"),
        ("1.10.1", {"python.path": "~/python.exe"}, "bad-windows-path"),
        ("1.10.1", {"cmake.options": "tensorflow_BUILD_ALL_KERNEL=OFF"}, "cmake-cannot-build"),
        ("1.10.1", {"cmake.options": "-DCMAKE_BUILD_TYPE=Debug"}, "cmake-cannot-build"),
        ("1.10.1", {"cpu.target": "host"}, "bad-value"),
        ("1.10.1", {"cpu.target": "armv8-a"}, "cmake-cannot-build"),
    ],
)
def test_refusals(sandbox, release, values, code):
    assert refusal(sandbox, release, values).code == code


def test_32_bit_windows_is_refused(sandbox):
    assert "x86" in refusal(sandbox, "1.10.1", {}, host=sandbox.host("windows", "x86")).message


@pytest.mark.parametrize("key", PATH_SETTINGS)
@pytest.mark.parametrize(
    ("folder", "named"), [("C:/a;b", "semicolon"), ('C:/a"b', "'\"'"), ("/opt", "/opt")]
)
def test_a_path_that_cannot_arrive_is_refused_by_name(sandbox, key, folder, named):
    finding = refusal(sandbox, "1.10.1", {**GPU, key: f"{folder}/vcvars64.bat"})
    assert finding.code == "bad-windows-path"
    assert key in finding.message
    assert named in finding.message


@pytest.mark.parametrize("release", ["1.1.0", "1.4.1", "1.10.1"])
def test_only_declared_options_are_set(sandbox, release):
    off = dict.fromkeys(["mkl", "cmake.shared_library", "features.jemalloc"], False)
    values = {**GPU, **off, "cuda.cudnn_path": "C:/cudnn", "cpu.target": "x86-64-v2"}
    plan = cmake_plan(sandbox, release, values)
    declared = re.findall(r"tensorflow_\w+", (sandbox.root / LISTS).read_text())
    assert {name for name in cache(plan) if name.startswith("tensorflow_")} <= set(declared)
    assert cache(plan)["tensorflow_ENABLE_GPU"] == "ON"
    assert plan.findings == ()


def test_the_tree_outranks_its_number(sandbox):
    lists = '# option(tensorflow_ENABLE_GPU "")\nOPTION (tensorflow_BUILD_SHARED_LIB "back-ported")'
    lists += '  # option(tensorflow_ENABLE_MKL_SUPPORT "")'
    cmake_tree(sandbox, "1.1.0").file(LISTS, lists)
    settings = tfcfg.Settings().with_values({"cmake.shared_library": True})
    plan = tfcfg.make_cmake_plan(sandbox.tree, settings, host=sandbox.host())
    assert cache(plan) == {"CMAKE_BUILD_TYPE": "Release", "tensorflow_BUILD_SHARED_LIB": "ON"}
    assert [path.name for path in plan.write()] == list(plan.files())


@pytest.mark.parametrize(
    ("release", "values", "flag", "found"),
    [
        ("1.10.1", {}, None, []),
        ("1.10.1", {"cpu.target": "x86-64-v2"}, "OFF", []),
        ("1.10.1", {"cpu.target": "x86-64-v4"}, "/arch:AVX2", []),
        ("1.4.1", {"cpu.target": "x86-64-v3"}, "/arch:AVX", ["msvc-intrinsic-missing"]),
        ("1.10.1", {"cpu.opt_flags": "-arch:avx2 -O3"}, "/arch:AVX2", ["no-effect"]),
        ("1.10.1", {"cpu.opt_flags": "/arch:AVX", "cpu.target": "x86-64"}, "OFF", ["no-effect"]),
    ],
)
def test_simd(sandbox, release, values, flag, found):
    plan = cmake_plan(sandbox, release, values)
    assert (cache(plan).get(SIMD), codes(plan.findings)) == (flag, found)


@pytest.mark.parametrize(
    ("values", "targets"),
    [
        ({}, ("tf_python_build_pip_package",)),
        ({"python_bindings": False}, ("tf_tutorials_example_trainer",)),
        ({"python_bindings": False, "example_trainer": False}, ("ALL_BUILD",)),
        ({"shared_library": True}, ("tensorflow",)),
        (
            {"shared_library": True, "python_bindings": True},
            ("tensorflow", "tf_python_build_pip_package"),
        ),
        ({"targets": "INSTALL.vcxproj"}, ("INSTALL",)),
    ],
)
def test_targets(sandbox, values, targets):
    assert cmake_plan(sandbox, "1.10.1", {"cmake": values}).facts["cmake.targets"] == targets


@pytest.mark.parametrize(
    ("values", "count"),
    [({"jobs": 6}, 6), ({"jobs": 6, "memory": "8G"}, 4), ({"jobs": "auto", "memory": "1G"}, 1)],
)
def test_jobs(sandbox, values, count):
    script = cmake_plan(sandbox, "1.10.1", values).files()["build.bat"]
    assert f"set CL_MPCount={count}\r\n" in script


def test_other_settings_become_their_options(sandbox):
    values = {
        "cmake.grpc": False,
        "mkl": True,
        "windows.override_eigen_strong_inline": True,
        "cmake.options": ["tensorflow_ENABLE_MKLDNN_SUPPORT=OFF"],
    }
    env = {"TF_NEED_CUDA": "1", "TF_CUDA_VERSION": "9", "TF_CUDNN_VERSION": "7.1.4"}
    plan = cmake_plan(sandbox, "1.10.1", values, env=env)
    expected = {
        "tensorflow_ENABLE_GRPC_SUPPORT": "OFF",
        "tensorflow_ENABLE_MKL_SUPPORT": "ON",
        "tensorflow_ENABLE_MKLDNN_SUPPORT": "OFF",
        "tensorflow_DISABLE_EIGEN_FORCEINLINE": "ON",
        "tensorflow_CUDA_VERSION": "9.0",
        "tensorflow_CUDNN_VERSION": "7",
    }
    assert expected.items() <= cache(plan).items()
    assert codes(plan.findings) == ["mkl-may-be-slower"]


@pytest.mark.parametrize(
    ("version", "found"), [("9.0", ["cuda-host-compiler-too-new"]), ("10.0", [])]
)
def test_cuda_9_takes_only_an_early_visual_studio_2017(sandbox, version, found):
    values = {**GPU, "cuda.version": version, "cmake.visual_studio": 2017}
    assert codes(cmake_plan(sandbox, "1.10.1", values).findings) == found


def test_a_path_that_starts_with_a_variable(sandbox):
    finding = refusal(sandbox, "1.10.1", {"python.path": "%LOCALAPPDATA%\\python.exe"})
    assert finding.message.endswith("nothing would replace %LOCALAPPDATA% in this path")


def test_a_gpu_older_than_the_hard_coded_ones_is_refused(sandbox):
    lists = cmake_tree(sandbox, "1.10.1").root / LISTS
    lists.write_text(lists.read_text().replace('"3.0', '"3.7').replace('"3.5', '"6.0'))
    settings = tfcfg.Settings().with_values({**GPU, "cuda.capabilities": "3.5"})
    with pytest.raises(tfcfg.InputError, match=r"A GPU below 3\.7 cannot run it"):
        tfcfg.make_cmake_plan(sandbox.tree, settings, host=sandbox.host())


def test_no_choice_is_dropped_silently(sandbox, snapshot):
    values = {
        **GPU,
        "cuda.version": "9.0",
        "cuda.capabilities": ["sm_35", "6.1"],
        "accept": ["no-effect"],
        "cuda.tensorrt": True,
        "xla": True,
        "rocm.enabled": False,
        "python.path": "C:/Users/%USERNAME%/python.exe",
        "cmake.python_bindings": False,
        "cmake.swig": "C:/swig.exe",
    }
    env = {
        "TF_CUDA_VERSION": "9.1",
        "HERMETIC_CUDA_VERSION": "12",
        "TF_NEED_CUDAA": "1",
        "CC": "cc",
    }
    assert "\n".join(map(str, cmake_plan(sandbox, "1.12.0", values, env=env).findings)) == snapshot


def test_every_fact_is_always_there(sandbox):
    least = cmake_plan(sandbox, "1.10.1", {"cmake.python_bindings": False}).facts
    most = cmake_plan(sandbox, "1.10.1", {"cuda.enabled": True, "jobs": 2}).facts
    assert least.keys() == most.keys()
    assert (least["cuda.version"], most["cuda.version"]) == (None, "9.0")


def test_the_order_of_the_rules_changes_no_choice(sandbox):
    values = {"cuda": {"enabled": True, "path": r"C:\CUDA\v9.0"}, "cpu.target": "x86-64-v3"}
    plan = cmake_plan(sandbox, "1.10.1", values)
    context = CMakeContext(plan.checkout, tfcfg.Settings().with_values(values), sandbox.host())
    assert set(independently(context, *reversed(RULES))) == set(plan.entries)
    assert choices_of(context) == plan.choices


@pytest.mark.parametrize("key", ["cmake.swig", "cmake.build_dir", "cpu.opt_flags"])
def test_no_finding_repeats_a_password(sandbox, key):
    try:
        findings = cmake_plan(sandbox, "1.10.1", {key: "https://me:hunter2@example.com/x"}).findings
    except tfcfg.InputError as error:
        findings = error.findings
    assert "***@example.com" in str(findings)
    assert "hunter2" not in str(findings)
