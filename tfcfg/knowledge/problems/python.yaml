# Python

- code: hermetic-python-unsupported
  formerly: no-python-lock
  summary: The tree cannot build for that Python version.
  headline: the tree cannot build for Python {version}
  explanation: It needs a requirements lock for the version, which is taken from `python3` on PATH
    unless it is set.
  source: Homebrew/homebrew-core#201589
  check: [doctor.programs, planning.rules.python]
  cure:
    advice:
      - The tree has locks for {supported}.
      - Set `python.version` to a version that has a requirements_lock file.
  details:
    - 'Specified python version: (?P<version>[\w.-]+)'
    - 'requirements?_lock\.txt files: (?P<supported>[\d., ]*\d)'
  log:
    - cues: file matching specified Python version
      example:
        log: |-
          Could not find requirements_lock.txt file matching specified Python version.
          Specified python version: 3.8
          Python versions with available requirement_lock.txt files: 3.9, 3.10
        says: for 3.9, 3.10.
    - cues: Python versions with available
      example:
        log: "Python versions with available requirement_lock.txt files: 3.12"
        says: for 3.12.
    - cues: no such target
      pattern: :requirements_lock_3_\d+\.txt
      example:
        log: "ERROR: no such target '//:requirements_lock_3_14.txt'"
        says: python.version

- code: python-package-missing
  summary: The Python that builds lacks a package or its headers.
  headline: the Python that builds lacks {package}
  explanation: The build runs Python, and compiles against its headers and NumPy's.
  source: tensorflow/tensorflow#53640
  check: [doctor.cmake, doctor.programs]
  cure:
    advice:
      - text: Before Python 3.12, Debian and Ubuntu ship that module as python3-distutils.
        matching: 'distutils'
      - text: Up to 2.13, the build runs the interpreter in `python.path`. Install {package} for that one.
        when: {tensorflow: <=2.13}
      - text: From 2.14 Bazel downloads Python and its packages. Check that `python.version` has a
          lock in the tree, and run `bazel clean --expunge`.
        when: {tensorflow: ">=2.14"}
      - If {module} is installed, another interpreter runs, or the package is found only through
        PYTHONPATH, which Bazel drops. Use a virtual environment, first on PATH, and run `tfcfg
        write` in it.
  details:
    - No module named \W{0,2}(?P<module>\w+)
  log:
    - cues: No module named
      pattern: named \W{0,2}(?P<package>numpy|keras_preprocessing|packaging|mock)\b(?!\.)
      near: ["ERROR: ", Problem getting numpy]
      example:
        log: |-
          ERROR: /src/tf/BUILD:3:1: Compiling a.cc failed: (Exit 1): gcc failed: error executing
          ModuleNotFoundError: No module named 'numpy'
        says: Install numpy
    - cues: Python.h
      pattern: 'fatal error: \W{0,2}Python'
      facts: {package: the headers (python3-dev)}
      example:
        log: "a.cc:1:10: fatal error: Python.h: No such file or directory"
        says: python3-dev
    - pattern: "(?:python_include: |^)Genrules without outputs"
      facts: {package: the headers (python3-dev)}
      example:
        log: "ERROR: BUILD:1:1: in outs attribute of genrule rule @local_config_python//:python_include: Genrules without outputs don't make sense"
        says: python3-dev
    - pattern: invalid command 'bdist_wheel'
      facts: {package: wheel}
      example:
        log: "error: invalid command 'bdist_wheel'"
        says: Install wheel
    - pattern: No module named '?distutils
      facts: {package: setuptools}
      example:
        log: "ModuleNotFoundError: No module named 'distutils'"
        says: Install setuptools
    - pattern: Problem getting numpy include path|Is numpy installed
      facts: {package: numpy}
      example:
        log: "Python Configuration Error: Problem getting numpy include path."
        says: Install numpy

- code: python-too-new
  summary: A script of the tree needs a module that Python has dropped.
  headline: a script of the tree imports {module}, which this Python no longer has
  explanation: Python 3.12 dropped imp, and 3.13 dropped pipes. The CUDA and ROCm compiler wrappers
    run under the Python on PATH, even where the build downloads its own.
  source: reproduced with Python 3.13
  check: doctor.programs
  cure:
    advice:
      - Put an older Python first on PATH, and name it in `python.path`.
  log:
    - pattern: No module named '(?P<module>pipes|imp)'
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          ModuleNotFoundError: No module named 'pipes'
        says: imports pipes

- code: python-not-usable
  summary: The build cannot use the Python that it is given.
  explanation: A rule runs the interpreter to ask for its folders, and gets no answer that it can use.
  source: tensorflow/tensorflow#60112
  cure:
    advice:
      - text: This Python warns that distutils is deprecated, and the rule takes any such output for a failure.
          Use Python 3.9, or make third_party/py/python_configure.bzl ask sysconfig, as release 2.8 does.
        around: distutils package is deprecated
      - text: Windows has started the Microsoft Store's stand-in for Python. Turn off the app execution aliases
          for python.exe and python3.exe, and put the real one first on PATH.
        around: WindowsApps|Microsoft Store
      - text: On Windows this check runs through Bash, so it also fails for a good Python. Set
          BAZEL_SH to MSYS2's bash.exe, with MSYS2's usr/bin on PATH ahead of System32, and run
          `bazel shutdown`.
        matching: '=''[A-Za-z]:.*is not executable'
      - Name a working interpreter in `python.path`, activate its environment, and run `tfcfg write`
        again.
      - The interpreter needs its headers and distutils, which Debian has in python3-dev and
        python3-distutils.
  log:
    - pattern: Invalid python library path|Is it the python binary|Cannot find python in PATH|Problem getting python|System Python was not found|Python was not found; run
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'local_config_python':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in fail: Invalid python library path: /gone
        says: python.path

- code: hermetic-python-as-root
  summary: The downloaded Python refuses to be set up by root.
  explanation: rules_python protects that interpreter by making it read-only, which does not stop
    root.
  source: bazel-contrib/rules_python#1169
  cure:
    advice:
      - Build as an ordinary user, or pass ignore_root_user_error = True where the workspace calls
        python_register_toolchains.
  log:
    - cues: The current user is root
      example:
        log: "Error in fail: The current user is root, please run as non-root"
        says: ordinary user

- code: numpy-version-mismatch
  summary: This NumPy does not suit this TensorFlow.
  explanation: TensorFlow is compiled against NumPy's C interface, which changes between versions.
  source:
    - tensorflow/tensorflow#40688
    - Spack's py-tensorflow
    - bfloat16.cc, dtypes.py and setup.py of each tag from 1.10.0 to 2.15.0
  when:
    product: wheel
    any:
      - tensorflow: "<=2.3"
        numpy: ">=1.19"
        unless: {file: {path: tensorflow/python/lib/core/bfloat16.cc, has: const npy_intp|npy_intp const}}
      - tensorflow: "<=2.6"
        numpy: ">=1.24"
        unless: {file: {path: tensorflow/python/framework/dtypes.py, lacks: np\.object\b}}
      - {tensorflow: "<=2.13", numpy: ">=2"}
  cure:
    advice:
      - text: Up to 2.5, install a NumPy below 1.20. Or, in _constant_if_small of
          tensorflow/python/ops/array_ops.py, catch NotImplementedError beside TypeError, as release 2.6 does.
        matching: symbolic Tensor
      - text: The NumPy that is loaded is older than the one that the code was compiled with.
          Upgrade it, and remove any second copy.
        around: 'compiled against API version'
      - Install the NumPy range that the release's tensorflow/tools/pip_package/setup.py names.
      - text: Releases up to 2.17 need a NumPy below 2. Those up to 2.6 need one below 1.24, and those
          up to 2.3 one below 1.19.
        when: {tensorflow: <=2.17}
  log:
    - pattern: compiled using NumPy 1|_ARRAY_API not found|numpy\.core\.\w+ failed to import|numpy\.(?:dtype|ndarray) size changed|compiled against API version|module 'numpy' has no attribute|removed in the NumPy 2
      example:
        log: |-
          Traceback (most recent call last):
            File "a.py", line 1, in <module>
              import tensorflow
          AttributeError: _ARRAY_API not found
        says: below 2
    - pattern: Unable to convert function return value
      phases: import
      example:
        log: |-
          Traceback (most recent call last):
            File "a.py", line 1, in <module>
              import tensorflow
          TypeError: Unable to convert function return value to a Python type!
        says: NumPy range
    - pattern: "error: .*(?:PyArray_Descr|PyUFuncGenericFunction|npy_intp)"
      phases: compile
      example:
        log: |-
          ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)
          a.cc:1:1: error: no member named 'f' in '_PyArray_Descr'
        says: setup.py
    - cues: no known conversion
      pattern: PyUFuncGenericFunction
      in_warning: true
      near: [failed to build, "error:", did NOT complete]
      example:
        log: |-
          bfloat16.cc:608:60: note:   no known conversion for argument 2 from '<unresolved overloaded function type>' to 'PyUFuncGenericFunction'
          FAILED: Build did NOT complete successfully
        says: below 1.19
    - pattern: 'bfloat16\.cc:[\d:]+ error: no match(?:ing function)? for call to .*(?:lambda|type .\(lambda)'
      example:
        log: "tensorflow/python/lib/core/bfloat16.cc:636:77: error: no match for call to '(tensorflow::{anonymous}::Initialize()::<lambda(const char*, int)>)'"
        says: below 1.19
    - pattern: Cannot convert a symbolic Tensor \(\S*strided_slice\S*\) to a numpy
      example:
        log: "NotImplementedError: Cannot convert a symbolic Tensor (lstm/strided_slice:0) to a numpy array."
        says: below 1.20

- code: protobuf-version-mismatch
  summary: Two versions of protobuf meet.
  explanation: Code that protoc generates works only with a protobuf library of about the same
    version.
  source: [the messages of protobuf, EasyBuild's patch for a newer protobuf on 2.5.0]
  cure:
    advice:
      - text: The installed protobuf is too new for this code. Run `python -m pip install
          'protobuf<3.21'`.
        matching: 'Descriptors cannot'
      - text: The installed protobuf is too old for this code, so upgrade it.
        matching: 'cannot import name \W?(?:builder|runtime_version)|serialized_options'
      - text: If protobuf is in `system_libs`, use version 3.14 or older, or import pywrap_tensorflow first in
          tensorflow/python/__init__.py. Otherwise keep one copy of protobuf in the environment.
        matching: must be instance of same class
      - In Python, install the protobuf range that this TensorFlow's wheel requires.
      - In C++, use the headers and protoc that come with TensorFlow. Keep other copies, such as
        those in /usr/local or Conda, off the include path.
  log:
    - pattern: generated by an? (?:older|newer) version of protoc|Descriptors cannot (?:not )?be|incompatible Protobuf|incompatible version of Protobuf|Protobuf C\+\+ gencode|cannot import name \S+ from 'google\.protobuf|no attribute 'GetPrototype'
      example:
        log: |-
          Traceback (most recent call last):
            File "a.py", line 1, in <module>
              import tensorflow
          TypeError: Descriptors cannot be created directly.
        says: protobuf range
    - pattern: unexpected keyword argument 'serialized_options'|same class. expected (?P<message>tensorflow\.\w+) got (?P=message)\b
      examples:
        - {log: "TypeError: __init__() got an unexpected keyword argument 'serialized_options'", says: upgrade it}
        - "TypeError: Parameter to MergeFrom() must be instance of same class: expected tensorflow.TensorShapeProto got tensorflow.TensorShapeProto."
    - cues: of the Protocol Buffer runtime library
      example: "[libprotobuf FATAL common.cc:68] This program requires version 3.9.0 of the Protocol Buffer runtime library, but the installed version is 3.6.1."

- code: wheel-wrong-python
  summary: This Python does not accept the wheel's version or platform.
  headline: the wheel is for Python {major}.{minor} on {platform}, which this pip does not accept
  explanation: The Python version, the processor and the system's version in a wheel's name must all
    suit the interpreter that runs pip.
  source: [tensorflow/tensorflow#72166, tensorflow/tensorflow#45120, tensorflow/tensorflow#50108]
  check: doctor.programs
  cure:
    advice:
      - text: If the Python version is right, the macOS version or processor in the name is what pip
          refuses. Upgrade pip, and set SYSTEM_VERSION_COMPAT=0 for it. For a wheel that was built
          on this Mac, you can also rename it to a tag that pip lists.
        matching: '-macosx_'
      - Install it with Python {major}.{minor}, as `python -m pip install`. If that is what ran,
        upgrade pip, and compare the name with the tags that `pip debug --verbose` lists.
      - text: Up to 2.13, the wheel is for the interpreter in `python.path`. Name the one that you
          use there, and build again.
        when: {tensorflow: <=2.13}
      - text: From 2.14 the build downloads its own Python. To build for the one that you use, put
          its version in `python.version` (HERMETIC_PYTHON_VERSION). `tfcfg write` does so by default.
        when: {tensorflow: ">=2.14"}
        settings: {fixes+: [hermetic-python]}
  details:
    - -cp(?P<major>\d)(?P<minor>\d+)-\w+-(?P<platform>[\w.]+)\.whl
  log:
    - cues: [is not a supported wheel on this platform, module was compiled for Python]
      example:
        log: "ERROR: tensorflow_cpu-2.19.0-cp39-cp39-win_amd64.whl is not a supported wheel on this platform."
        says: Python 3.9 on win_amd64

- code: shell-script-given-to-python
  summary: Python is given a shell script to run.
  source: tensorflow/tensorflow#56944
  cure:
    advice:
      - Run it with bash. To choose the interpreter for Lite's scripts, set the variable PYTHON.
  log:
    - cues: "SyntaxError:"
      near: .sh", line
      example: |-
        File "tensorflow/lite/tools/pip_package/build_pip_package_with_cmake.sh", line 71
        SyntaxError: unmatched ')'

- code: python-too-new-for-release
  summary: This Python is too new for the release, or for the protobuf that it bundles.
  explanation: Most versions of Python change or remove something that the releases before them use.
  source:
    - Yocto's meta-tensorflow, its patches for Python 3.7, 3.8, 3.10 and 3.11
    - Spack's py-tensorflow
    - the sources and third_party/protobuf/protobuf.patch of each tag from 1.10.0 to 2.13.1
  when:
    product: wheel
    any:
      - tensorflow: "<=1.12"  # Its protobuf takes a string that is now constant.
        python: ">=3.7"
        unless: {file: {path: tensorflow/workspace.bzl, lacks: 'v3\.6\.0\.tar'}}
      - tensorflow: "<=2.0"
        python: ">=3.8"
        unless: {file: {path: tensorflow/python/lib/core/bfloat16.cc, lacks: 'nullptr, +// tp_print'}}
      - tensorflow: "<=2.7"
        python: ">=3.10"
        unless:
          - system_lib: com_google_protobuf
          - file: {path: third_party/protobuf/protobuf.patch, has: MutableSequence}
      - tensorflow: "<=2.11"
        python: ">=3.11"
        unless:
          - system_lib: com_google_protobuf
          - file: {path: third_party/protobuf/protobuf.patch, has: PyFrame}
      - {tensorflow: "<=2.13", python: ">=3.12"}
  cure:
    advice:
      - Name a Python that the release was tested with in `python.path`.
      - Or build a later release. Python 3.7 needs 1.13, 3.8 needs 2.2, 3.10 needs 2.8, 3.11 needs
        2.12, 3.12 needs 2.16, and 3.13 needs 2.20.
  log:
    - pattern: 'cannot convert \W?std::nullptr_t\W? to \W?Py_ssize_t'
      example: "tensorflow/python/lib/core/bfloat16.cc:635:1: error: cannot convert 'std::nullptr_t' to 'Py_ssize_t' {aka 'long int'} in initialization"
    - pattern: module 'collections' has no attribute 'Mutable(?:Sequence|Mapping)'
      example: "AttributeError: module 'collections' has no attribute 'MutableSequence'"
    - pattern: 'pyext/\w+\.cc:.*error: .*incomplete type \W?(?:PyFrameObject|_frame)'
      example: "external/com_google_protobuf/python/google/protobuf/pyext/descriptor.cc:111:12: error: invalid use of incomplete type 'PyFrameObject' {aka 'struct _frame'}"
    - pattern: 'pyext/\w+\.cc:.*error: (?:invalid conversion from \Wconst char\*|assigning to ''char \*'' from incompatible)'
      example: "external/protobuf_archive/python/google/protobuf/pyext/descriptor_containers.cc:172:13: error: invalid conversion from 'const char*' to 'char*' [-fpermissive]"
    - cues: "SyntaxError: invalid syntax"
      near: [", async)", " async=", "async = "]
      example: "    def TFE_ContextOptionsSetAsync(arg1, async):\nSyntaxError: invalid syntax"
    - cues: _logger_find_caller() takes
      example: "TypeError: _logger_find_caller() takes from 0 to 1 positional arguments but 2 were given"
    - pattern: error.*\b_PyArg_NoKeywords\b
      example: "tensorflow/python/eager/pywrap_tensor.cc:689:8: error: '_PyArg_NoKeywords' was not declared in this scope"

- code: python-headers-incomplete
  summary: The compiler cannot include Python.h, because it lacks a header which that one includes.
  explanation: Up to Python 3.8, Python.h includes crypt.h. A compiler with a system root of its own,
    such as conda-forge's, does not have it.
  source: seen with conda-forge's GCC 7.5 and Python 3.7, on 1.13.1
  check: doctor.compiler
  cure:
    advice:
      - Install libxcrypt, or your system's libcrypt-dev. If it is in a prefix such as a Conda
        environment, name that in `system_paths.prefix`.
  log:
    - cues: crypt.h
      pattern: 'Python\.h:.*fatal error: \W?crypt\.h'
      example: "python_include/Python.h:44:10: fatal error: crypt.h: No such file or directory"

- code: wheel-rejects-requirement
  summary: The packaging tools reject a requirement in the tree's setup.py.
  explanation: From version 0.40, the wheel package is strict about the condition on tensorflow-io-gcs-filesystem
    in 2.11 to 2.13.
  source: Spack's py-tensorflow
  severity: warning
  when:
    tensorflow: ">=2.11,<=2.13"
    product: wheel
    wheel: ">=0.40"
    file: {path: tensorflow/tools/pip_package/setup.py, has: 'gcs-filesystem.*;platform_machine!="arm64" or '}
  cure:
    advice:
      - Install `wheel<0.40` for the Python that packs, or take that requirement out of
        tensorflow/tools/pip_package/setup.py.
  log:
    - cues: [Expected end or semicolon, Expected closing RIGHT_PARENTHESIS, InvalidRequirement, must be a string or list of strings]
      near: tensorflow-io-gcs-filesystem
      example: |-
        wheel.vendored.packaging.requirements.InvalidRequirement: Expected end or semicolon (after version specifier)
            tensorflow-io-gcs-filesystem>=0.23.1;platform_machine!="arm64"

- code: wrapt-too-new
  summary: The compiled part of the wrapt package does not work with TensorFlow's wrappers of dictionaries.
  source: the bound on wrapt in setup.py of 2.12, 2.14 and 2.15
  cure:
    advice:
      - Set WRAPT_DISABLE_EXTENSIONS=true before Python starts, or install `wrapt<1.15`.
  log:
    - cues: descriptor does not support '_DictWrapper'
      example: "TypeError: this __dict__ descriptor does not support '_DictWrapper' objects"

- code: python-too-old-for-release
  severity: warning
  summary: This Python is older than any that the release supports.
  explanation: The build runs the release's own Python code, which may use what this version lacks.
  source: [tensorflow/tensorflow#56118, tensorflow/tensorflow#46786, the classifiers in setup.py of each tag]
  when:
    product: wheel
    any:
      - {tensorflow: ">=2.2,<=2.13", python: "<3.5"}
      - {tensorflow: ">=2.4,<=2.13", python: "<3.6"}
      - {tensorflow: ">=2.7,<=2.13", python: "<3.7"}
      - {tensorflow: ">=2.12,<=2.13", python: "<3.8"}
  cure:
    advice:
      - Name a newer Python in `python.path`. Release 2.2 needs 3.5, 2.4 needs 3.6, 2.7 needs 3.7, and 2.12 needs 3.8.
  log:
    - pattern: module 'typing' has no attribute '(?:_SpecialForm|OrderedDict)'|future feature annotations is not defined
      example: "AttributeError: module 'typing' has no attribute '_SpecialForm'"

- code: launcher-needs-python
  severity: warning
  summary: No program named python is on PATH, and this Bazel starts every Python script with it.
  explanation: Before Bazel 5, the launcher of a script begins with `/usr/bin/env python`, whatever `python.path` says.
  source: [tensorflow/tensorflow#15618, FloopCZ/tensorflow_cc#218, FloopCZ/tensorflow_cc#228]
  when:
    tensorflow: "<=2.8"
    system: [linux, macos]
    product: [wheel, c, c++]
    bazel: "<5"
    unless: {gpu_compiler: [nvcc, hipcc]}
    probe: no-program-named-python
  cure:
    advice:
      - Activate a virtual environment, which has one, or install python-is-python3 on Debian and Ubuntu.

- code: h5py-too-new
  summary: The Keras of this release cannot load a model with h5py 3.
  explanation: Up to 2.4 it decodes the texts in the file, which h5py 3 has decoded already.
  source: the patch for h5py in rocm-arch's tensorflow-rocm, and hdf5_format.py of each tag
  cure:
    advice:
      - Install `h5py<3`, or use release 2.5 or later.
  log:
    - cues: "'str' object has no attribute 'decode'"
      near: hdf5_format.py
      example: |-
        File "tensorflow/python/keras/saving/hdf5_format.py", in load_model_from_hdf5
        AttributeError: 'str' object has no attribute 'decode'

- code: python-2-lacks-enum34
  summary: Python 2 has the package enum, and the build needs enum34.
  source: the build guide of NervanaSystems/ngraph-tf
  cure:
    advice:
      - Run `python -m pip uninstall enum` and `python -m pip install enum34 mock`, or build with Python 3.
  log:
    - cues: "object attribute '__doc__' is read-only"
      pattern: "'int' object"
      example: "AttributeError: 'int' object attribute '__doc__' is read-only"
