# Versions of CUDA, cuDNN, TensorRT and NCCL, and GPUs, that a release cannot take

- code: hermetic-cuda-version-unsupported
  summary: The tree cannot download that CUDA or cuDNN version.
  headline: the tree cannot download {component} {version}
  explanation: Bazel looks the version up as text in a table of downloads, so 12.9 does not find
    12.9.1.
  source: JuliaPackaging/Yggdrasil#10292
  check: doctor.cuda
  cure:
    advice:
      - Set `{setting}` to one of {supported}.
      - Or use an installed copy, through `cuda.path` or `cuda.cudnn_path`.
  details:
    - versions are\s+\[(?P<supported>[\d\"., ]+)\]
    - JSON URL for \w+ version=(?P<version>[\w.]*\w)
  log:
    - cues: supported CUDA versions are
      facts: {component: CUDA, setting: cuda.version}
      example:
        log: 'Error in fail: The supported CUDA versions are ["12.5.1"]. Or add JSON URL for CUDA version=12.5.'
        says: '`cuda.version` to one of "12.5.1"'
    - cues: supported CUDNN versions are
      facts: {component: cuDNN, setting: cuda.cudnn_version}
      example:
        log: 'Error in fail: The supported CUDNN versions are ["9.3.0"].'
        says: "`cuda.cudnn_version` to one"
    - cues: Please provide a supported version in
      pattern: HERMETIC_(?P<component>[A-Z]+)_VERSION
      example:
        log: Please provide a supported version in HERMETIC_NVSHMEM_VERSION
        says: cuda.path

- code: unsupported-gpu-architecture
  summary: The CUDA compiler does not know a capability.
  headline: the CUDA compiler does not know the capability {capability}
  explanation: Each CUDA toolkit, and each Clang, knows only the GPUs of its time, and toolkits drop
    old ones.
  source: wutzebaer/tensorflow-5090#4
  check: knowledge.cuda_solver
  cure:
    advice:
      - Write {misspelt} in a form such as 8.6, sm_86 or compute_86.
      - The versions of CUDA that know it are {toolkits}.
      - Take {capability} out of `cuda.capabilities`, or move to a toolkit and compiler that know it. A
        newer GPU can run the PTX of an older compute_NN.
      - text: Clang itself must know the GPU too. Use a newer Clang, or set `cuda.clang` to false, so that
          nvcc compiles the CUDA code.
        matching: clang.*unsupported CUDA gpu
      - If you did not choose it, run `tfcfg write`, which trims the tree's defaults.
  log:
    - cues: [gpu architecture, GPU architecture]
      pattern: '[Uu]nsupported .{0,9} architecture:? \W{0,2}(?P<capability>(?:sm|compute)_\w*)'
      examples:
        - log: "nvcc fatal   : Unsupported gpu architecture 'compute_30'"
          says: compute_30
        - log: "nvcc fatal   : Unsupported gpu architecture 'compute_120'"
          says: 12.8 and later
    - cues: is not defined for option
      pattern: (?P<capability>(?:sm|compute)_\w*).*gpu-
      example:
        log: "ptxas fatal   : Value 'sm_89' is not defined for option 'gpu-name'"
        says: sm_89
    - cues: [Unsupported .target, Unknown arch name]
      pattern: (?P<capability>(?:sm|compute)_\w*)
      example:
        log: "ptxas a.ptx, line 6; fatal : Unsupported .target 'sm_120'"
        says: sm_120
    - cues: "Invalid compute capability:"
      pattern: 'capability: (?P<capability>(?P<misspelt>[\w.]+))'
      example:
        log: "Cuda Configuration Error: Invalid compute capability: 86"
        says: sm_86
    - cues: GPU arch
      pattern: arch (?P<capability>(?:sm|compute)_\w*) (?:is supported by|requires) CUDA
      example:
        log: "clang: error: GPU arch sm_35 is supported by CUDA versions between 7.0 and 11.8"
        says: sm_35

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
  formerly: nvcc-lacks-standard
  summary: This CUDA is older than the release needs.
  explanation: The nvcc of CUDA 10.1 cannot compile the Abseil of 2.7. From 2.10 the sources are
    C++17, which nvcc knows from CUDA 11.
  source: [tensorflow/tensorflow#54498, tensorflow/tensorflow#56362, the C++ standard in the .bazelrc of each tag]
  when:
    product: [wheel, c, c++]
    any:
      - {tensorflow: ">=2.7", nvcc: "<=10.1"}
      - {tensorflow: ">=2.10", nvcc: "<11"}
  cure:
    advice:
      - Install the CUDA that the release was tested with, and name it in `cuda.version`. From 2.10
        that is CUDA 11 or later.
      - For CUDA 10, build a release before 2.10, and for 10.1 one before 2.7.
  log:
    - cues: is not defined for option
      pattern: Value 'c\+\+\d\w' is not defined for option 'std'
      example: "nvcc fatal   : Value 'c++17' is not defined for option 'std'"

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

- code: sources-predate-cuda-12-8
  summary: This tree's GPU kernels do not compile with CUDA 12.8 or later.
  explanation: tensorflow/core/kernels/gpu_prim.h specialises a function of the CUB library, whose
    parameter became const in CUDA 12.8.
  source:
    - cub/thread/thread_load.cuh of CUDA 12.6 and 12.8
    - conda-forge's patch "Support cuda 12.8" for 2.19.1
    - gpu_prim.h in the wheel of 2.20.0, which has the change
  when:
    tensorflow: "<=2.20"
    cuda: ">=12.8"
    any:
      - tensorflow: "<=2.19"
      - file: {path: tensorflow/core/kernels/gpu_prim.h, has: ThreadLoadVolatilePointer<Eigen::half>}
    unless:
      file:
        path: tensorflow/core/kernels/gpu_prim.h
        lacks: ThreadLoadVolatilePointer<Eigen::half>\(\s*Eigen::half
  cure:
    advice:
      - Use a CUDA before 12.8, or TensorFlow 2.20.0 or later.
      - Or, in that file, turn each `ThreadLoadVolatilePointer<...>` into a plain overload, by
        removing its `template <>` and its type in angle brackets.
  log:
    - pattern: error.*ThreadLoadVolatile
      example: 'gpu_prim.h(48): error: no instance of overloaded function "cub::ThreadLoadVolatilePointer" matches the specified type'

- code: sources-predate-cuda-12-9
  summary: This tree's GPU kernels do not compile with CUDA 12.9.
  explanation: gpu_prim.h specialises ThreadStoreVolatilePtr of the CUB library, which CUDA 12.9 changed.
  source: [tensorflow/tensorflow#99364, the headers of CUDA 12.9, gpu_prim.h in the wheel of 2.21.0]
  when:
    cuda: "12.9"
    any:
      - tensorflow: "<=2.20"
      - file: {path: tensorflow/core/kernels/gpu_prim.h, has: ThreadStoreVolatilePtr<Eigen::half>}
    unless:
      file: {path: tensorflow/core/kernels/gpu_prim.h, lacks: ThreadStoreVolatilePtr<Eigen::half>}
  cure:
    advice:
      - In each gpu_prim.h that fails, make those functions plain overloads, by deleting `template <>`
        and the type in angle brackets after their names. Release 2.21.0 no longer has the fault.
      - Or set `cuda.version` to an older CUDA.
  log:
    - pattern: error.*ThreadStoreVolatile
      example: 'gpu_prim.h(40): error: no instance of overloaded function "cub::ThreadStoreVolatilePtr" matches the specified type'

- code: cuda-shared-memory-alignment
  summary: This nvcc rejects kernels that align their shared memory in two ways.
  explanation: The concat and split kernels declare one array once for each type, and nvcc 12.9 no
    longer lets the alignments differ.
  source: tensorflow/tensorflow#99364
  when:
    product: [wheel, c, c++]
    nvcc: ">=12.9"
    any:
      - tensorflow: "<=2.20"
      - file: {path: tensorflow/core/kernels/concat_lib_gpu_impl.cu.cc, has: 'MEM_DECL\(sizeof'}
    unless: {file: {path: tensorflow/core/kernels/concat_lib_gpu_impl.cu.cc, lacks: 'MEM_DECL\(sizeof'}}
  cure:
    advice:
      - Give GPU_DYNAMIC_SHARED_MEM_DECL the same alignment for every type, such as 16 in place of
        sizeof(T), in the file that fails. Release 2.22 no longer has the fault.
      - Or set `cuda.version` to 12.8 or older.
  log:
    - pattern: specified alignment \(\d+\) is different from alignment
      example: "concat_lib_gpu_impl.cu.cc(73): error: specified alignment (4) is different from alignment (8) specified on a previous declaration"

- code: sources-predate-cuda-13
  summary: This tree's GPU kernels do not compile with CUDA 13.
  explanation: tensorflow/core/kernels/gpu_prim.h uses cub::Int2Type, which CUDA 13 removed.
  source:
    - the headers of CUDA 13.0
    - gpu_prim.h in the wheel of 2.21.0, and the guard that 2.22 puts around that code
  when:
    tensorflow: "<=2.21"
    cuda: ">=13"
    unless:
      - file: {path: tensorflow/core/kernels/gpu_prim.h, has: CCCL_VERSION}
      - file: {path: tensorflow/core/kernels/gpu_prim.h, lacks: Int2Type}
  cure:
    advice:
      - Use CUDA 12, or TensorFlow 2.22 or later.
  log:
    - pattern: gpu_prim\.h.*error.*Int2Type|error.*cub.*Int2Type
      example: 'gpu_prim.h(41): error: namespace "cub" has no member "Int2Type"'

- code: cub-versions-mixed
  summary: A bundled CUB meets the Thrust of a CUDA that has its own.
  explanation: CUDA has come with CUB since 11.0, and the two must be of the same version.
  source: [tensorflow/addons#2828, NVIDIA/cub#600]
  cure:
    advice:
      - Take cub_archive out of the failing rule's `deps`, so that the toolkit's CUB is used, or build a
        release that is made for this CUDA.
      - line: build --copt=-DTHRUST_IGNORE_CUB_VERSION_CHECK
        text: To try the mixture anyway, add {line} to `extra_lines`.
  log:
    - pattern: version of CUB in your include path|THRUST_IGNORE_CUB_VERSION_CHECK
      example: "thrust/system/cuda/config.h:79:2: error: #error The version of CUB in your include path is not compatible with this release of Thrust."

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
    unless: [{option: '-Wno-(error=)?switch'}, {file: {path: .bazelrc, lacks: Werror=switch}}]
  cure:
    options: [--cxxopt=-Wno-error=switch]
    advice:
      - Or use cuDNN 8.6. Release 2.14 has a newer cudnn-frontend.
  log:
    - pattern: enumeration value \W?CUDNN_\w+\W? not handled in switch
      example: "cudnn_frontend_Operation.h:413:16: error: enumeration value 'CUDNN_POINTWISE_RECIPROCAL' not handled in switch [-Werror=switch]"

- code: cudnn-does-not-fit
  summary: This cuDNN is not made for this CUDA, or for a GPU.
  source:
    - NVIDIA's packages nvidia-cudnn-cu11, -cu12 and -cu13
    - the support matrices of cuDNN, and immich-app/immich#23110
  check: knowledge.cuda_solver
  cure:
    advice:
      - The versions of cuDNN for that CUDA are {cudnns_for_cuda}.
      - The build would succeed, but convolutions would {outcome} there.
      - The versions of cuDNN for that GPU are {cudnns_for_gpu}.

- code: tensorrt-too-new
  summary: This TensorRT is too new for TensorFlow.
  explanation: The tree copies a fixed list of TensorRT 8's headers, and NvUtils.h is gone from
    version 9. Releases before 2.7 need TensorRT 7.
  source: [tensorflow/tensorflow#68360, tensorflow/tensorflow#49150]
  replaces: cuda-component-not-found
  when:
    product: [wheel, c, c++]
    any:
      - {tensorflow: "<=2.5", tensorrt: ">=8"}
      - tensorflow: "<=2.19"
        tensorrt: ">=10"
        unless: {file: {path: third_party/tensorrt/tensorrt_configure.bzl, lacks: NvUtils}}
  cure:
    settings: {cuda.tensorrt: false}
    advice:
      - Turn `cuda.tensorrt` off (TF_NEED_TENSORRT=0), or name an older one in `cuda.tensorrt_path`.
        That is TensorRT 8.6, or 7 for a release before 2.7.
  log:
    - cues: ["cannot stat", "No such file", "file not found", "missing input file"]
      pattern: NvUtils\.h
      example: "cp: cannot stat '/usr/include/x86_64-linux-gnu/NvUtils.h': No such file or directory"
    - pattern: error. (?:looser (?:exception|throw) specifi|exception specification of overriding).*(?:nvinfer1|tensorrt::)
      example: "convert_nodes.cc:3:1: error: looser exception specification on overriding virtual function 'virtual void tensorflow::tensorrt::Logger::log(nvinfer1::ILogger::Severity, const char*)'"
    - pattern: error. +overriding \Wvirtual \w+ nvinfer1::.*noexcept
      example: "NvInferRuntimeCommon.h:1222:18: error: overriding 'virtual void nvinfer1::ILogger::log(nvinfer1::ILogger::Severity, const AsciiChar*) noexcept'"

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

- code: cub-rule-names-missing-repository
  summary: With CUDA 10, the rule for CUB names a repository that does not exist.
  explanation: CUDA 11 has CUB itself, so the rule that downloads it went untested in 2.5 and 2.6.
  source: [tensorflow/tensorflow#48310, EasyBuild's patches for 2.5.0, third_party/cub.BUILD of each tag]
  when:
    tensorflow: ">=2.5,<=2.6"
    product: [wheel, c, c++]
    cuda: "<11"
    unless: {file: {path: third_party/cub.BUILD, lacks: '"@local_cuda//'}}
  cure:
    advice:
      - In third_party/cub.BUILD, make the dependency `@local_config_cuda//cuda:cuda_headers`. Or use CUDA 11.

- code: nvcc-rejects-cord
  summary: The nvcc of CUDA 10 cannot compile Abseil's Cord.
  source:
    - tensorflow/tensorflow#48468
    - tensorflow/tensorflow#48588
    - EasyBuild's patches for 2.5.0
    - google-research/deeplab2#30
  when:
    tensorflow: "==2.5"
    product: [wheel, c, c++]
    nvcc: "<11"
    unless: {file: {path: tensorflow/core/platform/default/cord.h, has: __CUDACC__}}
  cure:
    advice:
      - Use CUDA 11. Or put the contents of tensorflow/core/platform/default/cord.h under `#if !defined(__CUDACC__)`,
        as 2.6 does. For an op of your own, that file is in the installed wheel.
  log:
    - pattern: absl/(?:strings/cord|functional/function_ref)\.h.*error. parameter packs not expanded
      example: "include/absl/functional/function_ref.h:100:29: error: parameter packs not expanded with ‘...’:"
