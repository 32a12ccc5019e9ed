"""Settings and data that have been checked against each other, and the task they make."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from bpgui.arrays import Floats, Ints
from bpgui.data.dataset import Dataset
from bpgui.data.encoding import Encoding, encode, input_count, is_plane, output_counts
from bpgui.engine.network import Network
from bpgui.engine.state import State, Task
from bpgui.errors import InputError
from bpgui.experiment.settings import Settings, written
from bpgui.numerals import LARGEST

MOST_BATCH_VALUES = 50_000_000
_SYMBOLS = {"learning_rate": "η ", "momentum": "μ ", "optimizer": "", "loss": "", "layers": ""}


@dataclass(frozen=True, eq=False)
class Setup:
    settings: Settings
    data: Dataset
    encoding: Encoding

    @classmethod
    def of(cls, settings: Settings, data: Dataset, earlier: "Setup | None" = None) -> "Setup":
        """Encoding a large table takes a while, so it is taken from `earlier` where it can be."""
        settings.check()
        _check_fit(settings, data)
        choices = _encoding_choices(settings)
        if earlier and earlier.data is data and _encoding_choices(earlier.settings) == choices:
            return cls(settings, data, earlier.encoding)
        if not all((abs(values) <= LARGEST).all() for values in (data.inputs, data.targets)):
            raise InputError(f"Inputs and targets must be numbers within ±{LARGEST:g}.")
        return cls(settings, data, encode(data, *choices))  # type: ignore[arg-type]

    @cached_property
    def network(self) -> Network:
        return self.settings.network

    @cached_property
    def frozen(self) -> Ints:
        biases = self.network.bias_indices() if self.settings.freeze_biases else []
        return np.union1d(self.settings.frozen, biases).astype(np.int64)

    @cached_property
    def task(self) -> Task:
        s, rows = self.settings, self.encoding
        return Task(
            self.network,
            rows.x,
            rows.t,
            rows.training_rows,
            s.loss,
            s.optimizer,
            s.learning_rate,
            s.momentum,
            s.l1,
            s.l2,
            self.frozen,
            min(s.batch_size, rows.training_rows),
            s.shuffle,
            s.seed,
        )

    @property
    def has_test_rows(self) -> bool:
        return self.encoding.training_rows < self.data.rows

    def fresh_state(self, weights: Floats) -> State:
        """Epoch 0, with nothing in the update rule's memory."""
        zeros = np.zeros(len(weights))
        primed = self.settings.optimizer == "previous-delta"
        velocity = zeros + self.settings.initial_delta if primed else zeros
        return State(weights, velocity, zeros, zeros)

    def drawn_weights(self) -> Floats:
        return self.network.starting_weights(self.settings.init, self.settings.seed)

    def with_settings(self, **changes: object) -> "Setup":
        return Setup.of(replace(self.settings, **changes), self.data, self)  # type: ignore[arg-type]

    def differences(self, other: "Setup") -> list[str]:
        """This set-up's value of everything in which it differs from `other`."""
        found = []
        for name in (item.name for item in fields(Settings)):
            if (value := getattr(self.settings, name)) != getattr(other.settings, name):
                label = _SYMBOLS.get(name, name.replace("_", " ") + " ")
                found.append(label + (written(name, value) or "none"))
        for name in "inputs", "targets":
            mine, theirs = getattr(self.data, name), getattr(other.data, name)
            if mine is not theirs and not np.array_equal(mine, theirs):
                if mine.size > 4 or len(mine) > 1:
                    return [
                        *found,
                        f"{self.data.rows:,} rows" if len(mine) != len(theirs) else "data",
                    ]
                found.append(f"{name} " + ", ".join(f"{value:g}" for value in mine[0]))
        return found


def _encoding_choices(s: Settings) -> tuple[object, ...]:
    return s.layers[-1], s.features, s.scale, s.test_fraction, s.seed


def _check_fit(settings: Settings, data: Dataset) -> None:
    if settings.features and not is_plane(data):
        raise InputError("Features such as x² need data with exactly two numeric inputs.")
    shape = written("layers", settings.layers)
    if settings.layers[0] != (count := input_count(data, settings.features)):
        raise InputError(
            f"A {shape} network takes {settings.layers[0]} input(s), but the data has {count}."
        )
    if settings.layers[-1] not in (counts := output_counts(data)):
        raise InputError(
            f"A {shape} network has {settings.layers[-1]} output(s), but the data has "
            f"{counts[0]} {'classes' if data.classes else 'target(s)'}."
        )
    if settings.scale == "standard" and data.rows == 1:
        raise InputError("Standard scaling would turn a single row into zeros. Use scale none.")
    if min(settings.batch_size, data.rows) * sum(settings.layers) > MOST_BATCH_VALUES:
        most = MOST_BATCH_VALUES // sum(settings.layers)
        raise InputError(f"A {shape} network can take batches of at most {most:,} rows.")
