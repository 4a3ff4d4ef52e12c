# Classes of failure: compiling

- code: compiler-crash
  kind: class
  summary: The compiler crashes.
  explanation: A crash on the same file every time is a bug in the compiler. One that moves from
    file to file comes from the machine.
  source: reproduced with Clang 14
  cure:
    advice:
      - text: Install the latest update of Visual Studio. For Eigen, also compile with
          /DEIGEN_STRONG_INLINE=inline, or without /arch:AVX2.
        matching: '\bC1001\b'
      - text: It is nvcc's own front end that fails. Install the latest update of this CUDA, or the tested one.
        matching: /edg/|EDG_
      - text: An old GCC is the usual reason, above all on Arm and POWER. Use the last update of its
          series, a newer series, or Clang.
        matching: 'internal compiler error: (?:in |output_operand)|unrecognizable insn|insn does not satisfy'
        when: {system: linux}
      - Run the build again with fewer `jobs`, to see which it is.
      - use: tested-compiler
      - To get past one file, compile it with less optimisation, through Bazel's --per_file_copt.
      - use: ways-around
  log:
    - pattern: (?i)internal (?:compiler )?error|submit a (?:full )?bug report|frontend command fail|Segmentation fault|died (?:due to|with)|LLVM ERROR|error in backend|\bC1001\b|unrecognizable insn|insn does not satisfy|command failed due to signal|Stack dump
      phases: compile
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          a.cc:1:1: internal compiler error: in tsubst, at cp/pt.c:1
        says: fewer `jobs`
    - phases: compile
      step: \((?:Segmentation fault|Exit 139|Bus error)\)
      example:
        log: |
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Segmentation fault): cc_wrapper.sh failed: error executing command (from target //:a)
        says: fewer `jobs`
    - pattern: ':\d+: internal compiler error'
      example:
        log: "/usr/include/c++/9/tuple:42:7: internal compiler error: Segmentation fault"
        says: fewer `jobs`

- code: missing-header
  kind: class
  summary: The compiler does not find a header.
  headline: the compiler does not find the header {header}
  explanation: A header of the system needs its development package. One of the tree or of a
    dependency is missing from the rule's dependencies, or from an incomplete download.
  source: [tensorflow/tensorflow#49136, tensorflow/tensorflow#442, tensorflow/tensorflow#30772]
  cure:
    advice:
      - text: From 1.14 that header is tensorflow/core/util/gpu_kernel_helper.h, and names such as CudaLaunchConfig start
          with Gpu.
        matching: '\A.*[ ''"]tensorflow/core/util/cuda_(?:kernel_helper|launch_config|device_functions)\.h'
      - text: That header comes with libibverbs-dev or librdmacm-dev. If you do not use InfiniBand, take verbs and gdr out of
          `configs`.
        matching: '\A.*[ ''](?:infiniband|rdma)/'
      - text: glibc 2.32 removed that header. Take its `#include` out. If hwloc has it, leave numa out of `configs` instead.
        matching: '\A.*[ '']sys/sysctl\.h'
      - text: That header is MPI's. Name its folder in MPI_HOME, or build without MPI.
        matching: '\A.*[ ''/]mpi(?:_portable_platform|cxx)?\.h'
      - text: LLVM's TableGen writes that header, and the tree's rules for LLVM lack it. Build a release tag or a later commit,
          whose rules suit the LLVM that it pins.
        matching: '\A.*[ '']llvm/IR/(?:Intrinsic|Attributes)\w*\.'
      - text: The Makefile has fallen behind the sources, and does not download that dependency. Build Lite with CMake or
          Bazel, or use a release tag.
        matching: tools/make/downloads/.*[ '](?:cpuinfo|clog|pthreadpool|xnnpack|fp16)\.h
      - text: The wheel of this release lacks that header. Add the top of a checkout of the same release to the include path.
        matching: '\A(?:\S*-packages/\S+ )?fatal error: \W?(?:tensorflow|xla|tsl)/'
      - text: The tree's wrappers of Eigen include that file only under some processor flags, and its path is stale. Try
          without your own -m flags, or correct the path in that wrapper.
        matching: \A\S*third_party/eigen3/\S+ fatal error. \W?(?:\.\./)*src/
      - text: That header is Java's. Install a whole JDK, and set JAVA_HOME to it.
        matching: '\A.*[ '']jni(?:_md)?\.h'
      - text: That header is NumPy's. Install NumPy for the interpreter in `python.path`, and run
          `tfcfg write` and `bazel clean --expunge`. With CMake, add the folder that
          numpy.get_include() gives.
        matching: '\A.*[ '']numpy/\w+\.h'
      - text: Lite's Makefile needs its dependencies first. Run
          tensorflow/lite/tools/make/download_dependencies.sh, after removing the downloads folder
          beside it.
        matching: 'error: (?:flatbuffers|absl|ruy|fixedpoint|public|Eigen|fp16|farmhash)\b'
        around: 'tools/make|contrib/makefile'
      - text: A rule generates that file. Add its target, such as a gentbl or a proto library, to the `deps` of the
          rule that fails, or the missing output to the generating rule.
        matching: \w\.(?:inc|def)\W+(?:No such|file not)(?<!port_def\.inc. No such)(?<!port_def\.inc. file not)
        around: bazel-out/|external/llvm|mlir
      - text: The installed TensorFlow's headers are incomplete, or your rule copies only those that end in .h. Copy the
          .inc files too, or use a later wheel.
        matching: google/protobuf/port_(?:un)?def\.inc
      - text: That header is CUDA's, by the path that Bazel gives it. Build with --config=cuda, and add
          @local_config_cuda//cuda:cuda_headers to the rule's `deps`. Outside Bazel, make that path a link to the
          toolkit's include folder.
        matching: '\A.*[ ''](?:third_party/gpus/)?cuda/(?:include|extras)/'
      - text: That header is Eigen's. Add the top folder of the Eigen that the release pins to the include path.
          `tfcfg build --product c++` delivers it with the rest.
        matching: '\A.*[ ''](?:unsupported/)?Eigen/'
      - text: The compiler's C library is for hardware floating point, so compile with -mfloat-abi=hard.
        matching: gnu/stubs-soft\.h
      - text: That is the target's configuration of Python. Install its headers, such as libpython3-dev:arm64 on Debian,
          or copy that folder from the target onto the include path.
        matching: -linux-gnu\w*/python[\d.]+m?/pyconfig\.h
      - text: That header is TensorFlow's. Add the top of the checkout to the include path, and take all headers from
          the release that you link. Some have moved between releases, and `git ls-files` shows where one is now.
        matching: '\A(?!\S*(?:tensorflow|xla|tsl)/).*[ '']tensorflow/[\w/]+\.h\W+(?:No such|file not)'
      - text: That header comes with the Windows SDK or with Visual C++. Install both with Visual Studio's installer, set
          BAZEL_VC, and run `bazel clean --expunge`.
        matching: C1083.*'(?:std(?:io|lib|def|int)|corecrt|[Ww]indows|crtdefs|winsock2|float|math)\.h
      - text: macOS and the BSDs have no malloc.h. Include <stdlib.h> in its place.
        matching: \Wmalloc\.h\W+(?:No such|file not)
      - text: That header is C11's, which GCC has from 4.9. Use a newer compiler.
        matching: \Wstdatomic\.h\W+(?:No such|file not)
        when: {system: linux}
      - text: That header belongs to OpenMP, which the oneDNN configs use. Install libomp-dev for this Clang, or
          build without `mkl`.
        matching: \bomp\.h\W+(?:No such|file not)
      - text: The standard library cannot reach the C library's own header. Take /usr/include out of
          any -isystem option, CPATH and CPLUS_INCLUDE_PATH, and check the sysroot.
        matching: \A\S*include/(?:c\+\+|bits)/
      - text: That is a recent header of the C++ standard library, and the installed library is too
          old to have it. Install a newer GCC, whose library Clang uses too.
        matching: \A.*[ '](?:barrier|bit|charconv|compare|concepts|coroutine|execution|expected|filesystem|format|latch|memory_resource|numbers|print|ranges|semaphore|source_location|span|stop_token)\W+(?:No such|file not)
      - text: That header exists only for one kind of processor, so the options or the code assume
          another one than the compiler builds for. Check --cpu and `cpu.target`.
        matching: \b(?:\w+intrin|cpuid|arm_\w+|altivec)\.h\W+(?:No such|file not)
      - text: Windows has no such header, so this target or option is not supported there.
        matching: C1083.*'(?:unistd|pthread|dlfcn|dirent|sys/\w+)\.h
      - text: That header comes with libssl-dev on Debian and Ubuntu.
        matching: '\A.*[ '']openssl/\w+\.h\W+(?:No such|file not)'
      - text: That header comes with zlib1g-dev on Debian and Ubuntu.
        matching: '\A.*[ '']zlib\.h\W+(?:No such|file not)'
      - text: That header comes with libhdf5-dev on Debian and Ubuntu.
        matching: '\A.*[ '']hdf5\.h\W+(?:No such|file not)'
      - text: That header comes with opencl-headers on Debian and Ubuntu.
        matching: '\A.*[ '']CL/\w+\.h\W+(?:No such|file not)'
      - text: That header is pybind11's. Install pybind11 with pip for the Python that builds, and
          add the folder that pybind11.get_include() gives.
        matching: '\A.*[ '']pybind11/'
        around: 'CMakeFiles|make|ninja|setup\.py'
      - use: ways-around
      - use: suspect-system-libs
      - text: The build generates that header. For your own code, take the headers that
          `tfcfg build --product c++` delivers. In the tree, add its library to the rule's `deps`.
        matching: \.(?:pb\.h|h\.inc)\W+(?:No such|file not)
      - text: That header belongs to a dependency of Lite. Add the include folders of FlatBuffers and Abseil
          from the build, or use the headers that `tfcfg build --product lite` delivers.
        matching: \A\S*lite/.*[ '](?:flatbuffers|absl)/
      - text: That is a header of the C library. Install libc6-dev or Xcode's tools, and check the sysroot
          of a cross compiler.
        matching: \A(?!.*C1083).*[ '](?:std(?:io|lib|int|def)|assert|features|math|string|bits/[\w-]+|sys/c?\w+s|asm/\w+)\.h\W+(?:No such|file not)
      - If it is the system's, install its development package. For one in an unusual folder, set
        `system_paths.prefix`.
      - If it is the tree's or a dependency's, the rule lacks it. Add its library to the rule's `deps`, or its
        folder to the CMake target, or build a later release, which may have that correction.
      - In your own project, use the complete headers of `tfcfg build`, or of the installed wheel, all from
        one release.
  log:
    - pattern: 'error: +(?P<header>[\w/\\.+-]+) ?: +No such file'
      phases: compile
      examples:
        - log: "ERROR: /s/BUILD:1:1: C++ compilation of rule '//a:b' failed (Exit 1) a.cc:3:1: fatal error: b.h: No such file or directory"
          says: "header b.h"
        - log: |-
            ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.cc:1:1: fatal error: zlib.h: No such file or directory
          says: zlib.h
        - log: "/opt/gcc/include/c++/9/cmath:45:15: fatal error: math.h: No such file or directory"
          says: -isystem
        - log: "a.cc:1:10: fatal error: arm_neon.h: No such file or directory"
          says: one kind of processor
    - pattern: '(?:^|error: +)[''\u2018\x22](?P<header>[\w/\\.+-]+)[''\u2019\x22] file not found'
      examples:
        - log: "a.cc:1:1: fatal error: 'absl/base/config.h' file not found"
          says: absl/base/config.h
        - log: "a.cc:1:10: fatal error: 'a/graph.pb.h' file not found"
          says: --product c++
        - log: "a.cc:1:10: fatal error: 'format' file not found"
          says: too old
    - pattern: (?:C1083.*?|cannot open source file )['\"](?P<header>[\w/\\.+-]+)
      examples:
        - log: "a.cc(1): fatal error C1083: Cannot open include file: 'unistd.h': No such file"
          says: unistd.h
        - log: "a.cc(1): fatal error C1083: Cannot open include file: 'unistd.h': No such file or directory"
          says: Windows has no
    - pattern: '^fatal error: (?P<header>[\w/.+-]+\.(?:h|hpp|inc)): No such file'
      example:
        log: "fatal error: AArch64GenO0PreLegalizeGICombiner.inc: No such file or directory"
        says: a later release
    - pattern: '^Cannot open include file: \W(?P<header>[\w/\\.+-]+)'
      example:
        log: "Cannot open include file: 'a/b.h': No such file or directory"
        says: "a/b.h"

- code: warning-as-error
  kind: class
  summary: A warning is treated as an error.
  headline: the warning -W{warning} is treated as an error
  explanation: Compilers differ in what they warn of, so another version may let this code pass.
  source: tensorflow/tensorflow#12752
  cure:
    advice:
      - text: That dependency must be compiled with optimisation. Build with -c opt.
        matching: _FORTIFY_SOURCE requires
      - text: The function {function} is not declared. Add the header that has it, such as unistd.h
          for read, write, lseek and close. If this system lacks the function, silencing the warning
          only moves the failure to the link.
        matching: '(?:implicit declaration of|undeclared(?: library)?) function \W(?P<function>\w+)'
      - text: The rules of {dependency} add -Werror themselves. Add {line} to `extra_lines`, which
          comes after it. Tools need the same in --host_per_file_copt.
        line: build --per_file_copt=external/{dependency}/@-Wno-error
        matching: '\A\S*external/(?P<dependency>boringssl|upb|com_github_grpc_grpc)/.*\[-Werror'
      - line: build --copt=-Wno-{warning} --host_copt=-Wno-{warning}
        text: Add {line} to `extra_lines`, or the same flag to CMAKE_C_FLAGS and CMAKE_CXX_FLAGS.
        matching: error.*\[-W(?!error)
      - line: build --copt=-Wno-error={warning} --host_copt=-Wno-error={warning}
        text: Add {line} to `extra_lines`, or the same flag to CMake's flags. If the rule adds -Werror
          after yours, take it out there.
        matching: \[-Werror[=,]
      - text: Turn that one warning off, with --copt and --host_copt.
        unless: warning
      - use: ways-around
      - use: tested-compiler
  log:
    - pattern: ^(?!.*function \W{1,3}(?:_mm|__builtin|v\w+_b?[fsup]\d)).*\[-Werror(?:=|,-W)(?P<warning>[\w+-]+)
      example:
        log: "a.c:1:1: error: unused [-Werror,-Wunused-but-set-variable]"
        says: --copt=-Wno-error=unused-but-set-variable
    - pattern: '^(?!.*function \W{1,3}(?:_mm|__builtin|v\w+_b?[fsup]\d)).*error: .*\[-W(?!error)(?P<warning>[\w+-]+)\]'
      example:
        log: "a.c:1:1: error: implicit declaration of 'f' [-Wimplicit-function-declaration]"
        says: -Wno-implicit-function-declaration
    - pattern: \[-Werror\]|warnings being treated as errors|\bC2220\b
      example:
        log: 'a.c:1:1: error: "A" redefined [-Werror]'
        says: that one warning

- code: instructions-not-enabled
  kind: class
  summary: The code uses instructions that the flags leave out.
  source: reproduced with GCC 12 and binutils
  cure:
    advice:
      - line: build --define=tflite_with_xnnpack=false
        text: The code is XNNPACK's, whose newest kernels need a recent compiler. Use one, or add {line} to
          `extra_lines`, or give CMake -DTFLITE_ENABLE_XNNPACK=OFF.
        matching: (?s)\A(?!.*(?:XNNPACK|xnnpack/))
        around: (?i)xnnpack/src/
      - text: The code uses NEON. For 32-bit Arm, add -march=armv7-a and -mfpu=neon-vfpv4 to `cpu.opt_flags`, or to CMake's
          flags.
        matching: arm_neon\.h.*inlining failed.*\Wv(?!\w*(?:dot|mmla|f16))\w+
      - text: The assembler lacks that extension, or a later -march or -mcpu turns it off. Use a newer toolchain, with
          its binutils.
        matching: selected processor does not support
      - Take the -m flags out of `cpu.opt_flags` and the command line, and name the processor in
        `cpu.target` instead.
      - use: ways-around
      - use: tested-compiler
  log:
    - pattern: target specific option mismatch|(?:requires|needs) target feature|selected processor does not support|instruction requires:|conflicts with .?-march|requires the .-m\w+. option|needs isa option
      phases: compile
      example:
        log: "a.h:1:1: error: inlining failed in call to 'f': target specific option mismatch"
        says: cpu.target

- code: assembler-error
  kind: class
  summary: The assembler rejects the code that it is given.
  source: reproduced with GCC 12 and binutils
  cure:
    advice:
      - Install binutils that are as new as the compiler. Check that the flags name the processor that the
        code is for, or name an older one in `cpu.target`.
      - use: ways-around
      - use: tested-compiler
  log:
    - pattern: '\.[sS]:\d+: Error: |\{standard input\}:\d+: Error|<inline asm>'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          /tmp/cc.s: Assembler messages:
          /tmp/cc.s:9: Error: operand type mismatch for `vxorps'
        says: binutils

- code: cxx-standard-mismatch
  kind: class
  summary: The code needs a newer C++ standard or library.
  source: reproduced with GCC 12 and binutils
  cure:
    advice:
      - text: This code needs C++{standard}. Give CMake -DCMAKE_CXX_STANDARD={standard}, or Bazel
          that standard in --cxxopt and --host_cxxopt.
        matching: (?:requires|available) .{0,30}[cC]\+\+ ?(?P<standard>\d\d)
      - Look for -std options with `tfcfg explain`. The last one wins, and tools need theirs in
        --host_cxxopt. TensorFlow needs C++17 from 2.10.
      - use: tested-compiler
  log:
    - pattern: '(?:optional|variant|string_view|\b(?!size_t|ptrdiff_t|nullptr_t|max_align_t|time_t|u?int\w*_t)\w+_[vt]|filesystem|make_unique)\W{0,2}(?: in namespace| is not a member of|: is not a member of) \W{0,2}std\b|only available (?:with|from) .{0,8}[cC]\+\+|requires .{0,30}[cC]\+\+ ?\d\d'
      phases: compile
      example:
        log: "a.h:1:1: error: no template named 'is_same_v' in namespace 'std'"
        says: -std

- code: missing-standard-include
  kind: class
  summary: The code uses a standard name that is not declared.
  headline: the code uses std::{name}, which is not declared
  source: reproduced with GCC 12 and binutils
  cure:
    advice:
      - line: build --cxxopt=-include --cxxopt={include} --host_cxxopt=-include --host_cxxopt={include}
        text: Add `#include <{include}>` to that file, or {line} to `extra_lines`.
        around: '(?:did you forget to|fixable by adding) \W{1,3}#include <(?P<include>[\w./]+)>'
      - use: standard-header
      - "Add the #include for that name to the file. A later release may have it already."
      - If the file is in a dependency, `build --cxxopt=-include --cxxopt=HEADER` in `extra_lines`
        includes the header everywhere. Tools need the same in --host_cxxopt.
      - use: tested-compiler
  log:
    - pattern: (?P<name>\w+)\W{0,2} (?:is not a member of|in namespace) \W{0,2}std\b(?!::)
      phases: compile
      example:
        log: "a.cc:4:2: error: 'numeric_limits' is not a member of 'std'"
        says: std::numeric_limits
    - pattern: (?:no (?:member|template|type) named) '(?P<name>\w+)' in namespace 'std'
      phases: compile
      example: {log: "a.cc:3:8: error: no member named 'sort' in namespace 'std'", says: "std::sort"}

- code: compile-error
  kind: class
  summary: The compiler rejects the source code.
  headline: the compiler rejects the code in {source}
  source: [tensorflow/tensorflow#28774, tensorflow/tensorflow#20192, tensorflow/tensorflow#7116, tensorflow/tensorflow#28396, openxla/xla#6606]
  cure:
    advice:
      - text: That function exists only for some GPUs. Give nvcc an -arch, or `cuda.capabilities` a value, that has it. From
          capability 7.0, the functions for warps end in _sync.
        matching: '\A.*identifier "(?:__shfl\w*|__ballot|__ldg|__h\w+2|atomic\w+)" is undefined'
      - text: MSVC was given a CUDA file that nvcc should compile. Build with --config=cuda, and with the Bazel that the
          release was tested with.
        matching: 'C(?:3861|2065): \W(?:atomic(?:Add|Max|CAS)|threadIdx|blockIdx|__syncthreads)\W'
      - text: nvcc has rewritten this template in a way that the host compiler rejects. Use a newer CUDA, or a GCC and an Abseil
          from the time of this one.
        matching: '\A.*error: parameter packs not expanded'
      - text: The file uses {scope} without its header. Add the `#include` that declares it, as a later release has.
        matching: '\A.*(?:C2653: \W|error: \W(?=\w+\W has not been declared))(?P<scope>absl|std|tsl|xla|llvm|mlir|Eigen|errors|strings|port)\W'
      - text: MSVC looks at this template earlier than GCC does, and misses a declaration. Declare the operator or type before
          its first use, or build with clang-cl.
        matching: \bC267[68]\b
      - use: own-remedy
      - text: The two declarations come from two versions of one library. Take the copy in
          /usr/local/include, Conda or CPATH out of the way, and run `bazel clean --expunge`.
        matching: '\A.*error: (?:redefinition of|conflicting (?:declaration|types))'
        around: '(?:/usr/local|conda\w*\S*)/include/\S+ note: previous'
      - text: GCC has no register left for this assembly code. Compile with -O2 or more and
          -fomit-frame-pointer, and not as a debug build, or use Clang.
        matching: '\A.*(?:cannot be used in \W?asm\W? here|impossible constraint|find a register in class)'
      - text: The error is in the Android NDK's own headers, or is about a function that Android
          added later. Raise `android.ndk_api_level` to 21 or more, and use an NDK that the tree's
          configure.py lists.
        matching: '\A\S*(?:androidndk|android-ndk|/ndk/)'
      - text: The two sides are NEON vectors, which GCC converts only on request. Add {line} to
          `extra_lines`, or that flag to the Makefile or to CMake's flags.
        line: build --copt=-flax-vector-conversions
        matching: '\A.*error: (?:cannot convert|incompatible type).*int\d+x\d+_t.*int\d+x\d+_t'
      - text: An object that can only be moved is copied. Put std::move around it where it is returned or passed, in
          the tree's file that the notes name, or use a newer compiler, which moves it unasked.
        matching: '\A.*error.*(?:use of deleted function \W(?:\S+ )?[\w:<>, ]+\(const |implicitly-deleted copy constructor|C2280|could not convert.*unique_ptr)'
      - text: A number in braces is converted to a narrower type. Put a static_cast to that type around it.
        matching: '\A.*error.*(?:narrowing conversion|cannot be narrowed|C2398|C2397)'
      - text: MSVC wants that name captured. Add it to the lambda's brackets, or make the constant static.
        matching: \bC3493\b
      - text: MSVC does not take that expression for a constant. Write const in place of constexpr there, and use a
          std::vector in place of an array whose length is a variable.
        matching: \bC2131\b
      - text: MSVC limits the length of a string literal. Split that one into several, or build with clang-cl.
        matching: \bC(?:2026|1091)\b
      - text: MSVC has no compound literals or designated casts. Write Type{{...}} in place of (Type){{...}}.
        matching: \bC4576\b
      - text: MSVC cannot pass an aligned type by value here. Pass it by const reference, and build for 64 bits.
        matching: \bC2719\b
      - text: Two namespaces in use have that name, so write it in full on that line.
        matching: '\A.*(?:C2872|error: reference to \S+ is ambiguous)'
      - line: build --copt=-D_ENABLE_EXTENDED_ALIGNED_STORAGE --host_copt=-D_ENABLE_EXTENDED_ALIGNED_STORAGE
        matching: C2338.*aligned_storage
      - text: Look on that line for a string that is not closed, or a macro whose quotation marks were lost. If it has
          letters outside ASCII, run `set CL=/utf-8` before building.
        matching: \bC2001\b
      - text: That is a GNU extension, which MSVC lacks. Put it under `#ifndef _MSC_VER`, or build with clang-cl.
        matching: 'error C\d{4}.*\W(?:__attribute__|__builtin_\w+|__PRETTY_FUNCTION__|__restrict__|__int128)\W'
      - line: build --copt=/DPB_FIELD_32BIT=1 --copt=/DGRPC_ARES=0
        text: The toolchain has dropped the rule's macros, as the one for CUDA does with Bazel 0.25. Use Bazel 0.24,
          or add {line} to `extra_lines`.
        matching: \.pb\.c\(\d+\). error C2118
      - text: That function is declared in <unistd.h>. Include it in that file.
        matching: '\A.*error: (?:use of undeclared identifier )?\W(?:get(?:e?uid|pid|cwd|pagesize)|u?sleep|sysconf|readlink|unlink|close|ssize_t)\W(?: was not| has not| does not|$)'
      - text: A header includes itself, because a wrapper under third_party/eigen3 hides the real one. Put Eigen's own
          folder before third_party/eigen3 on the include path.
        matching: eigen3/.*#include nested
      - text: The flags ask for hardware floating point on a processor that lacks it. Name the real one, as with
          -march=armv7-a -mfpu=neon-vfpv4, or add -marm for ARMv6.
        matching: Thumb-1 hard-float|lacks an FPU
      - text: GPU code calls a function that exists only on the CPU. Use the tested CUDA, or call a function that is
          marked for the device there, such as the one in Eigen::numext. Your own op needs --expt-relaxed-constexpr.
        matching: calling a (?:constexpr )?__host__ function
      - text: The installed {toolkit} has no {missing}, so its version is not the one that this code was written for.
          Install the tested version, or put the use of that name under an `#if` on the version.
        matching: '\A.*error.*?\W(?P<missing>(?P<toolkit>(?i:cudnn|cublas|cusparse|cusolver|cupti|cuda|nccl))\w+)\W{1,2} ?(?:was not declared|has not been declared|is undefined|does not name|undeclared)'
      - text: That function is forced inline, which fails at this level of optimisation. Build with -c opt and -O2, and
          without -Og or -fno-inline.
        matching: always_inline.*not considered for inlining
      - text: A string view does not turn into a string by itself. Write std::string(...) around it on that line.
        matching: '\A.*error: (?:no viable conversion|cannot convert|could not convert|conversion from).*(?:string_view|StringPiece).* to .*string\b(?!_view)'
      - text: This code was written for another protobuf than the one whose headers it gets. Take com_google_protobuf out
          of `system_libs`, and keep other copies off the include path.
        matching: '\A.*error.*(?:(?:no member named|has no member|no matching function for call to).*google::protobuf::|google::protobuf::[\w:]+\W has no member|PROTOBUF_\w+ was previously)'
      - line: build --conlyopt=-std=gnu99
        text: This GCC compiles C as C89 by default. Use GCC 5 or later, or add {line} to `extra_lines`.
        matching: only allowed in C99
      - line: build --copt=-D__STDC_FORMAT_MACROS
        text: An old C library defines that macro only on request. Include <cinttypes>, or add {line} to `extra_lines`.
        matching: '\A.*error.*\bPRI[diuxX]\d\d'
      - text: That name comes with a later Linux or C library than these headers. Build with newer ones, or put its use
          under an `#ifdef`.
        matching: '\A.*error.*\b(?:(?:MADV|TCP|SO|HWCAP2?|AT|O|EPOLL|CLOCK)_[A-Z0-9_]+\W{1,2} (?:undeclared|was not)|mallinfo2|getauxval|memfd_create|aligned_alloc)'
      - text: Clang has no such type for GPU code. Compile with -std=c++17 in place of -std=gnu++17, or let nvcc compile
          it, with `cuda.clang` set to false.
        matching: __float128 is not supported
      - text: The compiler names the line that is missing. Add `#include <{include}>` to that file.
        around: '(?:did you forget to|fixable by adding) \W{1,3}#include <(?P<include>[\w./]+)>'
      - use: standard-header
      - text: From version 15, GCC compiles C as C23, which this code predates. Add {line} to
          `extra_lines`.
        line: 'build --conlyopt=-std=gnu17 --host_conlyopt=-std=gnu17'
        around: 'is a keyword with \W{1,2}std=c23|error: \Wbool\W cannot be defined via'
      - line: build --cxxopt=-fpermissive --host_cxxopt=-fpermissive
        text: Older compilers let this pass. Add {line} to `extra_lines`, or correct that line.
        matching: \A.*\[-fpermissive\]
      - line: build --copt=-flax-vector-conversions
        around: use \W{0,3}-flax-vector-conversions
      - text: The compiler is asked for an older C++ than the code uses. Take out any -std option of your
          own, and give your own code the release's standard, which is C++17 from 2.10.
        matching: \A.*error.*(?:\b(?:string_view|optional|variant|in_place|is_same_v)\W{1,3}(?:is not a member of|in namespace) \W{0,2}std\b|if constexpr|\bstd::(?:string_view|optional|variant)\W{1,3}(?:has not|does not))
      - text: A macro of the same name is in the way, as those of X11 and windows.h are. Include
          TensorFlow's headers first, or undefine the macro.
        around: (?:X11/\w+|[Ww]in\w+)\.h\S+ note.*macro
      - text: Eigen chooses this code by the processor flags. Try without -march=native and the newest extensions,
          such as AVX-512, in `cpu.opt_flags`, or use Clang or a newer GCC.
        matching: \A\S*(?:Eigen/src/Core/(?:arch/(?!CUDA|GPU)|\S+ error.*(?:__vector|Packet))|PacketMathAVX|TypeCastingAVX)
      - text: The code stops on purpose, and its message says what it needs of the compiler, the
          platform or a library.
        matching: \A.*(?:#error|C1189|STL\d{4})
      - line: build --macos_minimum_os={macos}
        text: "The code needs macOS {macos}: add {line} to `extra_lines`."
        matching: '(?:unavailable: introduced in|only available on) macOS (?P<macos>[\d.]*\d)'
      - line: build --copt=/bigobj
        matching: \bC1128\b
      - text: >-
          {intrinsic} belongs to an extension of the processor. Either the compiler is too old for
          it, or the -m flags do not suit the code: try without your own.
        matching: \A.*error.*?\b(?P<intrinsic>_mm\d*_\w+|__m\d{3}\w*|v(?:ld\d|st\d|[qp]?add|q?sub|mul|div|fm[as]|ml[as]|(?:us|bf)?(?:dot|mmla)|cvt|dup|[gs]et|rnd|reinterpret|combine|q?mov|max|min|sh[lr]|q?tbl|zip|uzp|trn)\w*_b?[fsup](?:8|16|32|64)|\w+\dx\d+_t|__builtin_(?:ia32|neon|aarch64|mma|vsx|altivec)\w+|_Float\d+|__bf16|__fp16)\b
      - text: The error is in the standard library of GCC {gcc}, so check that it suits this Clang or nvcc.
          For nvcc, name an older GCC in `compiler.path`, or use a newer CUDA. From
          version 16, Clang takes another GCC's library with --gcc-install-dir=DIR.
        matching: \A\S*include/c\+\+/(?P<gcc>\d+)(?!.*(?:__float128|use of deleted function|implicitly-deleted|static.assert|incomplete type))
      - text: The error is in Apple's SDK, which may be newer than the compiler or the release. Use
          Xcode's own Clang, or an older Xcode.
        matching: \A\S*\.sdk/
      - text: The error is in {system_header}, which belongs to this machine. Check that it suits
          the compiler, and that it does not hide a library that the tree bundles.
        matching: \A(?!\S*(?:\.sdk|c\+\+)/)(?P<system_header>/(?:usr|opt)/(?:[\w.+-]+/)*include/[\w/.+-]+)[:(]\d
      - text: Check that no other version of {library} is on the
          include path, as in /usr/local/include or Conda, or defined first by your workspace.
        matching: \A.*error.*?\b(?P<library>absl|protobuf|flatbuffers|pybind11|llvm|grpc)(?:::|')
        around: (?:/usr(?:/local)?|conda\S*|/opt/\S+|-packages/\S+)/include/(?:absl|google|flatbuffers|pybind11|llvm|grpc)|\.pb\.(?:h|cc)\b
      - text: The error is about Python's C interface, which changes between versions. Use a Python
          that the release supports.
        matching: \A.*error.*?\b_?Py[A-Z_]\w+
      - use: ways-around
      - text: >-
          The type {type} is only declared here, so the file lacks an #include that used to arrive
          through another header. Add the header that defines it, and its library to the rule's
          `deps`.
        matching: '\A.*error.*(?:incomplete type|undefined (?:type|template)) \W(?:(?:const|class|struct) )*(?P<type>[\w:]+)'
      - text: The headers that this file gets do not declare {name}. Find it with `git grep`, and add the `#include`
          or the namespace that it needs, or write its new name. `git log -S{name} origin/master` finds a commit that
          has done so, to cherry-pick.
        matching: '\A\S*(?:tensorflow|xla|tsl|litert)[/\\]\S+ error(?: C\d+)?: (?:(?:no (?:member|type) named|use of undeclared identifier|.*has no member named|identifier) |(?=\W\w+\W+(?:was not declared|is not a member|undeclared id|identifier not)))\W(?P<name>\w+)'
      - text: The integer types differ on this platform, as long and long long do on macOS, Windows
          and 32-bit systems. Cast the arguments on that line to one type.
        matching: '\A.*error: (?:no matching function for call to \W(?:max|min)\b|call (?:to|of overloaded) [^<]*\b(?:long|int64_t|size_t)\b[^<]*ambiguous)'
      - text: GCC rejects some code that Clang accepts, and this is such a construct. Build
          with Clang, in `compiler.path`, or take the later version of this file.
        matching: '\A.*error: .*(?:explicit specialization in non-namespace|changes meaning of|non-trivial designated|designator order)'
        when: {system: linux}
      - text: nvcc cannot read this Visual Studio's standard library. Select a toolset that is no
          newer than the toolkit, with BAZEL_VC_FULL_VERSION, or use a newer CUDA.
        matching: '\A.*MSVC[/\\][\d.]+[/\\]include[/\\][\w.]+\(\d+\): error: '
      - text: Install the latest update of the Visual Studio that the release was tested with, and select it
          with BAZEL_VC and BAZEL_VC_FULL_VERSION. That is 2019 from release 2.1.
        matching: 'error C\d{4}'
      - text: From 2.16 the tree can be built with clang-cl instead of MSVC, through win_clang in
          `configs`, and newer code often compiles only that way.
        when: {tensorflow: ">=2.16"}
        matching: error C\d{4}
      - text: The compiler suggests {suggestion}, which may be what this version of the library
          calls it.
        matching: '\A.*did you mean \W(?P<suggestion>[\w:]+)'
      - use: tested-compiler
      - text: The file belongs to {dependency}, which the tree pins at one version. Take the correction from
          its later versions into a patch of that repository, or build a release that pins a newer one.
        matching: \A\S*?external[/\\](?!local_|org_tensorflow|xla|tsl)(?P<dependency>[\w.+-]+)
      - use: suspect-system-libs
      - use: fault-of-the-tree
  log:
    - pattern: (?P<source>[\w.+-]+)(?::\d+(?::\d+)?|\([\d,]+\) ?):\s+(?:fatal )?(?:error|sorry|Fehler|erreur|错误)
      phases: compile
      examples:
        - log: "/usr/include/c++/9/cstdint:47:11: error: '::int8_t' has not been declared"
          says: "library of GCC 9"
        - log: "/b/_deps/tensorflow-src/tensorflow/lite/a.h:3:1: error: expected ')'"
          says: "code in a.h"
        - log: "tensorflow/core/a.cc:3:1: error: no member named 'Foo' in 'xla::Bar'"
          says: "git log -SFoo"
        - log: "a.cc:3:1: error: 'memcpy' was not declared in this scope"
          says: "<cstring>"
        - log: "a.cc:3:1: error: invalid use of incomplete type 'class tsl::Env'"
          says: "type tsl::Env"
        - log: "a.cc:3:1: error: explicit specialization in non-namespace scope 'struct A'"
          says: "Build with Clang"
        - log: "a.cc:3:9: error: 'Shape' was not declared in this scope"
          says: code in a.cc
        - log: "/usr/include/c++/14/tuple:3:9: error: no matching function"
          says: standard library of GCC 14
        - log: "a.h:3:2: error: #error This needs a newer compiler"
          says: on purpose
        - log: "a.cc:3:9: error: 'value' is unavailable: introduced in macOS 10.14"
          says: --macos_minimum_os=10.14
        - log: "a.cc(1): fatal error C1128: number of sections exceeded object file format limit"
          says: /bigobj
        - log: "a.c:3:9: error: implicit declaration of function 'vdotq_s32' [-Werror=implicit-function-declaration]"
          says: vdotq_s32 belongs
        - log: "/Library/SDKs/MacOSX.sdk/usr/include/stdio.h:3:9: error: expected ')'"
          says: Apple's SDK
        - log: "/usr/local/include/png.h:3:9: error: expected ')'"
          says: belongs to this machine
        - log: "a.cc:3:9: error: 'PyFrame_Copy' was not declared in this scope"
          says: Python's C interface
        - log: "external/boringssl/a.c:3:9: error: expected ')'"
          says: system's OpenSSL
        - log: "core/kernels/mkl/a.cc:3:9: error: expected ')'"
          says: oneDNN
        - log: "core/platform/s3/a.cc:3:9: error: expected ')'"
          says: noaws
        - log: "compiler/tf2tensorrt/a.cc:3:9: error: expected ')'"
          says: cuda.tensorrt
        - log: "external/nccl_archive/a.cc:3:9: error: expected ')'"
          says: nonccl
        - log: "stream_executor/rocm/a.cc:3:9: error: expected ')'"
          says: AMD's fork
        - log: "a.c:10:3: error: unknown type name 'uint32_t'"
          says: code in a.c
    - pattern: '\bC\d{4}[:\t]|^\W{0,3}error: |^no (?:member|type|template) named |was not declared in this scope'
      phases: compile
      examples:
        - log: "a.cc(3): error C2065: 'x': undeclared identifier"
          says: code in a.cc
        - log: |-
            ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            error: too few arguments
          says: tested with

- code: compiler-failed
  kind: class
  summary: The compiler fails, and not over a line of the source.
  explanation: The quoted message is the compiler's own, or that of a wrapper around it.
  source: NVIDIA/nccl#202
  cure:
    advice:
      - use: own-remedy
      - text: >-
          Bazel says only that an output is missing. The compiler's own error is earlier in the log,
          under `INFO: From Compiling`.
        matching: was not created
      - text: nvcc does not find the rest of its toolkit. Name the real folder, which has nvvm/libdevice, in `cuda.path`
          or `cuda.search_paths`.
        matching: libdevice library not specified
      - text: A kernel calls a function that has no code for the GPU. Mark it __device__ and define it in the header, or
          build with -c opt.
        matching: Unresolved extern function
      - text: nvcc cannot use this Visual Studio. Set BAZEL_VC to one that the toolkit supports, take any other cl.exe off
          PATH, and start from a shell with a short PATH.
        matching: different than the one specified|Could not set up the environment
      - text: nvcc took a part of an option for a file. Look for a path with a space, or an option that its wrapper
          passes on unquoted.
        matching: A single input file is required
      - text: NCCL's kernels do not link for this GPU. Add nonccl to `configs`, or take that
          capability out of `cuda.capabilities`.
        matching: 'nvlink error.*nccl'
      - text: The GPU code does not fit this capability. Take the old ones out of
          `cuda.capabilities`, and use the tested CUDA.
        matching: 'ptxas.*(?:requires \.target|too much|not supported on)'
      - use: other-python
      - use: ways-around
      - Name the compiler itself in `compiler.path`, and not a wrapper such as ccache, and try without your own
        flags. `tfcfg doctor` tries the compiler with the planned ones.
      - use: tested-compiler
  log:
    - phases: compile
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          nvcc fatal   : Failed to preprocess host compiler properties.
        says: tfcfg doctor
