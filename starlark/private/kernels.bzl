"""Compiling CUDA kernels with one nvcc action for each file. It needs no CUDA toolchain."""

load("@tfcfg_config//:private/machine.bzl", "CC", "HOST_COMPILER", "NVCC", "NVCC_BANNER", "NVCC_COPTS")

visibility("private")

_SOURCE_EXTENSIONS = ["cc", "cpp", "cu", "cxx"]

# Eigen and Abseil call constexpr functions from device code.
_OPTIONS = ["-x", "cu", "--expt-relaxed-constexpr", "-Xcompiler=-fPIC"]
_OPTIONS_BY_MODE = {"dbg": ["-g"], "fastbuild": ["-O2"], "opt": ["-O2", "-DNDEBUG"]}
_PREPROCESSOR_OPTIONS = ("-D", "-U", "-I", "-isystem", "-iquote")

def _kernels_impl(ctx):
    contexts = [dep[CC.info].compilation_context for dep in ctx.attr.deps]
    copts = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + _words(ctx, ctx.attr.copts)
    options = _preprocessor_options(copts)
    defines = [("-D", text) for context in contexts for text in context.defines.to_list()]
    header = _macro_header(ctx, defines + options)

    toolchain = ctx.attr._toolchain
    compiler = HOST_COMPILER or toolchain[platform_common.TemplateVariableInfo].variables["CC"]
    shared = ctx.actions.args()
    shared.add_all(_OPTIONS + _OPTIONS_BY_MODE[ctx.var["COMPILATION_MODE"]] + NVCC_COPTS)
    shared.add_all(_standard(copts))
    shared.add("-ccbin", compiler)
    shared.add("--pre-include", header)
    _add_include_folders(shared, contexts, options)
    shared.add_all(_words(ctx, ctx.attr.cuda_copts))

    sources = [file for file in ctx.files.srcs if file.extension in _SOURCE_EXTENSIONS]
    headers = [file for file in ctx.files.srcs + ctx.files.hdrs if file.extension not in _SOURCE_EXTENSIONS]
    inputs = depset(
        [header] + headers + ctx.files.compiler_inputs,
        transitive = [toolchain.files] + [context.headers for context in contexts],
    )
    objects = []
    for index, source in enumerate(sources):
        output = ctx.actions.declare_file("_objs/{}/{}/{}.pic.o".format(ctx.label.name, index, source.basename))
        ctx.actions.run(
            executable = NVCC,
            arguments = [shared, "-c", source.path, "-o", output.path],
            inputs = depset([source], transitive = [inputs]),
            outputs = [output],
            mnemonic = "CudaCompile",
            progress_message = "Compiling {} with nvcc".format(source.short_path),
            use_default_shell_env = True,
        )
        objects.append(output)
    return [DefaultInfo(files = depset(objects))]

def _words(ctx, attribute):
    """As the C++ rules read `copts`."""
    targets = depset(ctx.attr.compiler_inputs + ctx.attr.hdrs + ctx.attr.named).to_list()
    texts = [ctx.expand_location(text, targets) for text in attribute]
    texts = [ctx.expand_make_variables("copts", text, {}) for text in texts]
    return [word for text in texts for word in ctx.tokenize(text)]

def _standard(copts):
    """nvcc knows no GNU dialect by name, though it passes one to the host compiler."""
    chosen = [word for word in copts if word.startswith(("-std=c++", "-std=gnu++"))]
    return [word.replace("gnu++", "c++") for word in chosen[-1:]]

def _preprocessor_options(copts):
    """Pairs such as ("-D", "NAME=1"). nvcc would refuse most other options of a host compiler."""
    options = []
    for word, following in zip(copts, copts[1:] + [""]):
        for option in _PREPROCESSOR_OPTIONS:
            if word.startswith(option):
                options.append((option, word.removeprefix(option) or following))
    return options

def _macro_header(ctx, options):
    """nvcc splits a -D at commas and passes it through a shell, so the macros go in a file."""

    # With nvcc's version among the inputs, another toolkit compiles the kernels again.
    lines = ["// " + line for line in NVCC_BANNER.splitlines()]
    for option, text in options:
        name, equals, value = text.partition("=")
        if option in ("-D", "-U"):
            lines.append("#undef " + name.partition("(")[0])
        if option == "-D":
            lines.append("#define {} {}".format(name, value if equals else "1"))
    header = ctx.actions.declare_file("_objs/{}/macros.h".format(ctx.label.name))
    ctx.actions.write(header, "\n".join(lines) + "\n")
    return header

def _add_include_folders(args, contexts, options):
    for context in contexts:
        args.add_all(context.quote_includes, before_each = "-I")
        args.add_all(context.includes, before_each = "-I")
        args.add_all(context.system_includes, before_each = "-isystem")
        args.add_all(getattr(context, "external_includes", []), before_each = "-isystem")
    for option, folder in options:
        if option not in ("-D", "-U"):
            args.add("-isystem" if option == "-isystem" else "-I", folder)

kernels = rule(
    implementation = _kernels_impl,
    attrs = {
        "compiler_inputs": attr.label_list(allow_files = True),
        "copts": attr.string_list(doc = "The op's. Only the standard and preprocessor options count."),
        "cuda_copts": attr.string_list(),
        "deps": attr.label_list(),
        "hdrs": attr.label_list(allow_files = True, doc = "The op's `srcs`, for their headers."),
        "named": attr.label_list(allow_files = True, doc = "What else a `$(location)` may name."),
        "srcs": attr.label_list(allow_files = True),
        "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
)
