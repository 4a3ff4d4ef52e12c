"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import collections
import functools
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import pytest

import tfcfg
from tests.support import command
from tests.support.programs import REPOSITORY, require_program, require_tool
from tfcfg.knowledge.catalogue import Problem

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CONTRIBUTING.md",
    *sorted(REPOSITORY.glob("docs/*.md")),
]
ALL_PAGES = [*PAGES, REPOSITORY / "CHANGELOG.md", *sorted(REPOSITORY.glob("examples/*/README.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))
        )
    ]


@functools.cache
def anchors(page):
    text = page.read_text("utf-8")
    headings = re.findall(r"(?m)^#+ (.*)", text.lower())
    from_headings = {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}
    return from_headings | set(re.findall(r'<a id="(.+?)">', text))


def test_generated_pages_are_current():
    pages = runpy.run_path(str(REPOSITORY / "docs/generate.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `make docs`"


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            assert anchor in anchors(path), f"{target}#{anchor}"


def test_the_pages_that_the_sources_name_exist():
    patterns = ["*.bazel", "tfcfg/**/*.py", "tfcfg/**/*.yaml", "starlark/**/*.bzl"]
    sources = [path for pattern in patterns for path in REPOSITORY.glob(pattern)]
    text = "\n".join(path.read_text("utf-8") for path in sources)
    named = set(re.findall(r"(?<![\w/])docs/[\w-]+\.md", text))
    assert named
    assert [name for name in named if not (REPOSITORY / name).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    names = [page.relative_to(REPOSITORY).as_posix() for page in PAGES[1:]]
    assert [name for name in names if f"({name})" not in readme] == []


@pytest.mark.parametrize("name", ["tutorial.md", "hardware.md"])
def test_commands_print_what_the_page_shows(tmp_path, name):
    """They run in turn in the tutorial's project. `...` stands for lines that are left out."""
    require_program("gcc")
    generated = shutil.ignore_patterns(".tf_configure.*", "bazel-*")
    project = shutil.copytree(REPOSITORY / "examples/minimal", tmp_path / "it", ignore=generated)
    page = (REPOSITORY / "docs" / name).read_text("utf-8")
    runs = re.findall(r"(?ms)^```console\n\$ tfcfg (.*?)\n(.*?)^```", page)
    assert runs
    for arguments, shown in runs:
        done = command.tfcfg(*shlex.split(arguments), cwd=project)
        pattern = r"(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, done.stdout or done.stderr), done.stdout + done.stderr


@pytest.mark.parametrize("text", blocks("yaml"))
def test_yaml_examples_are_accepted(tmp_path, text):
    path = tmp_path / "example.yaml"
    path.write_text(text, encoding="utf-8")
    if re.search(r"(?m)^features: \[", text):
        assert tfcfg.read_target(path).features
    elif text.startswith("- code:"):
        entry = Problem(text, path.name)
        assert all([entry.when, entry.advice, entry.log])
    else:
        assert tfcfg.Settings.from_file(path) != tfcfg.Settings()


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(sandbox, code):
    """In a checkout, which is also at src/tensorflow, beside the files that the examples name."""
    sandbox.checkout("2.13.1").file("tree/tfcfg.yaml", "cpu: {opt_flags: [-O2]}\n")
    sandbox.file("tree/build.log", "ERROR: Config value 'mkl' is not defined in any .rc file\n")
    sandbox.file("tree/src/.keep").with_name("tensorflow").symlink_to(sandbox.tree)
    for wheel in re.findall(r'"(\S+\.whl)"', code):
        published = require_tool("wheels/tensorflow-1.5.0-cp36-cp36m-manylinux1_x86_64.whl")
        (sandbox.tree / wheel).symlink_to(published)
    if "cpu_flags" in code:
        require_program("clang")
    path = f"{os.path.dirname(sys.executable)}:/usr/bin:/bin"
    env = {**sandbox.environ, "PATH": path}
    subprocess.run([sys.executable, "-c", code], cwd=sandbox.tree, env=env, check=True, timeout=120)


def test_commands_in_the_manual_use_real_options():
    text = "\n".join(page.read_text(encoding="utf-8") for page in ALL_PAGES)
    used = collections.defaultdict(set)
    for name, rest in re.findall(r"(?m)(?:^ *|\$ |`)tfcfg ([a-z]+)((?: +[^ \n`#|>]+)*)", text):
        used[name] |= set(re.findall(r" (--[a-z][a-z-]*)", rest.partition(" -- ")[0]))
    for name, options in used.items():
        if options:
            listed = set(re.findall(r"--[a-z-]+", command.tfcfg(name, "--help").stdout))
            assert options <= listed, name
