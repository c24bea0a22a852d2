"""Rewrite the docs' facts, options, fields, events, outcomes and settings from the code.

python -m tools.doc_tables
"""

from collections.abc import Mapping
from dataclasses import fields

import cardagents
import cardenvs
from benchmarks.report import table
from cardagents.agent.kit import kits
from cardagents.training.recipe import TUNED, Recipe
from cardenvs.engine.events import COMMON_KINDS
from cardenvs.engine.options import Flag
from tools.marks import Writers, rewrite_pages, rewritten


def with_fresh_tables(page: str) -> str:
    return rewritten(page, _WRITERS)


def _facts(name: str) -> str:
    game = cardenvs.load(name)
    setup, (least, most) = game.setup, game.reward_range
    seats = {info.name: info.kind.accepts for info in game.rules.describe()}.get("players")
    rounds = f"{game.num_rounds} round{'s' * (game.num_rounds > 1)}"
    rows = {
        "players": f"{game.num_players} by default; {seats}" if seats else f"{game.num_players}",
        "deck": f"{len(game.deck)} cards",
        "actions": f"{game.num_actions}",
        "observation, state": f"{game.observation_size} and {game.state_size} bytes",
        "rewards": f"{least:+,g} to {most:+,g} a round{', zero-sum' * setup.is_zero_sum}",
        "length": f"{rounds} of at most {setup.most_moves:,} moves",
        "agents": ", ".join(f"`{each}`" for each in cardagents.agent_names() if _plays(each, game)),
    }
    return table(("id", f"`{game.id}`"), rows.items())


def _plays(agent: str, game: cardenvs.Game) -> bool:
    try:
        cardagents.make(agent, game)
    except ValueError:
        return False
    return True


def _options(name: str) -> str:
    rows = (
        (
            f"`{info.name}`",
            f"`{info.default}`",
            info.meaning + ("" if isinstance(info.kind, Flag) else f" ({info.kind.accepts})"),
        )
        for info in cardenvs.load(name).rules.describe()
    )
    return table(("option", "default", "meaning"), rows)


def _layout(name: str) -> str:
    game = cardenvs.load(name)
    seen, hidden = list[str](), list[str]()
    for each, field in game.state_layout.fields.items():
        shape = "×".join(map(str, field.shape))
        values = "" if (field.low, field.high) == (0, 1) else f", {field.low}…{field.high}"
        line = f"- `{each}` ({shape}{values}): {field.meaning}"
        (seen if each in game.layout else hidden).append(line)
    return "\n".join([*seen, "", "The state adds:", "", *hidden])


def _events(name: str | None = None) -> str:
    """A game's own kinds, or those that all games have."""
    return _listed(cardenvs.load(name).spec.events.kinds if name else COMMON_KINDS)


def _outcomes(name: str) -> str:
    meanings = {}
    for each, field in cardenvs.load(name).spec.outcomes.fields.items():
        values = "a seat, or -1" if field.is_seat else ", ".join(field.names)
        meanings[each] = f"{field.meaning} ({values})" if values else field.meaning
    return _listed(meanings)


def _listed(meanings: Mapping[str, str]) -> str:
    return "\n".join(f"- `{name}`: {meaning}" for name, meaning in meanings.items())


def _recipe() -> str:
    # An outside game may be installed too.
    own = (kit for kit in kits() if kit.heuristic.__module__.startswith("cardagents."))
    tuned = {"tuned": TUNED} | {kit.spec.title: kit.recipe for kit in own if kit.recipe}
    rows = (
        (
            f"`{setting.name}`",
            f"{setting.default:,}",
            *(f"{each[setting.name]:,}" if setting.name in each else "" for each in tuned.values()),
            setting.metadata["meaning"],
        )
        for setting in fields(Recipe)
    )
    return table(("setting", "plain", *tuned, "meaning"), rows)


_WRITERS: Writers = {
    "facts": _facts,
    "options": _options,
    "layout": _layout,
    "events": _events,
    "outcomes": _outcomes,
    "recipe": _recipe,
}

if __name__ == "__main__":
    rewrite_pages(_WRITERS)
