"""The table of a dry run."""

from collections import defaultdict

from vsagents.log.folder import game_of, task_of
from vsagents.log.records import Json
from vsagents.tasks.tables import Cell, Figure, Table

_COLUMNS = {"To do": "units", "Calls": "calls", "Tokens in": "input_tokens", "Dollars": "cost", "Score ±": "margin"}


def _figure(row: Json, key: str) -> Figure:
    low, high, places = row.get(key), row.get(f"{key}_high"), 2 * (key == "cost")
    return Figure(low, places) if high in (None, low) else Figure(None, places, low, high)


def _sum(rows: list[Json]) -> Json:
    """Of a game's parts, such as the pairs of a cross-play."""
    return {key: None if None in (each := [row[key] for row in rows]) else sum(each) for key in rows[0]}


def estimate_table(estimate: Json) -> Table:
    tasks, overall, parts = {task_of(name) for name in estimate["parts"]}, estimate["overall"], defaultdict(list)
    for name, row in estimate["parts"].items():
        parts[f"{task_of(name)}/" * (len(tasks) > 1) + game_of(name)].append(row)
    named = {name: _sum(rows) for name, rows in parts.items()}
    if len(tasks) > 1:
        named |= {f"{task}, overall": row for task, row in overall.items()} | {"all": estimate}
    elif len(named) > 1:
        named["all"] = estimate | overall.get(*tasks, {})
    columns = {title: key for title, key in _COLUMNS.items() if any(row.get(key) is not None for row in named.values())}
    rows: list[list[Cell]] = [[name, *(_figure(row, key) for key in columns.values())] for name, row in named.items()]
    notes = []
    if estimate["calls"]:
        low, high = estimate["output_tokens"], estimate["output_tokens_high"]
        notes.append(
            f"The model writes about {low:,} tokens" + (f", or {high:,} if it reasons." if high > low else ".")
        )
        if estimate["own_means"]:
            notes.append("Where the run has made some calls, the tokens are its own means.")
        elif high > low:
            notes.append("To narrow that, run with --max-calls 20, and ask again with the same --out.")
    if estimate["scaffold"]:
        notes.append("A scaffold is taken to make one call a move, until the run in --out has finished an episode.")
    if estimate["cost"] is None:
        notes.append("No price is known. Add input_price and output_price to the spec, in dollars a million tokens.")
    if "Score ±" in columns:
        notes.append("Score ± is the 95% interval to expect. Four times the --episodes or --samples halves it.")
    return Table(f"Dry run: {estimate['agent']}", ["Part" if len(tasks) > 1 else "Game", *columns], rows, notes)
