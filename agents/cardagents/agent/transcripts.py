"""What a language model was asked and said, and how a run gets to hear of it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from cardenvs import Turn


@dataclass(frozen=True)
class Answer:
    """One answer of a language model.

    Attributes:
        text: What it said.
        reasoning: What it thought before, if its server tells that apart from the text.
        is_cut: Whether the server stopped it before its end, as at a limit of tokens.
        prompt_tokens: As the server counted them, or 0.
        completion_tokens: As the server counted them, or 0.
        is_cached: Whether it came from the cache, and cost no request.
        objection: Why it is illegal, or empty text if it is legal.
    """

    text: str
    reasoning: str = ""
    is_cut: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    is_cached: bool = False
    objection: str = ""


@dataclass(frozen=True)
class Transcript:
    """One decision of a language model.

    Attributes:
        agent: The agent's name.
        seat: The seat that it played.
        instructions: The system message, as from `Game.instructions`.
        prompt: What it was asked, as from `Table.prompt`.
        answers: Its answer, and after an illegal one the second.
        move: The name of the legal move that it chose, which may be a whole play, or `None`.
        deal: In an arena, the number of the deal. Like the next, it is `None` if an agent of yours
            asked the model at a table of its own.
        measured_seat: In an arena, the measured agent's seat, which tells a deal's replays apart.
        is_opponent: In an arena, whether it played for the field.
    """

    agent: str
    seat: int
    instructions: str = field(repr=False)
    prompt: str = field(repr=False)
    answers: tuple[Answer, ...]
    move: str | None
    deal: int | None = None
    measured_seat: int | None = None
    is_opponent: bool = False


class Usage(NamedTuple):
    """What a language model's decisions took.

    Attributes:
        requests: How many the server answered. The client's retries do not count.
        cached: How many further answers came from the cache.
        prompt_tokens: Those of the `requests`.
        completion_tokens: Those of the `requests`.
        illegal_answers: Among all answers, also those that a second one mended.
    """

    requests: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    illegal_answers: int = 0

    @classmethod
    def of(cls, transcripts: Iterable[Transcript]) -> Self:
        """Return the sums over some `transcripts`."""
        answers = [answer for transcript in transcripts for answer in transcript.answers]
        sent = [answer for answer in answers if not answer.is_cached]
        return cls(
            len(sent),
            len(answers) - len(sent),
            sum(answer.prompt_tokens for answer in sent),
            sum(answer.completion_tokens for answer in sent),
            sum(bool(answer.objection) for answer in answers),
        )

    def __str__(self) -> str:
        return (
            f"{self.illegal_answers:,} of {self.requests + self.cached:,} answers were illegal; "
            f"{self.requests:,} requests took {self.prompt_tokens:,} prompt tokens and "
            f"{self.completion_tokens:,} completion tokens"
        )


class Heard(NamedTuple):
    row: int | None  # of its table, if that is one of the listener's
    transcript: Transcript

    def placed(self, deals: range, seats: list[int]) -> Transcript:
        """In an arena's batch, which plays each deal for these `seats`."""
        if self.row is None:
            return self.transcript
        place, replay = divmod(self.row, len(seats))
        return replace(self.transcript, deal=deals[place], measured_seat=seats[replay])


_LISTENER: ContextVar[tuple[Turn, list[Heard]] | None] = ContextVar("listener", default=None)


@contextmanager
def listening(turn: Turn) -> Iterator[list[Heard]]:
    """Around asking an agent. It also hears a model that lies inside an agent of a user's."""
    heard: list[Heard] = []
    token = _LISTENER.set((turn, heard))
    try:
        yield heard
    finally:
        _LISTENER.reset(token)


def report(turn: Turn, transcripts: Mapping[int, Transcript]) -> None:
    """They go by their index in the `turn`."""
    if listener := _LISTENER.get():
        asked, heard = listener
        # A user's agent may ask its model at tables of its own, whose rows mean something else.
        is_part = turn is asked or np.shares_memory(turn.row, asked.row)
        rows = turn.row[[*transcripts]].tolist() if is_part else [None] * len(transcripts)
        heard += map(Heard, rows, transcripts.values())
