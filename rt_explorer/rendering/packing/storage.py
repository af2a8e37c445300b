"""The large tables of a scene's shapes, which the next scene may take over.

When one mesh among many moves, nearly every row stays as it was. Even to copy those rows would take
longer than to draw the picture. So a table is only lent, and once nobody can see it any more, it is
lent again with its rows still in it.
"""

import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from rt_explorer.tracer.support.tables import Table, table


class Storage:
    def __init__(self, layout: Hashable) -> None:
        self.layout = layout
        self._tables: dict[str, Table] = {}
        self._loans: dict[str, Callable[[], Table | None]] = {}
        self._notes: dict[str, tuple[Any, dict[int, Any]]] = {}

    def lend(self, name: str, dtype: np.dtype[Any], rows: int) -> Table:
        """If as many rows were lent before, they are as they were left. Otherwise they are zero."""
        size = rows * dtype.itemsize
        if name not in self._tables or len(self._tables[name]) != size:
            self._tables[name] = table(np.dtype(np.uint8), size)
        # NumPy makes every view of this array keep it alive, since a buffer lies beneath it.
        loan = np.frombuffer(self._tables[name].data, dtype)
        self._loans[name] = weakref.ref(loan)
        return loan.view(np.recarray) if dtype.names else loan

    @property
    def is_free(self) -> bool:
        return all(loan() is None for loan in list(self._loans.values()))

    def take_note(self, name: str) -> tuple[Any, dict[int, Any]]:
        """How the last borrower laid the rows out, and what it wrote for each object. The note is
        forgotten now, so work that is interrupted leaves no false one."""
        return self._notes.pop(name, (None, {}))

    def leave_note(self, name: str, layout: Any, written: dict[int, Any]) -> None:
        self._notes[name] = layout, written


_spares: list[Storage] = []
_lock = threading.Lock()


def offer(storage: Storage) -> None:
    """It may still be in use, for example by the picture on the screen."""
    with _lock:
        _spares.append(storage)


def storage_for(layout: Hashable) -> Storage:
    """Of the others on offer, only one is kept, and only if it fits: a drag takes turns with it."""
    with _lock:
        fitting = [each for each in _spares if each.layout == layout]
        chosen = next((each for each in reversed(fitting) if each.is_free), None)
        _spares[:] = [each for each in fitting if each is not chosen][-1:]
    return chosen or Storage(layout)
