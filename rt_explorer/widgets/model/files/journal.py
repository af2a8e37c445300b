"""Keeps unsaved work on disk, away from the user's own files.

Each explorer writes one entry, and holds its lock for as long as it lives. An entry's name tells
whose it is: `slot.origin.file.unsaved`, or `.saved` if it holds no more than the user's place.

- The slot is the kernel and the cell. After a restart the explorer finds its own entry, and
  carries on from it.
- The origin is what the cell opened, and the file is what was open last. An unsaved entry that no
  live explorer holds is offered to the next one that opens either.

Entries are pickles, since those are exact and quick for large meshes. They are read only from the
user's private folder.
"""

import atexit
import hashlib
import pickle
import threading
import time
import uuid
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from rt_explorer.widgets.model.files.document import Content, Document, Snapshot
from rt_explorer.widgets.model.files.saving import Saving
from rt_explorer.widgets.model.messages import Notice
from rt_explorer.widgets.model.store import Store
from rt_explorer.writing import move, replacing

# In seconds: an entry is written once the work rests, and during a long drag too.
REST, LONGEST_WAIT = 0.3, 1.2
# But a drag gives up no more than one part in so many of its time to writing a very large scene.
DRAG_SHARE = 20
DAYS_KEPT = {".saved": 2, ".unsaved": 90}


def journal_folder() -> Path:
    return user_state_path("rt-explorer", appauthor=False) / "journal"


class Journal:
    def __init__(
        self, store: Store, document: Document, slot: str, origin: str, offers: bool = True
    ) -> None:
        """Without `offers`, the work lasts only for as long as its slot does."""
        self._store, self._document, self._offers = store, document, offers
        self._folder = journal_folder()
        self._slot, self._origin = _digest(slot), _digest(origin)
        # A value from Python has no name, so its content tells whether the cell still makes it.
        self._first = None if document.file else document.saved
        self._lock = self._lock_of(self._slot)
        self._worker = store.workers.add("writing the journal", interruptible=False)
        self._due: float | None = None
        self._seconds_to_write = 0.0
        self._file = document.file
        self._seen = self._present()
        atexit.register(self.flush)
        with store.reporting():
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(Timeout):  # A child of the kernel before the restart may still hold it.
                self._lock.acquire()
            self._forget_old_entries()
            self._carry_on()
            self._offer()

    def show(self) -> None:
        if (present := self._present()) != self._seen:
            self._seen = present
            wait = max(LONGEST_WAIT, DRAG_SHARE * self._seconds_to_write)
            self._due = self._due or time.monotonic() + wait
            self._worker.submit(self._write_soon)
        if (file := self._document.file) != self._file:
            self._file = file
            self._offer()

    def flush(self) -> None:
        """Write now what is waiting to be written."""
        self._worker.cancel()
        self._worker.wait()
        if self._due:
            self._write()

    def close(self) -> None:
        atexit.unregister(self.flush)
        self.flush()
        self._lock.release()

    def _present(self) -> tuple[object, ...]:
        return self._store.state, self._document.file, id(self._document.saved)

    def _write_soon(self, cancel: threading.Event) -> None:
        if self._due and (time.monotonic() >= self._due or not cancel.wait(REST)):
            self._write()

    def _write(self) -> None:
        with self._store.lock:
            snapshot, self._due = self._document.snapshot(), None
        kind = "unsaved" if snapshot.is_modified and self._offers else "saved"
        entry = self._folder / f"{self._slot}.{self._origin}.{_digest(snapshot.file)}.{kind}"
        started = time.thread_time()
        try:
            with replacing(entry) as draft, draft.open("wb") as stream:
                pickle.dump((self._first, snapshot), stream, pickle.HIGHEST_PROTOCOL)
            for older in {*self._entries(self._slot)} - {entry}:
                older.unlink()
            self._seconds_to_write = time.thread_time() - started
        except (OSError, RecursionError) as error:
            text = f"Autosave failed, so save often: {error}"
            self._store.keep_notice("journal", Notice(text, "warning"))

    def _carry_on(self) -> None:
        for entry in self._entries(self._slot):
            first, snapshot = _read(entry)
            if snapshot and entry.name.split(".")[1] == self._origin and first == self._first:
                self._document.restore(snapshot)
                self._seen = self._present()
            else:  # The cell opens something else now, so this is set aside.
                move(entry, entry.with_name(entry.name.replace(self._slot, uuid.uuid4().hex, 1)))

    def _offer(self) -> None:
        wanted = {self._origin, _digest(self._file)} if self._file else {self._origin}
        notice = None
        for entry in reversed(self._entries("*")) if self._offers else ():
            slot, origin, file, kind = entry.name.split(".")
            is_mine = kind == "unsaved" and wanted & {origin, file} and self._is_free(slot)
            if is_mine and (snapshot := _read(entry)[1]):
                when = f"{datetime.fromtimestamp(entry.stat().st_mtime):%d %B at %H:%M}".lstrip("0")
                restore = partial(self._restore, entry, snapshot)
                actions = {
                    "Restore": partial(Saving(self._store, self._document).before_leaving, restore),
                    "Discard": partial(self._discard, entry),
                }
                notice = Notice(
                    f"{snapshot.name} has unsaved changes from {when}.", "info", actions
                )
                break
        self._store.keep_notice("recovery", notice)

    def _restore(self, entry: Path, snapshot: Snapshot) -> None:
        self._document.restore(snapshot)
        # It becomes this explorer's own entry, so that the work is on disk at every moment.
        _, _, *rest = entry.name.split(".")
        with suppress(FileNotFoundError):
            move(entry, entry.with_name(".".join([self._slot, self._origin, *rest])))
        self._store.keep_notice("recovery", None)

    def _discard(self, entry: Path) -> None:
        entry.unlink(missing_ok=True)
        self._offer()

    def _forget_old_entries(self) -> None:
        for entry in self._entries("*"):
            days = (time.time() - _written(entry)) / 86400
            if days > DAYS_KEPT[entry.suffix] and self._is_free(entry.name.split(".")[0]):
                entry.unlink(missing_ok=True)
        for lock in self._folder.glob("*.lock"):
            if not self._entries(lock.stem) and self._is_free(lock.stem):
                lock.unlink(missing_ok=True)

    def _entries(self, slot: str) -> list[Path]:
        """The oldest first."""
        return sorted(self._folder.glob(f"{slot}.*.*.*saved"), key=_written)

    def _lock_of(self, slot: str) -> FileLock:
        return FileLock(self._folder / f"{slot}.lock", timeout=0, thread_local=False)

    def _is_free(self, slot: str) -> bool:
        with suppress(Timeout), self._lock_of(slot):
            return True
        return False


def _digest(name: object) -> str:
    return hashlib.sha256(str(name).encode(errors="replace")).hexdigest()[:16]


def _written(entry: Path) -> float:
    """Another explorer may have replaced it since the folder was listed."""
    with suppress(FileNotFoundError):
        return entry.stat().st_mtime
    return time.time()


def _read(entry: Path) -> tuple[Content | None, Snapshot | None]:
    try:
        with entry.open("rb") as stream:
            first, snapshot = pickle.load(stream)
        snapshot.state.changed()
    except Exception:  # It is damaged, or from a version whose classes were different.
        return None, None
    return first, snapshot
