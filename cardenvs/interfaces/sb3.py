"""One seat at many tables as a Stable-Baselines3 `VecEnv`, for `MaskablePPO`."""

from __future__ import annotations

from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardenvs.errors import missing_extra
from cardenvs.interfaces.common import OnIllegal, Seen, deals_in, seat_space
from cardenvs.interfaces.seats import BY_TABLE, Seats, only_deck
from cardenvs.play.game import StartsLike, load
from cardenvs.support.arrays import Bools, Ints

with missing_extra("Stable-Baselines3", "sb3"):
    from stable_baselines3.common.vec_env import VecEnv
    from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

__all__ = ["CardVecEnv"]


class CardVecEnv(Seats, VecEnv):
    """One seat at each of many tables, as a Stable-Baselines3 `VecEnv` for `MaskablePPO`.

    It needs the extra `sb3`. All tables lie in one batch, and agents play the other seats.

    Args:
        game: The game's name or id.
        num_envs: The number of tables.
        opponents: Who plays the other seats, as in `SeatEnv`.
        seat: The learner's seat. `None` draws it anew for each table and episode.
        illegal: `"raise"` or `"forfeit"`, as in `SeatEnv`, whose default is the other one.
        events: How many of the seat's latest events to show it. With any, an observation is a dict
            of `observation` and `events`, which needs `"MultiInputPolicy"`.
        starts: Tables or deck orders at which every episode begins, as in `Game.batch`.
        **options: The game's options.

    Attributes:
        game: The `Game` that is played.

    Raises:
        ValueError: If the game or an agent is unknown, or a value is not among those accepted.
        TypeError: If an option is unknown, or a value has the wrong type.
        MemoryError: If the tables would not fit.
    """

    render_mode = None

    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        opponents: Any = "random",
        seat: int | None = None,
        illegal: OnIllegal = "raise",
        events: int = 0,
        starts: StartsLike | None = None,
        **options: Any,
    ) -> None:
        self._set_up(load(game, **options), num_envs, opponents, seat, illegal, events, starts)
        space = seat_space(self.game, self._events)
        super().__init__(self.num_envs, space, spaces.Discrete(self.game.num_actions))

    def reset(self) -> Seen:
        """Begin an episode at every table, and play the opponents up to the learner's first turn.

        The tables share the first of the seeds that `seed` has set. After
        `set_options({"deals": [order]})` all get that first deal, and after a list of such dicts
        each gets its own.

        Returns:
            The observations. `reset_infos` has each table's `seat` and `skipped_episodes`.

        Raises:
            ValueError: If a deal is invalid, a table is given more than one or has `starts`, or
                the list of options has the wrong length.
        """
        decks = [only_deck(deals_in(self.game, options)) for options in self._options]
        if len(decks) != self.num_envs:
            raise ValueError(f"set_options needs {self.num_envs} dicts, not {len(decks)}")
        skipped = self._begin_all(self._seeds[0], decks)
        self._reset_seeds()
        self._reset_options()
        self._note_beginnings(np.ones(self.num_envs, np.bool_), skipped)
        return self._observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keep `actions`, an id for each table, for `step_wait` to play."""
        self._actions = actions

    def step_wait(self) -> tuple[Seen, NDArray[np.float32], Bools, list[dict[str, Any]]]:
        """Play the kept actions, and then the opponents. A finished table begins anew at once.

        Returns:
            The observations, the rewards, which episodes ended, and an info for each table. That
            holds `seat` and `forfeit`, and where an episode ended its `terminal_observation`.

        Raises:
            IllegalAction: If an action is illegal and `illegal="raise"`, or an opponent's is.
            RuntimeError: If `reset` has not been called.
        """
        rewards, terminated, forfeited = self._play(self._actions)
        infos = [
            {"seat": seat, "forfeit": forfeit, "TimeLimit.truncated": False}
            for seat, forfeit in zip(self._seat.tolist(), forfeited.tolist(), strict=True)
        ]
        if terminated.any():
            finals = self._final_observations()
            for row, final in zip(np.flatnonzero(terminated), finals, strict=True):
                infos[row]["terminal_observation"] = final
            self._note_beginnings(terminated, self._deal_anew(terminated))
        return self._observe(), rewards.astype(np.float32), terminated, infos

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Call a method for some of the tables.

        Args:
            method_name: `"action_masks"` or `"state"`.
            *method_args: Passed to the method.
            indices: The tables; all by default.
            **method_kwargs: Passed to the method.

        Returns:
            An entry for each of those tables.

        Raises:
            AttributeError: For any other name.
        """
        rows = self._by_table(method_name, *method_args, **method_kwargs)
        return [rows[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Read an attribute for some of the tables.

        Args:
            attr_name: The attribute. `action_masks` and `state` are functions that answer for
                their own table, and all else is shared.
            indices: The tables; all by default.

        Returns:
            An entry for each of those tables.
        """
        if attr_name in BY_TABLE:
            return [partial(self._row_of, attr_name, row) for row in self._get_indices(indices)]
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Raise `AttributeError` for any `attr_name`, `value` and `indices`: nothing can be set."""
        self._refuse_to_set(attr_name)

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Return false for each table of `indices`, as none is inside any `wrapper_class`."""
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """Free its rows for other environments with its opponents."""
        self._opponents.close()

    def _row_of(self, method_name: str, row: int) -> Any:
        return self.env_method(method_name, indices=row)[0]

    def _note_beginnings(self, rows: Bools, skipped: Ints) -> None:
        for row in np.flatnonzero(rows):
            seat = int(self._seat[row])
            self.reset_infos[row] = {"seat": seat, "skipped_episodes": int(skipped[row])}
