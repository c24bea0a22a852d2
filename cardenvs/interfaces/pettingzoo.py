"""Any game as a PettingZoo AEC environment."""

from collections.abc import Iterator
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cardenvs.core.struct import Bytes
from cardenvs.errors import IllegalAction
from cardenvs.game import Game, load
from cardenvs.interfaces.common import box_of, needs_reset
from cardenvs.interfaces.forfeits import Forfeits, OnIllegal
from cardenvs.interfaces.rendering import Screen, checked_render_mode, render_metadata
from cardenvs.table import Table

Observation: TypeAlias = dict[str, Bytes]


class CardEnv(AECEnv[str, Observation, SupportsIndex | str | None]):
    """Seat n is the agent `player_n`. Made by `cardenvs.env`.

    It checks the order of calls itself, as PettingZoo's wrappers would triple a step's time.
    """

    def __init__(
        self, game: Game, render_mode: str | None = None, illegal: OnIllegal = "raise"
    ) -> None:
        self.game = game
        self.render_mode, self._screen = checked_render_mode(render_mode), Screen()
        self.metadata = {
            "name": game.id.replace("-", "_"),
            **render_metadata(),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.num_players)]
        self.agents = []
        self.observation_spaces = {agent: _seat_space(game) for agent in self.possible_agents}
        self.action_spaces = {
            agent: spaces.Discrete(game.num_actions) for agent in self.possible_agents
        }
        self.state_space = box_of(game.state_layout)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._forfeits = Forfeits(game, illegal)
        self._table: Table | None = None

    @property
    def table(self) -> Table:
        """The episode in play. Play on a `copy()` of it, or the environment falls behind."""
        if self._table is None:
            raise needs_reset()
        return self._table

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start episode 0 of `seed`, or without one the next episode. `options` is unused."""
        if seed is None and self._table is not None:
            self._table = self._table._next_episode()
        else:
            self._table = self.game.table(seed)
        self.agents = agents = self.possible_agents.copy()
        self.agent_selection = agents[self._table.player]
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        # The key is there from the start, because TorchRL fixes the info keys at reset.
        self.infos = {agent: {"forfeit": False} if self._forfeits.apply else {} for agent in agents}
        self._is_over = self._has_paid = False
        if self.render_mode == "human":
            self.render()

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if self._table is None:
            raise needs_reset()
        return self._turns(max_iter)

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        table = self._table
        if table is None or not self.agents:
            raise needs_reset()
        agent = self.agent_selection
        observation = self._observe(table, self._seats[agent]) if observe else None
        return observation, self._cumulative_rewards[agent], self._is_over, False, self.infos[agent]

    def observe(self, agent: str) -> Observation:
        if agent not in self._seats:
            raise ValueError(f"unknown agent {agent!r}; the agents are {', '.join(self._seats)}")
        return self._observe(self.table, self._seats[agent])

    def _observe(self, table: Table, seat: int) -> Observation:
        observation, mask = table._observe(seat)
        if self._is_over:
            mask[:] = 0  # after a forfeit the table itself is not finished
        return {"observation": observation, "action_mask": mask}

    def step(self, action: SupportsIndex | str | None) -> None:
        """Play an action id or name; `None` for an agent whose episode is over."""
        table = self._table
        if table is None or not self.agents:
            raise needs_reset()
        agent = self.agent_selection
        if self._is_over:
            self._retire(agent, action)
            return
        if action is None:
            raise IllegalAction(f"{agent} is to act: None is for agents whose episode is over")
        rounds_before = table._round
        try:
            table.play(action)
        except IllegalAction as error:
            if not self._forfeits.apply:
                raise
            self._forfeit(agent, error)
            return
        self._cumulative_rewards[agent] = 0.0
        if table._round != rounds_before:
            self._pay(table._paid, table.done)
        elif self._has_paid:
            self.rewards, self._has_paid = dict.fromkeys(self.agents, 0.0), False
        if not self._is_over:
            self.agent_selection = self.possible_agents[table._player]
        if self.render_mode == "human":
            self.render()

    def state(self) -> Bytes:
        return self.table.state()

    def render(self) -> Any:
        """The selected agent's view: as text, as an RGB array, or in a window."""
        table, fps = self.table, self.metadata["render_fps"]
        return self._screen.show(table, self._seats[self.agent_selection], self.render_mode, fps)

    def close(self) -> None:
        self._screen.close()

    def _turns(self, max_iter: int) -> Iterator[str]:
        """As PettingZoo's own iterator, but a generator is quicker."""
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def _pay(self, rewards: list[float], ends_episode: bool) -> None:
        self.rewards, self._has_paid = dict(zip(self.agents, rewards, strict=True)), True
        for agent, reward in self.rewards.items():
            self._cumulative_rewards[agent] += reward
        if ends_episode:
            self.terminations, self._is_over = dict.fromkeys(self.agents, True), True
            self.agent_selection = self.agents[0]

    def _retire(self, agent: str, action: object) -> None:
        if action is not None:
            raise IllegalAction(f"the game is over, so {agent} must step None, not {action!r}")
        del self.terminations[agent], self.truncations[agent], self.infos[agent]
        del self._cumulative_rewards[agent]
        self.agents.remove(agent)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self.agents:
            self.agent_selection = self.agents[0]

    def _forfeit(self, offender: str, error: IllegalAction) -> None:
        self._forfeits.warn(error)
        penalty = self._forfeits.penalty
        share = -penalty / (self.game.num_players - 1)
        self._cumulative_rewards[offender] = 0.0
        self._pay([penalty if agent == offender else share for agent in self.agents], True)
        self.infos[offender] = {"forfeit": True}


def env(
    name: str, /, *, render_mode: str | None = None, illegal: OnIllegal = "raise", **options: Any
) -> CardEnv:
    """A game as a PettingZoo AEC environment.

    With `illegal="forfeit"` an illegal action ends the episode, in place of raising.
    """
    return CardEnv(load(name, **options), render_mode, illegal)


def _seat_space(game: Game) -> spaces.Space[Any]:
    mask = spaces.Box(0, 1, (game.num_actions,), np.int8)
    return spaces.Dict({"observation": box_of(game.layout), "action_mask": mask})
