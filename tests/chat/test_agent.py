"""The agent `chat`, against a server of the tests' own."""

import json
import logging
import pickle
import socket
import traceback

import pytest

import cardagents
import cardenvs
from tests.agents.test_cli import run
from tests.tichu.helpers import at_the_first_lead
from tools.stand_in_server import Raw, any_legal_move, completion, serving

pytest.importorskip("openai")

GAME = cardenvs.load("maumau")
KEY = "sk-0123456789abcdef"


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


def chat(server, game=GAME, **settings):
    return cardagents.make("chat", game, **{"model": "tiny", "url": server.url} | settings)


def play(server, deals=2, illegal="raise", **settings):
    return cardagents.arena(GAME, chat(server, **settings), "heuristic", deals, illegal=illegal)


def test_it_sends_the_rules_and_the_prompt_and_plays_the_answer():
    table = GAME.table(0)
    with serving(lambda request: "<think>Or 7H?</think>\n**Draw**") as server:
        agent = chat(server, temperature=0.5, max_tokens=9, body={"top_k": 3})
        assert GAME.action_names[agent.act(table)] == "draw"
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == "Bearer no-key"
    assert request.body == {
        "model": "tiny",
        "temperature": 0.5,
        "max_tokens": 9,
        "top_k": 3,
        "messages": [
            {"role": "system", "content": GAME.instructions()},
            {"role": "user", "content": table.prompt()},
        ],
    }
    assert agent.name.startswith("chat:model=tiny:temperature=0.5:max_tokens=9:body=")
    named = f'chat:model=tiny:url={server.url}:temperature=0.5:max_tokens=9:body={{"top_k": 3}}'
    assert cardagents.make(named, GAME).name == agent.name


@pytest.mark.parametrize("limit", [1, 5, 32])
def test_a_turns_decisions_go_at_once_up_to_the_limit(limit):
    with serving(seconds=0.5 if limit > 1 else 0.01) as server:
        turn = GAME.batch(limit + 3, 0, events=1).turn()
        actions = chat(server, concurrency=limit).act_batch(turn)
    assert server.most_in_flight == limit
    by_prompt = {each.body["messages"][1]["content"]: each for each in server.requests}
    for index, action in enumerate(actions):
        assert any_legal_move(by_prompt[turn.prompt(index)]).endswith(GAME.action_names[action])


def test_results_count_and_keep_what_was_said(tmp_path):
    def sloppy(request):
        is_wrong = not request.is_second and len(request.legal) > 2
        return " or ".join(request.legal) if is_wrong else any_legal_move(request)

    with serving(sloppy) as server:
        result = cardagents.arena(GAME, chat(server), "heuristic", 3, keep=9, events=0)
    seconds = [request for request in server.requests if request.is_second]
    count = len(server.requests)
    assert seconds
    assert result.usage == (count, 0, 100 * count, 7 * count, len(seconds))
    assert not any(result.opponent_usage)
    assert f"{len(seconds)} of {count} answers were illegal" in str(result)
    assert result.to_dict()["illegal_answers"] == len(seconds)
    assert "illegal: it names more than one move" in seconds[0].body["messages"][-1]["content"]
    for (deal, seat), table in result.tables.items():
        told = [t for t in result.transcripts if (t.deal, t.measured_seat) == (deal, seat)]
        moves = [
            (position.prompt(), GAME.action_names[action])
            for position, action in table.decisions()
            if position.player == seat
        ]
        assert [(each.prompt, each.move) for each in told] == moves

    result.save_transcripts(path := tmp_path / "said.jsonl")
    lines = list(map(json.loads, path.read_text().splitlines()))
    assert [line["move"] for line in lines] == [each.move for each in result.transcripts]
    result.save_transcripts(path)
    with pytest.raises(ValueError, match="no language model"):
        cardagents.arena(GAME, "random", "random", 1).save_transcripts(path)
    assert len(path.read_text().splitlines()) == len(lines)
    path.write_text("my notes")
    with pytest.raises(ValueError, match="something other than transcripts"):
        result.save_transcripts(path)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion("I resign."), "it is no action"),
        (completion("Answer: suit H"), "suit H is not among your legal moves"),
        (completion("Answer: draw", "length"), "cut short"),
        (completion("<think>I should draw"), "it is no action"),
        (completion(None, reasoning_content="draw"), "it is no action"),
        (completion("\ud83d"), "it is no action"),
    ],
)
def test_a_second_illegal_answer_raises_or_forfeits(reply, reason):
    with serving(lambda request: reply) as server:
        with pytest.raises(cardenvs.IllegalAction, match="chat:model=tiny"):
            play(server)
        result = play(server, illegal="forfeit")
    assert result.forfeits == 6
    assert result.usage.requests == result.usage.illegal_answers == 12
    assert {each.move for each in result.transcripts} == {None}
    assert reason in server.requests[-1].body["messages"][-1]["content"]


def test_content_may_come_in_parts():
    parts = [{"type": "text", "text": "Answer: "}, {"type": "text", "text": "draw"}]
    with serving(lambda request: completion(parts)) as server:
        assert GAME.action_names[chat(server).act(GAME.table(0))] == "draw"


@pytest.mark.parametrize(
    "failure",
    [Raw(429, "{}"), Raw(503, "busy"), Raw(200, "{} " * 9, True), Raw(200, '{"error": 502}')],
)
def test_the_client_retries_what_may_yet_succeed(failure):
    with serving(lambda request: failure if request.number < 1 else "draw") as server:
        assert GAME.action_names[chat(server).act(GAME.table(0))] == "draw"
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(500, "out of memory"), "out of memory"),
        (Raw(404, '{"error": "no such model"}'), "no such model"),
        (Raw(200, '{"error": "overloaded"}'), "overloaded"),
        (Raw(200, '{"choices": []}'), "no chat completion"),
        (Raw(200, "<html>", headers={"content-type": "text/html"}), "no chat completion"),
        (Raw(200, '{"choices": ['), "Expecting"),
        (Raw(200, completion("draw").text, is_torn=True), "Connection error"),
        (completion("dr", "abort"), "abort"),
    ],
)
def test_a_failed_request_is_an_error_and_never_a_forfeit(reply, cause):
    with serving(lambda request: reply) as server, pytest.raises(ConnectionError, match=cause):
        play(server, 20, "forfeit", retries=0, concurrency=2)
    assert len(server.requests) <= 2


def test_a_slow_server_and_none_at_all_are_errors():
    with serving(seconds=2) as server, pytest.raises(ConnectionError, match="timed out"):
        play(server, illegal="forfeit", timeout=0.05, retries=0)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        outcome = run(f"arena maumau chat:model=m:url={url}:retries=0 random --deals 1")
    assert outcome.exit_code == 2
    assert f"Error: the request for 'm' to {url} failed" in outcome.stderr


def test_the_key_goes_to_the_server_and_nowhere_else(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    caplog.set_level(logging.DEBUG)

    def echo(request):
        return f"{request.headers['authorization']}?" if not request.is_second else request.legal[0]

    with serving(echo) as server:
        agent = chat(server, cache=tmp_path)
        result = cardagents.arena(GAME, agent, "random", 1, keep=1)
        server.reply = lambda request: Raw(401, f"Bad key: {request.headers['authorization']}")
        with pytest.raises(ConnectionError, match=r"Bad key: Bearer \[key\]") as failure:
            agent.act(GAME.table(9))
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert failure.value.__context__ is None
    result.save_transcripts(tmp_path / "said.jsonl")
    next(iter(result.tables.values())).save(tmp_path / "game.json")
    written = [path.read_text() for path in tmp_path.iterdir()]
    shown = [caplog.text, repr(vars(agent)), *traceback.format_exception(failure.value)]
    assert not any(KEY in text for text in written + shown)
    assert KEY.encode() not in pickle.dumps((agent, result))


def test_no_proxy_stands_before_a_server_on_loopback(monkeypatch):
    with serving() as server, serving() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        chat(server).act(GAME.table(0))
    assert (len(server.requests), len(proxy.requests)) == (1, 0)


def test_more_attempts_go_on_from_the_cache(tmp_path):
    with serving(lambda request: "draw" if request.number == 2 else "Hm.") as server:
        with pytest.raises(cardenvs.IllegalAction):
            chat(server, cache=tmp_path).act(GAME.table(0))
        assert (
            GAME.action_names[chat(server, cache=tmp_path, attempts=3).act(GAME.table(0))] == "draw"
        )
    assert len(server.requests) == 3


def test_another_variable_may_hold_the_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OTHER_KEY", "another")
    with serving() as server:
        pickle.loads(pickle.dumps(chat(server, key_variable="OTHER_KEY"))).act(GAME.table(0))
    assert server.requests[0].headers["authorization"] == "Bearer another"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"url": ""}, "needs the settings model and url"),
        ({"model": ""}, "needs the settings model and url"),
        ({"url": "127.0.0.1:8000"}, "must begin with http"),
        ({"url": f"http://me:{KEY}@127.0.0.1/v1"}, "no password"),
        ({"url": f"http://127.0.0.1/v1?key={KEY}"}, "no query"),
        ({"url": "http://127.0.0.1:port/v1"}, "Port"),
        ({"api_key": KEY}, "no setting 'api_key'"),
        ({"concurrency": 0}, "concurrency must be from 1"),
        ({"body": {"stream": True}}, "must not set stream"),
        ({"body": {"stop": {1}}}, "JSON"),
        ({"cache": __file__}, "must be a folder"),
    ],
)
def test_bad_settings_are_refused(settings, cause, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1/v1")
    with pytest.raises((TypeError, ValueError), match=cause) as refusal:
        cardagents.make("chat", GAME, **{"model": "m", "url": "http://127.0.0.1/v1"} | settings)
    assert KEY not in str(refusal.value)


def test_the_commands_take_names_with_colons_and_keep_transcripts(tmp_path):
    with serving() as server:
        name, path = f"chat:model=org/tiny:8b:url={server.url}:concurrency=4", tmp_path / "a.jsonl"
        terms = f"--deals 2 --skip-forced --transcripts {path}"
        for command in ("arena leduc random", "league leduc random heuristic", "rate leduc"):
            before, csv = len(server.requests), f"--csv {tmp_path}/a.csv" * ("league" in command)
            outcome = run(f"{command} {name} {terms} {csv}")
            asked = len(server.requests) - before
            assert f"0 of {asked:,} answers were illegal" in outcome.stdout
            assert len(path.read_text().splitlines()) == asked
    assert {request.body["model"] for request in server.requests} == {"org/tiny:8b"}
    assert all(len(request.legal) > 1 for request in server.requests)
    assert "opponent_illegal_answers" in (tmp_path / "a.csv").read_text().splitlines()[0]


def test_a_model_inside_an_agent_of_a_users_is_counted_too():
    class Wrapped:
        def act(self, table):
            return model.act(table)

    with serving() as server:
        model = chat(server)
        result = cardagents.arena(GAME, Wrapped(), "random", 1)
    assert result.usage.requests == len(server.requests) > 0
    assert {each.deal for each in result.transcripts} == {None}


def test_a_checkpoint_cannot_make_a_run_send_the_key_anywhere():
    pytest.importorskip("torch")
    from cardagents.training.sources import Sources

    sources, name = Sources(GAME), "chat:model=m:url=http://127.0.0.1/v1"
    sources.resume({"against": name, "pool": f"random, {name}"})
    assert (sources.given_against, sources.given_pool) == (None, [])


@pytest.mark.parametrize("skip_forced", [False, True])
def test_a_whole_play_takes_one_request(skip_forced):
    start = at_the_first_lead("mahjong 3H 3S 4C 4D 5C 5D", "", "", "")

    def reply(request):
        prompt = request.body["messages"][1]["content"]
        if "Your task: Lead" not in prompt or " played " in prompt:
            return any_legal_move(request)
        return "Answer: 4D 4C 3S 3H" if request.is_second else "Answer: 3H 4C 5C"

    with serving(reply) as server:
        agent, terms = chat(server, start.game), {"keep": 2, "skip_forced": skip_forced}
        result = cardagents.arena(start.game, agent, "heuristic", starts=[start], **terms)
    first, second = [each for each in result.transcripts if each.measured_seat == 0][:2]
    assert first.move == "3H 3S 4C 4D play"
    assert "3H 4C 5C play is no legal play" in first.answers[0].objection
    assert "played 3H 3S 4C 4D, a run of pairs" in second.prompt
    made = [start.game.action_names[move.action] for move in result.tables[0, 0].history[20:25]]
    assert made == first.move.split()
