"""The arena: every deal is replayed with the agent in each seat, which cancels much of the luck."""

from collections.abc import Sequence

import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

import cardenvs
from cardagents.agent import AgentLike
from cardagents.catalog import make
from cardagents.lineup import Lineup
from cardagents.opponents import as_list, seating
from cardagents.result import ArenaResult
from cardenvs import Batch, Game
from cardenvs.core.chance import checked_seed
from cardenvs.core.checks import whole_number
from cardenvs.core.memory import check_fits
from cardenvs.core.struct import Floats, Ints

MAX_DEALS = 100_000_000


def arena(
    game: Game,
    agent: AgentLike,
    opponents: AgentLike | Sequence[AgentLike],
    deals: int = 10_000,
    seed: int | None = 0,
    *,
    batch_size: int = 4096,
    progress: bool = False,
) -> ArenaResult:
    """Play `agent` alone against a field, on the first episodes of `game.batch(deals, seed)`.

    `opponents` is one agent or a list: either one for each seat, of which `agent` displaces one
    at a time, or one fewer, seated clockwise from `agent`. `batch_size` is how many tables are
    in play at once; it does not change what built-in agents earn.
    """
    deals = whole_number("deals", deals, 1, MAX_DEALS)
    batch_size = whole_number("batch_size", batch_size, 1)
    seed = checked_seed(seed)
    field = as_list(opponents)
    # The field has a seed of its own, or an agent with chance would mirror its own kind exactly.
    agents = [make(agent, game, 2 * seed), *(make(other, game, 2 * seed + 1) for other in field)]
    lineup, seats = Lineup(game, agents), seating(game.num_players, len(field))

    check_fits(f"the rewards of {deals:,} deals", 8 * deals * (game.num_players + 2))
    rewards = np.empty((deals, game.num_players))
    at_once = max(batch_size // game.num_players, 1)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    shown = progress and console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=not shown) as bar:
        task = bar.add_task("Deals", total=deals)
        for start in range(0, deals, at_once):
            count = min(at_once, deals - start)
            batch = Batch(game, count, seed, first_table=start)
            returns = _replay_in_every_seat(batch, lineup, seats)
            rewards[start : start + count] = returns / game.num_rounds
            bar.advance(task, count)

    return ArenaResult(
        game=game.id,
        rules=game.rules.to_dict(),
        agent=agents[0].name,
        opponents=tuple(other.name for other in agents[1:]),
        seed=seed,
        version=cardenvs.__version__,
        rewards=rewards,
    )


def _replay_in_every_seat(dealt: Batch, lineup: Lineup, seats: Ints) -> Floats:
    """The first agent's returns, as (deals, seats)."""
    players = dealt.game.num_players
    batch = dealt.take(np.arange(len(dealt)).repeat(players))
    lineup.play(batch, np.tile(seats + 1, (len(dealt), 1)))
    return batch._returns().reshape(-1, players, players).diagonal(axis1=1, axis2=2)
