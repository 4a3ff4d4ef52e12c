"""Renew the generated parts of the manual.

A page marks such a part with a name, and the module of that name in generators/ renders it.
"""

import re
import runpy
from pathlib import Path

DOCS = Path(__file__).parent

_PART = re.compile(
    r"(?s)(?P<start><!-- `make docs` generates this part: (?P<name>\w+) -->)"
    r".*?(?P<end><!-- End of the generated part\. -->)"
)


def pages() -> dict[Path, str]:
    """The text that each page should have."""
    paths = sorted(DOCS.glob("*.md"))
    return {path: _PART.sub(_rendered, path.read_text(encoding="utf-8")) for path in paths}


def _rendered(part: re.Match[str]) -> str:
    text = runpy.run_path(str(DOCS / "generators" / f"{part['name']}.py"))["render"]()
    return f"{part['start']}\n\n{text.strip()}\n\n{part['end']}"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
