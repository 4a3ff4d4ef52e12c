"""Logs as terminals, CI systems and other platforms really save them."""

import gzip
import io
import lzma
import tracemalloc

import pytest

from tests.diagnose.logs import COMPILING
from tfcfg.base.findings import InputError
from tfcfg.diagnose import diagnose_log
from tfcfg.diagnose.log import BLOCK_SIZE, LINE_END_SIZE

LOCKS = (
    "Could not find requirements_lock.txt file matching specified Python version.\n"
    "Specified python version: 3.8\n"
    "Python versions with available requirement_lock.txt files: 3.9, 3.10"
)
LOGS = [
    LOCKS,
    "a.h:1:1: error: 'uint8_t' does not name a type",
    "INFO: Found 1 target\nERROR: BUILD:1:1: Compiling a.cc failed: (Exit 1)\nValueError: odd",
]
SAVED_FORMS = {
    "colours": lambda line: b" ".join(b"\x1b[1;31m%s\x1b[m\x1b[K" % word for word in line.split()),
    "hyperlinks": lambda line: b"\x1b]8;;https://example.org\x07" + line + b"\x1b]8;;\x07",
    "github": lambda line: b"2025-01-02T03:04:05.6789012Z " + line,
    "jenkins": lambda line: b"[2025-01-02T03:04:05.678Z] " + line,
    "gitlab": lambda line: b"2025-01-02T03:04:05.678901Z 01E " + line,
    "buildkite": lambda line: b"\x1b_bk;t=1735787045000\x07" + line,
    "gh-run-view": lambda line: b"build\tRun bazel\t2025-01-02T03:04:05.6789012Z " + line,
    "cloud-build": lambda line: b'Step #1 - "wheel": ' + line,
    "nix": lambda line: b"python3.11-tensorflow> " + line,
    "macports": lambda line: b":info:build " + line,
    "spack": lambda line: b"  >> 2201    " + line,
    "srun": lambda line: b"0: " + line,
    "compose": lambda line: b"builder-1  | " + line,
    "docker": lambda line: b"#12 459.1 " + line,
    "msbuild": lambda line: b"  105>" + line,
    "web-page": lambda line: line.replace(b" ", "\xa0".encode()),
    "crlf": lambda line: line + b"\r",
    "progress": lambda line: b"[3 / 9] Compiling a.cc\r\x1b[1A\x1b[K" + line,
    "undecodable": lambda line: b"\xff\xc3" + line + b"\x80\0",
    "byte-order-mark": lambda line: b"\xef\xbb\xbf" + line,
}


def diagnose(content):
    return diagnose_log(io.BytesIO(content))


@pytest.mark.parametrize("form", SAVED_FORMS)
@pytest.mark.parametrize("log", LOGS, ids=["context", "quotes", "unknown"])
def test_the_form_of_a_log_changes_nothing(log, form):
    saved = b"\n".join(map(SAVED_FORMS[form], log.encode().split(b"\n")))
    assert diagnose(saved) == diagnose(log.encode()) != []


@pytest.mark.parametrize("log", LOGS, ids=["context", "quotes", "unknown"])
def test_carriage_returns_alone_end_lines(log):
    assert diagnose(log.replace("\n", "\r").encode()) == diagnose(log.encode())


@pytest.mark.parametrize("width", range(60, 90))
def test_lines_that_a_terminal_wrapped_are_joined(width):
    flags = " ".join(f"-Iexternal/dependency{number}" for number in range(12))
    lines = [
        f"{COMPILING.strip()} gcc {flags}",
        "external/a/rather/long/path/to/some/source.cc:12:3: fatal error: a/b.h: No such file",
    ]
    rows = [line[at : at + width] for line in lines for at in range(0, len(line), width)]
    [wrapped], [whole] = (diagnose("\n".join(each).encode()) for each in (rows, lines))
    assert (wrapped.message, wrapped.evidence) == (whole.message, whole.evidence)


@pytest.mark.parametrize("start", ["a.cc:1:2: fatal error:\n      ", "a.cc:1:2:\nerror: "])
def test_an_error_that_continues_on_the_next_line_is_joined(start):
    [finding] = diagnose(f"{start}'a/b.h' file not found\n".encode())
    assert finding.evidence.endswith("error: 'a/b.h' file not found")
    assert (finding.evidence[:9], finding.place) == ("a.cc:1:2:", "<log>:1")


@pytest.mark.parametrize("width", [79, 80, 120])
def test_a_line_that_merely_has_a_terminals_width_is_not_joined(width):
    error = "a.cc:1:1: error: expected ')'".rjust(width, "a")
    assert diagnose(f"{error}\nthe next line".encode())[0].evidence == error


def test_only_the_ends_of_a_long_line_are_examined():
    half = b"-Ia " * LINE_END_SIZE
    full = b" No space left on device "
    assert diagnose(half + full + half) == []
    [finding] = diagnose(half * 20 + b"\n" + full + half * 20)
    assert finding.place == "<log>:2"


@pytest.mark.parametrize("edge", [BLOCK_SIZE, BLOCK_SIZE - 8000])
def test_a_cause_and_its_facts_are_found_wherever_the_blocks_end(edge):
    coloured = LOCKS.encode().replace(b"not", b"\x1b[31mnot\x1b[0m")
    [expected] = diagnose(coloured)
    for lines in range(edge - len(coloured), edge + 5, 3):
        [finding] = diagnose(b"." * lines + b"\n" + coloured + b"\n" + b"." * 9000)
        assert (finding.fix, finding.place) == (expected.fix, "<log>:2")


def test_lines_are_counted_across_blocks():
    [finding] = diagnose(b"[1 / 9] Compiling a.cc\n" * 30_000 + b"sh: patchelf: not found")
    assert finding.place == "<log>:30001"


def test_a_harmless_line_does_not_hide_one_that_differs_only_in_its_digits():
    failed = b"ERROR: BUILD:1:1: Executing genrule //:ops failed (Exit %d)\n"
    [finding] = diagnose(failed % 127 + b"\n" * 2 * BLOCK_SIZE + failed % 132)
    assert finding.code == "host-tool-illegal-instruction"


def test_a_very_long_line_is_read_in_little_memory_and_quoted_in_part():
    log = io.BytesIO(b"-Ia " * 10_000_000 + b"No space left on device " + b"-Ib " * 1000)
    tracemalloc.start()
    [finding] = diagnose_log(log)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25_000_000
    assert "No space left on device" in finding.evidence
    assert len(finding.evidence) < 500


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("lines", [0, 20_000])
def test_utf_16_and_gzip_are_read(lines, encoding, pack):
    log = "[1 / 9] 正在编译 a.cc\r\n" * lines + LOCKS
    assert diagnose(pack(f"\ufeff{log}".encode(encoding))) == diagnose(log.encode()) != []


def test_the_callers_stream_stays_open():
    stream = io.BytesIO(LOCKS.encode())
    diagnose_log(stream)
    assert not stream.closed


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lzma.compress(LOCKS.encode()), "not with gzip"),
        (gzip.compress(LOCKS.encode())[:-20], "cut short"),
        (gzip.compress(LOCKS.encode())[:10] + b"\xff" * 50, "damaged"),
    ],
    ids=["xz", "short", "damaged"],
)
def test_a_log_that_cannot_be_read_is_refused_with_the_reason(content, reason):
    with pytest.raises(InputError, match=reason):
        diagnose(content)


@pytest.mark.parametrize("repeats", [1, 1000, 10_000])
def test_a_sign_counts_only_where_the_lines_around_suit_it(repeats):
    lacking = b"No module named 'numpy'\n" * repeats
    assert diagnose(lacking + b"[2 / 9] Compiling a.cc") == []
    assert diagnose(lacking + b"Problem getting numpy")[0].code == "python-package-missing"
    excused = b"CMakeTmp/a.c:1:1: error: only a trial\n" * repeats + b"\n" * 9000
    assert diagnose(excused) == []
    assert diagnose(excused + b"a.c:1:1: error: real")[0].evidence == "a.c:1:1: error: real"
