"""What `diagnose_log` makes of each wording of each cause, and of logs without one."""

import io
import re

import pytest

from tests.diagnose.logs import BAZEL_STEP, HARMLESS, examples_of
from tfcfg.diagnose import diagnose_log
from tfcfg.knowledge.catalogue import problems

EXAMPLES = [
    pytest.param(problem.name, pattern, log, says, id=f"{problem.name}-{number}")
    for problem in problems()
    for number, pattern in enumerate(problem.log)
    for log, says in examples_of(pattern)
]


def diagnose(log):
    return diagnose_log(io.BytesIO(log.encode()))


def codes(log):
    return [finding.code for finding in diagnose(log)]


@pytest.mark.parametrize(("code", "pattern", "log", "says"), EXAMPLES)
def test_an_example_gives_its_entry_alone_with_the_facts_filled_in(code, pattern, log, says):
    ending = "" if pattern.in_warning else "\nFAILED: Build did NOT complete successfully"
    [finding] = diagnose(f"{log}{ending}\n")
    assert finding.code == code
    assert says in f"{finding.message}\n{finding.fix}"
    assert all(line in log for line in finding.evidence.split("\n"))


@pytest.mark.parametrize("problem", problems(), ids=lambda problem: problem.name)
def test_each_pattern_fits_one_of_its_own_examples(problem):
    for each in problem.log:
        assert any(
            (each.pattern == r"\A\Z" or re.search(each.pattern, log, re.MULTILINE))
            and re.search(each.step, log)
            and (not each.cues or any(cue in log for cue in each.cues))
            for log, _ in examples_of(each)
        ), each


@pytest.mark.parametrize("log", HARMLESS)
def test_harmless_lines_give_no_finding(log):
    assert diagnose(log) == []


STARTING = "Starting local Bazel server and connecting to it...\n"
WORKING = "[1 / 9] Compiling a.cc; 3s local\n"
SUCCEEDED = "INFO: Build completed successfully, 9 total actions\n"
NO_TARGET = "ERROR: no such target '//:gone': target 'gone' not declared\n"
NO_PROGRAM = "./build.sh: line 4: nvidia-smi: command not found\n"
KILLED = BAZEL_STEP + "gcc: fatal error: Killed signal terminated program cc1plus\n"


@pytest.mark.parametrize("lines", [1, 9000])
@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (NO_PROGRAM, NO_TARGET, ["target-not-found"]),
        (NO_PROGRAM, "", []),
        (NO_PROGRAM, "(the rest is left out)\n", ["program-not-found"]),
        ("a.sh: git: command not found\n", NO_TARGET, ["target-not-found", "build-tool-missing"]),
        (NO_TARGET + "FAILED: Build did NOT complete successfully\n", "", ["target-not-found"]),
        (KILLED, SUCCEEDED, []),
        (KILLED, SUCCEEDED + KILLED, ["compiler-out-of-memory"]),
    ],
)
def test_an_error_that_the_build_got_past_is_not_its_failure(before, after, expected, lines):
    assert codes(before + STARTING + WORKING * lines + after) == expected


def test_a_flag_of_the_users_is_not_blamed_on_xnnpack():
    announced = (
        "INFO: Found applicable config definition build:opt in file /src/.tf_configure.bazelrc: "
        "--copt=-mavx512bf16\n"
    )
    refusal = BAZEL_STEP + "gcc: error: unrecognized command line option '-mavx512bf16'\n"
    assert codes(refusal) == ["xnnpack-compiler-too-old"]
    assert codes(announced + refusal) == ["compiler-flag-rejected"]


@pytest.mark.parametrize(
    ("log", "false_advice"),
    [
        ("a.cc:1:1: error: use of undeclared identifier 'values_f32'", "extension"),
        ("/opt/work/a.cc:3:1: error: expected ';'", "belongs to this machine"),
        ("ld.lld: error: a.o: relocation R_X86_64_PC32 out of range: 9", "Install lld"),
    ],
)
def test_advice_for_a_like_error_is_left_out(log, false_advice):
    [finding] = diagnose(log)
    assert false_advice not in finding.fix


def test_repeats_and_consequences_fold_into_the_root_cause():
    [finding] = diagnose("Server terminated abruptly\n" + KILLED * 3)
    assert (finding.code, finding.place) == ("compiler-out-of-memory", "<log>:3")


def test_separate_causes_come_in_the_order_of_the_log():
    log = "sh: patchelf: not found\na.h:1:1: error: unknown type name 'uint8_t'\n"
    assert codes(log) == ["patchelf-missing", "missing-cstdint-include"]


def test_the_old_advice_about_the_source_tree_is_not_blamed_for_an_installed_wheel():
    log = (
        'File "/env/site-packages/tensorflow/__init__.py"\nImportError: DLL load failed\n'
        "you should not try to import tensorflow from its source directory\n"
    )
    assert codes(log) == ["dll-load-failed"]


def test_a_warning_at_run_time_does_not_hide_the_failure_after_it():
    warning = "W gpu_backend_lib.cc:579] Can't find libdevice directory ${CUDA_DIR}/nvvm.\n"
    found = diagnose(warning + "ModuleNotFoundError: No module named 'other'")
    assert [(each.code, each.severity) for each in found] == [
        ("python-module-not-found", "error"),
        ("libdevice-not-found", "warning"),
    ]
    [own] = diagnose(warning + "InternalError: libdevice not found at ./libdevice.10.bc")
    assert (own.code, own.severity) == ("libdevice-not-found", "error")


def test_a_note_after_the_error_gives_the_first_advice():
    [finding] = diagnose(
        "a.cc:3:8: error: 'sort' is not a member of 'std'\n"
        "a.cc:1:1: note: 'std::sort' is defined in header '<algorithm>'; "
        "did you forget to '#include <algorithm>'?"
    )
    assert finding.fix.split("\n")[1].startswith("Add `#include <algorithm>` to that file")


def test_a_class_is_not_presented_as_a_sure_cause():
    [general] = diagnose("a.cc:3:9: error: 'Shape' was not declared in this scope")
    [exact] = diagnose("a.cc:3:9: error: 'uint8_t' was not declared in this scope")
    assert "not its exact cause" in general.fix
    assert "not its exact cause" not in exact.fix


def test_a_sign_long_before_the_failed_step_does_not_hide_that_step():
    log = "sh: patchelf: not found\n" + "[1 / 9] Compiling a.cc\n" * 100 + BAZEL_STEP
    assert codes(log + "a.cc:1:1: error: odd") == ["compile-error", "patchelf-missing"]


@pytest.mark.parametrize(
    "error",
    [
        "AttributeError: 'NoneType' object has no attribute 'split'",
        "ERROR: something new",
    ],
)
def test_a_failure_of_no_class_shows_its_first_error(error):
    [finding] = diagnose(f"a.cc:1:1: warning: error: not yet\n{error}\nERROR: a later one\n")
    assert (finding.code, finding.place, finding.evidence) == ("unknown-failure", "<log>:2", error)
    assert "does not know" in finding.message


@pytest.mark.parametrize(
    "line",
    [
        BAZEL_STEP.strip(),
        "make[2]: *** [Makefile:3: all] Error 2",
        "Build FAILED.",
    ],
)
def test_a_step_that_fails_without_a_reason_is_still_shown(line):
    succeeded = "========== Build: 105 succeeded, 0 failed, 0 skipped ==========\n"
    assert [finding.evidence for finding in diagnose(succeeded + line)] == [line]


@pytest.mark.parametrize(
    ("path", "way_around"),
    [
        ("external/XNNPACK/src/a.c", "tflite_with_xnnpack=false"),
        ("external/boringssl/a.c", "Add boringssl to `system_libs`"),
        ("tensorflow/core/kernels/a_gpu.cu.cc", "CUDA and cuDNN"),
    ],
)
def test_a_class_names_the_way_around_the_failed_part(path, way_around):
    assert way_around in diagnose(f"{path}:1:1: error: odd")[0].fix
    assert way_around not in diagnose("tensorflow/core/a.cc:1:1: error: odd")[0].fix


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("MemoryError", "memory-exhausted"),
        ("zsh: killed     bazel build //:a", "process-killed"),
        ("could not start Bazel: fork/exec bazel: exec format error", "wrong-architecture"),
        ("tool: unable to do something new", "unknown-failure"),
    ],
)
def test_a_line_without_a_label_counts_only_if_the_work_ends_there(line, code):
    assert codes(f"[1 / 9] Compiling a.cc\n{line}\n") == [code]
    assert codes(f"{line}\n[2 / 9] Compiling b.cc\n") == []
    assert codes(f"INFO: Build completed successfully\n{line}\n") == []
