"""Released modules whose names now lie elsewhere. Importing one gives a module that forwards."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# By released module: the modules that hold its names, and `old=new` for each name that changed.
# All are within the package.
MOVED = {
    "batch": "play.batch",
    "deals": "play.deals",
    "files": "support.files",
    "game": "play.game",
    "guessing": "saved.by_trial",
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


@dataclass(frozen=True)
class _Forwarder(MetaPathFinder, Loader):
    package: str
    moved: Mapping[str, str]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package == self.package and old in self.moved:
            return ModuleSpec(
                name, self, is_package=any(n.startswith(f"{old}.") for n in self.moved)
            )
        return None

    def exec_module(self, module: ModuleType) -> None:
        names: dict[str, Any] = {}
        for word in self.moved[module.__name__.partition(".")[2]].split():
            old, is_renamed, new = word.partition("=")
            if is_renamed:
                names[old] = names[new]
            else:
                home = word if word.startswith("cardenvs.") else f"{self.package}.{word}"
                names = vars(import_module(home)) | names
        vars(module).update({n: each for n, each in names.items() if not n.startswith("__")})
        vars(module)["__getattr__"] = partial(self.submodule, module.__name__)

    def submodule(self, parent: str, name: str) -> ModuleType:
        if f"{parent}.{name}".partition(".")[2] not in self.moved:
            raise AttributeError(f"module {parent!r} has no attribute {name!r}")
        return import_module(f"{parent}.{name}")


def forward(package: str, moved: Mapping[str, str]) -> Callable[[str], Any]:
    """Make these modules importable. Returns a `__getattr__` that gives them to the package."""
    forwarder = _Forwarder(package, moved)
    sys.meta_path.insert(0, forwarder)
    return partial(forwarder.submodule, package)
