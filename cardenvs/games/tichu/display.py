"""A round as people see it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from cardenvs.cards.showing import partly_seen
from cardenvs.engine.bits import has, members, only, size
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.display import Display, Pile, Place, Tableau
from cardenvs.engine.scene import Scene
from cardenvs.games.tichu import scoring
from cardenvs.games.tichu.cards import (
    CARD_NAMES,
    CARDS,
    DOG,
    FIRST_WISH,
    GIVE_NEXT,
    GRAND_TICHU,
    PASS,
    PLAY,
    PLAY_LOW,
    SEATS,
    TICHU,
    fives_in,
)
from cardenvs.games.tichu.resampling import known_in_hand
from cardenvs.games.tichu.state import (
    ALL_GIFTS,
    BOMBING,
    CALLS,
    EXCHANGE,
    FOLLOWING,
    GIFTS,
    GIVING,
    GRAND_CALLS,
    LEADING,
    WISHING,
    after,
    all_played,
    gift_at,
    partner_of,
    taker_of,
)
from cardenvs.games.tichu.tricks import binding_wish, play_ended_by, yet_to_play
from cardenvs.games.tichu.wording import RANK_NAMES, described, face, names_of, spelt, what_beats

_HEADLINES = "The first eight cards", "All fourteen cards", "The exchange", "A new trick"
_PROMPTS = {
    GRAND_CALLS: "Call a Grand Tichu or pass",
    CALLS: "Call a Tichu or pass",
    LEADING: "Lead a trick",
    FOLLOWING: "Beat it or pass",
    BOMBING: "Bomb out of turn or pass",
    WISHING: "Wish for a rank or pass",
    GIVING: "Give the trick to an opponent",
}
_PASSES = {
    GRAND_CALLS: "called no Grand Tichu",
    CALLS: "called no Tichu",
    FOLLOWING: "passed",
    BOMBING: "did not bomb",
    WISHING: "made no wish",
}


def tableau(scene: Scene[Any]) -> Tableau:
    state, names = scene.state, scene.names
    places = [_place(scene, seat) for seat in range(SEATS)]
    headline, piles = _HEADLINES[min(state.phase, LEADING)], []
    if state.top:
        headline = f"{names[state.maker]} played {described(state.top_cards, state.top)}"
        piles.append(Pile(f"Played by {names[state.maker]}", names_of(state.top_cards)))
    if state.named:
        piles.append(Pile(f"Named so far by {names[state.player]}", names_of(state.named)))
    if state.player == NOBODY:
        return Tableau("The round is over", places, notes=[_scores(scene)])
    return Tableau(headline, places, piles=piles, notes=[*_notes(scene)], prompt=_prompt(scene))


def _place(scene: Scene[Any], seat: int) -> Place:
    state = scene.state
    seen = state.hand[seat]
    if scene.seat not in (None, seat):
        seen = known_in_hand(state, seat, scene.seat)
    has_passed = state.top and seat != state.maker and not has(yet_to_play(state), seat)
    status = {
        "partner": scene.seat == partner_of(seat),
        "Grand Tichu": has(state.grand_tichu, seat),
        "Tichu": has(state.tichu, seat),
        f"{5 * state.taken[seat]} points": state.taken[seat],
        "passed": has_passed and state.hand[seat] and state.phase != GIVING,
        f"out in place {state.finish[seat]}": state.finish[seat],
    }
    hand = partly_seen(state.hand_size[seat], names_of(seen))
    return Place(hand, ", ".join(words for words, holds in status.items() if holds))


def _prompt(scene: Scene[Any]) -> str:
    state = scene.state
    if state.phase == EXCHANGE:
        return f"Pick a card for {scene.names[taker_of(state.picked)]}"
    if state.named:
        return "Name the next card, or end the play"
    is_own = scene.seat in (None, state.player) and state.phase in (LEADING, FOLLOWING)
    if is_own and (wish := binding_wish(state, state.hand[state.player])):
        return f"Fulfil the wish for {RANK_NAMES[wish]}" + ", or bomb" * bool(state.top)
    return _PROMPTS[state.phase]


def _notes(scene: Scene[Any]) -> Iterator[str]:
    state = scene.state
    if state.wish:
        yield f"The wish is for {RANK_NAMES[state.wish]}"
    if points := 5 * fives_in(state.trick):
        yield f"The trick has {points} points"
    yield from _gifts(scene, have_played=False)


def recap(scene: Scene[Any]) -> Iterator[str]:
    """It would crowd a picture."""
    yield from _gifts(scene, have_played=True)
    if gone := all_played(scene.state):
        yield f"Played in this round: {spelt(gone)}"


def _gifts(scene: Scene[Any], have_played: bool) -> Iterator[str]:
    state, names, cards = scene.state, scene.names, [CARD_NAMES[n] for n in scene.state.gifts]
    for seat in range(SEATS) if scene.seat is None else [scene.seat]:
        gifts = range(GIFTS * seat, min(GIFTS * seat + GIFTS, state.picked))
        if gifts and bool(state.played[seat]) == have_played:
            given = ", ".join(f"{cards[at]} to {names[taker_of(at)]}" for at in gifts)
            givers = (after(seat, places) for places in range(1, SEATS))
            got = ", ".join(f"{cards[gift_at(each, seat)]} from {names[each]}" for each in givers)
            has_got = scene.seat == seat and state.picked == ALL_GIFTS
            yield f"{names[seat]} gave {given}" + f", and got {got}" * has_got


def _scores(scene: Scene[Any]) -> str:
    teams = (f"{scene.state.score[team]} ({_team(scene, team)})" for team in range(2))
    return f"The teams scored {' and '.join(teams)}"


def _team(scene: Scene[Any], seat: int) -> str:
    return " and ".join(scene.names[scoring.team_of(seat) :: 2])


def events(scene: Scene[Any]) -> Iterator[str]:
    state, names, (_, seat, action) = scene.state, scene.names, scene.moves[-1]
    if action < CARDS or action == TICHU:
        if state.phase == LEADING and not (state.named or all_played(state)) and action < CARDS:
            yield f"The cards were exchanged, and the mahjong gave {names[state.opener]} the lead"
        return
    if action in (PLAY, PLAY_LOW) and state.finish[seat]:
        yield f"{names[seat]} went out in place {state.finish[seat]}"
    if state.phase == LEADING and not state.top:
        yield from _end_of_trick(scene)
    if state.player == NOBODY:
        yield from _settlement(scene)


def _end_of_trick(scene: Scene[Any]) -> Iterator[str]:
    state, before, action = scene.state, scene.before(), scene.moves[-1].action
    taker, cards = state.maker, before.trick | before.named
    if before.phase == GIVING:
        taker = after(taker, 1 if action == GIVE_NEXT else -1)
    if cards != only(DOG) and not scoring.is_double_victory(state):
        yield f"The trick went to {scene.names[taker]}, with {5 * fives_in(cards)} points"
    if state.player not in (NOBODY, taker):
        yield f"The lead went to {scene.names[state.player]}"


def _settlement(scene: Scene[Any]) -> Iterator[str]:
    state, names = scene.state, scene.names
    first, last = state.finish.index(1), members(state.still_in)[0]
    if scoring.is_double_victory(state):
        yield f"{_team(scene, first)} won a double victory, for {scoring.DOUBLE_VICTORY} points"
    else:
        yield (
            f"{names[last]} came last, and lost {5 * fives_in(state.hand[last])} points in hand to "
            f"the other team and {5 * state.taken[last]} in tricks to {names[first]}"
        )
    for seat in members(state.tichu | state.grand_tichu):
        call, points = "Grand " * has(state.grand_tichu, seat), scoring.call_score(state, seat)
        yield f"{names[seat]} {'won' if points > 0 else 'lost'} {abs(points)} by the {call}Tichu"
    yield _scores(scene)


def headings(scenes: Sequence[Scene[Any]]) -> Iterator[str]:
    starts = set[int]()
    for state in (scene.state for scene in scenes):
        if state.phase == LEADING:
            starts.add(size(all_played(state)))
        yield f"Trick {len(starts)}" if starts else _HEADLINES[state.phase]


def deed(scene: Scene[Any]) -> str:
    action = scene.moves[-1].action
    if action in (TICHU, GRAND_TICHU):
        return f"called a {'Grand ' * (action == GRAND_TICHU)}Tichu"
    if action >= FIRST_WISH:
        return f"wished for the rank {RANK_NAMES[scene.state.wish]}"
    before = scene.before()
    if action == PASS:
        return _PASSES[before.phase]
    if action < CARDS:
        return f"picked {CARD_NAMES[action]} for {scene.names[taker_of(before.picked)]}"
    if before.phase == GIVING:
        return "gave the trick away"
    return f"played {described(before.named, play_ended_by(before, action))}"


def briefing(scene: Scene[Any]) -> Iterator[str]:
    state = scene.state
    yield from recap(scene)
    yield f"The teams are {_team(scene, 0)} against {_team(scene, 1)}"
    if state.top:
        yield f"To beat the last play takes {what_beats(state.top)}"
    if scene.seat == state.player and LEADING <= state.phase <= BOMBING and not state.named:
        yield "A legal card begins a play. You may give all its cards as one move"


def is_quiet(scene: Scene[Any]) -> bool:
    """A bomb that is not played, unless the trick ends with that."""
    is_idle_pass = scene.moves[-1].action == PASS and scene.state.questions
    return bool(is_idle_pass and scene.before().phase == BOMBING)


def for_prompts(scene: Scene[Any], tableau: Tableau) -> Tableau:
    """The headline names the play to beat."""
    return replace(tableau, piles=tableau.piles[bool(scene.state.top) :])


DISPLAY = Display(
    tableau,
    events,
    face,
    headings=headings,
    recap=recap,
    deed=deed,
    briefing=briefing,
    for_prompts=for_prompts,
    is_quiet=is_quiet,
)
