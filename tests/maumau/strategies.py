"""Hypothesis strategies for Mau-Mau."""

from hypothesis import strategies as st

from tests.maumau.model import DEFAULTS


@st.composite
def options(draw):
    """Valid keyword arguments for `cardenvs.load`.

    Any of them may be left to its default, except `max_turns`: that keeps random play short.
    """
    values = {
        "hand_size": st.integers(1, 7),
        "stack_sevens": st.booleans(),
        "jack_on_jack": st.booleans(),
        "rounds": st.integers(1, 3),
    }
    chosen = {name: draw(value) for name, value in values.items() if draw(st.integers(0, 3))}
    if draw(st.integers(0, 3)):
        leaving_one_to_turn_up = 31 // (DEFAULTS | chosen)["hand_size"]
        chosen["players"] = draw(st.integers(2, min(5, leaving_one_to_turn_up)))
    # Left to itself, Hypothesis favours limits too low for the draw pile to run out.
    chosen["max_turns"] = draw(st.integers(80, 200) | st.integers(1, 80))
    return chosen
