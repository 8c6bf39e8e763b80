"""Hidden cases. Nothing in this file reaches a student."""

from .checks import bounds, first_hint, later_hints

bounds.hidden_samples("guesses", [250])
first_hint.hidden_samples("offsets", [-29, -12, -9, -1, 1, 9, 12, 20])
later_hints.hidden_samples("offsets", [[3, -7, 5, -1, 2], [12, -11, 13, 9, -10], [-27, -26, -28, -6, 14]])
