# TensorFlow's own CUDA code, where a later toolkit has changed what it relies on.

- code: sources-predate-cuda-12-8
  summary: This tree's GPU kernels do not compile with CUDA 12.8 or later.
  explanation: tensorflow/core/kernels/gpu_prim.h specialises a function of the CUB library, whose
    parameter became const in CUDA 12.8.
  source:
    - cub/thread/thread_load.cuh of CUDA 12.6 and 12.8
    - conda-forge's patch "Support cuda 12.8" for 2.19.1
    - gpu_prim.h in the wheel of 2.20.0, which has the change
  when:
    tensorflow: "<=2.20"
    cuda: ">=12.8"
    any:
      - tensorflow: "<=2.19"
      - file: {path: tensorflow/core/kernels/gpu_prim.h, has: ThreadLoadVolatilePointer<Eigen::half>}
    unless:
      file:
        path: tensorflow/core/kernels/gpu_prim.h
        lacks: ThreadLoadVolatilePointer<Eigen::half>\(\s*Eigen::half
  cure:
    advice:
      - Use a CUDA before 12.8, or TensorFlow 2.20.0 or later.
      - Or, in that file, turn each `ThreadLoadVolatilePointer<...>` into a plain overload, by
        removing its `template <>` and its type in angle brackets.
  log:
    - pattern: error.*ThreadLoadVolatile
      example: 'gpu_prim.h(48): error: no instance of overloaded function "cub::ThreadLoadVolatilePointer" matches the specified type'

- code: sources-predate-cuda-12-9
  summary: This tree's GPU kernels do not compile with CUDA 12.9.
  explanation: gpu_prim.h specialises ThreadStoreVolatilePtr of the CUB library, which CUDA 12.9 changed.
  source: [tensorflow/tensorflow#99364, the headers of CUDA 12.9, gpu_prim.h in the wheel of 2.21.0]
  when:
    cuda: "12.9"
    any:
      - tensorflow: "<=2.20"
      - file: {path: tensorflow/core/kernels/gpu_prim.h, has: ThreadStoreVolatilePtr<Eigen::half>}
    unless:
      file: {path: tensorflow/core/kernels/gpu_prim.h, lacks: ThreadStoreVolatilePtr<Eigen::half>}
  cure:
    advice:
      - In each gpu_prim.h that fails, make those functions plain overloads, by deleting `template <>`
        and the type in angle brackets after their names. Release 2.21.0 no longer has the fault.
      - Or set `cuda.version` to an older CUDA.
  log:
    - pattern: error.*ThreadStoreVolatile
      example: 'gpu_prim.h(40): error: no instance of overloaded function "cub::ThreadStoreVolatilePtr" matches the specified type'

- code: sources-predate-cuda-13
  summary: This tree's GPU kernels do not compile with CUDA 13.
  explanation: tensorflow/core/kernels/gpu_prim.h uses cub::Int2Type, which CUDA 13 removed.
  source:
    - the headers of CUDA 13.0
    - gpu_prim.h in the wheel of 2.21.0, and the guard that 2.22 puts around that code
  when:
    tensorflow: "<=2.21"
    cuda: ">=13"
    unless:
      - file: {path: tensorflow/core/kernels/gpu_prim.h, has: CCCL_VERSION}
      - file: {path: tensorflow/core/kernels/gpu_prim.h, lacks: Int2Type}
  cure:
    advice:
      - Use CUDA 12, or TensorFlow 2.22 or later.
  log:
    - pattern: gpu_prim\.h.*error.*Int2Type|error.*cub.*Int2Type
      example: 'gpu_prim.h(41): error: namespace "cub" has no member "Int2Type"'
