"""All that a person's browser is ever told of a table. It holds only what that seat may see."""

import json
from collections import Counter
from functools import cache
from typing import Any

from cardagents.serving.sitting import YOU, Sitting
from cardenvs import Game
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.display import Place
from cardenvs.engine.whole_plays import label_of, legal_moves, name_of
from cardenvs.render import narration
from cardenvs.render.in_full import InFull, stand_ins
from cardenvs.render.lettering import Lettering
from cardenvs.render.live import LiveRound, cards_of

_LATEST_ROUNDS = 20


@cache
def lettering_of(game: Game) -> Lettering:
    """With all cards, in an order that tells nothing."""
    lettering = Lettering(game)
    lettering.letters(game.card_names)
    return lettering


class View:
    def __init__(self, sitting: Sitting, member: int, has_hints: bool) -> None:
        self._sitting, self._member, self._has_hints = sitting, member, has_hints
        self._round: LiveRound | None = None

    def message(self) -> str:
        sitting, game, seating = self._sitting, self._sitting.game, self._sitting.seating()
        seat, lettering = seating.index(self._member), lettering_of(game)
        live = self._live_round(seat)
        names = narration.short_names([sitting.names[member] for member in seating])
        names[seat] = YOU
        scene, in_full = live.catch_up(), InFull(game, names)
        tableau, words = in_full.tableau(live.tableau()), in_full.text
        shown = {
            "step": sitting.step,
            "title": narration.title(game, scene),
            "name": sitting.names[self._member],
            "names": names,
            "own": seat,
            "player": scene.state.player,
            "headline": tableau.headline,
            "prompt": tableau.prompt,
            "trick": lettering.trick(tableau),
            "piles": lettering.piles(tableau),
            "places": list(map(lettering.place, tableau.places)),
            "notes": tableau.notes,
            "moves": [
                (heading, [([*map(words, said)], lettering.letters(cards)) for said, cards in told])
                for heading, told in live.latest_moves()
            ],
            "scores": sitting.totals[seating].round(4).tolist(),
            "rounds": [
                (each.game, each.number, each.rewards[seating].round(4).tolist())
                for each in sitting.rounds[-_LATEST_ROUNDS:]
            ],
        }
        if scene.state.player == NOBODY:
            shown["waiting"] = [
                at for at, member in enumerate(seating) if member in sitting.waiting
            ]
        elif sitting.to_act == self._member:
            shown |= self._choices(tableau.places[seat], in_full)
        return json.dumps(shown, ensure_ascii=False, separators=(",", ":"))

    def _live_round(self, seat: int) -> LiveRound:
        """One that has ended stays on the table until all have asked for the next."""
        table, live = self._sitting.table, self._round
        number = table.rounds_over - bool(self._sitting.waiting)
        if not (live and live.table is table and live.number == number):
            self._round = live = LiveRound(table, number, seat, stand_ins(table.game))
        return live

    def _choices(self, own: Place, in_full: InFull) -> dict[str, Any]:
        sitting, game = self._sitting, self._sitting.game
        cards = {move: cards_of(game, move) for move in legal_moves(game, sitting.table.records)}
        held, letters = Counter([*own.hand, *own.face_up]), lettering_of(game).letters
        offers = [
            (name_of(game, move), in_full.text(label_of(game, move)), letters(cards[move]))
            for move in cards
        ]
        return {
            "offers": offers,
            # Where one asks for another seat's cards, a tap on one's own would mislead.
            "areOwnCards": all(Counter(each) <= held for each in cards.values()),
            "hasHints": self._has_hints,
            "hint": sitting.hint,
        }
