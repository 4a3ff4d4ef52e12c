# The words that GCC and Clang know, and the code that they compile for a newer processor.

# The options whose argument may be the next word, from the compilers' manuals.
takes_next_word: >-
  -A -B -D -F -I -L -MF -MQ -MT -T -U -Xassembler -Xclang -Xcuda-fatbinary -Xcuda-ptxas -Xlinker
  -Xpreprocessor -arch -e -framework -idirafter -iframework -imacros -include -iprefix -iquote
  -isysroot -isystem -iwithprefix -l -mllvm -rpath -target -u -undefined -weak_framework -x -z
  --param --sysroot --target -install_name -Xcompiler -Xarch_host -Xarch_device /D /I /U /FI

# The x86-64 values of -march that lack SSE4.2, from the manuals of GCC 12 and Clang 14.
architectures_without_sse42: >-
  x86-64 nocona core2 penryn bonnell atom k8 opteron athlon64 athlon-fx k8-sse3 opteron-sse3
  athlon64-sse3 amdfam10 barcelona btver1 eden-x2 nano nano-1000 nano-2000 nano-3000 nano-x2
  nano-x4

# Patterns for code that is compiled for a newer processor on purpose, and called only where it can
# run. Each is of a project that asks the processor for its features before it picks a routine.
chosen_at_run_time:
  # As `tensorflow/workspace2.bzl` names them.
  repositories: [xnnpack, kleidiai, ruy, mkl_dnn\w*, onednn\w*, compute_library, highwayhash,
    highway, libjpeg_turbo, libwebp, boringssl, com_github_google_crc32c]
  # Without the extension. The first two were seen in the actions of the 2.15 wheel.
  files:
    - crc32c\w*
    - randen_hwaes
    - crc_x86_arm_combined
    - crc_memcpy_x86\w*
    # By custom, such a file carries the name of its instruction set: `gemm_avx2.cc`.
    - .*[_.-](?:s?sse[0-9]+|avx\w*|fma3?|f16c|amx\w*|neon\w*|sve\w*|i8mm|dotprod|vsx)(?![a-z]).*

# The families of XNNPACK's kernels, each of which `--define=xnn_enable_FAMILY=false` leaves out. A
# row has the family, its flag and architecture, the first release of TensorFlow that builds it, and
# the first GCC and Clang that know the flag. From the BUILD file of the XNNPACK that each tree pins,
# and from Spack and conda-forge.
xnnpack_kernels:
  - [arm_bf16, -march=armv8.2-a+bf16, aarch64, 2.13, 10, 11]
  - [arm_i8mm, -march=armv8.2-a+i8mm, aarch64, 2.15, 10, 11]
  - [avxvnni, -mavxvnni, x86_64, 2.16, 11, 12]
  - [avx512vnni, -mavx512vnni, x86_64, 2.17, 8, 6]
  - [avx512amx, -mamx-int8, x86_64, 2.17, 11, 11]
  - [avx512fp16, -mavx512fp16, x86_64, 2.17, 12, 14]
  - [avxvnniint8, -mavxvnniint8, x86_64, 2.18, 13, 16]

# A source file that sends the assembler one instruction of each set that the flags turn on.
instructions: |
  #if defined __AVX2__
  __asm__("vpaddd %ymm0, %ymm1, %ymm2");
  #endif
  #if defined __AVX512F__
  __asm__("vpaddd %zmm0, %zmm1, %zmm2");
  #endif
  #if defined __AVX512VNNI__
  __asm__("vpdpbusd %zmm0, %zmm1, %zmm2");
  #endif
  #if defined __AVX512BF16__
  __asm__("vdpbf16ps %zmm0, %zmm1, %zmm2");
  #endif
  #if defined __AVX512FP16__
  __asm__("vaddph %zmm0, %zmm1, %zmm2");
  #endif
  #if defined __AVXVNNI__
  __asm__("{vex} vpdpbusd %ymm0, %ymm1, %ymm2");
  #endif
  #if defined __AVXVNNIINT8__
  __asm__("vpdpbssd %ymm0, %ymm1, %ymm2");
  #endif
  #if defined __AMX_INT8__ || defined __AMXINT8__
  __asm__("tdpbssd %tmm0, %tmm1, %tmm2");
  #endif
