"""Masked PPO in self-play, or against one agent. It is the only place that imports PyTorch.

All of it but `Recipe` needs the extra `cardenvs[train]`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from cardagents.training.recipe import Recipe
from cardenvs.errors import missing_extra

if TYPE_CHECKING:
    from cardagents.training.event_model import EventModel
    from cardagents.training.ppo import train
    from cardagents.training.to_onnx import export_onnx

__all__ = ["EventModel", "Recipe", "export_onnx", "train"]

_HOMES = {"EventModel": "event_model", "export_onnx": "to_onnx", "train": "ppo"}


def __getattr__(name: str) -> Any:
    if name.startswith("_") or not (name in _HOMES or find_spec(f"{__name__}.{name}")):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with missing_extra("PyTorch", "train"):
        module = import_module(f"{__name__}.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
