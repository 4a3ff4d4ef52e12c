"""The operating systems that TensorFlow builds on."""

import enum
from typing import Literal


class Word(str, enum.Enum):
    """A closed choice that compares and prints as its text, like Python 3.11's StrEnum."""

    __str__ = str.__str__


class System(Word):
    LINUX = "linux"
    MACOS = "macos"
    WINDOWS = "windows"

    @property
    def label(self) -> str:
        """Its name in a sentence."""
        return "macOS" if self is System.MACOS else self.title()


SystemName = System | Literal["linux", "macos", "windows"]
"""What a caller may pass for a system."""
