"""The texts that the files of `@tfcfg_config` and of the stand-ins are put together from."""

visibility("private")

_DEFS = '''\
"""The plan of tfcfg. Generated from tf_configure.json."""
'''

_HELPER = """
def if_{choice}(if_true, if_false = []):
    return select({{Label("//:{choice}"): if_true, "//conditions:default": if_false}})
"""

_RULES = '''\
"""Small rules, in place of a dependency on Skylib."""

visibility("//...")

choice = rule(implementation = lambda _ctx: [], build_setting = config.bool(flag = True))

unavailable = rule(
    implementation = lambda ctx: fail(ctx.attr.reason),
    attrs = {"reason": attr.string()},
)

def check_record():
    """Before 7.1 Bazel cannot watch the installed package, but it does repeat a glob."""
    if not native.glob(["record", "record/*"], allow_empty = True):
        fail("The installed TensorFlow has changed.\\nRun `tfcfg write`, then `bazel shutdown`.")
'''

_CC_API_LOADS = """\
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

"""

_BUILD = """\
load(":private/rules.bzl", "check_record", "choice", "unavailable")

package(default_visibility = ["//visibility:public"])

exports_files(["defs.bzl"])

config_setting(
    name = "fastbuild",
    values = {"compilation_mode": "fastbuild"},
)

alias(
    name = "op_runtime",
    actual = ":tensorflow",
    tags = ["manual"],
)

alias(
    name = "kernel_runtime",
    actual = ":cudart",
    tags = ["manual"],
)
"""

_SETTING = """
choice(
    name = "enable_{choice}",
    build_setting_default = {chosen},
)

config_setting(
    name = "{choice}",
    flag_values = {{":enable_{choice}": "true"}},
)
"""

_ALIAS = """
alias(
    name = "{name}",
    actual = "//{package}:{name}",
)
"""

_UNAVAILABLE = """
unavailable(
    name = "{name}",
    reason = {reason},
    tags = ["manual"],
)
"""

# A package of its own, so that a select() does not wait for a glob over ten thousand headers.
# TensorFlow was built with NDEBUG, and some of its classes have other members without it.
_INSTALLED = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//:__pkg__"])

cc_library(
    name = "headers",
    hdrs = glob(["include/**"]),
    defines = ["NDEBUG"],
    includes = ["include"],
)

cc_library(
    name = "tensorflow",
    srcs = [{framework}],
    deps = [":headers", ":release"],
)

cc_library(
    name = "release",
    srcs = ["release.cc"],
    alwayslink = True,
    linkstatic = True,
)
"""

# `tfcfg verify` reads this. It goes beside the compiler's name, where stripping leaves it.
_RELEASE = """\
#ifdef __ELF__
__asm__(".ident \\"tfcfg: built against TensorFlow {release}\\"");
#endif
"""

_RUNTIME = """
cc_library(
    name = "tensorflow_cc",
    srcs = [{runtime}],
    deps = [":tensorflow"],
)
"""

# The static runtime lets an op load on a machine without CUDA.
_CUDA = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "cudart",
    srcs = ["libcudart_static.a"],
    hdrs = glob(["include/**"], allow_empty = True),
    defines = ["GOOGLE_CUDA=1"],
    includes = ["include", "include/cccl"],
    linkopts = ["-ldl", "-lpthread", "-lrt"],
    linkstatic = True,
    visibility = ["//:__pkg__"],
)
"""

_STAND_IN_BUILD = """\
# tfcfg's stand-in. It has a target for each part of the library that the installed TensorFlow has.
load("//:private/rules.bzl", "unavailable")

package(default_visibility = ["//visibility:public"])
"""

_STAND_IN = """
alias(
    name = {name},
    actual = "@{config}//:{actual}",
)
"""

templates = struct(
    alias = _ALIAS,
    build = _BUILD,
    cc_api_loads = _CC_API_LOADS,
    cuda = _CUDA,
    defs = _DEFS,
    helper = _HELPER,
    installed = _INSTALLED,
    record_check = "\ncheck_record()\n",
    release = _RELEASE,
    rules = _RULES,
    runtime = _RUNTIME,
    setting = _SETTING,
    stand_in = _STAND_IN,
    stand_in_build = _STAND_IN_BUILD,
    unavailable = _UNAVAILABLE,
)
