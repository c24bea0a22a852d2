import csv
from dataclasses import asdict, replace

import cardagents
import cardenvs
from cardagents.training import Recipe

GAME = cardenvs.load("president", rounds=1)
LEDUC = cardenvs.load("leduc")
TINY = Recipe(
    decisions=4096,
    imitation=0.25,
    width=16,
    depth=1,
    imitation_tables=64,
    tables=32,
    steps=16,
    minibatches=2,
    report_every=2048,
    arena_deals=20,
)
ONCE = replace(TINY, decisions=1024, imitation=0.5, report_every=10**6)
SMALL = replace(
    TINY, decisions=100_000, width=64, imitation_tables=512, tables=128, report_every=10**6
)


def flags(recipe):
    return [f"--{name.replace('_', '-')}={value}" for name, value in asdict(recipe).items()]


def log_of(folder):
    with open(folder / "log.csv", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def samples(agent, game):
    turn = game.batch(20, seed=0, events=8).turn()
    return cardagents.make(agent, game).probabilities(turn).max(axis=1).min() < 1


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
