"""Operations that are written in LLVM for kernels, each beside its twin in plain Python."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.cpu import CPUContext

from cardenvs.compiler.jit import Function, builtin
from cardenvs.compiler.views import WORD, address, tagged

INT = ir.IntType(32)
_PLAIN = types.Number, types.Boolean


class Code:
    """An LLVM builder that knows its target."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self._builder = context, builder
        self.is_for_cpu = isinstance(context, CPUContext)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._builder, name)

    def has(self, feature: str) -> bool:
        return self.is_for_cpu and f"+{feature}" in self.context.codegen().magic_tuple()[2]

    def intrinsic(self, name: str, result: Any, *arguments: Any) -> Any:
        form = ir.FunctionType(result, [each.type for each in arguments])
        return self.call(cgutils.get_or_insert_function(self.module, form, name), arguments)

    def shuffled(self, one: Any, other: Any, picks: Iterable[int]) -> Any:
        chosen = list(picks)
        return self.shuffle_vector(one, other, ir.VectorType(INT, len(chosen))(chosen))

    def repeated(self, value: Any, count: int) -> Any:
        first = self.insert_element(ir.VectorType(value.type, count)(None), value, WORD(0))
        return self.shuffled(first, first, [0] * count)


class View(NamedTuple):
    """A `Row`, a `Struct` or a tuple, as an operation's argument."""

    code: Code
    kind: Any
    value: Any

    @property
    def data(self) -> Any:
        return self.code.extract_value(self.value, 0)

    def at(self, index: Any, items: int = 1) -> Any:
        return address(self.code.context, self.code, self.kind, self.value, index, items)

    def lanes(self, index: Any, items: int, form: Any = None) -> Any:
        """A pointer to so many items as one value, by default as a vector of them."""
        start = self.at(index, items)
        form = ir.VectorType(start.type.pointee, items) if form is None else form
        return self.code.bitcast(start, form.as_pointer())

    def load(self, index: Any, items: int, form: Any, align: int) -> Any:
        return tagged(self.code.load(self.lanes(index, items, form), align=align), self.kind)

    def store(self, index: Any, items: int, value: Any, align: int) -> None:
        tagged(self.code.store(value, self.lanes(index, items, value.type), align), self.kind)

    def bytes_of_first(self, items: Any) -> Any:
        context = self.code.context
        if context.enable_boundscheck:
            self.at(self.code.sub(items, WORD(1)))
        size = context.get_abi_sizeof(context.get_data_type(self.kind.item))
        return self.code.mul(items, WORD(size))


def emitted(
    emit: Callable[..., Any], result: Any = types.none, takes: Any = None
) -> Callable[[Function], Function]:
    """The decorated function is what Python runs, and kernels get `emit(code, *arguments)`.

    Numbers arrive as LLVM's values, cast to `takes` if that is given, and all else as a `View`. A
    `result` of None stands for the type of the first argument.
    """

    def signature(_: Any, *kinds: Any) -> Any:
        returns = kinds[0] if result is None else result
        return returns(*(kind if takes is None else takes for kind in kinds))

    def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
        code = Code(context, builder)
        given = (View(code, *each) for each in zip(called.args, values, strict=True))
        value = emit(code, *(g.value if isinstance(g.kind, _PLAIN) else g for g in given))
        return context.get_dummy_value() if result == types.none else value

    return lambda function: builtin(function, signature, lower)


def kernels_only(emit: Callable[..., Any], result: Any = types.none) -> Callable[..., Any]:
    """As `emitted`, for an operation that has no meaning in Python."""

    def operation(*arguments: Any) -> Any:
        raise TypeError("this can be called from compiled code only")

    return emitted(emit, result)(operation)
