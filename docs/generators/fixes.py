"""docs/fixes.md, from the catalogue's entries that name a fix."""

from __future__ import annotations

from tfcfg.planning.fixes import entries_by_fix

PAGE = "fixes.md"

_INTRODUCTION = """\
# Fixes

`./configure` has traps: it writes options that lose to the tree's own, or that reach the wrong
program. A fix repairs one such trap, and every fix is on by default. The summary of `write` and
`build` names those that changed something, and their lines stand under their names in the
generated file.

```yaml
fixes: []                                 # exactly the options of ./configure
```

```yaml
fixes: [keep-capabilities, clang-local]   # only these; `--fix NAME` adds one to such a list
```

If a fix is off and a choice of yours would lose, `write` warns and `build` does not start.
"""


def render() -> str:
    fixes = entries_by_fix()
    lines = [_INTRODUCTION, "| Fix | Repairs this |", "|---|---|"]
    lines += [f"| [`{name}`](#{name}) | {entry.code.summary} |" for name, entry in fixes.items()]
    for name, entry in fixes.items():
        lines += ["", f"## {name}", "", entry.explanation or entry.code.summary, ""]
        if entry.options:
            lines += [f"The fix adds `{' '.join(entry.options)}`.", ""]
        lines += [f"Source: {' '.join(entry.source)}"]
    return "\n".join(lines) + "\n"
