"""Information states hold all that a seat saw, and nothing else."""

from itertools import islice

from cardenvs.engine.rolls import rolls_of
from cardenvs.play.table import Table
from cardenvs.testing.faults import Fault, deal_of, field_at, text_difference
from cardenvs.testing.trial import LONGEST_EPISODE, Trial, positions

# Each observation, and between two of them the seat that moved and its move as it was seen.
_Experience = tuple[bytes | tuple[int, int], ...]


def information_states(trial: Trial) -> int:
    """Information states differ exactly when what a seat saw differs, and they only grow."""
    _require_growth(trial)
    by_text: dict[str, tuple[_Experience, str]] = {}
    by_experience: dict[tuple[int, _Experience], tuple[str, str]] = {}
    for world in _near_misses(trial):
        for seat, seen in enumerate(_experiences(world)):
            text, deal = world.information_state(seat), deal_of(world)
            other_seen, other_deal = by_text.setdefault(text, (seen, deal))
            if other_seen != seen:
                what = f"facts omits {_first_difference(world, seen, other_seen)}"
                raise Fault(f"{what}\n  against the deal: {other_deal}", world, seat)
            other_text, other_deal = by_experience.setdefault((seat, seen), (text, deal))
            if difference := text_difference(text, other_text):
                what = f"facts tells what no observation showed: the texts differ {difference}"
                raise Fault(f"{what}\n  against the deal: {other_deal}", world, seat)
    return len(by_text)


def _near_misses(trial: Trial) -> list[Table]:
    """One seat's worlds differ a little from the true one for the other seats."""
    tables = []
    for seed in trial.seeds(3):
        for table, viewer in trial.some_positions(seed, share=0.15):
            if table._round or len(table._history.moves) > 60:
                break
            tables += [table.copy()]
            tables += [table.resample(viewer, n) for n in range(2 * trial.can_resample)]
    return tables


def _experiences(table: Table) -> list[_Experience]:
    """Of each seat, in a first round."""
    again, seats = table.copy(), range(table.game.num_players)
    again._redeal(table._history.decks[0].tolist())
    seen: list[list[bytes | tuple[int, int]]] = [[again.observe(s).tobytes()] for s in seats]
    for scene in table._history.round_so_far(0)[1:]:
        (_, mover, action), state = scene.moves[-1], scene.state
        again._play_with_rolls(action, rolls_of(state))
        for seat in seats:
            move = mover, action if mover == seat else state.shown
            seen[seat] += [move, again.observe(seat).tobytes()]
    return [tuple(each) for each in seen]


def _first_difference(table: Table, one: _Experience, other: _Experience) -> str:
    for number, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs and isinstance(mine, bytes):
            index = next(n for n, byte in enumerate(mine) if byte != theirs[n])
            field = field_at(table.game.layout, index)
            return f"what the observation showed after {number // 2} moves, in the {field}"
    return "a move that the seat saw"


def _require_growth(trial: Trial) -> None:
    game, told, text = trial.game, "", ""
    untold = game.table(2)
    for table in islice(positions(game.table(2)), trial.scaled(LONGEST_EPISODE // 2)):
        if not (text := table.information_state(1)).startswith(told):
            raise Fault("the information state has lost or changed its beginning", table, 1)
        told, moves = text.rpartition("\n")[0], len(table._history.moves)
    for *_, action in table._history.moves[:moves]:
        untold.play(action)
    if difference := text_difference(text, untold.information_state(1)):
        what = f"facts depends on more than its scene: told late, the text differs {difference}"
        raise Fault(what, untold, 1)
    if text.count("\nScores: ") != untold._round:
        raise Fault("the information state lacks a line of scores for each round", untold, 1)
