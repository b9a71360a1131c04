"""Class lists as instructors have them."""

import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classroom import run
from tests.lms.helpers import LAB, Term, rows_of, worksheet
from varigrade.course.roster import read_roster, roster_csv, safe_name
from varigrade.inputs.file_names import portable
from varigrade.model import Student


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def init(folder, data, status=0):
    (folder / "list").write_bytes(data if isinstance(data, bytes) else data.encode())
    output = run("init", folder / "c", "--roster", folder / "list", status=status).output
    return output if status else [row[:4] for row in rows_of(folder / "c" / "roster.csv")[1:]]


HEADER = ("№", "Ф.И.О.", "Номер зачётной книжки", "Группа")


@pytest.mark.parametrize(
    ("data", "students"),
    [
        ("id,name\n0429,Ann\n429,Bob\n", [["0429", "Ann", "", ""], ["429", "Bob", "", ""]]),
        (
            "First name,Last name,ID number,Email address,Groups\nAnn,Lee,S1,a@x.edu,A\n"
            "Bob,Ray,,b@x.edu,\n",
            [["S1", "Ann Lee", "a@x.edu", "A"], ["b@x.edu", "Bob Ray", "b@x.edu", ""]],
        ),
        (
            "Имя;Фамилия;Адрес электронной почты;Группы\r\nИван;Иванов;i@x.ru;ИС-21\r\n".encode(
                "cp1251"
            ),
            [["i@x.ru", "Иван Иванов", "i@x.ru", "ИС-21"]],
        ),
        (worksheet((4711, "Ann Lee", "a@x.edu")), [["a@x.edu", "Ann Lee", "a@x.edu", ""]]),
        (worksheet((1, "Ян Ли", "y@x.ru"), russian=True), [["y@x.ru", "Ян Ли", "y@x.ru", ""]]),
        (
            "LastName,FirstName,ID,SIS Login ID,Section,Lab (9)\n    Points Possible,,,,,10.00\n"
            "Lee,Ann,5012,a@x.edu,S1,\nStudent,Test,5999,0a1b,S1,\n",
            [["5012", "Ann Lee", "a@x.edu", "S1"]],
        ),
        (
            workbook(
                [("Группа", "ИС-21"), (), HEADER, (1, "Иванов Иван", 21001, "ИС-21"), ()],
                [HEADER, (1, "Ли  Ян ", "0429", "ИС-22")],
                [("Notes",)],
            ),
            [["21001", "Иванов Иван", "", "ИС-21"], ["0429", "Ли Ян", "", "ИС-22"]],
        ),
        ("Шифр,Фамилия,Имя,Отчество\n7,Ли,Ян,Ильич\n", [["7", "Ли Ян Ильич", "", ""]]),
    ],
)
def test_a_list_becomes_the_roster(tmp_path, data, students):
    assert init(tmp_path, data) == students


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("id,name\nAb1,Ann\n\nab1,Bob\n", "row 2 has the id Ab1, and row 4 has ab1"),
        ("id,name\n7,Ann\n7,Ann\n", "row 2 has the id 7, and row 3 has 7"),
        ("id,name,email\n7,Ann,\n,Bob,b@x.edu\n", "row 3: The student has no id"),
        ("id,name\n7,Ann\nTotal,\n", "row 3: Total has no name"),
        ("id,name\n7,Lee, Ann\n", "row 2: The row has more cells"),
        ("id,name,variant\n7,Ann,11\n", "row 2: The variant is 11"),
        ("id,name\n1.23457E+11,Ann\n", "has rounded the id"),
        ("№,ФИО\n1,Иванов Иван\n", "no column of student ids"),
        ("id,name\n", "lists no students"),
        (worksheet((4711, "Ann Lee", "")), "row 2: The student has no id"),
    ],
)
def test_a_list_in_doubt_is_refused_with_its_row(tmp_path, data, cause):
    assert cause in init(tmp_path, data, status=2)
    assert not (tmp_path / "c").exists()


def test_unsafe_ids_get_folders_inside_the_course_and_are_graded(tmp_path):
    ids = ["../../up", "a/b", "a_b", "CON", "..", "x."]
    term = Term(tmp_path, "id,name\n" + "".join(f"{id},N\n" for id in ids))
    assert set(term.packets) == set(ids)
    assert {path.name for path in tmp_path.iterdir()} == {"course", "inbox", "list.csv"}
    for id, packet in term.packets.items():
        (packet.folder / "answers.yaml").write_bytes(term.sheet(id, code=False))
    assert term.take(term.root / "packets" / LAB) == dict.fromkeys(ids, 100)


def test_our_own_roster_reads_back_as_it_was_written():
    students = [
        Student("0429", "=1+1", "a@x.edu", "-A", 3, "5012"),
        Student("+7", 'O\'Neil, "Zoë"; <b>x</b>'),
    ]
    assert read_roster("roster.csv", roster_csv(students)) == students


@given(st.lists(st.text(min_size=1) | st.text("aC/.~_ ON", min_size=1), unique_by=str.casefold))
def test_ids_that_differ_get_safe_names_that_differ(ids):
    names = [safe_name(id) for id in ids]
    assert len({name.casefold() for name in names}) == len(ids)
    assert names == [portable(name) for name in names]
