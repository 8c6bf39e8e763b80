"""The errors that reach a person as a sentence, never as a traceback."""


class UserError(Exception):
    """A wrong call, file or setting. The message names the file and the cause."""


class OptionError(UserError):
    """A refusal that an option would lift. The command line names it as a flag, and a page by its form's field."""

    def __init__(self, before: str, option: str, after: str = ".") -> None:
        super().__init__(before, option, after)
        self.before, self.option, self.after = before, option, after

    def __str__(self) -> str:
        return f"{self.before} --{self.option}{self.after}"


class CourseError(UserError):
    """A fault in the course's own settings, notebook or checks."""


class Unreadable(Exception):
    """A file that cannot be graded. The message completes the sentence "The file ..."."""
