import pytest

from tests.bazel.workspace_rc import read_workspace_rc
from tfcfg.bazel.reader import MAX_DEPTH, MAX_SIZE


@pytest.fixture
def read(tmp_path):
    def read(bazelrc, **others):
        for name, text in {".bazelrc": bazelrc, **others}.items():
            (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_workspace_rc(tmp_path)

    return read


def words(rc):
    return [word for line in rc.lines for word in line.words]


def faults(rc):
    return [(finding.code, finding.severity.value, finding.place) for finding in rc.findings]


def test_a_workspace_needs_no_rc_file(tmp_path):
    assert read_workspace_rc(tmp_path) == ((), (tmp_path / ".bazelrc",), frozenset(), ())


def test_imports_are_read_in_place(read, tmp_path):
    rc = read(
        "build 1\nimport %workspace%/a\ntry-import absent\nbuild:empty\nbuild 3", a="\ntest:x 2"
    )

    assert words(rc) == ["1", "2", "3"]
    assert rc.lines[1] == ("test", "x", ("2",), tmp_path / "a", 2, "a:2")
    assert rc.files == tuple(tmp_path / name for name in (".bazelrc", "a", "absent"))
    assert rc.configs == {"x"}
    assert not rc.findings


def test_replacing_stands_in_for_files_by_any_name(tmp_path):
    (tmp_path / "real").write_text("build old")
    (tmp_path / ".bazelrc").symlink_to("real")
    replacing = {tmp_path / "real": "import %workspace%/new", tmp_path / "new": "build new"}

    assert words(read_workspace_rc(tmp_path, replacing=replacing)) == ["new"]


def test_try_import_forgives_a_missing_import_and_drops_the_rest_of_that_file(read):
    rc = read("try-import a\nbuild 3", a="build 1\nimport absent\nbuild 2")

    assert words(rc) == ["1", "3"]
    assert faults(rc) == [("rc-ignored-lines", "warning", "a:2")]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("import absent", ("rc-bad-import", "error", ".bazelrc:1")),
        ("import %workspace%/", ("rc-bad-import", "error", ".bazelrc:1")),
        ("import " + "x" * 5000, ("rc-bad-import", "error", ".bazelrc:1")),
        ("try-import a b", ("rc-bad-import", "error", ".bazelrc:1")),
        ("try-import ./.bazelrc", ("rc-import-cycle", "error", ".bazelrc:1")),
        ("import a\nimport a", ("rc-read-twice", "warning", ".bazelrc:2")),
        ("\nbiuld -k", ("rc-ignored-lines", "warning", ".bazelrc:2")),
        ("build -k\rbuild -s\r", ("rc-ignored-lines", "warning", ".bazelrc")),
        ("\ufeffbuild -k", ("rc-byte-order-mark", "warning", ".bazelrc:1")),
        ("\ufeff# remark", ("rc-byte-order-mark", "warning", ".bazelrc:1")),
        ("build -k\n".encode("utf-16"), ("not-utf8", "error", ".bazelrc")),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_a_finding(read, text, fault):
    assert faults(read(text, a="")) == [fault]


def test_a_comment_may_be_in_any_encoding(read):
    rc = read("# Zoë\nbuild -k".encode("latin-1"))

    assert (words(rc), rc.findings) == (["-k"], ())


@pytest.mark.parametrize(
    "files",
    [
        {"f0": "#" * (MAX_SIZE + 1)},
        {"f0": "import f1\n" * 5, "f1": "#" * (MAX_SIZE // 4)},
        {f"f{n}": f"try-import f{n + 1}\n" * 2 for n in range(40)},
        {f"f{n}": f"import f{n + 1}\n" for n in range(MAX_DEPTH + 1)},
    ],
    ids=["one file", "all files", "fan-out", "depth"],
)
def test_limits(read, files):
    assert read("import f0", **files).findings[-1].code == "over-limit"
