"""Changing cards that a seat cannot see changes nothing that it is shown."""

from collections.abc import Iterable

from cardenvs.play.table import Table
from cardenvs.testing import twins
from cardenvs.testing.comparing import Parts, past, position, turns, view
from cardenvs.testing.faults import Skipped, deal_of
from cardenvs.testing.showing import checked_svg
from cardenvs.testing.trial import Trial
from cardenvs.testing.twins import Twins

_LEAK = "a hidden card shows"


def hidden_cards(trial: Trial) -> int:
    """Hidden cards leak into no observation, mask, text, picture, information state or event."""
    if not (trial.can_resample or trial.unseen):
        raise Skipped("nothing says which cards are hidden: give has_seen, resample or unseen=")
    compared, what = 0, f"{_LEAK}, or resampling changes one that the seat has seen"
    sample = trial.sample(1, share=0.2) if trial.can_resample else ()
    for number, (table, seat, seed) in enumerate(sample):
        pair = Twins(table, table.resample(seat, seed), seat)
        pair.require_alike(what, view, _picture)
        if trial.is_short or number % 16 == 0:  # it is slow, and `resampling` compares it too
            pair.require_alike(what, past)
        compared += deal_of(table) != deal_of(pair.twin)
    return compared + compare_unseen(trial, twins.by_unseen(trial, trial.scaled(500)))


def compare_unseen(trial: Trial, pairs: Iterable[Twins]) -> int:
    """The slow comparisons are made for some of the pairs."""
    compared = 0
    for pair in pairs:
        pair.require_alike(_LEAK, view, turns)
        if compared % 8 == 0:
            pair.require_alike(_LEAK, _picture)
        if compared % 4 == 0:
            pair.require_alike(_LEAK, past)
            _require_same_worlds(trial, pair)
        compared += 1
    return compared


def same_information(trial: Trial) -> int:
    """Tables with the same information state give a seat the same view and the same worlds."""
    compared = 0
    for pair in twins.by_information_state(trial, trial.scaled(160 if trial.is_short else 20)):
        pair.require_alike(f"{_LEAK}, or facts omits what the seat sees", view, in_order=False)
        _require_same_worlds(trial, pair)
        compared += 1
    return compared


def _picture(table: Table, seat: int) -> Parts:
    return {"the picture": checked_svg(table, seat)}


def _require_same_worlds(trial: Trial, pair: Twins) -> None:
    def drawn(table: Table, seat: int) -> Parts:
        world = table.resample(seat, 1)
        return position(world) | {"the text": world.render()}

    if trial.can_resample:
        what = "resampling keeps or looks at a card that the seat cannot know"
        pair.require_alike(f"{what}, in the worlds of seed 1", drawn, in_order=False)
