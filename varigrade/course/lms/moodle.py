"""To Moodle: the filled grading worksheet, and archives that reach each student as feedback."""

import re
from collections import UserString
from collections.abc import Iterator, Mapping

from varigrade.course.headers import Row
from varigrade.course.intake.directory import Directory
from varigrade.course.intake.history import History
from varigrade.course.intake.taking_in import remember
from varigrade.course.lms.job import Export
from varigrade.course.lms.names import MOODLE
from varigrade.course.lms.worksheet import Worksheet
from varigrade.course.standing import Standing
from varigrade.course.zips import as_zip
from varigrade.inputs import numbers
from varigrade.inputs.file_names import portable
from varigrade.language import Problem, say
from varigrade.model import Notice
from varigrade.reports.workbooks import as_csv


def grades(job: Export) -> None:
    sheet, assignment = _worksheet(job), job.assignment
    maxima = {number: _maximum(sheet, row) for number, row in sheet.rows.items()}
    times = list(_unused_times(job, sheet))
    remember(assignment, sheet)
    standings, students = job.standings(), _students(job, sheet)
    rows = {number: standings.get(students.get(number, "")) for number in sheet.rows}
    filled = {number: job.grade(standing, maxima[number]) for number, standing in rows.items()}
    table = job.write("moodle-worksheet.csv", _filled(sheet, filled))
    pages = (
        (
            _entry(sheet, number, "feedback.html"),
            assignment.feedback_file(one.student.id).read_bytes(),
        )
        for number, one in rows.items()
        if one and _has_feedback(one)
    )
    archive = job.write("moodle-feedback.zip", as_zip(pages))
    listed = set(students.values())
    job.leave_out(
        (id for id, one in standings.items() if _has_feedback(one) and id not in listed), sheet.name
    )
    job.problems += times
    job.steps += [
        say("Grades filled in: {n} of {rows}.", n=sum(map(bool, filled.values())), rows=len(rows)),
        say(
            "1. In Moodle, open the assignment's submissions, choose “Upload grading worksheet”, "
            "and pick {file}. If Moodle lists fewer changes than you expect, upload it again with "
            "“Allow updating records that have been modified more recently” ticked.",
            file=table,
        ),
        say(
            "2. Then choose “Upload multiple feedback files in a zip”, and pick {file}.",
            file=archive,
        ),
    ]


def packets(job: Export) -> None:
    sheet, lab = _worksheet(job), job.assignment.lab.name
    students = _students(job, sheet)
    issued = set(job.with_packets(students.values()))
    ids = {number: id for number, id in students.items() if id in issued}
    names = (_entry(sheet, number, f"{lab}.zip") for number in ids)
    zips = zip(names, job.packet_zips(list(ids.values())), strict=True)
    archive = job.write("moodle-packets.zip", as_zip(zips))
    listed = set(students.values())
    job.leave_out((id for id in job.assignment.course.roster if id not in listed), sheet.name)
    for number, row in sheet.rows.items():
        if number not in students:
            name = row["name"] or row["identifier"]
            reason = say("{name} gets no packet: no row of roster.csv is surely theirs.", name=name)
            job.problems.append(Notice(reason, sheet.name))
    job.steps += [
        say("Packets in the archive: {n}.", n=len(ids)),
        say(
            "In Moodle, open the assignment's submissions, choose “Upload multiple feedback files "
            "in a zip”, and pick {file}. Each student then finds their own packet under Feedback.",
            file=archive,
        ),
    ]


def _worksheet(job: Export) -> Worksheet:
    if job.worksheet is None:
        raise Problem(
            say(
                "This export needs --worksheet FILE. In Moodle, open the assignment's submissions "
                "and choose “Download grading worksheet”."
            ).or_on_web(
                say(
                    "Choose Moodle's worksheet first. In Moodle, open the assignment's submissions "
                    "and choose “Download grading worksheet”."
                )
            )
        )
    return Worksheet.read(job.worksheet)


def _students(job: Export, sheet: Worksheet) -> dict[str, str]:
    """The student of each participant on the worksheet, where there is no doubt."""
    roster = job.assignment.course.roster
    known = Directory(roster).identify(sheet.participants())
    found = job.senders(MOODLE, known).items()
    return {number: id for number, id in found if number in sheet.rows and id in roster}


def _has_feedback(standing: Standing) -> bool:
    return bool(standing.history) or standing.result.score is not None


def _maximum(sheet: Worksheet, row: Row) -> float:
    if (maximum := numbers.number(row["maximum"]) or 0) > 0:
        return maximum
    raise Problem(
        say(
            "{file}, row {row}: there is no maximum grade. In the assignment's settings, set the "
            "grade's type to Point, and download the worksheet again.",
            file=sheet.name,
            row=row.number,
        )
    )


def _unused_times(job: Export, sheet: Worksheet) -> Iterator[Notice]:
    """What the worksheet shows that the grades do not allow for. Only `grade` acts on it."""
    assignment, roster = job.assignment, job.assignment.course.roster
    known = assignment.submissions.all()
    history = History(known, assignment.course.settings.zone)
    history.add([], sheet.clocks())
    yield from history.notices(known)
    for old, new in zip(known, history.submissions, strict=True):
        deadline = old.student in roster and assignment.deadline(roster[old.student])
        if deadline and new.time and new.time != old.time and deadline.days_late(new.time):
            reason = say(
                "The worksheet shows that it came late, which its grade does not allow for. Run "
                "`varigrade grade {lab}` with this --worksheet, and export again.",
                lab=assignment.lab.name,
            ).or_on_web(
                say(
                    "The worksheet shows that it came late, which its grade does not allow for. "
                    "Grade with this worksheet on the lab's page, and export again."
                )
            )
            yield Notice(reason, old.origin, old.student)


def _filled(sheet: Worksheet, grades: Mapping[str, str]) -> bytes:
    """Only the grades change. Moodle would erase a comment whose cell came back empty."""
    table, columns = sheet.table, sheet.table.columns
    rows: list[list[object]] = [list(table.header)]
    for number, row in sheet.rows.items():
        # Moodle reads a backslash before a quote as an escape, and then loses the next row.
        cells = [re.sub(r'\\(?="|$)', "&#92;", cell) for cell in row.cells[: len(rows[0])]]
        cells[columns["grade"]] = grades[number]
        # `as_csv` puts an apostrophe before text that may be a formula, but not before these.
        own = {at for at, cell in enumerate(cells) if cell == "-" or at == columns.get("comment")}
        rows.append([UserString(cell) if at in own else cell for at, cell in enumerate(cells)])
    return as_csv(rows)


def _entry(sheet: Worksheet, number: str, file: str) -> str:
    """Moodle goes by the number. It skips a name that has `_`, or starts with `.` or `~`."""
    name = re.sub(r"[_~]", " ", portable(sheet.rows[number]["name"])).strip(" .") or "Participant"
    return f"{name}_{number}_assignsubmission_file_{file}"
