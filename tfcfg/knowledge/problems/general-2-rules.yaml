# Classes of failure: Bazel's rules

- code: android-setup-failed
  kind: class
  summary: The build cannot use the Android NDK or SDK.
  explanation: Each release knows the layout of only a few NDK versions.
  source: [tensorflow/tensorflow#62046, bazelbuild/bazel#4068]
  cure:
    advice:
      - use: own-remedy
      - Set `android.enabled`, `android.ndk_path` and `android.sdk_path`, and run `tfcfg write`.
      - Use an NDK version that _SUPPORTED_ANDROID_NDK_VERSIONS lists in the tree's configure.py.
  log:
    - pattern: '@android[ns]dk//|android_[ns]dk_repository|ANDROID_NDK_HOME|ndk\S*/(?:platforms|RELEASE)'
      phases: [configure, repository-rule, analysis]
      example:
        log: "ERROR: no such package '@androidndk//': Could not read RELEASE.TXT"
        says: android.ndk_path

- code: no-toolchain
  kind: class
  summary: Bazel has no toolchain for this platform.
  explanation: The options name a processor or compiler that no toolchain is registered for, or the
    tree has no toolchain for this machine.
  source: [tensorflow/tensorflow#37598, tensorflow/tensorflow#19676]
  cure:
    advice:
      - text: The CUDA toolchain of releases up to 1.13 names no default for this processor. Use Bazel 0.15, or add a
          default_toolchain for it to third_party/gpus/crosstool/CROSSTOOL.tpl.
        matching: No default_toolchain found for cpu 'aarch64'
      - text: The tree and this Bazel disagree on how a toolchain is declared, which changed in Bazel 0.19. Use the Bazel that
          the release was tested with.
        matching: (?i)toolchain for cpu 'k8'|default_toolchain found for cpu '(?:k8|x64_windows)'
      - use: own-remedy
      - text: A toolchain of your own must be written for this Bazel. From Bazel 0.26 a CROSSTOOL
          file no longer counts, and each cc_toolchain needs a toolchain_config.
        matching: 'toolchain_config'
      - text: Bazel has no Android toolchain. Set `android.enabled` and `android.ndk_path`, with an NDK that
          the tree's configure.py lists, and run `tfcfg write`.
        matching: android|arm64-v8a|armeabi
      - text: Bazel offers its toolchains for Apple's platforms only if it finds the whole of Xcode. Install
          it, select it with `xcode-select -s`, and run `bazel clean --expunge`. Apple silicon also needs
          Bazel 4.1 or later, built for arm64.
        matching: darwin|ios_
      - text: The toolchain of this tree or Bazel does not list that processor. Use a later Bazel, or add the processor
          to the toolchain. For CUDA that is in third_party/gpus/crosstool.
        matching: cpu '(?:aarch64|ppc\w*|s390x|riscv64|arm)'
      - text: The tree has no downloaded Python for this platform or version. Choose another `python.version`,
          or point its Python toolchain at an installed interpreter.
        matching: python
      - Check --cpu, --compiler and --platforms. A cross build needs one of the tree's configs in
        `cpu.cross_config`, and an Android build needs `android.enabled` and its NDK.
      - Recent trees download their compiler and Python, for a few platforms only. On another
        platform, name a local compiler in `compiler.path`.
      - use: fetch-again
  log:
    - pattern: (?i)not contain a toolchain|no toolchain corresponding|no matching toolchains|no toolchain found|find a CC toolchain|Toolchain identifier .* was not found|no default_toolchain|android/crosstool
      example:
        log: "ERROR: BUILD:1:1: cc_toolchain_suite ':a' does not contain a toolchain for cpu 'ppc'"
        says: cpu.cross_config
    - pattern: mandatory attribute 'toolchain_config'
      example:
        log: "ERROR: /src/BUILD:1:1: missing value for mandatory attribute 'toolchain_config' in 'cc_toolchain' rule"
        says: CROSSTOOL

- code: platform-not-supported
  kind: class
  summary: A part of the build has no rule for this platform.
  explanation: Its sources, BUILD file or download list name the processors and systems that it
    knows, and this combination of platform and options is not among them.
  source: reproduced with Bazel 6.5
  cure:
    advice:
      - use: own-remedy
      - use: ways-around
      - Compare the platforms that it lists with your --cpu and configs. Turn off the feature that
        needs this part, or try a later release, which may know the platform.
      - To port it, add a case for your platform to the select() or list that the line names.
  log:
    - pattern: doesn't match this configuration|No platform declared for|Unsupported architecture|The supported platforms are|is incompatible and cannot be built|(?i:(?:unknown|unsupported) (?:target.cpu\b(?! ')|platform|cpu\b|architecture))|Unrecognized \w+_PROCESSOR
      example:
        log: 'ERROR: BUILD:1:1: configurable attribute "deps" in @XNNPACK//:a doesn''t match this configuration.'
        says: tflite_with_xnnpack

- code: repository-not-defined
  kind: class
  summary: The build uses a repository that nothing defines.
  headline: the build uses the repository {label}, which nothing defines
  explanation: TensorFlow defines its repositories in its WORKSPACE file. Bazel does not read the
    WORKSPACE file of a dependency, and from version 8 reads none unless it is told to.
  source: [tensorflow/tensorflow#66203, tensorflow/tensorflow#62340, tensorflow/tensorflow#109163]
  cure:
    advice:
      - text: With CUDA 10, releases 2.5 and 2.6 name that repository by mistake. In third_party/cub.BUILD, make the
          dependency `@local_config_cuda//cuda:cuda_headers`.
        matching: "'@local_cuda'"
      - text: The lock for this version of Python lacks that package. Add it to requirements.in and update the lock, or choose
          another `python.version`.
        matching: "'@+pypi_\\w+' is not defined"
      - text: From 2.14 the tree's WORKSPACE sets up Python before anything else. Copy those lines to yours,
          or pin a TensorFlow from before that change.
        matching: "'@+(?:python\\w*|pypi\\w*)'"
      - text: This Bazel does not read WORKSPACE files. Use the version in .bazelversion, or add
          `build --enable_workspace --noenable_bzlmod` to `extra_lines`.
        matching: No repository visible
      - text: Define that repository in your WORKSPACE file before the rule that uses it. For protobuf's own, call
          protobuf_deps().
        matching: "'@(?:zlib|six|bazel_skylib|rules_(?:pkg|proto|java))'"
      - In a project that builds on TensorFlow, repeat every step of this release's WORKSPACE file,
        in its order. That includes the setup of Python and CUDA where it has them.
      - use: tested-bazel
      - In TensorFlow's own checkout, drop any --override_repository, and run `bazel clean --expunge`.
  log:
    - pattern: No repository visible as '(?P<label>[^']+)'
      example:
        log: "ERROR: No repository visible as '@rules_python' from main repository"
        says: "@rules_python"
    - pattern: '[Rr]epository (?:named )?''(?P<label>[^''\[]+)'' (?:is not defined|could not be resolved)'
      example:
        log: "ERROR: Repository '@local_xla' is not defined"
        says: WORKSPACE file
    - pattern: '(?P<label>@+[\w.-]+)//\S*: The repository could not be resolved'
      example:
        log: "ERROR: Unable to load package for '@a//b:c.bzl': The repository could not be resolved"
        says: repository @a,
    - pattern: Failed to load Starlark extension '(?P<label>@+[\w.-]+)|[Cc]ycle in the workspace
      example:
        log: "ERROR: Failed to load Starlark extension '@a//:b.bzl'."
        says: repository @a,

- code: target-not-found
  kind: class
  summary: A target, package or file that the build names is not there.
  headline: the build names {label}, which is not there
  source: [tensorflow/tensorflow#28388, tensorflow/tensorflow#59878]
  cure:
    advice:
      - text: A dependency's rule takes that label from the main workspace, which is yours. Pin a TensorFlow that writes it as
          @org_tensorflow//, or copy that package into your project.
        matching: "external/.*load package for '//third_party"
      - text: One of the tree's own rules names it, so this commit lacks a change that the rule
          relies on. `git log -S{name} origin/master` finds the commit to cherry-pick. A later
          release of the same branch usually has it.
        matching: '(?:tensorflow|xla)/\S*BUILD:\d+.*(?:no such target|attribute of \w+ rule \S+ (?:target|rule)) ''//(?:tensorflow|xla)[\w/]*:(?P<name>\w+)'''
      - text: The wheel lists a licence file that this dependency lacks. Correct or remove that label in
          tensorflow/tools/pip_package/BUILD, or add the file to the dependency's BUILD file.
        matching: \W@\S+:\S*(?:LICENSE|COPYING)
      - text: If you override llvm-project, override llvm-raw in its place, with a plain checkout of LLVM. The tree
          makes the first from the second.
        matching: llvm-project//:vars\.bzl
      - text: Bazel suggests {suggestion}.
        matching: did you mean '?(?P<suggestion>[\w./+-]+)
      - text: Bazel took that word of the command for a target. Write options without the brackets
          that the guide puts around them, and with two plain dashes.
        matching: Skipping '(?:\[|[\u2013\u2014]|\w+=)
      - text: MSYS2's shell has taken a slash off the label. Set MSYS2_ARG_CONV_EXCL=* there, or
          write the label without its leading slashes.
        when: {system: windows}
        matching: Skipping '/\w
      - text: The tree generates {generated} from its configuration, and leaves most of it out when
          that feature is off or not found. Check that the configs agree with the settings.
        matching: '''@+(?P<generated>local_config_\w+)//'
      - use: suspect-system-libs
      - text: That target belongs to Bazel itself or to its rules, so this Bazel does not suit the tree. Use the
          one in .bazelversion, which Bazelisk does by itself.
        matching: "'@+(?:bazel_tools|platforms|rules_(?:cc|java|python))//"
      - If you typed the name, look it up for this release with `bazel query`, and run Bazel from the top of
        the checkout. tensorflow/contrib is gone from 2.0, and XLA is under @local_xla or @xla from 2.15.
      - If a rule names it, the label is stale. Correct it in the BUILD file that the line names, or build a
        later release. A project that builds on TensorFlow must pin the commit that it was written for.
      - Otherwise run `tfcfg write` and `bazel clean --expunge`, with the Bazel of .bazelversion, and check
        with `git status` that the checkout is whole.
  log:
    - pattern: (?:[Nn]o such target|missing input file|[Cc]annot load|Extension file not found:) ['\u2018](?P<label>[^'\u2019]+)['\u2019]
      examples:
        - log: "ERROR: /s/tensorflow/core/BUILD:1:1: no such target '//tensorflow/core:gone': target 'gone' not declared"
          says: "git log -Sgone"
        - log: "ERROR: no such target '//tensorflow:gone': target 'gone' not declared"
          says: //tensorflow:gone
        - log: "Extension file not found: 'a/b.bzl'."
          says: checkout is whole
        - log: "ERROR: no such target '//:whel': target 'whel' not declared (did you mean 'wheel'?)"
          says: suggests wheel
        - log: "ERROR: no such target '@local_config_rocm//rocm:hip': target 'hip' not declared"
          says: generates local_config_rocm
    - pattern: "(?:no such package|find package for) '?(?P<label>[^' ]+)'?: BUILD file not"
      example:
        log: "ERROR: no such package 'tensorflow/gone': BUILD file not found"
        says: tensorflow/gone
    - pattern: Label '(?P<label>[^']+)' is invalid because '\S+' is not a package
      example:
        log: "ERROR: Label '//a:b.bzl' is invalid because 'a' is not a package"
        says: //a:b.bzl
    - pattern: target '(?P<label>[^']+)' not declared in package
      example:
        log: target 'gone' not declared in package 'a' defined by /src/a/BUILD
        says: gone
    - pattern: (?:target|rule) '(?P<label>@*\w*//[^']+)' does not exist
      example:
        log: "ERROR: /src/BUILD:1:1: in deps attribute of cc_library rule //:a: rule '//:gone' does not exist"
        says: //:gone
    - pattern: "Skipping '(?P<label>[^']+)': (?:invalid (?:target|package)|not a valid)"
      examples:
        - log: "ERROR: Skipping '[--config=option]': invalid target name"
          says: brackets
        - log: "ERROR: Skipping '/tensorflow:a': not a valid absolute pattern"
          says: MSYS2_ARG_CONV_EXCL

- code: analysis-failed
  kind: class
  summary: Bazel rejects the tree's build rules.
  explanation: Nothing has been compiled yet. The quoted message names the rule or file that Bazel stopped at.
  source: tensorflow/tensorflow#56554
  cure:
    advice:
      - text: Bazel names an option that lets this pass. Try `build {option}` in `extra_lines`.
        matching: '\b(?:[Uu]se|[Pp]ass|[Ss]et(?:ting)?|with) (?:the flag )?\W?(?P<option>--(?:no)?(?:experimental|incompatible|enable)_\w+(?:=\w+)?)'
      - text: The rules depend on each other in a circle. Take out the dependency that closes it,
          which is often one that a config of yours selects, or build a later commit.
        matching: 'cycle in dependency graph'
      - use: own-remedy
      - text: Add the libraries that the error lists to static_deps of that cc_shared_library rule, in the
          BUILD file that it names.
        matching: either statically or dynamically
      - text: Bazel found no Python on PATH. Install one, name it in `python.path`, and run `tfcfg write`.
        matching: interpreter_path must be an absolute
      - text: Two actions make the same file. Take out --dynamic_mode and any config that is given twice with
          different values, and build one of the targets at a time.
        matching: conflicting actions
      - text: A library is linked into two shared libraries. Leave out the monolithic config, or correct the
          lists of that cc_shared_library rule as a later release has them.
        matching: linked statically(?! for now)|Two shared libraries|already linked
      - text: This line only follows from an earlier error, so diagnose the whole log.
        matching: contains an error and its package|Could not load //external|' has errors
      - text: A folder on that label's path has a BUILD file, which makes it a subpackage. If `git
          status` shows that file as new, delete it. Otherwise write the label as Bazel suggests, or
          use an older Bazel, which checks less. A project that builds on TensorFlow must pin the commit that
          it was written for.
        matching: subpackage
      - line: build --check_visibility=false
        text: Depend on a public target, or add {line} to `extra_lines`.
        matching: not visible from|Visibility error
      - text: A link in the checkout leads back to a folder above it. Remove it, such as an old bazel-* link, and keep
          Bazel's output folder outside the checkout.
        matching: symlink expansion
      - text: A helper process of Bazel has died. Use fewer `jobs`, and check that the JDK suits this Bazel.
        matching: Worker process
      - text: Two conditions hold at once. Leave out one of the configs or defines behind them.
        matching: Illegal ambiguous match
      - text: To link a shared library, wrap it in a cc_import or list it in srcs.
        matching: is misplaced here
      - text: The rules use a name that this Bazel, or this version of a set of rules, does not
          have. Use the Bazel of the tree's .bazelversion. If your workspace defines that repository itself, let TensorFlow's definition come
          first.
        matching: not contain symbol|no such attribute|is not defined|unexpected keyword|has no field or method
      - text: A rule needs a file that this combination of configs and system does not make. Try
          without your own configs, and check the versions of Bazel and the compiler.
        matching: no input file|does not produce any|expected a single
      - use: ways-around
      - use: tested-bazel
      - use: suspect-system-libs
      - use: fault-of-the-tree
  log:
    - pattern: boundary of subpackage|is a subpackage|not visible from|Illegal ambiguous match
      examples:
        - log: "ERROR: /src/BUILD:1:1: Label '//a:b/c.h' crosses boundary of subpackage 'a/b'"
          says: has a BUILD file
        - log: "ERROR: /src/BUILD:1:1: Illegal ambiguous match on configurable attribute"
          says: Two conditions
    - pattern: is misplaced here|does not contain symbol
      example:
        log: "ERROR: /src/a.bzl:1:1: file '@b//:c.bzl' does not contain symbol 'd'"
        says: come first
    - phases: analysis
      examples:
        - log: "ERROR: /src/BUILD:1:1: //:a: no such attribute 'src' in 'cc_library' rule"
          says: .bazelversion
        - log: "ERROR: /src/BUILD:1:1: Target '//a:b' contains an error and its package is in error"
          says: whole log
        - log: "ERROR: /src/BUILD:1:1: in cmd attribute of genrule rule //:a: variable '$<' : no input file"
          says: does not make
