"""Safetensors files that say what they are, and which game they are for. None holds a pickle."""

import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from inspect import currentframe
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, deserialize, safe_open
from safetensors.numpy import save

import cardenvs
from cardenvs import Game
from cardenvs.engine.options import Options, as_text
from cardenvs.support.files import PathLike, write_whole

Tensors: TypeAlias = dict[str, NDArray[Any]]

MAX_BYTES = 2**30

_FLOATS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4", "F64": "<f8"}


class LaterNote(NamedTuple):
    name: str
    since: int  # the version that brought it
    before: Any  # what holds for a file of an earlier one


@dataclass(frozen=True)
class Format:
    kind: str
    version: int  # the newest, and all before it are read too
    integers: tuple[str, ...] = ()  # the tensors that hold no floating-point numbers
    later: tuple[LaterNote, ...] = ()
    has_bytes: bool = False  # whether any other tensor may be int8

    def is_kind_of(self, path: PathLike) -> bool:
        """Whatever else is wrong with a file, `read` says."""
        return header_of(path).get("kind") == self.kind

    def write(self, path: PathLike, game: Game, tensors: Tensors, **notes: Any) -> None:
        write_whole(path, save(tensors, self.header(game, **notes)))

    def header(self, game: Game, **notes: Any) -> dict[str, str]:
        """With the earliest version that has these notes, so that more releases read it."""
        needed = {n.since for n in self.later if notes.get(n.name, n.before) != n.before}
        version = self.version
        while version not in needed and any(each.since == version for each in self.later):
            version -= 1
        header = {
            "kind": self.kind,
            "format": str(version),
            "game": game.id,
            "rules": json.dumps(game.rules.to_dict()),
            "version": cardenvs.__version__,
        }
        return header | {name: json.dumps(note) for name, note in notes.items()}

    def note(self, header: Mapping[str, str], name: str) -> Any:
        for each in self.later:
            if each.name == name and int(header["format"]) < each.since:
                return each.before
            if each.name == name and name not in header:
                raise ValueError(f"it has format {header['format']}, and so needs the key {name!r}")
        return json.loads(header[name])

    def read(
        self, path: PathLike, game: Game, *notes: str, strict: bool = True
    ) -> tuple[Tensors, list[Any]]:
        """The tensors and these notes, or a ValueError that says why the file does not fit.

        Unless it is `strict`, it takes other options with the same layout and actions.
        """
        if not Path(path).is_file():
            raise FileNotFoundError(f"there is no {self.kind} file {path}")
        try:
            if Path(path).stat().st_size > MAX_BYTES:
                raise ValueError(f"it is larger than {MAX_BYTES >> 30} GiB")
            with safe_open(path, "numpy") as file:
                header = file.metadata() or {}
                self.check(header, game, strict)
            stored = deserialize(Path(path).read_bytes())  # type: ignore[no-untyped-call]
            tensors = {name: self._array(name, **tensor) for name, tensor in stored}
            return tensors, [self.note(header, name) for name in notes]
        except RecursionError:
            reason = "the brackets in its header are nested too deeply"
        except SafetensorError as error:
            reason = f"it is not a whole safetensors file ({error}); pickles are never opened"
        except KeyError as error:
            reason = f"its header lacks {error}"
        except (TypeError, ValueError) as error:
            reason = str(error)
        raise ValueError(f"cannot use {path}: {reason}")

    def _array(self, name: str, dtype: str, shape: list[int], data: bytes) -> NDArray[Any]:
        if self.has_bytes and dtype == "I8":
            return np.frombuffer(data, np.int8).reshape(shape)
        return (_integers if name in self.integers else _floats)(name, dtype, shape, data)

    def check(self, header: Mapping[str, str], game: Game, strict: bool) -> None:
        if (kind := header.get("kind")) != self.kind:
            found = f"a {kind} file" if kind else "a safetensors file of another program"
            raise ValueError(f"it is {found}, not a {self.kind} file")
        if header["format"] not in map(str, range(1, self.version + 1)):
            raise ValueError(
                f"it has format {header['format']}, and cardenvs {cardenvs.__version__} reads "
                f"{'up to ' * (self.version > 1)}format {self.version}: upgrade cardenvs"
            )
        if header["game"] != game.id:
            raise ValueError(f"it was trained for {header['game']}, not for {game.id}")
        if not isinstance(rules := json.loads(header["rules"]), dict):
            raise ValueError("the rules in its header must be a JSON object")
        trained = game.rules.checked(rules)
        if trained == game.rules:
            return
        complaint = f"it was trained with {differences(trained, game.rules)}"
        if strict:
            raise ValueError(complaint)
        if change := _change_in_form(cardenvs.load(game.id, **trained.to_dict()), game):
            raise ValueError(f"{complaint}, and even strict=False needs {change}")


def digest_of(parts: Iterable[Any]) -> str:
    """Of some arrays or bytes."""
    digest = sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else np.ascontiguousarray(part).data)
    return digest.hexdigest()


def header_of(path: PathLike) -> dict[str, str]:
    """It is empty unless that is a safetensors file."""
    if not Path(path).is_file():
        return {}
    try:
        with safe_open(path, "numpy") as file:
            return file.metadata() or {}
    except (OSError, SafetensorError):
        return {}


def warn_of_other_rules(source: object, trained: Options, game: Game) -> None:
    """The warning points at the first caller outside this package."""
    if trained != game.rules:
        names = [frame.f_globals.get("__name__", "") for frame, _ in walk_stack(currentframe())]
        warnings.warn(
            f"{source} was trained with {differences(trained, game.rules)}, and may play worse "
            "under these options",
            stacklevel=1 + len([*takewhile(lambda name: name.startswith("cardagents."), names)]),
        )


def _change_in_form(then: Game, now: Game) -> str:
    if then.action_names != now.action_names:
        return "the same actions"
    old, new = ([(name, f.shape) for name, f in g.layout.fields.items()] for g in (then, now))
    if old != new:
        changed = dict.fromkeys(name for name, _ in sorted({*old} ^ {*new}))
        return f"the same layout, which differs in {', '.join(changed)}"
    return ""


def _integers(name: str, dtype: str, shape: list[int], data: bytes) -> NDArray[Any]:
    if dtype != "I64":
        raise ValueError(f"{name} must hold integers of 64 bits, not {dtype}")
    return np.frombuffer(data, "<i8").reshape(shape)


def _floats(name: str, dtype: str, shape: list[int], data: bytes) -> NDArray[Any]:
    if dtype not in _FLOATS:
        raise ValueError(
            f"{name} must hold floating-point numbers of 16, 32 or 64 bits, not {dtype}"
        )
    values = np.frombuffer(data, _FLOATS[dtype]).reshape(shape)
    if dtype == "BF16":  # the upper half of a float32
        values = np.asarray(values.astype(np.uint32) << np.uint32(16)).view(np.float32)
    if not (np.abs(values, dtype=np.float64) <= np.finfo(np.float32).max).all():
        raise ValueError(f"{name} must hold finite numbers, but its training has diverged")
    return values


def differences(then: Mapping[str, Any], now: Mapping[str, Any], prefix: str = "") -> str:
    """Such as `players=4 (not 5), tariff.solo=50 (not 60)`."""
    return ", ".join(
        differences(value, now[name], f"{name}.")
        if isinstance(value, Mapping)
        else f"{prefix}{name}={as_text(value)} (not {as_text(now[name])})"
        for name, value in then.items()
        if value != now[name]
    )
