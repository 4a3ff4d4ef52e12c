# yaml-language-server: $schema=tfcfg.schema.json
# How this workspace is configured. `tfcfg write` turns it into .tf_configure.bazelrc.
version: 1

python:
  # The Python interpreter to build with. From $PYTHON_BIN_PATH.
  path: /opt/conda/bin/python
  # The folder of the interpreter's packages. From $PYTHON_LIB_PATH.
  lib_path: /opt/conda/lib/python3.11/site-packages
  # The Python to build the wheel for, such as 3.11, cp312 or 3.14-freethreaded. From $TF_PYTHON_VERSION.
  version: '3.11'

compiler:
  # Compile with Clang when CUDA is off. From $TF_NEED_CLANG.
  clang: false

cpu:
  # Compiler flags for --config=opt. From $CC_OPT_FLAGS.
  opt_flags: [-O2, -march=nocona, -mtune=haswell]

cuda:
  # Build for CUDA. From $TF_NEED_CUDA.
  enabled: false

# Build the XLA compiler. From $TF_ENABLE_XLA.
xla: true

# Dependencies to take from the system, so that Bazel does not build them. From $TF_SYSTEM_LIBS.
system_libs: [boringssl, curl, zlib]

system_paths:
  # Where the system's packages are installed. From $PREFIX.
  prefix: /opt/conda

# Worth a look; `tfcfg schema` has every setting.
# jobs: auto  # As many as the cores and the memory allow.
