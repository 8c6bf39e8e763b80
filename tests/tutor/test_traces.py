import re

LOOP = "def total(items):\n    n = 1\n    for item in items:\n        if item > 1:\n            n += item\n    return n"


def rows(said):
    return [tuple(re.split(r"\s{2,}", line.strip())) for line in said.splitlines() if re.match(r" +\d", line)]


def test_a_trace_has_each_line_in_order_with_what_it_did(notebook):
    book = notebook().run(LOOP)
    said = book.trace(book.user_ns["total"], [1, 5])
    assert rows(said) == [
        ("1", "def total(items):", "items = [1, 5]"),
        ("2", "n = 1", "n = 1"),
        ("3", "for item in items:", "item = 1"),
        ("4", "if item > 1:", "false"),
        ("3", "for item in items:", "item = 5"),
        ("4", "if item > 1:", "true"),
        ("5", "n += item", "n = 6"),
        ("3", "for item in items:", "no more items"),
        ("6", "return n", "returns 6"),
    ]


def test_a_failing_call_comes_with_its_trace_folded_and_without_a_script(notebook):
    book = notebook().run(LOOP)
    said = book.check("total")
    assert rows(said)[-1] == ("6", "return n", "returns 5")
    assert "<details><summary>Watch it run" in book.html
    assert "<script" not in book.html


def test_a_long_loop_is_shortened_but_keeps_its_end(notebook):
    book = notebook().run(LOOP)
    for size, gap in ((100, "more lines ran here"), (5000, "too many lines to follow")):
        said = book.trace("total", [2] * size)
        assert gap in said
        assert len(said.splitlines()) < 50
        assert f"returns {2 * size + 1}" in said


def test_a_trace_shows_helpers_prints_and_the_crash(notebook):
    book = notebook().run("def half(n):\n    print('<b>', n)\n    return 1 / n\ndef total(items):\n    return half(0)")
    said = book.trace("total", [])
    assert "prints '<b> 0'" in said
    assert said.count("raises ZeroDivisionError") == 2
    assert "<b> 0" not in book.html


def test_a_trace_takes_any_arguments_and_changes_none(notebook):
    book = notebook().run("def grow(items, by=1):\n    items.append(by)\n    return len(items)")
    mine = [object()]
    said = book.trace("grow", mine, by=7)
    assert "It returns `2`" in said
    assert len(mine) == 1


def test_an_endless_loop_is_traced_and_stopped(notebook):
    said = notebook().run("def spin():\n    while True:\n        n = 1").trace("spin")
    assert "This loop never ends" in said


def test_a_call_in_place_of_a_function_is_explained(notebook):
    said = notebook().run(LOOP).trace(6)
    assert "Give the name of a function" in said


def test_recursion_without_an_end_is_traced_as_it_starts(notebook):
    said = notebook().run("def total(items):\n    return 1 + total(items[1:])").check("total")
    assert "keeps calling itself" in said
    assert "items = [4]" in said
    assert "another way" not in said


def test_a_method_is_traced_and_two_names_for_one_list_stay_so(notebook):
    book = notebook().run(
        "mine = [1]\nclass Box:\n    def put(self, x):\n        x.append(2)\n        return len(mine)"
    )
    said = book.trace(book.user_ns["Box"]().put, book.user_ns["mine"])
    assert "It returns `2`" in said


def test_a_value_that_reads_like_a_remark_of_the_trace_is_shown_as_it_is(notebook):
    book = notebook().run("def ask():\n    sign = 'the bus is stopped here'\n    return input()")
    said = book.trace("ask")
    assert [effect for *_, effect in rows(said)[1:]] == ["sign = 'the bus is stopped here'", "waits for input"]


def test_an_error_of_the_students_own_keeps_its_name(notebook):
    book = notebook().run("class Refused(Exception): pass\ndef pay():\n    raise Refused")
    said = book.trace("pay")
    assert rows(said)[-1] == ("3", "raise Refused", "raises Refused")
