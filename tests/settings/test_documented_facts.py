import re

from tests.support.programs import REPOSITORY


def test_the_page_lists_every_fact_and_no_other(sandbox):
    page = (REPOSITORY / "docs/reference.md").read_text(encoding="utf-8")
    table = page.partition("### The facts of `write`")[2].partition("\n#")[0]
    listed = re.findall(r"`([\w.]+)`", " ".join(re.findall(r"(?m)^\| ([^|]*)\|", table)))
    assert sorted(listed) == sorted(sandbox.checkout("2.21").plan().facts)
