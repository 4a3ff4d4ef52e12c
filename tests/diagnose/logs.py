"""Pieces of logs for the tests. The examples of each known problem are in its entry."""

# ruff: noqa: E501

from tfcfg.knowledge.catalogue import problems

BAZEL_STEP = (
    "ERROR: /src/tf/BUILD:3:1: Compiling a.cc failed: (Exit 1): gcc failed: error executing\n"
)
COMPILING = "ERROR: /src/BUILD:3:1: Compiling a.cc failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)\n"
LINKING = "ERROR: /src/BUILD:3:1: Linking a.so failed: (Exit 1): cc_wrapper.sh failed: error executing command (from target //:a)\n"
GENERATING = "ERROR: /src/BUILD:3:1: Executing genrule //:a failed: (Exit 1): bash failed: error executing command\n"


def fetching(repository, message):
    return (
        f"ERROR: An error occurred during the fetch of repository '{repository}':\n"
        '   Traceback (most recent call last):\n\tFile "/src/rule.bzl", line 9, column 13, in _impl\n'
        f"\t\tfail(problem)\n{message}"
    )


def importing(exception):
    return f'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    import tensorflow\n{exception}'


def examples_of(pattern):
    """Each example's log, with the text that its finding must have."""
    return [(e, "") if isinstance(e, str) else (e["log"], e["says"]) for e in pattern.examples]


EXAMPLE_LOGS = [log for p in problems() for pattern in p.log for log, _ in examples_of(pattern)]

HARMLESS = [
    "",
    "upb.c:9:1: warning: defining a type within 'offsetof' is a C23 extension [-Wc23-extensions]",
    "cc1plus: warning: unrecognized command line option '-Wno-gnu-offsetof-extensions'",
    "gcc -Werror -mavx512fp16 '--cuda-gpu-arch=sm_70' -c tensorflow/core/platform/errors.cc",
    "WARNING: Config values are not defined in any .rc file: opt",
    "WARNING: Download from https://example.org/a.zip failed: Checksum was 00 but wanted ff",
    "WARNING: current clang installation is not a release version.",
    "WARNING: a.bzl:1:1: Use --incompatible_a=false to temporarily disable this check.",
    "Inconsistent CUDA toolkit path: /opt vs /opt/lib\nConfiguration finished",
    "Could not find any cuda.h matching version '' in any subdirectory:\nConfiguration finished",
    "a.cc(1): warning C4819: The file contains a character that is not in the code page (932)",
    "2020-01-01 10:00:00.1: W tensorflow/dso_loader.cc:59] Could not load dynamic library "
    "'cudart64_101.dll'; dlerror: cudart64_101.dll not found",
    "2017-01-01 10:00:00.1: W tensorflow/cpu_feature_guard.cc:45] The TensorFlow library wasn't "
    "compiled to use AVX instructions, but these are available on your machine",
    "2024-01-01 10:00:00.1: E cuda_dnn.cc:9261] Unable to register cuDNN factory",
    "E0000 00:00:1.5 8 cuda_platform.cc:57] failed call to cuInit: INTERNAL: CUDA error: Failed",
    "ops.py:98: UserWarning: unable to load a.so\n"
    "caused by: ['a.so: undefined symbol: _ZN3tsl5mutexC1Ev']",
    '   12 |   LOG(ERROR) << "error: No space left on device";',
    '    return errors::Internal("Error: ", message);',
    "    except ImportError: pass",
    "ERROR: pip's dependency resolver does not currently take into account all the packages",
    "make: *** [Makefile:3: clean] Error 1 (ignored)",
    "-- Could NOT find CUDA (missing: CUDA_TOOLKIT_ROOT_DIR)\n-- Looking for strerror - not found",
    "Setting up patchelf (0.14.3-1) ...",
    r"SET PATH=C:\Program Files\Git\bin",
    "    0 Error(s)",
    "+ patch -p1 --no-backup-if-mismatch",
    "export DEVELOPER_DIR=/Applications/Xcode.app",
    "Fetching repository @pypi_numpy; whl_library",
    "fatal: not a git repository (or any of the parent directories): .git",
    "HEAD is now at 1a2b3c Fix: cannot find a file",
    "2024-01-01 10:00:00.1: E cuda_driver.cc:271] failed call to cuInit: UNKNOWN ERROR: 303",
    "ERROR: ld.so: object 'a.so' from LD_PRELOAD cannot be preloaded: ignored.",
    "a.cc:1:1: note: 'uint32_t' was not declared here",
    "DEBUG: /src/repo.bzl:1:1: Error: only printed",
    "HEAD is now at 1a2b3c Work around C1060 on Windows",
    "ERROR: a first attempt\nINFO: Build completed successfully, 3 total actions",
]
