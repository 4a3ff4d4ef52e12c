import io

import pytest

from tests.diagnose.logs import COMPILING
from tests.support.command import tfcfg
from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose import diagnose_log

CREDENTIALS = [
    "https://ci:SEKRET@example.org/a.zip",
    "https://ci:SEKRET!x@example.org/a.zip",
    "https://example.org/a.zip?token=SEKRET",
    "--remote_header=x-api-key=SEKRET",
    "--remote_header Authorization=Bearer SEKRET",
    "--bes_header='key=two SEKRET words'",
    "-H 'Authorization: Basic SEKRET'",
    "HTTPS_PROXY=ci:SEKRET@example.org:80",
    f"--remote_header=key={'SEKRET' * 300}",
]
PLACES = [
    "ERROR: Failed at {}",
    "Error downloading [{}] to /a",
    "{} No space left on device",
    COMPILING + "a.cc:1:1: error: {}",
    "ERROR: a" + " -Ia" * 1018 + " {} " + "-Ia " * 3000,
]


@pytest.mark.parametrize("credential", CREDENTIALS, ids=range(len(CREDENTIALS)))
@pytest.mark.parametrize("place", PLACES, ids=range(len(PLACES)))
def test_no_finding_repeats_a_credential(place, credential):
    findings = diagnose_log(io.BytesIO(place.format(credential).encode()))
    assert findings
    assert "SEKRET" not in repr(findings)


def test_nor_does_the_report_or_the_json():
    announced = "INFO: Reading rc options for 'build' from /home/ada/.tf_configure.bazelrc:\n"
    options = " ".join(f"--x {credential}" for credential in CREDENTIALS)
    log = f"{announced}  'build' options: {options}\nERROR: /home/ada/a: {CREDENTIALS[0]}"
    printed = tfcfg("diagnose", "--report", "--json", stdin=log)
    assert "SEKRET" not in printed.stdout
    assert "--remote_header=x-api-key=***" in printed.json["report"]
    assert "ada" not in printed.json["report"]


def test_a_line_without_one_stays_as_it_is():
    line = "ERROR: https://example.org:8080/a   can't be read by '@b//:c' # \"x\" (token 'y')"
    assert redacted(line) == line
