"""Fetching, and changing the checkout without losing anything."""

import shutil
import subprocess

import pytest

from tests.source.recipes import TEN_LINES, Recipe, replacing
from tests.support.programs import require_program
from tests.support.sandbox import codes
from tfcfg import InputError, Settings


def refusal(recipe):
    with pytest.raises(InputError) as raised:
        recipe.update()
    return raised.value.findings[0]


def test_only_the_files_that_differ_are_written(recipe):
    other, new = replacing("kept", "src/other"), "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+new\n"
    recipe.ask(other, replacing("one"), new).update()
    assert recipe.touched_by(recipe.update) == set()
    assert recipe.touched_by(recipe.ask(other, replacing("two")).update) == {"src/text", "new"}
    recipe.commit({"added": ""}, tag="v2")
    assert recipe.touched_by(recipe.ask(other, ref="v2").update) == {"src/text", "added"}
    assert recipe.read() == TEN_LINES
    assert recipe.git("describe", "--tags").startswith("v2-1-g")


def test_a_file_and_a_folder_can_take_each_others_place(recipe):
    shutil.rmtree(recipe.origin / "src")
    recipe.commit({"src": "a file"}, tag="v2")
    for ref, name in (("v1", "src/text"), ("v2", "src"), ("v1", "src/text")):
        assert recipe.ask(ref=ref).update() == []
        assert name in recipe.files()


@pytest.mark.parametrize("length", [40, 8])
def test_a_commit_that_no_name_points_to_is_found(recipe, length):
    commit = recipe.commit({"src/text": "second"})
    recipe.commit({"src/text": "third"})
    recipe.update()
    recipe.ask(ref=commit[:length]).update()
    assert recipe.read() == "second"


def test_a_revision_that_is_here_needs_no_repository(recipe):
    second = recipe.commit({"added": ""})
    for ref in ("v1", "main"):
        recipe.ask(ref=ref).update()
    recipe.origin.rename(recipe.sandbox.root / "gone")
    for ref in ("v1", second):
        assert recipe.ask(replacing(ref), ref=ref).update() == []
        assert ref in recipe.read()


def test_a_branch_is_followed_while_it_can_be_reached(recipe):
    recipe.ask(ref="main").update()
    tip = recipe.commit({"src/text": "later"})
    assert recipe.touched_by(recipe.update) == {"src/text"}
    recipe.origin.rename(recipe.sandbox.root / "gone")
    (warning,) = recipe.update()
    assert (warning.code, tip[:12] in warning.message) == ("source-not-fetched", True)


def test_offline_git_may_only_read_folders(recipe):
    """SSH is a script that notes its use, and serves the local repository."""
    used = recipe.sandbox.root / "used"
    ssh = recipe.sandbox.program("ssh", f': >"{used}"; exec git upload-pack "{recipe.origin}"')
    recipe.sandbox.environ |= {"GIT_SSH": str(ssh), "GIT_SSH_VARIANT": "simple"}
    recipe.sandbox.environ["GIT_ALLOW_PROTOCOL"] = "file:ssh"
    assert recipe.ask(more="cache: {offline: true}").update() == []
    remote = ("write", "--set", "source.git=git@host.invalid:tree", "--set", "source.ref=main")
    assert "tfcfg build --fetch" in recipe.run(*remote).stderr
    assert not used.exists()
    assert recipe.run(*remote, "--set", "cache.offline=false").returncode == 0
    used.unlink()
    assert "warning" not in recipe.run(*remote).stderr
    assert not used.exists()


def test_an_unknown_revision_leaves_the_checkout_alone(recipe):
    recipe.update()
    assert "couldn't find remote ref v9" in refusal(recipe.ask(ref="v9")).evidence
    assert recipe.touched_by(recipe.ask().update) == set()


@pytest.mark.parametrize("typed", ["2.21.0", "v2.21"])
def test_a_mistyped_tag_gets_a_suggestion(recipe, typed):
    for tag in ("v2.2.1", "v2.21.0"):
        recipe.commit({}, tag=tag)
    assert refusal(recipe.ask(ref=typed)).fix.startswith("Did you mean v2.21.0? ")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("git", "--upload-pack=echo"),
        ("git", "ext::echo"),
        ("git", "ssh://-oOption/path"),
        ("git", "host.invalid:-option"),
        ("git", "https://me:hunter2@host.invalid/tree"),
        ("git", "https://hunter2@host.invalid/tree"),
        ("git", "https://host.invalid/tree?token=hunter2"),
        ("git", "ssh://me:hunter2@host.invalid/tree"),
        ("git", "me:hunter2@host.invalid:tree"),
        ("git", "https://me:hunter2/x@host.invalid/tree"),
        ("ref", "--upload-pack=echo"),
        ("ref", "main:refs/heads/other"),
        ("ref", "refs/*"),
        ("ref", "https://me:hunter2@host.invalid"),
    ],
)
def test_options_and_credentials_are_refused_and_not_repeated(key, value):
    with pytest.raises(InputError, match="bad-value") as raised:
        Settings().with_values({f"source.{key}": value})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    ["https://host.invalid:8443/a.git", "ssh://git@host.invalid:22/a", "git@host.invalid:a/b.git"],
)
def test_the_usual_urls_stay_as_they_are(url):
    assert Settings().with_values({"source.git": url}).value("source.git") == url


EDITS = {
    "changed": "echo mine >>src/text",
    "elsewhere": "echo mine >>src/other",
    "deleted": "rm src/other",
    "staged": "echo mine >>src/text && git add src && git restore --source=HEAD src",
    "committed": "echo mine >mine && git add mine && git commit -qm Mine",
    "untracked": "echo mine >new",
    "ignored": "echo mine >new.log",
    "inside": "mkdir new.log && echo mine >new.log/notes",
    "above": "echo mine >folder",
    "beside generated text": "echo 'build --copt=-g' >>.bazelrc",
}


def shell(recipe, script, cwd=None):
    environ = {**recipe.sandbox.environ, "PATH": "/usr/bin:/bin"}
    subprocess.run(script, shell=True, cwd=cwd or recipe.checkout, env=environ, check=True)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_in_the_way_stops_the_update(recipe, edit):
    recipe.commit({"new": "new", "new.log": "new", "folder/new": "new"}, tag="v2")
    recipe.update()
    shell(recipe, EDITS[edit])
    before = recipe.git("log", "-1"), recipe.git("diff", "--cached"), recipe.files()
    assert refusal(recipe.ask(replacing("five"), ref="v2")).code == "source-edited"
    assert (recipe.git("log", "-1"), recipe.git("diff", "--cached"), recipe.files()) == before


def test_edits_that_are_in_nobodys_way_stay_with_a_warning(recipe):
    recipe.update()
    shell(recipe, "echo mine >notes; echo mine >ignored.log")
    (warning,) = recipe.ask(replacing("five")).update()
    assert warning.message.endswith(" in notes")
    shell(recipe, EDITS["elsewhere"])
    assert recipe.update()[0].message.endswith(" in notes and src/other")


@pytest.mark.parametrize("is_kept", [True, False])
def test_both_ways_out_work(recipe, is_kept):
    recipe.ask(replacing("five")).update()
    shell(recipe, f"{EDITS['committed']}; {EDITS['elsewhere']}; echo mine >notes")
    own_commit = recipe.git("rev-parse", "HEAD")
    _, keep, _, give_up = recipe.update()[0].fix.splitlines()
    shell(recipe, keep if is_kept else give_up, recipe.folder)
    saved = [(recipe.folder / "edits.patch").read_text()] if is_kept else []
    assert recipe.ask(replacing("5"), *saved).update() == []
    assert ({"mine", "notes"} <= recipe.files().keys(), "\n5\n" in recipe.read()) == (is_kept, True)
    assert bool(recipe.git("for-each-ref", "--contains", own_commit)) == is_kept


def test_what_tfcfg_writes_in_the_tree_is_no_edit(sandbox):
    recipe = Recipe(sandbox.checkout("1.12.3", "build --copt=-w\n"))
    assert recipe.run("write").returncode == 0
    assert "import" in recipe.read(".bazelrc")
    recipe.commit({".bazelrc": "build --copt=-g\n"}, tag="v2")
    assert recipe.update() == recipe.ask(ref="v2").update() == []
    assert "--copt=-g" in recipe.read(".bazelrc")


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("then", ["v1", "v2"])
def test_an_update_that_was_killed_is_finished(recipe, is_first, then):
    recipe.commit({"src/text": "second", "src/other": "second", "new": "new"}, tag="v2")
    if not is_first:
        recipe.update()
    git, real = recipe.sandbox.root / "bin/git", require_program("git")
    git.unlink()
    half = f'{real} "$@"; : >src/text; /bin/rm src/other; kill -9 $$'
    recipe.sandbox.program(git, f'case "$*" in *"read-tree -m"*) {half};; esac; exec {real} "$@"')
    assert refusal(recipe.ask(ref="v2")).code == "program-failed"
    assert recipe.run("doctor", "--json").codes == ["source-not-ready"]
    recipe.sandbox.program(git, f'exec {real} "$@"')

    (recipe.checkout / "new").write_text("mine")
    assert refusal(recipe.ask(ref=then)).message.endswith(" in new")
    (recipe.checkout / "new").write_text("new")
    assert codes(recipe.update()) == []
    assert recipe.git("status", "--porcelain") == ""
    assert recipe.read("src/other") == recipe.read() == (TEN_LINES if then == "v1" else "second")


def test_the_recipes_own_repository_is_left_alone(recipe):
    recipe.git("init", cwd=recipe.folder)
    own = {"GIT_DIR": f"{recipe.folder}/.git", "GIT_INDEX_FILE": f"{recipe.folder}/.git/index"}
    recipe.sandbox.environ |= own
    recipe.update()
    assert recipe.git("status", "--porcelain", cwd=recipe.folder) == "?? tfcfg.yaml"
