"""The time that our NFSP takes to do as well on Leduc as OpenSpiel's does in so many seconds.

python -m benchmarks.nfsp

OpenSpiel's has the settings of its own example for Leduc, which are the paper's.
"""

import time
from typing import Annotated, Any

import pyspiel
import torch
import typer
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.pytorch import nfsp

import cardenvs
from benchmarks.learning import shortest_run
from benchmarks.report import table
from benchmarks.timing import rounded
from cardenvs.support.threads import usable_cores

_ITS_EXAMPLE = {
    "hidden_layers_sizes": [128],
    "reservoir_buffer_capacity": 2_000_000,
    "replay_buffer_capacity": 200_000,
    "anticipatory_param": 0.1,
    "update_target_network_every": 19_200,
    "epsilon_start": 0.06,
    "epsilon_end": 0.001,
    "epsilon_decay_duration": 20_000_000,
}
_CHECKS = 10


def theirs(seconds: float) -> tuple[float, float]:
    """The lowest exploitability among ten checks, which are not timed, and when it came."""
    torch.set_num_threads(usable_cores())
    env = rl_environment.Environment("leduc_poker")
    sizes = env.observation_spec()["info_state"][0], env.action_spec()["num_actions"]
    agents = [nfsp.NFSP(seat, *sizes, **_ITS_EXAMPLE) for seat in range(2)]
    found, spent = [], 0.0
    for _ in range(_CHECKS):
        began = time.perf_counter()
        while time.perf_counter() - began < seconds / _CHECKS:
            step = env.reset()
            while not step.last():
                step = env.step([agents[step.current_player()].step(step).action])
            for agent in agents:
                agent.step(step)
        spent += time.perf_counter() - began
        found.append((exploitability(env.game, _average_policy(env.game, agents)), spent))
    return min(found)


def _average_policy(game: pyspiel.Game, agents: list[Any]) -> Any:
    average = policy.TabularPolicy(game)
    for row, state in enumerate(average.states):
        seat = state.current_player()
        views = {
            "info_state": state.information_state_tensor(),
            "legal_actions": state.legal_actions(),
        }
        seen = {name: {seat: view} for name, view in views.items()} | {"current_player": seat}
        with agents[seat].temp_mode_as(nfsp.MODE.AVERAGE_POLICY):
            step = rl_environment.TimeStep(seen, None, None, None)
            average.action_probability_array[row] = agents[seat].step(step, True).probs
    return average


def main(seconds: Annotated[float, typer.Option(min=0.01, help="For OpenSpiel.")] = 200) -> None:
    reached, spent = theirs(seconds)
    own = shortest_run(
        cardenvs.load("leduc"),
        "nfsp",
        0,
        seconds,
        lambda _, last: last["exploitability"] <= reached,
    )
    row = f"{reached:.3f}", rounded(spent), *map(rounded, (own, spent / own) if own else ())
    print(table(("exploitability", "OpenSpiel, s", "cardenvs, s", "ratio"), [row]))


if __name__ == "__main__":
    typer.run(main)
