"""What is decided from the effect of the rules, in the order in which it is decided."""

from __future__ import annotations

from tfcfg.planning.configs import undefined_configs
from tfcfg.planning.effect import Step
from tfcfg.planning.fixes import OF_CHOICES, OF_FLAGS
from tfcfg.planning.fixes.choices import python_from_option
from tfcfg.planning.kernels import nvcc_for_kernels
from tfcfg.planning.known_problems import known_problems
from tfcfg.planning.rules.downstream import optimise
from tfcfg.planning.target import flags_for_target

STEPS: tuple[tuple[str, Step], ...] = (
    ("Python", python_from_option),
    *(("Fixes", fix.step) for fix in OF_CHOICES),
    ("Build", undefined_configs),
    ("TensorFlow", nvcc_for_kernels),
    ("Optimisation", flags_for_target),
    ("Optimisation", optimise),
    ("Fixes", known_problems),
    *(("Fixes", fix.step) for fix in OF_FLAGS),
)
"""Each with the section that it adds to: that of a rule, or a new one after all of those."""
