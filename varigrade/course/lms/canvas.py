"""To Canvas: a gradebook to import.

An empty cell would erase a grade in Canvas, so a student without a grade has no row.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from varigrade.course.headers import words
from varigrade.course.intake.directory import Directory
from varigrade.course.lms.job import Export
from varigrade.course.lms.names import CANVAS
from varigrade.course.lms.worksheet import Participant, read_table
from varigrade.course.roster import full_name, is_gradebook, student_rows
from varigrade.inputs.numbers import number
from varigrade.language import Problem, say
from varigrade.reports.workbooks import as_csv

_HEADER = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def gradebook(job: Export) -> None:
    title, maximum, rows = _from_gradebook(job, job.worksheet) if job.worksheet else _afresh(job)
    points = ["    Points Possible", "", "", "", "", f"{maximum:.2f}"]
    graded = [row for row in rows if row[-1]]
    file = job.write("canvas-gradebook.csv", as_csv([[*_HEADER, title], points, *graded]))
    job.steps += [
        say("Grades for “{title}”, out of {most}: {n}.", title=title, most=maximum, n=len(graded)),
        say("In Canvas, open Grades, choose Import, pick {file}, and save the changes.", file=file),
    ]
    if not job.worksheet:
        job.steps.append(
            say(
                "Canvas will offer to make a new assignment of that name. To fill one that exists, "
                "export the gradebook from Canvas and pass it here with --worksheet."
            ).or_on_web(
                say(
                    "Canvas will offer to make a new assignment of that name. To fill one that "
                    "exists, export the gradebook from Canvas and choose it as the LMS's own table."
                )
            )
        )


def _afresh(job: Export) -> tuple[str, float, list[list[str]]]:
    """Canvas finds a student by its own id, else by the login, else by the name."""
    assignment, standings = job.assignment, job.standings()
    numbers = {id: key for key, id in _students(job).items() if key.isdecimal()}
    points = assignment.marking.points
    rows = [
        [one.student.name, numbers.get(id, ""), "", one.student.email, "", job.grade(one, points)]
        for id, one in standings.items()
    ]
    return job.column or assignment.pages.wording.texts.title, points, rows


def _from_gradebook(job: Export, path: Path) -> tuple[str, float, list[list[str]]]:
    table = read_table(path)
    if not is_gradebook(table):
        raise Problem(
            say(
                "{file} has no columns Student, ID and Section. In Canvas, open Grades and choose "
                "Export.",
                file=path.name,
            )
        )
    column = _column(job, table.header, path.name)
    settings = (number(row.cells[column]) for row in table.rows() if not row["id"])
    maximum = next(filter(None, settings), job.assignment.marking.points)
    standings, people = job.standings(), list(student_rows(table))
    students = _students(
        job,
        [Participant(row["id"], full_name(row), row["login"], row["id_number"]) for row in people],
    )
    found = {students.get(row["id"]) for row in people}
    graded = (id for id, one in standings.items() if job.grade(one, maximum))
    job.leave_out((id for id in graded if id not in found), path.name)
    rows = [
        [
            *(full_name(row), row["id"], row["id_number"], row["login"], row["group"]),
            job.grade(standings.get(students.get(row["id"], "")), maximum),
        ]
        for row in people
        if row.cells[column] != "EX"  # excused
    ]
    return table.header[column], maximum, rows


def _students(job: Export, participants: Sequence[Participant] = ()) -> dict[str, str]:
    """By their numbers in Canvas. A number on the roster wins over what a gradebook suggests."""
    roster = job.assignment.course.roster
    known = Directory(roster).identify(participants) if participants else {}
    known = {number: id for number, id in known.items() if not roster[id].canvas_id}
    listed = {one.canvas_id: id for id, one in roster.items() if one.canvas_id}
    return job.senders(CANVAS, known | listed)


def _column(job: Export, header: Sequence[str], file: str) -> int:
    """The assignment that was named, else the only one, else the one called after the lab."""
    found = ((at, re.fullmatch(r"(.*) \(\d+\)", cell)) for at, cell in enumerate(header))
    titles = {at: title[1] for at, title in found if title}
    if job.column:
        wanted = words(job.column)
        fitting = [at for at in titles if wanted in (words(titles[at]), words(header[at]))]
    elif len(titles) == 1:
        fitting = list(titles)
    else:
        names = (job.assignment.lab.name, job.assignment.pages.wording.texts.title)
        fitting = [
            at
            for at, title in titles.items()
            if any(set(words(name)) <= set(words(title)) for name in names)
        ]
    if len(fitting) != 1:
        has = {"file": file, "titles": [header[at] for at in titles] or "–"}
        raise Problem(
            say(
                "Name this lab's assignment with --column. {file} has these: {titles}.", **has
            ).or_on_web(
                say("Type the assignment's title in Canvas. {file} has these: {titles}.", **has)
            )
        )
    return fitting[0]
