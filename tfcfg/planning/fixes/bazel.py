"""Traps that come with a newer Bazel than upstream's options were written for."""

from __future__ import annotations

import attrs

from tfcfg.base.findings import listed
from tfcfg.knowledge import releases
from tfcfg.knowledge.bazel import HIDES_ACTION_ENV_FROM_REPOSITORIES
from tfcfg.planning.context import Context
from tfcfg.planning.effect import Effect
from tfcfg.planning.fixes.model import Fix, Repair


def _repo_env(context: Context, effect: Effect) -> Repair | None:
    bazel = effect.pinned_bazel
    # A workspace of the user's own that pins no Bazel may meet any.
    may_be_9 = (
        HIDES_ACTION_ENV_FROM_REPOSITORIES.covers(bazel)
        if bazel
        else not context.checkout.is_tensorflow and context.has(releases.BAZEL_HAS_REPO_ENV)
    )
    if not may_be_9:
        return None
    reason = "Bazel 9 shows repository rules only --repo_env."
    hidden = {}
    for flag in effect.draft.flags:
        name, _, assignment = flag.option.partition("=")
        variable = assignment.partition("=")[0]
        if name == "--action_env" and not effect.last("repo_env", variable):
            hidden[variable] = attrs.evolve(flag, option=f"--repo_env={assignment}", reason=reason)
    if not hidden:
        return None
    trap = f"Bazel {bazel} keeps --action_env from repository rules, which will not see "
    return Repair(
        [*hidden.values()], trap + listed(hidden, "or") if bazel else None, ".bazelversion"
    )


REPO_ENV = Fix("repo-env", _repo_env)
