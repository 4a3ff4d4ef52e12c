"""C++ rules that compile as TensorFlow does: with its ABI, its C++ standard and its defines.

They add no CPU flags. Those come from the rc file, where Bazel keeps the target's apart from those
of a tool for the build machine; an attribute would reach both.
"""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("@tfcfg_config//:defs.bzl", "CXXOPTS", "DEFINES", "if_cuda")
load(":private/kernels.bzl", "kernels")
load(":private/op_linking.bzl", "op_linking")
load(":private/quoting.bzl", "quote")

_LINKER_SCRIPTS = (".ld", ".lds", ".ldscript")

# Bazel's default mode does not optimise. This leaves NDEBUG alone, so a test keeps its assertions.
_OPTIMISED = select({Label("@tfcfg_config//:fastbuild"): ["-O2"], "//conditions:default": []})

def tfcfg_cc_library(name, **kwargs):
    """A `cc_library` with the plan's ABI, C++ standard and defines.

    Args:
      name: The target's name.
      **kwargs: The attributes of `cc_library`. Its `copts` and `defines` follow the plan's.
    """
    cc_library(name = name, **_configured(kwargs))

def tfcfg_cc_binary(name, **kwargs):
    """A `cc_binary` with the plan's ABI, C++ standard and defines.

    Args:
      name: The target's name.
      **kwargs: The attributes of `cc_binary`. Its `copts` and `defines` follow the plan's.
    """
    cc_binary(name = name, **_configured(kwargs))

def tfcfg_cc_test(name, **kwargs):
    """A `cc_test` with the plan's ABI, C++ standard and defines.

    Args:
      name: The target's name.
      **kwargs: The attributes of `cc_test`. Its `copts` and `defines` follow the plan's.
    """
    cc_test(name = name, **_configured(kwargs))

def tfcfg_op_library(
        name,
        deps = [],
        cuda_srcs = [],
        cuda_deps = [],
        cuda_copts = [],
        exports = [],
        **kwargs):
    """A custom op for `tf.load_op_library`, built against the installed TensorFlow.

    Args:
      name: `zero_out.so` builds that file, and `zero_out` builds libzero_out.so.
      deps: Libraries besides TensorFlow.
      cuda_srcs: Kernels, and headers that only they include. When CUDA is on, nvcc compiles them,
        and every source of the op gets `GOOGLE_CUDA`.
      cuda_deps: Libraries that are needed only when CUDA is on.
      cuda_copts: Further options for nvcc.
      exports: Patterns of symbols to export, besides the few that TensorFlow needs.
      **kwargs: The other attributes of `cc_binary`.
    """
    attributes = {key: value for key, value in kwargs.items() if value != None}
    helper = dict(
        tags = depset(attributes.get("tags", []) + ["manual"]).to_list(),
        testonly = attributes.get("testonly"),
        visibility = ["//visibility:private"],
    )
    scripts = []
    if type(deps) == "list":
        scripts = [dep for dep in deps if str(dep).endswith(_LINKER_SCRIPTS)]
        deps = [dep for dep in deps if dep not in scripts]
    deps = deps + if_cuda(cuda_deps) + [Label("@tfcfg_config//:tensorflow")]
    if cuda_srcs:
        # An alias of `:cudart`, which the user may name too: Bazel refuses a label twice.
        deps = deps + if_cuda([Label("@tfcfg_config//:kernel_runtime")])
        objects = _kernels(name, cuda_srcs, cuda_copts, deps, attributes, helper)
        attributes["srcs"] = attributes.get("srcs", []) + if_cuda([objects])
    op_linking(
        name = name + "_linking",
        deps = deps,
        exports = exports,
        limits_exports = "version-script" not in repr(attributes.get("linkopts")),
        **helper
    )
    tfcfg_cc_binary(name = name, deps = [name + "_linking"] + scripts, linkshared = True, **attributes)

def _kernels(name, srcs, cuda_copts, deps, attributes, helper):
    """Declares the kernels' object files, which see the headers and macros that the op sees."""
    context = {"includes": attributes["includes"]} if "includes" in attributes else {}
    tfcfg_cc_library(
        name = name + "_cuda_context",
        defines = attributes.get("defines", []) + attributes.get("local_defines", []),
        deps = deps,
        **(context | helper)
    )
    kernels(
        name = name + "_cuda",
        srcs = srcs,
        hdrs = attributes.get("srcs", []),
        copts = _escaped(CXXOPTS) + attributes.get("copts", []),
        cuda_copts = cuda_copts,
        deps = [name + "_cuda_context"],
        **helper
    )
    return name + "_cuda"

def _configured(attributes):
    # Clang refuses a C++ standard for a C file, and `copts` cannot tell the two apart.
    standard = [] if _has_c_source(attributes.get("srcs")) else CXXOPTS
    return attributes | {
        "copts": _escaped(standard) + _OPTIMISED + (attributes.get("copts") or []),
        "defines": _escaped(DEFINES) + (attributes.get("defines") or []),
    }

def _escaped(words):
    return [quote.for_cc_attribute(word) for word in words]

def _has_c_source(srcs):
    # A macro cannot look inside a select(), except through its text.
    return '.c"' in repr(srcs)
