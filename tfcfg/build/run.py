"""The steps that a variant goes through, in a workspace that this run has to itself."""

import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from tfcfg.base import Code, Finding, InputError, Severity, errors_in, writer
from tfcfg.bazel.redaction import redacted_findings
from tfcfg.bazel.running import Log
from tfcfg.build.delivery import deliver, describe
from tfcfg.build.model import REJECTED, Check, Status, Step, Variant
from tfcfg.build.packaging import package_wheel
from tfcfg.build.rebuilds import foresee_rebuild, remember_build
from tfcfg.build.staging import Output, Staging, read_outputs
from tfcfg.doctor.build import Build
from tfcfg.doctor.deep import deep_findings
from tfcfg.doctor.deep.session import Session
from tfcfg.host import Host
from tfcfg.host.resources import memory_for_bazel, memory_option, resolve_jobs
from tfcfg.host.tools import bazel_version
from tfcfg.knowledge.catalogue import current_code, problem
from tfcfg.knowledge.products import ONLY_LIBRARIES, Product
from tfcfg.planning.foreign_files import copies_of_foreign, copy_kept, with_footnote
from tfcfg.planning.plan import outputs
from tfcfg.settings import keys
from tfcfg.settings.layers import value_of
from tfcfg.source.git import Git
from tfcfg.source.update import switch
from tfcfg.verify import verify_build
from tfcfg.verify.sources import is_core, is_lite

_LINK_OPTIONS = {"symlink_prefix": "bazel-", "experimental_convenience_symlinks": "normal"}
_OUT_OF_MEMORY = problem("compiler-out-of-memory").name
# A log alone does not say why these died.
_KILLED = (problem("process-killed").name, problem("bazel-server-died").name)


@attrs.define
class Run:
    out: Path
    log: Log
    scratch: Path
    skip: Collection[Check]
    strict: bool
    on_finding: Callable[[Finding], None]
    on_step: Callable[[Step, str], None]
    _jobs: int | None = None
    """The number that memory has forced. It holds for the later variants too."""

    def in_turn(self, variants: Sequence[Variant], step: Step) -> Iterator[Variant]:
        """Begin this step for each variant that nothing has stopped."""
        for number, variant in enumerate(variants, 1):
            if variant.status == Status.PLANNED:
                name = variant.name and f"{variant.name} ({number} of {len(variants)})"
                if name or step is not Step.PLAN:  # That step began with the planning.
                    self._begin(step, name)
                if source := variant.plan.checkout.source:  # A recipe's variants share a checkout.
                    switch(Git(variant.plan.checkout.root, variant.plan.host), source)
                yield variant

    def _begin(self, step: Step, variant_name: str) -> None:
        self.log.keep(f"{step}: {variant_name}" if variant_name else f"{step}.")
        self.on_step(step, variant_name)

    def admit(self, variant: Variant, findings: Iterable[Finding]) -> None:
        """Report what a check found before the build, and stop the variant if it must."""
        self._report(variant, findings)
        if self._has_failed(variant):
            variant.status = Status.STOPPED

    def write(self, variant: Variant) -> None:
        files = with_footnote(outputs(variant.plan), variant.plan.settings, by_build=True)
        copies = copies_of_foreign(files)
        writer.write([*copies, *files])
        self._report(variant, map(copy_kept, copies))

    def check_deeply(self, variant: Variant) -> None:
        self.admit(variant, deep_findings(self._bazel(variant), variant.goals))

    def build(self, variant: Variant) -> None:
        start = time.monotonic()
        variant.status = Status.FAILED
        bazel = self._bazel(variant)
        try:
            if (built := self._build_targets(variant, bazel)) is not None:
                self._begin(Step.PACKAGE, variant.name)
                with TemporaryDirectory(dir=self.scratch) as folder:
                    staging = Staging(Path(folder))
                    staging.add_outputs(variant.goals, built)
                    self._finish(variant, bazel, staging)
        except InputError as error:
            self._report(variant, error.findings)
        except OSError as error:
            unwritable = Code("unwritable-file").finding(
                f"cannot prepare the results in the temporary folder: {error.strerror or error}",
                fix="If that folder is full, set TMPDIR to one with room for a copy of the "
                "results. Bazel has kept its work.",
                place=error.filename and str(error.filename),
            )
            self._report(variant, [unwritable])
        variant.seconds = time.monotonic() - start

    def fetch(self, variant: Variant, cache: Path) -> None:
        """Analyse in an empty output base, since Bazel never downloads what its own one has."""
        with writer.reporting(cache):
            cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="tfcfg-", dir=cache, ignore_cleanup_errors=True) as base:
            # A server would have to be shut down, and Bazel may wait for minutes to see it gone.
            bazel = attrs.evolve(self._bazel(variant), startup=("--batch", f"--output_base={base}"))
            self._report(variant, failure := bazel.analyse(variant.goals))
            self.log.say("Removing the temporary output base, which may take a while.")
        variant.status = Status.FAILED if failure else Status.FETCHED

    def _bazel(self, variant: Variant) -> Session:
        return Session.of(variant.plan, self.log, self.scratch)

    def _build_targets(self, variant: Variant, bazel: Session) -> dict[str, list[Output]] | None:
        """None if the build fails. Only a lack of memory gets another try."""
        events = self.scratch / "events.json"
        # Without the second, a remote cache's address would stand in place of each file's path.
        own = [f"--build_event_json_file={events}", "--nobuild_event_json_file_path_conversion"]
        # In a matrix, this depends on the variant that was built last.
        self._report(variant, set(foresee_rebuild(variant.plan)).difference(variant.findings))
        remember_build(variant.plan)
        while True:
            jobs = [f"--jobs={self._jobs}"] if self._jobs else []
            arguments = variant.goals.arguments(*jobs)
            variant.commands.append(["bazel", "build", *arguments])
            kills = _kills_for_memory(variant.plan.host)
            events.unlink(missing_ok=True)
            ran = bazel.run("build", arguments, *own)
            if not ran.status:
                return _outputs(events)
            kernel_killed = _kills_for_memory(variant.plan.host) > kills
            causes = bazel.diagnose(ran, arguments)
            explained = (_OUT_OF_MEMORY, *(_KILLED if kernel_killed else ()))
            ran_out = all(error.code in explained for error in errors_in(causes))
            if not (ran_out and self._halve_jobs(variant, causes)):
                self._report(variant, causes)
                return None

    def _halve_jobs(self, variant: Variant, causes: Sequence[Finding]) -> bool:
        host = variant.plan.host
        # A value such as `HOST_CPUS*.5` is taken for as many as the machine can feed.
        value = Build(variant.plan, host).effect.value("jobs") or ""
        memory = variant.plan.resolved.resources.memory
        jobs = self._jobs or resolve_jobs(host, int(value) if value.isdecimal() else "auto", memory)
        if jobs < 2:
            return False
        self._jobs = jobs // 2
        note = Code("fewer-jobs").finding(
            f"the build ran out of memory with {jobs} jobs, and carries on with {self._jobs}",
            place=causes[0].place,
            evidence=causes[0].evidence,
            settings={keys.JOBS.key: self._jobs},
        )
        self._report(variant, [note])
        return True

    def _finish(self, variant: Variant, bazel: Session, staging: Staging) -> None:
        if failure := package_wheel(variant, staging, bazel):
            self._report(variant, failure)
            return
        if Check.VERIFY not in self.skip:
            self._begin(Step.VERIFY, variant.name)
            run = Check.RUN not in self.skip and bool(variant.goals.recipes)
            self._report(variant, _verified(variant, staging, run=run))
        has_failed = self._has_failed(variant)
        out = variant.plan.checkout.folder / REJECTED if has_failed else self.out
        if has_failed and not (out / ".gitignore").exists():
            writer.write([writer.File(out / ".gitignore", "*\n")])
        status = Status.FAILED_VERIFY if has_failed else Status.BUILT
        log = Path(self.log.file.name)
        log = log if has_failed else log.relative_to(out)
        entry = describe(attrs.evolve(variant, status=status), bazel.version, log.as_posix())
        entry["skipped"] = sorted(self.skip)
        artifacts, findings = deliver(staging, variant, entry, out)
        (variant.rejected if has_failed else variant.artifacts).extend(artifacts)
        variant.status = status
        self._report(variant, findings)

    def _has_failed(self, variant: Variant) -> bool:
        accepted = value_of(variant.plan.settings, keys.ACCEPT, variant.plan.checkout.release)
        warnings = {f.code for f in variant.findings if f.severity is Severity.WARNING}
        warnings.difference_update(map(current_code, accepted or ()))
        return bool(errors_in(variant.findings) or (self.strict and warnings))

    def _report(self, variant: Variant, findings: Iterable[Finding]) -> None:
        for finding in redacted_findings(findings):
            variant.findings.append(finding)
            self.log.keep(str(finding))
            self.on_finding(finding)


def tune(variant: Variant, findings: list[Finding]) -> list[Finding]:
    """Add the options that cannot change the results. Return the findings that still hold."""
    plan, host, goals = variant.plan, variant.plan.host, variant.goals
    effect, options = Build(plan, host).effect, []
    if "pic-once" in plan.fixes and not goals.user_targets:
        options.append(f"--config={ONLY_LIBRARIES}")
    # The packaging script reads bazel-bin, and would find there nothing or an older build.
    if any(recipe.packager for recipe in goals.recipes.values()):
        options += (f"--{name}={way}" for name, way in _LINK_OPTIONS.items() if effect.named(name))
    # Bazel's own defaults overlook what a compiler needs, and often a container's limits.
    if (bazel := plan.resolved.bazel) and not effect.value("remote_executor"):
        if not effect.named("jobs"):
            options.append(f"--jobs={resolve_jobs(host, 'auto', plan.resolved.resources.memory)}")
            findings = [item for item in findings if item.code != _OUT_OF_MEMORY]
        version = bazel_version(host, bazel, plan.checkout.root).version
        mib = memory_for_bazel(host)
        if version and mib and not effect.named("local_resources", "local_ram_resources"):
            options.append(memory_option(host, version, mib))
    variant.goals = goals._replace(options=(*goals.options, *options))
    return findings


def _kills_for_memory(host: Host) -> int:
    """How many processes Linux has killed for lack of memory. On another system it is 0."""
    count = re.search(r"(?m)^oom_kill ([0-9]+)", host.read_text("/proc/vmstat") or "")
    return int(count[1]) if count else 0


def _outputs(events: Path) -> dict[str, list[Output]]:
    try:
        with events.open("rb") as lines:
            return read_outputs(lines)
    except (OSError, ValueError) as error:
        raise Code("result-missing").error(
            "Bazel succeeded, but its list of the files that it built cannot be read",
            fix="If `bazel` is a wrapper, it must pass on --build_event_json_file, and Bazel must "
            "be able to write to this machine's temporary folder.",
            evidence=str(error),
        ) from error


def _verified(variant: Variant, staging: Staging, *, run: bool) -> Iterator[Finding]:
    """An error among the findings means that the results must not be delivered."""
    for path, products, is_run in _results(variant, staging):
        name = path.relative_to(staging.folder).as_posix()
        try:
            report = verify_build(path, variant.plan, run=run and is_run, products=products)
        except InputError as error:
            yield from (attrs.evolve(finding, place=name) for finding in error.findings)
        else:
            variant.verified[name] = dict(report.facts)
            yield from (attrs.evolve(item, place=item.place or name) for item in report.findings)


def _results(variant: Variant, staging: Staging) -> Iterator[tuple[Path, Sequence[Product], bool]]:
    """Each thing to verify, with the products that it stands for, and whether to run it."""
    for wheel in staging.of(Product.WHEEL):
        yield wheel, [Product.WHEEL], True
    files = {product: staging.of(product) for product in (Product.C, Product.CXX)}
    lib = staging.folder / "lib"
    in_lib = [product for product, paths in files.items() if any(p.parent == lib for p in paths)]
    if in_lib:
        yield lib, in_lib, True
    for archive in (path for path in files[Product.C] if path.name.endswith(".tar.gz")):
        yield archive, [Product.C], Product.C not in in_lib  # It has the libraries of lib/.
    if lite := staging.of(Product.LITE):
        # Each on its own, since the facts of a folder are those of one library.
        for library in [path for path in lite if is_lite(path.name)] or [lib]:
            yield library, [Product.LITE], True
    # A library that was named as a target comes without headers, so it can only be read.
    for path in staging.of(None) if variant.plan.checkout.is_tensorflow else ():
        if is_core(path.name) or is_lite(path.name) or path.name == "libtensorflow.tar.gz":
            yield path, [], False
