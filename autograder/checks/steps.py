"""A step of an assignment: its examples, checks, hints and known mistakes."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar, overload

from autograder.checks.failures import UNSET, call_text
from autograder.checks.harness.requests import CallRequest
from autograder.checks.harness.values import decode, encode, same
from autograder.checks.student import Student

if TYPE_CHECKING:
    from autograder.checks.questions import Question

Check = Callable[[Student], object]
Shape = Callable[[Any], Any]
WrongFunction = TypeVar("WrongFunction", bound=Callable[..., Any])
Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Raises:
    """The answer of a call that ends in an error."""

    error: str


@dataclass
class Case:
    function: str
    arguments: tuple[Any, ...]
    expected: Any
    leaves: Any = None  # The arguments, encoded, as the solution leaves them, if it changes them.
    matches: Callable[[Any, Any], bool] = same  # Compares the expected value with an answer.
    is_question: bool = False  # Whether it comes from a question cell, whose task may not say what is left unchanged.
    is_made_up: bool = False  # Whether the instructor has yet to confirm it.

    @cached_property
    def request(self) -> CallRequest:
        return CallRequest(self.function, encode(list(self.arguments)))

    @cached_property
    def call(self) -> str:
        return call_text(self.function, self.arguments)

    def answer_of(self, program: Callable[..., Any]) -> Any:
        """Returns the answer of one of the author's functions to this case, or `Raises`."""
        try:
            return decode(encode(program(*decode(self.request.arguments))))
        except Exception as error:
            return Raises(type(error).__name__)


@dataclass
class Mistake:
    """A known wrong function and its message. Only its answers to the examples ship to students, not its code."""

    id: str
    message: str
    program: Callable[..., Any] | None = None
    answers: list[Any] = field(default_factory=list)
    is_hidden: bool = False


class Step:
    """Tests the function called `name`, or with `function=False` anything else about the notebook.

    `uses` names the earlier steps whose functions this one may call. A `bonus` is on top of the maximum.
    """

    def __init__(self, name: str, *, uses: Sequence[str] = (), function: bool = True, bonus: bool = False) -> None:
        if isinstance(uses, str):
            raise TypeError(f'uses takes a list: write uses=["{uses}"]')
        if not all(isinstance(used, str) for used in uses):
            raise TypeError('uses takes the names of steps, in quotes: write uses=["name"]')
        self.name, self.uses, self.function = name, list(uses), function
        self.bonus = bonus
        self.is_all_or_nothing = False
        self.changes_arguments = False  # Whether the solution mutates its arguments.
        self.works_in_place = False  # Whether it also always returns None.
        self.examples: list[Case] = []
        self.derived: list[Case] = []  # Variations of the cases, used only to confirm a repair.
        self.derived_examples: list[Case] = []  # Variations of the examples, which ship to students.
        self.groups: dict[str, list[Case]] = {}
        self.checks: list[tuple[str, Check]] = []
        self.hint_texts: list[str] = []
        self.mistakes: list[Mistake] = []
        self.shapes: Callable[[Student], list[Shape]] | None = None
        self._samples: list[tuple[str, list[Any]]] = []

    @property
    def cases(self) -> list[Case]:
        return [*self.examples, *(case for cases in self.groups.values() for case in cases)]

    def example(self, *arguments: Any, returns: Any = UNSET, raises: type[Exception] | None = None) -> None:
        """A call that students' own check tries. Examples carry no marks of their own."""
        if (returns is UNSET) == (raises is None):
            raise TypeError("an example needs either returns= or raises=")
        self.examples.append(Case(self.name, arguments, Raises(raises.__name__) if raises else returns))

    def hidden(self, title: str, calls: Iterable[tuple[Any, ...]]) -> None:
        """A group of calls with an equal share of the marks. The solution gives the expected values."""
        calls = list(calls)
        if not calls or not all(isinstance(arguments, tuple) for arguments in calls):
            raise TypeError("hidden takes a title and tuples of arguments, such as [(1, 2), (3, 4)] or [(5,), (6,)]")
        self.groups.setdefault(title, []).extend(Case(self.name, arguments, None) for arguments in calls)

    def samples(self, name: str, public: Iterable[Sample]) -> list[Sample]:
        """A list of things for checks to try, which `hidden_samples` makes longer for grading.

        SEEDS = game.samples("seeds", range(10))
        """
        samples = list(public)
        self._samples.append((name, samples))
        return samples

    def hidden_samples(self, name: str, hidden: Iterable[Any]) -> None:
        """In hidden.py, add to the `samples` of that name.

        game.hidden_samples("seeds", range(100, 110))
        """
        if isinstance(hidden, str):
            raise TypeError(f"hidden_samples takes a list: write [{hidden!r}]")
        named = [samples for known, samples in self._samples if known == name]
        if len(named) != 1:
            names = [known for known, _ in self._samples]
            raise TypeError(f"{self.name} needs exactly one list of samples called {name!r}, and it has {names}")
        named[0].extend(hidden)

    def hints(self, *texts: str | list[str]) -> None:
        """What `hint()` shows, one more on each call."""
        for text in texts:
            self.hint_texts += [text] if isinstance(text, str) else text

    def check(self, function: Check) -> Check:
        """Decorates a check with an equal share of the marks. Its docstring is its title."""
        self.checks.append((_docstring(function, "its title").rstrip("."), function))
        return function

    def asks(self, question: "Question") -> None:
        """Add a check for the question's legal answers, and one for each of its rules.

        Its texts become samples: "legal", and each rule's under the id of its mistake.

        age.asks(Question("read_age", legal=["7"], rules=[NEGATIVE], answers=lambda text: [int(text)], wanted="an int"))
        """
        self.checks.append((question.title, question.require_answer))
        self._samples.append(("legal", question.legal))
        for rule in question.rules:
            title = rule.title or f"Asks again if the answer {rule.fault}"
            self.checks.append((title, partial(question.require_refusal, rule=rule)))
            self._samples.append((rule.mistake, rule.texts))

    @overload
    def mistake(self, id: str) -> Callable[[WrongFunction], WrongFunction]: ...

    @overload
    def mistake(self, id: str, message: str, *programs: Callable[..., Any]) -> None: ...

    def mistake(
        self, id: str, message: str | None = None, *programs: Callable[..., Any]
    ) -> Callable[[WrongFunction], WrongFunction] | None:
        """Show the message to a student whose answers all match those of one of these wrong functions.

        add_up.mistake("picks-one", "You pick one number, but the task is to add them.", min, max)

        With only an id, it decorates a wrong program whose docstring is the message.
        """
        if not isinstance(id, str):
            raise TypeError('a mistake needs an id: write @step.mistake("some-id")')

        def register(program: WrongFunction) -> WrongFunction:
            self.mistakes.append(Mistake(id, _docstring(program, "what the student is told"), program))
            return program

        if message is None:
            return register
        if not isinstance(message, str) or not programs or not all(map(callable, programs)):
            raise TypeError("mistake takes an id, a message and then one or more wrong functions")
        self.mistakes += [Mistake(id, message, program) for program in programs]
        return None

    def stand_in(self, shapes: Callable[[Student], list[Shape]]) -> Callable[[Student], list[Shape]]:
        """Decorates a function that lists the ways to convert the solution's result for a student's later steps."""
        self.shapes = shapes
        return shapes


def _docstring(function: Callable[..., Any], purpose: str) -> str:
    if not (text := inspect.getdoc(function)):
        raise TypeError(f"{function.__name__} needs a docstring, which is {purpose}")
    return " ".join(text.split())


def steps_in(module: ModuleType) -> dict[str, Step]:
    steps: dict[str, Step] = {}
    for step in vars(module).values():
        if isinstance(step, Step) and steps.setdefault(step.name, step) is not step:
            raise ValueError(f"two steps are called {step.name}")
    return steps
