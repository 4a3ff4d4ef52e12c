"""What any program needs: findings, versions and files. Nothing here knows of TensorFlow."""

from tfcfg.base.files import KIB, MIB
from tfcfg.base.findings import (
    Code,
    Finding,
    InputError,
    LostChoice,
    Severity,
    counted,
    did_you_mean,
    errors_first,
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
    "counted",
    "did_you_mean",
    "errors_first",
    "errors_in",
    "listed",
]
