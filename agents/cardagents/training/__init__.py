"""Masked PPO in self-play, or against one agent. It is the only place that imports PyTorch.

`train` needs the extra `cardenvs[train]`. `Recipe` does not.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from cardagents.training.recipe import Recipe
from cardenvs.errors import missing_extra

if TYPE_CHECKING:
    from cardagents.training.ppo import train

__all__ = ["Recipe", "train"]


def __getattr__(name: str) -> Any:
    if name.startswith("_") or not (name == "train" or find_spec(f"{__name__}.{name}")):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with missing_extra("PyTorch", "train"):
        module = import_module(f"{__name__}.{'ppo' if name == 'train' else name}")
    return module.train if name == "train" else module


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
