"""Finding out what a user's torch module takes and gives, without changing it."""

import copy
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from cardagents.networks.modelled import INPUTS, LOGITS
from cardagents.networks.softmax_output import gives_chances
from cardagents.training.distributed import Processes
from cardagents.training.model import Actor, seen_in
from cardenvs import Game, Turn
from cardenvs.support.arrays import Bytes, Singles

SIGNATURE = f"forward({', '.join(INPUTS)})"
_TELLING_WORDS = "obs", "event", "mask"  # in the name of a parameter for each of the inputs

Module = TypeVar("Module", bound=nn.Module)


def check_signature(module: nn.Module) -> None:
    """Its parameters may have any names, but for those that tell of another order."""
    if not inspect.ismethod(module.forward):  # such as TorchScript's, which has no signature
        return
    signature = inspect.signature(module.forward)
    complaint = (
        f"a model must have {SIGNATURE}, even if it reads only some of them, but "
        f"{type(module).__name__} has forward({', '.join(signature.parameters)})"
    )
    try:
        bound = signature.bind(*_TELLING_WORDS).arguments
    except TypeError:
        raise TypeError(complaint) from None
    for name, word in bound.items():
        told = [each for each in _TELLING_WORDS if each in name.lower()]
        if isinstance(word, str) and told and word not in told:
            raise TypeError(complaint)


def frozen(module: Module) -> Module:
    """A copy that no gradient reaches."""
    twin: Module = copy_of(module).requires_grad_(False)
    return twin


def copy_of(module: Module) -> Module:
    try:
        with _Detaching():
            return copy.deepcopy(module)
    except TypeError as error:
        raise ValueError(f"the model holds something that cannot be copied: {error}") from error


class _Detaching(TorchFunctionMode):
    """PyTorch refuses to copy a tensor that has a history, such as the last step's loss."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is Tensor.__deepcopy__ and not args[0].is_leaf:
            return args[0].detach().clone()
        return func(*args, **kwargs or {})


class _Noting(TorchFunctionMode):
    def __init__(self) -> None:
        super().__init__()
        self.names: set[str] = set()

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        self.names.add(getattr(func, "__name__", ""))
        return func(*args, **kwargs or {})


def ends_in_softmax(actor: Actor, game: Game, device: torch.device) -> bool:
    """Whether it gives probabilities in place of logits, in the mode that it is in."""
    twin, noting, here = copy_of(actor), _Noting(), Processes(device)

    def run(turn: Turn, mask: Bytes) -> Singles:
        seen = seen_in(turn, actor.events, here)._replace(action_mask=here.tensor(mask))
        with noting:
            given: Singles = twin.outputs(seen)[LOGITS].float().cpu().numpy()
        return given

    with torch.no_grad(), torch.random.fork_rng([device] if device.type == "cuda" else []):
        return gives_chances(run, game, actor.events, noting.names)
