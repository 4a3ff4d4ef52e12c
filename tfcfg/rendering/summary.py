"""The table that `write` prints: what the build will do."""

import os
from collections.abc import Iterable

from tfcfg.bazel.redaction import redacted
from tfcfg.resolved import Resolved


def summary(resolved: Resolved) -> list[str]:
    """Rows with nothing to say are left out."""
    python, compilers, cpu = resolved.python, resolved.compilers, resolved.cpu
    resources = resolved.resources
    rows = {
        "TensorFlow": resolved.release,
        "Python": python.version.value if python.version else "unknown",
        "Interpreter": python.path and python.path.value,
        "Compiler": compilers.target,
        "For tools": compilers.tools if str(compilers.tools) != str(compilers.target) else None,
        "CPU target": ", ".join(map(os.path.basename, cpu.target_names)),
        "--config=opt": _words(cpu.opt_flags.value),
        "Other flags": _words(f for f in cpu.machine_flags if _is_extra(f, cpu.opt_flags.value)),
        **_gpu_rows(resolved),
        "MKL": "on" if resolved.mkl.value else "off",
        "Configs": _words(resolved.configs),
        "Jobs": resources.jobs,
        "Caches": _words((resources.disk_cache, resources.remote_cache, resources.remote_executor)),
        "Fixes": _words(resolved.fixes) or "none",
    }
    return [f"  {name:<14}{redacted(str(value))}" for name, value in rows.items() if value]


def _is_extra(flag: str, opt_flags: tuple[str, ...]) -> bool:
    """Whether a processor flag from elsewhere stays in effect beside those of --config=opt."""
    return flag not in opt_flags and f"-mno-{flag.removeprefix('-m')}" not in opt_flags


def _gpu_rows(resolved: Resolved) -> dict[str, object]:
    if cuda := resolved.cuda:
        return {
            "GPU": "CUDA",
            "CUDA version": cuda.version.value if cuda.version else "unknown",
            "Capabilities": _words(cuda.capabilities.value) if cuda.capabilities else "unknown",
            "GPU compiler": resolved.compilers.gpu,
        }
    if rocm := resolved.rocm:
        targets = _words(rocm.targets.value) if rocm.targets else "this machine's GPUs"
        return {"GPU": "ROCm", "GPU targets": targets}
    return {"GPU": "SYCL" if resolved.sycl else "none"}


def _words(values: Iterable[str | None]) -> str:
    return " ".join(filter(None, values))
