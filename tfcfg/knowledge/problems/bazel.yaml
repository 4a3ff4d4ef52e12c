# Bazel and ./configure

- code: bazel-version-mismatch
  formerly: bazel-out-of-range
  summary: This Bazel is not a version that the tree works with.
  headline: this Bazel is not a version that the tree works with; it asks for {wanted}
  explanation: Bazel's options and built-in rules change between versions, so each release builds
    with only a few of them.
  source: [tensorflow/tensorflow#77176, tensorflow/tensorflow#26249]
  check: planning.rules.workspace
  cure:
    advice:
      - text: Bazel no longer has {rule} built in. In a WORKSPACE file of your own, load it from
          @bazel_tools//tools/build_defs/repo. An old tree needs an older Bazel.
        matching: '(?:name ''|native )(?P<rule>http_archive|git_repository|http_file)'
      - Install Bazel {wanted}, or run Bazelisk with USE_BAZEL_VERSION={wanted}.
      - text: TensorFlow {release} was tested with Bazel {tested_bazel}.
        unless: wanted
      - Use the Bazel of the tree's .bazelversion, which Bazelisk fetches by itself. For a tree without
        that file, `tfcfg doctor` names the tested version.
  log:
    - cues: trying to build requires Bazel
      pattern: Bazel (?P<wanted>\d+(?:\.\d+)+)
      example:
        log: "ERROR: The project you're trying to build requires Bazel 7.4.1"
        says: 7.4.1
    - cues: requires Bazel
      pattern: Bazel (?:>= ?)?(?P<wanted>\d+(?:\.\d+)+)\S* but was
      example:
        log: Closure Rules requires Bazel >=0.4.5 but was 0.10.0
        says: 0.4.5
    - cues: .99.0 or lower to build
      example:
        log: Please downgrade your bazel installation to version 3.99.0 or lower to build
        says: |
          works with
    - cues: your bazel installation to version
      pattern: to version (?P<wanted>\d+(?:\.\d+)+)
      example:
        log: Please downgrade your bazel installation to version 0.26.1 or lower
        says: 0.26.1
    - cues: Current Bazel version is
      pattern: expected at (?:least|most) (?P<wanted>\d+(?:\.\d+)+)
      example:
        log: Current Bazel version is 0.4.5, expected at least 0.5.4
        says: 0.5.4
    - cues: is not defined
      pattern: name '(?:(?:new_)?(?:http_archive|git_repository)|http_file|set|FileType|REPOSITORY_NAME|PACKAGE_NAME|cc_shared_library|CcInfo|DATA_CFG|HOST_CFG)' is not
      unless: NameError
      example:
        log: "ERROR: /src/WORKSPACE:3:1: name 'git_repository' is not defined"
        says: Bazelisk
    - cues: rule is deprecated
      pattern: The native \w+ rule
      example:
        log: The native http_archive rule is deprecated. load(...) for a replacement
        says: Bazelisk
    - cues: no such attribute
      pattern: "' in '(?:(?:new_)?(?:http_archive|git_repository)|http_file|cc_shared_library)' rule"
      example:
        log: "ERROR: WORKSPACE:1:1: //external:a: no such attribute 'urls' in 'http_archive' rule"
        says: Bazelisk
    - cues: no native function or rule
      example:
        log: "Error: no native function or rule 'cc_shared_library'"
        says: Bazelisk
    - cues: to temporarily disable this check
      pattern: --incompatible_
      example:
        log: Use --incompatible_new_actions_api=false to temporarily disable this check.
        says: Bazelisk
    - cues:
        - Using cfg = "data" on an attribute
        - constructor for depsets is deprecated
        - type 'depset' is not iterable
        - First argument of load() is a path
        - statements must be called before any other statement
      examples:
        - log: "Error: type 'depset' is not iterable"
          says: Bazelisk
        - log: 'ERROR: a.bzl:1:1: Using cfg = "data" on an attribute is a noop'
          says: Bazelisk
    - cues: [does not contain symbol, cannot load]
      pattern: (?:file|load) '@+bazel_tools//
      example:
        log: "ERROR: a.bzl:1:1: file '@bazel_tools//tools/cpp:a.bzl' does not contain symbol 'f'"
        says: Bazelisk
    - cues: does not have mandatory provider
      pattern: proto_lang_toolchain
      example:
        log: "in proto_lang_toolchain rule //:a: '//:a' does not have mandatory provider 'ProtoInfo'"
        says: Bazelisk
    - cues: invalid literal for int
      near: _parse_bazel_version
      example:
        log: "  _parse_bazel_version(native.bazel_version)\ninvalid literal for int(): \"0rc1\""
        says: Bazelisk
    - cues: "Unrecognized option:"
      pattern: "option: --(?:no)?(?:experimental_|incompatible_|enable_|repo_env|distinct_host)"
      example:
        log: "ERROR: Unrecognized option: --experimental_repo_remote_exec"
        says: Bazelisk
    - cues: "Unknown startup option:"
      pattern: --windows_enable_symlinks
      example:
        log: "[FATAL] Unknown startup option: '--windows_enable_symlinks'."
        says: Bazelisk
    - cues: [WORKSPACE file is disabled by default, built for a different bazel version]
      example:
        log: "ERROR: no such package '@@x//': The WORKSPACE file is disabled by default"
        says: Bazelisk
    - cues: [is referenced before assignment, has been removed from Bazel, symbol has been removed]
      pattern: "builtin variable|removed"
      examples:
        - "ERROR: /src/protobuf.bzl:266:1: builtin variable 'REPOSITORY_NAME' is referenced before assignment."
        - "Error in fail: This rule has been removed from Bazel. Please add a `load()` statement for it."
    - cues: has been removed in favor of
      pattern: --incompatible_
      example: "ERROR: /src/a.bzl:27:13: The function 'set' has been removed in favor of 'depset', please use the latter. You can temporarily refer to the old 'set' constructor from unexecuted code by using --incompatible_disallow_uncalled_set_constructor=false"

- code: undefined-bazel-config
  formerly: rc-undefined-config
  summary: The build asks for a config that no rc file defines.
  headline: the build asks for --config={config}, which no rc file defines
  explanation: Configs come and go between releases, and `opt` exists only once the tree has been
    configured.
  source: [tensorflow/tensorflow#58453, tensorflow/tensorflow#46976]
  check: bazel.expansion
  cure:
    advice:
      - text: This tree's ./configure still offers to download Clang, but the config is gone. Answer no to
          that question, and use an installed compiler.
        matching: download_clang
      - text: If .tf_configure.bazelrc exists, check that .bazelrc has the line `try-import
          %workspace%/.tf_configure.bazelrc`.
        matching: (?:value|file:) \W?opt\b
      - text: TensorFlow's own rc file defines that config, so Bazel has not read it. Run Bazel in the checkout, or
          copy the config into your project's .bazelrc. Up to 1.12 it is in tools/bazel.rc, which
          Bazel 0.19 and later read only if .bazelrc imports it.
        matching: (?:value|file:) \W?(?:cuda|monolithic|mkl|android_arm(?:64)?)\b(?!_)
      - Check its spelling, or take {config} off the command line and out of `configs`.
      - Run `tfcfg write`; `tfcfg explain` then shows which file asks for each config.
  log:
    - cues: is not defined in any
      pattern: Config value \W{0,2}(?P<config>\w[\w.+-]*)
      examples:
        - log: "ERROR: Config value opt is not defined in any .rc file"
          says: --config=opt,
        - log: "ERROR: Config value 'opt' is not defined in any .rc file"
          says: try-import
    - cues: Config values are not defined in any
      pattern: 'file: (?P<config>[\w.+-]+)'
      example:
        log: "ERROR: Config values are not defined in any .rc file: noaws"
        says: --config=noaws,

- code: wrong-pip-target
  summary: This release has another name for the wheel's target.
  headline: this release has no target :{target} for the wheel
  explanation: The target is :build_pip_package up to 2.16 and :wheel from 2.17, and the online
    guide describes only the newest.
  source: [tensorflow/tensorflow#68702, tensorflow/tensorflow#63302]
  cure:
    advice:
      - Run `bazel build //tensorflow/tools/pip_package:{other}` instead.
      - "`tfcfg doctor` prints the build command for a checkout."
  log:
    - cues: no such target
      pattern: tensorflow/tools/pip_package[:/](?P<target>(?:v2[:/])?wheel)'
      facts: {other: build_pip_package}
      example:
        log: "ERROR: no such target '//tensorflow/tools/pip_package:wheel'"
        says: :build_pip_package`
    - cues: no such target
      pattern: tensorflow/tools/pip_package:(?P<target>build_pip_package)'
      facts: {other: wheel}
      example:
        log: "ERROR: no such target '//tensorflow/tools/pip_package:build_pip_package'"
        says: :wheel`
    - cues: no such package
      pattern: "'tensorflow/tools/pip_package/v2'"
      example:
        log: "ERROR: no such package 'tensorflow/tools/pip_package/v2'"
        says: tfcfg doctor
    - cues: "arguments are required: --output-name"
      facts: {target: build_pip_package, other: wheel}
      example:
        log: "build_pip_package.py: error: the following arguments are required: --output-name"
        says: :wheel`
    - cues: not declared in package
      pattern: '''(?P<target>[\w/]+)'' not declared in package ''tensorflow/tools/pip_package'
      example:
        log: target 'whl' not declared in package 'tensorflow/tools/pip_package'
        says: :whl
    - cues: prepare_wheel_srcs(args.headers
      near: "'NoneType' object is not iterable"
      facts: {target: build_pip_package, other: wheel}
      example: |-
        prepare_wheel_srcs(args.headers, args.srcs, args.xla_aot,
        TypeError: 'NoneType' object is not iterable

- code: downstream-not-configured
  summary: The build lacks an option or variable that TensorFlow's code needs.
  headline: the build's configuration lacks {missing}
  explanation: TensorFlow's rc files supply it. Bazel does not read those in a project that builds on
    TensorFlow, and an option of your own can overrule them.
  source: tensorflow/io#1715
  check: doctor.machine
  cure:
    advice:
      - text: Outside Bazel, give the compiler -std=c++17, or CMake -DCMAKE_CXX_STANDARD=17. If the
          standard is set already, look for a later -std option, or a compiler that is too old for
          it.
        matching: '(?s)\A(?!.*external/).*C\+\+ versions less'
      - Add `build {option}` to `extra_lines` or to the project's .bazelrc.
      - Install TensorFlow and run the project's configure script, which finds out the values of
        TF_HEADER_DIR and the other variables.
  log:
    - cues: "KeyError:"
      pattern: '''(?P<missing>TF_(?:HEADER_DIR|SHARED_LIBRARY_\w+))'''
      example:
        log: "KeyError: 'TF_HEADER_DIR'"
        says: lacks TF_HEADER_DIR
    - cues: not found in dictionary
      pattern: key \W{1,2}(?P<missing>TF_[A-Z0-9_]+)
      example:
        log: 'Error: key "TF_SHARED_LIBRARY_DIR" not found in dictionary'
        says: lacks TF_SHARED_LIBRARY_DIR
    - cues: but sequence has 0 elements
      near: local_config_tf
      example:
        log: |-
          ERROR: no such package '@local_config_tf//': Traceback (most recent call last):
          index out of range (index is -1, but sequence has 0 elements)
        says: TF_HEADER_DIR
    - cues:
        - enabled by setting --experimental_repo_remote_exec
        - Pass --experimental_cc_shared_library
      pattern: (?P<missing>(?P<option>--experimental_\w+))
      example:
        log: It may be enabled by setting --experimental_repo_remote_exec
        says: "`build --experimental_repo_remote_exec`"
    - cues: C++ versions less than
      pattern: C\+\+1[47] are not supported
      facts: {missing: C++17, option: --cxxopt=-std=c++17 --host_cxxopt=-std=c++17}
      example:
        log: 'a.h:7:2: error: #error "C++ versions less than C++14 are not supported."'
        says: -std=c++17

- code: configure-prompt-exhausted
  summary: An unattended ./configure ran out of attempts.
  headline: an unattended ./configure ran out of attempts at {variable}
  explanation: With nobody to answer, it offered itself the same unusable default ten times.
  source: configure.py of 2.10.0
  cure:
    advice:
      - Install what {variable} should point to, or set it.
      - "`tfcfg write` takes the same variables, never prompts, and says what is wrong with each."
  log:
    - cues: times in a row
      pattern: Invalid (?P<variable>\w+) setting w(?:as|ere) provided
      examples:
        - log: |-
            Invalid path to NCCL 2 toolkit, /opt/libnccl.so.2 not found.
            UserInputError: Invalid TF_NCCL setting was provided 10 times in a row.
          says: TF_NCCL
        - log: "UserInputError: Invalid CUDA setting were provided 10 times in a row."
          says: CUDA
        - log: "__main__.UserInputError: Invalid ANDROID_NDK_HOME setting was provided 10 times in a row."
          says: ANDROID_NDK_HOME

- code: configure-clang-version-unparsed
  summary: ./configure cannot read Clang's version.
  explanation: It crashes on the banner of a wrapper such as ccache, or of a development build.
  source: rocm-arch/tensorflow-rocm#66
  cure:
    advice:
      - Run `tfcfg write` instead, with the real compiler in `compiler.path` or CLANG_COMPILER_PATH.
  log:
    - cues: [has no attribute 'split', index out of range, invalid literal for int]
      near: [clang_version, _offsetof_extension, current clang installation]
      example:
        log: "  File \"configure.py\", in retrieve_clang_version\nIndexError: string index out of range"
        says: compiler.path

- code: bazel-installation-corrupt
  summary: Bazel takes its own unpacked files for modified.
  explanation: It gives them a date ten years ahead, and distrusts any that has lost it, as through a
    cache, a copy or a cleaner of temporary files.
  source: [bazelbuild/bazel#24284, exasol/script-languages-release#1286, a run of conda-forge's Bazel 6.5.0]
  cure:
    advice:
      - text: This is conda-forge's Bazel, whose packaged dates run out, and whose wrapper overrides
          --output_user_root. Do not remove the folder. Renew the dates, with
          `find {conda_folder} -type f -exec touch -t 206801010000 {{}} +`, or use Bazelisk.
      - text: Remove {folder}, which Bazel then unpacks again, and keep it out of any CI cache.
        unless: conda_folder
      - text: If it comes back, move Bazel's files to a local disk that keeps dates, with
          --output_user_root=DIR in `bazel.startup`.
        unless: conda_folder
  details:
    - "'(?P<conda_folder>/[\\w/.+-]*/share/bazel/install)/"
    - "Please remove '(?P<folder>[^']+)'"
  log:
    - cues: corrupt installation
      examples:
        - log: "FATAL: corrupt installation: file '/opt/conda/share/bazel/install/d5/A-server.jar' is missing or modified.  Please remove '/opt/conda/share/bazel/install/d5' and try again."
          says: find /opt/conda/share/bazel/install -type f -exec touch
        - log: "FATAL: corrupt installation: file '/c/install/88/A-server.jar' is missing or modified.  Please remove '/c/install/88' and try again."
          says: Remove /c/install/88

- code: hermetic-compiler-unsupported
  summary: The tree cannot download that compiler or system root.
  explanation: Recent trees download their Clang, and know only a few versions for each platform.
  source: [openxla/xla#16866, the messages of rules_ml_toolchain]
  cure:
    advice:
      - Choose one of the versions that the line lists, in LLVM_VERSION or SYSROOT_DIST. Or use your own
        compiler, through `compiler.path`, which adds --config=clang_local.
  log:
    - pattern: Ensure (?:LLVM|SYSROOT_DIST) \S+ support is added|Specify (?:LLVM version|SYSROOT_DIST) in
      example: "Error in fail: Ensure LLVM 21 support is added prior to use. Supported versions: 18, 20"

- code: rc-file-unreadable
  summary: Bazel cannot read an rc file that another one imports.
  headline: Bazel cannot read {file}, which an rc file imports
  explanation: Usually it is the file that configuring writes, and the checkout is not configured yet.
  source: google-ai-edge/LiteRT#3474
  cure:
    advice:
      - Run `tfcfg write`, or the project's ./configure. If the file is optional, change `import` to
        `try-import` on the line that names it.
  log:
    - pattern: Unexpected error reading \S+ file '(?P<file>[^']+)'
      example:
        log: "[FATAL 13:49:52.777 src/main/cpp/blaze.cc:1105] Unexpected error reading .blazerc file '/src/.a_configure.bazelrc'"
        says: /src/.a_configure.bazelrc

- code: rc-import-has-space
  summary: An rc file imports a path that has a space in it.
  explanation: Old releases of ./configure write the checkout's whole path into .bazelrc, without quotes.
  source: reproduced with Bazel 0.21
  cure:
    advice:
      - In that line, write %workspace% in place of the checkout's folder, or put the path in quotes.
  log:
    - cues: Invalid import declaration in
      pattern: "'(?:try-)?import [^' ]+ [^']+'"
      example: "[bazel FATAL src/main/cpp/blaze.cc:1327] Invalid import declaration in .blazerc file '/a b/.bazelrc': 'import /a b/x'"

- code: no-wheel-for-platform
  summary: The release cannot make a wheel for this platform.
  headline: "this release has no wheel for {platform}: its {attribute} knows only {known}"
  source: the wheel's rule in tensorflow/tools/pip_package/BUILD
  check: doctor.toolchain
  cure:
    settings: {products: [lite]}
    advice:
      - Build TensorFlow Lite or the C library instead, or add a branch to that select.
