"""Decisions from recorded games."""

from __future__ import annotations

from dataclasses import dataclass

from cardenvs.support.arrays import Bools, Bytes, Floats, Ints


@dataclass(eq=False, kw_only=True)
class Samples:
    """Decisions from recorded games, in random order. Made by `Dataset.batches`.

    The arrays are yours, and have a row for each of `len(samples)` decisions. They are named as in
    `Transitions`.

    Attributes:
        row: The game's row in the dataset, as `Dataset.table` takes it.
        move: The number of the decision in that game, from 0.
        seat: The seat that decided.
        first: Whether it was the seat's first decision of the episode.
        observation: What the seat knew.
        events: The latest things that it had seen, or `None` if none were asked for.
        action_mask: 1 for each action that was legal.
        state: All cards, the hidden ones too, laid out as `game.state_layout`.
        action: The id that was played.
        reward: All that the seat got until its next decision. A first decision also gets what
            came before it.
        terminated: Whether it was the seat's last decision of the episode.
        return_to_go: The sum of this `reward` and all the seat's later ones.
        episode_returns: The seat's return over its whole episode, here for every row.
    """

    row: Ints
    move: Ints
    seat: Ints
    first: Bools
    observation: Bytes
    events: Bytes | None
    action_mask: Bytes
    state: Bytes
    action: Ints
    reward: Floats
    terminated: Bools
    return_to_go: Floats
    episode_returns: Floats

    def __len__(self) -> int:
        return len(self.action)
