"""The first phase of a run: imitating the heuristic, and what looking ahead finds."""

from __future__ import annotations

from cardagents.searching.lookahead import look_ahead
from cardagents.training.losses import (
    entropy,
    legal_sample,
    of_actions,
    schedule,
)
from cardagents.training.own_model import seen_in
from cardagents.training.run import Run
from cardagents.training.selfplay import SelfPlay

FIRST_OBEDIENCE = 1.0
DOUBT = 0.02  # the share of the heuristic's vote that is spread over all legal actions


def imitate(run: Run, end: int) -> None:
    """Follow the heuristic at first, and then more and more what looking ahead finds better."""
    recipe, tensor, events = run.recipe, run.processes.tensor, run.actor.events
    tables = SelfPlay(run.game.batch(recipe.imitation_tables, run.fresh_seed(), events=events))
    while run.decisions < end:
        done, turn = run.share_done(0, end, recipe.imitation_tables), tables.turn()
        heuristic_choice, rewards = map(tensor, look_ahead(turn))
        seen = seen_in(turn, events, run.processes)
        with run.training():
            legal, log_probs = seen.action_mask, run.actor.policy(seen)

        gain = (log_probs.softmax(1) * rewards).sum(1) / run.scale
        breadth = (log_probs * legal).sum(1) / legal.sum(1)
        agreement = (1 - DOUBT) * of_actions(log_probs, heuristic_choice) + DOUBT * breadth
        obedience = FIRST_OBEDIENCE ** (1 - done) * recipe.obedience**done
        loss = -(gain + obedience * agreement).mean()
        run.actor_optimiser.descend(loss, recipe.imitation_rate * schedule(done))

        tables.play(legal_sample(log_probs.detach(), legal, run.chance).cpu().numpy())
        run.note(len(turn), entropy=entropy(log_probs.detach()).mean())
        run.advance(recipe.imitation_tables, "imitation")
