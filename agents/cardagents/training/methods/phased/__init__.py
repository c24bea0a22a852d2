"""The method of `train`: PPO, with imitation and playouts before it and predictions after it."""

import copy

from torch import Tensor

from cardagents.training.folder import Checkpoint, Trained
from cardagents.training.methods.phased.imitation import imitate
from cardagents.training.methods.phased.playouts import improve
from cardagents.training.methods.phased.predictions import predict
from cardagents.training.methods.ppo import PPO
from cardagents.training.muon import Muon
from cardagents.training.networks import shipped
from cardagents.training.recipe import Recipe
from cardagents.training.run import Run
from cardagents.training.sources import Sources

_SINCE_FORMAT_1 = (
    dict.fromkeys(["playouts", "magnet", "value_coef", "belief_coef", "predictions"], 0.0)
    | {"snapshot_every": 0, "entropy_decay": 1.0, "magnet_rate": 0.02}
    | {"past_selves": 0, "pool_share": 0.25, "pool": None, "model": None}
)


class InPhases(PPO):
    outline = PPO.outline._replace(
        phases=["imitation", "playouts", "ppo", "predictions"],
        # The delay of the predictions, by those that came before the run was made longer.
        notes={**PPO.outline.notes, "delay": 0},
        later_settings=_SINCE_FORMAT_1,
    )

    def __init__(self, run: Run, recipe: Recipe) -> None:
        super().__init__(run, recipe)
        self.predicting: Muon | None = None  # with the predictor as its network
        if recipe.predictions:
            self.predicting = Muon(copy.deepcopy(self.actor), run.processes)

    def train(self) -> None:
        imitated, improved, learnt = self.ends_of_phases()
        imitate(self, imitated)
        improve(self, imitated, improved)
        self.learn(improved, learnt)
        if self.predicting:
            if not self._has_predicted():
                self.predicting.network.follow(self.actor, 1)
            predict(self, self.predicting, learnt)

    def ends_of_phases(self) -> list[int]:
        """Of all but the last. A run that was made longer goes back only from the predictions.

        It then takes up the last phase in which the policy learns.
        """
        run, recipe = self.run, self.recipe
        imitation, delay = 0 if run.sources.start else recipe.imitation, int(run.notes["delay"])
        unrounded = imitation, imitation + recipe.playouts, 1 - recipe.predictions
        shares = [round(share, 9) for share in unrounded]
        ends = [round(share * recipe.decisions) + delay * (share == shares[-1]) for share in shares]
        reached = self.outline.phases.index(run.log[-1]["phase"]) if run.log else 0
        past = min(reached, shares.index(shares[-1]))
        return [min(end, run.decisions) for end in ends[:past]] + ends[past:]

    def save(self) -> dict[str, Tensor]:
        return super().save() | (self.predicting.tensors("predictor") if self.predicting else {})

    def load(self, saved: Checkpoint) -> None:
        # Format 2 kept places for the past selves that were yet to come.
        unfilled = tuple(f"past.{n}." for n in range(len(saved.log), self.recipe.past_selves))
        tensors = {n: each for n, each in saved.tensors.items() if not n.startswith(unfilled)}
        super().load(saved._replace(tensors=tensors))
        # The policy and the predictions each get their share of any added decisions.
        share, planned = 1 - self.recipe.predictions, saved.settings["decisions"]
        if self.recipe.decisions > (before := max(planned, self.run.decisions)):
            policys_end = max(saved.notes["delay"] + round(share * planned), self.run.decisions)
            self.run.notes["delay"] = policys_end - round(share * before)

    def ship(self) -> Trained:
        predictor = self.predicting.network if self.predicting and self._has_predicted() else None
        temperature = self.run.notes["temperature"]
        return shipped(self.run.game, self.actor, temperature, self.critic, predictor)

    def _has_predicted(self) -> bool:
        return any(row["phase"] == "predictions" for row in self.run.log)


def check_all_is_used(recipe: Recipe, sources: Sources, device: str, batch_device: str) -> None:
    imitation = 0 if sources.start else recipe.imitation
    has_against = sources.given_against is not None
    has_pool, is_on_gpu = sources.given_pool or recipe.past_selves, batch_device != "cpu"
    if imitation + recipe.playouts + recipe.predictions > 1 + 1e-9:
        raise ValueError(
            f"imitation ({imitation:g}), playouts ({recipe.playouts:g}) and predictions "
            f"({recipe.predictions:g}) are shares of the decisions, and must not add up to more "
            "than 1"
        )
    if has_against and (has_pool or recipe.playouts):
        raise ValueError("against takes all other seats, so it goes with no pool and no playouts")
    if recipe.pool_share != Recipe.pool_share and not has_pool:
        raise ValueError("pool_share has no effect without a pool or past_selves")
    if imitation + recipe.playouts > 1 - 1e-9 and (has_pool or is_on_gpu):
        raise ValueError("a pool and batch_device are for PPO, which gets no decisions")
    if recipe.magnet and imitation + recipe.predictions > 1 - 1e-9 and imitation < 1:
        raise ValueError("the magnet is for playouts and PPO, which get no decisions")
    if imitation == 1 and (recipe.magnet or recipe.value_coef or recipe.belief_coef):
        raise ValueError("the magnet and the heads begin after imitation, so it must be below 1")
    if sources.model is not None and recipe.predictions:
        raise ValueError("predictions is for the usual perceptron, so it goes with no model")
    if batch_device not in ("cpu", "cuda", device):
        raise ValueError(
            f"batch_device accepts cpu, or cuda for the GPU that device names, not {batch_device!r}"
        )
    if is_on_gpu and (has_pool or has_against or not device.startswith("cuda")):
        raise ValueError("batch_device cuda needs the device cuda, and self-play without a pool")
