"""Bytes to text, in whatever encoding a person's program chose."""

from varigrade.language import Problem, say

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1250"]


def decode(data: bytes) -> str:
    """Raises `Problem` if the bytes are not text."""
    import chardet

    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, no_match_encoding=None
    )
    if found["encoding"] is None:
        raise Problem(say("The file is damaged, or is neither a workbook nor text."))
    return data.decode(found["encoding"], errors="replace")
