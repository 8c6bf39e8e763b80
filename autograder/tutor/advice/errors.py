"""Says what a runtime error means, with the values on its line. It states facts, and guesses at no cause."""

import re
from collections.abc import Callable

from autograder.tutor.advice import lookup_errors, type_errors
from autograder.tutor.advice.scene import Advice, Scene

# The first pattern that fits "Type: text" explains it. A function is given the scene and the pattern's groups.
_ERRORS: list[tuple[str, Advice | Callable[..., Advice | None]]] = [
    (
        r"NotImplementedError",
        ("starter-left-in", "The starter line `raise NotImplementedError()` is still there. Delete it."),
    ),
    (r"NameError: name '(\w+)'", lookup_errors.undefined_name),
    (r"(?:UnboundLocalError|NameError).*variable '(\w+)'", lookup_errors.used_before_set),
    (r"ModuleNotFoundError: .*'(\w+)'", lambda scene, name: (None, f"Python has no module called `{name}`.")),
    (r"RecursionError", ("never-ends", "A function keeps calling itself, deeper than Python allows.")),
    (r"IndexError: pop from empty", ("index-out-of-range", "This line takes an item out of a list that is empty.")),
    (r"IndexError", lookup_errors.missing_position),
    (r"KeyError: (.*)", lookup_errors.missing_key),
    (r"(?:TypeError|AttributeError).*\bNoneType", type_errors.none_used),
    (r"AttributeError: '(\w+)' object has no attribute '(\w+)'", lookup_errors.missing_method),
    (
        r"TypeError: (?:unsupported operand|can only concatenate|can't multiply|'[<>]=?' not)",
        type_errors.mixed_operands,
    ),
    (r"TypeError: '(\w+)' object is not callable", type_errors.not_callable),
    (r"TypeError: '(\w+)' object is not iterable", type_errors.not_iterable),
    (r"TypeError: argument of type '(\w+)' is not", type_errors.has_no_items),
    (r"TypeError: object of type '(\w+)' has no len", type_errors.has_no_length),
    (r"TypeError: '(\w+)' object cannot be interpreted as an integer", type_errors.needs_whole_number),
    (r"TypeError: (?:type )?'(\w+)' (?:object )?is not subscriptable", type_errors.not_subscriptable),
    (r"TypeError: input expected", (None, "This line gives `input()` more than one value.")),
    (r"TypeError: \w+ indices must be integers", type_errors.bad_index),
    (r"TypeError: (?:[\w.<>]+\.)?(\w+)\(\) (?:missing \d+ required|takes .*argument)", type_errors.wrong_arguments),
    (
        r"TypeError: '(?:str|tuple)' object does(?: not|n't) support item",
        (None, "A string or a tuple can't be changed once it is made. Build a new one instead."),
    ),
    (
        r"TypeError: sequence item \d+: expected str",
        ("joins-text-and-other", "`.join()` takes only strings, and one of these items isn't. `str()` makes one."),
    ),
    (
        r"TypeError: 'in <string>' requires string",
        ("text-versus-number", "`in` looks inside a string here, so what it looks for has to be a string too."),
    ),
    (
        r"TypeError: .*unhashable",
        (None, "A list, set or dictionary can't be a key of a dictionary or an item of a set."),
    ),
    (
        r"\w+Error: (?:too many values to|not enough values to|cannot) unpack",
        (None, "This line shares one value out among several names, but it doesn't hold one item for each name."),
    ),
    (r"ValueError: invalid literal for int", (None, "`int()` was given text that is not a whole number.")),
    (r"ValueError: .*(?:not in list|substring not found)", lookup_errors.missing_item),
    (r"ValueError: m(?:in|ax)\(\).*empty", (None, "This line asks for the smallest or largest of no items at all.")),
    (
        r"RuntimeError: .*changed (?:size )?during iteration",
        ("changes-what-it-loops-over", "Items are added or removed while a loop is going through them."),
    ),
    (r"ZeroDivisionError", type_errors.divides_by_zero),
]


def explain_error(scene: Scene) -> Advice:
    for pattern, words in _ERRORS:
        match = re.match(pattern, f"{scene.run.error}: {scene.text}")
        if match and (advice := words(scene, *match.groups()) if callable(words) else words):
            return advice
    return None, "Your code stopped with this error."
