"""How kernels are joined into one piece of machine code.

Left to itself, Numba would optimize and assemble every kernel alone, and again inside each of its
callers. Here a kernel only becomes LLVM code. All of it is linked and optimized once, at the entry
point. That more than halves the time that compiling takes.
"""

from collections.abc import Iterator
from copy import copy
from functools import cache
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.cpu import CPUContext
from numba.core.datamodel import ArgPacker, models
from numba.core.registry import cpu_target

from rt_explorer.simd.internals import overrides, require

require(JITCodeLibrary, "_finalized")


@overrides
class KernelCode(JITCodeLibrary):
    """LLVM code that is only ever linked into an entry point."""

    def _optimize_functions(self, _: Any) -> None:
        pass

    def finalize(self) -> None:
        self._finalized = True


@overrides
class SubroutineCode(KernelCode):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add("noinline")
        super().add_ir_module(module)


def _callers_first(library: Any) -> list[Any]:
    """In this order, the linker never drops a function before it has seen the call to it."""
    seen = set()

    def callees_first(caller: Any) -> Iterator[Any]:
        for callee in caller._linking_libraries:
            if callee not in seen:
                seen.add(callee)
                if isinstance(callee, KernelCode):
                    yield from callees_first(callee)
                yield callee

    return list(callees_first(library))[::-1]


@overrides
class _EntryCode(JITCodeLibrary):
    def _optimize_functions(self, _: Any) -> None:
        pass

    def finalize(self) -> None:
        self._linking_libraries = _callers_first(self)
        super().finalize()

    def _optimize_final_module(self) -> None:
        # LLVM drops the arguments that a function does not use only if no outsider can call it.
        for function in self._final_module.functions:
            if function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        # Numba would first run more passes, to remove reference counts. We have none.
        manager = self._codegen._module_pass_manager()
        # From Numba 0.62 on, the passes come with their builder. Colab has 0.61.
        passes, *builder = manager if isinstance(manager, tuple) else (manager,)
        passes.run(self._final_module, *builder)


@overrides
class EntryCompiler(compiler.Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _EntryCode(self.state.targetctx.codegen(), "tracer")
        self.state.library.enable_object_caching()
        return super().define_pipelines()


@overrides
class _InliningContext(CPUContext):
    def mangler(self, name: str, argument_types: Any, **tags: Any) -> Any:
        """The number among the tags makes a name unique. The types would make it pages long."""
        return super().mangler(name, (), **tags)

    def get_arg_packer(self, argument_types: Any) -> Any:
        def model_of(kind: Any) -> Any:
            if isinstance(kind, types.BaseNamedTuple):
                return models.PrimitiveModel(None, kind, self.get_value_type(kind))
            return self.data_model_manager.lookup(kind)

        return ArgPacker(SimpleNamespace(lookup=model_of), argument_types)


@cache
def inlining_context() -> Any:
    """Passes a NamedTuple whole. Numba would take it apart for every call, hundreds of fields at a
    time, which pays only where the call is really made."""
    cpu_target.target_context.refresh()
    context = copy(cpu_target.target_context)
    context.__class__ = _InliningContext
    return context
