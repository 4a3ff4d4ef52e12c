# ROCm

- code: hipcc-moved
  summary: The tree looks for hipcc in a folder that this ROCm no longer has.
  explanation: It is in bin now, and the links under hip/bin are gone.
  source: [rocm-arch/tensorflow-rocm#58, rocm_configure.bzl of each tag from 2.4.0 to 2.15.0]
  replaces: rocm-component-not-found
  when:
    tensorflow: ">=2.4,<=2.14"
    product: [wheel, c, c++]
    rocm: ">=6"
    file: {path: third_party/gpus/rocm_configure.bzl, has: /hip/bin/hipcc}
  cure:
    advice:
      - In third_party/gpus/rocm_configure.bzl, change /hip/bin/hipcc to /bin/hipcc, as release 2.15 does.
      - If bin has no hipcc either, install ROCm's development packages, and check `rocm.path`.
  log:
    - pattern: /hip/bin/hipcc\b.{0,12}(?:No such file|not found)
      example: "sh: line 1: /opt/rocm/hip/bin/hipcc: No such file or directory"

- code: rocm-component-not-found
  summary: A part of the ROCm installation is not found.
  headline: "{component} is not found in the ROCm installation"
  explanation: The part is not installed, or this ROCm keeps it where the release does not look.
    ROCm moves files between its versions.
  source: the messages of each tree's rocm_configure.bzl
  check: doctor.rocm
  cure:
    advice:
      - Set `rocm.path` to the installation's real folder, such as /opt/rocm-6.2.0, and install
        ROCm's development packages.
      - If the file is there under another name, use a ROCm from the time of this release, or the
        matching branch of AMD's fork, ROCm/tensorflow-upstream.
  log:
    - cues: Cannot find rocm library
      pattern: library (?P<component>[\w.+-]+)
      example:
        log: "ROCm Configuration Error: Cannot find rocm library rccl"
        says: rccl is not found
    - cues: [Failed to run find_rocm_config, cannot find ROCm device library]
      example:
        log: "clang: error: cannot find ROCm device library; provide its path"
        says: rocm.path
    - pattern: /(?P<component>hipcc|rocm_agent_enumerator)\b.{0,12}No such file
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          sh: line 1: /opt/rocm/bin/hipcc: No such file or directory
        says: hipcc
    - pattern: 'error: ''?(?P<component>(?:rocm/|(?:hip|roc[a-z]|rocm|miopen|MIOpen|rccl|amdhip|hsa))[\w/.-]*\.h(?:pp)?)(?:: No|'' file)'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          a.h:1:1: fatal error: 'rocm/include/rocblas.h' file not found
        says: rocblas.h
    - pattern: (?:ROC[Mm]|MIOpen|[Hh][Ii][Pp]|roc|rccl).{0,20}version file.*not found|ROCM_PATH.*not exist
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'local_config_rocm':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in fail: Repository command failed
          ERROR: MIOpen version file not found in []
        says: rocm.path

- code: rocm-target-invalid
  summary: The ROCm build has no valid AMD GPU to compile for.
  explanation: Without a list of targets, the build asks this machine's GPUs. A machine or container
    without one gives an empty name, and a compiler knows only the GPUs of its time.
  source: the messages of each tree's rocm_configure.bzl
  check: doctor.rocm
  cure:
    advice:
      - Name the GPUs in `rocm.targets` (TF_ROCM_AMDGPU_TARGETS), such as gfx90a. `rocminfo` prints
        the name on the machine that has the GPU.
  log:
    - cues: [Invalid AMDGPU target, invalid target ID, unsupported HIP gpu architecture]
      example:
        log: "clang: error: invalid target ID 'gfx1299'"
        says: rocm.targets

- code: rocm-headers-undeclared
  summary: The tree does not know where this ROCm keeps its compiler's headers.
  headline: the tree does not know that this ROCm keeps headers in {folder}
  explanation: rocm_configure.bzl lists the include folder of each ROCm that it knows, and Bazel
    refuses headers from any other.
  source: [tensorflow/tensorflow#61354, rocm-arch/tensorflow-rocm#58]
  replaces: undeclared-inclusion
  when:
    tensorflow: ">=2.4,<=2.15"
    product: [wheel, c, c++]
    any:
      - rocm: ">=5.6"
        file: {path: third_party/gpus/rocm_configure.bzl, has: llvm/lib/clang/1, lacks: 'clang/(?:1[6-9]|2)'}
      - rocm: ">=6.2"
        file: {path: third_party/gpus/rocm_configure.bzl, has: llvm/lib/clang/1, lacks: 'clang/(?:1[89]|2)'}
  cure:
    advice:
      - Add the include folder of ROCm's Clang, llvm/lib/clang/VERSION/include, to inc_dirs,
        in _rocm_include_path of third_party/gpus/rocm_configure.bzl and
        of its copies under third_party/xla.
      - Set `rocm.path` to the real folder, such as /opt/rocm-6.2.0, and not to a link to it. Or build
        the branch of ROCm/tensorflow-upstream that is made for this ROCm.
  details:
    - \s'(?P<folder>/[\w/.-]*rocm[\w/.-]*?/include)/
  log:
    - cues: missing dependency declarations for the following files
      near: ["  '/opt/rocm", "\n'/opt/rocm"]
      example:
        log: |-
          this rule is missing dependency declarations for the following files included by 'a.cu.cc':
            '/opt/rocm/llvm/lib/clang/16.0.0/include/stddef.h'
        says: /opt/rocm/llvm/lib/clang/16.0.0/include

- code: rocm-too-new-for-release
  summary: This ROCm is newer than any that the release can use.
  explanation: ROCm 3.5 renamed the runtime library hip_hcc to amdhip64, and 3.9 moved its device
    libraries and changed its overloads of min.
  source: TensorFlow's commits a4db2bc15a2, 868395d7d02 and 8f4f90992c3
  replaces: rocm-component-not-found
  when:
    tensorflow: "<=2.3"
    product: [wheel, c, c++]
    rocm: ">=3.9"
    file: {path: tensorflow/core/kernels/reduction_gpu_kernels.cu.h, has: ' min\(blockDim\.y, num_rows'}
  cure:
    advice:
      - Build 2.4 or later, or the branch of ROCm/tensorflow-upstream that is made for this ROCm.
      - Or install a ROCm from the time of this release.
  log:
    - pattern: reduction_gpu_kernels\.cu\.h:.*call to 'min' is ambiguous
      example: "./tensorflow/core/kernels/reduction_gpu_kernels.cu.h:430:9: error: call to 'min' is ambiguous"
