"""The settings that give the effect of a `bazel build` command.

Its options start as an extra line. A setting replaces some only if the build stays the same.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import attrs

from tfcfg.adoption.guesses import assignment_of, options_with_settings, takes_many, variables_of
from tfcfg.adoption.rc_import import ForeignRc, as_extra_lines, changed_options, some
from tfcfg.base import Code, Finding, InputError, listed
from tfcfg.bazel.entries import Flag
from tfcfg.bazel.expansion import COMMAND_LINE
from tfcfg.knowledge.products import Product
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.plan import Plan
from tfcfg.rendering.goals import library_targets, recipe_for
from tfcfg.settings import Settings, keys, layers
from tfcfg.settings.assignments import Assignment, assign

# tfcfg's own commands have these where they are needed.
_IMPLIED = ("--config=opt", "--config=cuda_wheel")
_GPU_CONFIGS = ("--config=cuda", "--config=cuda_clang", "--config=rocm")

_Candidate = tuple[list[Assignment], list[Flag]]
"""Settings, and the options that they might replace."""


def adopt_command(
    command: ForeignRc, base: Settings, plan_of: Callable[[Settings], Plan]
) -> tuple[Settings, list[Finding]]:
    rest = [flag for flag in command.flags if flag.option not in _IMPLIED]
    imports = layers.add(base, as_extra_lines([], command))
    wanted = plan_of(imports.with_bazel_options(f.option for f in rest if f.command == "build"))

    def planned(settings: Settings, lines: list[Flag]) -> Plan:
        return plan_of(layers.add(settings, as_extra_lines(lines, command)))

    findings, options = list(command.findings), Effect.of(wanted, wanted.host.os).options
    losers = {option.text for option in options if changed_options([option], options)}
    if beaten := [flag.option for flag in rest if flag.option in losers]:
        message = f"this command itself overrides {some(beaten)}, which is left out"
        fix = "An option loses to a later one, and to a later --config. To keep it, put it last."
        findings.append(Code("left-out").finding(message, fix=fix, place=COMMAND_LINE))
        rest = [flag for flag in rest if flag.option not in losers]
    products, unknown = _products(command.targets, wanted)
    settings, different = layers.add(base, products), _differences(wanted, planned(base, rest))
    # On the command line they came after the flags of --config=opt, and won over those.
    late = [attrs.evolve(f, config="opt") if f.option.startswith("--copt=") else f for f in rest]
    if different and (now := _differences(wanted, planned(settings, late))) < different:
        rest, different = late, now
    for assignments, replaced in _candidates(rest, wanted):
        trial, others = layers.add(settings, assignments), [f for f in rest if f not in replaced]
        if replaced and others == rest:  # An earlier setting has taken their place.
            continue
        with suppress(InputError):
            plan, tolerated = planned(trial, others), different if assignments else set()
            # The plan has only the merged list, and not what was added to it.
            is_used = all(each.adds or each in plan.used for each in assignments)
            if is_used and _differences(wanted, plan) <= tolerated:
                settings, rest = trial, others
    if unknown := unknown + [flag.option for flag in rest if flag.command == "startup"]:
        message = f"a settings file cannot hold {listed(unknown)}"
        fix = "Give a target to `tfcfg build`, after `--`. Give such an option to Bazel yourself."
        findings.append(Code("left-out").finding(message, fix=fix, place=COMMAND_LINE))
    rest = [flag for flag in rest if flag.command != "startup"]
    if different := different and _differences(wanted, planned(settings, rest)):
        message = f"the settings do not give the same {some(sorted(different))} as this command"
        findings.append(Code("rc-differs").finding(message, place=COMMAND_LINE))
    return layers.add(settings, as_extra_lines(rest, command)), findings


def _differences(wanted: Plan, plan: Plan) -> set[str]:
    """The facts that differ, and the command's options that no longer count as they did."""
    facts = {key for key, value in plan.facts.items() if wanted.facts[key] != value}
    old, new = (Effect.of(each, plan.host.os) for each in (wanted, plan))
    own = [option for option in old.options if old.is_from_command_line(option)]
    configs = {o.text for o in own if o.name == "config"} - {o.text for o in new.named("config")}
    # Of two levels or processors, the compiler obeys the last, wherever the other comes from.
    asked = [o for o in old.options if o in own or re.match(r"--copt=-(O|march=)", o.text)]
    return (facts - {"configs", "fixes"}) | configs | set(changed_options(asked, new.options))


def _candidates(flags: list[Flag], wanted: Plan) -> Iterator[_Candidate]:
    context = Context(wanted.checkout, wanted.settings, wanted.host)
    variables = [(each, flag) for flag in flags for each in variables_of(flag, context)]
    for switches in (["cuda.enabled", "cuda.clang"], ["rocm.enabled"]):
        if wanted.facts[switches[0]] and not context.value(switches[0]):
            offered = [key for key in switches if context.offers(keys.SETTINGS[key])]
            values = [Assignment(key, wanted.facts[key], COMMAND_LINE) for key in offered]
            configs = [flag for flag in flags if flag.option in _GPU_CONFIGS]
            # Alone, the switch would bring its own defaults for the GPUs and the versions.
            switch = keys.SETTINGS[switches[0]]
            own = [pair for pair in variables if keys.SETTINGS[pair[0].key].needs is switch]
            yield values + [each for each, _ in own], configs + [flag for _, flag in own]
            yield values, configs
    yield from (([assignment], [flag]) for assignment, flag in variables)
    for key, found in options_with_settings(flags).items():
        # The order of link options matters, so they move together or not at all.
        groups = [found] if found and key == keys.LINKOPTS.key else [[pair] for pair in found]
        for group in groups:
            assignment, replaced = assignment_of(key, group)
            yield [assignment._replace(adds=takes_many(key))], replaced
    # The tree or one of the settings may give the same already, as the tree does `-c opt`.
    yield from (([], [flag]) for flag in flags if flag.command == "build")


def _products(targets: Sequence[str], plan: Plan) -> tuple[list[Assignment], list[str]]:
    """The setting for the products among the targets, and the other targets."""
    known: dict[str, str] = {}
    for product in reversed(Product) if plan.checkout.is_tensorflow else ():
        recipe = recipe_for(plan.checkout, plan.resolved, product)
        is_library = product in (Product.C, Product.CXX)
        by_hand = library_targets(plan.checkout, plan.resolved.os, product) if is_library else []
        known |= dict.fromkeys([*recipe.typed_targets, *recipe.results, *by_hand], product)
    labels = {target: f"//{target.removeprefix('//')}" for target in targets}
    products = list(dict.fromkeys(known[label] for label in labels.values() if label in known))
    others = [target for target, label in labels.items() if label not in known]
    return [assign("products", products, COMMAND_LINE, os.curdir)] if products else [], others
