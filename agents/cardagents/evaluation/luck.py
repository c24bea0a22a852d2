"""Control variates for the arena, as in AIVAT: how much of each result was luck.

After each step of chance, the measured seat's prospects are compared with their mean over fresh
draws of that step. The steps are the later deals, the cards that nobody had seen, the rolls, and
the lots of built-in agents. Each difference has a mean of 0 however poor the value is, so taking
their sum off a result leaves its mean alone. The first deal is left out, as the replays cancel it.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from cardagents.agent.base import Agent, users_code
from cardagents.agent.kit import kit_of
from cardagents.agent.needs import needs_of
from cardagents.agent.stopping import check_not_stopped
from cardagents.evaluation.replays import allies_in
from cardagents.networks.weights import has_pretrained
from cardagents.rollouts.lineup import Lineup
from cardagents.searching.parts import Value, checked_answer, if_named, is_network, value_of
from cardenvs import Game, Turn
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import contract, flow, journal
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.journal import ACTION_BITS
from cardenvs.episodes.journal import Journal
from cardenvs.support.arrays import Bytes, Floats, Ints, Records
from cardenvs.support.files import PathLike

FEWEST_DEALS = 20
REDRAWS = 16
_FOLDS = 10
_GAMES_AT_ONCE = 1024


class Control(NamedTuple):
    name: str
    value: Value
    stand_in: Agent | None  # a fast agent that plays much as the measured one may

    @classmethod
    def of(cls, game: Game, wanted: "bool | PathLike | Value", seed: int) -> Self | None:
        """From the arena's `reduce_variance`."""
        if isinstance(wanted, bool | np.bool_):
            if not wanted:
                return None
            network = kit_of(game).tuning.network
            if not has_pretrained(game, network):
                raise ValueError(
                    f"reduce_variance=True needs {network}, which {game!r} lacks: "
                    "pass the path of a network with a value head instead"
                )
            wanted = network
        part = if_named(wanted, game, seed)
        name = str(getattr(part, "name", type(part).__name__))
        value = value_of(part, game, may_see_all=False)
        return cls(name, value, part.rounded() if is_network(part) else None)


class Luck:
    """Of games that have been played."""

    def __init__(self, game: Game, value: Value, lineup: Lineup, key: int) -> None:
        self._game, self._value, self._lineup, self._key = game, value, lineup, key
        self._with_lots = {
            number: agent
            for number, agent in lineup.agents.items()
            if (needs := needs_of(agent)).lots == "stated" and not (needs.python or needs.events)
        }

    def of_games(self, starts: Records, seated: Ints, played: Journal) -> Floats:
        """(games, 2): in the view of agent number 1 and its team, and in the others'.

        If the `starts` were chosen, so were the unseen cards of their round, which are no luck.
        Nor are the deals that they were given for later rounds.
        """
        (moves, lengths), tracks = played.all_moves(), played.arrays.tracks
        luck, firsts = np.zeros((len(starts), 2)), lengths.cumsum() - lengths
        seats, by_chance = (seated == 1).argmax(axis=1), starts["round"].astype(int)
        by_chance = np.maximum(by_chance + bool(played.starts), tracks["chosen_rounds"])
        for part in np.array_split(np.arange(len(starts)), -(-len(starts) // _GAMES_AT_ONCE)):
            states = starts.take(part)
            for number in range(lengths[part].max()):
                check_not_stopped()
                goes_on = lengths[part] > number
                part, twins = part[goes_on], states[goes_on].repeat(REDRAWS + 1)
                self._run(_redraw, twins, self._key, by_chance[part])
                actions = (moves[firsts[part] + number] & ACTION_BITS).astype(np.int64)
                actions = self._redrawn(actions, twins, seated[part])
                self._run(_move, twins, actions, tracks.take(part), played.arrays.decks)
                states = twins[:: REDRAWS + 1]
                luck[part] += self._surprise(twins, seats[part])
        return luck

    def _redrawn(self, actions: Ints, twins: Records, seated: Ints) -> Ints:
        movers = self._lineup.agents_to_act(twins, seated.repeat(REDRAWS + 1, axis=0))
        movers[:: REDRAWS + 1], actions = 0, actions.repeat(REDRAWS + 1)
        for number, agent in self._with_lots.items():
            if (is_its := movers == number).any():
                actions[is_its] = agent.act_batch(Turn.from_records(self._game, twins[is_its]))
        return actions

    def _surprise(self, twins: Records, seats: Ints) -> Floats:
        """(games, 2): how much better the true step is for the seat than its copies."""
        game, players = self._game, self._game.num_players
        surprise, allies = np.zeros((len(seats), 2)), allies_in(game)
        for places in range(players):
            viewers = ((seats + places) % players).repeat(REDRAWS + 1)
            prospects = twins["returns"][np.arange(len(twins)), viewers]
            views = game.kernel.observations(twins, viewers).reshape(len(seats), REDRAWS + 1, -1)
            differ = (views != views[:, :1]).any(axis=(1, 2)).repeat(REDRAWS + 1)
            if (asked := differ & (twins["player"] != NOBODY)).any():
                seen = twins[asked]
                seen["player"] = viewers[asked]
                with users_code("value of the arena"):
                    values = self._value.value(Turn.from_records(game, seen))
                prospects[asked] += checked_answer("value", values, (len(seen),))
            prospects = prospects.reshape(len(seats), -1)
            gain = prospects[:, 0] - prospects[:, 1:].mean(axis=1)
            is_ally = allies[seats, (seats + places) % players]
            share = np.where(
                is_ally, 1 / allies[seats].sum(axis=1), -1 / (~allies[seats]).sum(axis=1)
            )
            surprise[np.arange(len(seats)), 1 - is_ally] += share * gain
        return surprise

    def _run(self, driver: Any, twins: Records, *more: Any) -> None:
        self._game.spec.compiled(driver)(twins, self._game.kernel.rules, *more)


def weighed(luck: Floats, results: Floats) -> Floats:
    """For each deal, the mix of its kinds of luck that best explains the results of other deals.

    A mix that was fitted to the deal itself would bias the mean.
    """
    folds, mixed = np.arange(len(results)) % _FOLDS, np.empty(len(results))
    for fold in range(_FOLDS):
        known, paid = luck[folds != fold], results[folds != fold]
        shares = np.linalg.lstsq(known - known.mean(axis=0), paid - paid.mean(), rcond=1e-6)[0]
        mixed[folds == fold] = luck[folds == fold] @ shares.clip(-1, 2)
    return mixed


def _redraw(twins: Records, options: Records, key: int, first_rounds: Ints) -> None:
    """Each game's first record stays as it is, and its copies get chance of their own."""
    for row in range(len(twins)):
        game, number = divmod(row, REDRAWS + 1)
        if number:
            twin = state_at(twins, row)
            twin.key = derive(derive(twin.key ^ key, twin.moves), number)
            if twin.round >= first_rounds[game]:
                contract.shuffle_unseen(twin, rules_at(options, 0), derive(twin.key, -1))


def _move(twins: Records, options: Records, actions: Ints, tracks: Records, decks: Bytes) -> None:
    for row in range(len(twins)):
        twin, rules = state_at(twins, row), rules_at(options, 0)
        flow.move(twin, rules, actions[row])
        if twin.player == NOBODY and not flow.is_over(twin, rules):
            journal.deal_untold(twin, rules, state_at(tracks, row // (REDRAWS + 1)), decks)
        flow.prepare_turn(twin, rules)
