# Pythons, downloads and configs that a release cannot take.

- code: python-too-new-for-release
  summary: This Python is too new for the release, or for the protobuf that it bundles.
  explanation: Each of Python 3.7, 3.8, 3.10, 3.11 and 3.12 changed or removed something that the
    releases before it use.
  source:
    - Yocto's meta-tensorflow, its patches for Python 3.7, 3.8, 3.10 and 3.11
    - Spack's py-tensorflow
    - the sources and third_party/protobuf/protobuf.patch of each tag from 1.10.0 to 2.13.1
  when:
    product: wheel
    any:
      - tensorflow: "<=1.12"  # Its protobuf takes a string that is now constant.
        python: ">=3.7"
        unless: {file: {path: tensorflow/workspace.bzl, lacks: 'v3\.6\.0\.tar'}}
      - tensorflow: "<=2.0"
        python: ">=3.8"
        unless: {file: {path: tensorflow/python/lib/core/bfloat16.cc, lacks: 'nullptr, +// tp_print'}}
      - tensorflow: "<=2.7"
        python: ">=3.10"
        unless:
          - system_lib: com_google_protobuf
          - file: {path: third_party/protobuf/protobuf.patch, has: MutableSequence}
      - tensorflow: "<=2.11"
        python: ">=3.11"
        unless:
          - system_lib: com_google_protobuf
          - file: {path: third_party/protobuf/protobuf.patch, has: PyFrame}
      - {tensorflow: "<=2.13", python: ">=3.12"}
  cure:
    advice:
      - Name a Python that the release was tested with in `python.path`.
      - Or build a later release. Python 3.7 needs 1.13, 3.8 needs 2.2, 3.10 needs 2.8, 3.11 needs
        2.12, and 3.12 needs 2.16.
  log:
    - pattern: 'cannot convert \W?std::nullptr_t\W? to \W?Py_ssize_t'
      example: "tensorflow/python/lib/core/bfloat16.cc:635:1: error: cannot convert 'std::nullptr_t' to 'Py_ssize_t' {aka 'long int'} in initialization"
    - pattern: module 'collections' has no attribute 'Mutable(?:Sequence|Mapping)'
      example: "AttributeError: module 'collections' has no attribute 'MutableSequence'"
    - pattern: 'pyext/\w+\.cc:.*error: .*incomplete type \W?(?:PyFrameObject|_frame)'
      example: "external/com_google_protobuf/python/google/protobuf/pyext/descriptor.cc:111:12: error: invalid use of incomplete type 'PyFrameObject' {aka 'struct _frame'}"

- code: python-headers-incomplete
  summary: The compiler cannot include Python.h, because it lacks a header which that one includes.
  explanation: Up to Python 3.8, Python.h includes crypt.h. A compiler with a system root of its own,
    such as conda-forge's, does not have it.
  source: seen with conda-forge's GCC 7.5 and Python 3.7, on 1.13.1
  check: doctor.compiler
  cure:
    advice:
      - Install libxcrypt, or your system's libcrypt-dev. If it is in a prefix such as a Conda
        environment, name that in `system_paths.prefix`.
  log:
    - cues: crypt.h
      pattern: 'Python\.h:.*fatal error: \W?crypt\.h'
      example: "python_include/Python.h:44:10: fatal error: crypt.h: No such file or directory"

- code: archive-repacked
  severity: warning
  summary: An archive that this release pins is reported to be no longer served with its checksum.
  explanation: GitHub now packs the same commit into other bytes, and the mirror that the tree names
    has no copy. A build fails in its first minutes, unless Bazel has the old archive in its cache.
  source:
    - Yocto's meta-tensorflow, a patch of 2026 for the LLVM of 2.21.0
    - Spack's llvm-mirror.patch
    - EasyBuild's patch for the ICU of 1.13.1
  when:
    any:
      - tensorflow: "2.21.0"
        any:  # Snapshots have this version too, so a tree that is at hand must pin that archive.
          - file:
              path: third_party/xla/third_party/llvm/workspace.bzl
              has: 3f986184ee126677dbd77edb16d6b82c057ec869fefd7a9871979941e52e837a
              lacks: mirror\.bazel\.build
          - unless: {file: {path: .bazelrc}}
      - tensorflow: ">=1.12,<=1.13"
        file: {path: third_party/icu/workspace.bzl, has: e15ffd846063, lacks: mirror\.tensorflow\.org}
        unless: {system_lib: icu}
    unless: {option: "^--(distdir|repository_cache|override_repository)="}
  cure:
    advice:
      - text: In third_party/xla/third_party/llvm/workspace.bzl, add the same URL under
          https://mirror.bazel.build/ to `urls`. That keeps the checksum. Or set LLVM_SHA256 to
          00b1077e029fa57e6f2d9ac24936a49acf23ebc051b04f487131116258be6248, which is that of the
          archive that GitHub is reported to serve now.
        when: {tensorflow: "2.21"}
      - text: In third_party/icu/workspace.bzl, replace GitHub's URL by the same one under
          http://mirror.tensorflow.org/.
        when: {tensorflow: "<=1.13"}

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
