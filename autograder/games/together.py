from autograder.games.widgets.shared_board import *  # noqa: F403  # SHIM
