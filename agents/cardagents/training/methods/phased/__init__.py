"""The method of `train`: PPO, with imitation and playouts before it and predictions after it."""

import copy

from torch import Tensor

from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.methods.phased.imitation import imitate, warm_up_imitation
from cardagents.training.methods.phased.playouts import improve
from cardagents.training.methods.phased.predictions import predict
from cardagents.training.methods.ppo import PPO
from cardagents.training.muon import Muon
from cardagents.training.networks import shipped
from cardagents.training.planning import planned
from cardagents.training.recipe import Recipe
from cardagents.training.run import Run
from cardagents.training.stored import USUAL_METHOD

_SINCE_FORMAT_1 = (
    dict.fromkeys(["playouts", "magnet", "value_coef", "belief_coef", "predictions"], 0.0)
    | {"snapshot_every": 0, "entropy_decay": 1.0, "magnet_rate": 0.02}
    | {"past_selves": 0, "pool_share": 0.25, "pool": None, "model": None}
    | {"features": 0, "precision": 32, "haste": 0.0, "momentum": 0.9, "method": USUAL_METHOD}
)


class InPhases(PPO):
    outline = PPO.outline._replace(
        phases=["imitation", "playouts", "ppo", "predictions"],
        # The delay of the predictions on the clock, by those before the run was made longer.
        notes={**PPO.outline.notes, "delay": 0},
        later_settings=_SINCE_FORMAT_1,
    )
    planned = staticmethod(planned)

    def __init__(self, run: Run, recipe: Recipe) -> None:
        super().__init__(run, recipe)
        self.predicting: Muon | None = None  # with the predictor as its network
        if recipe.predictions:
            self.predicting = Muon(copy.deepcopy(self.actor), run.processes)

    def warm_up(self) -> None:
        super().warm_up()
        warm_up_imitation(self.run.game)

    def train(self) -> None:
        imitated, improved, learnt = self.ends_of_phases()
        imitate(self, imitated)
        improve(self, imitated, improved)
        self.learn(improved, learnt)
        if self.predicting:
            if not self._has_predicted():
                self.predicting.network.follow(self.actor, 1)
                learnt = self.run.clock.with_an_update_after(learnt)
            predict(self, self.predicting, learnt)

    def ends_of_phases(self) -> list[int]:
        """Of all but the last. A run that was made longer goes back only from the predictions.

        It then takes up the last phase in which the policy learns.
        """
        run, recipe, clock = self.run, self.recipe, self.run.clock
        imitation, delay = 0 if run.sources.start else recipe.imitation, int(run.notes["delay"])
        unrounded = imitation, imitation + recipe.playouts, 1 - recipe.predictions
        shares = [round(share, 9) for share in unrounded]
        ends = [round(share * clock.end) + delay * (share == shares[-1]) for share in shares]
        reached = self.outline.phases.index(run.log[-1]["phase"]) if run.log else 0
        past = min(reached, shares.index(shares[-1]))
        return [min(end, clock.now) for end in ends[:past]] + ends[past:]

    def save(self) -> dict[str, Tensor]:
        return super().save() | (self.predicting.tensors("predictor") if self.predicting else {})

    def load(self, saved: Checkpoint) -> None:
        # Format 2 kept places for the past selves that were yet to come.
        unfilled = tuple(f"past.{n}." for n in range(len(saved.log), self.recipe.past_selves))
        tensors = {n: each for n, each in saved.tensors.items() if not n.startswith(unfilled)}
        super().load(saved._replace(tensors=tensors))
        # The policy and the predictions each get their share of what is added to the run.
        share, clock, notes = 1 - self.recipe.predictions, self.run.clock, self.run.notes
        notes["delay"] = clock.of_checkpoint(saved.notes["delay"])
        if clock.end > (before := max(clock.former_end, clock.now)):
            policys_end = max(notes["delay"] + round(share * clock.former_end), clock.now)
            notes["delay"] = policys_end - round(share * before)

    def ship(self) -> Trained:
        predictor = self.predicting.network if self.predicting and self._has_predicted() else None
        temperature = self.run.notes["temperature"]
        return shipped(self.run.game, self.actor, temperature, self.critic, predictor)

    def _has_predicted(self) -> bool:
        return any(row["phase"] == "predictions" for row in self.run.log)
