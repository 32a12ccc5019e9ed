"""Teaches numba to treat several neighbouring nodes as one number.

A value of type `Lanes` holds LANES floats, and arithmetic on it is one vector instruction. Nothing
here lets the compiler reorder or fuse operations, so a result never depends on what was inlined.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import njit, types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_cast, models, register_model

Lanes = Any  # exists only in compiled code; the name documents signatures
Emit = Callable[..., Any]

LANES = 8 if binding.get_host_cpu_features().get("avx512f") else 4

DOUBLE, INTEGER = ir.DoubleType(), ir.IntType(64)
DOUBLES, INTEGERS = ir.VectorType(DOUBLE, LANES), ir.VectorType(INTEGER, LANES)
_LANE_NUMBERS = ir.VectorType(ir.IntType(32), LANES)

# Compiled code never allocates, so it can do without numba's costly reference counting.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
Decorator = Callable[[Callable[..., Any]], Any]
compiled: Decorator = njit(no_cpython_wrapper=True, forceinline=True, **OPTIONS)


class LanesType(types.Type):
    def unify(self, context: Any, other: Any) -> Any:
        return self if other == types.float64 else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == types.float64 else None


class MaskType(types.Type):
    """One truth value for each lane."""


def represent(kind: Any, layout: Any) -> None:
    register_model(kind)(lambda manager, type_: models.PrimitiveModel(manager, type_, layout))


lanes_type, mask_type = LanesType("Lanes"), MaskType("Mask")
represent(LanesType, DOUBLES)
represent(MaskType, ir.VectorType(ir.IntType(1), LANES))


def define(function: Any, result: Any, parameters: tuple[Any, ...], emit: Emit) -> None:
    """Gives `function` a meaning in compiled code: the instructions that `emit` builds."""
    signature = result(*parameters)

    def accepts(given: Any, wanted: Any) -> bool:
        return bool(types.unliteral(given) == wanted)

    class Typing(templates.AbstractTemplate):
        key = function

        def generic(self, given: Any, keywords: Any) -> Any:
            fits = len(given) == len(parameters) and all(map(accepts, given, parameters))
            return signature if fits else None

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        value = emit(builder, *values)
        return context.get_dummy_value() if value is None else value

    templates.infer_global(function, types.Function(Typing))
    lower_builtin(function, *parameters)(lower)


def primitive(result: Any, *parameters: Any) -> Decorator:
    """Makes a function for compiled code out of one that emits its instructions."""

    def register(emit: Emit) -> Any:
        define(emit, result, parameters, emit)
        return emit

    return register


def spread(builder: Any, value: Any) -> Any:
    """One value in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    vector = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, INTEGER(0))
    return builder.shuffle_vector(vector, vector, _LANE_NUMBERS(None))


def call(builder: Any, name: str, *vectors: Any) -> Any:
    signature = ir.FunctionType(DOUBLES, [DOUBLES] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, signature, f"{name}.v{LANES}f64")
    return builder.call(function, vectors)


lower_cast(types.float64, lanes_type)(lambda _, builder, __, ___, value: spread(builder, value))


def _define_operator(function: Any, result: Any, method: str, *comparison: str) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, method)(*comparison, spread(builder, left), spread(builder, right))

    for pair in (lanes_type, lanes_type), (lanes_type, types.float64), (types.float64, lanes_type):
        define(function, result, pair, emit)


for _name, _method in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    _define_operator(getattr(operator, _name), lanes_type, _method)
    _define_operator(getattr(operator, "i" + _name), lanes_type, _method)
_define_operator(operator.gt, mask_type, "fcmp_ordered", ">")
_define_operator(operator.lt, mask_type, "fcmp_ordered", "<")
define(operator.neg, lanes_type, (lanes_type,), lambda builder, x: builder.fneg(x))
define(abs, lanes_type, (lanes_type,), lambda builder, x: call(builder, "llvm.fabs", x))
define(math.sqrt, lanes_type, (lanes_type,), lambda builder, x: call(builder, "llvm.sqrt", x))


def _define_lane_by_lane(function: Any) -> None:
    def emit(builder: Any, x: Any) -> Any:
        signature = ir.FunctionType(DOUBLE, [DOUBLE])
        scalar = cgutils.get_or_insert_function(builder.module, signature, function.__name__)
        for lane in map(INTEGER, range(LANES)):
            value = builder.call(scalar, [builder.extract_element(x, lane)])
            x = builder.insert_element(x, value, lane)
        return x

    define(function, lanes_type, (lanes_type,), emit)


for _function in math.sin, math.cos, math.erfc:
    _define_lane_by_lane(_function)


def where(*arguments: Any) -> Any:
    """`where(condition, this, otherwise)`, lane by lane."""
    builder, condition, this, otherwise = arguments
    return builder.select(condition, spread(builder, this), spread(builder, otherwise))


for _this in lanes_type, types.float64:
    for _otherwise in lanes_type, types.float64:
        define(where, lanes_type, (mask_type, _this, _otherwise), where)


@primitive(types.float64, lanes_type, types.int64)
def total(builder: Any, x: Any, used: Any) -> Any:
    """The sum of all lanes. Those past the first `used` must be 0, which saves adding them."""
    running = cgutils.alloca_once_value(builder, x)
    half = LANES // 2
    while half:
        with builder.if_then(builder.icmp_signed(">", used, INTEGER(half))):
            x = builder.load(running)
            partners = _LANE_NUMBERS([lane ^ half for lane in range(LANES)])
            builder.store(builder.fadd(x, builder.shuffle_vector(x, x, partners)), running)
        half //= 2
    return builder.extract_element(builder.load(running), INTEGER(0))
