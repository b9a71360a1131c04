"""Files as one archive."""

import io
import zipfile
from collections.abc import Iterable

from varigrade.course.assignment import Assignment
from varigrade.course.packets import packet_files


def as_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """An archive whose bytes depend on its contents alone."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files:
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def packet_zip(assignment: Assignment, id: str) -> bytes:
    """From the store, so that nothing typed into `packets/` goes out."""
    student, packet = assignment.course.student(id), assignment.issued_packet(id)
    files = packet_files(assignment, student, packet, assignment.key(packet))
    return as_zip((f"{assignment.lab.name}/{name}", data) for name, data in files.items())
