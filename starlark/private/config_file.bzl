"""Reading tf_configure.json. docs/reference.md in tfcfg describes the format."""

load(":private/quoting.bzl", "quote")

visibility("private")

# Holds text in place of the file's, for a matrix or a check, which leave the workspace alone.
CONFIG_VARIABLE = "TFCFG_CONFIG"

_FORMAT_VERSION = 1
_BYTE_ORDER_MARK = "\357\273\277"
_REGENERATE = "Run `tfcfg write` with `starlark: true` in tfcfg.yaml."

# Each field with a value of its type. Fields that a later tfcfg adds are ignored.
_FIELDS = {
    "copts": [],
    "cuda": False,
    "cxxopts": [],
    "defines": [],
    "host_copts": [],
    "mkl": False,
    "rocm": False,
    "tensorflow": "",
}
_INSTALLED_FIELDS = {"library": "", "path": ""}

# The same for the fields that an older file lacks. Here the value is also the default.
_LATER_FIELDS = {"nvcc_copts": []}
_LATER_INSTALLED_FIELDS = {"search": ""}

def read_config(rctx, label):
    """Reads and checks the file, and has Bazel fetch the repository again when it changes.

    Args:
      rctx: The repository context.
      label: The file.

    Returns:
      A struct of its fields. `installed` is None or a struct, and `folder` holds the file.
    """
    text = rctx.os.environ.get(CONFIG_VARIABLE)
    if not (text or _locate(rctx, label).exists):
        _refuse(label, "does not exist", _REGENERATE)
    config = _decode((text or rctx.read(label)).removeprefix(_BYTE_ORDER_MARK))
    if type(config) != "dict" or type(config.get("version")) != "int" or config["version"] < 1:
        _refuse(label, "is not the JSON that tfcfg writes", _REGENERATE)
    if config["version"] > _FORMAT_VERSION:
        problem = "has format version {}, and these macros read up to {}"
        _refuse(label, problem.format(config["version"], _FORMAT_VERSION), _upgrade())
    installed = config.get("installed")
    if installed != None:
        installed = struct(**_checked(label, installed, _INSTALLED_FIELDS, _LATER_INSTALLED_FIELDS))
    return struct(
        folder = str(_locate(rctx, label).dirname),
        installed = installed,
        label = label,
        **_checked(label, config, _FIELDS, _LATER_FIELDS)
    )

def _decode(text):
    if not native.bazel_version.startswith("6."):
        return json.decode(text, default = None)

    # Bazel 6 has no way to survive bad JSON, but its error quotes the next line, comment and all.
    return json.decode(text)  # If tf_configure.json is broken: Run `tfcfg write`.

def _upgrade():
    macros = Label(":defs.bzl")
    how = "`tfcfg vendor {}`".format(quote.for_shell(macros.package or "."))
    if macros.workspace_name:
        how = "a newer version of their repository, or `tfcfg vendor DIR`"
    return "Upgrade the macros with {}. Or run `tfcfg write` with the older tfcfg.".format(how)

def _locate(rctx, label):
    if label.workspace_name:
        return rctx.path(label)

    # Given the label of a missing file, Bazel 6 fails with a message of its own.
    return rctx.path("/".join([str(rctx.workspace_root), label.package, label.name]))

def _checked(label, values, required, optional):
    values = optional | (values if type(values) == "dict" else {})
    fields = required | optional
    for name, example in fields.items():
        value = values.get(name)
        items = value if type(value) == "list" else []
        if type(value) != type(example) or any([type(item) != "string" for item in items]):
            _refuse(label, "has no valid `{}`".format(name), _REGENERATE)
    return {name: values[name] for name in fields}

def _refuse(label, problem, fix):
    fail("{} {}.\n{}".format(label, problem, fix))
