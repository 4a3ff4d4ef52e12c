"""Finding the installed TensorFlow on this machine, and checking that it is the planned one."""

visibility("private")

INSTALLATION_VARIABLES = ["PATH", "PYTHONPATH", "TFCFG_INSTALLED", "VIRTUAL_ENV"]

NEEDS_INSTALLED = """\
This needs an installed TensorFlow.
Set `downstream.installed` in tfcfg.yaml, then run `tfcfg write`."""

_ASK = 'import sys; sys.stdout.write("\\0".join(["", sys.executable] + sys.path + [""]))'

# From 1.15 to 2.1, the files are in the first of these.
_PACKAGES = ["tensorflow_core", "tensorflow"]
_DISTRIBUTIONS = [
    name + suffix
    for name in ["tensorflow", "tf_nightly"]
    for suffix in ["", "_cpu", "_gpu", "_rocm"]
]

def find_installation(rctx, config):
    """Fails, with the way out, unless the release that the plan was made for is installed.

    Args:
      rctx: The repository context.
      config: The result of `read_config`.

    Returns:
      A struct of the paths `package`, `library` and `record` (the installer's), and of `python`,
      the interpreter. That is empty if the package was found without one.
    """
    places = _places(rctx, config)
    for place in places:
        python, package = _look_in(rctx, place)
        if package:
            return struct(
                library = _library(config, package),
                package = package,
                python = python,
                record = _record(rctx, config, package),
            )
    fail("{} needs TensorFlow {}, which is not installed for any of: {}.\n{}".format(
        config.label,
        config.tensorflow,
        ", ".join(places),
        "Install it, then run `tfcfg write` or activate its virtual environment.",
    ))

def _places(rctx, config):
    """What `tfcfg write` found on this machine comes first. A fresh clone has only the rest."""
    environ = rctx.os.environ
    if environ.get("TFCFG_INSTALLED"):
        return [environ["TFCFG_INSTALLED"]]
    search, path = config.installed.search, config.installed.path
    places = [config.folder + search.removeprefix(".")] if search.startswith("./") else []
    places.append(path if path.startswith("/") else config.folder + "/" + path)
    if search and not search.startswith("./"):
        places.append(search)
    if environ.get("VIRTUAL_ENV"):
        places.append(environ["VIRTUAL_ENV"] + "/bin/python")
    return places + ["python3", "python"]

def _look_in(rctx, place):
    """The interpreter, and the package, that a program or a folder leads to."""
    path = rctx.path(place) if "/" in place else rctx.which(place)
    if not (path and path.exists):
        return "", None
    if _child(path, "include/tensorflow/core").exists and path.realpath.basename in _PACKAGES:
        return "", path.realpath

    if _child(path, "bin/python").exists:
        path = _child(path, "bin/python")

    # Bazel 6 cannot tell a folder from a file, but a folder gives no answer.
    answer = rctx.execute([path, "-c", _ASK], timeout = 60).stdout.split("\0")[1:-1]
    if answer:
        python, folders = answer[0], [rctx.path(entry) for entry in answer[1:] if entry]
    else:
        lib = _child(path, "lib")
        versions = lib.readdir() if lib.exists else []
        python, folders = "", [path] + [_child(version, "site-packages") for version in versions]
    for package in [_child(folder, name) for folder in folders for name in _PACKAGES]:
        if _child(package, "include").exists:
            return python, package
    return "", None

def _library(config, package):
    """A colleague on another system has the library under another name."""
    major = config.tensorflow.partition(".")[0]
    others = ["libtensorflow_framework." + end for end in ["so." + major, major + ".dylib"]]
    for name in [config.installed.library] + others:
        if _child(package, name).exists:
            return _child(package, name)
    fail("{} has no {}.\nInstall it, then run `tfcfg write`.".format(package, config.installed.library))

def _record(rctx, config, package):
    """From Bazel 7.1, listing the folder also makes Bazel fetch again after an installation."""
    records = [
        entry
        for entry in package.dirname.readdir()
        if entry.basename.endswith("-info") and _is_owner(rctx, entry, package)
    ]
    releases = [_release(record) for record in records]
    if config.tensorflow not in releases or len(depset(releases).to_list()) > 1:
        fail("{} was written for TensorFlow {}, but {} holds {}.\n{}".format(
            config.label,
            config.tensorflow,
            package,
            " and ".join(releases) or "an unknown release",
            "Run `tfcfg write`, or install that release.",
        ))
    return records[0]

def _is_owner(rctx, record, package):
    name = record.basename.partition("-")[0].lower()
    if "tensorflow" not in name and "tf" not in name:
        return False
    files = _child(record, "RECORD")
    if not files.exists:  # System packages may keep no list of their files.
        return name in _DISTRIBUTIONS
    return "\n{}/include/tensorflow/core/".format(package.basename) in "\n" + rctx.read(files)

def _release(record):
    """2.22.0 for tensorflow-2.22.0rc1.dist-info."""
    text = record.basename.partition("-")[2]
    return text.removesuffix(text.lstrip("0123456789.")).rstrip(".")

def _child(path, relative):
    for name in relative.split("/"):
        path = path.get_child(name)
    return path
