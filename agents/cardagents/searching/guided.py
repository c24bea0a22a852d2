"""A search that joins a policy, a value and a belief, which it takes from outside."""

from __future__ import annotations

from functools import partial
from zlib import crc32

import numpy as np

from cardagents.agent.base import at_temperature
from cardagents.agent.catalog import checked_game, make
from cardagents.agent.game_agent import GameAgent
from cardagents.agent.kit import MAX_BUDGET, USUAL_BUDGET, USUAL_DEPTH
from cardagents.agent.needs import Needs, derived, needs_of
from cardagents.agent.protocols import AgentLike
from cardagents.agent.stopping import check_not_stopped, stopping_together
from cardagents.searching import beliefs
from cardagents.searching.budget import MOST_WORLDS_AT_ONCE, tried_within_budget
from cardagents.searching.endgames import MOVES_A_STEP, unrefuted
from cardagents.searching.evidence import Evidence
from cardagents.searching.parts import (
    Belief,
    Searched,
    Tried,
    Value,
    chances_of,
    if_named,
    rounded,
    value_of,
)
from cardagents.searching.trials import StandIn, Trials
from cardenvs import Game, Table, Turn
from cardenvs.engine import chance
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Ints
from cardenvs.support.checks import flag, plain_text, real_number, whole_number
from cardenvs.support.files import PathLike
from cardenvs.support.threads import MAX_THREADS, split, usable_cores

INFERRED = "inferred"

_GREEDY_AS = 0.3  # the temperature at which a greedy network's moves are weighed: 0 gives no slope
_STEPS_TO_BEGIN = 2  # for the prior, and for a belief's chances
_LEAST_PRIOR = 1e-3  # for an action that an agent never plays
_UNTHINKABLE = 11  # in log-probability behind the favourite, from where an action is not tried


class GuidedSearch(GameAgent):
    """A search at play time, made of parts that you choose. `expert` is one.

    For each decision it draws worlds from its belief, tries the policy's likeliest actions in each,
    and lets agents play on. It leaves the policy's own choice only as far as these trials carry.
    Its parts never get the true hidden cards.

    Args:
        game: The game that it is to play.
        policy: The agent, as `make` takes it, whose probabilities are the prior, and which plays
            the searching seat in the trials. A network's prior is its softmax.
        opponents: The agent that plays the other seats in the trials. By default it is `policy`.
        heuristic_share: The share of the worlds, from 0 to 1, in which the game's heuristic plays
            the other seats instead. It hedges against a field that is unlike `opponents`.
        value: The name or path of a network, or an object with `value(turn)`. With it, a trial
            stops early and is estimated. Without, it is played to the end of the round.
        depth: With a `value`, a trial stops at the seat's first choice after so many choices of
            any seats, or in the next round. It is 8 by default. A play of several actions is one.
        belief: Where the worlds come from. By default they are uniform. It may be the name or path
            of a network, or an object with `worlds(turn, repeats, seed)`, `weights(worlds)` or
            `belief(turn)`. `"inferred"` works out how likely `opponents` were to make their moves.
        budget: The most steps that one decision may take, up to a million. A step is one run of a
            network, one drawn world, or one row that another part is asked for. Where that does
            not pay for all actions, the likeliest are tried.
        solves_endgames: Whether it solves a position with two sides in which the seat can tell
            where all cards lie, and then tries only the best actions. The solver may make 128
            moves for each step of the `budget`, and these cost no steps.
        seed: Fixes its chance. `None` draws one.
        threads: The most cores over which `act_batch` shares its tables out. It changes no
            choice, and needs all parts to be built-in agents or networks.
        name: What results call it.

    Raises:
        ValueError: If an agent is unknown, a network lacks the head that is needed, a number is
            out of range, two arguments do not go together, or the game cannot resample.
        TypeError: If a part is none of these kinds, or `game` is no `Game`.
    """

    def __init__(
        self,
        game: Game,
        policy: AgentLike,
        *,
        opponents: AgentLike | None = None,
        heuristic_share: float = 0,
        value: PathLike | Value | None = None,
        depth: int | None = None,
        belief: PathLike | Belief | None = None,
        budget: int = USUAL_BUDGET,
        solves_endgames: bool = False,
        seed: int | None = 0,
        threads: int = 1,
        name: str = "guided search",
    ) -> None:
        seed = chance.checked_seed(seed)
        super().__init__(plain_text("name", name, 200), checked_game(game), seed)
        self._budget = whole_number("budget", budget, 1, MAX_BUDGET)
        self._threads = min(whole_number("threads", threads, 1, MAX_THREADS), usable_cores())
        self._solves_endgames = flag("solves_endgames", solves_endgames)
        share = real_number("heuristic_share", heuristic_share, 0, 1)
        if depth is not None and value is None:
            raise ValueError("depth needs a value: without one, a trial goes to the round's end")
        depth = USUAL_DEPTH if depth is None else whole_number("depth", depth, 1, 2**31)
        is_inferred = isinstance(belief, str) and belief == INFERRED
        game.spec.require("resample", *["retell"] * is_inferred)

        player = make(policy, game, seed)
        opponent = None if opponents is None else make(opponents, game, seed)
        own = rounded(player, game)
        others = own if opponent is None else rounded(opponent, game)
        valuer = if_named(value, game, seed)
        believer = None if is_inferred else if_named(belief, game, seed)
        self._players, self._prior = (own, others), at_temperature(own, 1)
        self._stand_in = StandIn(make("heuristic", game, seed), share) if share else None
        estimate = None if valuer is None else value_of(valuer, game, may_see_all=True)
        self._horizon = estimate, depth
        self.search_parts = [p for p in (player, opponent, valuer, believer) if p is not None]
        self._needs = _needs_of_all([needs_of(part) for part in self.search_parts], is_inferred)
        if threads > 1 and not self._needs.is_shareable:
            raise ValueError("threads needs built-in parts, as yours may not be safe to share")
        self._source = beliefs.source_of(believer)
        if is_inferred:
            window = max(needs_of(part).window for part in self.search_parts)
            self._source = partial(beliefs.inferred, at_temperature(others, _GREEDY_AS), window)
        elif needs_of(others).events:
            raise ValueError(
                f"agent {others.name!r} reads its seat's events, which only the worlds of "
                f'belief="{INFERRED}" have for the other seats'
            )

    @derived
    def needs(self) -> Needs:
        """Whatever any of its parts needs."""
        return self._needs

    def act_batch(self, turn: Turn) -> Ints:
        return self._search(self._checked(turn, "act_batch")).actions

    def search(self, turn: Turn) -> Searched:
        """Choose as `act_batch` does, and tell what each action is worth.

        Args:
            turn: The pending decisions, as from `Batch.turn`.

        Returns:
            `actions`, and `gains` with a row for each table and a column for each action: what it
            is expected to earn more than the policy's favourite, or NaN if it was not tried. In
            a solved endgame, that is the favourite among the best actions.
        """
        return self._search(self._checked(turn, "search"))

    def try_out(self, table: Table, actions: list[int], worlds: int, key: int) -> Tried:
        """Play `actions` out in so many `worlds` of `table`, which `key` fixes, for `advise`."""
        draw = self._begin(self._checked(table.turn(self._needs.window), "try_out"), key)[1]
        trials = Trials(self._game, *self._players, stand_in=self._stand_in)
        counts = np.diff([*range(0, worlds, MOST_WORLDS_AT_ONCE), worlds]).tolist()
        parts = [
            Tried(batch.records, weights, trials.outcomes(batch, np.array(actions)))
            for batch, weights in map(draw, counts)
        ]
        return Tried._make(map(np.concatenate, zip(*parts, strict=True)))

    def _search(self, turn: Turn) -> Searched:
        actions, gains = found = Searched.blank(len(turn), self._game)
        actions[:], is_free = turn.action_mask.argmax(axis=1), turn.action_mask.sum(axis=1) > 1
        gains[~is_free, actions[~is_free]] = 0
        free = np.flatnonzero(is_free).tolist()

        def choose(begin: int, end: int) -> None:
            for index in free[begin:end]:
                check_not_stopped()
                evidence = self._try(turn.part(index, index + 1))
                actions[index] = evidence.best
                gains[index, [*evidence.gains]] = [*evidence.gains.values()]

        choose(0, 1)  # which compiles here, where Ctrl-C can interrupt it
        free = free[1:]
        if self._threads > 1:
            with stopping_together() as run:
                split(partial(run, choose), len(free), self._threads, 1)
        else:
            choose(0, len(free))
        return found

    def _checked(self, turn: Turn, method: str) -> Turn:
        """With arrays that nobody has changed."""
        return super()._checked(turn, method).part(0, len(turn))

    def _begin(self, turn: Turn, key: int) -> tuple[Turn, beliefs.Draw]:
        """The decision in one world, so that no part can peek, and the source of all others."""
        key = chance.derive(key, int(true_records(turn)["moves"][0]))
        masked = turn.in_a_world(chance.derive(key, 0))
        return masked, self._source(masked, chance.derive(key, 1))

    def _try(self, turn: Turn) -> Evidence:
        turn, draw = self._begin(turn, self._key)
        legal = np.flatnonzero(turn.action_mask[0])
        chances = chances_of(self._prior, turn)[0, legal]
        log_chances = np.log(np.where(chances > 0, chances, _LEAST_PRIOR))
        order = np.argsort(-log_chances, kind="stable")
        if self._solves_endgames:
            best = unrefuted(turn, legal[order].tolist(), self._key, MOVES_A_STEP * self._budget)
            order = legal.searchsorted(best)
        order = order[log_chances[order] > log_chances[order[0]] - _UNTHINKABLE]
        trials = Trials(self._game, *self._players, *self._horizon, self._stand_in)
        trials.most_steps = self._budget - _STEPS_TO_BEGIN
        # The view, so that no action is always the one that a tight budget leaves out.
        lots = np.random.default_rng([self._key % 2**64, crc32(turn.observation.tobytes())])
        return tried_within_budget(trials, draw, legal[order], log_chances[order], lots)


def _needs_of_all(parts: list[Needs], is_inferred: bool) -> Needs:
    return Needs(
        events=max(each.events for each in parts),
        history=is_inferred or any(each.history or each.tables for each in parts),
        memory=any(each.memory for each in parts),
        lots="unknown" if any(each.lots == "unknown" for each in parts) else "none",
        one_thread=any(each.one_thread for each in parts),
        cpu=True,
        microseconds=20_000,
    )
