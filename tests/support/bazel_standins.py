"""Stand-ins for the modules that Bazel would download before it builds anything."""

import re
from pathlib import Path

# Not the real rules, which left Bazel in version 9: one call of gcc with the configuration's
# --copt list. The `copts` attribute is passed as it is, neither split nor expanded.
_GCC_RULES = """\
def _gcc(ctx, output, extra):
    sources = [file for file in ctx.files.srcs if file.extension != "h"]
    args = ctx.actions.args()
    args.add_all(ctx.fragments.cpp.copts + ctx.attr.copts + extra)
    args.add_all(ctx.attr.defines + ctx.attr.local_defines, format_each = "-D%s")
    args.add_all(sources)
    args.add("-o", output)
    args.add_all(ctx.fragments.cpp.linkopts + ctx.attr.linkopts)
    ctx.actions.run(
        executable = "/usr/bin/gcc",
        arguments = [args],
        inputs = ctx.files.srcs + ctx.files.hdrs + ctx.files.deps,
        outputs = [output],
        mnemonic = "CppCompile",
        use_default_shell_env = True,
    )
    return output

def _binary(ctx):
    extra = ["-shared", "-fPIC"] if ctx.attr.linkshared else []
    output = ctx.actions.declare_file(ctx.label.name)
    return [DefaultInfo(executable = _gcc(ctx, output, extra + [f.path for f in ctx.files.deps]))]

def _library(ctx):
    output = ctx.actions.declare_file(ctx.label.name + ".o")
    objects = [_gcc(ctx, output, ["-r", "-fPIC"])] if ctx.files.srcs else []
    return [DefaultInfo(files = depset(objects + ctx.files.deps))]

_ATTRS = (
    {name: attr.label_list(allow_files = True) for name in ["srcs", "hdrs", "deps"]} |
    {name: attr.string_list() for name in ["copts", "linkopts", "defines", "local_defines"]} |
    {"includes": attr.string_list()} |
    {name: attr.bool() for name in ["linkshared", "alwayslink"]}
)

cc_binary = rule(_binary, attrs = _ATTRS, fragments = ["cpp"], executable = True)
cc_test = rule(_binary, attrs = _ATTRS, fragments = ["cpp"], test = True)
cc_library = rule(_library, attrs = _ATTRS, fragments = ["cpp"])
"""

# From Bazel 8, it is rules_cc that finds the compiler. Bazel adds the other features.
_TOOLCHAIN_CONFIG = """\
def _config(ctx):
    empty = {name: [] for name in ["flag_sets", "env_sets", "requires", "implies", "provides"]}
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "gcc",
        compiler = "gcc",
        target_cpu = "k8",
        target_libc = "glibc",
        target_system_name = "local",
        cxx_builtin_include_directories = ["/usr"],
        features = [struct(type_name = "feature", name = "supports_pic", enabled = True, **empty)],
        tool_paths = [
            struct(type_name = "tool_path", name = name, path = "/usr/bin/" + name)
            for name in ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objdump", "strip"]
        ],
    )

config = rule(_config)
"""
_TOOLCHAIN = """\
load(":config.bzl", "config")

config(name = "config")
filegroup(name = "none")
cc_toolchain(
    name = "gcc",
    all_files = ":none",
    compiler_files = ":none",
    dwp_files = ":none",
    linker_files = ":none",
    objcopy_files = ":none",
    strip_files = ":none",
    toolchain_config = ":config",
)
toolchain(
    name = "toolchain",
    toolchain = ":gcc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
"""

_BUILT_IN = "native.{}(name = name, **kwargs)"
_RUNTIME_PAIR = """\
load("@bazel_tools//tools/python:toolchain.bzl", _pair = "py_runtime_pair")

py_runtime_pair = _pair
"""
_STRING_FLAG = "string_flag = rule(lambda ctx: [], build_setting = config.string(flag = True))\n"
_PUBLIC = 'package(default_visibility = ["//visibility:public"])\n'
_TOOLCHAIN_FILES = {
    "rules_cc/gcc/BUILD": _TOOLCHAIN,
    "rules_cc/gcc/config.bzl": _TOOLCHAIN_CONFIG,
    "rules_cc/cc/BUILD": f'{_PUBLIC}cc_toolchain_alias(name = "current_cc_toolchain")\n',
    # Every toolchain depends on these scripts, but one like this never runs them.
    "rules_cc/cc/private/toolchain/BUILD": 'exports_files(glob(["*"]))\n',
    "rules_cc/cc/private/toolchain/grep-includes": "",
    "rules_cc/cc/private/toolchain/interface_library_builder": "",
    "rules_cc/cc/private/toolchain/link_dynamic_library": "",
}


def _macros(body, names):
    return "".join(
        f"def {name}(name, **kwargs):\n    {body.format(name)}\n" for name in names.split()
    )


def _placeholders(names):
    """Macros that Bazel's own BUILD files call, for targets that no test builds."""
    return _macros("native.filegroup(name = name)", names)


def _files(major):
    built_in = _macros(
        _BUILT_IN,
        "cc_binary cc_library cc_test cc_toolchain cc_toolchain_suite",
    )
    python_rules = {
        name: _macros(_BUILT_IN, name) if major < 8 else _placeholders(name)
        for name in ("py_runtime", "py_runtime_pair", "py_test")
    }
    if major < 8:
        python_rules["py_runtime_pair"] = _RUNTIME_PAIR
    return {
        **{f"rules_python/python/{name}.bzl": text for name, text in python_rules.items()},
        "rules_cc/cc/defs.bzl": _GCC_RULES if major >= 9 else built_in,
        "rules_java/java/defs.bzl": _placeholders(
            "java_binary java_import java_library java_runtime java_toolchain"
        ),
        "rules_python/python/defs.bzl": _placeholders("py_binary py_library py_test"),
        "rules_shell/shell/sh_binary.bzl": _placeholders("sh_binary"),
        "bazel_skylib/bzl_library.bzl": _placeholders("bzl_library"),
        # Bazel 9 reads --python_path as an alias of this flag.
        "rules_python/python/config_settings/flag.bzl": _STRING_FLAG,
        "rules_python/python/config_settings/BUILD": (
            f'load(":flag.bzl", "string_flag")\n{_PUBLIC}'
            'string_flag(name = "python_path", build_setting_default = "")\n'
        ),
        "platforms/BUILD": (
            f'{_PUBLIC}constraint_setting(name = "never")\n'
            'constraint_value(name = "incompatible", constraint_setting = ":never")\n'
        ),
    }


def write_standins(folder: Path, install_base: Path, major: int, mode: str) -> list[Path]:
    """Write a module for everything that this Bazel depends on, and return their folders."""
    if mode == "bzlmod":
        declared = (install_base / "embedded_tools/MODULE.bazel").read_text()
        names = re.findall(r'^bazel_dep\(name = "([\w-]+)"(?!.*None)', declared, re.MULTILINE)
    else:
        names = ["bazel_skylib", "rules_cc", "rules_java", "rules_license", "rules_python"]

    files = {f"{name}/MODULE.bazel": f'module(name = "{name}")\n' for name in names}
    files |= {f"{name}/WORKSPACE": "" for name in names}
    # The real CPU and OS constraints ship inside Bazel.
    for path in install_base.glob("platforms/*/*"):
        files[path.relative_to(install_base).as_posix()] = path.read_text()
    if "platforms" in names and "platforms/host/extension.bzl" in files:
        extension = 'use_extension("//host:extension.bzl", "host_platform")'
        files["platforms/MODULE.bazel"] += f'use_repo({extension}, "host_platform")\n'
    files |= _files(major)
    if major == 8:
        files |= _TOOLCHAIN_FILES
        files["rules_cc/MODULE.bazel"] += 'register_toolchains("//gcc:toolchain")\n'

    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.with_name("BUILD").touch()
    return [folder / name for name in names]
