"""Hypothesis strategies for Tichu."""

from hypothesis import strategies as st


@st.composite
def options(draw):
    """Valid keyword arguments for `cardenvs.load`. Any of them may be left to its default."""
    values = {"rounds": st.integers(1, 2), "out_of_turn": st.booleans()}
    return {name: draw(value) for name, value in values.items() if draw(st.integers(0, 3))}
