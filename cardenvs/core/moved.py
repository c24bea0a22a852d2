"""Released modules whose names now lie elsewhere. Importing one gives a module that forwards."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

# By released module: the modules that hold its names, and `old=new` for each name that changed.
# They count from the package, unless they begin with "cardenvs".
MOVED = {
    "batch": "play.batch",
    "deals": "play.deals",
    "files": "support.files",
    "game": "play.game",
    "guessing": "core.guessing",
    "history": "play.history",
    "narration": "render.narration",
    "records": "saved.json_file",
    "registry": "play.registry interfaces.registration",
    "step": "play.step",
    "table": "play.table",
    "turn": "play.turn",
    "games.president.story": "games.president.history",
    "games.president.view": "games.president.display",
    "games.schafkopf.story": "games.schafkopf.history",
    "games.schafkopf.view": "games.schafkopf.display games.schafkopf.wording",
    "games.shithead.story": "games.shithead.history",
    "games.shithead.view": "games.shithead.display",
}

_ONCE_EAGER = ("core", "render", "games.president", "games.schafkopf", "games.shithead")


@dataclass(frozen=True)
class _Forwarder(MetaPathFinder, Loader):
    package: str
    moved: Mapping[str, str]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package == self.package and old in self.moved:
            return ModuleSpec(name, self)
        return None

    def exec_module(self, module: ModuleType) -> None:
        homes, renamed = [], {}
        for word in self.moved[module.__name__.partition(".")[2]].split():
            old, is_renamed, new = word.partition("=")
            if is_renamed:
                renamed[old] = new
            else:
                home = word if word.startswith("cardenvs.") else f"{self.package}.{word}"
                homes.append(import_module(home))
        if len(homes) == 1 and not renamed:  # the very module, so that a patch takes effect
            sys.modules[module.__name__] = homes[0]
            return
        names = {n: each for home in homes[::-1] for n, each in vars(home).items() if n[:2] != "__"}
        vars(module).update(names | {old: names[new] for old, new in renamed.items()})


def submodule(package: str, name: str) -> ModuleType:
    """As a package's `__getattr__`: released ones had imported their modules with themselves."""
    if name.startswith("_") or not name.isidentifier() or not find_spec(f"{package}.{name}"):
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return import_module(f"{package}.{name}")


def forward(package: str, moved: Mapping[str, str]) -> Callable[[str], Any]:
    """Make these modules importable. Returns a `__getattr__` that gives them to the package."""
    sys.meta_path.insert(0, _Forwarder(package, moved))
    for name in _ONCE_EAGER if package == "cardenvs" else ():
        vars(import_module(f"cardenvs.{name}"))["__getattr__"] = partial(
            submodule, f"cardenvs.{name}"
        )
    return partial(submodule, package)
