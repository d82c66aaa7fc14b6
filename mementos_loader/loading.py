"""`load`: from a folder, a zip file, one table or a hub name to a data set."""

import re
from dataclasses import replace
from pathlib import Path

from mementos_loader import layout
from mementos_loader.dataset import Dataset, Item
from mementos_loader.errors import DATA_HOME, DataError, some
from mementos_loader.files import File, PathLike, hub_files, members, walk
from mementos_loader.graphs import Graph, read_graph
from mementos_loader.layout import GENERATED, GENERATED_KEYWORDS, LAYOUT, SPLITS
from mementos_loader.saved import read_generated
from mementos_loader.texts import read_descriptions

_HUB_NAME = re.compile(r"(?P<scheme>hf://datasets/)?(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)")


def load(
    path: PathLike, domain: str | None = None, split: str | None = None, *, graphs: PathLike | None = None
) -> Dataset:
    """Open Mementos in the authors' layout or the hub's. No image is read.

    `path` is a folder, a zip file, one table, or the `owner/name` of a data set on the Hugging Face Hub. `domain` is
    `daily_life`, `robotics`, `comics` or the generated `games`; by default, all that are there. `split` is `val` or
    `train`; by default `val`, unless `path` is itself a training table. `graphs` is a folder or zip file of the
    authors' synonym graphs, for when they are not under `path`.

    Image folders may stay zipped, but a zip file of zip files must be unpacked once. From the hub, an image is
    downloaded when it is first read, and zip files are downloaded at once.
    """
    domain, split = _checked_domain(domain), _checked_split(split)
    table, found = _find(path)
    files, unread = _open_archives(found)
    if table:
        stated_domain, stated_split = layout.table_place(table)
        split = split or stated_split or "val"
        if (stated_domain and domain not in (None, stated_domain)) or stated_split not in (None, split):
            raise DataError(f"{table} holds {stated_domain} ({stated_split}), which is not what was asked for")
        descriptions = read_descriptions(table)
        tables = {stated_domain or domain or _domain_of_ids(list(descriptions), table): descriptions}
    else:
        split = split or "val"
        chosen = _choose_tables(files, domain, split, str(path), unread)
        tables = {name: read_descriptions(file) for name, file in chosen.items()}

    images = layout.ImageIndex(files)
    items = [
        Item(
            id=name,
            domain=its_domain,
            description=description,
            split=split,
            frame_files=images.frames(name, (its_domain, split)),
            composite_file=images.composite(name, (its_domain, split)),
            unread=unread,
        )
        for its_domain, descriptions in tables.items()
        for name, description in descriptions.items()
    ]
    synonyms = _read_graphs(files if graphs is None else _graph_files(graphs), set(tables))
    if GENERATED in tables:
        items, generated_synonyms = _with_exact_keywords(items, files, str(path))
        synonyms |= {(GENERATED, kind): graph for kind, graph in generated_synonyms.items()}
    return Dataset(items, synonyms)


def _checked_domain(domain: str | None) -> str | None:
    if domain is not None and not layout.domain_named(domain):
        raise DataError(f"Unknown domain {domain!r}; the domains are {some(LAYOUT)}")
    return domain and layout.domain_named(domain)


def _checked_split(split: str | None) -> str | None:
    if split is not None and split.lower() not in SPLITS:
        raise DataError(f"Unknown split {split!r}; the splits are 'val' and 'train'")
    return split and SPLITS[split.lower()]


def _find(source: PathLike) -> tuple[File | None, list[File]]:
    """The one table that `source` names, if it names one, and the files of the layout."""
    path = Path(source).expanduser().absolute()
    if path.is_dir():
        # The folder's own name and its parent's may be the hub's `comics/test`.
        return None, walk(path, path.parts[-2:] if path.name.lower() in SPLITS else (path.name,))
    if path.is_file() and path.suffix.lower() == ".zip":
        return None, list(members(File.at(path)))
    if path.is_file():
        table = File(path.parts[-3:], str(path))
        if table.stem.lower() == "metadata":
            return table, walk(path.parent, table.parts[:-1])
        beside = [entry for entry in sorted(path.parent.iterdir()) if layout.belongs_beside_table(entry.name)]
        return table, [
            file for entry in beside for file in (walk(entry, (entry.name,)) if entry.is_dir() else [File.at(entry)])
        ]
    # A mistyped local path is not sent to the hub if it can be told from a hub name.
    hub = _HUB_NAME.fullmatch(source) if isinstance(source, str) else None
    if hub and (hub["scheme"] or not (Path(hub["owner"]).exists() or path.suffix.lower() in (".zip", ".csv"))):
        return None, hub_files(hub["name"])
    raise DataError(f"There is no file or folder {source}. Mementos is at {DATA_HOME}")


def _open_archives(found: list[File]) -> tuple[list[File], tuple[str, ...]]:
    """The files with the contents of zip files after them, and why any was not opened. Scoring needs no images."""
    files, unread = list(found), []
    for archive in (file for file in found if file.suffix == ".zip"):
        if archive.member is None:
            try:
                files += members(archive)
            except DataError as error:
                unread.append(f"{error}.")
    # Reading from a zip file inside another would unpack gigabytes for each frame.
    outer = dict.fromkeys(file.path for file in files if file.suffix == ".zip" and file.member)
    return files, (*unread, *(f"{path} holds further zip files: unpack it once." for path in outer))


def _choose_tables(
    files: list[File], domain: str | None, split: str, where: str, unread: tuple[str, ...]
) -> dict[str, File]:
    copies: dict[layout.Place, list[File]] = {}
    for file in files:
        if (place := layout.table_place(file))[0]:
            copies.setdefault(place, []).append(file)
    names = [name for name in LAYOUT if domain in (None, name) and (name, split) in copies]
    if not names:
        expected = f"{'train_' * (split == 'train')}{LAYOUT[domain or 'comics'].prefix}_description.csv"
        there = ", ".join(f"{name} ({its_split})" for name, its_split in copies)
        advice = f"It has {there}." if there else f"Mementos is at {DATA_HOME}."
        fault = f"{where} has no {split} table of {domain or 'any domain'}, such as {expected} or a hub metadata.csv."
        raise DataError(" ".join([fault, *unread, advice]))
    return {name: _one_table(copies[name, split]) for name in names}


def _one_table(copies: list[File]) -> File:
    if len(copies) > 1 and any(read_descriptions(copy) != read_descriptions(copies[0]) for copy in copies[1:]):
        raise DataError(f"These tables of one domain differ: {', '.join(map(str, copies))}. Load the one you mean")
    return copies[0]


def _domain_of_ids(ids: list[str], table: File) -> str:
    for domain in LAYOUT.values():
        if all(name.lower().startswith(domain.id_prefix) for name in ids):
            return domain.name
    raise DataError(f"Neither the name of {table} nor its ids tell its domain; give the domain")


def _graph_files(source: PathLike) -> list[File]:
    path = Path(source).expanduser()
    files = list(members(File.at(path))) if path.is_file() else walk(path)
    if not any(layout.graph_place(file)[0] for file in files):
        raise DataError(f"{source} has no synonym graphs such as cmc_object_graph_v1.pkl; they are at {DATA_HOME}")
    return files


def _read_graphs(files: list[File], domains: set[str]) -> dict[tuple[str, str], Graph]:
    newest = {}
    for file in sorted(files, key=lambda file: file.name.lower()):
        domain, kind = layout.graph_place(file)
        if domain and kind and domain in domains:
            newest[domain, kind] = file
    return {place: read_graph(file) for place, file in newest.items()}


def _with_exact_keywords(items: list[Item], files: list[File], where: str) -> tuple[list[Item], dict[str, Graph]]:
    file = next((file for file in files if file.name.lower() == GENERATED_KEYWORDS), None)
    if file is None:
        raise DataError(f"{where}: the generated domain needs {GENERATED_KEYWORDS} beside its descriptions")
    keywords, synonyms = read_generated(file)
    if absent := [item.id for item in items if item.generated and item.id.casefold() not in keywords]:
        raise DataError(f"{file} has no keywords for {some(absent)}")
    return [
        replace(item, keywords=keywords[item.id.casefold()]) if item.generated else item for item in items
    ], synonyms
