"""The API for writing checks. It needs the standard library only, since it ships inside student notebooks."""

from autograder.checks import reading
from autograder.checks.failures import Failure, NotAttempted, Unclear, Untested
from autograder.checks.harness.runs import Run
from autograder.checks.questions import Question, Rule
from autograder.checks.script_study import ScriptStudy
from autograder.checks.scripts import Script, quiet_script, scripts
from autograder.checks.steps import Step
from autograder.checks.student import Student, once
from autograder.checks.style import style_step
from autograder.text import counted

__all__ = [
    "Failure",
    "NotAttempted",
    "Question",
    "Rule",
    "Run",
    "Script",
    "ScriptStudy",
    "Step",
    "Student",
    "Unclear",
    "Untested",
    "counted",
    "once",
    "quiet_script",
    "reading",
    "scripts",
    "style_step",
]
