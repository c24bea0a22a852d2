"""Leduc poker, the field's yardstick: two seats with a card each, a board card, and fixed bets."""

from dataclasses import dataclass

from cardenvs.cards.spellings import french_spellings
from cardenvs.engine.notation import Notation
from cardenvs.engine.options import Options, Whole, option
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec
from cardenvs.games.leduc import betting, display, kernel, telling


@dataclass(frozen=True, eq=False)
class LeducOptions(Options):
    ranks: int = option(3, Whole(2, 13), "how many, ending in the king; of 13 the ace is lowest")
    rounds: int = option(1, Whole(1, 1000), "deals in an episode; the seat that starts alternates")


def setup(options: LeducOptions) -> Setup:
    return Setup(
        players=2,
        rounds=options.rounds,
        action_names=("fold", "call", "raise"),
        card_names=[rank + suit for rank in "A23456789TJQK"[-options.ranks :] for suit in "HS"],
        reward_range=(-betting.HIGHEST_STAKE, betting.HIGHEST_STAKE),
        is_zero_sum=True,
        most_moves=2 * betting.MOST_BETS,
        piles=(1, 1, 1, 2 * options.ranks - 3),
        sizes={"cards": 2 * options.ranks},
    )


def spellings(name: str) -> list[str]:
    calls = {"call": ["check"], "raise": ["bet", "reraise"]}
    return calls.get(name) or french_spellings(name)


SPEC = GameSpec(
    name="leduc",
    summary="A tiny poker for two, with known solutions",
    options=LeducOptions,
    setup=setup,
    state=kernel.State,
    observation=kernel.Observation,
    full_view=kernel.FullView,
    deal=kernel.deal,
    find_legal=kernel.find_legal,
    play=kernel.play,
    reward=kernel.reward,
    observe=kernel.observe,
    reveal=kernel.reveal,
    has_seen=kernel.has_seen,
    facts=telling.facts,
    display=display.DISPLAY,
    events=telling.EVENTS,
    outcomes=telling.OUTCOMES,
    # A check is a call with nothing to match, which is where nobody may fold.
    notation=Notation(
        spellings, unless={"check": "fold"}, ignored=r"(?i)(?:(?<=raise)|(?<=bet)) \d+\b"
    ),
)
