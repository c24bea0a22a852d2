"""Schafkopf's options."""

from dataclasses import dataclass
from typing import Any

from cardenvs.engine.options import Flag, Kind, OneOf, Options, SomeOf, Whole, option
from cardenvs.games.schafkopf.cards import RANK_NAMES

_AMOUNT = Whole(0, 1000)
MAX_ROUNDS_OF_DOUBLING = 32


class Ranks(Kind):
    accepts = f"two or more of the ranks {RANK_NAMES}, each once, and not only 9, 8 and 7"
    extremes = ("AO", "T9")

    def clean(self, value: Any) -> str:
        if not isinstance(value, str):
            raise TypeError
        ranks = "".join(rank for rank in RANK_NAMES if rank in value.upper())
        if not 2 <= len(ranks) == len(value) or ranks.isdigit():
            raise ValueError
        return ranks

    def parse(self, text: str) -> str:
        return text


@dataclass(frozen=True, eq=False)
class Tariff(Options):
    sauspiel: int = option(10, _AMOUNT, "the price of a Sauspiel, and a stake in the Stock")
    solo: int = option(50, _AMOUNT, "the price of a lone game other than Bettel")
    bettel: int = option(50, _AMOUNT, "the price of a Bettel")
    ramsch: int = option(10, _AMOUNT, "what the loser of a Ramsch pays each of the others")
    schneider: int = option(10, _AMOUNT, "added for Schneider, and again for Schwarz")
    laufende: int = option(10, _AMOUNT, "added for each Laufender")


@dataclass(frozen=True, eq=False)
class SchafkopfOptions(Options):
    players: int = option(4, Whole(4, 5), "of five, the dealer sits the round out")
    rounds: int = option(1, Whole(1, 1000), "deals in an episode, thrown-in ones included")
    contracts: tuple[str, ...] = option(
        ("sauspiel", "wenz", "solo"),
        SomeOf("sauspiel", "bettel", "farbgeier", "geier", "farbwenz", "wenz", "solo"),
        "what may be bid",
    )
    tout: bool = option(True, Flag(), "each contract but Sauspiel and Bettel has a Tout")
    solos_equal: bool = option(
        False, Flag(), "all lone games rank equally, and all Touts, so the earlier seat plays"
    )
    kontra: bool = option(True, Flag(), "Kontra and Re")
    all_pass: str = option("throw_in", OneOf("throw_in", "ramsch"), "what happens if nobody bids")
    jungfrau: bool = option(False, Flag(), "each seat without a trick doubles a Ramsch")
    durchmarsch: bool = option(False, Flag(), "taking every trick wins a Ramsch")
    defenders_free_at: int = option(
        31, Whole(30, 31), "the card points that free losing defenders of Schneider"
    )
    tariff: Tariff = option(Tariff(), Tariff, "the prices")  # noqa: RUF009
    stock: bool = option(False, Flag(), "throw-ins fill a pot for the next lone winner")
    stock_doubles: bool = option(False, Flag(), "a lone declarer who loses doubles the pot")
    ranks: str = option(RANK_NAMES, Ranks(), "the ranks in the deck, and so the size of a hand")

    def check_together(self) -> None:
        if self.stock and self.all_pass != "throw_in":
            raise ValueError("option 'stock' needs all_pass='throw_in': throw-ins fill the pot")
        if self.stock_doubles and not self.stock:
            raise ValueError("option 'stock_doubles' needs stock=True")
        if self.stock_doubles and self.rounds > MAX_ROUNDS_OF_DOUBLING:
            raise ValueError(
                f"option 'stock_doubles' needs at most {MAX_ROUNDS_OF_DOUBLING} rounds, "
                f"not {self.rounds}: the pot can double in each"
            )
