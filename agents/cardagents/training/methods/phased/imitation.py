"""A warm-up: the actor follows the heuristic, and then more and more what looking ahead finds."""

import numpy as np

from cardagents.rollouts.opponents import Opponents
from cardagents.searching.hindsight import look_ahead
from cardagents.training.acting import of_actions, sample
from cardagents.training.losses import schedule
from cardagents.training.methods.ppo import PPO
from cardenvs import Batch, Game
from cardenvs.support.arrays import Ints

_DOUBT = 0.02  # the share of the heuristic's vote that is spread over all legal actions


class _Choices:
    """Tables that play their forced moves themselves."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self._forced = batch, Opponents(batch.game, None, 0, skip_forced=True)
        self._seated = np.zeros((len(batch), batch.game.num_players), np.int64)
        self._forced.begin(batch, self._seated, batch.raw.every_row)

    def play(self, actions: Ints) -> int:
        """Returns the number of all moves."""
        batch, before = self.batch, self.batch.records["moves"].sum()
        batch.raw.advance(actions, batch.raw.every_row)
        self._forced.play(batch, self._seated)
        ended = batch.records["moves"][over := batch.done].sum()
        batch.raw.deal_anew(over)
        self._forced.begin(batch, self._seated, over)
        return int(batch.records["moves"].sum() + ended - before)


def warm_up_imitation(game: Game) -> None:
    choices = _Choices(game.batch(2, seed=0))
    choices.play(look_ahead(choices.batch.turn())[0])


def imitate(ppo: PPO, end: int) -> None:
    run, recipe, tables = ppo.run, ppo.recipe, ppo.recipe.imitation_tables
    choices = _Choices(run.game.batch(tables, run.fresh_seed(), events=ppo.actor.events))
    while run.clock.now < end:
        done, turn = ppo.done.fill_(run.clock.share_done(0, end, tables)), choices.batch.turn()
        *targets, moves_ahead = look_ahead(turn)
        heuristic_choice, rewards = map(run.processes.tensor, targets)
        seen = ppo.seen(turn)
        legal, (log_probs, entropy, _) = seen.action_mask, ppo.actor.opinion(seen, heads_for=0)

        gain = (log_probs.softmax(1) * rewards).sum(1) / ppo.scale
        breadth = (log_probs * legal).sum(1) / legal.sum(1)
        agreement = (1 - _DOUBT) * of_actions(log_probs, heuristic_choice) + _DOUBT * breadth
        loss = -(gain + recipe.obedience**done * agreement).mean()
        ppo.actor_optimiser.descend(loss, recipe.imitation_rate * schedule(done))
        if ppo.magnet:
            ppo.magnet.follow(ppo.actor, 1)  # it begins where imitation ends

        moves = choices.play(sample(log_probs.detach(), legal, run.chance).cpu().numpy())
        run.note(tables, entropy=entropy.mean())
        ppo.advance(tables, "imitation", moves + moves_ahead)
