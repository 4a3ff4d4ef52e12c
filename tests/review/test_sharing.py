import pytest

from tests.fixes.trees import added, hermetic, said
from tests.support.sandbox import codes
from tfcfg import InputError
from tfcfg.bazel.redaction import redacted

REMOTE = {"cache.remote": "grpcs://cache.example:443"}
NATIVE = {"cpu.opt_flags": "-O3 -march=native"}
SECRET_URL = "https://ann:hunter2@cache.example/x"


def test_each_cache_setting_has_its_option(sandbox):
    cache = {"disk": "~/c", "remote": "http://[::1]:80/a", "executor": "rbe:1", "upload": False}
    assert [sandbox.scrub(line) for line in added(hermetic(sandbox), {}, {"cache": cache})] == [
        "build --disk_cache=<root>/home/c",
        "build --remote_cache=http://[::1]:80/a",
        "build --remote_executor=rbe:1",
        "build --remote_upload_local_results=false",
    ]


def test_values_of_this_machine_are_named(sandbox, snapshot):
    values = {**REMOTE, "extra_lines": "build --action_env=USER --action_env=LEVEL=1"}
    assert said(sandbox, hermetic(sandbox).plan(values).findings) == snapshot


@pytest.mark.parametrize(
    "values",
    [
        {**REMOTE, **NATIVE},
        {"cache.executor": "grpc://rbe.example", "cpu.opt_flags": "-mtune=native"},
        {**REMOTE, "extra_lines": "build --per_file_copt=.*@-mcpu=native"},
        {**NATIVE, "extra_lines": "build --remote_cache https://cache.example"},
        {**NATIVE, "configs": "public_cache"},
    ],
)
def test_native_is_refused_with_a_shared_cache(sandbox, values):
    with pytest.raises(InputError, match=r"cpu\.target") as error:
        hermetic(sandbox).plan(values)
    assert codes(error.value.findings) == ["native-with-cache"]


def test_a_native_that_a_later_flag_cancels_is_allowed(sandbox):
    plan = hermetic(sandbox).plan({**REMOTE, "cpu.opt_flags": "-march=native -march=haswell"})
    assert "native-with-cache" not in codes(plan.findings)


def test_an_old_releases_native_tools_are_refused_too(sandbox):
    with pytest.raises(InputError, match="--host_copt=-march=native"):
        sandbox.checkout("2.3.4").plan({**REMOTE, "cpu.opt_flags": "-O3"})


def test_native_is_a_warning_with_a_disk_cache_or_a_cache_that_is_not_the_plans(sandbox):
    plan = hermetic(sandbox).plan({**NATIVE, "cache.disk": "/cache"})
    assert codes(plan.findings) == ["native-with-cache"]
    sandbox.file("tree/.bazelrc.user", "build --config=public_cache")
    plan = sandbox.plan(env={"CC_OPT_FLAGS": "-march=native"})
    assert codes(plan.findings) == ["native-with-cache", "cache-misses"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("--set", f"cache.remote={SECRET_URL}"),
        ("--set", "cache.remote=ann:hunter2@cache.example"),
        ("--set", "cache.remote=https://ann:hunter2#x@cache.example"),
        ("--set", "cache.remote=https://cache.example/?access=hunter2"),
        ("--set", f"cache.executor={SECRET_URL}"),
        ("--set", f"cache.disk={SECRET_URL}"),
        ("--set", f"cache.remot={SECRET_URL}"),
        ("--set", f"cache.remote:{SECRET_URL}"),
        ("--set", f"jobs={SECRET_URL}"),
        ("--set", f"python.path={SECRET_URL}"),
        ("--profile", SECRET_URL),
        (f"cache.remote={SECRET_URL}",),
        ("--set", f"extra_lines=build --remote_cache={SECRET_URL}"),
        ("--set", f"extra_lines=build:ci --bes_backend '{SECRET_URL}'"),
        ("--set", "extra_lines=build --remote_cache=https://ann:hunter2 x@cache.example"),
        ("--set", f"extra_lines=build -k  # was {SECRET_URL}"),
    ],
)
def test_credentials_are_refused_and_not_echoed(sandbox, arguments):
    done = hermetic(sandbox).run("write", "--json", "--diff", "--stdout", *arguments)
    assert done.returncode == 2
    assert "hunter2" not in done.stdout + done.stderr


def test_a_winning_line_is_quoted_without_its_credentials(sandbox):
    hermetic(sandbox).file("tree/.bazelrc.user", f"build --remote_cache={SECRET_URL}")
    text = said(sandbox, sandbox.plan(REMOTE).findings)
    assert "overrides it with --remote_cache=https://***@cache.example/x" in text


def test_a_diff_hides_the_credentials_of_the_file_on_disk(sandbox):
    hermetic(sandbox).file("tree/.tf_configure.bazelrc", f"build --remote_cache={SECRET_URL}\n")
    assert "-build --remote_cache=https://***@cache" in sandbox.run("write", "--diff").stdout


def test_a_diff_loses_its_credentials_and_nothing_else():
    diff = [
        "@@ -1,3 +1 @@",
        f"-build --remote_cache={SECRET_URL}",
        '-build --remote_header "Authorization=Bearer hunter2"',
        '+build --copt="-DA=b  c" --@repo//:flag=1',
    ]
    assert redacted("\n".join(diff)).split("\n") == [
        diff[0],
        "-build --remote_cache=https://***@cache.example/x",
        '-build --remote_header "Authorization=***"',
        diff[3],
    ]


def test_a_native_that_a_later_flag_cancels_is_harmless(sandbox):
    plan = hermetic(sandbox).plan({**REMOTE, "cpu.opt_flags": "-march=native -march=haswell"})
    assert "native-with-cache" not in codes(plan.findings)


@pytest.mark.parametrize(
    "line",
    [
        "build --remote_header x-key=hunter2 -k",
        "+build --bes_header=Authorization=Bearer hunter2",
        "curl -H 'Authorization: Basic hunter2'",
        "UNAUTHENTICATED: Bearer hunter2 has expired",
        "HTTPS_PROXY=ann:hunter2@proxy.example:80",
    ],
)
def test_a_secret_is_hidden_in_each_of_its_forms(line):
    assert "hunter2" not in redacted(line)
    assert redacted(redacted(line)) == redacted(line)


def test_a_secret_with_an_at_sign_is_not_taken_for_a_url(sandbox):
    values = {"bazel.action_env": {"DB_PASSWORD": "p@ssw0rd!"}}
    plan = sandbox.checkout("2.21").plan(values, env={"DB_PASSWORD": "p@ssw0rd!"})
    assert "--action_env=DB_PASSWORD=p@ssw0rd!" in [flag.option for flag in plan.flags]
