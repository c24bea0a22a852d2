"""A user's agent whose needs allow it is shared over threads, and plays as it does on one."""

import threading

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents import Needs

GAME = cardenvs.load("schafkopf")
SHARED = Needs(memory=False, lots="none", one_thread=False, microseconds=1000)

pytestmark = pytest.mark.usefixtures("many_cores")


def lowest(observations, masks):
    return masks.argmax(axis=1)


class Sloppy:
    """It plays by its events and by `turn.state`, and now and then gives no legal action."""

    name, needs = "sloppy", SHARED

    def __init__(self, slips=True):
        self.slips = slips

    def act_batch(self, turn):
        answers = []
        for events, state, mask in zip(turn.events, turn.state, turn.action_mask, strict=True):
            number, legal = int(events.sum() + state @ np.arange(len(state))), mask.nonzero()[0]
            slips = {0: f"nonsense {number}", 1: mask.argmin(), 2: None} if self.slips else {}
            answers.append(slips.get(number % 53, legal[number % len(legal)]))
        return answers


def facts(result):
    games = {key: (table.history, table.names, table.note) for key, table in result.tables.items()}
    return str(result), result.to_dict(), result.rewards.tolist(), result.by("forfeit"), games


# Against a built-in field the deals are shared out, and against a function each turn is.
FIELDS = pytest.mark.parametrize("field", ["heuristic", lowest])


@FIELDS
def test_forfeits_the_veil_and_kept_games_are_as_on_one_thread(field):
    def play(threads, peek=False):
        terms = {"illegal": "forfeit", "keep": 160, "peek": peek}
        return cardagents.arena(GAME, Sloppy(), field, 40, threads=threads, **terms)

    one, many = play(1), play(3)
    assert facts(many) == facts(one)
    notes = " ".join(table.note for table in many.tables.values())
    assert all(cause in notes for cause in ("by sloppy: ", "nonsense", "not None"))
    assert 20 < many.forfeits < 140
    assert facts(play(3, peek=True)) == facts(play(1, peek=True))
    assert not np.array_equal(play(3, peek=True).rewards, many.rewards)


@FIELDS
def test_it_is_asked_from_other_threads(field):
    class Waiting(Sloppy):
        def act_batch(self, turn):
            threads.add(threading.get_ident())
            if len(threads) > 1:
                joined.set()
            joined.wait(60 * (len(turn) > 1))
            return super().act_batch(turn)

    threads, joined = set(), threading.Event()
    cardagents.arena(GAME, Waiting(slips=False), field, 40, threads=2)
    assert len(threads) > 1


@FIELDS
def test_a_league_calls_it_by_the_name_that_it_was_given(field):
    agents = {"mine": Sloppy(), "other": field}
    one, many = (cardagents.league(GAME, agents, 20, illegal="forfeit", threads=n) for n in (1, 3))
    assert (str(many), many.to_dict()) == (str(one), one.to_dict())
    assert many["other", "mine"].first_forfeit == one["other", "mine"].first_forfeit
    assert many["other", "mine"].first_forfeit.startswith("mine: ")


@FIELDS
@pytest.mark.parametrize("answer", [0, "nonsense"])
def test_an_error_names_it(field, answer):
    class Stubborn(Sloppy):
        def act_batch(self, turn):
            return [answer] * len(turn)

    with pytest.raises(cardenvs.IllegalAction, match="chosen by agent 'sloppy'"):
        cardagents.arena(GAME, Stubborn(), field, 40, threads=3)


@pytest.mark.slow
def test_reducing_the_variance_plays_no_further_games_against_it():
    field, terms = Sloppy(), {"illegal": "forfeit"}
    field.needs = Needs(memory=False, lots="none", one_thread=False)
    plain = cardagents.arena(GAME, "heuristic", field, 20, **terms)
    net = cardagents.arena(GAME, "heuristic", field, 20, reduce_variance=True, **terms)
    assert np.array_equal(net.rewards, plain.rewards)
    assert net.opponent_forfeits == plain.opponent_forfeits > 0
