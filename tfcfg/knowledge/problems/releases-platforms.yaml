# Faults of some releases on one platform, or with one kind of toolchain

- code: aws-lacks-platform
  summary: The bundled AWS library has no sources for this processor.
  explanation: Its BUILD file lists them for a few platforms only. The build stops at its end, when it
    first imports TensorFlow.
  source: third_party/aws/BUILD.bazel of each tag from 1.13.1 to 2.6.5
  when:
    tensorflow: "1.13"
    system: linux
    product: wheel
    arch: aarch64
    unless:
      - option: no_aws_support=true
      - file: {path: third_party/aws/BUILD.bazel, has: aarch64}
      - file: {path: third_party/aws/BUILD.bazel, lacks: 'conditions:default": \[\]'}
  cure:
    settings: {configs+: [noaws]}
    advice:
      - Add noaws to `configs`, which leaves out the support for S3.
      - Or, in third_party/aws/BUILD.bazel, give //conditions:default the same linux-shared sources as
        linux_x86_64.
  log:
    - pattern: 'undefined (?:symbol:|reference to) \W?(?:_ZN3Aws|Aws::)\d*(?:FileSystem|Environment|Time|OSVersionInfo|Security|Net)'
      example: "ImportError: _pywrap_tensorflow_internal.so: undefined symbol: _ZN3Aws11Environment6GetEnvB5cxx11EPKc"

- code: hwloc-lacks-platform
  summary: The bundled hwloc library lacks its Linux sources on this processor.
  explanation: Its BUILD file lists them for POWER only from 2.2, and for Arm only from 2.5.
  source: TensorFlow's commits c639437db16 and 243d122ef8e
  cure:
    advice:
      - In third_party/hwloc/BUILD.bazel, add hwloc/topology-linux.c and include/hwloc/linux.h to the
        sources for your platform, or build a later release.
      - Or build without the numa config.
  log:
    - pattern: undefined.*hwloc_(?:linux|linuxio|x86)_component
      example: "libhwloc.so: error: undefined reference to 'hwloc_linuxio_component'"

- code: openmp-fails-on-macos
  summary: The OpenMP library that the mkl config bundles does not compile on macOS.
  explanation: Its BUILD file knows macOS only from 2.6.
  source: [tensorflow/tensorflow#48130, third_party/llvm_openmp/BUILD of each tag from 2.4.0 to 2.6.0]
  when:
    tensorflow: ">=2.4,<=2.5"
    system: macos
    product: [wheel, c, c++]
    option: ^--define=build_with_openmp=true$
    unless:
      - option: ^--define=build_with_openmp=false$
      - file: {path: third_party/llvm_openmp/BUILD, has: darwin|macos}
  cure:
    settings: {mkl: false}
    advice:
      - Turn `mkl` off, or build 2.6 or later.
  log:
    - pattern: llvm_openmp/.*aliases are not supported on darwin
      example: "external/llvm_openmp/runtime/src/kmp_ftn_entry.h:1409:1: error: aliases are not supported on darwin"

- code: openmp-fails-with-bazel-5
  summary: The bundled OpenMP library does not link on Windows with Bazel 5.
  explanation: Its rule gives some definitions as copts, which no longer reach the assembler.
  source: TensorFlow's commit c92c17d1a6a, and openmp.bzl of each tag from 2.6.0 to 2.9.0
  cure:
    advice:
      - Use the Bazel of the tree's .bazelversion, or turn `mkl` off.
      - Or, in third_party/llvm_openmp/openmp.bzl, give the /D options as defines, as release 2.9 does.
  log:
    - pattern: unresolved external symbol __kmp_invoke_microtask
      example: "omp_dll.def : error LNK2001: unresolved external symbol __kmp_invoke_microtask"

- code: python-header-hides-copysign
  summary: A macro of Python's headers breaks MSVC's header <complex>.
  explanation: It renames copysign, so a file fails if it includes Python.h first.
  source: [tensorflow/tensorflow#46902, TensorFlow's commit 814883f0496]
  cure:
    advice:
      - In the file that fails, such as tensorflow/python/util/fast_module_type.cc or tf_stack.cc,
        include pybind11/complex.h and pybind11/pybind11.h before Python.h. Release 2.9 does so.
  log:
    - pattern: "error C(?:2039|3861): '_?copysign'"
      example: "complex(354): error C2039: 'copysign': is not a member of '`global namespace''"

- code: windows-runfiles-zip-too-large
  summary: The archive from which the wheel is packed on Windows is empty.
  explanation: Bazel's zipper cannot write more than 4 GB, and a CUDA build passes that.
  source: [tensorflow/tensorflow#22390, tensorflow/tensorflow#22382, tensorflow/tensorflow#37802]
  cure:
    advice:
      - line: build --define=no_tensorflow_py_deps=true
        text: Add {line} to `extra_lines`, which keeps copies of TensorFlow out of it, and build again.
      - Fewer entries in `cuda.capabilities` make it smaller too.
      - Or delete the lines that name other .zip files from simple_console_for_windows.zip-0.params,
        and run Bazel's zipper.exe on that file by hand.
  log:
    - cues: [cannot find zipfile directory, End-of-central-directory signature not found]
      near: simple_console_for_windows
      example: "unzip:  cannot find zipfile directory in one of ./bazel-bin/tensorflow/tools/pip_package/simple_console_for_windows.zip or"
    - cues: Uncompressed input jar has size
      example: Uncompressed input jar has size 4400000000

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

- code: mlir-needs-cxx14
  summary: This GCC lacks C++14, which the MLIR code of this release is written in.
  explanation: The rest of the release is C++11, so the build gets some way first.
  source: [tensorflow/tensorflow#36892, tensorflow/ngraph-bridge#492, third_party/mlir/BUILD of 1.15.0]
  when: {tensorflow: "1.15", product: wheel, option: with_xla_support=true, gcc: "<4.9"}
  cure:
    advice:
      - Name GCC 7 in `compiler.path`. On CentOS 7 it comes as devtoolset-7.

- code: thread-local-needs-newer-ios
  summary: The code uses thread-local variables, which this Apple target lacks.
  explanation: The 32-bit simulator, i386, has them only from iOS 10, and devices from iOS 9.
  source: [tensorflow/tensorflow#55322, tensorflow/tensorflow#56250, tensorflow/tensorflow#18356]
  cure:
    advice:
      - Leave i386 out, by naming the processors in --ios_multi_cpus in place of the config ios_fat.
      - Or raise the minimum, with --ios_minimum_os or with TFL_MINIMUM_OS_VERSION in
        tensorflow/lite/ios/ios.bzl, which is 9.0 up to release 2.10.
      - In tensorflow/contrib/makefile/Makefile, take out -D__thread=thread_local for i386.
  log:
    - cues: thread-local storage is not supported for the current target
      example: "NonBlockingThreadPool.h:468:5: error: thread-local storage is not supported for the current target"

- code: toolset-runtime-not-linked
  summary: The link takes the system's libstdc++, which is older than the compiler's.
  explanation: A compiler such as Red Hat's devtoolset keeps the newer part of that library in an
    archive of its own, and Bazel's link passes it by.
  source: [tensorflow/tensorflow#40170, tensorflow/io#788]
  cure:
    advice:
      - line: build --repo_env=BAZEL_LINKLIBS=-l%:libstdc++.a:-lm
        text: Add {line} to `extra_lines`, or export that variable, and run `bazel clean --expunge`.
      - Outside Bazel, link with the same g++ that compiled the code, and not with gcc.
  log:
    - pattern: undefined reference to \Woperator delete(?:\[\])?\(void\*, unsigned long\)
      example: "allocate.cxx:function Allocate::~Allocate(): error: undefined reference to 'operator delete(void*, unsigned long)'"

- code: gcc-runs-foreign-part
  summary: GCC runs the cc1plus of another version.
  explanation: It did not find its own, and took one from PATH, which does not know its options.
  source: FloopCZ/tensorflow_cc#288
  cure:
    advice:
      - Take that folder off PATH, and install the g++ of the same version as the gcc in `compiler.path`.
  log:
    - pattern: "cc1(?:plus)?: error: too many filenames given"
      example: "cc1plus: error: too many filenames given"

- code: grpc-lacks-ares
  summary: gRPC is compiled with its resolver c-ares, which the tree does not supply.
  explanation: The tree turns that off in an rc file, so this Bazel has probably not read the file.
    Bazel 0.19 stopped reading tools/bazel.rc, which releases up to 1.12 rely on.
  source: [tensorflow/tensorflow#19464, tensorflow/tensorflow#24568]
  cure:
    advice:
      - line: build --define=grpc_no_ares=true
      - Up to 1.12, use Bazel 0.18 or older, or put `import %workspace%/tools/bazel.rc` first in .bazelrc.
      - Or install c-ares, which is libc-ares-dev on Debian.
  log:
    - pattern: grpc_ares\S+ fatal error. '?ares\.h
      example: "external/grpc/src/core/ext/filters/client_channel/resolver/dns/c_ares/grpc_ares_wrapper.cc:30:10: fatal error: ares.h: No such file or directory"

- code: dangling-link
  kind: class
  summary: A link that the build makes leads nowhere.
  headline: the link {link} leads nowhere
  explanation: Bazel noted a file of this machine, which has since moved or which it may not read.
  source: [tensorflow/tensorflow#1256, tensorflow/tensorflow#13928]
  cure:
    advice:
      - If you have upgraded Python, NumPy or CUDA, run `tfcfg write` and `bazel clean --expunge`.
      - Check that the file to which it points exists and is readable, as after `chmod a+r`.
  log:
    - cues: is a dangling symbolic link
      pattern: (?:'(?P<link>[^']+)' )?is a dangling
      example: "ERROR: /src/BUILD:1:1: declared output 'cuda/include/cudnn.h' is a dangling symbolic link."

- code: arm-taken-for-phone
  severity: warning
  summary: This release takes any 32-bit Arm machine for a phone, and leaves code out.
  explanation: The wheel then lacks symbols when it is imported.
  source: [tensorflow/tensorflow#17790, tensorflow/tensorflow#21574, platform.h of each tag from 1.10.0 to 2.4.0]
  when:
    tensorflow: "<=2.3"
    system: linux
    product: wheel
    arch: armv7l
    file: {path: tensorflow/core/platform/platform.h, has: '!defined\(ARM_NON_MOBILE\)'}
    unless: {option: -D(RASPBERRY_PI|ARM_NON_MOBILE)}
  cure:
    advice:
      - line: build --copt=-DRASPBERRY_PI --host_copt=-DRASPBERRY_PI
