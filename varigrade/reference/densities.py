"""Estimates of a density from one sample: two histograms, the polygon, and rectangles."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from varigrade.language import Unsolvable, say
from varigrade.reference.vectors import Array

MOST_PIECES = 500  # that the range may be cut into

_DUST = 1e-9  # of the range: a value this near to an edge is on it, but for binary rounding


@dataclass(frozen=True)
class Histogram:
    edges: Array  # the outer ones included
    counts: Array
    heights: Array

    @property
    def midpoints(self) -> Array:
        midpoints: Array = (self.edges[:-1] + self.edges[1:]) / 2
        return midpoints

    def polygon(self, points: ArrayLike) -> Array:
        """The broken line through the middles of the bars' tops."""
        at, midpoints = np.asarray(points, dtype=float), self.midpoints
        low, high = midpoints[[0, -1]].tolist()
        _check_between(at, low, high)
        values: Array = np.interp(at, midpoints, self.heights)
        return values


@dataclass(frozen=True)
class Rectangles:
    """Rectangular contributions: a rectangle `d` wide on each value, and one on the whole range.

    All have the same area. One that overhangs the range is cut there, and raised.
    """

    x: Array  # sorted
    d: float

    def counts(self, points: ArrayLike) -> Array:
        """How many rectangles cover each point, besides the wide one."""
        first, last = self._covering(points)
        counts: Array = last - first
        return counts

    def __call__(self, points: ArrayLike) -> Array:
        x, low, high = self.x, float(self.x[0]), float(self.x[-1])
        _check_between(np.asarray(points), low, high)
        widths = np.minimum(x + self.d / 2, high) - np.maximum(x - self.d / 2, low)
        stacked = np.concatenate([[0], np.cumsum(1 / widths)])
        first, last = self._covering(points)
        density: Array = (1 / (high - low) + stacked[last] - stacked[first]) / (len(x) + 1)
        return density

    def _covering(self, points: ArrayLike) -> tuple[Array, Array]:
        at = np.asarray(points, dtype=float)
        reach = self.d / 2 + _DUST * (self.x[-1] - self.x[0])
        return self.x.searchsorted(at - reach), self.x.searchsorted(at + reach, "right")


def piece_of_range(x: ArrayLike, pieces: int) -> float:
    """The length of each of so many equal pieces of the sample's range."""
    _check_pieces(pieces)
    span = float(np.ptp(x))
    if not 0 < span < math.inf:
        raise Unsolvable(say("A density needs at least two different values, in a finite range."))
    return span / pieces


def equal_intervals(x: ArrayLike, bins: int, width: float | None = None) -> Histogram:
    """Each interval holds its left edge. The last also holds whatever lies beyond it."""
    sample = np.asarray(x, dtype=float)
    piece = piece_of_range(sample, bins)
    width = piece if width is None else width
    edges = sample.min() + width * np.arange(bins + 1)
    places = edges[1:-1].searchsorted(sample + _DUST * bins * piece)
    counts = np.bincount(places, minlength=bins)
    return Histogram(edges, counts, counts / (len(sample) * width))


def equally_filled(x: ArrayLike, parts: int, inner: ArrayLike | None = None) -> Histogram:
    """Intervals whose counts differ by at most one, with edges midway between neighbours."""
    _check_pieces(parts)
    ordered = np.sort(np.asarray(x, dtype=float))
    if parts > len(ordered):
        raise Unsolvable(say("There are too few values to fill {parts} intervals.", parts=parts))
    cuts = np.arange(parts + 1) * len(ordered) // parts
    if inner is None:
        inner = (ordered[cuts[1:-1] - 1] + ordered[cuts[1:-1]]) / 2
    edges = np.concatenate([ordered[:1], inner, ordered[-1:]])
    counts, lengths = cuts[1:] - cuts[:-1], edges[1:] - edges[:-1]
    if not lengths.all():
        raise Unsolvable(say("So many values are equal that an interval would have no length."))
    return Histogram(edges, counts, counts / (len(ordered) * lengths))


def _check_pieces(pieces: int) -> None:
    if not 2 <= pieces <= MOST_PIECES:
        raise Unsolvable(
            say(
                "The range can be cut into 2 to {most} pieces, not {pieces}.",
                most=MOST_PIECES,
                pieces=pieces,
            )
        )


def _check_between(points: Array, low: float, high: float) -> None:
    dust = _DUST * (high - low)
    if points.min() < low - dust or points.max() > high + dust:
        raise Unsolvable(say("The points must lie between {low} and {high}.", low=low, high=high))
