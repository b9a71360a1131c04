"""What must change in an ods file before calamine reads it: a stray cell is moved nearer."""

import math
import re
from collections.abc import Mapping
from xml.parsers import expat

from varigrade.inputs.cells import MOST_CELLS, WIDEST_GAP, too_many_cells


def prepare(parts: Mapping[str, bytes]) -> tuple[dict[str, bytes], float]:
    """The parts that need a change, and the most bytes that the cells could hold."""
    xml, changed = parts["content.xml"], {}
    spanned, filled = _measure(xml)
    if spanned > MOST_CELLS:
        changed["content.xml"] = re.sub(rb'(?<=-repeated=")\d{3,}', b"%d" % WIDEST_GAP, xml)
        spanned, kept = _measure(changed["content.xml"])
        if spanned > MOST_CELLS or kept != filled:
            raise too_many_cells()
    many_spaces = re.search(rb"text:c\s*=\s*.\d{3}", xml)  # stored as their count
    return changed, math.inf if many_spaces else len(xml) * (filled + 1)


def _measure(xml: bytes) -> tuple[int, int]:
    """How many cells the sheets span, and how many are filled. Malformed XML fails here."""
    areas = [0]
    row = column = width = filled = elements = 0
    repeats = 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, width, filled, elements, repeats
        if (elements := elements + 1) > MOST_CELLS:
            raise too_many_cells()
        if tag == "table:table":
            areas.append(0)
            row = width = 0
        elif tag == "table:table-row":
            repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            row, column = row + repeats, 0
        elif tag.endswith("table-cell"):
            span = abs(int(attributes.get("table:number-columns-repeated", 1)))
            column += span
            if any(name.startswith(("office:", "table:formula")) for name in attributes):
                width, filled = max(width, column), filled + span * repeats
                areas[-1] = row * width

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(xml, True)
    return sum(areas), filled
