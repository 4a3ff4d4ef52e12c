"""The repository rule behind `@tfcfg_config`. It finds files and copies decisions, but makes none."""

load(":private/config_file.bzl", "CONFIG_VARIABLE", "read_config")
load(":private/installation.bzl", "INSTALLATION_VARIABLES", "NEEDS_INSTALLED", "find_installation")
load(":private/quoting.bzl", "quote")
load(":private/templates.bzl", "templates")
load(":private/toolkit.bzl", "TOOLKIT_VARIABLES", "find_toolkit")

visibility("private")

_CHOICES = ["cuda", "mkl", "rocm"]

_NEEDS_RUNTIME = """\
The installed TensorFlow has no libtensorflow_cc.
Install a later release, or build TensorFlow as a dependency with `downstream.checkout`."""
_NEEDS_TOOLKIT = """\
CUDA is on, but there is no working nvcc with a libcudart_static.a.
Set `cuda.path` in tfcfg.yaml and run `tfcfg write`, or pass --no@tfcfg_config//:enable_cuda."""
_NEEDS_CAPABILITIES = """\
CUDA is on, but the plan names no GPU to compile for.
Install a TensorFlow with CUDA support, or set `cuda.capabilities`. Then run `tfcfg write`."""

def _config_repository_impl(rctx):
    config = read_config(rctx, rctx.attr.config)
    installed = config.installed and find_installation(rctx, config)
    toolkit = installed and find_toolkit(rctx)
    targets = _tensorflow_targets(rctx, config, installed) + _cuda_targets(rctx, config, toolkit)
    settings = [
        templates.setting.format(choice = choice, chosen = getattr(config, choice))
        for choice in _CHOICES
    ]
    _write(rctx, "BUILD", "".join([templates.build] + settings + targets))
    _write(rctx, "defs.bzl", _defs(config, installed))
    _write(rctx, "private/rules.bzl", templates.rules)
    _write(rctx, "private/machine.bzl", _machine(config, installed, toolkit))

def _defs(config, installed):
    major, minor, patch = [_number(part) for part in (config.tensorflow + ".0.0").split(".")[:3]]
    constants = _constants(
        COPTS = config.copts,
        CXXOPTS = config.cxxopts,
        DEFINES = config.defines,
        HOST_COPTS = config.host_copts,
        PYTHON = installed.python if installed else "",
        TF_VERSION = config.tensorflow,
        TF_VERSION_NUMBER = major * 10000 + minor * 100 + patch,
    )
    helpers = [templates.helper.format(choice = choice) for choice in _CHOICES]
    return "".join([templates.defs, constants] + helpers)

def _number(text):
    return int(text, 10) if text.isdigit() else 0

def _machine(config, installed, toolkit):
    """Bazel 9 keeps the C++ API in rules_cc, and the rules_cc of Bazel 6 does not have it yet."""
    api = "CC = struct(common = cc_common, info = CcInfo)\n" if installed else "CC = None\n"
    if installed and not native.bazel_version.startswith(("6.", "7.", "8.")):
        api = templates.cc_api_loads + api
    return api + _constants(
        HOST_COMPILER = toolkit.host_compiler if toolkit else "",
        NVCC = toolkit.nvcc if toolkit else "",
        NVCC_BANNER = toolkit.banner if toolkit else "",
        NVCC_COPTS = config.nvcc_copts,
    )

def _tensorflow_targets(rctx, config, installed):
    if not installed:
        names = ["headers", "tensorflow", "tensorflow_cc"]
        return [_unavailable(name, NEEDS_INSTALLED) for name in names]
    framework = installed.library.basename
    runtime = installed.package.get_child(framework.replace("_framework", "_cc"))
    rctx.symlink(installed.package.get_child("include"), "installed/include")
    rctx.symlink(installed.library, "installed/" + framework)
    rctx.symlink(installed.record, "record")
    build = templates.installed.format(framework = quote.for_starlark(framework))
    targets = [templates.record_check, _alias("headers", "installed"), _alias("tensorflow", "installed")]
    if runtime.exists:
        rctx.symlink(runtime, "installed/" + runtime.basename)
        build += templates.runtime.format(runtime = quote.for_starlark(runtime.basename))
        targets.append(_alias("tensorflow_cc", "installed"))
    else:
        targets.append(_unavailable("tensorflow_cc", _NEEDS_RUNTIME))
    _write(rctx, "installed/BUILD", build)
    _write(rctx, "installed/release.cc", templates.release.format(release = config.tensorflow))
    return targets

def _cuda_targets(rctx, config, toolkit):
    if not config.installed:
        return [_unavailable("cudart", NEEDS_INSTALLED)]
    if not config.nvcc_copts:
        return [_unavailable("cudart", _NEEDS_CAPABILITIES)]
    if not (toolkit and toolkit.runtime):
        return [_unavailable("cudart", _NEEDS_TOOLKIT)]
    if toolkit.include:  # Debian's headers are in /usr/include, where the compiler looks anyway.
        rctx.symlink(toolkit.include, "cuda/include")
    rctx.symlink(toolkit.runtime, "cuda/libcudart_static.a")
    _write(rctx, "cuda/BUILD", templates.cuda)
    return [_alias("cudart", "cuda")]

def _alias(name, package):
    return templates.alias.format(name = name, package = package)

def _unavailable(name, reason):
    return templates.unavailable.format(name = name, reason = quote.for_starlark(reason))

def _constants(**values):
    return "".join(["\n{} = {}\n".format(name, _literal(value)) for name, value in values.items()])

def _literal(value):
    if type(value) == "list":
        return "[" + ", ".join([quote.for_starlark(text) for text in value]) + "]"
    return quote.for_starlark(value) if type(value) == "string" else str(value)

def _write(rctx, path, content):
    # By default, Bazel 6 and 7 encode text that is already UTF-8 a second time.
    rctx.file(path, content, executable = False, legacy_utf8 = False)

config_repository = repository_rule(
    implementation = _config_repository_impl,
    attrs = {"config": attr.label(mandatory = True)},
    environ = depset([CONFIG_VARIABLE] + INSTALLATION_VARIABLES + TOOLKIT_VARIABLES).to_list(),
    # An installed TensorFlow may come or go while the file stays the same.
    local = True,
)
