"""A course's logo, as its pages hold it."""

import base64
from pathlib import Path
from xml.etree import ElementTree

from varigrade.language import Problem, say

LARGEST_LOGO = 200  # KB; every page of every student holds a copy

_SIGNATURES = {b"\x89PNG\r\n\x1a\n": "png", b"\xff\xd8\xff": "jpeg"}


def logo_path(root: Path, name: str) -> Path:
    return root / name.replace("\\", "/")


def embedded_logo(root: Path, name: str) -> str:
    """The picture as a `data:` address."""
    path = logo_path(root, name)
    if not (path.is_file() and path.resolve().is_relative_to(root.resolve())):
        what = say("The course's folder has no file {name}. Put the logo there.", name=name)
        raise Problem(what)
    if path.stat().st_size > LARGEST_LOGO * 1024:
        what = say(
            "{name} is larger than {size} KB, and every page would carry it. Save a smaller copy: "
            "300 pixels high is enough.",
            name=name,
            size=LARGEST_LOGO,
        )
        raise Problem(what)
    data = path.read_bytes()
    if not (kind := _picture_kind(data)):
        what = say("{name} is not a PNG, JPEG or SVG picture. Save it as one of those.", name=name)
        raise Problem(what)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _picture_kind(data: bytes) -> str | None:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            return kind
    try:
        tag = ElementTree.fromstring(data).tag
    except (ElementTree.ParseError, LookupError, ValueError):
        return None
    return "svg+xml" if tag == "{http://www.w3.org/2000/svg}svg" else None
