# CUDA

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

- code: cuda-host-compiler-too-new
  summary: This nvcc does not accept this version of the host compiler.
  headline: the host compiler is too new for this nvcc, which accepts {compiler} up to {newest}
  explanation: Each CUDA toolkit refuses compilers that came out after it, and very old ones.
  source: FloopCZ/tensorflow_cc#47
  check: [cmake.cuda, knowledge.cuda_solver]
  cure:
    advice:
      - text: This toolkit takes Visual Studio {oldest} to {latest}, and only the updates that it
          knows. Select such a toolset with BAZEL_VC and BAZEL_VC_FULL_VERSION.
        around: 'versions between (?P<oldest>\d{4}) and (?P<latest>\d{4})'
      - text: This toolkit needs a Clang below {limit}. Name one in `cuda.host_compiler`.
        around: 'clang version must be less than (?P<limit>\d+)'
      - Set `compiler.path` to {compiler} {newest} or older.
      - A newer toolkit in `cuda.version` accepts newer compilers.
      - text: With `cuda.clang` set to true, nvcc's limits do not apply.
        when: {system: [linux, macos]}
  details:
    - gcc versions later than (?P<newest>[\d.]*\d)
  log:
    - cues: GNU version
      pattern: "[Uu]nsupported GNU"
      facts: {compiler: GCC}
      in_warning: true
      example:
        log: "host_config.h:1:2: error: #error -- unsupported GNU version! gcc versions later than 12 are not supported!"
        says: GCC 12 or older
    - cues:
        - unsupported clang version!
        - unsupported Microsoft Visual Studio version!
        - cannot find a supported version of
      example:
        log: "host_config.h(1): fatal error C1189: #error: -- unsupported Microsoft Visual Studio version!"
        says: cuda.version
    - cues: of the host compiler
      pattern: nvcc fatal.*is not supported
      example:
        log: "nvcc fatal : The version ('9') of the host compiler ('clang') is not supported"
        says: cuda.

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
  source: {use: unrecorded}
  replaces: [import-from-source-tree]
  check: [cmake.cuda, doctor.cmake]
  cure:
    advice:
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

- code: clang-given-nvcc-flags
  summary: Clang is given options that are meant for nvcc.
  explanation: Only the wrapper around nvcc understands -nvcc_options. The tree wrote its options
    for nvcc, and then selected a toolchain that runs Clang directly.
  source: {use: unrecorded}
  replaces: [compiler-flag-rejected]
  cure:
    advice:
      - text: From 2.18, run `tfcfg write`, where the fix `cuda-toolchain` makes the toolchain run nvcc.
        when: {tensorflow: ">=2.18"}
        settings: {fixes+: [cuda-toolchain]}
      - text: With `cuda.clang` set to true, the tree writes its options for Clang.
        settings: {cuda.clang: "true"}
  log:
    - cues: unknown argument
      pattern: argument:? '-nvcc_options
      example:
        log: "clang: error: unknown argument: '-nvcc_options=ftz=true'"
        says: cuda.clang

- code: cuda-too-new-for-clang
  summary: This Clang cannot compile with this CUDA toolkit.
  explanation: Clang's own CUDA headers reach into the toolkit's, so each Clang works only with the
    toolkits of its time. Clang 21 still needs a file that is gone from CUDA 13.
  source: [bazel-contrib/rules_cuda#480, a run of Clang 18 with CUDA 13]
  check: knowledge.cuda_solver
  cure:
    advice:
      - text: Set `cuda.clang` to false, so that nvcc compiles the CUDA code.
        settings: {cuda.clang: "false"}
      - Or use a newer Clang, or an older toolkit in `cuda.version`, such as a CUDA 12.
      - If the error is about the C++ library and not about CUDA, the installed GCC's headers are
        too new for this Clang. Use a newer Clang.
  log:
    - cues: file not found
      pattern: texture_fetch_functions\.h
      example:
        log: "wrapper.h:3:1: fatal error: 'texture_fetch_functions.h' file not found"
        says: CUDA 12
    - cues: fatbinary fatal
      pattern: Unknown option '-+image
      example:
        log: "fatbinary fatal   : Unknown option '-image'"
        says: newer Clang
    - pattern: '__clang_cuda_\w+\.h:\d+:\d+: (?:fatal )?error(?!.*file not found)'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          /llvm/__clang_cuda_texture_intrinsics.h:6:1: error: no template named 'texture'
        says: nvcc

- code: nvcc-rejects-system-header
  summary: A header of the host compiler is beyond nvcc.
  headline: nvcc cannot read {header}, which belongs to the host compiler or the C library
  explanation: nvcc parses those headers itself, and does not know Arm's vector types or built-in
    functions that are newer than the toolkit.
  source: [tensorflow/tensorflow#58381, abseil/abseil-cpp#1665]
  cure:
    advice:
      - text: >-
          Keep that header from nvcc, by putting its #include under `#ifndef __CUDACC__`. In 2.16 and 2.17
          Abseil includes it, where ABSL_INTERNAL_HAVE_ARM_NEON is defined in absl/base/config.h.
        matching: arm_neon\.h
      - Set `cuda.clang` to true, so that Clang compiles the CUDA code without nvcc.
      - Otherwise bring the two closer in age, through `cuda.version` or `compiler.path`.
  log:
    - pattern: \b(?P<header>arm_\w+\.h|\w+intrin\.h|math-vector\.h|floatn[\w-]*\.h|mathcalls\.h)\(\d+\):\s+error
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          /usr/include/arm_neon.h(40): error: identifier "__Int8x8_t" is undefined
        says: arm_neon.h
    - pattern: identifier "(?:__Int8x8_t|__builtin_(?:ia32|aarch64|neon)_\w+|_Float32)" is undef
      example:
        log: 'error: identifier "_Float32" is undefined'
        says: cuda.clang

- code: gpu-not-configured
  summary: The build asks for a GPU platform that is not configured.
  headline: the build asks for --config={platform}, but the tree is not configured for it
  explanation: The config selects the toolchain, but the variables that set that toolchain up do not
    reach the repository rules.
  source: {use: unrecorded}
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

- code: glibc-too-new-for-cuda
  summary: CUDA's headers and this glibc declare the same mathematical functions differently.
  explanation: glibc 2.41 added sinpi and cospi, which CUDA up to 12.9 declares without noexcept.
    Another version of GCC makes no difference.
  source: [NVIDIA/cuda-samples#378, JustVugg/colibri#630]
  replaces: nvcc-rejects-system-header
  when:  # Distributions patch an installed toolkit, so this is only about one that Bazel downloads.
    tensorflow: ">=2.18"
    product: [wheel, c, c++]
    nvcc: "<=12.9"
    glibc: ">=2.41"
    unless: {option: LOCAL_CUDA_PATH=.}
  cure:
    advice:
      - Add noexcept(true) to the declarations that the errors name, in the toolkit's
        crt/math_functions.h.
      - Or build in a container with an older glibc, or with a CUDA 13 if the release supports it.
  log:
    - pattern: 'mathcalls\.h\S+\s+error: exception\b'
      example: '/usr/include/bits/mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi"'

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
      - Turn `cuda.tensorrt` off (TF_NEED_TENSORRT=0), or name a TensorRT 8.6 in `cuda.tensorrt_path`.
  log:
    - cues: ["cannot stat", "No such file", "file not found", "missing input file"]
      pattern: NvUtils\.h
      example: "cp: cannot stat '/usr/include/x86_64-linux-gnu/NvUtils.h': No such file or directory"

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

- code: ptxas-older-than-compiler
  summary: The ptxas or nvlink that runs is older than the compiler that wrote its input.
  explanation: Clang and XLA write the PTX of the CUDA that they assume, and an older toolkit, or an older
    ptxas first on PATH, refuses it.
  source: {use: unrecorded}
  cure:
    advice:
      - Use a newer toolkit, in `cuda.version` or `cuda.path`, and put its bin folder first on PATH.
        For the build, a Clang of the toolkit's time also works.
  log:
    - cues: Unsupported .version
      example: "ptxas a.s, line 5; fatal   : Unsupported .version 8.5; current version is '8.2'"
    - cues: newer than toolkit
      example: "nvlink fatal   : Input file 'functions.cu.o' newer than toolkit (101 vs 100)"
