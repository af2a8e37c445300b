"""A scene's tuning, as the tracer's table of departures."""

from functools import lru_cache
from typing import Any, get_args

import numpy as np

from rt_explorer.scene.tuning import Passage, Tuning
from rt_explorer.scene.value import Value
from rt_explorer.tracer import tables
from rt_explorer.tracer.tables import Record, fill

# Each flag, and the numbers that the tracer looks at only if it is set.
READERS = {
    "in_search": {"direction_w", "unit_direction", "list_order"},
    "at_hits": {
        "image_distance",
        "point",
        "normal_matrix",
        "normal_length",
        "normal_w",
        "overshoots",
    },
    "misplaces": {"overshoots"},
    "in_lighting": {
        "lambert",
        "long_light_in_diffuse",
        "long_light_in_highlight",
        "long_view",
        "highlight_terms",
    },
    "at_bounces": {"reflection_terms", "exit_normal", "exit_offset", "exit_swaps"},
}


def numbers_for(dtype: np.dtype[Any], value: Value) -> dict[str, Any]:
    """The fields that a record has too. A word becomes its place among those allowed."""
    fields = type(value).model_fields
    return {
        name: get_args(fields[name].annotation).index(each) if isinstance(each, str) else each
        for name, each in value
        if name in (dtype.names or ()) and not isinstance(each, Passage | None)
    }


@lru_cache(maxsize=16)
def pack_departures(tuning: Tuning) -> Record:
    row = np.zeros(1, tables.DEPARTURES)[0]
    changed = {
        name for each in (tuning, tuning.flat, tuning.curved) for name in each.stated_fields()
    }
    flags = {flag: bool(changed & names) for flag, names in READERS.items()}
    fill(row, **flags, **numbers_for(tables.DEPARTURES, tuning))
    fill(row["flat"], **numbers_for(tables.PASSAGE, tuning.flat))
    fill(row["curved"], **numbers_for(tables.PASSAGE, tuning.curved))
    return row
