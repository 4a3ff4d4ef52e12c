"""Choices that upstream leaves to the command line of Bazel."""

import re
from collections.abc import Iterator

from tfcfg.base.findings import Code, listed
from tfcfg.base.systems import System
from tfcfg.base.versions import Span
from tfcfg.checkout import read_bazel_version
from tfcfg.host.resources import resolve_jobs, usable_cores, usable_memory
from tfcfg.knowledge import products, releases
from tfcfg.knowledge.bazel import NAMES_RESOURCES
from tfcfg.planning.context import Context, Outcome, independently
from tfcfg.planning.rules.optimisation import wanted_architecture
from tfcfg.settings import keys

# if_mkl() selects only Linux, Windows and AArch64 in 2.10 and 2.22. In 1.12 it goes by the define.
_LEAVES_MKL_OUT_ON_MACOS = Span("2.10")
_SHARE_OF_MEMORY = 0.75  # Bazel's own server needs the rest.


def build(context: Context) -> Iterator[Outcome]:
    yield from independently(context, _mkl, _cxx11_abi, _configs, _wheel, _jobs, _memory)


def _mkl(context: Context) -> Iterator[Outcome]:
    if not context.get(keys.MKL):
        return
    configs = context.look_up(releases.MKL_CONFIGS)
    arch = wanted_architecture(context)
    if arch not in configs:
        raise context.refuse(
            keys.MKL,
            f"TensorFlow {context.release} has MKL for {listed(configs)}, and not for {arch}",
            fix="Turn mkl off.",
            settings={keys.MKL.key: False},
        )
    if context.host.os == System.MACOS:
        is_left_out = arch == "x86_64" and context.has(_LEAVES_MKL_OUT_ON_MACOS)
        report = Code("mkl-on-macos").lost_choice if is_left_out else Code("mkl-on-macos").finding
        yield report(
            "TensorFlow's own .bazelrc says that MKL is not supported on macOS",
            fix="Turn mkl off." if is_left_out else "Turn mkl off if the build fails.",
            place=context.place(keys.MKL),
            settings={keys.MKL.key: False},
        )
    why = context.because("Uses the kernels of oneDNN (MKL-DNN).", keys.MKL)
    yield why.flag(f"--config={configs[arch]}")


def _cxx11_abi(context: Context) -> Iterator[Outcome]:
    if (new := context.get(keys.CXX11_ABI)) is not None:
        why = context.because(
            "The C++ ABI, which code that links with the result must share.", keys.CXX11_ABI
        )
        for name in ("cxxopt", "host_cxxopt"):
            yield why.flag(f"--{name}=-D_GLIBCXX_USE_CXX11_ABI={int(new)}")


def _configs(context: Context) -> Iterator[Outcome]:
    why = context.because("Turns on further configs of the tree.", keys.CONFIGS)
    yield from (why.flag(f"--config={name}") for name in context.get(keys.CONFIGS) or ())


def _jobs(context: Context) -> Iterator[Outcome]:
    if jobs := context.get(keys.JOBS):
        count = resolve_jobs(context.host, jobs, context.get(keys.MEMORY))
        yield context.because("How many actions run at once.", keys.JOBS).flag(f"--jobs={count}")


def _memory(context: Context) -> Iterator[Outcome]:
    mib = context.get(keys.MEMORY)
    if mib is None:
        return
    if mib == "auto":
        total = usable_memory(context.host)
        if total is None:
            problem = "cannot tell how much memory this machine has"
            raise context.refuse(keys.MEMORY, problem, fix="Give a size, such as 16G.")
        mib = int(total * _SHARE_OF_MEMORY)
    why = context.because("The memory, in MiB, that Bazel plans on.", keys.MEMORY)
    if _bazel_names_resources(context):
        yield why.flag(f"--local_resources=memory={mib}")
    elif context.has(releases.BAZEL_HAS_RAM_RESOURCES) or not context.checkout.is_tensorflow:
        yield why.flag(f"--local_ram_resources={mib}")
    else:
        yield why.flag(f"--local_resources={mib},{usable_cores(context.host)},1.0")


def _bazel_names_resources(context: Context) -> bool:
    """By .bazelversion; else, outside a checkout, by the Bazel on PATH; else by the release."""
    in_checkout = context.checkout.is_tensorflow
    bazel = read_bazel_version(context.checkout.root) if in_checkout else context.bazel_version
    return NAMES_RESOURCES.covers(bazel) if bazel else context.has(releases.BAZEL_NAMES_RESOURCES)


def _wheel(context: Context) -> Iterator[Outcome]:
    if name := context.get(keys.WHEEL_NAME):
        if not context.has(releases.PACKAGES_WITH_SCRIPT):  # That script takes it as an argument.
            # The wheel rule expects a file of this name, and setuptools names it in this way.
            why = context.because("The name of the Python package.", keys.WHEEL_NAME)
            yield why.flag(f"--repo_env=WHEEL_NAME={re.sub(r'[-_.]+', '_', name).lower()}")
    if context.checkout.is_tensorflow and (version := context.get(keys.WHEEL_VERSION)):
        yield from _version(context, version)


def _version(context: Context, version: str) -> Iterator[Outcome]:
    has_rule = context.has(products.ALWAYS_HAS_VERSION_SUFFIX_RULE) or (
        products.VERSION_SUFFIX_RULE in (context.checkout.read("WORKSPACE") or "")
    )
    if has_rule:
        why = context.because("What follows the number in the wheel's version.", keys.WHEEL_VERSION)
        kind = "snapshot" if version == "snapshot" else "release"
        yield why.flag(f"--repo_env=ML_WHEEL_TYPE={kind}")
        if version.startswith("+"):
            yield why.flag(f"--repo_env=ML_WHEEL_VERSION_SUFFIX={version}")
    elif version != "release":
        yield Code("wheel-version-needs-build").finding(
            f"TensorFlow {context.release} has no option for the wheel version {version}",
            place=context.place(keys.WHEEL_VERSION),
        )
