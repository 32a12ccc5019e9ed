"""Turns rows in the user's units into what a network sees, and its outputs back again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from bpgui.arrays import Floats, Ints
from bpgui.data.dataset import Column, Dataset
from bpgui.errors import InputError
from bpgui.numerals import LARGEST

Feature = Literal["x2", "y2", "xy", "sin-x", "sin-y"]
Scale = Literal["standard", "none"]
MOST_CELLS = 200_000_000


class Formula(NamedTuple):
    label: str
    of: Callable[[Floats, Floats], Floats]


FEATURES: dict[Feature, Formula] = {
    "x2": Formula("x²", lambda x, y: x * x),
    "y2": Formula("y²", lambda x, y: y * y),
    "xy": Formula("xy", lambda x, y: x * y),
    "sin-x": Formula("sin x", lambda x, y: np.sin(x)),
    "sin-y": Formula("sin y", lambda x, y: np.sin(y)),
}


class Scaling(NamedTuple):
    """scaled = (value − mean) / sigma"""

    mean: Floats
    sigma: Floats

    @classmethod
    def of(cls, values: Floats, standard: bool) -> "Scaling":
        if not standard:
            return cls(np.zeros(values.shape[1]), np.ones(values.shape[1]))
        # Rounding gives a constant column a tiny σ, so it is recognised by its range.
        constant = values.min(axis=0) == values.max(axis=0)
        mean, sigma = values.mean(axis=0), values.std(axis=0)
        return cls(np.where(constant, values[0], mean), np.where(constant | (sigma == 0), 1, sigma))

    @np.errstate(over="ignore")
    def apply(self, values: Floats) -> Floats:
        return np.ascontiguousarray((values - self.mean) / self.sigma)

    @np.errstate(over="ignore")
    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.sigma + self.mean


@dataclass(frozen=True, eq=False)
class Encoding:
    features: tuple[Feature, ...]
    input_columns: tuple[Column, ...]
    input_names: tuple[str, ...]  # one for each input node
    output_names: tuple[str, ...]
    input_scaling: Scaling
    target_scaling: Scaling
    x: Floats  # the training rows in the table's order, then the test rows
    t: Floats
    source_rows: Ints  # the row of the data set that each of them came from
    training_rows: int

    def expand(self, inputs: Floats) -> Floats:
        """One unscaled value for each input node."""
        return _expand(inputs, self.input_columns, self.features)

    def encode(self, inputs: Floats) -> Floats:
        return self.input_scaling.apply(self.expand(inputs))


def is_plane(data: Dataset) -> bool:
    """Whether the inputs are two numbers, which can be mapped and given features."""
    return [column.categories for column in data.input_columns] == [(), ()]


def input_count(data: Dataset, features: tuple[Feature, ...]) -> int:
    return sum(len(column.categories) or 1 for column in data.input_columns) + len(features)


def output_counts(data: Dataset) -> tuple[int, ...]:
    """The sizes of output layer that suit the targets, the usual one first."""
    if len(data.classes) == 2:
        return 2, 1
    return (len(data.classes) or len(data.target_columns),)


def chosen_classes(outputs: Floats) -> Ints:
    """The class that each row of outputs, or of encoded targets, stands for."""
    chosen = outputs[:, 0] > 0.5 if outputs.shape[1] == 1 else outputs.argmax(axis=1)
    return np.asarray(chosen, np.int64)


def _expand(values: Floats, columns: tuple[Column, ...], features: tuple[Feature, ...]) -> Floats:
    if not features and not any(column.categories for column in columns):
        return values
    parts = [
        values[:, [n]] == np.arange(len(column.categories)) if column.categories else values[:, [n]]
        for n, column in enumerate(columns)
    ]
    with np.errstate(all="ignore"):
        parts += [FEATURES[feature].of(values[:, [0]], values[:, [1]]) for feature in features]
    return np.hstack(parts, dtype=float)


def _held_out(data: Dataset, fraction: float, seed: int) -> Ints:
    """A seeded choice of test rows, with each class in proportion. The first row always trains."""
    count = min(round(fraction * data.rows), data.rows - 1)
    keys = np.random.default_rng([seed, 1]).random(data.rows)
    if count and data.classes:
        labels = data.targets[:, 0].astype(int)
        order = np.lexsort((keys, labels))
        sizes = np.bincount(labels)
        ranks = np.arange(data.rows) - (sizes.cumsum() - sizes)[labels[order]]
        keys[order] = (ranks + 0.5) / sizes[labels[order]]
    keys[0] = np.inf
    return np.argsort(keys, kind="stable")[:count]  # ties must fall alike on every processor


def encode(
    data: Dataset,
    outputs: int,
    features: tuple[Feature, ...],
    scale: Scale,
    test_fraction: float,
    seed: int,
) -> Encoding:
    if data.rows * (input_count(data, features) + outputs) > MOST_CELLS:
        raise InputError(
            f"{data.rows:,} rows of {input_count(data, features):,} inputs are more than the "
            f"{MOST_CELLS:,} values that bpgui holds. Leave out some rows or text columns."
        )
    is_test = np.zeros(data.rows, bool)
    is_test[_held_out(data, test_fraction, seed)] = True
    rows, training = np.argsort(is_test, kind="stable"), int((~is_test).sum())
    x, t = _expand(data.inputs[rows], data.input_columns, features), data.targets[rows]
    if not all(values.min() >= -LARGEST and values.max() <= LARGEST for values in (x, t)):
        raise InputError(f"Inputs, their features and targets must lie within ±{LARGEST:g}.")
    output_names = tuple(column.name for column in data.target_columns)
    if data.classes:
        output_names = data.classes[-outputs:]
        t = t if outputs == 1 else _expand(t, data.target_columns, ())
    input_names = tuple(
        f"{column.name} = {category}" if column.categories else column.name
        for column in data.input_columns
        for category in column.categories or ("",)
    ) + tuple(FEATURES[feature].label for feature in features)
    inputs = Scaling.of(x[:training], scale == "standard")
    targets = Scaling.of(t[:training], scale == "standard" and not data.classes)
    names = input_names, output_names
    scaled = inputs.apply(x), targets.apply(t)
    return Encoding(features, data.input_columns, *names, inputs, targets, *scaled, rows, training)
