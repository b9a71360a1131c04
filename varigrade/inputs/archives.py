"""Folders and zip archives as a stream of files, within limits and without system junk."""

import copy
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import IO

from varigrade.inputs.file_names import is_junk, split_path
from varigrade.language import Message, say

MAX_ENTRIES = 100_000
MAX_UNPACKED = 4 * 2**30
MAX_DEPTH = 3
MAX_FILE = 100 * 2**20  # a file is held in memory whole
_MAX_DIRECTORY = 200 * MAX_ENTRIES  # bytes of an archive's list of entries

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".tar.gz")
_BROKEN = (
    zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError,
    OverflowError, ValueError,
)  # fmt: skip
_ENCRYPTED, _UTF8 = 0x1, 0x800  # flags of a zip entry
_COUNT, _DIRECTORY_SIZE = 4, 5  # fields of the record that ends a zip


class Fault(StrEnum):
    """Why a file could not be read or unpacked."""

    CLOSED = "closed"
    CROWDED = "crowded"
    DAMAGED = "damaged"
    DEEP = "deep"
    FOREIGN = "foreign"
    HUGE = "huge"
    LARGE = "large"
    LOCKED = "locked"
    SURPLUS = "surplus"

    def about(self, file: str) -> Message:
        return Message(_EXPLANATIONS[self].text, None, {"file": file})


_EXPLANATIONS = {
    Fault.CLOSED: say("{file} cannot be opened. Close it in other programs, or pass a copy."),
    Fault.CROWDED: say("{file} is past the limit of 100,000 entries in an archive. Split it."),
    Fault.DAMAGED: say("{file} is damaged and cannot be unpacked. Download or pack it again."),
    Fault.DEEP: say("{file} is past the limit of archives nested 3 deep. Unpack it first."),
    Fault.FOREIGN: say("{file} is not an ordinary zip archive. Unpack it, or pack it as a zip."),
    Fault.HUGE: say("{file} is past the limit of 4 GB unpacked in an archive. Split it."),
    Fault.LARGE: say(
        "{file} is past the limit of 100 MB a file (20 MB for answers), and was left out."
    ),
    Fault.LOCKED: say("{file} is protected by a password. Pack it again without one."),
    Fault.SURPLUS: say(
        "{file} and any later files are past the limit of 2,000 files or 200 MB in a submission, "
        "and were left out."
    ),
}


class _Refused(Exception):
    """One file or archive cannot be had."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet. In its path, an archive counts as a folder."""

    path: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    depth: int = 0  # the archives around it
    fault: Fault | None = None

    @classmethod
    def on_disk(cls, path: tuple[str, ...], file: Path) -> "Entry":
        size = file.stat().st_size if os.access(file, os.R_OK) else 0
        return cls(path, size, lambda: file.open("rb"))

    def read(self) -> tuple[bytes | None, Fault | None]:
        """The bytes, if they can be had, and what is wrong with the file."""
        try:
            return self._bytes(), self.fault
        except _Refused as refused:
            return None, self.fault or refused.fault

    def _bytes(self) -> bytes:
        if self.size > MAX_FILE:
            raise _Refused(Fault.LARGE)
        with self._opened() as file:
            return file.read(self.size + 1)  # an entry may inflate to more than it declares

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as file:
                yield file
        except PermissionError as error:
            raise _Refused(Fault.CLOSED) from error
        except _BROKEN as error:
            raise _Refused(Fault.DAMAGED) from error


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *_OTHER_ARCHIVES))


def walk(path: tuple[str, ...], place: Path, skip: Container[Path]) -> Iterator[Entry]:
    """The file at `place`, or those under it. Links inside a folder are not followed."""
    if not place.is_dir():
        yield Entry.on_disk(path, place)
        return
    try:
        children = sorted(place.iterdir())
    except OSError:
        yield replace(Entry.on_disk(path, place), fault=Fault.CLOSED)
        return
    for child in children:
        inner = (*path, *split_path(child.name))
        if is_junk([child.name]) or child in skip:
            continue
        if child.is_symlink() or not (child.is_dir() or child.is_file()):
            yield Entry(inner, 0, io.BytesIO, fault=Fault.CLOSED)
        else:
            yield from walk(inner, child, skip)


Whole = Callable[[tuple[str, ...]], bool]


def unpack(entry: Entry, whole: Whole = lambda path: False) -> Iterator[Entry]:
    """The files in an archive, or else the entry itself. Read each before taking the next.

    An archive that is refused comes as one entry with a fault. One whose path `whole` accepts
    stays packed.
    """
    try:
        yield from _Unpacker(whole).files(entry, outermost=True)
    except _Spent as spent:
        yield replace(entry, fault=spent.fault)


class _Spent(Exception):
    """An archive and those inside it are past a limit together."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class _Unpacker:
    """Counts the entries and bytes of an archive and of those inside it."""

    def __init__(self, whole: Whole) -> None:
        self.whole, self.entries, self.size = whole, 0, 0

    def files(self, entry: Entry, outermost: bool = False) -> Iterator[Entry]:
        if entry.fault or not is_archive(entry.path[-1]) or self.whole(entry.path):
            yield entry
            return
        try:
            if entry.depth >= MAX_DEPTH:
                raise _Refused(Fault.DEEP)
            if entry.path[-1].lower().endswith(_OTHER_ARCHIVES):
                raise _Refused(Fault.FOREIGN)
            source = entry
            if entry.depth:  # a zip is read from its end, which is slow inside another zip
                source = replace(entry, open=partial(io.BytesIO, entry._bytes()))
            with source._opened() as file:
                members = self._members(entry, file)
                if outermost:
                    self._check_limits(members)
                for member in members:
                    yield from self.files(member)
        except _Refused as refused:
            yield replace(entry, fault=refused.fault)

    def _check_limits(self, members: list[Entry]) -> None:
        """Go through all the inner archives on a spare count, before anything is used."""
        trial = copy.copy(self)
        for member in members:
            for _ in trial.files(member):
                pass

    def _members(self, entry: Entry, file: IO[bytes]) -> list[Entry]:
        # ZipFile builds every entry before it can be asked how many there are.
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
        if end and (end[_COUNT] > MAX_ENTRIES or end[_DIRECTORY_SIZE] > _MAX_DIRECTORY):
            raise _Refused(Fault.CROWDED)
        archive = zipfile.ZipFile(file)
        infos = archive.infolist()
        self.entries += len(infos)
        if self.entries > MAX_ENTRIES:
            raise _Spent(Fault.CROWDED)
        if (size := sum(info.file_size for info in infos)) > MAX_UNPACKED:
            raise _Refused(Fault.HUGE)
        self.size += size
        if self.size > MAX_UNPACKED:
            raise _Spent(Fault.HUGE)
        members = [
            Entry(entry.path + path, info.file_size, partial(_open, archive, info), entry.depth + 1)
            for info, name in zip(infos, _names(infos), strict=True)
            if not name.endswith(("/", "\\")) and not is_junk(path := split_path(name))
        ]
        return sorted(members, key=likeliest_first)


def likeliest_first(entry: Entry) -> tuple[bool, int, int]:
    """An order in which answers come before bulk, should there be no room for everything."""
    return is_archive(entry.path[-1]), len(entry.path), entry.size


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise _Refused(Fault.LOCKED)
    # With other methods, zipfile inflates a block without any bound.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _Refused(Fault.FOREIGN)
    return archive.open(info)


def _names(infos: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS write names in their own encodings, which zipfile takes for CP437."""
    raw = {
        info: info.filename.encode("cp437", "replace")
        for info in infos
        if not (info.flag_bits & _UTF8 or info.filename.isascii())
    }
    if not raw:
        return [info.filename for info in infos]
    import chardet

    known = ["utf-8", "cp866", "cp852", "cp437"]
    sample = b"\n".join(raw.values())
    found = chardet.detect(sample, include_encodings=known, no_match_encoding="cp437")
    encoding = found["encoding"] or "cp437"
    return [
        raw[info].decode(encoding, "replace") if info in raw else info.filename for info in infos
    ]
