import pytest

from tfcfg import InputError, Settings
from tfcfg.settings.yaml_file import MAX_BYTES

CLEAN = """\
tensorflow: "2.20"
xla: true
cuda:
  capabilities: ["8.6"]
cpu:
  opt_flags: [-O3]
"""


@pytest.fixture
def read(sandbox):
    def values(content):
        settings = Settings.from_file(sandbox.file("tfcfg.yaml", content))
        return {assignment.key: assignment.value for assignment in settings.assignments}

    return values


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("true", "Yes"),
        CLEAN.replace("[-O3]", "-O3\xa0"),
        CLEAN.replace("true", "on"),
        CLEAN.replace('"', ""),
        CLEAN.replace("[", "").replace("]", ""),
        CLEAN.replace("cpu:\n  opt_flags", "cpu.opt_flags"),
        "---\nversion: 1\n" + CLEAN + "python:\nprofiles:\n  empty:\n",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, saved):
    assert read(saved) == {
        "tensorflow": "2.20",
        "xla": True,
        "cuda.capabilities": ("8.6",),
        "cpu.opt_flags": ("-O3",),
    }


@pytest.mark.parametrize("content", ["", "\n", "# nothing yet\n", "---\n"])
def test_an_empty_file_sets_nothing(read, content):
    assert read(content) == {}


def test_paths_are_relative_to_the_file_and_names_stay_names(read, sandbox):
    assert read("python: {path: env/bin/python}\ncompiler: {path: gcc}\ncuda: {path: 'C:\\x'}") == {
        "python.path": str(sandbox.root / "env/bin/python"),
        "compiler.path": "gcc",
        "cuda.path": "C:\\x",
    }


@pytest.mark.parametrize(
    "flags",
    [["-DX=a b"], ["-DX=a -b"], ["-Wl,-z,now"], ["-I/my dir"], ["-D", "X"], ["-DX=\u201ca\u201d"]],
)
def test_quoted_flags_stay_whole(read, flags):
    assert read(f"cpu: {{opt_flags: {flags}}}") == {"cpu.opt_flags": tuple(flags)}


def test_a_profile_can_merge_another(sandbox):
    text = "profiles:\n  a: &a {xla: no, ios: no}\n  b: {<<: *a, ios: yes}\n"
    settings = Settings.from_file(sandbox.file("tfcfg.yaml", text)).with_profile("b")
    assert {item.key: item.value for item in settings.assignments} == {"xla": False, "ios": True}


def _laughs():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["l0: &l0 [x]", *levels])


REFUSED = {
    "every mistake at once": (
        "xla: maybe\ncuda:\n  capabilites: [8.6]\n  enabled: [yes]\nopt_flags: -O3\n"
        "TF_NEED_ROCM: 1\npython: 3.10\nprofiles:\n  gpu: {cuda: {capabilities: [8.6.1]}}\n"
    ),
    "repeated key": "cuda: {enabled: yes}\ncuda: {path: /x}\n",
    "repeated with dots": "cuda: {enabled: yes}\ncuda.enabled: no\n",
    "tab": "cuda:\n\tenabled: yes\n",
    "no space after the colon": "xla:true\n",
    "backslash in double quotes": 'python: {path: "C:\\tools\\python.exe"}\n',
    "line break": 'cpu: {opt_flags: ["-O3\\n-g"]}\n',
    "tag": "xla: !env XLA\n",
    "two documents": "xla: yes\n---\nxla: no\n",
    "newer format": "version: 2\nunheard_of: 1\n",
    "code page": "xla: yes\n# \xe9\n".encode("cp1252"),
    "too large": "#" * (MAX_BYTES + 1),
    "too deep": "xla: " + "[" * 5000,
    "aliases that multiply": _laughs(),
    "aliases of a long text": f"extra_lines: [&a {'x' * 60_000}{', *a' * 9}]",
    "curly quotes": "cache: {disk: \u201c/cache\u201d}\n",
    "en dash": "cpu: {opt_flags: [\u2013O3]}\n",
    "no-break indent": "cache:\n\xa0\xa0disk: /cache\n",
    "half a character": 'cache: {disk: "/a\\ud800"}\n',
    "two flags in one item": "cpu: {opt_flags: [-O3 -mavx]}\n",
    "a macro and a flag in one item": "cpu: {opt_flags: [-DA=1 -O3]}\n",
    "a flag cut at its commas": "cpu: {opt_flags: [-Wl,-z,now]}\n",
    "a value cut at its comma": "cpu: {opt_flags: [-fsanitize=address,undefined]}\n",
    "a flag without its dash": "cpu:\n  opt_flags:\n    - O3\n",
    "commas without brackets": "cpu:\n  opt_flags: -O3, -mavx\n",
    "lines without dashes": "extra_lines:\n  build --copt=-g\n  build --jobs=2\n",
    "an alias inside itself": "profiles: &p {a: *p}\n",
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_line_and_the_way_out(read, sandbox, name, snapshot):
    with pytest.raises(InputError) as caught:
        read(REFUSED[name])
    assert sandbox.scrub(caught.value) == snapshot
