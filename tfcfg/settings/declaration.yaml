# Every setting, in the order of the reference page. keys.py gives each its type, and `Setting` and
# `Variable` in declaration.py explain the fields. Releases are named as in knowledge/releases.py.

tensorflow:
  help: >-
    The release to configure for, in a workspace that is not a TensorFlow checkout. Without a patch
    number, the newest of the series.

source.git:
  help: >-
    The git repository to build, without credentials. It makes a folder that is no Bazel workspace a
    recipe, whose checkout is in .tfcfg/source.
  planned: false

source.ref:
  help: The tag, commit or branch to build. A branch is fetched again for each build.
  planned: false

source.patches:
  help: The patch files to apply to that revision, in order.
  planned: false

fixes:
  help: >-
    The repairs of ./configure's traps to apply. Default: `all`. A list means only those, so `[]`
    gives exactly the options of ./configure.

accept:
  help: >-
    The codes of warnings and notes that you have read. They are no longer printed, and --strict
    lets them pass. An error cannot be accepted.
  planned: false

extra_lines:
  help: >-
    Lines for the rc file, written last and unchanged: `build --copt=-g`.

bazel.ignore_max_version:
  help: Accept a newer Bazel than the release allows. The variable turns this on even if it is 0.
  variables: [{name: TF_IGNORE_MAX_BAZEL_VERSION, read: always-on, ambient: true}]
  releases: LIMITS_BAZEL_VERSION

python.path:
  help: >-
    The Python interpreter to build with. Default: python3 or python on PATH.
  variables: [PYTHON_BIN_PATH]

python.lib_path:
  help: >-
    The folder of the interpreter's packages. Default: of its site folders and the entries of
    PYTHONPATH, the first in alphabetical order.
  variables: [PYTHON_LIB_PATH]

python.version:
  help: >-
    The Python to build the wheel for, such as 3.11, cp312 or 3.14-freethreaded. From 2.14 Bazel
    downloads it, and the tree must have its requirements lock. For older releases, the interpreter
    must be of this version.

compiler.path:
  help: The compiler, with or without CUDA. Whether it is GCC or Clang is worked out from it.
  gives_way_to:
    - compiler.clang
    - compiler.clang_path
    - compiler.download_clang
    - cuda.clang
    - cuda.clang_path
    - cuda.host_compiler

compiler.clang:
  help: >-
    Compile with Clang when CUDA is off. Default: on.
  variables: [TF_NEED_CLANG]
  releases: PREFERS_CLANG
  not_on: {macos: ALL, windows: NO_CLANG_ON_WINDOWS}
  on_by_default: PREFERS_CLANG

compiler.clang_path:
  help: >-
    The Clang to compile with. Default: the release's preferred LLVM, else clang on PATH.
  variables: [CLANG_COMPILER_PATH]
  releases: PREFERS_CLANG
  not_on: {macos: ALL, windows: NO_CLANG_ON_WINDOWS}
  needs: compiler.clang

compiler.download_clang:
  help: Let Bazel download the Clang that compiles the build.
  variables: [TF_DOWNLOAD_CLANG]
  releases: DOWNLOADS_CLANG
  not_on: {windows: ALL}

cpu.target:
  help: >-
    The machines that must run the result: files, `host`, a level such as x86-64-v3, or a CPU such
    as znver2.

cpu.opt_flags:
  help: >-
    Compiler flags for --config=opt. Default: those of ./configure, or with cpu.target only the
    flags for that target.
  variables: [{name: CC_OPT_FLAGS, read: flags}]

cpu.cross_config:
  help: >-
    The --config that selects a toolchain for a target of another architecture, such as
    elinux_aarch64.

cpu.cross_compiler:
  help: >-
    The GCC or Clang of the toolchain that cpu.cross_config selects. tfcfg tries the CPU flags on
    it. Default: the flags are those that GCC 8 knows.
  needs: cpu.cross_config

mkl:
  help: Build with MKL (oneDNN), through the config for this release and architecture.

cxx11_abi:
  help: >-
    Use libstdc++'s C++11 ABI (1) or its old one (0). Default: the compiler's.
  not_on: {macos: ALL, windows: ALL}

configs:
  help: Further configs of the tree to turn on, such as monolithic or nonccl.

wheel_name:
  help: >-
    The name of the Python package, such as tensorflow_cpu. Default: tensorflow.

wheel_version:
  help: >-
    What follows the tree's number in the wheel's version: nothing (release), .dev0+selfbuilt
    (snapshot), or a local suffix such as +noavx. Default: the tree's own.

products:
  help: >-
    What `tfcfg build` makes in a checkout: wheel (the default), c, c++ and lite.
  planned: false

jobs:
  help: >-
    How many jobs run at once. `auto` is one for each core that has 2 GiB of memory, within the
    container's limits.

memory:
  help: >-
    The memory that Bazel may plan on: 16G, or a number of MiB. `auto` is three quarters of what the
    machine or container has.

cuda.enabled:
  help: Build for CUDA.
  variables: [TF_NEED_CUDA]
  not_on: {windows: NO_CUDA_ON_WINDOWS}

cuda.version:
  help: The CUDA version.
  variables:
    - {name: TF_CUDA_VERSION, releases: CUDA_BY_LIBRARY_NAME}
    - {name: TF_CUDA_VERSION, releases: CUDA_BY_SEARCH, counts_when_empty: true}
    - {name: HERMETIC_CUDA_VERSION, releases: HERMETIC_CUDA}
  needs: cuda.enabled

cuda.cudnn_version:
  help: The cuDNN version.
  variables:
    - {name: TF_CUDNN_VERSION, releases: CUDA_BY_LIBRARY_NAME}
    - {name: TF_CUDNN_VERSION, releases: CUDA_BY_SEARCH, counts_when_empty: true}
    - {name: HERMETIC_CUDNN_VERSION, releases: HERMETIC_CUDA}
  needs: cuda.enabled

cuda.capabilities:
  help: >-
    The GPUs to compile for, each a capability (8.6 or, from 2.3, sm_86 or compute_86), a name such
    as RTX 3090, or host. Default: the GPUs that cpu.target records, else 3.5 and 7.0. With
    downstream.installed, the default is that package's.
  variables:
    - {name: TF_CUDA_COMPUTE_CAPABILITIES, releases: LOCAL_CUDA, read: capabilities}
    - {name: HERMETIC_CUDA_COMPUTE_CAPABILITIES, releases: HERMETIC_CUDA, read: capabilities}
  needs: cuda.enabled

cuda.path:
  help: The installed toolkit. With hermetic CUDA it replaces the download.
  variables:
    - {name: CUDA_TOOLKIT_PATH, releases: LOCAL_CUDA}
    - {name: LOCAL_CUDA_PATH, releases: HERMETIC_CUDA}
  needs: cuda.enabled

cuda.cudnn_path:
  help: The installed cuDNN.
  variables:
    - {name: CUDNN_INSTALL_PATH, releases: CUDA_BY_LIBRARY_NAME}
    - {name: CUDNN_INSTALL_PATH, releases: CUDA_BY_SEARCH, counts_when_empty: true}
    - {name: LOCAL_CUDNN_PATH, releases: HERMETIC_CUDA}
  needs: cuda.enabled

cuda.search_paths:
  help: >-
    Where to look for CUDA and its libraries. Default: the usual places.
  variables: [{name: TF_CUDA_PATHS, read: comma-separated}]
  releases: CUDA_BY_SEARCH
  needs: cuda.enabled

cuda.cublas_version:
  help: The cuBLAS version.
  variables: [{name: TF_CUBLAS_VERSION, counts_when_empty: true}]
  releases: CUDA_BY_SEARCH
  needs: cuda.enabled

cuda.nccl_version:
  help: The version of an installed NCCL to use.
  variables:
    - {name: TF_NCCL_VERSION, releases: CUDA_BY_LIBRARY_NAME}
    - {name: TF_NCCL_VERSION, releases: CUDA_BY_SEARCH, counts_when_empty: true}
  releases: LOCAL_CUDA
  needs: cuda.enabled

cuda.nccl_path:
  help: The installed NCCL.
  variables:
    - {name: NCCL_INSTALL_PATH, releases: CUDA_BY_LIBRARY_NAME}
    - {name: NCCL_INSTALL_PATH, releases: CUDA_BY_SEARCH, counts_when_empty: true}
    - {name: LOCAL_NCCL_PATH, releases: HERMETIC_CUDA}
  needs: cuda.enabled

cuda.nccl_header_path:
  help: The folder of nccl.h.
  variables: [{name: NCCL_HDR_PATH, counts_when_empty: true}]
  releases: CUDA_BY_SEARCH
  needs: cuda.enabled

cuda.tensorrt:
  help: Build with TensorRT.
  variables: [TF_NEED_TENSORRT]
  releases: LOCAL_CUDA
  not_on: {macos: ALL, windows: NO_TENSORRT_ON_WINDOWS}
  needs: cuda.enabled

cuda.tensorrt_version:
  help: The TensorRT version.
  variables: [{name: TF_TENSORRT_VERSION, counts_when_empty: true}]
  releases: CUDA_BY_SEARCH
  needs: cuda.tensorrt

cuda.tensorrt_path:
  help: The installed TensorRT.
  variables:
    - {name: TENSORRT_INSTALL_PATH, releases: CUDA_BY_LIBRARY_NAME}
    - {name: TENSORRT_INSTALL_PATH, releases: CUDA_BY_SEARCH, counts_when_empty: true}
  releases: LOCAL_CUDA
  needs: cuda.tensorrt

cuda.clang:
  help: >-
    Compile the CUDA code with Clang instead of nvcc. Default: on from 2.14. Turn it off and set
    compiler.path to Clang for nvcc with Clang as its host compiler.
  variables: [TF_CUDA_CLANG]
  not_on: {windows: ALL}
  needs: cuda.enabled
  on_by_default: PREFERS_CLANG

cuda.clang_path:
  help: >-
    The Clang that compiles CUDA code. Default: as for compiler.clang_path.
  variables: [CLANG_CUDA_COMPILER_PATH]
  not_on: {windows: ALL}
  needs: cuda.clang

cuda.host_compiler:
  help: >-
    The GCC that nvcc uses for host code. Default: the toolkit's link to one, else gcc on PATH.
  variables: [GCC_HOST_COMPILER_PATH]
  not_on: {windows: ALL}
  needs: cuda.enabled

cuda.config_repo:
  help: A ready-made CUDA repository, as in remote builds. No CUDA lines are written then.
  variables: [{name: TF_CUDA_CONFIG_REPO, counts_when_empty: true}]
  releases: LOCAL_CUDA
  needs: cuda.enabled

rocm.enabled:
  help: Build for ROCm.
  variables: [TF_NEED_ROCM]
  releases: ROCM

rocm.path:
  help: The installed ROCm.
  variables: [{name: ROCM_PATH, ambient: true}]
  releases: PASSES_ROCM_PATH
  needs: rocm.enabled

rocm.hip_platform:
  help: The HIP platform, such as amd.
  variables: [{name: HIP_PLATFORM, ambient: true}]
  releases: PASSES_HIP_PLATFORM
  needs: rocm.enabled

rocm.mlir_kernels:
  help: Use the kernels that MLIR generates. The variable counts only if it is 1.
  variables: [{name: TF_ENABLE_MLIR_GENERATED_GPU_KERNELS, read: only-1-is-on}]
  releases: ROCM_HAS_MLIR_SWITCH
  needs: rocm.enabled

sycl.enabled:
  help: Build for OpenCL through SYCL.
  variables: [TF_NEED_OPENCL_SYCL]
  releases: SYCL
  not_on: {windows: ALL}

sycl.cxx_compiler:
  help: >-
    The C++ compiler for host code. Default: g++ on PATH.
  variables: [HOST_CXX_COMPILER]
  releases: SYCL
  needs: sycl.enabled

sycl.c_compiler:
  help: >-
    The C compiler for host code. Default: gcc on PATH.
  variables: [HOST_C_COMPILER]
  releases: SYCL
  needs: sycl.enabled

sycl.computecpp:
  help: >-
    Use ComputeCpp instead of triSYCL. Default: on.
  variables: [TF_NEED_COMPUTECPP]
  releases: SYCL
  needs: sycl.enabled
  on_by_default: ALL

sycl.computecpp_path:
  help: >-
    The installed ComputeCpp. Default: /usr/local/computecpp.
  variables: [COMPUTECPP_TOOLKIT_PATH]
  releases: SYCL
  needs: sycl.computecpp

sycl.trisycl_include_path:
  help: >-
    The headers of triSYCL. Default: /usr/local/triSYCL/include.
  variables: [TRISYCL_INCLUDE_DIR]
  releases: SYCL
  needs: sycl.enabled

mpi.enabled:
  help: Build with MPI.
  variables: [TF_NEED_MPI]
  releases: MPI
  not_on: {windows: ALL}

mpi.path:
  help: >-
    The installed MPI. Default: the one whose mpirun or mpiexec is on PATH. An empty value leaves
    the links in third_party/mpi as they are.
  variables: [{name: MPI_HOME, ambient: true}]
  releases: MPI
  needs: mpi.enabled

windows.vc_version:
  help: The version of Visual C++. From 16.4 it can be told to compile huge functions faster.
  variables: [{name: TF_VC_VERSION, read: version}]
  releases: WINDOWS_ASKS_VC_VERSION
  not_on: {linux: ALL, macos: ALL}

windows.override_eigen_strong_inline:
  help: >-
    Trade some speed of convolutions for a much shorter build. Default: on.
  variables: [TF_OVERRIDE_EIGEN_STRONG_INLINE]
  releases: WINDOWS_OVERRIDES_INLINE
  not_on: {linux: ALL, macos: ALL}
  on_by_default: ALL

android.enabled:
  help: Set up the NDK and SDK for Android builds.
  variables: [TF_SET_ANDROID_WORKSPACE]
  not_on: {windows: NO_ANDROID_ON_WINDOWS}

android.ndk_path:
  help: >-
    The NDK. Default: ndk-bundle in the SDK's default folder.
  variables: [{name: ANDROID_NDK_HOME, ambient: true}]
  needs: android.enabled

android.ndk_api_level:
  help: >-
    The NDK's API level. Default: by release.
  variables: [ANDROID_NDK_API_LEVEL]
  releases: NDK_HAS_API_LEVEL
  needs: android.enabled

android.sdk_path:
  help: >-
    The SDK. Default: Android/Sdk in the home folder.
  variables: [{name: ANDROID_SDK_HOME, ambient: true}]
  needs: android.enabled

android.api_level:
  help: >-
    The SDK's API level. Default: the highest installed.
  variables: [{name: ANDROID_API_LEVEL, ambient: true}]
  needs: android.enabled

android.build_tools_version:
  help: >-
    The version of the build tools. Default: the highest installed.
  variables: [{name: ANDROID_BUILD_TOOLS_VERSION, ambient: true}]
  needs: android.enabled

ios:
  help: Link TensorFlow Lite's Apple BUILD files into place.
  variables: [TF_CONFIGURE_IOS]
  releases: IOS
  not_on: {linux: ALL, windows: ALL}

rocm.targets:
  help: >-
    The AMD GPUs to compile for, such as gfx90a. Default: those in the machine that builds.
  releases: ROCM
  needs: rocm.enabled

xla:
  help: >-
    Build the XLA compiler. Default: by release and system.
  variables:
    - {name: TF_ENABLE_XLA, releases: XLA_IS_OPTIONAL}
    - {name: TF_ENABLE_XLA, releases: XLA_IS_BUILT_IN, read: any-integer}
  not_on: {windows: CLOUD_SWITCHES}

features.jemalloc:
  help: Build with jemalloc (on by default).
  variables: [TF_NEED_JEMALLOC]
  releases: CLOUD_SWITCHES
  not_on: {windows: ALL, macos: ALL}
  on_by_default: CLOUD_SWITCHES

features.gcp:
  help: Build with Google Cloud's file system (on by default).
  variables: [TF_NEED_GCP]
  releases: CLOUD_SWITCHES
  not_on: {windows: ALL}
  on_by_default: CLOUD_SWITCHES

features.hdfs:
  help: Build with Hadoop's file system (on by default).
  variables: [TF_NEED_HDFS]
  releases: CLOUD_SWITCHES
  not_on: {windows: ALL}
  on_by_default: CLOUD_SWITCHES

features.aws:
  help: Build with Amazon's services (on by default).
  variables: [TF_NEED_AWS]
  releases: CLOUD_SWITCHES
  not_on: {windows: ALL}
  on_by_default: CLOUD_SWITCHES

features.kafka:
  help: Build with Apache Kafka (on by default).
  variables: [TF_NEED_KAFKA]
  releases: CLOUD_SWITCHES
  not_on: {windows: ALL}
  on_by_default: CLOUD_SWITCHES

features.ignite:
  help: Build with Apache Ignite (on by default).
  variables: [TF_NEED_IGNITE]
  releases: IGNITE_SWITCH
  on_by_default: IGNITE_SWITCH

features.gdr:
  help: Build with GPUDirect RDMA.
  variables: [TF_NEED_GDR]
  releases: CLOUD_SWITCHES
  not_on: {windows: ALL}

features.verbs:
  help: Build with InfiniBand verbs.
  variables: [TF_NEED_VERBS]
  releases: CLOUD_SWITCHES
  not_on: {windows: ALL}

features.ngraph:
  help: Build with nGraph.
  variables: [TF_NEED_NGRAPH]
  releases: NGRAPH_SWITCH

system_libs:
  help: Dependencies to take from the system, so that Bazel does not build them.
  variables: [TF_SYSTEM_LIBS]
  releases: SYSTEM_LIBS

environment.pythonpath:
  help: The PYTHONPATH to build with. It counts only if python.lib_path is one of its entries.
  variables: [{name: PYTHONPATH, ambient: true}]

environment.ld_library_path:
  help: The LD_LIBRARY_PATH of a CUDA or ROCm build.
  variables: [{name: LD_LIBRARY_PATH, counts_when_empty: true, ambient: true}]

environment.cxx:
  help: >-
    On ppc64le, the compiler whose linker decides the link options, unless compiler.path is set.
  variables:
    - {name: CC, ambient: true}
    - {name: CXX, ambient: true}
  releases: POWER_DISPATCHES_MMA

system_paths.prefix:
  help: Where the system's packages are installed.
  variables: [{name: PREFIX, counts_when_empty: true, ambient: true}]
  releases: PASSES_PREFIX

system_paths.lib:
  help: Where the system's libraries are.
  variables: [{name: LIBDIR, counts_when_empty: true, ambient: true}]
  releases: PASSES_SYSTEM_FOLDERS

system_paths.include:
  help: Where the system's headers are.
  variables: [{name: INCLUDEDIR, counts_when_empty: true, ambient: true}]
  releases: PASSES_SYSTEM_FOLDERS

system_paths.protobuf_include:
  help: Where protobuf's .proto files are.
  variables: [{name: PROTOBUF_INCLUDE_PATH, counts_when_empty: true, ambient: true}]
  releases: PASSES_PROTOBUF_INCLUDE

bazel.path:
  help: >-
    The Bazel to run. Default: bazel or bazelisk on PATH.

defines:
  help: Values for Bazel's --define, which BUILD files select on. These are not C macros.

linkopts:
  help: Flags for the linker, through Bazel's --linkopt.

bazel.repo_env:
  help: >-
    Environment variables for the tree's repository rules, such as TF_SYSROOT. A name with no value
    takes the shell's when Bazel runs.

bazel.action_env:
  help: >-
    Environment variables for the compiler and the build's other actions, such as CCACHE_DIR. A name
    with no value takes the shell's when Bazel runs.

bazel.startup:
  help: Options for starting Bazel's server, such as --host_jvm_args=-Xmx4g.

cache.disk:
  help: A folder in which Bazel keeps results, for every checkout on this machine.

cache.remote:
  help: The URL of a remote cache, without credentials.

cache.executor:
  help: The URL of a remote executor, without credentials.

cache.upload:
  help: >-
    Add what is built here to the remote cache. Default: on, as in Bazel.

cache.repository:
  help: >-
    A folder in which Bazel keeps the archives that it downloads. `tfcfg build --fetch` fills it.

cache.distdir:
  help: Folders in which Bazel looks for an archive, by its file name, before it downloads one.

cache.offline:
  help: Forbid Bazel to download archives, so that a missing one fails at once.

starlark:
  help: Also write tf_configure.json, for the Starlark macros.

downstream.installed:
  help: >-
    Match the TensorFlow that is installed for this interpreter, or in this site-packages folder.

downstream.checkout:
  help: A TensorFlow checkout that this workspace builds as a dependency. Its options are carried.

downstream.repository:
  help: >-
    The name that this workspace gives to that checkout. Default: org_tensorflow.

downstream.configs:
  help: Configs of that checkout to define for the command line, without turning them on.

cmake.shared_library:
  help: >-
    Build tensorflow.dll, from TensorFlow 1.2. Default: off.
  planned: false

cmake.python_bindings:
  help: >-
    Build the Python package, which needs SWIG. Default: on.
  planned: false

cmake.example_trainer:
  help: >-
    Build the C++ example trainer. Default: on.
  planned: false

cmake.grpc:
  help: >-
    Build the distributed runtime, with gRPC. Default: on.
  planned: false

cmake.targets:
  help: >-
    What build.bat builds. Default: each product that is turned on by name, else the wheel.
  planned: false

cmake.build_type:
  help: >-
    The configuration to build. Debug is refused. Default: Release.
  planned: false

cmake.platform:
  help: Only x64 can be built; the others are refused.
  planned: false

cmake.build_dir:
  help: >-
    Where to build: a Windows path, or one relative to the checkout. Default: cmake_build.
  planned: false

cmake.visual_studio:
  help: >-
    The Visual Studio to build with. Default: the oldest that is installed, else 2015.
  planned: false

cmake.vcvars:
  help: >-
    Visual Studio's vcvars64.bat. Default: tfcfg looks for it.
  planned: false

cmake.swig:
  help: >-
    The swig.exe that generates the Python bindings. Default: the one on PATH.
  planned: false

cmake.python_library:
  help: >-
    Python's import library, such as python36.lib. Default: the interpreter's.
  planned: false

cmake.python_headers:
  help: >-
    The folder of Python.h. Default: the interpreter's.
  planned: false

cmake.options:
  help: >-
    Further options that the CMakeLists.txt declares: tensorflow_BUILD_ALL_KERNELS=OFF.
  planned: false
