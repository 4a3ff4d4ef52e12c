"""MKL, CUDA, the ABI and the release, in each form that a build comes in."""

import subprocess

import pytest

from tests.verify.builds import (
    BUILD_INFO,
    CUDA_CONFIG,
    FRAMEWORK,
    MKL_ON,
    MKL_SWITCH,
    mach_o,
    package,
    write_folder,
)
from tfcfg import verify_build


@pytest.mark.parametrize(
    ("flags", "release", "mkl", "check"),
    [
        ((), "1.6.0", "absent", "missing"),
        ((), "1.13.1", "absent", "false"),
        (MKL_ON, "1.13.1", "on", "true"),
        (('-DSTRINGS="_MklConv2D"', "-DIS_MKL_ENABLED=false"), "1.13.1", "absent", "false"),
        (MKL_SWITCH, "2.8.0", "runtime-switch", "false"),
        (MKL_SWITCH, "2.21.0rc1", "runtime-switch", "run-time"),
    ],
)
def test_mkl_and_what_its_check_returns(compiler, wheel_of, flags, release, mkl, check):
    facts = verify_build(wheel_of(compiler.elf(*flags), release)).facts
    assert (facts["mkl"], facts["is_mkl_enabled"]) == (mkl, check)


def test_a_library_that_links_the_framework_cannot_speak_for_it(compiler, facts_of):
    library = compiler.elf("-DNO_GUARD", links=("libtensorflow_framework.so.2",))
    facts = facts_of(library, "libtensorflow_cc.so.2")
    assert (facts["mkl"], facts["cuda"], facts["release"]) == (None, None, None)


@pytest.mark.parametrize("abi", [0, 1])
def test_the_cxx11_abi(compiler, facts_of, abi):
    assert facts_of(compiler.elf(f"-D_GLIBCXX_USE_CXX11_ABI={abi}"))["cxx11_abi"] == abi


def test_the_compiler(compiler, facts_of):
    facts = facts_of(compiler.elf())
    version = subprocess.check_output(["g++", "-dumpfullversion"], text=True).strip()
    assert facts["compiler"] == f"GCC {version}"


def test_the_library_outranks_the_header_and_the_header_the_metadata(compiler, wheel_of):
    parts = {"MAJOR_VERSION": 2, "MINOR_VERSION": 9, "PATCH_VERSION": 0, "VERSION_SUFFIX": '"-rc1"'}
    header = "".join(f"#define TF_{name} {value}\r\n" for name, value in parts.items())
    more = {"tensorflow/include/tensorflow/core/public/version.h": header}
    for flags, release in [((), "2.9.0-rc1"), (('-DRELEASE="2.9.3"',), "2.9.3")]:
        wheel = wheel_of(compiler.elf(*flags), "7.0", more=more)
        assert verify_build(wheel).facts["release"] == release


@pytest.mark.parametrize(
    ("texts", "versions"),
    [
        (
            {BUILD_INFO: "is_cuda_build = True\ncuda_version_number = '8.0'\n"},
            ("8.0", None),
        ),
        (
            {
                BUILD_INFO: "build_info = OrderedDict([('cuda_version', '64_112'), "
                "('cudnn_version', '64_8'), ('is_cuda_build', True)])"
            },
            ("11.2", "8"),
        ),
        (
            {
                BUILD_INFO: "build_info = {'is_cuda_build': True, 'cuda_version': '10'}",
                CUDA_CONFIG: '#define TF_CUDA_VERSION "10.0"\n#define TF_CUDNN_VERSION "7"\n',
            },
            ("10.0", "7"),
        ),
    ],
)
def test_cuda_versions_from_text_files(compiler, wheel_of, texts, versions):
    report = verify_build(wheel_of(compiler.elf(), more=texts))
    assert report.facts["cuda"] is True
    assert (report.facts["cuda_version"], report.facts["cudnn_version"]) == versions
    assert "sass" in report.unknown


@pytest.mark.parametrize(
    ("runtime", "version"), [("libcudart.so.9.0", "9.0"), ("libcudart.so.11.0", "11")]
)
def test_cuda_versions_from_linked_libraries(compiler, facts_of, runtime, version):
    facts = facts_of(compiler.elf(links=(runtime, "libcudnn.so.7", "libcurl.so.4")))
    assert facts["cuda_libraries"] == [runtime, "libcudnn.so.7"]
    assert (facts["cuda"], facts["cuda_version"], facts["cudnn_version"]) == (True, version, "7")


def test_the_cudnn_dll_that_windows_will_ask_for(compiler, facts_of):
    facts = facts_of(compiler.pe(links="cudnn64_6.dll"), "_pywrap_tensorflow_internal.pyd")
    assert (facts["cuda_libraries"], facts["cudnn_version"]) == (["cudnn64_6.dll"], "6")


def test_capabilities_of_code_from_nvcc(compiler, wheel_of):
    source = compiler.run("cpp", "-P", "-", stdin="__global__ void kernel(int* x) { *x = 1; }")
    kernels = compiler.run(
        *("nvcc", "-x", "cu", "-shared", "-Xcompiler=-fPIC", "-cudart=none", source),
        *(
            "-gencode=arch=compute_80,code=sm_80",
            "-gencode=arch=compute_86,code=[sm_86,compute_86]",
        ),
    )
    more = {"tensorflow/libtensorflow_cc.so.2": kernels.read_bytes()}
    facts = verify_build(wheel_of(compiler.elf(), more=more)).facts
    assert (facts["cuda"], facts["sass"], facts["ptx"]) == (True, [80, 86], [86])


def test_macos(wheel_of, facts_of):
    library = mach_o(0x100000C, "@rpath/libiomp5.dylib")
    assert facts_of(library, "libtensorflow.2.dylib")["products"] == ["c"]
    wheel = wheel_of(
        library,
        name="tensorflow/libtensorflow_framework.2.dylib",
        tag="cp311-cp311-macosx_12_0_arm64",
        more={BUILD_INFO: "is_cuda_build = False\n"},
    )
    report = verify_build(wheel)
    assert {name: value for name, value in report.facts.items() if value is not None} == {
        "release": "2.21.0",
        "wheel_name": "tensorflow",
        "python": "3.11",
        "os": "macos",
        "arch": "aarch64",
        "mkl": "absent",
        "mkl_libraries": ["libiomp5.dylib"],
        "is_mkl_enabled": "false",
        "cuda": False,
        "cuda_libraries": [],
        "products": ["wheel"],
    }
    assert "compiler" in report.unknown


@pytest.mark.parametrize("library", [FRAMEWORK, "tensorflow_core/libtensorflow_framework.so.1"])
@pytest.mark.parametrize("given", [".", "tensorflow"])
def test_an_installed_folder_is_its_wheel(compiler, wheel_of, tmp_path, library, given):
    neighbours = {"numpy/broken.so": b"\x7fELF", "numpy-2.0.dist-info/METADATA": "Version: 2.0\n"}
    site = write_folder(tmp_path / "site", package(compiler.elf(), name=library, more=neighbours))
    (site / "tensorflow/libtensorflow_framework.so").symlink_to(site / library)
    wheel = wheel_of(compiler.elf(), name=library)
    assert verify_build(site / given).facts == verify_build(wheel).facts


def test_progress_reaches_the_total(compiler, wheel_of):
    reports = []
    files = package(compiler.elf())
    verify_build(wheel_of(compiler.elf()), progress=lambda *report: reports.append(report))
    total = sum(map(len, files.values()))
    assert reports[-1] == (total, total)


def test_the_readme_in_metadata_states_nothing(compiler, wheel_of):
    text = "Name: tensorflow\r\nVersion: 2.21.0\r\n\r\nName: a model\r\nVersion: 3\r\n"
    wheel = wheel_of(compiler.elf(), more={"tensorflow-2.21.0.dist-info/METADATA": text})
    facts = verify_build(wheel).facts
    assert (facts["wheel_name"], facts["release"]) == ("tensorflow", "2.21.0")


def test_the_name_of_a_kernel_is_enough_to_be_tensorflow(compiler, wheel_of):
    library = compiler.run("gcc", "-shared", "-xc", "-", stdin='const char op[] = "_MklConv2D";')
    assert verify_build(wheel_of(library.read_bytes())).facts["mkl"] == "on"


def test_the_stub_framework_of_a_recent_windows_wheel_is_passed_over(compiler, wheel_of):
    name = "tensorflow/python/_pywrap_tensorflow_common.dll"
    stub = {"tensorflow/tensorflow_framework.2.dll": compiler.pe()}
    library = compiler.pe("-mavx") + bytes(4096)
    assert verify_build(wheel_of(library, name=name, more=stub)).facts["baseline_isa"] == "AVX"
