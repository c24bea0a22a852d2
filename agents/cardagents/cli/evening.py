"""Games of one person against agents, one after another."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path

from rich.text import Text

from cardagents.agent.base import Agent, act_fairly
from cardagents.cli import terminal
from cardagents.cli.common import unused_path
from cardagents.cli.menu import Menu
from cardagents.cli.tafel import running_totals, standings
from cardagents.searching.advice import advise
from cardenvs import Table, Tafel
from cardenvs.play import access
from cardenvs.render import narration

YOU = "You"
_HELP = "Type a move, ? for a hint, or quit."
_HINTS_SHOWN = 4


class _Quit(Exception):
    pass


class Evening:
    def __init__(self, table: Table, seat: int, agents: Sequence[Agent]) -> None:
        """`agents` sit clockwise from the person."""
        self._table, self._seat, self._agents = table, seat, agents
        self._earlier: list[Table] = []
        self._game, self._out = table.game, terminal.console()
        self._people = [YOU, *_directions(len(agents))]
        self._totals = dict.fromkeys(self._people, 0.0)
        self._tafel = None
        if access.spec_of(self._game).name == "schafkopf":
            self._tafel = Tafel(self._people, stock=self._game.rules["stock"])

    def play(self) -> None:
        field = zip(self._people[1:], self._agents, strict=True)
        self._out.print(
            f"Against you: {', '.join(f'{name} ({agent.name})' for name, agent in field)}."
        )
        if access.has_guessed_cards(self._table):
            self._out.print("The cards written as ? are guesses, and you play on with those.")
        self._out.print(_HELP)
        try:
            with suppress(_Quit, EOFError, KeyboardInterrupt):
                self._play_games()
        finally:  # also when a user's agent fails
            self._leave()

    def _play_games(self) -> None:
        self._name_the_seats()
        for paid in access.payouts(self._table):
            self._book(paid)
        while True:
            table = self._table
            self._play_round()
            if not (table.done or self._tafel):
                continue
            # A new episode would empty the Stock.
            if (table.done and self._game.rules.get("stock")) or not self._agrees("Another game?"):
                return
            if table.done:
                # Each episode has the same first dealer, so the people move on in its place.
                self._seat = (self._seat - access.rounds_over(table)) % len(self._people)
                self._earlier.append(table)
                self._table = access.next_episode(table)
                self._name_the_seats()

    def _name_the_seats(self) -> None:
        self._table.names = [*self._people[-self._seat :], *self._people[: -self._seat]]

    def _play_round(self) -> None:
        table, number = self._table, access.rounds_over(self._table)
        while access.rounds_over(table) == number:
            place = (table.player - self._seat) % len(self._people)
            table.play(act_fairly(self._agents[place - 1], table) if place else self._ask())
            move, *events = narration.last_move(
                self._game, access.scene_of_last_move(table, self._seat)
            )
            self._out.print(f"  {move}")
            for event in events:
                self._out.print(
                    f"  {event}.", style="" if access.rounds_over(table) == number else "bold"
                )
        self._out.print(f"  {self._by_person(self._book(access.payouts(table)[-1]))}", style="bold")
        totals = f"Totals: {self._by_person(self._totals)}"
        self._out.print(f"\n{running_totals(self._tafel) if self._tafel else totals}")

    def _book(self, paid: Iterable[float]) -> dict[str, float]:
        amounts = dict(zip(self._table.names, paid, strict=True))
        for name, amount in amounts.items():
            self._totals[name] += amount
        if self._tafel:
            self._tafel.add(amounts)
        return amounts

    def _ask(self) -> int:
        table, out, menu = self._table, self._out, Menu(self._table)
        out.print()
        terminal.show_table(out, self._game, access.scene(table, self._seat))
        out.print(menu.offers())
        while True:
            typed = self._input(menu.prompt)
            word = typed.casefold()
            if word in ("?", "hint"):
                with out.status("Thinking. The very first hint compiles the search, for a while."):
                    advice = advise(self._as_shown(), worlds=500)
                terminal.show_advice(out, self._game, advice, _HINTS_SHOWN)
            elif word in ("quit", "exit") or (word == "q" and not menu.is_card(word)):
                raise _Quit
            elif (action := menu.action(typed)) is not None:
                return action
            else:
                out.print(
                    f"{typed!r} is not one of your moves. " * (word not in ("", "help")) + _HELP
                )

    def _as_shown(self) -> Table:
        """The person plays the cards that are shown, even if they are guesses."""
        table = self._table
        return table.resample(self._seat, 0) if access.has_guessed_cards(table) else table

    def _leave(self) -> None:
        if self._tafel and self._tafel.rows:
            self._tafel.close()
            self._out.print(f"\n{standings(self._tafel)}")
        games = len(self._earlier) + 1
        with suppress(EOFError, KeyboardInterrupt):
            if self._agrees(f"Save the {games} games?" if games > 1 else "Save this game?"):
                self._save()

    def _save(self) -> None:
        name = access.spec_of(self._game).name
        offered = unused_path(Path(f"{name}.json"))
        earlier: list[Path] = []
        while True:
            try:
                path = Path(self._input(f"File [{offered}]") or offered).expanduser()
                if not path.exists() or self._agrees(f"Replace {path}?", by_default=False):
                    self._table.save(path)
                    self._save_earlier(path, earlier)
                    break
            except (OSError, RuntimeError, ValueError) as error:
                self._out.print(f"That did not work: {error}")
        next_step = (
            f"replay {path} --html game.html"
            if self._table.done
            else f"play {name} --resume {path}"
        )
        others = f", with the earlier games in {', '.join(map(str, earlier))}" * bool(earlier)
        self._out.print(f"Saved{others}. Go on with: cardenvs {next_step}", soft_wrap=True)

    def _save_earlier(self, last: Path, saved: list[Path]) -> None:
        """Beside the last game, under the next numbers that no file has."""
        paths = (last.with_stem(f"{last.stem}-{number}") for number in count(1))
        for table in self._earlier[len(saved) :]:
            table.save(path := next(filterfalse(os.path.lexists, paths)))
            saved.append(path)

    def _agrees(self, question: str, by_default: bool = True) -> bool:
        answers = {"": by_default, "y": True, "yes": True}
        answers |= dict.fromkeys(("n", "no", "q", "quit"), False)
        while (
            typed := self._input(f"{question} [{'Y/n' if by_default else 'y/N'}]").casefold()
        ) not in answers:
            self._out.print("Type y or n.")
        return answers[typed]

    def _input(self, prompt: str) -> str:
        try:
            return self._out.input(Text(f"{prompt}: ", "bold")).strip()
        except (EOFError, KeyboardInterrupt):
            self._out.print()
            raise

    def _by_person(self, amounts: Mapping[str, float]) -> str:
        return narration.scores(self._people, [amounts[name] for name in self._people])


def _directions(others: int) -> list[str]:
    """Clockwise, as the turn goes."""
    known = {1: ["Across"], 2: ["Left", "Right"], 3: ["Left", "Across", "Right"]}
    return known.get(others) or [f"Agent {number}" for number in range(1, others + 1)]
