# Faults on one kind of processor: AVX-512, Arm, POWER and s390x

- code: eigen-avx512-half
  summary: The bundled Eigen does not compile with the half-precision instructions of AVX-512.
  explanation: Flags such as -march=native on a Sapphire Rapids turn on code in Eigen that lacks some
    conversions, and has others that GCC 13 refuses. The rest of AVX-512 is not affected.
  source:
    - EasyBuild's patches for 2.15.1 and 2.18.1, which cite Eigen's issues 2829 and 2835
    - reproduced with GCC 13 on the pinned Eigen of 2.11 to 2.19
  when:
    any:
      - {tensorflow: ">=2.11,<=2.19", gcc: ">=13", cpu_feature: avx512fp16}
      - {tensorflow: ">=2.15,<=2.18", gcc: "12", cpu_feature: avx512fp16}
      - {tensorflow: ">=2.15,<=2.18", clang: ">=14", cpu_feature: avx512fp16}
    unless: {file: {path: third_party/eigen3/workspace.bzl, has: '(?i)avx512'}}
  cure:
    options: [--cxxopt=-mno-avx512fp16, --host_cxxopt=-mno-avx512fp16]
    advice:
      - Or leave AVX-512 out of `cpu.opt_flags`. The Eigen of release 2.20 has the repairs.
  log:
    - pattern: invalid \W?static_cast\W? from type \W?const Eigen::(?:half\W? to type \W?_Float16|internal::eigen_packet_wrapper<__vector\(4\) long long)
      examples:
        - "external/eigen_archive/Eigen/src/Core/arch/AVX512/PacketMathFP16.h:115:25: error: invalid 'static_cast' from type 'const Eigen::half' to type '_Float16'"
        - "external/eigen_archive/Eigen/src/Core/MathFunctions.h:429:12: error: invalid 'static_cast' from type 'const Eigen::internal::eigen_packet_wrapper<__vector(4) long long int, 1>' to type '__vector(16) float'"

- code: avx512-quantised-results
  severity: warning
  summary: The quantised operations of this release are reported to give wrong values with AVX-512.
  explanation: The fault is in the tree's own fixed-point extension of Eigen. Operations on floats,
    and TensorFlow Lite, do not use it.
  source: [tensorflow/tensorflow#49944, EasyBuild's patches for every release from 2.5.0 to 2.18.1]
  when:
    tensorflow: ">=2.5,<=2.18"
    product: [wheel, c, c++]
    cpu_feature: [avx512dq, avx512bw]
    unless:
      file:
        - {path: third_party/eigen3/unsupported/Eigen/CXX11/FixedPoint, lacks: '(?m)^#if.*_AVX512'}
        - {path: tensorflow/tsl/framework/fixedpoint/FixedPoint.h, lacks: '(?m)^#if.*_AVX512'}
        - {path: third_party/xla/third_party/tsl/tsl/framework/fixedpoint/FixedPoint.h, lacks: '(?m)^#if.*_AVX512'}
        - {path: third_party/xla/xla/tsl/framework/fixedpoint/FixedPoint.h, lacks: '(?m)^#if.*_AVX512'}
  cure:
    advice:
      - If you run quantised graphs, build for x86-64-v3. Or, in the tree's header FixedPoint, change
        the `#if` that asks for AVX-512 to `#if 0`, so that the code for AVX2 is taken.

- code: ruy-needs-avx512-loads
  summary: The ruy library of this release uses AVX-512 intrinsics that this GCC lacks.
  source: [tensorflow/tensorflow#32026, EasyBuild's patch for 2.0.0]
  when:
    tensorflow: "2.0"
    product: [wheel, lite]
    gcc: "<10"
    cpu_feature: avx512bw
    unless: {file: {path: tensorflow/lite/experimental/ruy/platform.h, has: '/\*#if|RUY_DONOTUSEDIRECTLY_AVX512 0\n//'}}
  cure:
    advice:
      - Build for x86-64-v3, or define RUY_DONOTUSEDIRECTLY_AVX512 as 0 in
        tensorflow/lite/experimental/ruy/platform.h.
  log:
    - pattern: 'ruy/.*error: \W?_mm\d*_(?:load|store)u_epi\d+\W? was not declared'
      example: "tensorflow/lite/experimental/ruy/pack_avx512.cc:107:9: error: '_mm256_storeu_epi8' was not declared in this scope"

- code: mcpu-reaches-xnnpack
  severity: warning
  summary: The flag -mcpu=native conflicts with the -march that XNNPACK gives each of its kernels.
  source: [google/XNNPACK#5566, EasyBuild's easyblock for TensorFlow]
  when:
    tensorflow: ">=2.11"
    product: [wheel, lite]
    option: ^--copt=-mcpu=native$
    arch: aarch64
    compiler: gcc
    unless: {option: tflite_with_xnnpack=false}
  cure:
    advice:
      - Take it out of `cpu.opt_flags`, and set `cpu.target` to host, which chooses a -march.

- code: arm-taken-for-phone
  severity: warning
  summary: This release takes any 32-bit Arm machine for a phone, and leaves code out.
  explanation: The wheel then lacks symbols when it is imported.
  source: [tensorflow/tensorflow#17790, tensorflow/tensorflow#21574, platform.h of each tag from 1.10.0 to 2.4.0]
  when:
    tensorflow: "<=2.3"
    system: linux
    product: wheel
    arch: armv7l
    file: {path: tensorflow/core/platform/platform.h, has: '!defined\(ARM_NON_MOBILE\)'}
    unless: {option: -D(RASPBERRY_PI|ARM_NON_MOBILE)}
  cure:
    advice:
      - line: build --copt=-DRASPBERRY_PI --host_copt=-DRASPBERRY_PI

- code: arm-half-precision-off
  summary: The compiler for 32-bit Arm has half-precision numbers turned off.
  explanation: GCC defines those types only when it is told which format they have, and XNNPACK's
    kernels use them.
  source: [tensorflow/tensorflow#54904, tensorflow/tflite-support#754]
  cure:
    advice:
      - line: build --copt=-mfp16-format=ieee
        text: Add {line} to `extra_lines`, or -mfp16-format=ieee to CMAKE_C_FLAGS and CMAKE_CXX_FLAGS.
      - use: without-xnnpack
  log:
    - pattern: unknown type name \W{1,3}(?:float16(?:x\d)?_t|__fp16)
      example: "xnnpack/src/f16-f32-vcvt/gen/vcvt-neonfp16-x16.c:31:11: error: unknown type name 'float16x8_t'"

- code: aws-lacks-platform
  summary: The bundled AWS library has no sources for this processor.
  explanation: Its BUILD file lists them for a few platforms only. The build stops at its end, when it
    first imports TensorFlow.
  source: third_party/aws/BUILD.bazel of each tag from 1.13.1 to 2.6.5
  when:
    tensorflow: "1.13"
    system: linux
    product: wheel
    arch: aarch64
    unless:
      - option: no_aws_support=true
      - file: {path: third_party/aws/BUILD.bazel, has: aarch64}
      - file: {path: third_party/aws/BUILD.bazel, lacks: 'conditions:default": \[\]'}
  cure:
    settings: {configs+: [noaws]}
    advice:
      - Add noaws to `configs`, which leaves out the support for S3.
      - Or, in third_party/aws/BUILD.bazel, give //conditions:default the same linux-shared sources as
        linux_x86_64.
  log:
    - pattern: 'undefined (?:symbol:|reference to) \W?(?:_ZN3Aws|Aws::)\d*(?:FileSystem|Environment|Time|OSVersionInfo|Security|Net)'
      example: "ImportError: _pywrap_tensorflow_internal.so: undefined symbol: _ZN3Aws11Environment6GetEnvB5cxx11EPKc"

- code: xnnpack-on-power
  summary: XNNPACK does not support POWER, and the tree builds it there all the same.
  source: [tensorflow/tensorflow#58768, EasyBuild's patches for 2.8.4 to 2.18.1]
  when:
    tensorflow: ">=2.8,<=2.18"
    arch: ppc64le
    unless: [{option: tflite_with_xnnpack=false}, {file: {path: tensorflow/lite/BUILD, has: ppc64le}}]
  cure:
    options: [--define=tflite_with_xnnpack=false]

- code: power-backend-not-linked
  summary: This release leaves a part of LLVM out of its libraries on POWER.
  explanation: The build stops at its end, when it first imports TensorFlow.
  source: [tensorflow/tensorflow#59326, EasyBuild's patch for 2.11.0]
  when:
    tensorflow: "2.11"
    product: wheel
    arch: ppc64le
    unless: {file: {path: tensorflow/compiler/xla/mlir/transforms/runtime/BUILD, has: PowerPC}}
  cure:
    advice:
      - Add @llvm-project//llvm:PowerPCAsmParser to the deps of jit_compiler, in
        tensorflow/compiler/xla/mlir/transforms/runtime/BUILD.
  log:
    - cues: LLVMInitializePowerPCAsmParser
      pattern: undefined symbol
      example: "ImportError: _pywrap_tensorflow_internal.so: undefined symbol: LLVMInitializePowerPCAsmParser"

- code: boringssl-lacks-processor
  summary: BoringSSL does not support this processor.
  explanation: It has never run on big-endian machines such as s390x, and it has dropped POWER.
  source: [tensorflow/tensorflow#20014, tensorflow/tensorflow#51770, tensorflow/io#1644, base.h of the pinned BoringSSL]
  when:
    product: [wheel, c, c++]
    any:
      - {tensorflow: ">=2.4", arch: s390x}
      - tensorflow: ">=2.13"
        arch: ppc64le
        unless: {file: {path: tensorflow/workspace2.bzl, lacks: boringssl-c00d7ca810}}
    unless:
      - system_lib: boringssl
      - option: ^--override_repository=boringssl=
      - file: {path: tensorflow/workspace2.bzl, has: 'name = "boringssl",[^)]*patch_file'}
  cure:
    settings: {system_libs+: [boringssl]}
    advice:
      - Install OpenSSL's development package, and add boringssl to `system_libs` (TF_SYSTEM_LIBS).
  log:
    - pattern: 'openssl/(?:base|target)\.h:.*Unknown target CPU'
      example: 'external/boringssl/src/include/openssl/base.h:114:2: error: #error "Unknown target CPU"'

- code: hwloc-lacks-platform
  summary: The bundled hwloc library lacks its Linux sources on this processor.
  explanation: Its BUILD file lists them for POWER only from 2.2, and for Arm only from 2.5.
  source: TensorFlow's commits c639437db16 and 243d122ef8e
  when:
    any: [{tensorflow: ">=1.14,<=2.1", arch: ppc64le}, {tensorflow: ">=1.14,<=2.4", arch: aarch64}]
    system: linux
    product: [wheel, c, c++]
    option: with_numa_support=true
    unless: {file: {path: third_party/hwloc/BUILD.bazel, has: linux_aarch64}}
  cure:
    advice:
      - In third_party/hwloc/BUILD.bazel, add hwloc/topology-linux.c and include/hwloc/linux.h to the
        sources for your platform, or build a later release.
      - Or build without the numa config.
  log:
    - pattern: undefined.*hwloc_(?:linux|linuxio|x86)_component
      example: "libhwloc.so: error: undefined reference to 'hwloc_linuxio_component'"

- code: png-lacks-simd-sources
  summary: The bundled libpng calls processor-specific code that its BUILD file leaves out.
  explanation: It turns that code on by itself for Arm and POWER.
  source: JasonAtNvidia/JetsonTFBuild#2
  cure:
    advice:
      - line: build --copt=-DPNG_ARM_NEON_OPT=0 --copt=-DPNG_POWERPC_VSX_OPT=0 --host_copt=-DPNG_ARM_NEON_OPT=0 --host_copt=-DPNG_POWERPC_VSX_OPT=0
  log:
    - pattern: undefined.*png_\w+_(?:neon|vsx)
      example: "libtensorflow_framework.so: undefined reference to `png_init_filter_functions_neon'"

- code: eigen-packing-on-power
  summary: The tree's convolution code collides with Eigen's own matrix code for POWER.
  explanation: Both define how a matrix is packed, and the two do not fit together.
  source: [tensorflow/tensorflow#44626, tensorflow/tensorflow#52154, EasyBuild's patches for 2.4.0 and 2.9.1]
  when:
    tensorflow: ["2.4", "2.9"]
    arch: ppc64le
    unless: {file: {path: tensorflow/core/kernels/eigen_spatial_convolutions-inl.h, has: EIGEN_VECTORIZE_VSX}}
  cure:
    advice:
      - In eigen_spatial_convolutions-inl.h and eigen_cuboid_convolution.h of tensorflow/core/kernels, put
        the specialisations of gemm_pack_rhs under `#ifndef EIGEN_VECTORIZE_VSX`.
      - Or build a later release.
  log:
    - pattern: 'error: ambiguous (?:template instantiation|partial specializations).*gemm_pack_rhs|AltiVec/MatrixProduct\w*\.h:\S+ error.*TensorContractionInputMapper'
      example: "TensorContractionThreadPool.h:1603:8: error: ambiguous template instantiation for 'struct Eigen::internal::gemm_pack_rhs<float, long int>'"

- code: eigen-atan-on-power
  summary: The bundled Eigen claims an arc tangent for POWER's vectors that it does not have.
  source: EasyBuild's patch for 2.11.0, and AltiVec/PacketMath.h of the pinned Eigen
  when:
    tensorflow: "2.11"
    product: [wheel, c, c++]
    arch: ppc64le
    unless: {file: {path: third_party/eigen3/workspace.bzl, has: patch_file}}
  cure:
    advice:
      - Give third_party/eigen3/workspace.bzl a patch_file that sets HasATan to 0 for double, in
        Eigen/src/Core/arch/AltiVec/PacketMath.h. The Eigen of release 2.12 has that change.
  log:
    - pattern: no matching function for call to \Watan\(const __vector
      example: "GenericPacketMath.h:862:67: error: no matching function for call to 'atan(const __vector(2) double&)'"

- code: jpeg-lacks-header-on-power
  summary: The rule for libjpeg-turbo's POWER code lacks a header that the code includes.
  source: TensorFlow's commit a5ed25a49ad, and jpeg.BUILD of each tag from 2.11.0 to 2.13.0
  replaces: undeclared-inclusion
  when:
    tensorflow: "2.12"
    product: [wheel, c, c++]
    arch: ppc64le
    unless:
      - system_lib: libjpeg_turbo
      - file: {path: third_party/jpeg/jpeg.BUILD, has: 'name = "simd_altivec",[^)]*jconfigint\.h'}
  cure:
    advice:
      - Add "jconfigint.h" to the sources of simd_altivec in third_party/jpeg/jpeg.BUILD, as release 2.13
        does. Or add libjpeg_turbo to `system_libs`.
  log:
    - cues: jconfigint.h
      near: [simd_altivec, simd/powerpc]
      pattern: error|^\s*'
      example: "In file included from simd/powerpc/jsimd.c:22:\njinclude.h:26:10: fatal error: jconfigint.h: No such file or directory"

- code: gpu-kernels-built-for-x86
  summary: The generated GPU kernels are built for x86-64, on a machine of another kind.
  explanation: Their rule knows only x86-64 and AArch64 as the processor of the machine.
  source: [open-ce/open-ce#1088, mlir_generated/build_defs.bzl in the trees from 2.14.0 to 2.22]
  when:
    tensorflow: ">=2.14"
    product: [wheel, c, c++]
    arch: ppc64le
    gpu: cuda
    file: {path: tensorflow/core/kernels/mlir_generated/build_defs.bzl, has: x86_64-unknown, lacks: powerpc|ppc64}
    unless: {option: "mlir_generated:enable_gpu=(?i:false|0)"}
  cure:
    advice:
      - In tensorflow/core/kernels/mlir_generated/build_defs.bzl, give the select() of host_triple a case
        for your processor, such as powerpc64le-unknown-linux-gnu.
      - line: build --//tensorflow/core/kernels/mlir_generated:enable_gpu=false
        text: Or add {line} to `extra_lines`, which uses the hand-written kernels.
  log:
    - cues: Relocations in generic ELF
      pattern: kernel_generator.*EM. 62
      example: "ld: mlir_generated/libabs_kernel_generator.a(abs_kernel.o): Relocations in generic ELF (EM: 62)"

- code: kernel-generator-lacks-backend
  summary: The generator of GPU kernels is linked without LLVM's back end for this processor.
  source: EasyBuild's patch for AArch64 on 2.5.3, which is TensorFlow's commit 4933ada8c2b
  when:
    tensorflow: "2.5"
    system: linux
    product: [wheel, c, c++]
    arch: aarch64
    gpu: cuda
    file: {path: tensorflow/core/platform/default/build_config.bzl, has: "# @llvm/llvm-project/llvm:aarch64_target"}
    unless: {option: "mlir_generated:enable_gpu=(?i:false|0)"}
  cure:
    advice:
      - In tensorflow/core/platform/default/build_config.bzl, make if_llvm_aarch64_available select its first
        argument for //tensorflow:linux_aarch64, as release 2.6 does.

- code: neon-dot-product-cast
  summary: GCC rejects a cast in Lite's code for Arm's dot product instructions.
  explanation: The code is compiled only where the flags turn those instructions on, as -march=native does.
  source:
    - tensorflow/tensorflow#53782
    - EasyBuild's patch for 2.5.0
    - reproduced with GCC 12 for AArch64
  when:
    tensorflow: ">=1.14,<=2.9"
    product: [wheel, lite]
    arch: aarch64
    compiler: gcc
    cpu_feature: dotprod
    unless:
      - option: -flax-vector-conversions
      - file:
          path: tensorflow/lite/kernels/internal/optimized/depthwiseconv_3x3_filter_common.h
          lacks: lhs, vreinterpret_s32_s8
  cure:
    advice:
      - line: build --cxxopt=-flax-vector-conversions --host_cxxopt=-flax-vector-conversions
      - Or take vreinterpret_s32_s8 out of vdotq_four_lane_s32, in
        tensorflow/lite/kernels/internal/optimized/depthwiseconv_3x3_filter_common.h, as release 2.10 does.
  log:
    - pattern: depthwiseconv_3x3_filter_common\.h:\S+ error. cannot convert \Wint32x2_t
      example: "depthwiseconv_3x3_filter_common.h:132:58: error: cannot convert 'int32x2_t' to 'int8x8_t'"

- code: eigen-block-width-differs
  summary: Eigen's matrix kernel for this processor has another width than the tree's convolutions expect.
  explanation: They assert a width of four. Most rules define a macro that keeps it so, and this one does not.
  source: [tensorflow/tensorflow#57968, TensorFlow's commit 3a8a4670abc]
  cure:
    advice:
      - line: build --copt=-DEIGEN_NEON_GEBP_NR=4 --copt=-DEIGEN_USE_AVX512_GEMM_KERNELS=0
        text: Add {line} to `extra_lines`, or those two macros to the `defines` of the rule that fails. The
          first is for Arm, and the second for AVX-512.
  log:
    - pattern: eigen_(?:spatial_convolutions-inl|cuboid_convolution)\.h:\S+ error. static.assert.*(?:PROGRAMMING_MISTAKE|== 4)
      example: "eigen_spatial_convolutions-inl.h:1068:27: error: static assertion failed: YOU_MADE_A_PROGRAMMING_MISTAKE"

- code: cuda-toolchain-lacks-arm
  summary: The CUDA toolchain of this release has no entry for AArch64.
  source: [jkjung-avt/jetson_nano#8, third_party/gpus/crosstool/BUILD.tpl of each tag from 1.10.0 to 1.15.0]
  when:
    tensorflow: ">=1.13,<=1.14"
    arch: aarch64
    gpu: cuda
    file: {path: third_party/gpus/crosstool/BUILD.tpl, has: cc_toolchain_suite, lacks: '"aarch64"'}
    bazel: ">=0.24"
  cure:
    advice:
      - >-
        In third_party/gpus/crosstool/BUILD.tpl, add `"aarch64": ":cc-compiler-local",` to the toolchains of
        the suite, as release 1.15 does.
  log:
    - pattern: local_config_cuda//crosstool:toolchain' does not contain a toolchain for cpu 'aarch64'
      example: "ERROR: /c/BUILD:24:1: cc_toolchain_suite '@local_config_cuda//crosstool:toolchain' does not contain a toolchain for cpu 'aarch64'"
