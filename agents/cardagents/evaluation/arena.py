"""The arena and the league, whose replays of each deal cancel much of the luck."""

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
    """Play `agent` alone against a field, on the first episodes of `game.batch(deals, seed)`.

    `opponents` is one agent or a list: either one for each seat, of which `agent` displaces one
    at a time, or one fewer, seated clockwise from `agent`. `batch_size` is how many tables are
    in play at once, and `ray` the address of a Ray cluster to share the deals out over; neither
    changes what built-in agents earn. Those use up to `threads` cores, which changes no result;
    an agent of your own is always called from your thread. The result holds `keep` of the games as
    tables: the agent's `"worst"` or `"best"`, or the `"first"`.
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
    """The arena of each agent against a field of each other one, all on the same deals."""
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
