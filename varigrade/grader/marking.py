"""Grading: a pure function of the key, the answers and the marking settings."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from varigrade.grader.slips import find_slips
from varigrade.grader.typed import as_text, readings
from varigrade.language import say
from varigrade.model import (
    CONCLUSIONS,
    Mark,
    Marking,
    Numbers,
    Outcome,
    Packet,
    Question,
    Result,
    Sheet,
    Status,
    Typed,
    Unreadable,
    Working,
)

UNEXPLAINED = 0.25  # above this share of the answers given, follow-through does not count

_RANK = [Outcome.CORRECT, Outcome.FOLLOW_THROUGH, Outcome.MISTAKE, Outcome.PARTIAL, Outcome.WRONG]
_RIGHT, _EXPLAINED = _RANK[:2], _RANK[:3]


def grade(key: Working, packet: Packet, sheet: Sheet, marking: Marking) -> Result:
    """Mark a sheet against a packet's key. Every interface grades through this function."""
    marks = _Marker(key, sheet.answers, marking).run()
    return Result(packet.student, packet.variant, Status.GRADED, marks, sheet.notes)


def sheet_keys(key: Working) -> list[str]:
    return [question.key for question in (*key.questions, CONCLUSIONS)]


class _Marker:
    """Goes through a sheet in the lab's order, so that each answer can build on earlier ones."""

    def __init__(self, key: Working, answers: Mapping[str, Typed], marking: Marking) -> None:
        self.key, self.lab, self.answers, self.marking = key, key.lab, answers, marking
        self.points = marking.max_scores(key.questions)
        self.marks: dict[str, Mark] = {}
        self.suspects: dict[str, dict[str, float]] = {}  # answer -> mistake that fits -> its miss
        self.workings: dict[frozenset[str], Working] = {}  # by the answers that they go on from
        self.readings: dict[str, list[Any]] = {}
        self.unreadable: dict[str, Unreadable] = {}
        for question in key.questions:
            key[question.key]  # a key that cannot be computed must never read as a wrong answer
            try:
                self.readings[question.key] = readings(answers.get(question.key, ""), question, key)
            except Unreadable as unreadable:
                self.unreadable[question.key] = unreadable
        self.values = {name: found[0] for name, found in self.readings.items() if found}
        self.given = key.but(self.values)

    def run(self) -> dict[str, Mark]:
        for question in self.key.questions:
            self.marks[question.key] = self._mark(question)
        self._name_mistakes()
        self._limit_follow_through()
        self._name_slips()
        self._explain_wholes()
        self._apply_needs()
        return self.marks | {CONCLUSIONS.key: self._conclusions()}

    def _mark(self, question: Question) -> Mark:
        name = question.key
        text = as_text(self.answers.get(name, "")) or None
        if unreadable := self.unreadable.get(name):
            if unreadable.value is not None:
                self.suspects[name] = self._fitting_mistakes(
                    question, self._with(name, unreadable.value)
                )
            return Mark(Outcome.UNREADABLE, self.points[name], given=text, note=unreadable.message)
        if not self.readings[name]:
            return Mark(Outcome.BLANK, self.points[name], given=text)
        # Of two readings, as of "1,234", the second counts only if it does better.
        verdicts = [(*self._judge(question, value), value) for value in self.readings[name]]
        if len(verdicts) > 1:
            verdicts.sort(key=lambda one: (_RANK.index(one[0]), -one[1]))
        outcome, share, self.suspects[name], value = verdicts[0]
        if value is not self.values[name]:
            self.given = self._with(name, value)
            self.values = self.values | {name: value}
        most = self.points[name]
        return Mark(outcome, most, most if share == 1 else share * most, text, value)

    def _with(self, name: str, value: Any) -> Working:
        same = self.values.get(name) is value
        return self.given if same else self.key.but(self.values | {name: value})

    def _judge(self, question: Question, value: Any) -> tuple[Outcome, float, dict[str, float]]:
        given = self._with(question.key, value)
        if self._fits(question, given, self.key):
            return Outcome.CORRECT, 1.0, {}
        rounded = self._from_earlier(question, [Outcome.CORRECT])
        if rounded is not self.key and self._fits(question, given, rounded):
            return Outcome.CORRECT, 1.0, {}
        slipped = self._slipped(question)
        if any(self._fits(question, given, working) for working in slipped):
            return Outcome.FOLLOW_THROUGH, 1.0, {}
        suspects = self._fitting_mistakes(question, given, slipped[:1])
        outcome, share = self._in_part(question, value, [] if suspects else slipped)
        return Outcome.MISTAKE if suspects else outcome, share, suspects

    def _fits(self, question: Question, given: Working, working: Working) -> bool:
        return any(one.miss(question, given, self.marking) <= 1 for one in working.honest(question))

    def _in_part(
        self, question: Question, value: Any, slipped: Sequence[Working] = ()
    ) -> tuple[Outcome, float]:
        if not isinstance(question.kind, Numbers):
            return Outcome.WRONG, 0.0
        workings = (one for working in (self.key, *slipped) for one in working.honest(question))
        share = max(one.share(question, value, self.marking) for one in workings)
        return Outcome.PARTIAL if share else Outcome.WRONG, share

    def _from_earlier(self, question: Question, outcomes: list[Outcome]) -> Working:
        """The working that goes on from the student's earlier answers with these outcomes."""
        earlier = self.lab.upstream(question.key).intersection(self.marks)
        earlier = earlier.difference(self.lab.judged_with(question.key))
        names = frozenset(name for name in earlier if self.marks[name].outcome in outcomes)
        if names not in self.workings:
            self.workings[names] = self.key.but({name: self.marks[name].value for name in names})
        return self.workings[names]

    def _slipped(self, question: Question) -> list[Working]:
        """The ways in which the student may have gone on from their own wrong answers.

        They may have used their right answers exactly or as rounded, and a wrong answer that
        nothing explains may be a slip of the pen that went no further.
        """
        if (wrong := self._from_earlier(question, _RANK[1:])) is self.key:
            return []
        others = (self._from_earlier(question, outcomes) for outcomes in (_RANK, _EXPLAINED[1:]))
        return [one for one in dict.fromkeys((wrong, *others)) if one is not self.key]

    def _fitting_mistakes(
        self, question: Question, given: Working, slipped: Sequence[Working] = ()
    ) -> dict[str, float]:
        found: dict[str, float] = {}
        for mistake in self.key.ways(self.lab.mistakes, question.key):
            for working in (self.key, *slipped):
                mistaken = working.by(mistake)
                miss = mistaken.miss(question, given, self.marking)
                # Where a mistake makes no difference, it is not the explanation.
                if miss <= 1 and not self._fits(question, mistaken, working):
                    found[mistake.name] = min(miss, found.get(mistake.name, math.inf))
        return found

    def _name_mistakes(self) -> None:
        """Of several mistakes that fit, name the one that explains most of the sheet."""
        reach = Counter(name for suspects in self.suspects.values() for name in suspects)
        for key, suspects in self.suspects.items():
            if suspects:
                name = min(suspects, key=lambda name: (-reach[name], suspects[name]))
                mark = self.marks[key]
                # Being named never costs the credit that a list earned item by item.
                score = max(mark.score, self.marking.credit(name) * mark.max_score)
                self.marks[key] = replace(
                    mark, outcome=Outcome.MISTAKE, mistake=name, score=score, note=None
                )

    def _limit_follow_through(self) -> None:
        """Someone else's sheet is consistent with itself too, but little else explains it."""
        given = [m.outcome for m in self.marks.values() if m.max_score and m.outcome in _RANK]
        if sum(outcome not in _EXPLAINED for outcome in given) <= UNEXPLAINED * len(given):
            return
        note = say(
            "This agrees with your earlier answers, but too many answers are wrong for it to count."
        )
        for name, mark in self.marks.items():
            if mark.outcome in (Outcome.FOLLOW_THROUGH, Outcome.PARTIAL):
                outcome, share = self._in_part(self.lab.questions[name], mark.value)
                if (outcome, score := share * mark.max_score) != (mark.outcome, mark.score):
                    self.marks[name] = replace(mark, outcome=outcome, score=score, note=note)

    def _name_slips(self) -> None:
        """Name the slips that any lab allows. This comes last, and changes no score."""
        wrong = {
            name: mark.value
            for name, mark in self.marks.items()
            if mark.outcome is Outcome.WRONG and not mark.note
        }

        def fits(name: str, value: Any) -> bool:
            return self._fits(self.lab.questions[name], self._with(name, value), self.key)

        for name, slip in find_slips(wrong, self.key, fits).items():
            self.marks[name] = replace(
                self.marks[name], outcome=Outcome.MISTAKE, mistake=slip.value
            )

    def _explain_wholes(self) -> None:
        for name, mark in self.marks.items():
            if mark.outcome is Outcome.WRONG and name in self.lab.rules:
                keys = [key for key in self.lab.judged_with(name) if key in self.marks]
                if len(keys) > 1:
                    note = say("{keys} are judged together: the fault may be in any.", keys=keys)
                    self.marks[name] = replace(mark, note=note)

    def _apply_needs(self) -> None:
        for question in self.key.questions:
            mark, needed = self.marks[question.key], self.marks.get(question.needs or "")
            if needed and needed.outcome not in _RIGHT and mark.outcome in _RANK:
                outcome = Outcome.MISTAKE if mark.mistake else Outcome.WRONG
                note = say("This earns points only when {key} does.", key=question.needs)
                self.marks[question.key] = replace(mark, outcome=outcome, score=0.0, note=note)

    def _conclusions(self) -> Mark:
        points, typed = self.points[CONCLUSIONS.key], self.answers.get(CONCLUSIONS.key, "")
        try:
            found = readings(typed, CONCLUSIONS, self.key)
        except Unreadable as unreadable:
            return Mark(Outcome.UNREADABLE, points, given=as_text(typed), note=unreadable.message)
        if not found:
            return Mark(Outcome.BLANK, points)
        outcome = Outcome.PENDING if points else Outcome.CORRECT
        return Mark(outcome, points, given=found[0], value=found[0])
