"""The decorators that compile the tracer, and with them all of the compiler's options.

There are no fast-math flags: they make pictures differ between processors, and triangles leak.
"""

from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import compiler
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target

import rt_explorer.simd.instructions  # Both teach Numba new operations.
import rt_explorer.simd.references  # noqa: F401
from rt_explorer.simd.caching import TracerCache
from rt_explorer.simd.front_end import KernelCompiler, typing_context
from rt_explorer.simd.internals import require
from rt_explorer.simd.linking import EntryCompiler, KernelCode, SubroutineCode, inlining_context
from rt_explorer.simd.target import COMPILED
from rt_explorer.simd.vectors import Emitter, Typed, define

Function = TypeVar("Function", bound=Callable[..., Any])


def _leave_result_unzeroed(block: ir.Block) -> None:
    """Numba zeroes the room for the result of `block`'s last call, even if that is never made."""
    *_, call = (each for each in block.instructions if isinstance(each, ir.CallInstr))
    room = call.args[:2]
    for each in block, block.function.entry_basic_block:
        each.instructions[:] = [
            step
            for step in each.instructions
            if not (isinstance(step, ir.StoreInstr) and step.operands[1] in room)
        ]


# Every kernel, and whether it is inlined.
_INLINED: dict[Any, bool] = {}


@cache
def _compiled(function: Any, *argument_types: Any) -> Any:
    inline, flags = _INLINED[function], compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.no_rewrites = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    target = inlining_context() if inline else cpu_target.target_context
    code = (KernelCode if inline else SubroutineCode)(target.codegen(), function.__name__)
    try:
        return compiler.compile_extra(
            typing_context(),
            target,
            function,
            argument_types,
            None,
            flags,
            {},
            code,
            KernelCompiler,
        )
    except NumbaError as error:
        # Each caller would wrap one of Numba's own errors in the types of all its arguments.
        raise TypeError(f"cannot compile {function.__name__}: {error}") from None


def result_type(function: Any, *argument_types: Any) -> Any:
    return _compiled(function, *argument_types).signature.return_type


def emit_call(out: Emitter, function: Any, *arguments: Typed) -> Typed:
    result = _compiled(function, *(argument.type for argument in arguments))
    out.context.add_linking_libs([result.library])
    values = [argument.value for argument in arguments]
    block = out.builder.block
    value = result.target_context.call_internal(
        out.builder, result.fndesc, result.signature, values
    )
    if not _INLINED[function]:
        _leave_result_unzeroed(block)
    return Typed(value, result.signature.return_type)


def _register(function: Function, inline: bool) -> Function:
    _INLINED[function] = inline
    typed = define(function, partial(result_type, function))
    typed(lambda out, *arguments: emit_call(out, function, *arguments).value)
    return function


def kernel(function: Function) -> Function:
    """Compiled code may call this function, and gets a copy of it inlined."""
    return _register(function, inline=True)


def subroutine(function: Function) -> Function:
    """A kernel that is too large, or too rarely needed, to be copied into each caller."""
    return _register(function, inline=False)


def entry_point(function: Function) -> Function:
    """Python may call this function. It releases the GIL, allocates nothing, and is cached."""
    if not COMPILED:
        # Lanes that are masked out may divide by zero, and nobody looks at what they get.
        return cast(Function, wraps(function)(np.errstate(all="ignore")(function)))
    options = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(function, pipeline_class=EntryCompiler, **options)
    if function.__module__.startswith("rt_explorer.tracer."):
        require(dispatcher, "_cache")
        dispatcher._cache = TracerCache(function)
    return cast(Function, dispatcher)
