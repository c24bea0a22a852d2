"""Which rows of a score sheet are games, and which are totals.

The rows are read in each way in which they could be meant. A reading is taken only if the others
fit worse, as they need more games that cannot be, or more totals that are wrong.
"""

from collections import Counter
from decimal import Decimal
from enum import Enum, auto
from functools import reduce

from cardenvs.tafel import words
from cardenvs.tafel.payouts import Amounts, is_a_payout, minus, mostly, plus
from cardenvs.tafel.sheet_rows import Row, Says


class _Is(Enum):
    GAME = auto()
    TOTAL = auto()
    COINCIDENCE = auto()  # a game's amounts, which equal the sums above
    EITHER = auto()
    WORKED_OUT = auto()  # from the total above it, such as the same in euros


class Reading:
    def __init__(self, width: int) -> None:
        self.games: list[tuple[Row, Amounts]] = []
        self.totals: list[Row] = []
        self.worked_out: list[Row] = []
        self.doubts: list[Row] = []  # they are among the games
        self.coincidences: list[Row] = []  # however they were taken
        self.games_since_total = 0
        self.games_have_headings = False  # such as the dealer's name
        self.question = ""  # what the sheet leaves open, and how to settle it
        self.sums: Amounts = (Decimal(),) * width
        self._wrong: list[tuple[Row, Amounts | None]] = []  # None above the first game
        self._marks = {self.sums}  # the sums at each total, from which a subtotal may count

    @property
    def wrong_totals(self) -> list[tuple[Row, Amounts]]:
        """Each with what it should be. One that stands above games may count them in."""
        return [(r, sums or self.sums) for r, sums in self._wrong if not _agrees(r, self.sums)]

    @property
    def misfits(self) -> int:
        return sum(not is_a_payout(paid) for _, paid in self.games) + len(self.wrong_totals)

    def add_game(self, row: Row, paid: Amounts) -> None:
        self.games.append((row, paid))
        self.sums = plus(self.sums, paid)
        self.games_since_total += 1
        self.games_have_headings |= row.has_a_heading

    def add_total(self, row: Row) -> None:
        if not self.games:
            self._wrong.append((row, None))
        elif not (self.adds_up_to(row) or _agrees(row, self.sums) or self.converts_the_total(row)):
            self._wrong.append((row, self.sums))
        self.totals.append(row)
        self._marks.add(self.sums)
        self.games_since_total = 0

    def adds_up_to(self, row: Row) -> bool:
        is_in_euros = tuple(100 * each for each in row.amounts) == self.sums
        is_in_cents = minus(self.sums, row.amounts) in self._marks
        return is_in_cents or (is_in_euros and not self.ends_in_a_total)

    @property
    def ends_in_a_total(self) -> bool:
        return bool(self.games) and not self.games_since_total

    @property
    def is_confirmed(self) -> bool:
        """By a total of all games, which is no coincidence."""
        last = self.totals[-1] if self.ends_in_a_total else None
        return bool(last and last.amounts == self.sums and last not in self.coincidences)

    def converts_the_total(self, row: Row) -> bool:
        """As from points to money."""
        return self.ends_in_a_total and _is_a_multiple(row.amounts, self.sums)

    def is_a_footnote(self, row: Row, paid: Amounts) -> bool:
        """Below a total, with a heading as no game has one, and with no game's amounts."""
        is_a_game = is_a_payout(paid) and min(paid) <= 0
        is_odd = row.has_a_heading and not (self.games_have_headings or row.says or is_a_game)
        return self.ends_in_a_total and is_odd


def reading_of(rows: list[Row], width: int, running: bool | None, total: bool | None) -> Reading:
    """`total` says whether the last row is one."""
    if total is not None and rows:
        says = Says.IN_ITS_HEADING if total else Says.NOTHING
        rows = [*rows[:-1], rows[-1]._replace(says=says, label="", is_numbered=not total)]
    if running:
        return _as_running_totals(rows, width)
    # A coincidence is never a total, or only below several games, or always.
    readings = [_as_games(rows, width, total, fewest) for fewest in (len(rows), 2, 1)]
    reading = min(readings, key=lambda each: (each.misfits, not each.is_confirmed))
    has_bare_totals = any(not (row.says or row.stands_out) for row in reading.totals)
    doubts = reading.doubts or reading.coincidences * has_bare_totals
    if doubts and not reading.is_confirmed:
        reading.question = _game_or_total(doubts[0], is_last=doubts[0] is rows[-1])
    if running is None:
        reading.question = _if_running(reading, _as_running_totals(rows, width)) or reading.question
    return reading


def _as_running_totals(rows: list[Row], width: int) -> Reading:
    reading = Reading(width)
    for row in rows:
        pairs = zip(row.cells, reading.sums, strict=True)
        paid = tuple(Decimal() if new is None else new - old for new, old in pairs)
        is_like_a_game = is_a_payout(paid) or any(game.says for game, _ in reading.games[-1:])
        is_news = any(paid) and is_like_a_game and words.SCORE_SO_FAR.match(row.label)
        if row.says >= Says.IN_A_NOTE and not row.is_numbered and not is_news:
            reading.add_total(row)
        elif reading.is_a_footnote(row, paid):
            reading.worked_out.append(row)
        else:
            reading.add_game(row, paid)
    return reading


def _as_games(rows: list[Row], width: int, total: bool | None, fewest: int) -> Reading:
    """A coincidence is taken for a total if it comes `fewest` games after the last one."""
    reading = Reading(width)
    for row in rows:
        is_last = row is rows[-1]
        if is_last and total is not None:
            kind = _Is.TOTAL if total else _Is.GAME
        elif row is rows[0] and _sums_those_below(row, rows[1:]):
            kind = _Is.TOTAL
        else:
            kind = _kind_of(row, reading, is_last)
        if kind is _Is.COINCIDENCE:
            reading.coincidences.append(row)
            if reading.games_since_total >= fewest:
                kind = _Is.TOTAL
            elif (is_last or row.says) and (len(reading.games) > 1 or (is_last and row.says)):
                kind = _Is.EITHER
        if kind is _Is.TOTAL:
            reading.add_total(row)
        elif kind is _Is.WORKED_OUT:
            reading.worked_out.append(row)
        else:
            reading.add_game(row, row.amounts)
            reading.doubts += [row] * (kind is _Is.EITHER)
    return reading


def _kind_of(row: Row, above: Reading, is_last: bool) -> _Is:
    adds_up, could_be_a_game = any(row.amounts) and above.adds_up_to(row), is_a_payout(row.amounts)
    if row.is_numbered:
        is_a_total = (adds_up and len(above.games) > 1) or row.says >= Says.IN_A_NOTE
        return _Is.TOTAL if is_a_total and not could_be_a_game else _Is.GAME
    if row.says is Says.IN_ITS_HEADING:
        return _Is.TOTAL
    if adds_up:
        is_plain = len(above.games) > 1 and (row.stands_out or not could_be_a_game)
        is_called_so = row.says is Says.IN_A_NOTE or (row.stands_out and row.has_a_heading)
        return _Is.TOTAL if is_plain or is_called_so else _Is.COINCIDENCE
    if row.says is Says.IN_A_NOTE:
        return _Is.EITHER if could_be_a_game else _Is.TOTAL
    if above.converts_the_total(row):
        if not could_be_a_game or words.MONEY.search(row.line.cells[0]):
            return _Is.WORKED_OUT
        return _Is.EITHER if row.has_a_heading and not above.games_have_headings else _Is.GAME
    if above.is_a_footnote(row, row.amounts):
        return _Is.WORKED_OUT
    if could_be_a_game:
        return _Is.GAME
    return _Is.EITHER if row.says or _may_be_a_wrong_total(row, above, is_last) else _Is.GAME


def _may_be_a_wrong_total(row: Row, above: Reading, is_last: bool) -> bool:
    if len(above.games) < 2:
        return False
    missing = minus(above.sums, row.amounts)
    right = sum(bool(own) and not gap for own, gap in zip(row.amounts, missing, strict=True))
    if not is_last:
        return row.stands_out and right > 1
    games = {paid for _, paid in above.games}
    # One or two games were forgotten, or one has the wrong sign.
    lacks_games = missing in games or any(minus(missing, paid) in games for paid in games)
    is_alike = right > 1 or (lacks_games and len(above.games) > 2)
    return row.stands_out or above.ends_in_a_total or is_alike or _is_out_of_place(row, above)


def _is_out_of_place(row: Row, above: Reading) -> bool:
    """Amounts that are no payout below payouts, unless they are off or could be a Ramsch's."""
    missing = minus(above.sums, row.amounts)
    is_off = sum(row.amounts) and sum(missing)  # a total is as far off as its games
    if is_off or not mostly(is_a_payout(paid) for _, paid in above.games):
        return False
    is_one_against_all = 1 in Counter(each > 0 for each in row.amounts if each).values()
    is_near = sum(map(abs, missing)) <= sum(map(abs, row.amounts)) or is_a_payout(missing)
    return is_near or _is_a_multiple(row.amounts, above.sums) or not is_one_against_all


def _is_a_multiple(amounts: Amounts, sums: Amounts) -> bool:
    rates = {a / b if b else None for a, b in zip(amounts, sums, strict=True) if a or b}
    return len(rates) == 1 and any(rates)


def _sums_those_below(row: Row, below: list[Row]) -> bool:
    if len(below) < 2 or row.is_numbered or (is_a_payout(row.amounts) and not row.stands_out):
        return False
    return row.amounts == reduce(plus, (each.amounts for each in below))


def _agrees(total: Row, sums: Amounts) -> bool:
    """Where it has amounts, which may be euros for cents."""
    pairs = [(a, b) for a, b in zip(total.cells, sums, strict=True) if a is not None]
    return any(all(a * unit == b for a, b in pairs) for unit in (1, 100))


def _if_running(games: Reading, running: Reading) -> str:
    if running.misfits > games.misfits or not mostly(is_a_payout(p) for _, p in running.games):
        return ""
    advice = "pass --running if they are the totals so far, or --no-running to add them up"
    if games.doubts:
        advice += "; --total says that the last row is the total of the others"
    if running.misfits < games.misfits:
        return f"its rows look like running totals, and not like single games: {advice}"
    # Nobody keeps totals that never change, and they hardly come back to zero twice.
    written = [row.amounts for row, _ in running.games]
    never_change = len(written) > 2 and len(set(written)) == 1
    if running.sums == games.sums or never_change or sum(not any(row) for row in written[1:]) > 1:
        return ""
    return f"its rows fit running totals as well as single games: {advice}"


def _game_or_total(row: Row, is_last: bool) -> str:
    said = f", {row.label[:40]!r}," * bool(row.label)
    advice = "delete it if it is a total, or else number the games in a column 'Nr'"
    if is_last:
        advice = "pass --total if it is a total, or --no-total if it is a game"
    return f"line {row.line.number}{said} could be a game or a total: {advice}"
