"""Digests of weights and of code, by which a run notices that a name means something else."""

import inspect
import platform
import sys
import traceback
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from types import CodeType
from typing import Any, TypeAlias

import numpy as np
from torch import nn

from cardagents.agent.base import Agent, actor_of
from cardagents.agent.protocols import Digested, MadeOfParts
from cardagents.networks.file_format import digest_of
from cardagents.networks.weights import Weights

# By what each is of. One that cannot be had is left out, and two runs compare those that both have.
Digests: TypeAlias = dict[str, str]

_PLAIN = int | float | str | None


def of_weights(weights: Weights) -> Digests:
    """Of the numbers, as the order of a safetensors header differs from one write to the next."""
    return {"weights": digest_of(chain(*weights.layers, *weights.heads.values(), *weights.critic))}


def of_agent(agent: Agent) -> Digests:
    if isinstance(agent, Digested):
        return agent.digest()
    if isinstance(agent, MadeOfParts):
        parts = (of_agent(p) if isinstance(p, Agent) else of_code(p) for p in agent.search_parts)
        return by_holder({f"part {number}": each for number, each in enumerate(parts, 1)})
    actor = actor_of(agent)
    if isinstance(table := getattr(actor, "action_probability_array", None), np.ndarray):
        return {"policy": digest_of([table])}  # one of OpenSpiel's
    return of_code(actor) | by_holder(dict(_networks_in(actor)))


def _networks_in(actor: Any) -> Iterator[tuple[str, Digests]]:
    """Those that it holds or names. Its other values may be a memory, which changes in play."""
    actor = actor.__self__ if inspect.ismethod(actor) else actor
    held = dict(getattr(actor, "__dict__", {}))
    if inspect.isfunction(actor):
        named = inspect.getclosurevars(actor)
        held |= {**named.globals, **named.nonlocals}
    for name, part in held.items():
        if isinstance(part, nn.Module):
            yield name, {"weights": _of_parameters(part)}
        elif isinstance(part, Agent) and isinstance(part, Digested):
            yield name, of_agent(part)


def by_holder(found: dict[str, Digests]) -> Digests:
    return {f"{part} of {of}": each for of in found for part, each in found[of].items()}


def _of_parameters(module: nn.Module) -> str:
    return digest_of(each.detach().cpu().float().numpy() for each in module.parameters())


def of_code(given: Any) -> Digests:
    """Of a function, a class or an object. Those of this library and of PyTorch may change."""
    if isinstance(given, partial):
        arguments = _plain([*given.args, *dict(sorted(given.keywords.items())).values()])
        return of_code(given.func) | {"arguments": digest_of([repr(arguments).encode()])}
    if inspect.ismethod(given):
        return of_code(given.__self__)
    found, given = {}, inspect.unwrap(given)
    if isinstance(given, nn.Module):
        found["weights"] = _of_parameters(given)
    definition = given if inspect.isroutine(given) or inspect.isclass(given) else type(given)
    if _is_library(module := getattr(definition, "__module__", None) or ""):
        return found
    code = digest_of([repr([*_functions_in(definition)]).encode()])
    return found | of_module(module, "file") | {f"code in Python {platform.python_version()}": code}


def of_module(name: str, part: str) -> Digests:
    """But not of one that is calling the trainer, as that is where `decisions` gets raised."""
    path = getattr(sys.modules.get(name), "__file__", None)
    callers = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None)}
    if not (path and Path(path).is_file()) or name in callers or _is_library(name):
        return {}
    return {part: digest_of([Path(path).read_bytes().replace(b"\r\n", b"\n")])}


def _is_library(module: str) -> bool:
    return module.startswith(("cardagents.", "torch."))


def _functions_in(definition: Any) -> Iterator[object]:
    """As they are compiled: code in a notebook has no file, and a lambda shares its line."""
    if inspect.isfunction(definition):
        yield _compiled(definition.__code__), _plain(definition.__defaults__ or ())
    elif inspect.isclass(definition):
        for base in definition.__mro__:
            if base.__module__ == definition.__module__:
                for method in filter(inspect.isfunction, vars(base).values()):
                    yield from _functions_in(inspect.unwrap(method))


def _compiled(code: CodeType) -> object:
    inner = [_compiled(each) for each in code.co_consts if inspect.iscode(each)]
    return code.co_code, code.co_names, _plain(code.co_consts), inner


def _plain(values: Iterable[object]) -> list[object]:
    """Those whose `repr` is the same in every process."""
    kept = (each for each in values if isinstance(each, _PLAIN | tuple))
    return [_plain(each) if isinstance(each, tuple) else each for each in kept]
