# How to install a version of Bazel. Its releases are single programs, so no installer is needed.

url: https://github.com/bazelbuild/bazel/releases/download/{version}/bazel-{version}-{platform}

# The published programs, by system and architecture, each with the first version that has it. The
# first that fits is taken. From Bazelisk's platforms/platforms.go and bazelbuild/bazel#13541.
platforms:
  linux x86_64: {linux-x86_64: "0"}
  linux aarch64: {linux-arm64: "3.4"}
  macos x86_64: {darwin-x86_64: "0"}
  macos aarch64: {darwin-arm64: "4.1", darwin-x86_64: "0"}
  windows x86_64: {windows-x86_64.exe: "0"}

# Each version gets a folder of its own, so that no other Bazel is overwritten.
advice:
  curl: |-
    This installs Bazel {version} for you alone, and puts it first on this shell's PATH:
      mkdir -p {folder} && curl -fL -o {folder}/bazel {url} && chmod +x {folder}/bazel && export PATH={folder}:"$PATH"
    The setting bazel.path wins over PATH, in every shell. For it, use {folder}/bazel.
  wget: |-
    This installs Bazel {version} for you alone, and puts it first on this shell's PATH:
      mkdir -p {folder} && wget -O {folder}/bazel {url} && chmod +x {folder}/bazel && export PATH={folder}:"$PATH"
    The setting bazel.path wins over PATH, in every shell. For it, use {folder}/bazel.
  windows: |-
    In PowerShell, this installs Bazel {version} for you alone, and puts it first on that shell's PATH:
      curl.exe -fL --create-dirs -o "$HOME/.local/bazel-{version}/bazel.exe" {url}; $env:Path = "$HOME/.local/bazel-{version};$env:Path"
    The setting bazel.path wins over PATH, in every shell. For it, use {folder}/bazel.exe.
  bazelisk: |-
    This is Bazelisk, which fetches Bazel {version} once this shell has:
      export USE_BAZEL_VERSION={version}
  bazelisk on windows: |-
    This is Bazelisk, which fetches Bazel {version} once PowerShell has:
      $env:USE_BAZEL_VERSION = "{version}"
  unpublished: >-
    tfcfg knows of no published Bazel {version} for this system. Take your distribution's, or build
    it from bazel-{version}-dist.zip, as https://bazel.build/install/compile-source describes.
