"""Any game as a PettingZoo AEC environment."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cardenvs.engine.whole_plays import as_move
from cardenvs.errors import IllegalAction
from cardenvs.interfaces.common import (
    OnIllegal,
    PromptSpace,
    box_of,
    deals_in,
    events_space,
    forfeit_rewards,
    needs_reset,
)
from cardenvs.interfaces.one_table import OneTable
from cardenvs.play.game import Game, load
from cardenvs.play.table import Table
from cardenvs.support.checks import flag

Observation: TypeAlias = dict[str, Any]


class CardEnv(OneTable, AECEnv[str, Observation, SupportsIndex | str | None]):
    """A game as a PettingZoo AEC environment. Made by `cardenvs.env`.

    Seat n is the agent `player_n`. An observation is a dict of two int8 arrays, `observation` and
    `action_mask`, and on request of `events`. It checks the order of calls itself, as PettingZoo's
    wrappers would triple a step's time: using it before `reset` raises `RuntimeError`.

    Attributes:
        game: The game that is being played.
        state_space (gymnasium.spaces.Box): The space of `state()`.
    """

    def __init__(
        self,
        game: Game,
        render_mode: str | None = None,
        illegal: OnIllegal = "raise",
        events: int = 0,
    ) -> None:
        super().__init__(game, render_mode, illegal, events)
        self.metadata = {
            "name": game.id.replace("-", "_"),
            **self.metadata,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.num_players)]
        self.agents = []
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: self._seat_space() for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(game.num_actions) for agent in self.possible_agents
        }
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        # To copy at each reset, which in a short game is a third of the time.
        self._zeros = dict.fromkeys(self.possible_agents, 0.0)
        self._falses = dict.fromkeys(self.possible_agents, False)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of the observations of `agent`, a `Dict` that is equal for all."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the space of the actions of `agent`, a `Discrete` that is equal for all."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin an episode.

        Args:
            seed: Begins episode 0 of this seed, as `Game.table` deals it. Without one, the next
                episode begins.
            options: `{"deals": [order, ...]}` gives this episode deck orders, as `Game.table`
                takes them. Any other key gets a warning.

        Raises:
            ValueError: If the seed is negative, or a deal is no order of the whole deck.
            TypeError: If the seed is no integer, or the deals are no list of lists.
        """
        deals = deals_in(self.game, options) if options else []
        if seed is None and self._table is not None:
            self._table = self._table._next_episode(deals)
        else:
            self._table = self.game.table(seed)._with_deals(deals)
        self.agents = agents = self.possible_agents.copy()
        self.agent_selection = agents[self._table._player]
        self.rewards, self._cumulative_rewards = self._zeros.copy(), self._zeros.copy()
        self.terminations, self.truncations = self._falses.copy(), self._falses.copy()
        # The key is there from the start, because TorchRL fixes the info keys at reset.
        self.infos = {agent: {"forfeit": False} if self._forfeits.apply else {} for agent in agents}
        self._has_paid = False
        if self.render_mode == "human":
            self.render()

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """Iterate over the agents as they are selected, until all have left the episode.

        Args:
            max_iter: The most turns to give.

        Returns:
            An iterator of agents' names. Call `step` once for each.

        Raises:
            RuntimeError: If `reset` has not been called.
        """
        if self._table is None:
            raise needs_reset()
        return self._turns(max_iter)

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        """Return what the selected agent needs for its turn.

        Args:
            observe: Whether to make its observation. If not, that is `None`.

        Returns:
            The observation, the reward, `terminated`, `truncated` and the info. The reward is all
            that the agent got since it last acted.

        Raises:
            RuntimeError: If no episode is in play.
        """
        table = self._table
        if table is None or not self.agents:
            raise needs_reset()
        agent = self.agent_selection
        terminated, truncated = self.terminations[agent], self.truncations[agent]
        seen = self._observe(table, agent, terminated or truncated) if observe else None
        return seen, self._cumulative_rewards[agent], terminated, truncated, self.infos[agent]

    def observe(self, agent: str) -> Observation:
        """Return what an agent knows.

        Args:
            agent: Any agent's name, such as `"player_0"`.

        Returns:
            Its `observation` and its `action_mask`, which is all zeros unless it is to act. Its
            `events` come too, if the environment was made with some.

        Raises:
            ValueError: If there is no such agent.
            RuntimeError: If `reset` has not been called.
        """
        if agent not in self._seats:
            raise ValueError(f"unknown agent {agent!r}; the agents are {', '.join(self._seats)}")
        return self._observe(self.table, agent, self._has_ended(agent))

    def _has_ended(self, agent: str) -> bool:
        return agent not in self.agents or self.terminations[agent] or self.truncations[agent]

    def _observe(self, table: Table, agent: str, has_ended: bool) -> Observation:
        observation, mask = table._observe(self._seats[agent])
        if has_ended:
            mask[:] = 0  # after a forfeit or a time limit the table itself is not finished
        if self._events:
            events = table._history.events(self._seats[agent], self._events)
            return {"observation": observation, "action_mask": mask, "events": events}
        return {"observation": observation, "action_mask": mask}

    def step(self, action: SupportsIndex | str | None) -> None:
        """Make a move for the selected agent.

        Args:
            action: An action's id or name. Once the episode is over, each agent steps with `None`.

        Raises:
            IllegalAction: If the action is illegal and `illegal="raise"`. In either mode, also for
                `None` during the episode, and for anything else after it.
            TypeError: If the action is neither an integer nor a name.
            RuntimeError: If no episode is in play.
        """
        table = self._table
        if table is None or not self.agents:
            raise needs_reset()
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._retire(agent, action)
            return
        if action is None:
            raise IllegalAction(f"{agent} is to act: None is for agents whose episode is over")
        moves = table._history.moves
        made, round_number, owed = len(moves), table._round, self._cumulative_rewards
        try:
            table.play(action)
            self._follow(table, agent, round_number, owed)
        except IllegalAction as error:
            if not self._forfeits.apply:
                raise
            self._forfeit(agent, error)
            return
        except BaseException:
            if len(moves) > made:  # Ctrl-C came between the move and its bookkeeping
                self._follow(table, agent, round_number, owed)
            raise
        if self.render_mode == "human":
            self.render()

    def _seat_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self.game.num_actions,), np.int8)
        events = events_space(self.game, self._events)
        return spaces.Dict({"observation": box_of(self.game.layout), "action_mask": mask, **events})

    def _viewer(self) -> int:
        return self._seats[self.agent_selection]

    def _turns(self, max_iter: int) -> Iterator[str]:
        """As PettingZoo's own iterator, but a generator is quicker."""
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def _follow(self, table: Table, mover: str, round_number: int, owed: dict[str, float]) -> None:
        """Catch up with the table after a move. Doing so twice does no harm."""
        owed[mover] = 0.0
        self.agent_selection = self.possible_agents[table._player]
        if table._round != round_number:
            self._pay(table._paid, owed, table.done)
        elif self._has_paid:
            self.rewards, self._has_paid = dict.fromkeys(self.agents, 0.0), False

    def _pay(self, rewards: list[float], owed: dict[str, float], ends_episode: bool) -> None:
        self.rewards, self._has_paid = dict(zip(self.agents, rewards, strict=True)), True
        self._cumulative_rewards = {agent: owed[agent] + self.rewards[agent] for agent in owed}
        if ends_episode:
            self.terminations = dict.fromkeys(self.agents, True)
            self.agent_selection = self.agents[0]

    def _retire(self, agent: str, action: object) -> None:
        if action is not None:
            raise IllegalAction(f"the game is over, so {agent} must step None, not {action!r}")
        del self.terminations[agent], self.truncations[agent], self.infos[agent]
        del self._cumulative_rewards[agent]
        self.agents.remove(agent)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        for other in self.agents:  # a wrapper may have ended one seat, and none can play on alone
            self.truncations[other] |= not self.terminations[other]
        if self.agents:
            self.agent_selection = self.agents[0]

    def _forfeit(self, offender: str, error: IllegalAction) -> None:
        self._forfeits.warn(error)
        self._cumulative_rewards[offender] = 0.0
        rewards = forfeit_rewards(self.game, self._seats[offender])
        self._pay(rewards, self._cumulative_rewards, True)
        self.infos[offender] = {"forfeit": True}


class TextEnv(CardEnv):
    """With each agent's prompt as `"text"`, and answers as `Table.read_moves` reads them."""

    def step(self, action: SupportsIndex | str | None) -> None:
        agent = self.agent_selection if self._table and self.agents else ""
        if agent and isinstance(action, str) and not self._has_ended(agent):
            try:
                action = as_move(self.game, self.table.read_moves(action))
            except IllegalAction as error:
                if not self._forfeits.apply:
                    raise
                return self._forfeit(agent, error)
        super().step(action)

    def _observe(self, table: Table, agent: str, has_ended: bool) -> Observation:
        is_cut_off = has_ended and not table.done  # by a forfeit or a time limit
        text = "The game was broken off." if is_cut_off else table.prompt(self._seats[agent])
        return super()._observe(table, agent, has_ended) | {"text": text}

    def _seat_space(self) -> spaces.Dict:
        return spaces.Dict({**super()._seat_space(), "text": PromptSpace()})


def env(
    name: str,
    /,
    *,
    render_mode: str | None = None,
    illegal: OnIllegal = "raise",
    events: int = 0,
    text: bool = False,
    **options: Any,
) -> CardEnv:
    """Make a game into a PettingZoo AEC environment, in which the agents act in turn.

    Args:
        name: The game's name or id.
        render_mode: `"ansi"`, `"rgb_array"`, `"human"` or `None`.
        illegal: What an illegal action does. `"raise"` raises `IllegalAction`. `"forfeit"` ends
            the episode: the offender gets `num_rounds * reward_range[0]`, the others share the
            opposite, and the offender's `info["forfeit"]` is true. Only the first one warns.
        events: How many of the agent's latest events to add to each observation, as `"events"`.
        text: Whether to add the agent's `Table.prompt` to each observation, as `"text"`. `step`
            then takes a language model's answer, as `Table.read_moves` does.
        **options: The game's options, as for `load`.

    Returns:
        The environment, which needs no wrapper. Call its `reset` first.

    Raises:
        ValueError: If the game is unknown, or a value is not among those accepted.
        TypeError: If an option is unknown, or has the wrong type.
    """
    kind = TextEnv if flag("text", text) else CardEnv
    return kind(load(name, **options), render_mode, illegal, events)
