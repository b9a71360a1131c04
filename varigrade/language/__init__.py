"""Everything that people read: messages, errors, and their translation."""

from varigrade.language.messages import (
    Language,
    Message,
    Problem,
    Unsolvable,
    at_line,
    did_you_mean,
    language_in,
    languages,
    newer_format,
    printable,
    say,
)

__all__ = [
    "Language",
    "Message",
    "Problem",
    "Unsolvable",
    "at_line",
    "did_you_mean",
    "language_in",
    "languages",
    "newer_format",
    "printable",
    "say",
]
