"""A game's compiled code under one set of options, for those who work on its records."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cardenvs.engine.bits import members
from cardenvs.engine.loading import engine_of
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Bytes, Ints, Records


class Kernel:
    """The compiled rules of a loaded game, which work on arrays of state records.

    Made by `cardenvs.load`, as `game.kernel`. It is for agents and loops that are compiled
    themselves. Like all kernels it checks nothing, so records and seats must be of this game.

    Attributes:
        rules (Records): An array of the one rules record. Never write to it.
    """

    def __init__(self, spec: GameSpec[Any], setup: Setup) -> None:
        self.rules, self.drivers = spec.rules_record(setup), engine_of(spec)
        self._dtype = spec.state_dtype
        self._observation_size = int(self.rules["observation_size"][0])

    def blank_records(self, count: int) -> Records:
        """Return `count` state records full of zeros."""
        return np.zeros(count, self._dtype)

    def legal_actions(self, records: Records) -> list[int]:
        """Return the sorted ids that may be played at the first of the `records`."""
        return members(int.from_bytes(records["legal"][0].astype("<i8").tobytes(), "little"))

    def observations(self, records: Records, seats: ArrayLike) -> Bytes:
        """Return what each of the `seats` knows at its row of the `records`."""
        out = np.empty((len(records), self._observation_size), np.int8)
        self.drivers.observe(0, len(out), records, self.rules, np.array(seats, np.int64), out)
        return out

    def seating_tickets(self, records: Records, count: int) -> Ints:
        """Return `count` random numbers for each of the `records`, fixed by its episode.

        None of them is negative.
        """
        tickets = np.empty((len(records), count), np.int64)
        self.drivers.seating_tickets(records, tickets)
        return tickets
