"""What a table is made of, whatever file it came from."""

from typing import Any

from msgspec import Struct

from varigrade.language import Problem, say
from varigrade.model import Unreadable

MOST_CELLS = 2_000_000
WIDEST_GAP = 100  # of empty rows or columns that is kept before a stray cell

GridCell = str | float | Unreadable
Grid = list[list[GridCell]]
"""Rows from the file's first, which may differ in length. An empty cell is `""`."""


class Table(Struct, frozen=True):
    rows: Grid
    title: str = ""  # of a workbook's sheet
    delimiter: str | None = None  # of a text


class Beside(tuple[Any, ...]):
    """An answer's cell and the filled ones next to it: the rest of a list, or side notes."""


class OtherKind(Problem):
    """The file may be sound, but it is not of the kind that is needed."""


def cell_text(cell: GridCell) -> str:
    """A cell as a person sees it: the number 429.0 is `429`."""
    if isinstance(cell, str):
        return cell.strip()
    return "" if isinstance(cell, Unreadable) else f"{cell:.15g}"


def is_filled(cell: GridCell) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def too_many_cells() -> Problem:
    return Problem(
        say(
            "The file holds too much: the limit is {n} million cells. Delete what is not needed, "
            "including any stray cell far from the rest.",
            n=MOST_CELLS // 1_000_000,
        )
    )


def damaged() -> Problem:
    return Problem(say("The file is damaged or incomplete. Open it, and save it again."))
