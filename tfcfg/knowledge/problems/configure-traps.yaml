# Traps in what ./configure writes
# Each is mended by the fix that `repair` names, which is Python under planning/fixes because it has
# to look at what Bazel will make of the options.

- code: newest-ptx
  summary: >-
    PTX is built for another compute capability than the newest.
  explanation: >-
    From a list such as 8.6 and 12.0 the tree builds PTX for the last one, so that later GPUs can
    run it. But it sorts the list as text, which puts 12.0 first. The fix writes such a list as
    `sm_86,compute_120`, which the tree takes as it is.
  source:
    - >-
      `_compute_capabilities` in `cuda_configure.bzl` of 2.19 and of rules_ml_toolchain.
  repair: newest-ptx
  cure:
    settings: {fixes+: [newest-ptx]}

- code: keep-capabilities
  summary: >-
    A config of the tree replaces the chosen compute capabilities.
  explanation: >-
    `cuda_clang` sets a list of its own after the one that `./configure` writes, so the build is for
    other GPUs than those asked for. From 2.18 that happens only if the command lacks
    `--config=cuda`. The fix says the chosen list again under every config of the tree that sets
    one, which holds even if the command line repeats that config.
  source:
    - >-
      `build:cuda_clang` in the `.bazelrc` of 2.15 and 2.21.
    - >-
      Real Bazel hands the list to a repository rule, also with the config repeated.
  repair: keep-capabilities
  cure:
    settings: {fixes+: [keep-capabilities]}

- code: supported-capabilities
  summary: >-
    The CUDA version cannot compile for the default compute capabilities.
  explanation: >-
    With none chosen, `./configure` writes 3.5 and 7.0. CUDA 12 dropped the first and CUDA 13 the
    second. The fix keeps what the toolkit supports, or else writes 7.5. It trims the list of
    `cuda_clang` in the same way, and never touches a list that you chose.
  source:
    - >-
      `configure.py` of every release; the limits in Spack's `build_systems/cuda.py`.
  repair: supported-capabilities
  cure:
    settings: {fixes+: [supported-capabilities]}

- code: installed-cuda-version
  summary: >-
    The tree's rules take an installed CUDA for the version that they would have downloaded.
  explanation: >-
    From 2.18 the rules never read the version of the toolkit in `cuda.path`. They choose nvcc's
    options, the PTX version and the download of cuDNN by HERMETIC_CUDA_VERSION. The fix sets that
    to the installed version, unless you chose one.
  source: >-
    `cuda_configure.bzl` of 2.19 and of rules_ml_toolchain.
  repair: installed-cuda-version
  cure:
    settings: {fixes+: [installed-cuda-version]}

- code: no-tensorrt
  summary: >-
    A config of the tree turns TensorRT on, though nobody asked for it.
  explanation: >-
    In some trees `cuda_clang` includes `--config=tensorrt`, so the build looks for TensorRT
    although the answer to that question was no. A config that you choose, such as
    `release_gpu_linux`, keeps its TensorRT.
  source:
    - >-
      `build:cuda_clang` in the `.bazelrc` of 2.15.
    - >-
      Real Bazel hands TF_NEED_TENSORRT=0 to a repository rule.
  repair: no-tensorrt
  cure:
    settings: {fixes+: [no-tensorrt]}

- code: hermetic-python
  summary: >-
    Bazel downloads another version of Python than that of the chosen interpreter.
  explanation: >-
    From 2.14 Bazel builds for a Python of its own: a fixed one up to 2.16, and then that of
    `python3` on PATH. `./configure` never passes the interpreter's version on. The fix does, if the
    tree has a lock for it and neither `python.version` nor an rc file names another. A version in
    `TF_PYTHON_VERSION` or `HERMETIC_PYTHON_VERSION` is written in its place. An interpreter that
    you choose also beats the version in a config of the tree.
  source:
    - >-
      `python_repo.bzl` of 2.15 and 2.21.
    - >-
      Real Bazel hands the version to a repository rule.
  repair: hermetic-python
  cure:
    settings: {fixes+: [hermetic-python]}

- code: keep-choices
  summary: >-
    A config of the tree replaces a chosen version or path.
  explanation: >-
    A config such as `release_gpu_linux` sets its own CUDA version, compiler and Python after the
    lines that `./configure` writes. The fix repeats each choice that would lose. A setting that
    upstream lacks, such as `compiler.path`, is repeated without the fix. A variable that shells
    export anyway, such as `LD_LIBRARY_PATH`, is not a choice.
  source:
    - >-
      `build:cuda_clang_official` and `build:release_linux_base` in 2.15 and 2.19 to 2.22.
    - >-
      Real Bazel hands the chosen value to a repository rule.
  repair: keep-choices
  cure:
    settings: {fixes+: [keep-choices]}

- code: clang-local
  summary: >-
    The build downloads its own compiler, and ignores the chosen one.
  explanation: >-
    A tree with a hermetic C++ toolchain ignores `CC` unless `--config=clang_local` is on, and
    `./configure` never adds it. The fix does, for GCC as for Clang, once one of upstream's
    variables names a compiler or turns Clang off, or an option sets `CC`. With CUDA it also does
    all that `cuda-toolchain` does. `compiler.path` needs no fix.
  source:
    - >-
      `build:clang_local` and `USE_HERMETIC_CC_TOOLCHAIN` in `.bazelrc` of 2.21 and 2.22.
    - >-
      Real Bazel's `aquery` shows the chosen compiler on 2.22.
  repair: clang-local
  cure:
    settings: {fixes+: [clang-local]}

- code: chosen-compiler
  summary: >-
    The selected toolchain does not run the chosen compiler.
  explanation: >-
    Each toolchain takes its compiler from another variable, and `./configure` often writes the
    wrong one. CUDA's toolchain ignores `GCC_HOST_COMPILER_PATH` from 2.18, ROCm's ignores `CC`, and
    Windows uses Clang only under `--config=win_clang`. The fix sets what the toolchain reads.
    `compiler.path` needs no fix.
  source:
    - >-
      `cuda_configure.bzl` and `rocm_configure.bzl` of 2.15, 2.19 and 2.22.
    - >-
      Real Bazel's `aquery` shows it for CUDA on 2.19. ROCm and Windows: on options only.
  repair: chosen-compiler
  cure:
    settings: {fixes+: [chosen-compiler]}

- code: cuda-toolchain
  summary: >-
    CUDA code reaches a toolchain that cannot compile it.
  explanation: >-
    From 2.18, turning Clang off gives the CUDA code nvcc's options, but the toolchain runs nvcc
    only with `CUDA_NVCC=1`. And in 2.22 `--config=cuda` no longer selects that toolchain, so a
    build without the hermetic one falls back on plain GCC. The fix adds whichever is missing.
  source:
    - >-
      `cuda_configure.bzl` of 2.19, and `build:cuda_clang_local` of rules_ml_toolchain.
    - >-
      Real Bazel's `aquery` shows nvcc's wrapper on 2.19 and 2.22.
  repair: cuda-toolchain
  cure:
    settings: {fixes+: [cuda-toolchain]}

- code: no-local-compiler
  summary: >-
    `./configure` insists on a compiler that the build will never run.
  explanation: >-
    `./configure` refuses to go on without a Clang, or with nvcc without a GCC, even in a tree that
    downloads its own compiler and never runs that one. With the fix, the lines that would name it
    are left out.
  source:
    - >-
      `configure.py` and `USE_HERMETIC_CC_TOOLCHAIN` in the `.bazelrc` of 2.21 and 2.22.
  repair: no-local-compiler
  cure:
    settings: {fixes+: [no-local-compiler]}

- code: opt-flag-places
  summary: >-
    A linker flag or a language standard in `cpu.opt_flags` has no effect.
  explanation: >-
    `./configure` writes each word as `--copt`. So `-Wl,...` never reaches the linker, and
    `-std=c++20` loses to the tree's later `--cxxopt` and makes Clang refuse C files. The fix writes
    them as `--linkopt`, `--cxxopt` or `--conlyopt`.
  source:
    - >-
      `set_cc_opt_flags` in `configure.py` of every release.
    - >-
      Real Bazel's `aquery` shows each flag in its place.
  repair: opt-flag-places
  cure:
    settings: {fixes+: [opt-flag-places]}

- code: no-sse42
  summary: >-
    TensorFlow Lite uses SSE4.2 although `-march` names a processor without it.
  explanation: >-
    From 2.10 TensorFlow Lite's BUILD files add `-msse4.2` after every `--copt`, unless one of those
    is exactly `-mno-sse4.2`. The fix adds that flag. `cpu.target` needs no fix.
  source:
    - >-
      `tflite_copts` in `tensorflow/lite/build_def.bzl`, and `linux_x86_64_no_sse`.
    - >-
      Real Bazel's `aquery` on 2.15, 2.19 and 2.22 shows no `-msse4.2` with that flag.
  repair: no-sse42
  cure:
    settings: {fixes+: [no-sse42]}

- code: use-prefix
  summary: >-
    The compiler and the linker do not search `system_paths.prefix`.
  explanation: >-
    `./configure` hands the prefix only to the few BUILD files that link a header from it. The fix
    makes the compiler search its `include`, after the bundled headers; makes the linker and the
    result search its `lib`; and puts its `bin` on PATH if that has a program for `system_libs`.
    `$PREFIX` counts only together with system libraries.
  source:
    - >-
      `third_party/systemlibs` of 1.13 and 2.15.
    - >-
      The wheel of 1.13.1 was built against a conda prefix.
  repair: use-prefix
  cure:
    settings: {fixes+: [use-prefix]}

- code: paths-for-tools
  summary: >-
    The programs that the build makes for its own use do not get the search paths.
  explanation: >-
    Bazel gives `--action_env` and `--linkopt` only to what it builds for the target, so `protoc`
    and the op generators miss the prefix and `LD_LIBRARY_PATH`. The fix repeats them as
    `--host_action_env` and `--host_linkopt`, except in a cross build. Before Bazel 3.7 it lets the
    tools share the target's objects, if this machine can run those. `bazel.action_env` and
    `linkopts` need no fix.
  source:
    - >-
      Bazel's reference for those options; EasyBuild's easyblock for TensorFlow.
    - >-
      Real Bazel builds and runs a tool that needs the paths.
  repair: paths-for-tools
  cure:
    settings: {fixes+: [paths-for-tools]}

- code: repo-env
  summary: >-
    On Bazel 9, repository rules do not see the variables that `./configure` writes.
  explanation: >-
    `./configure` writes most values as `--action_env`, and it is repository rules that read them.
    Bazel 9 stopped passing those on. The fix repeats each as `--repo_env` where `.bazelversion`
    names 9 or later, and in a workspace of your own that names no version.
  source:
    - >-
      The behaviour of Bazel 9.0.0, beside that of 7.7.1.
    - >-
      Real Bazel 9 hands the values to a repository rule with the fix, and not without.
  repair: repo-env
  cure:
    settings: {fixes+: [repo-env]}

- code: macos-wheel-tag
  summary: >-
    From 2.19, a macOS wheel gets a platform tag that pip refuses.
  explanation: >-
    The wheel rule takes the tag's version from `MACOSX_DEPLOYMENT_TARGET`, which `./configure` does
    not set, so the tag is `macosx_arm64`. The fix sets that variable from `--macos_minimum_os`. If
    neither is given, both become 12.0, as in the tree's `release_macos_arm64`.
  source:
    - >-
      `tensorflow/tools/pip_package/utils/tf_wheel.bzl` of 2.19 to 2.22.
  repair: macos-wheel-tag
  cure:
    settings: {fixes+: [macos-wheel-tag]}

- code: reuse-objects
  summary: Naming another interpreter compiles everything again.
  explanation: >-
    `./configure` puts `PYTHON_BIN_PATH` and `PYTHON_LIB_PATH` into the environment of every action,
    and so into its key. Only repository rules read them, so the fix gives them as `--repo_env`,
    which the Bazels of 2.1 and later have.
  source:
    - The BUILD files and macros of eight releases from 2.1 to 2.22.
    - On a small workspace, real Bazel then compiles nothing for another interpreter.
  repair: reuse-objects
  cure:
    settings: {fixes+: [reuse-objects]}

- code: fixed-path
  summary: Another shell, such as one with a virtual environment, compiles everything again.
  explanation: >-
    Bazel makes the shell's `PATH` and `LD_LIBRARY_PATH` part of every action's key. The fix turns on
    `--incompatible_strict_action_env`, and gives back only the folders that hold what the actions
    need: the compiler, its assembler and linker, what the system lacks, and the programs that a
    workspace's own rules name. It does not apply on Windows.
  source:
    - Bazel's reference for that option.
    - Real Bazel then compiles nothing in another shell, and a genrule still finds its program.
  repair: fixed-path
  cure:
    settings: {fixes+: [fixed-path]}

- code: share-tools
  summary: Most of TensorFlow is compiled twice, once for the programs that the build itself runs.
  explanation: >-
    Up to Bazel 5 the fix lets those programs use the target's objects, as the trees of 2.6 to 2.12
    do on Linux. It does so only if this machine can run the target's code, and not for another
    platform or with a sanitizer or a profiler.
  source:
    - "`build:linux` in the `.bazelrc` of 2.10."
    - Real Bazel's `aquery` on the wheel of 1.13.1.
  repair: share-tools
  cure:
    settings: {fixes+: [share-tools]}

- code: pic-once
  summary: Tools that share the target's objects still get a second copy of some, without PIC.
  explanation: >-
    The fix defines `--config=only_libraries` as `--force_pic`, and `build` turns that on unless you
    name targets of your own. A product holds only shared libraries, whose code stays the same.
  source: Real Bazel's `aquery` on the wheel of 1.13.1.
  repair: pic-once
  cure:
    settings: {fixes+: [pic-once]}

- code: quick-tools
  summary: Programs that the build runs for a few seconds take many minutes to optimise.
  explanation: >-
    The fix compiles the build's own tools once, with PIC and `-O1`. From Bazel 6, in a build without
    a GPU, it lowers that to `-O0` for all but LLVM and TensorFlow Lite. It leaves a `--host_copt=-O...`
    or `--host_compilation_mode` of your own alone, and does not apply on Windows.
  source: Real Bazel's `aquery` on the wheels of 2.15, 2.19 and 2.22.
  repair: quick-tools
  cure:
    settings: {fixes+: [quick-tools]}
