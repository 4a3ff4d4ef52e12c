"""`--run`: what passes, what fails, and what cannot be told on this machine."""

import os
import sys
import tarfile
import zipfile

import pytest

from tests.support.command import tfcfg
from tests.support.programs import require_program, require_tool
from tests.verify.builds import BUILD_INFO, SMALL_PACKAGE, codes, package, write_folder, write_wheel
from tfcfg import Host, InputError, Settings, read_target, verify_build

TAG = "cp{0}{1}-cp{0}{1}-linux_x86_64".format(*sys.version_info)
INIT = "tensorflow/__init__.py"
HEADER = "include/tensorflow/lite/c/c_api.h"
LITE_H = """\
#include <stddef.h>
typedef struct TfLiteInterpreter TfLiteInterpreter;
void* TfLiteModelCreateFromFile(const char* path);
TfLiteInterpreter* TfLiteInterpreterCreate(void* model, void* options);
int TfLiteInterpreterAllocateTensors(TfLiteInterpreter* self);
int TfLiteInterpreterInvoke(TfLiteInterpreter* self);
void* TfLiteInterpreterGetInputTensor(TfLiteInterpreter* self, int index);
void* TfLiteInterpreterGetOutputTensor(TfLiteInterpreter* self, int index);
int TfLiteTensorCopyFromBuffer(void* tensor, const void* from, size_t size);
int TfLiteTensorCopyToBuffer(void* tensor, void* to, size_t size);
"""
LITE_C = """\
#include <stdio.h>
#include <string.h>
static float x[4], y[4], w[] = {5, 6, 7, LAST};
const char* TfLiteVersion(void) { return "2.15.0"; }
void* TfLiteModelCreateFromFile(const char* path) { return fopen(path, "rb"); }
TfLiteInterpreter* TfLiteInterpreterCreate(void* model, void* options) { return model; }
int TfLiteInterpreterAllocateTensors(TfLiteInterpreter* self) { __asm__(RARE); return 0; }
int TfLiteInterpreterInvoke(TfLiteInterpreter* self) {
  for (int i = 0; i < 4; ++i) y[i] = x[i & 2] * w[i & 1] + x[i | 1] * w[i | 2] + x[i];
  return 0;
}
void* TfLiteInterpreterGetInputTensor(TfLiteInterpreter* self, int index) { return x; }
void* TfLiteInterpreterGetOutputTensor(TfLiteInterpreter* self, int index) { return y; }
int TfLiteTensorCopyFromBuffer(void* t, const void* p, size_t n) { return !memcpy(t, p, n); }
int TfLiteTensorCopyToBuffer(void* t, void* p, size_t n) { return !memcpy(p, t, n); }
"""


@pytest.fixture
def lite(compiler, tmp_path):
    """Makes lib/ and include/. `rare` is one instruction, which no sample of functions counts."""

    def make(*, rare="nop", last=8, program="gcc", header=LITE_H, more=""):
        flags = (f'-DRARE="{rare}"', f"-DLAST={last}", "-Wl,-soname,libtensorflowlite_c.so")
        source = LITE_H + LITE_C + more
        library = compiler.run(program, "-shared", "-fPIC", *flags, "-xc", "-", stdin=source)
        files = {"lib/libtensorflowlite_c.so": library.read_bytes(), HEADER: header}
        return write_folder(tmp_path / "a b,c", files)

    return make


@pytest.fixture
def small_wheel(compiler, tmp_path):
    def make(more=(), tag=TAG):
        files = package(compiler.elf(), tag=tag, more={INIT: SMALL_PACKAGE.read_text()})
        return write_wheel(tmp_path / f"tensorflow-2.21.0-{tag}.whl", files | dict(more))

    return make


def offline(**more):
    return Host(environ={"PATH": os.environ["PATH"], "PIP_NO_INDEX": "1", **more})


def ran(path, *targets, host=None, **options):
    machines = [read_target(name) for name in targets]
    return verify_build(path, run=True, targets=machines, host=host or offline(), **options)


def only(report, code):
    (finding,) = [each for each in report.findings if each.code == code]
    return finding


def test_a_wheel_is_installed_apart_and_runs_here_and_as_the_target(small_wheel, tmp_path):
    require_program("qemu-x86_64")
    write_folder(tmp_path, {f"elsewhere/{INIT}": "raise SystemExit(3)"})
    diverted = {"PYTHONPATH": str(tmp_path / "elsewhere"), "PIP_TARGET": str(tmp_path / "target")}
    report = ran(small_wheel(), "x86-64", host=offline(**diverted))
    assert report.facts["runs"] == [
        "the Python package on this machine: passed",
        "the Python package as x86-64 (QEMU): passed",
    ]
    assert report.facts["run"] == "passed"
    assert not (tmp_path / "target").exists()


def test_a_wheel_that_does_not_import_fails(small_wheel, tmp_path):
    wheel = small_wheel({INIT: "from tensorflow import _absent"})
    done = tfcfg("verify", wheel, "--run", "--json", cwd=tmp_path, env={"PIP_NO_INDEX": "1"})
    assert (done.returncode, done.codes, done.json["facts"]["run"]) == (1, ["run-failed"], "failed")
    assert "cannot import name '_absent'" in done.json["findings"][0]["evidence"]


def test_offline_a_missing_dependency_is_no_failure_and_pins_are_named(compiler, tmp_path):
    metadata = "Metadata-Version: 2.1\nName: tensorflow\nVersion: 2.10.1\nRequires-Dist: absent\n"
    more = {INIT: "import absent", "tensorflow-2.10.1.dist-info/METADATA": metadata}
    files = package(compiler.elf(), "2.10.1", tag=TAG, more=more)
    report = ran(write_wheel(tmp_path / f"tensorflow-2.10.1-{TAG}.whl", files))
    assert (codes(report), report.facts["run"]) == (["needs-older-packages", "not-run"], "not run")
    assert "'numpy<2'" in report.findings[0].fix
    assert "pip cannot get the packages" in report.facts["runs"][0]


def test_a_dependency_that_does_not_import_is_not_the_wheels_fault(small_wheel):
    report = ran(small_wheel({INIT: "import other", "other/__init__.py": "raise TypeError"}))
    assert only(report, "not-run").message.endswith("a package that it depends on does not import")


@pytest.mark.parametrize(
    ("gpu", "is_usable", "outcome"),
    [
        (None, False, "not run, because this machine has no GPU of NVIDIA's"),
        ("A10, 8.6", False, "not run, because TensorFlow cannot use this machine's GPU"),
        ("A10, 8.6", True, "passed"),
    ],
)
def test_a_cuda_build_asks_for_the_gpu(small_wheel, sandbox, gpu, is_usable, outcome):
    if gpu:
        sandbox.program("gpu/nvidia-smi", f"echo '{gpu}, 550.54.15'")
    host = offline(PATH=str(sandbox.root / "gpu"), SMALL_PACKAGE_HAS_GPU="1" * is_usable)
    report = ran(small_wheel({BUILD_INFO: "is_cuda_build = True\n"}), host=host)
    assert report.facts["runs"][1] == f"the Python package on a GPU: {outcome}"
    assert report.facts["run"] == ("passed" if is_usable else "partly")


def test_a_wheel_for_another_python_is_not_run(small_wheel):
    report = ran(small_wheel(tag="cp399-cp399-linux_x86_64"))
    assert (codes(report), report.facts["run"]) == (["not-run"], "not run")
    assert "no Python 3.99" in report.findings[0].message


def test_a_wheel_for_another_system_is_not_run(small_wheel):
    assert "not this system" in only(ran(small_wheel(), host=Host(os="macos")), "not-run").message


def test_a_tag_that_no_machine_takes_fails_wherever_it_is_checked(small_wheel):
    wheel = small_wheel(tag="cp399-cp399-macosx_arm64")
    assert "macosx_arm64" in only(ran(wheel, host=Host(os="macos")), "run-failed").message


def test_a_tag_for_another_processor_than_the_codes_fails(small_wheel):
    report = ran(small_wheel(tag=TAG.replace("x86_64", "aarch64")))
    assert only(report, "run-failed").message.endswith("but its code is for x86_64")


def test_nothing_runs_unasked(small_wheel):
    facts = verify_build(small_wheel({INIT: "raise SystemExit(3)"})).facts
    assert (facts["run"], facts["runs"]) == (None, None)


@pytest.mark.parametrize("given", [".", "lib", "lib/libtensorflowlite_c.so", "tar.gz", "zip"])
def test_lite_in_each_form(lite, tmp_path, given):
    folder = lite()
    path = folder / given
    if given == "tar.gz":
        (folder / "lib/libtensorflowlite_c.so").rename(folder / "lib/libtensorflowlite_c.so.2")
        (folder / "lib/libtensorflowlite_c.so").symlink_to("libtensorflowlite_c.so.2")
        with tarfile.open(path := tmp_path / "packed", "w:gz") as archive:
            archive.add(folder, ".")
    elif given == "zip":
        with zipfile.ZipFile(path := tmp_path / "packed", "w") as archive:
            for file in folder.rglob("*"):
                archive.write(file, file.relative_to(folder))
    settings = Settings().with_values({"cuda.enabled": True, "mkl": True, "tensorflow": "2.15"})
    report = ran(path, settings=settings)
    assert (codes(report), report.facts["products"]) == (["as-asked", "ran"], ["lite"])
    assert report.facts["runs"] == ["Lite's C API on this machine: passed"]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"last": 9}, "it computed 20 26 46 58, not 20 24 46 54"),
        ({"header": '#include "absent.h"'}, "a program cannot be built with it"),
        ({"more": "void Absent(void); void Use(void) { Absent(); }"}, "exited with status 127"),
        ({"rare": "ud2"}, "it died of an illegal instruction"),
    ],
)
def test_a_library_that_fails(lite, fault, reason):
    report = ran(lite(**fault))
    assert (codes(report), report.facts["run"]) == (["run-failed"], "failed")
    assert report.findings[0].message.endswith(reason)


def test_headers_are_missing_only_if_they_were_promised(lite):
    folder = lite()
    (folder / "include").rename(folder / "other")
    assert codes(ran(folder)) == ["not-run"]
    host = offline(CPATH=str(folder / "other"))
    assert "lacks tensorflow/lite" in ran(folder, products=["lite"], host=host).findings[0].message


@pytest.mark.parametrize(("target", "verdict"), [("x86-64-v2", "passed"), ("core2", "failed")])
def test_an_instruction_that_only_a_run_as_the_target_finds(lite, target, verdict):
    require_program("qemu-x86_64")
    report = ran(lite(rare="pmulld %xmm1, %xmm1"), target)
    assert "no-conflict-found" in codes(report)
    assert report.facts["run"] == verdict


def test_what_qemu_cannot_emulate_is_no_failure(lite, tmp_path):
    require_program("qemu-x86_64")
    target = write_folder(tmp_path, {"amd.yaml": "version: 1\narch: x86_64\nfeatures: [tbm]\n"})
    settings = Settings().with_values({"cpu.target": [str(target / "amd.yaml")]})
    report = ran(lite(rare="blcs %eax, %ecx; ud2"), settings=settings)
    assert [run.rpartition(", ")[2] for run in report.facts["runs"]] == 2 * [
        "because that processor may lack tbm"
    ]


@pytest.mark.parametrize(("rare", "verdict"), [("nop", "passed"), ("ud2", "not run")])
def test_flags_for_an_unknown_processor_excuse_an_illegal_instruction(lite, rare, verdict):
    settings = Settings().with_values({"cpu.opt_flags": ["-march=not-yet-made"]})
    assert ran(lite(rare=rare), settings=settings).facts["run"] == verdict


@pytest.mark.parametrize(("target", "verdict"), [("armv8.1-a", "passed"), ("armv8-a", "failed")])
def test_an_arm_library_runs_under_qemu(lite, target, verdict):
    require_program("qemu-aarch64")
    atomic = ".arch armv8.1-a; ldadd xzr, xzr, [sp]"
    report = ran(lite(rare=atomic, program="aarch64-linux-gnu-gcc"), target)
    assert report.facts["run"] == verdict, report.findings


def test_a_missing_or_broken_tool_is_no_failure(lite, sandbox):
    assert "no compiler" in only(ran(lite(), host=offline(PATH="")), "not-run").message
    sandbox.program("broken/gcc", "exit 1")
    report = ran(lite(), host=offline(PATH=str(sandbox.root / "broken")))
    assert "cannot build even a program without TensorFlow" in only(report, "not-run").message


def test_a_library_for_android_or_beyond_the_compiler_is_not_run(lite, compiler, sandbox):
    sandbox.program("cross/aarch64-linux-gnu-gcc", f'exec {require_program("gcc")} "$@"')
    host = offline(PATH=f"{sandbox.root / 'cross'}:{os.environ['PATH']}")
    folder = lite(program="aarch64-linux-gnu-gcc")
    assert "does not compile for aarch64" in only(ran(folder, host=host), "not-run").message
    (folder / "lib/libtensorflowlite_c.so").write_bytes(compiler.elf(links=("libc.so",)))
    assert "it is for Android" in only(ran(folder), "not-run").message


def test_without_qemu_the_target_is_said_to_be_untried(lite):
    class WithoutQemu(Host):
        def which(self, name):
            return None if name.startswith("qemu") else super().which(name)

    report = ran(lite(), "core2", host=WithoutQemu())
    assert report.facts["run"] == "partly"
    assert only(report, "not-run").message.endswith("qemu-x86_64 is not installed")


def test_the_program_gets_the_builds_compiler_and_options(lite, sandbox):
    log = sandbox.root / "calls"
    gcc = sandbox.program("own/gcc", f'echo "$@" >> {log}; exec {require_program("gcc")} "$@"')
    settings = Settings().with_values({"compiler.path": str(gcc)})
    ran(lite(), settings=settings.with_bazel_options(["--copt=-DEIGEN_MAX_ALIGN_BYTES=64"]))
    (call,) = [line for line in log.read_text().splitlines() if "libtensorflowlite_c" in line]
    assert "-DNDEBUG -DEIGEN_MAX_ALIGN_BYTES=64" in call


def test_a_promised_product_that_is_missing_fails_beside_one_that_runs(lite):
    report = ran(lite(), products=["lite", "c"])
    assert only(report, "run-failed").message.startswith("the product c fails")


def test_the_users_rules_for_pip_are_not_the_wheels_fault(small_wheel, tmp_path):
    (constraints := tmp_path / "constraints.txt").write_text("tensorflow==2.17.0\n")
    report = ran(small_wheel(), host=offline(PIP_CONSTRAINT=str(constraints)))
    assert report.facts["run"] == "passed"


@pytest.mark.parametrize(
    "message",
    [
        "CUDA driver version is insufficient for CUDA runtime version",
        "CUDA-capable device(s) is/are busy or unavailable",
        "all CUDA-capable devices are busy or unavailable",
        "failed to create cublas handle: CUBLAS_STATUS_NOT_INITIALIZED",
    ],
)
def test_a_gpu_that_is_busy_or_badly_set_up_is_no_failure(small_wheel, sandbox, message):
    sandbox.program("gpu/nvidia-smi", "echo 'A10, 8.6, 550.54.15'")
    code = SMALL_PACKAGE.read_text().replace("Cannot assign a device", message)
    wheel = small_wheel({BUILD_INFO: "is_cuda_build = True\n", INIT: code})
    assert ran(wheel, host=offline(PATH=str(sandbox.root / "gpu"))).facts["run"] == "partly"


LITE_CXX_H = """\
#pragma once
#include <memory>
#include <absl_status.h>
namespace tflite {
extern float x[4], y[4];
void Invoke();
struct FlatBufferModel {
  static FlatBufferModel* BuildFromFile(const char*) { return new FlatBufferModel; }
};
struct Interpreter {
  int AllocateTensors() { return SystemsStatus(); }
  int Invoke() { tflite::Invoke(); return 0; }
  template <class T> T* typed_input_tensor(int) { return x; }
  template <class T> T* typed_output_tensor(int) { return y; }
};
namespace ops { namespace builtin { struct BuiltinOpResolver {}; } }
struct InterpreterBuilder {
  InterpreterBuilder(FlatBufferModel&, ops::builtin::BuiltinOpResolver&) {}
  int operator()(std::unique_ptr<Interpreter>* made) { made->reset(new Interpreter); return 0; }
};
}
"""
LITE_CXX = """\
namespace tflite {
float x[4], y[4], w[] = {5, 6, 7, 8};
void Invoke() {
  for (int i = 0; i < 4; ++i) y[i] = x[i & 2] * w[i & 1] + x[i | 1] * w[i | 2] + x[i];
}
}
"""


def test_a_cxx_program_gets_the_system_libraries_that_the_headers_call(compiler, tmp_path):
    shared = ("g++", "-shared", "-fPIC", "-xc++", "-")
    absl = compiler.run(*shared, stdin="int SystemsStatus() { return 0; }").read_bytes()
    files = {"lib/libabsl_status.so": absl, "include/absl_status.h": "int SystemsStatus();"}
    prefix = write_folder(tmp_path / "prefix", files)
    links = ("-Wl,--no-as-needed", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-labsl_status")
    files = {"lib/libtensorflowlite.so": compiler.run(*shared, *links, stdin=LITE_CXX).read_bytes()}
    for name in ("interpreter.h", "kernels/register.h", "model.h"):
        files[f"include/tensorflow/lite/{name}"] = LITE_CXX_H * (name == "interpreter.h")
    values = {"system_libs": ["com_google_absl"], "system_paths.prefix": str(prefix)}
    settings = Settings().with_values({"tensorflow": "2.15", "compiler.path": "gcc", **values})
    report = ran(write_folder(tmp_path / "dist", files), settings=settings)
    assert report.facts["runs"] == ["Lite's C++ API on this machine: passed"], report.findings


def test_a_dependency_that_only_the_loader_finds(lite, compiler, sandbox):
    """A linker with a sysroot looks for the library's RPATH below that root."""
    other = compiler.run("gcc", "-shared", "-xc", "-", stdin="void Other(void) {}").read_bytes()
    prefix = write_folder(sandbox.root / "prefix", {"libother.so": other})
    (sysroot := sandbox.root / "sysroot").mkdir()
    for name in ("usr", "lib", "lib64"):
        (sysroot / name).symlink_to(f"/{name}")
    gcc = require_program("gcc")
    maker = sandbox.program("maker", f'exec {gcc} "$@" -L{prefix} -Wl,-rpath,{prefix} -lother')
    folder = lite(program=str(maker), more="void Other(void); void Use(void) { Other(); }")
    sandbox.program("rooted/gcc", f'exec {gcc} --sysroot={sysroot} "$@"')
    host = offline(PATH=f"{sandbox.root / 'rooted'}:{os.environ['PATH']}")
    assert ran(folder, host=host).facts["run"] == "passed"


def test_an_archive_that_is_cut_short_or_leads_outside(lite, tmp_path):
    with tarfile.open(path := tmp_path / "packed", "w:gz") as archive:
        archive.add(lite(), ".")
    path.write_bytes(path.read_bytes()[:-6])
    with pytest.raises(InputError, match="damaged-build"):
        verify_build(path)
    with tarfile.open(path, "w:gz") as archive:
        archive.add(lite() / HEADER, "../outside.h")
    with pytest.raises(InputError, match="leads out of this archive"):
        verify_build(path)


def test_the_real_c_and_cxx_apis():
    (library,) = require_tool("tensorflow").glob("lib/*/*/tensorflow/libtensorflow_cc.so.2")
    assert [run for run in ran(library).facts["runs"] if "GPU" not in run] == [
        "the C API on this machine: passed",
        "the C++ API on this machine: passed",
    ]


def test_a_real_installed_package():
    tools = require_tool("tensorflow")
    (site,) = tools.glob("lib/*/site-packages")
    report = ran(site, python=tools / "bin/python")
    assert report.facts["runs"][0] == "the Python package on this machine: passed"
