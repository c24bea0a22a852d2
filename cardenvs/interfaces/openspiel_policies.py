"""Asking one of OpenSpiel's policies about a table."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from cardenvs.errors import missing_extra
from cardenvs.interfaces.openspiel import OpenSpielGame, in_openspiel, state_at
from cardenvs.play.game import Game, load
from cardenvs.play.table import Table

with missing_extra("OpenSpiel", "openspiel"):
    import pyspiel

_LEDUC = "leduc_poker"  # OpenSpiel's own, whose cards and actions have the numbers of ours
_PROBED_EPISODES, _PROBED_MOVES = 3, 4


class PolicyAtTables:
    """The policy is for `game` as this library's adapter gives it, or for OpenSpiel's Leduc."""

    def __init__(self, policy: Any, game: Game) -> None:
        self._policy = policy
        fitting = [in_openspiel(game), *[pyspiel.load_game(_LEDUC)] * (game == load("leduc"))]
        if isinstance(own := getattr(policy, "game", None), pyspiel.Game):
            if not any(_is_same(own, each) for each in fitting):
                theirs = repr(own.game) if isinstance(own, OpenSpielGame) else own
                raise ValueError(
                    f"this OpenSpiel policy is for another game, {theirs}, and not for {game!r}"
                )
            self._spiel = own
        elif type(policy) in (pyspiel.Policy, pyspiel.TabularPolicy):
            self._spiel = _known_to(policy, fitting, game)
        else:
            self._spiel = fitting[0]

    def state_at(self, table: Table) -> Any:
        """With all of the table's cards."""
        return _state_at(self._spiel, table)

    def chances(self, state: Any) -> Mapping[int, float]:
        """By action."""
        cause: Exception | None = None
        try:
            if chances := dict(self._policy.action_probabilities(state)):
                return chances
        except (KeyError, pyspiel.SpielError) as error:
            cause = error
        raise ValueError(
            "this OpenSpiel policy may be for another game, other options or another seat, as it "
            f"has no answer in the information state {state.information_state_string()!r}"
        ) from cause


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, OpenSpielGame):
        return isinstance(other, OpenSpielGame) and one.game == other.game
    first, second = ((it.get_type().short_name, it.get_parameters()) for it in (one, other))
    return first == second


def _state_at(spiel: Any, table: Table) -> Any:
    if isinstance(spiel, OpenSpielGame):
        return state_at(spiel, table)
    table._history.require_whole()
    state, cards = spiel.new_initial_state(), iter(table._history.decks[0].tolist())
    for move in (*table.history, None):
        while state.is_chance_node():
            state.apply_action(next(cards))
        if move:
            state.apply_action(move.action)
    return state


def _known_to(policy: Any, spiels: list[Any], game: Game) -> Any:
    """A table in C++ does not say what game it is for, and may play at random in any other.

    Asked by the text of an information state, it does show whether it has that one.
    """
    for table in _openings(game):
        for spiel in spiels:
            with suppress(pyspiel.SpielError):
                if policy.get_state_policy(_state_at(spiel, table).information_state_string()):
                    return spiel
    raise ValueError(
        f"this OpenSpiel policy is for another game, or has hardly been trained: it knows none of "
        f"the information states that were tried in {game!r}"
    )


def _openings(game: Game) -> Iterator[Table]:
    for seed in range(_PROBED_EPISODES):
        table, random = game.table(seed), np.random.default_rng(seed)
        while not table.done and len(table.history) < _PROBED_MOVES:
            yield table
            table.play(random.choice(table.legal_actions()))
