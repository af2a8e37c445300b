"""`rt-explorer doctor`: what a bug report should say about this computer."""

import os
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from rt_explorer.cli.terminal import load_tracer, printable

PACKAGES = [
    *("rt-explorer", "numba", "llvmlite", "numpy", "pillow", "matplotlib", "av", "jupyterlab"),
    *("jupyter-server", "jupyter-client", "ipykernel", "ipywidgets", "ipycanvas", "anywidget"),
]
# Of the default scene at 96 × 72, which is the same on every computer. When that scene or the
# formulas change on purpose, the failed check prints the new value.
PICTURE_DIGEST = "3d397c9bc20bf477"


def doctor() -> None:
    """Print versions and run a self-test, for a bug report."""
    _say("system", platform.platform())
    _say("python", f"{platform.python_version()} at {sys.executable}")
    for package in PACKAGES:
        _say(package, _version(package))
    for name, value in sorted(os.environ.items()):
        if name.startswith(("RT_EXPLORER_", "NUMBA_")):
            _say("setting", f"{name}={value}")
    checks = {
        "processor": _processor,
        "cache": _cache,
        "picture": _picture,
        "files": _files,
        "kernel": _kernel,
    }
    failed = [name for name, check in checks.items() if not _passes(name, check)]
    print(f"\nThese checks failed: {', '.join(failed)}." if failed else "\nAll checks passed.")
    raise typer.Exit(1 if failed else 0)


def _say(name: str, text: str) -> None:
    print(f"{name:16}{printable(text)}", flush=True)


def _version(package: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(package)
    except PackageNotFoundError:
        return "not installed"


def _passes(name: str, check: Callable[[], str]) -> bool:
    try:
        _say(name, check())
    except Exception as error:  # Whatever is broken belongs in the report.
        _say(name, f"FAILED: {type(error).__name__}: {error}")
        return False
    return True


def _processor() -> str:
    import llvmlite.binding as llvm

    from rt_explorer.rendering.threads import thread_count
    from rt_explorer.simd.target import WIDTH

    name = f"{platform.machine()} {llvm.get_host_cpu_name()}"
    return f"{name}; {WIDTH} rays at once; threads: {thread_count(None)}"


def _cache() -> str:
    from rt_explorer.rendering.render import tracer_is_cached
    from rt_explorer.simd.caching import cache_folder, cache_is_writable

    if tracer_is_cached():
        return f"{cache_folder()} holds the compiled tracer"
    if not cache_is_writable():
        raise OSError(
            f"{cache_folder()} cannot be written; set RT_EXPLORER_CACHE to another folder"
        )
    return f"{cache_folder()} is empty so far"


def _picture() -> str:
    from hashlib import sha256

    from rt_explorer.rendering.render import render

    load_tracer()
    if (
        digest := sha256(render("default", 96, 72).rgb.tobytes()).hexdigest()[:16]
    ) != PICTURE_DIGEST:
        raise ValueError(f"the default scene's digest is {digest}, and should be {PICTURE_DIGEST}")
    return "the default scene is drawn exactly as it should be"


def _files() -> str:
    from rt_explorer.formats.loading import load
    from rt_explorer.formats.saving import save

    scene = load("default")
    with TemporaryDirectory(prefix="rt-explorer-") as folder:
        save(scene, file := Path(folder, "scène.toml"))
        if load(file) != scene:
            raise ValueError("a saved scene came back changed")
    return "a saved scene opens unchanged"


def _kernel() -> str:
    """The usual cause of a notebook that cannot import rt_explorer is another Python's kernel."""
    from subprocess import DEVNULL

    from jupyter_client.manager import run_kernel

    client: Any  # It is declared as the base class, which cannot wait for a reply.
    with run_kernel(kernel_name="python3", stdout=DEVNULL, stderr=DEVNULL) as client:
        reply = client.execute("import rt_explorer.widgets.explorer", reply=True, timeout=120)
    if (answer := reply["content"])["status"] != "ok":
        raise ImportError(f"in Jupyter's python3 kernel: {answer['evalue']}")
    return "Jupyter's python3 kernel starts and imports the explorer"
