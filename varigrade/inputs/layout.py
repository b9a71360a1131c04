"""Where the numbers are in a table: its header, its rows of data and its columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from varigrade.inputs.cells import Grid, GridCell, Table, cell_text, is_filled
from varigrade.inputs.numbers import number
from varigrade.inputs.spelling import fold, tidy
from varigrade.inputs.tables import split
from varigrade.language import Message, Problem, say

_WIDEST = 16_384  # as in Excel
_SAMPLE = 200  # rows that the layout is judged by
# Names of a column of row numbers, and names that are so if the column counts up.
_ROW = {fold(name) for name in ("row", "строка", "", "unnamed: 0", "№", "#", "№ п/п")}
_MAYBE_ROW = {fold(name) for name in ("index", "id", "no", "no.", "obs", "номер")}
_ACCOUNTING = re.compile(r"\(([\d ,.]{1,30})\)|([\d ,.]{1,30})-")  # ways to write a negative
_DIGITS = re.compile(r"\W*\d")  # starts a line of data
# What stands for a missing value, a rule or a unit, and so does not name a column.
_NO_NAME = re.compile(r"(?i)n/?a|nan|null|none|[-?.=_ ]*|#.*[!?]|#n/a|[(\[].*[)\]]")


@dataclass(frozen=True)
class Layout:
    """A table's data. A column's place is its position in a row, counted from 0."""

    table: Table
    rows: Grid  # of data
    row_numbers: list[int]  # of those rows in the file
    names: dict[int, str]  # of the columns, by place
    numeric: list[int]  # the places of the columns of numbers, but for row numbers
    width: int  # of a sound row, where a comma or space may cut a cell in two; else 0
    notes: list[Message]

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.numeric)

    def place(self, name: str) -> int | None:
        exact = (place for place, own in self.names.items() if own == name)
        alike = (place for place, own in self.names.items() if fold(own) == fold(name))
        return next(exact, next(alike, None))

    def has(self, names: Sequence[str]) -> bool:
        return all(self.place(name) is not None for name in names)


def value_of(cell: GridCell) -> float | None:
    """The finite number in a cell, if any."""
    if isinstance(cell, str):
        value = number(cell) if cell else None
        if value is None and (negative := _ACCOUNTING.fullmatch(cell)):
            return number("-" + (negative[1] or negative[2]))
        return value
    return cell if isinstance(cell, float) and math.isfinite(cell) else None


def as_table(text: str, count: int | None) -> Table:
    """A text's cells. Where no semicolon separates them, spaces may."""
    start = split(text[:20_000])
    if start.delimiter not in (",", "\t"):
        return split(text, start.delimiter)
    if start.delimiter == "," and _is_one_column(text[:20_000].splitlines()[:50], count):
        return split(text, "\t")
    by_mark, by_space = _share_of_numbers(start), _share_of_numbers(split(text[:20_000], " "))
    table = split(text, " " if by_space > max(by_mark, 0.9) else start.delimiter)
    if count == 1 and len(filled := [row for row in table.rows if any(row)]) == 1:
        return Table([[cell] for cell in filled[0]])  # a sample, written along one line
    return table


def _is_one_column(lines: list[str], count: int | None) -> bool:
    """Whether lines such as `1,5` or `1 234` are one number each, rather than two."""
    data = [line.strip() for line in lines if _DIGITS.match(line)]
    header = [*filter(str.strip, takewhile(lambda line: not _DIGITS.match(line), lines))][-1:]
    if not data or None in map(number, data):
        return False
    if not header:
        return " " not in "".join(data) and (count == 1 or not all("," in line for line in data))
    numbered = all(line.startswith(f"{at} ") for at, line in enumerate(data, start=1))
    spaced = " " in header[0].strip() and " " in "".join(data)
    return "," not in header[0] and not numbered and not spaced


def _share_of_numbers(table: Table) -> float:
    """Among the cells that hold a digit, in the later rows."""
    rows = [row for row in table.rows if any(row)][:_SAMPLE]
    cells = [cell for row in rows[len(rows) // 2 :] for cell in row if re.search(r"\d", str(cell))]
    return sum(value_of(cell) is not None for cell in cells) / (len(cells) or 1)


def find_layout(table: Table, wanted: Sequence[str] | None, count: int | None) -> Layout | None:
    """The table's layout, or None if it has no column of numbers."""
    row_numbers = [at + 1 for at, row in enumerate(table.rows) if any(map(is_filled, row))]
    rows = [table.rows[at - 1] for at in row_numbers]
    if max(map(len, rows), default=0) > _WIDEST:
        raise Problem(say("The table has more than {n} columns.", n=_WIDEST))
    sample = [_places_of_numbers(row) for row in rows[:_SAMPLE]]
    tally = Counter(place for places in sample for place in places)
    most = max(tally.values(), default=0)
    numeric = sorted(place for place, times in tally.items() if 2 * times >= most)
    if not numeric:
        return None

    first = _first_full_row(sample, set(numeric))
    full_width = len(_trimmed(rows[first]))
    counting = _counts_rows(rows[first:], numeric[0])
    above = _header_row(rows[:first], sample, numeric, counting, wanted or ())
    if above is None:
        start, header = next(at for at, places in enumerate(sample) if places), []
    else:
        start, header = above + 1, _headings(rows[above], table.delimiter)

    guessed_index = False
    if above is not None and table.delimiter and counting and len(header) == full_width - 1:
        header.insert(0, "")  # R and pandas print no name over the row numbers
        guessed_index = table.delimiter == ","  # or a decimal comma has split a number
    if len(numeric) > 1 and _is_index(header, numeric, counting, count):
        del tally[numeric.pop(0)]
        guessed_index |= not header
    notes = [say("The first column was taken for row numbers.")] if guessed_index else []

    numeric = [p for p in numeric if p >= len(header) or fold(header[p]) != "row"] or numeric
    names = _names(header, numeric)
    if not wanted:
        last = numeric[:count][-1] if count else max(tally)
        mixed = [names.get(p, "row") for p in sorted(tally.keys() - numeric) if p <= last]
        notes += [
            say("The column {name} was left out: most of it is not numbers.", name=name)
            for name in mixed
            if fold(name) != "row"
        ]
    width = {",": len(header), " ": full_width}.get(table.delimiter or "", 0)
    return Layout(table, rows[start:], row_numbers[start:], names, numeric, width, notes)


def _places_of_numbers(row: list[GridCell]) -> set[int]:
    return {place for place, cell in enumerate(row) if value_of(cell) is not None}


def _headings(row: list[GridCell], delimiter: str | None) -> list[str]:
    """A header's names, without the mark of a comment that programs put before them."""
    names = [tidy(cell_text(cell)) for cell in row]
    if delimiter:
        names[0] = names[0].removeprefix("# ")
    return names[1:] if delimiter == " " and names[0] in ("#", "%") else names


def _trimmed(row: list[GridCell]) -> list[GridCell]:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell != ""), default=0)]


def _first_full_row(sample: list[set[int]], numeric: set[int]) -> int:
    """The first of the fullest rows of numbers, other than a lone number in a title."""
    fullness = [len(places & numeric) for places in sample]
    fullest = [at for at, size in enumerate(fullness) if size == max(fullness)]
    followed = (at for at in fullest if at + 1 == len(sample) or fullness[at + 1])
    return next(followed, fullest[0])


def _counts_rows(rows: Grid, place: int) -> bool:
    """Whether a column starts with whole numbers that count up from 0 or 1."""
    values = [value_of(row[place]) for row in rows[:20] if place < len(row)]
    found = [value for value in values if value is not None]
    return found[:1] in ([0], [1]) and all(value == found[0] + at for at, value in enumerate(found))


def _header_row(
    above: Grid, sample: list[set[int]], numeric: list[int], counting: bool, wanted: Sequence[str]
) -> int | None:
    """The row that has the wanted names, or else names the most columns; the lowest such."""
    ranks = []
    for at, row in enumerate(above):
        texts = {place: cell_text(cell) for place, cell in enumerate(row)}
        named = {place for place in numeric if not _NO_NAME.fullmatch(texts.get(place, ""))}
        asked = {*map(fold, wanted)} & {*map(fold, texts.values())}
        enough = len(named) > 1 or (named and 2 * (1 + counting) > len(numeric))
        if enough and sample[at].isdisjoint(numeric):
            ranks.append((len(asked), len(named), above.index(row)))  # a repeated one: its first
    return max(ranks)[-1] if ranks else None


def _is_index(header: list[str], numeric: list[int], counting: bool, count: int | None) -> bool:
    """Whether the first column of numbers only numbers the rows."""
    if not header:
        return counting and count is not None and len(numeric) > count
    name = fold(header[numeric[0]]) if numeric[0] < len(header) else ""
    return name in _ROW or (counting and name in _MAYBE_ROW)


def _names(header: list[str], numeric: list[int]) -> dict[int, str]:
    """A distinct name for each column that has a heading or holds numbers."""
    given = {place: f"x{at + 1}" for at, place in enumerate(numeric)}
    given |= {place: name for place, name in enumerate(header) if name}
    names: dict[str, int] = {}
    for place, name in sorted(given.items()):
        names[name if name not in names else f"{name}_{place + 1}"] = place
    return {place: name for name, place in names.items()}
