"""Long work on a lab, shared between this process and workers on the other cores.

A worker only reads and computes. All that is stored or written is done by the command itself,
under its lock, so a kill at any moment leaves what it would leave without workers.
"""

import atexit
import gc
import os
import pickle
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from itertools import islice
from threading import Thread
from typing import TYPE_CHECKING, Self, TypeVar

if TYPE_CHECKING:  # a worker loads this module before it can ignore Ctrl+C, so keep it light
    from varigrade.course.assignment import Assignment

Part = TypeVar("Part")
Done = TypeVar("Done")

PART = 20  # students to a task
STUDENTS_A_WORKER = 600  # for fewer, a worker's start costs about what it saves
MOST_WORKERS = 3  # for a class: more would wait for this process to write their results

_AHEAD = 16  # results held back, at most, while an earlier part is not done

_assignment: "Assignment"  # in a worker


class Cores:
    """Use it in a `with`. The workers start at once, so that they are ready when wanted."""

    def __init__(self, assignment: "Assignment", workers: int, queued: int = 2) -> None:
        """So many parts are `queued` for each worker, to keep it busy while this process is."""
        self.assignment, self.workers, self.queued = assignment, workers, queued
        self._pool: Executor | None = None

    @classmethod
    def for_class(cls, assignment: "Assignment") -> Self:
        course = assignment.course
        worthwhile = len(course.roster) // STUDENTS_A_WORKER
        return cls(assignment, min(course.cores - 1, worthwhile, MOST_WORKERS), queued=4)

    def __enter__(self) -> Self:
        if self.workers > 0:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # The course as it was read here: its files may be edited meanwhile.
            opened = pickle.dumps(self.assignment.course), self.assignment.lab.name
            with suppress(OSError, NotImplementedError):  # a system that allows no more processes
                self._pool = ProcessPoolExecutor(
                    self.workers, get_context("spawn"), _start, (*opened, gc.get_threshold())
                )
                for _ in range(self.workers):
                    self._pool.submit(int)
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(
        self, task: Callable[["Assignment", Part], Done], parts: Iterable[Part]
    ) -> Iterator[Done]:
        """The task's result for each part, in order.

        A part that fails in a worker is done again here, so errors are the same with or without.
        """
        waiting: deque[tuple[Part, Future[Done]]] = deque()

        def first() -> Done:
            part, future = waiting.popleft()
            return task(self.assignment, part) if future.exception() else future.result()

        for part in parts:
            queued = sum(not future.done() for _, future in waiting)
            waiting.append((part, self._begin(task, part, queued)))
            while waiting and (waiting[0][1].done() or len(waiting) > _AHEAD + queued):
                yield first()
        while waiting:
            yield first()

    def _begin(
        self, task: Callable[["Assignment", Part], Done], part: Part, queued: int
    ) -> Future[Done]:
        """In a worker or, if they all have enough to do, here and now."""
        if self._pool and queued < self.queued * self.workers:
            with suppress(BrokenExecutor, OSError):
                return self._pool.submit(_run, task, part)
        future: Future[Done] = Future()
        future.set_result(task(self.assignment, part))
        return future


def batched(items: Iterable[Part], size: int) -> Iterator[list[Part]]:
    """As in `itertools` from Python 3.12 on."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _start(course: bytes, lab: str, thresholds: tuple[int, int, int]) -> None:
    global _assignment
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command, which then ends us
    Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(*thresholds)
    atexit.register(gc.freeze)

    from varigrade.course.assignment import Assignment

    _assignment = Assignment(pickle.loads(course), lab)


def _end_with_parent() -> None:
    """A command that is killed cannot end its workers, and they would wait for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(task: Callable[["Assignment", Part], Done], part: Part) -> Done:
    return task(_assignment, part)
