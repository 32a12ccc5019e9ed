"""exp and tanh for all lanes at once, to within a few units in the last place.

With x = k·ln 2 + r and |r| ≤ ½ ln 2, exp(x) = 2^k · (1 + p), where p is the Taylor series of
exp(r) − 1. Keeping the 1 apart keeps tanh accurate near 0.
"""

import math
from typing import Any

from bpgui.engine.lanes import DOUBLES, INTEGERS, LANES, call, lanes_type, primitive

_LN2_HIGH = 0.6931471805599453
_LN2_LOW = 2.3190468138462996e-17
_ROUNDER = 1.5 * 2**52 + 1023  # adding it rounds to a whole k and leaves 2^k's exponent bits
_TERMS = [1 / math.factorial(power) for power in range(2, 14)]
_LOWEST, _HIGHEST = -709.0, 710.0  # here 2^k becomes exactly 0 and infinity


def _constant(value: float) -> Any:
    return DOUBLES([value] * LANES)


def _fma(builder: Any, *operands: Any) -> Any:
    return call(builder, "llvm.fma", *(_constant(x) if type(x) is float else x for x in operands))


def _clamp(builder: Any, x: Any, low: float, high: float) -> Any:
    """Unlike min and max, this lets NaN through."""
    for comparison, bound in ("<", _constant(low)), (">", _constant(high)):
        x = builder.select(builder.fcmp_ordered(comparison, x, bound), bound, x)
    return x


def _split(builder: Any, x: Any) -> tuple[Any, Any]:
    """2^k and p."""
    rounded = _fma(builder, x, 1 / _LN2_HIGH, _ROUNDER)
    k = builder.fsub(rounded, _constant(_ROUNDER))
    r = _fma(builder, k, -_LN2_LOW, _fma(builder, k, -_LN2_HIGH, x))
    # Estrin's scheme: pairs of terms are independent, so the processor works on them together.
    terms: list[Any] = _TERMS
    power = r
    while len(terms) > 1:
        pairs = [_fma(builder, b, power, a) for a, b in zip(terms[::2], terms[1::2], strict=False)]
        terms = pairs + terms[2 * len(pairs) :]
        power = builder.fmul(power, power)
    exponent = builder.shl(builder.bitcast(rounded, INTEGERS), INTEGERS([52] * LANES))
    return builder.bitcast(exponent, DOUBLES), _fma(builder, terms[0], builder.fmul(r, r), r)


@primitive(lanes_type, lanes_type)
def exp(builder: Any, x: Any) -> Any:
    scale, p = _split(builder, _clamp(builder, x, _LOWEST, _HIGHEST))
    return builder.fmul(scale, builder.fadd(p, _constant(1.0)))


@primitive(lanes_type, lanes_type)
def tanh(builder: Any, x: Any) -> Any:
    scale, p = _split(builder, _clamp(builder, builder.fadd(x, x), -40.0, 40.0))
    above = _fma(builder, scale, p, builder.fsub(scale, _constant(1.0)))
    below = _fma(builder, scale, p, builder.fadd(scale, _constant(1.0)))
    return builder.fdiv(above, below)
