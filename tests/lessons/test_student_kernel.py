"""Released notebooks in real kernels, with no package, no extension and no file beside them."""

import pytest

from tests.kernels import kernel, run_all
from tests.support import IDS, assignment, filled, labelled, released, solution_cells

VERSIONS = ["newest", "colab", "oldest"]


@pytest.mark.parametrize("versions", VERSIONS)
@pytest.mark.parametrize("id", IDS)
@pytest.mark.slow
def test_the_filled_in_release_passes_its_checks(id, versions, tmp_path):
    with kernel(versions, tmp_path) as run:
        outputs = run_all(run, filled(id))
    count = len(assignment(id).steps) - len(assignment(id).bonuses)
    assert any(output.startswith(f"{count} of {count} steps passed") for output in outputs), outputs
    errors = [output for output in outputs if "ERROR" in output and "StdinNotImplemented" not in output]
    lacks_the_board = (id, versions) == ("bulls_cows", "oldest")
    assert ["%pip install ipywidgets" in error for error in errors] == ([True] if lacks_the_board else [])


@pytest.fixture(scope="module", params=VERSIONS)
def run(request, tmp_path_factory):
    with kernel(request.param, tmp_path_factory.mktemp("kernel")) as run:
        run(
            "def count_bulls(first, second):\n    while True:\n       "
            " try:\n            while True: pass\n        except: pass"
        )
        run(labelled(released(), "setup")["source"])
        run.first_check = run('check("count_bulls")')
        yield run


def test_an_endless_loop_is_stopped_even_if_defined_before_setup(run):
    assert "This loop never ends" in run.first_check


def test_a_known_mistake_is_named_without_its_program(run):
    run("def count_cows(first, second):\n    return len(set(first) & set(second))")
    said = run('check("count_cows")')
    assert "Expected: 0\nYours gave: 1\nA digit in its right place is a bull" in said


def test_a_check_never_waits_for_the_keyboard(run):
    run(
        "def count_animals(first, second):\n    while True:\n        try: "
        "return int(input())\n        except: print('again')"
    )
    assert "shouldn't call `input()`" in run('check("count_animals")')


def test_a_stray_input_does_not_cost_the_function(run):
    run("name = input()\n" + solution_cells()[3])
    assert run('check("build_response_str")').startswith("✓")


def test_a_cell_that_does_not_parse_is_explained(run):
    run("def response(first, second):\n    return ''")
    run("def response(first, second)\n    return 'B'")
    assert "Python can't read this cell" in run('check("response")')


def test_a_broken_helper_is_pointed_at(run):
    run("import random\ndef get_guess():\n    return list(input())\n" + solution_cells()[6])
    assert 'Start with `check("get_guess")`' in run('check("bulls_cows")')


def test_hints_come_one_at_a_time(run):
    said = [run('hint("count_cows")') for _ in range(4)]
    assert [text.count("Hint ") for text in said] == [1, 2, 3, 3]
    assert "no more hints" in said[-1]


def test_a_mistyped_step_gets_the_nearest_name(run):
    assert 'Did you mean `"count_cows"`?' in run('check("cont_cows")')


def test_checks_survive_variables_called_check_and_hint(run):
    run("saved = check, hint\ncheck = hint = 'WARM'")
    said = run('hint("style")') + run("check()")
    run("check, hint = saved")
    assert "Hint 1" in said and "steps passed" in said


def test_a_check_leaves_the_kernel_as_it_was(run):
    state = "print(hash((random.getstate(), random.random, random.Random.random, time.sleep, sys.stdout)))"
    before = run("import random, sys, time\n" + state)
    run("check()")
    assert run(state) == before


def test_a_trace_and_a_checked_line_work_in_every_kernel(run):
    loop = "for i in range(len(a)):\n        n = 0\n        n += a[i] == b[i]"
    run(f"def count_bulls(a, b):\n    n = 0\n    {loop}\n    return n")
    said = run('check("count_bulls")')
    assert "One small change on line 4" in said and "no more items" in said


def test_an_old_python_is_told_so_at_once(run):
    pretend = "import sys; real, sys.version_info = sys.version_info, (3, 9, 0)\ntry:\n    exec({!r})\n"
    source = pretend.format("".join(labelled(released(), "setup")["source"])) + "finally:\n    sys.version_info = real"
    assert "needs Python 3.10 or newer, and this is Python 3.9" in run(source)
