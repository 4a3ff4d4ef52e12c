"""Linking an op so that it can be shipped: with no path of Bazel's, and few exported symbols."""

load("@tfcfg_config//:private/machine.bzl", "CC")

visibility("private")

_EXPORTS = [
    # TensorFlow looks these up in a plugin.
    "SE_InitPlugin",
    "TF_Init*",
    # The static variables of its inline functions, and their guards, must stay one for the whole
    # process. Without RTTI, the address of one identifies the type of a resource.
    "_ZGVZN10tensorflow*",
    "_ZGVZN3tsl*",
    "_ZZN10tensorflow*",
    "_ZZN3tsl*",
]

def _op_linking_impl(ctx):
    deps = [dep for dep in ctx.attr.deps if CC.info in dep]
    merged = CC.common.merge_cc_infos(cc_infos = [dep[CC.info] for dep in deps])
    kept, files = [], []
    for linker_input in merged.linking_context.linker_inputs.to_list():
        libraries = _tensorflow_libraries(linker_input)
        files += libraries
        if not libraries:
            kept.append(linker_input)

    # Bazel writes a RUNPATH for each library that it knows of, but not for a plain file. An op
    # needs none, since the process that loads it has TensorFlow already.
    flags = [file.path for file in files]
    if ctx.attr.limits_exports and not any([file.extension == "dylib" for file in files]):
        files.append(_version_script(ctx))
        flags.append("-Wl,--version-script=" + files[-1].path)
    own = CC.common.create_linker_input(
        owner = ctx.label,
        user_link_flags = depset(flags),
        additional_inputs = depset(files),
    )
    runfiles = [dep[DefaultInfo].default_runfiles for dep in deps]
    return [
        CC.info(
            compilation_context = merged.compilation_context,
            linking_context = CC.common.create_linking_context(linker_inputs = depset(kept + [own])),
        ),
        DefaultInfo(runfiles = ctx.runfiles().merge_all(runfiles)),
    ]

def _tensorflow_libraries(linker_input):
    if linker_input.owner.workspace_name != Label("@tfcfg_config//:tensorflow").workspace_name:
        return []
    shared = [library for library in linker_input.libraries if library.dynamic_library]
    return [each.resolved_symlink_dynamic_library or each.dynamic_library for each in shared]

def _version_script(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".lds")
    patterns = "".join(["    {};\n".format(pattern) for pattern in _EXPORTS + ctx.attr.exports])
    ctx.actions.write(script, "{\n  global:\n%s  local:\n    *;\n};\n" % patterns)
    return script

op_linking = rule(
    implementation = _op_linking_impl,
    doc = "Stands for the op's `deps`, with the options that link it.",
    attrs = {
        "deps": attr.label_list(
            allow_files = True,
            doc = "Linker scripts among them are passed over.",
            providers = [CC.info] if CC else [],
        ),
        "exports": attr.string_list(),
        "limits_exports": attr.bool(),
    },
)
