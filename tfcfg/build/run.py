"""The steps that a variant goes through, in a workspace that this run has to itself."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from tfcfg.base import writer
from tfcfg.base.findings import Code, Finding, InputError, Severity, errors_in
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.build import memory
from tfcfg.build.delivery import deliver
from tfcfg.build.events import Output, event_options, read_outputs
from tfcfg.build.model import Check, Status, Variant
from tfcfg.build.packaging import package_wheel
from tfcfg.build.record import write_record
from tfcfg.build.staging import RESULT_MISSING, Staging
from tfcfg.doctor.deep import deep_findings
from tfcfg.doctor.deep.bazel import Bazel
from tfcfg.doctor.deep.log import Log
from tfcfg.doctor.deep.workspace import temporarily_written
from tfcfg.planning.foreign_files import copies_of_foreign, copy_kept
from tfcfg.planning.plan import outputs as outputs_of
from tfcfg.settings.keys import build as keys
from tfcfg.settings.keys import general
from tfcfg.settings.layers import value_of

FEWER_JOBS = Code(
    "fewer-jobs", Severity.NOTE, "The build ran out of memory, and carried on with half the jobs."
)


@attrs.define
class Run:
    out: Path
    log: Log
    log_path: Path
    skip: Collection[Check]
    strict: bool
    on_finding: Callable[[Finding], None]
    _jobs: int | None = None
    """The number that memory has forced. It holds for the later variants too."""

    def admit(self, variant: Variant, findings: Iterable[Finding]) -> None:
        """Report what a check found before the build, and stop the variant if it must."""
        self._report(variant, findings)
        accepted = value_of(variant.plan.settings, general.ACCEPT, variant.plan.checkout.release)
        warnings = {f.code for f in variant.findings if f.severity is Severity.WARNING}
        if errors_in(variant.findings) or (self.strict and warnings.difference(accepted or ())):
            variant.status = Status.STOPPED

    def check_deeply(self, variant: Variant) -> None:
        self._write(variant)
        self.admit(variant, deep_findings(Bazel.find(variant.plan, self.log), variant.goals))

    def build(self, variant: Variant) -> None:
        start = time.monotonic()
        variant.status = Status.FAILED
        bazel = Bazel.find(variant.plan, self.log)
        try:
            if (outputs := self._build_targets(variant, bazel)) is not None:
                # On the same disk as the results' places, so that each is a rename away.
                with TemporaryDirectory(prefix=".tfcfg-", dir=self.out) as folder:
                    staging = Staging(Path(folder))
                    staging.add_outputs(variant.goals, outputs)
                    self._finish(variant, bazel, staging)
        except InputError as error:
            self._report(variant, error.findings)
        variant.seconds = time.monotonic() - start

    def fetch(self, variant: Variant, cache: Path) -> None:
        """Analyse in an empty output base, since Bazel never downloads what its own one has."""
        cache.mkdir(parents=True, exist_ok=True)
        with (
            TemporaryDirectory(prefix="tfcfg-", dir=cache, ignore_cleanup_errors=True) as base,
            temporarily_written(variant.plan),
        ):
            bazel = Bazel.find(variant.plan, self.log)._replace(startup=(f"--output_base={base}",))
            try:
                ran = bazel.run("build", variant.goals.arguments("--nobuild"))
                self._report(variant, self.log.diagnose(variant.plan, ran) if ran.status else ())
            finally:
                bazel.run("shutdown")
        variant.status = Status.FAILED if ran.status else Status.FETCHED

    def _write(self, variant: Variant) -> None:
        files = outputs_of(variant.plan)
        copies = copies_of_foreign(files)
        writer.write([*copies, *files])
        self._report(variant, map(copy_kept, copies))

    def _build_targets(self, variant: Variant, bazel: Bazel) -> dict[str, list[Output]] | None:
        """None if the build fails. Only a lack of memory gets another try."""
        with TemporaryDirectory(prefix="tfcfg-") as folder:
            events = Path(folder, "events.json")
            while True:
                self._write(variant)  # Each time, as someone may have run `write` meanwhile.
                jobs = [f"--jobs={self._jobs}"] if self._jobs else []
                variant.commands.append(["bazel", "build", *variant.goals.arguments(*jobs)])
                kills = memory.kills_so_far(variant.plan.host)
                self.log.say("Building.")
                ran = bazel.run("build", variant.goals.arguments(*jobs, *event_options(events)))
                if not ran.status:
                    return _outputs(events)
                causes = self.log.diagnose(variant.plan, ran)
                kernel_killed = memory.kills_so_far(variant.plan.host) > kills
                ran_out = memory.ran_out(causes, kernel_killed=kernel_killed)
                if not (ran_out and self._halve_jobs(variant, causes)):
                    self._report(variant, causes)
                    return None

    def _halve_jobs(self, variant: Variant, causes: Sequence[Finding]) -> bool:
        jobs = self._jobs or memory.jobs_in_effect(variant)
        if jobs < 2:
            return False
        self._jobs = jobs // 2
        note = FEWER_JOBS.finding(
            f"the build ran out of memory with {jobs} jobs, and carries on with {self._jobs}",
            place=causes[0].place,
            evidence=causes[0].evidence,
            settings={keys.JOBS.key: self._jobs},
        )
        self._report(variant, [note])
        return True

    def _finish(self, variant: Variant, bazel: Bazel, staging: Staging) -> None:
        if failure := package_wheel(variant, staging, self.log):
            self._report(variant, failure)
            return
        if variant.goals.recipes and Check.VERIFY not in self.skip:
            from tfcfg.build.verification import verify_products

            self.log.say("Verifying the results.")
            self._report(variant, verify_products(variant, staging))
        variant.status = Status.FAILED_VERIFY if errors_in(variant.findings) else Status.BUILT
        try:
            variant.artifacts = deliver(staging, variant, self.out)
        except InputError:
            variant.status = Status.FAILED
            raise
        write_record(self.out, variant, bazel.version, self.log_path)

    def _report(self, variant: Variant, findings: Iterable[Finding]) -> None:
        for finding in redacted_findings(findings):
            variant.findings.append(finding)
            self.log.keep(str(finding).splitlines())
            self.on_finding(finding)


def _outputs(events: Path) -> dict[str, list[Output]]:
    try:
        with events.open("rb") as lines:
            return read_outputs(lines)
    except (OSError, ValueError) as error:
        raise RESULT_MISSING.error(
            "Bazel succeeded, but its list of the files that it built cannot be read",
            fix="If `bazel` is a wrapper, it must pass on --build_event_json_file, and Bazel must "
            "be able to write to this machine's temporary folder.",
            evidence=str(error),
        ) from error
