"""Hypothesis strategies for Durak."""

from hypothesis import strategies as st

from tests.durak.model import DEFAULTS


@st.composite
def options(draw):
    """Valid keyword arguments for `cardenvs.load`.

    Any of them may be left to its default, except `max_bouts`: that keeps random play short.
    """
    values = {"ranks": st.integers(2, 13), "transfer": st.booleans(), "rounds": st.integers(1, 3)}
    chosen = {name: draw(value) for name, value in values.items() if draw(st.integers(0, 3))}
    cards = 4 * (DEFAULTS | chosen)["ranks"]
    if cards < 2 * DEFAULTS["hand_size"] or draw(st.integers(0, 3)):
        chosen["hand_size"] = draw(st.integers(1, min(6, cards // 2)))
    if draw(st.integers(0, 3)):
        as_far_as_the_cards_go = cards // (DEFAULTS | chosen)["hand_size"]
        chosen["players"] = draw(st.integers(2, min(6, as_far_as_the_cards_go)))
    # Left to itself, Hypothesis favours limits too low for anyone to go out.
    chosen["max_bouts"] = draw(st.integers(50, 100) | st.integers(1, 50))
    return chosen
