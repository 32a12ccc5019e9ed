"""FANN in double precision, through ctypes. Its loop over the rows runs inside the library."""

import ctypes
import ctypes.util

import numpy as np

LINEAR, SIGMOID, SIGMOID_SYMMETRIC = 0, 3, 5
INCREMENTAL = 0
POINTER = ctypes.c_void_p


def trainer(sizes, x, t, rate, momentum):
    """A function that trains tanh layers under a sigmoid output for some epochs."""
    fann = ctypes.CDLL(ctypes.util.find_library("doublefann"))
    fann.fann_create_standard_array.restype = fann.fann_create_train.restype = POINTER
    fann.fann_train_epoch.restype = ctypes.c_float
    layers = (ctypes.c_uint * len(sizes))(*sizes)
    net = POINTER(fann.fann_create_standard_array(len(sizes), layers))
    fann.fann_set_training_algorithm(net, INCREMENTAL)
    fann.fann_set_train_error_function(net, LINEAR)
    fann.fann_set_activation_function_hidden(net, SIGMOID_SYMMETRIC)
    fann.fann_set_activation_function_output(net, SIGMOID)
    fann.fann_set_activation_steepness_hidden(net, ctypes.c_double(1.0))
    fann.fann_set_activation_steepness_output(net, ctypes.c_double(0.5))
    fann.fann_set_learning_rate(net, ctypes.c_float(rate))
    fann.fann_set_learning_momentum(net, ctypes.c_float(momentum))

    class Rows(ctypes.Structure):
        _fields_ = (
            ("errno", ctypes.c_int),
            ("log", POINTER),
            ("message", POINTER),
            ("counts", ctypes.c_uint * 3),
            ("inputs", ctypes.POINTER(POINTER)),
            ("targets", ctypes.POINTER(POINTER)),
        )

    data = POINTER(fann.fann_create_train(len(x), sizes[0], sizes[-1]))
    rows = ctypes.cast(data, ctypes.POINTER(Rows)).contents
    assert list(rows.counts) == [len(x), sizes[0], sizes[-1]]
    for table, values in (rows.inputs, x), (rows.targets, t):
        block = np.ascontiguousarray(values)
        ctypes.memmove(table[0], block.ctypes.data, block.nbytes)

    def train(epochs):
        for _ in range(epochs):
            fann.fann_train_epoch(net, data)

    return train
