"""An agent that is judged or is an opponent finds no true hidden card in `turn.state`."""

import csv
import json

import gymnasium
import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.agent.base import act_fairly
from tests.agents.test_cli import run
from tests.common.helpers import twins

GAME = cardenvs.load("schafkopf")
LEDUC = cardenvs.load("leduc")


class Spy:
    """Plays the lowest action, and keeps the states that it was shown."""

    def __init__(self):
        self.states = []

    def act_batch(self, turn):
        assert np.array_equal(turn.state[:, : turn.game.observation_size], turn.observation)
        self.states += map(bytes, turn.state)
        return turn.action_mask.argmax(axis=1)


class AtTheTrueTable(Spy, cardagents.Agent):
    def act(self, table):
        self.states.append(bytes(table.state()))
        return table.legal_actions()[0]


class Cheat:
    """Bets when its card beats the other's, and otherwise gives up."""

    def act_batch(self, turn):
        own = turn.observation[:, LEDUC.layout["hand"]].argmax(axis=1)
        other = turn.state[:, LEDUC.observation_size :][:, :6].argmax(axis=1)
        highest = 2 - turn.action_mask[:, ::-1].argmax(axis=1)
        return np.where(own > other, highest, turn.action_mask.argmax(axis=1))


def in_gymnasium(make, **keywords):
    def play(spy):
        env = make("cardenvs/Schafkopf-v0", opponents=spy, seat=(FIRST + 1) % 4, **keywords)
        env.reset(seed=0)

    return play


FIRST = GAME.table(0).player
TRUE = bytes(GAME.table(0).state())
OTHERS = {seat: "random" for seat in range(4) if seat != (FIRST + 1) % 4}


@pytest.mark.parametrize("kind", [Spy, AtTheTrueTable])
@pytest.mark.parametrize(
    "play",
    [
        lambda spy: cardagents.arena(GAME, spy, "random", 1),
        lambda spy: cardagents.arena(GAME, "random", spy, 1, threads=2),
        lambda spy: cardagents.league(GAME, [spy, "random"], 1),
        in_gymnasium(gymnasium.make),
        in_gymnasium(gymnasium.make_vec, num_envs=1),
        pytest.param(
            lambda spy: cardagents.Collector(GAME.batch(1, 0), "random", OTHERS | {FIRST: spy}),
            marks=pytest.mark.slow,
        ),
        pytest.param(
            lambda spy: cardagents.advise(GAME.table(0), spy, worlds=2), marks=pytest.mark.slow
        ),
    ],
)
def test_it_is_shown_a_world(play, kind):
    play(spy := kind())
    assert TRUE[: GAME.observation_size] in [each[: GAME.observation_size] for each in spy.states]
    assert TRUE not in spy.states


@pytest.mark.slow
def test_so_is_the_judge_of_an_analysis():
    table = GAME.table(0)
    table.play("pass")
    cardagents.analyse(table, spy := Spy(), worlds=2)
    assert len(spy.states) == 1
    assert TRUE not in spy.states


SEEN_IN_PLAY = Spy()


def test_so_is_a_persons_opponent():
    run(f"play schafkopf --seed 0 --seat {(FIRST + 1) % 4} --against {__name__}:SEEN_IN_PLAY")
    assert len(SEEN_IN_PLAY.states) == 1
    assert TRUE not in SEEN_IN_PLAY.states


@pytest.mark.parametrize(
    "play",
    [
        lambda spy: cardagents.arena(GAME, spy, "random", 1, peek=True),
        lambda spy: cardagents.league(GAME, [spy, "random"], 1, peek=True),
        lambda spy: GAME.batch(1, 0).evaluate(0, agent=spy),
        lambda spy: spy.act_batch(GAME.batch(1, 0).turn()),
        pytest.param(
            lambda spy: cardagents.Collector(GAME.batch(1, 0), spy).collect(1),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_learner_an_evaluation_and_peek_keep_the_true_cards(play):
    play(spy := Spy())
    assert spy.states[0] == TRUE


def test_the_world_depends_on_neither_the_hidden_cards_nor_the_batches():
    one, other = Spy(), Spy()
    cardagents.arena(GAME, one, "heuristic", 3)
    cardagents.arena(GAME, other, "heuristic", 3, batch_size=4)
    assert sorted(one.states) == sorted(other.states)
    pairs = [pair for pair in twins(GAME, 30) if pair.seat == pair.table.player]
    one, other = Spy(), Spy()
    for table, twin, _ in pairs:
        act_fairly(cardagents.make(one, GAME), table)
        act_fairly(cardagents.make(other, GAME), twin)
    assert one.states == other.states != []


@pytest.mark.slow
def test_a_cheat_gains_only_with_peek():
    fair, peeking = (
        cardagents.arena(LEDUC, Cheat(), "heuristic", 5000, peek=peek) for peek in (False, True)
    )
    assert fair.interval[1] + 0.2 < peeking.interval[0]


def test_a_result_says_that_its_agents_could_peek(tmp_path):
    assert "peek" not in cardagents.arena(GAME, "random", "random", 2).to_dict()
    assert json.loads(run("arena schafkopf random random --deals 2 --peek --json").stdout)["peek"]
    assert "see all cards" in str(cardagents.arena(GAME, "random", "random", 2, peek=True))
    printed = run(f"league schafkopf random heuristic --deals 2 --peek --csv {tmp_path}/a.csv")
    assert "see all cards" in printed.stdout
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    assert [row["peek"] for row in rows] == ["True", "True"]
    with pytest.raises(ValueError, match="peek and reduce_variance exclude"):
        cardagents.arena(GAME, "random", "random", 20, peek=True, reduce_variance=True)
