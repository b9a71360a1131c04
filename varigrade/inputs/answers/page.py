"""The text that a piece of HTML shows."""

import html
import re

_MARKUP = re.compile(r"<(/?)([a-zA-Z!?]\w*+)[^<>]*+>|(<|[^<]+)")
_BREAKS = {"p", "div", "br", "li", "tr", "pre", "table", "h1", "h2", "h3", "h4", "h5", "h6"}
_HIDDEN = {"style", "script", "title", "del", "s", "strike"}


def page_text(page: str) -> str:
    """A line for each paragraph or table row, with a tab after each cell."""
    pieces: list[str] = []
    inside: set[str] = set()
    page = re.sub(r"&#\d{9,}", "", page)  # no character has such a number, and `unescape` may fail
    # The standard library's parser takes quadratic time on broken markup.
    for closing, tag, text in _MARKUP.findall(page):
        tag = "td" if tag.lower() == "th" else tag.lower()
        (inside.discard if closing else inside.add)(tag)
        if text and inside.isdisjoint(_HIDDEN):
            pieces.append(html.unescape(re.sub(r"\s+", " ", text) if "tr" in inside else text))
        elif (tag, closing) in (("td", "/"), ("sup", "")):
            pieces.append("\t" if closing else "^")
        elif tag in _BREAKS and "td" in inside:
            pieces.append(" ")
        elif tag in _BREAKS and pieces and (tag == "br" or not pieces[-1].endswith("\n")):
            pieces.append("\n")
    return "".join(pieces).lstrip("\n")
