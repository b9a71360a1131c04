"""Private addresses. Whoever has one is that student, or the instructor."""

import secrets
from urllib.parse import urlsplit

from varigrade.course.folder import Course
from varigrade.language import Problem, say
from varigrade.model import Student
from varigrade.reports.workbooks import as_csv

NAME = "links.csv"
STUDENTS, INSTRUCTOR = "s", "i"  # the first part of a path
LOOPBACK = ("127.0.0.1", "localhost", "::1")

_INSTRUCTOR_ID = ""


def new_token() -> str:
    """128 random bits, in characters that no mail program takes for punctuation."""
    return secrets.token_hex(16)


def base_address(text: str) -> str:
    """The address under which people reach the pages, with no slash at its end."""
    try:
        parts = urlsplit(text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
    except ValueError:
        pass
    raise Problem(say("Give --base as a whole address, such as https://example.edu/labs."))


def is_local(base: str) -> bool:
    return urlsplit(base).hostname in LOOPBACK


def student_of(course: Course, token: str) -> Student | None:
    id = course.store.value("SELECT student FROM links WHERE token = ?", token)
    return course.roster.get(id)


def instructor_token(course: Course, first: str) -> str:
    """The stored token. A course that has none yet keeps `first`."""
    sql = "SELECT token FROM links WHERE student = ?"
    if not course.store.value(sql, _INSTRUCTOR_ID):
        course.store.run("INSERT OR IGNORE INTO links VALUES (?, ?)", _INSTRUCTOR_ID, first)
    return str(course.store.value(sql, _INSTRUCTOR_ID))


def addresses(course: Course, base: str) -> dict[str, str]:
    """Everyone's address, by id. Only those who have none get a new one."""
    sql = "SELECT student, token FROM links"
    if lacking := course.roster.keys() - dict(course.store.run(sql)):
        rows = [(id, new_token()) for id in lacking]
        course.store.run_for_each("INSERT OR IGNORE INTO links VALUES (?, ?)", rows)
    tokens = dict(course.store.run(sql))
    return {id: f"{base}/{STUDENTS}/{tokens[id]}" for id in course.roster}


def replace_link(course: Course, id: str = _INSTRUCTOR_ID) -> str:
    """A new token for a student, or else the instructor. The old one stops working at once."""
    course.store.run("INSERT OR REPLACE INTO links VALUES (?, ?)", id, token := new_token())
    return token


def links_csv(course: Course, base: str) -> bytes:
    urls = addresses(course, base)
    rows = ([id, one.name, one.email, urls[id]] for id, one in course.roster.items())
    return as_csv([["id", "name", "email", "url"], *rows])
