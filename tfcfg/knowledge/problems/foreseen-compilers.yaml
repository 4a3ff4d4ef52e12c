# Sources that were written for another compiler or processor
# "Reproduced" means with the pinned source, or with the same construct in a few lines.

- code: missing-limits-include
  summary: The bundled Abseil and ruy rely on an older standard library for std::numeric_limits.
  explanation: They never include <limits>, which other headers brought along before GCC 11.
  source:
    - Yocto's meta-tensorflow, its patches for GCC 11 on 2.4.0
    - reproduced with GCC 12 on the pinned Abseil of 1.12 to 2.4, and the pinned ruy of 2.3 to 2.5
  when:
    tensorflow: "<=2.5"
    system: linux
    libstdcxx: ">=11"
    unless: {option: "-include.?limits"}
  cure:
    options: [--cxxopt=-include, --cxxopt=limits, --host_cxxopt=-include, --host_cxxopt=limits]
    advice:
      - Release 2.6 has the missing lines.
  log:
    - pattern: '(?:graphcycles|block_map)\.cc:.*error: .*numeric_limits'
      example: "external/ruy/ruy/block_map.cc:375:25: error: 'numeric_limits' is not a member of 'std'"

- code: upb-truncation-warning
  summary: This GCC warns about the bundled upb library, which turns warnings into errors.
  explanation: From version 10, GCC objects to a call of strncpy in upb.c. Later releases silence
    the warnings of the build's own tools.
  source: [tensorflow/tensorflow#39470, "nixpkgs, which passes -Wno-stringop-truncation"]
  when:
    tensorflow: ">=2.2,<=2.3"
    gcc: ">=10"
    unless: {option: "^--host_copt=(-w|-Wno-(error=)?stringop-truncation)$"}
  cure:
    options: [--copt=-Wno-stringop-truncation, --host_copt=-Wno-stringop-truncation]
  log:
    - cues: -Werror=stringop-truncation
      near: upb
      example: |-
        inlined from 'upb_status_seterrmsg' at external/upb/upb/upb.c:40:3:
        string_fortified.h:106:10: error: '__builtin_strncpy' specified bound 127 equals destination size [-Werror=stringop-truncation]

- code: gcc-too-old-for-release
  summary: This GCC is too old for the sources of this release.
  explanation: Functions return a std::unique_ptr as a StatusOr, and GCC 7 tries to copy it where
    later versions move it. The build stops late, in MLIR's quantisation code.
  source:
    - tensorflow/tensorflow#58953
    - Yocto's meta-tensorflow, its patch for GCC 7.5 on 2.12.0
    - reproduced with GCC 7.5 on the pinned Abseil
  when: {tensorflow: ">=2.11", product: [wheel, c, c++], gcc: "<8"}
  cure:
    advice:
      - Name GCC 9 or later in `compiler.path`.
      - use: tested-compiler
  log:
    - pattern: 'could not convert \S+ from \W?std::unique_ptr<.* to \W?(?:absl::\w+::|tsl::|xla::)StatusOr'
      example: "mlir_dump.cc:93:10: error: could not convert 'dump_file' from 'std::unique_ptr<llvm::raw_fd_ostream>' to 'absl::lts_20220623::StatusOr<std::unique_ptr<llvm::raw_fd_ostream> >'"

- code: gcc-ambiguous-constructor
  summary: GCC rejects a constructor in the converter of this release, which only Clang accepts.
  explanation: DefaultQuantParamsPass inherits a constructor that takes its options by value, and
    declares another that takes them by reference.
  source:
    - the patches of Spack, conda-forge and Yocto for 2.19, which cite tensorflow/tensorflow#84977
    - reproduced with GCC 7, 12, 13 and 15
  when:
    product: wheel
    compiler: gcc
    any:
      - tensorflow: "2.19"
      - tensorflow: "2.20"  # Only early snapshots.
        file:
          path: tensorflow/compiler/mlir/lite/transforms/default_quant_params.cc
          has: (?s)using DefaultQuantParamsPassBase::.*make_unique<DefaultQuantParamsPass>\(options\)
    unless:
      file:
        path: tensorflow/compiler/mlir/lite/transforms/default_quant_params.cc
        lacks: (?s)using DefaultQuantParamsPassBase::.*make_unique<DefaultQuantParamsPass>\(options\)
  cure:
    advice:
      - In tensorflow/compiler/mlir/lite/transforms/default_quant_params.cc, replace the line
        `using DefaultQuantParamsPassBase::DefaultQuantParamsPassBase;` by
        `DefaultQuantParamsPass() = default;`. Release 2.20 has such a change.
      - Or name Clang in `compiler.path`.
  log:
    - pattern: call of overloaded \W?DefaultQuantParamsPass\(
      example: "unique_ptr.h:1070:30: error: call of overloaded 'DefaultQuantParamsPass(const mlir::TFL::DefaultQuantParamsPassOptions&)' is ambiguous"

- code: gcc-rejects-ducc
  summary: This GCC rejects the bundled DUCC library for Fourier transforms.
  explanation: Its class vmav inherits one operator() and declares another, between which GCC 15
    no longer chooses.
  source:
    - the patches of Yocto and conda-forge for 2.19
    - reproduced with GCC 15 on the pinned DUCC, which GCC 13 accepts
  when:
    tensorflow: ">=2.17,<=2.22"
    product: [wheel, c, c++]
    gcc: ">=15"
    unless:
      file:
        - {path: third_party/ducc/workspace.bzl, has: patch_file}
        - {path: third_party/xla/third_party/ducc/workspace.bzl, has: patch_file}
        - {path: third_party/xla/third_party/ducc/workspace.bzl, lacks: aa46a4c21e44}
  cure:
    advice:
      - Name Clang, or GCC 13, in `compiler.path`.
      - Or give the ducc archive a patch_file that deletes `using parent::operator();` from the
        class vmav in src/ducc0/infra/mav.h.
  log:
    - pattern: call of \W?\(ducc0::.*is ambiguous
      example: "external/ducc/src/ducc0/fft/fftnd_impl.h:1393:20: error: call of '(ducc0::detail_mav::vmav<std::complex<float>, 2>) (long unsigned int&, size_t&)' is ambiguous"

- code: toco-unused-result
  summary: This standard library makes an error of an unused result in the old Lite converter.
  explanation: The headers of GCC 15 mark the sum of an iterator as a result that must be used, and
    the tree builds with -Werror=unused-result.
  source: [the patches of Yocto and conda-forge for 2.19, reproduced with the headers of GCC 15]
  when:
    tensorflow: ">=2.11"
    product: wheel
    option: ^--copt=-Werror=unused-result$
    libstdcxx: ">=15"
    unless:
      - option: -Wno-(error=)?unused-result
      - file:
          path: tensorflow/lite/toco/graph_transformations/resolve_tensorflow_matmul.cc
          lacks: fc_op\) \+ 1
  cure:
    options: ["--per_file_copt=resolve_tensorflow_matmul@-Wno-unused-result"]
  log:
    - pattern: 'resolve_tensorflow_matmul\.cc:.*error: ignoring return value'
      example: "tensorflow/lite/toco/graph_transformations/resolve_tensorflow_matmul.cc:177:48: error: ignoring return value of 'constexpr __gnu_cxx::__normal_iterator<_Iterator, _Container> operator+(difference_type) const', declared with attribute 'nodiscard' [-Werror=unused-result]"

- code: boringssl-drops-const
  summary: The bundled BoringSSL does not compile with this C library's memchr.
  explanation: From glibc 2.43, memchr returns a pointer to const when it is given one. BoringSSL
    drops that qualifier, and turns warnings into errors.
  source: Yocto's meta-tensorflow, its patch of March 2026 for 2.21.0
  when:
    tensorflow: ">=2.11,<=2.22"
    system: linux
    product: [wheel, c, c++]
    glibc: ">=2.43"
    unless: [{system_lib: boringssl}, {option: "^--copt=-w$|discard(ed|s)-qualifiers"}]
  cure:
    options: ["--per_file_copt=external/boringssl/@-Wno-error"]
  log:
    - pattern: 'boringssl/.*internal\.h:.*error: .*discards (?:\W?const\W? )?qualifier'
      example: "external/boringssl/src/crypto/fipsmodule/../internal.h:857:10: error: returning 'const void *' from a function with result type 'void *' discards qualifiers [-Werror,-Wincompatible-pointer-types-discards-qualifiers]"

- code: clang-rejects-highway
  summary: This Clang is too new for the bundled Highway library.
  explanation: Clang 22 changed the attributes that select AVX10, which Highway puts on its kernels.
  source: Yocto's meta-tensorflow, its patch for Clang 22 on 2.21.0
  when:
    tensorflow: ">=2.21,<=2.22"
    product: wheel
    arch: x86_64
    clang: ">=22"
    file: {path: third_party/com_google_highway/workspace.bzl, has: highway-1\.3\.0, lacks: (?i)clang|avx10}
  cure:
    advice:
      - Name Clang 21 or older in `compiler.path`.
      - Or add Highway's commits bd28820d, 16bbb825 and 4201022d to the patches in
        third_party/com_google_highway/workspace.bzl.

- code: eigen-avx512-half
  summary: The bundled Eigen does not compile with the half-precision instructions of AVX-512.
  explanation: Flags such as -march=native on a Sapphire Rapids turn on code in Eigen that lacks some
    conversions, and has others that GCC 13 refuses. The rest of AVX-512 is not affected.
  source:
    - EasyBuild's patches for 2.15.1 and 2.18.1, which cite Eigen's issues 2829 and 2835
    - reproduced with GCC 13 on the pinned Eigen of 2.11 to 2.19
  when:
    any:
      - {tensorflow: ">=2.11,<=2.19", gcc: ">=13", cpu_feature: avx512fp16}
      - {tensorflow: ">=2.15,<=2.18", gcc: "12", cpu_feature: avx512fp16}
      - {tensorflow: ">=2.15,<=2.18", clang: ">=14", cpu_feature: avx512fp16}
    unless: {file: {path: third_party/eigen3/workspace.bzl, has: (?i)avx512}}
  cure:
    options: [--cxxopt=-mno-avx512fp16, --host_cxxopt=-mno-avx512fp16]
    advice:
      - Or leave AVX-512 out of `cpu.opt_flags`. The Eigen of release 2.20 has the repairs.
  log:
    - pattern: invalid \W?static_cast\W? from type \W?const Eigen::(?:half\W? to type \W?_Float16|internal::eigen_packet_wrapper<__vector\(4\) long long)
      examples:
        - "external/eigen_archive/Eigen/src/Core/arch/AVX512/PacketMathFP16.h:115:25: error: invalid 'static_cast' from type 'const Eigen::half' to type '_Float16'"
        - "external/eigen_archive/Eigen/src/Core/MathFunctions.h:429:12: error: invalid 'static_cast' from type 'const Eigen::internal::eigen_packet_wrapper<__vector(4) long long int, 1>' to type '__vector(16) float'"

- code: avx512-quantised-results
  severity: warning
  summary: The quantised operations of this release are reported to give wrong values with AVX-512.
  explanation: The fault is in the tree's own fixed-point extension of Eigen. Operations on floats,
    and TensorFlow Lite, do not use it.
  source: [tensorflow/tensorflow#49944, EasyBuild's patches for every release from 2.5.0 to 2.18.1]
  when:
    tensorflow: ">=2.5,<=2.18"
    product: [wheel, c, c++]
    cpu_feature: [avx512dq, avx512bw]
    unless:
      file:
        - {path: third_party/eigen3/unsupported/Eigen/CXX11/FixedPoint, lacks: '(?m)^#if.*_AVX512'}
        - {path: tensorflow/tsl/framework/fixedpoint/FixedPoint.h, lacks: '(?m)^#if.*_AVX512'}
        - {path: third_party/xla/third_party/tsl/tsl/framework/fixedpoint/FixedPoint.h, lacks: '(?m)^#if.*_AVX512'}
        - {path: third_party/xla/xla/tsl/framework/fixedpoint/FixedPoint.h, lacks: '(?m)^#if.*_AVX512'}
  cure:
    advice:
      - If you run quantised graphs, build for x86-64-v3. Or, in the tree's header FixedPoint, change
        the #if that asks for AVX-512 to `#if 0`, so that the code for AVX2 is taken.

- code: ruy-needs-avx512-loads
  summary: The ruy library of this release uses AVX-512 intrinsics that this GCC lacks.
  source: [tensorflow/tensorflow#32026, EasyBuild's patch for 2.0.0]
  when:
    tensorflow: "2.0"
    product: [wheel, lite]
    gcc: "<10"
    cpu_feature: avx512bw
    unless: {file: {path: tensorflow/lite/experimental/ruy/platform.h, has: '/\*#if|RUY_DONOTUSEDIRECTLY_AVX512 0\n//'}}
  cure:
    advice:
      - Build for x86-64-v3, or define RUY_DONOTUSEDIRECTLY_AVX512 as 0 in
        tensorflow/lite/experimental/ruy/platform.h.
  log:
    - pattern: 'ruy/.*error: \W?_mm\d*_(?:load|store)u_epi\d+\W? was not declared'
      example: "tensorflow/lite/experimental/ruy/pack_avx512.cc:107:9: error: '_mm256_storeu_epi8' was not declared in this scope"

- code: xnnpack-on-power
  summary: XNNPACK does not support POWER, and the tree builds it there all the same.
  source: [tensorflow/tensorflow#58768, EasyBuild's patches for 2.8.4 to 2.18.1]
  when:
    tensorflow: ">=2.8,<=2.18"
    arch: ppc64le
    unless: [{option: tflite_with_xnnpack=false}, {file: {path: tensorflow/lite/BUILD, has: ppc64le}}]
  cure:
    options: [--define=tflite_with_xnnpack=false]

- code: power-backend-not-linked
  summary: This release leaves a part of LLVM out of its libraries on POWER.
  explanation: The build stops at its end, when it first imports TensorFlow.
  source: [tensorflow/tensorflow#59326, EasyBuild's patch for 2.11.0]
  when:
    tensorflow: "2.11"
    product: wheel
    arch: ppc64le
    unless: {file: {path: tensorflow/compiler/xla/mlir/transforms/runtime/BUILD, has: PowerPC}}
  cure:
    advice:
      - Add @llvm-project//llvm:PowerPCAsmParser to the deps of jit_compiler, in
        tensorflow/compiler/xla/mlir/transforms/runtime/BUILD.
  log:
    - cues: LLVMInitializePowerPCAsmParser
      pattern: undefined symbol
      example: "ImportError: _pywrap_tensorflow_internal.so: undefined symbol: LLVMInitializePowerPCAsmParser"

- code: mcpu-reaches-xnnpack
  severity: warning
  summary: The flag -mcpu=native conflicts with the -march that XNNPACK gives each of its kernels.
  source: [google/XNNPACK#5566, EasyBuild's easyblock for TensorFlow]
  when:
    tensorflow: ">=2.11"
    product: [wheel, lite]
    option: ^--copt=-mcpu=native$
    arch: aarch64
    compiler: gcc
    unless: {option: tflite_with_xnnpack=false}
  cure:
    advice:
      - Take it out of `cpu.opt_flags`, and set `cpu.target` to host, which chooses a -march.

- code: clang-template-keyword
  summary: This Clang rejects the way in which XLA's AsyncValueRef uses the keyword template.
  explanation: From version 19, Clang wants a list of arguments after a name with that keyword.
  source: [xla/tsl/concurrency/async_value_ref.h in the trees of 2.17 and 2.19, llvm/llvm-project#80801]
  when:
    tensorflow: ">=2.17,<=2.18"
    product: [wheel, c, c++]
    any: [{clang: ">=19"}, {apple_clang: ">=17"}]
    unless:
      - option: -Wno-(error=)?missing-template-arg-list
      - file: {path: third_party/xla/xla/tsl/concurrency/async_value_ref.h, lacks: '\.template \w+\('}
  cure:
    options:
      - --cxxopt=-Wno-missing-template-arg-list-after-template-kw
      - --host_cxxopt=-Wno-missing-template-arg-list-after-template-kw
  log:
    - cues: a template argument list is expected after a name prefixed by the template keyword
      example: "external/local_xla/xla/tsl/concurrency/async_value_ref.h:177:29: error: a template argument list is expected after a name prefixed by the template keyword [-Wmissing-template-arg-list-after-template-kw]"

- code: onednn-openmp-breaks-xla
  summary: The XLA of this release does not compile with the OpenMP build of oneDNN.
  explanation: The configs mkl and mkl_aarch64 choose OpenMP, and XLA's kernels pass oneDNN a thread
    pool that exists only without it.
  source: [tensorflow/tensorflow#64518, onednn_threadpool.h and onednn_util.cc in the tree of 2.17]
  when:
    tensorflow: ">=2.16,<=2.17"
    system: linux
    product: [wheel, c, c++]
    option: ^--define=build_with_openmp=true$
    unless:
      - option: ^--define=build_with_openmp=false$
      - file: {path: third_party/xla/xla/service/cpu/onednn_matmul.cc, lacks: MakeOneDnnStream}
  cure:
    settings: {mkl: false}
    advice:
      - Turn `mkl` off, since a plain build for x86-64 has oneDNN too. Or use the config
        mkl_threadpool, which on Arm is mkl_aarch64_threadpool.
  log:
    - pattern: no matching function for call to \W?MakeOneDnnStream|cannot convert .*OneDnnThreadPool.* to .*threadpool_iface
      example: "external/local_xla/xla/service/cpu/onednn_matmul.cc:186:24: error: no matching function for call to 'MakeOneDnnStream'"

- code: cxx-standard-too-old
  summary: An option asks for an older C++ standard than the release is written in.
  explanation: It comes after the tree's own -std flag, and so it wins. The sources are C++14 from
    2.1, and C++17 from 2.10.
  source: the .bazelrc of each tag from 2.1.0 to 2.15.0
  when:
    any:
      - {tensorflow: ">=2.1", cxx_standard: "<14"}
      - {tensorflow: ">=2.10", cxx_standard: "<17"}
  cure:
    advice:
      - Remove that -std flag. `tfcfg explain` shows where it comes from.
