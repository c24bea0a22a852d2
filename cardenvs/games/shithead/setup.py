"""From the options to the actions, and to the numbers that the kernel works with."""

from cardenvs.engine.setup import Setup
from cardenvs.games.shithead.options import RANK_NAMES, RANKS, TABLE_CARDS, ShitheadOptions
from cardenvs.games.shithead.pile import fitting_ranks, transparent_ranks
from cardenvs.games.shithead.state import NONE


def setup(options: ShitheadOptions) -> Setup:
    copies, players = 4 * options.decks, options.players
    plays = [(rank, count) for rank in range(RANKS) for count in range(1, copies + 1)]
    names = [*(f"{RANK_NAMES[rank]}x{count}" for rank, count in plays), "pickup", "blind"]
    if options.swap:
        names += [f"up {rank}" for rank in RANK_NAMES]
    deck = [rank for rank, _ in plays]
    return Setup(
        players=players,
        rounds=options.rounds,
        action_names=names,
        card_names=RANK_NAMES,
        deck=deck,
        piles=([1] * TABLE_CARDS + [TABLE_CARDS, options.hand_size]) * options.players,
        reward_range=(-1, 1 if options.reward == "rank" else 1 / (players - 1)),
        is_zero_sum=True,
        most_moves=TABLE_CARDS * players + options.max_turns,
        sizes={
            "copies": copies,
            "cards": len(deck),
            "draws": len(deck) - players * (2 * TABLE_CARDS + options.hand_size),
        },
        rules={
            "copies": copies,
            "pickup_action": names.index("pickup"),
            "blind_action": names.index("blind"),
            "first_up": names.index("blind") + 1,
            "transparent": transparent_ranks(options),
            "fitting_ranks": [fitting_ranks(counts, options) for counts in range(NONE, RANKS)],
            "rewards_by_rank": options.reward == "rank",
            **{name: options[name] for name in ("hand_size", "swap", "max_turns")},
        },
    )
