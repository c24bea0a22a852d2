"""PPO with action masks, and with advantages from a critic that sees all cards.

All seats share the actor, unless it has opponents. With a magnet it is magnetic mirror descent.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import torch
from torch import Tensor

from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import Decisions
from cardagents.evaluation.exact.size import is_small
from cardagents.networks.heads import BELIEF, VALUE, hidden_cards
from cardagents.rollouts.collector import Collector
from cardagents.rollouts.transitions import Transitions
from cardagents.training.acting import likeliest, of_actions, sample
from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.log import Outline, is_finished
from cardagents.training.losses import belief_loss, divergence, mean, schedule
from cardagents.training.model import Actor, Opinion, Outputs, Seen, seen_in
from cardagents.training.module_checks import copy_of
from cardagents.training.muon import Muon
from cardagents.training.networks import first_networks, reward_scale, shipped
from cardagents.training.past_selves import PastSelves
from cardagents.training.recipe import Recipe
from cardagents.training.run import Diverged, Run
from cardenvs import Turn

_FINEST_SHARE = 20  # of the seats that go to the pool: a twentieth
_SPARSER = 8


class Lessons(NamedTuple):
    """Some decisions, with what the heads and the critic are to learn from them."""

    seen: Seen
    state: Tensor  # in a minibatch, as the critic takes it
    returns: Tensor  # in units of the `scale`


class PPO:
    outline = Outline(
        phases=["ppo"],
        figures=["entropy", "value_loss", "kl"],
        rare_figures=["value_head_loss", "belief_loss"],
        notes={"temperature": 0.0},  # at which the last report played
        may_change=["tables", "imitation_tables", "precision"],
    )

    def __init__(self, run: Run, recipe: Recipe) -> None:
        self.run, self.recipe, self.scale = run, recipe, reward_scale(run.game)
        coefs = {VALUE: recipe.value_coef, BELIEF: recipe.belief_coef}
        self.heads = {name: coef for name, coef in coefs.items() if coef}
        self.actor, self.critic = first_networks(run, recipe, [*self.heads], self.scale)
        self.actor_optimiser = Muon(self.actor, run.processes)
        self.critic_optimiser = Muon(self.critic, run.processes)
        self.magnet = self._frozen_actor() if recipe.magnet else None
        # The actors of the latest reports, from the newest.
        self.past_selves = [self._frozen_actor() for _ in run.log[: recipe.past_selves]]
        # An equilibrium mixes its actions. A best response need not.
        is_sound = run.is_exact or recipe.magnet > 0 or is_small(run.game)
        self._temperature = float(run.sources.against is None and is_sound)

    def train(self) -> None:
        self.learn(0, self.run.clock.end)

    def warm_up(self) -> None:
        self._collector().collect(2)

    def learn(self, begin: int, end: int) -> None:
        tensor, clip = self.run.processes.tensor, self.recipe.clip
        for data, lessons, done in self.collect("ppo", begin, end):
            actions, old_log_probs = tensor(data.action), tensor(data.extras["log_prob"])
            advantages = tensor(data.advantage)
            advantages = advantages / (mean(advantages.square()).sqrt() + 1e-8)
            for rows, minibatch in self.minibatches(lessons):
                opinion, advantage = self.opinion(minibatch.seen), advantages[rows]
                change = of_actions(opinion.log_probs, actions[rows]) - old_log_probs[rows]
                ratio = change.exp()
                gain = torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)
                self.run.note(len(rows), kl=mean(ratio - 1 - change))
                self.step_actor(mean(gain), opinion, minibatch, done)
                self.step_critic(minibatch, done)

    # Collecting

    def collect(
        self, phase: str, begin: int, end: int
    ) -> Iterator[tuple[Transitions, Lessons, float]]:
        """The data of each update, and the share of the phase that is done. It counts them too."""
        run, recipe, tensor = self.run, self.recipe, self.run.processes.tensor
        collector, places = self._collector(), self._places_of_past_selves()
        while run.clock.now < end:
            if self._places_of_past_selves() != places:  # a collector keeps its pool
                collector, places = self._collector(), self._places_of_past_selves()
            done = run.clock.share_done(begin, end, recipe.tables * recipe.steps)
            try:
                data = collector.collect(recipe.steps)
            except Diverged:
                raise Diverged from None  # without the note that blames an agent's code
            returns = (tensor(data.extras["value"]) + tensor(data.advantage)) / self.scale
            yield data, Lessons(self.seen(data), tensor(data.state), returns), done
            self.advance(recipe.tables * recipe.steps, phase)

    @torch.no_grad()
    def act_batch(self, turn: Turn) -> Decisions:
        """For the collector, which computes the advantages from the extra `value`."""
        processes = self.run.processes
        seen, state = self.critic.read(self.seen(turn), processes.tensor(turn.state))
        log_probs = self.actor.policy(seen)
        actions = sample(log_probs, seen.action_mask, self.run.chance)
        values = self.critic(state).squeeze(1) * self.scale
        extras = {"log_prob": of_actions(log_probs, actions), "value": values}
        if processes.batch_device != "cpu":
            return actions, extras
        return actions.cpu(), {name: each.cpu() for name, each in extras.items()}

    def seen(self, decisions: Turn | Transitions) -> Seen:
        return seen_in(decisions, self.actor.events, self.run.processes)

    def _collector(self) -> Collector:
        run, recipe, seed, pool = self.run, self.recipe, self.run.fresh_seed(), self._pool()
        events = [needs_of(each).events for each in (*pool, run.sources.against) if each]
        window, device = max([self.actor.events, *events]), run.processes.batch_device
        return Collector(
            run.game.batch(recipe.tables, seed, device=device, events=window),
            self,
            [pool] * run.game.num_players if pool else run.sources.against,
            gae_lambda=recipe.gae_lambda,
            seed=seed,
            skip_forced=True,
        )

    def _pool(self) -> list[Any]:
        """To draw each seat from, with None for the learner; or nothing."""
        members, share = [*self.run.sources.pool], Fraction(self.recipe.pool_share)
        if places := self._places_of_past_selves():
            members += [PastSelves(self.past_selves, self.run, self.recipe.tables)] * places
        theirs, total = share.limit_denominator(_FINEST_SHARE).as_integer_ratio()
        return [*members * theirs, *[None] * len(members) * (total - theirs)]

    def _places_of_past_selves(self) -> int:
        """Among the pool's members. Without fixed ones, one place does for any number."""
        return len(self.past_selves if self.run.sources.pool else self.past_selves[:1])

    # Learning

    def minibatches(self, lessons: Lessons) -> Iterator[tuple[Tensor, Lessons]]:
        """One is empty only while another process has rows, as all must take each step together."""
        count, processes = len(lessons.state), self.run.processes
        parts = min(self.recipe.minibatches, max(processes.gathered(count)))
        for _ in range(self.recipe.epochs if parts else 0):
            for rows in processes.tensor(self.run.chance.permutation(count)).tensor_split(parts):
                state, returns = (each.index_select(0, rows) for each in lessons[1:])
                yield rows, Lessons(*self.critic.read(lessons.seen.take(rows), state), returns)

    def opinion(self, seen: Seen) -> Opinion:
        """Heads that get a phase of their own need few of the decisions until then."""
        rows = len(seen.action_mask)
        return self.actor.opinion(seen, -(-rows // _SPARSER) if self.recipe.predictions else rows)

    def step_actor(self, gain: Tensor, opinion: Opinion, lessons: Lessons, done: float) -> None:
        """Towards more `gain` and more entropy, the magnet, and better heads."""
        recipe, entropy = self.recipe, mean(opinion.entropy)
        loss = -(gain + recipe.entropy * recipe.entropy_decay**done * entropy)
        if self.magnet:
            reference = self.magnet.policy(lessons.seen)
            loss = loss + recipe.magnet * mean(divergence(opinion.log_probs, reference))
        for head, error in self.head_losses(opinion.heads, lessons).items():
            loss = loss + self.heads[head] * error
        self.actor_optimiser.descend(loss, recipe.actor_rate * schedule(done))
        self.run.note(len(lessons.state), entropy=entropy)

    def head_losses(self, outputs: Outputs, lessons: Lessons) -> Outputs:
        errors, run = {}, self.run
        if VALUE in self.heads:
            values = outputs[VALUE].squeeze(1) / self.scale
            errors[VALUE] = mean((values - lessons.returns[: len(values)]).square())
            run.note(len(lessons.state), value_head_loss=errors[VALUE])
        if BELIEF in self.heads:
            field, encoder = hidden_cards(run.game), self.critic.encoder
            field, states = encoder.in_inputs(field) if encoder else field, lessons.state
            errors[BELIEF] = belief_loss(outputs[BELIEF], states[: len(outputs[BELIEF])], field)
            run.note(len(lessons.state), belief_loss=errors[BELIEF])
        return errors

    def step_critic(self, lessons: Lessons, done: float) -> None:
        loss = mean((self.critic(lessons.state).squeeze(1) - lessons.returns).square())
        self.critic_optimiser.descend(loss, self.recipe.critic_rate * (1 - done))
        self.run.note(len(lessons.state), value_loss=loss)

    def advance(self, decisions: int, phase: str) -> None:
        """After each update."""
        if self.magnet:
            self.magnet.follow(self.actor, self.recipe.magnet_rate)
        if self.run.advance(decisions):
            if most := self.recipe.past_selves:
                self.past_selves[:] = [self._frozen_actor(), *self.past_selves][:most]
            self.run.notes["temperature"] = self._temperature
            self.run.report(phase)

    def _frozen_actor(self) -> Actor:
        frozen: Actor = copy_of(self.actor).requires_grad_(False)
        return frozen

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
