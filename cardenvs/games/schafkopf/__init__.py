"""Schafkopf, the Bavarian trick-taking game with a hidden partner."""

from cardenvs.engine.spec import GameSpec
from cardenvs.games.schafkopf.actions import ACTION_NAMES
from cardenvs.games.schafkopf.display import DISPLAY
from cardenvs.games.schafkopf.events import EVENTS
from cardenvs.games.schafkopf.history import facts, retell
from cardenvs.games.schafkopf.layout import FullView, Observation
from cardenvs.games.schafkopf.notation import NOTATION
from cardenvs.games.schafkopf.observation import observe, reveal
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.outcomes import OUTCOMES
from cardenvs.games.schafkopf.resampling import resample, swap_hidden
from cardenvs.games.schafkopf.round import deal, find_legal, play, start
from cardenvs.games.schafkopf.settlement import reward
from cardenvs.games.schafkopf.setup import setup
from cardenvs.games.schafkopf.state import Rules, State

SPEC = GameSpec(
    name="schafkopf",
    version=0,
    summary="Bavarian trick-taking for four, with a hidden partner",
    options=SchafkopfOptions,
    setup=setup,
    display=DISPLAY,
    facts=facts,
    retell=retell,
    max_players=5,
    max_cards=32,
    max_actions=len(ACTION_NAMES),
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
