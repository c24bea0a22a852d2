"""A driver as a function of JAX's arrays, which works under `jit`, `vmap` and `lax.scan`."""

import ctypes
import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
import numpy as np
from numpy.typing import DTypeLike, NDArray

from cardenvs.compiler.interpreter import IS_INTERPRETED
from cardenvs.compiler.xla import RECORD_WORD, Handler, handler_of
from cardenvs.play.game import Game

_HANDLERS: dict[str, Handler] = {}  # by the name under which XLA keeps them for good


class Column(NamedTuple):
    """What an operand or a result has for one table."""

    dtype: DTypeLike  # as the driver sees it
    shape: tuple[int, ...] = ()
    in_jax: DTypeLike | None = None  # if it is another type of the same size

    def example(self) -> NDArray[Any]:
        return np.zeros((1, *self.shape), self.dtype)

    def form(self, tables: tuple[int, ...]) -> Any:
        if (dtype := np.dtype(self.dtype)).names:
            words = dtype.itemsize // RECORD_WORD.itemsize
            return jax.ShapeDtypeStruct((*tables, words), RECORD_WORD)
        return jax.ShapeDtypeStruct((*tables, *self.shape), self.in_jax or dtype)

    def rows_of(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(-1).view(self.dtype).reshape(-1, *self.shape)


class Call:
    """With `in_place`, the first result begins as the first operand."""

    def __init__(
        self,
        game: Game,
        driver: Callable[..., None],
        operands: Sequence[Column],
        results: Sequence[Column],
        in_place: bool = False,
    ) -> None:
        self._driver, self._rules = game.spec.compiled(driver), game.kernel.rules
        self._operands, self._results, self._in_place = operands, results, in_place

    def __call__(self, tables: tuple[int, ...], *operands: Any) -> Any:
        """`tables` is the shape with which all operands begin. Kernels would not check it."""
        for column, given in zip(self._operands, operands, strict=True):
            if (given.shape, given.dtype) != ((form := column.form(tables)).shape, form.dtype):
                raise ValueError(
                    f"a state or an argument has {given.dtype} of shape {given.shape} "
                    f"where this game has {form.dtype} of shape {form.shape}"
                )
        forms = [column.form(tables) for column in self._results]

        def through_the_host(*arrays: Any) -> Any:
            return jax.pure_callback(self._on_host, forms, *arrays, vmap_method="broadcast_all")

        if IS_INTERPRETED:
            return through_the_host(*operands)
        aliases = {0: 0} if self._in_place else {}
        direct = jax.ffi.ffi_call(
            self._target(), forms, vmap_method="broadcast_all", input_output_aliases=aliases
        )
        return jax.lax.platform_dependent(*operands, cpu=direct, default=through_the_host)

    def _target(self) -> str:
        """The same in every process, so that JAX's own cache of programs holds."""
        rules = hashlib.sha256(self._rules.tobytes()).hexdigest()[:16]
        if (name := f"cardenvs_{self._driver.py_func.__qualname__}_{rules}") not in _HANDLERS:
            examples = ([*map(Column.example, each)] for each in (self._operands, self._results))
            made = handler_of(self._driver, self._rules, *examples)
            if _HANDLERS.setdefault(name, made) is made:
                capsule = jax.ffi.pycapsule(ctypes.c_void_p(made.address))
                jax.ffi.register_ffi_target(name, capsule, platform="cpu")
        return name

    def _on_host(self, *operands: Any) -> list[NDArray[Any]]:
        given = [np.array(each, order="C") for each in operands]
        tables = given[0].shape[: given[0].ndim - len(self._operands[0].form(()).shape)]
        forms = (column.form(tables) for column in self._results)
        results = [np.empty(form.shape, form.dtype) for form in forms]
        if self._in_place:
            results[0] = given[0]
        columns = zip([*self._operands, *self._results], [*given, *results], strict=True)
        self._driver(self._rules, *(column.rows_of(array) for column, array in columns))
        return results
