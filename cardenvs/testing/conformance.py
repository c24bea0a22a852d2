"""Other libraries' own tests of an environment."""

import io
import warnings
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec

from cardenvs.interfaces.pettingzoo import CardEnv
from cardenvs.interfaces.recall_tensor import has_tensor, tensor_size
from cardenvs.testing.faults import Skipped
from cardenvs.testing.trial import Trial, last, positions

_LARGEST_TENSOR = 1_000_000


def pettingzoo(trial: Trial) -> int:
    """PettingZoo's `api_test` and `seed_test` pass."""
    try:
        tests = import_module("pettingzoo.test")
    except ModuleNotFoundError as error:
        raise Skipped(f"PettingZoo's tests need {error.name}") from error
    cycles = max(trial.scaled(300), 10)
    with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
        # Its advice is on the form of the environment, which is the same for every game.
        warnings.filterwarnings("ignore", module=r"pettingzoo\.test")
        tests.api_test(CardEnv(trial.game), num_cycles=cycles)
        tests.seed_test(lambda: CardEnv(trial.game), num_cycles=max(trial.scaled(500), 10))
    return cycles


def openspiel(trial: Trial) -> int:
    """OpenSpiel's `random_sim_test` passes."""
    if not find_spec("pyspiel"):
        raise Skipped("OpenSpiel is not installed: it comes with cardenvs[openspiel]")
    import pyspiel

    from cardenvs.interfaces.openspiel import in_openspiel

    # It copies and tells the whole history at every move.
    most_moves = max(trial.scaled(900), 150)
    if not last(positions(trial.game.table(0)), most_moves).done:
        raise Skipped(f"an episode of over {most_moves} moves is too slow for random_sim_test")
    if has_tensor(trial.game) and tensor_size(trial.game) > _LARGEST_TENSOR:
        raise Skipped(f"a tensor of over {_LARGEST_TENSOR:,} entries is too slow to test")
    episodes = len(trial.seeds(2))
    pyspiel.random_sim_test(in_openspiel(trial.game), episodes, serialize=True, verbose=False)
    return episodes
