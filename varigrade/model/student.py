"""A row of the roster."""

from msgspec import Struct


class Student(Struct, frozen=True):
    id: str
    name: str
    email: str = ""
    group: str = ""
    variant: int | None = None  # if the roster chooses it
    canvas_id: str = ""  # the user id in Canvas's gradebook and file names
