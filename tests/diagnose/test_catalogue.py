"""The catalogue is data, so these are the checks that a compiler would otherwise make."""

import json
import re
from importlib import import_module
from inspect import getsource
from string import Formatter

import jsonschema
import pytest
import yaml

from tests.support import command
from tfcfg.knowledge import catalogue
from tfcfg.knowledge.conditions import Facts
from tfcfg.planning.fixes import FIXES
from tfcfg.planning.known_problems import XNNPACK
from tfcfg.settings import Settings, keys

PROBLEMS = catalogue.problems()
every_problem = pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
ADVICE = [advice for problem in PROBLEMS for advice in problem.advice]
TEXT = "\n".join(advice.text for advice in ADVICE)
QUOTED = re.findall(r"`([^`]+)`", TEXT)
# These facts come from the build, and not from a line of the log.
OF_THE_BUILD = {"jobs", "fewer_jobs", "toolkits", "system_libs", "repository", "after_build"}
OF_THE_BUILD |= {"release", "tested_compiler", "tested_bazel", "tested_cuda"}
OF_THE_BUILD |= {"flag_setting", "flag_source", "foreign_flag"}


@pytest.mark.parametrize("path", sorted(catalogue.FOLDER.iterdir()), ids=lambda path: path.name)
def test_a_file_fits_the_schema_and_reads_the_same_entry_by_entry(path):
    schema = json.loads(catalogue.FOLDER.with_suffix(".schema.json").read_text(encoding="utf-8"))
    entries = catalogue.parse_yaml(path.read_text(encoding="utf-8"))
    jsonschema.validate(entries, schema, format_checker=jsonschema.FormatChecker())
    loaded = [(each.name, len(each.log)) for each in PROBLEMS if each.file == path.name]
    assert loaded == [(entry["code"], len(entry.get("log", ()))) for entry in entries]


def test_no_mapping_has_a_key_twice():
    texts = (path.read_text(encoding="utf-8") for path in catalogue.FOLDER.iterdir())
    nodes = [yaml.compose(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) for text in texts]
    while nodes:
        node = nodes.pop()
        if isinstance(node, yaml.MappingNode):
            assert len({key.value for key, _ in node.value}) == len(node.value), node.start_mark
            nodes += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value


@every_problem
def test_some_command_can_report_it(problem):
    assert problem.log or problem.when or problem.checks or problem.repair


def test_entries_replace_real_ones_and_never_in_a_circle():
    replaces = {problem.name: set(problem.replaces) for problem in PROBLEMS}
    assert set().union(*replaces.values()) <= replaces.keys()
    while last := {name for name, others in replaces.items() if others.isdisjoint(replaces)}:
        replaces = {name: others for name, others in replaces.items() if name not in last}
    assert replaces == {}


def test_a_merged_code_leads_to_its_entry_and_no_other_code_changes():
    merged = [(old, problem.name) for problem in PROBLEMS for old in problem.formerly]
    assert [(old, catalogue.current_code(old)) for old, _ in merged] == merged
    assert list(map(catalogue.current_code, catalogue.codes())) == catalogue.codes()


@every_problem
def test_the_python_that_an_entry_names_reports_it(problem):
    assert problem.repair in (None, XNNPACK, *(fix.name for fix in FIXES))
    for name in problem.checks:
        module = import_module(f"tfcfg.{name}")
        assert f'"{problem.name}"' in getsource(module) or problem.name in vars(module).values()


@every_problem
def test_every_blank_can_be_filled(problem):
    patterns = [*problem.details, *(each.pattern for each in problem.log)]
    patterns += [clue for advice in problem.advice for clue in (advice.matching, advice.around)]
    known = {name for pattern in patterns for name in re.compile(pattern).groupindex}
    known |= {name for each in problem.log for name in each.facts} | OF_THE_BUILD
    texts = (problem.headline, *(advice.text for advice in problem.advice))
    blanks = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}
    assert problem.when or problem.checks or blanks <= known


@every_problem
def test_no_advice_for_windows_names_gcc(problem):
    windows = Facts(system="windows", compiler="msvc")
    advice = problem.finding(build=windows).fix.replace(problem.explanation, "")
    assert problem.when or "GCC " not in advice


def test_the_settings_that_cures_carry_are_accepted():
    def filled(match):
        return {"fewer_jobs": "2", "platform": "cuda"}.get(match[1], "a")

    carried = [each.settings for each in (*ADVICE, *PROBLEMS) if each.settings]
    assert len(carried) > 5
    for values in carried:
        text = re.sub(r"\{(\w+)\}", filled, json.dumps(values))
        assert not Settings().with_values(json.loads(text)).problems, values


def test_the_advice_names_real_settings():
    subjects = {key.partition(".")[0] for key in keys.SETTINGS}
    named = {word for word in QUOTED if re.fullmatch(r"[a-z0-9_.]+", word)}
    named = {word for word in named if "_" in word or word.partition(".")[0] in subjects}
    assert len(named) > 10
    assert named - {"bazel", "python"} <= set(keys.SETTINGS)


def test_the_advice_names_real_fixes_and_commands():
    fixes = re.findall(r"(?:--fix |the fix `)([a-z0-9-]+)", TEXT)
    assert set(fixes) <= {fix.name for fix in FIXES}
    commands = set(re.findall(r"(?m)^  ([a-z]+)  ", command.tfcfg("--help").stdout))
    assert set(re.findall(r"`tfcfg (\w+)", TEXT)) <= commands


def test_the_advised_rc_lines_are_accepted(sandbox):
    advised = (text for text in QUOTED if re.match("build |startup ", text))
    lines = list(dict.fromkeys(re.sub(r"\{\w+\}", "--x", text) for text in advised))
    plan = sandbox.checkout("2.15").plan({"extra_lines": lines})
    assert [line.text for line in plan.raw_lines] == lines != []


ENTRY = r"""- code: invented
  summary: An invented problem.
  source: this test
  log:
    - pattern: "[never parsed
  cure:
    advice:
      - First.
      - Second.
      - {text: Only on Linux., when: {system: linux}}
      - Fourth.
      - {line: "build --define={name}=0", matching: 'in (?P<name>\w+)'}
"""


def test_a_clue_comes_before_general_advice_which_is_kept_short():
    problem = catalogue.Problem(ENTRY, "a.yaml")
    assert problem.finding().fix == "First.\nSecond.\nOnly on Linux."
    assert problem.finding(build=Facts(system="macos")).fix == "First.\nSecond.\nFourth."
    clued = problem.finding(failure="error in part")
    assert clued.fix.startswith("Add `build --define=part=0` to `extra_lines`.\nFirst.")
    assert clued.settings == {"extra_lines+": ["build --define=part=0"]}


@every_problem
def test_every_text_is_a_whole_sentence(problem):
    """YAML takes the rest of an unquoted line for a comment from a word such as #if."""
    texts = [problem.code.summary, problem.explanation, *(each.text for each in problem.advice)]
    assert [text for text in texts if text and not text.rstrip().endswith(".")] == []
