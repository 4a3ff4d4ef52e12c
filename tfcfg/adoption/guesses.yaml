# What the options of an rc file or a command line say about the settings behind them.

# Each of ./configure's switches is on if the file has an option that starts so, and off if it has none.
signs_of_switches:
  TF_NEED_CUDA: [--config=cuda, --config=cuda_clang]
  TF_CUDA_CLANG: [--config=cuda_clang]
  TF_NEED_TENSORRT: [--config=tensorrt, --action_env=TF_TENSORRT_VERSION]
  TF_NEED_ROCM: [--config=rocm]
  TF_NEED_OPENCL_SYCL: [--config=sycl]
  TF_NEED_CLANG: [--action_env=CLANG_COMPILER_PATH]
  TF_DOWNLOAD_CLANG: [--config=download_clang]
  TF_SET_ANDROID_WORKSPACE: [--action_env=ANDROID_NDK_HOME]
  TF_OVERRIDE_EIGEN_STRONG_INLINE: [--define=override_eigen_strong_inline=true]
  TF_ENABLE_XLA: [--config=xla, --define=with_xla_support=true]
  TF_NEED_JEMALLOC: [--define=with_jemalloc=true]
  TF_NEED_MPI: [--define=with_mpi_support=true, --config=None]
  TF_NEED_GCP: [--define=with_gcp_support=true]
  TF_NEED_HDFS: [--define=with_hdfs_support=true]
  TF_NEED_AWS: [--define=with_aws_support=true]
  TF_NEED_KAFKA: [--define=with_kafka_support=true]
  TF_NEED_IGNITE: [--define=with_ignite_support=true]
  TF_NEED_GDR: [--define=with_gdr_support=true]
  TF_NEED_VERBS: [--define=with_verbs_support=true]
  TF_NEED_NGRAPH: [--define=with_ngraph_support=true]

# For the options that ./configure does not write, a setting and the pattern of its line. The group is
# the setting's value, and an empty one means true. A setting that is more specific comes first.
line_of_setting:
  mkl: 'build --config=mkl()'
  configs: 'build --config=(.+)'
  rocm.targets: 'build --(?:repo|action)_env=TF_ROCM_AMDGPU_TARGETS=(.+)'
  python.version: 'build --(?:repo|action)_env=(?:HERMETIC|TF)_PYTHON_VERSION=(.+)'
  wheel_name: 'build --repo_env=WHEEL_NAME=(.+)'
  jobs: 'build --jobs=([0-9]+)'
  memory: 'build --local_(?:ram_resources|resources=memory)=([0-9]+)'
  cache.disk: 'build --disk_cache=(.+)'
  cache.repository: 'build --repository_cache=(.+)'
  cache.distdir: 'build --distdir=(.+)'
  cache.remote: 'build --remote_cache=(.+)'
  cache.executor: 'build --remote_executor=(.+)'
  defines: 'build --define=(.+)'
  linkopts: 'build --linkopt=(.+)'
  bazel.repo_env: 'build --repo_env=(.+)'
  bazel.action_env: 'build --action_env=(.+)'
  bazel.startup: 'startup (.+)'
