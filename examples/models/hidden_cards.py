"""Learn from recorded games of Schafkopf who holds each card. Needs PyTorch and pyarrow.

python examples/models/hidden_cards.py
"""

import tempfile
from pathlib import Path
from typing import Any

import torch
import typer
from torch import nn

import cardagents
import cardenvs

GAME = cardenvs.load("schafkopf")
HANDS = GAME.state_layout["hands"]  # from the observer on: a 1 for each card that a seat holds
OTHERS, CARDS = GAME.num_players - 1, len(GAME.deck)


def holders(samples: cardagents.Samples) -> Any:
    """(decisions, other seats, cards)"""
    return torch.as_tensor(samples.state[:, HANDS]).float().reshape(len(samples), -1, CARDS)[:, 1:]


def guesses(model: Any, samples: cardagents.Samples) -> Any:
    """For each card, the logarithm of the chance that each other seat holds it."""
    logits = model(torch.as_tensor(samples.observation).float())
    return logits.reshape(-1, OTHERS, CARDS).log_softmax(dim=1)


def loss(log_chances: Any, truth: Any) -> Any:
    """The cross-entropy for each hidden card."""
    return -(log_chances * truth).sum() / truth.sum().clamp(min=1)


def main(games: int = 50_000, epochs: int = 2) -> tuple[float, float]:
    torch.manual_seed(0)
    layers = nn.Linear(GAME.observation_size, 256), nn.ReLU(), nn.Linear(256, OTHERS * CARDS)
    model = nn.Sequential(*layers)
    optimiser = torch.optim.Adam(model.parameters(), 2e-3)
    with tempfile.TemporaryDirectory() as folder:
        training = cardagents.record(GAME, "heuristic", games, Path(folder, "training.parquet"), 0)
        test = cardagents.record(GAME, "heuristic", 2000, Path(folder, "test.parquet"), 1)
        for epoch in range(epochs):
            for samples in training.batches(1024, seed=epoch, events=0):
                optimiser.zero_grad()
                loss(guesses(model, samples), holders(samples)).backward()
                optimiser.step()
        (samples,) = test.batches(100_000, seed=0, events=0)

    truth = holders(samples)
    by_hand_sizes = truth.sum(dim=2, keepdim=True) + 1e-9
    by_hand_sizes /= by_hand_sizes.sum(dim=1, keepdim=True)
    learnt = loss(guesses(model, samples), truth).item()
    baseline = loss(by_hand_sizes.log(), truth).item()
    print(
        f"Cross-entropy for each hidden card: {learnt:.3f}, and {baseline:.3f} by hand sizes alone"
    )
    return learnt, baseline


if __name__ == "__main__":
    typer.run(main)
