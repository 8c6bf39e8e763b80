import random
import re
from html import unescape

from autograder.reports.highlighting import highlighted_lines


def test_each_kind_of_word_has_its_colour():
    lines = highlighted_lines('def f(x):\n    """One\n    two"""\n    return len(x.max) + 1.5, "a\\"#" # it\'s')
    assert [re.findall(r'class="(\w+)"', line) for line in lines] == [
        ["k", "nf"],
        ["s"],
        ["s"],
        ["k", "nb", "m", "s", "c"],
    ]


def test_any_text_keeps_its_lines_and_stays_text():
    pieces, draw = ["'", '"', '"""', "\\", "\n", "#", "<b>", "&", "def ", "é", "1", " ", "\t", "r"], random.Random(1)
    for _ in range(500):
        source = "".join(draw.choices(pieces, k=12))
        shown = [unescape(re.sub("<[^>]*>", "", line)) for line in highlighted_lines(source)]
        assert shown == source.split("\n")
