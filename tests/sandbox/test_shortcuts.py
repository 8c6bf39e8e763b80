import random

from IPython.core.inputtransformer2 import TransformerManager

from autograder.sandbox.shell_worker import may_be_magic
from autograder.sandbox.wire import pack, unpack


def test_a_cell_that_is_not_searched_for_magics_has_none():
    pieces = ["x", " ", "\t", "\n", "\\\n", "=", "%", "!", "?", ",", ";", "/", "#", "(", ")", "'", "f.g", "if x:", "\f"]
    draw, manager, skipped = random.Random(0), TransformerManager(), 0
    for _ in range(10_000):
        lines = ("".join(draw.choices(pieces, k=6)) + "\n").splitlines(keepends=True)
        if not may_be_magic(lines):
            skipped += 1
            assert manager.do_token_transforms(lines) == lines
    assert skipped > 1000


def test_half_a_character_does_not_get_through_the_wire():
    assert unpack(pack("said", {"\udc00": ["🐮", "a\ud83d"]})) == ["said", {"?": ["🐮", "a?"]}]
    assert unpack(b'"\\uD83D"') == "?"
