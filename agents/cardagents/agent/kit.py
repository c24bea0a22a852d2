"""All that the agents know about one game, and the kits by game."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from importlib.metadata import entry_points
from typing import Any, NamedTuple, TypeAlias

from cardagents.agent.compiled import Heuristic
from cardagents.agent.features import Features
from cardenvs import Game, Table
from cardenvs.compiler.jit import is_jitable
from cardenvs.engine.spec import GameSpec
from cardenvs.support.checks import flag, plain_text, real_number, whole_number
from cardenvs.support.files import PathLike

ENTRY_POINT_GROUP = "cardenvs.kits"
USUAL_BUDGET, MAX_BUDGET, USUAL_DEPTH = 6000, 1_000_000, 8
_NO_NETWORKS = "random", "heuristic", "search", "expert"

# (state, rules, seat) -> from 0 to 1, how well the other hands fit what their seats have done
Plausibility: TypeAlias = Callable[[Any, Any, int], float]
# (state, rules) -> a number that only positions with the same future share
PositionKey: TypeAlias = Callable[[Any, Any], int]


class Shipped(NamedTuple):
    """A network that comes with a `Kit`.

    Attributes:
        path: Its file of weights.
        sample_after: The default of that setting of `make`, for a network that would stall.
        also_under: Changes to the file's options under which it is meant to play too.
    """

    path: PathLike
    sample_after: int | None = None
    also_under: Sequence[Mapping[str, Any]] = ()


@dataclass(frozen=True)
class Tuning:
    """How a `Kit` sets up the expert and `best_response`.

    Attributes:
        network: The name of the kit's network that gives the policy, the belief and the value.
        temperature: Of the other seats in the trials, as real ones do not share all of the
            network's quirks.
        depth: The choices after which the value cuts a trial short. `None` plays the round out,
            which suits short rounds only, and is what a network without a value gets.
        budget: The steps for one decision, as in `GuidedSearch`.
        infers: Whether `best_response` infers the hidden cards, or takes the network's belief.
        heuristic_share: Of the expert's worlds, as in `GuidedSearch`, if the kit has a heuristic.
        solves_endgames: Whether the expert does, as in `GuidedSearch`.

    Raises:
        ValueError: If a value is out of range.
        TypeError: If one has the wrong type.
    """

    network: str = "pretrained-v2"
    temperature: float = 0.7
    depth: int | None = USUAL_DEPTH
    budget: int = USUAL_BUDGET
    infers: bool = True
    heuristic_share: float = 0.4
    solves_endgames: bool = True

    def __post_init__(self) -> None:
        plain_text("network", self.network, 200)
        real_number("temperature", self.temperature, 0)
        whole_number("depth", 1 if self.depth is None else self.depth, 1, 2**31)
        whole_number("budget", self.budget, 1, MAX_BUDGET)
        flag("infers", self.infers)
        real_number("heuristic_share", self.heuristic_share, 0, 1)
        flag("solves_endgames", self.solves_endgames)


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
        features: The `Features` that the trainer's networks get beside the observation.
        recipe: The fields of `Recipe` that `Recipe.for_game` changes.
        solver: A function of a table that gives its `open_values`, or raises `ValueError` with the
            reason why that position has none. It replaces the solver that works for any game.
        position_key: A `jitable` function `(state, rules)` that speeds that general solver up. It
            returns a 64-bit hash of all that can differ within a round and bears on the rest of it.
            A field that it wrongly leaves out gives wrong values. By default all fields count.
        keeps_tafel: Whether `cardenvs play` writes each round on a `Tafel`.
        stock_rounds: For a game that keeps a Stock under rules that are not zero-sum: the rounds
            of the one episode in which `cardenvs play` carries it over.

    Raises:
        TypeError: If a part has the wrong type, or a compiled one is not `jitable`.
        ValueError: If a network has the name of another built-in agent.
    """

    spec: GameSpec[Any]
    _: KW_ONLY
    heuristic: Heuristic | None = None
    plausibility: Plausibility | None = None
    networks: Mapping[str, Shipped] = field(default_factory=dict)
    tuning: Tuning = field(default_factory=Tuning)
    features: Features | None = None
    recipe: Mapping[str, Any] = field(default_factory=dict)
    solver: Callable[[Table], dict[int, float]] | None = None
    position_key: PositionKey | None = None
    keeps_tafel: bool = False
    stock_rounds: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.spec, GameSpec):
            raise TypeError(f"a kit takes its game's GameSpec, not {self.spec!r}")
        _check_compiled("heuristic", self.heuristic, "state", "rules")
        _check_compiled("plausibility", self.plausibility, "state", "rules", "seat")
        _check_compiled("position_key", self.position_key, "state", "rules")
        kinds: dict[str, Any] = {"networks": Mapping, "recipe": Mapping, "tuning": Tuning}
        kinds |= {} if self.solver is None else {"solver": Callable}
        kinds |= {} if self.features is None else {"features": Features}
        for part, kind in kinds.items():
            if not isinstance(given := getattr(self, part), kind):
                raise TypeError(f"a kit's {part} must be a {kind.__name__}, not {given!r}")
        if taken := {*self.networks, self.tuning.network}.intersection(_NO_NETWORKS):
            raise ValueError(f"no network can be called {min(taken)!r}, as a built-in agent is")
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
