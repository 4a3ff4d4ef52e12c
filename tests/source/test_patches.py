"""Patches as people save them."""

import os

import pytest

from tests.source.recipes import TEN_LINES, diff, replacing
from tfcfg import InputError

PATCH = replacing("five")
PATCHED = TEN_LINES.replace("line 5", "five")


def failure(recipe):
    with pytest.raises(InputError) as raised:
        recipe.update()
    return raised.value.findings[0]


@pytest.mark.parametrize(
    "saved",
    [
        PATCH.replace("\n", "\r\n"),
        PATCH.encode("utf-8-sig"),
        PATCH.replace("\n", "\r\n").encode("utf-16"),
        PATCH.rstrip("\n"),
        b"Caf\xe9, in Latin-1.\n\n" + PATCH.encode(),
        diff("src/text", TEN_LINES, PATCHED, ("", "")),
        diff("src/text", TEN_LINES, PATCHED, ("./", "./")),
        diff("src/text", TEN_LINES, PATCHED, ("src.orig/", "src/")),
        PATCH.replace("a/src/text", "src/text.orig\t2024-01-01").replace("b/src", "src"),
        PATCH.replace("@@ -2,7 +2,7", "@@ -40,7 +40,7"),
    ],
    ids=range(10),
)
def test_each_way_to_save_it_gives_the_same_file(recipe, saved):
    recipe.ask(saved).update()
    assert recipe.read() == PATCHED


@pytest.mark.parametrize("prefix", ["", "b/"])
def test_a_new_file_lands_where_the_patch_says(recipe, prefix):
    recipe.ask(f"--- /dev/null\n+++ {prefix}src/new\n@@ -0,0 +1 @@\n+new\n").update()
    assert recipe.read("src/new") == "new\n"


@pytest.mark.parametrize("option", ["--no-prefix", "--unified=0"])
def test_git_diff_gives_the_same_tree_with_this_option(recipe, option):
    inserted = TEN_LINES.replace("line 5\n", "line 5\nmore\n")
    for files in ({"new folder/new": "new\n"}, {"src/text": inserted}):
        recipe.commit(files)
        recipe.ask(recipe.git("diff", option, "v1", "main", cwd=recipe.origin)).update()
        tree = recipe.git("rev-parse", "main^{tree}", cwd=recipe.origin)
        assert recipe.git("rev-parse", "HEAD^{tree}") == tree


def test_a_file_with_crlf_keeps_it_whatever_git_is_told(recipe):
    old, new = (text.replace("\n", "\r\n") for text in (TEN_LINES, PATCHED))
    recipe.commit({"run.bat": old}, tag="v2")
    recipe.git("config", "--global", "core.autocrlf", "true", cwd=recipe.origin)
    recipe.git("config", "--global", "apply.whitespace", "fix", cwd=recipe.origin)
    on_windows = diff("run.bat", TEN_LINES, PATCHED).replace("\n", "\r\n")
    for patch in (diff("run.bat", old, new), on_windows):
        assert recipe.ask(patch, replacing("five  "), ref="v2").update() == []
        assert (recipe.read("run.bat"), recipe.read()) == (new, PATCHED.replace("five", "five  "))


def test_a_series_from_format_patch_renames_deletes_and_sets_modes(recipe):
    recipe.git("mv", "src/text", "src/é moved", cwd=recipe.origin)
    (recipe.origin / "src/other").unlink()
    recipe.commit({"picture": b"\0\xff\r\n", "run": "#!/bin/sh\n"})
    (recipe.origin / "run").chmod(0o755)
    recipe.commit({"src/é moved": PATCHED})
    recipe.update()
    recipe.ask(recipe.git("format-patch", "--stdout", "v1", cwd=recipe.origin)).update()
    tree = recipe.git("rev-parse", "main^{tree}", cwd=recipe.origin)
    assert recipe.git("rev-parse", "HEAD^{tree}") == tree
    assert recipe.git("status", "--porcelain") == ""
    assert os.access(recipe.checkout / "run", os.X_OK)


def test_patches_apply_in_order(recipe):
    second = diff("src/text", PATCHED, PATCHED.replace("five", "5"))
    assert failure(recipe.ask(second, PATCH)).place == "1.patch:3"
    recipe.ask(PATCH, second).update()
    assert "\n5\n" in recipe.read()


def test_the_hunk_that_fails_is_named_and_nothing_changes(recipe, snapshot):
    recipe.update()
    wrong = replacing("five", "src/other").replace("line 4", "line four")
    assert recipe.touched_by(lambda: failure(recipe.ask(PATCH + wrong))) == set()
    assert str(failure(recipe)) == snapshot


@pytest.mark.parametrize(
    ("patch", "said"),
    [
        ("", "holds no unified diff"),
        ("<html>Not found</html>", "holds no unified diff"),
        ("".join(f"\x1b[1m{line}\x1b[m\n" for line in PATCH.splitlines()), "--no-color"),
        (replacing("five", "src/absent"), "src/absent"),
        (diff("src/text", PATCHED, TEN_LINES), "has the change of 1.patch already"),
        ("--- /dev/null\n+++ b/../outside\n@@ -0,0 +1 @@\n+text\n", "../outside"),
        ("--- /dev/null\n+++ b/.git/hooks/x\n@@ -0,0 +1 @@\n+text\n", ".git/hooks/x"),
    ],
    ids=range(7),
)
def test_any_other_failure_names_the_patch(recipe, patch, said):
    finding = failure(recipe.ask(patch))
    assert (finding.code, finding.place) == ("source-patch-failed", "1.patch")
    assert said in str(finding)


def test_a_missing_patch_is_named_before_anything_is_fetched(recipe):
    (recipe.ask(PATCH).folder / "1.patch").unlink()
    assert failure(recipe).place == "1.patch"
    assert not recipe.checkout.exists()
