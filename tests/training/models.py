"""Networks as users would write them."""

import torch
from torch import nn

import cardenvs
from cardagents.networks.heads import head_size


class Plain(nn.Module):
    """With a layer that it never uses, one that is frozen, and counters among its buffers."""

    def __init__(self, game):
        super().__init__()
        self.unused, self.frozen = nn.Linear(2, 2), nn.Linear(16, 16).requires_grad_(False)
        first, last = nn.Linear(game.observation_size, 16), nn.Linear(16, game.num_actions)
        self.layers = nn.Sequential(first, nn.BatchNorm1d(16), nn.Dropout(0.1), self.frozen, last)

    def forward(self, observation, events, action_mask):
        return self.layers(observation).masked_fill(~action_mask, -torch.inf)


class Recurrent(nn.Module):
    events = 12

    def __init__(self, game):
        super().__init__()
        self.embedding, self.gru = nn.Embedding(128, 8), nn.GRU(32, 16, batch_first=True)
        self.sizes = [game.num_actions, 1, head_size("belief", game)]
        self.last = nn.Linear(16 + game.observation_size, sum(self.sizes))

    def forward(self, observation, events, action_mask):
        memory = self.gru(self.embedding(events).flatten(2))[0][:, -1]
        logits, value, belief = self.last(torch.cat([memory, observation], 1)).split(self.sizes, 1)
        return {"logits": logits, "value": value[:, 0], "belief": belief}


class Giving(nn.Module):
    def __init__(self, answer):
        super().__init__()
        self.answer, self.last = answer, nn.Linear(1, cardenvs.load("president").num_actions)

    def forward(self, observation, events, action_mask):
        return self.answer(self.last(observation[:, :1]))


REPORTS = []


def remember(report):
    REPORTS.append(report)
