"""The manual's Starlark, loaded by real Bazel."""

import re

from tests.starlark.conftest import NEWEST, OLDEST, USUAL, only_on
from tests.support.programs import REPOSITORY

PAGE = (REPOSITORY / "docs/custom-ops.md").read_text("utf-8")
BLOCKS = re.findall(r"(?ms)^```starlark\n(.*?)^```", PAGE)


@only_on(OLDEST, USUAL, NEWEST)
def test_every_example_loads(project):
    for_workspace, for_module, *builds = BLOCKS
    files = {f"block{number}/BUILD": text for number, text in enumerate(builds)}
    project.vendored(files, folder="third_party/tfcfg")
    if project.server.mode == "workspace":
        (project.root / "WORKSPACE").write_text(for_workspace)
    else:
        modules = 'bazel_dep(name = "rules_cc")\nbazel_dep(name = "rules_python")\n'
        (project.root / "MODULE.bazel").write_text(modules + for_module)

    targets = project.bazel("query", "//...").stdout.split()
    for number, text in enumerate(builds):
        names = re.findall(r'name = "(.+?)"', text)
        assert names
        assert {f"//block{number}:{name}" for name in names} <= set(targets)
