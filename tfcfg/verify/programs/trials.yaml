# Each way to use a library, and the program in this folder that tries it.
#   libraries: the program links the first of these that is there
#   headers: the one that the program names, then where older releases have it
apis:
  - name: the C API
    product: c
    program: c.c
    libraries: [tensorflow, tensorflow_cc, _pywrap_tensorflow_common]
    headers: [tensorflow/c/c_api.h]
  - name: the C++ API
    product: c++
    program: cxx.cc
    libraries: [tensorflow_cc]
    headers: [tensorflow/cc/framework/scope.h]
  - name: Lite's C API
    product: lite
    program: lite.c
    libraries: [tensorflowlite_c]
    headers:
      - tensorflow/lite/c/c_api.h
      - tensorflow/lite/experimental/c/c_api.h
      - tensorflow/contrib/lite/experimental/c/c_api.h
  - name: Lite's C++ API
    product: lite
    program: lite.cc
    libraries: [tensorflowlite]
    headers: [tensorflow/lite/interpreter.h]

# What each program runs with.
environment:
  TF_FORCE_GPU_ALLOW_GROWTH: "true"
  # With these two, TensorFlow's first GPU is nvidia-smi's, which is the one that was compared.
  CUDA_DEVICE_ORDER: PCI_BUS_ID
  TF_MIN_GPU_MULTIPROCESSOR_COUNT: "1"
  # TensorFlow never frees its registries, which a build with AddressSanitizer would report.
  ASAN_OPTIONS: detect_leaks=0

# Causes of a failure that lie in the machine, each with a pattern for the failed step's output.
not_the_builds_fault:
  the temporary folder is full: No space left on device|Disk quota exceeded|WinError 112
  no code may run from the temporary folder, or memory ran out: failed to map segment
  memory ran out: MemoryError|Killed signal|_OUT_OF_MEMORY
  this machine's C or C++ library is older than the build needs: >-
    version `(GLIBC|GLIBCXX|CXXABI)_\S+' not found|reference to `.*@(GLIBC|GLIBCXX|CXXABI)_
  this macOS is older than the build needs: built for (macOS|Mac OS X) \S+ which is newer
  it is for another of Apple's systems: built for '?(iOS|tvOS|watchOS)
  a package that it depends on does not import: (?m)^dependency failed
  QEMU cannot emulate it: qemu.*(Unsupported|Unable to|internal)
  the temporary folder's path is too long for Windows: Windows Long Path|WinError 206
  the GPU is busy: busy or unavailable|CUDA_ERROR_DEVICE_UNAVAILABLE|_STATUS_ALLOC_FAILED
  NVIDIA's driver is older than the build needs: >-
    driver version is insufficient|CUDA_ERROR_(UNSUPPORTED_PTX_VERSION|SYSTEM_DRIVER_MISMATCH)
  CUDA's libraries or tools do not work on this machine: >-
    CUBLAS_STATUS_NOT_INITIALIZED|without BLAS support|libdevice not found
  Python was not started with the sanitizer's library: >-
    ASan runtime does not come first|undefined symbol: __(a|m|t|ub)san_
