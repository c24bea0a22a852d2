from hypothesis import strategies as st


def options():
    return st.fixed_dictionaries({"ranks": st.integers(2, 13), "rounds": st.integers(1, 4)})
