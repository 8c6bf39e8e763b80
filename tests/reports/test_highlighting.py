import random
import re
from html import unescape

from autograder.reports.listings import highlighted_lines


def classes(source):
    return [re.findall(r'class="(\w+)"', line) for line in highlighted_lines(source)]


def test_each_kind_of_word_has_its_colour():
    found = classes('def f(x):\n    """One\n    two"""\n    return len(x.max) or 1.5, "a\\"#" # it\'s')
    assert found == [["k", "nf"], ["s"], ["s"], ["k", "nb", "k", "m", "s", "c"]]


def test_code_in_an_f_string_is_coloured_as_code():
    found = classes('f"{len(x)} left"')
    assert found == [["s", "nb", "s"]]


def test_any_text_keeps_its_lines_and_stays_text():
    pieces, draw = ["'", '"', '"""', "\\", "\n", "#", "<b>", "&", "def ", "é", "1", " ", "\t", "r"], random.Random(1)
    for _ in range(500):
        source = "".join(draw.choices(pieces, k=12))
        shown = [unescape(re.sub("<[^>]*>", "", line)) for line in highlighted_lines(source)]
        assert shown == source.split("\n")
