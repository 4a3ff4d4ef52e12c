"""The steps of a build as they run: numbered, timed, folded in CI, and with the time left."""

import os
import re
import time
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from statistics import median_low

import attrs

from tfcfg.base import Finding, errors_in
from tfcfg.base.tables import tables_beside
from tfcfg.bazel.redaction import redacted
from tfcfg.build.model import Check, Step
from tfcfg.cli.output import columns, duration, live_width, print_findings, say, show, status

_COUNTS = re.compile(r"\[([0-9][0-9,]{0,11}) / ([0-9][0-9,]{0,11})\]")
_SECONDS_BETWEEN_SAMPLES = 10
_SECONDS_BETWEEN_LOGGED_ESTIMATES = 300
_RECENT_SAMPLES = 6
_FEWEST_ACTIONS, _FEWEST_SECONDS = 20, 60
_CACHED_PACE = 10
"""Actions that go so many times faster than the recent ones came from a cache."""


class Forecast:
    """The time left, from Bazel's counts of the actions that it has done and that it knows of."""

    def __init__(self) -> None:
        self.text = ""
        self._samples: deque[tuple[float, int, int]] = deque(maxlen=180)

    def add(self, now: float, done: int, total: int) -> None:
        if self._samples and done < self._samples[-1][1]:  # Bazel has started again.
            self._samples.clear()
        if not self._samples or now - self._samples[-1][0] >= _SECONDS_BETWEEN_SAMPLES:
            self._samples.append((now, done, total))
            self.text = self._estimate(done, total) if len(self._samples) > 1 else ""

    def _estimate(self, done: int, total: int) -> str:
        spans = [(new[1] - old[1], new[0] - old[0]) for old, new in pairwise(self._samples)]
        recent = median_low((count + 1) / took for count, took in spans[-_RECENT_SAMPLES:])
        worked = [(count, took) for count, took in spans if count / took <= _CACHED_PACE * recent]
        count, took = map(sum, zip(*worked, strict=True))
        if count < _FEWEST_ACTIONS or took < _FEWEST_SECONDS or done >= total:
            return ""
        # Early on, the total stays just ahead of what is done, and says nothing of the end.
        _, done_then, total_then = max(s for s in self._samples if done - s[1] >= _FEWEST_ACTIONS)
        if total - total_then > (done - done_then) / 2:
            return "no estimate yet, since Bazel is still finding work"
        minutes = max(1, round((total - done) * took / count / 60))
        left = f"{minutes} min" if minutes < 90 else f"{minutes / 60:.1f} h"
        return f"about {left} left for the {total:,} actions known so far"


class Steps:
    """Shows what `run_build` reports. No finding and none of Bazel's errors stays inside a fold."""

    def __init__(self, skip: Collection[Check], *, fetch: bool) -> None:
        steps = [step for step in Step if step is not Step.FETCH and step.name.lower() not in skip]
        self._steps: Sequence[Step] = [Step.PLAN, Step.FETCH] if fetch else steps
        services = tables_beside(__file__)
        self._marks = next((services[name] for name in services if os.environ.get(name)), None)
        self._title = self._fold = ""
        self._findings: list[Finding] = []
        self._reported: set[Finding] = set()
        self._has_failed = self._follows_error = False
        self._forecast: Forecast | None = None
        self._logged_at = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        with status.saying(Step.PLAN):
            try:
                yield
            except BaseException as error:
                with suppress(OSError):  # After a hang-up there is no terminal.
                    self._end("Stopped after")
                    if self._title and not isinstance(error, Exception):  # It was a signal.
                        say("The same command resumes the build.", err=True)
                raise
            self._end()

    def begin(self, step: Step, variant: str) -> None:
        self._end()
        title = f"[{self._steps.index(step) + 1}/{len(self._steps)}] {step}"
        self._title = f"{title}: {variant}" if variant else title
        self._has_failed = self._follows_error = False
        self._forecast = Forecast() if step is Step.BUILD else None
        status.text, status.since = str(step), time.monotonic()
        self._set_fold(is_open=True)
        if not self._marks:
            say(self._title, err=True, bold=True)

    def report(self, finding: Finding) -> None:
        """It waits for those that come with it, so that they can be folded."""
        is_repeated = finding in self._reported and columns(err=True)  # For another variant.
        self._findings.append(attrs.evolve(finding, fix="") if is_repeated else finding)
        self._reported.add(finding)

    def show(self, text: str) -> None:
        self._print_findings()
        if self._marks and not self._follows_error:
            self._set_fold(is_open=True)
            if "ERROR: " in text:
                start = text.rfind("\n", 0, text.index("ERROR: ")) + 1
                show(text[:start])
                self._set_fold(is_open=False)
                text, self._follows_error = text[start:], True
        show(text)
        if self._forecast and (counts := _COUNTS.findall(text[-4096:])):
            now, (done, total) = time.monotonic(), (int(n.replace(",", "")) for n in counts[-1])
            self._forecast.add(now, done, total)
            status.text = ": ".join(filter(None, [Step.BUILD, self._forecast.text]))
            is_due = now - self._logged_at >= _SECONDS_BETWEEN_LOGGED_ESTIMATES
            if self._forecast.text and is_due and not live_width():
                self._logged_at = now
                say(f"{status.text}.", err=True)

    def _end(self, outcome: str = "") -> None:
        self._print_findings()
        self._set_fold(is_open=False)
        if self._title:
            outcome = outcome or ("Failed after" if self._has_failed else "")
            line = f"{outcome or 'Done in'} {duration(time.monotonic() - status.since)}.\n"
            say(line, err=True, fg="red" if outcome else "green")

    def _print_findings(self) -> None:
        if self._findings:
            self._set_fold(is_open=False)
            self._has_failed |= bool(errors_in(self._findings))
            self._follows_error = self._has_failed
            print_findings(self._findings)
            self._findings.clear()

    def _set_fold(self, *, is_open: bool) -> None:
        if self._marks and is_open != bool(self._fold):
            name = self._fold or f"tfcfg.{time.time_ns()}"
            mark = self._marks[0 if is_open else 1]
            show(redacted(mark.format(title=self._title, name=name, now=int(time.time()))) + "\n")
            self._fold = name if is_open else ""
