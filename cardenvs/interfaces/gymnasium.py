"""One seat of any game as a Gymnasium environment, alone or as a vector of many."""

from typing import Any, ClassVar, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from cardenvs.engine.chance import checked_seed
from cardenvs.errors import IllegalAction
from cardenvs.interfaces.common import box_of, deals_in, needs_reset
from cardenvs.interfaces.forfeits import Forfeits, OnIllegal
from cardenvs.interfaces.rendering import Screen, checked_render_mode, render_metadata
from cardenvs.interfaces.seats import BY_TABLE, Seats, find_opponents, only_deck
from cardenvs.play.game import Game, load
from cardenvs.play.table import Table
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints
from cardenvs.support.checks import whole_number
from cardenvs.support.guards import fixed

_ASSIGNED = -1  # Gymnasium's seed for a generator that was put into `np_random`


class SeatEnv(gymnasium.Env[Bytes, Any]):
    """Made by `gymnasium.make("cardenvs:cardenvs/Schafkopf-v0")`.

    `seat=None` draws the seat anew for each episode.
    """

    game: Game = fixed()
    metadata = render_metadata()

    def __init__(
        self,
        game: str,
        opponents: Any = "random",
        seat: int | None = None,
        illegal: OnIllegal = "forfeit",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = load(game, **options)
        self.render_mode, self._screen = checked_render_mode(render_mode), Screen()
        self.observation_space = box_of(self.game.layout)
        self.action_space = spaces.Discrete(self.game.num_actions)
        self.state_space = box_of(self.game.state_layout)
        self._forfeits = Forfeits(self.game, illegal)
        self._choices = opponents, seat
        self._opponents = find_opponents(self.game, opponents, 0, seat)
        self._table: Table | None = None
        self._is_over = True

    @property
    def table(self) -> Table:
        """The episode in play. Play on a `copy()` of it, or the environment falls behind."""
        if self._table is None:
            raise needs_reset()
        return self._table

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bytes, dict[str, Any]]:
        """Start episode 0 of `seed`, or without one the next episode.

        `options={"deals": [...]}` gives it deck orders, as `Game.table` takes them.
        """
        deals, (opponents, seat) = deals_in(self.game, options), self._choices
        seed = _seed_to_play(self, seed, self._table is not None)
        if seed is None:
            table = self.table._next_episode(deals)
        else:
            self._opponents = find_opponents(self.game, opponents, seed, seat)
            self._table, self._is_over = self.game.table(seed)._with_deals(deals), True
            table = self._table
        table, self._seated, skipped = self._opponents.begin_table(table)
        self._table, self._seat, self._paid, self._is_over = table, table.player, 0.0, False
        return self._report(False, skipped)

    def step(self, action: SupportsIndex | str) -> tuple[Bytes, float, bool, bool, dict[str, Any]]:
        """Play an action id or name, and then the opponents until this seat's next turn."""
        if self._is_over:
            raise needs_reset()
        table, forfeited = self.table, False
        self._is_over = True  # after Ctrl-C or an opponent's fault, another seat may be to act
        try:
            table.play(action)
        except (IllegalAction, TypeError) as error:
            if not (self._forfeits.apply and isinstance(error, IllegalAction)):
                self._is_over = False
                raise
            self._forfeits.warn(error)
            forfeited = True
        self._opponents.play_table(table, self._seated)
        earned = float(table.returns[self._seat])
        reward = earned - self._paid + (self._forfeits.penalty if forfeited else 0)
        self._paid, self._is_over = earned, forfeited or table.done
        observation, info = self._report(forfeited, 0)
        return observation, reward, self._is_over, False, info

    def action_masks(self) -> Bytes:
        """1 for each legal action; all ones once the episode is over."""
        return self._observe()[1]

    def state(self) -> Bytes:
        """All cards, for a critic."""
        return self.table.state()

    def render(self) -> Any:
        fps = self.metadata["render_fps"]
        return self._screen.show(self.table, self._seat, self.render_mode, fps)

    def close(self) -> None:
        self._screen.close()

    def _observe(self) -> tuple[Bytes, Bytes]:
        observation, mask = self.table._observe(self._seat)
        return observation, np.ones_like(mask) if self._is_over else mask

    def _report(self, forfeited: bool, skipped: int) -> tuple[Bytes, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation, mask = self._observe()
        return observation, _info(mask, self._seat, forfeited, skipped)


class SeatVectorEnv(VectorEnv[Bytes, Any, NDArray[Any]]):
    """Made by `gymnasium.make_vec`. All tables lie in one batch; row 0 plays as `SeatEnv` does."""

    game: Game = fixed()
    _MODES: ClassVar = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        opponents: Any = "random",
        seat: int | None = None,
        illegal: OnIllegal = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError("a vector environment does not render: use gymnasium.make for that")
        if autoreset_mode not in (*self._MODES, *(mode.value for mode in self._MODES)):
            raise ValueError(
                "autoreset_mode accepts AutoresetMode.NEXT_STEP ('NextStep') or "
                f"AutoresetMode.SAME_STEP ('SameStep'), not {autoreset_mode!r}"
            )
        self.game = load(game, **options)
        self.num_envs = whole_number("num_envs", num_envs, 1)
        self._seats = Seats(self.game, self.num_envs, opponents, seat, illegal)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.single_observation_space = box_of(self.game.layout)
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bytes, dict[str, Any]]:
        """`seed` is one number for all tables, and `options={"deals": [order]}` one deal."""
        if options and "reset_mask" in options:
            raise ValueError("options['reset_mask'] is not supported: tables reset themselves")
        decks = [only_deck(deals_in(self.game, options))] * self.num_envs
        skipped = self._seats.reset(_seed_to_play(self, seed, self._seats.is_seeded), decks)
        return self._seats.observe(), self._infos(np.zeros(self.num_envs, np.bool_), skipped)

    def step(self, actions: ArrayLike) -> tuple[Bytes, Floats, Bools, Bools, dict[str, Any]]:
        seats, final = self._seats, {}
        ending = seats.is_over
        rewards, terminated, forfeited = seats.step(actions)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and terminated.any():
            final, ending = self._final(terminated, forfeited), terminated
            forfeited = np.zeros_like(forfeited)
        infos = self._infos(forfeited, seats.deal_anew(ending)) | final
        return seats.observe(), rewards, terminated, np.zeros_like(terminated), infos

    def action_masks(self) -> Bytes:
        """1 for each legal action; all ones where the episode is over and the action ignored."""
        return self._seats.action_masks()

    def state(self) -> Bytes:
        """All cards of each table, for a critic."""
        return self._seats.state()

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As in Gymnasium's own vectors: a method's result, or an attribute, for each table."""
        if name in BY_TABLE:
            return tuple(getattr(self, name)(*args, **kwargs))
        shared = getattr(self, f"single_{name}" if hasattr(self, f"single_{name}") else name)
        if callable(shared):
            raise AttributeError(f"the tables offer {' and '.join(BY_TABLE)}, not {name!r}")
        return (shared,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        raise AttributeError(f"the tables lie in one batch, and have no {name!r} to set")

    def _infos(self, forfeited: Bools, skipped: Ints, rows: Bools | None = None) -> dict[str, Any]:
        infos = _info(self.action_masks(), self._seats.seat.copy(), forfeited, skipped)
        rows = np.ones(self.num_envs, np.bool_) if rows is None else rows
        return infos | {f"_{key}": rows.copy() for key in infos}

    def _final(self, rows: Bools, forfeited: Bools) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        observations[rows] = np.fromiter(self._seats.final_observations(), object)
        infos = self._infos(forfeited, np.zeros(self.num_envs, np.int64), rows)
        final = {"final_obs": observations, "final_info": infos}
        return final | {f"_{key}": rows.copy() for key in final}


def _seed_to_play(env: SeatEnv | SeatVectorEnv, seed: int | None, is_seeded: bool) -> int | None:
    """None to go on with the next episode. `np_random_seed` names the seed that is played."""
    if seed is not None or env._np_random_seed is None:
        seed = checked_seed(seed)
        env._np_random, env._np_random_seed = seeding.np_random(seed)
        return seed
    if env._np_random_seed == _ASSIGNED:
        return int(env.np_random.integers(2**63))
    return None if is_seeded else env._np_random_seed  # which Gymnasium made up when asked


def _info(mask: Bytes, seat: Any, forfeited: Any, skipped: Any) -> dict[str, Any]:
    return {"action_mask": mask, "seat": seat, "forfeit": forfeited, "skipped_episodes": skipped}
