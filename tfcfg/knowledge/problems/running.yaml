# Loading and running the result

- code: cxx-abi-mismatch
  summary: An op and TensorFlow use different C++ string ABIs.
  explanation: The missing symbol has std::string in its signature, whose name depends on
    _GLIBCXX_USE_CXX11_ABI.
  source: tensorflow/tensorflow#9137
  replaces: [op-library-version-mismatch]
  cure:
    advice:
      - Compile the op with -D_GLIBCXX_USE_CXX11_ABI={abi}, or build TensorFlow with `cxx11_abi` set
        to {op_abi}.
      - tf.sysconfig.get_compile_flags() gives the flags. If they agree already, the op was built
        for another release.
  log:
    - cues: [undefined symbol, Symbol not found, symbol not found]
      pattern: _Z[A-Z]{1,4}(?:10tensorflow|3tsl|4absl|6tflite|3xla|15stream_executor|6google8protobuf)(?!12lts_)\w*cxx11
      facts: {abi: "0", op_abi: "true"}
      example:
        log: "NotFoundError: a.so: undefined symbol: _ZN10tensorflow1fENSt7__cxx1112basic_stringIcEE"
        says: ABI=0
    - cues: [undefined symbol, Symbol not found, symbol not found]
      pattern: _Z[A-Z]{1,4}(?:10tensorflow|3tsl|4absl|6tflite|3xla|15stream_executor|6google8protobuf)\w*(?:[EKPRI_]Ss|9NewStringEv|11DebugStringEv|8ToStringEv|7strings6StrCatE)
      facts: {abi: "1", op_abi: "false"}
      example:
        log: "NotFoundError: a.so: undefined symbol: _ZN10tensorflow12OpDefBuilder4AttrESs"
        says: ABI=1
    - cues: [undefined reference to, undefined symbol]
      pattern: (?:to|symbol:) \W?tensorflow::.*(?:abi:|::__)cxx11
      unless: Linking
      facts: {abi: "0", op_abi: "true"}
      example:
        log: "a.cc:(.text+0x1): undefined reference to `tensorflow::Status::ToString[abi:cxx11]()'"
        says: ABI=0

- code: op-library-version-mismatch
  summary: An op library was built for another release.
  headline: "{library} was built for another release of TensorFlow"
  explanation: TensorFlow's C++ symbols change with each minor release.
  source: keras-team/keras-hub#2159
  cure:
    advice:
      - Install the add-on's version for this minor release, or build it against this TensorFlow
        with the flags of tf.sysconfig.get_link_flags().
  details:
    - '(?P<library>[\w.+-]{1,100}\.so): undefined symbol'
  log:
    - cues: [undefined symbol, Symbol not found, symbol not found]
      pattern: "_Z[A-Z]{1,4}(?:10tensorflow|3tsl|4absl|6tflite|3xla|15stream_executor|6google8protobuf)|NotFoundError:"
      unless:
        - .runfiles/org_tensorflow/
        - "libtensorflow_cc.so.2: undef"
        - "libtensorflow_framework.so.2: undef"
        - "tensorflow_common.so: undef"
        - "ld.lld: error"
        - "_pywrap_tensorflow_internal.so: undef"
      examples:
        - log: "a.so: undefined symbol: _ZN4absl12lts_202103241fB5cxx11E"
          says: a.so
        - log: "NotFoundError: /x/_ops.so: undefined symbol: _ZN4absl12lts_202308026StatusD1Ev"
          says: _ops.so
        - log: "NotFoundError: dlopen(a.so, 6): Symbol not found: __ZN10tensorflow8OpKernelD2Ev"
          says: add-on
    - cues: undefined symbol
      pattern: _Z[A-Z]{1,4}(?:10tensorflow|3tsl|4absl|6tflite|3xla|15stream_executor|6google8protobuf)
      near: "NotImplementedError: unable to open"
      in_warning: true
      example:
        log: |-
          NotImplementedError: unable to open file
          caused by: ['io.so: undefined symbol: _ZN3tsl1fEv']
        says: io.so
    - cues: cannot open shared object
      pattern: 'NotFoundError: libtensorflow_framework\.so'
      example:
        log: "NotFoundError: libtensorflow_framework.so.1: cannot open shared object file"
        says: add-on

- code: import-from-source-tree
  summary: Python imports the checkout, not the installed wheel.
  explanation: The current directory comes first on Python's path, and the checkout's tensorflow
    folder lacks everything that is compiled.
  source: zylo117/tensorflow-gpu-macosx#6
  cure:
    advice:
      - Start Python in another directory.
  log:
    - cues: Do not import tensorflow from its source directory
      example:
        log: "ImportError: Do not import tensorflow from its source directory; change"
        says: directory
    - cues: not try to import tensorflow from its source directory
      unless: [-packages/tensorflow, -packages\tensorflow, -packages\\tensorflow]
      example:
        log: you should not try to import tensorflow from its source directory;
        says: directory
    - cues: [cannot import name, No module named]
      pattern: \bbuild_info\b
      unless: [-packages/tensorflow, -packages\tensorflow, -packages\\tensorflow]
      example:
        log: "ImportError: cannot import name 'build_info' from 'tensorflow.python'"
        says: directory
    - cues: [No module named, cannot import name]
      pattern: pywrap_tensorflow|_pb2\b
      near: [File "tensorflow/python, File "./tensorflow/python, /tensorflow/tensorflow/python]
      unless: [-packages/tensorflow, -packages\tensorflow, -packages\\tensorflow, bazel-out]
      example:
        log: "  File \"tensorflow/python/__init__.py\", line 49\nImportError: No module named pywrap_tensorflow_internal"
        says: directory

- code: static-tls-exhausted
  summary: A library is loaded too late to get thread-local storage.
  explanation: The loader keeps little room for libraries that need such storage from the start. On
    Arm this often strikes libgomp, once other packages have been imported.
  source: {use: unrecorded}
  cure:
    advice:
      - Import tensorflow first, or name the library from that line in LD_PRELOAD.
  log:
    - pattern: cannot allocate memory in static TLS
      example:
        log: "ImportError: libgomp.so.1: cannot allocate memory in static TLS block"
        says: LD_PRELOAD

- code: executable-stack-refused
  summary: The loader refuses to make the stack executable.
  explanation: A library asks for that, usually because one of its assembly files does not say
    otherwise. glibc 2.41 and later refuse it, and so can SELinux.
  source: {use: unrecorded}
  cure:
    advice:
      - Run `patchelf --clear-execstack` on the library, or link it with -Wl,-z,noexecstack in
        `linkopts`.
  log:
    - pattern: cannot enable executable stack
      example:
        log: "ImportError: liba.so: cannot enable executable stack as shared object requires"
        says: noexecstack
