"""One seat of any game as a Gymnasium environment, alone or as a vector of many."""

from __future__ import annotations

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
from cardenvs.interfaces.common import OnIllegal, Seen, deals_in, needs_reset, seat_space
from cardenvs.interfaces.one_table import OneTable
from cardenvs.interfaces.seats import Seats, find_opponents, only_deck
from cardenvs.play.game import StartsLike, load
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints

_ASSIGNED = -1  # Gymnasium's seed for a generator that was put into `np_random`


class SeatEnv(OneTable, gymnasium.Env[Seen, Any]):
    """One seat of a game as a Gymnasium environment, with agents in the other seats.

    `gymnasium.make("cardenvs:cardenvs/Schafkopf-v0", ...)` makes one, and passes on its keywords.
    An observation is a flat int8 array. `info` holds the `action_mask`, the learner's `seat`,
    whether there was a `forfeit`, and the number of `skipped_episodes`.

    By default an illegal action raises no error, so broken masking shows only in one warning and
    in `info["forfeit"]`.

    Args:
        game: The game's name or id.
        opponents: One agent for all other seats, as `cardagents.make` takes it. Or a list: one
            for each seat, of which the learner displaces one, or one fewer, seated clockwise from
            the learner. An entry that is itself a list is a pool to draw from in each episode.
        seat: The learner's seat. `None` draws it anew for each episode.
        illegal: What an illegal action does. `"forfeit"` ends the episode with a penalty of
            `num_rounds * reward_range[0]`, and `"raise"` raises `IllegalAction`.
        render_mode: `"ansi"`, `"rgb_array"`, `"human"` or `None`.
        events: How many of the seat's latest events to show it. With any, an observation is a dict
            of `observation` and `events`.
        **options: The game's options.

    Attributes:
        game: The `Game` that is played.
        state_space (gymnasium.spaces.Box): The space of `state()`.

    Raises:
        ValueError: If the game or an agent is unknown, or a value is not among those accepted.
        TypeError: If an option is unknown, or a value has the wrong type.
    """

    def __init__(
        self,
        game: str,
        opponents: Any = "random",
        seat: int | None = None,
        illegal: OnIllegal = "forfeit",
        render_mode: str | None = None,
        *,
        events: int = 0,
        **options: Any,
    ) -> None:
        super().__init__(load(game, **options), render_mode, illegal, events)
        self.observation_space = seat_space(self.game, self._events)
        self.action_space = spaces.Discrete(self.game.num_actions)
        self._choices = opponents, seat
        self._opponents = find_opponents(self.game, opponents, 0, seat)
        self._seat, self._is_over = 0, True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        """Begin an episode, and play the opponents up to the learner's first turn.

        An episode that ends before that turn is skipped, and its reward is lost.

        Args:
            seed: Begins episode 0 of this seed, which also fixes the learner's seats and the
                chance of opponents given by name. Without one, the next episode begins.
            options: `{"deals": [order, ...]}` gives this episode deck orders, as `Game.table`
                takes them. Any other key gets a warning.

        Returns:
            The observation and the info.

        Raises:
            ValueError: If the seed or a deal is invalid, or 200 episodes in a row were skipped.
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

    def step(self, action: SupportsIndex | str) -> tuple[Seen, float, bool, bool, dict[str, Any]]:
        """Play an action, and then the opponents until this seat's next turn or the end.

        Args:
            action: An action's id or name.

        Returns:
            The observation, the reward, `terminated`, `truncated` and the info. The reward is all
            that the seat got since the last step, and `truncated` is always false.

        Raises:
            IllegalAction: If the action is illegal and `illegal="raise"`, or an opponent's is.
            TypeError: If the action is neither an integer nor a name.
            RuntimeError: If no episode is in play.
        """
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
        """Return 1 for each legal action, as int8. It is all ones once the episode is over."""
        return self._observe()[1]

    def close(self) -> None:
        """Close the window, if there is one, and free its row for others with its opponents."""
        super().close()
        self._opponents.close()

    def _viewer(self) -> int:
        return self._seat

    def _observe(self) -> tuple[Bytes, Bytes]:
        observation, mask = self.table._observe(self._seat)
        return observation, np.ones_like(mask) if self._is_over else mask

    def _report(self, forfeited: bool, skipped: int) -> tuple[Seen, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation, mask = self._observe()
        info = _info(mask, self._seat, forfeited, skipped)
        if not self._events:
            return observation, info
        events = self.table._history.events(self._seat, self._events)
        return {"observation": observation, "events": events}, info


class SeatVectorEnv(Seats, VectorEnv[Seen, Any, NDArray[Any]]):
    """One seat at each of many tables, as a Gymnasium vector environment on one batch.

    `gymnasium.make_vec("cardenvs:cardenvs/Schafkopf-v0", num_envs, ...)` makes one. Row 0 plays as
    a `SeatEnv` does with the same seed, and the infos have the same keys.

    Args:
        game: The game's name or id.
        num_envs: The number of tables.
        opponents: Who plays the other seats, as in `SeatEnv`.
        seat: The learner's seat. `None` draws it anew for each table and episode.
        illegal: `"forfeit"` or `"raise"`, as in `SeatEnv`.
        autoreset_mode: With `NEXT_STEP`, a finished table ignores its next action and begins anew
            in that step. With `SAME_STEP` it begins anew at once, and the infos hold the old
            episode's `final_obs` and `final_info`.
        render_mode: Must be `None`, as a vector does not render.
        events: How many of the seat's latest events to show it, as in `SeatEnv`.
        starts: Tables or deck orders at which every episode begins, as in `Game.batch`.
        **options: The game's options.

    Attributes:
        game: The `Game` that is played.

    Raises:
        ValueError: If the game or an agent is unknown, or a value is not among those accepted.
        TypeError: If an option is unknown, or a value has the wrong type.
        MemoryError: If the tables would not fit.
    """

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
        *,
        events: int = 0,
        starts: StartsLike | None = None,
        **options: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError("a vector environment does not render: use gymnasium.make for that")
        if autoreset_mode not in (*self._MODES, *(mode.value for mode in self._MODES)):
            raise ValueError(
                "autoreset_mode accepts AutoresetMode.NEXT_STEP ('NextStep') or "
                f"AutoresetMode.SAME_STEP ('SameStep'), not {autoreset_mode!r}"
            )
        self._set_up(load(game, **options), num_envs, opponents, seat, illegal, events, starts)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self.single_observation_space = seat_space(self.game, self._events)
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        """Begin an episode at every table, and play the opponents up to the learner's first turn.

        Args:
            seed: One number for all tables, not a list. Without one, the next episodes begin.
            options: `{"deals": [order]}` gives all tables this deck order for the first round.

        Returns:
            The observations and the infos.

        Raises:
            ValueError: If a deal is invalid, there is more than one, the tables have `starts`, or
                a `reset_mask` is given.
            TypeError: If the seed is no integer.
        """
        if options and "reset_mask" in options:
            raise ValueError("options['reset_mask'] is not supported: tables reset themselves")
        decks = [only_deck(deals_in(self.game, options))] * self.num_envs
        skipped = self._begin_all(_seed_to_play(self, seed, self._is_seeded), decks)
        return self._observe(), self._infos(np.zeros(self.num_envs, np.bool_), skipped)

    def step(self, actions: ArrayLike) -> tuple[Seen, Floats, Bools, Bools, dict[str, Any]]:
        """Play an action at each table, and then the opponents until the learner's next turn.

        Args:
            actions: An action id for each table.

        Returns:
            The observations, the rewards, `terminated`, `truncated` and the infos. `truncated` is
            always false.

        Raises:
            IllegalAction: If an action is illegal and `illegal="raise"`, or an opponent's is.
            TypeError: If the actions are not integers.
            ValueError: If there is not one for each table.
            RuntimeError: If `reset` has not been called.
        """
        ending, final = self._is_over, {}
        rewards, terminated, forfeited = self._play(actions)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and terminated.any():
            final, ending = self._final(terminated, forfeited), terminated
            forfeited = np.zeros_like(forfeited)
        infos = self._infos(forfeited, self._deal_anew(ending)) | final
        return self._observe(), rewards, terminated, np.zeros_like(terminated), infos

    def close_extras(self, **kwargs: Any) -> None:
        """Free its rows for other environments with its opponents. It ignores `kwargs`."""
        if hasattr(self, "_opponents"):  # Gymnasium 1.2 also closes one that could not be made
            self._opponents.close()

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method or read an attribute for each table, as in Gymnasium's own vectors.

        Args:
            name: `"action_masks"`, `"state"`, or an attribute, which all tables share.
            *args: Passed to the method.
            **kwargs: Passed to the method.

        Returns:
            An entry for each table.

        Raises:
            AttributeError: For any other name.
        """
        shared = getattr(self, f"single_{name}" if hasattr(self, f"single_{name}") else name)
        if callable(shared):
            return tuple(self._by_table(name, *args, **kwargs))
        return (shared,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return the attribute `name` for each table, as `call` does."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Raise `AttributeError` for any `name` and `values`: the tables have nothing to set."""
        self._refuse_to_set(name)

    def _infos(self, forfeited: Bools, skipped: Ints, rows: Bools | None = None) -> dict[str, Any]:
        infos = _info(self.action_masks(), self._seat.copy(), forfeited, skipped)
        rows = np.ones(self.num_envs, np.bool_) if rows is None else rows
        return infos | {f"_{key}": rows.copy() for key in infos}

    def _final(self, rows: Bools, forfeited: Bools) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        observations[rows] = np.fromiter(self._final_observations(), object)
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
