"""Every command, and the library, in a recipe."""

import hashlib
import json
import shutil

import pytest

import tfcfg
from tests.build.projects import ScriptedProject
from tests.source.recipes import Recipe, replacing

BUILD = ("build", "--skip", "doctor", "--skip", "deep", "--json")


@pytest.fixture
def buildable(sandbox):
    """Its Bazel's result is the checkout's src/text."""
    project = ScriptedProject(sandbox)
    project.builds({"//:result": {"result": sandbox.root / "text"}})
    project.behave(f'/bin/cp src/text "{sandbox.root}/text"')
    bazel = sandbox.root / "bin/bazel"
    bazel.write_text(bazel.read_text().replace("../", f"{sandbox.root}/"))
    (sandbox.tree / "tfcfg.yaml").unlink()
    return Recipe(sandbox)


def record(recipe):
    return json.loads((recipe.folder / "dist/tfcfg-build.json").read_text())["builds"]


def test_the_results_and_the_record_are_beside_the_file(buildable):
    recipe, patch = buildable, replacing("five")
    done = recipe.ask(patch).run(*BUILD, "--file=my recipe/tfcfg.yaml", cwd=recipe.sandbox.root)
    assert done.returncode == 0, done.stderr
    assert "five" in (recipe.folder / "dist/result").read_text()
    (build,) = record(recipe)
    assert (build["commit"], build["modified"]) == (recipe.first, True)
    assert build["source"] == {
        "git": str(recipe.origin),
        "ref": "v1",
        "patches": [{"path": "1.patch", "sha256": hashlib.sha256(patch.encode()).hexdigest()}],
        "edited": [],
    }


def test_an_edit_is_built_and_recorded_unless_strict(buildable):
    buildable.update()
    (buildable.checkout / "src/text").write_text("mine")
    assert buildable.run(*BUILD, "--strict").returncode == 1
    assert buildable.run(*BUILD).codes == ["source-edited"]
    assert (buildable.folder / "dist/result").read_text() == "mine"
    assert record(buildable)[0]["source"]["edited"] == ["src/text"]


@pytest.mark.parametrize("axis", ["source.ref=v1,v2", "profile=old,new"])
def test_each_variant_is_built_from_its_own_revision(buildable, axis):
    second = buildable.commit({"src/text": "second"}, tag="v2")
    buildable.ask(more="profiles: {old: {}, new: {source: {ref: v2}}}")
    done = buildable.run(*BUILD, "--matrix", axis)
    assert done.returncode == 0, done.stderr
    built = {
        build["commit"]: (buildable.folder / "dist" / build["artifacts"][0]["path"]).read_text()[:6]
        for build in record(buildable)
    }
    assert built == {buildable.first: "line 1", second: "second"}


def test_a_plan_is_built_from_the_source_that_it_was_made_for(buildable):
    with pytest.raises(tfcfg.InputError, match="update_source"):
        tfcfg.make_plan(buildable.folder, buildable.settings)
    buildable.ask(replacing("planned")).update()
    plan = tfcfg.make_plan(buildable.folder, buildable.settings, host=buildable.sandbox.host())
    buildable.ask(replacing("later")).update()
    assert tfcfg.run_build(buildable.folder, plan, skip=["doctor", "deep"]).succeeded
    assert "planned" in (buildable.folder / "dist/result").read_text()


@pytest.mark.parametrize("command", ["doctor", "explain", "write --check", "write --stdout"])
def test_a_command_that_only_reads_fetches_nothing_and_then_finds_the_checkout(sandbox, command):
    recipe = Recipe(sandbox.checkout("2.21.0"))
    assert recipe.run(*command.split(), "--json").codes == ["source-not-ready"]
    assert not recipe.checkout.parent.exists()
    assert "In .tfcfg/source, build with:" in recipe.run("write").stdout
    (recipe.folder / "patches").mkdir()
    places = (recipe.folder, recipe.folder / "patches", recipe.checkout / "src")
    outputs = {recipe.run(*command.split(), "--json", cwd=place).stdout for place in places}
    named = recipe.run(*command.split(), "--json", "--workspace", recipe.folder, cwd=sandbox.root)
    assert outputs == {named.stdout}
    assert named.returncode != 2


def test_an_outdated_checkout_is_not_taken_for_the_source(recipe):
    recipe.run("write")
    assert recipe.ask(replacing("five")).run("doctor", "--json").codes == ["source-not-ready"]
    (recipe.folder / "log").write_text("Cannot find bazel. Please install bazel/bazelisk.\n")
    done = recipe.run("diagnose", "log", "--json", "--set=jobs=1")
    assert done.codes == ["bazel-not-installed"]


def test_a_dry_run_says_what_it_would_fetch(recipe):
    done = recipe.run("build", "--dry-run")
    assert (done.returncode, f"Get v1 of {recipe.origin}" in done.stdout) == (0, True)
    assert not recipe.checkout.parent.exists()
    recipe.update()
    done = recipe.run("build", "--dry-run", "--json", "--matrix", "source.ref=v1,main")
    steps = {each["name"]: " ".join(each["steps"]) for each in done.json["variants"]}
    assert "bazel build" in steps["source.ref=v1"]
    assert "Get main" in steps["source.ref=main"]


def test_a_recipe_can_be_moved_and_its_checkout_removed(recipe):
    recipe.ask(replacing("five")).run("write")
    moved = recipe.folder.rename(recipe.sandbox.root / "moved")
    assert recipe.run("write", "--check", cwd=moved).returncode == 0
    shutil.rmtree(moved / ".tfcfg/source")
    assert recipe.run("write", cwd=moved).returncode == 0


def test_init_starts_a_recipe_in_an_empty_folder(recipe):
    (recipe.folder / "tfcfg.yaml").unlink()
    words = ("--set=source.git=../tree", "--set=source.ref=v1", "--set=tensorflow=2.21")
    assert recipe.run("init", *words).returncode == 0
    assert recipe.run("init", "--force", "--", "build", "--jobs=3").returncode == 0
    assert (recipe.settings.value("source.ref"), recipe.settings.value("jobs")) == ("v1", 3)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("source: {ref: v1}", "needs source.git"),
        ("source: {git: ../tree}", "needs source.ref"),
        ("sorce: {git: ../tree}", "Did you mean source?"),
        ("jobs: 2", "`source`"),
        ("releases: {'2.21': {source: {ref: v1}}}", "cannot depend on the release"),
    ],
)
def test_half_a_recipe_is_explained(recipe, text, said):
    (recipe.folder / "tfcfg.yaml").write_text(text)
    done = recipe.run("build")
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_what_recommend_writes_is_a_recipe_and_in_a_checkout_builds_that(sandbox):
    recipe = Recipe(sandbox.checkout("2.19.1"))
    text = recipe.run("recommend", "--release=2.19.1", "--host-arch=x86_64").stdout
    recipe.commit({}, tag="v2.19.1")
    mapping = (f"url.{recipe.origin}.insteadOf", "https://github.com/tensorflow/tensorflow")
    recipe.git("config", "--global", *mapping, cwd=recipe.origin)
    for folder, root in ((recipe.folder, recipe.checkout), (recipe.origin, recipe.origin)):
        (folder / "tfcfg.yaml").write_text(text)
        assert recipe.run("write", "--strict", cwd=folder).returncode == 0
        assert (root / ".tf_configure.bazelrc").exists()
    assert not (recipe.origin / ".tfcfg").exists()
    assert "warning: source is not used" in sandbox.run("write", "--set=source.ref=v2.20.0").stderr
    patched = sandbox.run(*BUILD, "--set=source.patches=a.patch")
    assert (patched.returncode, patched.codes[0]) == (1, "source-not-used")
