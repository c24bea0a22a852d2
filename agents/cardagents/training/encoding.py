"""A game's features as tensors, made where the tables are."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor

from cardagents.networks.encoder import Encode, Encoded, Encoder, Tables
from cardagents.rollouts import on_device
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import row_at, rules_at
from cardenvs.support.arrays import Bytes, Records


def encoded(encoder: Encoder, views: Tensor, masks: Tensor, batch_device: str) -> Encoded:
    """On a GPU each action has an entry, and an illegal one's place is after the last logit."""
    if batch_device == "cpu":
        arrays = encoder(views.cpu().numpy(), masks.cpu().numpy())
        return Encoded._make(torch.from_numpy(each).to(views.device) for each in arrays)
    memory = on_device.memory_on(batch_device)
    out = encoder.blank(len(views), views.shape[1], masks.numel(), partial(memory.blank, "encoded"))
    given = *_constants(encoder, memory), views.contiguous(), masks.contiguous(), out
    memory.run(_on_a_thread(encoder.encode), encoder.game.spec, len(views), *given)
    return out


@cache  # for good, as a CUDA graph may hold their addresses
def _constants(encoder: Encoder, memory: on_device.DeviceMemory) -> tuple[Any, Any]:
    rules = encoder.game.kernel.rules
    parts: Any = encoder.tables
    tables = tuple(part._make(map(memory.put, part)) for part in parts)
    return memory.as_records(memory.put(rules.view("u1").reshape(1, -1)), rules.dtype), tables


@cache
def _on_a_thread(encode: Encode) -> Callable[..., None]:
    def encode_row(
        row: int, options: Records, tables: Tables, views: Bytes, masks: Bytes, out: Encoded
    ) -> None:
        actions, first = masks.shape[1], row * row_at(tables[1].sizes, 0)[3]
        end = encode(row, row * actions, rules_at(options, 0), tables, views, masks, out)
        for entry in range(end, (row + 1) * actions):
            row_at(out.places, 0)[entry] = len(out.places)
            for term in range(out.columns.shape[1]):
                row_at(out.columns, entry)[term] = first + entry - row * actions

    return jitable(encode_row)
