# GPU builds that fail for one release, or for one pair of toolkit and compiler

- code: nvcc-rejects-std-function
  summary: This nvcc cannot read std::function in the headers of this GCC.
  explanation: The toolkit accepts GCC 11, but came out before a change to that header.
  source: [NVIDIA/nccl#650, NVIDIA/FasterTransformer#314]
  when: {system: linux, product: [wheel, c, c++], nvcc: ">=11.4,<=11.5", gcc: ">=11.3,<12"}
  cure:
    advice:
      - Name GCC 10 or older in `compiler.path`, or use CUDA 11.7 or later.
  log:
    - pattern: 'std_function\.h:[\d:]+ error: parameter packs not expanded'
      example: "/usr/include/c++/11/bits/std_function.h:435:145: error: parameter packs not expanded with '...':"

- code: gcc-crashes-under-nvcc
  summary: This GCC crashes on its own header <chrono>, as nvcc has rewritten it.
  explanation: That is GCC's bug 100102, which came with version 10.3.
  source: tensorflow/tensorflow#48890
  cure:
    advice:
      - text: Name GCC 9 in `compiler.path`.
        when: {system: linux}
  log:
    - cues: "internal compiler error:"
      pattern: 'c\+\+/[\d.]+/chrono:\d'
      example: "/usr/include/c++/10/chrono:428:27: internal compiler error: Segmentation fault"

- code: gcc-may-crash-under-nvcc
  severity: warning
  summary: GCC 10.3 crashes on CUDA code, unless its distributor has patched it.
  explanation: That is GCC's bug 100102. The build stops at its first GPU kernel.
  source: tensorflow/tensorflow#48890
  when: {system: linux, product: [wheel, c, c++], nvcc: "<=11.3", gcc: "10.3"}
  cure:
    advice:
      - Name GCC 9 in `compiler.path`.

- code: nvcc-rejects-protobuf-map
  summary: The first nvcc of CUDA 10.1 garbles a template in protobuf's map.h.
  source: [tensorflow/tensorflow#28330, tensorflow/addons#788]
  cure:
    advice:
      - Install CUDA 10.1 Update 1 or 2, or use CUDA 10.0. `nvcc --version` shows which one runs.
  log:
    - pattern: 'protobuf/map\.h:[\d:]+ error: cannot call member function'
      example: "external/protobuf_archive/src/google/protobuf/map.h:490:29: error: cannot call member function 'bool google::protobuf::Map<Key, T>::InnerMap::TableEntryIsNonEmptyList' without object"

- code: nvcc-rejects-abseil-assertion
  summary: This nvcc rejects an assertion in Abseil's string_view.
  explanation: The assertion is compiled only where NDEBUG is not defined, as in a debug build or an
    op of your own.
  source: [tensorflow/tensorflow#22766, AngusG/tensorflow-xnor-bnn#10]
  cure:
    advice:
      - line: build --copt=-DNDEBUG
        text: Give nvcc -DNDEBUG. With Bazel, build with -c opt, or add {line} to `extra_lines`.
      - Or take ABSL_ASSERT out of that line of absl/strings/string_view.h.
  log:
    - cues: constexpr function return is non-constant
      near: string_view.h
      example: "include/absl/strings/string_view.h(496): error: constexpr function return is non-constant"

- code: nvcc-front-end-crashes
  summary: A part of nvcc, cudafe++, crashes.
  explanation: The one in CUDA 10.0 for Windows does so on TensorFlow's kernels. A later one may be
    older than the Visual Studio whose headers it reads.
  source: [tensorflow/tensorflow#27576, tensorflow/tensorflow#27706]
  cure:
    advice:
      - With CUDA 10.0, move to CUDA 10.1, or replace bin/cudafe++.exe by the one from 10.1.
      - With a later CUDA, install its latest update, or use a Visual Studio of its time.
  log:
    - cues: died with status 0xC0000005
      pattern: cudafe
      example: "nvcc error : 'cudafe++' died with status 0xC0000005 (ACCESS_VIOLATION)"

- code: nvcc-lacks-standard
  summary: This nvcc does not know the C++ standard that the tree uses.
  headline: this nvcc does not know {standard}, which the tree uses
  explanation: From 2.10 the sources are C++17, which nvcc knows from CUDA 11.
  source: tensorflow/tensorflow#56362
  cure:
    advice:
      - Use CUDA 11 or later, and name it in `cuda.version`. For CUDA 10, build an earlier release.
  log:
    - cues: is not defined for option
      pattern: Value '(?P<standard>c\+\+\d\w)' is not defined for option 'std'
      example: "nvcc fatal   : Value 'c++17' is not defined for option 'std'"

- code: nvcc-taken-for-clang
  summary: The tree gives nvcc a function that only Clang has.
  explanation: With Clang as its host compiler, nvcc defines __clang__ too.
  source: [tensorflow/tensorflow#90578, gpu_device_functions.h in the trees of 2.19 and 2.21]
  cure:
    advice:
      - In tensorflow/core/util/gpu_device_functions.h, change the `#if __clang__` above that line to
        `#if __clang__ && !__NVCC__`, as release 2.21 has it.
      - text: Or set `cuda.clang` to true, or give nvcc a GCC in `cuda.host_compiler`.
        when: {system: linux}
  log:
    - pattern: identifier "__nvvm_read_ptx_sreg_laneid" is undefined
      example: './tensorflow/core/util/gpu_device_functions.h(198): error: identifier "__nvvm_read_ptx_sreg_laneid" is undefined'

- code: eigen-half-ambiguous
  summary: The bundled Eigen does not compile on Windows for GPUs of capability 5.3 or later.
  explanation: Its code for half precision calls __hadd, of which CUDA has two that fit.
  source: [tensorflow/tensorflow#19198, the pinned Eigen of each tag from 1.10.0 to 1.13.1]
  when:
    tensorflow: ">=1.10,<=1.12"
    system: windows
    cuda: ">=9"
    capability: ">=5.3"
    file: {path: tensorflow/workspace.bzl, has: fd6845384b86, lacks: 'eigen\w*\.patch'}
  cure:
    advice:
      - In Eigen/src/Core/arch/CUDA/Half.h of eigen_archive, convert both arguments of __hadd and
        __hdiv to ::__half, or build 1.13, which has a later Eigen.
      - Or keep `cuda.capabilities` at 5.2 or below.
  log:
    - pattern: more than one instance of overloaded function "__hadd"
      example: 'Eigen/src/Core/arch/CUDA/Half.h(212): error: more than one instance of overloaded function "__hadd" matches the argument list:'

- code: cudart-version-misread
  summary: This release looks for the CUDA runtime under a name that CUDA 11.1 and later do not use.
  explanation: Every CUDA 11 calls it libcudart.so.11.0, and the tree puts the toolkit's own version
    in that name.
  source: TensorFlow's commit 4a64bbe4ff9, and cuda_configure.bzl of each tag from 2.3.0 to 2.4.0
  replaces: cuda-component-not-found
  when:
    tensorflow: "2.3"
    system: linux
    product: [wheel, c, c++]
    cuda: ">=11.1,<12"
    unless: {file: {path: third_party/gpus/cuda_configure.bzl, has: 'cudart_version|"11\.0"'}}
  cure:
    advice:
      - Build 2.4 or later, or use CUDA 11.0.
      - Or apply TensorFlow's commits 4a64bbe4ff9 and 2642e93e6cb, which ask for version 11.0 of that
        library, in third_party/gpus/cuda_configure.bzl and where it is loaded.
  log:
    - cues: ["No library found under:", "libraries match their SONAME:"]
      pattern: libcudart\.so\.11\.[1-8]\b
      example: "No library found under: /usr/local/cuda-11.1/lib64/libcudart.so.11.1"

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

- code: tensorrt-too-old
  summary: This TensorRT is older than the release needs.
  explanation: From 2.6 the sources stop with an error on any TensorRT before 7.
  source: trt_optimization_pass.h of each tag from 2.6.0 to 2.15.0
  when: {tensorflow: ">=2.6", product: wheel, tensorrt: "<7"}
  cure:
    settings: {cuda.tensorrt: false}
    advice:
      - Turn `cuda.tensorrt` off, or name TensorRT 7 or later in `cuda.tensorrt_path`.
  log:
    - pattern: we only support NVIDIA TensorRT version
      example: "trt_optimization_pass.h:33:2: error: #error From version 2.6, we only support NVIDIA TensorRT version 7 or newer."

- code: tensorrt-converter-outdated
  summary: The TensorRT converter of 1.14 does not compile with TensorRT 6 or with GCC 8.
  explanation: It overrides a method that TensorRT 6 renamed, and declares a lambda constexpr, which
    C++11 does not allow.
  source: [tensorflow/tensorflow#35582, TensorFlow's commit 9b80f4f1b95]
  when:
    tensorflow: "1.14"
    product: wheel
    any:
      - tensorrt: ">=6"
        file: {path: tensorflow/compiler/tf2tensorrt/convert/convert_nodes.cc, has: bool isShape\(\), lacks: isShapeTensor}
      - tensorrt: ">=5"
        gcc: ">=8"
        cxx_standard: "<17"
        file: {path: tensorflow/compiler/tf2tensorrt/convert/convert_nodes.cc, has: constexpr auto get_matrix_op}
  cure:
    advice:
      - Build 1.15, or turn `cuda.tensorrt` off.
      - Or edit tensorflow/compiler/tf2tensorrt/convert/convert_nodes.cc. Declare get_matrix_op const
        in place of constexpr, and for TensorRT 6 take the class SimpleITensor from 1.15.
  log:
    - pattern: convert_nodes\.cc:.*error.*(?:get_matrix_op|SimpleITensor::isShape\(\))
      example: "tensorflow/compiler/tf2tensorrt/convert/convert_nodes.cc:3960:3: error: the type '...::<lambda(nvinfer1::ITensor*, bool)>' of 'constexpr' variable 'get_matrix_op' is not literal"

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

- code: rocm-too-new-for-release
  summary: This ROCm is newer than any that the release can use.
  explanation: ROCm 3.5 renamed the runtime library hip_hcc to amdhip64, and 3.9 moved its device
    libraries and changed its overloads of min.
  source: TensorFlow's commits a4db2bc15a2, 868395d7d02 and 8f4f90992c3
  replaces: rocm-component-not-found
  when:
    tensorflow: "<=2.3"
    product: [wheel, c, c++]
    rocm: ">=3.9"
    file: {path: tensorflow/core/kernels/reduction_gpu_kernels.cu.h, has: ' min\(blockDim\.y, num_rows'}
  cure:
    advice:
      - Build 2.4 or later, or the branch of ROCm/tensorflow-upstream that is made for this ROCm.
      - Or install a ROCm from the time of this release.
  log:
    - pattern: reduction_gpu_kernels\.cu\.h:.*call to 'min' is ambiguous
      example: "./tensorflow/core/kernels/reduction_gpu_kernels.cu.h:430:9: error: call to 'min' is ambiguous"
