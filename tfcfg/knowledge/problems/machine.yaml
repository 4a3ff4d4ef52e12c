# The machine and its programs

- code: compiler-out-of-memory
  summary: The compiler runs out of memory.
  explanation: Some of TensorFlow's files take gigabytes each to compile, and Bazel starts one job
    for each core.
  source: FloopCZ/tensorflow_cc#247
  replaces: [bazel-server-died, process-killed]
  check: doctor.machine
  cure:
    advice:
      - text: A 32-bit compiler or linker cannot use more than about 3 GB, whatever the machine has.
          Cross-compile from a 64-bit machine, or give that file -O1 and -g0.
        matching: 'memory exhausted|out of memory allocating'
        around: 'armv7l|gnueabihf|i[36]86|/home/pi/'
      - Set `jobs` to {jobs}, which this machine's memory can feed.
      - text: Set `jobs` to {fewer_jobs}, which is half of what this build used.
        settings: {jobs: "{fewer_jobs}"}
      - text: "Run fewer compilers at once: `jobs` set to auto allows one for each 2 GiB."
        unless: [jobs, fewer_jobs]
      - Swap space helps too. Files that are already compiled are not compiled again.
  log:
    - cues: [Killed, Getötet, Processus arrêté, (killed), Убито, 已杀死, 強制終了]
      pattern: signal terminated|\bcc1|execute command|(?:Compil|compil|Link).*failed:? \(
      examples:
        - log: "g++: internal compiler error: Killed (program cc1plus)"
          says: jobs
        - log: "clang: error: unable to execute command: Killed"
          says: jobs
        - log: "gcc: 致命错误:已杀死 signal terminated program cc1plus"
          says: jobs
        - log: "ERROR: BUILD:1:1: Compiling a.cc failed: (Killed): clang failed"
          says: jobs
    - cues: signal terminated program
      pattern: ^(?!.*(?:Segmentation|Interrupt|Abort|Illegal|Terminated|Hangup|Bus|Floating|exceeded))
      example:
        log: "gcc: fatal error: Morto signal terminated program cc1plus"
        says: jobs
    - cues: [(Exit 137), terminated by signal 9]
      pattern: Compil|compil|Link
      example:
        log: "ERROR: BUILD:1:1: Linking a.so failed: (Exit 137): clang failed"
        says: jobs
    - cues: Cannot allocate memory
      pattern: link failed|cannot execute
      example:
        log: "ld: final link failed: Cannot allocate memory"
        says: jobs
    - cues: [terminated with signal 9, died due to signal 9]
      example:
        log: "collect2: fatal error: ld terminated with signal 9"
        says: jobs
    - cues: [virtual memory exhausted, "failed: memory exhausted", "failed: Memory exhausted"]
      example:
        log: "virtual memory exhausted: Cannot allocate memory"
        says: jobs
    - cues: out of memory
      pattern: '(?:cc1\w*|LLVM ERROR|\bld\S{0,9}): (?:fatal error: )?out of memory'
      example:
        log: "cc1plus: out of memory allocating 65536 bytes"
        says: jobs

- code: bazel-server-died
  summary: The Bazel server died during the build.
  explanation: The usual reason is memory. The server is a large process, which can outgrow its Java
    heap or be ended by the system.
  source: remicres/otbtf#62
  replaces: [process-killed]
  cure:
    advice:
      - text: Its heap is full. Give it a larger one, as with --host_jvm_args=-Xmx8g in
          `bazel.startup`.
        matching: ran out of memory|heap space
      - The server's last output is in {log}.
      - If the system's log (`dmesg` on Linux) shows that it was ended for memory, use fewer `jobs`,
        or give the container or virtual machine more.
  details:
    - 'log file: ''(?P<log>[\w/\\:.+-]+)'''
  log:
    - cues:
        - Server terminated abruptly
        - unexpected EOF from Bazel server
        - RPC without an explicit exit code
      example:
        log: "Server terminated abruptly (error code: 14, log file: '/out/jvm.out')"
        says: /out/jvm.out
    - cues: [ran out of memory and crashed, "Error: Java heap space"]
      examples:
        - log: "java.lang.OutOfMemoryError: Java heap space"
          says: dmesg
        - log: "java.lang.OutOfMemoryError: Java heap space"
          says: -Xmx

- code: disk-full
  summary: The disk is full.
  explanation: A build writes tens of gigabytes to Bazel's output base, which is under the home
    directory unless it is moved.
  source: bazelbuild/bazel#1871
  replaces: [bazel-server-died, download-checksum-mismatch, download-failed]
  check: doctor.machine
  cure:
    advice:
      - text: The file is in /tmp, which may be a small disk of its own. Set TMPDIR to a larger one.
        matching: '[ \x27]/tmp/'
      - Free some space (`bazel clean --expunge` in other checkouts), or add `startup
        --output_user_root=DIR` to `extra_lines`.
  log:
    - cues: [space left on device, quota exceeded, not enough space on the disk]
      pattern: (?i)no space|dis[kc]
      example:
        log: "a.cc:9:1: fatal error: error writing to /tmp/cc.s: No space left on device"
        says: output_user
    - cues: No space left on device
      near: "ERROR: "
      in_warning: true
      example:
        log: |-
          WARNING: Download failed: write (No space left on device)
          ERROR: cannot fetch
        says: output_user
    - cues:
        - "[Errno 28]"
        - kein Speicherplatz mehr
        - Aucun espace disponible
        - 设备上没有空间
        - No queda espacio
        - "[WinError 112]"
        - LNK1180
      example:
        log: "OSError: [Errno 28] 设备上没有空间"
        says: output_user

- code: patchelf-missing
  summary: The wheel is packed with patchelf, which is not found.
  explanation: patchelf sets the library paths inside the wheel, after everything is compiled. Some
    releases start that step without your PATH.
  source: tensorflow/tensorflow#82195
  check: doctor.programs
  cure:
    advice:
      - Get it from the system's packages (`apt install patchelf`), not from pip or Conda, so that
        it lands in /usr/bin. The next run repeats only the packing.
  log:
    - cues: patchelf
      pattern: (?:Errno 2\]|No such file or directory|required utility).{0,60}\bpatchelf
      example:
        log: "FileNotFoundError: [Errno 2] Datei nicht gefunden: 'patchelf'"
        says: apt install patchelf
    - cues: [/usr/bin/patchelf, /usr/local/bin/patchelf]
      pattern: No such file|not found
      example:
        log: "bash: /usr/bin/patchelf: No such file or directory"
        says: apt install patchelf
    - cues: patchelf
      pattern: '(?:sh: |\d: )patchelf\s?[:\uff1a]|not found: patchelf'
      example:
        log: "build_pip_package: línea 255: patchelf: orden no encontrada"
        says: apt install patchelf
    - cues: patchelf
      pattern: '\bpatchelf\W{0,2}: (?:command not found|not found|No such file)'
      example:
        log: "build_pip_package: line 255: patchelf: command not found"
        says: apt install patchelf

- code: build-tool-missing
  summary: A program that the build runs is not installed.
  headline: the build runs {tool}, which is not installed
  explanation: Bazel fetches most of what it needs, but takes a few programs from the machine.
  source: [tensorflow/tensorflow#20562, rocm-arch/tensorflow-rocm#56, tensorflow/tensorflow#62500]
  check: [doctor.cmake, doctor.programs]
  cure:
    advice:
      - text: From 2.15 to 2.19 some steps run with no PATH at all, so they find python3 only in /usr/bin, /bin or
          /usr/local/bin. Link it there.
        matching: 'env: \W{0,2}python3\W{0,2}:'
        when: {tensorflow: ">=2.15,<=2.19"}
      - Install {tool} in a standard folder, such as /usr/bin (in MSYS2 on Windows).
      - text: Install the g++ of the same version as the gcc in `compiler.path`. If it is there, that
          setting must be the real path, such as /usr/bin/gcc-12, and not a link from another
          folder.
        matching: 'cc1plus'
      - text: Many systems have only python3. Install python-is-python3, or make a link named python
          in /usr/bin.
        matching: 'env: \W{0,2}python\W{0,2}:'
  log:
    - cues: command not found
      pattern: ": (?P<tool>xxd|patch|unzip|swig|perl|git|rsync): command"
      example:
        log: "/bin/bash: line 1: xxd: command not found"
        says: Install xxd
    - cues: cc1plus
      pattern: cannot execute|error trying to exec
      facts: {tool: g++}
      example:
        log: "gcc: fatal error: cannot execute 'cc1plus': execvp: No such file"
        says: Install g++
    - cues: No such file
      pattern: '\benv: \W{0,2}(?P<tool>python3?|bash|perl)[''\u2019]?: No such'
      example:
        log: "/usr/bin/env: 'python': No such file or directory"
        says: Install python

- code: host-tool-illegal-instruction
  summary: A program that the build runs uses an instruction that this CPU lacks.
  explanation: The build runs programs that it has just compiled, and the optimisation flags reach
    those too.
  source: tensorflow/tensorflow#22954
  replaces: [cpu-lacks-instructions]
  check: [doctor.compiler, doctor.deep]
  cure:
    advice:
      - Name the CPU that will run TensorFlow in `cpu.target`, and keep only flags that this machine
        can run in `cpu.opt_flags` and in any --host_copt.
      - If you gave no such flags, the program may come from a cache that another machine filled, or
        load an installed package such as NumPy. Build without the cache, and try importing that
        package.
  log:
    - cues:
        - Illegal instruction
        - illegal hardware instruction
        - Ungültiger Maschinenbefehl
        - Instruction non permise
        - Недопустимая инструкция
        - 非法指令
        - Instrucción ilegal
      pattern: ^(?!\++ |.*instruction.*\s(?:bazel|bazelisk|java)(?:\s|$))
      near: [bazel-out, "ERROR: "]
      unless: [PLEASE submit a bug report, "Stack dump:"]
      example:
        log: "ERROR: BUILD:1:1: Generating ops failed: (Illegal instruction): bash failed"
        says: cpu.target
    - cues: [(Exit 132), Process terminated by signal 4]
      example:
        log: "ERROR: BUILD:1:1: Executing genrule //:ops failed (Exit 132)"
        says: cpu.target
    - cues: [(Exit -1073741795), exited with code -1073741795]
      example:
        log: 'error MSB6006: "cmd.exe" exited with code -1073741795.'
        says: cpu.target

- code: cpu-lacks-instructions
  formerly: target-lacks-instructions
  summary: The program uses an instruction that this CPU lacks.
  headline: TensorFlow was compiled to use {feature}, which this CPU lacks
  explanation: -march=native describes the machine that builds, and the published wheels need AVX.
  source: tensorflow/tensorflow#6896
  check: [doctor.compiler, verify.targets]
  cure:
    advice:
      - Save the output of `tfcfg probe` on the machine that will run it, name that file in
        `cpu.target`, and build again.
      - If you did not build it, `python -X faulthandler` shows which package stops. On Arm boards
        that is often NumPy, which OPENBLAS_CORETYPE=ARMV8 cures.
      - Rosetta, emulators and some virtual machines hide AVX. On Apple silicon, use an arm64 Python
        and wheel.
  log:
    - cues: was compiled to use
      pattern: use (?P<feature>[\w.]+) instructions, but these aren
      example:
        log: F0000 00:00:1.5 9 cpu_feature_guard.cc:3] The TensorFlow library was compiled to use SSE4.1 instructions, but these aren't available on your machine.
        says: SSE4.1
    - cues:
        - Illegal instruction
        - illegal hardware instruction
        - Ungültiger Maschinenbefehl
        - Instruction non permise
        - Недопустимая инструкция
        - 非法指令
        - Instrucción ilegal
        - SIGILL)
        - signal SIGILL
      pattern: ^(?!\++ |.*instruction.*\s(?:bazel|bazelisk|java)(?:\s|$))
      unless: [PLEASE submit a bug report, "Stack dump:"]
      example:
        log: |-
          >>> import tensorflow
          Illegal instruction (core dumped)
        says: tfcfg probe

- code: bazel-not-installed
  formerly: no-bazel
  summary: Bazel is not installed, or is not on PATH.
  explanation: TensorFlow is built with Bazel, and each release needs a particular version.
  source: reproduced with Bash
  check: planning.rules.workspace
  cure:
    advice:
      - Install Bazelisk under the name bazel. It fetches the version that a tree names.
  log:
    - cues: Cannot find bazel
      example:
        log: Cannot find bazel. Please install bazel/bazelisk.
        says: Bazelisk
    - pattern: '(?:(?<![\w/.-])|bin/)bazel(?:isk)?\W{0,2}:? (?:command not found|not found|No such file|is not recognized as)|(?:found|directory|command): ''?bazel\b(?![-/])'
      examples:
        - log: "zsh: command not found: bazel"
          says: Bazelisk
        - log: "'bazel' is not recognized as an internal or external command,"
          says: Bazelisk

- code: compiler-not-found
  summary: The compiler that the build names is not there.
  headline: the build names the compiler {compiler}, which is not there
  explanation: It is not installed, or has moved since the tree was configured. The tree's release
    configs name the compilers of TensorFlow's own containers.
  source: unix_cc_configure.bzl of rules_cc
  check: doctor.compiler
  cure:
    advice:
      - Install a compiler, name it in `compiler.path`, and run `tfcfg write`.
      - use: fetch-again
  log:
    - cues: either correct your path or set the
      pattern: find \S*(?:gcc|clang|cc)
      example:
        log: Cannot find gcc or CC; either correct your path or set the CC environment variable
        says: compiler.path
    - pattern: 'execvp\((?P<compiler>[\w/.+-]*\b(?:gcc|clang|clang\+\+|g\+\+|cc)(?:-[\d.]+)?), \.\.\.\)\": No such'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          wrapper.cc:80: "execvp(/usr/lib/llvm-17/bin/clang, ...)": No such file or directory
        says: llvm-17
    - pattern: '(?:sh|\d): (?P<compiler>[\w/.+-]*\b(?:gcc|clang|clang\+\+|g\+\+|cc)(?:-[\d.]+)?): (?:command not found|not found|No such file|is not recognized as)'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          cc_wrapper.sh: line 9: /opt/bin/gcc-11: No such file or directory
        says: /opt/bin/gcc-11
    - pattern: No CMAKE_\w+_COMPILER could be found
      phases: configure
      example:
        log: |-
          CMake Error at CMakeLists.txt:2 (project):
            No CMAKE_CXX_COMPILER could be found.
        says: Install a compiler
    - cues: Cannot find gcc or CC
      example: "Auto-Configuration Error: Cannot find gcc or CC"

- code: script-has-crlf
  summary: A script has Windows line ends (CRLF).
  explanation: The shell takes the carriage return for a part of the command. Git writes such files
    when core.autocrlf is on, as with a checkout that Windows shares with WSL or Docker.
  source: reproduced with Bash
  check: doctor.programs
  cure:
    advice:
      - Clone again with `git clone -c core.autocrlf=false`.
  log:
    - pattern: '\\r[''\u2019]+(?::|$)|\^M: bad interpreter'
      examples:
        - log: './configure: line 2: $''\r'': command not found'
          says: autocrlf
        - log: '/usr/bin/env: ‘python3\r’: No such file or directory'
          says: autocrlf

- code: git-too-old
  summary: This Git is too old for Bazel's repository rules.
  explanation: They run `git -C`, which came with Git 1.8.5.
  source: tensorflow/tensorflow#36892
  when: {tensorflow: ">=1.14,<=2.3", git: "<1.8.5"}
  cure:
    advice:
      - Put a newer Git first on PATH.
  log:
    - cues: "Unknown option: -C"
      near: git
      example:
        log: |-
          Unknown option: -C
          usage: git [--version]
        says: 1.8.5

- code: process-killed
  summary: The system killed the build.
  explanation: Most often the machine or container ran out of memory. A time limit or a person can
    also kill a process, and the log does not tell these apart.
  source: reproduced with Bash
  cure:
    advice:
      - Look for an out-of-memory kill in `dmesg` or the job's record. If there is one, lower `jobs`
        or raise the memory limit. Finished steps are kept.
  log:
    - pattern: '(?:^|\d )Killed\b|^zsh: killed|exit (?:code|status):? 137|code: 137|OOMKilled|oom[-_]kill'
      examples:
        - log: "build.sh: line 4:  77 Killed    bazel build //:a"
          says: memory
        - log: "##[error]Process completed with exit code 137."
          says: memory
    - step: \((?:Killed|Exit 137)\)
      example:
        log: "ERROR: BUILD:1:1: Executing genrule //:a failed: (Killed): bash failed"
        says: memory

- code: process-limit-reached
  summary: The build reaches a limit on open files or threads.
  explanation: Bazel sizes its work by the machine's cores, whatever the limits of the account or
    container are.
  source: reproduced with Python 3.11
  cure:
    advice:
      - Lower `jobs`, or raise the limits with `ulimit -n` and `ulimit -u`. Then run `bazel
        shutdown`, so that the server starts under the new limits.
  log:
    - pattern: "Too many open files|create (?:new )?native thread|fork: .*temporarily unavail"
      example:
        log: "ERROR: /src/BUILD:1:1: a.params (Too many open files)"
        says: ulimit
