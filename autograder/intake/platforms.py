# SHIM
from autograder.platforms import own_names
from autograder.platforms.canvas import PLATFORM

canvas_order = PLATFORM.attempt_order
__all__ = ["canvas_order", "own_names"]
