"""The games' symmetries hold, and their features are a function of the seat's view."""

from functools import partial
from hashlib import sha256
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents import Features, Symmetry
from cardagents.agent.kit import kit_of
from cardagents.networks.carrying import carried
from cardagents.networks.encoder import Encoder, encoder_of
from cardagents.networks.heads import HEADS, head_size
from cardagents.networks.inputs import members_of
from cardagents.networks.network import NetworkAgent
from cardagents.networks.weights import Layer, Weights, read_as_trained, read_network, write_network
from tests.agents.test_weights import rewrite
from tests.catalog import GAMES

pytestmark = pytest.mark.slow

DURAK = cardenvs.load("durak")
ALL_CONTRACTS = ["sauspiel", "bettel", "farbgeier", "geier", "farbwenz", "wenz", "solo"]
SYMMETRIC = [
    cardenvs.load("durak", players=3, transfer=True),
    cardenvs.load("maumau"),
    cardenvs.load("leduc"),
    cardenvs.load("schafkopf", contracts=ALL_CONTRACTS, all_pass="ramsch", tout=False),
]
# Stored weights mean nothing with other features. A change needs a new name, beside the old one.
CHECKSUMS = {
    "schafkopf-1": "03363211353d3211",
    "president-1": "8d0c06106c498cc3",
    "shithead-1": "af17f2bbdcedf62f",
    "leduc-1": "0d21a3a23d31a810",
    "durak-1": "94fccc9d61411054",
    "dalmuti-1": "18184d8142aca2a3",
    "maumau-1": "e33029f907e1969a",
    "tichu-1": "207197f993e1f9ab",
}


def turns(game, tables=40, steps=120):
    batch, heuristic = game.batch(tables, seed=0), cardagents.make("heuristic", game)
    for step in range(steps):
        yield (turn := batch.turn())
        batch.step(heuristic.act_batch(turn) if step % 3 else batch.random_actions())


def random_weights(game):
    chance, encoder = np.random.default_rng(0), encoder_of(game)

    def layer(inputs, outputs):
        weight = chance.normal(0, inputs**-0.5, (outputs, inputs))
        return Layer(weight.astype(np.float32), chance.normal(0, 0.3, outputs).astype(np.float32))

    return Weights(
        [layer(encoder.actor_inputs, 24), layer(24, encoder.outputs)],
        {name: layer(24, head_size(name, game)) for name in HEADS},
        [layer(len(encoder.inputs), 8), layer(8, 1)],
        temperature=1,
        features=encoder.features.name,
    )


def applies(game, symmetry, table):
    seen = table.state()
    return all(seen[game.layout[name]][at] == value for (name, at), value in symmetry.when.items())


def twin_games(game, number, symmetry, order):
    """Pairs of tables in which the groups have changed places, from where the symmetry applies."""
    entries, moves = members_of(game, symmetry)
    places, actions = np.arange(game.state_size), np.arange(game.num_actions)
    places[entries], actions[moves] = entries[order], moves[order]
    cards, hand = game.card_names, game.layout["hand"].start
    twin_of = {card: cards[places[hand + n] - hand] for n, card in enumerate(cards)}
    chance = np.random.default_rng(number)
    deal = [*map(str, chance.permutation(game.deck))]
    table, twin = (game.table(0, deals=[each]) for each in (deal, [*map(twin_of.get, deal)]))
    while not (table.done or applies(game, symmetry, table)):
        # In an auction, which is to end in each contract, other cards allow other bids.
        both = sorted({*table.legal_actions()} & {*twin.legal_actions()})
        if not both or table.state()[game.layout["phase"]][0] == 0:
            return
        wanted = dict(enumerate(f"bid {name}" for name in ALL_CONTRACTS))
        name = wanted.get(next(iter(symmetry.when))[1], "pass")
        action = game.action_names.index(name)
        for each in (table, twin):
            each.play(action if action in both else both[0])
    while not table.done:
        yield table, twin, places, actions
        if "covered" in game.layout and table.state()[game.layout["draw_pile"]] < 9:
            return  # a shuffle is random, and would make other cards of the same rolls
        table.play(action := int(chance.choice(table.legal_actions())))
        twin.play(int(actions[action]))
    assert twin.done
    assert np.array_equal(table.returns, twin.returns)


@pytest.mark.parametrize("loaded", SYMMETRIC, ids=lambda each: each.id)
def test_a_symmetry_holds_and_a_network_plays_alike_under_it(loaded):
    agent = NetworkAgent("any", random_weights(loaded), loaded, 0)
    for symmetry in kit_of(loaded).features.symmetries(loaded):
        orders, checked = [*permutations(range(len(symmetry.entries)))], 0
        for number in range(24):
            order = [*orders[-1 - number % len(orders)]]
            for table, twin, places, actions in twin_games(loaded, number, symmetry, order):
                assert np.array_equal(twin.state()[places], table.state())
                assert sorted(actions[table.legal_actions()]) == [*twin.legal_actions()]
                one, other = (agent.probabilities(each.turn())[0] for each in (table, twin))
                assert sorted(one) == pytest.approx(sorted(other), abs=1e-6)
                checked += 1
        assert checked > 20, symmetry.when


def test_the_beliefs_go_back_to_the_cards_that_they_are_of():
    weights, field = random_weights(DURAK), DURAK.state_layout.fields["hands"]
    encoder = weights.encoder(DURAK)
    for turn in turns(DURAK, steps=20):
        encoded = encoder(turn.state)
        as_sorted = encoded.inputs[:, encoder.in_inputs(field).slice]
        assert not np.array_equal(as_sorted, turn.state[:, field.slice])
        assert np.array_equal(
            encoder.unsorted(as_sorted, encoded, field), turn.state[:, field.slice]
        )


def test_an_actor_sees_no_hidden_card_and_all_lies_within_its_bounds(game):
    encoder = encoder_of(game)
    fields = [encoder.fields.get(i.name) if i.threshold is None else None for i in encoder.inputs]
    low, high = np.array([(each.low, each.high) if each else (0, 1) for each in fields]).T
    for turn in turns(game):
        seen, whole = (encoder(view, turn.action_mask) for view in (turn.observation, turn.state))
        np.testing.assert_equal(
            seen, whole._replace(inputs=whole.inputs[:, : encoder.actor_inputs])
        )
        assert ((low <= whole.inputs) & (whole.inputs <= high)).all()
        assert np.array_equal(seen.places, np.flatnonzero(turn.action_mask))
        assert (seen.columns // encoder.outputs == seen.places[:, None] // game.num_actions).all()


def test_the_features_stay_as_stored_weights_need_them(default_game):
    digest = sha256()
    for loaded in (each for each in GAMES.values() if each.id == default_game.id):
        for turn in turns(loaded, 10):
            for part in encoder_of(loaded)(turn.state, turn.action_mask):
                digest.update(part.tobytes())
    assert digest.hexdigest()[:16] == CHECKSUMS.get(kit_of(default_game).features.name)


def test_the_traits_of_a_card_in_durak():
    first, second = ["6C", "6D", "9D", "QD", "AH", "7S"], ["7D", "8D", "KD", "6H", "7H", "8H"]
    rest = [card for card in DURAK.deck if card not in first + second]
    table = DURAK.table(0, deals=[[*first, *second, *rest]])  # the last card makes spades trumps
    encoder, turn = encoder_of(DURAK), table.turn()
    encoded = encoder(turn.observation, turn.action_mask)
    found = {
        DURAK.action_names[a]: each for a, each in zip(encoded.places, encoded.columns, strict=True)
    }
    assert found.keys() == {*first}
    assert DURAK.action_names[found["7S"][0]] == "7C"  # the trumps come first
    assert DURAK.action_names[found["9D"][0]] == "9D"  # and then the longest suit
    assert found["6C"][1] == found["6D"][1] != found["9D"][1]  # by rank
    assert found["6C"][3] == found["AH"][3] != found["6D"][3]  # the only ones of their suits


def traits_of(table):
    """By the name of each legal action, as read back from the outputs that they choose."""
    game, features = table.game, kit_of(table.game).features
    encoder, turn = encoder_of(game), table.turn()
    encoded = encoder(turn.observation, turn.action_mask)
    strides, found = encoder.tables[1].strides, {}
    for action, columns in zip(encoded.places, encoded.columns, strict=True):
        found[game.action_names[action]] = values = {}
        for cross, column, first in zip(features.crosses, columns[1:], strides[:, -1], strict=True):
            sizes = [getattr(features.levels, name) for name in cross]
            if column >= first:
                values |= zip(cross, np.unravel_index(column - first, sizes, "F"), strict=True)
    return found


def test_in_the_swap_of_shithead_the_face_up_cards_count_as_the_seats_own():
    game = cardenvs.load("shithead")
    for seed in range(20):
        table = game.table(seed)
        seen = table.state()
        own = seen[game.layout["hand"]] + seen[game.layout["face_up"]][:13]
        for name, traits in traits_of(table).items():
            assert traits["left"] == min(own[game.card_names.index(name[-1])] - 1, 2)


def test_in_president_a_joker_stays_on_top_in_a_revolution():
    game, met = cardenvs.load("president", jokers=2, revolution=True), 0
    for turn in turns(game, 200, 60):
        is_reversed = turn.observation[:, game.layout["reversed"]][:, 0] == 1
        joker = game.action_names.index(f"{game.card_names[-1]}x1")
        for row in np.flatnonzero(is_reversed & (turn.action_mask[:, joker] == 1))[:1]:
            one = SimpleNamespace(game=game, turn=partial(turn.part, row, row + 1))
            assert traits_of(one)[game.action_names[joker]]["beating_ranks"] == 0
            met += 1
    assert met


def test_a_search_runs_the_same_network_as_the_agent(tmp_path):
    weights = random_weights(DURAK)._replace(temperature=0)
    write_network(path := tmp_path / "weights.safetensors", DURAK, weights)
    np.testing.assert_equal(read_network(path, DURAK), weights._replace(predictor=[]))
    agent, table = cardagents.make(path, DURAK), DURAK.table(3)
    for _ in range(12):
        table.play(agent.act(table))
    search, actions = cardagents.GuidedSearch(DURAK, agent), [*table.legal_actions()]
    tried = search.try_out(table, actions, 6, key=0)
    for world, outcomes in zip(tried[0], tried[2], strict=True):
        batch = cardenvs.Batch.from_records(DURAK, np.array([world] * len(actions)), None)
        batch.step(actions)
        while not batch.done.all():
            moves = np.zeros(len(batch), int)
            moves[~batch.done] = agent.act_batch(batch.turn(~batch.done))
            batch.step(moves, active=~batch.done)
        assert batch.returns[:, table.player].tolist() == outcomes.tolist()


def test_weights_of_other_features_are_refused(tmp_path):
    write_network(path := tmp_path / "weights.safetensors", DURAK, random_weights(DURAK))
    rewrite(path, {"features": '"durak-0"'})
    with pytest.raises(ValueError, match="takes the features 'durak-0'"):
        cardagents.make(path, DURAK)


@pytest.mark.parametrize(
    ("name", "network", "options"),
    [
        ("durak", "pretrained-v2", {"ranks": 11}),
        ("durak", "pretrained-v2", {"ranks": 7, "hand_size": 5}),
        ("shithead", "pretrained-v1", {"swap": False}),
    ],
)
def test_carried_weights_beat_the_heuristic_under_other_options(name, network, options):
    then, now = cardenvs.load(name), cardenvs.load(name, **options)
    agent = NetworkAgent("carried", carried(read_network(network, then), then, now), now, 0)
    assert cardagents.arena(now, agent, "heuristic", deals=300).interval[0] > 0


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("durak", {"ranks": 13, "transfer": True}),
        ("durak", {"ranks": 6, "players": 3}),
        ("president", {"deck": "poker", "players": 5}),
        ("shithead", {"decks": 2, "swap": False}),
        ("schafkopf", {"players": 5}),
    ],
)
@pytest.mark.parametrize("network", ["pretrained-v1", "pretrained-v2"])
def test_carried_weights_play_on_with_other_seats_and_decks(name, network, options):
    weights, then = read_as_trained(network, cardenvs.load(name))
    now = cardenvs.load(name, **options)
    agent = NetworkAgent("carried", carried(weights, then, now), now, 0)
    earned, by_chance = (
        cardagents.arena(now, each, "heuristic", 100) for each in (agent, "random")
    )
    assert earned.interval[0] > by_chance.interval[1]
    hands = now.state_layout.fields["hands"]
    assert agent.belief(now.batch(2, 0).turn()).shape[1:-1] == hands.shape


def test_carried_weights_keep_each_card_and_action_by_its_name():
    now = cardenvs.load("durak", ranks=13, transfer=True)
    plain = read_network("pretrained-v1", DURAK)
    before, after = plain.layers, carried(plain, DURAK, now).layers

    def of_card(game, layers, card):
        return layers[0].weight[:, game.layout["hand"].start + game.card_names.index(card)]

    assert np.array_equal(of_card(now, after, "9H"), of_card(DURAK, before, "9H"))
    assert not of_card(now, after, "2H").any()
    aces = [
        each[0].weight[:, g.layout["trump_rank"]][:, -1]
        for g, each in [(DURAK, before), (now, after)]
    ]
    assert np.array_equal(*aces)
    for action, name in enumerate(now.action_names):
        kept = before[-1].bias[DURAK.action_names.index(name)] if name in DURAK.action_names else 0
        assert after[-1].bias[action] == kept


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"crosses": [["rank"]]}, "names the trait 'rank'"),
        ({"survey": len}, "must be @jitable"),
        ({"symmetries": lambda game: [Symmetry([{"hand": [0]}], [[]])]}, "2 to 5 groups"),
        ({"symmetries": lambda game: [Symmetry([{"hand": [0]}] * 2, [[], []])]}, "disjoint"),
    ],
)
def test_a_mistake_in_features_is_named(given, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Encoder(DURAK, Features("mine", **given))
