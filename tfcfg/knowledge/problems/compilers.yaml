# Compilers

- code: xnnpack-compiler-too-old
  summary: The compiler is too old for XNNPACK's kernels.
  headline: "the compiler is too old for XNNPACK's kernels: it does not know {flag}"
  explanation: XNNPACK picks its kernels when the program runs, so the build includes those for the
    latest processors, even if yours is older.
  source: tensorflow/tensorflow#77950
  replaces: [compiler-flag-rejected, assembler-too-old]
  repair: xnnpack-compiler-too-old
  check: doctor.compiler
  cure:
    advice:
      - line: build --define=xnn_enable_{family}=false
        text: Add {line} to `extra_lines`, which leaves them out.
      - A newer compiler in `compiler.path`, with its binutils, builds them all.
      - text: With CMake, turn off the option XNNPACK_ENABLE_ of that extension, such as
          -DXNNPACK_ENABLE_ARM_I8MM=OFF, or all of it with -DTFLITE_ENABLE_XNNPACK=OFF.
        around: 'CMakeFiles|make(?:\[\d+\])?: |ninja: '
  details:
    - "[-/:](?P<family>avx512fp16|avxvnniint8|avxvnni|avx512amx|avx512bf16)[-_.]"
  log:
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>-m(?P<family>avx512fp16|avxvnniint8|avxvnni|avx512bf16|avx512v(?:nni|bmi))\b)'
      examples:
        - log: "clang: error: unknown argument: '-mavxvnniint8'"
          says: xnn_enable_avxvnniint8=false
        - log: "x86_64-conda-linux-gnu-cc: error: unrecognized command line option ‘-mavxvnni’"
          says: xnn_enable_avxvnni=false
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>-mamx-\w+)'
      facts: {family: avx512amx}
      example:
        log: "gcc-10: Fehler: unbekannte Kommandozeilenoption »-mamx-int8«"
        says: xnn_enable_avx512amx=
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>-mgfni)'
      facts: {family: avx512vnnigfni}
      example:
        log: "gcc: erreur: option « -mgfni » non reconnue"
        says: xnn_enable_avx512vnnigfni=
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>(?:-march=armv8\.2-a[\w+]*\+)?i8mm)'
      facts: {family: arm_i8mm}
      example:
        log: "cc1: error: invalid feature modifier 'i8mm' in '-march=armv8.2-a+i8mm'"
        says: arm_i8mm=
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>(?:-march=armv8\.2-a[\w+]*\+)?bf16)'
      facts: {family: arm_bf16}
      example:
        log: "cc1: error: unknown value '-march=armv8.2-a+bf16'"
        says: arm_bf16=
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>(?:-march=armv8\.2-a[\w+]*\+)?dotprod)'
      facts: {family: arm_dotprod}
      examples:
        - log: "Error: unknown architectural extension `dotprod'"
          says: xnn_enable_arm_dotprod=
        - log: "cc1: error: invalid feature modifier in '-march=armv8.2-a+dotprod'"
          says: arm_dotprod=
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>-march=armv8\.2-a\+sve\+sve2[\w+]*)'
      facts: {family: arm_sme}
      example:
        log: "cc1: error: invalid feature modifier 'sme' in '-march=armv8.2-a+sve+sve2+sme'"
        says: arm_sme=
    - cues: {use: refusals}
      pattern: '^(?!.*(?:bad value|unknown target CPU)).*?[''`\"\u2018«»“„]\s?(?P<flag>(?:-march=)?armv8\.2-a[\w+]*)'
      near: [XNNPACK/, xnnpack/, xnnpack-, -minmax]
      example:
        log: "XNNPACK/src/a.c:1:0: error: unknown value 'armv8.2-a+fp16' for -march"
        says: armv8.2-a+fp16
    - cues: ["Error: no such instruction", "Error: unsupported instruction"]
      pattern: instruction:? \W{0,2}(?P<flag>\w+)
      near: [XNNPACK/, xnnpack/, xnnpack-, -minmax]
      example:
        log: |-
          ERROR: external/XNNPACK/BUILD:1:1: Compiling src/gen/avxvnni.c failed: (Exit 1)
          /tmp/cc.s:51: Error: unsupported instruction `vpdpbusd'
        says: xnn_enable_avxvnni=
    - cues: ["Error: no such instruction", "Error: unsupported instruction"]
      pattern: (?P<flag>vpdpb[su]{2}d)
      example:
        log: "/tmp/cc.s:9: Error: no such instruction: `vpdpbssd %ymm1'"
        says: vpdpbssd
    - pattern: '(?i)xnnpack/\S*(?P<family>avx512fp16|avxvnniint8|avxvnni|avx512amx)[\w.-]*:\d.*error:'
      example:
        log: "external/XNNPACK/src/a-avx512fp16.c:3:1: error: unknown type name '__m512h'"
        says: xnn_enable_avx512fp16

- code: gcc-given-clang-flags
  summary: GCC is given options that are meant for Clang or nvcc.
  headline: GCC is given {flag}, which is meant for Clang or nvcc
  explanation: The chosen compiler and the toolchain's settings disagree, so the build takes GCC for
    Clang, or sends CUDA sources straight to it.
  source: tensorflow/tensorflow#78846
  replaces: [compiler-flag-rejected]
  check: [doctor.compiler, doctor.cuda]
  cure:
    advice:
      - text: >-
          {cuda_flag} is for CUDA code. From 2.18, run `tfcfg write`, where the fix `cuda-toolchain`
          sends that code to nvcc's wrapper instead.
        when: {tensorflow: ">=2.18"}
        settings: {fixes+: [cuda-toolchain]}
      - Set `compiler.path` to the tested Clang, and for a CUDA build set `cuda.clang` to true.
      - If you have switched compilers, set CC to the one that you mean and run `bazel clean --expunge`,
        because Bazel keeps the options that it chose for the first.
      - use: flag-origin
  details:
    - \A.*?(?P<cuda_flag>--cuda-[a-z-]+|-Xcuda-\w+|-nvcc_options)
  log:
    - cues: {use: refusals}
      pattern: '\b(?:gcc|g\+\+|cc1\w*|cc|c\+\+)(?:-[\w.]+)?(?:\.exe)?: .{0,90}?[''`\"\u2018«»“„]\s?(?P<flag>(?:--(?:no-)?cuda-|--offload-|-Xcuda-|-Xclang|-f(?:no-)?cuda-|-nvcc_options|-Qunused-arguments|-fcolor-diagnostics|-Wthread-safety|-Wself-assign|-Wgnu-|-stdlib=libc\+\+|--target=|-mllvm|-W[\w=-]*(?:unused-command-line-argument|unknown-cuda-version)|-ferror-limit|-fobjc-arc)[\w=+./-]*)'
      examples:
        - log: "gcc: error: unrecognized command line option '-Qunused-arguments'"
          says: -Qunused-arguments
        - log: "g++-12: error: unrecognized command-line option '--cuda-path=x/y'"
          says: --cuda-path=x/y
    - cues: language cuda not recognized
      example:
        log: "gcc: error: language cuda not recognized"
        says: cuda.clang

- code: cxx-flag-on-c-file
  summary: A flag that is only for C++ reaches a C file.
  headline: "{flag} is only for C++, but reaches a C file"
  explanation: Bazel gives --copt to both languages, and that is where `cpu.opt_flags` go.
  source: reproduced with Clang 14
  replaces: [compiler-too-old, compiler-flag-rejected]
  cure:
    advice:
      - Give it with --cxxopt instead. For a -std flag in `cpu.opt_flags`, `tfcfg write` does
        that by default.
      - "{flag} comes from {flag_source}."
      - >-
        {foreign_flag} is not among the configured options. Unless it is on your command line, one
        of the tree's own files or toolchains adds it, and expects another compiler.
  log:
    - cues: not allowed with
      pattern: '''(?P<flag>-std=[\w+]+)'' not allowed with ''(?:Objective-)?C'''
      example:
        log: "error: invalid argument '-std=c++20' not allowed with 'C'"
        says: --cxxopt
    - cues: but not for C
      pattern: 'error: .*?\W(?P<flag>-[\w=+-]+)\W is valid for C\+\+'
      example:
        log: "cc1: error: command-line option '-fno-rtti' is valid for C++/ObjC++ but not for C [-Werror]"
        says: -fno-rtti

- code: compiler-too-old
  summary: The compiler lacks the C++ standard that the tree uses.
  headline: "the compiler lacks the C++ standard that the tree uses: it rejects {flag}"
  explanation: Each release is compiled as one C++ standard, and needs a compiler and a standard
    library that implement it.
  source: [tensorflow/tensorflow#31760, tensorflow/ngraph-bridge#492]
  replaces: [compiler-flag-rejected]
  check: doctor.compiler
  cure:
    advice:
      - use: tested-compiler
  log:
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>-std=(?:c|gnu)\+\+\w+)'
      example:
        log: "gcc: error: unrecognized command line option '-std=c++17'"
        says: -std=c++17
    - cues: "fatal error:"
      pattern: "error: (?:optional|variant|string_view|any|filesystem): No such"
      example:
        log: "a.h:1:1: fatal error: string_view: No such file or directory"
        says: compiler.path

- code: compiler-flag-rejected
  summary: The compiler rejects one of the build's flags.
  headline: the compiler rejects {flag}
  explanation: The flag is misspelt, newer than this compiler, or meant for another compiler or
    architecture.
  source: reproduced with GCC 12 and binutils
  check: doctor.compiler
  cure:
    advice:
      - text: That option is for MSVC alone. Take it out of the tree's .bazelrc, or build a release that has the win_clang config.
        matching: /d2Reduced
      - text: That is an option of the linker, and has reached the compiler as one word. In the rule or setting that
          adds it, write it with commas, as in -Wl,-z,defs.
        matching: \W-z \w
      - text: The compiler suggests {suggestion}. If the flag was spelt as intended, it needs a
          newer compiler.
        matching: 'did you mean \W(?P<suggestion>-[\w=+.,-]+)'
      - text: That value is for Arm, and a compiler for x86 has been given it. Select the cross
          compiler, with `cpu.cross_config` or CMake's toolchain file.
        matching: 'bad value \W{0,2}armv|unknown target CPU ''armv'
      - text: That flag exists only for 32-bit Arm. For AArch64 or x86, take it out. For 32-bit Arm,
          the wrong compiler runs, or the flag has reached the build's own tools.
        matching: '\W-m(?:fpu|float-abi|fp16-format)='
      - text: Every compiler for x86 knows that flag, so this one builds for another processor. Take
          the flag out, or name the right processor in `cpu.target` or CMAKE_SYSTEM_PROCESSOR.
        matching: 'option \W-m(?:sse[\d.]*|ssse3|avx)[^\w.]'
      - text: Apple's Clang has no OpenMP. Turn `mkl` off, or take -fopenmp out of the rule that adds it.
        matching: unsupported option '-fopenmp'
      - text: This compiler cannot work out the processor by itself. Take -march=native out of `cpu.opt_flags`, and
          name the processor in `cpu.target`. On POWER the flag is -mcpu=native.
        matching: -march=native|\Wnative\W.*-march
      - text: The value of `cpu.opt_flags` (CC_OPT_FLAGS) is a list of flags. An answer such as y or n to that
          question of ./configure ends up on every command line, so configure again.
        matching: '(?:directory: ''|error: )(?:[YyNn]|[Yy]es|[Nn]o)[:'']'
      - text: That is an option of Bazel, and has reached the compiler. Take it out of `cpu.opt_flags`
          (CC_OPT_FLAGS), and give it to Bazel.
        matching: \W--(?:config|copt|cxxopt|define)=
      - text: That option is for GCC or Clang, and MSVC runs. Take it out of `cpu.opt_flags`, or build with
          clang-cl, through win_clang in `configs`.
        matching: D8021.*'/W
      - text: nvcc passes an option on to the host compiler only after -Xcompiler.
        matching: nvcc fatal +. Unknown option '-?[fWm]
      - use: flag-origin
      - The compiler took {bare_word} for a file, because a flag must start with a dash.
      - text: >-
          `tfcfg explain` shows whether an rc file adds it. If you did, correct it, or let
          `cpu.target` choose the processor's flags.
        unless: [flag_setting, flag_source, foreign_flag]
      - text: >-
          TensorFlow {release} was tested with {tested_compiler}: name that compiler in
          `compiler.path`.
        when: {system: linux}
        unless: bare_word
      - text: TensorFlow {release} was tested with {tested_compiler}.
        when: {system: windows}
        unless: bare_word
      - text: Use the compiler that the release was tested with, which `tfcfg doctor` names.
          `compiler.path` selects it.
        unless: [tested_compiler, bare_word]
      - text: From 2.13, the Linux builds are tested with Clang alone, so code that GCC rejects
          often compiles with Clang.
        when: {tensorflow: ">=2.13", system: linux, compiler: gcc}
        unless: [tested_compiler, bare_word]
  log:
    - cues: ["error: bad value", unknown target CPU]
      pattern: (?:value|CPU) \W{0,2}(?P<flag>[\w.+-]+)
      example:
        log: "cc1plus: error: bad value ('znver9') for '-march=' switch"
        says: znver9
    - cues: {use: refusals}
      pattern: '\b(?:gcc|g\+\+|cc1\w*|cc|c\+\+|clang|clang\+\+|clang-cl)(?:-[\w.]+)?(?:\.exe)?: .{0,90}?[''`\"\u2018«»“„]\s?(?P<flag>-[\w=+.,-]+)'
      example:
        log: "gcc: error: unrecognized command-line option '-mavx3'; did you mean '-mavx2'?"
        says: -mavx3
    - pattern: 'error: no such file or directory: ''(?P<flag>(?P<bare_word>[\w=+-]+|/\w+:[\w+]+))'''
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          clang: error: no such file or directory: 'march=native'
        says: start with a dash
    - pattern: '(?:gcc|g\+\+|cc1\w*|cc|c\+\+)\S*: error: (?P<flag>(?P<bare_word>[\w=+-]+|/\w+:[\w+]+)): (?:linker input file not|No such file)'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          gcc: error: /arch:AVX2: No such file or directory
        says: /arch:AVX2
    - pattern: 'error: no such file or directory: ''(?P<flag>/d2\w+)'''
      example:
        log: "clang.exe: error: no such file or directory: '/d2Reduced'"
        says: /d2Reduced
    - pattern: "(?:D8021|D8016|nvcc fatal +: Unknown option).*?'(?P<flag>[^']+)'"
      example:
        log: "cl : Command line error D8021 : invalid numeric argument '/Wno-sign-compare'"
        says: /Wno-sign-compare
    - pattern: 'error: (?:unknown|unrecognized|unsupported|invalid) (?:warning |command.line )?(?:option|argument):? [''`\"\u2018«»“„]\s?(?P<flag>-[\w=+.,-]+)'
      phases: compile
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          error: unknown warning option '-Wnew' [-Werror,-Wunknown-warning-option]
        says: -Wnew
    - pattern: 'error: (?:unknown|invalid) (?:value|feature modifier) \W(?P<flag>[\w.+-]+)\W (?:for|in) \W?-m'
      example:
        log: "cc1: error: unknown value 'native' for -march"
        says: cpu.target

- code: clang-missing-libstdcxx
  summary: The compiler cannot find its C++ standard library.
  headline: "Clang cannot find its C++ standard library: there is no <{header}>"
  explanation: The library is installed apart from the compiler, and Clang has none of its own.
  source: tensorflow/tensorflow#62459
  cure:
    advice:
      - text: That header came with C++17, so the library that Clang found is too old. Install a
          newer GCC, whose library Clang uses.
        matching: '''(?:optional|variant|string_view|any)'' file'
      - text: In a cross build, it is the target's library that is missing. Check the sysroot, and
          that the NDK is one that the tree's configure.py lists.
        around: 'androidndk|android-ndk|--sysroot'
      - text: The build asks for libc++, so install libc++-dev and libc++abi-dev for this Clang.
        around: '-stdlib=libc\+\+'
      - "It selects GCC {gcc}: install libstdc++-{gcc}-dev."
      - text: On Linux, Clang takes that of the newest GCC, which `clang -v` shows, even if that GCC
          came without it. The package is libstdc++-N-dev on Debian and Ubuntu, and libstdc++-devel
          on Red Hat.
        when: {system: linux}
      - text: On macOS, reinstall Xcode's command line tools, and check SDKROOT.
        when: {system: macos}
      - text: On Windows, install Visual Studio's C++ tools, and point BAZEL_VC at them.
        when: {system: windows}
  details:
    - 'Selected GCC installation: \S*/(?P<gcc>\d+)'
  log:
    - cues: file not found
      pattern: 'error: [''\"<](?!(?:barrier|bit|charconv|compare|concepts|coroutine|execution|expected|filesystem|format|latch|memory_resource|numbers|print|ranges|semaphore|source_location|span|stop_token)\b)(?P<header>[a-z_][a-z_0-9]+|cxxabi\.h|bits/c\+\+config\.h)[''\">] file'
      example:
        log: |-
          Selected GCC installation: /usr/lib/gcc/x86_64-linux-gnu/14
          config.h:5:10: fatal error: 'cstddef' file not found
        says: libstdc++-14-dev
    - cues: [cannot find -lstdc++, unable to find library -lstdc++]
      example:
        log: "/usr/bin/ld: cannot find -lstdc++: No such file or directory"
        says: libstdc++-N-dev

- code: assembler-too-old
  summary: The assembler does not know instructions that it is given.
  headline: the assembler does not know {instruction}
  explanation: GCC hands its output to the `as` of binutils, which is older than GCC or is for
    another processor.
  source: reproduced with GCC 12 and binutils
  check: doctor.compiler
  cure:
    advice:
      - text: That is an Arm instruction, and the assembler is for x86. Use the cross compiler with
          its own binutils, and keep Arm's sources and flags out of the build's own tools.
        matching: 'instruction:? \W{0,2}(?:ld[rp]|st[rp]|v(?:ld|st)\d|ld1|bx|dmb|vpush|fmla|cbn?z)\b'
      - Install newer binutils, set `compiler.path` to Clang, which has its own assembler, or choose
        an older CPU in `cpu.target`.
  log:
    - cues: ["Error: no such instruction", "Error: unsupported instruction"]
      pattern: instruction:? \W{0,2}(?P<instruction>\w+)
      example:
        log: "/tmp/cc.s:7: Error: no such instruction: `vfmadd231ps %ymm1'"
        says: vfmadd231ps
    - cues: unrecognized option
      pattern: '\bas: unrecognized option \W--gdwarf'
      example:
        log: "/usr/bin/as: unrecognized option '--gdwarf-5'"
        says: binutils

- code: linker-missing
  summary: The compiler cannot run the linker that the build asks for.
  headline: the compiler cannot run the {linker} linker, which the build asks for
  explanation: The tree's configs choose a linker with -fuse-ld, and it is a separate package.
  source: reproduced with GCC 12 and binutils
  replaces: [compiler-flag-rejected]
  check: doctor.compiler
  cure:
    advice:
      - "Install it beside the compiler: lld comes as lld, and gold with binutils."
  details:
    - -fuse-ld=(?P<linker>\w+)
  log:
    - cues: invalid linker name in argument
      example:
        log: "clang: error: invalid linker name in argument '-fuse-ld=lld'"
        says: the lld linker
    - cues: "collect2: fatal error: cannot find"
      example:
        log: "collect2: fatal error: cannot find 'ld'"
        says: binutils
    - cues: {use: refusals}
      pattern: '[''`\"\u2018«»“„]\s?(?P<flag>-fuse-ld=\w+)'
      example:
        log: "gcc: error: unrecognized command line option '-fuse-ld=lld'"
        says: the lld linker

- code: undeclared-inclusion
  summary: A file includes headers that Bazel does not know for its rule.
  headline: a file includes {header}, which Bazel does not know for its rule
  explanation: A header must come from the rule's dependencies, or from a folder that Bazel noted
    for the compiler. The paths in the list tell which of the two is wrong.
  source: [tensorflow/tensorflow#10665, bazelbuild/bazel#992, tensorflow/tensorflow#48598]
  check: doctor.compiler
  cure:
    advice:
      - text: The list starts with {own}, which belongs to the build, so the rule lacks a
          dependency. Add the library that has it to the rule's `deps`, or build a later commit. If
          you have just switched branches, run `bazel clean --expunge` first.
        around: 'included by [^\n]*\n\s*''(?P<own>(?:bazel-out|external|tensorflow|third_party|xla|tsl)/[\w/.+-]+|/\S+/tensorflow/(?:core|compiler|lite)/[\w/.+-]+)(?<!cppmap)'''
      - text: The headers are CUDA's, and the compiler reaches them by another path than the
          configured one. Name the toolkit's real folder, and not a link to it, in `cuda.path` or
          `cuda.search_paths`.
        around: '\n\s*''/[\w/.-]*cuda[\d.-]*/(?:targets/[\w-]+/)?include/'
      - text: Bazel has not recorded Clang's own headers. Name Clang by its real path in `compiler.path`,
          such as /usr/lib/llvm-18/bin/clang, so that CC and the CUDA settings name the same compiler.
        around: /lib(?:64)?/(?:llvm\S*/)?clang/[\d.]+/include
      - text: The headers are GCC's own. If GCC was upgraded or switched, run `bazel clean --expunge`. If its folder
          is reached through a link, name the real path in `compiler.path`. In a toolchain of your own, add
          {gcc_headers} to cxx_builtin_include_directories.
        around: '\n\s*''(?P<gcc_headers>/[\w/.+-]*/gcc/[\w.-]+/[\d.]+/include)'
      - Set `compiler.path` to the compiler's real path, not to ccache or a link, then run `tfcfg write`
        and `bazel clean --expunge`.
      - If the files listed are the project's own, add the library that has them to that rule's `deps`, or
        build a later commit, which may have that line.
      - If they are a library's that the tree also bundles, an include path in the environment hides the
        bundled copy. Take it out, or add the library to `system_libs`.
  details:
    - \s\s'(?P<header>(?:[A-Za-z]:)?/[\w/.+-]+)'
  log:
    - cues: [undeclared inclusion(s) in rule, absolute path inclusion(s) found in rule]
      example:
        log: |-
          ERROR: BUILD:1:1: Compiling a.c failed: absolute path inclusion(s) found in rule '//:a':
            '/opt/llvm/include/stddef.h'
        says: /opt/llvm/include/stddef.h
    - cues: missing dependency declarations for the following files
      example:
        log: this rule is missing dependency declarations for the following files
        says: --expunge

- code: libstdcxx-too-old
  summary: The libstdc++ that is loaded is older than the code needs.
  headline: the libstdc++ that is loaded lacks {symbols}, which the code was built against
  explanation: The code was compiled by a newer GCC than the one that this libstdc++ came with.
  source: tensorflow/tensorflow#40860
  replaces: [import-from-source-tree]
  cure:
    advice:
      - text: That program is Bazel's own, and some rules start it without your environment. Use a Bazel that
          is linked statically, as the published ones are, or give the rule use_default_shell_env = True.
        matching: 'process-wrapper|build-runfiles|linux-sandbox'
      - text: Bazel runs the build's tools without your LD_LIBRARY_PATH. Set it in `bazel.action_env` to the lib64
          folder of the compiler. A rule that still drops it needs use_default_shell_env = True.
        around: bazel-out/|\.runfiles
      - >-
        For the build, link it statically: add `build --repo_env=BAZEL_LINKLIBS=-l%:libstdc++.a:-lm`
        to `extra_lines`.
      - For an import, update the libstdc++ that the line names (libstdcxx-ng in Conda), or put
        the lib64 folder of the compiler on LD_LIBRARY_PATH.
  log:
    - cues: [": version", ", version"]
      pattern: version \W{0,2}(?P<symbols>(?:GLIBCXX|CXXABI)_[\d.]*\d)
      examples:
        - log: "ImportError: a.so: symbol f, version GLIBCXX_3.4.21 not defined in file"
          says: 3.4.21
        - log: "ImportError: /conda/lib/libstdc++.so.6: version `CXXABI_1.3.9' not found"
          says: CXXABI_1.3.9
    - cues: undefined reference to
      pattern: '[^@]@(?P<symbols>(?:GLIBCXX|CXXABI)_[\d.]*\d)'
      example:
        log: "a.so: undefined reference to `std::f()@GLIBCXX_3.4.26'"
        says: GLIBCXX_3.4.26

- code: clang-layering-check
  summary: Bazel's check of Clang's module maps stops the build.
  explanation: With Clang, some dependencies ask Bazel to check their includes against module maps.
    The check fails outside a sandbox, and for a rule that lacks a direct dependency.
  source: [tensorflow/tensorflow#60420, tensorflow/tensorflow#57872]
  replaces: [undeclared-inclusion]
  cure:
    advice:
      - line: build --features=-layering_check
      - From Bazel 7, the build's own tools need --host_features=-layering_check as well.
  log:
    - cues: .cppmap'
      pattern: '''\S+\.cppmap''$'
      near: missing dependency declarations
      example:
        log: |-
          ERROR: BUILD:1:1: undeclared inclusion(s) in rule '//:a':
          this rule is missing dependency declarations for the following files included by 'a.cc':
            'bazel-out/b.cppmap'
        says: -layering_check
    - cues: does not depend on a module exporting
      example:
        log: "a.cc:1:1: error: module //:a does not depend on a module exporting 'b.h'"
        says: -layering_check

- code: include-path-outside-build
  summary: Bazel refuses an absolute include path.
  headline: Bazel refuses the include path {folder}
  explanation: An -I or -isystem option may name only the build's own folders and those that the
    compiler searches by itself.
  source: the messages of CppCompileAction in Bazel 6.5
  cure:
    advice:
      - Take that option out, and name the folder above include/ in `system_paths.prefix` instead, so
        that Bazel counts it among the compiler's own.
  log:
    - cues: outside of the execution root
      pattern: include path '(?P<folder>[^']+)'
      example:
        log: "ERROR: BUILD:1:1: The include path '/opt/include' references a path outside of the execution root."
        says: /opt/include

- code: clang-given-gcc-flags
  summary: Clang is given options that only GCC has.
  headline: Clang is given {flag}, which only GCC has
  explanation: Bazel set up its toolchain for GCC, and the compiler that then runs is Clang.
  source: reproduced with Clang 14
  replaces: compiler-flag-rejected
  cure:
    advice:
      - Name the one compiler in `compiler.path`, and run `tfcfg write` and `bazel clean --expunge`.
      - text: In a CUDA build with Clang, set `cuda.clang` to true, or give nvcc a GCC in
          `cuda.host_compiler`.
        when: {system: linux}
  log:
    - cues: "error: unknown argument"
      pattern: "'(?P<flag>-fno-canonical-system-headers|-pass-exit-codes|-mfp16-format=\\w+)'"
      example: "clang: error: unknown argument: '-fno-canonical-system-headers'"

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

- code: toolchain-not-here
  summary: A toolchain names paths that this machine lacks.
  source: remote_config/configs.bzl and the other files of tensorflow/tools/toolchains
  check: doctor.toolchain
  cure:
    advice:
      - TensorFlow's own toolchains describe its build containers. Build in one of those, or select
        another toolchain.

- code: fast-math-refused
  summary: Parts of TensorFlow refuse to be compiled with -ffast-math or -Ofast.
  explanation: Those flags let the compiler assume that no number is NaN. XLA stops on them, and so does the SQLite of
    releases up to 2.0.
  source: [tensorflow/tensorflow#13634, tensorflow/tensorflow#27942, mamedev/mame#2940, llvm_compiler.cc of XLA]
  when:
    system: [linux, macos]
    product: wheel
    option: ^--c(?:xx)?opt=(?:-ffast-math|-Ofast)$
    any: [{tensorflow: "<=1.14", option: '^--copt=(?:-ffast-math|-Ofast)$'}, {option: with_xla_support=true}]
    unless: {option: '-fno-(?:fast-math|finite-math-only)|copt=-f(?:math-errno|signed-zeros)|SQLITE_HAVE_ISNAN'}
  severity: warning
  cure:
    advice:
      - Take -ffast-math out of `cpu.opt_flags` and --copt, and write -O3 in place of -Ofast.
  log:
    - cues: [will not work correctly with the -ffast-math, build XLA with -ffast-math]
      pattern: "error: "
      example: "sqlite3.c:27358:3: error: #error SQLite will not work correctly with the -ffast-math option of GCC."

- code: flag-unknown-to-family
  summary: One of the processor flags is one that this kind of compiler never takes here.
  explanation: Clang has no -mfpmath=both. GCC for POWER has -mcpu in place of -march.
  source: reproduced with Clang 14, and configure.py of 2.15.0, which chooses -mcpu for POWER
  when:
    system: [linux, macos]
    any:
      - {compiler: [clang, apple_clang], option: ^--copt=-mfpmath=both$}
      - {compiler: gcc, arch: ppc64le, option: '^--(?:host_)?copt=-march='}
    probe: compiler-out-of-reach
  cure:
    advice:
      - Take that flag out of `cpu.opt_flags` and --copt, and name the processor in `cpu.target`.

- code: spack-wrapper-without-spack
  summary: Spack's compiler wrapper runs without Spack's variables.
  explanation: Bazel gives its steps an environment of their own.
  source: spack/spack#21190
  cure:
    advice:
      - Use the Bazel that Spack builds, which passes those variables on, and not an external one. Or name the real
        compiler in `compiler.path`.
  log:
    - cues: Spack compiler must be run from Spack
      example: Spack compiler must be run from Spack! Input 'SPACK_ENV_PATH' is missing.
