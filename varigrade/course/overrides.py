"""The instructor's own decisions. Each is stored, and wins at every later grading."""

from varigrade.course.assignment import Assignment
from varigrade.course.standing import Standing, standing_of
from varigrade.grader.marking import sheet_keys
from varigrade.language import Problem, did_you_mean, say
from varigrade.model import CONCLUSIONS


def typed_points(text: str) -> float | None:
    """A mark as the instructor types it. `auto` is no mark."""
    try:
        return None if text == "auto" else float(text.replace(",", "."))
    except ValueError:
        what = say("Give the points as a number, or auto, not {text}.", text=text)
        raise Problem(what) from None


def set_mark(
    assignment: Assignment, id: str, key: str, points: float | None, comment: str = ""
) -> None:
    """Mark one answer by hand; with no points, go back to the automatic mark."""
    working = assignment.key(assignment.issued_packet(id))
    if key not in (keys := sheet_keys(working)):
        raise Problem(
            did_you_mean(say("This student's sheet has no answer {key}.", key=key), key, keys)
        )
    where = (assignment.lab.name, id, key)
    if points is None:
        assignment.store.run("DELETE FROM marks WHERE lab = ? AND student = ? AND key = ?", *where)
        return
    most = assignment.marking.max_scores(working.questions)[key]
    if points and not most and key == CONCLUSIONS.key:
        what = say(
            "The conclusions carry no points. Set `conclusions` for this lab in course.yaml."
        )
        raise Problem(what)
    if not 0 <= points <= most + 0.005:  # pages show the most to two decimals
        what = say(
            "{key} is worth {most} points: give from 0 to that, or change course.yaml.",
            key=key,
            most=round(most, 2),
        )
        raise Problem(what)
    mark = current_standing(assignment, id).result.marks.get(key)
    points = most if points >= round(most, 2) else points
    row = (*where, points, comment, mark and mark.given, most, assignment.marking.points)
    assignment.store.run("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)


def accept(assignment: Assignment, id: str) -> None:
    """Count a student's work that came after the lab had closed for them."""
    held = current_standing(assignment, id).held
    if not held:
        raise Problem(say("No work of student {id} is waiting to be accepted.", id=id))
    for submission in held:
        assignment.submissions.accept(submission)


def reopen(assignment: Assignment, id: str | None = None) -> None:
    """Forget that solutions were shown, as after a reveal or a due date set by mistake."""
    sql = "DELETE FROM shown WHERE lab = ? AND student = coalesce(?, student)"
    assignment.store.run(sql, assignment.lab.name, id)


def current_standing(assignment: Assignment, id: str) -> Standing:
    packet = assignment.issued_packet(id)
    return standing_of(assignment, assignment.course.student(id), packet, assignment.key(packet))
