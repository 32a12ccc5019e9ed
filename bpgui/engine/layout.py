"""What the kernel is handed: where each layer's numbers lie, and the settings of a run."""

from typing import NamedTuple

import numpy as np

from bpgui.engine.grids import Grid, grid_at
from bpgui.engine.lanes import compiled


class Layer(NamedTuple):
    sources: int
    nodes: int
    activation: int
    # One row for each row of the batch:
    incoming: Grid  # the `a` of the layer before, then a constant 1 that feeds the biases
    z: Grid
    a: Grid
    slope: Grid  # f′(z)
    blame: Grid  # Σ δ·w over the next layer; in the output layer, the targets
    delta: Grid
    # One row for each source, then one for the biases:
    w: Grid
    v: Grid  # the update rule's memory of earlier steps
    s: Grid  # its memory of squared gradients
    free: Grid  # 0 where a weight is frozen, else 1
    g: Grid
    penalised: Grid  # g after regularisation
    change: Grid
    mean_step: Grid  # `clipped` only: the mean of |v| before clipping, for weights and for biases


ROW_GRIDS = ("z", "a", "slope", "blame", "delta")
WEIGHT_GRIDS = ("w", "v", "s", "free", "g", "penalised", "change")

# Grids are given by their addresses in a workspace, which owns the memory.
LAYER_RECORD = np.dtype(
    [(name, np.int64) for name in (*Layer._fields, "incoming_step", "row_step", "weight_step")]
)


@compiled
def layer_at(layers: np.ndarray, index: int) -> Layer:
    at = layers[index]
    return Layer(
        at.sources,
        at.nodes,
        at.activation,
        grid_at(at.incoming, at.incoming_step),
        grid_at(at.z, at.row_step),
        grid_at(at.a, at.row_step),
        grid_at(at.slope, at.row_step),
        grid_at(at.blame, at.row_step),
        grid_at(at.delta, at.row_step),
        grid_at(at.w, at.weight_step),
        grid_at(at.v, at.weight_step),
        grid_at(at.s, at.weight_step),
        grid_at(at.free, at.weight_step),
        grid_at(at.g, at.weight_step),
        grid_at(at.penalised, at.weight_step),
        grid_at(at.change, at.weight_step),
        grid_at(at.mean_step, 0),
    )


class Rule(NamedTuple):
    optimizer: int
    rate: float
    momentum: float
    l1: float
    l2: float
    any_frozen: bool


RUN_RECORD = np.dtype(
    [(name, np.float64) for name in ("rate", "momentum", "l1", "l2", "stop_loss")]
    + [
        (name, np.int64)
        for name in (
            *("optimizer", "loss", "any_frozen", "batch_size", "capacity", "training_rows"),
            *("shuffle", "seed", "ordered_epoch", "sample_bits", "dense_from", "samples"),
            *("updates", "epoch", "row", "rule_updates"),
        )
    ]
)
