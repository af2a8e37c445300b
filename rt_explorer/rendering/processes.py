"""Python processes that work in the background. Starting one does not import Numba."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)

_PRELUDE = "from rt_explorer.garbage import collect_seldom; collect_seldom()\n"
_COMPILE = "from rt_explorer.rendering.render import *; tracer_is_cached() or warm_up()"


def start_python(code: str, *arguments: Any, **environment: str) -> subprocess.Popen[bytes]:
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), **environment}
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    # -P keeps the user's own files from standing in for modules.
    command = [sys.executable, "-P", "-c", _PRELUDE + code, *arguments]
    return subprocess.Popen(command, env=environment, **quiet)


def start_compiler() -> subprocess.Popen[bytes]:
    """It compiles the tracer into the cache, unless it is there already. Where processors are
    few, it gives way to the first picture and to the browser."""
    compiler = start_python(_COMPILE)
    with suppress(psutil.Error):  # Our own priority may be lower still.
        psutil.Process(compiler.pid).nice(LOW_PRIORITY)
    return compiler
