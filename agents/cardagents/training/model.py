"""What a method needs of an actor."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from torch import Tensor, nn

from cardagents.networks.encoder import Encoded
from cardagents.networks.modelled import LOGITS
from cardagents.training.distributed import Processes
from cardenvs.support.arrays import Bytes

Outputs: TypeAlias = dict[str, Tensor]  # the logits, and each head by its name

NEVER = -1e9  # the logit of an illegal action; with -inf, the entropy would be NaN


class Seen(NamedTuple):
    """What an actor decides from, as int8."""

    observation: Tensor
    events: Tensor
    action_mask: Tensor
    encoded: Encoded | None = None  # if that has been done already

    @property
    def arrays(self) -> tuple[Tensor, Tensor, Tensor]:
        return self.observation, self.events, self.action_mask

    def take(self, rows: Tensor) -> "Seen":
        return Seen(*(each.index_select(0, rows) for each in self.arrays))


def seen_in(decisions: Any, events: int, processes: Processes) -> Seen:
    """From a turn, or from transitions. With no `events` wanted, they need have none."""
    observation, mask = map(processes.tensor, (decisions.observation, decisions.action_mask))
    if events:
        return Seen(observation, processes.tensor(decisions.events), mask)
    return seen_from(observation, mask)


def seen_from(observation: Tensor, mask: Tensor) -> Seen:
    return Seen(observation, observation.new_empty((len(mask), 0, 4)), mask)


class Opinion(NamedTuple):
    log_probs: Tensor
    entropy: Tensor  # of each row
    heads: Outputs


class Actor(nn.Module):
    events = 0  # how many of the latest ones it reads
    is_in_bfloat16 = False

    def outputs(self, seen: Seen, heads_for: int | None = None) -> Outputs:
        """It may give the heads for only the first so many rows."""
        raise NotImplementedError

    def hidden_matrices(self) -> list[Tensor]:
        """Those that Muon trains."""
        raise NotImplementedError

    def scores(self, seen: Seen) -> Tensor:
        """The logits or the actions' values, for a gradient step. An illegal action has NEVER."""
        return self._legal(self.outputs(seen, heads_for=0)[LOGITS], seen.action_mask)

    @torch.no_grad()
    def logits(self, seen: Seen) -> Tensor:
        """In play."""
        return self.scores(seen)

    def policy(self, seen: Seen) -> Tensor:
        """The actions' log-probabilities in play."""
        return self.logits(seen).log_softmax(1)

    def opinion(self, seen: Seen, heads_for: int | None = None) -> Opinion:
        """For a gradient step, and so with dropout and the like, which are off in play."""
        outputs = self.train().outputs(seen, heads_for)
        self.eval()
        log_probs = self._legal(outputs.pop(LOGITS), seen.action_mask).log_softmax(1)
        return Opinion(log_probs, -(log_probs.softmax(1) * log_probs).sum(1), outputs)

    def learnt(self, owner: str = "") -> dict[str, Tensor]:
        """Its parameters and buffers, but for constants such as a mask that holds -inf."""
        constants = {name for name, each in self.named_buffers() if each.isinf().any()}
        return {f"{owner}.{n}": each for n, each in self.state_dict().items() if n not in constants}

    def follow(self, leader: "Actor", rate: float) -> None:
        """Move so far towards a network of the same shape."""
        for own, given in zip(self.learnt().values(), leader.learnt().values(), strict=True):
            own.copy_(own.lerp(given, rate) if own.is_floating_point() else given)

    def _legal(self, logits: Tensor, masks: Tensor) -> Tensor:
        return logits.masked_fill(masks == 0, NEVER)


def input_scale(low: Bytes, high: Bytes) -> Tensor:
    """Wide fields seldom come near their bounds, so dividing by those would mute them."""
    return torch.as_tensor(np.maximum(high, -low.astype(np.float32)).clip(1) ** -0.5)
