"""`python -m cardenvs.testing GAME`: a line for each check, and the exit code 1 if one fails."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from cardenvs.play.game import load
from cardenvs.testing.checks import CHECKS
from cardenvs.testing.golden import check_golden, write_golden
from cardenvs.testing.running import Check, Outcome
from cardenvs.testing.trial import Trial
from cardenvs.testing.variants import trials_of

# After one of these has failed, compiled code may crash or never return.
_VITAL = ("plain_python", "bounds")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m cardenvs.testing",
        description="Check a game against what holds for every game.",
        epilog="checks:\n" + "\n".join(f"  {check.name:20}{check.summary}" for check in CHECKS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("game", help="a registered name")
    add("--import", dest="module", help="a module that registers the game, if none is installed")
    add("--variant", action="append", metavar="A=1,B=2", help="options to try, not the extremes")
    add("--check", action="append", choices=list(map(str, CHECKS)), metavar="NAME", help="only it")
    add("--effort", type=float, default=1, help="a factor on how much is played")
    add("--golden", metavar="FILE", help="also compare with this golden playthrough")
    add("--write-golden", metavar="FILE", help="write a golden playthrough, if all checks pass")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    parser = _parser()
    given = parser.parse_args(arguments)
    try:
        if given.module:
            import_module(given.module)
        parse = load(given.game).rules.parse
        variants = given.variant and [parse(each.split(",")) for each in given.variant]
        trials = trials_of(given.game, variants, effort=given.effort)
    except (ImportError, TypeError, ValueError) as error:
        parser.error(str(error))
    print(f"{trials[0].game.id}, under {len(trials)} set{'s' * (len(trials) > 1)} of options")
    if not _all_pass([c for c in CHECKS if not given.check or c.name in given.check], trials):
        return 1
    try:
        if given.golden:
            check_golden(given.game, given.golden)
            print(f"passed  golden: {given.golden}")
        if given.write_golden:
            write_golden(given.game, given.write_golden)
            print(f"wrote   golden: {given.write_golden}")
    except AssertionError as error:
        print(f"FAILED  {error}")
        return 1
    except (OSError, UnicodeError) as error:
        parser.error(str(error))
    return 0


def _all_pass(checks: Sequence[Check], trials: Sequence[Trial]) -> bool:
    failed: list[str] = []
    for check in checks:
        if vital := [name for name in failed if name in _VITAL]:
            print(Outcome(check.name, 0, f"{vital[0]} has failed"))
            continue
        try:
            print(check._run(trials), flush=True)
        except AssertionError as error:
            print(f"FAILED  {error}", flush=True)
            failed.append(check.name)
    return not failed


if __name__ == "__main__":
    sys.exit(main())
