"""`course.db`: the one record of what was issued, handed in and marked."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from varigrade.language import newer_format

FORMAT = 1
BATCH = 100  # students to a transaction


class Store:
    """An open SQLite file. A statement outside a `transaction` is committed by itself."""

    def __init__(self, path: Path | str) -> None:
        self.path = path
        self.db = sqlite3.connect(path, isolation_level=None, timeout=60)

    @classmethod
    def open(cls, path: Path) -> "Store":
        store = cls(path)
        if (found := store.value("PRAGMA user_version")) > FORMAT:
            raise newer_format(path, found, FORMAT)
        return store

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the same file."""
        return Store, (self.path,)

    def copy(self) -> "Store":
        """A temporary copy, for trying things out. It has no name, so not even a kill leaves it."""
        copy = Store("")
        self.db.backup(copy.db)
        return copy

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the enclosed changes or none. Keep it short: it holds up other writers."""
        with self.db:
            self.run("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Many reads under one lock. Keep it short, and write nothing meanwhile."""
        with self.db:
            self.run("BEGIN")
            yield

    @contextmanager
    def unflushed(self) -> Iterator[None]:
        """A transaction that does not wait for the disk. Only a power cut can undo it."""
        self.run("PRAGMA synchronous = NORMAL")
        try:
            with self.transaction():
                yield
        finally:
            self.run("PRAGMA synchronous = FULL")

    def run(self, sql: str, *values: object) -> list[Any]:
        return self.db.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def run_for_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run a statement once a row, in one transaction."""
        with self.transaction():
            self.db.executemany(sql, rows)


@contextmanager
def write_ahead(path: Path) -> Iterator[None]:
    """Meanwhile readers and writers do not wait for each other, and a commit is one flush.

    The latest changes are then in a second file, which goes back into the first at the end.
    """
    with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA user_version").fetchall()  # reading keeps the second file open
        yield
        with suppress(sqlite3.OperationalError):  # a command is running: it will tidy up
            db.execute("PRAGMA journal_mode = DELETE")


def new_store(secret: str) -> bytes:
    """The file of a course in which nothing has happened yet."""
    store = Store(":memory:")
    store.db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
    store.run(f"PRAGMA user_version = {FORMAT}")
    store.run("INSERT INTO course VALUES (?)", secret)
    return store.db.serialize()
