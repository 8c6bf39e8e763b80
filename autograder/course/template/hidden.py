"""Hidden cases and known mistakes. Students see only a mistake's docstring."""

from .checks import add_up

# Each case is a tuple of arguments. The solution in the notebook gives the expected values.
add_up.hidden("Several numbers", [([5, 5, 5],), ([1, 2, 3, 4, 6],), ([-2, 8],)])
add_up.hidden("One number or none", [([4],), ([],)])


@add_up.mistake("counts-instead-of-adding")
def counts(numbers: list[int]) -> int:
    """You count the numbers, but the task is to add them."""
    return len(numbers)
