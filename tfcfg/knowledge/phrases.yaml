# Lists that several entries in problems/ share. An entry names one with `use: NAME`.

# Advice

tested-compiler:
  - text: >-
      TensorFlow {release} was tested with {tested_compiler}: name that compiler in `compiler.path`.
    when: {system: linux}
  - text: TensorFlow {release} was tested with {tested_compiler}.
    when: {system: windows}
  - text: Use the compiler that the release was tested with, which `tfcfg doctor` names.
      `compiler.path` selects it.
    unless: tested_compiler
  - text: From 2.13, the Linux builds are tested with Clang alone, so code that GCC rejects often
      compiles with Clang.
    when: {tensorflow: ">=2.13", system: linux, compiler: gcc}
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
    matching: SyntaxError|module '(?:ast|collections|importlib|inspect|pkgutil|typing)' has no

fetch-again:
  - After changing the machine, run `bazel clean --expunge`, because Bazel keeps what it found out
    earlier.

ways-around:
  - line: build --define=tflite_with_xnnpack=false
    text: The failure is in XNNPACK, which TensorFlow Lite can do without. Add {line} to
      `extra_lines`, or give CMake -DTFLITE_ENABLE_XNNPACK=OFF.
    matching: XNNPACK|xnnpack/|KleidiAI
  - text: The failure is in BoringSSL. Add boringssl to `system_libs` to use the system's OpenSSL
      instead.
    matching: "[/@]boringssl/"
  - text: The failure is in the oneDNN code. If you turned on `mkl` or one of the mkl configs, try
      without it.
    matching: /mkl/|mkl_dnn|[/@]onednn|compute_library|llvm_openmp
  - text: The failure is in the S3 support. Add noaws to `configs` to leave it out.
    when: {tensorflow: <=2.17}
    matching: "[/@]aws[/-]|platform/s3/"
  - text: The failure is in the TensorRT support, which suits only the TensorRT of the release's
      time. To leave it out, turn `cuda.tensorrt` off and pass `--fix no-tensorrt`.
    matching: tf2tensorrt|config_tensorrt|nvinfer
  - text: The failure is in NCCL, which is needed only for work across several GPUs. Add nonccl to
      `configs` to leave it out.
    matching: nccl_archive|config_nccl
  - text: The failure is in the ROCm code. Use a ROCm from the time of this release, or the matching
      branch of AMD's fork, ROCm/tensorflow-upstream.
    matching: config_rocm|/rocm[/-]
  - text: The failure is in CUDA code, and {release} was tested with {tested_cuda}.
    matching: '(?s)\A(?!.*(?:rocm|\bicp?c\b)).*(?:\.cu\b|config_cuda|/cuda[/_-]|\.(?:h|cc)\(\d+\): error: |ptxas |\b(?:cu(?:da|dnn|blas|sparse|solver|pti)|CU(?:DA|DNN|BLAS|SPARSE|PTI)?_)[A-Z])'
  - text: The failure is in CUDA code, so check first that the versions of CUDA and cuDNN suit the
      release and the compiler. `tfcfg doctor` compares them.
    matching: '(?s)\A(?!.*(?:rocm|\bicp?c\b)).*(?:\.cu\b|config_cuda|/cuda[/_-]|\.(?:h|cc)\(\d+\): error: |ptxas |\b(?:cu(?:da|dnn|blas|sparse|solver|pti)|CU(?:DA|DNN|BLAS|SPARSE|PTI)?_)[A-Z])'
    unless: tested_cuda
  - text: The failure is in the setup of Python. Check that `python.path` names a working
      interpreter, with its headers and NumPy.
    matching: config_python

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

# Sources

unrecorded:
  - model-labelled, from public reports and the programs' own messages, of which none is recorded
