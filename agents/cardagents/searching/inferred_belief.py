"""Worlds as likely as a known policy makes them: the posterior, given the others' moves.

A population of Markov chains walks over the particles of the round that the seat cannot tell from
the true one. The moves' likelihood is brought in by degrees, as few random particles explain them.
"""

from functools import partial
from typing import Any

import numpy as np

from cardagents.agent.base import Agent
from cardagents.searching.particles import (
    Particles,
    Questions,
    Round,
    alter,
    note_what_is_seen,
    retrace,
)
from cardagents.searching.parts import chances_of
from cardenvs import Batch, Table, Turn
from cardenvs.engine.chance import derive
from cardenvs.engine.journal import ACTION_BITS
from cardenvs.episodes.journal import Journal
from cardenvs.support.arrays import Floats, Records

CHAINS = 32
_DEGREES = 24
_SWEEPS_A_WORLD = 2
_TRIES_TO_SCATTER = 8  # for each card of the deck, and each roll
_LEAST_CHANCE = 1e-3  # of any move, or a model that is a little off would leave no world at all


class ParticleWalk:
    """For one decision. It begins at `table`, and `model` plays the other seats."""

    def __init__(self, table: Table, model: Agent, window: int, key: int) -> None:
        game, (opening, deck, moves, rolls) = table.game, table.round_in_play()
        self._game, self._model, self._random = game, model, np.random.default_rng(key % 2**64)
        self._key, self._tries, length = key, 4, len(moves)
        self._places = len(deck) + len(rolls)
        notes = np.zeros(length + 1, np.int64), np.zeros(length, np.bool_), rolls.copy()
        self._round = Round(opening, table.player, *notes, window)
        keys = np.zeros((CHAINS, length), np.int64)
        self._particles = Particles._make(
            [*(np.tile(part, (CHAINS, 1)) for part in (deck, moves, rolls)), keys]
        )
        self._log_chances = np.zeros(keys.shape)
        self._worlds = game.kernel.blank_records(CHAINS)
        told = max(len(table.events(seat)) for seat in range(game.num_players))
        self._journal = Journal(game, CHAINS, max(2 * told, window), keeps_moves=False)
        events, places = np.zeros((keys.size, window), np.int32), np.zeros((keys.size, 2), np.int64)
        self._asked = Questions(game.kernel.blank_records(keys.size), events, places)
        self._run(note_what_is_seen, self._particles, self._worlds, self._journal.arrays)
        self._warm_up()

    def _warm_up(self) -> None:
        self._alter(self._particles, _TRIES_TO_SCATTER * self._places)
        self._appraise(self._particles, self._log_chances)
        for degree in range(1, _DEGREES + 1):
            self._favour(self._log_chances.sum(axis=1) / _DEGREES)
            changed = self._sweep(degree / _DEGREES)
            # Late in a round few swaps fit. Two in three particles are to get a real change.
            wanted = self._tries * (1.5 if changed < 2 / 3 else 0.8)
            self._tries = int(np.clip(round(wanted), 2, 2 * self._places))

    def draw(self, count: int) -> Batch:
        """Each seat's events in them begin with this round."""
        drawn = []
        for _ in range(-(-count // CHAINS)):
            for _ in range(_SWEEPS_A_WORLD):
                self._sweep(1)
            drawn.append([part.copy() for part in self._particles])
        particles = Particles._make(
            np.concatenate(parts)[:count] for parts in zip(*drawn, strict=True)
        )
        worlds = self._game.kernel.blank_records(count)
        journal = self._journal.take(np.zeros(count, np.int64))
        self._retrace(particles, worlds, journal)
        worlds["key"], worlds["episode"] = self._random.integers(2**63, size=count), 0
        journal.window = self._round.window
        return Batch.from_records(self._game, worlds, journal if journal.window else None)

    def _sweep(self, power: float) -> float:
        """A Metropolis step in each chain. Returns the share that was offered a real change."""
        offered = Particles._make(part.copy() for part in self._particles)
        log_chances = self._log_chances.copy()
        self._alter(offered, self._tries)
        self._appraise(offered, log_chances)
        changed = (offered.keys != self._particles.keys).any(axis=1).mean()
        gains = power * (log_chances - self._log_chances).sum(axis=1)
        is_taken = gains > -self._random.exponential(size=CHAINS)
        self._log_chances[is_taken] = log_chances[is_taken]
        self._particles = Particles._make(
            map(partial(np.where, is_taken[:, None]), offered, self._particles)
        )
        return float(changed)

    def _favour(self, log_weights: Floats) -> None:
        """Systematic resampling, which leaves chains of equal weight as they are."""
        ends = np.exp(log_weights - log_weights.max()).cumsum()
        kept = ends.searchsorted((np.arange(CHAINS) + self._random.random()) / CHAINS * ends[-1])
        self._particles = Particles._make(part[kept] for part in self._particles)
        self._log_chances = self._log_chances[kept]

    def _alter(self, particles: Particles, tries: int) -> None:
        self._key = derive(self._key, 0)
        self._run(alter, particles, self._worlds, self._journal.arrays, tries, self._key)

    def _appraise(self, particles: Particles, log_chances: Floats) -> None:
        """Bring their keys and `log_chances` up to date."""
        count = self._retrace(particles, self._worlds, self._journal)
        log_chances[particles.keys == 0] = 0
        if not count:
            return
        places = tuple(self._asked.places[:count].T)
        _, firsts, twins = np.unique(particles.keys[places], return_index=True, return_inverse=True)
        events = self._asked.events[firsts].view(np.int8).reshape(len(firsts), -1, 4)
        turn = Turn.from_records(self._game, self._asked.states[firsts], events)
        actions = particles.moves[places][firsts] & ACTION_BITS
        chances = chances_of(self._model, turn)[np.arange(len(firsts)), actions]
        log_chances[places] = np.log(np.maximum(chances, _LEAST_CHANCE))[twins]

    def _retrace(self, particles: Particles, worlds: Records, journal: Journal) -> int:
        spare = np.empty((self._game.num_players, 2), np.int64)
        return int(self._run(retrace, particles, worlds, journal.arrays, self._asked, spare))

    def _run(self, driver: Any, *arguments: Any) -> Any:
        compiled = self._game.spec.compiled(driver)
        return compiled(self._game.kernel.rules, self._round, *arguments)
