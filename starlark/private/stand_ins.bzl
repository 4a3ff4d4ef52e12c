"""Repositories whose labels resolve to the installed TensorFlow's own copy of a library.

An op must use the Abseil and the protobuf that TensorFlow was built with. The package has the
headers of just those parts whose code is in libtensorflow_framework, so its headers say which
labels can work.
"""

load(":private/config_file.bzl", "CONFIG_VARIABLE", "read_config")
load(":private/installation.bzl", "INSTALLATION_VARIABLES", "NEEDS_INSTALLED", "find_installation")
load(":private/protobuf.bzl", "PROTOC_VARIABLES", "add_proto_rules")
load(":private/quoting.bzl", "quote")
load(":private/templates.bzl", "templates")

visibility("private")

# The names in WORKSPACE files, and those in Bazel's registry.
_LIBRARY_BY_REPOSITORY = {
    "abseil-cpp": "abseil",
    "com_google_absl": "abseil",
    "com_google_protobuf": "protobuf",
    "eigen": "eigen",
    "eigen_archive": "eigen",
    "org_tensorflow": "tensorflow",
    "protobuf": "protobuf",
}

# In these folders of `include`, the target `a/b:c` stands for the header a/b/c.h, and `a/b:b` for
# the folder. Of TensorFlow's own, they are those whose code is in libtensorflow_framework.
_HEADER_FOLDERS = {
    "abseil": ["absl/*"],
    "tensorflow": ["tensorflow/core/framework", "tensorflow/core/lib/*", "tensorflow/core/platform"],
}

# The targets that are not named after a header, by package. They come from the BUILD files of
# Abseil 20200923 to 20250814, protobuf 3.9 to 31, and TensorFlow 2.10 to 2.21.
_OTHER_TARGETS = {
    "abseil": {
        "absl/base": ["core_headers", "malloc_internal"],
        "absl/container": ["btree"],
        "absl/strings": ["internal"],
        "absl/types": ["bad_any_cast", "bad_optional_access", "bad_variant_access"],
        "absl/utility": ["if_constexpr"],
    },
    "eigen": {"": ["eigen", "eigen3"]},
    "protobuf": {
        "": [
            "delimited_message_util",
            "differencer",
            "field_mask_util",
            "json",
            "json_util",
            "protobuf",
            "protobuf_headers",
            "protobuf_lite",
            "time_util",
            "type_resolver",
        ],
    },
    "tensorflow": {
        "tensorflow/core": [
            "framework",
            "framework_headers_lib",
            "framework_internal",
            "framework_lite",
            "lib",
            "lib_internal",
            "portable_tensorflow_lib_lite",
            "protos_all_cc",
            "tflite_portable_logging",
        ],
        "third_party/eigen3": ["eigen3"],
    },
}

# These need no code, so a program that uses only them does not link TensorFlow.
_HEADERS_ONLY = ["eigen", "eigen3", "framework_headers_lib", "protobuf_headers"]

# What a program's main() uses. TensorFlow 2.21 has none of them, and they get a better error.
_ABSEIL_FOR_PROGRAMS = {
    "absl/debugging": ["failure_signal_handler"],
    "absl/flags": ["parse", "usage"],
    "absl/log": ["flags", "initialize"],
}
_NOT_SHIPPED = """\
The installed TensorFlow has neither the header nor the code of {}:{}.
Do without it, or take "{}" out of `stand_ins` and declare the Abseil release that TensorFlow has."""

def group_stand_ins(entries):
    """Checks the user's `stand_ins`.

    Args:
      entries: Names of known repositories, and whole labels in any repository.

    Returns:
      A dict from the name of each repository to its further targets, each as `package:name`.
    """
    if type(entries) == "string":
        fail("`stand_ins` must be a list, such as [{}].".format(repr(entries)))
    groups = {}
    for entry in entries:
        name, is_label, target = entry.lstrip("@").partition("//")
        if name in ("local_config_tf", "tfcfg_config"):
            fail(("`stand_ins` cannot hold {}, since tfcfg has that repository already. For " +
                  "@local_config_tf, pass `local_config_tf = True` in WORKSPACE, or add it to " +
                  "use_repo in MODULE.bazel.").format(repr(entry)))
        if not (name and target if is_label else name in _LIBRARY_BY_REPOSITORY):
            fail(("`stand_ins` has {}, which tfcfg does not know. It knows {}. To make any other " +
                  "label stand for the installed TensorFlow, give all of it, as in " +
                  '"@my_tensorflow//:framework".').format(repr(entry), ", ".join(_LIBRARY_BY_REPOSITORY)))
        groups.setdefault(name, [])
        if is_label:
            groups[name].append(target if ":" in target else target + ":" + target.split("/")[-1])
    return groups

def _stand_in_impl(rctx):
    config = read_config(rctx, rctx.attr.config)
    if not config.installed:
        fail("@{} is among the `stand_ins`. {}".format(rctx.attr.stands_for, NEEDS_INSTALLED))
    installed = find_installation(rctx, config)
    include = installed.package.get_child("include")
    library = _LIBRARY_BY_REPOSITORY.get(rctx.attr.stands_for)

    # Each package's targets by name, so that a later entry replaces an earlier one.
    packages = {"": {}}
    if library == "abseil":
        for package, names in _ABSEIL_FOR_PROGRAMS.items():
            packages[package] = {name: _not_shipped(rctx, package, name) for name in names}
    if library == "protobuf":
        packages[""] = add_proto_rules(rctx, installed)
    for package, name in _targets(rctx, include, library):
        packages.setdefault(package, {})[name] = templates.stand_in.format(
            actual = "headers" if library and name in _HEADERS_ONLY else "tensorflow",
            config = rctx.attr.config_repository,
            name = quote.for_starlark(name),
        )
    rctx.file("private/rules.bzl", templates.rules, executable = False)
    for package, targets in packages.items():
        text = "".join([templates.stand_in_build] + targets.values())
        rctx.file((package + "/BUILD").lstrip("/"), text, executable = False)

def _targets(rctx, include, library):
    """Pairs of a package and a name."""
    targets = [target.split(":", 1) for target in rctx.attr.targets]
    for package, names in _OTHER_TARGETS.get(library, {}).items():
        targets += [(package, name) for name in names]
    for pattern in _HEADER_FOLDERS.get(library, []):
        parent = pattern.removesuffix("/*")
        subfolders = [name for name in _list(rctx, include, parent) if "." not in name]
        for package in [parent] if parent == pattern else [parent + "/" + name for name in subfolders]:
            files = _list(rctx, include, package) + _list(rctx, include, package + "/internal")
            names = [_target_of(file) for file in files if file.endswith(".h")]
            if names:
                targets += [(package, name) for name in names + [package.split("/")[-1]]]
    return targets

def _target_of(header):
    return header.replace(".pb.h", "_proto_cc").removesuffix(".h")

def _list(rctx, include, relative):
    folder = rctx.path("{}/{}".format(include, relative))
    return sorted([path.basename for path in folder.readdir()]) if folder.exists else []

def _not_shipped(rctx, package, name):
    reason = _NOT_SHIPPED.format(package, name, rctx.attr.stands_for)
    return templates.unavailable.format(name = name, reason = quote.for_starlark(reason))

stand_in_repository = repository_rule(
    implementation = _stand_in_impl,
    attrs = {
        "config": attr.label(mandatory = True),
        "config_repository": attr.string(mandatory = True),
        "stands_for": attr.string(mandatory = True, doc = "Its name, without the prefix of Bzlmod."),
        "targets": attr.string_list(doc = "Further targets, each as `package:name`."),
    },
    environ = depset([CONFIG_VARIABLE] + INSTALLATION_VARIABLES + PROTOC_VARIABLES).to_list(),
    local = True,
)
