# What TensorFlow's trees hold and need, where a tree cannot be asked.

# Projects whose trees look like TensorFlow's, and which have a configuration of their own.
relatives:
  - name: JAX
    markers: [jaxlib/BUILD, jax/version.py]
    own_way: JAX is configured by build/build.py.
  - name: XLA
    markers: [xla/xla.proto, build_tools/configure/configure.py]
    own_way: XLA is configured by its own configure.py.
  - name: LiteRT
    markers: [litert/BUILD, tflite/BUILD]
    own_way: LiteRT is configured by its own ./configure.
  - name: TensorFlow Serving
    markers: [tensorflow_serving/BUILD, tensorflow_serving/workspace.bzl]
    own_way: TensorFlow Serving is configured by the configs in its .bazelrc.

# Configs that old recipes name and newer trees lack, each with the last release that has it.
#
# Source: the .bazelrc of a tree of each series from 1.10 to 2.17, and of 2.19 to 2.22. No tree of
# 2.18 was at hand, so a config that was last seen in 2.17 may have lasted one release longer.
dropped_configs:
  - last_seen: {noaws: 2.17, nohdfs: 2.17, noignite: 2.0, nokafka: 2.0}
    advice: 'Leave it out: this release has no such option to turn off.'
  - last_seen: {gdr: 2.0, verbs: 2.0, ngraph: 2.4, tensorrt: 2.17}
    advice: 'Leave it out: this release has nothing in its place.'
  - last_seen: {v1: 2.13}
    advice: Leave it out. The old API is in tf.compat.v1.
  - last_seen: {mkl_open_source_only: 2.1}
    advice: 'Set `mkl: true`.'
  - last_seen: {numa: 2.13}
    advice: 'Set `defines: {with_numa_support: "true"}`.'
  - last_seen: {avx2_linux: 2.13, avx2_win: 2.13, native_arch_linux: 2.13}
    advice: Choose the CPU with cpu.target, such as x86-64-v3 for AVX2 or host for this machine.
  - last_seen: {c++17: 2.9, c++1z: 2.9, c++17_gcc: 2.9, c++1z_gcc: 2.9}
    advice: 'Leave it out: this release is built as C++17 already.'
  - last_seen: {asan: 2.13, msan: 2.13, ubsan: 2.13}
    advice: Give the sanitiser's -fsanitize flag in cpu.opt_flags and in linkopts.

# Environment variables that ./configure ignores, and that the tree's repository rules read.
#
# Source: the .bzl files of 1.12, 2.10, 2.15, 2.19 and 2.22, and of the rules_ml_toolchain that 2.22
# pins. A range starts right after the last of those trees that lacks the variable, since keeping
# one too many is harmless. Variables that every shell has, such as TMPDIR, are not listed.
read_by_repository_rules:
  all: BAZEL_VC BAZEL_VS NVVMIR_LIBRARY_DIR TF_MKL_ROOT TF_NCCL_CONFIG_REPO TF_PYTHON_CONFIG_REPO
    TF_ROCM_AMDGPU_TARGETS TF_ROCM_CONFIG_REPO
  up to 2.9: ROCM_TOOLKIT_PATH TF_MIOPEN_VERSION TF_ROCM_VERSION
  1.13 and later: BAZEL_VC_FULL_VERSION GCC_HOST_COMPILER_PREFIX TF_SYSROOT TF_TENSORRT_CONFIG_REPO
    TF_TENSORRT_STATIC_PATH
  2.11 and later: TF_NCCL_USE_STUB
  2.16 and later: CUDA_NVCC CUDA_REDIST_TARGET_PLATFORM HERMETIC_PYTHON_PREFIX
    HERMETIC_PYTHON_SHA256 HERMETIC_PYTHON_URL HERMETIC_REQUIREMENTS_LOCK MACOSX_DEPLOYMENT_TARGET
    ML_WHEEL_BUILD_DATE ML_WHEEL_GIT_HASH ML_WHEEL_TYPE ML_WHEEL_VERSION_SUFFIX ROCM_VERSION
    SYCL_TOOLKIT_PATH TF_NEED_SYCL TF_NVCC_CLANG TF_ROCM_CLANG USE_PYWRAP_RULES WHEEL_COLLAB
    WHEEL_NAME
  # ./configure has stopped asking about TensorRT, but tensorrt_configure.bzl still runs.
  2.18 and later: TENSORRT_INSTALL_PATH TF_NEED_TENSORRT TF_TENSORRT_VERSION
  2.20 and later: CLANG_HOST_COMPILER_PATH CUDA_EXTRA_COPTS HERMETIC_CUDA_UMD_VERSION
    HERMETIC_NCCL_VERSION HERMETIC_NVSHMEM_VERSION HERMETIC_PYTHON_VERSION_KIND LOCAL_NVSHMEM_PATH
    ONEAPI_VERSION ROCM_DISTRO_HASH ROCM_DISTRO_LINKS ROCM_DISTRO_URL ROCM_DISTRO_VERSION
    SYCL_BUILD_HERMETIC TF_ICPX_CLANG TF_ROCM_MULTIPLE_PATHS USE_CUDA_REDISTRIBUTIONS
    USE_HERMETIC_CC_TOOLCHAIN

# The packages that the trees import without bundling them. All but NumPy are first needed hours in,
# when the build imports TensorFlow to generate its Python API.
python_packages:
  numpy: all
  keras_applications: 1.11 to 2.1
  keras_preprocessing: 1.11 to 2.7
  packaging: 2.9 and later
  requests: 2.10 and later

# What a system library must bring besides what the tree's BUILD file for it names, by the name in
# `system_libs`. trees.py says what each key means.
#
# The targets are from EasyBuild's patches for 2.13.0 and 2.15.1, and from the trees. With real
# Bazel, the wheel of 2.15 does not analyse for want of protobuf's.
system_libs:
  boringssl: {header: openssl/evp.h}
  com_github_grpc_grpc: {header: grpcpp/grpcpp.h}
  com_google_absl: {header: absl/strings/string_view.h}
  com_google_protobuf:
    header: google/protobuf/message.h
    linked_file: google/protobuf/any.proto
    target_of_macros: well_known_types_py_pb2_genproto
  com_googlesource_code_re2: {header: re2/re2.h}
  curl: {header: curl/curl.h}
  double_conversion: {header: double-conversion/double-conversion.h}
  flatbuffers:
    header: flatbuffers/flatbuffers.h
    targets_of_wheel: {LICENSE: 2.14 and later}
  gif: {header: gif_lib.h}
  gif_archive: {header: gif_lib.h}
  grpc: {header: grpcpp/grpcpp.h}
  icu: {header: unicode/unistr.h}
  jpeg: {header: jpeglib.h}
  jsoncpp_git: {header: json/json.h, linked_file: jsoncpp/json/json.h}
  libjpeg_turbo: {header: jpeglib.h}
  lmdb: {header: lmdb.h}
  nasm: {only_builds: [libjpeg_turbo, jpeg]}
  nsync: {header: nsync_mu.h}
  org_sqlite: {header: sqlite3.h}
  png: {header: png.h}
  png_archive: {header: png.h}
  pybind11:
    header: pybind11/pybind11.h
    targets_of_wheel: {osx: 2.15}
  snappy: {header: snappy.h}
  zlib: {header: zlib.h}
  zlib_archive: {header: zlib.h}
