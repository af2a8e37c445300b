"""Running a user's Python file. As when Python runs it, it can import the files beside it."""

import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from rt_explorer.files import user_path
from rt_explorer.scene.errors import SceneError


def run_python(file: Path) -> dict[str, Any]:
    """What the file defines."""
    if not (file := user_path(file)).is_file():
        raise SceneError("no such file", str(file))
    sys.path.append(str(file.parent))
    # A script that writes to its second argument would otherwise be given its own name.
    arguments, sys.argv = sys.argv, [str(file)]
    try:
        return runpy.run_path(str(file))
    except SyntaxError as error:
        where = f"{error.filename or file}, line {error.lineno or 1}"
        raise SceneError(f"is not valid Python: {error.msg}", where) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        where = str(file) + "".join(lines[-1:])
        raise SceneError(f"{type(error).__name__}: {error}", where) from None
    finally:
        sys.argv = arguments


def lines_that_run(file: Path | None) -> list[str]:
    """The same for a notebook's cell, whose kernel may start in another folder."""
    if file is None:
        return []
    file = user_path(file).absolute()
    return [
        "import runpy, sys",
        f"sys.path.append({str(file.parent)!r})",
        f"runpy.run_path({str(file)!r})",
    ]
