"""Compiling for the CPU: kernel functions are only translated, and each driver is optimised once.

Left to itself, numba optimises every function with all that it calls, and makes machine code of
it, which takes three times as long.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags, compile_extra
from numba.core.registry import cpu_target

# Passes for features that kernels do not use.
_IDLE_PASSES = {"InlineClosureLikes", "NopythonRewrites", "InlineOverloads", "InlineInlinables"}


class _Part(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):
    vectorises = False

    def _optimize_final_module(self) -> None:
        # A driver from the cache must never be linked to another driver's copy of a function.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=self.vectorises)
        passes.run(self._final_module, builder)


class _PartCompiler(Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0].__name__ not in _IDLE_PASSES]
        pipeline.finalize()
        return [pipeline]


class DriverCompiler(Compiler):
    vectorises = False  # a game's loops run over a few seats or cards, where that is only longer

    def define_pipelines(self) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), "driver")
        self.state.library.vectorises = self.vectorises
        self.state.library.enable_object_caching()
        return super().define_pipelines()


class VectorCompiler(DriverCompiler):
    vectorises = True


def translate(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    """Numba's compile result for a kernel function, good only for linking into a driver."""
    flags: Any = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _Part(contexts[1].codegen(), function.__name__)
    return compile_extra(*contexts, function, arguments, None, flags, {}, library, _PartCompiler)
