"""Writing a file whole or not at all, whenever the program is stopped."""

# ruff: noqa: PTH103, PTH105, PTH108, PTH118, PTH123
# `pathlib` builds new objects at each step, and a class has thousands of files.

import os
from collections.abc import Iterable
from pathlib import Path

Contents = str | bytes | Iterable[bytes]


def write_file(path: Path, data: Contents) -> None:
    """Text is written as UTF-8. Missing folders are made."""
    data = data.encode("utf-8") if isinstance(data, str) else data
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.tmp")
    try:
        _write(draft, data)
    except FileNotFoundError:
        os.makedirs(folder, exist_ok=True)
        _write(draft, data)
    try:
        os.replace(draft, path)
    except OSError:
        os.unlink(draft)
        raise


def _write(path: str, data: bytes | Iterable[bytes]) -> None:
    with open(path, "wb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)
