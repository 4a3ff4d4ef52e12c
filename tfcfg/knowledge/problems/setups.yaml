# Toolchains, libraries and versions that do not fit the build

- code: toolchain-not-here
  summary: A toolchain names paths that this machine lacks.
  source: remote_config/configs.bzl and the other files of tensorflow/tools/toolchains
  check: doctor.toolchain
  cure:
    advice:
      - TensorFlow's own toolchains describe its build containers. Build in one of those, or select
        another toolchain.

- code: no-wheel-for-platform
  summary: The release cannot make a wheel for this platform.
  headline: "this release has no wheel for {platform}: its {attribute} knows only {known}"
  source: the wheel's rule in tensorflow/tools/pip_package/BUILD
  check: doctor.toolchain
  cure:
    settings: {products: [lite]}
    advice:
      - Build TensorFlow Lite or the C library instead, or add a branch to that select.

- code: system-lib-missing
  summary: A header, library or program of `system_libs` is missing.
  headline: "{library} is to come from the system, but the build will not find {parts}"
  source: the BUILD files in third_party/systemlibs
  check: doctor.system_libs
  cure:
    advice:
      - Install its development package, or leave it out of `system_libs`.
      - For a copy in another folder, name that in `system_paths.prefix`.

- code: other-cuda-installed
  summary: The installed CUDA is not the version in the options.
  headline: "{folder} has CUDA {installed}, but the options say {stated}"
  source: cuda_configure.bzl of 2.19 and of rules_ml_toolchain
  check: doctor.cuda
  cure:
    advice:
      - The rules choose nvcc's options, the PTX version and the download of cuDNN by the options,
        so set `cuda.version` to what is installed.

- code: tree-fails-with-cuda
  summary: A file of the tree is known to break this CUDA build.
  headline: in {release}, USE_PYWRAP_RULES with CUDA fails the tree's own check of the wheel's
    dependencies
  source: tensorflow/tensorflow#96445
  check: doctor.cuda
  cure:
    advice:
      - Remove that variable, or use TensorFlow 2.20 or later.

- code: cudnn-does-not-fit
  summary: This cuDNN is not made for this CUDA, or for a GPU.
  source:
    - NVIDIA's packages nvidia-cudnn-cu11, -cu12 and -cu13
    - the support matrices of cuDNN, and immich-app/immich#23110
  check: knowledge.cuda_solver
  cure:
    advice:
      - The versions of cuDNN for that CUDA are {cudnns_for_cuda}.
      - The build would succeed, but convolutions would {outcome} there.
      - The versions of cuDNN for that GPU are {cudnns_for_gpu}.

- code: unknown-to-cuda-rules
  summary: The tree's CUDA rules refuse a Clang or a toolkit that they have no entry for.
  source: cuda_redist_versions.bzl of google-ml-infra/rules_ml_toolchain
  check: knowledge.cuda_solver
  cure:
    advice:
      - text: Name one of those, or a GCC, in `compiler.path`.
        unless: cudas
      - They take {cudas}.
