"""Watches a cell or an expression run, and describes the values and plots that come of it."""

import ast
import copy
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Real
from types import ModuleType
from typing import Any

from autograder.checks.harness.grids import grid_of
from autograder.checks.harness.patches import display, patched
from autograder.checks.harness.program import Program, compile_counted
from autograder.checks.harness.requests import ProbeRequest
from autograder.checks.harness.snapshots import Names
from autograder.notebooks.syntax import names_in, parse

_MOST_VALUES = 8


@dataclass
class Seen:
    """`values` are the fields of grids: the source's value, or else all that the body showed.

    `stored` are those of the variables that it set.
    `text` is how a notebook would show the last value, if it is a plain one. `plot` has the kinds that were drawn,
    `plotted` their numbers, and `labels` what they are labelled with.
    """

    values: list[dict[str, Any]] = field(default_factory=list)
    stored: list[dict[str, Any]] = field(default_factory=list)
    text: str = ""
    plot: list[str] = field(default_factory=list)
    plotted: dict[str, Any] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    bars: dict[str, Any] = field(default_factory=dict)  # The grid of their heights by name.


class Probe(ExitStack):
    def __init__(self, names: Names, request: ProbeRequest, program: Program) -> None:
        super().__init__()
        self._names, self._request, self._source = names, request, parse(request.source)
        self._body = [program.statements[number][1] for number in request.body]
        self._shown: list[Any] = []
        self._figures: list[Any] = []
        self._open_before: list[int] = []

    def __enter__(self) -> "Probe":
        if self._request.watches_plots:
            __import__("matplotlib.pyplot")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            self._open_before = pyplot.get_fignums()
            self.enter_context(patched([(pyplot, "show", self._take_figures), (pyplot, "close", self._take_figures)]))
        self.callback(self._take_figures)
        return self

    def start(self) -> None:
        """Call it between the setup and the body."""
        names = self._names
        for statement in parse(self._request.prelude):
            with suppress(Exception):
                exec(compile_counted([statement], "<prelude>"), names)
        if self._request.setup is None:
            memo: dict[int, Any] = {}
            for name in names_in([*self._body, *self._source]) & names.keys():
                with suppress(Exception):
                    if not isinstance(names[name], ModuleType):
                        names[name] = copy.deepcopy(names[name], memo)
        self._take_figures()
        self._figures.clear()
        if self._request.watches_plots and self._open_before:
            sys.modules["matplotlib.pyplot"].figure()  # Or the body would draw on one of those.
        names.pop("_", None)
        names.update(print=self._print, display=self._display)

    def _print(self, *things: Any, **options: Any) -> None:
        self._shown = [*self._shown, *things][-_MOST_VALUES:]
        print(*things, **options)

    def _display(self, *things: Any, **options: Any) -> None:
        self._shown = [*self._shown, *things][-_MOST_VALUES:]
        display(*things)

    def _take_figures(self, *arguments: object, **options: object) -> None:
        """Closes the new figures and keeps them, as a notebook does when it shows them."""
        if helpers := sys.modules.get("matplotlib._pylab_helpers"):
            for manager in helpers.Gcf.get_all_fig_managers():
                if manager.num not in self._open_before:
                    self._figures.append(manager.canvas.figure)
                    helpers.Gcf.destroy(manager)

    def evaluate(self) -> Any:
        """Runs the source, and returns the value of its last line, or else of the body's."""
        for statement in self._source:
            if isinstance(statement, ast.Expr):
                target = ast.Name("_", ast.Store())
                statement = ast.fix_missing_locations(
                    ast.copy_location(ast.Assign([target], statement.value), statement)
                )
            self._names.pop("_", None)
            exec(compile_counted([statement], "<probe>"), self._names)
        return self._names.get("_")

    def seen(self, last: Any) -> Seen:
        seen = Seen(text=str(last)[:20_000] if isinstance(last, str | int | float | list | tuple | dict) else "")
        stored = [
            node.id for each in self._body for node in _outside_functions(each) if isinstance(node.ctx, ast.Store)
        ]
        variables = [self._names[name] for name in list(dict.fromkeys(stored[::-1]))[::-1] if name in self._names]
        if self._request.watches_plots:
            self._take_figures()
            used = [self._names[name] for name in sorted(names_in(self._body) & self._names.keys())]
            figures = [*self._figures, *(each.figure for each in used if hasattr(type(each), "get_xlabel"))]
            _describe_plot([axes for figure in dict.fromkeys(figures) for axes in figure.axes], seen)
        else:
            seen.stored = [] if self._source else [vars(grid_of(value)) for value in variables[-_MOST_VALUES:]]
            shown = [*self._shown, *([] if last is None else [last])]
            seen.values = [vars(grid_of(value)) for value in ([last] if self._source else shown)]
        return seen


def _outside_functions(statement: ast.stmt) -> list[ast.Name]:
    nodes = () if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement)
    return [node for node in nodes if isinstance(node, ast.Name)]


def _describe_plot(every_axes: list[Any], seen: Seen) -> None:
    series = sorted(((kind, list(map(float, data))) for axes in every_axes for kind, data in _series(axes)), key=_order)
    seen.plot = sorted({kind for kind, _ in series})
    seen.plotted = vars(grid_of([number for _, data in series for number in data]))
    seen.bars = vars(grid_of(dict(pair for axes in every_axes for pair in _named_bars(axes))))
    for axes in every_axes:
        labels = {
            "a title": axes.get_title() or axes.get_title("left") or any(each.get_text() for each in axes.figure.texts),
            "a label on the x axis": axes.get_xlabel(),
            "a label on the y axis": axes.get_ylabel(),
            "a legend": axes.get_legend() or axes.figure.legends,
        }
        seen.labels += [name for name, label in labels.items() if label]


def _named_bars(axes: Any) -> list[tuple[str, float]]:
    """Returns each bar's size under its tick's name. One row of bars on a scale of numbers is named by its places."""
    bars = [bar.get_bbox() for group in axes.containers for bar in getattr(group, "patches", ())]
    is_flat = any(getattr(group, "orientation", "") == "horizontal" for group in axes.containers)
    axis = axes.yaxis if is_flat else axes.xaxis
    formatter, ticks = axis.get_major_formatter(), axis.get_majorticklocs()
    places = [round(float(sum(bar.intervaly if is_flat else bar.intervalx)) / 2, 6) for bar in bars]
    sizes = [float(bar.width if is_flat else bar.height) for bar in bars]
    if type(formatter).__name__ == "ScalarFormatter":
        is_one_row = len(axes.containers) == 1 and [kind for kind, _ in _series(axes)] == ["a bar chart"]
        # Counting from 0 says nothing of which bar is which.
        is_named = is_one_row and sorted(places) != list(range(len(places)))
        return [(f"{place:g}", size) for place, size in zip(places, sizes, strict=True) if is_named]
    names = formatter.format_ticks(ticks) if bars else []
    return list(zip(names, sizes, strict=True)) if len(names) == len(sizes) else []


def _order(series: tuple[str, list[float]]) -> tuple[str, list[str]]:
    return series[0], [f"{number:.4g}" for number in series[1]]


def _series(axes: Any) -> Iterator[tuple[str, list[Any]]]:
    """Yields the kind and the numbers of all that is drawn. The order of bars, slices and points is free."""
    bars = [each for each in axes.containers if getattr(each, "patches", None)]
    if bars:  # Lines beside them are their error bars.
        is_flat = getattr(bars[0], "orientation", "") == "horizontal"
        boxes = [bar.get_bbox() for group in bars for bar in group.patches]
        spans = [box.intervaly if is_flat else box.intervalx for box in boxes[: len(bars[0].patches)]]
        sizes = [box.width if is_flat else box.height for box in boxes]
        touch = len(spans) > 2 and all(abs(a[1] - b[0]) <= 1e-6 * abs(a[1] - a[0]) for a, b in pairwise(spans))
        yield ("a histogram", [*sizes, spans[0][0], spans[-1][1]]) if touch else ("a bar chart", sorted(sizes))
        return
    if slices := [each.theta2 - each.theta1 for each in axes.patches if hasattr(each, "theta2")]:
        yield "a pie chart", sorted(round(each, 2) for each in slices)
    points = [each.get_offsets().tolist() for each in axes.collections if type(each).__name__ == "PathCollection"]
    for line in (line for line in axes.lines if len(line.get_xydata())):
        if line.get_linestyle() == "None":
            points.append(line.get_xydata().tolist())
        else:
            xs, ys = line.get_xydata().T.tolist()
            # Libraries place dates and names differently, and counting from 0 is the same as giving no x.
            is_measure = isinstance(next(iter(line.get_xdata())), Real) and xs != list(range(len(xs)))
            yield "a line plot", ys + xs if is_measure else ys
    if pairs := sorted(pair for group in points for pair in group if None not in pair):
        yield "a scatter plot", [number for pair in pairs for number in pair]
    for image in axes.images:
        yield "an image", image.get_array().ravel().tolist(0)
