"""Background work in which only the latest request matters."""

import threading
from collections.abc import Callable
from contextlib import suppress

from rt_explorer.figures.importing import prepare_for_threads
from rt_explorer.rendering.threads import Cancelled

Job = Callable[[threading.Event], None]


class Worker:
    """Runs one job at a time. A new job takes the place of one that waits, and sets the event of
    one that runs. The thread lives only while there is work, so none is ever left behind."""

    def __init__(self, name: str, on_error: Callable[[Exception], None]) -> None:
        prepare_for_threads()
        self._name, self._on_error = name, on_error
        self._lock = threading.Lock()
        self._waiting: Job | None = None
        self._cancel = threading.Event()
        self._thread: threading.Thread | None = None
        self._is_running = False

    def submit(self, job: Job) -> None:
        with self._lock:
            self._waiting = job
            self._cancel.set()
            if not self._is_running:
                if self._thread:
                    self._thread.join()  # It has only to return.
                self._is_running = True
                self._thread = threading.Thread(target=self._run, name=self._name, daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        with self._lock:
            self._waiting = None
            self._cancel.set()

    def wait(self) -> None:
        """Return once there is no work left."""
        while True:
            with self._lock:
                thread, is_running = self._thread, self._is_running
            if thread:
                thread.join()
            if not is_running:
                return

    def _run(self) -> None:
        while True:
            with self._lock:
                job, self._waiting = self._waiting, None
                if job is None:
                    self._is_running = False
                    return
                cancel = self._cancel = threading.Event()
            try:
                with suppress(Cancelled):
                    job(cancel)
            except Exception as error:
                with suppress(Exception):  # The next job must run even if this cannot be told.
                    self._on_error(error)


class Workers:
    """Those of one explorer's panels, so that they can be stopped together."""

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self._on_error = on_error
        self._is_interruptible: dict[Worker, bool] = {}

    def add(self, name: str, interruptible: bool = True) -> Worker:
        """Work that keeps the page true to the state is not `interruptible`."""
        worker = Worker(name, self._on_error)
        self._is_interruptible[worker] = interruptible
        return worker

    def interrupt(self) -> None:
        for worker, is_interruptible in list(self._is_interruptible.items()):
            if is_interruptible:
                worker.cancel()

    def close(self) -> None:
        """The newest first, since it may hand an older one a last job."""
        for worker in reversed(self._is_interruptible):
            worker.cancel()
            worker.wait()
