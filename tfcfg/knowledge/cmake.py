"""How the releases' CMake builds differ, where their CMakeLists.txt cannot be asked.

The source is tensorflow/contrib/cmake at the release tags from 1.0 to 2.0, unless another is named.
"""

from collections.abc import Mapping

from tfcfg.base import Span
from tfcfg.knowledge.releases import ALL

TESTED = Span(last="1.10")  # Upstream's Windows builds moved to Bazel in 1.11.

# Only for advice: whether a tree has an option is read from the tree.
SHARED_LIBRARY = Span("1.2")
SIMD_OPTION = Span("1.2")
EIGEN_INLINE_OPTION = Span("1.6")
MKL = Span("1.9")

CALLS_INTRINSICS_THAT_MSVC_LACKS = Span(last="1.4")  # With /arch:AVX2; tensorflow#13525 ended it.
CRASHES_NVCC_9 = Span(last="1.4")  # tensorflow#14126
NEEDS_CUDNN_HOME = Span(last="1.2")
FIXES_CUDA_VERSIONS = Span(last="1.4")
DEFAULT_CUDA: Mapping[Span, str] = {FIXES_CUDA_VERSIONS: "8.0", ALL: "9.0"}
DEFAULT_CUDNN: Mapping[Span, str] = {Span(last="1.3"): "5", FIXES_CUDA_VERSIONS: "6", ALL: "7"}
