"""Judging a finished plan by what Bazel will make of it."""

from tfcfg.base import Finding
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.review import choices, flags
from tfcfg.resolved import Resolved


def review(context: Context, effect: Effect, resolved: Resolved) -> list[Finding]:
    # A fix that is off has said which choice it would have saved.
    reported = {item.place for item in effect.draft.findings if item.code == "fix-is-off"}
    lost = [*choices.lost_choices(effect), *choices.compiler(context, effect)]
    return [
        *(finding for finding in lost if finding.place not in reported),
        *choices.refused_by_bazel(effect),
        *choices.switches(context, resolved),
        *choices.gpu_choices(context, effect, resolved),
        *choices.processor_flags(context, effect, resolved),
        *choices.flags_with_spaces(effect, resolved),
        *flags.mistaken_flags(context, resolved),
        *flags.unexpanded_variables(context),
        *flags.credentials(effect.draft),
        *flags.unshareable(effect),
    ]
