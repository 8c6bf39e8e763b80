from autograder.checks.harness.requests import *  # noqa: F403  # SHIM
