"""The Python that the wheel is built for."""

from tfcfg.settings.declaration import Setting
from tfcfg.settings.kinds import PATH, PROGRAM, PYTHON

INTERPRETER = Setting(
    "python.path",
    PROGRAM,
    "The Python interpreter to build with. Default: python3 or python on PATH.",
    "PYTHON_BIN_PATH",
)
LIB_PATH = Setting(
    "python.lib_path",
    PATH,
    "The folder of the interpreter's packages. Default: of its site folders and the entries of "
    "PYTHONPATH, the first in alphabetical order.",
    "PYTHON_LIB_PATH",
)
PYTHON_VERSION = Setting(
    "python.version",
    PYTHON,
    "The Python to build the wheel for, such as 3.11, cp312 or 3.14-freethreaded. From 2.14 Bazel "
    "downloads it, and the tree must have its requirements lock. For older releases, the "
    "interpreter must be of this version.",
)
