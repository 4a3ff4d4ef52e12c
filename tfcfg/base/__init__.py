"""What any program needs: findings, versions and files. Nothing here knows of TensorFlow."""

from tfcfg.base.files import KIB, MIB
from tfcfg.base.findings import (
    Code,
    Finding,
    InputError,
    LostChoice,
    Severity,
    did_you_mean,
    errors_in,
    listed,
)
from tfcfg.base.systems import System, SystemName, Word
from tfcfg.base.versions import Span, Version

__all__ = [
    "KIB",
    "MIB",
    "Code",
    "Finding",
    "InputError",
    "LostChoice",
    "Severity",
    "Span",
    "System",
    "SystemName",
    "Version",
    "Word",
    "did_you_mean",
    "errors_in",
    "listed",
]
