"""Keeps a kernel's memory flat through a long lecture."""

import ctypes
import platform
from functools import cache

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
LARGE_BLOCK = 2**21


@cache
def give_back_large_blocks() -> None:
    """glibc keeps a heap for each thread, and soon lets each hold on to 64 MB that is free. The
    explorer's threads come and go through all of those heaps, which would double the kernel."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK)
        mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BLOCK)
