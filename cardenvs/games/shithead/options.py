"""Shithead's options."""

from dataclasses import dataclass

from cardenvs.engine.options import Flag, OneOf, Options, Whole, option

RANK_NAMES = "23456789TJQKA"
RANKS = len(RANK_NAMES)
TABLE_CARDS = 3  # face down, and as many face up
MAX_PLAYERS, MAX_CARDS = 8, 104


@dataclass(frozen=True, eq=False)
class ShitheadOptions(Options):
    players: int = option(3, Whole(2, MAX_PLAYERS), "as far as the cards go")
    decks: int = option(1, Whole(1, 2), "of 52 cards each")
    hand_size: int = option(3, Whole(3, 5, step=2), "the cards that a seat draws up to")
    rounds: int = option(1, Whole(1, 1000), "deals in an episode")
    swap: bool = option(True, Flag(), "each seat chooses its face-up cards")
    seven: str = option(
        "lower", OneOf("lower", "transparent"), "a 7 turns the pile downward, or acts as a 3"
    )
    ten_on_seven: bool = option(True, Flag(), "a ten fits on a 7 that turns the pile downward")
    max_turns: int = option(1000, Whole(1, 100_000), "turns until a round is decided by count")
    reward: str = option("loser", OneOf("loser", "rank"), "only the last place counts, or each")

    def check_together(self) -> None:
        most = 52 * self.decks // (2 * TABLE_CARDS + self.hand_size)
        if self.players > most:
            raise ValueError(
                f"option 'players' accepts at most {most} with decks={self.decks} and "
                f"hand_size={self.hand_size}, not {self.players}: there are too few cards"
            )
