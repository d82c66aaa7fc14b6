"""From a run folder to a new one, in which the same replies are marked again."""

import contextlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mementos_loader.sources import OFFLINE
from vsagents.episodes.setting import AGENT
from vsagents.episodes.stored_games import admit_games, stored_setting
from vsagents.jobs.rescore import rereading
from vsagents.jobs.rescore.rereading import CannotReread, Reread
from vsagents.log.folder import RunFolder, game_of, task_of
from vsagents.log.records import Json, Manifest, Rescored, Result
from vsagents.policies.spec import as_setting
from vsagents.prompts.replies import Parser, find_parser
from vsagents.report.run import open_runs
from vsagents.report.writing import report_run
from vsagents.runner import signals
from vsagents.tasks import TASKS
from vsagents.tasks.mementos import summary as descriptions
from vsagents.tasks.mementos.units import DescriptionResult
from vsagents.tasks.questions.paper_questions import Released, find_released
from vsagents.tasks.questions.question_task import WordsTask
from vsagents.tasks.results import holds_episodes, load_results, result_type


def rescore(
    run: str | Path, out: str | Path, *, parser: str | Parser | None = None, questions: str | Path | None = None
) -> dict[str, Any]:
    """Mark a run's stored replies again, as `vsenvs rescore` does, and return what the new results.json holds.

    No model is called, and `run` is only read. Episodes stay as they were played: under `rescored`, the results say
    how many of their moves would be read differently.

        vsagents.rescore("runs/model", out="runs/again", parser=lambda text: text.rpartition("MOVE")[2])

    Args:
        run: The folder of any run of a model.
        out: A folder that is new or empty.
        parser: A function, or its "MODULE:NAME", from a reply's text to the text that is read. Without it, replies
            are read as they are, even if the run had a parser.
        questions: The file or folder that the run was given as `questions`, if it was.
    """
    (opened,), target, found = open_runs([run]), Path(out).expanduser().resolve(), find_parser(parser)
    source, manifest = opened.folder, opened.folder.manifest
    if target.is_relative_to(source.path.resolve()) or (target.exists() and not _is_empty(target)):
        raise ValueError(f"Rescoring needs a new or empty folder outside the run, and {out} is not one.")
    if opened.results.study:
        raise ValueError(f"{run} is a study, whose episodes stand as they were played.")
    if not opened.results.usage.calls:
        raise ValueError(f"{run} holds no reply of a model, so there is nothing to read again.")
    admit_games(source)
    for settings in (each.settings for each in manifest.parts.values()):
        if "version" in settings:
            stored_setting(settings["version"], settings["options"], "vsenvs.register, and rescore in Python")
    games = {game_of(name) for name, part in manifest.parts.items() if part.settings.get("released")}
    files = find_released(questions, games.pop() if len(games) == 1 else None) if questions else {}
    read, notes = {}, []
    for part in manifest.parts:
        try:
            read[part] = _reread(source, part, found, files)
        except CannotReread as cause:
            if stays := _is_played(part):
                read[part] = Reread()
            notes.append(f"{part} {'stands as it was played' if stays else 'is left out'}: {cause}.")
    if not read:
        raise ValueError(" ".join(notes))
    with signals.as_interrupts(), _parents_of(target):
        existed = target.exists()
        results = _write(source, target, read, _manifest(manifest, read, notes, as_setting(parser)))
        try:
            report_run(RunFolder(target), results)
        except KeyboardInterrupt:  # or the same command again would find its folder taken
            shutil.rmtree(target)
            if existed:
                target.mkdir()
            raise
    return results


@contextlib.contextmanager
def _parents_of(target: Path) -> Iterator[None]:
    """Makes those that are missing, and takes them away again after an error or an interrupt."""
    new = [path for path in target.parents if not path.exists()]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        with contextlib.suppress(OSError):
            for parent in new:
                parent.rmdir()
        raise


def _write(source: RunFolder, target: Path, read: Mapping[str, Reread], manifest: Manifest) -> Json:
    """It is built beside its place, so that even a killed process leaves nothing that looks like a run."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".rescoring-") as scratch:
        draft = RunFolder(Path(scratch, "run"))
        draft.path.mkdir()
        for part, reread in read.items():
            _copy_part(source, draft, part, reread.results)
        draft.write(draft.manifest_file.name, manifest.to_json())
        draft.write("results.json", results := load_results(draft.path))
        if manifest.job == descriptions.JOB and results["complete"]:
            sequences = results[descriptions.JOB]["sequences"]
            descriptions.write_predictions(draft, {name: each["description"] for name, each in sequences.items()})
        if target.exists():
            target.rmdir()
        draft.path.rename(target)
    return results


def _is_empty(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def _is_played(part: str) -> bool:
    """Whether its replies were read as moves, which a scaffold may have done in its own way."""
    return holds_episodes(part) or (task_of(part) in TASKS and not isinstance(TASKS[task_of(part)], WordsTask))


def _reread(folder: RunFolder, part: str, parser: Parser | None, files: Mapping[str, Released]) -> Reread:
    manifest = folder.manifest
    if result_type(part) is DescriptionResult:
        return rereading.descriptions(folder, part, parser)
    if manifest.job == descriptions.JOB or not folder.spent([part])[0].calls:
        return Reread()
    if _is_played(part) and _has_scaffold(manifest.settings.get(AGENT) or manifest.parts[part].settings):
        raise CannotReread("only its scaffold knows how replies became moves")
    if holds_episodes(part):
        return rereading.moves(folder, part, parser)
    return rereading.answers(folder, part, parser, files)


def _has_scaffold(settings: Any) -> bool:
    if isinstance(settings, dict):
        return bool(settings.get("scaffold")) or _has_scaffold(list(settings.values()))
    return isinstance(settings, list) and any(map(_has_scaffold, settings))


def _copy_part(source: RunFolder, target: RunFolder, part: str, results: Mapping[int, Result]) -> None:
    for index in source.begun(part):
        lines = source.unit(part, index).read_bytes().splitlines(keepends=True)
        if index in results:
            lines[-1] = json.dumps(results[index].to_json()).encode() + b"\n"
        target.unit(part, index).parent.mkdir(parents=True, exist_ok=True)
        target.unit(part, index).write_bytes(b"".join(lines))
        for call in source.transcript(part, index, Result).calls.values():
            contents = (message["content"] for message in call.messages if isinstance(message.get("content"), list))
            for name in (each["file"] for content in contents for each in content if each["type"] == "picture"):
                if not (copy := target.path / name).exists() and (picture := source.picture(name)):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(picture, copy)


def _manifest(old: Manifest, read: Mapping[str, Reread], notes: list[str], parser: str | None) -> Manifest:
    """Its settings differ from those of any job, so that no run goes on in it under a third reading."""
    about = old.about
    if old.job == descriptions.JOB and any(each.different for each in read.values()):
        if about["keywords"]["kind"] != OFFLINE:
            notes = [*notes, "The run's keywords were those of other descriptions, so they are drawn offline."]
        about = about | {"keywords": {"kind": OFFLINE}}
    counts: dict[str, Json] = {"answers": {}, "moves": {}}
    for part, each in read.items():
        if each.read:
            kind = "moves" if holds_episodes(part) else "answers"
            counts[kind][part] = {"read": each.read, "different": each.different}
    return old.model_copy(
        update={
            "settings": old.settings | {"rescored": parser or "with no parser"},
            "parts": {part: old.parts[part] for part in read},
            "about": about,
            "rescored": Rescored(**counts, notes=notes),
        }
    )
