"""The build that a plan would lead to on this machine, whose ~/.bazelrc counts too."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from tfcfg.base.findings import Code, Finding, Severity
from tfcfg.base.versions import Span
from tfcfg.bazel.expansion import Option
from tfcfg.bazel.reader import read_rc_files
from tfcfg.host import Host
from tfcfg.host.machine import native_arch, native_os
from tfcfg.knowledge import releases
from tfcfg.knowledge.causes import Circumstances
from tfcfg.knowledge.products import Product
from tfcfg.knowledge.tested import tested_with
from tfcfg.planning.context import Context, Rule
from tfcfg.planning.effect import Effect
from tfcfg.planning.plan import Plan
from tfcfg.planning.resolution import resolve
from tfcfg.resolved import Compiler, Provider
from tfcfg.settings.keys import general
from tfcfg.settings.keys.build import PRODUCTS

CHECK_SKIPPED = Code("check-skipped", Severity.NOTE, "`doctor` left out a check, and says why.")


Change = Mapping[str, object]
"""New values by the key of their setting, as in `Finding.settings`."""


class Remediable(NamedTuple):
    """A finding with several changes that may remove it. The first that does is reported."""

    finding: Finding
    changes: Iterable[Change]


class Build:
    """What every check is given.

    `failed_rules` are those that this machine made fail. Checks that compile do so in `scratch`.
    """

    def __init__(
        self, plan: Plan, host: Host, failed_rules: Collection[Rule] = (), scratch: str = ""
    ) -> None:
        self.plan = plan
        self.host = host
        self.failed_rules = failed_rules
        self.scratch = scratch
        self.checkout = plan.checkout
        self.sources = plan.checkout.sources
        self.release = plan.checkout.release
        # A project that only builds against TensorFlow is bound by none of its versions.
        self.tested = tested_with(self.release, host.os) if self.sources.is_tensorflow else None
        self.context = Context(plan.checkout, plan.settings, host)
        self.effect = _with_home_rc(Effect.of(plan, host.os), host)
        self.resolved = resolve(self.context, self.effect)
        series = str(self.release.series)
        self.circumstances = Circumstances(
            Span(series, series), host.os, self.resolved.compilers.target.family
        )
        """For the catalogue of causes, which then leaves out advice that does not hold here."""

    def has(self, trait: releases.Trait) -> bool:
        """Whether TensorFlow is built, in a release with the trait."""
        return self.sources.is_tensorflow and releases.has(self.release, trait)

    def variable(self, name: str) -> str | None:
        """An environment variable as the tree's repository rules will see it."""
        return self.resolved.variables.get(name, self.host.environ.get(name))

    def program(self, name: str) -> str | None:
        """A program as the build's actions will find it."""
        path = self.effect.assigned("action_env", "PATH")
        return (self.host.with_environ({"PATH": path}) if path else self.host).which(name)

    @property
    def builds_wheel(self) -> bool:
        chosen = self.context.assignment(PRODUCTS)
        return not (chosen and chosen.value) or chosen.adds or Product.WHEEL in chosen.value

    @property
    def is_on_this_machine(self) -> bool:
        """False if --host-os or --host-arch describes another, whose programs cannot be tried."""
        return (self.host.os, self.host.arch) == (native_os(), native_arch())

    @property
    def installed_compiler(self) -> Compiler | None:
        """The target's compiler, if it is a GCC or Clang of this machine that answers."""
        compiler = self.resolved.compilers.target
        is_here = compiler.provider == Provider.MACHINE and compiler.path and compiler.family
        return compiler if is_here else None

    @property
    def has_tested_compiler(self) -> bool:
        compiler = self.installed_compiler
        if not (self.tested and compiler and compiler.version):
            return False
        return self.tested.compiler.lower().startswith(f"{compiler.family} {compiler.version[0]}.")

    @property
    def compiler_fault(self) -> Severity:
        """For a known fault of a compiler's version. The maintainers got round it with theirs."""
        return Severity.WARNING if self.has_tested_compiler else Severity.ERROR


def adding_lines(*lines: str) -> Change:
    return {f"{general.EXTRA_LINES.key}+": list(lines)}


def origin_of(option: Option) -> str:
    """What the user wrote to get this option: the outermost config, or else the option."""
    configs = [name for name in option.configs if name != "opt"]
    return f"--config={configs[0]}" if configs else option.text


def _with_home_rc(effect: Effect, host: Host) -> Effect:
    """A plan must not depend on ~/.bazelrc, but the build will."""
    root, home = effect.draft.checkout.root, host.home_folder()
    own = read_rc_files([Path(home, ".bazelrc")] if home else [], root, cwd=root)
    tree = effect.tree
    both = tree._replace(lines=tree.lines + own.lines, findings=tree.findings + own.findings)
    return Effect(effect.draft, both, host.os)
