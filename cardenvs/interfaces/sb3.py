"""One seat at many tables as a Stable-Baselines3 `VecEnv`, for `MaskablePPO`."""

from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardenvs.errors import missing_extra
from cardenvs.interfaces.common import box_of, deals_in
from cardenvs.interfaces.forfeits import OnIllegal
from cardenvs.interfaces.seats import BY_TABLE, Seats, only_deck
from cardenvs.play.game import Game, load
from cardenvs.support.arrays import Bools, Bytes, Ints
from cardenvs.support.checks import whole_number
from cardenvs.support.guards import fixed

with missing_extra("Stable-Baselines3", "sb3"):
    from stable_baselines3.common.vec_env import VecEnv
    from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

__all__ = ["CardVecEnv"]


class CardVecEnv(VecEnv):
    """All tables lie in one batch. `seat=None` draws the seat anew for each episode."""

    game: Game = fixed()
    render_mode = None

    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        opponents: Any = "random",
        seat: int | None = None,
        illegal: OnIllegal = "raise",
        **options: Any,
    ) -> None:
        self.game = load(game, **options)
        num_envs = whole_number("num_envs", num_envs, 1)
        self._seats = Seats(self.game, num_envs, opponents, seat, illegal)
        super().__init__(num_envs, box_of(self.game.layout), spaces.Discrete(self.game.num_actions))

    def reset(self) -> Bytes:
        """The tables share the first of the seeds that `seed` has set.

        `set_options({"deals": [order]})` deals that to all, and a list of such dicts to each.
        """
        decks = [only_deck(deals_in(self.game, options)) for options in self._options]
        if len(decks) != self.num_envs:
            raise ValueError(f"set_options needs {self.num_envs} dicts, not {len(decks)}")
        skipped = self._seats.reset(self._seeds[0], decks)
        self._reset_seeds()
        self._reset_options()
        self._note_beginnings(np.ones(self.num_envs, np.bool_), skipped)
        return self._seats.observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Bytes, NDArray[np.float32], Bools, list[dict[str, Any]]]:
        seats = self._seats
        rewards, terminated, forfeited = seats.step(self._actions)
        infos = [
            {"seat": seat, "forfeit": forfeit, "TimeLimit.truncated": False}
            for seat, forfeit in zip(seats.seat.tolist(), forfeited.tolist(), strict=True)
        ]
        if terminated.any():
            for row, final in zip(
                np.flatnonzero(terminated), seats.final_observations(), strict=True
            ):
                infos[row]["terminal_observation"] = final
            self._note_beginnings(terminated, seats.deal_anew(terminated))
        return seats.observe(), rewards.astype(np.float32), terminated, infos

    def action_masks(self) -> Bytes:
        return self._seats.action_masks()

    def state(self) -> Bytes:
        """All cards of each table, for a critic."""
        return self._seats.state()

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        if method_name not in BY_TABLE:
            raise AttributeError(f"the tables offer {' and '.join(BY_TABLE)}, not {method_name!r}")
        rows = getattr(self, method_name)(*method_args, **method_kwargs)
        return [rows[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """`action_masks` and `state` answer for their own table; all else is shared."""
        if attr_name in BY_TABLE:
            return [partial(self._row_of, attr_name, row) for row in self._get_indices(indices)]
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"the tables lie in one batch, and have no {attr_name!r} to set")

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is nothing to release."""

    def _row_of(self, method_name: str, row: int) -> Any:
        return self.env_method(method_name, indices=row)[0]

    def _note_beginnings(self, rows: Bools, skipped: Ints) -> None:
        for row in np.flatnonzero(rows):
            seat = int(self._seats.seat[row])
            self.reset_infos[row] = {"seat": seat, "skipped_episodes": int(skipped[row])}
