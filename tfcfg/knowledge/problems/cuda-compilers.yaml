# nvcc and Clang as compilers of CUDA code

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

- code: clang-given-nvcc-flags
  summary: Clang is given options that are meant for nvcc.
  explanation: Only the wrapper around nvcc understands -nvcc_options. The tree wrote its options
    for nvcc, and then selected a toolchain that runs Clang directly.
  source: reproduced with Clang 14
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

- code: nvcc-rejects-float128
  summary: This nvcc does not know the 128-bit floating-point type of POWER.
  explanation: glibc declares functions of that type from 2.26, and CUDA knows it from 11.
  source: EasyBuild's patch for POWER on 2.3.1
  replaces: nvcc-rejects-system-header
  when:
    product: [wheel, c, c++]
    arch: ppc64le
    nvcc: "<11"
    gcc: ">=8"
    glibc: ">=2.26"
    unless: [{option: mno-float128}, {file: {path: tensorflow/tensorflow.bzl, has: mno-float128}}]
  cure:
    advice:
      - Add -nvcc_options=compiler-options=-mno-float128 to the options for CUDA code in
        tensorflow/tensorflow.bzl, or use CUDA 11.
  log:
    - pattern: identifier "__ieee128" is undefined
      example: '/usr/include/bits/floatn.h(79): error: identifier "__ieee128" is undefined'

- code: nvcc-rejects-system-header
  summary: A header of the host compiler is beyond nvcc.
  headline: nvcc cannot read {header}, which belongs to the host compiler or the C library
  explanation: nvcc parses those headers itself, and does not know Arm's vector types or built-in
    functions that are newer than the toolkit.
  source: [tensorflow/tensorflow#58381, abseil/abseil-cpp#1665]
  when: {system: linux, arch: x86_64, product: [wheel, c, c++], gcc: "==5.5", nvcc: "<=9.1"}
  severity: warning
  cure:
    advice:
      - text: The AVX-512 headers of this GCC are beyond this nvcc. Name another GCC that the toolkit supports in
          `compiler.path`, such as 4.9, 5.4 or 6 in place of 5.5.
        matching: /5(?:\.5[\d.]*)?/include/avx512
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

- code: ptxas-older-than-compiler
  summary: The ptxas or nvlink that runs is older than the compiler that wrote its input.
  explanation: Clang and XLA write the PTX of the CUDA that they assume, and an older toolkit, or an older
    ptxas first on PATH, refuses it.
  source: [tensorflow/tensorflow#66716, the messages of XLA's GPU compiler]
  cure:
    advice:
      - Use a newer toolkit, in `cuda.version` or `cuda.path`, and put its bin folder first on PATH.
        For the build, a Clang of the toolkit's time also works.
  log:
    - cues: Unsupported .version
      example: "ptxas a.s, line 5; fatal   : Unsupported .version 8.5; current version is '8.2'"
    - cues: newer than toolkit
      example: "nvlink fatal   : Input file 'functions.cu.o' newer than toolkit (101 vs 100)"
    - cues: XLA requires ptxas version
      in_warning: true
      example: "W op_kernel.cc:1839] OP_REQUIRES failed at xla_ops.cc:580 : INTERNAL: XLA requires ptxas version 11.8 or higher"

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
  formerly: gcc-may-crash-under-nvcc
  severity: warning
  summary: GCC 10.3 crashes on its own header <chrono> under nvcc, unless its distributor has patched it.
  explanation: That is GCC's bug 100102. The build stops at its first GPU kernel.
  source: tensorflow/tensorflow#48890
  when: {system: linux, product: [wheel, c, c++], nvcc: "<=11.3", gcc: "10.3"}
  cure:
    advice:
      - text: Name GCC 9 in `compiler.path`.
        when: {system: linux}
  log:
    - cues: "internal compiler error:"
      pattern: 'c\+\+/[\d.]+/chrono:\d'
      example: "/usr/include/c++/10/chrono:428:27: internal compiler error: Segmentation fault"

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
  source: [tensorflow/tensorflow#22766, AngusG/tensorflow-xnor-bnn#10, tensorflow/tensorflow#27744]
  when:
    tensorflow: ">=1.12,<=1.13"
    mode: dbg
    gpu_compiler: nvcc
    unless: {option: '^--c(?:xx)?opt=-DNDEBUG'}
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

- code: unknown-to-cuda-rules
  summary: The tree's CUDA rules refuse a Clang or a toolkit that they have no entry for.
  source: cuda_redist_versions.bzl of google-ml-infra/rules_ml_toolchain
  check: knowledge.cuda_solver
  cure:
    advice:
      - text: Name one of those, or a GCC, in `compiler.path`.
        unless: cudas
      - They take {cudas}.

- code: cuda-macro-breaks-libstdcxx
  summary: A macro of the GPU toolkit's headers breaks the C++ standard library under this Clang.
  explanation: CUDA and HIP define __noinline__, which libstdc++ uses as an attribute from version 12.
  source: [llvm/llvm-project#57544, tensorflow/tensorflow#58900]
  when:
    system: linux
    product: [wheel, c, c++]
    any:
      - {cuda: "<=12.0", clang: "<=15", libstdcxx: ">=12", gpu_compiler: clang}
      - {rocm: "<=5.4", libstdcxx: ">=12"}
  cure:
    advice:
      - For CUDA, name Clang 17 or later in `compiler.path`, or set `cuda.clang` to false, so that nvcc
        compiles the CUDA code.
      - For ROCm, use a later version, or a system with the libstdc++ of GCC 11.
  log:
    - pattern: use of undeclared identifier 'noinline'
      example: "/usr/include/c++/12/bits/shared_ptr_base.h:196:22: error: use of undeclared identifier 'noinline'; did you mean 'inline'?"

- code: nvcc-host-is-clang
  severity: warning
  summary: nvcc is given Clang as its host compiler, and the toolchain of this release is written for GCC.
  source: [tensorflow/tensorflow#36213, third_party/gpus/cuda_configure.bzl of 2.15.0]
  when: {tensorflow: "<=2.15", system: linux, gpu_compiler: nvcc, compiler: clang}
  cure:
    advice:
      - Name a GCC in `cuda.host_compiler` (GCC_HOST_COMPILER_PATH), or turn `cuda.clang` on.
