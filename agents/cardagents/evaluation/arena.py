"""The arena and the league, whose replays of each deal cancel much of the luck."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import TypeAlias

from cardagents.agent.base import Agent
from cardagents.agent.catalog import make
from cardagents.agent.protocols import AgentLike
from cardagents.evaluation.arena_result import ArenaResult
from cardagents.evaluation.league_result import LeagueResult
from cardagents.evaluation.luck import FEWEST_DEALS, Control
from cardagents.evaluation.match import Match, OnIllegal, Pick
from cardagents.evaluation.over_threads import outcomes_in_threads
from cardagents.evaluation.tally import Tally
from cardagents.progress import progress_bar
from cardagents.rollouts.claims import end_of_claims
from cardagents.rollouts.opponents import as_list
from cardagents.searching.parts import Value
from cardenvs import Game
from cardenvs.engine.chance import checked_seed
from cardenvs.engine.events import USUAL_WINDOW, checked_window
from cardenvs.play.game import StartsLike
from cardenvs.support.checks import flag, plain_text, whole_number
from cardenvs.support.files import PathLike
from cardenvs.support.memory import check_fits
from cardenvs.support.threads import MAX_THREADS, usable_cores

MAX_DEALS = 100_000_000
MAX_KEPT = 10_000
USUAL_DEALS = 10_000
MOST_OUTCOMES_UNASKED = 4_000_000  # rounds, at about 50 bytes each

Entrants: TypeAlias = Sequence[AgentLike] | Mapping[str, AgentLike]


def arena(
    game: Game,
    agent: AgentLike,
    opponents: AgentLike | Sequence[AgentLike],
    deals: int | None = None,
    seed: int | None = 0,
    *,
    batch_size: int = 4096,
    progress: bool = False,
    threads: int = 1,
    ray: str | None = None,
    keep: int = 0,
    pick: Pick = "worst",
    starts: StartsLike | None = None,
    illegal: OnIllegal = "raise",
    skip_forced: bool = False,
    events: int = USUAL_WINDOW,
    outcomes: bool | None = None,
    reduce_variance: bool | PathLike | Value = False,
    peek: bool = False,
    partner: AgentLike | None = None,
) -> ArenaResult:
    """Measure what one agent earns alone against a field of others.

    Each deal is played once with the agent in every seat, which cancels much of the luck. In a
    game with `teams`, it takes all seats of each team in turn, unless there is a `partner`. The
    deals are the first episodes of `game.batch(deals, seed)`.

    Args:
        game: The game, from `cardenvs.load`.
        agent: The agent to measure, as `make` takes it.
        opponents: One agent for all other seats, or a list: either one for each seat, of which
            `agent` displaces one at a time, or one fewer, seated clockwise from `agent`. With
            `teams`, its team displaces others too, and a list may name just the other teams' seats.
        deals: How many deals to play, up to 100 million. A deal is the cards of a whole episode.
            By default there are 10,000, or one for each of the `starts`.
        seed: Fixes the deals, and the chance of agents that are given by name. `None` draws one.
        batch_size: How many tables are in play at once. It does not change what built-in agents
            earn.
        progress: Whether to show a bar on standard error, if that is a terminal.
        threads: The most cores to use. It changes no result. An agent of your own is called from
            your thread alone, unless its `Needs` allow others.
        ray: The address of a Ray cluster to share the deals out over, in place of threads. It
            does not change what built-in agents earn.
        keep: How many of the games to keep as tables, up to 10,000.
        pick: Which ones: the agent's `"worst"` or `"best"`, or the `"first"`.
        starts: Tables or deck orders at which the deals begin, in turn. Only the rounds that end
            after a start count.
        illegal: With `"forfeit"`, an answer that is no legal action ends that game and is counted.
            The offender gets `game.reward_range[0]` per round, and the others share the opposite.
        skip_forced: Whether to play a move that is the only legal one without asking an agent.
        events: How many `turn.events` holds for an agent with `act_batch`. With 0 no history is
            kept for it, which is faster.
        outcomes: Whether to keep what came of each round. By default they are kept for up to
            4 million rounds.
        reduce_variance: Whether to take an estimate of each deal's luck off its result, which
            narrows the interval without bias. `True` uses `pretrained-v2`. It may also be the path
            of a network with a value head, or an object with `value(turn)`. It needs 20 deals.
        peek: Whether `turn.state` has the true cards, for all agents, as the result then says. By
            default it has those of a world that is drawn for the seat.
        partner: In a game with sides, the agent that plays the measured one's partner. The field
            plays that seat until the rules fix the sides, and in a round without a partner.

    Returns:
        The agent's mean reward per round with its 95% interval, and the single rewards and
        outcomes.

    Raises:
        ValueError: If an agent is unknown, the opponents do not fit the seats, a value is not
            among those accepted, a start is finished or of another game, or `threads` comes
            with `ray`, or `peek` with `reduce_variance`, or the game has no `partner`.
        TypeError: If `game` is no `Game`, or an agent or a number has the wrong type.
        IllegalAction: If an agent chooses an illegal action, and `illegal` is `"raise"`.
        MemoryError: If the rewards would not fit.
    """
    seed = checked_seed(seed)
    agents = [_alone(agent, game, seed), *(_in_field(a, game, seed) for a in as_list(opponents))]
    agents += [] if partner is None else [_in_field(partner, game, seed)]
    keep = whole_number("keep", keep, 0, MAX_KEPT)
    match = Match(game, agents, seed, keep, pick, has_partner=partner is not None)
    terms = starts, illegal, skip_forced, events, outcomes, reduce_variance, peek
    return _play(*_on_terms([match], deals, *terms), batch_size, progress, threads, ray)[0]


def league(
    game: Game,
    agents: Entrants,
    deals: int | None = None,
    seed: int | None = 0,
    *,
    batch_size: int = 4096,
    progress: bool = False,
    threads: int = 1,
    ray: str | None = None,
    starts: StartsLike | None = None,
    illegal: OnIllegal = "raise",
    skip_forced: bool = False,
    events: int = USUAL_WINDOW,
    outcomes: bool | None = None,
    reduce_variance: bool | PathLike | Value = False,
    peek: bool = False,
) -> LeagueResult:
    """Run the `arena` of each agent against a field of each other one, all on the same deals.

    Args:
        game: The game, from `cardenvs.load`.
        agents: Two or more agents with different names, each as `make` takes it. A dict gives
            them the names that are its keys.
        deals: How many deals each pairing plays, as in `arena`.
        seed: Fixes the deals, and the chance of agents that are given by name. `None` draws one.
        batch_size: How many tables are in play at once.
        progress: Whether to show a bar on standard error, if that is a terminal.
        threads: The most cores to use, as in `arena`.
        ray: The address of a Ray cluster to share the deals out over, in place of threads.
        starts: Tables or deck orders at which the deals begin, as in `arena`.
        illegal: `"raise"` or `"forfeit"`, as in `arena`.
        skip_forced: Whether to spare the agents a move that is the only legal one.
        events: How many `turn.events` holds, as in `arena`.
        outcomes: Whether to keep what came of each round, as in `arena`.
        reduce_variance: Whether to take the luck off each result, as in `arena`.
        peek: Whether `turn.state` has the true cards, as in `arena`.

    Returns:
        A result for each ordered pair. With more than two seats, one agent among another's kind
        is not the opposite of the reverse pairing.

    Raises:
        ValueError: If there are fewer than two agents, two share a name, or as in `arena`.
        TypeError: As in `arena`.
        IllegalAction: If an agent chooses an illegal action, and `illegal` is `"raise"`.
        MemoryError: If the rewards would not fit.
    """
    seed, names = checked_seed(seed), tuple[str, ...]()
    if isinstance(agents, Mapping):
        names, agents = tuple(map(_checked_name, agents)), list(agents.values())
    agents = as_list(agents)
    alone = [_alone(agent, game, seed) for agent in agents]
    names = names or tuple(agent.name for agent in alone)
    if len(names) < 2:
        raise ValueError(f"a league needs at least two agents, not {len(names)}")
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(
            f"a league's agents need different names, but two are called {twice!r}: "
            "a dict can name them"
        )
    fields = [_in_field(agent, game, seed) for agent in agents]
    matches = [
        Match(game, [alone[a], fields[b]], seed, aliases=(names[a], names[b]))
        for a, b in permutations(range(len(agents)), 2)
    ]
    terms = starts, illegal, skip_forced, events, outcomes, reduce_variance, peek
    results = _play(*_on_terms(matches, deals, *terms), batch_size, progress, threads, ray)
    return LeagueResult(names, tuple(results))


def _checked_name(name: object) -> str:
    if not (text := plain_text("an agent's name", name, 200)).strip():
        raise ValueError(f"an agent's name must not be blank, as {name!r} is")
    return text


def _alone(agent: AgentLike, game: Game, seed: int) -> Agent:
    return make(agent, game, 2 * seed)


def _in_field(agent: AgentLike, game: Game, seed: int) -> Agent:
    """With a seed of its own, or an agent with chance would mirror its own kind exactly."""
    return make(agent, game, 2 * seed + 1)


def _on_terms(
    matches: list[Match],
    deals: int | None,
    starts: StartsLike | None,
    illegal: OnIllegal,
    skip_forced: bool,
    events: int,
    outcomes: bool | None,
    reduce_variance: bool | PathLike | Value,
    peek: bool,
) -> tuple[list[Match], int]:
    """The matches with what holds for all of them, and the number of deals."""
    game, checked = matches[0].game, matches[0].game.checked_starts(starts)
    usual = len(checked) if checked else USUAL_DEALS
    deals = whole_number("deals", usual if deals is None else deals, 1, MAX_DEALS)
    if checked and deals < usual:
        warnings.warn(f"{deals:,} deals play only so many of the {usual:,} starts", stacklevel=3)
    games = len(matches) * deals * game.num_players
    rounds = games * game.num_rounds
    keeps = rounds <= MOST_OUTCOMES_UNASKED if outcomes is None else flag("outcomes", outcomes)
    size = 9 * games + 16 * deals + keeps * rounds * (4 * len(game.outcome_fields) + 12)
    check_fits(f"the rewards {'and outcomes ' * keeps}of {deals:,} deals", size)
    if (control := Control.of(game, reduce_variance, matches[0].seed)) and deals < FEWEST_DEALS:
        raise ValueError(f"reduce_variance needs at least {FEWEST_DEALS} deals, not {deals}")
    if (peek := flag("peek", peek)) and control:
        raise ValueError(
            "peek and reduce_variance exclude each other: cards that an agent foresees are no luck"
        )
    on_terms = partial(
        replace,
        starts=checked,
        illegal=illegal,
        skip_forced=flag("skip_forced", skip_forced),
        events=checked_window(events),
        keeps_outcomes=keeps,
        peek=peek,
        control=control,
    )
    return [on_terms(match) for match in matches], deals


def _play(
    matches: list[Match], deals: int, batch_size: int, progress: bool, threads: int, ray: str | None
) -> list[ArenaResult]:
    batch_size = whole_number("batch_size", batch_size, 1)
    # So that an agent's rows stay below `batch_size`, though an environment has the first ones.
    taken = end_of_claims(agent for match in matches for agent in match.agents)
    room = batch_size - taken if 2 * taken <= batch_size else batch_size
    at_once = max(room // matches[0].game.num_players, 1)
    threads = whole_number("threads", threads, 1, MAX_THREADS)
    if threads > 1 and ray is not None:
        raise ValueError("threads and ray exclude each other: Ray already uses its workers' cores")
    if ray is None:
        outcomes = outcomes_in_threads(matches, deals, at_once, min(threads, usable_cores()))
    else:
        from cardagents.evaluation.over_ray import outcomes_over_ray

        outcomes = outcomes_over_ray(matches, deals, at_once, ray)
    tallies, done = [Tally(match, deals) for match in matches], 0
    with progress_bar("Deals", len(matches) * deals, progress) as bar, closing(outcomes):
        for number, shard, outcome in outcomes:
            tallies[number].add(shard, outcome)
            bar.show(done := done + len(shard))
    return [tally.result() for tally in tallies]
