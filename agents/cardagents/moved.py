"""Released modules whose names now lie elsewhere, as `cardenvs.core.moved` takes them."""

_HEURISTICS = {
    "president": "picking plan playing",
    "schafkopf": "avoiding bidding following hands knowledge leading plausibility",
    "shithead": "knowledge playing",
}
MOVED = {
    "advice": "searching.advice",
    "agent": "policies.agent",
    "catalog": "policies.catalog",
    "cli.amounts": "cardenvs.tafel.amounts",
    "cli.sheet": "cardenvs.tafel.sheet cardenvs.tafel.sheet_lines cardenvs.tafel.sheet_columns",
    "cluster": "evaluation.over_ray usual_token=token_at_home",
    "collector": "rollouts.collector",
    "compiled": "policies.compiled",
    "duplicate": "evaluation.arena",
    "exports": "evaluation.exports",
    "heuristics": "policies.heuristics",
    "league_result": "evaluation.league_result",
    "lineup": "rollouts.lineup",
    "lookahead": "searching.lookahead",
    "match": "evaluation.match",
    "network": "policies.network",
    "opponents": "rollouts.opponents",
    "recipe": "training.recipe",
    "result": "evaluation.arena_result",
    "search": "searching.search searching.playouts",
    "tensors": "policies.file_format",
    "training.team": "training.distributed Team=Processes join_team=join_processes",
    "transitions": "rollouts.transitions",
    "weights": "policies.weights",
} | {
    f"heuristics.{module}": f"policies.heuristics.{module}"
    for game, parts in _HEURISTICS.items()
    for module in (game, *(f"{game}.{part}" for part in parts.split()))
}
