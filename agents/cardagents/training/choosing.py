"""From a method's name, or a researcher's file, to its class."""

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from cardagents.agent.base import users_code
from cardagents.agent.catalog import imported
from cardagents.networks.file_format import digest_of
from cardagents.training.run import Method
from cardagents.training.stored import METHODS, USUAL_METHOD, stored_note
from cardenvs.support.files import PathLike

MethodLike: TypeAlias = PathLike | type[Method]


class Chosen(NamedTuple):
    name: str  # as the checkpoint records it
    kind: type[Method]


def chosen_method(given: MethodLike | None, out: PathLike) -> Chosen:
    """By default that of the run in `out`. No file may name code to be imported."""
    settings = stored_note(out, "settings")
    stored = settings.get("method", USUAL_METHOD) if isinstance(settings, dict) else None
    if given is None:
        given = stored if isinstance(stored, str) else USUAL_METHOD
        if given not in METHODS:
            raise ValueError(
                f"the run in {out} has a method of your own, so name it again: {given}"
            )
    chosen = method_named(given)
    if isinstance(stored, str) and stored != chosen.name:
        raise ValueError(
            f"the run in {out} began with method={stored} (not {chosen.name}); "
            "give another folder to start anew"
        )
    return chosen


def method_named(given: MethodLike) -> Chosen:
    if not isinstance(given, str | os.PathLike):
        return Chosen(_checked(given, given).__name__, given)
    text = os.fspath(given)
    if text in METHODS:
        return Chosen(text, _last_method_in(import_module(f"{__package__}.methods.{text}"), text))
    if text.endswith(".py"):
        path = Path(text).expanduser()
        return Chosen(path.name, _last_method_in(_module_at(path), text))
    if ":" in text:
        return Chosen(text, _checked(imported("method", text), text))
    raise ValueError(
        f"unknown method {text!r}; the methods are {', '.join(METHODS)}, a file that ends in .py, "
        "or module:Class"
    )


def _module_at(path: Path) -> ModuleType:
    if not path.is_file():
        raise FileNotFoundError(f"there is no method's file {path}")
    # A name that shadows no library, and that an edit changes.
    spec: Any = spec_from_file_location(f"method_{digest_of([path.read_bytes()])[:16]}", path)
    module = sys.modules[spec.name] = module_from_spec(spec)
    with users_code("method"):
        # Not by its loader, which trusts cached bytecode within a second of an edit.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _last_method_in(module: ModuleType, name: str) -> type[Method]:
    own = [
        it for it in vars(module).values() if _is_method(it) and it.__module__ == module.__name__
    ]
    if not own:
        raise ValueError(f"{name} defines no subclass of Method")
    return _checked(own[-1], name)


def _checked(kind: Any, given: object) -> type[Method]:
    if not _is_method(kind):
        raise TypeError(f"method must be a name, a file or a subclass of Method, not {given!r}")
    for part in "outline", "train", "save", "load", "ship":
        if getattr(kind, part, None) is getattr(Method, part, None):
            raise TypeError(f"the method {kind.__name__} lacks `{part}`, which each must have")
    checked: type[Method] = kind
    return checked


def _is_method(kind: Any) -> bool:
    return isinstance(kind, type) and Method in kind.__mro__[1:]
