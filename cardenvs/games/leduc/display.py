"""A round as people see it."""

from collections.abc import Iterator
from dataclasses import replace

from cardenvs.cards.faces import rank_face
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.display import Display, Face, Pile, Place, Tableau
from cardenvs.engine.scene import Scene
from cardenvs.games.leduc.betting import reward
from cardenvs.games.leduc.observation import has_seen
from cardenvs.games.leduc.state import BOARD, NONE, LeducOptions, position_of


def face(card: str) -> Face:
    rank, is_red = rank_face(card[0]), card[1] == "H"
    return rank._replace(name=rank.name + "♠♥"[is_red], suit="Herz" if is_red else None)


def facts(scene: Scene[LeducOptions], seat: int) -> dict[str, str]:
    own, seen = position_of(scene.state, seat), replace(scene, seat=seat)
    places = {"dealt": own, "board": BOARD, "shown": 1 - own}
    return {name: card for name, place in places.items() if (card := _card(seen, place))}


def tableau(scene: Scene[LeducOptions]) -> Tableau:
    state, places = scene.state, []
    for position in (position_of(state, seat) for seat in range(2)):
        status = f"stake {state.stake[position]}" + ", folded" * (position == state.folded)
        places.append(Place([_card(scene, position)], status))
    headline = ("Before the board", "After the board")[state.street]
    notes = [f"Moves: {', '.join(scene.action_names[move.action] for move in scene.moves)}"]
    piles = [Pile("Board", [_card(scene, BOARD)])]
    return Tableau(headline, places, piles=piles, notes=notes * bool(scene.moves))


def events(scene: Scene[LeducOptions]) -> Iterator[str]:
    state = scene.state
    if state.player == NOBODY:
        for seat in range(2 * (state.folded == NONE)):
            yield f"{scene.names[seat]} showed {_spoken(scene, position_of(state, seat))}"
        won = reward(state, scene.rules, 0)
        yield f"{scene.names[won < 0]} won {abs(won):g}" if won else "The pot was split"
    elif state.street and not state.bets:
        yield f"The board was {_spoken(scene, BOARD)}"


def _card(scene: Scene[LeducOptions], place: int) -> str | None:
    is_seen = scene.seat is None or has_seen(scene.state, scene.rules, scene.seat, place)
    return scene.card_names[scene.state.deck[place]] if is_seen else None


def _spoken(scene: Scene[LeducOptions], place: int) -> str:
    return face(scene.card_names[scene.state.deck[place]]).name


DISPLAY = Display(tableau, events, face)
