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

# The attributes of an op that its helper targets need too.
_INHERITED = [
    "compatible_with",
    "deprecation",
    "exec_compatible_with",
    "restricted_to",
    "target_compatible_with",
    "testonly",
]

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
      **kwargs: The other attributes of `cc_binary`. `linkshared` is always on.
    """
    attributes = _given(kwargs)
    if not attributes.pop("linkshared", True):
        fail("An op is a shared library, so `linkshared` cannot be off. For a program, use tfcfg_cc_binary.")
    helper = _picked(attributes, _INHERITED) | dict(
        tags = depset(attributes.get("tags", []) + ["manual"]).to_list(),
        visibility = ["//visibility:private"],
    )

    # These are aliases of `:tensorflow` and `:cudart`, which the user may name too: Bazel refuses
    # a label twice.
    own = [Label("@tfcfg_config//:op_runtime")]
    if cuda_srcs:
        own += if_cuda([Label("@tfcfg_config//:kernel_runtime")])
    if cuda_deps:  # They may be a select(), which cannot stand in another, or repeat `deps`.
        cc_library(name = name + "_cuda_deps", deps = _listed(cuda_deps), **helper)
        own += if_cuda([name + "_cuda_deps"])
    op_linking(
        name = name + "_linking",
        deps = _listed(deps) + own,
        exports = _listed(exports),
        limits_exports = "version-script" not in repr(attributes.get("linkopts")),
        **helper
    )
    if cuda_srcs:
        named = _named_in([attributes, cuda_copts], [deps, attributes.get("data")])
        objects = _kernels(name, cuda_srcs, _listed(cuda_copts), named, attributes, helper)
        attributes["srcs"] = attributes.get("srcs", []) + if_cuda([objects])

    # An option can name a linker script or a library only if the binary itself depends on it.
    scripts = [text for text in _strings(deps) if text.endswith(_LINKER_SCRIPTS)]
    direct = depset(scripts + _named_in(attributes, deps)).to_list()
    tfcfg_cc_binary(name = name, deps = [name + "_linking"] + direct, linkshared = True, **attributes)

def _kernels(name, srcs, cuda_copts, named, attributes, helper):
    """Declares the kernels' object files, which see the headers and macros that the op sees."""
    tfcfg_cc_library(
        name = name + "_cuda_context",
        defines = attributes.get("defines", []) + attributes.get("local_defines", []),
        deps = [name + "_linking"],
        **(_picked(attributes, ["includes", "toolchains"]) | helper)
    )
    kernels(
        name = name + "_cuda",
        srcs = srcs,
        hdrs = attributes.get("srcs", []),
        compiler_inputs = attributes.get("additional_compiler_inputs", []),
        copts = _escaped(CXXOPTS) + attributes.get("copts", []) + attributes.get("cxxopts", []),
        cuda_copts = cuda_copts,
        deps = [name + "_cuda_context"],
        named = named,
        **(_picked(attributes, ["toolchains"]) | helper)
    )
    return name + "_cuda"

def _configured(attributes):
    attributes = _given(attributes)

    # Clang refuses a C++ standard for a C file, and `copts` cannot tell the two apart.
    has_c_source = any([text.endswith(".c") for text in _strings(attributes.get("srcs"))])
    return attributes | {
        "copts": _escaped([] if has_c_source else CXXOPTS) + _OPTIMISED + attributes.get("copts", []),
        "defines": _escaped(DEFINES) + attributes.get("defines", []),
    }

def _given(attributes):
    """A rule takes None for an attribute that is left out."""
    return {key: _listed(value) for key, value in attributes.items() if value != None}

def _listed(value):
    """A rule takes a tuple or a depset for a list, but `+` does not."""
    if type(value) == "depset":
        return value.to_list()
    if type(value) == "tuple":
        return list(value)
    return [] if value == None else value

def _picked(attributes, keys):
    return {key: attributes[key] for key in keys if key in attributes}

def _strings(labels):
    """A macro cannot look inside a select(), except through its text."""
    return repr(labels).split('"')[1::2]

def _named_in(options, labels):
    """Those of the labels that the options name, as in `$(location :a)`."""
    text = repr(options).replace(" :", " ")
    return depset([label for label in _strings(labels) if " %s)" % label.lstrip(":") in text]).to_list()

def _escaped(words):
    return [quote.for_cc_attribute(word) for word in words]
