"""What the games' features share: reading an observation, and the suits of a French deck."""

from collections.abc import Iterable, Sequence

from cardagents.agent.features import Symmetry
from cardenvs import Game
from cardenvs.compiler.intrinsics import shift_in_zeros, wrapping_mul
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import read_word
from cardenvs.compiler.views import rest_of
from cardenvs.support.arrays import Bytes

COUNTS, SIZES = (0, 1, 2, 3), (0, 1, 2, 3, 4, 6, 9, 13)  # thresholds for a rank, and for a hand

_GATHER = 0x0102040810204080  # times eight bytes of 0 or 1, it has them as its highest bits


@jitable
def set_at(observation: Bytes, at: int, length: int) -> int:
    """The entries that are 1, in a field of 8 to 63 flags."""
    found = 0
    for whole in range(0, length, 8):
        start = min(whole, length - 8)
        flags = read_word(rest_of(observation, at + start))
        found |= shift_in_zeros(wrapping_mul(flags, _GATHER), 56) << start
    return found


def suits_alike(game: Game, fields: Iterable[str], actions: Sequence[range]) -> list[Symmetry]:
    """These fields and runs of actions go by suit, or by a card that is 4 * rank + suit."""
    sizes = {name: game.state_layout.fields[name].shape[-1] for name in fields}
    entries = [{name: range(suit, n, 4)[::-1] for name, n in sizes.items()} for suit in range(4)]
    return [Symmetry(entries, [[a for run in actions for a in run[s::4]] for s in range(4)])]
