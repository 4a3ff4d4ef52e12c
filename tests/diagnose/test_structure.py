"""Which step failed, in which phase, and which line says why."""

# ruff: noqa: E501

import io

import pytest

from tests.diagnose.logs import COMPILING, GENERATING, LINKING, fetching, importing
from tfcfg.diagnose import examine_log
from tfcfg.diagnose.log import BLOCK_SIZE

COMMAND = (
    "  (cd /out/execroot && \\\n  exec env - \\\n    PATH=/bin \\\n"
    "  /usr/bin/gcc -Wno-error -MD -MF a.d -c errors.cc)\n# Configuration: 1a\n"
)
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    run()\n'
END = "\nTarget //:a failed to build\nERROR: Build did NOT complete successfully\n"


def examine(log):
    return examine_log(io.BytesIO(log.encode()), None)


@pytest.mark.parametrize(
    ("before", "decisive", "after", "phase"),
    [
        (COMPILING + COMMAND + "a.h:1:1: note: here\n", "a.cc:2:1: error: first", "a.cc:3:1: error: next", "compile"),
        (LINKING + "ld: warning: unused\n", "ld: new words", "collect2: error: ld returned 1 exit status", "link"),
        (GENERATING + COMMAND, "generator: unable to go on", "", "tool"),
        (fetching("a", "Error in fail: \n"), "A Configuration Error: no", "ERROR: no such package '@a//'", "repository-rule"),
        (fetching("a", "Error in fail: Repository command failed\n" + TRACEBACK), "KeyError: 'a'", "", "repository-rule"),
        (fetching("a", ""), "the bare message of an old Bazel", "", "repository-rule"),
        (fetching("a", ""), "Error in extract: not a zip file", "", "download"),
        ("ERROR: /src/BUILD:1:1: in a rule //:a: \n" + TRACEBACK, "Error in fail: no", "", "analysis"),
        (importing("OSError: inner\n\nDuring handling of the above exception:\n\n" + TRACEBACK), "ImportError: outer", "", "import"),
        (importing("ImportError: " + TRACEBACK), "ImportError: nested", "", "import"),
        ("INFO: From Compiling a.cc:\n", "a.cc:1:1: error: early", "ERROR: BUILD:1:1: C++ compilation of rule '//:a' failed (Exit 1)", "compile"),
        ("[ 9%] Linking a\n", "/usr/bin/ld: new words", "make: *** [all] Error 1", "link"),
        (GENERATING.replace("Executing genrule //:a", "Action tf.whl") + TRACEBACK, "ValueError: name", "", "packaging"),
        ("ImportError   Traceback (most recent call last)\nCell In[1], line 1\n----> 1 import tensorflow\n" + "     2 pass\n" * 9, "ImportError: odd", "", "import"),
        ("==> Error: ProcessError: Command exited with status 1:\n", "a.cc:1:1: error: odd", "", "compile"),
        ("", "ERROR: Unrecognized option: --a", "", "start-up"),
        ("", "ERROR: No matching distribution found for a", "", "install"),
    ],
)  # fmt: skip
def test_the_decisive_line_and_the_phase(before, decisive, after, phase):
    diagnosis = examine(f"{before}{decisive}\n{after}{END}")
    assert diagnosis.failure.decisive == (before.count("\n") + 1, decisive)
    assert diagnosis.failure.phase == phase
    assert decisive in diagnosis.findings[0].evidence


def test_the_finding_names_the_step():
    step = COMPILING.replace("a.cc", "a.cc [for tool]")
    [finding] = examine(
        step + "gcc: fatal error: Killed signal terminated program cc1plus"
    ).findings
    assert finding.code == "compiler-out-of-memory"
    assert finding.fix.startswith(
        "The build failed while compiling a.cc with cc_wrapper.sh for //:a, as a part of a tool"
    )


@pytest.mark.parametrize(
    "later", [TRACEBACK + "CalledProcessError: bazel", LINKING + "ld: error: another step's"]
)
def test_a_silent_step_is_not_given_the_error_of_something_else(later):
    diagnosis = examine(f"{GENERATING}INFO: Elapsed time: 1s\n{later}")
    assert diagnosis.failure.reason == ()
    assert "but not why" in diagnosis.findings[0].message


@pytest.mark.parametrize("padding", [0, BLOCK_SIZE - 8100, BLOCK_SIZE - 50])
def test_the_error_is_found_after_many_warnings_wherever_the_blocks_end(padding):
    warnings = "a.h:1:1: warning: unused\n" * 6000
    failure = examine("\n" * padding + COMPILING + warnings + "a.cc:1:1: error: odd").failure
    assert (failure.target, failure.decisive.number) == ("//:a", padding + 6002)


@pytest.mark.parametrize(
    ("log", "succeeded"),
    [
        ("INFO: Build completed successfully, 3 total actions\nUploading results\n", True),
        ("Successfully installed tensorflow-2.19.0\n", True),
        ("", False),
        ("[9 / 99] Compiling a.cc\n", False),
        ("INFO: Build completed successfully\n[9 / 99] Compiling a.cc\n", False),
        ("Successfully installed numpy-2.0\nsomething went wrong\n", False),
    ],
)
def test_only_a_sign_of_success_makes_a_log_clean(log, succeeded):
    diagnosis = examine(log)
    assert (diagnosis.findings, diagnosis.succeeded) == ([], succeeded)


@pytest.mark.parametrize("success", ["[100%] Built target other", "Build succeeded."])
def test_the_success_of_one_part_does_not_hide_the_failure_of_another(success):
    diagnosis = examine(f"a.cc:1:1: error: expected a type\n{success}\n")
    assert (diagnosis.failure.decisive.number, diagnosis.succeeded) == (1, False)
