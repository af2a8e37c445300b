"""matplotlib is slow to load, so it is imported only where it is first needed."""

import threading

# Its modules import each other. Two threads that started on them at once would break it for good.
IMPORTING = threading.RLock()
