"""A warm-up: the actor follows the heuristic, and then more and more what looking ahead finds."""

import numpy as np

from cardagents.rollouts.opponents import Opponents
from cardagents.searching.hindsight import look_ahead
from cardagents.training.acting import of_actions, sample
from cardagents.training.losses import schedule
from cardagents.training.methods.ppo import PPO

_DOUBT = 0.02  # the share of the heuristic's vote that is spread over all legal actions


def imitate(ppo: PPO, end: int) -> None:
    run, recipe, tables = ppo.run, ppo.recipe, ppo.recipe.imitation_tables
    batch = run.game.batch(tables, run.fresh_seed(), events=ppo.actor.events)
    forced_moves = Opponents(run.game, None, 0, skip_forced=True)
    seated = np.zeros((tables, run.game.num_players), np.int64)
    forced_moves.begin(batch, seated, batch.raw.every_row)
    while run.decisions < end:
        done, turn = run.share_done(0, end, tables), batch.turn()
        heuristic_choice, rewards = map(run.processes.tensor, look_ahead(turn))
        seen = ppo.seen(turn)
        legal, (log_probs, entropy, _) = seen.action_mask, ppo.actor.opinion(seen, with_heads=False)

        gain = (log_probs.softmax(1) * rewards).sum(1) / ppo.scale
        breadth = (log_probs * legal).sum(1) / legal.sum(1)
        agreement = (1 - _DOUBT) * of_actions(log_probs, heuristic_choice) + _DOUBT * breadth
        loss = -(gain + recipe.obedience**done * agreement).mean()
        ppo.actor_optimiser.descend(loss, recipe.imitation_rate * schedule(done))
        if ppo.magnet:
            ppo.magnet.follow(ppo.actor, 1)  # it begins where imitation ends

        actions = sample(log_probs.detach(), legal, run.chance).cpu().numpy()
        batch.raw.advance(actions, batch.raw.every_row)
        forced_moves.play(batch, seated)
        batch.raw.deal_anew(over := batch.done)
        forced_moves.begin(batch, seated, over)
        run.note(tables, entropy=entropy.mean())
        ppo.advance(tables, "imitation")
