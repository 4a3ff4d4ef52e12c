"""Guarding a configuration that a plan would replace, and that its settings do not describe."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

import attrs

from tfcfg.base import Code, Finding, Severity, listed, writer
from tfcfg.bazel.syntax import pair_options, split_file
from tfcfg.checkout import JSON_NAME, RC_NAME
from tfcfg.rendering.rc_file import Origin, origin_of
from tfcfg.settings import FILE_NAME, Settings, keys
from tfcfg.settings.assignments import Assignment

_KEYS_OF_EVERY_JSON = {"version", "tensorflow", "copts", "host_copts"}
# The end of the comment above an option: `[jobs]`, `[jobs: default]` or `[mkl: $TF_NEED_MKL]`.
_SETTING_IN_COMMENT = re.compile(r"\[(?P<key>[\w.]+)(?:: (?P<source>default|\$\w+))?\]\.?$")
_EXTRA_LINES = re.compile(rf"(?s)\n## Extra lines\n.*?(?=\n{writer.FOOTNOTE}|\Z)")
_FLAG = re.compile(r" ([^=]*)")
_FLAG_WITH_VARIABLE = re.compile(r" (--\w+_env=\w*|[^=]*)")
_DECIDES_THE_MACHINE = re.compile(r"\S+ --(config=(cuda|rocm|sycl)$|copt=-m(?!tune))")


def copies_of_foreign(outputs: Iterable[writer.Output]) -> list[writer.Copy]:
    """A copy of each file that tfcfg did not write. Write these first, in the same call."""
    copies = []
    for output in outputs:
        if isinstance(output, writer.File) and output.path.name in (RC_NAME, JSON_NAME):
            old = writer.on_disk(output)
            if isinstance(old, writer.File) and old.text.strip() and _is_foreign(old, output):
                copies.append(copy_of(old))
    return copies


def copy_of(old: writer.File) -> writer.Copy:
    """An earlier copy is never replaced."""
    suffixes = (f".orig.{number}" if number > 1 else ".orig" for number in count(1))
    copies = (writer.File(Path(f"{old.path}{suffix}"), old.text) for suffix in suffixes)
    path = next(c.path for c in copies if writer.on_disk(c) in (c, writer.Absent(c.path)))
    return writer.Copy(path, old.text, original=old.path)


def copy_kept(copy: writer.Copy) -> Finding:
    advice = f"`tfcfg init --from-rc {copy.path.name}` turns its lines into settings."
    return Code("copy-kept").finding(
        f"`tfcfg write` had not written this file, so the old one is kept as {copy.path.name}",
        fix=advice if copy.original.name == RC_NAME else "Remove the copy when it is not needed.",
        place=copy.original.name,
    )


def with_footnote(
    outputs: Sequence[writer.Output], settings: Settings, *, by_build: bool = False
) -> list[writer.Output]:
    """Note in the rc file what was given beside tfcfg.yaml, so that `build` does not drop it."""
    given = _given(settings)
    in_file = {item.key for item in settings.assignments if _file_of(item)}
    if by_build:
        is_needed = bool(given or settings.chosen_profiles) or settings.is_from_program
    else:  # The comments name each variable that gives an option. Others only take options away.
        given = {name: a for name, a in given.items() if not a.variable or a.key in in_file}
        is_needed = bool(given)
    note = json.dumps({"command": "build" if by_build else "write", "given": list(given)})
    return [
        attrs.evolve(output, text=f"{output.text}\n{writer.FOOTNOTE}{note}\n")
        if is_needed and isinstance(output, writer.File) and output.path.name == RC_NAME
        else output
        for output in outputs
    ]


def dropped_configuration(new: writer.File, settings: Settings) -> Iterator[Finding]:
    """What a build must say before it replaces the rc file with this one."""
    old = writer.on_disk(new)
    if not isinstance(old, writer.File):
        return
    before, after = _options(old.text), _options(new.text)
    if before in ([], after):
        return
    origin = origin_of(old.text)
    by_build, noted = _footnote(old.text)
    has_settings = settings.is_from_program or any(map(_file_of, settings.every_assignment))
    gone = _lacking(before, after)
    if origin is None:
        if gone and (not has_settings or any(map(_DECIDES_THE_MACHINE.match, gone))):
            advice = f"`tfcfg init --from-rc {RC_NAME}` turns its lines into settings."
            yield _refusal("tfcfg did not write this file", advice, gone)
    elif origin.is_script and not by_build:
        advice = "To build with it, have that script pass its plan to `tfcfg.run_build`."
        yield _refusal("a script wrote this file", advice, gone)
    elif not origin.is_script and (added := _added_by_hand(old.text, new.text)):
        advice = f"Put these lines in `extra_lines` in {FILE_NAME}, or in .bazelrc."
        yield _refusal("lines were added to this file after tfcfg wrote it", advice, added)
    elif dropped := [
        *_dropped_profiles(origin, settings),
        *_dropped(old.text, new.text, settings, noted, all_keys=not has_settings),
    ]:
        reason = f"this file was made with {listed(dropped)}, which this build is not given"
        if by_build and has_settings:  # What was given to one build was meant for that one.
            yield Code("other-configuration").finding(reason, place=RC_NAME, severity=Severity.NOTE)
        else:
            empty = "" if has_settings else f"{FILE_NAME} is missing or empty. "
            yield _refusal(reason, f"{empty}Give the same again, or put it in {FILE_NAME}.", gone)


def _refusal(reason: str, advice: str, gone: Sequence[str]) -> Finding:
    return Code("other-configuration").finding(
        f"{reason}, so the build would replace it with another configuration",
        fix=f"{advice}\nTo give it up, first run `tfcfg write` with the options of this build.",
        place=RC_NAME,
        evidence="\n".join(gone[:5]) or None,
    )


def _added_by_hand(old: str, new: str) -> list[str]:
    """The options that would be lost, and that no comment of tfcfg's accounts for.

    A changed value, or one more of a list, cannot be told from a change of the settings.
    """
    generated, added = _blocks(new), list[str]()
    for comment, options in _blocks(_EXTRA_LINES.sub("", old.replace("\r\n", "\n"))).items():
        named = _SETTING_IN_COMMENT.search(comment)
        if not generated.get(comment):
            added += () if named or comment.endswith(".") else options
        elif set(generated[comment]) <= set(options) and not (named and _is_list(named["key"])):
            # Another value of a setting may have set further variables.
            name = _FLAG if named and named["source"] != "default" else _FLAG_WITH_VARIABLE
            names = {name.findall(option)[0] for option in generated[comment]}
            added += (option for option in options if name.findall(option)[0] not in names)
    return _lacking(added, _options(new))


def _lacking(options: Sequence[str], others: Sequence[str]) -> list[str]:
    present = set(others)
    return [option for option in options if option not in present]


def _is_list(key: str) -> bool:
    return key in keys.SETTINGS and keys.SETTINGS[key].kind.is_list


def _dropped_profiles(origin: Origin, settings: Settings) -> list[str]:
    """To choose another profile is plainly meant, but to name none may be an oversight."""
    known = (name for name in origin.profiles if name in settings.profiles)
    return [] if settings.chosen_profiles else [f"--profile {name}" for name in known]


def _dropped(
    old: str, new: str, settings: Settings, noted: Sequence[str], *, all_keys: bool
) -> list[str]:
    """What made the old text, is not given now, and has not become part of the settings file."""
    before, after, given = _by_setting(old), _by_setting(new), _given(settings)
    names = {name: name for name in noted}
    for key, (source, _lines) in before.items():
        if source != "default" and (source or all_keys):
            names[key] = source or key
    return [
        name
        for key, name in names.items()
        if key not in given
        and not (key in before and key in after and before[key][1] == after[key][1])
    ]


def _given(settings: Settings) -> dict[str, Assignment]:
    """What options and variables set, by its key; and any other settings file, by its name."""
    return {
        _file_of(item) or item.key: item
        for item in settings.assignments
        if _file_of(item) != FILE_NAME and item.source != "--product"
    }


def _file_of(assignment: Assignment) -> str | None:
    place = re.fullmatch(r"(?s)(?:\./)?(.+):[0-9]+", assignment.source)
    return place[1] if place else None


def _footnote(text: str) -> tuple[bool, list[str]]:
    """Whether a build wrote the file, and what was given. Someone may have edited the line."""
    try:
        note = json.loads(text.rpartition(writer.FOOTNOTE)[2].partition("\n")[0])
        return note["command"] == "build", list(map(str, note["given"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        return False, []


def _options(text: str) -> list[str]:
    lines = (words for _number, words in split_file(text))
    return [f"{section} {option}" for section, *words in lines for option in pair_options(words)]


def _by_setting(text: str) -> dict[str, tuple[str, list[str]]]:
    """For each setting that the comments name, where its value came from, and its options."""
    found: dict[str, tuple[str, list[str]]] = {}
    for comment, options in _blocks(text).items():
        if named := _SETTING_IN_COMMENT.search(comment):
            found.setdefault(named["key"], (named["source"] or "", []))[1].extend(options)
    return found


def _blocks(text: str) -> dict[str, list[str]]:
    """The options right below each comment. Those below an empty line have the empty comment."""
    blocks: dict[str, list[str]] = {}
    for comment, lines in re.findall(r"(?m)((?:^#.*\n)*)((?:^[^#\n].*\n?)*)", text):
        words = re.sub(r"(?m)^##.*|^#", "", comment).split()
        blocks.setdefault(" ".join(words), []).extend(_options(lines))
    return blocks


def _is_foreign(old: writer.File, new: writer.File) -> bool:
    if old.path.name == JSON_NAME:
        return old != new and not _is_own_json(old.text)
    was, will_be = origin_of(old.text), origin_of(new.text)
    return was is None or (was.is_script and not (will_be and will_be.is_script))


def _is_own_json(text: str) -> bool:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        return False
    return isinstance(content, dict) and content.keys() >= _KEYS_OF_EVERY_JSON
