"""The readers of what Bazel prints."""

import io
import json
from pathlib import Path

import pytest

from tfcfg.bazel.running import Screen
from tfcfg.build.delivery import folder_names
from tfcfg.build.staging import read_outputs
from tfcfg.doctor.deep.actions import read_actions
from tfcfg.knowledge.compilers import is_chosen_at_run_time


@pytest.mark.parametrize("text", [b"Starting Bazel", b'{"actions": [{"a"', b'{"targets": [{}]}'])
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="unexpected"):
        read_actions(io.BytesIO(text))


def test_actions_that_differ_only_in_paths_and_defines_are_one_kind():
    commands = [
        "gcc -O2 -DA -I x -iquote y -frandom-seed=a.o -c a.cc -o a.o",
        "gcc -O2 -DB -Iz -fPIC -frandom-seed=b.o -c b.cc -o b.o",
        "gcc -O2 -c c.c -o c.o",
        "gcc -O2 -x cuda -c d.cu.cc -o d.o",
        "gcc @params",
    ]
    answer = {
        "actions": [{"targetId": 1, "arguments": command.split()} for command in commands],
        "targets": [{"id": 1, "label": "@@//:a"}],
    }
    kinds, unread = read_actions(io.BytesIO(json.dumps(answer).encode()))
    assert [(kind.language, len(kind.compilations)) for kind in kinds] == [
        ("C++", 2),
        ("C", 1),
        ("CUDA", 1),
    ]
    assert (kinds[0].compilations[1], unread) == (("//:a", "b.cc"), 1)


def test_outputs_are_found_through_nested_sets_and_hidden_groups_are_left_out():
    def named(key, name, *inner):
        files = [{"name": name, "uri": f"file:///out/{name.replace(' ', '%20')}"}]
        content = {"files": files, "fileSets": [{"id": each} for each in inner]}
        return {"id": {"namedSet": {"id": key}}, "namedSetOfFiles": content}

    groups = [
        {"name": "default", "fileSets": [{"id": "1"}]},
        {"name": "_validation", "fileSets": [{"id": "2"}]},
    ]
    done = {"id": {"targetCompleted": {"label": "@//:a"}}, "completed": {"outputGroup": groups}}
    events = [named("0", "a b"), named("1", "c", "0", "0"), named("2", "hidden"), done]
    outputs = read_outputs(json.dumps(event).encode() for event in events)
    assert [output.path for output in outputs["//:a"]] == [Path("/out/c"), Path("/out/a b")]


def test_erased_lines_are_dropped_wherever_the_chunks_end():
    text = "kept\n[1/2]\n  job\n\r\x1b[1A\x1b[K\r\x1b[1A\x1b[K\x1b[31mERROR:\x1b[0m x\r\nlast"
    screen = Screen(erasable=True)
    lines = [line for byte in text.encode() for line in screen.feed(bytes([byte]))[1]]
    assert [*lines, *screen.finish()[1]] == ["kept", "ERROR: x", "last"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("external/XNNPACK/src/f32-gemm/gen/a.c", True),
        ("external/_main~deps~ruy/ruy/pack.cc", True),
        ("external/local_tsl/tsl/lib/hash/crc32c_accelerate.cc", True),
        ("tensorflow/lite/kernels/internal/optimized/sse_tensor_utils.cc", False),
        ("tensorflow/core/kernels/gemm_avx2.cc", True),
        ("tensorflow/core/kernels/tensor_fmap.cc", False),
    ],
)
def test_code_that_is_chosen_at_run_time(source, expected):
    assert is_chosen_at_run_time(source) == expected


def test_each_variant_has_a_folder_of_its_own():
    names = ["a=../x", "a=/../X", "logs", "..", ""]
    assert list(folder_names(names)) == ["a-..-x", "a-..-X-2", "logs-2", "default", ""]
