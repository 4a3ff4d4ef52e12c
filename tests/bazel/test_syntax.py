import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfcfg.bazel.syntax import pair_options, quote, split_file, split_line


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (" \tbuild\t-k  x \r", ["build", "-k", "x"]),
        ("""a"b c"'d e'f""", ["ab cd ef"]),
        (r"""'it\'s' "C:\dir" a\ b""", ["it's", "C:dir", "a b"]),
        ("a#b c", ["a"]),
        (r"""a\#b "c # d" """, ["a#b", "c # d"]),
        ('a "b  c', ["a", "b  c"]),
        ("a \"\" '' b\\", ["a", "b"]),
        ("a\rb", ["a", "b"]),
        ("a\u00a0b c\x85d\ve", ["a\u00a0b", "c\x85d\ve"]),
        ("  # remark", []),
    ],
)
def test_split_line(line, words):
    assert split_line(line) == words


def test_a_continued_line_has_the_number_of_its_start():
    text = "a\nb \\\r\n c\\\nd\n# remark \\\nswallowed\n\ne\\"

    assert list(split_file(text)) == [(1, ["a"]), (2, ["b", "cd"]), (8, ["e"])]


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("--copt=-march=native", "--copt=-march=native"),
        ("--copt=", "--copt="),
        ("--action_env=P=/my python", '--action_env="P=/my python"'),
        ('--copt=C:\\"#', r'--copt="C:\\\"#"'),
        ("--a b=c", '"--a b=c"'),
        ("%workspace%/a b=c", '"%workspace%/a b=c"'),
    ],
)
def test_quote(word, written):
    assert quote(word) == written


CHARACTERS = st.sampled_from("\"'\\# =-\t\v") | st.characters(exclude_characters="\0\r\n")


@given(st.lists(st.text(CHARACTERS, min_size=1), min_size=1), st.sampled_from(["", "--copt="]))
def test_quoted_words_are_read_back(values, prefix):
    words = [prefix + value for value in values]
    line = " ".join(map(quote, words))

    assert list(split_file(f"{line}\nnext\n")) == [(1, words), (2, ["next"])]


def test_pair_options():
    words = "--copt -c -c opt --stamp x --@a//:b_cpu y -- --copt z"

    assert pair_options(words.split()) == [
        *("--copt=-c", "--compilation_mode=opt", "--stamp", "x", "--@a//:b_cpu", "y"),
        *("--", "--copt", "z"),
    ]
