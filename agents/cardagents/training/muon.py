"""Muon (Jordan and others, 2024) for the hidden layers, and Adam for the rest.

Muon steps along the nearest orthogonal matrix to the gradient's momentum. PyTorch's own computes
that always in bfloat16, which many CPUs only emulate.
"""

import torch
from torch import Tensor
from torch.optim.adam import adam

from cardagents.training.distributed import Processes
from cardagents.training.model import Actor

MOMENTUM = 0.9
_WEIGHT_DECAY = 0.01
_ADAMS_SHARE = 1 / 30  # of the rate
_MAX_GRADIENT_NORM = 1.0
_QUINTIC = (3.4445, -4.775, 2.0315)  # five rounds take singular values to about 1


class Muon:
    def __init__(self, network: Actor, processes: Processes, momentum: float = MOMENTUM) -> None:
        self.network, self._processes, self._momentum = network, processes, momentum
        self._matrices = network.hidden_matrices()
        self._momenta = [torch.zeros_like(matrix) for matrix in self._matrices]
        self._trained = [each for each in network.parameters() if each.requires_grad]
        hidden = set(self._matrices)
        rest = (each for each in self._trained if each not in hidden)
        self._rest = sorted(rest, key=lambda each: -each.ndim)  # the order of the checkpoints
        self._moments = [[torch.zeros_like(each) for each in self._rest] for _ in range(2)]
        self._steps = [torch.zeros((), device=each.device) for each in self._rest]

    def tensors(self, owner: str) -> dict[str, Tensor]:
        """All that a checkpoint keeps of it and its network, and may overwrite in place."""
        own = enumerate([*self._momenta, *self._moments[0], *self._moments[1], *self._steps])
        return self.network.learnt(owner) | {f"{owner}.optimiser.{n}": each for n, each in own}

    def descend(self, loss: Tensor, rate: Tensor) -> None:
        """One step against the gradient of `loss`, averaged over the processes."""
        for each in self._trained:
            each.grad = None
        loss.backward()
        for each in self._trained:
            if each.grad is None:  # as this loss does not reach it
                each.grad = torch.zeros_like(each)
        self._processes.average([each.grad for each in self._trained])
        torch.nn.utils.clip_grad_norm_(self._trained, _MAX_GRADIENT_NORM)
        with torch.no_grad():
            ahead = [
                matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - self._momentum), self._momentum)
                for matrix, momentum in zip(self._matrices, self._momenta, strict=True)
            ]
            directions = self._processes.shared_out(self._direction, ahead)
            for matrix, direction in zip(self._matrices, directions, strict=True):
                matrix.mul_(1 - rate * _WEIGHT_DECAY).addcmul_(direction, rate, value=-1)
            adam(
                *(self._rest, [each.grad for each in self._rest], *self._moments, [], self._steps),
                fused=True,
                amsgrad=False,
                beta1=self._momentum,
                beta2=0.99,
                lr=rate * _ADAMS_SHARE,
                weight_decay=0,
                eps=1e-8,
                maximize=False,
            )

    def _direction(self, momentum: Tensor) -> Tensor:
        return _orthogonal(momentum.bfloat16() if self.network.is_in_bfloat16 else momentum)


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(
            gram.addmm(gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear
        )
    return matrix
