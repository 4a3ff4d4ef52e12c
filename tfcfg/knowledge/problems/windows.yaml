# Windows and MSVC

- code: windows-path-with-spaces
  summary: A path seems to have been cut at a space.
  headline: nothing is at {start}, which looks like a path that was cut at a space
  explanation: Some of the tree's rules run Python and other tools by an unquoted path.
  source: tensorflow/tensorflow#52213
  check: doctor.machine
  cure:
    advice:
      - Install Python under a path without spaces and put it in `python.path`. Keep the checkout
        and Bazel's output base free of spaces too.
      - If the path is whole as it stands, the program is simply not there, so correct the setting
        that names it.
  log:
    - cues: [is not recognized as an internal, 不是内部或外部命令]
      pattern: '''(?!\S*[\\/](?:bin|Scripts)[\\/])(?P<start>[A-Za-z]:[\\/][\w\\/-]+)'' '
      example:
        log: '''D:\Users\Ada'' is not recognized as an internal or external command,'
        says: D:\Users\Ada
    - cues: [\Program, \\Program, /Program, \program, /program, /c/Program]
      pattern: (?P<start>(?:[A-Za-z]:|/c)[\\/]+[Pp]rogram)['\":]
      examples:
        - log: Der Befehl "C:/Program" ist entweder falsch geschrieben oder
          says: C:/Program
        - log: "/usr/bin/bash: /c/Program: No such file or directory"
          says: /c/Program
    - cues: can't open file
      pattern: '''(?P<start>[A-Za-z]:[\\/]+[Uu]sers[\\/]+[\w-]+)'''
      example:
        log: 'python.exe: can''t open file ''C:\Users\Ada'': [Errno 2] No such file'
        says: C:\Users\Ada
    - cues: work properly from paths containing spaces
      example:
        log: "ERROR: bazel does not currently work properly from paths containing spaces"
        says: python.path

- code: windows-symlinks-refused
  summary: Windows does not let the build make symbolic links.
  explanation: The tree sets up LLVM and its runfiles with links, which an ordinary account may not
    create.
  source: [tensorflow/tensorflow#54749, tensorflow/tensorflow#56658]
  cure:
    advice:
      - Turn on Developer Mode in Windows' settings, then run `bazel shutdown`.
  log:
    - cues: ["[WinError 1314]", symbolic link privilege not held]
      example:
        log: "OSError: [WinError 1314] x"
        says: Developer Mode
    - pattern: required privilege is not held|[cC]reateSymbolicLinkW? failed
      example:
        log: "ERROR: CreateSymbolicLinkW failed (permission denied)"
        says: Developer Mode

- code: windows-path-too-long
  summary: A path or command is longer than Windows allows.
  explanation: The compiler cannot open a path of more than 260 characters, and Bazel's output
    folder takes up many of them.
  source: [tensorflow/tensorflow#15776, tensorflow/tensorflow#61310, tensorflow/tensorflow#65905]
  cure:
    advice:
      - Add --output_user_root=C:/b to `bazel.startup`, and keep the checkout near the top of its
        drive.
      - For a command that is too long, add `build --features=compiler_param_file` to `extra_lines`.
  log:
    - cues: command is longer than
      pattern: CreateProcess
      example:
        log: "a.cc(...)): command is longer than CreateProcessW's limit"
        says: compiler_param_file
    - pattern: 'filename or extension is too long|WinError 206|D8022.*\.params|command line is too long|C1083: Cannot open compiler generated file(?!.*Permission denied)'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          a.cc : fatal error C1083: Cannot open compiler generated file: ''
        says: output_user_root

- code: windows-bash-not-found
  summary: Bazel does not find the Bash of MSYS2.
  explanation: The tree's rules run shell commands on Windows too. The bash.exe of Windows starts
    WSL, which cannot run them.
  source: third_party/remote_config/common.bzl of 2.10.0
  check: doctor.programs
  cure:
    advice:
      - Install MSYS2 with its patch and unzip packages, and set BAZEL_SH to its usr/bin/bash.exe.
        Then run `bazel shutdown`.
  log:
    - pattern: BAZEL_SH.{0,30} not (?:set|defined)|Subsystem for Linux has no installed
      example:
        log: "ERROR: BAZEL_SH environment variable is not set"
        says: MSYS2
    - pattern: (?i)(?:system32|WindowsApps)[/\\]bash\.exe
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'a':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in fail: Error applying patch command C:/Windows/system32/bash.exe -l
        says: WSL
    - pattern: '^/bin/bash: (?:line 1: )?source \S+genrule-setup\.sh;'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
          /bin/bash: line 1: source tools/genrule-setup.sh; cp a b: No such file or directory
        says: WSL

- code: windows-bash-bad-address
  summary: MSYS2's Bash cannot start a program, and says "Bad address".
  explanation: The reports of it are CUDA builds. One traces it to a list of several folders in
    TF_CUDA_PATHS.
  source: [tensorflow/tensorflow#46118, tensorflow/tensorflow#51040, tensorflow/tensorflow#41850]
  cure:
    advice:
      - Copy cuDNN's files into the CUDA toolkit's folder, and name only that folder in
        `cuda.search_paths` (TF_CUDA_PATHS), so that the value has no comma. Then run `tfcfg write`.
  log:
    - pattern: '(?:bash(?:\.exe)?: .*(?:x64_windows|\.exe|\b[A-Za-z]:/)).*: Bad address'
      example: "/usr/bin/bash: bazel-out/x64_windows-opt/bin/tensorflow/cc/ops/gen: Bad address"

- code: clang-cl-not-found
  summary: Bazel does not find clang-cl.
  explanation: --config=win_clang compiles with LLVM's clang-cl, and still needs Visual Studio's
    headers and libraries.
  source: windows_cc_configure.bzl of rules_cc
  check: doctor.programs
  cure:
    advice:
      - Install LLVM, set BAZEL_LLVM to its top folder, and run `bazel clean --expunge`.
  log:
    - cues: [clang_installation_error, check your Clang installation]
      example:
        log: "ERROR: BUILD:1:1: clang_installation_error.bat failed"
        says: BAZEL_LLVM

- code: msvc-not-found
  summary: The build does not find the Visual C++ tools.
  explanation: They are not installed, or Bazel or CMake predates this Visual Studio and does not
    know its layout.
  source: microsoft/vcpkg#26609
  check: [cmake.rules, doctor.cmake, doctor.programs]
  cure:
    advice:
      - >-
        `tfcfg doctor` names the Visual Studio for the release. Install its C++ workload, and set
        BAZEL_VC to the VC folder inside it.
  log:
    - cues:
        - check your VC installation
        - check your VC++ installation
        - find undname.exe
        - VCVARSALL.BAT not found
        - Cannot find compiler 'cl.exe'
      example:
        log: VCVARSALL.BAT doesn't exist, please check your VC++ installation
        says: BAZEL_VC
    - cues: Visual C++ build tools
      pattern: tools not found|requires Visual|find a valid|seems to be installed
      example:
        log: "Auto-Configuration Error: Visual C++ build tools not found on your machine."
        says: BAZEL_VC
    - cues: [vc_installation_error.bat failed, vc_installation_error_x64.bat failed]
      example:
        log: "ERROR: BUILD:1:1: (Exit 1): vc_installation_error_x64.bat failed: error"
        says: BAZEL_VC
    - cues: non-zero exit code
      pattern: get_vc_dir
      example:
        log: 'Auto-Configuration Error: non-zero exit code: 1, command ["./get_vc_dir.bat"]'
        says: BAZEL_VC
    - cues: [find any instance of Visual Studio, MSB8020]
      example:
        log: "Platform.targets(57,5): error MSB8020: v140"
        says: BAZEL_VC

- code: msvc-source-codepage
  summary: MSVC reads UTF-8 sources in the system's code page.
  headline: MSVC reads UTF-8 sources in code page {codepage}
  explanation: That breaks string literals. The syntax errors that follow, C2070 among them, come
    from the same lines and have nothing to do with AVX.
  source: google/re2#163
  cure:
    advice:
      - Run `set CL=/utf-8` before building. Unlike a CMake option, that variable reaches every
        compiler that the build starts. The scripts of `tfcfg cmake` set it.
  details:
    - C4819\D{1,200}\((?P<codepage>\d{3,5})\)
  log:
    - cues: C2001
      pattern: C2001(?:\s?[:\uff1a]|\t)(?:\s*[^\x00-\x7f])|(?:re2|icu|utf|unicode).*C2001[:\s]
      example: "a.cc(9): error C2001: 常量中有换行符"
    - cues: C2001
      pattern: \bC2001(?:\s?[:\uff1a]|\t)
      near: C4819
      example:
        log: |-
          a.cc(1): warning C4819: コード ページ (932) で
          a.cc(9): error C2001: 定数が
        says: page 932
    - cues: C2070
      pattern: "re2::"
      example:
        log: "a.cc(9): error C2070: 're2::ErrorTest []': illegal sizeof operand"
        says: /utf-8
    - cues: [C2220, C1057, C2070]
      near: C4819
      example:
        log: |-
          a.cc(1): error C2220: Warnung wird als Fehler behandelt
          a.cc(1): warning C4819: x
        says: /utf

- code: msvc-out-of-heap
  summary: MSVC runs out of heap space.
  explanation: Either the machine is short of memory, or the compiler in x86_amd64 runs, which is a
    32-bit program and can never use more than 4 GB.
  source: tensorflow/tensorflow#15393
  check: cmake.cuda
  cure:
    advice:
      - Select the 64-bit compiler. The scripts of `tfcfg cmake` do so for the shell, for CMake (-T
        host=x64) and for MSBuild.
      - With that compiler the machine itself is short of memory, so use fewer `jobs`.
      - A larger page file helps too, and so does /DEIGEN_STRONG_INLINE=inline for the kernels that
        use Eigen.
  log:
    - cues: [C1060, C1002, C1076, C3859, LNK1102]
      pattern: \b(?:C|LNK)\d{4}(?:\s?[:\uff1a]|\t)|\bError +(?:C|LNK)\d{4}
      examples:
        - log: "a.cc(9): fatal error C1002: 在第 2 遍中编译器的堆空间不足"
          says: host=x64
        - log: "Error\tC1060\tcompiler is out of heap space\ttf_core_kernels"
          says: host=x64

- code: msvc-intrinsic-missing
  summary: MSVC lacks an AVX2 intrinsic that the tree uses.
  headline: MSVC lacks {intrinsic}, which the tree uses with /arch:AVX2
  explanation: Older releases call intrinsics that Visual Studio 2015 does not have.
  source: FixedPoint/PacketMathAVX2.h under third_party/eigen3 in 1.12.0
  check: cmake.rules
  cure:
    advice:
      - Build with /arch:AVX instead.
  log:
    - cues: C3861
      pattern: (?P<intrinsic>_mm256_\w+)
      example:
        log: "a.h(9): error C3861: '_mm256_extract_epi16': identifier not found"
        says: _mm256_extract_epi16

- code: nvcc9-msvc-assertion
  summary: CUDA 9.0's nvcc crashes on this release's Eigen.
  explanation: It happens only on Windows, and Eigen works around it from TensorFlow 1.5.
  source: tensorflow/tensorflow#14126
  check: cmake.cuda
  cure:
    advice:
      - Set `cuda.version` to 8.0 up to 1.4, or build 1.5 or later with CUDA 9.0.
  log:
    - cues: assertion failed
      pattern: \blookup\.c\b
      example:
        log: 'Internal error: assertion failed at: "D:/edg/src/lookup.c", line 1'
        says: cuda.version

- code: windows-debug-link-limit
  summary: A library has more symbols, or is larger, than Windows allows.
  explanation: An import library holds 65,535 symbols, and a Debug build exports more.
  source: tensorflow/tensorflow#10867
  check: cmake.rules
  cure:
    advice:
      - Build Release or RelWithDebInfo (with Bazel, `-c opt`).
      - LNK1248 is a library over 4 GB, which RelWithDebInfo can produce too.
      - If this is a release build already, export fewer symbols. Turn
        CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS off, or build the tree's own DLL target, which filters
        them.
  log:
    - cues: [LNK1189, LNK1248, too many exported symbols]
      example:
        log: "LINK : fatal error LNK1189: 超过 65535 对象的库限制"
        says: Release
    - cues: [(Exit 1189), (Exit 1248)]
      example:
        log: "ERROR: BUILD:1:1: Linking a.dll failed: (Exit 1189): link.exe failed"
        says: Release

- code: msvc-needs-cxx20
  summary: The code uses C++20, which MSVC does not accept as C++17.
  explanation: GCC and Clang let designated initialisers pass in C++17, so they crept into Lite,
    XNNPACK and Abseil.
  source: [tensorflow/tensorflow#69036, tensorflow/tensorflow#73930, tensorflow/tensorflow#62392]
  cure:
    advice:
      - With CMake, change CMAKE_CXX_STANDARD from 17 to 20 in tensorflow/lite/CMakeLists.txt and
        tensorflow/lite/c/CMakeLists.txt, which overrule the command line. Release 2.19 has that change.
      - line: build --cxxopt=/std:c++20 --host_cxxopt=/std:c++20
        text: With Bazel, add {line} to `extra_lines`, or build with clang-cl.
  log:
    - pattern: \bC7555\b
      example: "operator.cc(28,29): error C7555: use of designated initializers requires at least '/std:c++20'"

- code: msvc-math-constants
  summary: MSVC defines M_PI and its like only when it is asked to.
  explanation: Bazel's configs ask for them, but the CMake build of Lite 2.8 and 2.9 does not.
  source: tensorflow/tensorflow#55970
  cure:
    advice:
      - Add /D_USE_MATH_DEFINES to CMAKE_CXX_FLAGS, or to the compiler's options in your own project.
  log:
    - pattern: (?:C2065|undeclared identifier).{0,20}\bM_(?:PI|E|SQRT|LN|LOG|2_|1_)
      example: "random_distributions_utils.h(78,27): error C2065: 'M_PI': undeclared identifier"

- code: windows-min-max-macros
  summary: The macros of windows.h collide with names in TensorFlow's headers.
  explanation: That header defines min, max and ERROR as macros, unless it is told not to.
  source: [tensorflow/tensorflow#32228]
  cure:
    advice:
      - text: >-
          A macro has turned a name on that line into a number, as ERROR and NO_ERROR do. Put an
          #undef of that name after the Windows headers, or include them last.
        matching: 'C2589\W+constant'
      - Define NOMINMAX and NOGDI for every file that includes TensorFlow's headers.
  log:
    - pattern: \bC2589\b
      example: "type_traits.h(92): error C2589: '(': illegal token on right side of '::'"

- code: windows-runtime-mismatch
  summary: Objects that were compiled for different C++ runtimes are linked together.
  explanation: Debug and release builds, and /MT and /MD, each have a runtime of their own. TensorFlow
    is built for release, with /MD.
  source: [tensorflow/tensorflow#75840, tensorflow/tensorflow#69292]
  replaces: duplicate-symbol
  cure:
    advice:
      - Build your program and every library in the same configuration, and with the same runtime
        (CMAKE_MSVC_RUNTIME_LIBRARY in CMake). A bundled protobuf needs -Dprotobuf_MSVC_STATIC_RUNTIME=OFF.
  log:
    - pattern: LNK2038|/failifmismatch
      example: "a.lib(a.obj) : error LNK2038: mismatch detected for 'RuntimeLibrary'"
    - pattern: libc(?:p)?mtd?\.lib\S* ?. error LNK2005
      example: 'libcpmt.lib(xlock.obj) : error LNK2005: "public: __cdecl std::_Lockit::~_Lockit(void)" already defined in msvcprt.lib'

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

- code: clang-too-old-for-msvc
  summary: The standard library of this Visual Studio refuses this version of the compiler.
  headline: the standard library of this Visual Studio needs {needed} or later
  source: yvals_core.h of Microsoft's standard library
  cure:
    advice:
      - Install {needed} or later, or select an older toolset with BAZEL_VC_FULL_VERSION.
      - line: build --copt=-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH --host_copt=-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH
        text: To try the pair anyway, add {line} to `extra_lines`.
  log:
    - cues: Unexpected compiler version
      pattern: expected (?P<needed>(?:Clang|CUDA) [\d.]*\d)
      example:
        log: "yvals_core.h(898,1): error: static assertion failed: error STL1000: Unexpected compiler version, expected Clang 17.0.0 or newer."
        says: Install Clang 17.0.0

- code: tfrt-mutex-not-constexpr
  summary: clang-cl rejects the constructor of a mutex in the bundled tf_runtime.
  source: [tensorflow/tensorflow#60136, third_party/tf_runtime/workspace.bzl of 2.15.0]
  cure:
    advice:
      - Give third_party/tf_runtime/workspace.bzl a patch_file that writes `std::mutex mu_{{}};` in
        include/tfrt/support/std_mutex.h, as release 2.15 does.
  log:
    - pattern: std_mutex\.h\S+ error.*constexpr
      example: "external/tf_runtime/include/tfrt/support/std_mutex.h(39,13): error: defaulted definition of default constructor is not constexpr"

- code: visual-studio-too-old
  summary: This Visual Studio is too old for the release.
  explanation: The wheel needs Visual Studio 2017 from release 1.15, for LLVM and for Abseil. From 2.4 the tree also
    asks for the preprocessor that 2019 has.
  source: [tensorflow/tensorflow#36576, tensorflow/tensorflow#43108, tensorflow/tensorflow#44364, the .bazelrc of each tag]
  when:
    system: windows
    any:
      - {tensorflow: ">=1.15", product: wheel, msvc: "<=2015"}
      - {tensorflow: ">=2.12", product: [wheel, c, c++], msvc: "<=2017"}
      - {product: [wheel, c, c++], option: /d2ReducedOptimizeHugeFunctions, msvc: "<=2017"}
  cure:
    advice:
      - Install the latest update of Visual Studio 2019, set BAZEL_VC to its VC folder, and run `bazel clean --expunge`.
        Up to release 2.0, Visual Studio 2017 is the tested one.
  log:
    - cues: [LLVM requires at least MSVC, LLVM requires at least VS, This package requires Visual Studio]
      example: "error: LLVM requires at least MSVC 2017."

- code: visual-studio-too-new-for-cuda
  summary: This CUDA refuses so new a Visual Studio.
  explanation: nvcc takes Visual Studio 2019 from CUDA 10.1, and 2022 from CUDA 11.6.
  source: [tensorflow/tensorflow#31520, davisking/dlib#1560, crt/host_config.h of CUDA]
  when:
    system: windows
    product: [wheel, c, c++]
    any:
      - {cuda: "<=10.0", msvc: ">=2019"}
      - {cuda: "<=11.3", msvc: ">=2022"}
    unless: {option: BAZEL_VC_FULL_VERSION|allow-unsupported-compiler}
  severity: warning
  cure:
    advice:
      - Set BAZEL_VC to an older Visual Studio, or select its toolset with BAZEL_VC_FULL_VERSION, and run
        `bazel clean --expunge`. Or use a newer CUDA.

- code: old-linker-crashes-with-mkl
  severity: warning
  summary: The linker of Visual Studio 2015 often crashes on a build with MKL.
  source: [tensorflow/tensorflow#21886, tensorflow/tensorflow#23420, bazelbuild/bazel#6572]
  when: {tensorflow: "<=1.14", system: windows, config: mkl, msvc: "<=2015"}
  cure:
    advice:
      - If the link ends with LNK1000, set BAZEL_VC to Visual Studio 2017, or turn `mkl` off.

- code: xla-predates-windows
  summary: The XLA of this release does not compile with MSVC.
  source: [tensorflow/tensorflow#26958, tensorflow/tensorflow#24890]
  when: {tensorflow: "<=1.12", system: windows, product: wheel, option: with_xla_support=true}
  cure:
    advice:
      - Turn `xla` off (TF_ENABLE_XLA=0) and run `tfcfg write`, or build a later release.
  log:
    - cues: C2338
      pattern: tf2xla[/\\]cpu_function_runtime\.h
      example: "Error C2338 in tensorflow/compiler/tf2xla/cpu_function_runtime.h(71)"
