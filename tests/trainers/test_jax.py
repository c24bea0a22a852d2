"""The games as JAX's pure functions."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest

import cardenvs

jax = pytest.importorskip("jax")
pgx = pytest.importorskip("pgx")

import jax.numpy as jnp  # noqa: E402
from jax.random import categorical  # noqa: E402
from pgx._src import api_test  # noqa: E402
from pgx.experimental import act_randomly, auto_reset  # noqa: E402

from cardenvs.interfaces.jax import calls, make  # noqa: E402
from examples.trainers import with_jax  # noqa: E402

pytestmark = pytest.mark.slow

SEEDS = [0, 7, 2**32 - 1, 2**32, 2**64 - 3]
KEYS = np.array([divmod(seed, 2**32) for seed in SEEDS], np.uint32)
LEDUC = make("leduc")


def are_equal(one, other):
    return jax.tree.all(jax.tree.map(np.array_equal, one, other))


def stacked(steps, name):
    return np.concatenate([getattr(step, name) for step in steps])


@pytest.mark.parametrize("autoreset", [False, True])
def test_it_plays_as_the_batch_of_the_same_seed(game, autoreset):
    env, batches = make(game, autoreset=autoreset), [game.batch(1, seed) for seed in SEEDS]
    step, state = jax.jit(jax.vmap(env.step)), jax.vmap(env.init)(KEYS)
    steps, is_on = [batch.reset() for batch in batches], np.ones(len(SEEDS), bool)
    for move in range(300):
        paid = stacked(steps, "rewards").astype(np.float32) * is_on[:, None]
        assert np.array_equal(state.rewards, paid)
        assert np.array_equal(state.terminated, stacked(steps, "terminated") | ~is_on)
        is_on &= autoreset | ~stacked(steps, "terminated")
        names = {"current_player": "player", "legal_action_mask": "action_mask"}
        for ours, theirs in (names | {"observation": "observation"}).items():
            assert (np.asarray(getattr(state, ours)) == stacked(steps, theirs))[is_on].all()
        assert np.asarray(state.legal_action_mask)[~is_on].all()
        if move % 50 == 5:
            assert np.array_equal(env.observe(state), state.observation)
            views = np.concatenate([np.c_[batch.observe(1), batch.state()] for batch in batches])
            assert (np.c_[env.observe(state, 1), env.full_view(state)] == views)[is_on].all()
        actions = [batch.random_actions() for batch in batches]
        steps = [batch.step(action) for batch, action in zip(batches, actions, strict=True)]
        state = step(state, np.concatenate(actions))


def test_it_passes_pgxs_own_test(default_game, monkeypatch, tmp_path):
    """But for Pgx's list of its own games, its file in /tmp, and its draw, which needs a batch."""
    limits = {name: 30 for name in ("max_turns", "max_bouts") if name in default_game.rules}
    env = cardenvs.interfaces.jax.make(default_game.id, rounds=1, **limits)
    save = type(env.init(KEYS[0])).save_svg
    monkeypatch.setattr(api_test, "get_args", lambda _: [env.id])
    monkeypatch.setattr(api_test, "act_randomly", lambda key, mask: categorical(key, jnp.log(mask)))
    monkeypatch.setattr(api_test, "os", SimpleNamespace(remove=lambda _: None))
    monkeypatch.setattr(save.__module__ + ".State.save_svg", lambda s, _: save(s, picture))
    picture = tmp_path / "table.svg"
    for use_key in (True, False):
        pgx.api_test(env, 2, use_key)
    assert "<svg" in picture.read_text("utf-8")


def test_every_kind_of_key_deals_as_its_seed():
    table = LEDUC.game.table(seed=7)
    for key in jax.random.key(7), jax.random.PRNGKey(7), jax.random.key(7, impl="rbg"):
        assert np.array_equal(LEDUC.full_view(LEDUC.init(key)), table.state())
    assert np.array_equal(LEDUC.init(jax.random.key(7)).table().state(), table.state())


def test_a_step_leaves_its_state_as_it_was_under_any_transformation():
    env = pickle.loads(pickle.dumps(make("durak", players=3)))
    state = env.init(KEYS[0])
    before, legal = jax.tree.map(np.array, state), jnp.flatnonzero(state.legal_action_mask)
    branches = jax.vmap(env.step, (None, 0))(state, legal)
    states = jax.vmap(env.init)(KEYS)
    nested = jax.jit(jax.vmap(jax.vmap(env.step, (None, 0)), (0, None)))(states, legal)
    assert are_equal(state, before)
    assert are_equal(jax.tree.map(lambda each: each[0], nested), branches)
    for index, action in enumerate(legal.tolist()):
        assert are_equal(jax.tree.map(lambda each: each[index], branches), env.step(state, action))  # noqa: B023


@pytest.mark.parametrize("is_ours", [False, True])
def test_under_scan_tables_are_dealt_anew_and_pay_fairly(is_ours):
    env = make("leduc", autoreset=is_ours)
    step = jax.vmap(env.step if is_ours else auto_reset(env.step, env.init))

    def advance(state, key):
        actions = act_randomly(key, state.legal_action_mask)
        state = step(state, actions, jax.random.split(key, 512))
        return state, (state.rewards, state.terminated, state._step_count)

    first = jax.vmap(env.init)(jax.random.split(jax.random.key(0), 512))
    keys = jax.random.split(jax.random.key(1), 200)
    _, (rewards, ended, steps) = jax.lax.scan(advance, first, keys)
    batch = env.game.batch(512, 0)
    theirs = [batch.step(batch.random_actions()) for _ in keys]
    assert ended.mean() == pytest.approx(stacked(theirs, "terminated").mean(), abs=0.01)
    assert rewards.std() == pytest.approx(stacked(theirs, "rewards").std(), rel=0.03)
    assert np.array_equal(steps == 0, ended)


@pytest.mark.parametrize("action", [-1, 0, 36, 1000, 2**31 - 1])
@pytest.mark.parametrize("autoreset", [False, True])
def test_an_illegal_action_forfeits_as_in_pettingzoo(action, autoreset):
    env = make("durak", autoreset=autoreset, players=3, rounds=2)
    zoo, state = cardenvs.env("durak", illegal="forfeit", players=3, rounds=2), env.init(KEYS[1])
    zoo.reset(seed=7)
    action = action or int(state.legal_action_mask.argmin())
    with pytest.warns(UserWarning, match="forfeited"):
        zoo.step(action)
    after = env.step(state, action)
    assert (after.rewards.tolist(), after.terminated) == ([*zoo.rewards.values()], True)
    if autoreset:
        zoo.reset()
        assert np.array_equal(env.full_view(after), zoo.state())
    else:
        assert after.legal_action_mask.all()
        assert np.array_equal(after.observation, state.observation)
        later = env.step(after, state.legal_action_mask.argmax())
        assert are_equal(later, after.replace(rewards=0 * after.rewards))


def test_a_truncated_state_stands_still():
    state = LEDUC.init(KEYS[0]).replace(truncated=jnp.bool_(True))
    assert are_equal(LEDUC.step(state, 1), state)


def test_with_autoreset_a_truncated_state_is_only_dealt_anew():
    env, batch = make("leduc", autoreset=True), LEDUC.game.batch(1, SEEDS[0])
    state = env.step(env.init(KEYS[0]).replace(truncated=jnp.bool_(True)), 1)
    batch.reset()
    assert np.array_equal(state.observation, batch.reset().observation[0])
    assert not any([state.truncated, state.terminated, *state.rewards, state._step_count])
    with pytest.raises(ValueError, match="autoreset=True"):
        LEDUC.step(state, 1)


def test_a_wide_action_of_numpys_does_not_wrap_around():
    with jax.numpy_dtype_promotion("strict"):
        assert not LEDUC.step(state := LEDUC.init(KEYS[0]), np.int64(1)).terminated
    assert LEDUC.step(state, np.int64(2**32 + 1)).terminated


def test_a_finished_state_shows_its_last_round(default_game):
    env = make(default_game)
    state = env.init(KEYS[0])
    while not state.terminated:
        state = env.step(state, np.random.choice(np.flatnonzero(state.legal_action_mask)))
    rounds = default_game.num_rounds
    assert state.table().done
    assert f"{rounds + 1} of {rounds}" not in state.table().render() + state._repr_html_()


def test_a_tree_search_may_step_the_zeros_that_it_pads_with(game):
    env = make(game)
    blank = jax.tree.map(jnp.zeros_like, env.init(KEYS[0]))
    assert env.step(blank, 0).terminated
    assert not env.observe(blank, game.num_players).any()


def test_the_way_through_the_host_gives_the_same(monkeypatch):
    def played():
        env = make("maumau", autoreset=True)
        state = jax.vmap(env.init)(KEYS)
        for _ in range(30):
            state = jax.vmap(env.step)(state, state.legal_action_mask.argmax(1))
        return state, env.observe(state, 1), env.full_view(state), env.init(KEYS[0])

    direct = played()
    monkeypatch.setattr(calls, "handler_of", None)
    monkeypatch.setattr(calls, "IS_INTERPRETED", True)
    assert are_equal(played(), direct)


def test_for_a_gpu_it_takes_that_way(monkeypatch):
    """JAX cannot build a callback without the device, so a stand-in shows which way is taken."""

    def stand_in(_, forms, *arrays, **keywords):
        return [jnp.full(form.shape, jnp.cos(arrays[0].sum()), form.dtype) for form in forms]

    monkeypatch.setattr(jax, "pure_callback", stand_in)
    traced = jax.jit(make("leduc").init).trace(KEYS[0])
    cpu, gpu = (traced.lower(lowering_platforms=(name,)).as_text() for name in ("cpu", "cuda"))
    assert ("@cardenvs_" in cpu, "@cardenvs_" in gpu) == (True, False)
    assert ("cosine" in cpu, "cosine" in gpu) == (False, True)


def test_with_64_bits_the_types_stay_and_no_action_wraps_around():
    with jax.enable_x64():
        state = LEDUC.init(jax.random.key(2**40))
        after, forfeited = LEDUC.step(state, 1), LEDUC.step(state, 2**32 + 1)
    assert jax.tree.map(jnp.result_type, after) == jax.tree.map(
        jnp.result_type, LEDUC.init(KEYS[0])
    )
    assert (after.terminated, forfeited.terminated) == (False, True)
    assert np.array_equal(LEDUC.full_view(state), LEDUC.game.table(2**40).state())


def test_bad_input_is_refused_with_its_cause():
    state = LEDUC.init(KEYS[0])
    for call, cause in [
        (lambda: LEDUC.step(state, 1.0), "action must be an integer, not float32"),
        (
            lambda: LEDUC.step(state, np.ones(3, int)),
            r"action must have the shape \(\), not \(3,\)",
        ),
        (lambda: make("leduc", ranks=4).step(state, 1), r"the state is of .*'leduc-v0'\), not of"),
        (lambda: LEDUC.step(state.replace(_record=state._record[1:]), 1), "where this game has"),
        (lambda: LEDUC.step(KEYS[0], 1), "state must come from init or step"),
        (lambda: LEDUC.init(7), "key"),
        (lambda: make(LEDUC.game, ranks=4), "leave out ranks"),
        (lambda: make("leduc", autoreset="yes"), "autoreset must be"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            call()


def test_the_example_clearly_beats_random_play():
    assert with_jax.main().interval[0] > 0.5
