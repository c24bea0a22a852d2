"""PPO with action masks, and with advantages from a critic that sees all cards.

All seats share the actor, unless it has opponents. With a magnet it is magnetic mirror descent.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import torch
from torch import Tensor

from cardagents.agent.kit import kit_of
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import Decisions
from cardagents.evaluation.exact.size import is_small
from cardagents.networks.heads import BELIEF, VALUE, hidden_cards
from cardagents.rollouts.collector import Collector
from cardagents.rollouts.transitions import Transitions
from cardagents.training.acting import likeliest, of_actions, sample, shuffled
from cardagents.training.distributed import Processes
from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.graphs import Graph
from cardagents.training.log import Outline, is_finished
from cardagents.training.losses import belief_loss, divergence, mean, schedule
from cardagents.training.model import Opinion, Outputs, Seen, seen_in
from cardagents.training.module_checks import frozen
from cardagents.training.muon import Muon
from cardagents.training.networks import first_networks, reward_scale, shipped
from cardagents.training.opponents import OnTensors, PastSelves, opponent_for
from cardagents.training.planning import check_all_is_used, planned
from cardagents.training.recipe import Recipe
from cardagents.training.run import Diverged, Method, Run
from cardagents.training.settings import is_named, with_defaults
from cardagents.training.sources import Sources
from cardenvs import Turn

_FINEST_SHARE = 20  # of the seats that go to the pool: a twentieth
_SPARSER = 8
# A small game is judged by its exploitability, so the policy must settle without a magnet.
_TO_MIX = {"momentum": 0.0, "entropy_decay": 0.3}
# In place of a kit's values for playouts, which only refine what was imitated.
_FROM_NOTHING = {"actor_rate": 0.02, "entropy": 0.05}
_OTHER_PHASES = "imitation", "playouts", "predictions"


class Lessons(NamedTuple):
    """Some decisions, with what the heads and the critic are to learn from them."""

    seen: Seen
    state: Tensor  # in a minibatch, as the critic takes it
    returns: Tensor  # in units of the `scale`
    weights: Tensor  # 1, or 0 for a row that only fills a fixed shape


Learn: TypeAlias = Callable[[Transitions, Lessons], None]


class PPO(Method):
    outline = Outline(
        phases=["ppo"],
        figures=["entropy", "value_loss", "kl"],
        rare_figures=["value_head_loss", "belief_loss"],
        notes={"temperature": 0.0},  # at which the last report played
        may_change=["tables", "imitation_tables", "precision"],
    )
    settings_class = Recipe
    takes = ("several_processes", "against", "start", "pool", "model", "batch_device")

    @staticmethod
    def planned(
        recipe: Recipe, sources: Sources, processes: Processes, minutes: float | None
    ) -> Recipe:
        for phase in _OTHER_PHASES:
            if is_named(recipe, phase) and getattr(recipe, phase):
                raise ValueError(f"the method ppo has no phase of {phase}, which phased has")
        alone: dict[str, Any] = dict.fromkeys(_OTHER_PHASES, 0.0)
        alone |= {} if is_named(recipe, "magnet") else {"magnet": 0.0}
        recipe = planned(replace(recipe, **alone), sources, processes, minutes)
        if kit_of(sources.game).recipe.get("playouts"):
            recipe = with_defaults(recipe, _FROM_NOTHING)
        return with_defaults(recipe, _TO_MIX) if is_small(sources.game) else recipe

    def __init__(self, run: Run, recipe: Recipe) -> None:
        check_all_is_used(recipe, run.sources, run.processes)
        self.run, self.recipe, self.scale = run, recipe, reward_scale(run.game)
        coefs = {VALUE: recipe.value_coef, BELIEF: recipe.belief_coef}
        self.heads = {name: coef for name, coef in coefs.items() if coef}
        self.actor, self.critic = first_networks(run, recipe, [*self.heads], self.scale)
        self.actor_optimiser = Muon(self.actor, run.processes, recipe.momentum)
        self.critic_optimiser = Muon(self.critic, run.processes)
        self.done = run.processes.tensor(0.0)  # the share of the phase, for the schedules
        self.magnet = frozen(self.actor) if recipe.magnet else None
        # The actors of the latest reports, from the newest.
        self.past_selves = [frozen(self.actor) for _ in run.log[: recipe.past_selves]]
        # An equilibrium mixes its actions. A best response need not.
        is_sound = run.is_exact or recipe.magnet > 0 or is_small(run.game)
        self._temperature = float(run.sources.against is None and is_sound)

    def train(self) -> None:
        self.learn(0, self.run.clock.end)

    def warm_up(self) -> None:
        self._collector().collect(2, padded=self.run.processes.is_queued)

    def learn(self, begin: int, end: int) -> None:
        self.repeat("ppo", begin, end, self._improve, self.recipe.haste)

    def _improve(self, data: Transitions, lessons: Lessons) -> None:
        tensor, clip = self.run.processes.tensor, self.recipe.clip
        actions, old_log_probs = tensor(data.action), tensor(data.extras["log_prob"])
        advantages = tensor(data.advantage)
        advantages = advantages / (mean(advantages.square(), lessons.weights).sqrt() + 1e-8)
        for rows, minibatch in self.minibatches(lessons):
            opinion, advantage = self.opinion(minibatch.seen), advantages[rows]
            change = of_actions(opinion.log_probs, actions[rows]) - old_log_probs[rows]
            ratio = (change * minibatch.weights).exp()
            gain = torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)
            self._noted_mean("kl", ratio - 1 - change, minibatch)
            self.step_actor(gain, opinion, minibatch)
            self.step_critic(minibatch)

    # Collecting

    def repeat(self, phase: str, begin: int, end: int, learn: Learn, haste: float = 0) -> None:
        """On a GPU an update has fixed shapes and never waits, so it is replayed as one graph."""
        run, decisions, lineup = self.run, self.recipe.tables * self.recipe.steps, None
        update: Callable[[], Tensor]
        while run.clock.now < end:
            if lineup != (lineup := self._lineup()):  # a collector keeps its pool
                collector = self._collector(haste * self.scale)
                update = partial(self._update, collector, learn)
                if run.processes.is_queued and not run.sources.has_users_code:  # which might wait
                    update = Graph(update)
            self.done.fill_(run.clock.share_done(begin, end, decisions))
            try:
                valid = update()
            except Diverged:
                raise Diverged from None  # without the note that blames an agent's code
            collector.wait()
            if run.processes.is_queued:  # where a table may sit a step out
                decisions = max(run.processes.mean(int(valid.sum())), 1)
            self.advance(decisions, phase, collector.new_steps())

    def _update(self, collector: Collector, learn: Learn) -> Tensor:
        tensor, is_queued = self.run.processes.tensor, self.run.processes.is_queued
        data = collector.collect(self.recipe.steps, padded=is_queued, wait=not is_queued)
        returns = (tensor(data.extras["value"]) + tensor(data.advantage)) / self.scale
        learn(
            data, Lessons(self.seen(data), tensor(data.state), returns, tensor(data.valid).float())
        )
        return tensor(data.valid)

    @torch.no_grad()
    def act_batch(self, turn: Turn) -> Decisions:
        """For the collector, which computes the advantages from the extra `value`."""
        processes = self.run.processes
        seen, state = self.critic.read(self.seen(turn), processes.tensor(turn.state))
        log_probs = self.actor.policy(seen)
        chance = None if processes.is_queued else self.run.chance
        actions = sample(log_probs, seen.action_mask, chance)
        values = self.critic(state).squeeze(1) * self.scale
        extras = {"log_prob": of_actions(log_probs, actions), "value": values}
        if processes.is_queued:
            return actions, extras
        return actions.cpu(), {name: each.cpu() for name, each in extras.items()}

    def seen(self, decisions: Turn | Transitions) -> Seen:
        return seen_in(decisions, self.actor.events, self.run.processes)

    def _collector(self, cost: float = 0) -> Collector:
        run, recipe, pool = self.run, self.recipe, self._pool()
        against = run.sources.against and opponent_for(run.sources.against, run)
        events = [needs_of(each).events for each in (*pool, against) if each]
        return run.collector(
            self,
            recipe.tables,
            [pool] * run.game.num_players if pool else against,
            gae_lambda=recipe.gae_lambda,
            events=max([self.actor.events, *events]),
            shape_reward=(lambda data: data.reward - cost) if cost else None,
        )

    def _pool(self) -> list[Any]:
        """To draw each seat from, with None for the learner; or nothing."""
        members = [opponent_for(agent, self.run) for agent in self.run.sources.pool]
        if self.run.processes.is_queued:
            members += [OnTensors("a past self", past, 1, self.run) for past in self.past_selves]
        elif places := len(self._lineup()):
            members += [PastSelves(self.past_selves, self.run, self.recipe.tables)] * places
        share = Fraction(self.recipe.pool_share).limit_denominator(_FINEST_SHARE)
        theirs, total = share.as_integer_ratio()
        return [*members * theirs, *[None] * len(members) * (total - theirs)]

    def _lineup(self) -> list[Any]:
        """The past selves' places in the pool. On the CPU, their holders change in mid-play."""
        if self.run.processes.is_queued:
            return [*self.past_selves]
        return [None] * len(self.past_selves if self.run.sources.pool else self.past_selves[:1])

    # Learning

    def minibatches(self, lessons: Lessons) -> Iterator[tuple[Tensor, Lessons]]:
        """One is empty only while another process has rows, as all must take each step together."""
        count, processes = len(lessons.state), self.run.processes
        most = count if processes.is_queued else max(processes.gathered(count))
        parts = min(self.recipe.minibatches, most)
        for _ in range(self.recipe.epochs if parts else 0):
            for rows in shuffled(count, self.run).tensor_split(parts):
                state, *others = (each.index_select(0, rows) for each in lessons[1:])
                yield rows, Lessons(*self.critic.read(lessons.seen.take(rows), state), *others)

    def opinion(self, seen: Seen) -> Opinion:
        """Heads that get a phase of their own need few of the decisions until then."""
        rows = len(seen.action_mask)
        return self.actor.opinion(seen, -(-rows // _SPARSER) if self.recipe.predictions else rows)

    def step_actor(self, gains: Tensor, opinion: Opinion, lessons: Lessons) -> None:
        """Towards more gain and more entropy, the magnet, and better heads."""
        recipe, entropy = self.recipe, self._noted_mean("entropy", opinion.entropy, lessons)
        if self.magnet:
            reference = self.magnet.policy(lessons.seen)
            gains = gains - recipe.magnet * divergence(opinion.log_probs, reference)
        bonus = recipe.entropy * recipe.entropy_decay**self.done
        loss = -(mean(gains, lessons.weights) + bonus * entropy)
        for head, error in self.head_losses(opinion.heads, lessons).items():
            loss = loss + self.heads[head] * error
        self.actor_optimiser.descend(loss, recipe.actor_rate * schedule(self.done))

    def head_losses(self, outputs: Outputs, lessons: Lessons) -> Outputs:
        errors = {}
        if VALUE in self.heads:
            values = outputs[VALUE].squeeze(1) / self.scale
            squares = (values - lessons.returns[: len(values)]).square()
            errors[VALUE] = self._noted_mean("value_head_loss", squares, lessons)
        if BELIEF in self.heads:
            field, encoder = hidden_cards(self.run.game), self.critic.encoder
            field, states = encoder.in_inputs(field) if encoder else field, lessons.state
            losses = belief_loss(outputs[BELIEF], states[: len(outputs[BELIEF])], field)
            errors[BELIEF] = self._noted_mean("belief_loss", losses, lessons)
        return errors

    def step_critic(self, lessons: Lessons) -> None:
        squares = (self.critic(lessons.state).squeeze(1) - lessons.returns).square()
        loss = self._noted_mean("value_loss", squares, lessons)
        self.critic_optimiser.descend(loss, self.recipe.critic_rate * (1 - self.done))

    def _noted_mean(self, figure: str, values: Tensor, lessons: Lessons) -> Tensor:
        """Of the first so many decisions."""
        weights = lessons.weights[: len(values)]
        self.run.note(weights.sum(), **{figure: (found := mean(values, weights))})
        return found

    def advance(self, decisions: int, phase: str, steps: int = 0) -> None:
        """After each update."""
        if self.magnet:
            self.magnet.follow(self.actor, self.recipe.magnet_rate)
        if self.run.advance(decisions, steps):
            if most := self.recipe.past_selves:
                self.past_selves[:] = [frozen(self.actor), *self.past_selves][:most]
            self.run.notes["temperature"] = self._temperature
            self.run.report(phase)

    # Saving

    def save(self) -> dict[str, Tensor]:
        self._check_actor()
        tensors = self.actor_optimiser.tensors("actor") | self.critic_optimiser.tensors("critic")
        for number, past in enumerate(self.past_selves):
            tensors |= past.learnt(f"past.{number}")
        return tensors | (self.magnet.learnt("magnet") if self.magnet else {})

    def load(self, saved: Checkpoint) -> None:
        saved.copy_into(self.save())
        self._check_actor()
        if not is_finished(saved.log[-1]):
            self.run.notes["temperature"] = self._temperature

    def ship(self) -> Trained:
        return shipped(self.run.game, self.actor, self.run.notes["temperature"], self.critic)

    def _check_actor(self) -> None:
        seen = self.seen(self.run.game.batch(16, seed=0, events=self.actor.events).turn())
        likeliest(self.actor.policy(seen), seen.action_mask)  # it raises `Diverged`
