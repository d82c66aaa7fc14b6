"""Tables in the terminal. Each is made to fit: by stacking its intervals, folding its words, and last by splitting."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from vsagents.tasks.tables import Cell, Figure, Table, one_line
from vsagents.terminal import WIDTH, printable

_GAP = 2
_NARROWEST = 22
"""Words are folded no narrower than this, unless the table has too many columns of them. A game's name fits."""
_HEADING = 10
"""A heading over figures may be this wide, however narrow they are."""

_Lines = list[Text]
_Column = list[_Lines]
"""The lines of each cell, the heading first."""


def print_tables(tables: Iterable[Table]) -> None:
    """Nothing is read as markup, and no figure or name is ever cut short."""
    console = _console()
    for table in tables:
        _print(console, Text(one_line(table.title), "bold"))
        for place, block in enumerate(_blocks(table, console) if table.rows else ()):
            _print(console, Text("\n").join([*[Text()] * bool(place), *_lines(block, table.words, split=place > 0)]))
        for note in table.notes:
            _print(console, Text(printable(note), "dim"))
        console.print()


def _console() -> Console:
    console = Console()
    console.width = min(WIDTH, console.width) if console.is_terminal else WIDTH
    return console


def _print(console: Console, text: Text) -> None:
    console.print(Text("\n").join(_folded(text, console.width, console)), soft_wrap=True)


def _folded(text: Text, width: int, console: Console) -> _Lines:
    lines = list(text.wrap(console, width, overflow="fold"))
    for line in lines:
        line.rstrip()
    return lines


def _blocks(table: Table, console: Console) -> Iterator[list[_Column]]:
    """One, unless the figures need several. Each has the columns of words."""
    columns = _columns(table, console, console.width, tight=table.stacked)
    narrowest = max(4, min(_NARROWEST, console.width // 2 // max(1, table.words) - _GAP))
    widest = max(map(_width, columns))
    for most in (*range(widest, narrowest, -_GAP), narrowest):
        if _fits(columns, console):
            break
        columns = _columns(table, console, most, tight=True)
    block = words = columns[: table.words]
    for column in columns[table.words :]:
        if block is not words and not _fits([*block, column], console):
            yield block
            block = words
        block = [*block, column]
    yield block


def _columns(table: Table, console: Console, most: int, tight: bool) -> list[_Column]:
    """No words are wider than `most`. If `tight`, intervals go under their values, and headings take several lines."""

    def lines(cell: Cell) -> _Lines:
        if not isinstance(cell, Figure):
            return _folded(Text(one_line(cell)), most, console)
        value, interval = cell.lines if tight and cell.value is not None else (str(cell), "")
        return [Text(value, "bold" * cell.bold), *[Text(interval, "dim")] * bool(interval)]

    columns = []
    for place, heading in enumerate(map(one_line, table.columns)):
        cells = [lines(row[place]) for row in table.rows]
        room = max(_width(cells), _HEADING, *map(len, heading.split())) if tight else most
        columns.append([_folded(Text(heading), min(most, room), console), *cells])
    return columns


def _width(column: _Column) -> int:
    return max((line.cell_len for cell in column for line in cell), default=0)


def _span(columns: Sequence[_Column]) -> int:
    return sum(map(_width, columns)) + _GAP * (len(columns) - 1)


def _fits(columns: Sequence[_Column], console: Console) -> bool:
    return _span(columns) <= console.width


def _lines(columns: Sequence[_Column], words: int, split: bool) -> Iterator[Text]:
    """A block that was `split` off leaves out the rows that have nothing in it."""
    widths = list(map(_width, columns))
    for number, row in enumerate(zip(*columns, strict=True)):
        if split and not any(line.plain for cell in row[words:] for line in cell):
            continue
        for line in zip_longest(*row, fillvalue=Text()):
            pieces = [(piece, " " * (width - piece.cell_len)) for piece, width in zip(line, widths, strict=True)]
            padded = (Text.assemble(*each[:: 1 if place < words else -1]) for place, each in enumerate(pieces))
            yield Text(" " * _GAP, "" if number else "bold").join(padded)
        if not number:
            yield Text("─" * _span(columns))
