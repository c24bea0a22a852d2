import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DtypeObservation, RecordEpisodeStatistics

import cardenvs
from cardagents.agent.catalog import baseline
from tests.common.helpers import an_illegal_action, decks_of, some_deals

MODES = [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP]
pytestmark = [
    pytest.mark.filterwarnings("ignore:.*The episode is forfeited"),
    pytest.mark.compiles_more,
]


def id_of(game):
    return f"cardenvs:cardenvs/{game.id.capitalize()}"


def single(game, **arguments):
    return gymnasium.make(id_of(game), **game.rules, **arguments)


def vector(game, size, **arguments):
    return gymnasium.make_vec(id_of(game), size, **game.rules, **arguments)


def pick(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


def lowest_action(observations, masks):
    return masks.argmax(axis=1)


def test_check_env_has_nothing_to_say(game):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        check_env(single(game, opponents=baseline(game)).unwrapped)
    assert all("forfeited" in str(each.message) for each in said)


def test_the_seat_gets_its_own_view_and_all_its_rewards(game):
    env, rng = single(game, opponents=baseline(game)), np.random.default_rng(0)
    for episode in range(6):
        observation, info = env.reset(seed=None if episode else 4)
        table, seat, total, done = env.unwrapped.table, info["seat"], 0, False
        while not done:
            assert table.player == info["seat"] == seat
            assert np.flatnonzero(info["action_mask"]).tolist() == table.legal_actions()
            assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])
            observation, reward, done, truncated, info = env.step(pick(info["action_mask"], rng))
            assert np.array_equal(observation, table.observe(seat))
            assert (done, truncated) == (table.done, False)
            total += reward
        assert total == pytest.approx(table.returns[seat])
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)


def test_np_random_seed_repeats_an_unseeded_run(default_game):
    for env in (single(default_game).unwrapped, vector(default_game, 5)):
        assert data_equivalence(env.reset(), env.reset(seed=env.np_random_seed), exact=True)


def test_a_seed_gives_the_deal_of_that_seeds_table(default_game):
    table = default_game.table(7)
    observation, _ = single(default_game, seat=table.player).reset(seed=7)
    assert np.array_equal(observation, table.observe(table.player))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("opponents", ["random", lowest_action])
def test_row_0_plays_as_gymnasiums_own_vector_of_one(game, mode, opponents):
    ours, rng = vector(game, 3, opponents=opponents, autoreset_mode=mode), np.random.default_rng(0)
    settings = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    theirs = vector(game, 1, opponents=opponents, **settings)

    def row_0(value):
        if isinstance(value, dict):
            return {key: row_0(v) for key, v in value.items() if value.get(f"_{key}", v)[0]}
        return np.asarray(value[0]).tolist()

    *results, infos = ours.reset(seed=2)
    *expected, expected_infos = theirs.reset(seed=2)
    episodes = 0
    while episodes < 3:
        assert [*map(row_0, results), row_0(infos)] == [
            *map(row_0, expected),
            row_0(expected_infos),
        ]
        assert infos["action_mask"].any(axis=1).all()
        assert np.array_equal(ours.action_masks(), infos["action_mask"])
        actions = np.where(rng.random(3) < 0.01, -1, pick(infos["action_mask"], rng))
        *results, infos = ours.step(actions)
        *expected, expected_infos = theirs.step(actions[:1])
        assert results[0] in ours.observation_space
        episodes += results[2][0]


@pytest.mark.parametrize("mode", MODES)
def test_each_rows_rewards_add_up_to_the_score_in_its_last_observation(mode):
    game, rng = cardenvs.load("president"), np.random.default_rng(0)
    envs, totals, episodes = vector(game, 64, autoreset_mode=mode), np.zeros(64), 0
    _, infos = envs.reset(seed=0)
    for _ in range(150):
        observations, rewards, done, _, infos = envs.step(pick(infos["action_mask"], rng))
        totals += rewards
        for row in np.flatnonzero(done):
            last = infos.get("final_obs", observations)[row]
            assert 3 * totals[row] == pytest.approx(last[game.layout["scores"]][0])
            totals[row], episodes = 0, episodes + 1
    assert episodes > 100


def test_gymnasiums_vector_wrappers_take_it(default_game):
    envs = RecordEpisodeStatistics(DtypeObservation(vector(default_game, 4), np.float32))
    (_, infos), rng = envs.reset(seed=0), np.random.default_rng(0)
    totals = np.zeros(4)
    while "episode" not in infos:
        observations, rewards, done, _, infos = envs.step(pick(infos["action_mask"], rng))
        totals += rewards
    assert observations.dtype == np.float32
    assert infos["episode"]["r"][done] == pytest.approx(totals[done])


def test_the_seat_is_drawn_for_each_episode_unless_it_is_fixed(default_game):
    envs, players = vector(default_game, 3000), default_game.num_players
    first, second = envs.reset(seed=0)[1]["seat"], envs.reset()[1]["seat"]
    assert np.bincount(first) == pytest.approx(3000 / players, rel=0.12)
    assert np.mean(first == second) == pytest.approx(1 / players, abs=0.04)
    assert set(vector(default_game, 50, seat=1).reset()[1]["seat"]) == {1}


def test_episodes_without_the_seat_are_passed_over_and_counted():
    game = cardenvs.load("schafkopf", players=5)  # seat 4 deals, and sits out
    infos = vector(game, 4000).reset(seed=0)[1]
    assert set(infos["seat"]) == {0, 1, 2, 3}
    assert infos["skipped_episodes"].mean() == pytest.approx(0.25, abs=0.04)
    env = single(game)
    skipped = [env.reset(seed=None if n else 0)[1]["skipped_episodes"] for n in range(40)]
    assert env.unwrapped.table._episode + 1 == 40 + sum(skipped) > 40


def test_a_seat_that_can_never_act_is_an_error():
    game = cardenvs.load("schafkopf", players=5)
    for env in (single(game, seat=4), vector(game, 8, seat=4)):
        with pytest.raises(ValueError, match="seat 4 never gets to act"):
            env.reset(seed=0)


def test_a_reward_from_before_the_first_decision_arrives():
    game = cardenvs.load("shithead", max_turns=2, swap=False, rounds=3)
    env, rng, early = single(game, seat=2), np.random.default_rng(0), 0
    for seed in range(20):
        (_, info), total, done = env.reset(seed=seed), 0, False
        early += env.unwrapped.table.returns[2] != 0
        while not done:
            _, reward, done, _, info = env.step(pick(info["action_mask"], rng))
            total += reward
        assert total == pytest.approx(env.unwrapped.table.returns[2])
    assert early


def test_an_illegal_action_forfeits_and_warns_once(game):
    envs = vector(game, 4)
    _, infos = envs.reset(seed=0)
    actions = infos["action_mask"].argmax(axis=1)
    actions[2] = an_illegal_action(game, infos["action_mask"][2])
    with pytest.warns(UserWarning, match="row 2: seat .* cannot play .* forfeited"):
        _, rewards, done, _, infos = envs.step(actions)
    assert infos["forfeit"].tolist() == [False, False, True, False]
    assert (rewards[2], done[2]) == (game.num_rounds * game.reward_range[0], True)
    with warnings.catch_warnings(action="error"):
        assert not envs.step([-1] * 4)[4]["forfeit"][2]  # that row is being reset


def test_or_raises_and_changes_nothing(default_game):
    for env, wrong in (
        (single(default_game, illegal="raise"), 999),
        (vector(default_game, 2, illegal="raise"), [999] * 2),
    ):
        env.reset(seed=0)
        before = env.unwrapped.state()
        with pytest.raises(cardenvs.IllegalAction):
            env.step(wrong)
        assert np.array_equal(env.unwrapped.state(), before)


def test_an_opponents_mistake_is_not_the_learners_forfeit():
    game = cardenvs.load("schafkopf")
    settings = {"seat": 0, "opponents": lambda observations, masks: masks.argmin(axis=1)}
    for env, action in ((single(game, **settings), 32), (vector(game, 2, **settings), [32] * 2)):
        env.reset(seed=0)
        with pytest.raises(cardenvs.IllegalAction, match=r"seat 1 .* by agent '<lambda>'"):
            env.step(action)
        with pytest.raises(RuntimeError, match="reset"):
            env.step(action)


def test_a_list_of_opponents_keeps_each_in_its_seat():
    class Spy:
        def __init__(self):
            self.seats = set()

        def act_batch(self, turn):
            self.seats |= set(turn.seat.tolist())
            return turn.action_mask.argmax(axis=1)

    spies = [Spy() for _ in range(4)]
    vector(cardenvs.load("schafkopf"), 50, opponents=spies, seat=3).reset(seed=0)
    assert [spy.seats for spy in spies] == [{0}, {1}, {2}, set()]


def test_returned_arrays_never_change_and_copies_carry_on(default_game):
    for env in (single(default_game).unwrapped, vector(default_game, 5)):
        result = env.reset(seed=0)
        kept, clones = copy.deepcopy(result), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
        actions = result[1]["action_mask"].argmax(axis=-1)
        after = env.step(actions)
        assert all(data_equivalence(clone.step(actions), after, exact=True) for clone in clones)
        env.reset()
        assert data_equivalence(result, kept, exact=True)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda game: single(game, opponents="clever"), "unknown agent 'clever'"),
        (lambda game: single(game, opponents=None), "no dict and no None"),
        (lambda game: single(game, opponents=["random"] * 9), "not of 9"),
        (lambda game: single(game, seat=9), "seat must be from 0"),
        (lambda game: single(game, illegal="ignore"), "illegal accepts"),
        (lambda game: single(game, colour="red"), "unknown option 'colour'"),
        (lambda game: single(game).unwrapped.reset(seed=-1), "seed must be at least 0"),
        (lambda game: vector(game, 0), "num_envs must be at least 1"),
        (lambda game: vector(game, 2, autoreset_mode=AutoresetMode.DISABLED), "autoreset_mode"),
        (lambda game: vector(game, 2, render_mode="ansi"), "does not render"),
        (lambda game: vector(game, 2).reset(seed=[0, 1]), "seed must be an integer"),
        (lambda game: vector(game, 2).step([0, 0]), "call reset"),
    ],
)
def test_bad_input_is_refused_with_its_cause(default_game, call, cause):
    with pytest.raises((TypeError, ValueError, RuntimeError), match=cause):
        call(default_game)


def test_reset_deals_what_it_is_given(game):
    env, envs, deals = single(game), vector(game, 3), some_deals(game)[:1]
    for seed in (5, None, None, None):
        observation, info = env.reset(seed=seed, options={"deals": deals})
        observations, infos = envs.reset(seed=seed, options={"deals": deals})
        assert decks_of(env.unwrapped.table)[0] == deals[0]
        assert np.array_equal(observations[0], observation)
        assert infos["skipped_episodes"][0] == info["skipped_episodes"]


def test_every_table_of_a_vector_gets_the_deal(default_game):
    deals = some_deals(default_game)[:1]
    table = default_game.table(0, deals=deals)
    envs = vector(default_game, 20, seat=table.player)
    assert (envs.reset(seed=0, options={"deals": deals})[0] == table.observe(table.player)).all()
    assert not (envs.reset()[0] == table.observe(table.player)).all()


def test_a_vector_refuses_deals_for_later_rounds_and_unknown_options_warn():
    game = cardenvs.load("president")
    with pytest.raises(ValueError, match="first round only, not for 3"):
        vector(game, 2).reset(options={"deals": some_deals(game)})
    for env in (single(game), vector(game, 2)):
        with pytest.warns(UserWarning, match="ignores seat"):
            env.reset(options={"seat": 1})


@pytest.mark.parametrize("size", [None, 4])
def test_np_random_is_what_deals(default_game, size):
    def make():
        return vector(default_game, size) if size else single(default_game).unwrapped

    def episodes(env, seed):
        env.np_random = np.random.default_rng(seed)
        return [env.reset() for _ in range(4)]

    used = make()
    used.reset(seed=9)
    assert data_equivalence(episodes(used, 0), episodes(make(), 0), exact=True)
    assert not data_equivalence(episodes(used, 1), episodes(make(), 0), exact=True)
    assert used.np_random_seed == -1

    early = make()
    seed = early.np_random_seed  # before any reset, so Gymnasium makes it up
    assert data_equivalence(early.reset(), make().reset(seed=seed), exact=True)
    assert early.np_random_seed == seed


def test_a_vector_answers_calls_as_gymnasiums_own_do(default_game):
    envs = vector(default_game, 3)
    _, infos = envs.reset(seed=0)
    assert np.array_equal(envs.call("action_masks"), infos["action_mask"])
    assert np.array_equal(envs.call("state"), envs.state())
    assert envs.get_attr("action_space") == (envs.single_action_space,) * 3
    assert envs.get_attr("game") == (default_game,) * 3
    for refused in (envs.call, envs.get_attr, lambda name: envs.set_attr(name, 1)):
        for name in ("reset", "colour"):
            with pytest.raises(AttributeError, match=name):
                refused(name)
