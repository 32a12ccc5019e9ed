"""Rows of inputs and targets in the user's own units and labels."""

from dataclasses import dataclass
from typing import Literal

from bpgui.arrays import Floats

Pattern = Literal["circle", "spiral", "sine", "running-sum"]


@dataclass(frozen=True)
class Column:
    name: str
    categories: tuple[str, ...] = ()  # if there are any, a value is an index into them


@dataclass(frozen=True)
class Recipe:
    """How a generated data set was made, so that it can be made again with other noise."""

    pattern: Pattern
    rows: int
    noise: float = 0.0
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Dataset:
    """The targets are either one column of classes or any number of numeric columns."""

    input_columns: tuple[Column, ...]
    target_columns: tuple[Column, ...]
    inputs: Floats  # rows × input columns, all finite
    targets: Floats  # rows × target columns, all finite
    remarks: tuple[str, ...] = ()  # what was left out of the table or assumed, a sentence each
    recipe: Recipe | None = None

    @property
    def rows(self) -> int:
        return len(self.inputs)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target_columns[0].categories
