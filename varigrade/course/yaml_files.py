"""YAML that an instructor types, read so that an error can point at its line."""

from pathlib import Path

import yaml

from varigrade.inputs.text import decode
from varigrade.language import at_line, say


def compose(path: Path, text: str | None = None) -> yaml.Node | None:
    """The file's nodes, or those of `text` in its place. Every scalar stays text."""
    try:
        tree: yaml.Node | None = yaml.compose(
            decode(path.read_bytes()) if text is None else text, yaml.BaseLoader
        )
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        what = say(
            "This is not valid YAML. Indent with spaces, put a space after each colon, and put "
            "quotes around a text that holds a colon."
        )
        raise at_line(path, mark.line + 1 if mark else 1, what) from error
    return tree
