"""What is shown and asked in the terminal, in the course of an evening."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import count, filterfalse
from pathlib import Path

from rich.text import Text

from cardagents.cli import terminal
from cardagents.cli.common import unused_path
from cardagents.cli.menu import Menu
from cardagents.cli.tafel import running_totals, standings
from cardagents.rollouts.evening import Evening
from cardagents.searching.advice import advise
from cardenvs import Table
from cardenvs.engine.whole_plays import is_mid_play, label_of
from cardenvs.render import narration

_HELP = "Type a move, ? for a hint, or quit."
_HINTS_SHOWN = 4


class _Quit(Exception):
    pass


def _whole_play(table: Table, first: str) -> list[int]:
    """As the adviser would go on."""
    table.play(first)
    names = [first]
    while is_mid_play(table.game, table.records):
        names.append(advise(table, worlds=100).choice)
        table.play(names[-1])
    return list(map(table.game.action_names.index, names))


class Dialogue:
    def __init__(self, evening: Evening) -> None:
        self.evening, self._game, self._out = evening, evening.table.game, terminal.console()

    def run(self) -> None:
        evening = self.evening
        field = zip(evening.people[1:], evening.agents, strict=True)
        against = ", ".join(f"{name} ({agent.name})" for name, agent in field)
        self._out.print(f"Against you: {against}.")
        if evening.table.has_guessed_cards:
            self._out.print("The cards written as ? are guesses, and you play on with those.")
        self._out.print(_HELP)
        try:
            with suppress(_Quit, EOFError, KeyboardInterrupt):
                while self._play_round():
                    if evening.table.done:
                        evening.deal_anew()
        finally:  # also when a user's agent fails
            self._leave()

    def _play_round(self) -> bool:
        """Returns whether to go on. On a Tafel, each round counts as a game."""
        evening, table, out, has_ended = self.evening, self.evening.table, self._out, False
        while not has_ended:
            choose = self._ask if table.player == evening.seat else evening.agents_choice
            before, has_ended = int(table.records["moves"][0]), evening.play(choose())
            while is_mid_play(self._game, table.records):
                has_ended = evening.play(choose())
            scene = table.last_scene(evening.seat)
            if self._game.spec.display.is_quiet(scene):
                continue
            move, *events = narration.last_move(self._game, scene, scene.state.moves - before)
            out.print(f"  {move}")
            for event in events:
                out.print(f"  {event}.", style="bold" if has_ended else "")
        out.print(f"  {self._by_person(evening.paid)}", style="bold")
        totals = f"Totals: {self._by_person(evening.totals)}"
        out.print(f"\n{running_totals(evening.tafel) if evening.tafel else totals}")
        is_mid_game = not (table.done or evening.tafel)
        return is_mid_game or (evening.can_go_on and self._agrees("Another game?"))

    def _ask(self) -> int | str:
        table, out = self.evening.table, self._out
        out.print()
        terminal.show_table(out, self._game, table.scene(table.player))
        out.print((menu := Menu(table)).offers())
        while True:
            typed = self._input(menu.prompt)
            word = typed.casefold()
            if word in ("?", "hint"):
                with out.status("Thinking. The very first hint compiles the search, for a while."):
                    # The person plays the cards that are shown, even if they are guesses.
                    shown = table.resample(table.player, 0) if table.has_guessed_cards else table
                    advice = advise(shown, worlds=500)
                    whole = _whole_play(shown.copy(), advice.choice)
                terminal.show_advice(out, self._game, advice, _HINTS_SHOWN)
                if len(whole) > 1:
                    out.print(f"The whole play: {label_of(self._game, whole)}", style="bold")
            elif word in ("quit", "exit") or (word == "q" and not menu.is_card(word)):
                raise _Quit
            elif (action := menu.action(typed)) is not None:
                return action
            else:
                refusal = "" if word in ("", "help") else f"{typed!r} is not one of your moves. "
                out.print(refusal + _HELP)

    def _leave(self) -> None:
        if (tafel := self.evening.tafel) and tafel.rows:
            self._out.print(f"\n{standings(tafel)}")
        games = len(self.evening.earlier) + 1
        with suppress(EOFError, KeyboardInterrupt):
            if self._agrees(f"Save the {games} games?" if games > 1 else "Save this game?"):
                self._save()

    def _save(self) -> None:
        table, name, earlier = self.evening.table, self._game.spec.name, list[Path]()
        offered = unused_path(Path(f"{name}.json"))
        while True:
            try:
                path = Path(self._input(f"File [{offered}]") or offered).expanduser()
                if not path.exists() or self._agrees(f"Replace {path}?", by_default=False):
                    table.save(path)
                    self._save_earlier(path, earlier)
                    break
            except (OSError, RuntimeError, ValueError) as error:
                self._out.print(f"That did not work: {error}")
        how = f"replay {path} --html game.html" if table.done else f"play {name} --resume {path}"
        others = f", with the earlier games in {', '.join(map(str, earlier))}" * bool(earlier)
        self._out.print(f"Saved{others}. Go on with: cardenvs {how}", soft_wrap=True)

    def _save_earlier(self, last: Path, saved: list[Path]) -> None:
        """Beside the last game, under the next numbers that no file has."""
        paths = (last.with_stem(f"{last.stem}-{number}") for number in count(1))
        for table in self.evening.earlier[len(saved) :]:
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
        people = self.evening.people
        return narration.scores(people, [amounts[name] for name in people])
