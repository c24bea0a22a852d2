"""A table and advice on it, in the terminal."""

from collections.abc import Iterable, Mapping
from typing import Any

from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from cardagents.evaluation.exports import aligned
from cardagents.searching.advice import Advice
from cardenvs import Game
from cardenvs.engine.display import Cards, Place, Tableau
from cardenvs.engine.scene import Scene
from cardenvs.render import art, guesses, narration

# As in pictures, but darker where letters need it.
_COLOURS = {**art.COLOURS, "Gras": "#1b6b21", "Schellen": "#8a6100", None: "black"}
_MOST_BACKS = 8


def console() -> Console:
    """One that prints names as they are."""
    return Console(markup=False, highlight=False, emoji=False)


def show_table(out: Console, game: Game, scene: Scene[Any], tableau: Tableau | None = None) -> None:
    """By default the tableau is the scene's own."""
    tableau = tableau or game.spec.display.tableau(scene)
    out.rule(Text(f"{narration.title(game, scene)}: {tableau.headline}"), style="dim")
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="bold", max_width=24, overflow="fold")
    grid.add_column(overflow="fold")
    first = 0 if scene.seat is None else scene.seat + 1
    *others, own = ((first + n) % game.num_players for n in range(game.num_players))
    for seat in others:
        grid.add_row(Text(scene.names[seat]), _place(out, game, tableau.places[seat]))
    if tableau.trick:
        played = (Text(f"{scene.names[s]} ") + _cards(game, [card])[0] for s, card in tableau.trick)
        grid.add_row(
            "Last trick" if tableau.is_trick_over else "Trick", _wrapped(out, played, "  ")
        )
    for label, cards in tableau.piles:
        grid.add_row(Text(label), _wrapped(out, _cards(game, cards)))
    grid.add_row(Text(scene.names[own]), _place(out, game, tableau.places[own]))
    out.print(grid)
    for note in tableau.notes:
        out.print(note, style="dim")
    if tableau.prompt:
        out.print(narration.to_act(scene, tableau))


def show_advice(out: Console, game: Game, advice: Advice, most: int | None = None) -> None:
    label, best = game.spec.display.label, advice.values[0].value
    digits = narration.digits_of_values(game)
    rows = [
        [
            label(action) + f" ({action})" * (most is None and label(action) != action),
            f"{value:+.{digits}f}",
            f"{best - value:.{digits}f} ±{margin:.{digits}f}" if number else "",
        ]
        for number, (action, value, margin) in enumerate(advice.values)
        if most is None or number < most or action == advice.choice
    ]
    out.print(f"{advice.agent} would play: {label(advice.choice)}", style="bold")
    out.print("\n".join(aligned([["action", "value", "behind the best"], *rows])), soft_wrap=True)


def show_open_values(out: Console, values: Mapping[str, float]) -> None:
    rows = [[action, f"{value:+g}"] for action, value in values.items()]
    out.print("\nWith open cards and the best play on both sides:", style="bold")
    out.print("\n".join(aligned([["action", "payout"], *rows])), soft_wrap=True)


def _place(out: Console, game: Game, place: Place) -> Text:
    pieces = _cards(game, place.hand)
    for label, cards in (("face up", place.face_up), ("face down", place.face_down)):
        pieces += [
            Text(f"{' ' * bool(pieces)}{label} ", "dim") + Text(" ").join(_cards(game, cards))
        ] * bool(cards)
    return _wrapped(out, [*pieces, *[Text(f"({place.status})")] * bool(place.status)])


def _cards(game: Game, cards: Cards) -> list[Text]:
    shown = []
    for name, is_guess in map(guesses.unmarked, filter(None, cards)):
        face = game.spec.display.face(name)
        colour = _COLOURS.get(face.suit, "black")
        shown.append(Text(f"[{name}{'?' * is_guess}]", f"bold {colour} on #fdf9ee"))
    hidden = len(cards) - len(shown)
    backs = "▒" * hidden if hidden <= _MOST_BACKS else f"{hidden} × ▒"
    return [Text(backs, "blue")] * bool(hidden) + shown


def _wrapped(out: Console, pieces: Iterable[Text], gap: str = " ") -> Text:
    """Lines break between cards, never inside one."""
    lines = [Text()]
    for piece in pieces:
        if lines[-1] and lines[-1].cell_len + len(gap) + piece.cell_len > out.width - 26:
            lines.append(Text())
        lines[-1].append(gap * bool(lines[-1])).append_text(piece)
    return Text("\n").join(lines)
