# Each way to use a library, and the program in this folder that tries it.
#   libraries: the program links the first of these that is there
#   headers: the one that the program names, then where older releases have it
apis:
  - name: the C API
    product: c
    program: c.c
    libraries: [tensorflow, tensorflow_cc, _pywrap_tensorflow_common]
    headers: [tensorflow/c/c_api.h]
  - name: the C++ API
    product: c++
    program: cxx.cc
    libraries: [tensorflow_cc]
    headers: [tensorflow/cc/framework/scope.h]
  - name: Lite's C API
    product: lite
    program: lite.c
    libraries: [tensorflowlite_c]
    headers:
      - tensorflow/lite/c/c_api.h
      - tensorflow/lite/experimental/c/c_api.h
      - tensorflow/contrib/lite/experimental/c/c_api.h
  - name: Lite's C++ API
    product: lite
    program: lite.cc
    libraries: [tensorflowlite]
    headers: [tensorflow/lite/interpreter.h]

# Causes of a failure that lie in the machine, each with a pattern for the failed step's output.
not_the_builds_fault:
  the temporary folder is full: No space left on device|Disk quota exceeded
  no code may run from the temporary folder, or memory ran out: failed to map segment
  memory ran out: MemoryError|Killed signal|_OUT_OF_MEMORY
  this machine's C or C++ library is older than the build needs: >-
    version `(GLIBC|GLIBCXX|CXXABI)_\S+' not found|reference to `.*@(GLIBC|GLIBCXX|CXXABI)_
  this macOS is older than the build needs: built for (macOS|Mac OS X) \S+ which is newer
  it is for another of Apple's systems: built for '?(iOS|tvOS|watchOS)
  a package that it depends on does not import: (?m)^dependency failed
  QEMU cannot emulate it: qemu.*(Unsupported|Unable to|internal)
