"""Shithead, the shedding game with a hand, face-up cards and face-down cards."""

from cardenvs.engine.spec import GameSpec
from cardenvs.games.shithead.display import DISPLAY
from cardenvs.games.shithead.events import EVENTS
from cardenvs.games.shithead.history import facts, retell
from cardenvs.games.shithead.layout import FullView, Observation
from cardenvs.games.shithead.notation import NOTATION
from cardenvs.games.shithead.observation import observe, reveal
from cardenvs.games.shithead.options import MAX_CARDS, MAX_PLAYERS, ShitheadOptions
from cardenvs.games.shithead.outcomes import OUTCOMES
from cardenvs.games.shithead.places import reward
from cardenvs.games.shithead.resampling import resample, shuffle_unseen, swap_hidden
from cardenvs.games.shithead.round import deal, find_legal, play, start
from cardenvs.games.shithead.setup import setup
from cardenvs.games.shithead.state import Rules, State

SPEC = GameSpec(
    name="shithead",
    version=0,
    summary="Shedding for two to eight, which names a loser",
    options=ShitheadOptions,
    setup=setup,
    display=DISPLAY,
    facts=facts,
    retell=retell,
    max_players=MAX_PLAYERS,
    max_cards=MAX_CARDS,
    max_actions=128,
    state=State,
    rules=Rules,
    observation=Observation,
    full_view=FullView,
    start=start,
    deal=deal,
    find_legal=find_legal,
    play=play,
    reward=reward,
    observe=observe,
    reveal=reveal,
    resample=resample,
    shuffle_unseen=shuffle_unseen,
    swap_hidden=swap_hidden,
    notation=NOTATION,
    events=EVENTS,
    outcomes=OUTCOMES,
)
