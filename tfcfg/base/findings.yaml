# The codes of tfcfg's own findings. Those of the ways in which a build fails are in
# knowledge/problems/. `severity` is the usual one, and `fix` is the way out where the code that
# reports the finding gives none.

# Files and programs

bad-yaml:
  severity: error
  summary: A file is not the YAML that tfcfg expects.

gpu-not-read:
  severity: warning
  summary: A GPU of this machine cannot be identified.

not-utf8:
  severity: error
  summary: A text file is in an unreadable encoding.

over-limit:
  severity: error
  summary: An input is past one of the stated limits.

program-failed:
  severity: error
  summary: A program that tfcfg asks for a fact fails or hangs.

tensorflow-not-installed:
  severity: error
  summary: There is no installed TensorFlow to build against.

unreadable-file:
  severity: error
  summary: A file is missing or cannot be read.

unwritable-file:
  severity: error
  summary: An output file cannot be written.

# Settings and workspaces

bad-value:
  severity: error
  summary: A setting or variable has a value that cannot work.

no-workspace:
  severity: error
  summary: The folder is not a Bazel workspace.

repeated-key:
  severity: error
  summary: A settings file gives one key twice.
  fix: Merge the two.

unknown-format:
  severity: error
  summary: A stored file has a format version that this tfcfg lacks.
  fix: Upgrade tfcfg. If TensorFlow's release was meant, its key is `tensorflow`.

unknown-profile:
  severity: error
  summary: A chosen profile is not in the file.

unknown-release:
  severity: error
  summary: Nothing says which release is meant.

unknown-setting:
  severity: error
  summary: A key is not one of tfcfg's settings.

# Recipes

source-patch-failed:
  severity: error
  summary: One of a recipe's patches does not apply.
  fix: >-
    The checkout is left as it was. A patch is a unified diff, whose lines must all match. To see the
    tree that it must fit, run `tfcfg write` without it in source.patches.

source-edited:
  severity: warning
  summary: >-
    A recipe's checkout has edits that are in no patch. It is an error if an update would lose them.
  fix: |-
    To keep them, save them as a patch, and list that in source.patches:
      {git} add --all && {git} diff --binary {applied} > edits.patch
    This then takes them out of the checkout, but for a file that git ignores, which you must move:
      {git} add --all && {git} checkout --force {applied}

source-not-fetched:
  severity: error
  summary: git cannot get the revision that `source` names.
  fix: >-
    Check source.git, source.ref and the network. git may not ask for a password here, so a private
    repository needs a credential helper or an SSH key.

source-not-ready:
  severity: error
  summary: A recipe's checkout is missing or out of date, and this command only reads.
  fix: >-
    Run `tfcfg write` with the same options. Like `tfcfg build`, it gets the source. In Python, call
    `update_source`.

source-not-used:
  severity: warning
  summary: The settings have a `source`, but the folder is a Bazel workspace, which builds itself.
  fix: >-
    To build that source, put the settings and the patches in a folder of their own. To build this
    workspace, remove `source`.

# Planning the build

bad-build-request:
  severity: error
  summary: The products or arguments to build cannot be used.

cache-misses:
  severity: note
  summary: Values of this machine are part of every action's cache key.

capabilities-left-out:
  severity: warning
  summary: nvcc cannot compile for some of the GPUs that the installed TensorFlow supports.

choice-loses:
  severity: warning
  summary: Another line overrides a choice.

compiler-not-confirmed:
  severity: note
  summary: A toolchain of your own decides whether the chosen compiler runs.
  fix: Remove the setting if the toolchain names its own compiler. `tfcfg verify` shows which one ran.

config-withheld:
  severity: note
  summary: A choice needs a --config that the workspace lacks.

config-without-setting:
  severity: warning
  summary: A GPU's config is on, and its setting is off.

contradicts-target:
  severity: error
  summary: A compiler flag turns on what the target lacks.

copy-kept:
  severity: note
  summary: A file that `tfcfg write` did not write was copied, then replaced.

credentials-in-url:
  severity: error
  summary: A URL holds credentials.

cross-compiler-unused:
  severity: warning
  summary: The cross toolchain brings a compiler of its own.

cuda-differs-from-installed:
  severity: warning
  summary: nvcc is of another major version of CUDA than the installed TensorFlow.

default-capabilities:
  severity: warning
  summary: CUDA is on, and no GPU was named to compile for.

dollar-is-text:
  severity: note
  summary: A value seems to name a variable where `$` is plain text.

fix-is-off:
  severity: warning
  summary: A trap in upstream's own output applies, and its fix is off.

flag-is-split:
  severity: warning
  summary: The toolchain's wrapper splits a flag at its space.
  fix: Leave the space out, or name an installed compiler in compiler.path.

flag-unchecked:
  severity: warning
  summary: A compiler flag could not be compared with the target.

flags-unconfirmed:
  severity: note
  summary: The compiler is not here to confirm the target's flags.

list-replaced:
  severity: note
  summary: A list replaces an earlier one that it may be meant to extend.

mkl-on-macos:
  severity: warning
  summary: TensorFlow does not support MKL on macOS.

native-with-cache:
  severity: error
  summary: >-
    `=native` is used with a cache that other CPUs share.

needs-sse3:
  severity: warning
  summary: TensorFlow turns SSE3 on itself, and the target lacks it.
  fix: For a processor from before 2005, remove it from tensorflow/tensorflow.bzl.

needs-sse42:
  severity: warning
  summary: The tree turns SSE4.2 on with no switch, against the target.

never-read:
  severity: warning
  summary: This release never reads the variable or setting.

no-android-sdk:
  severity: note
  summary: Android is set up with an NDK and no SDK.

no-cross-toolchain:
  severity: error
  summary: The target's architecture needs a cross toolchain.

no-effect:
  severity: warning
  summary: A choice has no effect on this host or with the other choices.

not-a-flag:
  severity: warning
  summary: A word is not a flag of the build's compiler.

not-found:
  severity: error
  summary: A program, library or folder that the build needs is missing.

not-imported:
  severity: warning
  summary: The workspace's .bazelrc does not import the output.

option-not-portable:
  severity: warning
  summary: An option of a dependency's cannot mean the same from the outer workspace.

other-configuration:
  severity: error
  summary: >-
    `build` would replace an rc file that has choices which its settings do not describe.

overridden-by-variable:
  severity: note
  summary: A variable overrides a value in tfcfg.yaml.
  fix: Unset it, or pass --isolated, if the file is to decide.

python-variable:
  severity: note
  summary: A variable that only Bazel reads names the Python version.

related-project:
  severity: note
  summary: The workspace is JAX, XLA, LiteRT or TensorFlow Serving.

release-mismatch:
  severity: warning
  summary: The `tensorflow` setting disagrees with the checkout.
  fix: Remove the `tensorflow` setting, or check out that release.

release-too-new:
  severity: warning
  summary: The release is newer than any that tfcfg knows.
  fix: Upgrade tfcfg, or compare the result with that of ./configure.

release-too-old:
  severity: error
  summary: The release is older than 1.10.
  fix: Use the tree's own ./configure. For its Windows CMake build, use `tfcfg cmake`.

starlark-is-off:
  severity: warning
  summary: The Starlark macros' file is no longer kept up to date.
  fix: >-
    Set `starlark: true`, or delete the file.

tested-configuration:
  severity: note
  summary: The versions that the release is known to build with.

two-gpu-platforms:
  severity: error
  summary: More than one of CUDA, ROCm and SYCL is on.
  fix: Leave only one of them on.

two-pythons:
  severity: warning
  summary: The interpreter is not of the version to build for.

unknown-clang:
  severity: warning
  summary: The program chosen as Clang does not give a Clang version.

unknown-config:
  severity: error
  summary: The tree does not define a chosen config.

unknown-fix:
  severity: error
  summary: A name under `fixes` is not that of a fix.

unknown-gpu:
  severity: error
  summary: A name fits no GPU, or several that differ.

unknown-system-lib:
  severity: error
  summary: The tree cannot take this library from the system.

untested-version:
  severity: note
  summary: The release was not tested with this version of a tool.

wheel-version-needs-build:
  severity: warning
  summary: The tree cannot add a suffix to the wheel's version, so only `tfcfg build` does.
  fix: Build with `tfcfg build`, which gives the finished wheel that version.

# CPU targets

32-bit-system:
  severity: warning
  summary: A target's processor is 64-bit, but its system is not.
  fix: Install a 64-bit system there, or the build will not start.

bad-target-file:
  severity: error
  summary: A file from `tfcfg probe` is damaged.

chips-differ:
  severity: error
  summary: Chips with one name lack features that others of them have.

compiler-lacks-architecture:
  severity: error
  summary: The compiler cannot build for the target's architecture.

cores-differ:
  severity: note
  summary: Only some of a target's cores have a feature.

dump-cut-short:
  severity: error
  summary: A dump's list of features is, or may be, incomplete.

feature-not-shared:
  severity: note
  summary: A feature is left out because some target lacks it.

feature-overstated:
  severity: note
  summary: A dump lists a feature that its model is known to lack.

feature-unused:
  severity: note
  summary: The target has a feature that the flags cannot turn on.

generic-tuning:
  severity: note
  summary: The compiler does not know the target's kind of core.

mixed-architectures:
  severity: error
  summary: The targets are not all of one architecture.

newer-target-file:
  severity: error
  summary: A target's file is in a newer format than tfcfg reads.
  fix: Upgrade tfcfg here, or probe the target with this version of it.

no-feature-list:
  severity: error
  summary: A target's file is empty, unrelated or lists no features.

no-safe-flags:
  severity: error
  summary: The compiler cannot be held to the target's features.
  fix: Choose GCC 7 or later, or Clang 14 or later, without a wrapper that adds flags.

probe-failed:
  severity: error
  summary: This machine does not say what its CPU has.

unknown-feature:
  severity: warning
  summary: A target's file names a feature that tfcfg does not know.

unknown-target:
  severity: error
  summary: A target is no file and no known name.

unsupported-architecture:
  severity: error
  summary: tfcfg has no flags for a target's architecture.

unusable-compiler:
  severity: error
  summary: The compiler for CPU flags is missing or not GCC or Clang.

# Bazel's rc files

bad-bazel-command:
  severity: error
  summary: A Bazel command line does not name one of its commands.

bad-flag:
  severity: error
  summary: An option cannot be written to an rc file.

opt-config-left-out:
  severity: warning
  summary: The command lacks --config=opt, and so drops the flags that were chosen for the target.
  fix: Add --config=opt. `-c opt` is another option, and does not turn that config on.

rc-bad-import:
  severity: error
  summary: An rc file's import is malformed or cannot be read.
  fix: >-
    Create it, or use `try-import`. Only a path that starts with %workspace%/ is relative to the
    workspace; others are relative to the current directory.

rc-byte-order-mark:
  severity: warning
  summary: A byte-order mark spoils an rc file's first line.
  fix: Save the file as UTF-8 without a byte-order mark.

rc-config-cycle:
  severity: error
  summary: A config expands to itself.
  fix: Remove one of these --config options.

rc-deprecated-flag:
  severity: warning
  summary: The Bazel that .bazelversion names deprecates a flag.

rc-ignored-lines:
  severity: warning
  summary: Lines of an rc file have no effect.

rc-import-cycle:
  severity: error
  summary: An rc file imports itself.
  fix: Remove one of these imports.

rc-misplaced-option:
  severity: error
  summary: A Bazel option stands where Bazel refuses it.

rc-missing-value:
  severity: error
  summary: A Bazel option lacks its value.
  fix: >-
    Add one. Bazel drops an empty word (""), so an empty value is written `--name=`.

rc-read-twice:
  severity: warning
  summary: An rc file is read more than once.
  fix: Import it only once.

rc-refused-flag:
  severity: error
  summary: The Bazel that .bazelversion names refuses a flag.

rc-repeated-config:
  severity: note
  summary: A config is expanded more than once.
  fix: Each repeat sets the config's values again, over any that came in between.

rc-rival-compiler-flags:
  severity: note
  summary: The compiler gets two values for one choice, such as -march, and obeys the last.
  fix: Remove one of the two, or put the one that you want last.

rc-stray-word:
  severity: error
  summary: A word is neither an option nor a value.

# The command line

already-there:
  severity: error
  summary: >-
    `init` would overwrite a settings file.
  fix: Pass --force to replace it, or --stdout to see what would be written.

file-not-read:
  severity: warning
  summary: A tfcfg.yaml lies below the workspace's top folder.

nothing-portable:
  severity: note
  summary: No generated file is the same on every machine.

other-profiles:
  severity: note
  summary: The rc file that is replaced was made with other profiles.

stale-file:
  severity: error
  summary: A generated file differs from what is planned.

stale-macros:
  severity: error
  summary: The vendored macros are not this tfcfg's.

system-error:
  severity: error
  summary: The system refuses a step, such as printing to a full disk.

unknown-code:
  severity: warning
  summary: A name under `accept` is no finding's code.

written-by-script:
  severity: note
  summary: A script wrote the rc file, so `write` cannot check it.
  fix: In that script, `Plan.check()` says whether it is up to date.

# doctor

action-beyond-target:
  severity: warning
  summary: A compile action turns on instructions that the target lacks.

check-skipped:
  severity: note
  summary: >-
    `doctor` left out a check, and says why.

chosen-at-run-time:
  severity: note
  summary: Files that use instructions beyond the target are taken to run only where those exist.

contradictory-options:
  severity: error
  summary: Two choices cannot both hold in one build.

installed-cuda:
  severity: note
  summary: The build uses an installed CUDA, cuDNN or NCCL.

not-the-windows-machine:
  severity: note
  summary: The CMake build's tools are on another machine.
  fix: Run `tfcfg doctor --cmake` on the machine that builds too.

other-compiler-runs:
  severity: error
  summary: Bazel runs another compiler than the plan expects.
  fix: >-
    Look for a toolchain that the workspace registers, for $CC in the shell, and for options in
    other rc files, which `tfcfg explain` lists.

rehearsal-failed:
  severity: error
  summary: A real compile command fails on a tiny source file.
  fix: >-
    `tfcfg explain` shows where each option comes from. If the real files do compile, pass `--skip
    deep` to `tfcfg build`.

stale-configuration:
  severity: warning
  summary: The generated files are not those of this plan.
  fix: Run `tfcfg write` with the same options.

tools-get-target-flags:
  severity: warning
  summary: Programs that run during the build are compiled with the target's processor flags.
  fix: >-
    They run on this machine and not on the target. Give such flags with --copt, and not in a
    toolchain, a rule's `copts` or --host_copt.

# build

fewer-jobs:
  severity: note
  summary: The build ran out of memory, and carried on with half the jobs.

full-rebuild:
  severity: note
  summary: A setting that is part of every compile action has changed since the last build.
  fix: If you did not mean that, stop the build and change it back. `cache.disk` keeps the objects of both.

needs-write:
  severity: error
  summary: A matrix or --fetch needs files that only `write` makes.
  fix: >-
    First run `tfcfg write` with these settings, or build each variant by itself. If the macros are
    a copy from an earlier tfcfg, renew it with `tfcfg vendor`.

record-kept:
  severity: note
  summary: A record that is damaged, or newer than tfcfg, is left as it is.
  fix: Upgrade tfcfg, or repair or remove the file.

result-kept:
  severity: note
  summary: A different file had a result's name, and both are kept.

result-missing:
  severity: error
  summary: The build succeeded, but a file that it made is not there.

snapshot-version:
  severity: note
  summary: The wheel's version will count as older than its release.

# verify

as-asked:
  severity: note
  summary: No fact of the build differs from the settings.

damaged-build:
  severity: error
  summary: A wheel or library is truncated or corrupt.
  fix: Download or copy it again, and compare its checksum with the original's.

features-unused:
  severity: warning
  summary: The build uses less of the CPU than every target has.

imports-no-build:
  severity: error
  summary: The interpreter would find no working TensorFlow.

imports-other-build:
  severity: error
  summary: The interpreter would import another build.

imports-this-build:
  severity: note
  summary: The interpreter would import this build.

more-than-asked:
  severity: warning
  summary: The build has something that the settings do not name.

needs-older-packages:
  severity: note
  summary: The wheel needs older packages than pip would choose.

no-conflict-found:
  severity: note
  summary: Nothing was found that would stop the build on a target.

not-as-asked:
  severity: error
  summary: A fact of the build differs from what the settings ask for.

not-confirmed:
  severity: warning
  summary: A setting cannot be compared, because a fact is unknown.

not-run:
  severity: warning
  summary: This machine cannot try the build, or not fully.

not-tensorflow:
  severity: error
  summary: The input is neither a built TensorFlow nor a wheel of custom ops.
  fix: >-
    Give a TensorFlow wheel, the installed package's folder, a folder or archive with lib/ and
    include/, or one library.

op-for-other-release:
  severity: error
  summary: A wheel's ops were built against another TensorFlow than it requires, or than is installed.

op-release-unknown:
  severity: warning
  summary: A wheel's ops do not tell which TensorFlow they were built against.
  fix: Add --run to see whether they load. Ops that tfcfg's macros build record their release.

op-requirement-fits:
  severity: note
  summary: A wheel requires the TensorFlow that its ops were built against.

op-requirement-loose:
  severity: warning
  summary: A wheel allows releases of TensorFlow that may not load its ops.

other-patch-release:
  severity: warning
  summary: The build is another patch of the expected series.

ran:
  severity: note
  summary: The build ran a small computation, and gave the right answer.

run-failed:
  severity: error
  summary: The build cannot be installed or linked, or does not compute.

target-older-driver:
  severity: error
  summary: The build needs a newer driver than a target has.
  fix: Upgrade the driver there, or build with an older CUDA.

target-only-ptx:
  severity: warning
  summary: For a target's GPU the build has PTX but no machine code.

target-other-architecture:
  severity: error
  summary: The build is not for a target's architecture.

# diagnose

# recommend

bad-wish:
  severity: error
  summary: An option of `recommend` cannot be read.

beyond-the-data:
  severity: error
  summary: tfcfg knows no release that meets one of the wishes.

driver-too-old:
  severity: warning
  summary: The machine's NVIDIA driver is too old for that CUDA.
  fix: Upgrade the driver, or choose an older TensorFlow with --release.

wishes-clash:
  severity: error
  summary: No one release meets all of the wishes.

# init

left-out:
  severity: warning
  summary: >-
    `init` cannot put a value or a line in the file.

path-anchored:
  severity: note
  summary: A relative path now starts from the settings file's folder.

rc-adopted:
  severity: note
  summary: >-
    `init` took its settings from an rc file.

rc-differs:
  severity: warning
  summary: An option of the adopted rc file will no longer count.
  fix: Compare `tfcfg explain` before and after `tfcfg write`.

rc-still-read:
  severity: warning
  summary: Bazel goes on reading the rc file that `init` adopted.
  fix: >-
    After `tfcfg write`, remove them here. Keep the imports: they were not taken.

# cmake

bad-windows-path:
  severity: error
  summary: A path would not reach CMake on Windows unchanged.

cmake-cannot-build:
  severity: error
  summary: This release's CMake build cannot do what is asked.

cmake-route-untested:
  severity: warning
  summary: The release is newer than the last CMake builds.
  fix: >-
    Later releases build on Windows with Bazel: use `tfcfg write`.

mkl-may-be-slower:
  severity: note
  summary: MKL does not always make the Windows build faster.
  fix: It is worth timing your own model both ways.

no-cmake-build:
  severity: error
  summary: The tree has no Windows CMake build.

variable-in-path:
  severity: warning
  summary: A path holds a %NAME%, which is taken literally.
  fix: Write its value there, unless the folder really has that name.

# vendor

bad-vendor-folder:
  severity: error
  summary: Bazel cannot load macros from the folder.

bad-vendor-record:
  severity: error
  summary: The record of vendored macros is damaged, or is newer.

vendor-outside-workspace:
  severity: warning
  summary: No Bazel workspace encloses the macros.

vendor-splits-package:
  severity: warning
  summary: The macros' BUILD file takes in other files.
  fix: >-
    If a BUILD file above uses files from here, move the macros and the new BUILD file to a folder
    of their own.

vendored-file-changed:
  severity: error
  summary: >-
    `vendor` would overwrite a file that is not its own.
  fix: Move what you want to keep elsewhere, then pass --force to overwrite it.
