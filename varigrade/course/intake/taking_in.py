"""Taking submissions in, and the instructor's word on whose they are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from operator import attrgetter
from pathlib import Path, PurePosixPath

from varigrade.course.assignment import Assignment
from varigrade.course.cores import Cores
from varigrade.course.folder import Progress
from varigrade.course.intake.arrivals import Arrivals, lab_keys
from varigrade.course.intake.directory import Directory
from varigrade.course.intake.history import History
from varigrade.course.intake.owners import Owners, label_of
from varigrade.course.lms.worksheet import Participant, Worksheet
from varigrade.course.submissions import Basis, Submission, in_order
from varigrade.inputs.archives import split_path
from varigrade.language import Message, Problem, say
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
    return [*history.notices(settled), *_notices(assignment, owners, settled, doubts)]


def remember(assignment: Assignment, sheet: Worksheet) -> None:
    """Keep who a worksheet's participants are, to find owners by."""
    rows = [(assignment.lab.name, *astuple(participant)) for participant in sheet.participants()]
    sql = "INSERT OR REPLACE INTO participants VALUES (?, ?, ?, ?, ?)"
    assignment.store.run_for_each(sql, rows)


def _participants(assignment: Assignment) -> list[Participant]:
    sql = "SELECT number, name, email, id_number FROM participants WHERE lab = ?"
    return [Participant(*row) for row in assignment.store.run(sql, assignment.lab.name)]


def assign(assignment: Assignment, file: str, student_id: str) -> None:
    """Give a file to a student, whoever had it."""
    _decide(assignment, file, assignment.course.student(student_id).id, Basis.HAND)


def dismiss(assignment: Assignment, file: str) -> None:
    """Make a file nobody's. It stays in the store, and can still be assigned."""
    _decide(assignment, file, None, Basis.DISMISSED)


def _decide(assignment: Assignment, file: str, student: str | None, basis: Basis) -> None:
    with assignment.course.locked():
        submissions = assignment.submissions.all()
        found = _find(assignment, submissions, file)
        chosen = [found]
        if label_of(found):  # with its earlier versions
            alike = attrgetter("source", "student", "basis", "code")
            chosen = [one for one in submissions if alike(one) == alike(found)]
        decided = [replace(one, student=student, basis=basis) for one in chosen]
        assignment.submissions.save_changes(chosen, decided)


def _handle(submission: Submission) -> str:
    """A name for the command line that is unique, and that no student chose."""
    return f"file-{submission.id}"


def _find(assignment: Assignment, submissions: list[Submission], file: str) -> Submission:
    wanted = split_path(file)

    def fits(path: tuple[str, ...]) -> bool:
        return path[-len(wanted) :] == wanted[-len(path) :]

    def is_named(one: Submission) -> bool:
        origin = split_path(one.origin)
        return fits(origin) or any(fits(origin + inner.path) for inner in one.files)

    found = [one for one in submissions if _handle(one) == file] or [
        one for one in submissions if one.basis is not Basis.COPY and is_named(one)
    ]
    found = [one for one in found if one.basis is Basis.HELD] or found
    if not found:
        raise Problem(
            say(
                "No file {file} has been taken in. Pass it to `varigrade grade {lab}` first.",
                file=file,
                lab=assignment.lab.name,
            )
        )
    if len({one.source for one in found}) > 1:
        raise Problem(
            say(
                "More than one file is called {file}. Use one of these names instead: {names}.",
                file=file,
                names=[f"{_handle(one)} ({one.origin})" for one in found[:10]],
            )
        )
    return found[-1]


def _notices(
    assignment: Assignment,
    owners: Owners,
    submissions: list[Submission],
    doubts: dict[int, Message],
) -> Iterator[Notice]:
    lab, histories = assignment.lab.name, defaultdict(list)
    replaced = set(_replaced(assignment, submissions))
    for one in submissions:
        if one.student in assignment.course.roster and one.basis is not Basis.COPY:
            histories[one.student].append(one)
        elif one.basis is Basis.HELD and one.id not in replaced:
            yield Notice(_why_held(assignment, one, doubts.get(one.id)), one.origin)
    for student, history in histories.items():
        one = in_order(history)[-1]
        if one.basis is Basis.HAND:
            continue
        if owners.coded(one) not in (None, student):
            reason = say(
                "The sheet has the code of {other}. It is graded for {student}, who handed it "
                "in. To confirm that: varigrade assign {lab} {file} {id}",
                other=owners.who(owners.coded(one)),
                student=owners.who(student),
                lab=lab,
                file=_handle(one),
                id=student,
            )
            yield Notice(reason, one.origin, student)
        if one.faults and not _unread(assignment, one):  # or else grading reports it
            name, fault = one.faults[0]
            reason = say(
                "{fault} The rest was graded. To confirm that: varigrade assign {lab} {file} {id}",
                fault=fault.about(name),
                lab=lab,
                file=_handle(one),
                id=student,
            )
            yield Notice(reason, one.origin, student)


def _why_held(assignment: Assignment, submission: Submission, doubt: Message | None) -> Message:
    cause = _unread(assignment, submission)
    if cause and doubt:
        cause = say("{first} {second}", first=cause, second=doubt)
    return say(
        "{why} To give it to a student: varigrade assign {lab} {file} ID. If it is nobody's, put "
        "--nobody for the ID.",
        why=cause or doubt or say("Neither its name nor a code on its sheet says whose it is."),
        lab=assignment.lab.name,
        file=_handle(submission),
    )


def _replaced(assignment: Assignment, submissions: list[Submission]) -> Iterator[int]:
    """The ids of held files that a later version has made moot, such as a broken download."""
    sources, archives = set[str](), set[str]()
    for one in reversed(submissions):
        again = one.source in sources or (one.faults and one.origin in archives)
        if one.basis is Basis.HELD and again and (label_of(one) or _unread(assignment, one)):
            yield one.id
        sources.add(one.source)
        archives.update(map(str, PurePosixPath(one.origin).parents))


def _unread(assignment: Assignment, submission: Submission) -> Message | None:
    """Why a submission has no answers that can be read."""
    try:
        assignment.submissions.sheet(submission.files, lab_keys(assignment))
    except Problem as problem:
        return problem.message
    return None
