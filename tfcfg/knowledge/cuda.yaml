# The limits of each CUDA toolkit. Where the keys are ranges, the first row that applies counts.

# The toolkits that compile for each capability. This restates Spack's build_systems/cuda.py, except
# that 11.8 already has sm_90 and 13.0 adds sm_88. `ptxas --help` of 11.8, 12.2, 12.3, 12.5, 12.6,
# 12.8, 12.9 and 13.0 agrees.
toolkits_for:
  3.0: 5.0 to 10.2
  3.2: 5.0 to 10.2
  3.5: 5.0 to 11.8
  3.7: 6.5 to 11.8
  5.0: 6.0 to 12.9
  5.2: 6.5 to 12.9
  5.3: 6.5 to 12.9
  6.0: 8.0 to 12.9
  6.1: 8.0 to 12.9
  6.2: 8.0 to 12.9
  7.0: 9.0 to 12.9
  7.2: 9.0 to 12.9
  7.5: 10.0 and later
  8.0: 11.0 and later
  8.6: 11.1 and later
  8.7: 11.4 and later
  8.8: 13.0 and later
  8.9: 11.8 and later
  9.0: 11.8 and later
  9.0a: 12.0 and later
  10.0: 12.8 and later
  10.1: 12.8 to 12.9
  10.3: 12.9 and later
  11.0: 13.0 and later
  12.0: 12.8 and later
  12.1: 12.9 and later

# A later toolkit than these may know GPUs that the table lacks.
toolkits_seen: up to 13.0

# The newest major version of GCC and of Clang that each nvcc accepts, from Spack's
# build_systems/cuda.py. The crt/host_config.h of six toolkits from 11.8 to 12.9 agrees.
newest_host_compilers:
  up to 8.0: {gcc: 5, clang: 3}
  up to 9.0: {gcc: 6, clang: 3}
  up to 9.1: {gcc: 6, clang: 4}
  up to 9.2: {gcc: 7, clang: 5}
  up to 10.0: {gcc: 7, clang: 6}
  up to 10.2: {gcc: 8, clang: 8}
  up to 11.0: {gcc: 9, clang: 9}
  up to 11.1: {gcc: 10, clang: 10}
  up to 11.4.0: {gcc: 10, clang: 11}
  up to 11.5: {gcc: 11, clang: 12}
  up to 11.7: {gcc: 11, clang: 13}
  up to 11.8: {gcc: 11, clang: 14}
  up to 12.0: {gcc: 12, clang: 14}
  up to 12.1: {gcc: 12, clang: 15}
  up to 12.3: {gcc: 12, clang: 16}
  up to 12.5: {gcc: 13, clang: 17}
  up to 12.6: {gcc: 13, clang: 18}
  up to 12.9: {gcc: 14, clang: 19}
  up to 13.0: {gcc: 15, clang: 20}
  up to 13.3: {gcc: 15, clang: 21}

# The capabilities after 8.6 that each Clang added. Clang 14 to 22 were each asked, and none of them
# takes the suffix f.
new_in_clang:
  16: [8.7, 8.9, 9.0]
  18: [9.0a]
  20: [10.0, 10.0a, 10.1, 10.1a, 12.0, 12.0a]
  22: [8.8, 10.3, 10.3a, 11.0, 11.0a, 12.1, 12.1a]

clangs_seen: up to 22

# The Clangs that can compile CUDA code with each toolkit, from compiling a kernel with Clang 14 to
# 22 and CUDA 12.6 and 13.0. CUDA 12 dropped the textures that older Clangs' headers use, and
# CUDA 13's fatbinary refuses an option that they pass.
clangs_for_toolkit:
  up to 11: all
  up to 12: 16 and later
  all: 22 and later

# The cuDNNs that NVIDIA builds for each major version of CUDA, from its packages nvidia-cudnn-cu11,
# -cu12 and -cu13.
cudnns_for_toolkit:
  up to 10: all
  up to 11: up to 9.10
  up to 12: 8.8 and later
  all: 9.12 and later

# The cuDNNs that have code for each range of capabilities. The support matrix of 8.9.1 starts at
# 5.0, and that of 9.11 at 7.5 (immich-app/immich#23110). 9.7.0 is the oldest that a public build
# for Blackwell is known to use.
cudnns_for_gpu:
  up to 3: up to 8.8
  up to 7.2: up to 9.10
  up to 9: all
  all: 9.7 and later

# The oldest driver for each toolkit. From NVIDIA's "Minor Version Compatibility", its release notes
# of CUDA 11.0, and the support matrix of cuDNN 9.0.
oldest_drivers:
  up to 9.0: {linux: 384.81, windows: 385.54}
  up to 9.1: {linux: 390.46, windows: 391.29}
  up to 9.2: {linux: 396.26, windows: 397.44}
  up to 10.0: {linux: 410.48, windows: 411.31}
  up to 10.1: {linux: 418.39, windows: 418.96}
  up to 10.2: {linux: 440.33, windows: 441.22}
  up to 11: {linux: 450.80.02, windows: 452.39}
  up to 12: {linux: 525.60.13, windows: 527.41}
  all: {linux: 580, windows: 580}

# These GPUs came after CUDA 12, so they need a newer driver than it does. Blackwell came with the
# driver of CUDA 12.8, and the B300 and DGX Spark were first sold with that of CUDA 13.0.
first_driver_for:
  10.0: 570
  10.1: 570
  12.0: 570
  10.3: 580
  12.1: 580

# Each toolkit's host_config.h refuses a newer one. Checked against its test of _MSC_VER or its
# message, as quoted in public bug reports, for 8.0, 9.0 to 9.2, 10.0, 10.1, 11.2 and 11.8.
# That 2022 came with 11.6, between the last two, is unconfirmed.
newest_visual_studio:
  up to 8.0: 2015
  up to 10.0: 2017
  up to 11.5: 2019
  all: 2022

# CUDA 9 stops at _MSC_VER 1911 or 1913, and the last update of 2017, 15.9, has 1916.
newest_update_of_2017:
  9.0: 15.4
  9.1: 15.4
  9.2: 15.6
