"""With NUMBA_DISABLE_JIT=1 the rules run as plain Python, and play the same game."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardenvs.compiler.interpreter import IS_INTERPRETED
from cardenvs.engine.spec import GameSpec
from cardenvs.testing.checksums import checksums
from cardenvs.testing.faults import Fault, Skipped
from cardenvs.testing.trial import Trial

_CHILD = "from cardenvs.testing.checksums import main; main()"


def plain_python(trials: Sequence[Trial]) -> Iterator[int]:
    """As plain Python no index is out of bounds, and the game is the same as compiled."""
    if IS_INTERPRETED:
        raise Skipped("NUMBA_DISABLE_JIT is set, so there is no compiled game to compare with")
    runs = [(t.game, seed, max(t.scaled(150), 20)) for seed, t in enumerate(trials)]
    spec = trials[0].game.spec
    answer = _in_a_child(
        game_id=spec.id,
        modules=_modules_of(spec),
        runs=[(game.rules.to_dict(), seed, steps) for game, seed, steps in runs],
    )
    if "unloadable" in answer:
        raise Skipped(
            "a child process cannot load the game, which must be registered when a module "
            f"other than __main__ is imported ({answer['unloadable']})"
        )
    if "fault" in answer:
        # Nothing compiled may run now, since it would write out of bounds.
        yield from [0] * (len(answer["found"]) - 1)
        raise Fault(answer["fault"])
    for run, plain in zip(runs, answer["found"], strict=True):
        for place, checksum in checksums(*run):
            if plain.get(place) != checksum:
                what = "compiled code and plain Python differ, as when a number outgrows 64 bits"
                raise Fault(f"{what}\n  at: {place}")
        yield run[-1]


def _in_a_child(**job: Any) -> dict[str, Any]:
    variables = {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    with TemporaryDirectory() as folder:
        path = Path(folder, "job.json")
        path.write_text(json.dumps(job), "utf-8")
        done = subprocess.run(
            [sys.executable, "-c", _CHILD, path],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            raise Fault(f"the child process ended with code {done.returncode}:\n{done.stderr}")
        answer: dict[str, Any] = json.loads(path.read_text("utf-8"))
    return answer


def _modules_of(spec: GameSpec[Any]) -> list[str]:
    """Those whose import may register the game: they define a part of it, or hold it."""
    names = {getattr(part, "__module__", None) for part in vars(spec).values()}
    return [
        name
        for name, module in list(sys.modules.items())
        if name not in ("__main__", "__mp_main__")
        and (name in names or any(v is spec for v in getattr(module, "__dict__", {}).values()))
    ]
