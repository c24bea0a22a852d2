"""Games of one person against agents, one after another, and their scores."""

from collections.abc import Iterable, Sequence

import cardenvs
from cardagents.agent.base import Agent, act_fairly
from cardagents.agent.kit import kit_of
from cardenvs import Game, Table, Tafel

YOU = "You"


def first_table(game: Game, seed: int | None) -> Table:
    if _has_a_stock(game) and game.num_rounds == 1:  # in which nobody could ever win it
        game = cardenvs.load(game.id, **{**game.rules, "rounds": kit_of(game).stock_rounds})
    return game.table(seed)


class Evening:
    """`people` are the person and then the `agents`, clockwise. The table may be in mid-game."""

    def __init__(self, table: Table, seat: int, agents: Sequence[Agent]) -> None:
        self.table, self.seat, self.agents = table, seat, agents
        self.earlier: list[Table] = []
        self.people = [YOU, *_directions(len(agents))]
        self.paid, self.totals = dict[str, float](), dict.fromkeys(self.people, 0.0)
        self._has_a_stock = _has_a_stock(table.game)
        keeps_tafel = kit_of(table.game).keeps_tafel
        self.tafel = Tafel(self.people, stock=self._has_a_stock) if keeps_tafel else None
        self._name_the_seats()
        for paid in table.outcomes["reward"]:
            self._book(paid)

    @property
    def can_go_on(self) -> bool:
        """A new episode would empty the Stock."""
        return not (self.table.done and self._has_a_stock)

    def agents_choice(self) -> int:
        """Of the agent whose turn it is."""
        place = (self.table.player - self.seat) % len(self.people)
        return act_fairly(self.agents[place - 1], self.table)

    def play(self, action: int | str) -> bool:
        """Returns whether the move ended a round, which has then `paid` each of the people."""
        rounds_over = self.table.rounds_over
        self.table.play(action)
        if has_ended := self.table.rounds_over > rounds_over:
            self._book(self.table.outcome["reward"])
        return has_ended

    def deal_anew(self) -> None:
        # Each episode has the same first dealer, so the people move on in its place.
        self.seat = (self.seat - self.table.rounds_over) % len(self.people)
        self.earlier.append(self.table)
        self.table = self.table.next_episode()
        self._name_the_seats()

    def _name_the_seats(self) -> None:
        self.table.names = [*self.people[-self.seat :], *self.people[: -self.seat]]

    def _book(self, by_seat: Iterable[float]) -> None:
        self.paid = dict(zip(self.table.names, by_seat, strict=True))
        self.totals = {name: total + self.paid[name] for name, total in self.totals.items()}
        if self.tafel:
            self.tafel.add(self.paid)


def _has_a_stock(game: Game) -> bool:
    return bool(kit_of(game).stock_rounds) and not game.setup.is_zero_sum


def _directions(others: int) -> list[str]:
    """Clockwise, as the turn goes."""
    known = {1: ["Across"], 2: ["Left", "Right"], 3: ["Left", "Across", "Right"]}
    return known.get(others) or [f"Agent {number}" for number in range(1, others + 1)]
