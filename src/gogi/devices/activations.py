"""Activation functions for numba kernels. A loop that calls the C library's exp is not vectorized."""

import numpy as np

from gogi.devices.jit import compile_inline

_ONE, _TWO, _LOG2_E, _MAX_EXPONENT = np.array([1, 2, np.log2(np.e), 60], np.float32)


@compile_inline
def compute_sigmoid(value: np.float32) -> np.float32:
    """The absolute error is about 2e-7."""
    exponent = min(max(value * -_LOG2_E, -_MAX_EXPONENT), _MAX_EXPONENT)  # exp(-value) = 2^exponent
    rounded = np.floor(exponent + np.float32(0.5))
    remainder, series = (exponent - rounded) * (_ONE / _LOG2_E), np.float32(1 / 720)
    series = (series * remainder + np.float32(1 / 120)) * remainder + np.float32(1 / 24)  # Taylor series of exp
    series = (series * remainder + np.float32(1 / 6)) * remainder + np.float32(1 / 2)
    series = (series * remainder + _ONE) * remainder + _ONE
    power_of_two = np.int32((np.int32(rounded) + 127) << 23).view(np.float32)
    return np.float32(_ONE / (_ONE + series * power_of_two))


@compile_inline
def compute_tanh(value: np.float32) -> np.float32:
    return np.float32(_TWO * compute_sigmoid(_TWO * value) - _ONE)
