"""The arena and the league, whose replays of each deal cancel much of the luck."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import permutations

import numpy as np

import cardenvs
from cardagents.evaluation.arena_result import ArenaResult
from cardagents.evaluation.league_result import LeagueResult
from cardagents.evaluation.match import Candidate, Match, Outcome, Pick, shards
from cardagents.evaluation.over_threads import outcomes_in_threads
from cardagents.evaluation.progress import progress_bar
from cardagents.policies.agent import Agent, AgentLike
from cardagents.policies.catalog import make
from cardagents.rollouts.opponents import as_list
from cardenvs import Game
from cardenvs.engine.chance import checked_seed
from cardenvs.support.checks import whole_number
from cardenvs.support.memory import check_fits
from cardenvs.support.threads import MAX_THREADS, usable_cores

MAX_DEALS = 100_000_000
MAX_KEPT = 10_000


def arena(
    game: Game,
    agent: AgentLike,
    opponents: AgentLike | Sequence[AgentLike],
    deals: int = 10_000,
    seed: int | None = 0,
    *,
    batch_size: int = 4096,
    progress: bool = False,
    threads: int = 1,
    ray: str | None = None,
    keep: int = 0,
    pick: Pick = "worst",
) -> ArenaResult:
    """Measure what one agent earns alone against a field of others.

    Each deal is played once with the agent in every seat, which cancels much of the luck. The
    deals are the first episodes of `game.batch(deals, seed)`.

    Args:
        game: The game, from `cardenvs.load`.
        agent: The agent to measure, as `make` takes it.
        opponents: One agent for all other seats, or a list: either one for each seat, of which
            `agent` displaces one at a time, or one fewer, seated clockwise from `agent`.
        deals: How many deals to play, up to 100 million. A deal is the cards of a whole episode.
        seed: Fixes the deals, and the chance of agents that are given by name. `None` draws one.
        batch_size: How many tables are in play at once. It does not change what built-in agents
            earn.
        progress: Whether to show a bar on standard error, if that is a terminal.
        threads: The most cores for built-in agents to use. It changes no result, and an agent of
            your own is always called from your thread.
        ray: The address of a Ray cluster to share the deals out over, in place of threads. It
            does not change what built-in agents earn.
        keep: How many of the games to keep as tables, up to 10,000.
        pick: Which ones: the agent's `"worst"` or `"best"`, or the `"first"`.

    Returns:
        The agent's mean reward per round with its 95% interval, and the single rewards.

    Raises:
        ValueError: If an agent is unknown, the opponents do not fit the seats, a value is not
            among those accepted, or both `threads` and `ray` are given.
        TypeError: If `game` is no `Game`, or an agent or a number has the wrong type.
        IllegalAction: If an agent chooses an illegal action. The message names the agent.
        MemoryError: If the rewards would not fit.
    """
    seed = checked_seed(seed)
    agents = [_alone(agent, game, seed), *(_in_field(a, game, seed) for a in as_list(opponents))]
    match = Match(game, agents, seed, whole_number("keep", keep, 0, MAX_KEPT), pick)
    return _play([match], deals, batch_size, progress, threads, ray)[0]


def league(
    game: Game,
    agents: Sequence[AgentLike],
    deals: int = 10_000,
    seed: int | None = 0,
    *,
    batch_size: int = 4096,
    progress: bool = False,
    threads: int = 1,
    ray: str | None = None,
) -> LeagueResult:
    """Run the `arena` of each agent against a field of each other one, all on the same deals.

    Args:
        game: The game, from `cardenvs.load`.
        agents: Two or more agents with different names, each as `make` takes it.
        deals: How many deals each pairing plays.
        seed: Fixes the deals, and the chance of agents that are given by name. `None` draws one.
        batch_size: How many tables are in play at once.
        progress: Whether to show a bar on standard error, if that is a terminal.
        threads: The most cores for built-in agents to use. It changes no result.
        ray: The address of a Ray cluster to share the deals out over, in place of threads.

    Returns:
        A result for each ordered pair. With more than two seats, one agent among another's kind
        is not the opposite of the reverse pairing.

    Raises:
        ValueError: If there are fewer than two agents, two share a name, or as in `arena`.
        TypeError: As in `arena`.
        IllegalAction: If an agent chooses an illegal action. The message names the agent.
        MemoryError: If the rewards would not fit.
    """
    seed, agents = checked_seed(seed), as_list(agents)
    alone = [_alone(agent, game, seed) for agent in agents]
    names = tuple(agent.name for agent in alone)
    if len(names) < 2:
        raise ValueError(f"a league needs at least two agents, not {len(names)}")
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"a league's agents need different names, but two are called {twice!r}")
    fields = [_in_field(agent, game, seed) for agent in agents]
    pairs = permutations(range(len(agents)), 2)
    matches = [Match(game, [alone[one], fields[other]], seed) for one, other in pairs]
    return LeagueResult(names, tuple(_play(matches, deals, batch_size, progress, threads, ray)))


def _alone(agent: AgentLike, game: Game, seed: int) -> Agent:
    return make(agent, game, 2 * seed)


def _in_field(agent: AgentLike, game: Game, seed: int) -> Agent:
    """With a seed of its own, or an agent with chance would mirror its own kind exactly."""
    return make(agent, game, 2 * seed + 1)


def _play(
    matches: list[Match], deals: int, batch_size: int, progress: bool, threads: int, ray: str | None
) -> list[ArenaResult]:
    game, deals = matches[0].game, whole_number("deals", deals, 1, MAX_DEALS)
    at_once = max(whole_number("batch_size", batch_size, 1) // game.num_players, 1)
    threads = whole_number("threads", threads, 1, MAX_THREADS)
    if threads > 1 and ray is not None:
        raise ValueError("threads and ray exclude each other: Ray already uses its workers' cores")
    size = 8 * deals * (len(matches) * game.num_players + 2)
    check_fits(f"the rewards of {deals:,} deals", size)
    rewards, done = np.empty((len(matches), deals, game.num_players)), 0
    kept: list[list[Candidate]] = [[] for _ in matches]
    with (
        progress_bar("Deals", len(matches) * deals, progress) as bar,
        closing(_outcomes(matches, deals, at_once, threads, ray)) as outcomes,
    ):
        for number, shard, (earned, candidates) in outcomes:
            kept[number] = sorted(kept[number] + candidates)[: matches[number].keep]
            rewards[number, shard.start : shard.stop], done = earned, done + len(shard)
            bar.show(done)
    return [
        ArenaResult(
            game=game.id,
            rules=game.rules.to_dict(),
            agent=match.agents[0].name,
            opponents=tuple(other.name for other in match.agents[1:]),
            seed=match.seed,
            version=cardenvs.__version__,
            rewards=earned,
            tables={(each.deal, each.seat): match.table_of(each) for each in chosen},
        )
        for match, earned, chosen in zip(matches, rewards, kept, strict=True)
    ]


def _outcomes(
    matches: list[Match], deals: int, at_once: int, threads: int, ray: str | None
) -> Generator[tuple[int, range, Outcome], None, None]:
    if ray is not None:
        from cardagents.evaluation.over_ray import outcomes_over_ray

        yield from outcomes_over_ray(matches, deals, at_once, ray)
    elif (threads := min(threads, usable_cores())) > 1:
        yield from outcomes_in_threads(matches, deals, at_once, threads)
    else:
        for number, match in enumerate(matches):
            for shard in shards(deals, at_once):
                yield number, shard, match.play(shard)
