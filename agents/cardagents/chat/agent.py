"""The agent `chat`: a language model that gets the rules, and a prompt for each decision."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast
from zlib import crc32

import numpy as np

from cardagents.agent.base import Wrapper
from cardagents.agent.game_agent import checked_turn
from cardagents.agent.needs import Needs
from cardagents.agent.stopping import check_not_stopped
from cardagents.agent.transcripts import Answer, Transcript, report
from cardagents.chat.begun_plays import BegunPlays
from cardagents.chat.cache import AnswerCache
from cardagents.chat.in_flight import all_at_once
from cardagents.chat.server import Messages, Server
from cardenvs import Game, IllegalAction, Turn
from cardenvs.engine.answering import ATTEMPTS, Verdict, correction, judged
from cardenvs.engine.whole_plays import name_of
from cardenvs.errors import illegal_action
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Records
from cardenvs.support.checks import plain_text, real_number, whole_number
from cardenvs.support.files import PathLike

MOST_AT_ONCE = 1000  # the client has so many connections

_OURS = ("model", "messages", "stream", "n")


@dataclass(frozen=True)
class _Question:
    seat: int
    prompt: str
    legal: tuple[int, ...]
    occasion: tuple[int, ...]  # so that each decision is a draw of its own, also with a cache
    records: Records = field(compare=False)  # on which to try a whole play


class _Reply(NamedTuple):
    answers: tuple[Answer, ...]
    choice: list[int] | IllegalAction


class ChatAgent(Wrapper):
    """A language model behind any server with OpenAI's interface. It needs the extra `chat`.

    Made by `make("chat", game, model=..., url=...)`. It sends `Game.instructions` and each
    decision's prompt, and asks once more after an illegal answer. A whole play's further
    actions take no request. A failed request raises `ConnectionError`.

    Args:
        game: The game that it is to play.
        seed: It is not used, as the server draws the model's chance.
        model: The model's name at the server.
        url: The server's address, such as `"http://127.0.0.1:8000/v1"`. There is no default.
        cache: A folder that keeps each answer as it arrives, so that a run can be repeated or
            resumed without asking again.
        concurrency: The most requests in flight, up to 1,000.
        temperature: By default, the server chooses it. At 0, a cache keeps one answer for each
            prompt, and not for each decision.
        max_tokens: The longest answer. One that is cut there is illegal.
        body: Further fields for each request, such as `{"reasoning_effort": "low"}`, also as JSON.
        attempts: How many answers it may give for one decision, up to 100.
        timeout: The seconds for which the server may stay silent.
        retries: How often the client repeats a request that may yet succeed.
        key_variable: The environment variable that holds the key, if the server needs one.

    Raises:
        ValueError: If `model` or `url` is missing, or a value is not among those accepted.
        TypeError: If a value has the wrong type.
        ModuleNotFoundError: If the extra is not installed.
    """

    needs = Needs(history=False, tables=True, memory=False, one_thread=False, cpu=True)

    def __init__(
        self,
        game: Game,
        seed: int | None = None,
        *,
        model: str = "",
        url: str = "",
        cache: PathLike | None = None,
        concurrency: int = 32,
        temperature: float | None = None,
        max_tokens: int | None = None,
        body: Mapping[str, Any] | str | None = None,
        attempts: int = ATTEMPTS,
        timeout: float = 600,
        retries: int = 2,
        key_variable: str = "OPENAI_API_KEY",
    ) -> None:
        if not (model and url):
            raise ValueError(
                "chat needs the settings model and url, as in "
                "chat:model=NAME:url=http://127.0.0.1:8000/v1"
            )
        fields: dict[str, Any] = {"model": plain_text("model", model, 150)}
        if temperature is not None:
            fields["temperature"] = real_number("temperature", temperature, 0)
        if max_tokens is not None:
            fields["max_tokens"] = whole_number("max_tokens", max_tokens, 1)
        self._attempts, more = whole_number("attempts", attempts, 1, 100), _checked_body(body)
        named = [f"{key}={_short(fields[key])}" for key in fields]
        # Only a digest, as a body may be long or hold a secret.
        named += [f"body={crc32(json.dumps(more, sort_keys=True).encode()):08x}"] * bool(more)
        named += [f"attempts={self._attempts}"] * (self._attempts != ATTEMPTS)
        self._name = ":".join(["chat", *named])
        self._concurrency = whole_number("concurrency", concurrency, 1, MOST_AT_ONCE)
        self._server = Server(
            url,
            more | fields,
            plain_text("key_variable", key_variable, 200),
            real_number("timeout", timeout, 0.001),
            whole_number("retries", retries, 0),
        )
        if not (cache is None or (isinstance(cache, str | os.PathLike) and os.fspath(cache))):
            raise TypeError(f"cache must be the path of a folder, not {cache!r}")
        self._game, self._cache = game, None if cache is None else AnswerCache(cache)
        self.actor, self._instructions = self, game.instructions()
        self._plays = BegunPlays(game)

    @property
    def name(self) -> str:
        """It has the model, and the settings that change its play."""
        return self._name

    def answer(self, turn: Turn) -> list[int | IllegalAction]:
        """Ask for each of the `turn`'s decisions, and give its action or what was wrong with it."""
        if checked_turn(turn, "act_batch").game != self._game:
            raise ValueError(f"agent {self.name!r} was made for {self._game!r}, not {turn.game!r}")
        self._server.connect()
        choices: dict[int, int | IllegalAction] = {**self._plays.next_actions(turn)}
        indices = [index for index in range(len(turn)) if index not in choices]
        questions, limit = list[_Question](), max(min(self._concurrency, len(indices)), 1)
        replies = iter(all_at_once(self._converse, self._to_send(turn, indices, questions), limit))
        known, transcripts = dict[_Question, _Reply](), dict[int, Transcript]()
        for index, question in zip(indices, questions, strict=True):
            if self._cache and question in known:
                answers, choice = known[question]
                answers = tuple(replace(answer, is_cached=True) for answer in answers)
            else:
                answers, choice = known[question] = next(replies)
            move = None if answers[-1].objection else name_of(self._game, cast(list[int], choice))
            asked = self.name, question.seat, self._instructions, question.prompt
            transcripts[index] = Transcript(*asked, answers, move)
            choices[index] = (
                self._plays.begin(turn, index, choice) if isinstance(choice, list) else choice
            )
        report(turn, transcripts)
        return [choices[index] for index in range(len(turn))]

    def _to_send(
        self, turn: Turn, indices: list[int], questions: list[_Question]
    ) -> Iterator[_Question]:
        """One by one, so that the first are on their way while the others are written.

        All go into `questions`. Those that share a place in the cache are sent only once.
        """
        is_draw, sent = self._server.body.get("temperature") != 0, set()
        records = true_records(turn)
        occasions = records[["key", "episode", "moves"]].tolist()
        for index in indices:
            legal = tuple(np.flatnonzero(turn.action_mask[index]).tolist())
            asked = int(turn.seat[index]), turn.prompt(index), legal, occasions[index] * is_draw
            questions.append(question := _Question(*asked, records[index : index + 1]))
            if not (self._cache and question in sent):
                sent.add(question)
                yield question

    def _converse(self, question: _Question) -> _Reply:
        messages = [_said("system", self._instructions), _said("user", question.prompt)]
        answers: list[Answer] = []
        while True:
            answer = self._answer_to(messages, question.occasion)
            choice, objection = self._judged(answer, question)
            answers.append(replace(answer, objection=objection))
            if not objection or len(answers) == self._attempts:
                return _Reply(tuple(answers), choice)
            check_not_stopped()
            legal = question.prompt.rpartition("\n")[2]
            said = _said("assistant", answer.text if answer.text.strip() else "(nothing)")
            messages = [*messages, said, _said("user", f"{correction(objection)}\n{legal}")]

    def _answer_to(self, messages: Messages, occasion: tuple[int, ...]) -> Answer:
        if not self._cache:
            return self._server.ask(messages)
        request = self._server.url, self._server.body, messages, occasion
        if (answer := self._cache.get(request)) is None:
            self._cache.put(request, answer := self._server.ask(messages))
        return answer

    def _judged(self, answer: Answer, question: _Question) -> Verdict:
        game, seat, legal = self._game, question.seat, question.legal
        if not answer.is_cut:
            return judged(game, answer.text, question.records)
        # What is left may read as another move, as `7x2` of `7x2+1`.
        error = illegal_action(game.action_names, seat, answer.text, legal, None, "was cut short")
        return Verdict(error, "it was too long, and was cut short")


def _said(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


def _short(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _checked_body(body: object) -> dict[str, Any]:
    if body is None:
        return {}
    if isinstance(body, str):
        with suppress(RecursionError, ValueError):
            body = json.loads(body)
    if isinstance(body, Mapping):
        if taken := [name for name in _OURS if name in body]:
            raise ValueError(f"body must not set {taken[0]}")
        with suppress(TypeError, ValueError):
            return dict(json.loads(json.dumps(dict(body), allow_nan=False)))
    raise TypeError("body must be a dict of values that JSON can hold")
