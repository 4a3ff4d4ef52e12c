# Classes of failure: Python, tools and scripts

- code: python-module-not-found
  kind: class
  summary: Python does not find a module.
  headline: Python does not find the module {module}
  explanation: The package is not installed for the interpreter that ran, which may be another one
    than you expect.
  source: [tensorflow/tensorflow#21518, tensorflow/tensorflow#37880, mozilla/DeepSpeech#2502]
  cure:
    advice:
      - use: own-remedy
      - text: Releases up to 2.1 import both Keras packages while they build. Run `python -m pip
          install --no-deps keras_applications keras_preprocessing` with the interpreter in
          `python.path`.
        matching: 'named \W{0,2}keras_applications'
      - text: Python 2 runs this script. Put a Python 3 first on PATH as python, and name it in `python.path`.
          Or install the packages future, enum34 and mock for Python 2.
        matching: No module named (?:builtins|enum|mock|concurrent|backports)\b
      - Install the package that has it, with `python -m pip install`, run by the interpreter that
        failed.
      - text: Up to 2.13, the build runs the interpreter in `python.path`.
        when: {tensorflow: <=2.13}
        unless: after_build
      - text: From 2.14, the build's own steps see only the packages in the tree's requirements_lock
          file.
        when: {tensorflow: ">=2.14"}
        unless: after_build
  log:
    - pattern: No module named \W{0,2}(?!tensorflow\.|keras\.|_?pywrap)(?P<module>\w[\w.]*)
      example:
        log: |-
          Traceback (most recent call last):
            File "a.py", line 1, in <module>
              import tensorflow
          ModuleNotFoundError: No module named 'absl'
        says: module absl

- code: python-packages-disagree
  kind: class
  summary: Python code uses a name that a package does not have.
  headline: Python code uses a name that the installed {package} does not have
  explanation: The code was written for another version of that package, or the files of two
    versions are mixed in one environment.
  source: [tensorflow/tensorflow#21488, tensorflow/tensorflow#36438]
  cure:
    advice:
      - text: Python suggests {suggestion}.
        matching: 'Did you mean: ''(?P<suggestion>\w+)'
      - text: The build has imported a TensorFlow or Keras that is installed, or files of an earlier
          build. Uninstall tensorflow, keras and their add-ons from this environment, and run `bazel
          clean --expunge`.
        matching: '(?:module|from|named) ''(?:tensorflow|keras)'
        around: '\.runfiles|api_gen'
      - text: Install the gast that this release's setup.py names, which is 0.2.2 up to 2.1 and 0.3.3 up to 2.4.
        matching: "module 'gast'"
      - text: The wheel lacks a part of itself, or the checkout hides it. Install it again in a new environment, and start
          Python outside the checkout.
        matching: named \W?tensorflow\.python\b
      - text: The package enum34 hides Python's own enum. Uninstall it.
        matching: '''enum'' has no attribute'
      - use: other-python
      - Run `python -m pip check`, and install the versions that it asks for. Surest is a new
        virtual environment, with TensorFlow and its add-ons installed in one pip command.
      - Code for TensorFlow 1 finds its names in tf.compat.v1. Code for Keras 2 needs the tf-keras
        package and TF_USE_LEGACY_KERAS=1 from 2.16.
      - Check that no file or folder of your own has the package's name.
      - text: If you built a branch, pull it or take a release tag, since the fault may be that
          commit's.
        matching: 'from ''tensorflow\.'
  log:
    - pattern: 'AttributeError: (?:partially initialized )?module ''(?P<package>\w+)'
      example:
        log: "AttributeError: module 'ml_dtypes' has no attribute 'int2'"
        says: installed ml_dtypes
    - pattern: 'cannot import name \S+(?: from (?:partially initialized module )?''(?P<package>\w+))?'
      example:
        log: "ImportError: cannot import name 'a' from 'keras.src'"
        says: installed keras
    - pattern: No module named \W{0,2}(?P<package>tensorflow|keras)\.(?!python\._?pywrap)
      example:
        log: "ModuleNotFoundError: No module named 'tensorflow.contrib'"
        says: tf.compat.v1

- code: dll-load-failed
  kind: class
  summary: Windows cannot load one of TensorFlow's DLLs.
  explanation: Windows does not say which DLL is missing or failed to start.
  source: Python's message for a failed import on Windows, and tensorflow/python/platform/self_check.py
  cure:
    advice:
      - text: The build itself imports TensorFlow here. Put the folders of CUDA's, cuDNN's and MKL's DLLs on PATH if it uses
          them, and build with the same 64-bit Python that is first on PATH. For Conda, activate its environment.
        around: \.runfiles|Bazel\.runfiles|api_gen
      - Install the latest Visual C++ redistributable for x64, and use a 64-bit Python. An older
        msvcp140.dll beside Python, as in Conda, hides the new one.
      - Check that the processor has AVX, which the published wheels need. `tfcfg verify` shows what
        a wheel needs.
      - text: A GPU build, up to 2.10, also needs the DLLs of its own CUDA and cuDNN on PATH.
        when: {tensorflow: <=2.10}
  log:
    - pattern: DLL load failed
      example:
        log: "ImportError: DLL load failed while importing _pywrap"
        says: redistributable

- code: import-failed
  kind: class
  summary: TensorFlow or one of its dependencies cannot be imported.
  source: tensorflow/tensorflow#24564
  cure:
    advice:
      - use: own-remedy
      - text: The error is inside the installed package {package}. Install the version that this release's setup.py names.
        around: '(?:site|dist)-packages/(?!tensorflow)(?P<package>\w+)/.*\n.*(?:\n[ ~^]+)?\Z'
      - text: Python finds no such library for itself. Run it with the 64-bit Python of the version
          that it was built for, from outside the checkout. On Windows, a missing DLL of CUDA or
          Visual C++ looks the same.
        matching: 'No module named \W{0,2}\S*_pywrap'
      - use: other-python
      - Install the wheel in a new virtual environment, and import it from outside the checkout.
      - "`tfcfg verify` shows what the wheel needs of the processor and the system."
  log:
    - phases: import
      example:
        log: |-
          Traceback (most recent call last):
            File "a.py", line 1, in <module>
              import tensorflow
          TypeError: odd
        says: virtual environment
    - pattern: No module named \W{0,2}(?:tensorflow\.python\.)?_pywrap_tensorflow
      example:
        log: "ImportError: No module named '_pywrap_tensorflow_internal'"
        says: version that it was built for

- code: install-failed
  kind: class
  summary: A package cannot be installed.
  explanation: The installer finds no version that suits this Python, this platform and the other
    packages, or cannot read, build or write one.
  source: reproduced with pip
  cure:
    advice:
      - text: The package needs Python {needed}.
        matching: 'requires a different Python: \S+ not in ''(?P<needed>[^'']+)'''
      - text: pip had to compile {package}, which has no wheel for this platform. Install what that needs, such as
          libhdf5-dev for h5py, or take the package from the system or Conda.
        matching: (?:build wheels for|building wheel for) (?P<package>[\w.-]+)
      - text: The system manages this Python. Run `python3 -m venv DIR`, and install there.
        matching: externally.managed
      - text: Check the wheel's path, and keep the name that the build gave it, since pip reads the
          version and the platform from the name.
        matching: \.whl
      - text: Drop your own pins on TensorFlow's dependencies, and let pip choose them.
        matching: conflict|ResolutionImpossible
      - text: The wheel needs {package}, which the index lacks for this platform or version. Install
          or build that package first, or install the wheel with --no-deps.
        matching: requirement (?P<package>[\w.-]+).*\(from (?:tensorflow|tf.nightly)
      - Use a new virtual environment with a current pip, and a 64-bit Python that the release
        supports. `tfcfg recommend` tells whether a published wheel fits this machine.
  log:
    - pattern: No solution found when resolving|(?:Unsatisfiable|PackagesNotFound)Error
      example:
        log: No solution found when resolving dependencies
        says: current pip
    - pattern: Unsatisfiable dependencies
      example:
        log: "DependencyNeedsBuildingError: Unsatisfiable dependencies for platform linux-64: {'nccl=1'}"
        says: virtual environment
    - phases: install
      examples:
        - log: "ERROR: No matching distribution found for tensorflow"
          says: virtual environment
        - log: "error: externally-managed-environment"
          says: -m venv
        - log: "ERROR: Could not find a version that satisfies the requirement libclang>=13 (from tensorflow)"
          says: needs libclang

- code: registered-twice
  kind: class
  summary: Two copies of one library are loaded into a process.
  explanation: Each copy registers the same protobuf files, options or ops when it starts, and the
    second one fails.
  source: the messages of protobuf's descriptor_database.cc, and of the tree's registries
  cure:
    advice:
      - text: The data in the library may be damaged, as patchelf leaves it after binutils 2.44. Link with lld, or try
          another patchelf.
        matching: Invalid file descriptor data
      - text: Keras is loaded twice, in two versions. Install the keras package of the same minor version as TensorFlow.
        matching: metric with the same name
      - use: suspect-system-libs
      - Link your own code against TensorFlow's shared libraries alone, without static copies of
        their parts. Try without the monolithic config.
      - In Python, keep only one TensorFlow package in the environment.
  log:
    - pattern: already exists in database|registered more than once|GeneratedDatabase|metric with the same name|Already exists. Op with name|inconsistency in registered
      example:
        log: "[libprotobuf ERROR a.cc:1] File already exists in database: a.proto"
        says: static copies

- code: tool-crash
  kind: class
  summary: A program that the build has made crashes when it is run.
  explanation: The build runs generators that it has just compiled, and imports the new TensorFlow.
  source: tensorflow/tensorflow#78994
  cure:
    advice:
      - use: suspect-system-libs
      - Try without your own flags in `cpu.opt_flags` and --copt, and without LD_LIBRARY_PATH,
        which can bring two copies of one library into the process.
      - use: tested-compiler
      - use: ways-around
  log:
    - phases: tool
      step: \((?:Segm|Abort|Bus|Trace|Exit 13[459]|Exit -10|Profil|Float)
      example:
        log: |
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Aborted): bash failed: error executing command
        says: two copies
    - pattern: '[Ss]egmentation fault|^Aborted|Abort trap|Bus error|core dumped|(?i:Check failed)|Fatal Python error|terminate called|^(?:free|malloc)\(\): |(?:^|: )F \S+:\d+\]|^F\d{4} '
      phases: tool
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
          /bin/bash: line 1: 9 Segmentation fault  bazel-out/tool
        says: two copies

- code: packaging-failed
  kind: class
  summary: The step that packs the wheel fails.
  explanation: Everything is compiled by then. This step copies files and runs setuptools.
  source: tensorflow/tensorflow#22186
  cure:
    advice:
      - text: The packing script expects another layout of the runfiles than this Bazel makes. Use the Bazel that the release
          was tested with.
        matching: 'cannot stat \S*build_pip_package\.runfiles/\w+\W?:'
      - text: Run the script from the top of the checkout, where a finished build has left the link bazel-bin.
        matching: Could not find bazel-bin
      - use: own-remedy
      - text: On Windows, a path of more than 260 characters fails in this way. Turn long paths on, and set TMPDIR to a
          short folder.
        matching: (?:No such file|cannot find|could not create).*build[/\\]+(?:bdist\.win|lib)
      - text: The step copies a file that this configuration does not make. Take that file out of the script
          or rule that the lines above name, or build a later release.
        matching: FileNotFoundError|No such file|can(?:'t|not) (?:copy|stat)
      - text: An earlier run has left read-only files. Remove the output folder that the line names.
        matching: Permission|File exists|FileExists
      - text: This system is newer than the manylinux tag that auditwheel was asked for. Ask for the
          tag that `auditwheel show` prints, or build in an older container.
        matching: too-recent
      - text: Python's tools take only versions such as 2.19.0 or 2.19.0+local. Check
          `wheel_version`, and any edit to setup.py.
        matching: Invalid ?[Vv]ersion
      - Check `wheel_name` and the free space in the temporary folder. A second run repeats only
        this step.
      - text: Up to 2.16, run the packing script from the top of the checkout, after a build that
          succeeded, with setuptools and wheel installed.
        when: {tensorflow: <=2.16}
      - Install current versions of setuptools and wheel for the Python that packs.
  log:
    - phases: packaging
      examples:
        - log: "error: can't copy 'tensorflow/a.py': doesn't exist"
          says: setuptools
        - log: "packaging.version.InvalidVersion: Invalid version: '2.19.0-mine'"
          says: wheel_version
    - pattern: Could not find bazel-bin
      example: Could not find bazel-bin.  Did you run from the root of the build tree?

- code: archive-unreadable
  kind: class
  summary: unzip cannot read an archive.
  explanation: The file is missing, empty or cut short, so the step that made or downloaded it has
    failed.
  source: reproduced with unzip
  cure:
    advice:
      - Check the file's size and the free space. Then delete it, and build or download it again.
      - If a download is small, it may be a server's error page, so open it as text.
  log:
    - pattern: cannot find zipfile directory|End-of-central-directory signature|unzip. +cannot find or open
      example: "unzip:  cannot find or open a.zip, a.zip.zip or a.zip.ZIP."

- code: tool-failed
  kind: class
  summary: A script or generator that the build runs fails.
  explanation: The quoted message is that program's own. Such steps depend on the machine's shell,
    Python and libraries more than compiling does.
  source: [tensorflow/tensorflow#33782, tensorflow/tensorflow#20250]
  cure:
    advice:
      - use: own-remedy
      - use: other-python
      - line: build --action_env=LC_ALL=C.UTF-8
        text: Add {line} to `extra_lines`, since Bazel's steps run without your locale.
        matching: Unicode(?:De|En)codeError
      - text: The error is inside the installed package {package}. Install the version that this release's setup.py names,
          in a new virtual environment.
        around: '(?:site|dist)-packages/(?!tensorflow)(?P<package>\w+)/.*\n.*(?:\n[ ~^]+)?\Z'
      - text: This usually means that the NumPy which is loaded is not the one that the code was
          compiled with. Install the version that the release asks for, and build afresh.
        matching: Unable to convert function return value
      - text: If protobuf is in `system_libs`, add `build --define=PROTOBUF_INCLUDE_PATH=DIR` to
          `extra_lines`, with the folder that holds google/protobuf.
        matching: '\.proto: File not found'
      - text: A file that the rules saw on this machine has moved, or the installed version lacks
          it. Correct the setting that names its folder, and run `bazel clean --expunge`.
        matching: cannot stat .(?:/|[A-Z]:)
      - use: ways-around
      - use: suspect-system-libs
      - Unset PYTHONPATH and LD_LIBRARY_PATH, and build in a new virtual environment without another
        TensorFlow, so that no other version of a package or library gets in.
      - use: fault-of-the-tree
      - Run Bazel with --verbose_failures, and try the command that it prints by hand.
  log:
    - phases: tool
      examples:
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            generator: unable to parse a.td
          says: --verbose_failures
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            UnicodeDecodeError: 'ascii' codec can't decode byte 0xe2
          says: LC_ALL
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            TypeError: Unable to convert function return value to a Python type!
          says: NumPy
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            google/protobuf/any.proto: File not found.
          says: PROTOBUF_INCLUDE_PATH
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            SyntaxError: invalid syntax
          says: not written for
        - log: |-
            ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command
            the table has two rows with one name
          says: --verbose_failures

- code: test-failed
  kind: class
  summary: The build succeeds, but a test fails.
  explanation: Bazel keeps each test's output in a test.log under bazel-testlogs.
  source: Bazel's summary of a test run
  cure:
    advice:
      - Run that test again with --test_output=errors, and diagnose its output.
  log:
    - pattern: '^@*\w*//\S+ +(?:FAILED|TIMEOUT) in '
      example:
        log: //a:b_test   FAILED in 3.0s
        says: --test_output

- code: shell-error
  kind: class
  summary: The shell rejects a command or script.
  explanation: The script is run by another shell than it was written for, a variable is not set, or
    an argument needs quotation marks.
  source: reproduced with Bash
  cure:
    advice:
      - Put {pattern} in quotation marks, or check that such a file exists.
      - Set the variable {variable}.
      - text: Run the script with bash, not sh, and check that it has no Windows line ends.
        unless: [pattern, variable]
  log:
    - pattern: 'no matches found: (?P<pattern>\S+)|(?P<variable>\w+): unbound variable|syntax error near unexpected|\d: Syntax error: |: [Bb]ad substitution'
      examples:
        - log: "zsh: no matches found: tensorflow[and-cuda]"
          says: quotation marks
        - log: "a.sh: line 3: PREFIX: unbound variable"
          says: Set the variable PREFIX

- code: program-crashed
  kind: last-resort
  summary: A program crashes, or stops on a check of its own.
  source: reproduced with Python 3.11
  cure:
    advice:
      - Try it in a new virtual environment, without LD_LIBRARY_PATH and LD_PRELOAD.
      - "`python -X faulthandler` or a debugger shows in which library it stops."
  log:
    - pattern: '[Ss]egmentation fault|^Aborted|Abort trap|Bus error|core dumped|(?i:Check failed)|Fatal Python error|terminate called|^(?:free|malloc)\(\): |(?:^|: )F \S+:\d+\]|^F\d{4} '
      examples:
        - log: Segmentation fault (core dumped)
          says: faulthandler
        - log: "2024-01-01 10:00:00.1: F a.cc:81] odd"
          says: faulthandler
        - log: "./build.sh: line 5:  77 Illegal instruction     (core dumped) bazel version"
          says: debugger

- code: file-not-found
  kind: last-resort
  summary: A file or folder that a command needs is not there.
  explanation: The command was run in another folder, its path is misspelt, or the earlier step that
    makes the file has failed.
  source: terryzhao127/tensorflow-windows-build-script#20
  cure:
    advice:
      - text: The packing script expects another layout of the runfiles than this Bazel makes. Use the Bazel that the release
          was tested with.
        matching: build_pip_package\.runfiles/
      - text: The Makefile needs its dependencies first. Remove its downloads folder, and run download_dependencies.sh
          beside it.
        matching: /downloads/
      - text: Bash has dropped the backslashes of that path. Write it with forward slashes.
        matching: bazel-bintensorflow
      - Run it from the top of the checkout. A file under bazel-bin exists only after its target has
        been built, and `tfcfg doctor` prints the commands for this release.
      - text: On Windows, write the path with forward slashes, because Bash drops backslashes.
        when: {system: windows}
  log:
    - pattern: "[Nn]o such file or directory|cannot find the (?:path|file) specified|No rule to make target|no makefile found"
      examples:
        - log: "bash: bazel-bin/a: No such file or directory"
          says: top of the checkout
        - log: "./build.sh: line 7: cd: /home/u/.cache/bazel: No such file or directory"
          says: misspelt

- code: command-failed
  kind: last-resort
  summary: A script runs another program, which fails.
  explanation: The script reports only the exit status. The reason is in that program's own output,
    which comes earlier or was not kept.
  source: reproduced with Python 3.11
  cure:
    advice:
      - Run the quoted command by hand, and diagnose its output, captured with 2>&1.
  log:
    - pattern: returned non-zero exit status
      example:
        log: "subprocess.CalledProcessError: Command 'make' returned non-zero exit status 2."
        says: by hand

- code: unknown-failure
  kind: last-resort
  summary: A log shows a failure of a kind that tfcfg does not know.
  source: tfcfg's own wording, for a failure that fits no other entry
  check: diagnose
  cure:
    advice:
      - text: Bazel runs `false` in place of a compiler that is not configured. For Android, set `android.enabled` and
          `android.ndk_path`, and run `tfcfg write`.
        around: '\bfalse failed: error executing'
      - text: The command uses Visual Studio 2015 or earlier. From release 1.15, install Visual Studio 2017 or 2019, and set
          BAZEL_VC to it.
        around: Microsoft Visual Studio 1[24]\.0
      - text: That link is the first to use libtensorflow_framework. In a CUDA build it fails when the linker cannot find CUDA's
          libraries, so put their folder on LD_LIBRARY_PATH in `bazel.action_env`, or run ldconfig on it.
        around: Linking (?:of rule )?\S+(?:_gen_cc|_wrappers_cc)\b
      - text: That step imports the new TensorFlow. It fails if the Python in `python.path` lacks numpy, keras_preprocessing or
          another package of setup.py, or has another TensorFlow installed.
        matching: api_gen
      - text: If no message follows, the compiler may have been killed for lack of memory. Try fewer `jobs`.
        matching: \A\n(?:.*\n)?.*(?:core/kernels|compiler/mlir)
        around: Compiling |compilation of rule
      - text: Up to 2.3, that target fails with NumPy 1.19 or later. Install `numpy<1.19`, and run `bazel clean`.
        matching: python:bfloat16_lib
      - text: On Windows, that target fails if it includes Python.h before pybind11's headers. Swap those lines, as
          release 2.9 does.
        matching: util:(?:_tf_stack|fast_module_type)\.so
      - text: GCC gives that status when it crashes, as when it is killed for lack of memory. Try fewer `jobs`.
        matching: \(Exit 4\)
      - use: own-remedy
      - use: ways-around
      - text: Run `tfcfg doctor` in the checkout, and search TensorFlow's issues for that line.
          `tfcfg diagnose --report` prints a summary for a new one.
        matching: \A.
      - text: The reason is in the failed program's own output, so give the whole log, captured with
          2>&1. Bazel's --verbose_failures prints the command, to try by hand.
        matching: \A(?!.)
