"""System libraries, with a real compiler and BUILD files of our own."""

import pytest

MACROS = "tree/third_party/xla/xla/tsl/platform/default/build_config.bzl"


def declare(clinic, name, build_file, rest="", rule="tf_http_archive("):
    label = f'system_build_file = clean_dep("//third_party/systemlibs:{name}.BUILD"),'
    attributes = f'name = "{name}", {label if build_file is not None else ""} {rest}'
    clinic.file(f"tree/third_party/{name}/workspace.bzl", f"def repo():\n    {rule}{attributes})")
    if build_file is not None:
        clinic.file(f"tree/third_party/systemlibs/{name}.BUILD", build_file)


def test_the_header_and_library_are_looked_for_as_the_build_would(clinic):
    declare(clinic.checkout("2.12"), "nsync", 'cc_library(linkopts = ["-lnsync_cpp"])')
    values = {"system_libs": ["nsync"], "compiler.path": str(clinic.real_compiler("gcc"))}
    clinic.file("opt/nsync_mu.h")
    clinic.file("opt/libnsync_cpp.a", "!<arch>\n")
    folders = dict.fromkeys(("CPATH", "LIBRARY_PATH"), str(clinic.root / "opt"))
    findings = clinic.examine(values, env=folders)  # Bazel hides the shell's variables.
    assert "header nsync_mu.h or the library -lnsync_cpp" in findings.about("system-lib-missing")
    assert findings.change_for("system-lib-missing") == {"system_libs": []}
    passed_on = ["build --action_env=CPATH --action_env=LIBRARY_PATH"]
    assert not clinic.examine(values | {"extra_lines": passed_on}).about("system-lib-missing")


def test_a_program_is_needed_unless_nothing_runs_it(clinic):
    declare(clinic.checkout("2.12"), "nasm", 'genrule(cmd = "ln -s $$(which nasm) $@")')
    assert clinic.examine({"system_libs": ["nasm"]}).errors == ["system-lib-missing"]
    assert clinic.examine({"system_libs": ["nasm", "libjpeg_turbo"]}).errors == []
    clinic.program("bin/nasm", "")
    assert clinic.examine({"system_libs": ["nasm"]}).errors == []


@pytest.mark.parametrize(
    ("rule", "is_refused"),
    [("tf_http_archive(", True), ("maybe(tf_http_archive, ", True), ("http_archive(", False)],
)
def test_a_library_that_has_lost_its_build_file(clinic, rule, is_refused):
    declare(clinic.checkout("2.12"), "icu", None, rule=rule)
    findings = clinic.examine({"system_libs": ["icu", "wrapt"]})
    assert bool(findings.errors) == is_refused
    if is_refused:
        assert findings.change_for("system-library-mismatch") == {"system_libs": ["wrapt"]}


def test_a_file_that_the_workspace_loads_from_the_download(clinic):
    clinic.checkout("2.12").file(
        "tree/tensorflow/workspace1.bzl", 'load("@curl//bazel:x.bzl", "x")'
    )
    declare(clinic, "curl", "")
    assert clinic.examine({"system_libs": ["curl"]}).errors == ["system-library-mismatch"]
    declare(clinic, "curl", "", 'system_link_files = {"//third_party:x.bzl": "bazel/x.bzl"}')
    assert clinic.examine({"system_libs": ["curl"]}).errors == []


def test_a_target_that_the_build_file_lacks_until_it_is_patched(clinic):
    target, values = "well_known_types_py_pb2_genproto", {"system_libs": ["com_google_protobuf"]}
    clinic.checkout("2.12").file(MACROS, f'deps = ["@com_google_protobuf//:{target}"]')
    declare(clinic, "com_google_protobuf", "")
    assert target in clinic.examine(values).about("system-library-mismatch")
    declare(clinic, "com_google_protobuf", f'filegroup(name = "{target}")')
    assert clinic.examine(values).errors == []


def test_the_hermetic_toolchain_does_not_see_this_machines_libraries(clinic):
    declare(clinic.checkout("2.21", clinic.HERMETIC), "zlib", "")
    findings = clinic.examine({"system_libs": ["zlib"]})
    assert findings.errors == ["system-lib-missing"]
    assert findings.change_for("system-lib-missing") == {"compiler.path": "clang"}
    pointed = clinic.examine({"system_libs": ["zlib"], "extra_lines": ["build --copt=-I/opt/zlib"]})
    assert pointed.errors == []
    assert "headers of zlib are not looked for" in pointed.about("check-skipped")


def test_files_that_the_build_file_links_from_a_prefix(clinic):
    clinic.checkout("2.12", "build --define=PROTOBUF_INCLUDE_PATH=$(PREFIX)/include")
    declare(clinic, "com_google_protobuf", 'cmd = "ln -sf $(PROTOBUF_INCLUDE_PATH)/$$f $(@D)"')
    values = {"system_libs": ["com_google_protobuf"], "system_paths.prefix": str(clinic.root)}
    assert "include/google/protobuf/any.proto" in clinic.examine(values).about("system-lib-missing")
    clinic.file("include/google/protobuf/any.proto")
    assert clinic.examine(values).errors == []


def test_a_library_with_only_the_build_file_for_its_download(clinic):
    declare(clinic.checkout("2.12"), "icu", None, 'build_file = "//third_party:icu.BUILD"')
    assert clinic.examine({"system_libs": ["icu"]}).errors == ["system-library-mismatch"]
    linked = {"system_libs": ["icu"], "extra_lines": ["build --linkopt=-licuuc"]}
    assert clinic.examine(linked).warnings == ["system-library-mismatch"]


def test_a_build_file_that_lacks_a_target_of_the_wheel(clinic):
    declare(clinic.checkout("2.15"), "flatbuffers", 'filegroup(name = "LICENSE.txt")')
    values = {"system_libs": ["flatbuffers"]}
    assert "lacks the target LICENSE" in clinic.examine(values).about("system-library-mismatch")
    assert clinic.examine(values | {"products": ["lite"]}).errors == []
