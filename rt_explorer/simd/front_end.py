"""Spares Numba's front end the work that kernels do not need. It is most of the compile."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache
from typing import Any

from numba.core import compiler, typing
from numba.core.registry import cpu_target

from rt_explorer.simd.internals import overrides

# They look for closures, `with` blocks and other things that no kernel has.
_UNUSED_PASSES = {
    "FindLiterallyCalls",
    "InlineClosureLikes",
    "InlineInlinables",
    "InlineOverloads",
    "LiteralUnroll",
    "MakeFunctionToJitFunction",
    "WithLifting",
}


@overrides
class KernelCompiler(compiler.Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            each for each in pipeline.passes if each[0].__name__ not in _UNUSED_PASSES
        ]
        return [pipeline]


@overrides
class _RememberingContext(typing.Context):
    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        """For each `+`, Numba would try every kind of addition that it knows."""
        if keywords:
            return super().resolve_function_type(function, arguments, keywords)
        if (key := (function, *arguments)) not in _signatures:
            _signatures[key] = super().resolve_function_type(function, arguments, keywords)
        return _signatures[key]


_signatures: dict[tuple[Any, ...], Any] = {}


@cache
def typing_context() -> Any:
    cpu_target.typing_context.refresh()
    context = copy(cpu_target.typing_context)
    context.__class__ = _RememberingContext
    return context


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Compiling makes millions of objects that stay, so looking through them would waste time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
