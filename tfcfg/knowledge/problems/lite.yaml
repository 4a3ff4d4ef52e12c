# TensorFlow Lite

- code: flatbuffers-version-mismatch
  summary: Lite's generated headers meet another version of FlatBuffers.
  explanation: The tree holds headers that flatc generated, and they compile only with that exact
    version of FlatBuffers.
  source: [tensorflow/tensorflow#62298, tensorflow/tflite-micro#2274, ARM-software/armnn#644]
  cure:
    advice:
      - Compile with the headers of the FlatBuffers version that third_party/flatbuffers/workspace.bzl
        pins, and keep the system's or Conda's copy off the include path. `tfcfg build --product lite`
        delivers the right ones.
      - With CMake, make GIT_TAG in tensorflow/lite/tools/cmake/modules/flatbuffers.cmake the version
        that the failed assertion names, and set TENSORFLOW_SOURCE_DIR to the same checkout.
      - To keep your own FlatBuffers, generate each failing *_generated.h again with its flatc.
  log:
    - pattern: Non-compatible flatbuffers version|FLATBUFFERS_VERSION_(?:MAJOR|MINOR|REVISION)
      example: "schema_generated.h:25:41: error: static assertion failed: Non-compatible flatbuffers version included"
    - pattern: '_generated\.h:\d+.*error: .*(?:Verifier|VerifyField|in namespace \W{1,3}flatbuffers)'
      example: "schema_generated.h:1480:33: error: no matching function for call to 'flatbuffers::Verifier::Verify(int)'"

- code: lite-version-macros-missing
  summary: The macros that hold TensorFlow's version are not defined.
  explanation: From 2.20, Bazel passes the version as macros, and the headers no longer hold it.
    A build with CMake, or of your own code, may lack them.
  source: [tensorflow/tensorflow#91562, tensorflow/core/public/release_version.h in 2.21]
  cure:
    advice:
      - Add -DTF_MAJOR_VERSION=2 -DTF_MINOR_VERSION=N -DTF_PATCH_VERSION=0 -DTF_VERSION_SUFFIX='' to
        CMAKE_C_FLAGS and CMAKE_CXX_FLAGS, with the release's number for N.
      - Lite's CMakeLists.txt defines them itself in 2.21 and later.
  log:
    - pattern: TF_(?:MAJOR_VERSION|MINOR_VERSION|PATCH_VERSION|VERSION_SUFFIX)
      phases: compile
      example: 'release_version.h:30:2: error: #error "TF_MAJOR_VERSION is not defined!"'
    - pattern: 'error.*TF_VERSION_STRING|(?:error|C2146).*TFLITE_VERSION_STRING'
      example: "c_api.cc:20:9: error: 'TF_VERSION_STRING' was not declared in this scope"

- code: lite-cmake-mixes-trees
  summary: Lite's CMake build mixes this checkout with another release that it downloads.
  explanation: Unless it is told where the checkout is, the build clones an older TensorFlow into
    tensorflow-src, and takes headers and schemas from there.
  source: tensorflow/lite/CMakeLists.txt in 2.21 and 2.22
  replaces: flatbuffers-version-mismatch
  cure:
    advice:
      - Configure again in an empty folder, with -DTENSORFLOW_SOURCE_DIR set to the top folder of
        your checkout.
  log:
    - pattern: '(?<!_deps)/tensorflow-src/\S+\.h:\S* error: (?:static assert|redefinition|conflicting)|--proto_path=\S+/tensorflow-src'
      examples:
        - "/b/tensorflow-src/tensorflow/compiler/mlir/lite/schema/schema_generated.h:25:41: error: static assertion failed: Non-compatible flatbuffers version included"
    - cues: File does not reside within
      near: tensorflow-src
      example: |-
        protoc --proto_path=/b/tensorflow-src /src/profiling_info.proto
        /src/profiling_info.proto: File does not reside within any path specified using --proto_path (or -I).

- code: lite-cross-build-runs-target-tool
  summary: Lite's cross build tries to run a generator that it compiled for the target.
  headline: Lite's cross build tries to run a {tool} that it compiled for the target
  explanation: CMake compiles flatc and protoc with the cross compiler, and then needs them on this
    machine.
  source: [tensorflow/tensorflow#86044, tensorflow/tensorflow#59666, tensorflow/tensorflow#58636]
  cure:
    advice:
      - text: Build Lite once for this machine, which makes a protoc of the right version. Name that
          program in the COMMAND lines of tensorflow/lite/profiling/proto/CMakeLists.txt, or put
          it first on PATH where they say plain protoc.
        matching: protoc
      - text: Build tensorflow/lite/tools/cmake/native_tools/flatbuffers for this machine, and give the
          cross build its folder in -DTFLITE_HOST_TOOLS_DIR. A tree without that option needs
          -DFLATBUFFERS_BUILD_FLATC=OFF, or a later release.
        matching: flatc
      - Bazel's cross builds, such as elinux_aarch64 in `cpu.cross_config`, keep their tools native.
  log:
    - pattern: '(?P<tool>protoc|flatc)[\d.-]*: (?:\d: Syntax error|Exec format error|cannot execute binary)|Exec format error: \S*(?:flatc|protoc)'
      unless: [bazel-out/, error executing]
      examples:
        - {log: "/bin/sh: 1: protoc: Exec format error", says: profiling/proto}
        - {log: "OSError: [Errno 8] Exec format error: '/b/_deps/flatbuffers-build/flatc'", says: TFLITE_HOST_TOOLS_DIR}
    - pattern: (?P<tool>flatc)(?:-NOTFOUND| compiler)|FLATC.BIN-NOTFOUND|TFLITE_HOST_TOOLS_DIR
      example:
        log: |-
          CMake Error at CMakeLists.txt:87 (message):
            When cross-compiling, some tools need to be available to run on the host (current required tools: flatc).  Please specify where those binaries can be found by using -DTFLITE_HOST_TOOLS_DIR=<flatc_dir_path>.
        says: native_tools

- code: lite-cmake-source-list-stale
  summary: A CMake file names a source that is not there.
  explanation: Either the list in that CMake file has fallen behind the tree, or a download is incomplete.
  source: [tensorflow/tensorflow#54566, tensorflow/tensorflow#57028]
  cure:
    advice:
      - text: The file belongs to a dependency that CMake downloads, so that download may be
          incomplete. Configure again in an empty build folder.
        around: 'source file:\s+\S*(?:_deps|-source|xnnpack|abseil-cpp)/'
      - text: In tensorflow/lite/c/CMakeLists.txt of 2.9 and 2.10, change common.c to common.cc.
        around: (?<![\w/])common\.c\b
      - Correct the name in the CMakeLists.txt that the error names. `git ls-files` shows where the file is now.
      - Or build a later release, or build with Bazel.
  log:
    - pattern: Cannot find source file
      example: "CMake Error at CMakeLists.txt:63 (add_library):\n  Cannot find source file:\n\n    common.c"

- code: lite-static-library-incomplete
  summary: The link lacks one of Lite's dependencies.
  headline: the link lacks {library}, which Lite uses and its static library does not hold
  explanation: CMake builds ruy, XNNPACK, cpuinfo, FlatBuffers and the others as libraries of their
    own, under _deps.
  source: [tensorflow/tensorflow#54822, tensorflow/tensorflow#38028, tensorflow/tensorflow#29806]
  cure:
    advice:
      - Use Lite through add_subdirectory and link the target tensorflow-lite, which brings them all.
        Otherwise link every .a file of the build folder, inside -Wl,--start-group and
        -Wl,--end-group.
      - Or link a shared library, which is complete. `tfcfg build --product lite` makes one, and so
        does CMake from tensorflow/lite/c.
      - If Lite's own program fails to link, add the library or its source to that program's
        CMakeLists.txt or Makefile.
  log:
    - pattern: (?:undefined reference to|undefined symbol:|external symbol|^\s*"_?)(?:.{0,60}__cdecl)? ?\W?(?P<library>ruy(?=::)|cpuinfo(?=_)|pthreadpool(?=_)|xnn(?=_)|flatbuffers(?=::ClassicLocale)|rdft2d|util::Fingerprint64)
      unless: [bazel-out/, error executing]
      examples:
        - {log: "conv.cc:(.text+0x3cb): undefined reference to `ruy::ScopedSuppressDenormals::ScopedSuppressDenormals()'", says: lacks ruy}
        - "ld.lld: error: undefined symbol: xnn_initialize"

- code: lite-flex-not-linked
  summary: The model uses TensorFlow's own ops, and this Lite lacks the Flex delegate.
  explanation: Those ops are in a library of their own, which only Bazel builds. No code calls it, so
    a linker drops it unless it is told to keep it.
  source: [tensorflow/tensorflow#62662, tensorflow/tensorflow#79984, tensorflow/tensorflow#57822]
  cure:
    advice:
      - Build //tensorflow/lite/delegates/flex:tensorflowlite_flex with --config=monolithic, and link
        it after -Wl,--no-as-needed. On Android, add tensorflow-lite-select-tf-ops.
      - In Python, use tf.lite.Interpreter from the whole TensorFlow package. Or convert the model
        with TFLITE_BUILTINS alone.
  log:
    - cues: Flex delegate before inference
      example: "ERROR: Select TensorFlow op(s), included in the given model, is(are) not supported by this interpreter. Make sure you apply/link the Flex delegate before inference."

- code: lite-older-than-model
  summary: This build of Lite lacks an op that the model uses.
  explanation: The model was converted by a later release, or the build or its resolver leaves the op
    out.
  source: the messages of tensorflow/lite/core/api/op_resolver.cc
  cure:
    advice:
      - Build Lite from the release that converted the model, or a later one, with all built-in ops.
  log:
    - cues: find op for builtin opcode
      example: "ERROR: Didn't find op for builtin opcode 'FULLY_CONNECTED' version '12'."

- code: lite-gpu-needs-opengl
  summary: Lite's GPU delegate lacks the OpenGL ES headers, or collides with those of X11.
  explanation: The delegate is written for Android. On Linux it needs Mesa's EGL, whose header brings
    in X11 macros such as Status unless it is told not to.
  source: [tensorflow/tensorflow#38806, tensorflow/tensorflow#38336, tensorflow/tensorflow#34922]
  cure:
    advice:
      - line: build --copt=-DEGL_NO_X11 --copt=-DMESA_EGL_NO_X11_HEADERS
        text: Install libegl1-mesa-dev and libgles2-mesa-dev, for the target in a cross build, and add
          {line} to `extra_lines`.
      - For OpenCL alone, add --copt=-DCL_DELEGATE_NO_GL, or give CMake -DTFLITE_ENABLE_GPU=ON.
        For Android, build with --config=android_arm64.
  log:
    - pattern: \b(?:EGL|GLES\d?|KHR)/\w+\.h\W+(?:No such|file not)
      example: "portable_gl31.h:21:10: fatal error: EGL/egl.h: No such file or directory"
    - pattern: delegates/gpu/\S+ error.*expected unqualified-id
      example: "tensorflow/lite/delegates/gpu/gl/egl_context.cc:31:7: error: expected unqualified-id before 'int'"

- code: lite-neon-2-sse-missing
  summary: Lite is compiled for x86 without the header that translates its NEON code.
  explanation: CMake fetches NEON_2_SSE only if CMAKE_SYSTEM_PROCESSOR names x86. That is not so
    when Apple silicon builds for Intel, or where the processor is called AMD64 or i686.
  source: [tensorflow/tensorflow#77264, tensorflow/lite/CMakeLists.txt in 2.19]
  cure:
    advice:
      - Give CMake -DCMAKE_SYSTEM_PROCESSOR=x86_64 together with CMAKE_SYSTEM_NAME, or take out
        the two tests of that variable before find_package(NEON_2_SSE) in
        tensorflow/lite/CMakeLists.txt.
      - In your own project, add the folder of ARM_NEON_2_x86_SSE to the include path, or define
        TF_LITE_DISABLE_X86_NEON.
  log:
    - pattern: NEON_2_SSE\.h\W+(?:No such|file not)
      example: "neon_check.h:25:10: fatal error: 'NEON_2_SSE.h' file not found"

- code: lite-abs-ambiguous
  summary: Lite names std::abs in a way that a recent libc++ rejects.
  explanation: Up to 2.19, elementwise.cc passes std::abs<float> as a function, and libc++ 21 has no
    such template. Xcode 26.4 comes with that library.
  source: [conan-io/conan-center-index#29864, tensorflow/tensorflow#95894]
  when:
    tensorflow: ">=2.4,<=2.20"
    system: macos
    product: [wheel, lite]
    xcode: ">=26.4"
    file: {path: tensorflow/lite/kernels/elementwise.cc, has: "std::abs<float>[,)]"}
  cure:
    advice:
      - In tensorflow/lite/kernels/elementwise.cc, replace std::abs<float> and std::abs<int32_t>, where
        they are passed as functions, with lambdas that call std::abs. Release 2.21 has that change.
  log:
    - pattern: elementwise\.cc:\d+:\d+:\s+error.*(?:EvalImpl|abs)
      example: "tensorflow/lite/kernels/elementwise.cc:296:14: error: no matching function for call to 'EvalImpl'"

- code: lite-reduce-window-order
  summary: MSVC rejects the order of two functions in one of Lite's kernels.
  explanation: In 2.16, stablehlo_reduce_window.cc has templates that this compiler cannot resolve.
  source: tensorflow/tensorflow#64376
  cure:
    advice:
      - In tensorflow/lite/kernels/stablehlo_reduce_window.cc, move ReduceWindowImpl above the
        function that calls it. Or build a later release, or with Visual Studio 2022 or clang-cl.
  log:
    - pattern: stablehlo_reduce_window\.cc\([\d,]+\) ?:\s+error C(?!7555)
      example: "stablehlo_reduce_window.cc(408): error C2672: 'ReduceWindowImpl': no matching overloaded function found"

- code: lite-cmake-filter-matches-folder
  summary: Lite's CMake build drops sources because of the name of a folder above the checkout.
  explanation: It leaves out the files whose whole path has "sse" or "neon" in it, so a folder such as
    "assets" removes the plain 4-bit kernels too.
  source: [tensorflow/tensorflow#70730, tensorflow/lite/CMakeLists.txt in 2.15 and 2.19]
  cure:
    advice:
      - Move the checkout to a path without "sse" or "neon" in it, and configure again.
      - Or, in tensorflow/lite/CMakeLists.txt, make the FILTER of kernels/internal/optimized/4bit look
        for neon_ and sse_, as 2.19 does.
  log:
    - pattern: (?:undefined reference|undefined symbol|external symbol).*optimized_4bit::Reference
      example: "fully_connected.cc:(.text+0x1): undefined reference to `tflite::optimized_4bit::ReferencePackInner(signed char const*)'"

- code: lite-dll-defines-twice
  summary: Lite's shared library for Windows gets two definitions of DumpArenaInfo.
  explanation: One of them is meant to be weak, which MSVC does not support.
  source: TensorFlow's commit d87676a1081, and Lite's CMakeLists.txt of each tag from 2.7.0 to 2.14.0
  cure:
    advice:
      - Filter simple_memory_arena_debug_dump.cc out of TFLITE_SRCS in tensorflow/lite/CMakeLists.txt,
        as release 2.14 does. Or leave BUILD_SHARED_LIBS off.
  log:
    - pattern: LNK2005.*DumpArenaInfo
      example: 'simple_memory_arena_debug_dump.obj : error LNK2005: "void __cdecl tflite::DumpArenaInfo(...) already defined in simple_memory_arena.obj'

- code: xnnpack-armv6-constraint
  summary: The Clang of this NDK rejects a piece of assembly in XNNPACK's kernels for ARMv6.
  source: [google/XNNPACK#4348, tensorflow/tensorflow#59970]
  cure:
    advice:
      - In XNNPACK's src/xnnpack/math.h, add `&& !defined(__clang__)` to the `#if` above that line. Or use
        NDK 21, or build for arm64-v8a alone.
      - use: without-xnnpack
  log:
    - pattern: invalid output constraint \W{1,2}=t\W{1,2} in asm
      example: "xnnpack/src/xnnpack/math.h:311:13: error: invalid output constraint '=t' in asm"

- code: cpuinfo-older-than-xnnpack
  summary: XNNPACK uses a name that this version of cpuinfo does not have.
  headline: XNNPACK uses {name}, which this version of cpuinfo does not have
  explanation: The two are pinned apart, and an installed cpuinfo or another project's can take the place of
    the pinned one.
  source: tensorflow/tensorflow#61678
  cure:
    advice:
      - Use the cpuinfo that XNNPACK itself pins. With CMake, put that commit in GIT_TAG of
        tensorflow/lite/tools/cmake/modules/cpuinfo.cmake. With Bazel, define cpuinfo before other projects do.
      - use: without-xnnpack
  log:
    - pattern: (?i:xnnpack)\S+ error. (?:(?:use of undeclared identifier|(?:implicit declaration of|call to undeclared) function) )?\W(?P<name>cpuinfo_(?:uarch|has)_\w+)
      example: "xnnpack/src/configs/gemm-config.c:100:14: error: 'cpuinfo_uarch_cortex_a715' undeclared (first use in this function)"

- code: lite-tools-need-xnnpack
  summary: Lite's tools do not compile with XNNPACK turned off.
  explanation: Their provider of that delegate calls a function that exists only with it.
  source: Yocto's meta-tensorflow, its patch for a build without XNNPACK
  cure:
    advice:
      - In tensorflow/lite/tools/delegates/xnnpack_delegate_provider.cc, put the block that calls
        XNNPackDelegateOptionsDefault under `#ifndef TFLITE_WITHOUT_XNNPACK`.
      - Or turn XNNPACK on again, or build the library without tools such as benchmark_model.
  log:
    - pattern: xnnpack_delegate_provider\.cc\S+ error.*XNNPackDelegateOptionsDefault
      example: "xnnpack_delegate_provider.cc:87:29: error: 'XNNPackDelegateOptionsDefault' is not a member of 'tflite::evaluation'"

- code: lite-cmake-omits-source
  summary: Lite's CMake build leaves out a source file that the library needs.
  headline: Lite's CMake build leaves out {file}, which the library needs
  source: [tensorflow/tensorflow#56384, TensorFlow's commit 5115fa96d7c]
  replaces: op-library-version-mismatch
  cure:
    advice:
      - Add {file} to the sources in tensorflow/lite/CMakeLists.txt, or in the failing program's own list.
        Release {mended} has it.
  log:
    - pattern: undefined.*(?:telemetry::TelemetryReport|9telemetry\d+TelemetryReport)
      unless: bazel-out/
      facts: {file: profiling/telemetry/telemetry.cc, mended: 2.12.1}
      example: "ImportError: a.so: undefined symbol: _ZN6tflite9telemetry20TelemetryReportEventEP13TfLiteContextPKc12TfLiteStatus"
    - pattern: undefined.*profiling::RootProfiler
      unless: bazel-out/
      facts: {file: profiling/root_profiler.cc, mended: "2.10"}
      example: "interpreter.cc:(.text+0x28d5): undefined reference to `tflite::profiling::RootProfiler::RemoveChildProfilers()'"
