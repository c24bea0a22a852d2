"""All that the agents know about one game, and the kits by game."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from importlib.metadata import entry_points
from typing import Any, NamedTuple, TypeAlias

from cardagents.agent.compiled import Heuristic
from cardenvs import Game, Table
from cardenvs.compiler.jit import is_jitable
from cardenvs.engine.spec import GameSpec
from cardenvs.support.files import PathLike

ENTRY_POINT_GROUP = "cardenvs.kits"
USUAL_BUDGET = 6000

# (state, rules, seat) -> from 0 to 1, how well the other hands fit what their seats have done
Plausibility: TypeAlias = Callable[[Any, Any, int], float]


class Shipped(NamedTuple):
    """A network that comes with a `Kit`.

    Attributes:
        path: Its file of weights.
        sample_after: The default of that setting of `make`, for a network that would stall.
    """

    path: PathLike
    sample_after: int | None = None


class Tuning(NamedTuple):
    """How a `Kit` sets up the expert and `best_response`.

    Attributes:
        network: The name of the kit's network that gives the policy, the belief and the value.
        temperature: Of the other seats in the trials, as real ones do not share all of the
            network's quirks.
        depth: The choices after which the value cuts a trial short. `None` plays the round out.
        budget: The steps for one decision, as in `GuidedSearch`.
        infers: Whether `best_response` infers the hidden cards, or takes the network's belief.
    """

    network: str = "pretrained-v1"
    temperature: float = 0.7
    depth: int | None = None
    budget: int = USUAL_BUDGET
    infers: bool = True


@dataclass(frozen=True)
class Kit:
    """All that the agents know about one game. Every part may be left out.

    Attributes:
        spec: The game's `GameSpec`.
        heuristic: A `jitable` function `(state, rules)` that returns a legal action, and reads
            only what the seat to act knows. It is the agent `heuristic`, plays the search's rounds
            out, and is what training imitates and reports against.
        plausibility: A `jitable` function `(state, rules, seat)` that says, from 0 to 1, how well
            the other hands fit what their seats have done. The search draws its worlds by it.
        networks: A `Shipped` network for each name under which `make` is to know it.
        tuning: The `Tuning` of the expert.
        recipe: The fields of `Recipe` that `Recipe.for_game` changes.
        solver: A function of a table that gives its `open_values`, or raises `ValueError` with the
            reason why that position has none.
        keeps_tafel: Whether `cardenvs play` writes each round on a `Tafel`.
        stock_rounds: For a game that keeps a Stock under rules that are not zero-sum: the rounds
            of the one episode in which `cardenvs play` carries it over.

    Raises:
        TypeError: If `spec` is no `GameSpec`, a compiled part is not `jitable`, or a network is
            not `Shipped`.
    """

    spec: GameSpec[Any]
    _: KW_ONLY
    heuristic: Heuristic | None = None
    plausibility: Plausibility | None = None
    networks: Mapping[str, Shipped] = field(default_factory=dict)
    tuning: Tuning = field(default_factory=Tuning)
    recipe: Mapping[str, Any] = field(default_factory=dict)
    solver: Callable[[Table], dict[int, float]] | None = None
    keeps_tafel: bool = False
    stock_rounds: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.spec, GameSpec):
            raise TypeError(f"a kit takes its game's GameSpec, not {self.spec!r}")
        _check_compiled("heuristic", self.heuristic, "state", "rules")
        _check_compiled("plausibility", self.plausibility, "state", "rules", "seat")
        for name, network in self.networks.items():
            if not isinstance(network, Shipped):
                raise TypeError(f"the network {name!r} must be Shipped(path), not {network!r}")


def _check_compiled(part: str, given: Callable[..., Any] | None, *arguments: str) -> None:
    if given and not (is_jitable(given) and given.__code__.co_argcount == len(arguments)):
        raise TypeError(f"a kit's {part} is a @jitable function of ({', '.join(arguments)})")


_KITS: dict[str, Kit] = {}
# The games whose kits come with the library: papers cite their agents, and tests vouch for them.
FROZEN: set[str] = set()


def register(kit: Kit) -> None:
    """Give a game its kit, in place of any earlier one.

    A package can also name a module that calls this, in the entry point group `cardenvs.kits`. The
    command and Ray's workers then find the kit too.

    Args:
        kit: The kit.

    Raises:
        ValueError: If that game's kit comes with the library.
        TypeError: If `kit` is no `Kit`.
    """
    if not isinstance(kit, Kit):
        raise TypeError(f"a kit is registered as a Kit, not as {kit!r}")
    if kit.spec.id in FROZEN:
        raise ValueError(f"the game {kit.spec.id!r} has a kit already, which cannot be replaced")
    _KITS[kit.spec.id] = kit


def kit_of(game: Game) -> Kit:
    """It is empty if none was registered."""
    if game.id not in _KITS:
        _register_installed()
    return _KITS.get(game.id) or Kit(game.spec)


def kits() -> list[Kit]:
    _register_installed()
    return list(_KITS.values())


@cache
def _register_installed() -> None:
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        entry.load()
