# Classes of failure: programs that cannot run

- code: program-not-found
  kind: class
  summary: A program that the build runs is not found.
  headline: the program {missing} is not found
  explanation: It is not installed, or lies outside the PATH that Bazel gives to its steps, which
    can be shorter than yours.
  source: [tensorflow/tensorflow#4984, tensorflow/tensorflow#21588, ROCm/tensorflow-upstream#940]
  cure:
    advice:
      - text: That step runs a generator which the build has just made, and this status also means that one of its shared
          libraries is missing. Set LD_LIBRARY_PATH in `bazel.action_env`, with the folders of CUDA and of your compiler's libstdc++.
        matching: '(?:_genrule|_pygenrule)\n(?s:.*)Exit 127'
      - text: If this is Windows, that program is MSYS2's. Put MSYS2's usr/bin first on PATH, set BAZEL_SH to
          its bash.exe, and run `bazel shutdown`.
        matching: '/usr/bin/bash: (?:line \d+: )?(?:realpath|dirname|cp|ls|cat|mkdir|sed|grep|find|rm|uname): command'
        when: {system: windows}
      - text: That is a part of nvcc, which it finds only from its own toolkit. Name the toolkit's real folder
          in `cuda.path` or `cuda.search_paths`, and not a copy of nvcc or a link to it.
        matching: '\b(?:cicc|ptxas|fatbinary|nvlink|cudafe\+\+): (?:command )?not found'
      - text: The rule needs a program named python3 on PATH, whatever `python.path` says.
        matching: Failed to find python3 binary
      - text: That is a cross compiler. Install it, as with crossbuild-essential-armhf or
          crossbuild-essential-arm64 on Debian, and put it on PATH.
        matching: '(?:arm|aarch64)[\w-]*-linux-gnu\w*-[\w+]*: [Cc]ommand not'
      - text: The compiler looks for that part of binutils in its own folder and in /usr/bin.
          Install binutils, or link it there. For a CUDA build, set GCC_HOST_COMPILER_PREFIX in
          `bazel.repo_env` to its folder.
        matching: '(?:exec|execute|execvp\() ?\W{0,2}(?:\S*/)?(?:as|ld|ar|nm)\b'
      - Install it in a standard folder such as /usr/bin, or set PATH in `bazel.action_env`, which reaches every step.
      - text: Put MSYS2's usr/bin, Python and Git on PATH, and set BAZEL_SH to MSYS2's bash.exe.
        matching: for the given pattern
      - If the file exists, the interpreter on its first line is what is missing.
      - text: Bazel downloaded that program, which needs glibc's loader in its usual place. Alpine
          and NixOS lack that, so build in a container that has it.
        matching: external/\S+-linux-gnu/bin/
  log:
    - pattern: '(?:command not found|fish: Unknown command): (?P<missing>[\w/.+-]+)'
      example:
        log: "zsh: command not found: ninja"
        says: ninja is not
    - pattern: ^Command '(?P<missing>[\w/.+-]+)' not found
      example:
        log: "Command 'cmake' not found, but can be installed with:"
        says: program cmake
    - pattern: '(?P<missing>[\w/.+-]+): (?:command not found|not found$|bad interpreter)'
      example:
        log: "/bin/sh: 1: cmake: not found"
        says: cmake is not
    - pattern: 'execvp\((?P<missing>[\w/.+-]+), [\w.]+\)\": No such'
      examples:
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            wrapper.cc:80: "execvp(/usr/bin/ar, ...)": No such file or directory
          says: /usr/bin/ar
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            wrapper.cc:80: "execvp(external/python_x86_64-unknown-linux-gnu/bin/python3, ...)": No such file or directory
          says: Alpine
    - pattern: (?:env:|Can't exec|Cannot run program) \W{0,2}(?P<missing>[\w/.+-]+).*No such file
      example:
        log: "env: 'node': No such file or directory"
        says: node is not
    - pattern: '''(?P<missing>[\w/.+-]+)'' is not recognized as'
      example:
        log: "'swig' is not recognized as an internal or external command,"
        says: swig is not
    - pattern: (?:Cannot|Failed to) find (?P<missing>[\w/.+-]+) (?:in PATH|binary$)
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'a':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in fail: Cannot find bash in PATH, please make sure
        says: bash is not
    - pattern: unable to find utility \"(?P<missing>[\w/.+-]+)
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
          xcrun: error: unable to find utility "metal", not a developer tool or in PATH
        says: metal is not
    - pattern: '(?P<missing>[\w/.+-]+): cannot execute: required file not found'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
          /bin/bash: line 1: /opt/gen: cannot execute: required file not found
        says: first line
    - pattern: CreateProcessW?\(\"[^\"]*?(?P<missing>[\w/.+-]+)\".*cannot find the (?:file|path)
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
          ERROR: CreateProcessW("C:/msys64/usr/bin/perl.exe" a.pl): The system cannot find the file specified.
        says: perl.exe
    - pattern: Could not find files for the given pattern
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'a':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in fail: INFO: Could not find files for the given pattern(s).
        says: BAZEL_SH
    - pattern: 'sh: (?:line )?\d+: (?P<missing>[\w/.+-]+): No such file'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
          /bin/bash: line 1: /opt/m4: No such file or directory
        says: /opt/m4
    - pattern: (?:trying to exec|cannot execute) \W{0,2}(?P<missing>[\w/.+-]+).*No such file
      example:
        log: "gcc: error trying to exec 'as': execvp: No such file or directory"
        says: program as is
    - pattern: No such file|\A\Z
      step: \(Exit 127\)
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 127): bash failed: error executing command
          launcher: No such file or directory
        says: first line
    - cues: ": Command not found"
      pattern: '^g?make(?:\[\d+\])?: (?P<missing>[\w/.+-]+): Command'
      example:
        log: "make: arm-linux-gnueabihf-g++: Command not found"
        says: cross compiler
    - pattern: '^g?make(?:\[\d+\])?: (?P<missing>[\w/.+-]+): No such file'
      near: Error 127
      example:
        log: "make[2]: flatc: No such file or directory\nmake[2]: *** [all] Error 127"
        says: "flatc is not"

- code: shared-library-not-found
  kind: class
  summary: A shared library cannot be loaded.
  headline: the shared library {library} cannot be loaded
  explanation: It is not installed, or lies outside the folders that the loader searches.
  source: tensorflow/tensorflow#60326
  cure:
    advice:
      - text: A tool that the build made cannot find a DLL. Install the latest Visual C++ redistributable, and put the
          folders of any other DLLs, such as CUDA's, on PATH in `bazel.action_env`.
        matching: Exit -1073741515
      - text: NumPy needs that library from the system. On Debian and Raspberry Pi OS, install
          libatlas-base-dev or libopenblas-dev.
        matching: 'lib(?:f77blas|cblas|atlas|openblas)\.so'
      - text: If a wheel of your own lacks this file, copy it from bazel-bin/tensorflow into the
          installed tensorflow folder, and build the next one from a fresh output folder or a later
          release.
        matching: 'ImportError: libtensorflow_(?:cc|framework)\.so'
      - text: The downloaded compiler needs an old library of the system. Install libtinfo5 or libxml2, or
          use your own compiler, through `compiler.path`.
        matching: (?:clang|lld)\S*:.* lib(?:tinfo|ncurses|xml2)\.so
      - text: The build runs a tool that is linked to CUDA. Without a driver, put the toolkit's lib64/stubs
          on LD_LIBRARY_PATH, with a link named libcuda.so.1.
        matching: libcuda\.so
      - text: That library is TensorFlow's own. For your own program, put its folder on
          LD_LIBRARY_PATH or in the rpath, with the links that have the version in their names. A plug-in
          or op needs the release that it was built for.
        matching: '(?:libtensorflow|_pywrap_tensorflow)\w*\.(?:so|\d|dylib)[\w.]*(?:: cannot|''?$)'
      - Install the package that has {library}, in that exact version.
      - The {after_build} also finds it if its folder is on the loader's path (LD_LIBRARY_PATH).
      - text: Bazel runs its steps without your LD_LIBRARY_PATH. If the library is in an unusual folder, set
          that variable in `bazel.action_env`, which reaches the build's tools too.
        when: {system: linux}
        unless: after_build
      - text: On Windows, the DLL's folder must be on PATH.
        when: {system: windows}
  log:
    - pattern: '(?P<library>[\w.+-]+): cannot open shared object'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          clang: error while loading shared libraries: libtinfo.so.5: cannot open shared object file
        says: libtinfo5
    - pattern: 'while loading shared libraries: (?P<library>[\w.+-]+)$'
      example: "./app: error while loading shared libraries: libtensorflow_cc.so.2"
    - pattern: 'Library not loaded: ''?(?P<library>[\w@/.+-]+)'
      example:
        log: |-
          Traceback (most recent call last):
            File "a.py", line 1, in <module>
              import tensorflow
          ImportError: dlopen(a.so): Library not loaded: @rpath/libomp.dylib
        says: libomp.dylib
    - step: \(Exit -1073741515\)
      example:
        log: |
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit -1073741515): bash failed: error executing command
        says: PATH

- code: wrong-architecture
  kind: class
  summary: A program or library is for another kind of processor.
  source: reproduced with GCC 12 and binutils
  cure:
    advice:
      - text: The simulator and the device need libraries of their own, even for the same processor. Build for
          ios_sim_arm64, or leave arm64 out of the simulator's architectures.
        matching: (?i)simulator
      - text: A library for another processor is on the link line. Build that dependency with the same
          cross compiler, or name the target's copy.
        matching: generic ELF|wrong format|incompatible (?:with|target)|attempting to link
      - Run `file` on the file that the line names, and on Bazel, Python and the compiler.
      - If that file is Bazel, install the one for this processor. Bazelisk may lack it for a
        version that is not a release.
      - For a cross build, select the toolchain with `cpu.cross_config`, so that the build's own
        tools stay native.
      - text: On Apple silicon, no part may run under Rosetta.
        when: {system: macos}
  log:
    - pattern: (?i)Exec format error|Relocations in generic ELF|cannot execute binary|incompatible (?:architecture|target)|file in wrong format|is incompatible with (?:elf|aarch)|wrong ELF class|LNK1112|Bad CPU type|not a valid Win32|but attempting to link with|but linking in (?:object file|dylib)
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
          /bin/bash: protoc: cannot execute binary file: Exec format error
        says: cpu.cross_config

- code: sandbox-failed
  kind: class
  summary: Bazel's sandbox does not work on this machine.
  source: the messages of AbstractSandboxSpawnRunner in Bazel 6.5
  cure:
    advice:
      - Add `build --spawn_strategy=local` to `extra_lines`, which builds without it.
        Containers, network disks and some kernels refuse the mounts that it needs.
  log:
    - pattern: 'linux-sandbox[\w-]*\.cc:\d+: \"(?!execvp)|during sandboxed execution'
      example:
        log: 'linux-sandbox-pid1.cc:180: "mount": Operation not permitted'
        says: spawn_strategy

- code: permission-denied
  kind: class
  summary: The build may not read, write or run a file.
  source: tensorflow/tensorflow#36132
  cure:
    advice:
      - text: ccache cannot write inside Bazel's sandbox. Name the real compiler in `compiler.path`, or set
          CCACHE_DISABLE=1 in `bazel.action_env`.
        matching: ccache
      - text: That folder belongs to the system's Python. Run `python3 -m venv DIR`, and install
          there.
        matching: /usr/\S*(?:site|dist)-packages
      - Check the owner and mode of the file that the line names, as after a build under another account,
        and that its disk is not mounted read-only or noexec.
      - To move Bazel's output to a local disk of your own, add --output_user_root=DIR to
        `bazel.startup`.
      - text: On Windows, a virus scanner or an editor may be holding the file open.
        when: {system: windows}
  log:
    - pattern: "[Pp]ermission denied|Access is denied|Read-only file system|not permitted$"
      examples:
        - log: "ERROR: cannot create /cache/a (Permission denied)"
          says: owner
        - log: "ERROR: Could not install packages due to an OSError: [Errno 13] Permission denied: '/usr/lib/python3/dist-packages/a'"
          says: venv
        - log: "Error in download_and_extract: Error downloading [https://example.org/a.zip] to /a: /a (Permission denied)"
          says: owner

- code: memory-exhausted
  kind: class
  summary: A program cannot get the memory that it asks for.
  explanation: The machine is short of memory, or a limit on the process is too low.
  source: reproduced with Python 3.11
  cure:
    advice:
      - Use fewer `jobs`, or give the machine more memory.
      - text: Check `ulimit -v` and the container's limit.
        when: {system: [linux, macos]}
  log:
    - pattern: MemoryError|bad_alloc|Cannot allocate memory|[Oo]ut of memory|paging file
      example:
        log: |-
          Traceback (most recent call last):
            File "a.py", line 1, in <module>
              import tensorflow
          MemoryError
        says: fewer `jobs`

- code: build-interrupted
  kind: class
  summary: The build was stopped from outside.
  explanation: A person, a time limit or a closed terminal ended it before anything had failed.
  source: reproduced with Python 3.11
  cure:
    advice:
      - text: Raise that limit, which `ulimit -a` shows.
        matching: limit exceeded
      - Run it again. Finished steps are kept. In CI, keep `cache.disk` between runs.
      - A CI runner can also be shut down for lack of memory, so try fewer `jobs`.
  log:
    - pattern: '[Bb]uild interrupted|KeyboardInterrupt|caught \w+ signal|TIME LIMIT|exit code 143|operation was canceled|maximum execution time|received a shutdown signal|execution took longer than|Build timed out|(?:Terminated|Hangup|limit exceeded) signal terminated'
      examples:
        - log: "ERROR: build interrupted"
          says: Run it again
        - log: The operation was canceled.
          says: Run it again
        - log: "gcc: internal compiler error: CPU time limit exceeded signal terminated program cc1plus"
          says: ulimit
    - step: \((?:Terminated|Hangup|Interrupt|CPU time limit)
      example:
        log: "ERROR: BUILD:1:1: Compiling a.cc failed: (Terminated): gcc failed"
        says: Run it again

- code: arguments-too-long
  kind: class
  summary: A command is longer than the system allows.
  explanation: Some steps name thousands of files, and the environment counts towards the limit.
  source: reproduced with Bash
  cure:
    advice:
      - Add `build --features=compiler_param_file` to `extra_lines`, and shorten the paths with
        --output_user_root=DIR in `bazel.startup`.
  log:
    - pattern: Argument list too long
      example:
        log: "gcc: Argument list too long"
        says: compiler_param_file

- code: gpu-cannot-run
  kind: class
  summary: TensorFlow cannot run its code on this GPU.
  explanation: The build, the driver and the installed CUDA files must all suit the GPU.
  source: the messages of the tree's convolution kernels and of CUDA's runtime
  cure:
    advice:
      - text: cuDNN did not start. Install the version that TensorFlow was built for, and set
          TF_FORCE_GPU_ALLOW_GROWTH=true, so that it has memory left.
        matching: convolution algorithm|DNN library
      - >-
        `nvidia-smi` shows the newest CUDA that the driver can run. Update the driver if the build's
        CUDA is newer.
  log:
    - pattern: driver version is insufficient|CUDA_ERROR_(?:INVALID_HANDLE|SYSTEM_DRIVER_MISMATCH)|Failed to get convolution algorithm|DNN library (?:is not found|initialization failed)
      example:
        log: "InternalError: CUDA driver version is insufficient for CUDA runtime version"
        says: Update the driver

- code: dangling-link
  kind: class
  summary: A link that the build makes leads nowhere.
  headline: the link {link} leads nowhere
  source: [tensorflow/tensorflow#1256, tensorflow/tensorflow#13928]
  cure:
    advice:
      - If you have upgraded Python, NumPy or CUDA, run `tfcfg write` and `bazel clean --expunge`.
      - Check that the file to which it points exists and is readable, as after `chmod a+r`.
  log:
    - cues: is a dangling symbolic link
      pattern: (?:'(?P<link>[^']+)' )?is a dangling
      example: "ERROR: /src/BUILD:1:1: declared output 'cuda/include/cudnn.h' is a dangling symbolic link."
