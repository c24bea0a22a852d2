"""The settings that every method has. They need no PyTorch, so that the command can list them."""

from collections.abc import Mapping
from dataclasses import InitVar, asdict, dataclass, fields
from typing import Any, Self, TypeVar

from cardenvs.engine.options import Number, option


def count(default: int, meaning: str, least: int = 1, most: int | None = None) -> Any:
    return option(default, Number(int, least, most), meaning)


def share(default: float, meaning: str) -> Any:
    return option(default, Number(float, 0, 1), meaning)


def weight(default: float, meaning: str) -> Any:
    return option(default, Number(float, 0), meaning)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that `Run` reads. A method adds its own in a subclass, and they are checked alike.

    It knows which of them its maker has named. The others give way to a run's checkpoint, to the
    time given, and to the named ones.
    """

    decisions: int = count(20_000_000, "Decisions to learn from, over all processes.")
    seed: int = count(0, "Fixes the first weights, the deals and the sampling.", least=0)
    report_every: int = count(1_000_000, "Decisions between arena runs and checkpoints.")
    arena_deals: int = count(2000, "Deals in each of those arena runs.", 2, 10_000_000)
    snapshot_every: int = count(1, "Reports between kept snapshots; 0 keeps none.", least=0)
    # The values that nobody has named. `dataclasses.replace` hands them on, and `asdict` does not.
    _unnamed: InitVar[Mapping[str, Any] | None] = None

    def __new__(cls, **given: Any) -> Self:
        new = super().__new__(cls)
        vars(new)["_unnamed"] = {f.name: f.default for f in fields(cls) if f.name not in given}
        return new

    def __post_init__(self, _unnamed: Mapping[str, Any] | None) -> None:
        own = vars(self)
        for setting in fields(self):
            own[setting.name] = setting.metadata["kind"].clean(own[setting.name], setting.name)
        if _unnamed is not None:
            own["_unnamed"] = {name: each for name, each in _unnamed.items() if own[name] == each}


S = TypeVar("S", bound=Settings)


def is_named(settings: Settings, name: str) -> bool:
    return name not in vars(settings)["_unnamed"]


def with_defaults(settings: S, defaults: Mapping[str, Any]) -> S:
    """With these values for what is not named."""
    unnamed = {name: defaults.get(name, each) for name, each in vars(settings)["_unnamed"].items()}
    return type(settings)(**asdict(settings) | unnamed, _unnamed=unnamed)
