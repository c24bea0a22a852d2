"""Changing cards that a seat cannot see changes nothing that it is shown."""

from collections.abc import Iterable
from typing import NoReturn

from cardenvs.testing import twins
from cardenvs.testing.comparing import view_difference, words
from cardenvs.testing.faults import (
    Fault,
    Skipped,
    array_difference,
    deal_of,
    text_difference,
    value_difference,
)
from cardenvs.testing.recall import events_difference
from cardenvs.testing.showing import checked_svg
from cardenvs.testing.trial import Trial
from cardenvs.testing.twins import Twins

_LEAK = "a hidden card shows"


def hidden_cards(trial: Trial) -> int:
    """Hidden cards leak into no observation, mask, text, picture, information state or event."""
    if not (trial.can_resample or trial.unseen):
        raise Skipped("nothing says which cards are hidden: give has_seen, resample or unseen=")
    compared = 0
    for number, pair in enumerate(twins.by_resampling(trial, share=0.2)):
        what = f"{_LEAK}, or resampling changes one that the seat has seen"
        require_same_view(pair, what, with_picture=True)
        if trial.is_short or number % 16 == 0:  # it is slow, and `resampling` compares it too
            require_same_past(pair, what)
        compared += deal_of(pair.table) != deal_of(pair.twin)
    return compared + compare_unseen(trial, twins.by_unseen(trial, trial.scaled(500)))


def compare_unseen(trial: Trial, pairs: Iterable[Twins]) -> int:
    """The slow comparisons are made for some of the pairs."""
    compared = 0
    for pair in pairs:
        require_same_view(pair, _LEAK, with_picture=compared % 8 == 0)
        seats = ([seat for _, seat, _ in each._history.moves] for each in (pair.table, pair.twin))
        if difference := value_difference(*seats):
            _fail(pair, f"{_LEAK}: the order of turns differs {difference}")
        if compared % 4 == 0:
            require_same_past(pair, _LEAK)
            _require_same_worlds(trial, pair)
        compared += 1
    return compared


def same_information(trial: Trial) -> int:
    """Tables with the same information state give a seat the same view and the same worlds."""
    compared = 0
    for pair in twins.by_information_state(trial, trial.scaled(160 if trial.is_short else 20)):
        if difference := view_difference(*pair, in_order=False):
            _fail(pair, f"{_LEAK}, or facts omits what the seat sees: {difference}")
        _require_same_worlds(trial, pair)
        compared += 1
    return compared


def require_same_view(pair: Twins, what: str, with_picture: bool = False) -> None:
    table, twin, seat = pair
    if difference := view_difference(table, twin, seat):
        _fail(pair, f"{what}: {difference}")
    if with_picture:
        pictures = checked_svg(table, seat), twin.picture(seat).svg()
        if difference := text_difference(*pictures):
            _fail(pair, f"{what}: the picture differs {difference}")


def require_same_past(pair: Twins, what: str) -> None:
    table, twin, seat = pair
    if difference := text_difference(table.information_state(seat), twin.information_state(seat)):
        _fail(pair, f"{what}: the information state differs {difference}")
    if difference := events_difference(table, table.events(seat), twin.events(seat)):
        _fail(pair, f"{what}: the events differ {difference}")


def _require_same_worlds(trial: Trial, pair: Twins) -> None:
    if trial.can_resample:
        one, other = pair.table.resample(pair.seat, 1), pair.twin.resample(pair.seat, 1)
        difference = array_difference(trial.game.state_layout, one.state(), other.state())
        if difference or (difference := text_difference(one.render(), other.render(), words)):
            what = "resampling keeps or looks at a card that the seat cannot know"
            _fail(pair, f"{what}: with seed 1, the worlds of two tables differ {difference}")


def _fail(pair: Twins, what: str) -> NoReturn:
    raise Fault(f"{what}\n  against the deal: {deal_of(pair.twin)}", pair.table, pair.seat)
