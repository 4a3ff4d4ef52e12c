"""Real Bazel and tfcfg read the same rc files, and must agree."""

import base64
import json
import random

import pytest

from tests.bazel.workspace_rc import read_workspace_rc
from tfcfg.base.findings import errors_in
from tfcfg.bazel.expansion import expand
from tfcfg.bazel.syntax import PER_VARIABLE, accumulates, quote, takes_value

VERSIONS = pytest.mark.parametrize(
    ("version", "mode"), [("6.5.0", "workspace"), ("7.7.1", "workspace"), ("9.0.0", "bzlmod")]
)
CASES = 60

COMPARED = {"copt", "define", "action_env", "config", "compilation_mode", "keep_going"}
COMPARED |= {"enable_platform_specific_config"}
CONFIGS = ["a", "b", "c", "linux"]
FILES = [".bazelrc", "one.rc", "sub dir/two.rc"]


class RandomRc:
    """Mostly valid files, with a seasoning of everything that Bazel's syntax allows or refuses."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *choices):
        return self.random.choice(choices)

    def rarely(self, chance=0.015):
        return self.random.random() < chance

    def some(self, make, most):
        return [make() for _ in range(self.random.randint(1, most))]

    def piece(self):
        if self.rarely():
            return self.pick('"', "'", "#", " ", "\\", "\r", "\v", '""')
        inner = "".join(self.some(lambda: self.pick("x", " ", "#", "\\\\", "\\n", "$y", "\t"), 3))
        return self.pick(
            *("-O2", "v", "=", "\\ ", "\\#", "\\\n", "\\\r\n"),
            *(f'"{inner}"', f"'{inner}'", f'"{inner}\'\\""', f"'{inner}\"\\''"),
        )

    def option(self, configs):
        value = "w" + "".join(self.some(self.piece, 3))
        config = self.pick(*CONFIGS, "undefined") if self.rarely(0.03) else self.pick(*configs)
        return self.pick(
            *(f"--copt={value}", f"--copt {value}", f'--copt "" {value}'),
            *(f"--define D={value}", f"--action_env=E={value}"),
            *("-c opt", "-k", "--keep_going=false", "--keep_going=1"),
            self.pick("--", "--", "--no") + "enable_platform_specific_config",
            f"--config{' ' if self.rarely(0.1) else '='}{config}" if config else "--copt=",
        )

    def line(self, later_files):
        kind = self.random.random()
        if kind < 0.12 and later_files:
            name = self.pick(*FILES, "absent.rc") if self.rarely(0.15) else self.pick(*later_files)
            return f'{self.pick("import", "try-import")} "%workspace%/{name}"'
        if kind < 0.2:
            return self.pick("", "# remark", "  # swallows the next line \\", "biuld -k", "build")
        command = self.pick("build", "build", "build", "common", "always", "test", "run")
        config = self.pick(None, None, *CONFIGS)
        # Naming only later configs keeps most cases free of cycles.
        configs = [*(CONFIGS[CONFIGS.index(config) + 1 :] if config else CONFIGS), None]
        words = self.some(lambda: self.option(configs), 3)
        if self.rarely():
            words.append(self.pick("--copt", "stray", "-- //:all"))
        head = f"{command}:{config}" if config else command
        return self.pick(" ", "\t", " \\\n  ").join([head, *words]) + self.pick("", "", " # why")

    def files(self):
        files = {}
        for index, name in enumerate(FILES):
            lines = [self.line(FILES[index + 1 :]) for _ in range(self.random.randint(2, 9))]
            files[name] = self.pick("\n", "\r\n").join(lines) + self.pick("", "\n")
        defined = "".join(f"common:{config} --copt=-D{config}\n" for config in CONFIGS)
        files[".bazelrc"] = ("\ufeff" if self.rarely(0.05) else "") + defined + files[".bazelrc"]
        return files

    def arguments(self):
        extras = (["--copt", "x y"], ["--config", "a"], ["--config=b"], ["-c", "dbg"], [])
        return [word for words in self.some(lambda: self.pick(*extras), 2) for word in words]


def options_by_bazel(server, command, arguments):
    """The compared options from Bazel's build events, and whether it ran the command."""
    events = server.home / "events.json"
    events.write_text("")
    done = server.run(command, f"--build_event_json_file={events}", *arguments, check=False)
    reported = [
        option
        for event in map(json.loads, events.read_text().splitlines())
        for option in event.get("optionsParsed", {}).get("cmdLine", [])
    ]
    names = [option[2:].partition("=")[0].removeprefix("no") for option in reported]
    no_tests_found = 4
    compared = [option for option, name in zip(reported, names, strict=True) if name in COMPARED]
    return compared, done.returncode in (0, no_tests_found)


@VERSIONS
def test_generated_files_expand_alike(bazel, version, mode):
    server = bazel(version, mode)
    accepted = 0
    for seed in range(CASES):
        case = RandomRc(f"{version}/{seed}")
        files, command, arguments = case.files(), case.pick("build", "test"), case.arguments()
        rc = read_workspace_rc(server.new_workspace(files))
        options, findings = expand(rc, command, arguments, os="linux")

        expected, ran = options_by_bazel(server, command, arguments)

        context = (seed, command, arguments, files)
        if ran or expected:  # with a stray word, Bazel gets as far as reporting its options
            assert [option.text for option in options] == expected, context
        faults = errors_in([*rc.findings, *findings])
        faults += [finding for finding in findings if finding.code == "rc-stray-word"]
        assert ran == (not faults), context
        accepted += ran
    assert CASES / 3 < accepted < CASES, "the generator must reach both outcomes"


@VERSIONS
def test_bazel_reads_back_what_quote_writes(bazel, version, mode):
    chance = random.Random(version)
    alphabet = " \t\v\"'\\#$=%`;-ab"
    words = [f"--copt={''.join(chance.choices(alphabet, k=n % 7))}" for n in range(300)]
    server = bazel(version, mode)
    server.new_workspace({".bazelrc": "".join(f"build {quote(word)}\n" for word in words)})

    assert options_by_bazel(server, "build", []) == (words, True)


def protobuf_fields(message):
    """Each field's number and value; `help flags-as-proto` has only numbers and byte strings."""
    stream = iter(message)

    def number(first):
        return first if first < 128 else first - 128 + (number(next(stream)) << 7)

    for byte in stream:
        key, value = number(byte), number(next(stream))
        yield key >> 3, bytes(next(stream) for _ in range(value)) if key & 7 == 2 else value


@pytest.mark.parametrize(("version", "mode"), [("7.7.1", "workspace"), ("9.0.0", "bzlmod")])
def test_the_short_lists_of_flags_agree_with_bazels_table(bazel, version, mode):
    name, allows_multiple, requires_value = 1, 6, 10
    server = bazel(version, mode)
    server.new_workspace({})
    table = base64.b64decode(server.run("help", "flags-as-proto").stdout)
    flags = [dict(protobuf_fields(flag)) for _, flag in protobuf_fields(table)]
    flags = {flag[name].decode(): flag for flag in flags}

    valued = [flag for flag in flags if takes_value(flag)]
    repeatable = [flag for flag in flags if accumulates(flag)]
    repeatable += PER_VARIABLE & flags.keys()

    assert len(valued) > 100
    assert [flag for flag in valued if not flags[flag].get(requires_value)] == []
    assert [flag for flag in repeatable if not flags[flag].get(allows_multiple)] == []
