"""The part of internals.py that needs numba in order to be imported."""

from typing import Any

import numpy as np
from numba.extending import intrinsic


@intrinsic
def without_count(typing: Any, kind: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(kind)(context, builder, arguments[0])
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()

    return kind(kind), build


def mark_row(array: np.ndarray) -> None:
    without_count(array)[1][2] = 1
