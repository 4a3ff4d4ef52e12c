# Classes of failure: linking

- code: undefined-symbol
  kind: class
  summary: A symbol is used, but nothing that is linked defines it.
  headline: "{symbol} is used, but nothing that is linked defines it"
  source: [tensorflow/tensorflow#60716, tensorflow/tensorflow#48064, tensorflow/tensorflow#87676]
  cure:
    advice:
      - text: An op of your own is a shared library. Compile it with -shared -fPIC, and link it with the flags of
          tf.sysconfig.get_link_flags(), after its sources.
        matching: '\A.*tensorflow::(?:register_op|OpDefBuilder|kernel_factory)'
        unless: loaded
      - text: Android has that function only from a later API level. Set `android.ndk_api_level` to 21 or more.
        matching: '\A.*to \W(?:dl_iterate_phdr|stpcpy|rand|srand|atof|signal|sigemptyset|posix_memalign|stderr)\W'
      - text: Your program needs libtensorflow_framework on its link line as well as libtensorflow_cc, after its own files.
          For an op, take the flags of tf.sysconfig.get_link_flags().
        matching: '\A(?!.*(?:bazel-out|external/|tensorflow/(?:core|compiler|python)/)).*\.(?:cc|cpp|o)\b.*to \Wtensorflow::'
      - text: This is a debug build, which keeps references that the optimiser drops. Build with -c opt and --copt=-g, or with
          the tree's dbg config.
        around: bazel-out/\w+-dbg/
      - text: The device's Android lacks that function. Build with an `android.ndk_api_level` no higher than the
          device's, and with the NDK that the rest of the app uses.
        matching: cannot locate symbol
      - text: On 32-bit Arm, releases up to 2.3 take the machine for a phone and leave code out. Add
          {line} to `extra_lines`.
        line: build --copt=-DRASPBERRY_PI --host_copt=-DRASPBERRY_PI
        matching: '\A.*(?:_ZN10tensorflow|tensorflow::)'
        around: '/home/pi/|armv7l|gnueabihf|bazel-out/arm-'
        when: {tensorflow: "<=2.3"}
      - text: Your program needs TensorFlow's library on its link line, after its own files, from the same build as its headers.
          The C API is in libtensorflow, the C++ API in libtensorflow_cc with libtensorflow_framework, and Lite in
          libtensorflowlite or libtensorflowlite_c.
        matching: '\A(?:\S*/)?(?:main|test|hello\w*|example|demo|app)\.c\w*\b.*to \W(?:TF_|TfLite|tensorflow::|tflite::)'
      - text: The symbol is in one of LLVM's back ends, and the tree links only those that it
          expects for the platform. Add that back end's CodeGen and AsmParser from
          @llvm-project//llvm to the rule's `deps`, or build a later release.
        matching: '\A.*LLVMInitialize'
      - text: The symbol is CUDA's, and the library that is linked is missing or older than its
          header. Keep one version of CUDA and cuDNN, the tested one, and put its folder on
          LD_LIBRARY_PATH in `bazel.action_env`.
        matching: '\A.*(?:to|symbol:?) \W?_?(?:cu(?:da|dnn|blas|blasLt|fft|rand|solver|sparse|pti)?|nccl)[A-Z]'
      - text: ICU's symbols carry its version, and {icu} may be that of a copy on this machine, whose headers hide the
          bundled ones. Take its folder, such as Conda's, off the include path, or add icu to `system_libs`.
        matching: '\A.*(?P<icu>icu_\d\d)'
      - text: If the symbol is a constant of a class, it needs a definition in a .cc file, as `constexpr int
          Class::kName;`. Building with -c opt hides the lack.
        matching: '\A.*(?:::|\d)k[A-Z]\w+\W{0,2}$|\A.*(?:::|\d)k[A-Z]\w+\W{0,2}\n'
      - text: The symbol is OpenSSL's. If boringssl is in `system_libs`, add -lssl and -lcrypto to `linkopts`. If not,
          keep the system's or Conda's OpenSSL headers off the include path.
        matching: \A.*(?:to|symbol:?) \W?_?(?:SSL|EVP|PEM|X509|BIO|OPENSSL|CRYPTO)_
      - text: "The symbol is in libm: add -lm to `linkopts`, or to the linkopts of that rule."
        matching: \A.*(?:to|symbol:?) \W?(?:a?(?:cos|sin|tan)h?|exp|log(?:2|10)?|pow|sqrt|floor|ceil|l?round|fmod)f?(?:@|\W?$|\W?\n)
        settings: {linkopts+: [-lm]}
      - text: Add /DEFAULTLIB:msvcrt.lib to the linkopts of flatc for Windows, in third_party/flatbuffers/flatbuffers.BUILD,
          as release 2.15 does for Visual Studio 2022.
        matching: flatc\.exe|flatbuffers//:flatc\b(?s:.*)link\.exe
      - text: The two libraries must come from one build. With the monolithic config, link libtensorflow_cc alone.
          Without it, link libtensorflow_framework too.
        matching: 'libtensorflow_cc\.so[.\d]*: undefined'
      - text: Python finds no such function in itself, so run the wheel with the version of Python that it was built for.
        matching: '\.so: undefined symbol: _?Py[A-Z_]'
      - text: The symbol is OpenMP's, which the mkl configs compile for. Add -fopenmp to `linkopts`, or build
          without them.
        matching: \A.*(?:to|symbol:?) \W?_{0,2}(?:omp_|GOMP_|kmpc_)
        settings: {linkopts+: [-fopenmp]}
      - text: The linker names the library that has the symbol. Add -l{needed} to `linkopts`, or to
          your own link line.
        around: '/lib(?P<needed>[\w+-]+)\.so[.\d]*: error adding symbols: DSO missing'
      - text: The linker did not find {needed}, which another library needs. Install it, or put its
          folder on LD_LIBRARY_PATH in `bazel.action_env`.
        around: 'warning: (?P<needed>[\w.+-]+), needed by \S+ not found'
      - text: The link passed over {skipped}, which is for another processor. Use a copy that is
          built for the target.
        around: '(?:ignoring file|skipping incompatible) \W?(?P<skipped>[\w/.+-]+)'
      - text: XLA's libraries are split for a shared build, and its tools often link only with monolithic in
          `configs`.
        matching: '\A.*(?:to|symbol:) \W?(?:stream_executor|xla|tsl)::'
        around: /xla/
      - text: The build's own {loaded} lacks code that it uses. Add the library that defines the symbol to
          the `deps` of its rule or of pywrap_tensorflow_internal, with alwayslink = 1. Also try without your
          own configs, and without another TensorFlow on LD_LIBRARY_PATH.
        matching: (?:bazel-out|runfiles)/\S*?(?P<loaded>[\w.+-]+\.so)[.\d]*(?::|,)
      - >-
        `ldd -r` on {loaded} shows which libraries it gets. If one is of another build, take it off
        LD_LIBRARY_PATH, or uninstall every TensorFlow package and install one again. If none has the symbol,
        add the source or library that defines it to the link.
      - text: The symbol is Python's. On macOS, add -Wl,-undefined,dynamic_lookup to `linkopts`. On Windows,
          link the library of the same 64-bit Python.
        matching: (?m)(?:to|symbol:?|^\s*") ?\W?(?:__imp_)?_{0,2}Py[A-Z_]
        unless: loaded
      - text: The symbol belongs to one of Apple's frameworks. Link with -framework CoreFoundation and
          -framework Foundation, and with Metal or CoreML for those delegates.
        matching: '["'']_+(?:k?CF[A-Z]|OBJC_CLASS|objc_|NS[A-Z]|MTL)'
      - text: The symbol belongs to OpenGL ES or Android. Add -lEGL and -lGLESv2, or -landroid and
          -lnativewindow, to `linkopts`. AHardwareBuffer needs `android.ndk_api_level` 26.
        matching: \A.*(?:to|symbol:?) \W?(?:e?gl[A-Z]|AHardwareBuffer|ASharedMemory)
      - text: The symbol is in std::filesystem, which GCC 8 keeps apart. Add -lstdc++fs to `linkopts`.
        matching: \A.*std::(?:experimental::)?filesystem
        settings: {linkopts+: [-lstdc++fs]}
      - text: On Windows, TensorFlow's DLLs export only what tensorflow/tools/def_file_filter lists. Add a
          symbol that your program needs there, take out one that no longer exists, or use the C API.
        matching: LNK\d|lld-link|link\.exe
      - text: The symbol belongs to the C++ runtime, so the compiler, its standard library and the
          linker's options do not agree. Try -lstdc++ in `linkopts`.
        matching: \A.*(?:to|symbol:?) \W?(?:std::|__cxa_|__gxx_|operator new)
      - text: The symbol belongs to the compiler's own runtime, and the installed libgcc is older
          than the compiler. Use a newer GCC's, or with Clang add --rtlib=compiler-rt to `linkopts`.
        matching: \A.*(?:to|symbol:?) \W?__(?:trunc|extend|mulo|aarch64_|cpu_)
      - text: "The symbol is in libatomic: add -latomic to `linkopts`."
        matching: \A.*(?:to|symbol:?) \W?(?:__atomic_)
        settings: {linkopts+: [-latomic]}
      - text: "The symbol is in libdl: add -ldl to `linkopts`."
        matching: \A.*(?:to|symbol:?) \W?(?:dl(?:open|sym|close|error|addr)\b)
        settings: {linkopts+: [-ldl]}
      - text: "The symbol is in liblog: add -llog to `linkopts`."
        matching: \A.*(?:to|symbol:?) \W?(?:__android_log)
        settings: {linkopts+: [-llog]}
      - text: "The symbol is in libpthread: add -lpthread to `linkopts`."
        matching: \A.*(?:to|symbol:?) \W?(?:pthread_)
        settings: {linkopts+: [-lpthread]}
      - text: "The symbol is in librt: add -lrt to `linkopts`."
        matching: \A.*(?:to|symbol:?) \W?(?:clock_gettime|shm_(?:open|unlink))
        settings: {linkopts+: [-lrt]}
      - text: The symbol is Abseil's or protobuf's, so the headers and the library that is linked
          probably differ in version or C++ standard. Use one copy for both. With CMake, also link
          the part that has it, such as absl::log or protobuf::libprotobuf.
        matching: (?i)\A.*(?:to|symbol:|\") ?\W?(?:_\w{1,6})?(?:absl|google(?:::|8)protobuf)
      - use: suspect-system-libs
      - text: The lists of sources in Lite's CMake files often lack one. Find the file that defines the symbol,
          and add it to the failing target's CMakeLists.txt. The C API's symbols are in tensorflowlite_c.
        matching: tflite::|TfLite
      - text: If a target of the tree fails, its rule lacks the library that defines the symbol. Add
          that to its `deps`, or build a later release. First try with -c opt, without configs such
          as monolithic, and with only the targets that you need.
        unless: loaded
      - text: In your own program, link both libtensorflow_cc and libtensorflow_framework, after your object
          files, with headers of the same build. `nm -DC` shows which library defines the symbol.
        unless: loaded
      - Remove any earlier libtensorflow or protobuf from /usr/local and LD_LIBRARY_PATH, use the
        Bazel of .bazelversion, and run `bazel clean --expunge`.
  details:
    - '(?P<loaded>[\w.+-]{1,100}\.so[.\d]*): undefined symbol'
  log:
    - pattern: '[Uu]ndefined (?:reference to(?: symbol)?|(?:hidden )?symbol:?) \W{0,2}(?:[^(\n]{0,200}__cdecl |(?:class|struct|(?:public|private|protected):) [^(\n]{0,200}[ *&](?=[\w:]+$))?(?P<symbol>[\w:~?@$]{1,120})'
      examples:
        - log: "ImportError: /x/_pywrap_tensorflow_interpreter_wrapper.so: undefined symbol: _ZN6tflite3FooEv"
          says: "ldd -r"
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.cc:(.text+0x9): undefined reference to `__atomic_load_8'
            collect2: error: ld returned 1 exit status
          says: -latomic
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            ld.lld: error: undefined symbol: std::terminate()
          says: -lstdc++
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.o: undefined reference to `__truncsfhf2'
          says: compiler-rt
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.o: undefined reference to `dlopen'
          says: -ldl
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.o: undefined reference to `__android_log_print'
          says: -llog
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.o: undefined reference to `pthread_create'
          says: -lpthread
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.o: undefined reference to `shm_open'
          says: -lrt
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.o: undefined reference to `absl::StrCat()'
          says: one copy
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            a.o: undefined reference to `tflite::Profiler::Start()'
          says: CMakeLists.txt
    - pattern: \"(?:[^(\n]{0,200}__cdecl )?(?P<symbol>[\w:~?@$]{1,120}).*\", referenced from
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          Undefined symbols for architecture arm64:
            "_CFRelease", referenced from:
                f in a.o
        says: _CFRelease is used
    - pattern: Undefined symbols|unresolved external symbol|LNK20(?:01|19)|LNK1120|[Ss]ymbol(?:\(s\))? not found|DSO missing
      example:
        log: "a.obj : error LNK2019: unresolved external symbol f"
        says: DLLs export
    - pattern: \A\Z
      step: \(Exit 1120\)
      example:
        log: |
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1120): cc_wrapper.sh failed: error executing command (from target //:a)
        says: nm -DC
    - pattern: undefined symbol
      example:
        log: "lld-link: error: <root>: undefined symbol: struct nsync::lock_type_s *nsync::reader_type_"
        says: nsync::reader_type_ is used
    - pattern: cannot locate symbol "(?P<symbol>\w+)"
      example:
        log: 'java.lang.UnsatisfiedLinkError: dlopen failed: cannot locate symbol "strtod_l" referenced by "libtensorflowlite_jni.so"'
        says: android.ndk_api_level

- code: duplicate-symbol
  kind: class
  summary: The linker finds two definitions of one symbol.
  source: reproduced with GCC 12 and binutils
  cure:
    advice:
      - use: suspect-system-libs
      - line: build --copt=-fcommon --host_copt=-fcommon
        text: If the symbol is a variable of old C code, add {line} to `extra_lines`.
        matching: \(\.bss
      - The line names both files. Take one of them out of the target's sources or dependencies, and try
        without configs that change how TensorFlow is split into libraries, such as monolithic.
      - If both are the same code, -Wl,--allow-multiple-definition in `linkopts` lets the link pass.
      - use: fault-of-the-tree
  log:
    - pattern: multiple definition of|duplicate symbol|LNK2005|LNK1169
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          lld-link: error: duplicate symbol: f
        says: both files

- code: link-library-not-found
  kind: class
  summary: The linker does not find a library.
  headline: the linker does not find {library}
  explanation: Its development package is not installed, or it is in a folder that the linker does
    not search.
  source: [tensorflow/tensorflow#24948, tensorflow/tensorflow#32910]
  cure:
    advice:
      - text: The linker found {skipped}, but it is for another processor. Use a copy that is built
          for the target.
        around: 'skipping incompatible (?P<skipped>[\w/.+-]+)'
      - text: The wheel has that library only under a name with its version. Link with the flags of
          tf.sysconfig.get_link_flags(), or add a link named libtensorflow_framework.so beside it.
        matching: '-ltensorflow_framework'
      - text: That is the library of a 64-bit Python, in its libs folder, which a virtual
          environment lacks. Copy that folder into the environment, or name the base interpreter in
          `python.path`.
        matching: 'python\d+(?:_d)?\.lib'
      - text: NCCL is needed only for work across several GPUs, and only Linux has it. Add nonccl to
          `configs`, or name the folder that has it in `cuda.nccl_path`.
        matching: '-l:?(?:lib)?nccl'
      - text: Android has threads and clocks in its C library. If you build for it, take that option out of the
          rule or CMake target that adds it, as gemmlowp's does up to 2.15.
        matching: -l(?:pthread|rt)\b
      - text: That is OpenMP's library. Install it, or turn `mkl` off.
        matching: -l(?:g?omp|iomp5)\b
      - text: That file belongs to the C library, so the compiler's sysroot is missing or does not
          suit the linker. With Conda, install its sysroot package or use another compiler.
        matching: \b(?:S?crt\w+\.o|lib(?:c|m|pthread)(?:_nonshared)?\.(?:so|a)|-lgcc)
      - text: That library comes with the Windows SDK. Install it with Visual Studio's installer, and run
          `bazel clean --expunge`.
        matching: (?i)\b(?:kernel32|advapi32|ucrt|ws2_32|user32)\.lib
      - text: Windows has no such library. A rule passes an option that is meant for Unix, so take
          it out of that rule's linkopts.
        matching: '''(?:m|dl|rt|pthread)\.lib'''
      - Install the development package, for the target in a cross build. For a library in an unusual
        folder, set `system_paths.prefix`.
      - use: suspect-system-libs
      - If this system has no such library, take the option out of the rule or CMake target that adds it.
        For one that the build makes itself, link its target there, such as protobuf::libprotobuf.
  log:
    - pattern: (?:cannot find|unable to find library|library not found for|cannot open) (?P<library>-l[\w:.+-]*[\w+]|[\w/.+-]+\.(?:[oa]|so)\b)
      phases: link
      examples:
        - log: "/usr/bin/ld: cannot find -lz: No such file or directory"
          says: find -lz
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            /usr/bin/ld: cannot find crti.o: No such file or directory
          says: sysroot
    - pattern: "(?:LNK1104|LNK1181|could not open|ld: library).*?'(?P<library>[^']+)'"
      phases: link
      examples:
        - log: "LINK : fatal error LNK1181: cannot open input file 'python311.lib'"
          says: python311.lib
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            LINK : fatal error LNK1181: cannot open input file 'm.lib'
          says: meant for Unix

- code: link-error
  kind: class
  summary: The linker fails.
  explanation: The quoted message is the linker's own.
  source: [tensorflow/tensorflow#23420, tensorflow/tensorflow#21886]
  cure:
    advice:
      - text: Bazel 0.19 no longer reads the tree's tools/bazel.rc. Use Bazel 0.18 or earlier, or put `import
          %workspace%/tools/bazel.rc` first in .bazelrc.
        matching: can't open -exported_symbols_list
        when: {tensorflow: "<=1.12"}
      - text: The linker does not know an option for {feature}, so it is older than the compiler.
          Install newer binutils or lld.
        matching: '(?=.*(?:unknown|unrecognized) (?:option|argument)).*--(?P<feature>push-state|start-lib|icf)'
      - use: own-remedy
      - text: The linker of Visual Studio 2015 crashes on large libraries, above all with MKL. Use a
          later Visual Studio, or turn `mkl` off.
        matching: 'LNK1000|\(Exit 1000\)'
      - text: One object passes numbers in floating-point registers and another does not. Compile all with the same
          -mfloat-abi, which is hard for a gnueabihf system.
        matching: uses VFP register
      - text: The debug information does not fit in a PDB file of 4 GB. Build with -c opt, or give /Z7 to a few files only.
        matching: LNK(?:1140|1201|1318)|\(Exit (?:1140|1201|1318)\)
      - text: On POWER, link with gold, through -fuse-ld=gold in `linkopts`, as ./configure arranges from 2.12.
        matching: ld\.lld.*(?:PPC64|\.toc\b|lacks nop)
      - text: The linker or libtool that runs is not Xcode's. Deactivate Conda, and put /usr/bin before Homebrew's GNU
          tools on PATH. Then run `bazel clean --expunge`.
        matching: 'unsupported tapi file|libtool\W+(?:error: )?unrecogni[sz]ed option'
      - text: The gold linker fails on libraries of this size, and on Arm's erratum fixes. Link with lld or
          bfd, through -fuse-ld in `linkopts`.
        matching: ld\.gold(?!.*(?:unknown option|file is empty))
      - text: A static library in the link was compiled without {flag}. Rebuild it with that flag
          (CMAKE_POSITION_INDEPENDENT_CODE=ON in CMake), or link its shared version.
        matching: recompile with (?P<flag>-fPI[CE])
      - text: This linker lacks an option that the build gives it. Either Bazel found another linker
          when it set up the toolchain, so run `bazel clean --expunge`, or the target is written for
          another system.
        matching: (?:unknown|unrecognized) (?:option|argument)
      - text: That library was made for link-time optimisation by another version of the compiler.
          Use that version, or add -fno-lto to `linkopts`.
        matching: "LTO version|Producer: 'LLVM"
      - text: The linker itself has crashed, so try another one, or fewer `jobs`.
        matching: internal error|terminated with signal|Segmentation fault
      - text: An input of the link is damaged, or is a stand-in for a feature that is not
          configured. Check the settings for it, and run `bazel clean --expunge`.
        matching: file is empty|file too short|truncated|file format not recognized|corrupt
      - text: link.exe exits with the number of its error, so look up LNK{number}. A debug build or
          a full disk is a common reason.
        matching: '\(Exit (?P<number>1\d{3})\): link\.exe'
      - "`tfcfg explain` shows where each --linkopt comes from. Take out any that the line names."
      - text: On Linux, TensorFlow's own builds link with lld. To try it, add `build
          --linkopt=-fuse-ld=lld --host_linkopt=-fuse-ld=lld` to `extra_lines`.
        when: {system: linux}
      - use: fault-of-the-tree
  log:
    - phases: link
      examples:
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            ld: can't open -exported_symbols_list file: a.lds
            clang: error: linker command failed with exit code 1
          says: --linkopt
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            ld: unknown option: -no_warn_duplicate_libraries
            clang: error: linker command failed with exit code 1
          says: lacks an option
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            /usr/bin/ld.gold: internal error in relocate, at x86_64.cc:3
            collect2: error: ld returned 1 exit status
          says: has crashed
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            /usr/bin/ld.gold: error: liba.so: file is empty
            collect2: error: ld returned 1 exit status
          says: damaged
        - log: |-
            ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
            lto1: fatal error: bytecode stream in file 'liba.a' generated with LTO version 9.0
          says: -fno-lto
    - pattern: \A\Z
      step: '\(Exit 1\d{3}\): link\.exe'
      example:
        log: "ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1140): link.exe failed: error executing command (from target //:a)"
        says: LNK1140
