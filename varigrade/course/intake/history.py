"""Which of the files that arrive are new submissions, and when each was handed in."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from varigrade.course.lms.worksheet import in_utc
from varigrade.course.submissions import Submission, in_order
from varigrade.course.term import on_the_clock
from varigrade.language import say
from varigrade.model import Notice


class History:
    """A lab's submissions in the order of intake. New ones have no id yet."""

    def __init__(self, known: Sequence[Submission], zone: ZoneInfo) -> None:
        self.submissions, self.zone = list(known), zone
        self.by_source = defaultdict(list)  # places in `submissions`
        for at, submission in enumerate(known):
            self.by_source[submission.source].append(at)
        self.unseen: dict[str, datetime] = {}  # hand-ins that only the worksheet knows of

    def add(self, arrived: Sequence[Submission], clocks: Mapping[str, datetime]) -> None:
        """`clocks` has, by sender, the time of the last hand-in as Moodle's worksheet shows it."""
        last = {one.source: one for one in arrived}
        for one in arrived:
            earlier = [self.submissions[at] for at in self.by_source[one.source]]
            clock = clocks.get(one.source) if last[one.source] is one else None
            if _is_new(one, earlier, clock.isoformat() if clock else one.stamp):
                # A worksheet that is older than the file has the time of the hand-in before.
                if clock and all(other.stamp != clock.isoformat() for other in earlier):
                    one = self._timed(one, clock)
                self.by_source[one.source].append(len(self.submissions))
                self.submissions.append(one)
        for source, clock in clocks.items():
            if places := self.by_source.get(source):
                self._fill_in(places, clock, sent=source in last)

    def _fill_in(self, places: list[int], clock: datetime, sent: bool) -> None:
        own, shown = [self.submissions[at] for at in places], clock.isoformat()
        for at, one in zip(places, own, strict=True):
            if one.clock == shown:  # the course's zone may have been corrected
                self.submissions[at] = replace(one, time=in_utc(clock, self.zone))
        if shown <= max(one.stamp for one in own):
            return
        latest, time = in_order(own)[-1], in_utc(clock, self.zone)
        at = places[own.index(latest)]
        if not (latest.time or latest.received < time <= datetime.now(UTC)):
            self.submissions[at] = self._timed(latest, clock)
        elif sent:  # the same work, handed in again, is no later than it was
            self.submissions[at] = replace(latest, stamp=shown)
        else:
            self.unseen[latest.source] = time

    def _timed(self, submission: Submission, clock: datetime) -> Submission:
        shown = clock.isoformat()
        return replace(submission, time=in_utc(clock, self.zone), clock=shown, stamp=shown)

    def notices(self, settled: Sequence[Submission]) -> Iterator[Notice]:
        latest = {one.source: one for one in settled}
        for source, time in self.unseen.items():
            reason = say(
                "The worksheet shows a later hand-in, at {time}. Download the submissions again, "
                "and grade them with the worksheet.",
                time=on_the_clock(time, self.zone),
            )
            yield Notice(reason, latest[source].origin, latest[source].student)


def _is_new(one: Submission, earlier: list[Submission], stamp: str) -> bool:
    """Earlier work is new again only if the LMS shows that it came after the work that followed."""
    if all(other.contents != one.contents for other in earlier):
        return True
    latest = in_order(earlier)[-1]
    newest = stamp > max(other.stamp for other in earlier)
    return latest.contents != one.contents and bool(latest.stamp) and newest
