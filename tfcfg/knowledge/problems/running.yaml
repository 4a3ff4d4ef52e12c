# Loading and running the result

- code: cxx-abi-mismatch
  summary: A symbol of TensorFlow is missing, and the C++ string ABI is the likely reason.
  explanation: The symbol has std::string in its signature, whose name depends on
    _GLIBCXX_USE_CXX11_ABI. A library for another release fails in the same way.
  source: tensorflow/tensorflow#9137
  replaces: [op-library-version-mismatch]
  cure:
    advice:
      - Compile the op with -D_GLIBCXX_USE_CXX11_ABI={abi}, or build TensorFlow with `cxx11_abi` set
        to {op_abi}.
      - tf.sysconfig.get_compile_flags() gives the flags. If they agree already, the op was built
        for another release.
      - The published wheels use the value 1 from 2.9, and 0 before. If both sides agree, install
        the add-on's version for this release, and check that it links libtensorflow_framework.
  log:
    - cues: [undefined symbol, Symbol not found, symbol not found]
      pattern: ^(?!.*(?:_pywrap\w*|libtensorflow_(?:cc|framework))\.so[.\d]*:.undefined).*_Z[A-Z]{1,4}(?:10tensorflow|4absl|6tflite|15stream_executor|6google8protobuf)(?!\w*(?:12lts_202[2-9]|3tsl|St17basic_string_view)|12lts_)\w*cxx11
      facts: {abi: "0", op_abi: "true"}
      example:
        log: "NotFoundError: a.so: undefined symbol: _ZN10tensorflow1fENSt7__cxx1112basic_stringIcEE"
        says: ABI=0
    - cues: [undefined symbol, Symbol not found, symbol not found]
      pattern: ^(?!.*(?:_pywrap\w*|libtensorflow_(?:cc|framework))\.so[.\d]*:.undefined).*_Z[A-Z]{1,4}(?:10tensorflow|3tsl|4absl|6tflite|3xla|15stream_executor|6google8protobuf)\w*(?:[EKPRI_]Ss|9NewStringEv|11DebugStringEv|8ToStringEv|7strings6StrCatE)
      facts: {abi: "1", op_abi: "false"}
      example:
        log: "NotFoundError: a.so: undefined symbol: _ZN10tensorflow12OpDefBuilder4AttrESs"
        says: ABI=1
    - cues: [undefined reference to, undefined symbol]
      pattern: (?:to|symbol:) \W?tensorflow::.*(?:abi:|::__)cxx11
      unless:  # A symbol without a string is missing too, so a whole library is.
        - Linking
        - Env::Default()
        - SessionOptions::SessionOptions()
        - Scope::NewRootScope()
        - Tensor::~Tensor()
        - GraphDef::GraphDef()
        - LogMessageFatal
      facts: {abi: "0", op_abi: "true"}
      example:
        log: "a.cc:(.text+0x1): undefined reference to `tensorflow::Status::ToString[abi:cxx11]()'"
        says: ABI=0

- code: op-library-version-mismatch
  summary: A library that is loaded beside TensorFlow needs a symbol that is not there.
  headline: >-
    {library} needs a symbol that nothing in the process defines
  explanation: Usually it was built for another release, since TensorFlow's C++ symbols change with
    each one. An op of your own may instead lack a part of its link.
  source: [keras-team/keras-hub#2159, tensorflow/tensorflow#31966, tensorflow/custom-op#96]
  cure:
    advice:
      - text: Every release has that symbol, so the op was probably not linked to
          libtensorflow_framework. Put the flags of tf.sysconfig.get_link_flags() after its source
          files.
        matching: '_ZTIN10tensorflow8OpKernelE'
      - text: The symbol is a kernel's own code, which TensorFlow does not export. Compile the
          source that defines it, such as the .cu.cc file, into the op's library.
        matching: 'symbol: _ZN\w*(?:7functor|Functor|Launcher)|symbol: _Z\d'
      - text: The symbol is CUDA's, so link the op with -lcudart, from the toolkit that compiled it.
        matching: 'symbol: _*cuda[A-Z]'
      - Install the add-on's version for this minor release, or build it against this TensorFlow
        with the flags of tf.sysconfig.get_link_flags().
      - If it was built for this release, decode the name with `c++filt`. Link the library that
        defines it, or compile that source into the op if libtensorflow_framework lacks it.
  details:
    - '(?P<library>[\w.+-]{1,100}\.so): undefined symbol'
  log:
    - cues: [undefined symbol, Symbol not found, symbol not found]
      pattern: '^(?!.*(?:(?:_pywrap|libtensorflow(?:_cc|_framework|lite\w*)?\.so|interpreter_wrapper)[\w.-]*: undefined|error: undefined symbol|lookup error: \S*bazel-out/)).*(?:_Z[A-Z]{1,4}(?:10tensorflow|3tsl|4absl|6tflite|3xla|15stream_executor|6google8protobuf)|NotFoundError:)'
      unless:
        - .runfiles/org_tensorflow/
        - "wrappers_cc: undef"
        - "_gen_cc: undef"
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
  formerly: imports-source-tree
  check: verify.installed
  summary: Python imports the checkout, not the installed wheel.
  explanation: The current directory comes first on Python's path, and the checkout's tensorflow
    folder lacks everything that is compiled.
  source: zylo117/tensorflow-gpu-macosx#6
  cure:
    advice:
      - Start Python in another directory, and take the checkout out of PYTHONPATH.
  log:
    - cues: Do not import tensorflow from its source directory
      example:
        log: "ImportError: Do not import tensorflow from its source directory; change"
        says: directory
    - cues: not try to import tensorflow from its source directory
      unless:  # Old releases add that sentence to every failed import.
        - .runfiles
        - -packages/tensorflow
        - -packages\tensorflow
        - -packages\\tensorflow
        - undefined symbol
        - Symbol not found
        - DLL load failed
        - cannot open shared object
        - Library not loaded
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
      pattern: pywrap_tensorflow|_pb2\b|named \W?platform\b
      near: [File "tensorflow/python, File "./tensorflow/python, /tensorflow/tensorflow/python]
      unless: [-packages/tensorflow, -packages\tensorflow, -packages\\tensorflow, bazel-out]
      examples:
        - log: "  File \"tensorflow/python/__init__.py\", line 49\nImportError: No module named pywrap_tensorflow_internal"
          says: directory
        - log: "  File \"tensorflow/python/pywrap_tensorflow.py\", line 25\nImportError: No module named platform"
          says: directory

- code: static-tls-exhausted
  summary: A library is loaded too late to get thread-local storage.
  explanation: The loader keeps little room for libraries that need such storage from the start. On
    Arm this often strikes libgomp, once other packages have been imported.
  source: reproduced with Python 3.11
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
  source: the messages of glibc's loader
  cure:
    advice:
      - Run `patchelf --clear-execstack` on the library, or link it with -Wl,-z,noexecstack in
        `linkopts`.
  log:
    - pattern: cannot enable executable stack
      example:
        log: "ImportError: liba.so: cannot enable executable stack as shared object requires"
        says: noexecstack

- code: libdevice-not-found
  severity: warning
  summary: XLA does not find CUDA's libdevice or ptxas, which it needs to compile for the GPU.
  explanation: A wheel does not hold them, and one that was built with downloaded CUDA records no
    folder to look in.
  source: the messages of XLA's GPU compiler, as public reports show them
  cure:
    advice:
      - Set XLA_FLAGS=--xla_gpu_cuda_data_dir=DIR to a toolkit's folder, which has nvvm/libdevice and
        bin/ptxas. Or install the wheel with its and-cuda extra, which brings nvidia-cuda-nvcc.
  log:
    - cues: ["find libdevice directory", "invoke ptxas --version"]
      in_warning: true
      example:
        log: "W0000 00:00:1.5 9 gpu_backend_lib.cc:579] Can't find libdevice directory ${CUDA_DIR}/nvvm/libdevice."
        says: xla_gpu_cuda_data_dir
    - pattern: libdevice not found at|Failed to launch ptxas|find a suitable version of ptxas
      example: "InternalError: libdevice not found at ./libdevice.10.bc"

- code: gpu-libraries-not-loaded
  severity: warning
  summary: TensorFlow cannot load some of CUDA's libraries, so it uses no GPU.
  explanation: It loads them by name when it starts, in the major versions that it was built for.
  source: [tensorflow/tensorflow#60646, NVIDIA/tensorflow#110]
  cure:
    advice:
      - "{library} is one that it lacks."
      - Install the wheel with its and-cuda extra, or put the folders of that CUDA and cuDNN on
        LD_LIBRARY_PATH (PATH on Windows). `tfcfg verify` shows the versions that a wheel was built for.
      - With TF_CPP_MAX_VLOG_LEVEL=3, TensorFlow names each library that it tries.
  details:
    - "dlerror: (?P<library>[\\w.-]+)"
  log:
    - cues: Cannot dlopen some GPU libraries
      in_warning: true
      example:
        log: |-
          W dso_loader.cc:60] Could not load dynamic library 'libcudnn.so.8'; dlerror: libcudnn.so.8: cannot open shared object file
          W gpu_device.cc:1956] Cannot dlopen some GPU libraries.
        says: libcudnn.so.8

- code: cudnn-older-than-build
  summary: The cuDNN that is loaded is not the one that TensorFlow was built for.
  headline: cuDNN {loaded} is loaded, but TensorFlow was built for {built}
  explanation: It needs the same major version, and a minor version that is no older.
  source: the message of cuda_dnn.cc in the tree
  cure:
    advice:
      - Install that cuDNN and put it first on LD_LIBRARY_PATH. A package such as nvidia-cudnn-cu12
        may be what supplies the old one.
      - Or build again with the installed version in `cuda.cudnn_version`.
  log:
    - cues: Loaded runtime CuDNN library
      pattern: 'library: (?P<loaded>[\d.]*\d).*compiled with:? (?P<built>[\d.]*\d)'
      in_warning: true
      example:
        log: "E cuda_dnn.cc:433] Loaded runtime CuDNN library: 9.1.0 but source was compiled with: 9.3.0."
        says: built for 9.3.0

- code: gpu-not-in-build
  formerly: target-lacks-gpu-code
  check: verify.targets
  severity: warning
  summary: The build has no code that this GPU can run.
  explanation: It holds machine code for the capabilities that it was built for, and PTX that only a
    driver of the same age can compile for others. The RTX 50 series needs CUDA 12.8.
  source: [tensorflow/tensorflow#99592, tensorflow/tensorflow#101746, tensorflow/tensorflow#89272,
    tensorflow/tensorflow#111958]
  cure:
    advice:
      - text: XLA writes the PTX of the CUDA that it finds, which is too old for this GPU. Put a newer toolkit's ptxas
          first on PATH, and build with that toolkit in `cuda.version`.
        matching: does not support target
      - Build again with this GPU's capability in `cuda.capabilities`. `tfcfg recommend` names a release,
        CUDA and compiler that know the GPU, and `tfcfg verify` lists what a wheel has.
      - If the build has it already, update the driver to one that runs the build's CUDA.
  log:
    - cues: [CUDA_ERROR_INVALID_PTX, CUDA_ERROR_NO_BINARY_FOR_GPU, Ignoring visible gpu device]
      pattern: ^(?!.*(?:multiprocessor|core) count)
      in_warning: true
      examples:
        - "W tf_gpu_runtime_wrappers.cc:40] 'cuModuleLoadData(&module, data)' failed with 'CUDA_ERROR_INVALID_PTX'"
        - "I gpu_device.cc:1812] Ignoring visible gpu device (device: 0) with Cuda compute capability 3.0."
    - pattern: no kernel image|CUDA_ERROR_(?:\w+_PTX|NO_BINARY)
      example: "InternalError: no kernel image is available for execution on the device"
    - pattern: CUDA_ERROR_INVALID_HANDLE
      near: CUDA_ERROR_INVALID_PTX
      example: |-
        W a.cc:40] 'cuModuleLoadData(&module, data)' failed with 'CUDA_ERROR_INVALID_PTX'
        InternalError: 'cuLaunchKernel(function)' failed with 'CUDA_ERROR_INVALID_HANDLE'
    - cues: does not support target
      pattern: PTX version [\d.]+ does not support target .sm_
      example: "LLVM ERROR: PTX version 8.5 does not support target 'sm_120'. Minimum required PTX version is 8.7"

- code: registrations-dropped
  summary: The program was linked without the code that registers TensorFlow's sessions and ops.
  explanation: That code runs when a library is loaded, and nothing calls it, so a linker leaves it
    out of a static library or drops the whole shared library.
  source: [tensorflow/tensorflow#3308, tensorflow/tensorflow#4242, tensorflow/tensorflow#6396]
  cure:
    advice:
      - Link both libtensorflow_cc and libtensorflow_framework, after -Wl,--no-as-needed.
      - Link a static library whole, with -Wl,--whole-archive, -force_load on macOS or /WHOLEARCHIVE on
        Windows.
  log:
    - cues: No session factory registered
      in_warning: true
      example: "E session.cc:69] Not found: No session factory registered for the given session options"

- code: op-not-in-build
  summary: The model uses an op that this process does not have.
  headline: the model uses the op {op}, which this process does not have
  explanation: The op belongs to an add-on or a later release, or the build leaves its kernel out.
  source: [tensorflow/tensorflow#7704, tensorflow/tensorflow#4242]
  cure:
    advice:
      - Import the add-on that defines it, such as tensorflow_text, before the model is loaded. In C or
        C++, load its library with TF_LoadLibrary.
      - Otherwise build the release that saved the model, and link static libraries whole. A kernel
        for the GPU needs a build with `cuda.enabled` or `rocm.enabled`.
  log:
    - cues: ["Op type not registered", "No OpKernel was registered"]
      pattern: (?:registered|support Op) '(?P<op>[\w>]+)'
      example: {log: "Not found: Op type not registered 'RegexSplit' in binary running on a.", says: RegexSplit}

- code: monolithic-wheel-registers-twice
  summary: A monolithic build of the wheel holds TensorFlow's core twice.
  explanation: From 2.12 the wheel's extension modules use libtensorflow_cc, and the monolithic config also links
    the same code into them. The first import fails, which the build itself runs.
  source: [tensorflow/tensorflow#60052, tensorflow/tensorflow#60326]
  replaces: registered-twice
  severity: warning
  when: {tensorflow: ">=2.12,<=2.15", system: [linux, macos], product: wheel, config: monolithic}
  cure:
    advice:
      - Take monolithic out of `configs`.
  log:
    - cues: UnaryVariantDeviceCopy for direction
      pattern: already registered
      near: [.runfiles, genrule, api_gen]
      example: |-
        ERROR: /src/tensorflow/BUILD:1:1: Executing genrule //tensorflow:tf_python_api_gen_v2 failed: (Aborted): bash failed: error executing command
        F ./tensorflow/core/framework/variant_op_registry.h:114] Check failed: existing == nullptr UnaryVariantDeviceCopy for direction: 1 and type_index: tensorflow::Tensor already registered
