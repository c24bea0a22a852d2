"""The settings that every method has. They need no PyTorch, so that the command can list them.

A value that nobody has named carries a mark, which `dataclasses.replace` hands on. Such a value
gives way to a run's checkpoint, to the time given, and to the named ones.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeVar

from cardenvs import Game
from cardenvs.engine.options import Number, option


class _UnnamedInt(int):
    def __deepcopy__(self, memo: object) -> int:  # so that `asdict` gives plain numbers
        return int(self)


class _UnnamedFloat(float):
    def __deepcopy__(self, memo: object) -> float:
        return float(self)


def _unnamed(value: Any) -> Any:
    """What is no number stays as it is, for the check to refuse."""
    return {int: _UnnamedInt, float: _UnnamedFloat}.get(type(value), lambda same: same)(value)


def count(default: int, meaning: str, least: int = 1, most: int | None = None) -> Any:
    return option(_unnamed(default), Number(int, least, most), meaning)


def share(default: float, meaning: str) -> Any:
    return option(_unnamed(default), Number(float, 0, 1), meaning)


def weight(default: float, meaning: str) -> Any:
    return option(_unnamed(default), Number(float, 0), meaning)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """All that `Run` reads. A method adds its own in a subclass, and they are checked alike."""

    decisions: int = count(20_000_000, "Decisions to learn from, over all processes.")
    seed: int = count(0, "Fixes the first weights, the deals and the sampling.", least=0)
    report_every: int = count(1_000_000, "Decisions between arena runs and checkpoints.")
    arena_deals: int = count(2000, "Deals in each of those arena runs.", 2, 10_000_000)
    snapshot_every: int = count(1, "Reports between kept snapshots; 0 keeps none.", least=0)

    @classmethod
    def for_game(cls, game: Game, **changes: Any) -> Self:
        """With these values. A subclass may tune the others."""
        return cls(**changes)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = setting.metadata["kind"].clean(getattr(self, setting.name), setting.name)
            vars(self)[setting.name] = value if is_named(self, setting.name) else _unnamed(value)

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    """What `new_network` reads, and the tables. With minutes, `sized` fits them to the time."""

    width: int = count(128, "Units in each hidden layer.", most=4096)
    depth: int = count(3, "Hidden layers.", most=8)
    features: int = count(1, "1 gives the network the game's features and symmetries.", 0, 1)
    precision: int = count(16, "16 learns in bfloat16, where the hardware has that.", 16, 32)
    tables: int = count(1024, "Tables in each process.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_precision(self.precision)


def check_precision(bits: int) -> None:
    if bits not in (16, 32):
        raise ValueError(f"precision must be 16 or 32, not {bits}")


S = TypeVar("S", bound=Settings)


def is_named(settings: Settings, name: str) -> bool:
    return not isinstance(getattr(settings, name), _UnnamedInt | _UnnamedFloat)


def settings_for(kind: type[S], method: str, game: Game, given: Settings | Mapping[str, Any]) -> S:
    """Of another method's settings, those count that are named. Text is read as a number."""
    if isinstance(given, kind):
        return given
    if isinstance(given, Settings):
        given = {name: value for name, value in vars(given).items() if is_named(given, name)}
    known, named = {each.name: each.metadata["kind"] for each in fields(kind)}, {}
    for written, value in given.items():
        if (name := written.replace("-", "_")) not in known:
            raise ValueError(
                f"the method {method} has no setting {name}; it has {', '.join(known)}"
            )
        named[name] = known[name].parse(value) if isinstance(value, str) else value
    return kind.for_game(game, **named)


def with_defaults(settings: S, defaults: Mapping[str, Any]) -> S:
    """With these values for what is not named."""
    free = (each.name for each in fields(settings) if not is_named(settings, each.name))
    return replace(settings, **{n: _unnamed(defaults[n]) for n in free if n in defaults})
