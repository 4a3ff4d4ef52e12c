# Classes of failure: starting and fetching

- code: bazel-option-rejected
  kind: class
  summary: Bazel rejects one of its options.
  headline: Bazel rejects the option {option}
  explanation: The option is misspelt, has a bad value, stands in the wrong place, or belongs to
    another version of Bazel.
  source: reproduced with Bazel 6.5
  cure:
    advice:
      - text: Bazel suggests {suggestion}.
        matching: '[Dd]id you mean ''?(?P<suggestion>--[\w-]+)'
      - text: That option has changed its form. Limit the build with `jobs`, or with --local_ram_resources and
          --local_cpu_resources.
        matching: --local_resources
      - >-
        `tfcfg explain` shows which rc file gives it. A compiler's flag needs --copt= before it, and
        a startup option stands before the word build.
      - use: tested-bazel
  log:
    - pattern: (?:Unrecognized option:|While parsing option|Unknown startup option:|Invalid options syntax:) '?(?P<option>-[\w@/:.-]*\w)
      example:
        log: "ERROR: Unrecognized option: --copts=-O2"
        says: option --copts
    - pattern: (?P<option>--\w+) is deprecated\. Please use
      example: "ERROR: --local_resources is deprecated. Please use --local_ram_resources and --local_cpu_resources instead."

- code: outside-workspace
  kind: class
  summary: Bazel was run outside the source tree.
  explanation: It looks for a WORKSPACE or MODULE.bazel file in the current folder and above.
  source: reproduced with Bazel 6.5
  cure:
    advice:
      - Change to the top folder of the checkout, and run it there.
  log:
    - pattern: only supported from within a workspace
      example:
        log: "ERROR: The 'build' command is only supported from within a workspace"
        says: top folder

- code: bazel-cannot-run
  kind: class
  summary: Bazel itself cannot start, or crashes.
  source: reproduced with Bazel 7.7 under Java 17
  cure:
    advice:
      - use: own-remedy
      - text: This Bazel needs a newer Java than the one that runs it. Set JAVA_HOME to a newer JDK, or use
          Bazelisk, whose Bazel brings its own.
        matching: more recent version of the Java Runtime|UnsupportedClassVersion
      - text: Bazel needs a user's name and home, which a container may lack. Set the variables USER and HOME.
        matching: \$(?:USER|HOME) is not set
      - Run `bazel version` outside the checkout. If that fails too, install Bazel again, in the
        build that brings its own Java.
      - Run `bazel shutdown`, then give it a fresh folder on a local disk, with
        --output_user_root=DIR in `bazel.startup`.
      - use: tested-bazel
  log:
    - pattern: 'Server crashed during|ouldn''t (?:connect to server|find java)|bazel crashed|FATAL: |\bFATAL [\d:.]+ src/main'
      phases: start-up
      example:
        log: "FATAL: Server crashed during startup"
        says: output_user_root
    - pattern: Unhandled exception thrown during build|could not (?:run|start) Bazel|java\.lang\.(?!UnsatisfiedLink)\w+(?:Error|StateException|PointerException)|Command '\[.{0,80}bazel.{0,60}'(?:--)?version'\]' returned
      example:
        log: "subprocess.CalledProcessError: Command '['bazel', 'version']' returned non-zero exit status 36"
        says: bazel version
    - cues: more recent version of the Java Runtime
      example:
        log: "java.lang.UnsupportedClassVersionError: com/google/devtools/build/lib/bazel/Bazel has been compiled by a more recent version of the Java Runtime (class file version 65.0)"
        says: JAVA_HOME

- code: cmake-error
  kind: class
  summary: CMake cannot configure the build.
  source: reproduced with CMake
  cure:
    advice:
      - text: CMake {needed} or later is needed.
        around: 'CMake (?P<needed>\d[\d.]*\d) or higher is required'
      - text: CMake lacks {variables}. Install what supplies them, or set them with -D.
        around: 'Could NOT find \w+ \(missing:\s+(?P<variables>\w[\w ]{0,120})\)'
      - use: own-remedy
      - text: This CMake is too old for the project. Install a newer one, as with `pip install cmake`.
        matching: or higher is required|Unknown CMake command
      - text: Two projects define the same target. Let one of them supply that dependency, and guard the
          other's add_subdirectory or add_library with `if(NOT TARGET ...)`.
        matching: already exists|another target with the same name
      - text: XNNPACK does not know this processor's name. Set CMAKE_SYSTEM_PROCESSOR to one such as aarch64,
          armv7 or x86_64, and build one architecture at a time.
        matching: CMAKE_SYSTEM_PROCESSOR|OSX_ARCHITECTURES
      - text: The compiler cannot build a trivial program. Check its path, its flags and the sysroot in your
          toolchain file.
        around: is not able to compile a simple test
      - text: Give CMake the folder tensorflow/lite, or tensorflow/lite/c. The rest of TensorFlow 2 builds
          only with Bazel.
        around: does not appear to contain CMakeLists
      - text: CMake 4 refuses projects that ask for a version below 3.5. Pass
          -DCMAKE_POLICY_VERSION_MINIMUM=3.5.
        matching: Compatibility with CMake < 3\.5
      - text: If you have {package}, add the folder in which it is installed to CMAKE_PREFIX_PATH.
          Otherwise install its development package.
        matching: (?:Could NOT find |file provided by \"|providing \"Find)(?P<package>\w+)
      - text: TensorFlow Lite can be installed only if each of its dependencies is installed
          already. Turn TFLITE_ENABLE_INSTALL off, and use it through add_subdirectory.
        matching: not in any export set|file INSTALL cannot find
      - text: CMake downloads the dependencies with Git and HTTPS, so check the network and proxy.
        matching: Failed to (?:clone|checkout)|(?:Build|CMake) step for|download
      - use: ways-around
      - Supply what the message names, and start again in an empty build folder, because CMake keeps
        earlier answers.
  log:
    - pattern: CMake Error|^Could NOT find 
      examples:
        - log: |-
            CMake Error at CMakeLists.txt:1 (cmake_minimum_required):
              Compatibility with CMake < 3.5 has been removed
          says: POLICY_VERSION
        - log: 'CMake Error: install(EXPORT "a" ...) includes target "a" which requires target "b" that is not in any export set.'
          says: TFLITE_ENABLE_INSTALL
        - log: |-
            CMake Error at FetchContent.cmake:9 (message):
              Build step for eigen failed: 2
          says: network

- code: configure-failed
  kind: class
  summary: TensorFlow's ./configure fails.
  explanation: It runs Bazel, Python and the compiler, and stops if one of them fails or answers in
    a way that it does not expect.
  source: configure.py of 2.10.0
  cure:
    advice:
      - use: own-remedy
      - Run `tfcfg write` instead. It takes the same variables, and names a wrong one.
  log:
    - phases: configure
      example:
        log: |-
          Traceback (most recent call last):
            File "configure.py", line 1, in <module>
              import tensorflow
          OSError: odd
        says: tfcfg write

- code: locked-package-failed
  kind: class
  summary: A Python package that the tree pins does not install.
  explanation: Bazel runs pip for each package in the tree's requirements lock. That fails without a
    way to the package index, or when the pinned version has no wheel for this Python and platform.
  source: whl_library of rules_python
  cure:
    advice:
      - text: pip had to compile the package, since it has no wheel for this platform. Install a compiler and
          the package's libraries, such as HDF5 for h5py, or pin a version that has a wheel.
        around: Failed building wheel|Failed to build|metadata-generation-failed|subprocess-exited-with-error
      - text: The lock lacks the checksum of this platform's file. Make it again, with
          `bazel run //ci/official/requirements_updater:requirements.update`.
        around: DO NOT MATCH THE HASHES|require-hashes
      - text: The index has no such version for this Python and platform. Change that pin in the
          requirements_lock file, or choose another `python.version`.
        around: No matching distribution
      - use: other-python
      - Behind a proxy or mirror, pass HTTPS_PROXY or PIP_INDEX_URL in `bazel.repo_env`.
      - text: Otherwise choose another `python.version`, or change the pin in the requirements_lock
          file of your Python version.
        when: {tensorflow: ">=2.14"}
  log:
    - pattern: whl_library|wheel_installer|pip_repository
      example:
        log: |-
          Error in fail: whl_library pypi_h5py failed: Collecting h5py
          ERROR: No matching distribution found for h5py==1
        says: PIP_INDEX_URL
    - step: repository '@*(?:pypi|\w*pip_deps)_
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'pypi_lit':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in fail: the command returned 1
        says: requirements_lock

- code: patch-failed
  kind: class
  summary: A patch of the tree does not apply to its dependency.
  explanation: Bazel applies it after the download, with its own code or with the program patch.
  source: reproduced with Bazel 6.5
  cure:
    advice:
      - text: The patch was never tried, because the program that applies it did not run. Install
          patch, which on Windows is `pacman -S patch` in MSYS2, and set BAZEL_SH to that bash.exe.
        around: 'patch\W{0,2}:? (?:command )?not found|Cannot run program|CreateProcess'
      - text: On Windows, start MSYS2 once by hand, install patch there with `pacman -S patch`, and set BAZEL_SH to its
          bash.exe.
        matching: msys\S*bash|bash\.exe
      - Undo any change to the dependency's version or to the patch, and clone with `git clone -c
        core.autocrlf=false`.
      - If the dependency has the change already, take that patch out of its patch_file list.
  log:
    - pattern: 'Error applying patch|Hunk #\d+ FAILED|Error in patch|patch -p1'
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'a':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in patch: Error applying patch /src/a.patch: Incorrect Chunk
        says: autocrlf

- code: fetch-failed
  kind: class
  summary: A dependency cannot be fetched or unpacked.
  explanation: Either it is not there, the network or a proxy is in the way, or what arrived is not
    the archive.
  source: reproduced with Bazel 6.5
  cure:
    advice:
      - text: That Bazel may not be published for this processor. Build it from source, or take it
          from the system's packages or Conda.
        matching: download Bazel.*(?:\b404|unsupported)
      - text: The repository has no such branch or tag. `git ls-remote URL` lists those it has.
        matching: Remote branch \S+ not found|couldn't find remote ref
      - text: Bazel runs Git for this one, so check that `git ls-remote` reaches that address, with Git's own proxy
          settings. Or replace the git_repository by an http_archive of the same commit.
        matching: git fetch|Error cloning
      - Try again, and check HTTPS_PROXY. An archive that you fetch by other means can go in a
        folder of `cache.distdir`.
      - If it arrived but cannot be unpacked, check the free space, set a UTF-8 locale, and run
        `bazel clean --expunge`.
  log:
    - pattern: 'Could not resolve host|failure in name resolution|UnknownHostException|git-upload-pack|(?:Read|[Cc]onnect(?:ion)?) timed out|Network is unreachable|^curl: \(\d+\)|could not resolve the version|GET returned [45]\d\d'
      example:
        log: "curl: (6) Could not resolve host: example.org"
        says: HTTPS_PROXY
    - phases: download
      examples:
        - log: |-
            ERROR: An error occurred during the fetch of repository 'a':
               Traceback (most recent call last):
            	File "/src/rule.bzl", line 9, column 13, in _impl
            		fail(problem)
            Error in extract: Error extracting a.tar.gz: Input is not in the .gz format
          says: cache.distdir
        - log: "fatal: Remote branch v2.99.0 not found in upstream origin"
          says: ls-remote

- code: repository-rule-failed
  kind: class
  summary: A rule that sets up a dependency fails.
  headline: the rule that sets up {repository} fails
  explanation: Such rules look at the machine before the build, and the quoted message is the rule's own.
  source: tensorflow/tensorflow#58210
  cure:
    advice:
      - use: own-remedy
      - text: That script runs under the first python3 on PATH, and makes symbolic links. On Windows, turn on Developer
          Mode, and turn off the Microsoft Store's aliases for Python. If it timed out, try again on an idle
          machine, or raise its 20 seconds in LLVM's utils/bazel/configure.bzl.
        around: Failed to execute overlay script
      - text: On Windows these rules need Bash, patch and a real Python. Set BAZEL_SH to MSYS2's bash.exe, name
          python.exe in `python.path`, and turn off the Microsoft Store's aliases for Python.
        around: (?i)[a-z]:/\S*(?:python_configure|remote_config/common|llvm\S*configure)\.bzl
      - text: An earlier attempt has left its files behind, which `bazel clean --expunge` removes.
        matching: File exists|already exists
      - line: build --java_runtime_version=remotejdk_11
        text: Install a JDK and set JAVA_HOME to it, or add {line} to `extra_lines`.
        matching: local_jdk|JAVA_HOME
      - use: other-python
      - use: ways-around
      - Check that the program or folder which the message names is there, and that its setting names it.
        `tfcfg doctor` checks the usual ones.
      - use: tested-bazel
      - use: fetch-again
  log:
    - phases: repository-rule
      examples:
        - log: "Error in fail: Cuda Configuration Error: nothing here. Please set FOO_PATH to the folder."
          says: "a way out: \"set FOO_PATH to the folder\""
        - log: |-
            ERROR: An error occurred during the fetch of repository 'local_config_git':
               Traceback (most recent call last):
            	File "/src/rule.bzl", line 9, column 13, in _impl
            		fail(problem)
            Error in fail: something new
          says: sets up local_config_git
        - log: |-
            ERROR: An error occurred during the fetch of repository 'a':
               Traceback (most recent call last):
            	File "/src/rule.bzl", line 9, column 13, in _impl
            		fail(problem)
            Error in symlink: Could not create symlink from /a to /b (File exists)
          says: earlier attempt
        - log: |-
            ERROR: An error occurred during the fetch of repository 'local_jdk':
               Traceback (most recent call last):
            	File "/src/rule.bzl", line 9, column 13, in _impl
            		fail(problem)
            Error in fail: something new
          says: JAVA_HOME
