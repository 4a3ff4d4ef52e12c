"""A diagnosis as a short Markdown summary, to paste into a bug report."""

import re
from collections.abc import Iterator

from tfcfg.bazel.redaction import redacted
from tfcfg.diagnose import Diagnosis
from tfcfg.diagnose.build import Build

_MAX_OPTIONS = 40
# The account's name, in a home folder and in Bazel's output folder.
_ACCOUNT = re.compile(r"(?i)((?:/home/|[/\\]Users[/\\]+)|_bazel_)[^/\\\s'\"]+")


def render_report(diagnosis: Diagnosis) -> str:
    lines = ["### TensorFlow build failure", ""]
    lines += [f"- {name}: {value}" for name, value in _versions(diagnosis.build).items()]
    failure = diagnosis.failure
    if failure and failure.phase:
        lines.append(f"- Phase: {failure.phase}")
    if options := list(dict.fromkeys(_options(diagnosis.build))):
        lines += ["", "Options:", "", *_fenced(options[:_MAX_OPTIONS])]
    evidence = failure.evidence.split("\n") if failure else []
    for finding in diagnosis.findings:
        evidence += (finding.evidence or "").split("\n")
    lines += ["", "Evidence:", "", *_fenced(list(dict.fromkeys(evidence))), ""]
    lines.append("`tfcfg diagnose` reads this as:\n")
    lines += [f"- `{finding.code}`: {finding.message}" for finding in diagnosis.findings]
    return _ACCOUNT.sub(r"\1USER", "\n".join(lines))


def _versions(build: Build) -> dict[str, object]:
    known: dict[str, object] = {
        "TensorFlow": any(build.releases) and build.releases,
        "System": build.os and build.os.label,
        "Compiler": build.compiler and build.compiler.label,
    }
    if resolved := build.resolved:
        compiler, cuda = resolved.compilers.target, resolved.cuda
        known["TensorFlow"] = resolved.release
        if compiler.family and compiler.family is build.compiler and compiler.version:
            known["Compiler"] = f"{compiler.family.label} {compiler.version}"
        known["Architecture"] = resolved.cpu.arch
        known["Python"] = resolved.python.version and resolved.python.version.value
        known["CUDA"] = cuda and cuda.version and cuda.version.value
        known["cuDNN"] = cuda and cuda.cudnn_version and cuda.cudnn_version.value
    return {name: value for name, value in {**known, **build.versions}.items() if value}


def _options(build: Build) -> Iterator[str]:
    """The configs in use and the generated options. The others are the same for everyone."""
    for option in build.options:
        if option.config:
            yield f"--config={option.config}"
    yield from (option.text for option in build.options if option.is_generated)
    if build.resolved and not build.options:
        yield from (f"--config={name}" for name in build.resolved.configs)
        yield from (redacted(f"--copt={flag}") for flag in build.resolved.cpu.opt_flags.value)
        if build.resolved.system_libs:
            yield f"--repo_env=TF_SYSTEM_LIBS={','.join(build.resolved.system_libs)}"


def _fenced(lines: list[str]) -> list[str]:
    """The fence is longer than any run of backticks inside, so that no line can close it."""
    longest = max((len(run) for line in lines for run in re.findall("`+", line)), default=0)
    fence = "`" * max(3, longest + 1)
    return [f"{fence}text", *lines, fence]
