"""A workspace in the shape of TensorFlow's, which builds a real wheel by either route."""

import sys

from tests.build.projects import CC, IMPORT
from tests.verify.builds import SMALL_PACKAGE, SOURCE

PYTHON = "{}.{}".format(*sys.version_info)

_MAKE_WHEEL = """\
import base64, hashlib, sys, zipfile

library, folder, name, version, tag = sys.argv[1:]
info = f"{name}-{version}.dist-info"
files = {
    "tensorflow/__init__.py": PACKAGE,
    "tensorflow/libtensorflow_framework.so.2": open(library, "rb").read(),
    f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n".encode(),
    f"{info}/WHEEL": f"Wheel-Version: 1.0\\nRoot-Is-Purelib: false\\nTag: {tag}\\n".encode(),
}
record = f"{info}/RECORD,,\\n"
with zipfile.ZipFile(f"{folder}/{name}-{version}-{tag}.whl", "w") as wheel:
    for member, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{member},sha256={digest},{len(content)}\\n"
        wheel.writestr(member, content)
    wheel.writestr(f"{info}/RECORD", record)
"""

_RULES = """\
load("@version//:version.bzl", "NAME", "SUFFIX")

def _wheel(ctx):
    version = "RELEASE" + SUFFIX
    wheel = ctx.actions.declare_file("wheel_house/%s-%s-TAG.whl" % (NAME, version))
    script, library = ctx.files.srcs
    ctx.actions.run(
        executable = "PYTHON",
        arguments = [script.path, library.path, wheel.dirname, NAME, version, "TAG"],
        inputs = ctx.files.srcs,
        outputs = [wheel],
    )
    return [DefaultInfo(files = depset([wheel]))]

def _packager(ctx):
    program = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(program, is_executable = True, content = '''#!/bin/sh
PYTHON %s bazel-bin/%s $1 ${3:-tensorflow} RELEASE TAG
''' % tuple([file.short_path for file in ctx.files.srcs]))
    return [DefaultInfo(executable = program, runfiles = ctx.runfiles(ctx.files.srcs))]

tf_wheel = rule(_wheel, attrs = {"srcs": attr.label_list(allow_files = True)})
packager = rule(_packager, attrs = {"srcs": attr.label_list(allow_files = True)}, executable = True)
"""

_VERSION_REPOSITORY = """\
def _version(ctx):
    environ = ctx.os.environ
    is_release = environ.get("ML_WHEEL_TYPE") == "release"
    suffix = environ.get("ML_WHEEL_VERSION_SUFFIX", "") if is_release else ".dev0+selfbuilt"
    ctx.file("BUILD")
    name = environ.get("WHEEL_NAME", "tensorflow")
    ctx.file("version.bzl", "NAME = %r\\nSUFFIX = %r" % (name, suffix))

_READS = ["ML_WHEEL_TYPE", "ML_WHEEL_VERSION_SUFFIX", "WHEEL_NAME"]
version = repository_rule(_version, environ = _READS)
extension = module_extension(lambda ctx: version(name = "version"))
"""

_LIBRARIES = """\
package(default_visibility = ["//visibility:public"])
cc_binary(name = "libtensorflow_framework.so", srcs = ["guard.cc"], linkshared = True)
"""


def small_tensorflow(release, server, settings):
    """The files of a tree that packages as this release does."""
    tag = "cp{0}-cp{0}-linux_x86_64".format(PYTHON.replace(".", ""))
    rule, name = ("packager", "build_pip_package") if release < "2.17" else ("tf_wheel", "wheel")
    rules = _RULES.replace("RELEASE", release).replace("TAG", tag)
    files = {
        ".bazelrc": f"build:clang_local --define=local=1\nbuild:short_logs --define=a=b\n{IMPORT}",
        ".bazelversion": server.version,
        f"requirements_lock_{PYTHON.replace('.', '_')}.txt": "",
        "tfcfg.yaml": f'compiler: {{path: gcc}}\npython: {{version: "{PYTHON}"}}\n{settings}',
        "version.bzl": _VERSION_REPOSITORY,
        "tensorflow/tf_version.bzl": f'TF_VERSION = "{release}"\n',
        "tensorflow/guard.cc": f'#define RELEASE "{release}"\n{SOURCE.read_text()}',
        "tensorflow/BUILD": CC + _LIBRARIES,
        "tensorflow/tools/pip_package/make_wheel.py": _MAKE_WHEEL.replace(
            "PACKAGE", repr(SMALL_PACKAGE.read_bytes())
        ),
        "tensorflow/tools/pip_package/rules.bzl": rules.replace("PYTHON", sys.executable),
        "tensorflow/tools/pip_package/BUILD": f'load(":rules.bzl", "{rule}")\n'
        f'{rule}(name = "{name}", '
        'srcs = ["make_wheel.py", "//tensorflow:libtensorflow_framework.so"])\n',
    }
    if server.mode == "workspace":
        files["WORKSPACE"] = 'load(":version.bzl", "version")\nversion(name = "version")\n'
    else:
        files["MODULE.bazel"] = (
            'bazel_dep(name = "rules_cc", version = "0.0.9")\n'
            'use_repo(use_extension(":version.bzl", "extension"), "version")\n'
        )
    return files


_PUBLIC = f'{CC}package(default_visibility = ["//visibility:public"])\n'

_MACROS = """\
load("@rules_cc//cc:defs.bzl", "cc_binary")

def shared_object(name, version = "", **attributes):
    short = "lib%s.so" % name
    major, full = (short + ".2", short + "." + version) if version else (short, short)
    options = ["-Wl,-soname," + major, "-Wl,-rpath,$$ORIGIN", "-Wl,--no-as-needed"]
    cc_binary(name = full, linkshared = True, linkopts = options, **attributes)
    native.filegroup(name = name, srcs = [full])
    for link, target in [(short, major), (major, full)] if version else []:
        native.genrule(name = link + "_sym", srcs = [target], outs = [link],
                       output_to_bindir = True, cmd = "ln -sf $$(basename $<) $@")

def _gather(ctx):
    headers = [dep[CcInfo].compilation_context.headers for dep in ctx.attr.deps]
    return [DefaultInfo(files = depset(transitive = headers))]

transitive_hdrs = rule(_gather, attrs = {"deps": attr.label_list()})
"""

_THIRD_PARTY = {
    "BUILD": _PUBLIC
    + """
cc_library(name = "proto", hdrs = glob(["src/**"]), includes = ["src"])
cc_library(name = "eigen", hdrs = glob(["Eigen/**"]), includes = ["."])
cc_library(name = "flat", hdrs = ["api/flatbuffers/base.h"], strip_include_prefix = "api")
cc_library(name = "private", hdrs = ["kernels/time.h"])
cc_binary(name = "libiomp5.so", srcs = ["threads.c"], linkshared = True)
""",
    "WORKSPACE": "",
    "MODULE.bazel": 'module(name = "third")\nbazel_dep(name = "rules_cc", version = "0.0.9")',
    "src/google/protobuf/message.h": "#include <time.h>\n#define FROM_PROTO 1\n",
    "src/google/protobuf/text_format.h": "",
    "Eigen/Core": '#include "src/Macros.h"\n',
    "Eigen/src/Macros.h": "#define FROM_EIGEN 2\n",
    "api/flatbuffers/base.h": "#define FROM_FLATBUFFERS 4\n",
    "kernels/time.h": "#error this hides the system's header\n",
    "threads.c": "int threads(void) { return 8; }\n",
}

_CORE = """\
load(":macros.bzl", "shared_object")
shared_object(name = "tensorflow_framework", version = "RELEASE",
              srcs = ["framework.c", "@third//:libiomp5.so"])
shared_object(name = "tensorflow", version = "RELEASE", srcs = ["api.c"] + FRAMEWORK)
shared_object(name = "tensorflow_cc", version = "RELEASE", srcs = ["api.c"] + FRAMEWORK)
genrule(name = "install_headers", srcs = ["//tensorflow/core:headers"], outs = ["include"],
        cmd = "mkdir $@ && cp $(SRCS) $@")
"""

_PYWRAP = """\
load("//tensorflow:macros.bzl", "shared_object")
genrule(name = "sources", outs = ["all.c"], cmd = "echo 'int api(void) { return 8; }' > $@")
[cc_binary(name = name, srcs = ["all.c"], linkshared = True, linkopts = ["-Wl,-soname," + name])
 for name in ("libtensorflow_cc.so.2", "libtensorflow_framework.so.2", "_pywrap_tfe.so")]
filegroup(name = "all_binaries",
          srcs = ["libtensorflow_cc.so.2", "libtensorflow_framework.so.2", "_pywrap_tfe.so"])
alias(name = "pywrap_tensorflow_binaries", actual = "all_binaries")
"""


def small_libraries(release, server, *, monolithic=False):
    """The files of a tree whose libraries and headers come from rules like this release's."""
    framework = [] if monolithic else ["libtensorflow_framework.so.2"]
    core = _CORE.replace("RELEASE", release).replace("FRAMEWORK", repr(framework))
    gathering = f'{_PUBLIC}load("//tensorflow:macros.bzl", "shared_object", "transitive_hdrs")\n'
    files = {f"third/{name}": text for name, text in _THIRD_PARTY.items()} | {
        ".bazelrc": f"build:clang_local --define=local=1\nbuild:short_logs --define=a=b\n{IMPORT}",
        ".bazelversion": server.version,
        f"requirements_lock_{PYTHON.replace('.', '_')}.txt": "",
        "tfcfg.yaml": f'compiler: {{path: gcc}}\npython: {{version: "{PYTHON}"}}\n',
        "tensorflow/tf_version.bzl": f'TF_VERSION = "{release}"\n',
        "tensorflow/macros.bzl": _MACROS,
        "tensorflow/BUILD": _PUBLIC + core,
        "tensorflow/framework.c": "int threads(void);\nint runtime(void) { return threads(); }\n",
        "tensorflow/api.c": "int runtime(void);\n"
        f"int api(void) {{ return {'8' if monolithic else 'runtime()'}; }}\n",
        "tensorflow/python/BUILD": CC + _PYWRAP,
        "tensorflow/tools/lib_package/BUILD": 'genrule(name = "libtensorflow", '
        'srcs = ["//tensorflow"], outs = ["libtensorflow.tar.gz"], cmd = "tar chzf $@ $<")',
        "tensorflow/c/c_api.h": "int api(void);\n",
        "tensorflow/c/BUILD": _PUBLIC + 'filegroup(name = "headers", srcs = ["c_api.h"])',
        "tensorflow/core/tensor.h": '#include "tensorflow/core/types.pb.h"\n#include "Eigen/Core"',
        "tensorflow/core/BUILD": gathering
        + """
genrule(name = "protos", outs = ["types.pb.h"],
        cmd = "echo '#include <google/protobuf/message.h>' > $@")
cc_library(name = "core", hdrs = ["tensor.h", "types.pb.h"],
           deps = ["@third//:proto", "@third//:eigen", "@third//:private"])
transitive_hdrs(name = "headers", deps = ["core"])
""",
        "tensorflow/cc/ops.h": '#include "tensorflow/core/tensor.h"\n',
        "tensorflow/cc/BUILD": gathering
        + 'cc_library(name = "ops", hdrs = ["ops.h"], deps = ["//tensorflow/core"])\n'
        'transitive_hdrs(name = "headers", deps = ["ops"])',
        "tensorflow/lite/model.h": '#include "flatbuffers/base.h"\nint lite(void);\n',
        "tensorflow/lite/model.c": '#include "tensorflow/lite/model.h"\n'
        "int lite(void) { return FROM_FLATBUFFERS; }\n",
        "tensorflow/lite/BUILD": gathering
        + 'cc_library(name = "framework", srcs = ["model.c"], hdrs = ["model.h"], '
        'alwayslink = True, deps = ["@third//:flat"])\n'
        'shared_object(name = "tensorflowlite", deps = ["framework"])',
    }
    if server.mode == "workspace":
        files["WORKSPACE"] = 'local_repository(name = "third", path = "third")\n'
    else:
        files["MODULE.bazel"] = (
            'bazel_dep(name = "rules_cc", version = "0.0.9")\nbazel_dep(name = "third")\n'
            'local_path_override(module_name = "third", path = "third")\n'
        )
    return files
