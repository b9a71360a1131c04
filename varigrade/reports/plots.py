"""Lay a `Figure` out in pixels, for the template `figure.svg`."""

import math
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import numpy as np
from markupsafe import Markup
from msgspec import Struct

from varigrade.model import Array, Figure, Layer, Line, Points

WIDTH, HEIGHT = 384, 264  # inside the frame
MOST_POINTS = 2000  # of one layer; more are thinned, so that the page stays small
MOST_NAMES = 100

INKS = {
    "blue": "#1f66b3",
    "orange": "#d9730d",
    "green": "#2b8a3e",
    "red": "#c92a2a",
    "purple": "#7b4bb7",
    "teal": "#0c8599",
    "grey": "#87909b",
}
LINES = {
    "solid": 'stroke-width="1.8"',
    "dashed": 'stroke-width="1.8" stroke-dasharray="6 5"',
    "thin": 'stroke-width=".8"',
}
AREA = 'stroke-width=".8" stroke-opacity=".6" fill-opacity=".16" fill-rule="evenodd"'
SHAPES = {
    "dot": "h.01",
    "ring": "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "cross": "m-3.5-3.5l7 7m0-7l-7 7",
    "square": "m-3-3h6v6h-6z",
}


class Axis(Struct, frozen=True):
    low: float
    high: float
    start: float  # the pixel of `low`
    length: float

    def pixels(self, values: Any) -> Any:
        return self.start + (values - self.low) * (self.length / (self.high - self.low))

    def ticks(self, chosen: Mapping[float, object] | None) -> list[tuple[float, object]]:
        """Each tick's pixel and value: those chosen, or round numbers."""
        if chosen is None:
            rough = (self.high - self.low) / 7
            power = 10.0 ** math.floor(math.log10(rough))
            step = next(m * power for m in (1, 2, 5, 10) if m * power >= rough)
            steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
            chosen = {i * step: float(f"{i * step:.12g}") for i in steps}
        inside = ((at, value) for at, value in chosen.items() if self.low <= at <= self.high)
        return [(self.pixels(at), value) for at, value in inside]


class Stroke(Struct, frozen=True):
    """One layer, as an SVG path."""

    path: str
    sample: str  # the path of its sign in the legend
    paint: Markup  # its attributes
    label: str


class Plot(Struct, frozen=True):
    grid: str  # a path
    x_ticks: Markup  # these three are `text` elements
    y_ticks: Markup
    names: Markup
    strokes: list[Stroke]
    left: int  # the margin that the ticks need
    width: int = WIDTH
    height: int = HEIGHT


def lay_out(figure: Figure, word: Callable[[Any], str]) -> Plot:
    """`word` writes a tick's value or a point's name."""
    layers = [(layer, _floats(layer.x), _floats(layer.y)) for layer in figure.layers]
    (left, right), (bottom, top) = (
        _span([coordinates[axis] for layer, *coordinates in layers if layer.framed])
        for axis in (0, 1)
    )
    if figure.equal:
        unit = max((right - left) / WIDTH, (top - bottom) / HEIGHT)
        left, right = _around(left, right, unit * WIDTH)
        bottom, top = _around(bottom, top, unit * HEIGHT)
    across, up = Axis(left, right, 0, WIDTH), Axis(bottom, top, HEIGHT, -HEIGHT)
    with np.errstate(all="ignore"):
        placed = [(layer, across.pixels(x), up.pixels(y)) for layer, x, y in layers]
    x_ticks = [(at, HEIGHT, word(value)) for at, value in across.ticks(figure.x_ticks)]
    y_ticks = [(0.0, at, word(value)) for at, value in up.ticks(figure.y_ticks)]
    names = [
        spot
        for layer, x, y in placed
        if isinstance(layer, Points) and 0 < len(layer.names) <= MOST_NAMES
        for spot in zip(x.tolist(), y.tolist(), map(word, layer.names), strict=False)
    ]
    grid = [f"M{x:.1f} 0v{HEIGHT}" for x, _, _ in x_ticks]
    grid += [f"M0 {y:.1f}h{WIDTH}" for _, y, _ in y_ticks]
    strokes = [_stroke(layer, x.clip(-1e6, 1e6), y.clip(-1e6, 1e6)) for layer, x, y in placed]
    margin = 30 + 7 * max((len(text) for _, _, text in y_ticks), default=1)
    return Plot("".join(grid), _texts(x_ticks), _texts(y_ticks), _texts(names), strokes, margin)


def _texts(spots: Iterable[tuple[float, float, str]]) -> Markup:
    texts = (
        f'<text x="{x:.1f}" y="{y:.1f}">{escape(text)}</text>'
        for x, y, text in spots
        if math.isfinite(x + y)
    )
    return Markup("".join(texts))


def _floats(values: object) -> Array:
    return np.asarray(values, dtype=float).ravel()


def _span(arrays: list[Array]) -> tuple[float, float]:
    values = np.concatenate([np.empty(0), *arrays])
    values = values[np.abs(values) < 1e300]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    flat = high - low <= 1e-9 * abs(high) + 1e-300
    return _around(low, high, (abs(high) or 1.0) if flat else 1.12 * (high - low))


def _around(low: float, high: float, width: float) -> tuple[float, float]:
    return (low + high - width) / 2, (low + high + width) / 2


def _stroke(layer: Layer, x: Array, y: Array) -> Stroke:
    if len(x) > MOST_POINTS:
        x, y = _thinned(layer, x, y)
    # NaN leaves a gap, which separates the pieces.
    spots = [
        f"{a:.1f} {b:.1f}" if a == a and b == b else ""
        for a, b in zip(x.tolist(), y.tolist(), strict=True)
    ]
    ink = INKS[layer.color]
    if isinstance(layer, Points):
        shape = SHAPES[layer.shape]
        path, sample = "".join(f"M{spot}{shape}" for spot in spots if spot), f"M9 0{shape}"
        width = 1.8 if layer.shape != "dot" else 7 if len(spots) <= 200 else 3
        paint = f'stroke-width="{width}" fill="none"'
    else:
        pieces = [piece.strip() for piece in " ".join(spot or "|" for spot in spots).split("|")]
        if isinstance(layer, Line):
            end, sample, paint = "", "M0 0h18", f'{LINES[layer.style]} fill="none"'
        else:
            end, sample, paint = "z", "M0-5h18v10h-18z", f'{AREA} fill="{ink}"'
        path = "".join(f"M{piece}{end}" for piece in pieces if piece)
    return Stroke(path, sample, Markup(f'stroke="{ink}" {paint}'), layer.label)


def _thinned(layer: Layer, x: Array, y: Array) -> tuple[Array, Array]:
    if isinstance(layer, Points):  # one for each cell of three pixels, so that strays stay
        keep = np.unique(np.round(x / 3) + 1j * np.round(y / 3), return_index=True)[1]
    else:
        keep = np.linspace(0, len(x) - 1, MOST_POINTS).astype(int)
    return x[keep], y[keep]
