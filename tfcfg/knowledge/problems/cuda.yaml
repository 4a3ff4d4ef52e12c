# CUDA

- code: cuda-wheel-config-missing
  summary: A CUDA wheel needs --config=cuda_wheel.
  explanation: From 2.18 the wheel must not link the CUDA libraries, and ./configure does not add
    the config that leaves them out.
  source: tensorflow/tensorflow#86405
  cure:
    advice:
      - Add --config=cuda_wheel after --config=cuda; `tfcfg write` prints the whole command.
      - text: If the build had that config, take override_include_cuda_libs=true out of it. To use this
          wheel as it is, put the folder of that library on LD_LIBRARY_PATH.
        matching: libnvrtc-builtins
  log:
    - cues: [be built with CUDA dependencies, Please provide `--config=cuda_wheel`]
      example:
        log: Please provide `--config=cuda_wheel` for bazel build command.
        says: cuda_wheel
    - cues: cannot open shared object
      pattern: 'ImportError: libnvrtc-builtins\.so'
      example:
        log: "ImportError: libnvrtc-builtins.so.12.5: cannot open shared object file"
        says: cuda_wheel

- code: cuda-component-not-found
  summary: A part of the CUDA installation is not found.
  headline: "{component} is not found in the CUDA installation"
  explanation: It is missing, lies outside the directories that are searched, or has another version
    than the one asked for.
  source: tensorflow/tensorflow#53621
  replaces: [configure-prompt-exhausted]
  check: [doctor.cmake, doctor.cuda, planning.rules.cuda.by_name, planning.rules.cuda.by_search]
  cure:
    advice:
      - text: With `cuda.path` (LOCAL_CUDA_PATH), the tree passes over a part whose library is not in lib/, and
          toolkits have lib64/. Add a link named lib, or take the setting out, so that Bazel downloads
          CUDA. Without that setting, the target needs --config=cuda.
        matching: third_party/gpus/(?:cuda/include|cudnn)/
        when: {tensorflow: ">=2.18"}
      - text: An installed toolkit keeps CUPTI under extras/, where trees from 2.18 do not look. Take
          `cuda.path` (LOCAL_CUDA_PATH) out, so that Bazel downloads CUDA, or link the files of
          extras/CUPTI into the toolkit's include and lib folders.
        matching: cupti\w*\.h
        when: {tensorflow: ">=2.18"}
      - text: If the build is for CUDA, give --config=cuda before any other CUDA config, or the toolchain
          is not told where the toolkit is.
        matching: cannot find (?:libdevice|CUDA installation)
      - text: From cuDNN 8 the version is in cudnn_version.h, so install that header too. Releases before
          2.3 look only in cudnn.h, and need cuDNN 7.
        matching: cudnn(?:_version)?\.h|CUDNN_MAJOR
      - text: NCCL is needed only for work across several GPUs. Leave `cuda.nccl_version` unset, so that the bundled one
          is built, or add nonccl to `configs`.
        matching: nccl\.h|libnccl
      - Version {version} was asked for.
      - text: >-
          {tensorrt_file} belongs to TensorRT, which --config=cuda_clang turns on in 2.15 even if
          you did not ask for it. To build without it, leave `cuda.tensorrt` off and run
          `tfcfg write`, which applies the fix `no-tensorrt`. To build with it, set `cuda.tensorrt_path`.
        settings: {fixes+: [no-tensorrt]}
      - text: Up to 2.17, list the base directories of CUDA and cuDNN in `cuda.search_paths`, and
          set `cuda.version` and `cuda.cudnn_version` to what is installed.
        when: {tensorflow: <=2.17}
        unless: tensorrt_file
      - text: From 2.18, Bazel downloads CUDA if --config=cuda is on. `cuda.path` and
          `cuda.cudnn_path` replace the download, and must hold include and lib folders.
        when: {tensorflow: ">=2.18"}
        unless: tensorrt_file
  details:
    - matching version '(?P<version>[\d.]+)'
    - \A.*?(?P<tensorrt_file>NvInfer\w*\.h|libnvinfer\w*)
  log:
    - cues: Could not find any
      pattern: any (?P<component>[\w.*+-]+).{0,80} (?:matching version|in any subdirectory)
      unless: Configuration finished
      examples:
        - log: "Could not find any cublas_api.h matching version '10' in any subdirectory:"
          says: cublas_api.h
        - log: "Could not find any NvInferVersion.h matching version '' in any subdirectory:"
          says: no-tensorrt
    - cues: Invalid path to
      pattern: to (?P<component>(?:CUDA|cuDNN|NCCL)[ \d.]{0,8} toolkit)
      unless: [Configuration finished, times in a row]
      example:
        log: "Invalid path to cuDNN 7 toolkit. None of the following files can be found:"
        says: cuDNN 7
    - cues: Inconsistent CUDA toolkit path
      unless: Configuration finished
      example:
        log: "Inconsistent CUDA toolkit path: /opt vs /opt/lib"
        says: cuda.search_paths
    - cues: Cannot find line containing
      pattern: (?P<component>CUDNN_[A-Z]+)
      example:
        log: Cannot find line containing '#define CUDNN_MAJOR' in /opt/cudnn.h
        says: CUDNN_MAJOR
    - cues: ["error: cannot find CUDA installation", "error: cannot find libdevice"]
      example:
        log: "clang: error: cannot find libdevice for sm_70"
        says: cuda.search_paths
    - cues: Cannot find
      pattern: find (?:\w+ library )?(?P<component>(?:lib)?(?:cu(?:da|dnn|blas|fft|rand|solver|sparse|pti)|nv(?:cuda|infer|rtc)|nccl)\w*\.(?:h|so|lib|a|[\d.]*dylib)(?:\.\d+)*\b|nvcc|libdevice|cuda toolkit|cudnn install)
      example:
        log: "Cuda Configuration Error: Cannot find cuda library libcudnn.so.6"
        says: libcudnn.so.6
    - cues: ["No library found under:", "libraries match their SONAME:"]
      pattern: /(?P<component>(?:lib)?(?:cu(?:da|dnn|blas|fft|rand|solver|sparse|pti)|nv(?:cuda|infer|rtc)|nccl)\w*\.(?:h|so|lib|a|[\d.]*dylib)(?:\.\d+)*\b)
      examples:
        - log: "No library found under: C:/Program Files/CUDA/cudart.lib"
          says: cudart.lib
        - log: "No library found under: /opt/cuda/lib64/libcublas.so.11.0"
          says: libcublas.so.11.0
    - cues: "fatal error:"
      pattern: 'error: ''?[\w/]*?(?P<component>(?:cuda|cuda_runtime|cudnn|cudnn_version|cupti|nccl|NvInfer)\.h)(?:: No such|'' file not)'
      examples:
        - log: "a.h:1:1: fatal error: NvInfer.h: No such file or directory"
          says: NvInfer.h
        - log: "a.h:1:1: fatal error: gpus/cudnn/cudnn.h: No such file"
          says: cudnn.h
    - cues: version detected from
      pattern: (?P<component>CUDA|cuDNN) version detected.*does not match
      example:
        log: cuDNN version detected from cudnn.h (7.1) does not match TF_CUDNN_VERSION (6)
        says: cuDNN

- code: cuda-dll-missing
  summary: A CUDA library is not found when TensorFlow is imported.
  headline: "{library} is not found when TensorFlow is imported"
  explanation: A GPU build loads the very CUDA and cuDNN versions that it was built for, by file
    name.
  source: tensorflow/python/platform/self_check.py of 1.12.0
  replaces: [import-from-source-tree]
  check: [cmake.cuda, doctor.cmake]
  cure:
    advice:
      - text: The build itself imports TensorFlow here. Set LD_LIBRARY_PATH in `bazel.action_env` to the folder
          of that library. Without a driver, that is the toolkit's lib64/stubs, with a link named libcuda.so.1.
        around: \.runfiles|api_gen|Executing genrule
      - text: That file comes with NVIDIA's driver, and not with the toolkit. Install the driver, or
          start the container with --gpus all.
        matching: 'libcuda\.so|nvcuda\.dll'
      - Install the version that has {library}, and put its folder on PATH (LD_LIBRARY_PATH on
        Linux).
      - Or build for what is installed, with `cuda.version` and `cuda.cudnn_version`.
      - text: The CMake build of 1.4 asks for cuDNN 6 whatever is installed.
        when: {tensorflow: "1.4", system: windows}
  log:
    - cues: [Could not find, Could not locate, Could not load library]
      pattern: \b(?P<library>(?:cu(?:da|dnn|blas|fft|rand|solver|sparse|pti)|nv(?:cuda|infer|rtc)|nccl)\w*\.dll)
      example:
        log: "ImportError: Could not find 'cudart64_90.dll'."
        says: cudart64_90.dll
    - cues: [cannot open shared object, "ImportError:"]
      pattern: '(?:Import|OS|NotFound)Error: (?P<library>(?:lib)?(?:cu(?:da|dnn|blas|fft|rand|solver|sparse|pti)|nv(?:cuda|infer|rtc)|nccl)\w*\.(?:h|so|lib|a|[\d.]*dylib)(?:\.\d+)*\b):'
      example:
        log: "ImportError: libcublas.so.9.0: cannot open shared object file"
        says: libcublas.so.9.0
    - cues: Could not load dynamic library
      pattern: '''(?P<library>(?:cu(?:da|dnn|blas|fft|rand|solver|sparse|pti)|nv(?:cuda|infer|rtc)|nccl)\w*\.dll)'
      near: "ImportError: DLL"
      in_warning: true
      example:
        log: |-
          Could not load dynamic library 'cudnn64_8.dll'
          ImportError: DLL load failed
        says: cudnn64_8.dll
    - cues: "Library not loaded:"
      pattern: '@rpath/(?P<library>lib(?:cu(?:da|dnn|blas|fft|rand|solver|sparse|pti)|nv(?:cuda|infer|rtc)|nccl)[\w.]*)'
      example:
        log: "ImportError: dlopen(a.so): Library not loaded: @rpath/libcudart.8.0.dylib"
        says: libcudart.8

- code: gpu-not-configured
  summary: The build asks for a GPU platform that is not configured.
  headline: the build asks for --config={platform}, but the tree is not configured for it
  explanation: The config selects the toolchain, but the variables that set that toolchain up do not
    reach the repository rules.
  source: cuda_configure.bzl and rocm_configure.bzl of 2.10.0
  cure:
    advice:
      - text: Set `{platform}.enabled` to true and run `tfcfg write`, or leave the config out.
        settings: {"{platform}.enabled": "true"}
  log:
    - cues: but TensorFlow is not configured
      pattern: --config=(?P<platform>cuda|rocm|sycl)
      example:
        log: "ERROR: Building with --config=rocm but TensorFlow is not configured"
        says: "`rocm.enabled`"

- code: nccl-needs-cuda
  summary: The target needs NCCL, but the build is not for CUDA.
  explanation: NCCL's rules take their GPUs from the CUDA configuration.
  source: the messages of the tree's rules for NCCL
  cure:
    advice:
      - Set `cuda.enabled` to true, or add nonccl to `configs`. A pattern such as //xla/... includes
        targets for GPUs, so name only those that you need.
  log:
    - pattern: NCCL requires --config=cuda
      example: "Error in fail: No GPU architecture specified. NCCL requires --config=cuda or similar."

- code: op-lacks-cuda-headers
  summary: The installed TensorFlow's headers include CUDA's by a path that the wheel lacks.
  explanation: They name third_party/gpus/cuda/include, which only some GPU wheels hold.
  source: [tensorflow/tensorflow#31912, tensorflow/tensorflow#15002, tensorflow/tensorflow#58976]
  replaces: cuda-component-not-found
  cure:
    advice:
      - Make a folder in which the path from that line is a link to the toolkit's include folder, and add
        it with -I. Or install a wheel that was built for CUDA.
  log:
    - cues: "fatal error:"
      pattern: -packages/tensorflow\w*/include/\S+ fatal error. '?(?:third_party/gpus/)?cuda/
      example: "/v/site-packages/tensorflow/include/tensorflow/core/util/gpu_kernel_helper.h:22:53: fatal error: third_party/gpus/cuda/include/cuda_fp16.h: No such file or directory"

- code: cuda-library-check-failed
  summary: The tree's check of the CUDA libraries fails before it can say which one is wrong.
  explanation: It hands their paths to a script through the shell, and these arrive garbled.
  source: [google-ai-edge/mediapipe#852, _check_cuda_libs in third_party/gpus/cuda_configure.bzl]
  cure:
    advice:
      - Set `cuda.version` and `cuda.cudnn_version` to what is installed, and list the base directories
        of both in `cuda.search_paths` (TF_CUDA_PATHS). Then run `bazel clean --expunge`.
      - Use the CUDA that the release was tested with, and a Python and a toolkit without spaces in
        their paths.
  log:
    - cues: Expected even number of arguments
      example: |-
        Repository command failed
        Expected even number of arguments

- code: cuda-libraries-not-linked
  summary: The linker does not find the CUDA libraries that TensorFlow's own library needs.
  explanation: Bazel links the build's tools without your LD_LIBRARY_PATH, so a toolkit that the
    system's loader does not know stays out of sight.
  source: [tensorflow/tensorflow#22348, tensorflow/tensorflow#15142]
  cure:
    advice:
      - List the library folders of CUDA and cuDNN in a file under /etc/ld.so.conf.d, and run
        `sudo ldconfig`.
      - Or set LD_LIBRARY_PATH to those folders in `bazel.action_env`.
  log:
    - cues: not found (try using -rpath
      pattern: \blibcu\w+\.so
      near: undefined reference
      in_warning: true
      example: |-
        /usr/bin/ld: warning: libcudnn.so.7, needed by bazel-out/host/libtensorflow_framework.so, not found (try using -rpath or -rpath-link)
        bazel-out/host/libtensorflow_framework.so: undefined reference to `cudnnSetStream'
    - pattern: 'libtensorflow_framework\.so[.\d]*: undefined reference to \W(?:cublas|cudnn|cufft|curand)[A-Z]'
      example: "bazel-out/host/libtensorflow_framework.so: undefined reference to `cublasCcopy_v2'"

- code: other-cuda-installed
  summary: The installed CUDA is not the version in the options.
  headline: "{folder} has CUDA {installed}, but the options say {stated}"
  source: cuda_configure.bzl of 2.19 and of rules_ml_toolchain
  check: doctor.cuda
  cure:
    advice:
      - The rules choose nvcc's options, the PTX version and the download of cuDNN by the options,
        so set `cuda.version` to what is installed.

- code: tree-fails-with-cuda
  summary: A file of the tree is known to break this CUDA build.
  headline: in {release}, USE_PYWRAP_RULES with CUDA fails the tree's own check of the wheel's
    dependencies
  source: tensorflow/tensorflow#96445
  check: doctor.cuda
  cure:
    advice:
      - Remove that variable, or use TensorFlow 2.20 or later.

- code: nccl-not-among-static-deps
  summary: The C++ library of this release cannot be built with the bundled NCCL.
  explanation: Its rule lists the repositories that it may link statically, and NCCL's is missing.
  source: [tensorflow/tensorflow#57826, tensorflow/tensorflow#58736, tensorflow/BUILD of 2.10.0 and 2.10.1]
  when:
    tensorflow: "2.10"
    system: linux
    product: c++
    gpu: cuda
    unless:
      - option: 'no_nccl_support=true|TF_NCCL_VERSION=\d'
      - file: {path: tensorflow/BUILD, has: "@nccl_archive//:__subpackages__"}
  cure:
    advice:
      - Add "@nccl_archive//:__subpackages__" to PACKAGE_STATIC_DEPS in tensorflow/BUILD, as release
        2.11 does.
      - Or add nonccl to `configs`, if you use one GPU.

- code: system-nccl-broken
  summary: This release cannot build with an installed NCCL.
  explanation: In 2.15.0, third_party/nccl/system.BUILD.tpl loads a file from a package that has
    moved.
  source: [spack/spack#41069, third_party/nccl/system.BUILD.tpl in 2.15.0]
  when:
    tensorflow: "2.15"
    gpu: cuda
    option: --(action|repo)_env=TF_NCCL_VERSION=.
    file: {path: third_party/nccl/system.BUILD.tpl, has: "@org_tensorflow//tensorflow/platform/"}
  cure:
    settings: {cuda.nccl_version: ""}
    advice:
      - Leave `cuda.nccl_version` (TF_NCCL_VERSION) unset, so that the bundled NCCL is built.
      - text: Or correct the label in that file to
          @local_tsl//tsl/platform/default:cuda_build_defs.bzl.
        when: {tensorflow: "2.15"}
  log:
    - pattern: local_config_nccl.*cuda_build_defs\.bzl
      example:
        log: "ERROR: error loading package '@local_config_nccl//': Label '//a:cuda_build_defs.bzl' is invalid"
        says: cuda.nccl_version

- code: mpi-kernel-lacks-include
  summary: The MPI support of this release does not compile for CUDA.
  source: TensorFlow's commit 498e35a3bfe, and ring.cu.cc of 1.14.0
  when:
    tensorflow: "1.14"
    product: wheel
    gpu: cuda
    option: with_mpi_support=true
    file: {path: tensorflow/contrib/mpi_collectives/kernels/ring.cu.cc, has: CudaLaunchKernel, lacks: _kernel_helper\.h}
  cure:
    advice:
      - Add `#include "tensorflow/core/util/gpu_kernel_helper.h"` to
        tensorflow/contrib/mpi_collectives/kernels/ring.cu.cc, or build without MPI.
  log:
    - pattern: ring\.cu\.cc.*identifier "CudaLaunchKernel" is undefined
      example: 'tensorflow/contrib/mpi_collectives/kernels/ring.cu.cc(110): error: identifier "CudaLaunchKernel" is undefined'

- code: sparse-transpose-not-instantiated
  summary: The GPU kernels use a template that the tree never instantiates.
  explanation: Older compilers happened to keep a copy of CSRSparseMatrixTranspose, and GCC 12 inlines it away.
  source: [tensorflow/tensorflow#60046, tensorflow/tensorflow#58900, Gentoo's patches for 2.13.0, Arch's PKGBUILD for 2.12]
  severity: warning
  when:
    tensorflow: ">=2.11,<=2.13"
    product: [wheel, c, c++]
    gpu: cuda
    gcc: ">=12"
    unless: {file: {path: tensorflow/core/kernels/sparse/transpose_op.cc, has: 'template struct [\w:]*CSRSparseMatrixTranspose<GPU'}}
  cure:
    advice:
      - In tensorflow/core/kernels/sparse/transpose_op.cc, add `template struct CSRSparseMatrixTranspose<GPUDevice,
        float>;` to the namespace functor, and the same for double, complex64 and complex128.
      - Or build with GCC 11.
  log:
    - pattern: undefined.*CSRSparseMatrixTranspose(?:<Eigen::GpuDevice|IN5Eigen9GpuDevice)
      example: "undefined reference to `tensorflow::functor::CSRSparseMatrixTranspose<Eigen::GpuDevice, float>::operator()("

- code: mpi-uses-removed-method
  summary: The MPI support of this release calls a method that the release has removed.
  source: EasyBuild's patch for MPI in 1.11, and mpi_rendezvous_mgr.cc of each tag
  when:
    tensorflow: "==1.11"
    product: wheel
    option: with_mpi_support=true
    file: {path: tensorflow/contrib/mpi/mpi_rendezvous_mgr.cc, has: 'ToString\('}
  cure:
    advice:
      - In tensorflow/contrib/mpi, write `string(x)` in place of each `x.ToString()`, as 1.12 does. Or build without MPI.
  log:
    - pattern: tensorflow::StringPiece\W has no member named \WToString
      near: contrib/mpi
      example: "contrib/mpi/mpi_rendezvous_mgr.h:74:3: error: 'class tensorflow::StringPiece' has no member named 'ToString'"
