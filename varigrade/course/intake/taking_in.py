"""Taking submissions in."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

from varigrade.course.assignment import Assignment
from varigrade.course.cores import Cores
from varigrade.course.folder import Progress
from varigrade.course.intake.arrivals import Arrivals
from varigrade.course.intake.directory import Directory
from varigrade.course.intake.history import History
from varigrade.course.intake.notices import doubts_and_faults
from varigrade.course.intake.owners import Owners
from varigrade.course.lms.worksheet import Participant, Worksheet
from varigrade.language import Problem, say
from varigrade.model import Notice


def take_in(
    cores: Cores, paths: Sequence[Path], worksheet: Path | None, progress: Progress
) -> list[Notice]:
    """Store what is new and find its owners. Returns all that still needs the instructor.

    Call it with the course locked.
    """
    assignment = cores.assignment
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise Problem(say("{file} does not exist.", file=path))
    sheet = Worksheet.read(worksheet) if worksheet else None
    clocks = sheet.clocks() if sheet else {}
    store, directory = assignment.submissions, Directory(assignment.course.roster)
    known = store.all()
    arrived = Arrivals(cores, directory, known).find(paths, worksheet, progress) if paths else []
    history = History(known, assignment.course.settings.zone)
    history.add(arrived, clocks)
    if sheet:
        remember(assignment, sheet)
    submissions = store.save_changes(known, history.submissions)
    owners = Owners(directory, assignment.codes(), _participants(assignment), submissions)
    settled, doubts = owners.settle()
    store.save_changes(submissions, settled)
    return [*history.notices(settled), *doubts_and_faults(assignment, owners, settled, doubts)]


def remember(assignment: Assignment, sheet: Worksheet) -> None:
    """Keep who a worksheet's participants are, to find owners by."""
    rows = [(assignment.lab.name, *astuple(participant)) for participant in sheet.participants()]
    sql = "INSERT OR REPLACE INTO participants VALUES (?, ?, ?, ?, ?)"
    assignment.store.run_for_each(sql, rows)


def _participants(assignment: Assignment) -> list[Participant]:
    sql = "SELECT number, name, email, id_number FROM participants WHERE lab = ?"
    return [Participant(*row) for row in assignment.store.run(sql, assignment.lab.name)]
