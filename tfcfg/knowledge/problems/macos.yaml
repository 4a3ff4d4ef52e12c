# macOS and Xcode

- code: xcode-not-selected
  summary: Bazel finds no usable Xcode, or not the SDK that it was asked for.
  explanation: Apple's toolchain in Bazel needs the whole of Xcode, with its licence accepted. The
    command line tools alone are not enough.
  source: [tensorflow/tensorflow#24608, openxla/xla#22830]
  check: doctor.programs
  cure:
    advice:
      - text: If --macos_sdk_version names this SDK, take that option out.
        matching: SDK \W?macosx\d
      - Install Xcode, then run `sudo xcode-select -s /Applications/Xcode.app` and `sudo xcodebuild
        -license`.
      - Then run `bazel clean --expunge`, because Bazel remembers the Xcode that it saw first.
  log:
    - cues: [Xcode version must be specified, invalid active developer path]
      example:
        log: "xcrun: error: invalid active developer path (/Library/Developer)"
        says: xcode-select
    - cues: [agreed to the Xcode, "requires Xcode, but active developer directory"]
      example:
        log: You have not agreed to the Xcode license agreements.
        says: -license
    - pattern: SDK \S+ cannot be located|xcode-locator|DEVELOPER_DIR\b(?!=)|xcrun failed with
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          xcrun: error: SDK "macosx10.11" cannot be located
        says: xcode-select
    - pattern: unable to lookup item \S+ in SDK|not determine Xcode version
      examples:
        - log: "xcrun: error: unable to lookup item 'Path' in SDK 'macosx13.1'"
          says: --macos_sdk_version
        - log: "Error in fail: Could not determine Xcode version at all."
          says: xcode-select

- code: xcode-14-linker
  summary: The linker of Xcode 14.0 to 14.2 damages large libraries.
  explanation: It writes a table of exported symbols that it cannot read back.
  source: [tensorflow/tensorflow#58368, tensorflow/tensorflow#60179]
  when: {tensorflow: ">=2.10", system: macos, product: [wheel, c, c++], xcode: ">=14.0,<=14.2"}
  cure:
    advice:
      - Move to Xcode 14.3 or later, and run `bazel clean --expunge`.
  log:
    - cues: malformed trie
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          ld: malformed trie, node past end file 'a.so'
        says: "14.3"

- code: xcode-15-linker
  summary: The new linker of Xcode 15 refuses what the old one took.
  explanation: Xcode 15 replaced the linker, and trees from before it were never tried with it.
  source: pytorch/pytorch#111086
  cure:
    advice:
      - line: build --linkopt=-ld_classic --host_linkopt=-ld_classic
        text: Add {line} to `extra_lines`, which selects the old linker while Xcode still has it.
  log:
    - pattern: "ld: .*(?:duplicate LC_RPATH|without LC_BUILD_VERSION)"
      phases: link
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          ld: duplicate LC_RPATH '@loader_path' in 'a.so'
        says: -ld_classic
    - pattern: "ld: Assertion failed"
      phases: link
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          ld: Assertion failed: (aliasSectionNum == sectionNum), file Layout.cpp
        says: -ld_classic

- code: macos-refuses-wrapper
  summary: This macOS refuses to run Bazel's compiler wrapper.
  explanation: macOS 26 runs only programs that have a UUID, and older versions of Bazel and
    apple_support link wrapped_clang with -no_uuid.
  source: [tensorflow/tensorflow#103590, google-ai-edge/LiteRT-LM#1278]
  when:
    tensorflow: "<=2.21"
    system: macos
    option: ^--crosstool_top=@local_config_apple_cc
    macos: ">=26"
    unless:
      - option: ^--override_repository=build_bazel_apple_support=
      - file: {path: tensorflow/workspace2.bzl, lacks: 'apple_support\.1\.1?\d\.'}
  cure:
    advice:
      - Take -Wl,-no_uuid out of crosstool/osx_cc_configure.bzl in the build_bazel_apple_support
        repository, or pin apple_support 1.24.5, as 2.22 does.
        Then run `bazel clean --expunge`.
  log:
    - cues: missing LC_UUID load command
      example:
        log: "dyld[80]: missing LC_UUID load command"
        says: apple_support

- code: apple-sdk-too-new
  summary: A bundled library mistakes this macOS for classic Mac OS.
  headline: the bundled {library} mistakes this macOS for classic Mac OS
  explanation: The Clang of Xcode 16.3 and later defines TARGET_OS_MAC by itself, which old versions
    of zlib and libpng take for the system of the 1990s.
  source: [madler/zlib#1076, tensorflow/metadata#58]
  when:
    tensorflow: "<=2.18"
    system: macos
    any: [{apple_clang: ">=17"}, {xcode: ">=16.3"}]
    unless:
      - all: [{system_lib: zlib}, {system_lib: png}]
      - all:
          - file: {path: tensorflow/workspace2.bzl, lacks: zlib-1\.2}
          - file: {path: tensorflow/workspace2.bzl, lacks: libpng-1\.6\.3}
      - option: no-define-target-os-macros
      - {compiler: gcc}
      - {clang: "<18"}
  cure:
    options: [--copt=-fno-define-target-os-macros, --host_copt=-fno-define-target-os-macros]
    advice:
      - Or take {library} from the system, through `system_libs`, or use Xcode 16.2 or older.
  log:
    - cues: "error: expected"
      pattern: '_stdio\.h:'
      near: zutil
      facts: {library: zlib}
      example:
        log: |-
          In file included from zlib/zutil.c:10:
          /sdk/_stdio.h:318:7: error: expected ')'
        says: bundled zlib
    - cues: file not found
      pattern: '''fp\.h'' file'
      facts: {library: png}
      example:
        log: "pngpriv.h:5:1: fatal error: 'fp.h' file not found"
        says: bundled png

- code: linker-name-misread
  summary: Bazel misread the linker's name from Clang's output.
  headline: Bazel took {word} for the name of the linker
  explanation: Bazel picks the linker's name out of what `clang -v` prints, and gets it wrong with a
    Clang that is not Apple's, such as Homebrew's. No linker is missing.
  source: [bazelbuild/bazel#16053, bazelbuild/bazel#16286, bazelbuild/bazel#20838]
  replaces: [compiler-flag-rejected, linker-missing]
  cure:
    advice:
      - >-
        Build with Apple's Clang: put /usr/bin first on PATH, unset CC, and run `bazel clean
        --expunge`.
  log:
    - cues: invalid linker name
      pattern: -fuse-ld=(?P<word>-[\w=-]+|[\w./]+:)
      example:
        log: "clang: error: invalid linker name in argument '-fuse-ld=ld64.lld:'"
        says: Apple's Clang

- code: macos-lacks-gnu-tool
  summary: The build needs the GNU version of a program.
  headline: the build needs the GNU version of {tool}
  explanation: The tree's scripts use options that the program in macOS does not have.
  source: [tensorflow/tensorflow#61341, tensorflow/tensorflow#60179]
  when:
    system: macos
    product: [wheel, c, c++]
    file: {path: tensorflow/tensorflow.bzl, has: realpath --relative-to}
    probe: no-gnu-realpath
  cure:
    advice:
      - Run `brew install coreutils gnu-sed`, and put their libexec/gnubin folders first on PATH.
  log:
    - cues: illegal option
      pattern: '\b(?P<tool>realpath|readlink|cp|sed|date|stat): illegal option'
      example:
        log: "realpath: illegal option -- -"
        says: coreutils
    - cues: "realpath: command not found"
      unless: [/usr/bin/bash, msys, .exe, "C:/", "c:/"]
      facts: {tool: realpath}
      example:
        log: "/bin/bash: realpath: command not found"
        says: coreutils

- code: apple-sdk-needs-float16
  summary: The macOS 15 SDK uses a type that these processor flags turn off.
  explanation: Its math.h declares functions of _Float16, which x86 has only with SSE2. XNNPACK compiles
    its SSE kernels with -mno-sse2.
  source: tensorflow/tensorflow#76976
  cure:
    advice:
      - Take -mno-sse2 out of XNNPACK's CMakeLists.txt or build_params.bzl, or build a release with a
        later XNNPACK. An older Xcode, with the macOS 14 SDK, also works.
      - use: without-xnnpack
  log:
    - pattern: math\.h:\d+:\d+:\s+error:\s+_Float16 is not supported
      example: "MacOSX15.0.sdk/usr/include/math.h:618:8: error: _Float16 is not supported on this target"

- code: apple-linker-given-gnu-option
  summary: Apple's linker is given an option of the GNU linker.
  headline: Apple's linker is given {option}, which is an option of the GNU linker
  explanation: The rule chooses its options by platform, and takes this build for Linux. Either it has no
    case for this Apple platform, or the build does not name the platform.
  source: tensorflow/tensorflow#61208
  cure:
    advice:
      - Name the platform, as with macos_arm64 or ios_arm64 in `cpu.cross_config`, and build the target
        for Apple's systems, which ends in .dylib or _framework.
      - If it still fails, give the select() in that rule's linkopts a case for the platform, without
        the option. A later release may have it.
      - If no rule has the option, Bazel took another linker's when it set up the toolchain. Put Apple's
        tools first on PATH, and run `bazel clean --expunge`.
  log:
    - pattern: 'ld: unknown options?: (?P<option>--version-script|-soname|--gc-sections|--no-as-needed|--whole-archive|-z)\b'
      example: {log: "ld: unknown option: --version-script", says: "given --version-script"}

- code: intel-config-on-apple-silicon
  summary: The options for an Intel Mac do not cross-compile on a Mac with Apple silicon.
  explanation: They set --cpu, but from 2.20 the tree chooses its code and the wheel's tag by the
    platform, which stays this Arm machine. The config release_macos_x86 also gives -mavx to the
    tools that must run here.
  source: the .bazelrc, tensorflow/BUILD and the wheel's rule in the trees of 2.21 and 2.22
  when:
    tensorflow: ">=2.20"
    system: macos
    host_arch: aarch64
    option: ^--cpu=darwin(_x86_64)?$
    unless: {option: ^--platforms=}
  cure:
    advice:
      - Build on an Intel Mac. For this machine, use the config release_macos_arm64.
      - To cross-compile, replace the config by the options --cpu=darwin_x86_64 and
        --platforms=@build_bazel_apple_support//configs/platforms:darwin_x86_64.

- code: release-predates-apple-silicon
  summary: This release cannot be built for a Mac with Apple silicon.
  source: [tensorflow/tensorflow#45404, tensorflow/BUILD of each tag from 1.10.0 to 2.5.0]
  when:
    tensorflow: "<=2.4"
    system: macos
    arch: aarch64
    unless: [{config: [ios, android]}, {file: {path: tensorflow/BUILD, has: darwin_arm64}}]
  cure:
    advice:
      - Build 2.5 or later, or build for x86-64 with an Intel Python and Bazel under Rosetta.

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

- code: xcode-11-miscompiles-tools
  severity: warning
  summary: The first Xcode 11 miscompiles the generators that the build runs, if they use AVX.
  source: tensorflow/tensorflow#32998
  when: {tensorflow: ">=1.14,<=2.0", system: macos, xcode: ">=11.0,<=11.2", unless: {option: ^--host_copt=-O0$}}
  cure:
    advice:
      - If a generator crashes, add `build --host_copt=-O0` to `extra_lines`, or use Xcode 10.3.

- code: mkl-untested-on-macos
  severity: warning
  summary: The mkl config needs OpenMP, which Apple's Clang lacks.
  source: [tensorflow/tensorflow#17046, tensorflow/tensorflow#48130]
  when: {tensorflow: "<=2.3", system: macos, product: [wheel, c, c++], config: mkl, unless: {compiler: [gcc, clang]}}
  cure:
    settings: {mkl: false}
    advice:
      - Turn `mkl` off, or name LLVM's own Clang in `compiler.path`.
