"""The activations, losses and update rules: their names, their kernel codes, their constants."""

from enum import IntEnum
from typing import Literal, get_args

Activation = Literal["tanh", "sigmoid", "relu", "leaky-relu", "gelu", "sine", "linear", "softmax"]
Loss = Literal["squared", "squared-diagonal", "cross-entropy"]
Optimizer = Literal["previous-delta", "momentum", "nesterov", "clipped", "adam", "rmsprop"]
Init = Literal["glorot", "he", "uniform", "zero"]

ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
LOSSES: tuple[Loss, ...] = get_args(Loss)
OPTIMIZERS: tuple[Optimizer, ...] = get_args(Optimizer)

# The kernel knows a choice by its place in the lists above.
TANH, SIGMOID, RELU, LEAKY_RELU, GELU, SINE, LINEAR, SOFTMAX = range(len(ACTIVATIONS))
SQUARED, SQUARED_DIAGONAL, CROSS_ENTROPY = range(len(LOSSES))
PREVIOUS_DELTA, MOMENTUM, NESTEROV, CLIPPED, ADAM, RMSPROP = range(len(OPTIMIZERS))

LEAK = 0.01
CLIP = 0.001
ADAM_DECAY = 0.999
RMSPROP_DECAY = 0.99
EPSILON = 1e-8


class Sample(IntEnum):
    """The first columns of a history row. Some outputs follow them, then some weights."""

    EPOCH = 0
    LOSS = 1
    ACCURACY = 2
    TEST_LOSS = 3
    TEST_ACCURACY = 4
    OUTPUTS = 5
