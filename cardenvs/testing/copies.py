"""Copies and pickles carry on as the original does."""

import copy
import pickle
import random
from collections.abc import Callable
from itertools import islice
from typing import Any

from cardenvs.interfaces.pettingzoo import CardEnv
from cardenvs.testing.comparing import play_on_alike, step_on_alike
from cardenvs.testing.faults import Fault
from cardenvs.testing.trial import Trial, last, positions


def _through_read_only_buffers(thing: object) -> Any:
    buffers: list[pickle.PickleBuffer] = []
    data = pickle.dumps(thing, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer) for buffer in buffers])


_CLONES: dict[str, Callable[[Any], Any]] = {
    "deep copy": copy.deepcopy,
    "pickle": lambda thing: pickle.loads(pickle.dumps(thing)),
    "pickle with read-only buffers": _through_read_only_buffers,
    "copy": copy.copy,
}
_CAUSE = "so the game keeps something outside its state record"


def copies(trial: Trial) -> int:
    """A copied or pickled table, batch or environment carries on identically."""
    compared = 0
    for seed, (name, clone) in enumerate(_CLONES.items()):
        table = last(positions(trial.game.table(seed), seed), 1)
        what = f"a table and its {name} part ways, {_CAUSE}"
        compared += play_on_alike(table, clone(table), what, seed, trial.scaled(2000))
        compared += _of_a_batch(trial, seed, name)
        if clone is not copy.copy:  # a shallow copy of an environment shares its table
            compared += _of_an_environment(trial, seed, name)
    return compared


def _of_a_batch(trial: Trial, seed: int, name: str) -> int:
    batch = trial.game.batch(16, seed)
    for _ in range(9):
        batch.step(batch.random_actions())
    what = f"game.batch(16, seed={seed}) and its {name} from step 9 part ways, {_CAUSE}"
    return step_on_alike(batch, _CLONES[name](batch), what, trial.scaled(100))


def _of_an_environment(trial: Trial, seed: int, name: str) -> int:
    def play_on(env: CardEnv) -> list[object]:
        rng, seen = random.Random(0), list[object]()
        for _ in range(2):
            for agent in islice(env.agent_iter(), trial.scaled(2000)):
                observation, reward, terminated, _, _ = env.last()
                assert observation is not None
                seen.append((agent, observation["observation"].tobytes(), reward))
                legal = observation["action_mask"].nonzero()[0].tolist()
                env.step(None if terminated else rng.choice(legal))
            env.reset()
        return seen

    env = CardEnv(trial.game)
    env.reset(seed=seed)
    env.step(env.table.legal_actions()[0])
    twin = _CLONES[name](env)
    if (seen := play_on(env)) != play_on(twin):
        raise Fault(f"an environment and its {name} part ways, {_CAUSE}\n  at: seed {seed}")
    return len(seen)
