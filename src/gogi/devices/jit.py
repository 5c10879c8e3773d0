"""Just-in-time compilation of inner loops with numba."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

FLOATS_PER_CACHE_LINE = 16  # the stride for `prefetch`
# Excludes the flags that assume finite values, because callers detect divergence by NaN or infinity.
_OPTIONS = {"fastmath": {"reassoc", "contract", "arcp", "nsz", "afn"}, "error_model": "numpy"}


def compile_kernel[Kernel: Callable[..., Any]](kernel: Kernel) -> Kernel:
    """Return `kernel` compiled and cached on disk. It releases the GIL, so threads run it in parallel."""
    return cast(Kernel, numba.njit(kernel, nogil=True, cache=True, **_OPTIONS))


def compile_inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Return `function` compiled into each kernel that calls it, so that a loop around the call is vectorized."""
    return cast(Function, numba.njit(function, forceinline=True, **_OPTIONS))


def _define_prefetch(typing_context: Any, vector: Any, index: Any) -> Any:
    """Define `prefetch(vector, index)`, which prefetches an element of a contiguous `vector` for writing."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.gep(context.make_array(vector)(context, builder, arguments[0]).data, [arguments[1]])
        byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        function_type = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=function_type)
        builder.call(function, [builder.bitcast(address, byte_pointer), int32(1), int32(3), int32(1)])

    return numba.void(vector, index), generate_code


prefetch = intrinsic(_define_prefetch)
