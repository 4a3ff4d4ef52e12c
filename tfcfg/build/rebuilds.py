"""Telling beforehand that Bazel will compile everything again, from a record of the last build."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tfcfg.base import Code, Finding, InputError, listed, writer
from tfcfg.bazel.expansion import Option, subject_of
from tfcfg.bazel.redaction import redacted
from tfcfg.doctor.build import Build
from tfcfg.doctor.deep.session import host_for_bazel
from tfcfg.knowledge.bazel import SHELL_VARIABLES, STRICT
from tfcfg.planning.effect import Effect
from tfcfg.planning.plan import Plan

# Bazel keeps the objects for each value of these in a folder of its own.
_CHOOSE_FOLDER = ("compilation_mode", "cpu", "platform_suffix")
_IN_EVERY_KEY = ("action_env", "compiler", "copt", "crosstool_top", "cxxopt", "features", STRICT)


def foresee_rebuild(plan: Plan) -> Iterator[Finding]:
    """A note if the build can use none of the objects that the last one left."""
    build = Build(plan, plan.host)
    now = _inputs(build)
    before = next(filter(None, map(_read, _records(build))), now)
    gone, new = [text for text in before if text not in now], [t for t in now if t not in before]
    if gone or new:
        names = listed(dict.fromkeys({**before, **now}[text] for text in (*gone, *new)))
        message = f"{names} changed since the last build, so Bazel will compile everything again"
        if build.resolved.resources.disk_cache or build.resolved.resources.remote_cache:
            message += ", unless its cache has the objects"
        lines = [*(f"was: {text}" for text in gone), *(f"now: {text}" for text in new)]
        yield Code("full-rebuild").finding(message, evidence="\n".join(lines))


def remember_build(plan: Plan) -> None:
    build = Build(plan, plan.host)
    with suppress(InputError):  # Without the record, the next build only lacks its note.
        writer.write([writer.File(path, json.dumps(_inputs(build))) for path in _records(build)])


def _records(build: Build) -> list[Path]:
    """That of the last build into the same folder of objects, and that of the last of all."""
    bases = [flag.option for flag in build.plan.options if flag.option.startswith("--output_")]
    workspace = (build.checkout.root.resolve(), bases)
    names = map(_digest, [(workspace, [*map(build.effect.value, _CHOOSE_FOLDER)]), workspace])
    home = build.host.home_folder()
    return [Path(home, ".cache/tfcfg", f"{name}.json") for name in names] if home else []


def _read(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError):
        return {text: str(name) for text, name in json.loads(path.read_text()).items()}
    return {}


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def _inputs(build: Build) -> dict[str, str]:
    """What goes into every compile action, each with the name under which the user knows it."""
    effect, environ = build.effect, host_for_bazel(build.plan).environ
    inputs = {str(build.resolved.compilers.target): "compiler.path"}
    inputs |= {"CUDA": "cuda.enabled"} if build.resolved.cuda else {}
    inherited = [
        n for n in SHELL_VARIABLES if not (effect.switch(STRICT) or effect.last("action_env", n))
    ]
    for option in effect.named(*_IN_EVERY_KEY, *_CHOOSE_FOLDER):
        if not (subject := subject_of(option)) or effect.last(*subject) == option:
            inputs[option.text] = _cause(effect, option)
            inherited += [option.value] if option.name == "action_env" else []
    inputs |= {f"{name}={environ[name]}": f"${name}" for name in inherited if name in environ}
    return {
        t if redacted(t) == t else f"{redacted(t)} ({_digest(t)})": n for t, n in inputs.items()
    }


def _cause(effect: Effect, option: Option) -> str:
    if not (flag := effect.causes[option]):
        return option.file.name if option.file else "the command line"
    if flag.setting or effect.is_from_command_line(option):
        return flag.setting or "the command line"
    return f"${option.value.partition('=')[0]}" if option.name == "action_env" else "fixes"
