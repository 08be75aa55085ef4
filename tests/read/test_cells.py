"""The vectorised splitting and numbering, against plain Python."""

import random

import numpy as np
import pytest

from spaneval.model.block import Origin
from spaneval.read.containers.breaks import Ids
from spaneval.read.containers.cells import Grid, Names, as_floats


def column(values):
    grid = Grid("".join(f"{value}\n" for value in values).encode(), tabs=True)
    return grid.data, grid.columns(np.arange(len(values)), [0])[0]


@pytest.mark.parametrize("tabs", [False, True])
def test_lines_split_as_python_splits_them(tabs):
    rng = random.Random(0)
    lines = ["".join(rng.choices("aé\x01\x0b \t", k=rng.randrange(8))) for _ in range(500)]
    rows = [line.split("\t") if tabs else list(filter(None, line.replace("\t", " ").split(" "))) for line in lines]
    grid = Grid("".join(f"{line}\n" for line in lines).encode(), tabs)
    assert grid.widths.tolist() == list(map(len, rows))
    (second,) = grid.columns(np.flatnonzero(grid.widths > 1), [1])
    assert [grid.raw[start:end].decode() for start, end in zip(*second, strict=True)] == [
        row[1] for row in rows if len(row) > 1
    ]


def test_names_are_told_apart_whatever_their_length_and_number():
    rng = random.Random(0)
    known = ["O", *("B-" + "x" * rng.randrange(30) + "y" * rng.randrange(9) + str(at % 900) for at in range(20_000))]
    names = Names(Origin("f"))
    for size in (1, 10, 5000, 30_000, 10):
        values = rng.choices(known[:size], k=size)
        assert [names.names[number] for number in names.number(*column(values), np.arange(size))] == values


def test_ids_change_where_python_says_so():
    rng = random.Random(0)
    ids, last = Ids(), ""
    for _ in range(50):
        values = rng.choices(["", " ", "1", " 1 ", "12", "sentence-001", "sentence-002", "sentence-002"], k=20)
        expected = []
        for at, value in enumerate(map(str.strip, values)):
            if value not in ("", last):
                expected.append(at)
                last = value
        assert ids.changes(*column(values)).tolist() == expected


def test_scores_are_numbers_or_nan():
    scores = as_floats(*column(["0.5", "0,25", " 1e-3", "", "high", "1" * 40]))
    np.testing.assert_equal(scores, [0.5, 0.25, 0.001, np.nan, np.nan, np.nan])
