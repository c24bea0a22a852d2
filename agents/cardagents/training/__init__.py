"""Masked PPO in self-play, or against one agent. It is the only place that imports PyTorch.

`train` needs the extra `cardenvs[train]`. `Recipe` does not.
"""

from typing import TYPE_CHECKING, Any

from cardagents.training.recipe import Recipe
from cardenvs.errors import missing_extra

if TYPE_CHECKING:
    from cardagents.training.ppo import train

__all__ = ["Recipe", "train"]


def __getattr__(name: str) -> Any:
    if name != "train":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with missing_extra("PyTorch", "train"):
        from cardagents.training.ppo import train
    return train
