"""Values as other tools spell them, and files as Windows saves them."""

import pytest

from tests.support.sandbox import codes
from tfcfg import InputError, Settings

RULE = "tree/third_party/xla/third_party/py/python_repo.bzl"


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        *(("python.version", text, "3.12") for text in ("cp312", "py312", "Python 3.12", "312")),
        *(("python.version", text, "3.14-ft") for text in ("3.14-freethreaded", "cp314t", "3.14t")),
        ("python.version", "cp39", "3.9"),
        ("python.version", "3.10", "3.10"),
        *(("tensorflow", text, "2.20.0") for text in ("v2.20.0", "2.20.0-rc0", "2.20.0rc1")),
        ("tensorflow", "r2.20", "2.20"),
        ("tensorflow", "2.21.0.dev20250809", "2.21.0"),
        ("fixes", "ALL", ("all",)),
    ],
)
def test_another_spelling_gives_the_same_value(key, typed, value):
    assert Settings().with_values({key: typed}).value(key) == value


@pytest.mark.parametrize(
    ("key", "typed"),
    [("python.version", "pypy3.10"), ("python.version", "3.12-debug"), ("tensorflow", "master")],
)
def test_what_is_no_version_is_still_refused(key, typed):
    with pytest.raises(InputError, match="Write it as"):
        Settings().with_values({key: typed})


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_file_is_read_as_its_byte_order_mark_says(tmp_path, encoding):
    file = tmp_path / "tfcfg.yaml"
    file.write_bytes("\ufeffcache: {disk: /b\u00e9/\u65e5}\r\n".encode(encoding))
    assert Settings.from_file(file).value("cache.disk") == "/b\u00e9/\u65e5"


def test_a_free_threaded_python_is_selected_only_where_the_tree_can(sandbox):
    values = {"python.version": "3.14-freethreaded"}
    with pytest.raises(InputError, match="cannot build for a free-threaded Python"):
        sandbox.checkout("2.22").plan(values)
    sandbox.file(RULE, "HERMETIC_PYTHON_VERSION_KIND")
    with pytest.raises(InputError, match="no requirements lock"):
        sandbox.plan(values)
    plan = sandbox.plan({**values, "bazel.repo_env.HERMETIC_REQUIREMENTS_LOCK": "/lock.txt"})
    assert "--repo_env=HERMETIC_PYTHON_VERSION=3.14-ft" in [flag.option for flag in plan.options]


def test_an_ndk_is_enough_unless_an_sdk_is_asked_for(sandbox):
    sandbox.file("ndk/source.properties", "Pkg.Revision = 25.2.9\n")
    sandbox.file("ndk/meta/platforms.json", "{}")
    values = {"android.enabled": True, "android.ndk_path": sandbox.root / "ndk"}
    plan = sandbox.checkout("2.15").plan(values)
    options = " ".join(flag.option for flag in plan.options)
    assert ("ANDROID_NDK_HOME=" in options, "ANDROID_SDK" in options) == (True, False)
    assert "no-android-sdk" in codes(plan.findings)
    for asked in ({"android.sdk_path": "/none"}, {"android.api_level": 30}):
        with pytest.raises(InputError, match="has no platforms"):
            sandbox.plan({**values, **asked})
