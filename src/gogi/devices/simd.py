"""A SIMD vector of float32 as a numba type, with the operators +, - and *.

numba guards an auto-vectorized loop with runtime checks that cost more than the arithmetic of a short loop. These
intrinsics compile to plain vector instructions. Arrays must be C-contiguous with a last axis of length SIMD_WIDTH, and
are indexed by flat row index.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

SIMD_WIDTH = 16
_LLVM_VECTOR = ir.VectorType(ir.FloatType(), SIMD_WIDTH)


class _SimdVectorType(types.Type):  # type: ignore[misc]
    """The numba type of SIMD_WIDTH float32 values."""


_NUMBA_VECTOR = _SimdVectorType("SimdVector")
register_model(_SimdVectorType)(lambda manager, numba_type: models.PrimitiveModel(manager, numba_type, _LLVM_VECTOR))


def _emit_row_pointer(
    context: Any, builder: Any, signature: Any, arguments: Any, vector_type: Any = _LLVM_VECTOR
) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row_index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, vector_type.as_pointer()), [row_index])


def _is_contiguous_array(array: Any, dtype: Any) -> bool:
    return isinstance(array, types.Array) and array.layout == "C" and array.dtype == dtype


def _define_load(typing_context: Any, array: Any, row_index: Any) -> Any:
    def generate_code(context: Any, builder: Any, *call_arguments: Any) -> Any:
        return builder.load(_emit_row_pointer(context, builder, *call_arguments), align=4)

    return (_NUMBA_VECTOR(array, row_index), generate_code) if _is_contiguous_array(array, types.float32) else None


def _define_store(typing_context: Any, array: Any, row_index: Any, value: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _emit_row_pointer(context, builder, signature, arguments), align=4)

    return (
        (types.void(array, row_index, _NUMBA_VECTOR), generate_code)
        if _is_contiguous_array(array, types.float32)
        else None
    )


def _define_accumulate(typing_context: Any, array: Any, row_index: Any, value: Any) -> Any:
    """Add `value` to a row of the float64 `array`, which limits the rounding error of long sums."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        double_vector = ir.VectorType(ir.DoubleType(), SIMD_WIDTH)
        pointer = _emit_row_pointer(context, builder, signature, arguments, double_vector)
        builder.store(
            builder.fadd(builder.load(pointer, align=8), builder.fpext(arguments[2], double_vector)), pointer, align=8
        )

    return (
        (types.void(array, row_index, _NUMBA_VECTOR), generate_code)
        if _is_contiguous_array(array, types.float64)
        else None
    )


def _overload_operator(operation: Any, instruction: str) -> None:
    def define_operation(typing_context: Any, left: Any, right: Any) -> Any:
        def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=("contract",))

        return _NUMBA_VECTOR(_NUMBA_VECTOR, _NUMBA_VECTOR), generate_code

    apply_operation = intrinsic(define_operation)
    overload(operation)(lambda a, b: (lambda a, b: apply_operation(a, b)) if a == b == _NUMBA_VECTOR else None)


load_vector = intrinsic(_define_load)
store_vector = intrinsic(_define_store)
accumulate_float64 = intrinsic(_define_accumulate)
_overload_operator(operator.add, "fadd")
_overload_operator(operator.sub, "fsub")
_overload_operator(operator.mul, "fmul")
