"""What a TensorFlow tree can be built into. The tree's BUILD files say which labels it has."""

from typing import Literal

from tfcfg.base import Span, Word


class Product(Word):
    WHEEL = "wheel"
    C = "c"
    CXX = "c++"
    LITE = "lite"

    @property
    def label(self) -> str:
        others = {"wheel": "the wheel", "lite": "TensorFlow Lite"}
        return others.get(self, f"the {self.upper()} library")


ProductName = Literal["wheel", "c", "c++", "lite"]
"""A product as a caller may spell it, so that a type checker catches a mistake."""

# The sources of //tensorflow:install_headers. That rule itself writes a folder that it does not
# declare, so Bazel 5 and 6 report no file for it, and Bazel 7 fails it.
INSTALL_HEADERS_WORKS = Span("1.12", "2.19")
C_HEADERS = ("//tensorflow/c:headers", "//tensorflow/c/eager:headers", "//tensorflow/core:headers")
CXX_HEADERS = "//tensorflow/cc:headers"
FRAMEWORK = ("//tensorflow:tensorflow_framework", "//tensorflow:libtensorflow_framework.so")
# TensorFlow Lite's libraries with the C++ API, then those with the C API, each newest first.
LITE = (
    "//tensorflow/lite:tensorflowlite",
    "//tensorflow/lite:libtensorflowlite.so",
    "//tensorflow/lite/c:tensorflowlite_c",
    "//tensorflow/lite/c:libtensorflowlite_c.so",
    "//tensorflow/lite/experimental/c:libtensorflowlite_c.so",
    "//tensorflow/contrib/lite/experimental/c:libtensorflowlite_c.so",
)

# Output groups of Bazel's C++ rules: all the headers below a target, and a DLL's import library.
HEADER_GROUP = "compilation_prerequisites_INTERNAL_"
IMPORT_LIBRARY_GROUP = "interface_library"

ONLY_LIBRARIES = "only_libraries"
"""A config for builds whose results hold no executable and no static library."""

BAZEL_HAS_REMOTE_DOWNLOAD_OUTPUTS = Span("2.2")

# From third_party/xla/third_party/py/python_wheel.bzl, which came during the work on 2.20.
SNAPSHOT_SUFFIX = ".dev0+selfbuilt"
VERSION_SUFFIX_RULE = "python_wheel_version_suffix_repository"
ALWAYS_HAS_VERSION_SUFFIX_RULE = Span("2.21")
