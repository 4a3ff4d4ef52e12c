"""What the stand-in for protobuf needs in order to compile .proto files."""

load(":private/quoting.bzl", "quote")
load(":private/templates.bzl", "templates")

visibility("private")

PROTOC_VARIABLES = ["PATH", "TFCFG_PROTOC"]

# The header that states the version, and its macro. The first is there from protobuf 26.
_VERSION_MACROS = [
    ("runtime_version.h", "PROTOBUF_OSS_VERSION"),
    ("stubs/common.h", "GOOGLE_PROTOBUF_VERSION"),
]

_NEEDS_PROTOC = """\
The installed TensorFlow has protobuf {runtime}, whose headers accept only the code of protoc {wanted}. {found}
Put that protoc on PATH, or pass --repo_env=TFCFG_PROTOC=/path/to/protoc.
conda-forge has it in libprotobuf={runtime}."""

_PROTOC = """
alias(
    name = "protoc",
    actual = "bin/protoc",
)
"""

_TOOLCHAIN_ALIAS = """
alias(
    name = "cc_toolchain",
    actual = "//toolchain",
    tags = ["manual"],
)
"""

# A package of its own, since Bazel 9 has no such rule, and must still load the other targets.
_TOOLCHAIN = """\
proto_lang_toolchain(
    name = "toolchain",
    command_line = "--cpp_out=$(OUT)",
    runtime = "//:protobuf",
    visibility = ["//visibility:public"],
)
"""

# rules_cc 0.0.14 and later load one of these, whatever a project uses.
_BUILT_IN_RULE = """\
def {rule}(**kwargs):
    native.{rule}(**kwargs)
"""

_PYTHON_RULE = '''\
"""Python code for .proto files. It runs on the protobuf package that pip installs with TensorFlow."""

def py_proto_library(name, srcs = [], deps = [], **kwargs):
    shared = {key: kwargs[key] for key in ["tags", "testonly", "visibility"] if key in kwargs}
    imported = [dep if ":" in dep or "/" not in dep else dep + ":" + dep.split("/")[-1] for dep in deps]
    native.filegroup(name = name + "_protos", srcs = srcs + [dep + "_protos" for dep in imported], **shared)
    modules = [source.removesuffix(".proto") + "_pb2.py" for source in srcs]
    protoc = Label("//:protoc")
    if srcs:
        native.genrule(
            name = name + "_genproto",
            srcs = srcs + [dep + "_protos" for dep in imported],
            outs = modules,
            cmd = "$(location {}) -I. --python_out=$(GENDIR) ".format(protoc) +
                  " ".join(["$(location {})".format(source) for source in srcs]),
            tools = [protoc],
            **shared
        )
    native.py_library(name = name, srcs = modules, deps = deps, **kwargs)
'''

def add_proto_rules(rctx, installed):
    """Writes the files that `proto_library`, `cc_proto_library` and `py_proto_library` look for.

    Args:
      rctx: The repository context.
      installed: The result of `find_installation`.

    Returns:
      A dict from the name of each target that the top package needs, to its text.
    """
    files = {"bazel/BUILD": "", "protobuf.bzl": _PYTHON_RULE, "toolchain/BUILD": _TOOLCHAIN}
    for rule in ["cc_proto_library", "proto_library"]:
        files["bazel/{}.bzl".format(rule)] = _BUILT_IN_RULE.format(rule = rule)
    for path, text in files.items():
        rctx.file(path, text, executable = False)
    return {"cc_toolchain": _TOOLCHAIN_ALIAS, "protoc": _protoc(rctx, installed)}

def _protoc(rctx, installed):
    """TensorFlow's package has no protoc, so this looks for one of the same release."""
    runtime = _runtime_version(rctx, installed.package)
    if not runtime:
        return _unavailable("The installed TensorFlow's headers do not say which protobuf it has.")

    # From 22, protoc's version lacks the first number of the C++ library's.
    wanted = runtime[2:] if not runtime.startswith("3.") else runtime
    protoc = rctx.os.environ.get("TFCFG_PROTOC") or rctx.which("protoc")
    found = "There is none on PATH."
    if protoc:
        version = rctx.execute([protoc, "--version"], timeout = 60).stdout.strip().rpartition(" ")[2]
        if version == wanted:
            rctx.symlink(protoc, "bin/protoc")
            return _PROTOC
        found = "{} {}.".format(protoc, "is " + version if version else "does not run")
    return _unavailable(_NEEDS_PROTOC.format(found = found, runtime = runtime, wanted = wanted))

def _runtime_version(rctx, package):
    """6.31.1 for `#define PROTOBUF_OSS_VERSION 6031001`."""
    for header, macro in _VERSION_MACROS:
        path = rctx.path("{}/include/google/protobuf/{}".format(package, header))
        text = rctx.read(path) if path.exists else ""
        digits = text.partition("#define {} ".format(macro))[2].partition("\n")[0].strip()
        if digits.isdigit():
            number = int(digits)
            return "{}.{}.{}".format(number // 1000000, number // 1000 % 1000, number % 1000)
    return None

def _unavailable(reason):
    return templates.unavailable.format(name = "protoc", reason = quote.for_starlark(reason))
