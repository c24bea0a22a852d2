"""A step with one set of options compiled in, as the usual one has the default options."""

from collections.abc import Callable
from functools import cache
from typing import Any

from cardenvs.compiler.binding import given_constant
from cardenvs.compiler.views import rules_at
from cardenvs.engine import drivers
from cardenvs.engine.drivers import Outputs
from cardenvs.engine.loading import add_driver
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Bools, Ints, Records

# Compiling takes seconds, which a glance at many sets of options should not cost for each.
DECISIONS_TO_FIT = 4_000_000


class Stepper:
    """Names the driver for the next step under some options. All their batches share it."""

    def __init__(self, spec: GameSpec[Any], fixed_rules: bytes) -> None:
        self._spec, self._fixed_rules, self._decisions = spec, fixed_rules, 0
        self._name = "step" if fixed_rules == spec.usual_rules else None

    def driver_for(self, tables: int) -> str:
        if self._name is None:
            self._decisions += tables
            if self._decisions < DECISIONS_TO_FIT:
                return "step"
            name = f"step under {self._fixed_rules.hex()}"
            add_driver(self._spec, name, _step_under(self._fixed_rules))
            self._name = name
        return self._name


stepper_of = cache(Stepper)


def _step_under(fixed_rules: bytes) -> Callable[..., None]:
    """As `drivers.step`, for the rules records that begin with these bytes."""
    fixed: Any = given_constant(fixed_rules)

    def fitted_step(
        begin: int,
        end: int,
        states: Records,
        options: Records,
        actions: Ints,
        active: Bools,
        autoreset: bool,
        outputs: Outputs,
    ) -> None:
        rules = fixed(rules_at(options, 0))
        is_short = drivers.is_short_game(rules)
        drivers.step_rows(begin, end, states, rules, actions, active, autoreset, outputs, is_short)

    return fitted_step
