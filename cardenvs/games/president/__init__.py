"""President, the climbing game in which the last round's places tax the next deal."""

from cardenvs.engine.spec import GameSpec
from cardenvs.games.president.display import DISPLAY
from cardenvs.games.president.events import EVENTS
from cardenvs.games.president.history import facts, retell
from cardenvs.games.president.layout import FullView, Observation
from cardenvs.games.president.notation import NOTATION
from cardenvs.games.president.observation import observe, reveal
from cardenvs.games.president.options import MAX_CARDS, MAX_PLAYERS, PresidentOptions
from cardenvs.games.president.outcomes import OUTCOMES
from cardenvs.games.president.places import reward
from cardenvs.games.president.resampling import resample, swap_hidden
from cardenvs.games.president.round import deal, find_legal, play, start
from cardenvs.games.president.setup import setup
from cardenvs.games.president.state import Rules, State

SPEC = GameSpec(
    name="president",
    version=0,
    summary="Climbing for two to eight, with offices that tax the next deal",
    options=PresidentOptions,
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
    swap_hidden=swap_hidden,
    notation=NOTATION,
    events=EVENTS,
    outcomes=OUTCOMES,
)
