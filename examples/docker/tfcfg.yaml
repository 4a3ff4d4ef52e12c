# A CPU wheel of TensorFlow 2.21 or later, whose compiler and Python are downloaded by Bazel.
python: {version: "3.12"}
cpu: {target: x86-64-v2}
wheel_name: tensorflow_cpu
wheel_version: +x86.64.v2
jobs: auto  # It heeds the container's limits.
