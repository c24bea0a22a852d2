"""A run serves a method that shares nothing with PPO."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest

import cardagents
from cardagents.networks.network import NetworkAgent
from cardagents.networks.weights import Layer, Weights, write_network
from cardagents.training.settings import Settings, count, weight
from tests.training.common import LEDUC, log_of

torch = pytest.importorskip("torch")
from cardagents.training.folder import Trained  # noqa: E402
from cardagents.training.log import Outline  # noqa: E402
from cardagents.training.opening import open_run  # noqa: E402
from cardagents.training.run import Method  # noqa: E402
from cardagents.training.sources import Sources  # noqa: E402

pytestmark = pytest.mark.slow


@dataclass(frozen=True, kw_only=True)
class Pace(Settings):
    step: float = weight(1.0, "What an update adds to the logit of a raise.")
    stride: int = count(10, "Decisions in an update.")


class Raising(Method):
    outline = Outline(["raising"], ["logit"], notes={"updates": 0}, may_change=["stride"])

    def __init__(self, run, settings):
        self.run, self.settings, self.logits = run, settings, torch.zeros(run.game.num_actions)

    def train(self):
        while self.run.clock.now < self.run.clock.end:
            self.logits[-1] += self.settings.step
            self.run.notes["updates"] += 1
            self.run.note(self.settings.stride, logit=self.logits[-1].clone())
            if self.run.advance(self.settings.stride):
                self.run.report("raising")

    def save(self):
        return {"logits": self.logits}

    def load(self, saved):
        saved.copy_into(self.save())

    def ship(self):
        game = self.run.game
        nothing = np.zeros((game.num_actions, game.observation_size), np.float32)
        weights = Weights([Layer(nothing, self.logits.numpy())], {}, [], temperature=1)
        agent = NetworkAgent("raising", weights, game, 0)
        return Trained(agent, partial(write_network, game=game, weights=weights))


def trained(folder, settings):
    with open_run(Raising, settings, Sources(LEDUC), folder) as method:
        method.train()
        return method


def test_it_gets_reports_of_its_own_figures_and_resumes_under_its_own_settings(tmp_path):
    settings = Pace(decisions=40, report_every=20, arena_deals=2)
    trained(tmp_path, settings)
    method = trained(tmp_path, replace(settings, decisions=60, stride=20))
    assert (method.logits[-1], method.run.notes) == (5, {"updates": 5})
    log = log_of(tmp_path)
    assert list(log[0])[-3:] == ["high", "logit", "exploitability"]
    assert [(row["decisions"], row["logit"]) for row in log] == [
        ("20", "1.5"),
        ("40", "3.5"),
        ("60", "5.0"),
    ]
    exact = cardagents.exploitability(LEDUC, tmp_path).exploitability
    assert float(log[-1]["exploitability"]) == pytest.approx(exact)
    with pytest.raises(ValueError, match=r"began with step=1.0 \(not 2.0\)"):
        trained(tmp_path, replace(settings, step=2))
    with pytest.raises(ValueError, match="stride must be at least 1"):
        Pace(stride=0)


@pytest.mark.parametrize("lacking", ["phases", "figures"])
def test_what_its_outline_lacks_is_named_before_a_checkpoint_is_written(
    lacking, tmp_path, monkeypatch
):
    monkeypatch.setattr(Raising, "outline", Raising.outline._replace(**{lacking: ["other"]}))
    with pytest.raises(ValueError, match=f"outline lacks the {lacking[:-1]}"):
        trained(tmp_path, Pace(decisions=20, report_every=20, arena_deals=2))
    assert not (tmp_path / "checkpoint.safetensors").exists()
