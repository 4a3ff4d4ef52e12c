# The C++ toolchains that TensorFlow's trees select, and the processors that they build for.

# Patterns for the values of --cpu and --platforms, by architecture. The first match counts.
architecture_patterns:
  x86_64: x86_64|x64|amd64|^k8$|^darwin$
  aarch64: aarch64|arm64
  armv7l: armhf|armeabi|armv7|^arm$
  ppc64le: ppc
  s390x: s390x
  i686: (?<![a-z0-9])(x86|i386|piii)$

# The same, for the systems that only build for themselves.
system_patterns:
  macos: darwin|(?<![a-z])ios
  windows: windows

# How `@platforms//cpu` names each architecture.
platform_cpus:
  x86_64: [x86_64]
  aarch64: [aarch64, arm64]
  armv7l: [arm, armv7, aarch32]
  ppc64le: [ppc, ppc64le]
  s390x: [s390x]
  i686: [x86_32, i386]

# The toolchains that describe TensorFlow's build containers, by a pattern for --crosstool_top, with
# the folder of the container that they compile against. From `remote_config/configs.bzl` and
# `cpus/aarch64/aarch64_compiler_configure.bzl` under tensorflow/tools/toolchains.
container_folders:
  "@sigbuild-|@ubuntu.*-gcc9_manylinux": /dt9
  "@ubuntu.*-gcc7_manylinux": /dt7
  "@ml2014_": /dt10

# Flags that only the compilers for some architectures know, from the manuals of GCC and Clang.
architecture_flags:
  "-m(avx|s?sse|fma$|f16c|bmi|amx).*|-march=x86-64.*": [x86_64, i686]
  "-march=armv[89].*|-mcpu=(cortex|neoverse)-.*": [aarch64, armv7l]
  "-m(fpu|float-abi)=.*|-march=armv[67].*": [armv7l]

# The least that a result of the `elinux` toolchains needs, by the version of their GCC. From
# TensorFlow Lite's guide to building for Arm, and for GCC 11 from tensorflow#59631.
embedded_glibc:
  8: 2.28
  11 and later: 2.33

# Each of these gave a new version to a function that TensorFlow cannot do without, so that code
# built against it does not load on any before it. `objdump -T` on glibc shows them.
glibc_barriers:
  2.27: expf
  2.29: exp
  2.33: stat
  2.34: pthread_create
