"""What a student handed in, and what it earned."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any

from msgspec import Struct

from varigrade.language import Message, Problem
from varigrade.model.student import Student


class Unreadable(Problem):
    """What was typed cannot be read; the message says what to type instead.

    `value` is a reading that cannot be right, but may show a named mistake (row 0, say).
    """

    def __init__(self, message: Message, value: Any = None) -> None:
        super().__init__(message)
        self.value = value


Cell = str | float
Typed = Cell | Sequence[Cell] | Unreadable
"""An answer as its file has it: one cell, several, or why the file's cell is of no use."""


class Sheet(Struct, frozen=True):
    """The answers in one file, under the lab's own keys. Blank ones are left out."""

    answers: Mapping[str, Typed]
    code: str | None = None
    notes: Sequence[Message] = ()  # on the file itself: a misspelt key, a broken line


class Outcome(StrEnum):
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow_through"
    MISTAKE = "mistake"
    PARTIAL = "partial"
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    PENDING = "pending"
    MANUAL = "manual"


class Slip(StrEnum):
    """The mistakes that are named in every lab, without being declared."""

    SIGN = "wrong_sign"
    PERCENTAGE = "percentage"
    POWER_OF_TEN = "power_of_ten"
    SWAPPED = "swapped_answers"
    COARSE = "rounded_too_coarsely"


class Mark(Struct, frozen=True, gc=False):
    """The verdict on one answer. It never holds an expected value."""

    outcome: Outcome
    max_score: float
    score: float = 0.0
    given: str | None = None  # as typed
    value: Any = None  # as read
    mistake: str | None = None
    note: Message | None = None

    def plain(self) -> dict[str, Any]:
        return {
            "given": self.given,
            "outcome": self.outcome.value,
            "score": round(self.score, 4),
            "max_score": round(self.max_score, 4),
            "mistake": self.mistake,
        }


class Status(StrEnum):
    GRADED = "graded"
    MISSING = "missing"
    UNREADABLE = "unreadable"


class Result(Struct, frozen=True, dict=True):
    """One student's standing in one lab."""

    student: str
    variant: int
    status: Status
    marks: Mapping[str, Mark] = {}
    notes: Sequence[Message] = ()  # for the student, about the submission as a whole
    penalty: float = 0.0  # the share of the score lost for lateness
    matches_data_of: str | None = None  # for the instructor only

    @cached_property
    def score(self) -> float | None:
        """None, never 0, when there was nothing to grade."""
        if self.status is not Status.GRADED:
            return None
        return round(sum(mark.score for mark in self.marks.values()) * (1 - self.penalty), 2)

    @property
    def pending(self) -> bool:
        """Whether the score still waits for a mark by hand."""
        return any(mark.outcome is Outcome.PENDING for mark in self.marks.values())

    @property
    def values(self) -> dict[str, Any]:
        """The answers that could be read."""
        return {key: mark.value for key, mark in self.marks.items() if mark.value is not None}

    def plain(self) -> dict[str, Any]:
        """The student's entry in `results.json`."""
        return {
            "id": self.student,
            "variant": self.variant,
            "status": self.status.value,
            "score": self.score,
            "late_penalty": self.penalty,
            "matches_data_of": self.matches_data_of,
            "answers": {key: mark.plain() for key, mark in self.marks.items()},
        }


class Notice(Struct, frozen=True):
    """Something for the instructor to look at: about a file, a student, or both."""

    reason: Message
    file: str = ""
    student: str | None = None


class Work(Struct, frozen=True):
    """A student's result beside their key: for the instructor alone."""

    student: Student
    result: Result
    expected: Mapping[str, Any]


class Copy(Struct, frozen=True):
    """A student whose answers fit someone else's data. It never changes a score."""

    student: str
    source: str
    keys: tuple[str, ...]  # the answers that fit
    chance: float  # a bound on the chance of so good a fit by accident, anywhere in the class
