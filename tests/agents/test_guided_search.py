import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents import GuidedSearch
from cardagents.searching.evidence import Evidence
from cardagents.searching.parts import rounded
from cardagents.searching.trials import Trials
from tests.agents.test_weights import with_pretrained
from tests.common.helpers import twins

pytestmark = pytest.mark.slow

LEDUC = cardenvs.load("leduc")


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def answering(**answers):
    """An object whose methods give what these functions do."""
    return type("Part", (), {name: staticmethod(each) for name, each in answers.items()})()


def evidence_of(gain, worlds, chance=0.05):
    evidence = Evidence(np.array([4, 7]), np.log([1 - chance, chance]))
    noise = np.resize([1.0, -1.0], worlds)
    evidence.add(np.column_stack([0 * noise, gain + noise]), np.ones(worlds))
    return evidence


def test_it_leaves_the_policy_as_far_as_the_evidence_carries():
    assert evidence_of(0.1, 20).best == 4
    assert evidence_of(0.1, 2000).best == 7
    assert evidence_of(0.1, 20, chance=0.45).best == 7
    assert evidence_of(9, 4).best == 4
    assert evidence_of(-0.01, 2000, chance=0.45).best == 4


@pytest.mark.parametrize(("gain", "left"), [(-1, [4]), (0, [4, 7]), (1, [7])])
def test_a_hopeless_action_is_dropped(gain, left):
    (evidence := evidence_of(gain, 40)).drop_hopeless()
    assert evidence.actions.tolist() == left
    assert evidence.best == left[0]


def test_a_few_heavy_worlds_are_no_evidence():
    evidence = Evidence(np.array([0, 1]), np.zeros(2))
    evidence.add(np.tile([0.0, 1.0], (100, 1)), np.r_[1e3, np.ones(99)])
    assert evidence.best == 0


@with_pretrained
def test_trials_earn_what_plain_play_does(default_game):
    """With the memory of views, and with agents in compiled code or in Python."""
    table = default_game.table(0)
    own = rounded(cardagents.make("pretrained-v1", default_game), default_game)
    heuristic, legal = cardagents.make("heuristic", default_game), np.array(table.legal_actions())
    worlds = table.turn().worlds(12, 0)
    for others in heuristic, rounded(cardagents.make("pretrained", default_game), default_game):
        trials = worlds.take(np.arange(12).repeat(len(legal)))
        trials.step(np.tile(legal, 12))
        seated = [
            own if seat == table.player else others for seat in range(default_game.num_players)
        ]
        plain = trials.evaluate(0, agent=seated)[:, table.player].reshape(12, -1)
        in_python = cardagents.make(answering(act_batch=others.act_batch), default_game)
        for each in others, in_python:
            found = Trials(default_game, own, each).outcomes(worlds, legal)
            assert (found == plain).mean() > 0.97  # a long game of Shithead draws lots


def test_a_value_stands_for_the_rest_of_the_episode():
    game, seen = cardenvs.load("leduc", rounds=2), []

    def value(turn):
        seen.append(turn)
        return np.full(len(turn), 0.25)

    calls = cardagents.make(lambda observations, masks: np.ones(len(masks), int), game)
    worlds, call = game.table(0).turn().worlds(30, 0), np.array([1])
    assert (
        Trials(game, calls, calls, answering(value=value), 1).outcomes(worlds, call) == 0.25
    ).all()
    later = Trials(game, calls, calls, answering(value=value), 99).outcomes(worlds, call)
    assert np.array_equal(later - 0.25, Trials(game, calls, calls).outcomes(worlds, call))
    assert later.std() > 0
    assert all((turn.seat == 0).all() for turn in seen)


def test_its_parts_never_see_the_true_cards():
    def run(table):
        seen = []

        def note(turn, answer):
            seen.append(turn.state.tolist())
            return answer

        policy = answering(
            probabilities=lambda turn: note(
                turn, turn.action_mask / turn.action_mask.sum(1)[:, None]
            )
        )
        belief = answering(worlds=lambda turn, *more: note(turn, turn.worlds(*more)))
        GuidedSearch(LEDUC, policy, belief=belief, budget=100).act(table)
        return seen

    table = LEDUC.table(0)
    worlds = [table.resample(0, seed) for seed in range(4)]
    assert len({world.state().tobytes() for world in worlds}) > 1
    assert all(run(world) == run(table) for world in worlds)


def test_it_does_not_peek_in_any_game(game):
    search, compared = GuidedSearch(game, "random", budget=100), 0
    for table, twin, seat in twins(game, attempts=120):
        if seat == table.player:
            assert search.act(table) == search.act(twin) in table.legal_actions()
            compared += 1
    assert compared > 3


def test_worlds_may_keep_their_moves():
    table = LEDUC.table(0)

    def worlds(turn, repeats, seed):
        batch = LEDUC.batch(repeats, seed, starts=[table], events=8)
        batch.resample(0, seed)
        return batch

    assert GuidedSearch(LEDUC, "random", belief=answering(worlds=worlds)).act(table) in (1, 2)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_weights_decide_which_worlds_count(scale):
    """A queen that faces a raise folds to a king, and not to a jack."""
    table = LEDUC.table(0, deals=[["JH", "QH", "KH", "JS", "QS", "KS"]])
    table.play("raise")
    choices = []
    for rank in "JK":
        cards = [scale * (card[0] == rank) for card in LEDUC.deck]
        belief = answering(
            weights=lambda t, c=cards: t.state[:, LEDUC.state_layout["hidden"]][:, :6] @ c
        )
        choices.append(
            GuidedSearch(LEDUC, "heuristic", opponents="heuristic", belief=belief).act(table)
        )
    assert [LEDUC.action_names[choice] == "fold" for choice in choices] == [False, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"budget": 0}, "budget must be from 1"),
        ({"depth": 3}, "depth needs a value"),
        ({"value": "heuristic"}, "a value is a network .* not the agent 'heuristic'"),
        ({"belief": 3}, "a belief is the name of a network"),
        ({"belief": "nobody"}, "unknown agent 'nobody'"),
        ({"threads": 2, "opponents": first_legal}, "threads needs built-in parts"),
        ({"threads": 0}, "threads must be from 1"),
        ({"value": answering(value=lambda turn: 1.0), "depth": 1}, r"value must give .* shape \("),
        ({"belief": answering(weights=lambda t: -np.ones(len(t)))}, "of at least 0, not -1"),
        ({"belief": answering(weights=lambda t: np.full(len(t), np.nan))}, "finite numbers"),
        ({"belief": answering(worlds=lambda turn, n, seed: turn.worlds(1))}, "a Batch of 8"),
        ({"belief": answering(worlds=lambda turn, n, seed: LEDUC.batch(n, 0))}, "can tell from"),
        ({"belief": answering(belief=lambda turn: np.ones((1, 2, 6, 2)))}, "sum to 1"),
        ({"opponents": lambda seen, masks: masks.argmin(axis=1)}, "in a search's trial"),
    ],
)
def test_a_bad_part_is_refused(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        GuidedSearch(LEDUC, "random", **arguments).act(LEDUC.table(0))


def test_what_needs_a_history_says_so():
    solved = cardagents.solve(LEDUC, 3)
    with pytest.raises(ValueError, match='only the worlds of belief="inferred"'):
        GuidedSearch(LEDUC, solved)
    batch = LEDUC.batch(2, 0)
    batch.step([1, 1])
    with pytest.raises(ValueError, match="kept no history"):
        cardagents.best_response(LEDUC, "random").act_batch(batch.turn())
    with pytest.raises(ValueError, match="was made for"):
        GuidedSearch(LEDUC, "random").act(cardenvs.load("leduc", ranks=4).table(0))


def test_the_heuristic_stands_in_for_the_opponents_in_its_share_of_the_worlds():
    game = cardenvs.load("leduc")
    table, actions = game.table(0), game.table(0).legal_actions()

    def raises(_, masks):
        return np.where(masks[:, 2], 2, 1)

    def outcomes(opponents, share=0):
        search = cardagents.GuidedSearch(
            game, "heuristic", opponents=opponents, heuristic_share=share
        )
        return search.try_out(table, actions, 40, 0).outcomes

    mixed, alone, by_rule = outcomes(raises, 0.25), outcomes(raises), outcomes("heuristic")
    assert (alone != by_rule)[1::4].any()
    alone[1::4] = by_rule[1::4]
    assert np.array_equal(mixed, alone)
