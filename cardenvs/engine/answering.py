"""What a language model is told about answering, and how its answer is judged."""

from typing import NamedTuple

from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.reading import reader_of
from cardenvs.engine.whole_plays import name_of, objection_to
from cardenvs.errors import IllegalAction, illegal_action
from cardenvs.support.arrays import Records

ATTEMPTS = 2

_FORM = "End your answer with a line of the form `Answer: MOVE`, with exactly one legal move."


class Verdict(NamedTuple):
    choice: list[int] | IllegalAction  # one action, legal or not, or those of a legal play
    objection: str  # in words for the model, or empty if it is legal


def instructions(rules: str) -> str:
    return f"You are playing a card game. Its rules follow.\n\n{rules}\n\n{_FORM}"


def correction(objection: str) -> str:
    return f"Your answer was illegal: {objection}. {_FORM}"


def judged(game: LoadedGame, answer: str, records: Records) -> Verdict:
    """At the first of the `records`."""
    seat, legal = int(records["player"][0]), game.kernel.legal_actions(records)
    try:
        actions = reader_of(game).actions(answer, seat, lambda: legal)
    except IllegalAction as error:
        return Verdict(error.with_traceback(None), f"it {reader_of(game).move(answer).objection}")
    name = name_of(game, actions)
    if len(actions) > 1 and (objection := objection_to(game, records, actions)):
        refusal = illegal_action(game.action_names, seat, name, legal, objection=objection)
        return Verdict(refusal, f"{name} {objection}")
    return Verdict(actions, "" if actions[0] in legal else f"{name} is not among your legal moves")
