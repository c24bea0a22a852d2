"""Importing this module registers every game with OpenSpiel, as `cardenvs_schafkopf` and so on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from cardenvs.engine.chance import TABLES, stream_key
from cardenvs.engine.contract import SECRET
from cardenvs.engine.events import ROUND
from cardenvs.engine.options import Either, OptionInfo, Whole, as_text
from cardenvs.engine.rolls import check_room, is_card, possible_outcomes, rolls_of
from cardenvs.errors import illegal_action, missing_extra
from cardenvs.interfaces.recall_tensor import (
    as_list,
    has_tensor,
    parts_of,
    require_tensor,
    tensor_size,
    write_events,
)
from cardenvs.play import registry
from cardenvs.play.game import Game, load
from cardenvs.play.table import Table
from cardenvs.support.arrays import Bytes, Singles

with missing_extra("OpenSpiel", "openspiel"):
    import pyspiel

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


class OpenSpielGame(pyspiel.Game):
    """A game as OpenSpiel's algorithms take it. It needs the extra `openspiel`.

    `pyspiel.load_game("cardenvs_leduc(ranks=4)")` makes one, once this module is imported. Its
    information state tensor holds all of a seat's events, so Deep CFR and NFSP run on it.

    Args:
        params: The game's options, spelt as on the command line. Inside a game's name, a list of
            numbers needs brackets, as in `deck=[2+2+3]`.

    Attributes:
        game (Game): The `cardenvs` game behind it.
        game_id: That game's id.

    Raises:
        ValueError: If an option is out of range, or some do not go together.
        pyspiel.SpielError: From `load_game`, if an option is unknown or has the wrong type.
    """

    game_id: str

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        params = {name: _bracketed(value) for name, value in (params or {}).items()}
        rules = load(self.game_id).rules
        unset = {info.name: 0 for info in rules.describe() if is_optional_number(info)}
        texts = {name: "none" if unset.get(name) == v else str(v) for name, v in params.items()}
        settings = (f"{name}={text.strip('[]')}" for name, text in texts.items())
        self.game = game = load(self.game_id, **rules.parse(settings))
        low, high = game.reward_range
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=max(len(game.card_names), game.num_players),
            num_players=game.num_players,
            min_utility=low * game.num_rounds,
            max_utility=high * game.num_rounds,
            utility_sum=0.0 if game.setup.is_zero_sum else None,
            max_game_length=game.setup.most_moves * game.num_rounds,
        )
        super().__init__(_game_type(game), info, params)
        self._undealt = game.table(seed=0)  # whose own deals are all replaced

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.get_parameters(),)

    def new_initial_state(self) -> OpenSpielState:
        """Return the state before the first card is dealt, which is a chance node."""
        return OpenSpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Return an upper bound on the chance nodes of an episode."""
        game = self.game
        nodes = len(game.deck) + game.setup.most_moves * game.spec.max_rolls
        return min(nodes * game.num_rounds, 2**31 - 1)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer | None:
        """Make the observer through which OpenSpiel reads a state.

        Args:
            iig_obs_type: What it is to see. Only the public information together with one
                player's own is offered, with or without perfect recall. The default is without.
            params: Must be empty.

        Returns:
            The observer, or `None` for a kind that is not offered, as OpenSpiel's tools expect.

        Raises:
            ValueError: If there are `params`.
        """
        if params:
            raise ValueError(f"an observer takes no parameters, not {params!r}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return _Observer(self.game, kind.perfect_recall)

    def information_state_tensor_size(self) -> int:
        """Return the length of an observation and of the most events that an episode can have.

        Raises:
            ValueError: If the tensor would have more than 16,777,216 entries.
        """
        require_tensor(self.game)
        return tensor_size(self.game)

    def information_state_tensor_shape(self) -> list[int]:
        """Return `information_state_tensor_size` in a list, or raise as that does."""
        return [self.information_state_tensor_size()]


class _Rolling(NamedTuple):
    """A move that waits for chance."""

    action: int
    is_secret: bool
    rolls: tuple[int, ...]  # so far
    outcomes: Counter[int]  # of the next one
    is_card: bool


class OpenSpielState(pyspiel.State):
    """A position of an `OpenSpielGame`. Made by its `new_initial_state`.

    Each round begins with a chance node for every card of the deck, even for those that nobody
    gets. Chance in play follows the move that needs it: a node for a random leader, or one for each
    card of a shuffle. Only legal actions exist, so there are no fouls.
    """

    def __init__(self, game: OpenSpielGame) -> None:
        super().__init__(game)
        self._table = game._undealt  # shared, so a table is copied before it changes
        self._dealing: list[int] | None = []
        self._rolling: _Rolling | None = None

    @property
    def table(self) -> Table:
        """A copy of the position, for an agent of `cardagents` to act on.

        Raises:
            ValueError: At a chance node.
        """
        if self.is_chance_node():
            raise ValueError("a chance node has no table")
        return self._table.copy()

    def current_player(self) -> int:
        """Return the seat to act, or OpenSpiel's id for chance or for the end."""
        if self._dealing is not None or self._rolling:
            return _CHANCE
        return _TERMINAL if self._table.done else self._table.player

    def is_terminal(self) -> bool:
        """Return whether the episode is over."""
        return self._table.done

    def returns(self) -> list[float]:
        """Return each seat's total, which is 0 until the end, as OpenSpiel's searches expect."""
        return [float(reward) * self._table.done for reward in self._table.returns]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Return `(outcome, probability)` for each outcome of this chance node."""
        if self._rolling:
            left = self._rolling.outcomes
        else:
            left = Counter(self._table.game.setup.deck) - Counter(self._dealing)
        return [(outcome, copies / left.total()) for outcome, copies in sorted(left.items())]

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        """Return a seat's observation, and then all its events as zeros and ones.

        Args:
            player: The seat. By default it is the one to act.

        Raises:
            ValueError: If the tensor would have more than 16,777,216 entries.
        """
        table, player = self._table, self.current_player() if player is None else player
        require_tensor(table.game)
        if not 0 <= player < table.game.num_players:
            return list(super().information_state_tensor(player))  # for OpenSpiel's own error
        return as_list(table.game, self._observed_by(player), self._seen_by(player))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> OpenSpielState:
        """Draw the hidden cards anew, as `Table.resample` does.

        Args:
            player: The seat whose knowledge is kept.
            sampler: A function that gives a uniform number from 0 to 1. It is called once.

        Returns:
            A state that the seat cannot tell from this one, with a history of its own.

        Raises:
            ValueError: At a chance node, or if the game cannot resample.
        """
        return state_at(self.get_game(), self.table.resample(player, int(sampler() * 2**53)))

    def _legal_actions(self, player: int) -> list[int]:
        return self._table.legal_actions()

    def _apply_action(self, action: int) -> None:
        if self.is_chance_node() and action not in dict(self.chance_outcomes()):
            raise ValueError(f"{action} is not among the chance outcomes {self.chance_outcomes()}")
        if self._dealing is not None:
            self._dealing = [*self._dealing, action]
            if len(self._dealing) == len(self._table.game.deck):
                self._table = self._table.copy()
                # Agents draw their chance from the table's key, so each deal needs its own.
                self._table._key = stream_key(int.from_bytes(bytes(self._dealing)), TABLES)
                self._table._redeal(self._dealing)
                self._dealing = None
            return
        table, rolls = self._table, tuple[int, ...]()
        if self._rolling:
            action, rolls = self._rolling.action, (*self._rolling.rolls, action)
        elif action not in (legal := table.legal_actions()):  # not even a foul
            raise illegal_action(table.game.action_names, table.player, action, legal)
        after, self._rolling = table.copy(), None
        after.play_with_rolls(action, rolls)
        if after.records["rolls_made"][0] > len(rolls):
            tried = table._after_trial(action, rolls)
            check_room(tried.rolls_made, len(tried.rolled))
            next_roll = possible_outcomes(tried, len(rolls)), is_card(tried, len(rolls))
            self._rolling = _Rolling(action, tried.shown == SECRET, rolls, *next_roll)
            return
        if after.rounds_over != self._table.rounds_over and not after.done:
            self._dealing = []
        self._table = after

    def _action_to_string(self, player: int, action: int) -> str:
        game = self._table.game
        if player != _CHANCE:
            return game.action_names[action]
        if self._rolling and not self._rolling.is_card:
            return f"draw {action}"
        return f"{'shuffle in' if self._rolling else 'deal'} {game.card_names[action]}"

    def _observed_by(self, player: int) -> Bytes:
        return self._table.observe(player) * np.int8(self._dealing is None)

    def _seen_by(self, player: int) -> Bytes:
        """At a chance node, up to the last deal or move that is complete."""
        events = self._table.events(player)
        if self._dealing is None:
            return events
        return events[: np.flatnonzero(events[:, 0] == ROUND)[-1]]

    def _told_to(self, player: int) -> str:
        text = self._table.information_state(player)
        if self._dealing is not None:
            finished_rounds = text.rpartition("\nRound ")[0]
            return f"{finished_rounds}\n{len(self._dealing)} cards dealt"
        if move := self._rolling:
            is_seen = not move.is_secret or player == self._table.player
            name = self._table.game.action_names[move.action] if is_seen else "?"
            return f"{text.removesuffix(' to act')}: {name}\nchance to act"
        return text

    def __str__(self) -> str:
        if self._dealing is None:
            move = self._rolling
            pending = f"\nChance follows move {move.action}." if move else ""
            pending += f" So far: {list(move.rolls)}." if move and move.rolls else ""
            return self._table.render() + pending
        cards = " ".join(self._table.game.card_names[card] for card in self._dealing)
        return f"Dealing round {self._table.rounds_over + 1}: {cards}"


class _Observer:
    def __init__(self, game: Game, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        self.dict: dict[str, Singles] = {}
        self.tensor: Singles | None = None
        if not perfect_recall:
            self.tensor = self.dict["observation"] = np.zeros(game.observation_size, np.float32)
        elif has_tensor(game):
            self.tensor = np.zeros(tensor_size(game), np.float32)
            self.dict = parts_of(game, self.tensor)

    def set_from(self, state: OpenSpielState, player: int) -> None:
        table = state._table
        if self.tensor is None:  # as under a wrapper in C++, which asks no other method
            require_tensor(table.game)
        if "events" in self.dict:
            write_events(table.game, state._seen_by(player), self.dict["events"])
        if "observation" in self.dict:
            self.dict["observation"][:] = state._observed_by(player)

    def string_from(self, state: OpenSpielState, player: int) -> str:
        if self._perfect_recall:
            return state._told_to(player)
        return state._table.render(player) if state._dealing is None else "Dealing"


def in_openspiel(game: Game) -> Any:
    """The same game under the same options, as OpenSpiel loads it."""
    parameters = {}
    for info in game.rules.describe():
        value: Any = attrgetter(info.name)(game.rules)
        value = value or 0 if is_optional_number(info) else value
        parameters[info.name] = value if isinstance(value, int) else as_text(value)
    return pyspiel.load_game(register(game.id), parameters)


def state_at(spiel: OpenSpielGame, table: Table) -> OpenSpielState:
    """The table's position, with all its cards and its history."""
    state = spiel.new_initial_state()
    for number in table._history.chosen_rounds(None):
        for card in table._history.decks[number].tolist():
            state.apply_action(card)
        for scene in table._history.round_so_far(number)[1:]:
            for action in (scene.moves[-1].action, *rolls_of(scene.state)):
                state.apply_action(action)
    return state


def _bracketed(value: Any) -> Any:
    """OpenSpiel would take `2+2+3` in a game's name for a number, and fail."""
    return f"[{value}]" if isinstance(value, str) and value[:1].isdigit() else value


def is_optional_number(info: OptionInfo) -> bool:
    """A parameter has one type, so 0 stands for none."""
    number = info.kind.several if isinstance(info.kind, Either) else None
    return info.default == "none" and isinstance(number, Whole) and 0 not in number.numbers


def _default(info: OptionInfo) -> Any:
    value = 0 if is_optional_number(info) else info.kind.parse(info.default)
    return value if isinstance(value, int) else info.default


def _game_type(game: Game) -> Any:
    kinds, spec = pyspiel.GameType, game.spec
    players = {info.name: info.kind for info in game.rules.describe()}.get("players")
    counts = players.numbers if isinstance(players, Whole) else [game.num_players]
    return kinds(
        short_name=f"cardenvs_{spec.name}" + (f"_v{spec.version}" if spec.version else ""),
        long_name=f"cardenvs {game.id}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if game.setup.is_zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=counts[-1],
        min_num_players=counts[0],
        provides_information_state_string=True,
        provides_information_state_tensor=has_tensor(game),
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={info.name: _default(info) for info in game.rules.describe()},
    )


def register(game_id: str) -> str:
    """Make a game known to OpenSpiel, if it was registered after this module was imported.

    Args:
        game_id: Its name or id in `cardenvs`.

    Returns:
        The name that `pyspiel.load_game` takes.

    Raises:
        ValueError: If there is no such game.
    """
    kind = _game_type(game := load(game_id))
    if (name := str(kind.short_name)) not in globals():
        # OpenSpiel wants a class for each game, and pickle wants to find it in this module.
        globals()[name] = type(name, (OpenSpielGame,), {"game_id": game.id})
        pyspiel.register_game(kind, globals()[name])
    return name


for _id in registry.game_ids():
    register(_id)
