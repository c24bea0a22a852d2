"""Matches, shared out over this machine's cores. Built-in agents release the GIL as they think."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from cardagents.agent.base import Agent
from cardagents.agent.needs import needs_of
from cardagents.agent.stopping import stopping_together
from cardagents.evaluation.match import Match, Outcome, shards
from cardenvs import Turn
from cardenvs.play import access
from cardenvs.support.arrays import Ints
from cardenvs.support.threads import split

_SHARDS_A_THREAD = 2  # in the queue at a time
# Each move of a shard costs some Python, whatever its size. Only the search outweighs that.
_FEWEST_DEALS = 128


def outcomes_in_threads(
    matches: list[Match], deals: int, at_once: int, threads: int
) -> Iterator[tuple[int, range, Outcome]]:
    """Each shard's outcome as it comes in, with the number of its match."""
    # A user's agent may have a memory, so it gets the calls that one thread would make.
    for number, match in enumerate(matches):
        if not match.is_built_in:
            shared = replace(match, proxies=[_shared(agent, threads) for agent in match.agents])
            for shard in shards(deals, at_once):
                yield number, shard, shared.play(shard)

    built_in = {number: match for number, match in enumerate(matches) if match.is_built_in}
    for match in built_in.values():
        match.compile()  # here, where Ctrl-C can interrupt it
    waiting = _shrinking_shards(built_in, deals, at_once, threads)
    running: dict[Future[Outcome | None], tuple[int, range]] = {}
    with ThreadPoolExecutor(threads, "cardagents") as pool, stopping_together() as run:
        while True:
            for number, shard in islice(waiting, _SHARDS_A_THREAD * threads - len(running)):
                running[pool.submit(run, matches[number].play, shard)] = number, shard
            if not running:
                return
            # With a time limit, as on Windows Ctrl-C does not end a wait.
            for future in wait(running, 0.5, FIRST_COMPLETED).done:
                if (outcome := future.result()) is None:  # another shard has failed
                    raise next(filter(None, (each.exception() for each in running)))
                yield *running.pop(future), outcome


def _shrinking_shards(
    matches: dict[int, Match], deals: int, at_once: int, threads: int
) -> Iterator[tuple[int, range]]:
    """Smaller towards the end, so that all threads finish together."""
    left = deals * len(matches)
    fewest = min(_FEWEST_DEALS, -(-left // threads))
    for number, match in matches.items():
        searches = any(needs_of(agent).is_slow for agent in match.agents)
        start = 0
        while start < deals:
            wanted = max(left // (2 * threads), 1 if searches else fewest)
            size = min(wanted, at_once, deals - start)
            yield number, range(start, start + size)
            start, left = start + size, left - size


def _shared(agent: Agent, threads: int) -> Agent:
    if (needs := needs_of(agent)).is_shareable and (fewest := needs.fewest_for_a_thread):
        return _SharedAgent(agent, fewest, threads)
    return agent


class _SharedAgent(Agent):
    """A network or a search, with the tables of each turn split over threads."""

    def __init__(self, agent: Agent, fewest: int, threads: int) -> None:
        self._fewest = fewest
        self._agent, self._threads, self._is_compiled = agent, threads, False

    @property
    def name(self) -> str:
        return self._agent.name

    def act_batch(self, turn: Turn) -> Ints:
        def decide(begin: int, end: int) -> Ints:
            return self._agent.act_batch(access.part_of(turn, begin, end))

        smallest_part = self._fewest
        if len(turn) < 2 * smallest_part:
            return decide(0, len(turn))
        if not self._is_compiled:
            decide(0, 1)
            self._is_compiled = True
        with stopping_together() as run:
            parts = split(partial(run, decide), len(turn), self._threads, smallest_part)
        return np.concatenate(parts)
