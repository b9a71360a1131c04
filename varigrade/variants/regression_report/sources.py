"""The ten datasets of the UCI Machine Learning Repository, and simulated stand-ins for them."""

from __future__ import annotations  # spares a check the import of numpy.random

from dataclasses import replace

import numpy as np

from varigrade.model import Array, Dataset

_SITE = "https://archive.ics.uci.edu"


def _uci(
    name: str,
    file: str,
    places: tuple[str, str],
    sha256: str,
    x: tuple[str, str],
    y: tuple[str, str],
    authors: str,
    doi: str = "",
) -> Dataset:
    """`places` are the current zip and the legacy folder; a column is its header and its label."""
    current, legacy = places
    addresses = [f"{_SITE}/static/public/{current}.zip"] if current else []
    addresses.append(f"{_SITE}/ml/machine-learning-databases/{legacy}/{file}")
    credit = f"{authors}. {name}. UCI Machine Learning Repository."
    credit += f" doi:10.24432/{doi}. CC BY 4.0." if doi else ""
    columns, labels = {"x": x[0], "y": y[0]}, {"x": x[1], "y": y[1]}
    return Dataset(name, file, sha256, addresses, columns, labels, credit)


DATASETS = {
    1: _uci(
        "Abalone",
        "abalone.data",
        ("1/abalone", "abalone"),
        "de37cdcdcaaa50c309d514f248f7c2302a5f1f88c168905eba23fe2fbc78449f",
        ("x1", "shell length, mm / 200"),
        ("x4", "whole weight, g / 200"),
        "Nash, Sellers, Talbot, Cawthorn, Ford (1994)",
        "C55C7W",
    ),
    2: _uci(
        "Auto MPG",
        "auto-mpg.data",
        ("9/auto+mpg", "auto-mpg"),
        "48b830e11feee5572525f8f1691ddb9d38d3d7b7063edcd8fca672c2a5e17d8d",
        ("x5", "car weight"),
        ("x1", "miles per gallon"),
        "Quinlan (1993)",
        "C5859H",
    ),
    3: _uci(
        "Housing",
        "housing.data",
        ("", "housing"),
        "baadf72995725d76efe787b664e1f083388c79ba21ef9a7990d87f774184735a",
        ("x6", "rooms per dwelling"),
        ("x14", "median home value, $1000"),
        "Harrison, Rubinfeld (1978), StatLib",
    ),
    4: _uci(
        "Computer Hardware",
        "machine.data",
        ("29/computer+hardware", "cpu-performance"),
        "c95f0e52fb8381a14a24aa7e9f4b50f72a08639ecfd8cc619ab779919dbd448b",
        ("x3", "largest main memory, KB"),
        ("x7", "relative performance"),
        "Ein-Dor, Feldmesser (1987)",
        "C5830D",
    ),
    5: _uci(
        "Forest Fires",
        "forestfires.csv",
        ("162/forest+fires", "forest-fires"),
        "0d6586a1fa52f55bef48578aef14eb97273f1e9330e1a53423df497a77065253",
        ("DMC", "duff moisture code"),
        ("DC", "drought code"),
        "Cortez, Morais (2007)",
        "C5D88D",
    ),
    6: _uci(
        "Concrete Compressive Strength",
        "Concrete_Data.xls",
        ("165/concrete+compressive+strength", "concrete/compressive"),
        "710076c66b9ca3f8050e7942f3dcbdbe04013534daeb0077ffd3079a52d8e0c4",
        ("Cement (component 1)(kg in a m^3 mixture)", "cement, kg/m³"),
        ("Concrete compressive strength(MPa, megapascals)", "compressive strength, MPa"),
        "Yeh (1998)",
        "C5PK67",
    ),
    7: replace(
        _uci(
            "Residential Building",
            "Residential-Building-Data-Set.xlsx",
            ("437/residential+building+data+set", "00437"),
            "dea63e9cf6514a84d7ed02e75d6885ec58e98b16a392d9c6885a1c08de7aaea7",
            ("V-8", "starting price per m², 10,000 rials"),
            ("V-9", "sale price, 10,000 rials"),
            "Rafiei (2015)",
            "C5S896",
        ),
        hashed="numbers",
    ),
    8: _uci(
        "Yacht Hydrodynamics",
        "yacht_hydrodynamics.data",
        ("243/yacht+hydrodynamics", "00243"),
        "00dfecc0fc01ddd4c90b558a3ac11b246df8ebcfea130724223475a9a67f0ea1",
        ("x6", "Froude number"),
        ("x7", "residuary resistance"),
        "Gerritsma, Onnink, Versluis (1981)",
        "C5XG7R",
    ),
    9: _uci(
        "Concrete Slump Test",
        "slump_test.data",
        ("182/concrete+slump+test", "concrete/slump"),
        "78cea9fbb28ad8fc17f389e216e724dc04642c6c363143e67f6bcb97e74525ee",
        ("Water", "water, kg/m³"),
        ("FLOW(cm)", "flow, cm"),
        "Yeh (2007)",
        "C5FG7D",
    ),
    10: _uci(
        "Airfoil Self-Noise",
        "airfoil_self_noise.dat",
        ("291/airfoil+self+noise", "00291"),
        "74c75fd71783f1e6b71f8a622b993dc592897a97cd689c5090a07147a1b097b3",
        ("x1", "frequency, Hz"),
        ("x6", "sound pressure level, dB"),
        "Brooks, Pope, Marcolini (1989)",
        "C5VW2C",
    ),
}

# The range of x; the mean of y at its start, middle and end; the relative scatter about that.
_SHAPES = {
    1: ((1, 8), (2, 9, 32), 0.25),
    2: ((15, 50), (36, 21, 13), 0.18),
    3: ((4, 9), (11, 22, 44), 0.3),
    4: ((2, 64), (20, 110, 480), 0.45),
    5: ((5, 290), (150, 560, 640), 0.3),
    6: ((100, 540), (20, 38, 55), 0.35),
    7: ((5, 60), (9, 50, 92), 0.25),
    8: ((12, 45), (1, 6, 45), 0.35),
    9: ((160, 240), (30, 55, 62), 0.27),
    10: ((2, 80), (60, 44, 38), 0.3),
}


def synthetic(rng: np.random.Generator, variant: int) -> dict[str, Array]:
    (low, high), means, scatter = _SHAPES[variant]
    position = rng.beta(1.5, 1.5, 600)
    trend = np.polyval(np.polyfit([0, 0.5, 1], np.log(means), 2), position)
    y = np.exp(trend + rng.normal(0, scatter, len(trend)))
    return {"x": (low + (high - low) * position).round(2), "y": y.round(2)}
