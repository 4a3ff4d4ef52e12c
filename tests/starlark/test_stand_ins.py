"""Repositories that stand for the installed TensorFlow's own Abseil, protobuf and Eigen."""

import json
import shutil

import pytest

from tests.starlark.conftest import BAZEL_8, MACROS, NEWEST, OLDEST, USUAL, only_on
from tests.starlark.test_installed import FILES, SETTINGS, install, output_of
from tests.support.programs import require_tool

# Every label of these libraries in tensorflow/text, quantum, compression and addons, but for
# those in TensorFlow whose code its package lacks.
ABSEIL = """
    base base:config base:core_headers container:btree container:flat_hash_map
    container:flat_hash_set container:inlined_vector flags:flag functional:any_invocable
    log:absl_check log:absl_log log:check log:log memory meta:type_traits random status
    status:statusor strings strings:cord strings:str_format strings:string_view time types:optional
    types:span types:variant utility:if_constexpr
"""
TENSORFLOW = """
    core:framework core:framework_lite core:lib core:portable_tensorflow_lib_lite
    core:tflite_portable_logging core/platform:status
"""
USED = [
    *(f"@com_google_absl//absl/{label}" for label in ABSEIL.split()),
    *(f"@org_tensorflow//tensorflow/{label}" for label in TENSORFLOW.split()),
    "@com_google_protobuf//:protobuf",
    "@eigen//:eigen3",
    "@eigen_archive//:eigen3",
]


def declare(project, *entries):
    """Pass `stand_ins`, as a user of this kind of workspace does."""
    listing = json.dumps(entries)
    if project.server.mode == "workspace":
        text = f'load("//{MACROS}:repositories.bzl", "tfcfg_configure")\n'
        (project.root / "WORKSPACE").write_text(f"{text}tfcfg_configure(stand_ins = {listing})\n")
        return
    names = {entry.lstrip("@").partition("//")[0] for entry in entries}
    (project.root / "MODULE.bazel").write_text(
        'bazel_dep(name = "rules_cc")\n'
        f'tfcfg = use_extension("//{MACROS}:extensions.bzl", "tfcfg")\n'
        f"tfcfg.configure(stand_ins = {listing})\n"
        f"use_repo(tfcfg, {json.dumps(['tfcfg_config', *sorted(names)])[1:-1]})\n"
    )


@pytest.fixture
def include(project):
    """The header folder of a tiny TensorFlow, which the project is configured for."""
    project.vendored(FILES, SETTINGS, write=False)
    install(project.root / ".venv")
    project.tfcfg("write")
    return next(project.root.glob(".venv/lib/*/site-packages/tensorflow/include"))


@only_on(OLDEST, NEWEST)
def test_the_published_package_has_the_labels_that_real_projects_use(project):
    python = require_tool("tensorflow/bin/python")
    project.vendored({}, f"starlark: true\ndownstream: {{installed: {python}}}\n")
    declare(project, *{label[1:].partition("//")[0] for label in USED})
    assert len(project.bazel("query", " + ".join(USED)).stdout.split()) == len(USED)


@only_on(OLDEST, BAZEL_8)
def test_a_label_gives_the_headers_and_the_code(project, include):
    (include / "absl/strings").mkdir(parents=True)
    (include / "absl/strings/str_cat.h").write_text('extern "C" int release();\n')
    declare(project, "com_google_absl", "eigen_archive", "@own_name//lib:framework")
    (project.root / "main.cc").write_text(
        '#include "absl/strings/str_cat.h"\nint main() { return release() != 22100; }\n'
    )
    (project.root / "empty.cc").write_text('#include "absl/strings/str_cat.h"\nint main() {}\n')
    (project.root / "BUILD").write_text("""\
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_test")

STRINGS = ["@com_google_absl//absl/strings", "@com_google_absl//absl/strings:str_cat"]

cc_test(name = "abseil", srcs = ["main.cc"], deps = STRINGS)
cc_test(name = "own", srcs = ["main.cc"], deps = ["@own_name//lib:framework"])
cc_binary(
    name = "eigen",
    srcs = ["empty.cc"],
    linkopts = ["-Wl,--no-as-needed"],
    deps = ["@eigen_archive//:eigen3"],
)
""")
    project.bazel("test", "//:all")
    assert "tensorflow" not in output_of("readelf", "--dynamic", project.root / "bazel-bin/eigen")

    for label, complaint in [
        ("absl/flags:parse", "has neither the header nor the code of absl/flags:parse"),
        ("absl/strings:cord", "target 'cord' not declared in package 'absl/strings'"),
    ]:
        assert complaint in project.refusal("build", f"@com_google_absl//{label}")


@only_on(OLDEST, USUAL)
def test_a_mistake_names_the_way_out(project):
    project.vendored({})
    declare(project, "com_google_abseil")
    complaint = project.refusal("query", "@com_google_abseil//:all")
    assert '"com_google_abseil", which tfcfg does not know. It knows abseil-cpp, com_' in complaint

    declare(project, "com_google_absl")
    assert "Set `downstream.installed`" in project.refusal("query", "@com_google_absl//absl/base")

    if project.server.mode == "workspace":
        path = project.root / "WORKSPACE"
        path.write_text(f'local_repository(name="com_google_absl", path=".")\n{path.read_text()}')
        assert "WORKSPACE has declared it already" in project.refusal("query", "//:all")


@only_on(OLDEST)
def test_protos_are_compiled_only_by_the_protoc_of_tensorflows_protobuf(project, include):
    # Bazel 8 links protobuf 6.33.5, so its folder has that protoc and those headers.
    prefix = require_tool("bazel-8.7.0")
    for folder in ("absl", "google"):
        shutil.copytree(prefix / "include" / folder, include / folder)
    for header in prefix.glob("include/utf8_*.h"):
        shutil.copy(header, include)
    declare(project, "com_google_protobuf")
    (project.root / "a.proto").write_text('syntax = "proto3"; message A {}')
    (project.root / "b.proto").write_text('syntax="proto3"; import "a.proto"; message B {A a = 1;}')
    (project.root / "BUILD").write_text("""\
load("@com_google_protobuf//:protobuf.bzl", "py_proto_library")

proto_library(name = "a_proto", srcs = ["a.proto"])
cc_proto_library(name = "a_cc", deps = [":a_proto"])
py_proto_library(name = "a_py", srcs = ["a.proto"])
py_proto_library(name = "b_py", srcs = ["b.proto"], deps = [":a_py"])
""")
    assert "only the code of protoc 33.5." in project.refusal("build", "//:a_cc")
    other = f"--repo_env=TFCFG_PROTOC={require_tool('bazel-6.5.0/bin/protoc')}"
    assert "bin/protoc is " in project.refusal("build", other, "//:a_cc")

    right = f"--repo_env=TFCFG_PROTOC={prefix}/bin/protoc"
    project.bazel("build", right, "//:a_cc", "//:b_py")
    assert (project.root / "bazel-bin/liba_proto.a").exists()
    assert "import a_pb2" in (project.root / "bazel-bin/b_pb2.py").read_text()
