from collections import defaultdict
from copy import deepcopy
from dataclasses import asdict, fields, replace
from pickle import dumps, loads
from types import SimpleNamespace

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.agents.collecting import (
    TABLES,
    Learner,
    by_checksum,
    collected,
    leduc_collector,
    value_of,
)
from tests.common.helpers import decks_of, positions, some_deals, windowed

pytestmark = pytest.mark.slow

FIELDS = [field.name for field in fields(cardagents.Transitions)]


def plain_record(game, episodes, learners):
    """By (row, episode, seat), the decisions, from the batch's own steps."""
    batch, record = game.batch(TABLES, seed=1), defaultdict(list)
    step, episode = batch.reset(), np.zeros(TABLES, int)
    early = np.zeros((TABLES, game.num_players))
    while episode.min() < episodes:
        actions, states = by_checksum(step.observation, step.action_mask), batch.state()
        for row, seat in enumerate(step.player):
            if seat in learners:
                seen = step.observation[row], step.action_mask[row], states[row]
                decision = {"seen": seen, "action": actions[row], "reward": early[row, seat]}
                record[row, episode[row], seat].append(decision)
                early[row, seat] = 0
        step = batch.step(actions)
        for row, seat in zip(*step.rewards.nonzero(), strict=True):
            if (row, episode[row], seat) in record:
                record[row, episode[row], seat][-1]["reward"] += step.rewards[row, seat]
            else:
                early[row, seat] += step.rewards[row, seat]
        early[step.terminated] = 0
        episode += step.terminated
    return {key: decisions for key, decisions in record.items() if key[1] < episodes}


def test_skipping_forced_moves_keeps_the_other_decisions_and_all_rewards(game):
    collector = cardagents.Collector(game.batch(TABLES, seed=1), by_checksum, skip_forced=True)
    found = collected(collector, 2, [40])
    for key, decisions in plain_record(game, 2, range(game.num_players)).items():
        choices = [each["action"] for each in decisions if each["seen"][1].sum() > 1]
        rows = found.get(key, [])
        assert [data.action[n] for data, n in rows] == choices
        assert [data.first[n] for data, n in rows] == [n == 0 for n in range(len(rows))]
        earned = sum(each["reward"] for each in decisions) if choices else 0
        assert sum(data.reward[n] for data, n in rows) == pytest.approx(earned)


@pytest.mark.parametrize("windows", [[1, 2, 9], [300]])
@pytest.mark.parametrize("opponents", [None, {0: by_checksum}])
def test_transitions_are_each_seats_own_whatever_the_windows(game, windows, opponents):
    learners = set(range(game.num_players)) - set(opponents or [])
    expected = plain_record(game, 2, learners)
    batch = game.batch(TABLES, seed=1)
    found = collected(cardagents.Collector(batch, Learner(), opponents), 2, windows)
    assert found.keys() == expected.keys()
    for key, decisions in expected.items():
        for number, (decision, (data, n)) in enumerate(zip(decisions, found[key], strict=True)):
            is_last = decision is decisions[-1]
            assert (data.first[n], data.terminated[n]) == (number == 0, is_last)
            assert data.action[n] == decision["action"]
            assert abs(data.reward[n] - decision["reward"]) < 1e-9
            assert data.extras["memory"][n].tolist() == [key[2], number == 0]
            seen = data.observation[n], data.action_mask[n], data.state[n]
            assert all(map(np.array_equal, seen, decision["seen"]))
            upcoming = data.next_observation[n], data.next_action_mask[n], data.next_state[n]
            later = (0, 1, 0) if is_last else decisions[number + 1]["seen"]
            assert all((a == b).all() for a, b in zip(upcoming, later, strict=True))
            assert data.next_extras["value"][n] == value_of(data.next_state[n])


@pytest.mark.parametrize(
    "game",
    [cardenvs.load("president"), cardenvs.load("shithead", max_turns=2, swap=False, rounds=4)],
    ids=["president", "rewards before the first decision"],
)
def test_each_seats_rewards_add_up_to_its_return(game):
    found = collected(cardagents.Collector(game.batch(TABLES, seed=5), by_checksum), 4, [1, 7])
    env, agent = cardenvs.env(game.id, **game.rules), cardagents.make(by_checksum, game)
    for episode in range(4):
        env.reset(seed=None if episode else 5)
        table = env.table.copy()
        while not table.done:
            table.play(agent.act(table))
        for seat in {move.seat for move in table.history}:
            total = sum(data.reward[n] for data, n in found[0, episode, seat])
            assert total == pytest.approx(table.returns[seat])
            last, n = found[0, episode, seat][-1]
            assert last.episode_returns[last.terminated[:n].sum()] == table.returns[seat]


def test_the_policy_is_asked_once_a_step_and_needs_no_extras(default_game):
    learner = Learner()
    cardagents.Collector(default_game.batch(TABLES), learner, "heuristic").collect(30)
    assert learner.calls == 30
    data = cardagents.Collector(default_game.batch(TABLES), "random").collect(30)
    assert (data.extras, data.advantage) == ({}, None)
    assert data.action_mask[np.arange(len(data)), data.action].all()


def test_a_policy_with_extras_plays_in_the_arena_too(default_game):
    def with_extras(observations, masks):
        return by_checksum(observations, masks), {"value": np.zeros(len(masks))}

    one, other = (
        cardagents.arena(default_game, a, "random", 5) for a in (with_extras, by_checksum)
    )
    assert np.array_equal(one.rewards, other.rewards)


def test_a_pool_is_drawn_from_once_an_episode_and_only_for_its_seat():
    class Spy:
        def __init__(self):
            self.met = set()

        def act_batch(self, turn):
            self.met |= set(zip(turn.row, turn._states["episode"], turn.seat, strict=True))
            return turn.action_mask.argmax(axis=1)

    game, spies = cardenvs.load("schafkopf"), [Spy(), Spy()]
    opponents = [None, "heuristic", [*spies, None], "random"]
    data = cardagents.Collector(game.batch(300, seed=0), "random", opponents).collect(40)
    own = {key for key in zip(data.row, data.episode, data.seat, strict=True) if key[2] == 2}
    groups = [own, *(spy.met for spy in spies)]
    assert set(data.seat) == {0, 2}
    assert {key[2] for group in groups for key in group} == {2}
    assert len(set.union(*groups)) == sum(map(len, groups))
    assert [sum(key[1] == 0 for key in group) for group in groups] == pytest.approx(
        [100] * 3, abs=30
    )


def test_against_one_agent_the_learner_takes_one_seat_an_episode(default_game):
    data = cardagents.Collector(default_game.batch(100, seed=0), "random", "heuristic").collect(20)
    seats = set(zip(data.row, data.episode, data.seat, strict=True))
    assert len(seats) == len({key[:2] for key in seats})
    assert set(data.seat) == set(range(default_game.num_players))


def test_a_policys_mistake_loses_nothing(default_game):
    def slips_once(observations, masks):
        calls.append(None)
        return by_checksum(observations, masks) - 999 * (len(calls) == 21)

    calls = []
    collector = cardagents.Collector(default_game.batch(TABLES, seed=0), slips_once)
    with pytest.raises(cardenvs.IllegalAction):
        collector.collect(50)
    expected = cardagents.Collector(default_game.batch(TABLES, seed=0), by_checksum).collect(50)
    assert np.array_equal(collector.collect(30).observation, expected.observation)


def test_a_batch_that_was_played_meanwhile_is_refused(default_game):
    batch = default_game.batch(TABLES)
    collector = cardagents.Collector(batch, "random")
    batch.step(batch.random_actions())
    with pytest.raises(RuntimeError, match="played outside this collector"):
        collector.collect(1)


def test_a_second_collector_goes_on_where_the_first_stopped(default_game):
    batch = default_game.batch(TABLES, seed=0)
    cardagents.Collector(batch, "random").collect(5)
    begun = np.count_nonzero(batch._states["moves"])
    assert begun == 6 or (begun and default_game.id == "leduc-v0")
    states, data = batch.state(), cardagents.Collector(batch, "random").collect(400)
    assert np.array_equal(data.state[:TABLES], states)
    _, earliest = np.unique(np.stack([data.row, data.seat]), axis=1, return_index=True)
    assert data.first[earliest].all()


def in_the_second_round(game, seed):
    """With a chosen deal for the third, and after every seat has moved."""
    played = positions(game.table(seed, deals=some_deals(game, seed)), seed)
    table = next(t for t in played if len({m.seat for m in t.history if m.round == 1}) == 4)
    assert table.returns.any()
    return table


@pytest.mark.parametrize("opponents", [None, {0: by_checksum}])
def test_tables_in_mid_game_are_played_on_and_count_from_there(opponents):
    game = cardenvs.load("president")
    tables = [in_the_second_round(game, seed) for seed in range(3)]
    batch = game.batch_from(tables, 2, autoreset=True)
    found = collected(cardagents.Collector(batch, Learner(), opponents, gae_lambda=1), 2, [1500])
    agent = cardagents.make(by_checksum, game)
    for row in range(TABLES):
        table, seen = tables[row // 2].copy(), defaultdict(list)
        while not table.done:
            seen[table.player].append(table.state())
            table.play(agent.act(table))
        for seat in set(seen) - set(opponents or ()):
            data, rows = found[row, 0, seat][0][0], [n for _, n in found[row, 0, seat]]
            earned = table.returns[seat] - tables[row // 2].returns[seat]
            assert np.array_equal(data.state[rows], seen[seat])
            assert data.first[rows].tolist() == [n == rows[0] for n in rows]
            assert data.reward[rows].sum() == pytest.approx(earned)
            assert data.episode_returns[data.terminated[: rows[-1]].sum()] == pytest.approx(earned)
            assert data.advantage[rows[0]] == pytest.approx(earned - value_of(seen[seat][0]))
        if not opponents:  # the next episode owes nothing to this one
            paid = [sum(data.reward[n] for data, n in found[row, 1, seat]) for seat in range(4)]
            twin = game.batch_from(tables, 2, autoreset=True)
            assert paid == pytest.approx(returns_of_next_episode(twin, row))


def returns_of_next_episode(batch, row):
    step, returns = batch.reset(), 0
    while not step.terminated[row]:
        step = batch.step(by_checksum(step.observation, step.action_mask))
        returns += step.rewards[row]
    return returns


def test_opponents_begin_their_memories_in_mid_game_and_keep_their_events():
    class Spy:
        def act_batch(self, turn):
            firsts.append(turn.first[0])
            return turn.action_mask.argmax(axis=1)

    class AtTheTable:
        def act(self, table):
            return table.legal_actions()[0]

    game, firsts = cardenvs.load("president"), []
    table = in_the_second_round(game, 0)
    batch = game.batch_from([table], autoreset=True, events=16)
    opponents = {(table.player + 1) % 4: Spy(), (table.player + 2) % 4: AtTheTable()}
    data = cardagents.Collector(batch, by_checksum, opponents).collect(20)
    assert firsts[:2] == [True, False]
    assert np.array_equal(data.events[0], windowed(table.events(table.player), 16))


@pytest.mark.parametrize("chosen", [0, 1, 2])
def test_an_agent_at_a_table_sees_the_cards_that_were_given(chosen):
    class AtTheTable:
        def act(self, table):
            views.append(table.observe(table.player))
            if not chosen:
                table.information_state(table.player)  # which needs the past
            return table.legal_actions()[0]

    game, views = cardenvs.load("leduc", rounds=3), []
    deals = [None, some_deals(game), [*decks_of(game.table(0)), *some_deals(game)[1:]]][chosen]
    batch = game.batch_from([game.table(0, deals=deals)], 2, autoreset=True)
    data = cardagents.Collector(batch, AtTheTable()).collect(12)
    assert np.array_equal(data.observation[:8], views[:8])


def test_an_agent_that_needs_events_is_refused_a_game_that_kept_none():
    game = cardenvs.load("leduc")
    agent = SimpleNamespace(act_batch=cardagents.make("random", game).act_batch)
    agent.needs, batch = cardagents.Needs(events=8), game.batch(2, seed=0)
    batch.step(batch.turn().action_mask.argmax(axis=1).clip(1))
    with pytest.raises(ValueError, match="needs events, but the batch is in mid-game"):
        cardagents.Collector(batch, agent)
    batch.reset()
    assert len(cardagents.Collector(batch, agent).collect(9))


def test_each_copy_of_a_table_draws_its_own_seat_for_the_learner():
    game = cardenvs.load("leduc")
    batch = game.batch_from([game.table(0)], 40, autoreset=True)
    data = cardagents.Collector(batch, "random", by_checksum).collect(4)
    assert set(data.seat[data.episode == 0]) == {0, 1}


def test_none_stands_for_no_extras_as_in_sb3s_predict(default_game):
    data = cardagents.Collector(default_game.batch(2), giving(None, None)).collect(2)
    assert data.extras == {}


def giving(*extras):
    answers = iter(extras)
    return lambda observations, masks: (masks.argmax(axis=1), next(answers))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"batch": cardenvs.load("president")}, "batch must be"),
        ({"gamma": 1.5}, "gamma must be from 0 to 1"),
        ({"gae_lambda": "high"}, "gae_lambda must be a number"),
        ({"opponents": {4: "random"}}, "a seat of opponents must be from 0 to 3"),
        ({"opponents": [None, "random", "random"]}, "an entry for each of the 4 seats"),
        ({"opponents": [None, [], None, None]}, "at least one agent"),
        ({"policy": giving(np.zeros(2))}, "its actions and a dict of extras, not a tuple of 2"),
        ({"policy": giving({"lstm": (np.zeros(2), np.zeros(2))})}, "'lstm' must be one array"),
        ({"policy": giving({"noise": [1]})}, "'noise' must have a row for each of 2"),
        ({"policy": giving({"value": np.zeros((2, 3))})}, "'value' must have one number"),
        ({"policy": giving({"a": [1, 2]}, {"b": [1, 2]})}, "must keep their names"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    usual = {"batch": cardenvs.load("president").batch(2), "policy": "random"}
    with pytest.raises((TypeError, ValueError), match=cause):
        cardagents.Collector(**usual | arguments).collect(2)


def test_transitions_have_each_seats_events_now_and_at_its_next_decision(default_game):
    data = cardagents.Collector(default_game.batch(1, 0, events=12), by_checksum).collect(1100)
    table, first = default_game.table(0), np.flatnonzero(data.episode == 0)
    for n in first:
        assert np.array_equal(data.events[n], windowed(table.events(data.seat[n]), 12))
        upcoming = 0 if data.terminated[n] else data.events[data.next_index[n]]
        assert (data.next_events[n] == upcoming).all()
        table.play(data.action[n])
    assert table.done


def assert_equal_fields(one, other):
    np.testing.assert_equal(one, other)
    assert {"next_observation", "next_extras", "final_observation"} <= one.keys()


def test_what_is_made_on_demand_is_the_same_however_late_and_however_it_is_read():
    expected = {name: getattr(leduc_collector().collect(9), name) for name in FIELDS}
    for read in (vars, asdict, lambda d: vars(replace(d)), lambda d: vars(loads(dumps(d)))):
        assert_equal_fields(read(leduc_collector().collect(9)), expected)
    collector = leduc_collector()
    data = collector.collect(9)
    data.observation[:] = data.terminated[:] = data.extras["value"][:] = data.next_index[:] = 0
    collector.collect(9)
    for name in ("next_observation", "next_extras", "final_observation"):
        np.testing.assert_equal(getattr(data, name), expected[name])


def test_large_transitions_stay_as_they_are_while_more_are_collected():
    game = cardenvs.load("president")
    one, other = (cardagents.Collector(game.batch(512, seed=0), "random") for _ in range(2))
    kept, expected = one.collect(40), deepcopy(vars(other.collect(40)))
    for _ in range(4):
        one.collect(40)
    assert_equal_fields(vars(kept), expected)


def test_a_copy_of_a_collector_goes_on_alike():
    collector = leduc_collector()
    collector.collect(3)
    twins = deepcopy(collector), loads(dumps(collector))
    expected = vars(collector.collect(5))
    for twin in twins:
        assert_equal_fields(vars(twin.collect(5)), expected)


@pytest.mark.parametrize("opponents", [None, "random", by_checksum])
def test_padding_has_a_fixed_shape_is_harmless_and_changes_no_decision(opponents):
    game, settings = cardenvs.load("leduc", rounds=3), {"shape_reward": lambda d: d.reward + 1}
    plain, padded = (
        cardagents.Collector(game.batch(TABLES, 1, events=4), Learner(), opponents, **settings)
        for _ in range(2)
    )
    for steps in (1, 9, 2):
        expected, data = vars(plain.collect(steps)), padded.collect(steps, padded=True, wait=False)
        assert len(data) == (steps + 2) * TABLES > data.valid.sum()
        places = np.append(data.valid.cumsum() - 1, -1)
        fields = dict(vars(data))
        assert fields.pop("return_to_go") is None
        for name, field in fields.items():
            kept = (
                data.terminated if name in ("episode_returns", "final_observation") else data.valid
            )
            filler = {"next_index": -1, "action_mask": 1, "next_action_mask": 1}.get(name, 0)
            is_dict = isinstance(field, dict)
            for key, values in field.items() if is_dict else [(name, field)]:
                assert (values[~kept] == filler).all()
                found = places[values[kept]] if name == "next_index" else values[kept]
                np.testing.assert_equal(found, (expected[name] if is_dict else expected)[key])
        values = np.where(data.valid, 1, np.nan)
        assert not data.gae(values, values, 1, 1)[~data.valid].any()
    with pytest.raises(ValueError, match="wait=False needs padded=True"):
        padded.collect(1, wait=False)


@pytest.mark.parametrize("opponent", ["random", by_checksum])
def test_a_learner_that_never_gets_to_act_is_an_error(opponent):
    table = cardenvs.load("leduc").table(0)
    for move in ("raise", "raise", "call", "raise", "raise"):  # any next move ends the game
        table.play(move)
    batch = table.game.batch(2, 0, starts=[table])
    with pytest.raises(ValueError, match="never gets to act"):
        cardagents.Collector(batch, "random", {table.player: opponent})


def test_an_extra_may_begin_as_whole_numbers():
    policy = giving(*({"value": np.full(2, value)} for value in (0, 0.5, 0, 0, 0, 0)))
    data = cardagents.Collector(cardenvs.load("leduc").batch(2, seed=0), policy).collect(6)
    assert data.extras["value"].sum() == 1
