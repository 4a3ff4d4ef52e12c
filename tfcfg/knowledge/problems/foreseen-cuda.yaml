# Versions of CUDA, and GPUs, that a release cannot take

- code: cuda-too-new-for-release
  summary: This CUDA is newer than any that the release can use.
  explanation: The tree finds CUDA's libraries by their names, and loads them through a list of the
    functions of each version. It has neither for this one.
  source:
    - the stubs and cuda_configure.bzl of each tag from 1.10.0 to 2.15.0
    - EasyBuild's patches for CUDA 10.1 on 1.13.1
  when:
    product: [wheel, c, c++]
    any:
      - {tensorflow: "<=1.13", system: linux, cuda: ">=10.1"}
      - {tensorflow: "<=2.2", cuda: ">=11"}
      - {tensorflow: "<=2.11", cuda: ">=12"}
  cure:
    advice:
      - Install the CUDA that the release was tested with, and name it in `cuda.version`.
      - Or build a later release. CUDA 10.1 needs 1.14, CUDA 11 needs 2.3, and CUDA 12 needs 2.12.
  log:
    - pattern: 'error.*\b(?:csrsv2Info_t|csrgemm2Info_t|cusparseHybMat_t|cusparseSolveAnalysisInfo_t)\b'
      example: "cusparse_11_0.inc:100:1: error: 'csrsv2Info_t' has not been declared"

- code: cuda-too-old-for-release
  summary: This CUDA is older than the release needs.
  explanation: The nvcc of CUDA 10.1 cannot compile the Abseil of 2.7. From 2.10 the sources are
    C++17, which nvcc knows from CUDA 11.
  source: [tensorflow/tensorflow#54498, the C++ standard in the .bazelrc of each tag]
  when:
    product: [wheel, c, c++]
    any:
      - {tensorflow: ">=2.7", nvcc: "<=10.1"}
      - {tensorflow: ">=2.10", nvcc: "<11"}
  cure:
    advice:
      - Install the CUDA that the release was tested with, and name it in `cuda.version`.

- code: cudnn-too-new-for-release
  summary: This cuDNN is newer than any that the release can use.
  explanation: cuDNN 8 moved its version into another header, and both 8 and 9 removed functions
    that earlier releases call.
  source:
    - find_cuda_config.py, cuda_configure.bzl and cuda_dnn.cc of each tag from 1.10.0 to 2.15.0
    - Spack's py-tensorflow
  when:
    product: [wheel, c, c++]
    any:
      - {tensorflow: "<=2.2", cudnn: ">=8"}
      - {tensorflow: "<=2.15", cudnn: ">=9"}
  cure:
    advice:
      - Install the cuDNN that the release was tested with, and name it in `cuda.cudnn_version`.
      - Or build a later release. cuDNN 8 needs 2.3, and cuDNN 9 needs 2.16 or later.
  log:
    - pattern: 'error.*\b(?:cudnnGetConvolution(?:Forward|Backward\w+)Algorithm|cudnnConvolution\w+Preference_t|cudnnPersistentRNNPlan_t)\b'
      example: "cuda_dnn.cc:2550:3: error: 'cudnnGetConvolutionForwardAlgorithm' was not declared in this scope"

- code: cudnn-frontend-switch
  summary: This cuDNN has an operation that the bundled cudnn-frontend does not handle.
  explanation: cuDNN 8.9 added it to an enumeration, and the tree builds with -Werror=switch.
    TensorFlow never asks for that operation.
  source: [tensorflow/tensorflow#60398, tensorflow/tensorflow#60832, Arch's PKGBUILD of 2.12.0]
  when:
    tensorflow: ">=2.12,<=2.13"
    system: linux
    product: [wheel, c, c++]
    cudnn: ">=8.9"
    unless: [{option: -Wno-(error=)?switch}, {file: {path: .bazelrc, lacks: Werror=switch}}]
  cure:
    options: [--cxxopt=-Wno-error=switch]
    advice:
      - Or use cuDNN 8.6. Release 2.14 has a newer cudnn-frontend.
  log:
    - pattern: enumeration value \W?CUDNN_\w+\W? not handled in switch
      example: "cudnn_frontend_Operation.h:413:16: error: enumeration value 'CUDNN_POINTWISE_RECIPROCAL' not handled in switch [-Werror=switch]"

- code: cuda-graph-function-missing
  summary: This release calls a function that it can load only from CUDA 11.8 on.
  explanation: The build stops at its end, when it links cudaGraphDebugDotPrint.
  source: [tensorflow/tensorflow#60689, conda-forge's patch for 2.12, the stubs of 2.12.0]
  when:
    tensorflow: "2.12"
    product: [wheel, c, c++]
    cuda: "<11.8"
    unless:
      file:
        path: tensorflow/compiler/xla/stream_executor/cuda/cuda_graph.cc
        has: 'CUDA_VERSION >= \d+[^#]*cudaGraphDebugDotPrint'
  cure:
    advice:
      - Use CUDA 11.8.
      - Or, in tensorflow/compiler/xla/stream_executor/cuda/cuda_graph.cc, put the block that calls
        the function under `#if CUDA_VERSION >= 12000`, as release 2.13 does.
  log:
    - cues: cudaGraphDebugDotPrint
      pattern: undefined|not declared
      example: "cuda_graph.cc:(.text+0x1a2): undefined reference to `cudaGraphDebugDotPrint'"

- code: nvcc-rejects-abseil
  summary: The nvcc of CUDA 11 cannot compile the Abseil of this release.
  explanation: It garbles a template in str_format, which the GPU kernels include from 2.16.
  source: [tensorflow/tensorflow#63356, openxla/xla#6710]
  when: {tensorflow: ">=2.16", product: [wheel, c, c++], nvcc: "11"}
  cure:
    advice:
      - Use CUDA 12, or set `cuda.clang` to true so that Clang compiles the kernels.
  log:
    - pattern: 'str_format/bind\.h:.*error: parse error in template argument list'
      example: "external/com_google_absl/absl/strings/internal/str_format/bind.h:172:1: error: parse error in template argument list"

- code: nvcc-rejects-neon
  summary: The Abseil of this release turns on NEON code for Arm, which nvcc cannot compile.
  source:
    - tensorflow/tensorflow#62490
    - the patches of Spack and conda-forge for 2.16.1 and 2.17
  when:
    tensorflow: ">=2.16,<=2.17"
    product: [wheel, c, c++]
    arch: aarch64
    gpu_compiler: nvcc
    unless: {file: {path: third_party/absl/workspace.bzl, has: patch_file}}
  cure:
    advice:
      - Give third_party/absl/workspace.bzl a patch_file that leaves ABSL_INTERNAL_HAVE_ARM_NEON
        undefined in absl/base/config.h where __CUDACC__ is defined. Release 2.19 has one.
      - Or set `cuda.clang` to true.

- code: nccl-rule-outdated
  summary: The rule that builds the bundled NCCL fails with this CUDA.
  explanation: Up to 2.1 it gives fatbinary the option --bin2c-path, which CUDA 10.2 removed. In 2.5,
    a step that only CUDA 11.3 and later take has two names swapped.
  source:
    - third_party/nccl/build_defs.bzl.tpl of each tag from 1.14.0 to 2.6.0
    - EasyBuild's patch for CUDA 11.3 on 2.5.0
  when:
    system: linux
    product: [wheel, c, c++]
    any:
      - tensorflow: ">=1.14,<=2.1"
        cuda: "10.2"
        unless: {file: {path: third_party/nccl/build_defs.bzl.tpl, lacks: 'bin2c\.dirname,'}}
      - tensorflow: "2.5"
        cuda: ">=11.3,<12"
        unless: {file: {path: third_party/nccl/build_defs.bzl.tpl, lacks: 'output\.append\(outputs'}}
    unless: {option: 'no_nccl_support=true|TF_NCCL_VERSION=\d'}
  cure:
    settings: {configs+: [nonccl]}
    advice:
      - Add nonccl to `configs` if you use one GPU, or name an installed NCCL in `cuda.nccl_version`.
      - text: Or delete the line with --bin2c-path from third_party/nccl/build_defs.bzl.tpl.
        when: {tensorflow: "<=2.1"}
      - text: Or, in third_party/nccl/build_defs.bzl.tpl of 2.5, change `output.append(outputs)` to
          `outputs.append(output)`.
        when: {tensorflow: "2.5"}
  log:
    - cues: -bin2c-path
      pattern: fatal
      example: "fatbinary fatal   : Unknown option '-bin2c-path'"

- code: gpu-too-old-for-release
  summary: This release cannot be compiled for GPUs below capability 6.0.
  explanation: XLA's kernels include the header cuda/atomic, which refuses them.
  source: all_reduce_kernel_cuda.cc in the trees of 2.21 and 2.22, and the published wheel of 2.20.0
  when:
    tensorflow: ">=2.20"
    product: [wheel, c, c++]
    capability: "<6.0"
    unless:
      file:
        - {path: third_party/xla/xla/stream_executor/cuda/BUILD, lacks: all_reduce_kernel_cuda}
        - {path: third_party/xla/xla/stream_executor/cuda/all_reduce_kernel_cuda.cc, lacks: cuda/atomic}
  cure:
    advice:
      - For a Maxwell GPU, build TensorFlow 2.19. Otherwise take those out of `cuda.capabilities`.
  log:
    - cues: CUDA atomics are only supported for sm_60
      example: 'cuda/std/atomic:12:4: error: "CUDA atomics are only supported for sm_60 and up on *nix and sm_70 and up on Windows."'
