"""The speed benchmark's results as tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from benchmarks.timing import rounded, title


def as_markdown(results: dict[str, Any]) -> str:
    games = results["games"]
    versions = ", ".join(f"{name} {version}" for name, version in results["versions"].items())
    sections = [f"Measured on {results['machine']}, with {versions}."]
    for name, game in games.items():
        rows = (
            (row["work"], rounded(row["rate"]), row["against"], rounded(row["other"]), ratio(row))
            for row in game["comparisons"]
        )
        head = (
            title(name),
            "decisions a second",
            "compared with",
            "its decisions a second",
            "ratio (quartiles)",
        )
        sections.append(table(head, rows))

    names, first = [title(name) for name in games], next(iter(games.values()))
    parts = (
        (part, *(f"{1e9 / game['parts_of_a_step'][part]:.0f}" for game in games.values()))
        for part in first["parts_of_a_step"]
    )
    by_size = [game["two_threads_by_size"] for game in games.values()]
    rates = [(f"{int(n):,}", *(rounded(g[n]["other"] / 1e6) for g in by_size)) for n in by_size[0]]
    gains = [(f"{int(n):,}", *(f"{g[n]['ratio']:.2f}" for g in by_size)) for n in by_size[0]]
    growth = (f"{1 / game['largest_against_next']['ratio']:.2f}" for game in games.values())
    rates.append((f"time for a decision, at {rates[-1][0]} over that at {rates[-2][0]}", *growth))
    lengths = (
        (key.replace("_", " "), *(str(game[key]) for game in games.values()))
        for key in ("state_bytes", "observation_bytes", "openspiel_observation_floats")
    )
    sections += [
        table(("nanoseconds for each decision", *names), parts),
        table(("tables", *names), rates),
        table(("tables, two threads", *names), gains),
        table(("size", *names), lengths),
    ]
    if startup := results["startup"]:
        starts = (
            (f"{job}, {cache}", *(f"{times[job][cache]:.1f}" for times in startup.values()))
            for job in next(iter(startup.values()))
            for cache in ("cold", "warm")
        )
        sections.append(table(("seconds", *names), starts))
    return "\n\n".join(sections)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def ratio(row: dict[str, Any]) -> str:
    low, high = map(rounded, row["quartiles"])
    return f"{rounded(row['ratio'])} ({low} to {high})"
