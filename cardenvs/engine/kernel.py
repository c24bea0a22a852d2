"""A game's compiled code under one set of options, for those who work on its records."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cardenvs.engine.bits import members
from cardenvs.engine.drivers import ILLEGAL
from cardenvs.engine.rolls import Rolls, dictate
from cardenvs.support.arrays import Bytes, Records


class Kernel:
    """The compiled rules of a loaded game, which work on arrays of state records.

    Made by `cardenvs.load`, as `game.kernel`. It is for agents and loops that are compiled
    themselves. Like all kernels it trusts the records and seats that it is given.

    Attributes:
        rules (Records): An array of the one rules record. Never write to it.
    """

    def __init__(self, drivers: Any, rules: Records, state_dtype: np.dtype[Any]) -> None:
        self.drivers, self.rules, self._dtype = drivers, rules, state_dtype
        self._observation_size = int(rules["observation_size"][0])

    def blank_records(self, count: int) -> Records:
        """Return `count` state records full of zeros."""
        return np.zeros(count, self._dtype)

    def checked(self, records: Records) -> Records:
        """Return the `records`, or raise a `TypeError` if they are no row of this game's."""
        if not isinstance(records, np.ndarray) or (records.dtype, records.ndim) != (self._dtype, 1):
            raise TypeError("records must be an array of this game's, such as batch.records")
        return records

    def legal_actions(self, records: Records) -> list[int]:
        """Return the sorted ids that may be played at the first of the `records`."""
        return members(int.from_bytes(records["legal"][0].astype("<i8").tobytes(), "little"))

    def play(self, records: Records, action: int, rolls: Rolls = ()) -> bool:
        """Play an `action` at the first of the `records`, and return whether it was allowed.

        Its chance in play has the outcomes `rolls`, if any. No further round is dealt.
        """
        if rolls:
            dictate(records, rolls)
        return bool(self.drivers.play_table(records, self.rules, action) != ILLEGAL)

    def observations(self, records: Records, seats: ArrayLike) -> Bytes:
        """Return what each of the `seats` knows at its row of the `records`."""
        out = np.empty((len(records), self._observation_size), np.int8)
        self.drivers.observe(0, len(out), records, self.rules, np.array(seats, np.int64), out)
        return out
