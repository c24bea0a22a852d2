from hypothesis import strategies as st


def options():
    return st.fixed_dictionaries({"players": st.integers(2, 3), "rounds": st.integers(1, 3)})
