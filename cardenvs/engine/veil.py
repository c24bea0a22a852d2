"""The driver that keeps the true hidden cards from an agent."""

from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine import flow
from cardenvs.engine.chance import VEILS, derive
from cardenvs.engine.rolls import episode_stream
from cardenvs.support.arrays import Records


def veil(states: Records, options: Records, salt: int) -> None:
    """Draw a world for each seat to act. It depends on the table and the move, not on the row."""
    for row in range(len(states)):
        state = state_at(states, row)
        key = derive(episode_stream(state, VEILS) ^ salt, state.moves)
        flow.resample(state, rules_at(options, 0), state.player, key)
