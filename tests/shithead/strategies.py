"""Hypothesis strategies for Shithead."""

from hypothesis import strategies as st

from tests.shithead.model import DEFAULTS


@st.composite
def options(draw):
    """Valid keyword arguments for `cardenvs.load`.

    Any of them may be left to its default, except `max_turns`: that keeps random play short.
    """
    values = {
        "decks": st.sampled_from([1, 2]),
        "hand_size": st.sampled_from([3, 5]),
        "rounds": st.integers(1, 3),
        "swap": st.booleans(),
        "seven": st.sampled_from(["lower", "transparent"]),
        "ten_on_seven": st.booleans(),
        "reward": st.sampled_from(["loser", "rank"]),
    }
    chosen = {name: draw(value) for name, value in values.items() if draw(st.integers(0, 3))}
    if draw(st.integers(0, 3)):
        rules = DEFAULTS | chosen
        as_far_as_the_cards_go = 52 * rules["decks"] // (6 + rules["hand_size"])
        chosen["players"] = draw(st.integers(2, min(8, as_far_as_the_cards_go)))
    # Left to itself, Hypothesis favours limits too low for anyone to go out.
    chosen["max_turns"] = draw(st.integers(100, 300) | st.integers(1, 300))
    return chosen
