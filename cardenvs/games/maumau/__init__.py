"""Mau-Mau, the shedding game whose played cards are shuffled and drawn again."""

from dataclasses import dataclass

from cardenvs.cards import drawing, places, redrawing
from cardenvs.cards.spellings import french_spellings
from cardenvs.cards.suited import SUITS, deck_of
from cardenvs.engine.notation import Notation
from cardenvs.engine.options import Flag, Options, Whole, option
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec
from cardenvs.games.maumau import display, observation, resampling, telling, turns
from cardenvs.games.maumau.turns import CARDS


@dataclass(frozen=True, eq=False)
class MauMauOptions(Options):
    players: int = option(3, Whole(2, 5), "the seats; the deal must leave a card to turn up")
    hand_size: int = option(5, Whole(1, 7), "the cards that each seat is dealt")
    stack_sevens: bool = option(True, Flag(), "a 7 may answer a 7")
    jack_on_jack: bool = option(False, Flag(), "a jack fits on a jack")
    rounds: int = option(1, Whole(1, 1000), "deals in an episode")
    max_turns: int = option(500, Whole(1, 100_000), "turns until a round is decided by count")

    def check_together(self) -> None:
        if self.players * self.hand_size >= CARDS:
            raise ValueError(
                f"players={self.players} with hand_size={self.hand_size} leave none of the "
                f"{CARDS} cards to turn up"
            )


def setup(options: MauMauOptions) -> Setup:
    cards, names = deck_of(CARDS // 4), ("hand_size", "stack_sevens", "jack_on_jack", "max_turns")
    return Setup(
        players=options.players,
        rounds=options.rounds,
        action_names=[*cards, "draw", "pass", *(f"suit {suit}" for suit in SUITS)],
        card_names=cards,
        reward_range=(-1 / (options.players - 1), 1),
        is_zero_sum=True,
        most_moves=3 * options.max_turns,  # draw a jack, play it, and name a suit
        piles=[options.hand_size] * options.players,
        sizes={"cards": CARDS},
        rules={name: options[name] for name in names},
    )


SPEC = GameSpec(
    name="maumau",
    title="Mau-Mau",
    summary="Shedding for two to five, with hidden shuffles in play",
    options=MauMauOptions,
    setup=setup,
    max_rolls=CARDS,
    state=turns.State,
    rules=turns.Rules,
    observation=observation.Observation,
    full_view=observation.FullView,
    start=places.clear_scores,
    deal=turns.deal,
    find_legal=turns.find_legal,
    play=turns.play,
    reward=turns.reward,
    observe=observation.observe,
    reveal=drawing.reveal,
    resample=resampling.resample,
    swap_hidden=resampling.swap_hidden,
    shuffle_unseen=redrawing.shuffle_unseen,
    retell=resampling.retell,
    facts=telling.facts,
    events=telling.EVENTS,
    outcomes=telling.OUTCOMES,
    display=display.DISPLAY,
    notation=Notation(french_spellings, ignored=r"(?i)\bmau\b"),
)
