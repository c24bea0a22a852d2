"""Hypothesis strategies for Dalmuti."""

from hypothesis import strategies as st


@st.composite
def options(draw):
    """Valid keyword arguments for `cardenvs.load`. Any of them may be left to its default."""
    values = {"players": st.integers(4, 8), "rounds": st.integers(1, 3)}
    return {name: draw(value) for name, value in values.items() if draw(st.integers(0, 3))}
