"""How the kernels report an illegal action, without waiting for the host."""

import numpy as np

from cardenvs.compiler.records import member, record_dtype
from cardenvs.engine.loaded import LoadedGame
from cardenvs.errors import illegal_action
from cardenvs.play.gpu.arrays import downloaded, empty, one_row, upload
from cardenvs.play.gpu.protocol import Gpu
from cardenvs.support.arrays import Ints

NONE_REFUSED = 2**62


class Refusal:
    """A table's latest, kept because the table may move on before the host looks."""

    action: int = member(np.int64)
    is_signed: bool = member(np.bool_)
    player: int = member(np.int8)
    legal: Ints = member(np.int64, "action_words")


def refusal_dtype(game: LoadedGame) -> np.dtype[np.void]:
    return record_dtype(Refusal, game.spec.record_sizes)


class Verdict:
    def __init__(self, gpu: Gpu, game: LoadedGame, tables: int) -> None:
        self._game = game
        self.refusals = empty(gpu, (tables,), refusal_dtype(game))
        self.lowest_row = empty(gpu, (1,), np.int64)
        self._clear()

    def check(self) -> None:
        """Wait for the default stream, and raise what was refused since the last check."""
        row = int(downloaded(self.lowest_row)[0])
        if row != NONE_REFUSED:
            self._clear()
            refusal = downloaded(one_row(self.refusals, row))
            action = refusal["action"].view(np.int64 if refusal["is_signed"][0] else np.uint64)
            seat, legal = int(refusal["player"][0]), self._game.kernel.legal_actions(refusal)
            raise illegal_action(self._game.action_names, seat, int(action[0]), legal, row)

    def _clear(self) -> None:
        upload(np.array([NONE_REFUSED]), self.lowest_row)
        self.lowest_row._gpu.synchronize()  # the next step may be on another stream
