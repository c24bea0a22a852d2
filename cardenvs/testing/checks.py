"""The list of the checks, and running them all."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from cardenvs.play.game import Game
from cardenvs.testing.agreement import agreement
from cardenvs.testing.bounds import bounds
from cardenvs.testing.chance import chance
from cardenvs.testing.conformance import openspiel, pettingzoo
from cardenvs.testing.copies import copies
from cardenvs.testing.leftovers import new_episodes, new_rounds
from cardenvs.testing.piles import piles
from cardenvs.testing.plain_python import plain_python
from cardenvs.testing.recall import events, information_states
from cardenvs.testing.running import Check, Outcome
from cardenvs.testing.saving import options, saved_games
from cardenvs.testing.secrets import hidden_cards, same_information
from cardenvs.testing.showing import display
from cardenvs.testing.trial import Announced, Policy, Unseen
from cardenvs.testing.variants import trials_of
from cardenvs.testing.worlds import resampling

# Causes come before their symptoms. Indices are checked before any compiled code runs, since
# that checks none and may crash.
_IN_ORDER: tuple[Callable[..., Any], ...] = (
    *(options, plain_python, bounds),
    *(new_episodes, new_rounds, chance, copies, agreement, display),
    *(hidden_cards, resampling, information_states, same_information, events, piles),
    *(saved_games, pettingzoo, openspiel),
)
CHECKS: tuple[Check, ...] = tuple(Check(f.__name__, f.__doc__ or "", f) for f in _IN_ORDER)
"""Every check, in the order in which `check_game` runs them."""


def check_game(
    game: Game | str,
    *,
    variants: Iterable[Mapping[str, Any]] | None = None,
    policy: Policy | None = None,
    unseen: Unseen | None = None,
    announced: Announced | None = None,
    effort: float = 1,
) -> list[Outcome]:
    """Run all of `CHECKS` on a game, and stop at the first fault.

    The checks play seeded games, so a fault shows again in the next run. They warn of each check
    that cannot apply.

    Args:
        game: A `Game`, or a registered name.
        variants: Further sets of options to try, each on top of the game's own. By default a
            `Game` has none. A name is tried with each option at each of its extremes, though
            with three rounds in place of very many.
        policy: `(table)` gives an action. It is mixed with random play, to reach positions that
            only sensible play does. It is called under every set of options: see `table.game`.
        unseen: `(table, deal, seat)` gives the places in `deal`, the first round's list of card
            names, whose cards the seat cannot know. Without it, the checks take the game's own
            word for what is hidden.
        announced: `(table, deal)` gives whatever has been made public that the moves do not
            show, such as a turned card. Tables that `unseen` leads to must agree in it.
        effort: A factor on how much is played.

    Returns:
        An `Outcome` for each check.

    Raises:
        AssertionError: If a check fails. The message names the check and the options, and where
            they apply the seed, the move, the seat and the field.
        TypeError: If an argument is of the wrong kind, or an option is unknown.
        ValueError: If the game is unknown, or an option or `effort` has a bad value.
    """
    trials = trials_of(game, variants, policy, unseen, announced, effort)
    outcomes = [check._run(trials) for check in CHECKS]
    for outcome in outcomes:
        if not outcome.cases:
            warnings.warn(f"{trials[0].game.id}: {outcome}", stacklevel=2)
    return outcomes
