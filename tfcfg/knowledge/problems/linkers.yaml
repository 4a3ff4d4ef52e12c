# Linkers and C libraries

- code: library-too-large
  summary: A library is too large for its code to reach across it.
  explanation: >-
    Jumps and addresses have a limited range: 128 MB for a call on AArch64, and 2 GB on x86-64.
    Debug information and each GPU capability add to the size.
  source:
    - tensorflow/tensorflow#69951
    - tensorflow/tensorflow#93639
    - Spack's py-tensorflow
    - tensorflow/tensorflow#46566
  cure:
    advice:
      - line: build --linkopt=-mno-fix-cortex-a53-843419 --host_linkopt=-mno-fix-cortex-a53-843419
        text: Some compilers, such as Ubuntu's, work around a fault of the Cortex-A53 by default, which fails in
          large libraries. Unless the result must run on that core, add {line} to `extra_lines`.
        around: (?i)erratum.?843419|Stub is too far
      - text: It is the table of addresses that is full, as -fpic limits its size. Compile with
          -fPIC in its place, in --copt or CMake's flags.
        around: 'GOTPAGE_LO15|[Tt]oo many GOT entries'
      - text: It is the debug information that does not fit. Use --config=dbg in place of -c dbg, or give
          -g to a few files with --per_file_copt.
        matching: \.debug_|-dbg/
      - line: build --linkopt=-fuse-ld=lld --host_linkopt=-fuse-ld=lld
        text: Install lld, and add {line} to `extra_lines`.
        when: {system: linux}
        matching: (?s)\A(?!.*(?:ld\.lld|\.debug_))
      - Build without debug information, and with fewer entries in `cuda.capabilities` if there are
        any.
  log:
    - cues: [relocation truncated to fit, relocation overflow]
      example:
        log: "a.cc:(.text+0x8): relocation truncated to fit: R_AARCH64_CALL26 against symbol `f'"
        says: lld
    - cues: out of range
      pattern: relocation R_\w+ out of range
      example:
        log: "ld.lld: error: a.o:(.text+0x8): relocation R_X86_64_PC32 out of range: 2147483700"
        says: debug
    - pattern: '[Ee]rratum.?843419.*(?:out of range|too large)|Stub is too far away'
      example:
        log: "/usr/bin/ld.gold: error: Stub is too far away, try a smaller value for '--stub-group-size'."
        says: -mno-fix-cortex-a53-843419
    - cues: truncated or malformed object
      near: -dbg/
      example: "install_name_tool: object: bazel-out/darwin-dbg/bin/tensorflow/python/_pywrap_tensorflow_internal.so truncated or malformed object"

- code: linker-too-old
  summary: The linker is older than the compiler whose output it reads.
  explanation: Bazel often runs the linker in /usr/bin, even for a compiler from Conda, a module or
    /opt that comes with newer binutils.
  source: easybuilders/easybuild-easyconfigs#7800
  cure:
    advice:
      - For a CUDA or ROCm build, set GCC_HOST_COMPILER_PREFIX in `bazel.repo_env` to the folder of
        the compiler's own binutils.
      - line: build --linkopt=-fuse-ld=lld --host_linkopt=-fuse-ld=lld
        text: Install lld, and add {line} to `extra_lines`.
        when: {system: linux}
        matching: \A(?!.*ld\.lld)
  log:
    - pattern: unsupported reloc \d|unrecognized relocation|unknown type \[0x13\]|unable to initialize decompress status
      phases: link
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          /usr/bin/ld.gold: error: crtbeginS.o: unsupported reloc 42 against f
        says: binutils

- code: glibc-too-old
  formerly: target-older-glibc
  summary: The C library is older than a program or library needs.
  headline: the C library lacks {symbols}, which a program or library needs
  explanation: That file was built on a newer system. It may be Bazel, a downloaded compiler or
    Python, or a wheel. Conda's compilers link against an old C library of their own.
  source: the messages of glibc's loader
  check: [doctor.toolchain, verify.targets]
  cure:
    advice:
      - text: GLIBC_PRIVATE means that parts of two C libraries are mixed, and not that one is old.
          Use the compiler, linker and libraries of either the system or Conda, and not of both.
        matching: 'GLIBC_PRIVATE'
      - For a wheel, build on a system as old as the oldest that must run it. `tfcfg verify` shows
        which glibc a wheel needs.
      - For a downloaded tool, build in a newer container, or name a local compiler in
        `compiler.path`. With Conda, install a newer sysroot package.
  log:
    - pattern: version \W{0,2}(?P<symbols>GLIBC_[\d.]*\d)\W{0,2} not
      example:
        log: "bazel: /lib64/libc.so.6: version `GLIBC_2.25' not found (required by bazel)"
        says: GLIBC_2.25
    - pattern: undefined reference to (?!symbol).*@(?P<symbols>GLIBC_(?:[\d.]*\d|PRIVATE))
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          liba.so: undefined reference to `memcpy@GLIBC_2.14'
        says: sysroot

- code: version-script-rejected
  summary: This lld rejects the tree's lists of exported symbols.
  explanation: The lists name symbols that a library does not define, which lld let pass before
    version 17.
  source: [tensorflow/tensorflow#62416, llvm/llvm-project#60859]
  when:
    tensorflow: ">=2.9,<=2.15"
    system: linux
    product: [wheel, c, c++]
    all:
      # Bazel's own toolchain takes lld wherever it is installed. Those for GPUs do not.
      - any: [{gpu: none}, {option: ^--linkopt=-fuse-ld=lld}]
      - unless: {option: "^--linkopt=.*(undefined-version|-fuse-ld=(gold|bfd|mold))"}
      - lld: ">=17"
  cure:
    options: ["--linkopt=-Wl,--undefined-version", "--host_linkopt=-Wl,--undefined-version"]
  log:
    - cues: version script assignment of
      pattern: symbol not defined
      example:
        log: "ld.lld: error: version script assignment of 'global' to symbol 'init_a' failed: symbol not defined"
        says: --undefined-version

- code: debug-build-lacks-constant
  summary: A build without optimisation needs a constant that the code never defines.
  explanation: Before C++17, a static constexpr member needs a definition outside its class. The
    optimiser hides the lack, so only debug builds of releases up to 2.9 meet it.
  source: [tensorflow/tensorflow#62016, tensorflow/tensorflow#45570, TensorFlow's commits 5e33e7418e7 and 4b9767b968e]
  severity: warning
  when: {tensorflow: "<=2.9", system: [linux, macos], product: wheel, mode: dbg, unless: {option: '^--copt=-O[1-3s]'}}
  cure:
    advice:
      - Build with -c opt and --copt=-g in place of -c dbg. Or define the constant in its .cc file, as
        `constexpr int Class::kName;`, or build 2.10 or later.
  log:
    - pattern: '(?:undefined (?:reference to|symbol)|against undefined symbol).*(?:(?:::|\d)k[A-Z]\w+|5valueE|::value)\W{0,2}(?: can not|$)'
      near: -dbg/
      example: |-
        /usr/bin/ld: bazel-out/k8-dbg/bin/a.pic.o: in function `f':
        a.cc:9: undefined reference to `tensorflow::Plan::kMaxBatchCount'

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
