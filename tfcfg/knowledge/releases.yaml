# yaml-language-server: $schema=releases.schema.json
#
# One block for each release of TensorFlow, the newest first. To add a release, copy the first block
# and correct it. releases.schema.json says what each key means.
#
# The sources:
# - `tested` restates the "Tested build configurations" of tensorflow/docs, by the TensorFlow Authors
#   (site/en/install/source.md and source_windows.md, commit 7c365021). Each release's CPU and GPU
#   rows are joined, and two Bazel versions that their own release refuses are left out.
# - `wheels` comes from the names of the published files. Where `measured` is true, the CUDA, cuDNN
#   and GPU code are what `tfcfg verify` found in one of them.
# - `pins` comes from installing wheels with today's packages; docs/tested.md lists those runs.
# - `abseil` is the inline namespace in absl/base/options.h: in the published wheels from 2.16, and
#   before that at the commit that the release's tag pins.
# - The rest comes from the tree that the block's `source` names: its .bazelversion, .bazelrc,
#   WORKSPACE and configure.py, and stream_executor's list of AMD's GPUs.

- release: "2.22"
  source: a development snapshot of 2026-01-16; for the default cuDNN, the wheel of 2.22.1
  abseil: "20260526"
  bazel: 7.7.0
  preferred_llvm: [18, 17, 16]
  hermetic_toolchain: {clang: 18.1.8, glibc: "2.27", architectures: [x86_64, aarch64]}
  hermetic_cuda:
    default: {cuda: 12.5.1, cudnn: 9.10.2}
    rules: adf936c
  rocm: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1103 gfx1150 gfx1151
    gfx1200 gfx1201
  wheels:
    - version: 2.22.1
      python: 3.10-3.14
      platforms:
        linux-aarch64: {glibc: "2.27", measured: true}
        linux-x86_64: {glibc: "2.27", measured: true, cuda: 12.5.1, cudnn: 9.10.2,
          sass: [60, 70, 80, 89, 90], ptx: [90]}
        macos-aarch64: {}
        windows-x86_64: {}

- release: "2.21"
  source: a development snapshot of 2025-08-09; for `rocm`, the headers in the wheel of 2.21.0
  abseil: "20250814"
  preferred_llvm: [18, 17, 16]
  tested:
    linux: {python: 3.10-3.13, compiler: Clang 18.1.8, bazel: 7.4.1, cuda: "12.5", cudnn: "9.3"}
    windows: {python: 3.10-3.13, compiler: Clang 18.1.4, bazel: 7.4.1}
  hermetic_toolchain: {clang: 18.1.8, glibc: "2.27", architectures: [x86_64]}
  hermetic_cuda:
    default: {cuda: 12.5.1, cudnn: 9.3.0}
    rules: 09961bd
  rocm: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1103 gfx1150 gfx1151
    gfx1200 gfx1201
  wheels:
    - version: 2.21.0
      python: 3.10-3.13
      platforms:
        linux-aarch64: {glibc: "2.27"}
        linux-x86_64: {glibc: "2.27", measured: true, cuda: 12.5.1, cudnn: 9.3.0,
          sass: [60, 70, 80, 89, 90], ptx: [90]}
        macos-aarch64: {}
        windows-x86_64: {}

- release: "2.20"
  source: a development snapshot of 2025-03-03; for `rocm`, the headers in the wheel of 2.20.0
  abseil: "20250127"
  preferred_llvm: [18, 17, 16]
  tested:
    linux: {python: 3.9-3.13, compiler: Clang 18.1.8, bazel: 7.4.1, cuda: "12.5", cudnn: "9.3"}
    windows: {python: 3.9-3.13, compiler: Clang 18.1.4, bazel: 7.4.1}
  hermetic_cuda:
    default: {cuda: 12.5.1, cudnn: 9.3.0}
    cuda: 12.3.2 12.4.1 12.5.1 12.6.3 12.8.0
    cudnn: 9.1.1 9.2.1 9.3.0 9.4.0 9.5.1 9.6.0 9.7.0
  rocm: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1200 gfx1201
  wheels:
    - version: 2.20.0
      python: 3.9-3.13
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: 12.5.1, cudnn: 9.3.0,
          sass: [60, 70, 80, 89, 90], ptx: [90]}
        macos-aarch64: {}
        windows-x86_64: {}

- release: "2.19"
  source: a development snapshot of 2025-02-02
  abseil: "20230802"
  preferred_llvm: [18, 17, 16]
  tested:
    linux: {python: 3.9-3.12, compiler: Clang 18.1.8, bazel: 6.5.0, cuda: "12.5", cudnn: "9.3"}
    windows: {python: 3.9-3.12, compiler: Clang 18.1.4, bazel: 6.5.0}
  hermetic_cuda:
    default: {cuda: 12.5.1, cudnn: 9.3.0}
    cuda: 12.3.2 12.4.1 12.5.1 12.6.3 12.8.0
    cudnn: 9.1.1 9.2.1 9.3.0 9.4.0 9.5.1 9.6.0 9.7.0
  rocm: gfx900 gfx906 gfx908 gfx90a gfx940 gfx941 gfx942 gfx1030 gfx1100 gfx1200 gfx1201
  wheels:
    - version: 2.19.1
      python: 3.9-3.12
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: 12.5.1, cudnn: 9.3.0,
          sass: [60, 70, 80, 89, 90], ptx: [90]}
        macos-aarch64: {}
        windows-x86_64: {}

- release: "2.18"
  source: no tree, so it follows 2.19; for `rocm`, 2.17
  abseil: "20230802"
  preferred_llvm: [18, 17, 16]
  tested:
    linux: {python: 3.9-3.12, compiler: Clang 17.0.6, bazel: 6.5.0, cuda: "12.5", cudnn: "9.3"}
    windows: {python: 3.9-3.12, compiler: Clang 17.0.6, bazel: 6.5.0}
  hermetic_cuda:
    default: {cuda: 12.5.1, cudnn: 9.3.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx940 gfx941 gfx942 gfx1030 gfx1100
  wheels:
    - version: 2.18.1
      python: 3.9-3.12
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: 12.5.1, cudnn: 9.3.0,
          sass: [60, 70, 80, 89, 90], ptx: [90]}
        macos-aarch64: {}
        windows-x86_64: {}

- release: "2.17"
  source: a development snapshot of 2024-05-17
  abseil: "20230802"
  preferred_llvm: [17, 16]
  tested:
    linux: {python: 3.9-3.12, compiler: Clang 17.0.6, bazel: 6.5.0, cuda: "12.3", cudnn: "8.9"}
    windows: {python: 3.9-3.12, compiler: Clang 17.0.6, bazel: 6.5.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx940 gfx941 gfx942 gfx1030 gfx1100
  wheels:
    - version: 2.17.1
      python: 3.9-3.12
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: "12.3", cudnn: 8.9.7,
          sass: [60, 70, 80, 89, 90], ptx: [90]}
        macos-aarch64: {}
        windows-x86_64: {}

- release: "2.16"
  source: a development snapshot of 2024-02-07
  abseil: "20230802"
  preferred_llvm: [17, 16]
  tested:
    linux: {python: 3.9-3.12, compiler: Clang 17.0.6, bazel: 6.5.0, cuda: "12.3", cudnn: "8.9"}
    macos: {python: 3.9-3.12, compiler: Xcode, bazel: 6.5.0}
    windows: {python: 3.9-3.12, compiler: Clang 17.0.6, bazel: 6.5.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx940 gfx941 gfx942 gfx1030 gfx1100
  wheels:
    - version: 2.16.2
      python: 3.9-3.12
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: "12.3", cudnn: 8.9.7,
          sass: [50, 60, 70, 80, 90], ptx: [90]}
        macos-aarch64: {}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.15"
  source: the release's tag
  abseil: "20230125"
  preferred_llvm: [17, 16]
  tested:
    linux: {python: 3.9-3.11, compiler: Clang 16.0.0, bazel: 6.1.0, cuda: "12.2", cudnn: "8.9"}
    macos: {python: 3.9-3.11, compiler: Xcode, bazel: 6.1.0}
    windows: {python: 3.9-3.11, compiler: MSVC 2019, bazel: 6.1.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx1030
  wheels:
    - version: 2.15.1
      python: 3.9-3.11
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: "12.2", cudnn: 8.9.4,
          sass: [50, 60, 70, 75, 80], ptx: [80]}
        macos-aarch64: {}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.14"
  source: the release's tag
  abseil: "20230125"
  preferred_llvm: [16]
  tested:
    linux: {python: 3.9-3.11, compiler: Clang 16.0.0, bazel: 6.1.0, cuda: "11.8", cudnn: "8.7"}
    macos: {python: 3.9-3.11, compiler: Xcode, bazel: 6.1.0}
    windows: {python: 3.9-3.11, compiler: MSVC 2019, bazel: 6.1.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx1030
  pins: [numpy<2]
  wheels:
    - version: 2.14.1
      python: 3.9-3.11
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17"}
        macos-aarch64: {}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.13"
  source: the release's tag
  abseil: "20230125"
  tested:
    linux: {python: 3.8-3.11, compiler: Clang 16.0.0, bazel: 5.3.0, cuda: "11.8", cudnn: "8.6"}
    macos: {python: 3.8-3.11, compiler: Xcode, bazel: 5.3.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx1030
  wheels:
    - version: 2.13.1
      python: 3.8-3.11
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: "11.8", cudnn: "8",
          sass: [35, 50, 60, 70, 75, 80], ptx: [80]}
        macos-aarch64: {}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.12"
  source: the release's tag
  abseil: "20220623"
  tested:
    linux: {python: 3.8-3.11, compiler: GCC 9.3.1, bazel: 5.3.0, cuda: "11.8", cudnn: "8.6"}
    macos: {python: 3.8-3.11, compiler: Xcode, bazel: 5.3.0}
    windows: {python: 3.8-3.11, compiler: MSVC 2019, bazel: 5.3.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx1030
  wheels:
    - version: 2.12.1
      python: 3.8-3.11
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.11"
  source: the release's tag
  abseil: "20220623"
  tested:
    linux: {python: 3.7-3.10, compiler: GCC 9.3.1, bazel: 5.3.0, cuda: "11.2", cudnn: "8.1"}
    macos: {python: 3.7-3.10, compiler: Xcode, bazel: 5.3.0}
    windows: {python: 3.7-3.10, compiler: MSVC 2019, bazel: 5.3.0}
  rocm: gfx900 gfx906 gfx908 gfx90a gfx1030
  pins: [numpy<2]
  wheels:
    - version: 2.11.1
      python: 3.8-3.10
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.11.0
      python: 3.7-3.10
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.10"
  source: the release's tag
  abseil: "20220623"
  tested:
    linux: {python: 3.7-3.10, compiler: GCC 9.3.1, bazel: 5.1.1, cuda: "11.2", cudnn: "8.1"}
    macos: {python: 3.7-3.10, compiler: Xcode, bazel: 5.1.1}
    windows: {python: 3.7-3.10, compiler: MSVC 2019, bazel: 5.1.1, cuda: "11.2", cudnn: "8.1"}
  pins: [numpy<2]
  wheels:
    - version: 2.10.1
      python: 3.7-3.10
      platforms:
        linux-aarch64: {glibc: "2.17"}
        linux-x86_64: {glibc: "2.17", measured: true, cuda: "11.2", cudnn: "8",
          sass: [35, 50, 60, 70, 75, 80], ptx: [80]}
        macos-x86_64: {}
        windows-x86_64: {measured: true, cuda: "11.2", cudnn: "8",
          sass: [35, 50, 60, 70, 75, 80], ptx: [80]}

- release: "2.9"
  source: the release's tag
  abseil: "20211102"
  tested:
    linux: {python: 3.7-3.10, compiler: GCC 9.3.1, bazel: 5.0.0, cuda: "11.2", cudnn: "8.1"}
    macos: {python: 3.7-3.10, compiler: Xcode, bazel: 5.0.0}
    windows: {python: 3.7-3.10, compiler: MSVC 2019, bazel: 5.0.0, cuda: "11.2", cudnn: "8.1"}
  pins: [protobuf<3.21, numpy<2]
  wheels:
    - version: 2.9.3
      python: 3.7-3.10
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.8"
  source: the release's tag
  abseil: "20210324"
  tested:
    linux: {python: 3.7-3.10, compiler: GCC 7.3.1, bazel: 4.2.1, cuda: "11.2", cudnn: "8.1"}
    macos: {python: 3.7-3.10, compiler: Xcode, bazel: 4.2.1}
    windows: {python: 3.7-3.10, compiler: MSVC 2019, bazel: 4.2.1, cuda: "11.2", cudnn: "8.1"}
  pins: [protobuf<3.21, numpy<2]
  wheels:
    - version: 2.8.4
      python: 3.7-3.10
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.7"
  source: the release's tag
  abseil: "20210324"
  tested:
    linux: {python: 3.7-3.9, compiler: GCC 7.3.1, bazel: 3.7.2, cuda: "11.2", cudnn: "8.1"}
    macos: {python: 3.7-3.9, compiler: Xcode, bazel: 3.7.2}
    windows: {python: 3.7-3.9, compiler: MSVC 2019, bazel: 3.7.2, cuda: "11.2", cudnn: "8.1"}
  pins: [protobuf<3.21, numpy<2]
  wheels:
    - version: 2.7.4
      python: 3.7-3.9
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.6"
  source: the release's tag
  abseil: "20210324"
  tested:
    linux: {python: 3.6-3.9, compiler: GCC 7.3.1, bazel: 3.7.2, cuda: "11.2", cudnn: "8.1"}
    macos: {python: 3.6-3.9, compiler: Xcode, bazel: 3.7.2}
    windows: {python: 3.6-3.9, compiler: MSVC 2019, bazel: 3.7.2, cuda: "11.2", cudnn: "8.1"}
  pins: [protobuf<3.21, keras<2.7]
  wheels:
    - version: 2.6.5
      python: 3.7-3.9
      platforms:
        linux-x86_64: {glibc: "2.12", measured: true, cuda: "11.2", cudnn: "8",
          sass: [35, 50, 60, 70, 75, 80], ptx: [80]}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.6.2
      python: 3.6-3.9
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.5"
  source: the release's tag
  abseil: "20200923"
  tested:
    linux: {python: 3.6-3.9, compiler: GCC 7.3.1, bazel: 3.7.2, cuda: "11.2", cudnn: "8.1"}
    macos: {python: 3.6-3.9, compiler: Xcode, bazel: 3.7.2}
    windows: {python: 3.6-3.9, compiler: MSVC 2019, bazel: 3.7.2, cuda: "11.2", cudnn: "8.1"}
  pins: [protobuf<3.21]
  wheels:
    - version: 2.5.3
      python: 3.7-3.9
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.5.2
      python: 3.6-3.9
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.4"
  source: the release's tag
  tested:
    linux: {python: 3.6-3.8, compiler: GCC 7.3.1, bazel: 3.1.0, cuda: "11.0", cudnn: "8.0"}
    macos: {python: 3.6-3.8, compiler: Xcode, bazel: 3.1.0}
    windows: {python: 3.6-3.8, compiler: MSVC 2019, bazel: 3.1.0, cuda: "11.0", cudnn: "8.0"}
  pins: [protobuf<3.21]
  wheels:
    - version: 2.4.4
      python: 3.6-3.8
      platforms:
        linux-x86_64: {glibc: "2.12", measured: true, cuda: "11.0", cudnn: "8",
          sass: [35, 50, 60, 70, 75, 80], ptx: [80]}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.3"
  source: the release's tag
  tested:
    linux: {python: 3.5-3.8, compiler: GCC 7.3.1, bazel: 3.1.0, cuda: "10.1", cudnn: "7.6"}
    macos: {python: 3.5-3.8, compiler: Xcode, bazel: 3.1.0}
    windows: {python: 3.5-3.8, compiler: MSVC 2019, bazel: 3.1.0, cuda: "10.1", cudnn: "7.6"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 2.3.4
      python: 3.6-3.8
      platforms:
        linux-x86_64: {glibc: "2.12", measured: true, cuda: "10.1", cudnn: "7",
          sass: [35, 37, 52, 60, 61, 70], ptx: [70]}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.3.1
      python: 3.5-3.8
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.2"
  source: the release's tag
  tested:
    linux: {python: 3.5-3.8, compiler: GCC 7.3.1, bazel: 2.0.0, cuda: "10.1", cudnn: "7.6"}
    macos: {python: 3.5-3.8, compiler: Xcode, bazel: 2.0.0}
    windows: {python: 3.5-3.8, compiler: MSVC 2019, bazel: 2.0.0, cuda: "10.1", cudnn: "7.6"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 2.2.3
      python: 3.6-3.8
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.2.1
      python: 3.5-3.8
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}

- release: "2.1"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.5-3.7, compiler: GCC 7.3.1, bazel: 0.27.1, cuda: "10.1", cudnn: "7.6"}
    macos: {python: 2.7 3.5-3.7, compiler: Xcode, bazel: 0.27.1}
    windows: {python: 3.5-3.7, compiler: MSVC 2019, bazel: 0.27.1-0.29.1, cuda: "10.1", cudnn: "7.6"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 2.1.4
      python: 3.6-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.1.2
      python: 3.5-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.1.0
      python: 2.7 3.5-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}

- release: "2.0"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.3-3.7, compiler: GCC 7.3.1, bazel: 0.26.1, cuda: "10.0", cudnn: "7.4"}
    macos: {python: 2.7 3.3-3.7, compiler: Xcode, bazel: 0.26.1}
    windows: {python: 3.5-3.7, compiler: MSVC 2017, bazel: 0.26.1, cuda: "10.0", cudnn: "7.4"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 2.0.4
      python: 3.6-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.0.3
      python: 3.5-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 2.0.0
      python: 2.7 3.5-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}

- release: "1.15"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.3-3.7, compiler: GCC 7.3.1, bazel: 0.26.1, cuda: "10.0", cudnn: "7.4"}
    macos: {python: 2.7 3.3-3.7, compiler: Xcode, bazel: 0.26.1}
    windows: {python: 3.5-3.7, compiler: MSVC 2017, bazel: 0.26.1, cuda: "10.0", cudnn: "7.4"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 1.15.5
      python: 3.6-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 1.15.4
      python: 3.5-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
        windows-x86_64: {}
    - version: 1.15.0
      python: 2.7 3.5-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}

- release: "1.14"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.3-3.7, compiler: GCC 4.8, bazel: 0.24.1, cuda: "10.0", cudnn: "7.4"}
    macos: {python: 2.7 3.3-3.7, compiler: Xcode, bazel: 0.24.1}
    windows: {python: 3.5-3.7, compiler: MSVC 2017, bazel: 0.24.1-0.25.2, cuda: "10.0", cudnn: "7.4"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 1.14.0
      python: 2.7 3.3-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
    - version: 1.14.0
      python: 3.5-3.7
      platforms:
        windows-x86_64: {}

- release: "1.13"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.3-3.7, compiler: GCC 4.8, bazel: 0.19.2, cuda: "10.0", cudnn: "7.4"}
    macos: {python: 2.7 3.3-3.7, compiler: Xcode, bazel: 0.19.2}
    windows: {python: 3.5-3.7, compiler: MSVC 2015, bazel: 0.19.0-0.21.0, cuda: "10.0", cudnn: "7.4"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 1.13.2
      python: 2.7 3.3-3.7
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
    - version: 1.13.2
      python: 3.5-3.7
      platforms:
        windows-x86_64: {}

- release: "1.12"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.15.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.15.0}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, bazel: 0.15.0, cuda: "9.0", cudnn: "7.2"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 1.12.3
      python: 2.7 3.3-3.6
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
    - version: 1.12.3
      python: 3.5-3.6
      platforms:
        windows-x86_64: {}

- release: "1.11"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.15.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.15.0}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, bazel: 0.15.0, cuda: "9.0", cudnn: "7"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 1.11.0
      python: 2.7 3.3-3.6
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
    - version: 1.11.0
      python: 3.5-3.6
      platforms:
        windows-x86_64: {}

- release: "1.10"
  source: the release's tag
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.15.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.15.0}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "9.0", cudnn: "7"}
  pins: [protobuf<3.21, numpy<1.20]
  wheels:
    - version: 1.10.1
      python: 2.7 3.3-3.6
      platforms:
        linux-x86_64: {glibc: "2.17"}
        macos-x86_64: {}
    - version: 1.10.0
      python: 3.5-3.6
      platforms:
        windows-x86_64: {}

- release: "1.9"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.11.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.11.0}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "9.0", cudnn: "7"}

- release: "1.8"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.10.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.10.1}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "9.0", cudnn: "7"}

- release: "1.7"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.10.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.10.1}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "9.0", cudnn: "7"}

- release: "1.6"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.9.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.8.1}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "9.0", cudnn: "7"}

- release: "1.5"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.8.0, cuda: "9.0", cudnn: "7"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.8.1}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "9.0", cudnn: "7"}

- release: "1.4"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.5.4, cuda: "8.0", cudnn: "6"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.5.4}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "8.0", cudnn: "6"}

- release: "1.3"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.4.5, cuda: "8.0", cudnn: "6"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.4.5}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "8.0", cudnn: "6"}

- release: "1.2"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.4.5, cuda: "8.0", cudnn: "5.1"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.4.5}
    windows: {python: 3.5-3.6, compiler: MSVC 2015, cmake: 3.6.3, cuda: "8.0", cudnn: "5.1"}

- release: "1.1"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.4.2, cuda: "8.0", cudnn: "5.1"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.4.2, cuda: "8.0", cudnn: "5.1"}
    windows: {python: "3.5", compiler: MSVC 2015, cmake: 3.6.3, cuda: "8.0", cudnn: "5.1"}

- release: "1.0"
  source: upstream's table alone
  tested:
    linux: {python: 2.7 3.3-3.6, compiler: GCC 4.8, bazel: 0.4.2, cuda: "8.0", cudnn: "5.1"}
    macos: {python: 2.7 3.3-3.6, compiler: Xcode, bazel: 0.4.2, cuda: "8.0", cudnn: "5.1"}
    windows: {python: "3.5", compiler: MSVC 2015, cmake: 3.6.3, cuda: "8.0", cudnn: "5.1"}
