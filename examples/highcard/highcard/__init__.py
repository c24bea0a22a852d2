"""Highcard: the cards are 1 to 24, and each seat gets six. The rest stay hidden.

Any card may be played, and the highest takes the trick and leads. A round pays each seat its
tricks less the average. Importing this package registers the game.
"""

import cardenvs
from cardenvs.engine.display import Display
from cardenvs.engine.spec import GameSpec
from highcard import kernel, records, telling

SPEC = GameSpec(
    name="highcard",
    summary="The highest number takes the trick",
    options=records.HighcardOptions,
    setup=records.setup,
    display=Display(telling.tableau, telling.events),
    retell=telling.retell,
    state=records.State,
    observation=records.Observation,
    full_view=records.FullView,
    deal=kernel.deal,
    find_legal=kernel.find_legal,
    play=kernel.play,
    reward=kernel.reward,
    observe=kernel.observe,
    reveal=kernel.reveal,
    resample=kernel.resample,
)
cardenvs.register(SPEC)
