"""Tichu's options, and its rules in words under them."""

from collections.abc import Iterator
from dataclasses import dataclass

from cardenvs.cards.explaining import ranks_in_order
from cardenvs.cards.suited import RANKS
from cardenvs.engine.options import Flag, Options, Whole, option


@dataclass(frozen=True, eq=False)
class TichuOptions(Options):
    rounds: int = option(1, Whole(1, 1000), "deals in an episode")
    out_of_turn: bool = option(True, Flag(), "bombs may be played out of turn")


def rulebook(options: TichuOptions) -> Iterator[str]:
    yield (
        "Teams and cards. Seats 0 and 2 play against 1 and 3, and nobody sees another's hand. Of "
        "the 56 cards, 52 are named by their rank and then their suit, which is C, D, H or S, as "
        f"in AH. {ranks_in_order(RANKS)} The others are dog, mahjong, phoenix and dragon. A 5 "
        "counts 5 points, a T or K 10, the dragon 25 and the phoenix -25."
    )
    yield (
        "Calls. With its first 8 cards, each seat says `grand tichu` or `pass`. With all 14, each "
        "that has not called says `tichu` or `pass`. Until it names a card to play, it may still "
        "say `tichu` whenever it is asked in a trick, and is then asked again. A call is a bet "
        "that this very seat goes out first."
    )
    yield (
        "The exchange. Each seat names three of its cards in secret: one for the next seat, one "
        "for its partner, and one for the previous seat, in that order. When all have, the cards "
        "move, and each seat learns who gave it which."
    )
    yield (
        "Combinations. A play is one of these:\n"
        "- A single, a pair or a triple of one rank.\n"
        "- A run of two or more pairs of adjacent ranks.\n"
        "- A full house, which is a triple and a pair. The triple's rank counts.\n"
        "- A straight of five or more adjacent ranks.\n"
        "- A bomb: four of a rank, or a straight in one suit.\n"
        "A play is beaten by a higher one of the same kind and number of cards, or by any bomb. A "
        "bomb is beaten only by a longer bomb, or by a higher one of the same length."
    )
    yield (
        "Special cards. The mahjong has the rank 1, alone or at the foot of a straight. The dog "
        "can only be led, alone: it ends the trick, and the lead goes to the partner, or if that "
        "is out, to the next seat with cards after it. The phoenix stands for any rank from 2 to "
        "A in any combination but a bomb. Alone it is half a rank above the single that it "
        "covers, or 1.5 when led, but it does not beat the dragon. The dragon is the highest "
        "single, and joins no combination."
    )
    yield (
        "Making a play. Give all its cards as one move, such as '3H 3S 4C 4D', or '7H play' for a "
        "single. Or name them one at a time and then say `play`. They then go by rising rank, "
        "within a rank in the order C, D, H, S, and the phoenix last. Where the phoenix could "
        "stand for two ranks, it is the higher one, unless the play ends with `play low`."
    )
    yield (
        "Tricks. The seat with the mahjong leads first, with any play. In turn, each seat with "
        "cards beats the last play or says `pass`, and may play again after a pass. When all "
        "others have passed, the seat that made the last play takes the trick and leads. If it is "
        "out of cards, the next seat with cards leads. If the dragon won the trick, its seat says "
        "`give next` or `give previous`, and that opponent gets the cards."
    )
    if options.out_of_turn:
        yield (
            "Bombs out of turn. After each play, the seats that are not next in turn are first "
            "asked for a bomb, whether they have one or not. When all have passed in their turn, "
            "the seat that made the play is asked too. A seat that is asked so plays a bomb or "
            "says `pass`, and no wish binds it. Play goes on after the seat that bombed."
        )
    yield (
        "The wish. After a play with the mahjong, its seat says `pass`, or wishes for a rank, as "
        "with `wish 8`. The wish stands until a card of that rank is played, and the phoenix is "
        "none. Until then, a seat that can make a legal play with such a card in its turn must "
        "do so, or else bomb a play that lies on the table."
    )
    yield (
        "Rewards. If two partners go out first and second, the round ends, and their team scores "
        "200 to nothing. Otherwise it ends when a third seat goes out, which takes that trick at "
        "once. The last seat's hand goes to the other team, its tricks go to the seat that went "
        "out first, and each team scores the points of its cards. A Tichu adds 100 if its caller "
        "went out first, and else takes 100 off. A Grand Tichu does so with 200. Each seat earns "
        "its team's score less the other team's."
    )
