"""Functions that kernels can call. Each stays a plain Python function too."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeAlias, TypeVar

from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from cardenvs.compiler import linker
from cardenvs.compiler.digest import EMITTERS, digest_of

Function = TypeVar("Function", bound=Callable[..., Any])
# (context, builder, signature, arguments) -> an LLVM value, as in all of numba's lowering.
Emitter: TypeAlias = Callable[[Any, Any, Any, Any], Any]

# By the name of numba's typing context. The GPU's is added when it is first used.
TRANSLATORS: dict[str, Callable[[Any, tuple[Any, ...], bool], Any]] = {"Context": linker.translate}


def jitable(function: Function) -> Function:
    """Let compiled code call a function. It is a decorator for kernels and all their helpers.

    The function is compiled with its callers, and always inlined. It may use what numba can
    compile, but must allocate nothing and raise nothing. Its integers are 64 bits wide, and its
    indices are not checked.

    Args:
        function: The function.

    Returns:
        The same function, which Python can still call.
    """
    return bound(function, lambda *_: function)


def is_jitable(function: Callable[..., Any]) -> bool:
    return function in EMITTERS


def seldom(function: Function) -> Function:
    """Let compiled code call a long function that runs rarely, without forcing it inline.

    In all else this decorator is like `jitable`. It keeps the code of the common path short.

    Args:
        function: The function.

    Returns:
        The same function, which Python can still call.
    """
    return bound(function, lambda *_: function, inline=False)


def bound(name: Function, choose: Callable[..., Any], inline: bool = True) -> Function:
    """Make a kernel's call of `name` run the function that `choose` picks by argument types."""

    def signature(typing_context: Any, *arguments: Any) -> Any:
        result = _translated(type(typing_context).__name__, choose(*arguments), arguments, inline)
        return result.signature

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        target = type(context.typing_context).__name__
        result = _translated(target, choose(*called.args), called.args, inline)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, called, values)

    return builtin(name, signature, emit)


def builtin(name: Function, signature: Callable[..., Any], emit: Emitter) -> Function:
    """Make a kernel's call of `name` emit LLVM code. All integers arrive as int64.

    `signature` gets the typing context and the argument types.
    """

    class Template(AbstractTemplate):
        key = name

        def generic(self, arguments: Any, keywords: Any) -> Any:
            parameters = inspect.signature(name)
            given = parameters.bind(*arguments, **keywords).args
            found = signature(self.context, *map(_widened, given))
            return found.replace(pysig=parameters) if keywords else found

    EMITTERS[name] = emit
    infer_global(name, types.Function(Template))
    lower_builtin(name, types.VarArg(types.Any))(emit)
    return name


def _widened(argument: Any) -> Any:
    return types.int64 if isinstance(argument, types.Integer) else types.unliteral(argument)


@cache
def _translated(target: str, function: Any, arguments: tuple[Any, ...], inline: bool) -> Any:
    _TRANSLATED.append(function)
    return TRANSLATORS[target](function, arguments, inline)


_TRANSLATED: list[Any] = []
_DIGESTS = {digest_of()}  # of those, when a driver was last compiled


@contextmanager
def fresh_translations() -> Iterator[None]:
    """Around compiling a driver. A notebook may have changed a constant since the last one."""
    with global_compiler_lock:
        if digest_of(*_TRANSLATED) not in _DIGESTS:
            _translated.cache_clear()
            _TRANSLATED.clear()
        try:
            yield
        finally:
            _DIGESTS.clear()
            _DIGESTS.add(digest_of(*_TRANSLATED))
