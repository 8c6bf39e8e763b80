"""The errors that reach a person as a sentence, never as a traceback."""


class UserError(Exception):
    """A wrong call, file or setting. The message names the file and the cause."""


class CourseError(UserError):
    """A fault in the course's own settings, notebook or checks."""


class Unreadable(Exception):
    """A file that cannot be graded. The message completes the sentence "The file ..."."""
