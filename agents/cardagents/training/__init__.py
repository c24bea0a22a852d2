"""Training a network: `Run` keeps the books, and a file in `methods` does the learning.

All of it but `Recipe` needs the extra `cardenvs[train]`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardagents.training.recipe import Recipe
from cardenvs.errors import missing_extra

if TYPE_CHECKING:
    from cardagents.training.event_model import EventModel
    from cardagents.training.studies import study
    from cardagents.training.study_result import StudyResult
    from cardagents.training.to_onnx import export_onnx
    from cardagents.training.trainer import train

__all__ = ["EventModel", "Recipe", "StudyResult", "export_onnx", "study", "train"]

_HOMES = {"EventModel": "event_model", "export_onnx": "to_onnx", "train": "trainer"}
_HOMES |= {"study": "studies", "StudyResult": "study_result"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with missing_extra("PyTorch", "train"):
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
