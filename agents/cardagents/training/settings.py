"""The settings that every method has. They need no PyTorch, so that the command can list them."""

from dataclasses import dataclass, fields
from typing import Any

from cardenvs.engine.options import Number, option


def count(default: int, meaning: str, least: int = 1, most: int | None = None) -> Any:
    return option(default, Number(int, least, most), meaning)


def share(default: float, meaning: str) -> Any:
    return option(default, Number(float, 0, 1), meaning)


def weight(default: float, meaning: str) -> Any:
    return option(default, Number(float, 0), meaning)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that `Run` reads. A method adds its own in a subclass, and they are checked alike."""

    decisions: int = count(20_000_000, "Decisions to learn from, over all processes.")
    seed: int = count(0, "Fixes the first weights, the deals and the sampling.", least=0)
    report_every: int = count(1_000_000, "Decisions between arena runs and checkpoints.")
    arena_deals: int = count(2000, "Deals in each of those arena runs.", 2, 10_000_000)
    snapshot_every: int = count(1, "Reports between kept snapshots; 0 keeps none.", least=0)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = setting.metadata["kind"].clean(getattr(self, setting.name), setting.name)
            object.__setattr__(self, setting.name, value)
