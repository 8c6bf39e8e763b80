from autograder.tutor.judge import *  # noqa: F403  # SHIM
