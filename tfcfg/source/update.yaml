# What tfcfg and Bazel write into a recipe's checkout. None of it is a user's edit.

# The files that they add, in the syntax of .gitignore.
generated_files: |
  /.tf_configure.*
  /tf_configure.json*
  /tools/python_bin_path.sh
  /third_party/mpi/*mpi*.*
  /configure.bat
  /build.bat
  /tfcfg-cache.cmake
  /bazel-*
  /MODULE.bazel.lock

# The text that they put into a file which the tree may have itself, as a regular expression.
generated_text:
  .bazelrc: '.*import .*\.tf_configure\.bazelrc.*'
  .bazelignore: '\.tf_configure\.d'
  third_party/mpi/mpi.bzl: 'MPI_LIB_IS_OPENMPI *= *\w+'
  .tf_configure.bazelrc: .+
  tools/python_bin_path.sh: .+
  tf_configure.json: .+
  MODULE.bazel.lock: .+
