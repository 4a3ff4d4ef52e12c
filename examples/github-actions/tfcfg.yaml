# For the top of the repository that has the workflow.
source:
  git: https://github.com/tensorflow/tensorflow
  ref: v2.22.1
  patches: []  # Such as [patches/first.patch, patches/second.patch].
cpu: {target: x86-64-v2}
wheel_name: tensorflow_cpu
cache:
  # The workflow saves this folder, also after a timeout, and restores it in the next run.
  disk: ~/.cache/tensorflow-results
