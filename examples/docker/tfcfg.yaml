# A CPU wheel, whose compiler and Python are downloaded by Bazel.
source:
  git: https://github.com/tensorflow/tensorflow
  ref: v2.22.1
  patches: []  # Such as [patches/first.patch, patches/second.patch].
python: {version: "3.12"}
cpu: {target: x86-64-v2}
wheel_name: tensorflow_cpu
wheel_version: +x86.64.v2
jobs: auto  # It heeds the container's limits.
cache:
  # Each result is kept as soon as it is made, so a build that is killed loses none.
  disk: ~/.cache/tensorflow/results
