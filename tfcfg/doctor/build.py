"""The build that a plan would lead to on this machine, and changes to its settings."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tfcfg.base import Code, Finding, listed
from tfcfg.bazel.expansion import Option
from tfcfg.bazel.reader import read_rc_files
from tfcfg.bazel.redaction import redacted
from tfcfg.bazel.syntax import pair_options, split_line
from tfcfg.cpu import Target, in_order
from tfcfg.cpu.compilers import demands, live_compiler
from tfcfg.host import Host
from tfcfg.knowledge import releases
from tfcfg.knowledge.catalogue import problem
from tfcfg.knowledge.products import Product
from tfcfg.knowledge.release_table import tested_with
from tfcfg.planning.context import Context, Rule
from tfcfg.planning.effect import Effect
from tfcfg.planning.known_problems import Survey
from tfcfg.planning.plan import Plan
from tfcfg.planning.resolution.toolchains import toolchain_of
from tfcfg.planning.rules.compiler import compiler as compiler_rule
from tfcfg.resolved import Compiler, Provider
from tfcfg.settings import keys

_FACTS_OF_THE_COMPILER = ("compiler", "compiler_version", "libstdcxx", "glibc", "lld")

Change = Mapping[str, object]
"""New values by the key of their setting, as in `Finding.settings`."""


class Remediable(NamedTuple):
    """A finding with several changes that may remove it. The first that does is reported."""

    finding: Finding
    changes: Iterable[Change]


skipped = Code("check-skipped").finding
"""The note that a check is left out, and why."""


class Build:
    """What every check is given.

    The user's ~/.bazelrc counts too. `failed_rules` are those that this machine made fail. Checks
    that compile do so in `scratch`. The `products` default to those of the settings.
    """

    def __init__(
        self,
        plan: Plan,
        host: Host,
        failed_rules: Collection[Rule] = (),
        scratch: str = "",
        products: Collection[str] | None = None,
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
        self.survey = Survey(self.context, self.effect)
        self.resolved = self.survey.resolved
        self.toolchain = toolchain_of(self.context, self.effect)
        self.products = self.context.products if products is None else products
        self.builds_wheel = self.checkout.is_tensorflow and Product.WHEEL in self.products
        here = Host(environ={})
        self.is_on_this_machine = (host.os, host.arch) == (here.os, here.arch)
        """False if --host-os or --host-arch describes another, whose programs cannot be tried."""
        self.lacks_its_compiler = compiler_rule in failed_rules
        """If so, `resolved` has Bazel's default compiler, which the user does not mean to run."""
        self.facts = self.survey.facts(self.products)
        if self.lacks_its_compiler:
            self.facts = self.facts.with_values(**dict.fromkeys(_FACTS_OF_THE_COMPILER))

    def has(self, trait: releases.Trait) -> bool:
        """Whether TensorFlow is built, in a release with the trait."""
        return self.sources.is_tensorflow and releases.has(self.release, trait)

    def finding(
        self, code: str, facts: Mapping[str, object] | None = None, **parts: Any
    ) -> Finding:
        """A known problem, with the advice that holds for this build. See `Problem.finding`."""
        return problem(code).finding(facts, build=self.facts, **parts)

    def variable(self, name: str) -> str | None:
        """An environment variable as the tree's repository rules will see it."""
        return self.resolved.variables.get(name, self.host.environ.get(name))

    def beyond(self, machine: Target, flags: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each flag that asks for more than the machine has, with the features that it lacks."""
        installed = self.installed_compiler
        compiler = live_compiler(installed.path if installed else None, machine.arch, self.host)
        for flag, features in demands(flags, machine.arch, compiler, self.host).items():
            if lacking := (features or frozenset()) - machine.features:
                yield flag, listed(in_order(machine.arch, lacking) or sorted(lacking))

    @property
    def installed_compiler(self) -> Compiler | None:
        """The target's compiler, if it is a GCC or Clang of this machine that answers."""
        compiler = self.resolved.compilers.target
        is_here = compiler.provider == Provider.MACHINE and compiler.path and compiler.family
        return compiler if is_here else None


def adding_lines(*lines: str) -> Change:
    return {"extra_lines+": list(lines)}


def _with_home_rc(effect: Effect, host: Host) -> Effect:
    """A plan must not depend on ~/.bazelrc, but the build will."""
    root, home = effect.draft.checkout.root, host.home_folder()
    own = read_rc_files([Path(home, ".bazelrc")] if home else [], root, cwd=root)
    tree = effect.tree
    both = tree._replace(lines=tree.lines + own.lines, findings=tree.findings + own.findings)
    return Effect(effect.draft, both, host.os)


def without(build: Build, *options: Option) -> Iterator[Change]:
    """Edit the lists that these options come from. Nothing, if one comes from anywhere else.

    An option that a config brings is withdrawn together with that config.
    """
    unwanted: dict[str, set[str]] = {}
    for option in options:
        flag = build.effect.causes[option]
        if flag is None or flag.setting not in keys.SETTINGS:
            return
        unwanted.setdefault(flag.setting, set()).add(flag.option)
    change: dict[str, object] = {}
    for key, texts in unwanted.items():
        items = build.context.peek(keys.SETTINGS[key])
        if not isinstance(items, tuple):
            return
        if key == keys.EXTRA_LINES.key:
            change[key] = [kept for line in items if (kept := _line_without(line, texts))]
        else:
            values = {text.partition("=")[2] for text in texts}
            change[key] = [item for item in items if item not in values]
    # A credential would be shown as ***, and lost to whoever pastes the change.
    if change and redacted(str(change)) == str(change):
        yield change


def _line_without(line: str, unwanted: Collection[str]) -> str | None:
    section, *words = split_line(line) or [""]
    options = list(pair_options(words))
    kept = [option for option in options if option not in unwanted]
    if kept == options:
        return line
    return shlex.join([section, *kept]) if kept else None
