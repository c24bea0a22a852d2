"""The addresses that the server answers. Each holds a secret."""

import asyncio
import json
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from cardagents.serving import pages
from cardagents.serving.guards import Allowance, OwnPagesOnly
from cardagents.serving.host import LOG, Host, House, Tab
from cardagents.serving.sitting import HUMAN, YOU, Sitting, checked_name
from cardenvs.render.page import replay_page

MAX_BYTES = 1024  # of a message or a form
MAX_TABLES = 10_000
MAX_TABS = 8  # of one seat
# How many at once, and how many a second: of a seat's messages, of its pages, and of new tables.
MESSAGES, PAGES, VISITORS = (60, 20), (30, 2), (200, 2)
_TRY_LATER = 1013


class Seat(NamedTuple):
    host: Host
    member: int
    messages: Allowance
    pages: Allowance


class Routes:
    def __init__(self, house: House, seed: int | None) -> None:
        self._house, self._seed, self._folder = house, seed, house.folder
        self._seats: dict[bytes, Seat] = {}
        self._visitors, self._joining = Allowance(*VISITORS), asyncio.Lock()
        self._is_study, self._game = self._folder.setup.is_study, self._folder.setup.game
        self._study_name = self._folder.secret("the name of the study")
        self._page = pages.table_page(self._game, self._study_name if self._is_study else None)
        self.sittings = self._folder.sittings()
        if not (self.sittings or self._is_study):
            self.sittings.append(self._folder.new_sitting(0, seed, []))
        for sitting in self.sittings:
            self._folder.save_games(sitting)
            self._host(sitting)

    @property
    def study_path(self) -> str:
        return f"/study/{self._folder.secret('study')}"

    def path_of(self, sitting: Sitting, member: int) -> str:
        return f"/seat/{self._folder.secret('seat', sitting.number, member)}"

    def app(self, origins: Collection[str]) -> Any:
        routes = [
            Route("/", _front_door),
            Route("/seat/{secret}", self._table),
            WebSocketRoute("/seat/{secret}/socket", self._socket),
            Route("/seat/{secret}/replay/{game:int}/{round:int}", self._replay),
            Route("/study/{secret}", self._join, methods=["GET", "POST"]),
        ]
        return OwnPagesOnly(Starlette(routes=routes), origins)

    def _host(self, sitting: Sitting) -> None:
        host = Host(self._house, sitting)
        for member in sitting.people:
            seat = Seat(host, member, Allowance(*MESSAGES), Allowance(*PAGES))
            self._seats[_digest(self.path_of(sitting, member))] = seat

    def _seat(self, request: Request | WebSocket) -> Seat:
        if not (seat := self._seats.get(_digest(f"/seat/{request.path_params['secret']}"))):
            raise HTTPException(404, "This link leads to no seat. Was it copied whole?")
        if seat.pages.take():
            raise HTTPException(429, "That was too often. Please wait a moment.")
        return seat

    async def _table(self, request: Request) -> Response:
        self._seat(request)
        return pages.response(self._page)

    async def _replay(self, request: Request) -> Response:
        host, member, *_ = self._seat(request)
        sitting, game, number = host.sitting, *map(request.path_params.get, ("game", "round"))
        if not any(each[:2] == (game, number) for each in sitting.rounds):
            raise HTTPException(404, "No such round has ended at this table.")
        table, seating = sitting.games[game - 1].copy(), sitting.seating(game)
        table.names = [YOU if each == member else sitting.names[each] for each in seating]
        try:
            page = await asyncio.to_thread(
                replay_page, table, number, seat=seating.index(member), in_full=True
            )
        except ValueError as error:
            raise HTTPException(400, f"There is no replay, as {error}.") from None
        return pages.response(page)

    async def _join(self, request: Request) -> Response:
        if not self._is_study or _digest(request.url.path) != _digest(self.study_path):
            raise HTTPException(404, "This link leads to no study. Was it copied whole?")
        if request.method != "POST":
            return pages.response(pages.joining_page(self._game, self._study_name))
        try:
            name = checked_name(await _field(request, "name"))
        except ValueError as error:
            return pages.response(pages.joining_page(self._game, self._study_name, str(error)), 400)
        return RedirectResponse(await asyncio.shield(self._seat_visitor(name)), 303)

    async def _seat_visitor(self, name: str) -> str:
        async with self._joining:
            if len(self.sittings) >= MAX_TABLES or self._visitors.take():
                raise HTTPException(429, "There is no table free just now.")
            number = self.sittings[-1].number + 1 if self.sittings else 0
            member = self._folder.setup.members.index(HUMAN)
            named = [{"name": name, "member": member}]
            try:
                sitting = await asyncio.to_thread(
                    self._folder.new_sitting, number, self._seed, named
                )
            except OSError as error:
                LOG.error("A new table: %s", error)
                raise HTTPException(507, "The server could not save a new table.") from None
            self.sittings.append(sitting)
            self._host(sitting)
            return self.path_of(sitting, member)

    async def _socket(self, socket: WebSocket) -> None:
        try:
            seat = self._seat(socket)
        except HTTPException:
            await socket.close()
            return
        await socket.accept()
        if len(seat.host.tabs[seat.member]) >= MAX_TABS:
            await socket.close(_TRY_LATER, "This seat is open in too many tabs.")
            return
        with seat.host.opened(seat.member) as tab:
            sender = asyncio.create_task(_send(socket, seat.host, tab))
            try:
                while (received := await socket.receive())["type"] == "websocket.receive":
                    while wait := seat.messages.take():
                        await asyncio.sleep(wait)
                    await seat.host.receive(tab, _parsed(received.get("text")))
            finally:
                sender.cancel()


async def _send(socket: WebSocket, host: Host, tab: Tab) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # it has been closed meanwhile
        while await tab.has_news.wait():
            tab.has_news.clear()
            notice, tab.notice = tab.notice, ""
            await socket.send_text(host.views[tab.member].message())
            if notice:
                await socket.send_text(json.dumps({"notice": notice}))


async def _field(request: Request, name: str) -> str:
    body = b""
    async for part in request.stream():
        if len(body := body + part) > MAX_BYTES:
            raise HTTPException(413, "That is too long.")
    return parse_qs(body.decode(errors="replace")).get(name, [""])[0]


def _parsed(text: str | None) -> object:
    with suppress(RecursionError, ValueError):
        return json.loads(text or "")
    return None


async def _front_door(request: Request) -> Response:
    raise HTTPException(404, "Open the whole link that `cardenvs serve` printed for you.")


def _digest(path: str) -> bytes:
    """Looking this up takes a time that tells nothing of a secret's first letters."""
    return sha256(path.encode(errors="replace")).digest()
