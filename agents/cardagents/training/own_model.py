"""A user's torch module as an actor."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from cardagents.agent.base import users_code
from cardagents.networks.heads import HEADS, head_size
from cardagents.networks.modelled import LOGITS
from cardagents.training.distributed import Processes
from cardagents.training.model import Actor, Outputs, Seen, seen_in
from cardagents.training.module_checks import check_signature, ends_in_softmax
from cardenvs import Game
from cardenvs.engine.events import MAX_WINDOW, USUAL_WINDOW
from cardenvs.support.checks import whole_number

_LEAST_CHANCE = 1e-30  # whose logarithm still has a finite gradient


class OwnModel(Actor):
    """It hands the module floats, int64 and bools, and holds its outputs to their shapes."""

    def __init__(self, module: object, game: Game) -> None:
        super().__init__()
        if not isinstance(module, nn.Module):
            raise TypeError(f"a model must be a torch.nn.Module, not {module!r}")
        check_signature(module)
        self.module, self._game = module, game
        # By `training`, as some modules apply their softmax only in play.
        self._gives_chances: dict[bool, bool] = {}
        window = getattr(module, "events", None)
        if window is None or isinstance(window, nn.Module):  # such as an embedding of that name
            window = USUAL_WINDOW
        self.events = whole_number("a model's events", window, 0, MAX_WINDOW)

    def forward(self, observation: Tensor, events: Tensor, action_mask: Tensor) -> Outputs:
        with users_code("model"):
            given = self.module(observation, events, action_mask)
        outputs = given if isinstance(given, Mapping) else {LOGITS: given}
        if LOGITS not in outputs or outputs.keys() - {LOGITS, *HEADS}:
            raise ValueError(
                f"a model's dict must have logits, and may have {' and '.join(HEADS)}, but it has "
                f"{', '.join(map(str, outputs)) or 'nothing'}"
            )
        rows = observation.shape[0]
        checked = {name: self._checked(name, values, rows) for name, values in outputs.items()}
        if self._gives_chances.get(self.training):
            checked[LOGITS] = checked[LOGITS].float().clamp_min(_LEAST_CHANCE).log()
        return checked

    def outputs(self, seen: Seen, heads_for: int | None = None) -> Outputs:
        outputs: Outputs = self(*self.inputs(seen))
        if (mode := self.training) not in self._gives_chances:
            self._gives_chances[mode] = False  # for the copy that is tried
            if ends_in_softmax(self, self._game, seen.observation.device):
                self._gives_chances[mode] = True
                return self.outputs(seen)
        return outputs

    def inputs(self, seen: Seen) -> tuple[Tensor, Tensor, Tensor]:
        events = seen.events[:, seen.events.shape[1] - self.events :]
        return seen.observation.float(), events.long(), seen.action_mask != 0

    def hidden_matrices(self) -> list[Tensor]:
        """Of the linear layers, but not of those that are as wide as an output."""
        widths = {each.shape[1] for each in self.trial().values()}
        linear = (each for each in self.module.modules() if isinstance(each, nn.Linear))
        hidden = {each.weight for each in linear if each.out_features not in widths}
        return [each for each in self.parameters() if each in hidden and each.requires_grad]

    @torch.no_grad()
    def trial(self) -> Outputs:
        """On a few new tables. It also gives a lazy module its shapes."""
        return self.outputs(self.example())

    def example(self) -> Seen:
        device = next((each.device for each in self.parameters()), torch.device("cpu"))
        turn = self._game.batch(3, seed=0, events=self.events).turn()
        return seen_in(turn, self.events, Processes(device))

    def _checked(self, name: str, values: object, rows: int) -> Tensor:
        if not isinstance(values, Tensor):
            raise TypeError(
                f"a model must return a tensor of logits or a dict of tensors, but its {name} "
                f"is a {type(values).__name__}"
            )
        size = self._game.num_actions if name == LOGITS else head_size(name, self._game)
        if values.shape[:1] != (rows,) or values.shape[1:].numel() != size:
            raise ValueError(
                f"a model's {name} must have shape {(rows, size)} for {rows} tables, "
                f"not {tuple(values.shape)}"
            )
        return values.reshape(rows, size)
