"""Bazel as it runs for one plan, and why it failed. The deep checks and `build` share this."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO, cast

import attrs

from tfcfg.base import Finding, System, counted, errors_in, writer
from tfcfg.bazel.downloads import missing_archives
from tfcfg.bazel.redaction import remember_secrets
from tfcfg.bazel.running import Bazel, Log, Ran
from tfcfg.checkout import JSON_NAME
from tfcfg.diagnose import UNKNOWN_FAILURE, diagnose_log
from tfcfg.host import Host
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.macros import LOCAL_FOLDER
from tfcfg.planning.context import Context
from tfcfg.planning.plan import Plan, outputs
from tfcfg.planning.rules.workspace import NO_BAZEL, how_to_get_bazel
from tfcfg.rendering.goals import Goals
from tfcfg.settings import Settings, keys, layers
from tfcfg.settings.assignments import assign

_JSON_VARIABLE = "TFCFG_CONFIG"
# Under --keep_going, Bazel gives some reasons only as warnings, and ends with this error.
_KEPT_GOING = "command succeeded, but"
_FAILED_DOWNLOADS = (problem("downloads-disabled").name, problem("download-failed").name)


@attrs.frozen(kw_only=True)
class Session(Bazel):
    plan: Plan

    @classmethod
    def of(cls, plan: Plan, log: Log, scratch: Path) -> Session:
        if not (program := plan.resolved.bazel):
            fix = how_to_get_bazel(Context(plan.checkout, plan.settings, plan.host))
            raise NO_BAZEL.error("Bazel is not on PATH", fix=fix)
        # The shell may have put a secret into an option, and a tool may print its variables.
        for option in (*(flag.option for flag in plan.options), *plan.settings.bazel_options):
            if variable := re.fullmatch(r"(?s)--\w+_env=(\w+)=(.*)", option):
                remember_secrets({variable[1]: variable[2]})
        root = plan.checkout.root
        files = [output for output in outputs(plan) if isinstance(output, writer.File)]
        variables = {root / JSON_NAME: _JSON_VARIABLE}
        return cls(program, root, host_for_bazel(plan), log, scratch, files, variables, plan=plan)

    def analyse(self, goals: Goals) -> list[Finding]:
        """Download what the targets need, and build nothing. Return the reasons for a failure."""
        arguments = goals.arguments("--nobuild", "--symlink_prefix=/")
        ran = self.run("build", arguments)
        return self.diagnose(ran, arguments) if ran.status else []

    def diagnose(self, failed: Ran, arguments: Sequence[str] = ()) -> list[Finding]:
        """Why the program that ran last failed. There is always an error among the findings.

        With the `arguments` of a `bazel build`, a failed download leads to a list of all such.
        """
        with NamedTemporaryFile(dir=self.scratch) as output:
            output.writelines(self.log.lines_of(failed))
            output.seek(0)
            found = diagnose_log(cast(BinaryIO, output), plan=self.plan)
        findings = [
            attrs.evolve(f, place=self._in_log(f.place, output.name, failed)) for f in found
        ]
        if not errors_in(findings):
            message = f"{failed.name} failed with exit status {failed.status}"
            tail = self.log.tail(failed)
            return [UNKNOWN_FAILURE.finding(message, place=self.log.name, evidence=tail), *findings]
        if arguments and any(_KEPT_GOING in (item.evidence or "") for item in findings):
            self.log.say("Analysing the targets again, to stop at the first that fails.")
            if (strict := self.run("build", arguments, "--nobuild", "--nokeep_going")).status:
                return self.diagnose(strict)
        downloads = [item for item in errors_in(findings) if item.code in _FAILED_DOWNLOADS]
        if arguments and downloads:
            findings[findings.index(downloads[0])] = self._with_archives(downloads[0], arguments)
        return findings

    def _in_log(self, place: str | None, copy: str, ran: Ran) -> str | None:
        if line := re.fullmatch(rf"{re.escape(copy)}(?::([0-9]+))?", place or ""):
            return self.log.name and f"{self.log.name}:{ran.lines_before + int(line[1] or 0)}"
        return place

    def _with_archives(self, finding: Finding, arguments: Sequence[str]) -> Finding:
        self.log.say("A download has failed. Looking for every archive that is missing.")
        if not (archives := missing_archives(self, arguments)):
            return finding
        count = counted(len(archives), "archive")
        later = "An archive may name further ones, which Bazel finds only once it has that one."
        return attrs.evolve(
            finding,
            message=f"the build lacks {count}, which Bazel could not download",
            evidence="\n".join(map(str, archives)),
            fix=f"{finding.fix}\nIn `cache.distdir`, each must have the name above. {later}",
        )


def host_for_bazel(plan: Plan) -> Host:
    """On Windows, PATH is in every action's key, so a needless virtual environment is taken off."""
    host, checkout = plan.host, plan.checkout
    is_hermetic = checkout.is_tensorflow and releases.HERMETIC_PYTHON.covers(checkout.release)
    if not (is_hermetic and host.os == System.WINDOWS):
        return host
    folders = host.environ.get("PATH", "").split(os.pathsep)
    kept = (each for each in folders if not host.exists(f"{each}/../pyvenv.cfg"))
    return host.with_environ({**host.environ, "PATH": os.pathsep.join(kept)})


def with_goals(settings: Settings, products: Sequence[str], arguments: Sequence[str]) -> Settings:
    """Add what a command line says about the build, so that one plan covers all of it."""
    chosen = [assign(keys.PRODUCTS.key, list(products), "--product", os.curdir)] if products else []
    return layers.add(settings, chosen).with_bazel_options(arguments)


def needed_in_workspace(plan: Plan) -> list[str]:
    """Those of the plan's unwritten files that Bazel can only be given by writing them."""
    root = plan.checkout.root
    # These are rc files, or are read by the packaging script. An option names the local link's end.
    passed = [plan.checkout.rc_path.name, ".bazelrc", "tools/python_bin_path.sh", LOCAL_FOLDER]
    # Copies of the macros from an earlier tfcfg do not look at the variable.
    macros = (f for depth in (1, 2, 3) for f in root.glob("*/" * depth + "private/config_file.bzl"))
    if not plan.resolved.starlark or all(_JSON_VARIABLE.encode() in f.read_bytes() for f in macros):
        passed.append(JSON_NAME)
    paths = (output.path.relative_to(root) for output in writer.stale(outputs(plan)))
    return [path.as_posix() for path in paths if not any(map(path.is_relative_to, passed))]
