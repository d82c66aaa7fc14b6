"""Every move of a run as a table."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from vsagents.episodes.review import admit_own_games, review_all
from vsagents.episodes.reviewed import ReviewedEpisode, ReviewedMove
from vsagents.log.folder import RunFolder, game_of, task_of
from vsagents.log.journal import EpisodeTranscript
from vsagents.log.records import Json
from vsagents.tasks.results import holds_episodes
from vsagents.tasks.study.roster import condition_of, read_roster, seated
from vsagents.terminal import say, working

if TYPE_CHECKING:
    import pyarrow as pa


def load_steps(path: str | Path) -> "pa.Table":
    """A pyarrow table with one row for each move of each episode in a run folder, which is only read.

    The scored seats' moves come with the value of every choice, their regret and their mistakes. Finding those can
    take minutes the first time, and imports the module of a game of your own that the run names.

    - `part`, `task`, `game`, `episode`, `step` and `seat` say where the move is, `agent` who made it, and `scored`
      whether that seat is scored.
    - `action` is what was played. If it was drawn at random, `invalid` gives the cause. `said` is its message.
    - `reply` and `thoughts` are those of the model's last reply for this move.
    - `reward`, `episode_return` and `ending` are the seat's.
    - `values` has each legal action's value, `best` the best actions, and `error` the error of the values.
    - `regret` is the move's and `random_regret` random play's. The move `counts` if the latter is above the error,
      and is a `blunder` if it lost more than the error and was at least as near the worst choice as the best.
    - `kind` is the kind of action, `phase` is "early", "middle" or "late", and `mistakes` names those that it made.
    - Of a move in the browser, `time` is when it was played, `seconds` how long it took, and `participant` the
      person's number in a study.

    For example:

        steps = vsagents.load_steps("runs/first")
        blunders = steps.filter(steps["blunder"])
    """
    import pyarrow as pa

    folder, schema, batches = RunFolder.open(Path(path).expanduser()), _schema(), []
    admit_own_games(folder)
    people = read_roster(folder)
    for part in filter(holds_episodes, folder.manifest.parts):
        with working(f"Valuing the moves of {part}"):
            review, tables, rows = review_all(folder, part), seated(people, condition_of(part)), []
        if review.problem:
            say(f"The moves of {part} have no values. {review.problem}")
        for index in folder.begun(part):
            place = {"part": part, "task": task_of(part), "game": game_of(part), "episode": index}
            moves = _rows(folder.episode(part, index), review.episodes.get(index), tables.get(index, {}))
            rows += [_storable(place | row) for row in moves]
        batches.append(pa.RecordBatch.from_pylist(rows, schema))
    return pa.Table.from_batches(batches, schema)


def _schema() -> "pa.Schema":
    import pyarrow as pa

    text, whole, number, flag = pa.string(), pa.int64(), pa.float64(), pa.bool_()
    return pa.schema(
        {
            **dict.fromkeys(("part", "task", "game"), text),
            **dict.fromkeys(("episode", "step"), whole),
            **dict.fromkeys(("seat", "agent"), text),
            "scored": flag,
            **dict.fromkeys(("action", "invalid", "said"), text),
            **dict.fromkeys(("reward", "episode_return"), number),
            **dict.fromkeys(("reply", "thoughts"), pa.large_string()),
            "values": pa.map_(text, number),
            "best": pa.list_(text),
            **dict.fromkeys(("regret", "random_regret", "error"), number),
            **dict.fromkeys(("counts", "blunder"), flag),
            **dict.fromkeys(("kind", "phase", "ending"), text),
            "mistakes": pa.list_(text),
            "participant": whole,
            **dict.fromkeys(("time", "seconds"), number),
        }
    )


def _rows(transcript: EpisodeTranscript, reviewed: ReviewedEpisode | None, people: Mapping[int, int]) -> Iterator[Json]:
    header, result = transcript.header, transcript.result
    if header is None:
        return
    moves = {(move.step, move.seat): move for move in reviewed.moves} if reviewed else {}
    for step in transcript.played:
        for place, agent in enumerate(header.team):
            if (seat := f"player_{place}") not in step.actions:
                continue
            calls, invalid = transcript.calls_by_asker.get((step.step, seat)), step.invalid.get(seat)
            row = {
                "step": step.step,
                "seat": seat,
                "agent": agent,
                "scored": seat in header.scored,
                "action": step.actions[seat],
                "invalid": invalid.fault if invalid else None,
                "said": step.said.get(seat),
                "reward": step.rewards[place],
                "episode_return": result.returns[place] if result else None,
                "reply": calls[-1].reply.text if calls else None,
                "thoughts": calls[-1].reply.reasoning if calls else None,
                "ending": reviewed.endings.get(seat) if reviewed else None,
                "mistakes": step.mistakes.get(seat),
                "participant": people.get(place),
                "time": step.time,
                "seconds": step.seconds.get(seat),
            }
            yield row | (_verdicts(moves[step.step, seat]) if (step.step, seat) in moves else {})


def _verdicts(move: ReviewedMove) -> Json:
    row: Json = {"kind": move.kind, "phase": move.phase}
    row["mistakes"] = [name for name, made in move.mistakes.items() if made]
    measures = ("values", "best", "regret", "random_regret", "error", "counts", "blunder") if move.values else ()
    return row | {name: getattr(move, name) for name in measures}


def _storable(row: Json) -> Json:
    """Arrow holds only valid UTF-8, and a model can write half of a surrogate pair."""
    return {key: each.encode(errors="replace").decode() if isinstance(each, str) else each for key, each in row.items()}
