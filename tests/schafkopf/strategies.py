"""Hypothesis strategies for Schafkopf."""

from hypothesis import strategies as st

from tests.schafkopf.model import CONTRACTS, POINTS, TARIFF


@st.composite
def ranks(draw):
    """Two to eight ranks, one of which is sure to count points."""
    scoring = draw(st.sampled_from("ATKOU"))
    others = draw(st.permutations([rank for rank in POINTS if rank != scoring]))
    kept = [scoring, *others[: draw(st.sampled_from([2, 1, 1, 2, 3, 4, 5, 6, 7]))]]
    return "".join(rank for rank in POINTS if rank in kept)


@st.composite
def options(draw):
    """Valid keyword arguments for `cardenvs.load`; any of them may be left to its default."""
    some_contracts = st.lists(st.sampled_from(CONTRACTS), min_size=1, unique=True)
    amounts = st.integers(0, 1000) | st.sampled_from([0, 1000])
    values = {
        "players": st.sampled_from([5, 4]),
        "rounds": st.integers(1, 7),
        "contracts": (st.just(CONTRACTS) | some_contracts).map(tuple),
        "tout": st.booleans(),
        "solos_equal": st.booleans(),
        "kontra": st.booleans(),
        "jungfrau": st.booleans(),
        "durchmarsch": st.booleans(),
        "defenders_free_at": st.sampled_from([30, 31]),
        "tariff": st.fixed_dictionaries({}, optional=dict.fromkeys(TARIFF, amounts)),
    }
    chosen = {name: draw(value) for name, value in values.items() if draw(st.integers(0, 3))}
    if draw(st.booleans()):
        chosen["ranks"] = draw(ranks())
    # These options depend on each other, so they are drawn together.
    all_pass = [
        {},
        {"all_pass": "throw_in", "stock": False, "stock_doubles": False},
        {"all_pass": "ramsch"},
        {"stock": True},
        {"stock": True, "stock_doubles": True},
    ]
    return chosen | draw(st.sampled_from(all_pass))
