"""Agents' probabilities, and weights under other options."""

from types import SimpleNamespace

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.agent.sampling import sample
from tests.catalog import WITHOUT_PRETRAINED
from tests.common.helpers import in_mid_game, sensible_move

GAME = cardenvs.load("schafkopf")


@pytest.mark.parametrize("name", ["heuristic", "search:simulations=20", "pretrained"])
def test_an_agent_without_chance_is_sure_of_its_choice(default_game, name):
    if name == "pretrained" and default_game.id in WITHOUT_PRETRAINED:
        name = "heuristic"
    turn = in_mid_game(default_game)[0].turn()
    agent = cardagents.make(name, default_game, 0)
    chances = agent.probabilities(turn)
    assert np.array_equal(chances, np.eye(default_game.num_actions)[agent.act_batch(turn)])
    if not name.startswith("search"):
        assert np.array_equal(cardagents.make(name, default_game, 1).probabilities(turn), chances)


@pytest.mark.parametrize("name", ["random", "pretrained:temperature=1", "pretrained:temperature=4"])
def test_one_with_chance_plays_as_often_as_it_says(name):
    table = GAME.table(2)
    while GAME.action_names[table.legal_actions()[0]] not in GAME.deck:
        table.play(sensible_move(table))
    agent, turn = cardagents.make(name, GAME, 0), table.turn().worlds(5000, 0).turn()
    chances = agent.probabilities(turn)
    assert (chances == chances[0]).all()
    assert chances[0].sum() == pytest.approx(1)
    assert np.flatnonzero(chances[0]).tolist() == table.legal_actions()
    assert chances.max() < 0.95
    played = np.bincount(agent.act_batch(turn), minlength=GAME.num_actions) / 5000
    assert played == pytest.approx(chances[0], abs=0.025)


def test_a_tiny_temperature_overflows_nothing():
    turn = in_mid_game(GAME)[0].turn()
    cold, greedy = (cardagents.make("pretrained", GAME, temperature=t) for t in (1e-320, 0))
    assert np.array_equal(cold.probabilities(turn), greedy.probabilities(turn))


def test_a_users_agent_gives_its_own_or_its_choice():
    class Own:
        def act_batch(self, turn):
            return turn.action_mask.argmax(axis=1)

        def probabilities(self, turn):
            return np.eye(51)[:2] / 2 + np.eye(51)[1:3] / 2

    turn, lowest = GAME.batch(2, 0).turn(), cardagents.make(lambda _, m: m.argmax(axis=1), GAME)
    assert np.array_equal(cardagents.make(Own(), GAME).probabilities(turn), Own().probabilities(0))
    assert lowest.probabilities(turn).nonzero()[1].tolist() == lowest.act_batch(turn).tolist()
    with pytest.raises(ValueError, match=r"must have shape \(3, 51\), not \(2, 51\)"):
        cardagents.make(Own(), GAME).probabilities(GAME.batch(3, 0).turn())
    with pytest.raises(cardenvs.IllegalAction, match="cannot play action 99"):
        cardagents.make(lambda *_: [99, 99], GAME).probabilities(turn)
    with pytest.raises(TypeError, match="probabilities takes a Turn"):
        cardagents.make("random", GAME).probabilities(GAME.table(0))


@pytest.mark.parametrize("options", [{"rounds": 4}, {"tariff": {"solo": 60}}])
def test_weights_play_under_other_options_if_asked_to_with_one_warning(options):
    game = cardenvs.load("schafkopf", **options)
    with pytest.raises(ValueError, match=r"it was trained with .*strict=False lets it play"):
        cardagents.make("pretrained", game)
    with pytest.warns(UserWarning, match=r"pretrained was trained with .* \(not (4|60)\)") as said:
        agent = cardagents.make("pretrained", game, strict=False)
    result = cardagents.arena(game, agent, "random", 20)
    assert [warning.filename for warning in said] == [__file__]
    assert result.interval[0] > 0
    with pytest.warns(UserWarning, match="may play worse"):
        assert cardagents.make("pretrained:strict=false", game).name == "pretrained"


@pytest.mark.filterwarnings("error")
def test_but_not_with_another_layout_or_other_actions():
    assert cardagents.make("pretrained", GAME, strict=False).name == "pretrained"
    with pytest.raises(ValueError, match="even strict=False needs the same layout, which differs"):
        cardagents.make("pretrained", cardenvs.load("schafkopf", players=5), strict=False)
    with pytest.raises(ValueError, match="even strict=False needs the same actions"):
        cardagents.make("pretrained", cardenvs.load("president", jokers=2), strict=False)
    with pytest.raises(TypeError, match="strict must be True or False, not 'maybe'"):
        cardagents.make("pretrained:strict=maybe", GAME)


@pytest.mark.parametrize("chances", [[5, 5, 5], [-1, 1, 1], [0, np.nan, 1]])
def test_probabilities_that_are_none_are_refused(chances):
    game = cardenvs.load("leduc")
    own = SimpleNamespace(act=lambda table: "call", probabilities=lambda turn: [chances])
    with pytest.raises(ValueError, match="must sum to 1 with none below 0, but row 0"):
        cardagents.make(own, game).probabilities(game.table(0).turn())


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_the_sampler_draws_from_the_softmax_of_the_legal_logits(temperature):
    count, logits, mask = 40_000, np.float32([0, 9, 1, -1, -np.inf]), np.int8([1, 0, 1, 1, 1])
    rows = np.tile(logits, (count, 1)), np.tile(mask, (count, 1))
    lots = np.random.default_rng(0).integers(2**63, size=count)
    actions = sample(*rows, lots, np.full(count, float(temperature)))
    shares, weights = np.bincount(actions, minlength=5) / count, np.exp(logits / temperature) * mask
    assert shares == pytest.approx(weights / weights.sum(), abs=0.01)
    assert shares[1] == shares[4] == 0
