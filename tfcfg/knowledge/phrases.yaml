# Lists that several entries in problems/ share. An entry names one with `use: NAME`.

# Advice

# What the failing program itself says to do, or says is missing.
own-remedy:
  - text: >-
      The message names a way out: "{remedy}".
    matching: '(?m)\b(?:[Pp]lease|You (?:may |might )?(?:need to|must|should)|[Tt]ry to) (?P<remedy>(?:install|set|run|use|specify|upgrade|update|add|pass|define|provide|enable|remove|rerun|re-run) [^\n]{3,160}?)(?:\.(?:\s|$)|$)'
  - text: The log suggests the command `{command}`.
    around: '(?P<command>\b(?:apt(?:-get)?|yum|dnf|brew) install [a-z][\w.+-]*\w)(?=[''`\"]|\s+#)'

standard-header:
  - text: A later C++ standard removed that name. Take out any -std option of your own that asks for a
      newer one than the release's, or use an older standard library.
    matching: '\A.*error.*\b(?:result_of|unary_function|binary_function|auto_ptr|random_shuffle|bind2nd|ptr_fun|is_literal_type)\W.*\bstd\b'
  - text: That name is declared in <limits>. Add `#include <limits>` to that file.
    matching: '\A.*error.*(?:\b(?:numeric_limits)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'
  - text: That name is declared in <algorithm>. Add `#include <algorithm>` to that file.
    matching: '\A.*error.*(?:\b(?:sort|stable_sort|find_if|copy_n|fill_n|all_of|any_of|transform|clamp|max_element|min_element)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'
  - text: That name is declared in <functional>. Add `#include <functional>` to that file.
    matching: '\A.*error.*(?:std::function\W has not been|\b(?:function|bind)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'
  - text: That name is declared in <memory>. Add `#include <memory>` to that file.
    matching: '\A.*error.*(?:\b(?:unique_ptr|shared_ptr|make_shared)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'
  - text: That name is declared in <numeric>. Add `#include <numeric>` to that file.
    matching: '\A.*error.*(?:\b(?:accumulate|iota)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'
  - text: That name is declared in <stdexcept>. Add `#include <stdexcept>` to that file.
    matching: '\A.*error.*(?:\b(?:runtime_error|logic_error|out_of_range|invalid_argument)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'
  - text: That name is declared in <cstring>. Add `#include <cstring>` to that file.
    matching: '\A.*error.*(?:\b(?:memcpy|memset|memcmp|strlen|strcmp|strerror)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)|was not declared)|undeclared identifier \W(?:memcpy|memset|memcmp|strlen|strcmp|strerror)\b)'
  - text: That name is declared in <cstddef>. Add `#include <cstddef>` to that file.
    matching: '\A.*error.*(?:\b(?:size_t|ptrdiff_t)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)|was not declared)|undeclared identifier \W(?:size_t|ptrdiff_t)\b)'
  - text: That name is declared in <cmath>. Add `#include <cmath>` to that file.
    matching: '\A.*error.*(?:\b(?:isnan|isinf|isfinite|sqrt|floor|ceil|round|expm1|log1p|pow|fabs)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'
  - text: That name is declared in <utility>. Add `#include <utility>` to that file.
    matching: '\A.*error.*(?:\b(?:exchange)\W{1,3}(?:is not a member of \W{0,2}std\b(?!::)|in namespace \W{0,2}std\b(?!::)))'

tested-compiler:
  - text: >-
      TensorFlow {release} was tested with {tested_compiler}: name that compiler in `compiler.path`.
    when: {system: linux}
  - text: TensorFlow {release} was tested with {tested_compiler}.
    when: {system: windows}
  - text: Use the compiler that the release was tested with, which `tfcfg doctor` names and
      `compiler.path` selects. From 2.13 that is Clang on Linux, and from 2.16 on Windows too.
    unless: tested_compiler

tested-bazel:
  - TensorFlow {release} was tested with Bazel {tested_bazel}.
  - text: Compare `bazel --version` with the tree's .bazelversion, which Bazelisk follows by itself.
      For a tree without that file, `tfcfg doctor` names the tested version.
    unless: tested_bazel

flag-origin:
  - "{flag} comes from `{flag_setting}`: correct it there, or take it out."
  - "{flag} comes from {flag_source}."
  - >-
    {foreign_flag} is not among the configured options. Unless it is on your command line, one of
    the tree's own files or toolchains adds it, and expects another compiler.

suspect-system-libs:
  - This build takes {system_libs} from the system, whose versions may not suit the release. Try
    without them in `system_libs`.

other-python:
  - text: This script seems to run under a Python that it was not written for. Put one that the
      release supports first on PATH, as python and python3, and name it in `python.path`.
    matching: SyntaxError|'type' object is not subscriptable|for \|. 'type' and|module '(?:ast|collections|importlib|inspect|pkgutil|typing)' has no

fetch-again:
  - After changing the machine, run `bazel clean --expunge`, because Bazel keeps what it found out
    earlier.

ways-around:
  - line: build --define=tflite_with_xnnpack=false
    text: The failure is in XNNPACK, which TensorFlow Lite can do without. Add {line} to
      `extra_lines`, or give CMake -DTFLITE_ENABLE_XNNPACK=OFF.
    matching: XNNPACK|xnnpack/|(?i:KleidiAI)
  - text: The failure is in BoringSSL. Add boringssl to `system_libs` to use the system's OpenSSL
      instead.
    matching: "[/@]boringssl/"
  - text: The failure is in the oneDNN code. If you turned on `mkl` or one of the mkl configs, try
      without it. From 2.5 a plain x86 build has oneDNN too, which TF_ENABLE_ONEDNN_OPTS=1 turns on.
    matching: /mkl[/:]|:mkl_|mkl_(?:dnn|cblas)|i_malloc\.h|[/@]onednn|compute_library|llvm_openmp
  - text: The failure is in the S3 support. Add noaws to `configs` to leave it out.
    when: {tensorflow: <=2.17}
    matching: "[/@]aws[/-]|platform/s3/"
  - text: The failure is in curl, which only the cloud file systems use. Add nogcp and noaws to
      `configs`, or curl to `system_libs`.
    matching: '[/@]curl/'
  - text: The failure is in the support for Google Cloud. Add nogcp to `configs` to leave it out.
    matching: 'google_cloud_cpp|platform/cloud/|contrib/(?:bigtable|cloud)/'
  - text: The failure is in an optional part of tensorflow/contrib. Answer no to its question in
      ./configure, or add nokafka or noignite to `configs`.
    when: {tensorflow: <2}
    matching: 'contrib/(?:kafka|ignite|mpi|verbs|gdr)|[/@](?:kafka|ngraph)'
  - text: The failure is in the TensorRT support, which suits only the TensorRT of the release's
      time. To leave it out, turn `cuda.tensorrt` off and run `tfcfg write`.
    matching: tf2tensorrt|config_tensorrt|nvinfer
  - text: The failure is in NCCL, which is needed only for work across several GPUs. Add nonccl to
      `configs` to leave it out.
    matching: nccl_archive|config_nccl|/nccl/
  - line: build --//tensorflow/core/kernels/mlir_generated:enable_gpu=false
    text: The failure is in a GPU kernel that MLIR generates. Check that the GPU's toolkit suits the
      release, or add {line} to `extra_lines`, which uses the hand-written kernels.
    matching: mlir_generated|tf_to_kernel|hlo_to_kernel|generating HSACO
  - text: The failure is in Lite's GPU delegate, which is tested only for Android and iOS. If you do
      not need it, give CMake -DTFLITE_ENABLE_GPU=OFF.
    matching: delegates[/\\]gpu
  - text: The failure is in the ROCm code. Use a ROCm from the time of this release, or the matching
      branch of AMD's fork, ROCm/tensorflow-upstream.
    matching: config_rocm|/rocm[/-]
  - text: The failure is in CUDA code, and {release} was tested with {tested_cuda}.
    matching: '(?s)\A(?!.*(?:rocm|\bicp?c\b|unexpected keyword)).*(?:\.cu\b|config_cuda|/cuda[/_-]|\.(?:h|cc)\(\d+\): error: |ptxas |\b(?:cu(?:da|dnn|blas|sparse|solver|pti)|CU(?:DA|DNN|BLAS|SPARSE|PTI)?_)[A-Z])'
  - text: The failure is in CUDA code. Build with the CUDA and cuDNN that the release was tested with, and
      with a compiler that this CUDA supports. `tfcfg doctor` names them.
    matching: '(?s)\A(?!.*(?:rocm|\bicp?c\b|unexpected keyword)).*(?:\.cu\b|config_cuda|/cuda[/_-]|\.(?:h|cc)\(\d+\): error: |ptxas |\b(?:cu(?:da|dnn|blas|sparse|solver|pti)|CU(?:DA|DNN|BLAS|SPARSE|PTI)?_)[A-Z])'
    unless: tested_cuda
  - text: The failure is in the setup of Python. Check that `python.path` names a working
      interpreter, with its headers and NumPy.
    matching: config_python

without-xnnpack:
  - Or leave XNNPACK out, with `build --define=tflite_with_xnnpack=false` in `extra_lines`, or with
    -DTFLITE_ENABLE_XNNPACK=OFF in CMake.

fault-of-the-tree:
  - With the tested tools and no options of your own, the fault is in this commit of the tree. Build
    the newest release tag, or pull if you are on a branch. `git log HEAD..origin/master -- FILE`
    lists the later changes to the failing file, one of which you can cherry-pick.

# Cues

# How compilers begin to refuse a flag, in several languages.
refusals:
  - "error: unrecognized"
  - "error: unknown"
  - "error: unsupported"
  - "error: invalid"
  - "error: the clang compiler does not support"
  - "Error: unknown architectural extension"
  - "gcc: error:"
  - "g++: error:"
  - "cc1: error:"
  - "cc1plus: error:"
  - "Fehler:"
  - erreur
  - ошибка
  - 错误
  - 錯誤
  - エラー
