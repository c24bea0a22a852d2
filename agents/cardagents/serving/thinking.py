"""The agents' choices. They come at a time that tells nothing of how hard they were."""

import asyncio
import heapq
import math
import time
from collections import deque
from concurrent.futures import Future, wait
from multiprocessing.pool import ThreadPool
from threading import Semaphore

from cardagents.agent.base import Agent, act_fairly
from cardagents.agent.needs import needs_of
from cardenvs import Game, Table
from cardenvs.engine.whole_plays import is_mid_play, name_of
from cardenvs.support.threads import usable_cores

_MOST_AT_ONCE = 256  # each has a thread, so that a long thought holds up no other table
_REMEMBERED = 500  # thoughts
_MOST_STALLS, _THOUGHTS_A_STALL = 2, 10  # the very longest, which would slow all later moves
_LEAST_ALLOWANCE, _LONGEST_QUEUE, _LONGEST_FAREWELL = 0.01, 0.7, 1  # seconds
_TRIAL_MOVES, _TRIAL_ROW = 150, 1_000_000  # a row that is no table's


class Thinker:
    """A forced move takes an agent no time, and a hard one long. So each waits for an allowance,
    which is more than recent thoughts have taken."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self._seconds = agent, deque[float](maxlen=_REMEMBERED)
        threads = 1 if needs_of(agent).one_thread else _MOST_AT_ONCE
        self._pool = ThreadPool(threads)  # unlike an executor, it does not hold up Ctrl-C
        self._thoughts: set[Future[tuple[int, float]]] = set()
        self._cores = Semaphore(usable_cores())

    def warm_up(self, game: Game) -> None:
        """Compile, and learn how long it takes. Others may cost money, and get one trial."""
        if not needs_of(self._agent).is_shareable:
            self._pool.apply(self._think, (game.table(0), _TRIAL_ROW))
            self._seconds.clear()
            return
        for _ in range(2):
            self._seconds.clear()
            table = game.table(0)
            while not table.rounds_over and len(self._seconds) < _TRIAL_MOVES:
                table.play(self._think(table, 0)[0])

    async def move(self, table: Table, row: int) -> str:
        """Its name. A play that takes several actions comes whole."""
        actions = [await self.choice(table, row)]
        if table.game.spec.notation.endings:
            (table := table.copy()).play(actions[0])
            while is_mid_play(table.game, table.records):
                actions.append(await self.choice(table, row))
                table.play(actions[-1])
        return name_of(table.game, actions)

    async def choice(self, table: Table, row: int) -> int:
        thought = Future[tuple[int, float]]()
        thought.set_running_or_notify_cancel()
        self._thoughts.add(thought)
        thought.add_done_callback(self._thoughts.discard)
        outcomes = thought.set_result, thought.set_exception
        self._pool.apply_async(self._think, (table.copy(), row), {}, *outcomes)
        action, due = await asyncio.wrap_future(thought)
        await asyncio.sleep(due - time.monotonic())
        return action

    def close(self) -> None:
        wait(self._thoughts.copy(), _LONGEST_FAREWELL)
        self._pool.terminate()

    def _think(self, table: Table, row: int) -> tuple[int, float]:
        """The action, and when it may be shown."""
        # Many threads at once would starve the server of the GIL. None waits long for another.
        has_a_core = self._cores.acquire(timeout=_LONGEST_QUEUE)
        start, recent = time.monotonic(), self._seconds.copy()
        stalls = min(len(recent) // _THOUGHTS_A_STALL, _MOST_STALLS)
        longest = min(heapq.nlargest(1 + stalls, recent), default=0)
        try:
            action = act_fairly(self._agent, table, row)
        finally:
            if has_a_core:
                self._cores.release()
        table.read_move(action)  # which refuses an illegal one
        self._seconds.append(taken := time.monotonic() - start)
        return action, start + _rounded_up(max(1.5 * longest, taken))


def _rounded_up(seconds: float) -> float:
    """To the next doubling, so that it seldom changes."""
    doublings = math.ceil(math.log2(max(seconds / _LEAST_ALLOWANCE, 1)))
    return _LEAST_ALLOWANCE * 2.0**doublings
