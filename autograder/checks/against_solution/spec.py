"""What a question cell says, and what running the solution adds to that, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

MarkedBy = Literal["values", "output", "plot", "hand"]
Order = Literal["counts", "in doubt", "any"]  # Of items or rows. It is in doubt where the model answer does not sort.
TOLERANCE = 1e-6


@dataclass
class Trial:
    """One line of a question cell: an expression, the lines to type, or both. With neither, it is the answer cell.

    `setup` has the statements above it. `stated` and `raises` are what the cell says will come of it.
    """

    source: str = ""
    typed: list[str] = field(default_factory=list)
    setup: str = ""
    stated: str = ""
    raises: str = ""
    is_hidden: bool = False
    is_made_up: bool = False

    # From the solution. A `call` has plain arguments and a plain value, both encoded. Any other trial has `expected`.
    call: list[Any] | None = None
    expected: dict[str, Any] = field(default_factory=dict)
    shown: str = ""  # What students may read of it.

    @property
    def label(self) -> str:
        typing = f"typing {', '.join(map(repr, self.typed))}" if self.typed else ""
        return ", ".join(filter(None, [self.source, typing]))

    @property
    def code(self) -> str:
        return f"{self.setup}\n{self.source}".strip()


@dataclass
class QuestionSpec:
    name: str
    points: float = 1
    marked_by: MarkedBy = "values"
    trials: list[Trial] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    tolerance: float = 0  # Relative. 0 stands for the usual one.
    order: Order = "counts"
    is_confirmed: bool = True  # Whether every right answer shows what the model answer does.

    # From the cells around it.
    is_function: bool = False
    answers: list[str] = field(default_factory=list)  # The grade ids of its answer cells.
    given: list[str] = field(default_factory=list)  # A digest of each code cell as it is released.
    uses: list[str] = field(default_factory=list)
    labels: dict[str, bool] = field(default_factory=dict)  # Those that the plot has, and whether the task names them.
    prelude: str = ""  # The instructor's code that this one builds on. It is never released.
    # Fixed lines that the solution prints and the task quotes, with whether each comes last.
    quoted_lines: dict[str, bool] = field(default_factory=dict)
    is_kind_free: bool = False  # Whether the task leaves open if a table is a Series, a DataFrame or a dictionary.

    is_solved: bool = False
