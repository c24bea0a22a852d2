import pickle
from itertools import islice

import numpy as np
import pytest

import cardagents
from tests.common.helpers import check

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import policy  # noqa: E402
from open_spiel.python.algorithms import (  # noqa: E402
    exploitability,
    generate_playthrough,
    ismcts,
    mcts,
)

import cardenvs.interfaces.openspiel  # noqa: E402
from cardenvs.interfaces.recall_tensor import parts_of  # noqa: E402


def shortened(game, **changes):
    rules = {**game.rules, **changes}
    for limit, most in {"max_turns": 60, "max_bouts": 12}.items():
        if limit in rules:
            rules[limit] = min(rules[limit], most)
    if game.id in ("dalmuti-v0", "tichu-v0"):  # whose rounds have some 250 moves
        rules["rounds"] = changes.get("rounds", 1)
    return cardenvs.load(game.id, **rules)


def in_openspiel(game, **changes):
    return cardenvs.interfaces.openspiel.in_openspiel(shortened(game, **changes))


def states(spiel, rng, choose=None):
    state = spiel.new_initial_state()
    while not state.is_terminal():
        yield state
        if state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(rng.choice(outcomes, p=chances))
        else:
            state.apply_action(choose(state) if choose else rng.choice(state.legal_actions()))
    yield state


@pytest.mark.compiles_more
def test_random_sim(game):
    check("openspiel", shortened(game))


def test_options_survive_the_games_name_and_a_pickle(game):
    spiel = in_openspiel(game)
    assert spiel.game.num_players == game.num_players
    assert pyspiel.load_game(str(spiel)).game == spiel.game
    assert pickle.loads(pickle.dumps(spiel)).game == spiel.game


def test_it_is_the_same_game(default_game):
    spiel = in_openspiel(default_game, rounds=2)
    *_, end = states(spiel, np.random.default_rng(0))
    names, size = list(dict.fromkeys(spiel.game.deck)), len(spiel.game.deck)
    deals, moves, chance = [], [], []
    for move in reversed(end.full_history()):
        if move.player < 0:
            chance.insert(0, move.action)
            if len(chance) == size:
                deals, chance = [[names[card] for card in chance], *deals], []
        else:
            moves, chance = [(move.player, move.action, chance), *moves], []
    table = spiel.game.table(0, deals=deals)
    for player, action, rolls in moves:
        assert table.player == player
        table.play_with_rolls(action, rolls)
    assert end.returns() == table.returns.tolist()
    assert end.information_state_string(1) == table.information_state(1)
    assert end.observation_tensor(1) == table.observe(1).tolist()


def test_a_random_lead_is_a_chance_node():
    name = "cardenvs_president(players=3,rounds=1,deck=[2+2+2],lead_after_out=random)"
    state = pyspiel.load_game(name).new_initial_state()
    for action in [
        "deal A",
        "deal A",
        "deal Q",
        "deal K",
        "deal Q",
        "deal K",
        "Ax2",
        "pass",
        "pass",
    ]:
        state.apply_action(state.string_to_action(action))
    assert state.information_state_string(0).endswith("2: pass\nchance to act")
    assert state.chance_outcomes() == [(0, 0.5), (1, 0.5)]
    assert [state.child(outcome).current_player() for outcome in (0, 1)] == [1, 2]
    with pytest.raises(ValueError, match="not among the chance outcomes"):
        state.apply_action(2)


def test_a_shuffle_is_a_chance_node_for_each_card_and_no_seat_learns_the_order():
    spiel = pyspiel.load_game("cardenvs_maumau(players=4,hand_size=7)")
    state = next(
        state.clone()
        for seed in range(20)
        for state in states(spiel, np.random.default_rng(seed))
        if state._rolling and len(state.chance_outcomes()) == 3 and not state._rolling.rolls
    )
    covered = state._table.observe(0)[spiel.game.layout["covered"]]
    assert state.chance_outcomes() == [(card, 1 / 3) for card in np.flatnonzero(covered)]
    one, two, three = (card for card, _ in state.chance_outcomes())
    assert state.action_to_string(one) == f"shuffle in {spiel.game.deck[one]}"
    assert state.child(two).chance_outcomes() == [(one, 0.5), (three, 0.5)]
    ends = [state.child(a).child(b).child(c) for a, b, c in [(one, two, three), (three, one, two)]]
    assert str(ends[0]) != str(ends[1])
    for seat in set(range(4)) - {state._table.player}:
        assert ends[0].information_state_string(seat) == ends[1].information_state_string(seat)


def test_a_resampled_state_has_a_history_of_its_own(game):
    spiel, sampler = in_openspiel(game), pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    for number, state in enumerate(states(spiel, np.random.default_rng(1))):
        if number % 17 == 0 and state.current_player() >= 0:
            seat = state.current_player()
            world = state.resample_from_infostate(seat, sampler)
            assert world.information_state_string(seat) == state.information_state_string(seat)
            assert len(world.history()) == len(state.history())


@pytest.mark.compiles_more
def test_the_python_ismcts_bot_plays(default_game):
    spiel, rng = in_openspiel(default_game, rounds=1), np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(1, rng)
    bot = ismcts.ISMCTSBot(spiel, evaluator, uct_c=1.0, max_simulations=4, random_state=rng)
    *_, end = states(spiel, rng, bot.step)
    assert sum(end.returns()) == pytest.approx(0)
    assert len(end.history()) > len(spiel.game.deck)


def test_there_are_no_fouls_and_each_deal_has_chance_of_its_own():
    spiel = pyspiel.load_game("cardenvs_president(foul_is_last=true)")
    keys = set()
    for seed in range(3):
        state = next(
            s for s in states(spiel, np.random.default_rng(seed)) if s.current_player() >= 0
        )
        keys.add(int(state.table._states["key"][0]))
        with pytest.raises(cardenvs.IllegalAction):
            state.apply_action(spiel.game.action_names.index("pass"))
    assert len(keys) == 3


def test_a_bad_option_is_named():
    with pytest.raises(ValueError, match="'players' accepts 4 or 5"):
        pyspiel.load_game("cardenvs_schafkopf(players=3)")


def test_tensors_differ_exactly_when_information_state_strings_do(default_game):
    spiel, pairs = in_openspiel(default_game, rounds=2), set()
    for seed in range(3):
        for state in islice(states(spiel, np.random.default_rng(seed)), 150):
            for seat in range(2 * (not state.is_chance_node())):
                tensor = np.array(state.information_state_tensor(seat), np.int8)
                pairs.add((tensor.tobytes(), state.information_state_string(seat)))
                observation, events = np.split(tensor, [spiel.game.observation_size])
                assert observation.tolist() == state.observation_tensor(seat)
    assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}) > 20
    assert tensor.size == spiel.information_state_tensor_size()
    assert set(events) == {0, 1}


def test_while_cards_are_dealt_the_tensor_holds_the_finished_rounds_alone(default_game):
    spiel, before = in_openspiel(default_game, rounds=2), None
    for state in states(spiel, np.random.default_rng(0)):
        tensor = parts_of(spiel.game, np.array(state.information_state_tensor(0)))["events"]
        rounds = tensor[:, spiel.game.event_kinds.index("round")].sum()
        if state.is_chance_node():
            assert rounds == state._table._round + bool(state._rolling)
        assert before is None or np.array_equal(tensor[before.any(1)], before[before.any(1)])
        before = tensor
    assert rounds == 2


def test_a_tensor_that_would_be_huge_is_refused_and_the_strings_remain():
    spiel = pyspiel.load_game("cardenvs_shithead(rounds=1000,max_turns=100000)")
    state = next(s for s in states(spiel, np.random.default_rng(0)) if not s.is_chance_node())
    assert not spiel.get_type().provides_information_state_tensor
    assert state.information_state_string(0).startswith("Seat 0")
    wrapped = pyspiel.load_game(f"misere(game={spiel})").information_state_tensor_size
    for ask in (state.information_state_tensor, spiel.information_state_tensor_size, wrapped):
        with pytest.raises(ValueError, match="play fewer or shorter rounds"):
            ask()


@pytest.mark.compiles_more
def test_openspiel_writes_a_playthrough(default_game):
    lines = generate_playthrough.playthrough_lines(str(in_openspiel(default_game)), seed=0)
    assert "IsTerminal() = True" in lines
    assert any(line.startswith("InformationStateString(0)") for line in lines)
    assert not any(line.startswith("PublicObservationString") for line in lines)


@pytest.mark.parametrize(("name", "fewest", "most"), [("schafkopf", 4, 5), ("shithead", 2, 8)])
def test_the_number_of_players_is_declared(name, fewest, most):
    kind = pyspiel.load_game(f"cardenvs_{name}").get_type()
    assert (kind.min_num_players, kind.max_num_players) == (fewest, most)


@pytest.mark.parametrize(
    "options",
    [
        {"players": 2, "deck": (1, 2, 2), "surplus": "remove_hidden"},
        {"players": 3, "deck": (2, 1, 2), "lead_after_out": "random"},
        {"players": 2, "deck": (2, 2), "offices": (1, 0), "take": "choose", "give_back": "choice"},
        {"players": 2, "deck": (1, 2, 2), "surplus": "remove_hidden", "hand_size": 1},
    ],
)
def test_its_exploitability_is_ours(options):
    game = cardenvs.load("president", rounds=1, **options)
    spiel, heuristic = in_openspiel(game), cardagents.make("heuristic", game)
    policies = {
        "random": policy.UniformRandomPolicy(spiel),
        "heuristic": policy.tabular_policy_from_callable(
            spiel, lambda state: {heuristic.act(state.table): 1.0}
        ),
    }
    for name, theirs in policies.items():
        found = cardagents.exploitability(game, name)
        gains = exploitability.nash_conv(spiel, theirs, return_only_nash_conv=False)
        assert found.gains == pytest.approx(gains.player_improvements, abs=1e-12)
    assert found.information_states == len(policies["heuristic"].state_lookup)


def test_a_number_that_may_be_none_is_a_plain_parameter():
    name = "cardenvs_president(hand_size={},surplus=remove_hidden)"
    sizes = [pyspiel.load_game(name.format(size)).game.rules.hand_size for size in (5, 0)]
    assert sizes == [5, None]
