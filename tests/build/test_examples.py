"""The `tfcfg build` commands of the Docker and GitHub Actions examples."""

import re
import shlex

import yaml

from tests.source.recipes import Recipe
from tests.support.programs import REPOSITORY, require_program

EXAMPLES = REPOSITORY / "examples"


def steps_of(sandbox, example, command):
    """git is told that the example's URL stands for a local repository."""
    recipe = Recipe(sandbox.checkout("2.22.1"))
    sandbox.program("bin/clang", f'exec {require_program("clang")} "$@"')
    sandbox.file(recipe.folder / "tfcfg.yaml", (EXAMPLES / example / "tfcfg.yaml").read_text())
    url, ref = (recipe.settings.value(f"source.{key}") for key in ("git", "ref"))
    recipe.commit({f"requirements_lock_{version}.txt": "" for version in ("3_11", "3_12")}, ref)
    recipe.git("config", "--global", f"url.{recipe.origin}.insteadOf", url, cwd=recipe.origin)
    recipe.update()
    done = recipe.run(*shlex.split(command)[1:], "--dry-run", "--json")
    assert done.returncode == 0, done.stderr
    return {variant["name"]: "\n".join(variant["steps"]) for variant in done.json["variants"]}


def disk_cache(example):
    return yaml.safe_load((EXAMPLES / example / "tfcfg.yaml").read_text())["cache"]["disk"]


def test_the_dockerfile_builds_the_wheel_and_keeps_the_work(sandbox):
    dockerfile = (EXAMPLES / "docker/Dockerfile").read_text()
    (command,) = re.findall(r"tfcfg build.*", dockerfile)
    assert "pip_package:wheel" in steps_of(sandbox, "docker", command)[None]
    home_cache, checkout = re.findall(r"type=cache,target=/home/builder([^,]+)", dockerfile)
    assert disk_cache("docker").startswith(f"~{home_cache}/")
    assert (sandbox.root / checkout.replace("/", "my ", 1) / "source/WORKSPACE").exists()


def test_the_workflow_builds_for_two_pythons_and_saves_its_cache_after_a_timeout(sandbox):
    job = yaml.safe_load((EXAMPLES / "github-actions/wheel.yml").read_text())["jobs"]["wheel"]
    restore, build, save = job["steps"][-4:-1]
    variants = steps_of(sandbox, "github-actions", build["run"])
    assert list(variants) == ["python.version=3.11", "python.version=3.12"]
    assert restore["with"]["path"] == save["with"]["path"] == disk_cache("github-actions")
    assert (save["if"], build["timeout-minutes"] < job["timeout-minutes"]) == ("always()", True)
