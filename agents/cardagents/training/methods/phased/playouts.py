"""Policy iteration by playouts: the actor learns what its other likely actions would have earned.

A playout follows the actor's likeliest actions in all seats to the round's end, with the cards as
they lie. So two actions are compared on the same cards, and the deal's luck cancels out.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cardagents.rollouts.lineup import LEARNER, Lineup
from cardagents.training.acting import likeliest
from cardagents.training.methods.ppo import PPO, Lessons
from cardagents.training.model import Seen
from cardenvs import Batch, Turn
from cardenvs.support.arrays import Bytes, Floats, Ints, Singles

_SURE_TO_BE_TRIED = 0.2  # a less likely action is tried less often, and counts so much more
_ROWS_AT_ONCE = 2048  # so that the layers stay in the cache
_DETOURS = 0.15  # the chance that a table goes on with a tried action, and not the likeliest


class _Trials(NamedTuple):
    """One decision at each of some tables. The action that a table took is not played out."""

    seen: Seen
    state: Bytes
    rows: Ints
    seats: Ints
    before: Floats  # what the seat had earned
    likeliest: Ints
    taken: Ints
    weights: Singles  # by table and action: 1 over the chance of being tried, or 0 if it was not
    played_out: tuple[Ints, Ints]  # the indices among these tables, and the actions
    endings: Floats  # of each of those: all seats' returns


def improve(ppo: PPO, begin: int, end: int) -> None:
    run, tables, events = ppo.run, ppo.recipe.tables, ppo.actor.events
    batch = run.game.batch(tables, run.fresh_seed(), events=events, autoreset=False)
    # The predictions train the critic too, and nothing before them needs it but PPO.
    last_share = ppo.recipe.predictions
    trains_critic = not last_share or end < (1 - last_share) * run.clock.end - 1
    while run.clock.now < end:
        before = batch.records["moves"].sum()
        lessons, gains = _round(ppo, batch)
        run.count_steps(batch.records["moves"].sum() - before)
        batch.raw.deal_anew(batch.done)
        # As the processes play different numbers of decisions, and must agree on the count.
        decisions = run.processes.mean(len(gains))
        ppo.done.fill_(run.clock.share_done(begin, end, decisions))
        for rows, minibatch in ppo.minibatches(lessons):
            opinion = ppo.opinion(minibatch.seen)
            gain = (opinion.log_probs.softmax(1) * gains[rows]).sum(1)
            ppo.step_actor(gain, opinion, minibatch)
            if trains_critic:
                ppo.step_critic(minibatch)
        ppo.advance(max(decisions, 1), "playouts")


def _round(ppo: PPO, batch: Batch) -> tuple[Lessons, Tensor]:
    """One at each table. The gains are what each action earns more than the likeliest one."""
    run, rounds, steps = ppo.run, batch.records["round"].copy(), []
    while len(rows := _with_a_choice(batch, rounds)):
        steps.append(_try_actions(ppo, batch, rows))
        _play(batch, rows, steps[-1].taken)
    if not steps and not (batch.done.all() and not rounds.any()):
        batch.raw.deal_anew(batch.done)  # by chance, no table had a choice in this round
        return _round(ppo, batch)
    if not steps:
        raise ValueError(f"no seat had a choice at {len(batch):,} tables of {run.game!r}")
    endings, gains, returns = batch.returns.copy(), [], []
    for step in reversed(steps):  # `endings` is of the likeliest actions from the next step on
        own, (tried, actions) = np.arange(len(step.rows)), step.played_out
        earned = np.zeros(step.weights.shape, np.float32)
        earned[own, step.taken] = endings[step.rows, step.seats]
        earned[tried, actions] = step.endings[np.arange(len(tried)), step.seats[tried]]
        is_likeliest = actions == step.likeliest[tried]
        endings[step.rows[tried[is_likeliest]]] = step.endings[is_likeliest]
        usual = earned[own, step.likeliest]
        gains.append((earned - usual[:, None]) * step.weights)
        returns.append(usual - step.before)
    seen = Seen(*map(torch.cat, zip(*(step.seen.arrays for step in reversed(steps)), strict=True)))
    state, gain, earned_later = (
        run.processes.tensor(np.concatenate(parts))
        for parts in ([step.state for step in reversed(steps)], gains, returns)
    )
    lessons = Lessons(seen, state, earned_later / ppo.scale, torch.ones_like(earned_later))
    return lessons, gain / ppo.scale


def _try_actions(ppo: PPO, batch: Batch, rows: Ints) -> _Trials:
    turn, own, chance = batch.turn(rows), np.arange(len(rows)), ppo.run.chance
    log_probs = ppo.actor.policy(seen := ppo.seen(turn))
    usual = likeliest(log_probs, seen.action_mask).cpu().numpy()
    odds = np.minimum(log_probs.softmax(1).cpu().numpy() / _SURE_TO_BE_TRIED, 1)
    is_tried = chance.random(odds.shape, np.float32) < odds
    is_tried[own, usual] = False
    weights = np.divide(1, odds, np.zeros_like(odds), where=is_tried)

    detours = (chance.random(odds.shape, np.float32) + is_tried).argmax(axis=1)
    is_detour = is_tried[own, detours] & (chance.random(len(rows)) < _DETOURS)
    taken = np.where(is_detour, detours, usual)
    is_tried[own, usual] = True
    is_tried[own, taken] = False
    tried, actions = is_tried.nonzero()
    endings = _played_out(ppo, batch, rows[tried], actions)
    before = batch.returns[rows, turn.seat]
    known = turn.state, rows, turn.seat, before, usual, taken, weights
    return _Trials(seen, *known, (tried, actions), endings)


def _played_out(ppo: PPO, original: Batch, rows: Ints, actions: Ints) -> Floats:
    if not len(rows):
        return np.empty((0, original.game.num_players))
    batch, rounds = original.take(rows), original.records["round"][rows]
    before = batch.records["moves"].sum()
    _play(batch, np.arange(len(rows)), actions)
    while len(rows := _with_a_choice(batch, rounds)):
        parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        _play(batch, rows, np.concatenate([_likeliest(ppo, batch.turn(part)) for part in parts]))
    ppo.run.count_steps(batch.records["moves"].sum() - before)
    return batch.returns.copy()


def _likeliest(ppo: PPO, turn: Turn) -> Ints:
    seen = ppo.seen(turn)
    return np.asarray(likeliest(ppo.actor.logits(seen), seen.action_mask).cpu().numpy())


def _with_a_choice(batch: Batch, rounds: Ints) -> Ints:
    """The tables that are still in these rounds, once their forced moves are played."""
    seated = np.full((len(batch), batch.game.num_players), LEARNER, np.int64)
    Lineup(batch.game, [], skip_forced=True).play(batch, seated)
    return np.flatnonzero(~batch.done & (batch.records["round"] == rounds))


def _play(batch: Batch, rows: Ints, actions: Ints) -> None:
    ids, active = np.zeros(len(batch), np.int64), np.zeros(len(batch), np.bool_)
    ids[rows], active[rows] = actions, True
    batch.raw.advance(ids, active)
