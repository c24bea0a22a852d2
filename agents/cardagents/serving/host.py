"""One table while the server runs: it takes people's messages, and lets the agents move."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from cardagents.serving.folder import Folder
from cardagents.serving.sitting import Entry, Sitting, checked_name
from cardagents.serving.thinking import Thinker
from cardagents.serving.view import View
from cardenvs.engine.whole_plays import legal_moves, name_of
from cardenvs.render import narration

LOG = logging.getLogger("cardagents.serving")

_AFTER_AN_EVENT = 1.75  # times the pace, so that one can see who took a trick
_FIRST_RETRY, _LONGEST_RETRY = 2, 60  # seconds
_NOT_SAVED = "The server could not save that, so it does not count. Please try again."


@dataclass(frozen=True)
class House:
    """What all tables of a server share."""

    folder: Folder
    thinkers: Mapping[str, Thinker]  # by the names among the members
    adviser: Thinker | None
    pace: float


class Tab:
    """A page that is open. It is always sent the latest view, so a slow one holds nobody up."""

    def __init__(self, member: int) -> None:
        self.member, self.notice = member, ""
        self.has_news = asyncio.Event()
        self.has_news.set()

    def tell(self, notice: str = "") -> None:
        self.notice = notice or self.notice
        self.has_news.set()


class Host:
    def __init__(self, house: House, sitting: Sitting) -> None:
        self.sitting, self._house = sitting, house
        self.views = {m: View(sitting, m, bool(house.adviser)) for m in sitting.people}
        self.tabs: dict[int, list[Tab]] = defaultdict(list)
        self._changing, self._hinting = asyncio.Lock(), asyncio.Lock()
        self._agents: asyncio.Task[None] | None = None
        # The clock of the person to act runs only while their page is open.
        self._shown_since: float | None = None
        self._shown_before = 0.0

    @contextmanager
    def opened(self, member: int) -> Iterator[Tab]:
        self.tabs[member].append(tab := Tab(member))
        self._go_on()
        try:
            yield tab
        finally:
            self.tabs[member].remove(tab)
            if member == self.sitting.to_act and not self.tabs[member]:
                self._shown_before, self._shown_since = self._seconds_shown(), None

    def _seconds_shown(self) -> float:
        since = self._shown_since
        return self._shown_before + (0 if since is None else time.monotonic() - since)

    async def receive(self, tab: Tab, message: object) -> None:
        """A message for an earlier step changes nothing, as after a double tap."""
        try:
            match message:
                case {"name": name}:
                    await self._rename(tab.member, checked_name(name))
                case {"move": str(move), "step": int(step)}:
                    await self._move(tab.member, move, step)
                case {"hint": True, "step": int(step)} if self._house.adviser:
                    await self._hint(tab.member, self._house.adviser, step)
                case {"ready": True, "step": int(step)}:
                    await self._enter({"ready": tab.member}, step)
                case _:
                    raise ValueError("The server does not understand that message.")
        except ValueError as error:
            tab.tell(str(error))
        except OSError as error:
            LOG.error("Table %d: %s", self.sitting.number, error)
            tab.tell(_NOT_SAVED)
        tab.tell()

    async def _rename(self, member: int, name: str) -> None:
        if any(name == taken and other != member for other, taken in self.sitting.names.items()):
            raise ValueError("Somebody at this table has that name.")
        await self._enter({"name": name, "member": member})

    def _is_turn_of(self, member: int, step: int) -> bool:
        return (self.sitting.to_act, self.sitting.step) == (member, step)

    async def _move(self, member: int, move: str, step: int) -> None:
        if not self._is_turn_of(member, step):
            return
        table, seconds = self.sitting.table, round(self._seconds_shown(), 3)
        allowed = (name_of(table.game, each) for each in legal_moves(table.game, table.records))
        if move not in allowed:
            raise ValueError("That move is not allowed here.")
        await self._enter({"move": move, "seat": table.player, "seconds": seconds}, step)

    async def _hint(self, member: int, adviser: Thinker, step: int) -> None:
        async with self._hinting:
            if self._is_turn_of(member, step) and not self.sitting.hint:
                table, seat = self.sitting.table, self.sitting.table.player
                move = await adviser.move(table, self.sitting.number)
                await self._enter({"hint": move, "seat": seat}, step)

    async def _enter(self, entry: Entry, step: int | None = None) -> None:
        # A page that goes away meanwhile must not part the log from the table.
        await asyncio.shield(self._save_and_apply(entry, step))

    async def _save_and_apply(self, entry: Entry, step: int | None) -> None:
        sitting, folder = self.sitting, self._house.folder
        async with self._changing:
            is_repeated = "ready" in entry and entry["ready"] not in sitting.waiting
            if is_repeated or step not in (None, sitting.step):
                return
            await asyncio.to_thread(folder.append, sitting, entry)
            sitting.apply(entry)
            if sitting.step != step and step is not None:
                self._shown_before, self._shown_since = 0, None
            if "move" in entry and sitting.table.done:
                try:
                    await asyncio.to_thread(folder.save_games, sitting)
                except (OSError, ValueError) as error:  # the log has it, for the next try
                    LOG.error("Table %d: %s", sitting.number, error)
            # The others do not learn of a hint, not even by a message without news.
            for member in [sitting.to_act] if "hint" in entry else sitting.people:
                for tab in self.tabs.get(member, ()):  # type: ignore[arg-type]
                    tab.tell()
            self._go_on()

    def _go_on(self) -> None:
        if self._shown_since is None and self.tabs.get(self.sitting.to_act):  # type: ignore[arg-type]
            self._shown_since = time.monotonic()
        if self._moves_by_itself() and (self._agents is None or self._agents.done()):
            self._agents = asyncio.create_task(self._let_agents_move())

    def _moves_by_itself(self) -> bool:
        """Only while somebody watches. Among people, a quick pass would show that it was forced."""
        sitting = self.sitting
        if sitting.to_act is None or not any(self.tabs.values()):
            return False
        if sitting.to_act not in sitting.people:
            return True
        legal = [sitting.game.action_names[action] for action in sitting.table.legal_actions()]
        return len(sitting.people) == 1 and legal == ["pass"]

    async def _let_agents_move(self) -> None:
        sitting, retry = self.sitting, 0
        while self._moves_by_itself():
            table, step, start = sitting.table, sitting.step, time.monotonic()
            member, seat, due = sitting.to_act, table.player, start + self._pause()
            try:
                if member in sitting.people:
                    move = "pass"
                else:
                    thinker = self._house.thinkers[sitting.members[member]]  # type: ignore[index]
                    move = await thinker.move(table, sitting.number)
                await asyncio.sleep(due - time.monotonic())
                await self._enter({"move": move, "seat": seat}, step)
                retry = 0
            except Exception:
                if not retry:
                    LOG.exception("Table %d cannot go on, and will try again", sitting.number)
                for tab in (tab for tabs in self.tabs.values() for tab in tabs):
                    tab.tell("The table cannot go on just now. The server will try again.")
                await asyncio.sleep(retry := min(2 * retry or _FIRST_RETRY, _LONGEST_RETRY))

    def _pause(self) -> float:
        """It depends only on what all have seen."""
        table = self.sitting.table
        scene = table.last_scene()
        if scene.moves and table.game.spec.display.is_quiet(scene):
            return 0
        has_event = len(narration.last_move(table.game, scene)) > 1
        return self._house.pace * (_AFTER_AN_EVENT if has_event else 1)
