"""Which column of a table holds the text: a model's predictions, or the reference descriptions."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mementos_loader.decoding import clean
from mementos_loader.errors import DataError, some
from mementos_loader.files import File, PathLike
from mementos_loader.records import Record, origin, read_records
from mementos_loader.tables import BARE, ID_COLUMNS, column_name
from mementos_loader.thoughts import without_thoughts

MAX_CHARACTERS = 100_000

Predictions = PathLike | Mapping[str, Any] | Sequence[Any]

_PREDICTION = {"prediction", "predictions", "pred", "predicted", "predicted_description", "pred_description"}
_PREDICTION |= {"model_description", "model_output", "generated_text", "response", "output", "reply", "completion"}
_REFERENCE = {"gt_description", "human_description", "reference", "ground_truth", "gt", "description"}
_REFERENCE_WORDS = {"gt", "human", "reference", "references", "ref", "truth", "groundtruth", "gold", "label", "target"}
_REFERENCE_WORDS |= {"annotation", "expected"}
_BLANKS = ("", "none", "nan", "null", "n/a", "na", "-")
_EITHER = {"description", "text", "caption", "answer"}
_NEITHER = {"prompt", "question", "instruction", "domain", "split", "model", "note", "notes", "comment", "error"}


def read_predictions(source: Predictions, column: str | None = None) -> dict[str, str]:
    """A model's descriptions by id, from a mapping, a CSV, JSON or JSON Lines file, or a folder of `<id>.txt`.

    The file may also be an Excel workbook. `column` names the text's column where its heading does not make that
    plain. A model's thoughts are left out.

    Headings such as `image_name`, `response` and `description` are understood, and a column whose heading has `gt`,
    `human` or `reference` is read only if there is no other text. The separator is a comma, a semicolon, a tab or `|`.
    A title above the header is passed over, and a table of just ids and texts needs no header. Ids match in any letter
    case, with or without folder and extension.

    Text that is not Unicode is taken for Windows-1252, Mac Roman or GB18030, with a `DataWarning`. The limits are 200
    MB a file, 100,000 characters a text, five million cells a sheet and a million files a folder.
    """
    return predictions_and_column(source, column)[0]


def predictions_and_column(source: Predictions, column: str | None = None) -> tuple[dict[str, str], str | None]:
    """The column that was read is None where there is nothing but ids and their texts."""
    records = read_records(source)
    column = column_name(column) if column else _prediction_column(records, origin(source))
    headed = _columns(records) not in ([], [BARE])
    return _texts(records, column, source, lambda text: without_thoughts(text).text), column if headed else None


def read_descriptions(file: File) -> dict[str, str]:
    records = read_records(file)
    if not records:
        raise DataError(f"{file} has a header but no sequences")
    descriptions = _texts(records, _reference_column(records, str(file)), file)
    if blank := [name for name, text in descriptions.items() if not text]:
        raise DataError(f"{file} has no description for {some(blank)}")
    return descriptions


def _columns(records: list[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record.fields))


def _prediction_column(records: list[Record], where: str) -> str:
    """The references are taken only from a table that has nothing else, since they would score 100."""
    columns = [name for name in _columns(records) if name not in ID_COLUMNS]
    references = [name for name in columns if name not in _PREDICTION and _REFERENCE_WORDS & set(name.split("_"))]
    # `model` mostly holds the model's name, but beside the references it may hold what the model said.
    has_model = "model" in columns and (_is_prose(records, "model") or (references and _is_blank(records, "model")))
    others = [name for name in columns if name not in references and (name not in _NEITHER or name == "model")]
    others = [name for name in others if name != "model" or has_model]
    # A blank column may be that of a model which has said nothing yet.
    texts = [name for name in others if name in _EITHER or _is_prose(records, name) or _is_blank(records, name)]
    named = [name for name in others if name in _PREDICTION]
    last = [] if "model" in columns else references
    return _only_one([named, texts, others, last], records, where, "prediction")


def _reference_column(records: list[Record], where: str) -> str:
    rest = [name for name in _columns(records) if name not in _NEITHER and name not in ID_COLUMNS]
    prose = [name for name in rest if name in _EITHER or _is_prose(records, name)]
    return _only_one([[name for name in rest if name in _REFERENCE], prose, rest], records, where, "description")


def _only_one(preferred: list[list[str]], records: list[Record], where: str, heading: str) -> str:
    """The column in the first of these lists that has any."""
    candidates, columns = next(filter(None, preferred), []), _columns(records)
    if len(candidates) > 1:
        raise DataError(
            f"{where} could have its text in any of {some(candidates)}; keep one, or call it {heading!r} and the "
            "others something else"
        )
    if records and not candidates:
        only = f", only {some(columns)}; call the right one {heading!r}" if columns else ""
        raise DataError(f"{where} has ids but no column of text{only}")
    return candidates[0] if candidates else ""


def _is_blank(records: list[Record], column: str) -> bool:
    return all(str(record.fields.get(column)).strip().lower() in _BLANKS for record in records)


def _is_prose(records: list[Record], column: str) -> bool:
    return any(isinstance(text := record.fields.get(column), str) and len(text.split()) > 2 for record in records)


def _texts(records: list[Record], column: str, source: object, tidy: Callable[[str], str] = str) -> dict[str, str]:
    if records and column not in _columns(records):
        raise DataError(f"{origin(source)} has no column {column!r}, only {some(_columns(records))}")
    return {
        record.id: _text(record.fields.get(column), f"{origin(source)}: the text of {record.id!r}", tidy)
        for record in records
    }


def _text(value: object, what: str, tidy: Callable[[str], str]) -> str:
    if isinstance(value, list) and len(value) == 1:  # as `batch_decode` returns it
        value = value[0]
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if not isinstance(value, str):
        raise DataError(f"{what} is of type {type(value).__name__}, not a string")
    if len(value := tidy(value)) > MAX_CHARACTERS:
        raise DataError(f"{what} is longer than the limit of {MAX_CHARACTERS:,} characters")
    return "\n".join(line.rstrip() for line in clean(value).strip().split("\n"))
