"""Counts of cards by rank, against plain lists."""

from hypothesis import given
from hypothesis import strategies as st

from cardenvs.cards import counts

by_rank = st.lists(st.integers(0, 15), min_size=15, max_size=15)


def packed(numbers):
    return sum(int(number) << 4 * rank for rank, number in enumerate(numbers))


@given(by_rank, by_rank, st.integers(0, 16))
def test_a_rank_may_have_fifteen_cards(one, other, least):
    assert counts.total(packed(one)) == sum(one)
    assert counts.ranks_with(packed(one), least) == packed(count >= least for count in one)
    rest = [max(a - b, 0) for a, b in zip(one, other, strict=True)]
    assert counts.without(packed(one), packed(other)) == packed(rest)
