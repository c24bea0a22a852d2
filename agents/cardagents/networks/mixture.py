"""An agent that draws one of its networks for each episode and seat, and its file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from cardagents.agent.base import Agent
from cardagents.agent.game_agent import GameAgent
from cardagents.agent.needs import COMPILED
from cardagents.networks.file_format import Format, digest_of
from cardagents.networks.network import NetworkAgent
from cardagents.networks.weights import FILE_IN_A_RUN, Weights, checked_weights, tensors_of
from cardenvs import Game, Turn
from cardenvs.compiler.views import state_at
from cardenvs.engine.chance import CHOICES, derive, fraction
from cardenvs.engine.rolls import episode_stream
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Floats, Ints, Records
from cardenvs.support.files import PathLike

MIXTURE = Format("cardenvs mixture", 1)

_ROUNDING = 1e-6

T = TypeVar("T", bound=np.generic)


@runtime_checkable
class Mixed(Protocol):
    """An agent whose earlier moves tell which of its members plays."""

    members: Sequence[Agent]
    shares: Floats  # by seat and member


class MixtureAgent(GameAgent):
    """The draw depends on the table's key and episode alone, so it needs no memory."""

    # Its `probabilities` are those of the member that was drawn.
    needs = replace(COMPILED, lots="unknown")

    def __init__(
        self, name: str, networks: Sequence[Weights], shares: Floats, game: Game, seed: int
    ) -> None:
        super().__init__(name, game, seed)
        used = np.flatnonzero(shares.any(axis=0))
        self._networks, self.shares = [networks[int(number)] for number in used], shares[:, used]
        self.members = [NetworkAgent(name, each, game, seed) for each in self._networks]

    def act_batch(self, turn: Turn) -> Ints:
        return self._from_members("act_batch", turn, np.int64)

    def probabilities(self, turn: Turn) -> Floats:
        return self._from_members("probabilities", turn, np.float64, self._game.num_actions)

    def digest(self) -> dict[str, str]:
        members = (repr(each.digest()).encode() for each in self.members)
        return {"weights": digest_of([self.shares, *members])}

    def write(self, path: PathLike, **notes: Any) -> None:
        tensors = {"shares": np.ascontiguousarray(self.shares)}
        for number, weights in enumerate(self._networks):
            tensors |= {f"{number}.{name}": each for name, each in tensors_of(weights).items()}
        first = self._networks[0]
        notes |= {"temperature": first.temperature, "features": first.features}
        MIXTURE.write(path, self._game, tensors, **notes)

    def _from_members(self, method: str, turn: Turn, kind: type[T], *shape: int) -> NDArray[T]:
        game, records = self._checked(turn, method).game, true_records(turn)
        game.spec.compiled(_draw_lots)(records, self._key, lots := np.empty(len(records)))
        ends = self.shares.cumsum(axis=1)
        drawn = ((ends / ends[:, -1:])[records["player"]] <= lots[:, None]).sum(axis=1)
        answers = np.empty((len(records), *shape), kind)
        for number in np.unique(drawn):
            own = Turn(game, records, rows := np.flatnonzero(drawn == number))
            answers[rows] = getattr(self.members[number], method)(own)
        return answers


def mixture_file(source: str) -> Path | None:
    path = Path(source).expanduser()
    path = path / FILE_IN_A_RUN if path.is_dir() else path
    return path if MIXTURE.is_kind_of(path) else None


def mixture_agent(name: str, path: Path, game: Game, seed: int) -> MixtureAgent:
    tensors, notes = MIXTURE.read(path, game, "temperature", "features")
    shares = tensors.pop("shares", np.empty(0)).astype(np.float64)
    temperature, features = notes
    members = dict[str, dict[str, Any]]()
    for full_name, tensor in tensors.items():
        number, _, part = full_name.partition(".")
        members.setdefault(number, {})[part] = tensor
    try:
        numbers = [str(number) for number in range(len(members))]
        if shares.shape != (game.num_players, len(members)) or members.keys() != {*numbers}:
            raise ValueError("it must have members from 0 on, and a share for each seat and member")
        if (shares < 0).any() or (np.abs(shares.sum(axis=1) - 1) > _ROUNDING).any():
            raise ValueError("each seat's shares must sum to 1")
        networks = [checked_weights(members[n], temperature, features, game) for n in numbers]
    except (TypeError, ValueError) as error:
        raise ValueError(f"cannot use {path}: {error}") from None
    return MixtureAgent(name, networks, shares, game, seed)


def _draw_lots(states: Records, key: int, out: Floats) -> None:
    """From 0 up to 1. A move's lot has a counter that is not negative."""
    for row in range(len(states)):
        state = state_at(states, row)
        out[row] = fraction(derive(key ^ episode_stream(state, CHOICES), -1 - state.player))
