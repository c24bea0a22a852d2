"""A digest of all that a driver links: each function it can reach, and each constant they read.

It looks at the objects in memory, which are what numba compiles, and not at files. So it does not
matter in which folder a helper lies, or whether its file was edited after the import.
"""

import dis
import hashlib
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.typing.templates import builtin_registry

# The code that stands in for a function when a kernel calls it. `jit.builtin` fills this.
EMITTERS: dict[Callable[..., Any], Callable[..., Any]] = {}
_LIBRARIES = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}
# Numba calls much of this package through its own registries, so it counts as a whole.
_COMPILER = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("[!.]*.py")))
# Where a library's wrappers, such as `cache`, `partial` and `njit`, keep what they wrap.
_WRAPPED = ("__wrapped__", "__func__", "__self__", "fget", "func", "args", "keywords")
_ADDRESS = re.compile(r" at 0x\w+")


def digest_of(*values: object) -> str:
    """It is the same in every process in which these values would compile to the same code."""
    digest, numbers, pending = hashlib.sha256(_COMPILER), dict[int, int](), list(values)
    visited: list[object] = []  # so that no id is used twice
    while pending:
        value = pending.pop()
        if value is None or isinstance(value, int | float | str | bytes | np.generic | np.dtype):
            label = repr(value)
        elif id(value) in numbers:
            label = f"the same as {numbers[id(value)]}"
        else:
            if not isinstance(value, tuple | frozenset):  # which Python shares as it likes
                numbers[id(value)] = len(visited)
                visited.append(value)
            label, parts = _taken_apart(value)
            label = f"{label} of {len(parts)}"
            pending += parts
        digest.update(f"{label}\n".encode())
    return digest.hexdigest()


def _taken_apart(value: Any) -> tuple[str, list[object]]:
    kind = type(value)
    if isinstance(value, tuple | list):
        return kind.__name__, list(value)
    if isinstance(value, dict):
        return kind.__name__, list(value.items())
    if isinstance(value, set | frozenset):
        return kind.__name__, sorted(value, key=_spelt)
    if isinstance(value, np.ndarray):
        content = value.tolist() if value.dtype.hasobject else value.tobytes()
        return kind.__name__, [value.dtype, value.shape, content]
    if isinstance(value, ModuleType):
        return value.__name__, []  # `_named` has picked what is read from it
    if isinstance(value, FunctionType | type):
        label = f"{value.__module__}.{value.__qualname__}"
        if _is_library(value.__module__):
            return label, []
        if isinstance(value, type):
            return label, [value.__bases__, _own_attributes(value)]
        return label, _parts_of_function(value)
    wrapped = [getattr(value, name) for name in _WRAPPED if hasattr(value, name)]
    if _is_library(kind.__module__):
        return _spelt(value), wrapped
    return "instance", [kind, object.__getstate__(value), *wrapped]


def _spelt(value: object) -> str:
    return _ADDRESS.sub("", repr(value))


def _parts_of_function(function: FunctionType) -> list[object]:
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    parts = [function.__defaults__, function.__kwdefaults__, EMITTERS.get(function), *closure]
    if function.__globals__.get("__package__") == __package__:
        return parts
    instructions, names, imports = _summary(function.__code__)
    parts += _overloads(len(builtin_registry.globals)).get(id(function), ())
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    for module, level, members in imports:
        with suppress(ImportError):  # which the function itself will meet, if it gets there
            found.append(__import__(module, function.__globals__, None, members, level))
    names += tuple(part for module, _, _ in imports for part in module.split("."))
    return [instructions, *parts, *found, *_named(names, [*found, *closure], set())]


@lru_cache(1)
def _overloads(count: int) -> dict[int, list[object]]:
    """What numba's `@overload` has put behind each function. Its list only grows."""
    found = defaultdict(list)
    for function, kind in builtin_registry.globals[:count]:
        for template in getattr(kind, "templates", ()):
            found[id(function)].append(getattr(template, "_overload_func", None))
    return found


def _named(names: tuple[str, ...], values: Iterable[object], seen: set[str]) -> list[object]:
    """What code with these names can read from the modules among the values, as in `flow.move`."""
    parts: list[object] = []
    for module in values:
        if isinstance(module, ModuleType) and module.__name__ not in seen:
            seen.add(module.__name__)
            if not _is_library(module.__name__):
                found = [vars(module)[name] for name in names if name in vars(module)]
                parts += [*found, *_named(names, found, seen)]
    return parts


@cache
def _summary(code: CodeType) -> tuple[str, tuple[str, ...], list[tuple[str, int, Any]]]:
    """The instructions without line numbers, their names and their imports, of inner code too."""
    inner = {each: _summary(each) for each in code.co_consts if isinstance(each, CodeType)}
    constants = [inner[each][0] if each in inner else each for each in code.co_consts]
    names = code.co_names + tuple(name for _, more, _ in inner.values() for name in more)
    imports = [each for _, _, more in inner.values() for each in more]
    if dis.opmap["IMPORT_NAME"] in code.co_code[::2]:
        steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
        for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                imports.append((step.argval, level.argval, members.argval))
    spelt = [sorted(map(repr, each)) if isinstance(each, frozenset) else each for each in constants]
    parts = code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, spelt
    return hashlib.sha256(repr(parts).encode()).hexdigest(), names, imports


def _own_attributes(owner: type) -> dict[str, object]:
    members = vars(owner).items()
    return {name: each for name, each in members if callable(each) or not name.startswith("__")}


def _is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES
