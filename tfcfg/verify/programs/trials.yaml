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
  ROCm's libraries are not installed: >-
    (Error|libraries|warning): lib(amdhip|amd_comgr|hip|hsa-|MIOpen|rccl|roc)\S*[:,]
  Python was not started with the sanitizer's library: >-
    ASan runtime does not come first|undefined symbol: __(a|m|t|ub)san_

# The program that tries a wheel is import_wheel or load_ops, and then compute. It runs on Python 2.7
# too. Its arguments are the folder in which the wheel is installed, and the device.
import_wheel: |
  import os, sys, traceback
  home = os.path.join(os.path.realpath(sys.argv[1]), "")
  try:
      import tensorflow as tf
  except Exception as error:
      place = getattr(error, "filename", None) or traceback.extract_tb(sys.exc_info()[2])[-1][0]
      package = place.partition("site-packages" + os.sep)[2].split(os.sep)[0]
      if package not in ("", "tensorflow", "tensorflow_core"):
          print("dependency failed: " + package)
      raise
  assert os.path.realpath(tf.__file__).startswith(home), "imported " + tf.__file__

compute: |
  v1 = getattr(getattr(tf, "compat", None), "v1", tf)
  def compute(x):
      with tf.device(sys.argv[2]):
          return tf.add(tf.matmul(x, tf.constant([[5.0, 6.0], [7.0, 8.0]])), x)
  def show(rows):
      print("answer: " + " ".join("%g" % number for row in rows for number in row))
  has_eager = hasattr(v1, "enable_eager_execution")
  if has_eager:
      v1.enable_eager_execution()
  rows = [[1.0, 2.0], [3.0, 4.0]]
  with tf.Graph().as_default():
      x = v1.placeholder(tf.float32)
      with v1.Session() as session:
          show(session.run(compute(x), {x: rows}))
  if has_eager:
      show(compute(tf.constant(rows)).numpy())

# `names` are those of the ops' libraries. TensorFlow may be borrowed from outside the folder.
load_ops: |
  import os, sys
  try:
      import tensorflow as tf
  except Exception:
      print("dependency failed: tensorflow")
      raise
  for folder, _, files in os.walk(sys.argv[1]):
      for name in set(files).intersection({names!a}):
          try:
              tf.load_op_library(os.path.join(folder, name))
          except tf.errors.AlreadyExistsError:  # One op may come in several variants.
              pass

# If this cannot be run, TensorFlow is not to blame.
wheel_control: |
  for name in ("numpy", "google.protobuf.descriptor", "ml_dtypes", "h5py", "grpc", "optree"):
      try:
          __import__(name)
      except ImportError:
          pass

# The platform tags that pip takes on some machine of each system.
platform_tags:
  linux: (many|musl)?linux[\d_]*_\w+
  macos: macosx_\d+_\d+_\w+
  windows: win\w+

# How such a tag ends for the code of each architecture.
tag_endings:
  x86_64: [x86_64, amd64, intel, universal2, any]
  aarch64: [aarch64, arm64, universal2, any]

# The first pip that each Python is too old for. An index need not say so.
too_new_pip: {"2.7": "21", "3.5": "21", "3.6": "22", "3.7": "24.1", "3.8": "25.1"}

# The prefix of a cross compiler's name, where it is not ARCH-linux-gnu.
triples: {arm: arm-linux-gnueabihf, ppc64le: powerpc64le-linux-gnu}

# QEMU's names for features of x86-64, where more than punctuation differs from GCC's.
qemu_names:
  sahf: lahf-lm
  sse3: pni
  pclmul: pclmulqdq
  sha: sha-ni
  prfchw: 3dnowprefetch
  lzcnt: abm
  bmi: bmi1

# Elsewhere QEMU has only whole processors. These are in rising order, each with what it adds.
qemu_models:
  aarch64: {cortex-a53: [crc, aes, sha2], cortex-a76: [lse, rdma, fp16, dotprod, rcpc]}
  armv7l: {cortex-a9: [neon], cortex-a7: [vfpv4]}
  ppc64le: {power8: [], power9: [power9], power10: [power10]}
