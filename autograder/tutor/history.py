from autograder.tutor.live import *  # noqa: F403  # SHIM
