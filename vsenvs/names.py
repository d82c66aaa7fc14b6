"""Checking the names that users type, and finding the objects that they name."""

import difflib
import importlib
import numbers
import re
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any


def plain(name: str) -> str:
    """A name with letter case, hyphens and spaces evened out."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def nearest(name: object, known: Iterable[object]) -> str | None:
    spelt = {plain(str(each)): str(each) for each in known}
    close = difflib.get_close_matches(plain(str(name)[:100]), spelt, n=1)
    return spelt[close[0]] if close else None


def unknown(what: str, name: object, known: Collection[object]) -> ValueError:
    """The error for a name that is not known. It offers the nearest one."""
    close = nearest(name, known)
    offer = f" Did you mean {close!r}?" if close else ""
    choices = f"Choose from: {', '.join(map(str, known))}." if known else "There are none."
    return ValueError(f"Unknown {what} {name!r}.{offer} {choices}")


def check(what: str, value: object, known: Collection[object]) -> None:
    """Refuse a value that is not one of those known, and of its type: neither 2.0 nor True counts players."""
    if not any(value == each and isinstance(value, type(each)) and value is not True for each in known):
        raise unknown(what, value, known)


def whole_number(what: str, value: Any, most: int) -> int:
    """A count from 1 to `most`, which may come as one of numpy's integers."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not 1 <= int(value) <= most:
        raise ValueError(f"{what} is a whole number from 1 to {most:,}, not {value!r}.")
    return int(value)


def find(target: str) -> Any:
    """The object that "module:name" names. The module may lie in the current folder."""
    module_name, _, name = target.rpartition(":")
    if not module_name or not name:
        raise ValueError(f"Expected MODULE:NAME, such as my_module:my_name, not {target!r}.")
    # Unlike `python script.py`, a console script does not look in the folder that it is run from.
    top = module_name.partition(".")[0]
    if (Path(f"{top}.py").exists() or Path(top).is_dir()) and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if error.name is None or not f"{module_name}.".startswith(f"{error.name}."):
            raise
        raise ValueError(f"There is no module {module_name!r}, installed or in the current folder.") from None
    if not hasattr(module, name):
        raise unknown(f"name in {module_name}:", name, [each for each in vars(module) if not each.startswith("_")])
    return getattr(module, name)


def need(module: str, extra: str) -> Any:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {error.name}, which is not installed. In a checkout of vsenvs, run: pip install '.[{extra}]'"
        ) from error
