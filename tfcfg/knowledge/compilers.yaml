# The words that GCC and Clang know, and the code that they compile for a newer processor.

# The options whose argument may be the next word, from the compilers' manuals.
takes_next_word: >-
  -A -B -D -F -I -L -MF -MQ -MT -T -U -Xassembler -Xclang -Xcuda-fatbinary -Xcuda-ptxas -Xlinker
  -Xpreprocessor -arch -e -framework -idirafter -iframework -imacros -include -iprefix -iquote
  -isysroot -isystem -iwithprefix -l -mllvm -rpath -target -u -undefined -weak_framework -x -z
  --param --sysroot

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
