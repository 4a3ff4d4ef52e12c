# A distribution's recipe for TensorFlow 2.15 and 2.22. In a checkout of either:
#
#   PREFIX=/opt/tf tfcfg write --isolated --strict --file .../tfcfg.yaml --profile cpu
#
# The other profiles are cuda and rocm. Without $PREFIX, everything comes from /usr.
version: 1

python:
  path: ${PREFIX:-/usr}/bin/python3
compiler:
  path: ${env:CC:-gcc}
cpu:
  opt_flags: [-O2, -fstack-protector-strong]
jobs: ${env:CPU_COUNT:-auto}

system_libs: [boringssl, curl, zlib]
system_paths:
  prefix: ${PREFIX:-/usr}  # The compiler, the linker and the build's own tools all search it.
linkopts:
  - -Wl,-rpath,$ORIGIN/../lib  # Outside a path, a plain $ is text.
defines:
  with_numa_support: "true"
bazel:
  startup: [--host_jvm_args=-Xmx4g]

configs: [nogcp]
accept:
  - bazel-not-installed  # The recipe puts Bazel on PATH only for the build step.

releases:
  "<=2.17":
    configs+: [noaws, nohdfs]
    system_paths:
      lib: ${PREFIX:-/usr}/lib
      include: ${PREFIX:-/usr}/include

profiles:
  cpu:
    configs+: [nonccl]
    wheel_name: tensorflow_cpu

  cuda:
    cuda:
      enabled: true
      clang: false
      capabilities: [sm_75, sm_80, sm_86, compute_90]
    releases:
      "<=2.17":  # These build against an installed CUDA.
        cuda:
          search_paths:
            - ${CUDA_HOME:-/usr/local/cuda}
            - ${PREFIX:-/usr}
      ">=2.18":  # These download it.
        cuda: {version: 12.9.1, cudnn_version: 9.8.0}

  rocm:
    wheel_name: tensorflow_rocm
    rocm:
      enabled: true
      path: ${ROCM_PATH:-/opt/rocm}
      targets: [gfx90a, gfx1100]
    releases:
      ">=2.22":  # This tree's ROCm toolchain always uses Clang.
        compiler: {path: clang}
