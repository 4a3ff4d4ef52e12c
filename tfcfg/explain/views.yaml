# The topics of the summary, in the order shown. An option belongs to the first that it matches.
# Each is a regular expression, in which spaces and case do not count.
Configs: ^--config=
Compiler: |
  ^--(host_)?(compilation_mode|compiler|crosstool_top)= | cc_toolchain
  | _env=(CC|CXX|BAZEL_COMPILER|BAZEL_VC|BAZEL_LLVM|\w*_COMPILER_PATH|LLVM_VERSION)(=|$)
  | opt=(-fuse-ld=|-O|/O[12dx]$)
CPU flags: ^--(cpu|platforms)= | ^--(host_)?(copt|cxxopt|conlyopt)=(-m|/arch:)
MKL: ^[^=]*(=\w*)?(mkl|onednn|openmp|with_acl)
CUDA and ROCm: ^[^=]*(=\w*)?(cuda|cudnn|nccl|nvcc|nvshmem|tensorrt|rocm)
Python: |
  ^--(python_path|python_version|(host_)?force_python)=
  | _env=((HERMETIC_|TF_)?PYTHON|USE_PYWRAP_RULES)
C++ ABI: CXX11_ABI | opt=(-std=|/std:|-stdlib=|-fabi-version=)
