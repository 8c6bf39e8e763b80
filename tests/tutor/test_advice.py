"""Each message claims only what the run or the syntax tree shows."""

import pytest


def body(*lines):
    return "\n    ".join(["def total(items):", *lines])


ERRORS = [
    (["for i in len(items): pass"], "To count up to a number, it needs `range()`", ""),
    (["return items(0)"], "To get an item, use square ones", "name has been given"),
    (["sum = 0", "return sum(items)"], "hides the function", "square"),
    (["return items[len(items)]"], "asks for position 1, but `items` has 1 item", "[-2]"),
    (["return items[-2]"], "asks for position -2, but `items` has only 1 item", ""),
    (["n = len(items)", "return 'X' * n - n"], "Brackets change the order", "input()"),
    (["n = '3'", "return n < len(items)"], "`n` is a string, `'3'`", "input()"),
    (["return 'n: ' + len(items)"], "`+` joins text only to text", "input()"),
    (["for item in items: print(items[str(item)])"], "must be a whole number", ""),
    (["for i in range(items): pass"], "`items` is a list, `[4]`, where a whole number", ""),
    (["new = items.sort()", "return new[0]"], "`.sort()` makes its change in place", "ends without"),
    (["new = None", "return new + 1"], "`new` is `None` here", "function"),
    (["return Items"], "meant for `items`", ""),
    (["return math.fsum(items)"], "only after `import math`", "misspelling"),
    (["for item in items: n += item"], "builds on the old value", "hides"),
    (["return {}[len(items)]"], "looks for a key", ""),
    (["return items.lenght"], "`items` is a list, which has no `.lenght`", ""),
    (["return len[items]"], "To call a function, use round ones", ""),
    (["return 1 / (len(items) - 1)"], "`len(items) - 1`, which is 0", ""),
]
SYNTAX = [
    (["if items = []:", "    return 0"], "To compare, write `==`", "colon"),
    (["n =  # to do"], "something has to follow", "colon"),
    (["if items", "    return 0"], "has to end with a colon", "=="),
    (["for item in items:", "return 0"], "has to be indented further", "same number"),
    (["if items: pass", "else if items: pass"], "`elif`", "end with a colon"),
    (["return “a”"], "straight quotes", ""),
    (["return items items"], "can't read this cell", "colon"),
]
SLIPS = [
    (["n = 0", "for item in items:", "    n =+ item", "return n"], "`=+` replaces `n`", ""),
    (["n = 0", "for item in items:", "    n + item", "return n"], "the value is not kept", ""),
    (["n = 0", "for x in items:", "    n += x", "    items.remove(x)", "return n"], "the loop skips the next one", ""),
    (["n = None", "return n"], "", "has to `return`"),
    (["if len(items) > 99:", "    n =+ 1", "return len(items)"], "too low", "`=+`"),
]
SLIPS += [
    (["for x in items:", "    items.remove(x)", "    break", "return 99"], "", "skips the next"),
    (["best =- 1", "return best + len(items)"], "", "forgets the old"),
    (["try:", "    int(items[0])", "except IndexError:", "    return 0", "return 1"], "", "changes nothing"),
    (["i = 5", "return (items[i] if i < len(items) else 0) + items[i + 1]"], "`items[i + 1]` asks", ""),
    (["return 'Last: ' + str(items) - 1"], "", "multiplies"),
    (["s = 'a function'", "return s + len(items)"], "", "brackets follow"),
    (["best = None", "if total_of(items) > best:", "    best = total_of(items)"], "", "gives that if"),
]
RUNAWAYS = [
    (["s = 'a'", "for c in s:", "    s += c", "    while items:", "        pass"], "changes `items`", "It adds to"),
    (["i = 0", "while i < len(items):", "    n = 1"], "never ends. Nothing inside it changes `i`", ""),
    (["i = 0", "while i < 10**7:", "    i += 1"], "Either it never gets to its end, or", "This loop never ends"),
    (["for i in range(1000):", "    for j in range(1000):", "        pass"], "too slow", "never"),
    (["for item in items:", "    items.append(item)"], "It adds to `items` while", ""),
]


@pytest.mark.parametrize("lines, says, never_says", ERRORS + SYNTAX + SLIPS + RUNAWAYS)
def test_the_advice_fits_the_code(notebook, lines, says, never_says):
    said = (
        notebook().run("def total_of(x):\n    return 1").run(body(*lines)).check("total").partition("Watch it run")[0]
    )
    assert said.startswith("✗") and says in said
    assert not never_says or never_says not in said


@pytest.mark.parametrize("first", ["    n = sum(items)", '    """Adds up."""\nn = sum(items)'])
def test_a_return_that_is_not_indented(notebook, first):
    said = notebook().run(f"def total(items):\n{first}\nreturn n").check("total")
    assert "This `return` is not part of `total`" in said


def test_input_is_blamed_only_where_the_value_came_from_it(notebook):
    book = notebook().run("def older():\n    age = input()\n    return age + 1")
    assert "`age` is a string from `input()`" in book.trace("older", inputs=["7"])


def test_a_name_that_only_typing_would_set_is_no_error_of_the_students(notebook):
    book = notebook().run("input = None\nstart = int(input())\ndef total(items):\n    return start + sum(items)")
    said = book.check("total").partition("Watch it run")[0]
    assert "gets its value from the keyboard" in said and "NameError" not in said
