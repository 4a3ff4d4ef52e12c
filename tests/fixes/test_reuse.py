"""The fixes that keep Bazel from compiling a file twice, as options."""

import platform
import re
import shutil
import subprocess
from itertools import permutations

import pytest

from tests.planning.trees import tree
from tests.support.programs import require_program
from tests.support.sandbox import lines
from tfcfg.planning.foreign_files import _added_by_hand

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are x86-64's")

SYSTEM = "/bin:/usr/bin:/usr/local/bin"
SHARED = "build:opt --distinct_host_configuration=false"
AT_O0 = "build --host_per_file_copt=.*,-llvm,-tensorflow/lite@-O0"
OWN = {"tensorflow": "2.21"}


def given(plan, name, option="action_env"):
    """The value that counts for a variable: empty if it is the shell's, and None without one."""
    words = [line.partition(f" --{option}=")[2].partition("=") for line in lines(plan)]
    return {variable: value for variable, _, value in words}.get(name)


def with_folders(sandbox, *folders):
    """These folders of the sandbox come first on PATH."""
    added = [str(sandbox.root / folder) for folder in folders]
    sandbox.environ["PATH"] = ":".join([*added, sandbox.environ["PATH"]])


def test_programs_that_no_action_needs_leave_the_file_as_it_is(sandbox):
    values = {"python.path": str(sandbox.root / "bin/python3")}
    before = sandbox.checkout("2.15.0").plan(values).bazelrc()
    sandbox.python("venv/bin/python3", "3.11.4")
    for name in ("python", "pip", "git", "protoc", "patchelf"):
        sandbox.program(f"venv/bin/{name}", "")
    with_folders(sandbox, "venv/bin")
    sandbox.environ["LD_LIBRARY_PATH"] = "/opt/other/lib"
    require_program("git")
    assert sandbox.plan(values).bazelrc() == before


@pytest.mark.parametrize(
    ("release", "values", "program"),
    [
        ("2.15.0", {}, "as"),
        ("2.15.0", {"system_libs": "nasm"}, "nasm"),
        ("2.19.0", {}, "patchelf"),
        ("2.19.0", {"linkopts": "-fuse-ld=mold"}, "ld.mold"),
    ],
)
def test_a_needed_program_keeps_its_folder_and_its_place(sandbox, release, values, program):
    sandbox.checkout(release).program(f"module/bin/{program}", "")
    with_folders(sandbox, "module/bin")
    plan = sandbox.plan(values)
    expected = f"{sandbox.root}/module/bin:{sandbox.root}/bin:{SYSTEM}"
    assert given(plan, "PATH") == given(plan, "PATH", "host_action_env") == expected


def test_an_old_bazel_finds_python_beside_the_interpreter_in_any_shell(sandbox):
    values = {"python.path": str(sandbox.checkout("1.15.5").python("conda/bin/python", "3.7.9"))}
    before = sandbox.plan(values)
    sandbox.python("venv/bin/python", "3.11.4")
    with_folders(sandbox, "venv/bin")
    assert sandbox.plan(values).bazelrc() == before.bazelrc()
    assert shutil.which("python", path=given(before, "PATH"))


def test_a_cross_build_by_hand_does_not_share_tools_for_the_sake_of_path(sandbox):
    """It goes without --config=opt, and would otherwise compile its tools for the other machine."""
    written = lines(sandbox.checkout("1.15.5").plan({"fixes": ["fixed-path"]}))
    fixed = [line for line in written if re.search("distinct_host|strict_action|env=PATH", line)]
    assert SHARED in fixed
    assert [line.split()[0] for line in fixed] == ["build:opt"] * 3


@pytest.mark.parametrize(("release", "is_needed"), [("2.18.0", True), ("2.19.0", False)])
def test_only_an_old_wrapper_of_nvcc_needs_a_folder_with_python(sandbox, release, is_needed):
    if shutil.which("python", path=SYSTEM):
        pytest.skip("the system has that program")
    rc = (tree(sandbox, "2.19").root / "tree/.bazelrc").read_text()
    sandbox.checkout(release, rc).program("venv/bin/python", "")
    with_folders(sandbox, "venv/bin")
    plan = sandbox.plan({"cuda.enabled": True, "cuda.clang": False})
    assert ("/venv/bin" in given(plan, "PATH")) == is_needed


def test_a_compilers_wrapper_finds_what_it_runs(sandbox):
    sandbox.checkout("2.15.0").program("real/real-clang", "echo 'clang version 18.1.8'")
    sandbox.program("bin/clang", 'exec real-clang "$@"')
    with_folders(sandbox, "real")
    assert given(sandbox.plan(), "PATH").startswith(f"{sandbox.root}/real:")


def test_ccache_finds_the_next_compiler_of_its_name(sandbox):
    ccache = sandbox.workspace().program("bin/ccache", "echo 'gcc (GCC) 11.4.0'")
    sandbox.file("links/.keep").with_name("gcc").symlink_to(ccache)
    with_folders(sandbox, "links")
    plan = sandbox.plan({**OWN, "compiler.path": "gcc"})
    assert given(plan, "PATH") == f"{sandbox.root}/links:{sandbox.root}/bin:{SYSTEM}"


@pytest.mark.parametrize(
    ("files", "is_kept"),
    [
        ({"a/BUILD": 'genrule(cmd = "made-up > $@")'}, True),
        ({"a/defs.bzl": 'ctx.actions.run_shell(command = "made-up")'}, True),
        ({"BUILD": 'genrule(cmd = "$(location run.sh)")', "run.sh": "made-up --now"}, True),
        ({"BUILD": 'genrule(cmd = "true")', "configure.sh": "made-up --now"}, False),
        ({"BUILD": '# First run made-up by hand.\ngenrule(srcs = ["//made-up:a"])'}, False),
        ({"BUILD": 'cc_binary(name = "made-up")'}, False),
        ({"venv/pyvenv.cfg": "", "venv/lib/BUILD": 'genrule(cmd = "made-up")'}, False),
    ],
)
def test_a_workspaces_own_rules_find_their_programs(sandbox, files, is_kept):
    sandbox.workspace().program("conda/bin/made-up", "")
    for name, text in files.items():
        sandbox.file(f"tree/{name}", text)
    with_folders(sandbox, "conda/bin")
    assert ("/conda/bin:" in given(sandbox.plan(OWN), "PATH")) == is_kept


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_the_libraries_of_a_modules_compiler_stay(sandbox, is_wrapped):
    gcc, libraries = require_program("gcc"), sandbox.file("mpfr/lib/.keep").parent
    source = sandbox.checkout("2.15.0").file("a.c", "int f(void) { return 0; }")
    subprocess.run([gcc, "-shared", source, "-o", libraries / "libf.so"], check=True)
    inner = sandbox.file("gcc/libexec/gcc/x86_64-linux/13/cc1plus")
    source.write_text("int f(void); int main(void) { return f(); }")
    subprocess.run([gcc, source, f"-L{libraries}", "-lf", "-o", inner], check=True)
    compiler = sandbox.program("gcc/bin/gcc", "echo 'gcc (GCC) 13.2.0'")
    if is_wrapped:
        compiler = sandbox.program("wrappers/gcc", f'exec {compiler} "$@"')
    needed = f"{sandbox.root}/gcc/lib64:{libraries}"
    sandbox.environ = {"PATH": "/usr/bin:/bin", "LD_LIBRARY_PATH": f"/opt/python/lib:{needed}"}
    plan = sandbox.plan({"compiler.path": str(compiler)})
    assert given(plan, "LD_LIBRARY_PATH", "host_action_env") == needed


@pytest.mark.parametrize(
    ("release", "values"), [("2.15.0", {"system_libs": "nasm"}), ("2.10.0", {})]
)
def test_every_library_stays_where_there_is_no_telling(sandbox, release, values):
    sandbox.checkout(release).environ["LD_LIBRARY_PATH"] = "/opt/blas/lib"
    assert given(sandbox.plan(values), "LD_LIBRARY_PATH") == ""


def test_repository_rules_are_not_promised_a_variable_that_a_shell_may_lack(sandbox):
    """Bazel 9.0 crashes on such a --repo_env."""
    sandbox.workspace().file("tree/BUILD", 'genrule(cmd = "mine > $@")')
    sandbox.program("tools/mine", "")
    sandbox.environ["LD_LIBRARY_PATH"] = "/opt/lib"
    with_folders(sandbox, "tools")
    found = lines(sandbox.plan(OWN))
    assert {"build --repo_env=PATH", "build --action_env=LD_LIBRARY_PATH"} <= set(found)
    assert "build --repo_env=LD_LIBRARY_PATH" not in found


def test_a_downloaded_cuda_needs_no_library_of_the_shell(sandbox):
    values = {"cuda.enabled": True, "cuda.capabilities": ["8.6"]}
    plan = tree(sandbox, "2.19").plan(values, env={"LD_LIBRARY_PATH": "/opt/lib"})
    assert given(plan, "LD_LIBRARY_PATH") is None
    plan = sandbox.plan({**values, "environment.ld_library_path": "/opt/lib"})
    assert given(plan, "LD_LIBRARY_PATH") == "/opt/lib"


@pytest.mark.parametrize(("release", "reaches_actions"), [("2.13.1", True), ("2.15.0", False)])
def test_a_downloaded_python_needs_no_pythonpath(sandbox, release, reaches_actions):
    plan = sandbox.checkout(release).plan(env={"PYTHONPATH": "{}/bin"})
    assert (given(plan, "PYTHONPATH") is not None) == reaches_actions
    assert plan.resolved.variables["PYTHONPATH"] == f"{sandbox.root}/bin"


def test_the_users_own_path_wins_also_for_the_tools(sandbox):
    plan = sandbox.checkout("2.15.0").plan({"bazel.action_env": {"PATH": "/mine"}})
    assert given(plan, "PATH") == given(plan, "PATH", "host_action_env") == "/mine"


@pytest.mark.parametrize(
    ("release", "values"),
    [
        ("2.15.0", {"extra_lines": "build --noincompatible_strict_action_env"}),
        ("2.19.0", {"extra_lines": ["build:sycl --define=a=b", "build --config=sycl"]}),
        ("1.15.5", {"cpu.opt_flags": "-fsanitize=address"}),  # Its tools could get no PATH.
    ],
)
def test_the_shells_path_stays_where_the_fix_cannot_serve(sandbox, release, values):
    assert "fixed-path" not in sandbox.checkout(release).plan(values).fixes


@pytest.mark.parametrize(
    ("release", "values", "is_shared"),
    [
        ("1.13.1", {}, True),
        ("2.13.1", {"cpu.opt_flags": "-msse3"}, True),
        ("2.14.0", {}, False),
        ("2.13.1", {"cpu.opt_flags": "-mavx512er"}, False),
        ("2.13.1", {"cpu.opt_flags": "-fsanitize=address"}, False),
        ("2.13.1", {"extra_lines": "build --cpu=x86_64 --crosstool_top=//:android"}, False),
        ("2.13.1", {"extra_lines": "build --host_copt=-DFOR_TOOLS"}, False),
        ("2.13.1", {"extra_lines": "build --host_cxxopt=-DFOR_TOOLS"}, False),
        ("2.13.1", {"extra_lines": "build --per_file_copt=core/.*@-O3,-mavx512er"}, False),
        ("1.13.1", {"cpu.opt_flags": "-ffast-math"}, False),
        ("2.13.1", {"extra_lines": "build --distinct_host_configuration"}, False),
    ],
)
def test_tools_share_only_objects_that_are_fit_for_them(sandbox, release, values, is_shared):
    plan = sandbox.checkout(release).plan({**values, "fixes": ["share-tools", "pic-once"]})
    assert (SHARED in lines(plan)) == ("pic-once" in plan.fixes) == is_shared


@pytest.mark.parametrize(("features", "is_shared"), [("sse3", True), ("sse3, avx512er", False)])
def test_tools_share_a_targets_objects_if_they_run_here(sandbox, features, is_shared):
    target = sandbox.file("target.yaml", f"version: 1\narch: x86_64\nfeatures: [{features}]\n")
    sandbox.checkout("2.13.1").environ["PATH"] = "/usr/bin:/bin"
    plan = sandbox.plan({"cpu.target": str(target), "compiler.path": require_program("gcc")})
    assert (SHARED in lines(plan)) == is_shared


def test_only_a_build_of_products_forces_pic(sandbox):
    def options(*arguments):
        return sandbox.run("build", "--dry-run", "--", *arguments).stdout

    sandbox.checkout("1.13.1")
    assert "--config=only_libraries" in options()
    assert "//tensorflow:tool" in options("//tensorflow:tool")
    assert "only_libraries" not in options("//tensorflow:tool")


def test_tools_do_not_get_the_targets_level_of_optimisation(sandbox):
    options = lines(sandbox.checkout("2.15.0").plan({"cpu.opt_flags": "-O3"}))
    assert {"build:opt --copt=-O3", AT_O0} <= set(options)
    assert "build:opt --host_copt=-O3" not in options


def test_a_level_that_the_user_gives_to_the_tools_stays(sandbox):
    plan = sandbox.checkout("2.15.0").plan({"extra_lines": "build --host_copt=-O2"})
    assert "quick-tools" not in plan.fixes


def test_the_tool_that_compiles_gpu_kernels_is_still_optimised(sandbox):
    options = lines(tree(sandbox, "2.19").plan({"cuda.enabled": True}))
    assert "build --host_copt=-O1" in options
    assert AT_O0 not in options


@pytest.mark.parametrize("release", ["1.15.5", "2.10.0", "2.15.0", "2.21.0"])
def test_no_line_of_a_fix_is_taken_for_one_that_was_added_by_hand(sandbox, release):
    sandbox.checkout(release)
    changes = [{}, {"cpu.opt_flags": "-mavx"}, {"system_libs": "zlib"}, {"linkopts": "-lrt"}]
    changes += [{"cuda.enabled": True}] if release == "2.21.0" else []
    plans = [sandbox.plan(values) for values in changes]
    sandbox.environ["LD_LIBRARY_PATH"] = "/opt/other/lib"
    plans += [sandbox.plan(values) for values in changes]
    for old, new in permutations(plans, 2):
        assert _added_by_hand(old.bazelrc(), new.bazelrc()) == []
