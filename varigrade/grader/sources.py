"""Mistakes that need the dataset behind a packet. They are named after grading, for no points."""

from collections.abc import Callable

from msgspec.structs import replace

from varigrade.grader.typed import readings
from varigrade.model import Marking, Outcome, Question, Result, Source, Unreadable, Working
from varigrade.model.dataset import SOURCE

FEWEST = 3  # answers that such a mistake must explain, and it must explain most of those lost

_LOST = (Outcome.WRONG, Outcome.PARTIAL, Outcome.MISTAKE)


def name_source_mistakes(
    key: Working, result: Result, marking: Marking, source: Callable[[], Source | None]
) -> Result:
    """The same scores, better explained. `source` is called only if the sheet gives cause."""
    mistakes = [one for one in key.lab.mistakes.values() if SOURCE in one.needs]
    if not mistakes:
        return result
    marks, values = dict(result.marks), result.values
    lost = [one for one in key.questions if one.key in values and marks[one.key].outcome in _LOST]
    if len(lost) < FEWEST or not (rows := source()):
        return result

    def explains(mistaken: Working, question: Question) -> bool:
        try:  # a mark keeps one reading, and 85.3 may have meant a percentage
            found = readings(marks[question.key].given or "", question, key)
        except Unreadable:
            found = [values[question.key]]
        return any(
            mistaken.miss(question, given, marking) <= 1 < key.miss(question, given, marking)
            for given in (key.but(values | {question.key: value}) for value in found)
        )

    for mistake in filter(key.applies, mistakes):
        mistaken = key.but({SOURCE: rows}).by(mistake)
        explained = [question.key for question in lost if explains(mistaken, question)]
        if len(explained) >= FEWEST and 2 * len(explained) > len(lost):
            for name in explained:
                marks[name] = replace(
                    marks[name], outcome=Outcome.MISTAKE, mistake=mistake.name, note=None
                )
    return replace(result, marks=marks)
