"""The server, through its sockets."""

import http.client
import json
import os
import signal
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import pytest

import cardagents
import cardenvs
from cardagents.serving.folder import Folder
from cardenvs.render.page import replay_page
from tests.agents.test_cli import run
from tests.serving.helpers import Client, log_of, only_link, running

errors = pytest.importorskip("websockets.exceptions")
routes = pytest.importorskip("cardagents.serving.routes")

TWO = "human,human,heuristic"
IS_THINKING, MAY_ANSWER = threading.Event(), threading.Event()


def fetch(link, body=None, **headers):
    parts = urlsplit(link)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    connection.request("GET" if body is None else "POST", parts.path, body, headers)
    reply = connection.getresponse()
    reply.text = reply.read().decode()
    connection.close()
    return reply


def visit(server, name="Kim"):
    link = only_link(server)
    return link.partition("/study")[0] + fetch(link, f"name={name}").getheader("location")


def moves_in(folder, number=0):
    return [entry for entry in log_of(folder, number) if "move" in entry]


def test_a_round_ends_with_a_saved_game_a_replay_and_the_next_deal(tmp_path):
    with running(tmp_path) as server, Client(link := only_link(server)) as client:
        assert fetch(f"{link}/replay/1/1").status == 404
        view = client.finish_round()
        page = fetch(f"{link}/replay/1/1").text
        assert client.step(ready=True)["own"] == 2
    (saved,) = tmp_path.glob("*.json")
    table = cardenvs.replay(saved)
    assert (table.done, table.names) == (True, ("Person 1 (human at table 0)", *["heuristic"] * 2))
    assert view["scores"] == table.returns.tolist()
    table.names = view["names"]
    assert page == replay_page(table, 1, seat=0, in_full=True)
    assert all(entry["seconds"] >= 0 for entry in moves_in(tmp_path)[:1])


def test_a_double_tap_a_stale_move_and_another_seats_move_change_nothing(tmp_path):
    with running(tmp_path, seats=TWO) as server:
        one, other = server.links.values()
        with Client(one) as first, Client(one) as second_tab, Client(other) as neighbour:
            neighbour.send(move="draw")
            first.send(move="suit H")
            assert first.notice() == "That move is not allowed here."
            for client in (first, first, second_tab):
                client.socket.send(json.dumps({"move": "draw", "step": 0}))
            second_tab.socket.send(json.dumps({"move": "pass", "step": 0}))
            for client in (first, second_tab, neighbour):
                client.send(ready=True)
                client.send(nonsense=1)
                client.notice()
            assert first.until(lambda view: view["step"])["step"] == 1
            assert "offers" in second_tab.until(lambda view: view["step"])
            assert "offers" not in neighbour.until(lambda view: view["step"])
    assert [entry["move"] for entry in log_of(tmp_path)[1:]] == ["draw"]


def test_the_next_deal_waits_for_all(tmp_path):
    with running(tmp_path, "leduc", "human,human") as server:
        one, other = map(Client, server.links.values())
        with one, other:
            one.step(move="raise")
            other.until(lambda view: "offers" in view)
            other.step(move="fold")
            other.send(ready=True)
            other.send(ready=True)
            assert one.until(lambda view: view.get("waiting") == [0])["scores"] == [1, -1]
            view = one.step(ready=True)
    assert (view["own"], view["scores"], view["step"]) == (1, [-1, 1], 3)


def test_a_hint_is_recorded_and_told_to_nobody_else(tmp_path):
    with running(tmp_path, "leduc", "human,human", hints=True) as server:
        one, other = map(Client, server.links.values())
        with one, other:
            one.send(hint=True)
            assert one.until(lambda view: view["hint"])["hint"] in ("call", "raise")
            one.step(move="raise")
            assert other.until(lambda view: view["step"])["hint"] is None
            assert len(other.texts) == 2
            other.step(move="fold")
    assert "Hints were used for the moves: 1." in cardenvs.replay(*tmp_path.glob("*.json")).note
    with (
        running(tmp_path, "leduc", "human,human") as server,
        Client(next(iter(server.links.values()))) as one,
    ):
        one.send(hint=True)
        assert "does not understand" in one.notice()


def test_other_secrets_hosts_and_origins_are_refused(tmp_path):
    with running(tmp_path) as server:
        link = only_link(server)
        origin, secret = link.split("/seat/")
        assert origin.startswith("http://127.0.0.1:")
        assert len(secret) >= 24
        page = fetch(link)
        assert "frame-ancestors 'none'" in page.getheader("content-security-policy")
        assert "http" not in page.text.replace('replace("http", "ws")', "")
        for path in ("/", "/seat/", f"/seat/{secret[:-1]}", f"/study/{secret}"):
            assert fetch(origin + path).status == 404
        assert "Open the whole link" in (front := fetch(origin + "/").text)
        assert secret not in front
        assert fetch(link, Host=origin[7:].replace("127.0.0.1", "localhost")).status == 200
        for headers in ({"Host": "other.example"}, {"Origin": "http://other.example"}):
            assert fetch(link, **headers).status == 403
        for terms in ((link, "null"), (link, f"{origin}0"), (link[:-1], origin)):
            with pytest.raises(errors.InvalidStatus):
                Client(terms[0], origin=terms[1])
        Client(link, origin=origin).socket.close()
    with running(tmp_path / "other") as server:  # with the same seed
        assert secret not in only_link(server)


def test_messages_have_a_limit_of_size_and_of_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(routes, "MESSAGES", (3, 1e-4))
    monkeypatch.setattr(routes, "PAGES", (4, 1e-4))
    with running(tmp_path) as server:
        with Client(link := only_link(server)) as client:
            client.socket.send("x" * 2000)
            with pytest.raises(errors.ConnectionClosedError, match="1009"):
                client.notice()
        with Client(link) as client:
            for nonsense in ("[" * 1000, b"\0"):
                client.socket.send(nonsense)
                assert "does not understand" in client.notice()
            client.send(name="Third")
            client.send(name="Fourth")
            client.until(lambda view: view["name"] == "Third")
            assert [fetch(link).status for _ in range(3)] == [200, 200, 429]
    assert [entry["name"] for entry in log_of(tmp_path)[1:]] == ["Third"]


def test_a_move_that_cannot_be_saved_does_not_count(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    with running(tmp_path) as server, Client(only_link(server)) as client:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            client.send(move="draw")
            assert "could not save" in client.notice()
        assert (client.view["step"], moves_in(tmp_path)) == (0, [])
        client.step(move="draw")
        assert moves_in(tmp_path)[0]["move"] == "draw"


@pytest.mark.slow
def test_a_killed_server_goes_on_where_it_was(tmp_path):
    command = f"-m cardagents serve president --seats human,random,human,random --out {tmp_path}"

    def started():
        arguments = [sys.executable, *command.split(), "--port", "0", "--pace", "0"]
        process = subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True)
        return process, [process.stdout.readline().split()[-1] for _ in range(2)]

    process, links = started()
    with process, Client(links[0]) as one, Client(links[1]) as other:
        one.move()
        other.until(lambda view: "offers" in view)
        assert run(f"{command.split(maxsplit=2)[2]} --port 0").stderr.count("another server") == 1
        process.send_signal(signal.SIGKILL)
    with (tmp_path / "tables" / "0000.jsonl").open("a") as log:
        log.write('{"move": "pa')
    process, again = started()
    with process, Client(again[1]) as back:
        try:
            assert [urlsplit(link).path for link in again] == [
                urlsplit(each).path for each in links
            ]
            assert back.texts[0] == other.texts[-1]
            back.step(move="pass")
        finally:
            process.terminate()
    assert moves_in(tmp_path)[2]["move"] == "pass"


def slow_at_table_0(turn):
    if turn.row[0] == 0:
        IS_THINKING.set()
        assert MAY_ANSWER.wait(60)
    return turn.action_mask.argmax(axis=1)


class Slow:
    needs = cardagents.Needs(one_thread=False)
    act_batch = staticmethod(slow_at_table_0)


SLOW = Slow()


def test_visitors_get_tables_of_their_own_and_no_thought_holds_another_up(tmp_path):
    with running(tmp_path, "leduc", f"human,{__name__}:SLOW", study=True) as server:
        assert fetch(only_link(server)).status == 200
        for name, status in ("", 400), ("a%0Bb%00", 400), ("x" * 21, 400), ("x" * 2000, 413):
            assert fetch(only_link(server), f"name={name}").status == status
        assert not server.routes.sittings
        links = visit(server, "Kim"), visit(server, "%3DK%C3%BCr")
        with Client(links[0]) as held_up, Client(links[1]) as other:
            held_up.move()
            assert IS_THINKING.wait(60)
            assert other.finish_round()["own"] == 1
            MAY_ANSWER.set()
    with running(tmp_path, "leduc", f"human,{__name__}:SLOW", study=True) as server:
        assert urlsplit(visit(server)).path not in "".join(links)
    (saved,) = tmp_path.glob("table-0001-*.json")
    assert cardenvs.replay(saved).names[1] == "=Kür (human at table 1)"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seats human", "must name 2"),
        ("--seats random,random", "must have a human"),
        ("--seats human,human --study", "takes one human"),
        ("--seats human,nobody", "unknown agent 'nobody'"),
        ("--seats human,random --pace -1", "pace must be"),
        ("--seats human,random --url table.example/x", "--url must be like"),
        ("--seats random,human", "games of `cardenvs serve leduc-v0 --seats human,random`"),
        ("--seats human,random --rule ranks=4", "holds games of"),
    ],
)
def test_bad_settings_are_refused(flags, cause, tmp_path):
    with running(tmp_path, "leduc", "human,random"):
        pass
    outcome = run(f"serve leduc --out {tmp_path} --port 0 {flags}")
    assert (outcome.exit_code, cause in outcome.stderr) == (2, True), outcome.stderr


@pytest.mark.parametrize("line", ["{", "[]", '{"move": "fold", "seat": 0}', '{"ready": 0}'])
def test_a_damaged_log_is_named_and_left_alone(line, tmp_path):
    with running(tmp_path, "leduc", "human,random"):
        pass
    with (path := tmp_path / "tables" / "0000.jsonl").open("a") as log:
        print(line, file=log)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=r"0000\.jsonl, line 2"):
        Folder.existing(tmp_path).sittings()
    assert path.read_bytes() == before


@pytest.mark.slow
def test_a_whole_play_is_one_offer_one_hint_and_one_entry_of_the_log(tmp_path):
    terms = {"game": "tichu", "seats": "human,heuristic,heuristic,heuristic", "hints": True}
    with running(tmp_path, **terms) as server, Client(only_link(server)) as client:
        while not any(len(cards) > 1 for *_, cards in client.choice()["offers"]):
            client.move()
        offers = {name: cards for name, _, cards in client.view["offers"]}
        longest = max(offers, key=lambda name: len(offers[name]))
        client.send(move=longest.split()[0])
        assert client.notice() == "That move is not allowed here."
        client.send(hint=True)
        assert client.until(lambda view: view.get("hint"))["hint"] in offers
        client.step(move=longest)
        client.finish_round()
        (sitting,) = server.routes.sittings
    moves = [entry["move"] for entry in log_of(tmp_path) if "move" in entry]
    assert longest in moves
    assert "play" not in moves
    number = int(sitting.record(1).note.rpartition(": ")[2].rstrip("."))
    assert sitting.game.action_names[sitting.table.history[number - 1].action] == longest.split()[0]
    with running(tmp_path, **terms) as server:
        assert server.routes.sittings[0].table.history == sitting.table.history
