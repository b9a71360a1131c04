"""Take the values out of what people paste: labels, brackets, and how programs print them.

The patterns are left for `re` to compile when first used: most answers need none of them.
"""

import re

from varigrade.inputs.numbers import number, thousands, with_exponents
from varigrade.inputs.spelling import tidy

_EQUALS = r"(?<![<>!])[=≈~]++|<-(?= )"
_CAPTION = r"[^\W\d][^<>!;:=,\n]*+:(?:(?<!\d:)|(?!\d))"  # but not c(3:5)
_LABEL = r"(?:[^\W\d][^<>!;\n]*)?"
_ARITHMETIC = r"[\d\s.,+*/^()%-]*"
_CONSTRUCTOR = (
    r"(?<![\w.])(?:(?:np|numpy|pd|torch)\.)?"
    r"(?:array|matrix|tensor|(?:float|u?int)\d*|str_|c|list|set|tuple|Decimal|Series|Index)(?=\()"
)
_TYPE_ARGUMENT = r", ?\s?dtype=[^,()]{1,30}"
_SERIES_END = r"(?m)^(?:(?:Name|Length): .{0,100})?dtype: .*\Z"
_R_LEVELS = r"\bLevels: .*"
_R_PLACE = r"\[,?\d+,?\]"
_R_OUTPUT = r"\[1\]\s[^\[]|\[,1\]"
_COMMON_FACTOR = r"1\.0e([+-]\d\d) ?\*\s"  # MATLAB's, before an array
_BRACKETS = str.maketrans(dict.fromkeys("()[]{}|\t\n", ";") | dict.fromkeys('"`$', " "))
_QUOTE = r"(?<!\d)'|'(?!\d)"  # between digits it splits thousands
_NAME = r"\(?[^\W\d][\w.()^]*"
_WORD = r"[^\W\d_]{3}"


def bullets(lines: list[str]) -> list[str] | None:
    """The items, if the lines are a YAML list."""
    items = [line.strip() for line in lines if line.strip()]
    if not items or not all(item.startswith("- ") for item in items):
        return None
    return [re.sub("^(?:- +)+", "", item) for item in items]


def unwrap(text: str) -> str:
    """The bare values in a text, with `;` wherever something other than a space kept them apart."""
    lines = (re.sub("  +", " ", line).strip() for line in tidy(text).splitlines())
    text = "\n".join(line for line in lines if line)
    text = re.sub(_TYPE_ARGUMENT, "", re.sub(_R_LEVELS, "", text))
    text = _without_names(_without_label(_without_index(text)))
    if re.match(_R_OUTPUT, text):
        text = re.sub(_R_PLACE, " ", text)
    if factor := re.match(_COMMON_FACTOR, text):
        text = " ".join(f"{item}e{factor[1]}" for item in text[factor.end() :].split())
    text = re.sub(_QUOTE, " ", re.sub(_CONSTRUCTOR, "", with_exponents(text))).translate(_BRACKETS)
    parts = (part.strip().rstrip(", ").removeprefix(", ") for part in text.split(";"))
    text = ";".join(" ".join(part.split()) for part in parts if part)
    return text.rstrip(".")  # the end of a sentence, or of 0.333...


def items(bare: str) -> list[str]:
    """The items of an unwrapped list in which every comma and space separates."""
    return re.findall(r"[^;, ]+", bare)


def is_prose(text: str) -> bool:
    """Whether a text has words, apart from any label or function around its values."""
    return bool(re.search(_WORD, text) and re.search(_WORD, unwrap(text[:200])))


def number_lists(bare: str, whole: bool) -> list[list[float]]:
    """The lists that an unwrapped text may spell, likeliest first. They may differ in length."""
    if not re.search(r"^,|\d,\d", bare):  # with no decimal comma elsewhere, ` ,5` is not one
        bare = bare.replace(" ,", ", ")
    fields = re.split(r";|, ", bare)
    words = [word for field in fields for word in _words(field)]
    by_word, by_field = _read(words), _read(fields)
    found = by_field + by_word if ";" in bare else by_word + by_field
    # Commas that could all be decimal marks do not separate measured numbers.
    if whole or not by_word or len(words) == 1:
        pieces = [piece for word in words for piece in word.split(",")]
        if not any(re.match(r"0\d", piece) for piece in pieces):
            found = _read(pieces) + found if whole else found + _read(pieces)
    if not whole and len(words) == 1 and re.fullmatch(r"(?:[+-]?\d++,\d++(?:,|$)){2,}", bare):
        found += _read(re.findall(r"[^,]+,\d+", bare))  # 1,5,2,5 as 1.5 and 2.5
    return found


def _words(field: str) -> list[str]:
    return re.sub(r"^([+-]) ", r"\1", field).replace(" %", "%").split()


def _read(texts: list[str]) -> list[list[float]]:
    """The numbers with commas as decimal marks and, if that differs, as splitting thousands."""
    values = [value for value in map(number, texts) if value is not None]
    if not values or len(values) < len(texts):
        return []
    others = [
        ("," in text and thousands(text)) or value
        for text, value in zip(texts, values, strict=True)
    ]
    return [values] if others == values else [values, others]


def _without_label(text: str) -> str:
    """The last part of `a = 3/8 = 0.375`, but not of `a = 1, b = 2`."""
    if caption := re.match(_CAPTION, text):
        text = text[caption.end() :].strip() or text
    *before, last = re.split(_EQUALS, text)
    if before and re.fullmatch(_LABEL, before[0].strip()):
        before = before[1:]
    computed = all(re.fullmatch(_ARITHMETIC, part) for part in before)
    return last.strip() if computed and last.strip() else text


def _without_index(text: str) -> str:
    """The values of a pandas Series, or of a list with a dash before each line."""
    if end := re.search(_SERIES_END, text):
        rows = [line.split() for line in text[: end.start()].splitlines()]
        return "\n".join(row[-1] for row in rows if len(row) > 1)
    listed = bullets(text.splitlines()) if "\n" in text else None
    return "\n".join(listed) if listed else text


def _without_names(text: str) -> str:
    """The values of an R vector that is printed under a line of names."""
    rows = [line.split() for line in text.splitlines()]
    if len(rows) != 2 or len(rows[0]) != len(rows[1]):
        return text
    named = all(re.fullmatch(_NAME, name) for name in rows[0]) and None not in map(number, rows[1])
    numbered = rows[0] == [str(n + 1) for n in range(len(rows[0]))] and len(rows[0]) > 4
    return " ".join(rows[1]) if named or (numbered and rows[1][0] == "1") else text
