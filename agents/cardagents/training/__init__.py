"""Masked PPO in self-play, or against one agent. Needs the extra `cardenvs[train]`."""

from cardenvs.errors import missing_extra

with missing_extra("PyTorch", "train"):
    from cardagents.training.ppo import train

from cardagents.recipe import Recipe

__all__ = ["Recipe", "train"]
