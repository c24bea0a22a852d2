"""Every hyperparameter of training. It needs no PyTorch, so that the command can list them."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

from cardenvs import Game
from cardenvs.core.checks import real_number, whole_number

# Where a game's pretrained network departs from the defaults below.
TUNED: dict[str, dict[str, Any]] = {
    "schafkopf-v0": {
        "decisions": 45_000_000,
        "imitation": 0.8,
        "width": 256,
        "obedience": 0.004,
        "actor_rate": 0.004,
        # Most choices of card are worth a point or two, and the luck of a deal fifty.
        "entropy": 0.005,
        "gae_lambda": 0.8,
        "report_every": 1_500_000,
        "arena_deals": 5000,
    },
    "shithead-v0": {"decisions": 22_000_000, "imitation": 0.05, "depth": 2, "entropy": 0.03},
}


def _setting(default: float, meaning: str, low: float, high: float | None = None) -> Any:
    return field(default=default, metadata={"meaning": meaning, "range": (low, high)})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A decision counts only if it has two legal actions or more."""

    decisions: int = _setting(20_000_000, "Decisions to learn from, over all processes.", 1)
    imitation: float = _setting(0.1, "The share of them that imitates the search first.", 0, 1)
    seed: int = _setting(0, "Fixes the first weights, the deals and the sampling.", 0)
    width: int = _setting(192, "Units in each hidden layer.", 1, 4096)
    depth: int = _setting(3, "Hidden layers.", 1, 8)
    imitation_tables: int = _setting(2048, "Tables in each process, and so in each step.", 1)
    imitation_rate: float = _setting(0.05, "The actor's peak learning rate in imitation.", 0, 1)
    obedience: float = _setting(0.03, "The pull of the heuristic's choice as imitation ends.", 0, 1)
    tables: int = _setting(256, "Tables in each process during PPO.", 1)
    steps: int = _setting(128, "Decisions at each table between PPO's updates.", 1)
    epochs: int = _setting(1, "Passes over each update's data.", 1)
    minibatches: int = _setting(8, "Gradient steps in each pass.", 1)
    actor_rate: float = _setting(0.02, "The actor's peak learning rate in PPO.", 0, 1)
    critic_rate: float = _setting(0.03, "The critic's.", 0, 1)
    entropy: float = _setting(0.05, "The entropy bonus, beside advantages of deviation 1.", 0)
    clip: float = _setting(0.2, "How far an update may move a probability's ratio.", 0, 1)
    gae_lambda: float = _setting(0.9, "The decay of generalised advantages.", 0, 1)
    report_every: int = _setting(1_000_000, "Decisions between arena runs and checkpoints.", 1)
    arena_deals: int = _setting(2000, "Deals in each of those arena runs.", 2, 10_000_000)

    @classmethod
    def for_game(cls, game: Game, **changes: Any) -> Self:
        """The recipe of the game's pretrained network, with these changes."""
        return cls(**TUNED.get(game.id, {}) | changes)

    def __post_init__(self) -> None:
        for setting in fields(self):
            check: Any = whole_number if setting.type is int else real_number
            value = check(setting.name, getattr(self, setting.name), *setting.metadata["range"])
            object.__setattr__(self, setting.name, value)
