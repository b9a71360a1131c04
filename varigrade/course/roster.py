"""The class list: our own `roster.csv`, an LMS's export, or an instructor's workbook."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import asdict

from varigrade.course.headers import Headed, Row, plain, words
from varigrade.inputs.file_names import is_junk, portable
from varigrade.inputs.numbers import number
from varigrade.inputs.tables import read_tables
from varigrade.language import Message, Problem, say
from varigrade.model import VARIANTS, Student
from varigrade.reports.workbooks import as_csv

_ID_FIELDS = {"id", "id_number", "identifier", "email", "login"}
_TEST_STUDENTS = [{"test", "student"}, {"тестовый", "студент"}]


def read_roster(name: str, data: bytes) -> list[Student]:
    """The students in a file. Further sheets count if they have the first one's header."""
    tables = [Headed.find(grid) for grid in read_tables(name, data)]
    tables = [table for table in tables if _ID_FIELDS & table.columns.keys()]
    if not tables:
        raise Problem(
            say(
                "{file} has no column of student ids or e-mail addresses. Put a header row above "
                "the students, with the columns id and name.",
                file=name,
            )
        )
    tables = [table for table in tables if table.header == tables[0].header]
    found: dict[str, tuple[Message, Student]] = {}
    for sheet, table in enumerate(tables, 1):
        for row in student_rows(table):
            place = say("row {row}", row=row.number)
            if len(tables) > 1:
                place = say("row {row} of list {sheet}", row=row.number, sheet=sheet)
            try:
                student = _student(table, row)
            except Problem as problem:
                raise Problem(
                    say("{file}, {place}: {error}", file=name, place=place, error=problem.message)
                ) from None
            first, other = found.setdefault(plain(student.id), (place, student))
            if other is not student:
                raise Problem(
                    say(
                        "{file}: {first} has the id {one}, and {second} has {other}. Give each "
                        "student an id that differs in more than letter case, or delete a row.",
                        file=name,
                        first=first,
                        one=other.id,
                        second=place,
                        other=student.id,
                    )
                )
    if not found:
        raise Problem(say("{file} lists no students. Add a row for each.", file=name))
    return [student for _, student in found.values()]


def is_gradebook(table: Headed) -> bool:
    """Whether this is Canvas's gradebook."""
    header = set(table.header)
    return {"ID", "Section"} <= header and bool({"Student", "LastName"} & header)


def student_rows(table: Headed) -> Iterator[Row]:
    """Without a gradebook's rows of settings and its test student."""
    canvas = is_gradebook(table)
    for row in table.rows():
        if canvas and (not row["id"] or set(words(full_name(row))) in _TEST_STUDENTS):
            continue
        if full_name(row) or any(row[field] for field in _ID_FIELDS):
            yield row


def full_name(row: Row) -> str:
    if row["name"] and not row["last"]:
        return row["name"]
    first, middle, last = row["first"] or row["name"], row["middle"], row["last"]
    if last and last in row["name"].split():
        return row["name"]
    russian = "middle" in row.fields and not last.isascii()
    return " ".join(filter(None, (last, first, middle) if russian else (first, middle, last)))


def _student(table: Headed, row: Row) -> Student:
    if any(row.cells[len(table.grid[table.start]) :]):
        raise Problem(
            say("The row has more cells than the header. Put quotes around text with a comma.")
        )
    # Moodle's `Identifier` is a number within one assignment, and no id.
    moodle = "graded" in table.columns or re.fullmatch(
        r"(Participant |Участник ?)\d+", row["identifier"]
    )
    if "id" in table.columns:
        id = row["id"]
    else:
        own = "" if moodle else row["identifier"]
        id = row["id_number"] or own or row["email"] or row["login"]
    if not id:
        raise Problem(
            say("The student has no id. Type one as text in a column id, or delete the row.")
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", id, re.IGNORECASE):
        raise Problem(
            say("A spreadsheet has rounded the id to {id}. Type it again, as text.", id=id)
        )
    named = table.columns.keys() & {"name", "first", "last"}
    if named and not full_name(row):
        raise Problem(say("{id} has no name. Type one, or delete the row.", id=id))
    email = row["email"] or (row["login"] if "@" in row["login"] else "")
    canvas_id = id if is_gradebook(table) else row["canvas_id"]
    return Student(id, full_name(row) or id, email, row["group"], _variant(row), canvas_id)


def _variant(row: Row) -> int | None:
    if not row["variant"]:
        return None
    variant = number(row["variant"]) or 0
    if variant not in VARIANTS:
        raise Problem(
            say(
                "The variant is {variant}. Type a number from 1 to {last}, or leave it empty.",
                variant=row["variant"],
                last=VARIANTS[-1],
            )
        )
    return int(variant)


def roster_csv(students: Iterable[Student]) -> bytes:
    rows = [asdict(student) for student in students]
    fields = ["id", "name", "email", "group", "variant"]
    fields += ["canvas_id"] if any(row["canvas_id"] for row in rows) else []
    return as_csv([fields, *([row[field] for field in fields] for row in rows)])


@cache
def safe_name(id: str) -> str:
    """The file or folder name for an id. Only those made from unsafe ids hold a `~`."""
    if portable(id) == id and "~" not in id and len(id) <= 80 and not is_junk([id]):
        return id
    stem = re.sub(r"[^\w@-]", "_", id[:30])
    return f"{stem}~{hashlib.sha256(id.encode()).hexdigest()[:12]}"
