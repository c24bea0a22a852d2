"""A driver is cached under all that it links, wherever that lies, and under nothing else."""

import pytest

from tests.common.test_processes import python

FILES = {
    "main.py": """
from cardenvs.compiler.cache import specialise
from game.rules import price
def driver():
    return price(1)
compiled = specialise(driver, "game")
print(compiled(), driver(), bool(compiled.stats.cache_hits))
""",
    "game/rules.py": """
import shared.helpers
from cardenvs.compiler.jit import jitable
from shared.constants import FACTOR, STEPS
from shared.helpers import add_one, looked_up, made, stub
@jitable
def price(n):
    n += stub(n)
    return FACTOR * add_one(n) + shared.helpers.by_module(n) + looked_up(n) + made(n) + STEPS[n]
""",
    "shared/constants.py": "import numpy\nFACTOR = 2\nSTEPS = numpy.array([0, 3])\nUNUSED = 4\n",
    "shared/python.py": """
import dataclasses, enum
class Suit(enum.Enum):
    H = 1
    def is_red(self):
        return self in RED
RED = {Suit.H}
class Plain:
    def __init__(self):
        self.extra = 0 + 0
@dataclasses.dataclass(slots=True)
class Slotted:
    size: int = 0
    def extra(self):
        return self.size * 1
WEIGHTS, SLOTTED = {0: 0, 1: 5}, Slotted()
def weight(n):
    from shared.late import LATE
    return WEIGHTS[n] * 6 * Suit.H.is_red() + Plain().extra + SLOTTED.extra() + LATE
""",
    "shared/late.py": "LATE = 0\n",
    "shared/helpers.py": """
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from numba.extending import overload
from shared.python import weight
@jitable
def add_one(n):
    return n + 1
@jitable
def by_module(n):
    return n + 8
@tabulated(int, 2)
def looked_up(n):
    return weight(n)
def make(offset):
    return jitable(lambda n: n + offset)
made = make(9)
def stub(n):
    return 0 * n
@overload(stub)
def implement(n):
    return lambda n: n - n
""",
}
EDITS = [
    ("shared/helpers.py", "n + 1", "n + 100"),
    ("shared/helpers.py", "n + 8", "n - 8"),
    ("shared/helpers.py", "make(9)", "make(90)"),
    ("shared/constants.py", "FACTOR = 2", "FACTOR = 20"),
    ("shared/constants.py", "[0, 3]", "[0, 30]"),
    ("shared/python.py", "1: 5", "1: 50"),
    ("shared/python.py", "* 6", "* 60"),
    ("shared/python.py", "0 + 0", "0 + 11"),
    ("shared/python.py", "size * 1", "size + 12"),
    ("shared/late.py", "0", "13"),
]


@pytest.fixture
def run(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def run(*edits):
        for name, old, new in edits:
            (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        (line,) = python("-B", "main.py", cwd=tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        return line.split()

    return run


def test_an_edited_helper_in_another_folder_takes_effect_and_a_comment_compiles_nothing(run):
    assert run() == ["56", "56", "False"]
    assert run(EDITS[0]) == ["254", "254", "False"]
    comment = "shared/helpers.py", "@jitable", "# a comment\n@jitable"
    assert run(comment, ("shared/constants.py", "UNUSED = 4", "UNUSED = 5"))[2] == "True"


@pytest.mark.slow
def test_so_does_an_edit_to_anything_else_that_a_driver_reaches(run):
    results = [run(), *map(run, EDITS)]
    assert all(compiled == plain for compiled, plain, _ in results)
    assert len({compiled for compiled, _, _ in results}) == len(results)
    assert run(("shared/helpers.py", "n - n", "-n"))[0] != results[-1][0]


@pytest.mark.slow
def test_a_constant_that_changes_within_a_process_leaves_no_old_code_in_the_cache(tmp_path):
    (tmp_path / "main.py").write_text("""
import sys
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
plain, looked_up = jitable(lambda: FACTOR), tabulated(int, 1)(lambda n: FACTOR)
def driver():
    return plain() + looked_up(0)
for FACTOR in map(int, sys.argv[1:]):
    print(specialise(driver, "game")())
""")
    assert python("main.py", "2", "100", cwd=tmp_path) == ["4", "200"]
    assert python("main.py", "100", cwd=tmp_path) == ["200"]
