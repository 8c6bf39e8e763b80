import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import Unreadable
from autograder.notebooks.documents import read_document
from tests.support import as_bytes, plain

SOURCE = "# Zoë\nx = 1"
TEXT = as_bytes(plain(SOURCE)).decode()
VERSION_3 = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": ["# Zoë\n", "x = 1"]}]}]}


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        TEXT.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(),
        as_bytes(VERSION_3),
        as_bytes(plain(SOURCE) | {"metadata": {"kernelspec": {"name": "conda-env-py"}, "widgets": {"x": {}}}}),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("name", ["a.ipynb", "Homework (final)", "a.ipynb - Mira Okafor", "a.ipynb.txt", "a.py"])
def test_saving_and_naming_make_no_difference(name, data):
    assert [cell.source for cell in read_document(name, data)] == [SOURCE]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (TEXT[:60].encode(), "cut off at line 5"),
        (TEXT.replace('"metadata": {},', '"metadata" {},', 1).encode(), "damaged at line 6"),
        (b"%PDF-1.7", "a PDF"),
        (b"<!DOCTYPE html><p>", "a web page"),
        (b"Dear teacher", "not a notebook: line 1"),
        (b'{"a": 1}', "no list of cells"),
        (b'{"cells": [\n<<<<<<< HEAD\n]}', "merge conflict at line 2"),
        (b'{"cells":' + b"[" * 100_000, "too deep"),
    ],
    ids=range(9),
)
def test_an_unreadable_file_gives_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document("a.ipynb", data)


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.sampled_from(["code", "markdown", "def count_bulls(a, b): 1"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                ["cells", "cell_type", "source", "metadata", "nbgrader", "grade_id", "outputs", "id", "data", "text"]
            ),
            inner,
        )
    ),
)


@given(cells=st.lists(JSON, max_size=4))
def test_no_damaged_notebook_crashes_the_grader(grade, cells):
    assert grade(json.dumps({"cells": cells})).score == 0


@given(cut=st.integers(0, len(TEXT)), junk=st.binary(max_size=6), name=st.sampled_from(["a.ipynb", "a.py", "a"]))
def test_no_damaged_file_crashes_the_grader(grade, cut, junk, name):
    assert grade(TEXT.encode()[:cut] + junk + TEXT.encode()[cut + 3 :], name=name).score == 0
