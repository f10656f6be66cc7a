"""What is raised. Each prints as the `undercroft` command would word it."""

from typing import Any

from .types import Pos, Problem


class Error(Exception):
    """Any of the errors below."""


class UsageError(Error, ValueError):
    """A call names something that is not there: a depth, a row, a cell or a command."""


class ContentError(Error):
    """A pack or a mod has mistakes."""

    problems: tuple[Problem, ...] = ()
    """Each of them, with its file, line and mend."""


class BuildError(Error):
    """Every attempt at a level failed. The message names the row at fault."""


class Fault(Error):
    """A level that was changed breaks a guarantee."""

    at: Pos = (0, 0)
    """The cell that shows it."""


class ReadError(Error):
    """Some text is no level, or no save."""


_BY_KIND: dict[str, type[Error]] = {
    "usage": UsageError,
    "content": ContentError,
    "build": BuildError,
    "fault": Fault,
    "file": ReadError,
}


def _make(report: dict[str, Any]) -> Error:
    """The native module calls this to raise an error."""
    error = _BY_KIND[report["kind"]](report["message"])
    if isinstance(error, ContentError):
        error.problems = report["problems"]
    elif isinstance(error, Fault):
        error.at = report["at"]
    return error
