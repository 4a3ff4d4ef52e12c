import json
import shlex

import pytest

from tfcfg.bazel.redaction import is_secret_name, redacted, remember_secrets


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("--remote_cache=https://me:pw@host/a", "--remote_cache=https://***@host/a"),
        ("--remote_cache=grpcs://to/k@en@host", "--remote_cache=grpcs://***@host"),
        ("--remote_cache=https://me:half", "--remote_cache=https://***"),
        ("--remote_executor=me:pw@host:443", "--remote_executor=***@host:443"),
        ("--remote_cache=https://host/?a=1&sig=pw", "--remote_cache=https://host/?a=1&sig=***"),
        ("--bes_header=id=*** pw", "--bes_header=id=***"),
        ("curl -H 'Cookie: a=*** b=pw' x", "curl -H 'Cookie: ***' x"),
        ("--remote_header=Authorization=Basic cHc=", "--remote_header=Authorization=***"),
        ("--bes_header=Authorization: Bearer pw", "--bes_header=***"),
        ("--repo_env=U=ftp://a:p/w@x,ftp://pw@y", "--repo_env=U=ftp://***@x,ftp://***@y"),
        ("--repo_env=HTTPS_PROXY=me:pw@proxy", "--repo_env=HTTPS_PROXY=***@proxy"),
        ("--action_env=GITHUB_TOKEN=pw", "--action_env=GITHUB_TOKEN=***"),
        ("--action_env=SECRET_KEY=pw", "--action_env=SECRET_KEY=***"),
        ("--repo_env=SIGNING_KEY=pw --b=c", "--repo_env=SIGNING_KEY=*** --b=c"),
        ("    PASSWORD_PROD='p w' \\", "    PASSWORD_PROD=*** \\"),
        (
            "gcc" + " -Ia" * 500 + " -DGITHUB_PAT=pw -c a.c",
            "gcc" + " -Ia" * 500 + " -DGITHUB_PAT=*** -c a.c",
        ),
        ("--action_env=DB_PASSWD=12", "--action_env=DB_PASSWD=***"),
        ("curl -d id=*** -u me:pw x", "curl -d id=*** -u me:*** x"),
        ("curl -u me:pw -H 'Cookie: s=pw' x", "curl -u me:*** -H 'Cookie: ***' x"),
        ("-build --remote_header \\\n-  x-id=pw", "-build --remote_header \\\n-  x-id=***"),
        ("--host_jvm_args=-Dhttp.proxyPassword=pw", "--host_jvm_args=-Dhttp.proxyPassword=***"),
    ],
)
def test_credentials_are_hidden(word, shown):
    assert redacted(word) == shown


@pytest.mark.parametrize(
    "word",
    [
        "--remote_cache=grpc://host:9092",
        "--crosstool_top=@cuda//crosstool:toolchain",
        "--remote_default_exec_properties=image=docker://host/image@sha256:0a",
        "--action_env=KEY=value",
        "--copt=-DMAX_TOKEN=512",
        "--copt=-DMLIR_PASS=1",
        "--action_env=GITHUB_TOKEN",
    ],
)
def test_other_words_stay(word):
    assert redacted(word) == word


def test_the_names_of_secrets():
    secret = ["GITHUB_PAT", "PASSWORD_PROD", "PGPASSWORD", "authToken", "x-api-key", "MYSQL_PWD"]
    plain = ["PATH", "PWD", "OLDPWD", "TOKEN_FILE", "SSH_AUTH_SOCK", "KEYMAP", "GIT_AUTHOR_NAME"]
    plain += ["GCM_CREDENTIAL_STORE", "AUTH_TYPE"]
    assert list(filter(is_secret_name, secret + plain)) == secret


@pytest.mark.parametrize("spelt", [str, repr, json.dumps, shlex.quote])
def test_a_value_is_hidden_however_it_is_quoted(spelt):
    value = "qx1'qx2\"qx3\\qx4\nqx5 qx6"
    remember_secrets({"DEPLOY_KEY": value})
    assert "qx" not in redacted(f"got {spelt(value)}")


def test_a_value_becomes_a_secret_by_the_name_that_it_is_given():
    variables = {"A": "zq-first", "B": "zq-second", "C": "/zq/home", "USE_TOKEN": "true"}
    remember_secrets(variables, ["-DTOKEN=zq-first", "B=zq-second", "SSH_KEY=/zq/home/key"])
    assert redacted(" ".join(variables.values())) == "*** zq-second /zq/home true"


def test_a_short_value_is_hidden_only_as_a_whole_word():
    remember_secrets({"DB_PASSWORD": "zqab"})
    assert redacted("zqab, zqabc") == "***, zqabc"
