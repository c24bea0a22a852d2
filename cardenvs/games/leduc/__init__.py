"""Leduc poker, the field's yardstick: two cards each round, one on the board, and fixed bets."""

from cardenvs.engine.spec import GameSpec
from cardenvs.games.leduc import betting, display, observation, state

SPEC = GameSpec(
    name="leduc",
    summary="The smallest poker, for two",
    options=state.LeducOptions,
    setup=state.setup,
    state=state.State,
    observation=observation.Observation,
    full_view=observation.FullView,
    deal=betting.deal,
    find_legal=betting.find_legal,
    play=betting.play,
    reward=betting.reward,
    observe=observation.observe,
    reveal=observation.reveal,
    has_seen=observation.has_seen,
    facts=display.facts,
    display=display.DISPLAY,
)
