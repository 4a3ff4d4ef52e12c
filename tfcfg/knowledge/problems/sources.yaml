# Sources of the tree that one compiler or C library rejects
# "Reproduced" means with the pinned source, or with the same construct in a few lines.

- code: clang-offsetof-extension
  summary: This Clang rejects the bundled upb library.
  headline: this Clang rejects the bundled upb library, over -W{warning}
  explanation: upb defines a type inside offsetof, and turns warnings into errors. Clang warns of
    that from version 16, under a name that changed in later versions.
  source: tensorflow/tensorflow#90459
  when:
    tensorflow: ">=2.2,<=2.20"
    system: linux
    product: [wheel, c, c++]
    any:
      - {clang: ">=16,<=18", unless: {option: '^--copt=-Wno-(error=)?(gnu-offsetof|c2.)-extensions'}}
      - {clang: ">=19", unless: {option: '^--copt=-Wno-(error=)?c2.-extensions'}}
    unless:
      - {option: ^--copt=-w$}
      - {system_lib: com_github_grpc_grpc}
      - {file: {path: third_party/xla/third_party/grpc/upb_build.patch}}
  repair: offsetof-warning
  cure:
    advice:
      - line: build --copt=-Wno-{warning} --host_copt=-Wno-{warning}
      - use: tested-compiler
  details:
    - \[-Werror,-W(?P<warning>gnu-offsetof-extensions|c2[3x]-extensions)
  log:
    - cues: ["error: defining a type within", cannot be defined in]
      pattern: offsetof
      examples:
        - log: "upb.c:9:1: error: defining a type within 'offsetof' is a Clang extension [-Werror,-Wgnu-offsetof-extensions]"
          says: --copt=-Wno-gnu-offsetof-extensions
        - log: "upb.c:9:1: error: defining a type within 'offsetof' is a C2x extension [-Werror,-Wc2x-extensions]"
          says: --copt=-Wno-c2x-extensions

- code: missing-cstdint-include
  summary: The sources rely on an older standard library.
  headline: "{type} is undeclared: the sources rely on an older standard library"
  explanation: They use fixed-width integers without including <cstdint>, which newer standard
    libraries no longer include along with other headers.
  source:
    - rocm-arch/tensorflow-rocm#63
    - the patches of Yocto for GCC 13 on 2.12 and 2.14, and of conda-forge for GCC 15 on 2.19
    - reproduced with GCC 13 on the pinned Abseil of 1.12 to 2.9, and with GCC 15 on that of 2.13 to 2.19
  when:
    system: linux
    any:
      - tensorflow: "<=2.14"
        libstdcxx: ">=13"
        unless:
          all:
            - file: {path: tensorflow/lite/kernels/internal/spectrogram.cc, has: stdint}
            - file:
                - {path: tensorflow/tsl/lib/io/cache.h, has: stdint}
                - {path: tensorflow/tsl/lib/io/cache.cc, has: stdint}
      - {tensorflow: "<=2.21", libstdcxx: ">=15"}
    unless: {option: stdint}
  cure:
    options: [--cxxopt=-include, --cxxopt=cstdint, --host_cxxopt=-include, --host_cxxopt=cstdint]
    advice:
      - text: On Linux this began with the headers of GCC 13, which Clang uses too. You can also set
          `compiler.path` to GCC 12 or older.
        when: {system: linux}
      - A later release may have the missing line, or you can add it to that file.
  log:
    - cues: [not declared, not been declared, does not name a type, not a member of, is undefined]
      pattern: ^(?!\S*(?:/c\+\+/|/usr/include/(?:\S*/)?(?:bits|sys)/|\.c:)).*?(?:std::)?(?P<type>u?int(?:_least|_fast)?(?:8|16|32|64|ptr|max)_t)\W{0,2} (?:was not|has not|does not|in namespace|is undefined|is not a member of \W{0,2}std\b)
      examples:
        - log: "a.h:1:1: error: 'uint8_t' does not name a type"
          says: uint8_t
        - log: "a.h:1:1: error: 'uintptr_t' in namespace 'std' does not name a type"
          says: uintptr_t
        - log: "a.h:1:1: error: ‘int64_t’ is not a member of ‘std’"
          says: int64_t
    - cues: [unknown type name, no type named, no member, undeclared identifier]
      pattern: ^(?!\S*(?:/c\+\+/|/usr/include/(?:\S*/)?(?:bits|sys)/|\.c:)).*(?:named?|member|identifier) \W{0,2}(?:std::)?(?P<type>u?int(?:_least|_fast)?(?:8|16|32|64|ptr|max)_t)
      examples:
        - log: 'a.cu(2): error: namespace "std" has no member "uint64_t"'
          says: uint64_t
        - log: "a.h:1:1: error: unknown type name 'uint16_t'"
          says: uint16_t
        - log: "a.h:1:1: error: use of undeclared identifier 'uint32_t'"
          says: uint32_t
    - cues: ["Fehler:", erreur, ошибка, 错误, 錯誤, エラー]
      pattern: (?:std::)?(?P<type>u?int(?:_least|_fast)?(?:8|16|32|64|ptr|max)_t)
      near: ["#include <cstdint>", 尚未声明, nicht de, pas été déclaré]
      example:
        log: |-
          a.h:1:1: Fehler: »uint8_t« bezeichnet keinen Typ
          a.h:1:1: Anmerkung: »uint8_t« ist in »<cstdint>«; »#include <cstdint>« vergessen?
        says: uint8_t
    - cues: "#include <cstdint>"
      pattern: "note: .*?(?:std::)?(?P<type>u?int(?:_least|_fast)?(?:8|16|32|64|ptr|max)_t)"
      near: "error:"
      in_warning: true
      example:
        log: |-
          a.h:7:1: error: expected ')'
          a.h:2:1: note: 'uint8_t' is in '<cstdint>'; add '#include <cstdint>'
        says: uint8_t
    - pattern: str_format/extension\.h:\S+ error. found \W:\W in nested-name|Support/Signals\.h:\S+ error. variable or field \WCleanupOnSignal
      example: "absl/strings/internal/str_format/extension.h:34:33: error: found ':' in nested-name-specifier, expected '::'"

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

- code: mlir-needs-cxx14
  summary: This GCC lacks C++14, which the MLIR code of this release is written in.
  explanation: The rest of the release is C++11, so the build gets some way first.
  source: [tensorflow/tensorflow#36892, tensorflow/ngraph-bridge#492, third_party/mlir/BUILD of 1.15.0]
  when: {tensorflow: "1.15", product: wheel, option: with_xla_support=true, gcc: "<4.9"}
  cure:
    advice:
      - Name GCC 7 in `compiler.path`. On CentOS 7 it comes as devtoolset-7.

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
        `DefaultQuantParamsPass() = default;`. The final 2.20.0 has such a change.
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
    file: {path: third_party/com_google_highway/workspace.bzl, has: highway-1\.3\.0, lacks: '(?i)clang|avx10'}
  cure:
    advice:
      - Name Clang 21 or older in `compiler.path`.
      - Or add Highway's commits bd28820d, 16bbb825 and 4201022d to the patches in
        third_party/com_google_highway/workspace.bzl.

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

- code: glibc-too-new
  summary: A bundled library is older than this system's C library.
  explanation: glibc 2.30 added gettid, which old versions of gRPC define themselves. glibc 2.34
    made SIGSTKSZ a function call, which old versions of Abseil take for a constant.
  source: [EasyBuild's patch for gRPC on 2.0.0, Yocto's on 1.13, the pinned gRPC of 1.13.1]
  when:
    tensorflow: "<=2.1"
    system: linux
    product: [wheel, c, c++]
    glibc: ">=2.30"
    unless:
      - system_lib: grpc
      - option: ^--override_repository=grpc=
      - file: {path: tensorflow/workspace.bzl, has: '(?i)gettid|name = "grpc",[^)]*patch_file'}
  cure:
    advice:
      - text: Up to 2.1, give the archive grpc in tensorflow/workspace.bzl a patch_file that renames
          gettid in log_linux.cc, log_posix.cc and ev_epollex_linux.cc. Release 2.2 has a newer gRPC.
        when: {tensorflow: "<=2.1"}
        unless: signal_stack
      - text: In Abseil's absl/debugging/failure_signal_handler.cc, write std::max<size_t>(SIGSTKSZ, 65536),
          through a patch_file of that archive.
        matching: max\(long
      - Build in a container of a system from the release's time, or move to a later release.
  log:
    - pattern: 'error: .*declaration of .{0,12}gettid'
      example:
        log: "log_linux.cc:4:1: error: ambiguating new declaration of 'long int gettid()'"
        says: container
    - pattern: (?P<signal_stack>failure_signal_handler)\.cc.*error.*max\(long int, int\)
      example:
        log: "absl/debugging/failure_signal_handler.cc:138:32: error: no matching function for call to 'max(long int, int)'"
        says: std::max<size_t>

- code: musl-lacks-glibc-extension
  summary: The code uses a part of glibc that this C library lacks.
  explanation: musl, as on Alpine, has neither backtraces nor mallinfo, and the tree takes every Linux
    for one with glibc.
  source: [tensorflow/tensorflow#45446, tensorflow/tensorflow#98766]
  cure:
    advice:
      - Put the code that fails under `#ifdef __GLIBC__`. For LLVM, take HAVE_BACKTRACE and HAVE_MALLINFO
        out of its config.bzl. Where the system has libexecinfo, -lexecinfo in `linkopts` supplies
        the backtraces.
      - Or build in a container of a system with glibc.
      - Android, QNX and the BSDs lack these too. For them, check that the build names its platform,
        so that the tree does not take it for Linux.
  log:
    - pattern: execinfo\.h\W+(?:No such|file not)|error(?!.*deprecated).*\bmallinfo\b|undefined.*\Wbacktrace(?:_symbols\w*)?\W?$
      examples:
        - "stacktrace.h:27:10: fatal error: execinfo.h: No such file or directory"
        - "memory_info.cc:50:20: error: 'mallinfo' was not declared in this scope"

- code: gcc-predates-sources
  summary: This GCC is older than the sources need.
  explanation: GCC 5 lacks later corrections to C++14, which the tree and LLVM rely on, and each version of
    Abseil names the oldest GCC that it takes.
  source:
    - TensorFlow's commits 03bdb964fe5, 9eaf70b5c28 and b9b609e4a57, and Abseil's policy_checks.h
    - tensorflow/tensorflow#66978
  when: {tensorflow: ">=2.1", product: [wheel, c, c++], gcc: "<5"}
  cure:
    advice:
      - text: With MinGW, use a version from 8 on.
        when: {system: windows}
      - text: Name GCC 7.3 or later in `compiler.path`, or GCC 9 from release 2.9.
        when: {system: linux}
      - text: Write std::make_tuple(...) in place of the braces on that line.
        matching: initializer list
  log:
    - pattern: 'error: (?:converting to .*tuple<.* from initializer list would use explicit|could not convert .*const char\*.* to \Wllvm::StringLiteral)|This package requires (?:gcc|GCC) \d'
      examples:
        - "asm_compiler.cc:190:62: error: converting to 'std::tuple<long unsigned int, bool>' from initializer list would use explicit constructor"
        - 'policy_checks.h:57:2: error: #error "This package requires GCC 7 or higher."'
    - pattern: 'error: \W(?:override|final|constexpr|thread_local)\W does not name a type|Eigen/\S+ error: \Wfix\W was not declared'
      example: "Eigen/src/Core/products/GeneralBlockPanelKernel.h:2164:43: error: 'fix' was not declared in this scope"

- code: gcc-rejects-convolution-lambda
  summary: GCC rejects a lambda in XLA's convolution.
  explanation: An inner lambda copies a counter from an outer one that is not mutable, and GCC keeps the copy constant.
  source: conda-forge's patches for 2.19, which take it from pull request 22572 of XLA
  cure:
    advice:
      - In xla/backends/cpu/runtime/convolution_thunk_internal.h, add `mutable` to the lambda that is given to
        ScheduleAll. Or build with Clang, or release 2.20.
  log:
    - pattern: convolution_thunk_internal\.h:.*error.*CountDown\(\) const
      example: "convolution_thunk_internal.h:345:71: error: no matching function for call to ‘tsl::CountDownAsyncValueRef<tsl::Chain>::CountDown() const’"
