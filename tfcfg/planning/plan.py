"""The Plan: everything that was decided, as a value."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from tfcfg.base import Finding, writer
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.redaction import redacted
from tfcfg.host import Host
from tfcfg.knowledge.products import ProductName
from tfcfg.planning.context import Context, Rule
from tfcfg.planning.effect import Draft, Effect
from tfcfg.planning.foreign_files import copies_of_foreign
from tfcfg.planning.resolution import resolve
from tfcfg.rendering.goals import build_commands
from tfcfg.rendering.json_config import json_config
from tfcfg.rendering.rc_file import Origin, render
from tfcfg.resolved import Resolved, facts_of
from tfcfg.settings import Settings
from tfcfg.settings.assignments import Assignment


@attrs.frozen(kw_only=True)
class Plan(Draft):
    """A configuration, ready to show or write. `make_plan` makes one.

    Its `findings` are warnings and notes, since with an error there is no plan.
    """

    settings: Settings
    host: Host = attrs.field(eq=False)
    resolved: Resolved
    """What Bazel will do with it."""
    used: tuple[Assignment, ...]
    """The assignments that some rule read."""
    rules: Mapping[str, Rule] = attrs.field(eq=False, repr=False)
    lost_choices: tuple[Finding, ...] = ()
    """The warnings that say that the result would not be what was chosen. `build` stops on them."""
    is_from_script: bool = False
    """True if a program chose rules or flags, which `tfcfg write` cannot know."""

    @property
    def release(self) -> str:
        return str(self.checkout.release)

    @property
    def facts(self) -> dict[str, Any]:
        """The resolved build by name, as in `--json`: `python.path`, `cuda.enabled` and so on."""
        return facts_of(self.resolved)

    def with_flags(self, *flags: Flag) -> Plan:
        """A plan with these flags after its own."""
        return self._with_all_flags((*self.flags, *flags))

    def without_flags(self, *unwanted: Flag | str) -> Plan:
        """A plan without these flags. Text stands for every flag with exactly that option.

        Raise ValueError for one that the plan does not have, since the caller counts on it.
        """
        present = {*self.flags, *(flag.option for flag in self.flags)}
        if absent := [item for item in unwanted if item not in present]:
            raise ValueError(f"the plan has no flag {absent[0]!r}")
        gone = set(unwanted)
        return self._with_all_flags(f for f in self.flags if gone.isdisjoint((f, f.option)))

    def _with_all_flags(self, flags: Iterable[Flag]) -> Plan:
        plan = attrs.evolve(self, flags=tuple(flags), is_from_script=True)
        context = Context(self.checkout, self.settings, self.host)
        return attrs.evolve(plan, resolved=resolve(context, Effect.of(plan, self.host.os)))

    def bazelrc(self) -> str:
        """The text of `.tf_configure.bazelrc`."""
        by_script = self.is_from_script or self.settings.is_from_program
        origin = Origin(self.settings.chosen_profiles, by_script)
        return render(self.checkout.release, self.flags, self.raw_lines, origin)

    def build_commands(self, product: ProductName = "wheel") -> list[list[str]]:
        """The commands, as argument lists, that build the `wheel`, `c`, `c++` or `lite`."""
        return build_commands(self.checkout, self.resolved, product)

    def check(self) -> list[Path]:
        """The files that `write` would change. An empty list means that all are up to date."""
        return [output.path for output in writer.stale(outputs(self))]

    def diff(self) -> str:
        """What `write` would change, as a unified diff with no credentials in it."""
        return redacted(writer.diff(outputs(self), self.checkout.root))

    def write(self, folder: str | os.PathLike[str] | None = None) -> list[Path]:
        """Write the rc file and its side files, and return those that changed.

        With a `folder`, they go there under the same names, and the workspace is left alone.
        A configuration that tfcfg did not write is first copied to NAME.orig.
        """
        files = outputs(self)
        if folder is not None:
            root = self.checkout.root
            files = [attrs.evolve(f, path=Path(folder, f.path.relative_to(root))) for f in files]
        return writer.write([*copies_of_foreign(files), *files])


def outputs(plan: Plan) -> list[writer.Output]:
    """Every file that the plan stands for. The rc file is first, since others import it."""
    files = [writer.File(plan.checkout.rc_path, plan.bazelrc()), *plan.side_files]
    if plan.resolved.starlark:
        files.append(json_config(plan.checkout, (*plan.options, *plan.withheld), plan.resolved))
    return files
