"""Tichu, President's relative for two partnerships, with combinations and bombs."""

from cardenvs.engine.notation import Notation
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec
from cardenvs.games.tichu import (
    deductions,
    display,
    observation,
    opening,
    resampling,
    round,
    scoring,
    state,
    telling,
    wording,
)
from cardenvs.games.tichu.cards import ACTION_NAMES, CARD_NAMES, CARDS, FIRST_CARDS, HAND, SEATS
from cardenvs.games.tichu.options import TichuOptions, rulebook

_PARTS_OF_A_HAND = FIRST_CARDS, HAND - FIRST_CARDS


def setup(options: TichuOptions) -> Setup:
    # As a single, a card is named, played and passed on by three, and three are asked for a bomb.
    each_card = 5 + 3 * options.out_of_turn
    return Setup(
        players=SEATS,
        rounds=options.rounds,
        action_names=ACTION_NAMES,
        card_names=CARD_NAMES,
        reward_range=(-scoring.MOST_REWARD, scoring.MOST_REWARD),
        is_zero_sum=True,
        most_moves=(3 + state.GIFTS) * SEATS + each_card * (CARDS - 1) + 2,
        piles=_PARTS_OF_A_HAND * SEATS,
        teams=((0, 2), (1, 3)),
        rules={"out_of_turn": options.out_of_turn},
    )


SPEC = GameSpec(
    name="tichu",
    summary="Climbing for two partnerships, with combinations, bombs and calls",
    options=TichuOptions,
    rulebook=rulebook,
    setup=setup,
    state=state.State,
    rules=state.Rules,
    observation=observation.Observation,
    full_view=observation.FullView,
    deal=opening.deal,
    find_legal=round.find_legal,
    play=round.play,
    is_mid_play=round.is_mid_play,
    reward=scoring.reward,
    observe=observation.observe,
    reveal=observation.reveal,
    resample=resampling.resample,
    swap_hidden=resampling.swap_hidden,
    retell=resampling.retell,
    facts=telling.facts,
    events=telling.EVENTS,
    outcomes=telling.OUTCOMES,
    display=display.DISPLAY,
    notation=Notation(
        wording.spellings,
        deductions=deductions.deductions,
        hands=lambda options: [_PARTS_OF_A_HAND] * SEATS,
        endings=("play", "play low"),
        other_ending=wording.other_ending,
        kinds=wording.KINDS,
    ),
)
