"""The `cardenvs` command as `python -m cardagents`, which is also how `torchrun -m` starts it."""

from cardagents.cli import app

app(prog_name="cardenvs")
