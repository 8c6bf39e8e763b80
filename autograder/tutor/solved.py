from autograder.tutor.lesson import *  # noqa: F403  # SHIM
