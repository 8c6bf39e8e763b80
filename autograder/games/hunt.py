from autograder.games.widgets.hunt_board import *  # noqa: F403  # SHIM
