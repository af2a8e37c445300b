"""`rt-explorer test`: run a tracer, and find the smallest scene that it gets wrong."""

import json
import shlex
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rt_explorer.cli import options
from rt_explorer.cli.terminal import complain, load_tracer
from rt_explorer.files import output_path
from rt_explorer.scene.errors import SceneError

if TYPE_CHECKING:
    from rt_explorer.coaching.testing.report import Report

RESULTS = Path("test-results")


def test(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCENE] -- COMMAND...",
            help=(
                "Your homework scene (optional), and the command that runs your tracer. In the "
                "command, {scene} stands for the scene file. {output}, {width}, {height} and "
                "{depth} work too."
            ),
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=(
                "The format that your tracer reads. By default, the format of SCENE, or else "
                "cse167."
            ),
        ),
    ] = None,
    upto: options.StageOption = None,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK", help="Leave out a check, and those that need it."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Test again whenever your program changes.")
    ] = False,
    as_json: options.JsonOption = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the report as an HTML page.")
    ] = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="Where the smallest scene goes."),
    ] = RESULTS,
    show: Annotated[
        bool,
        typer.Option(
            "--open",
            help="Open the smallest scene of the last test in the explorer, beside your picture.",
        ),
    ] = False,
    time_limit: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="The time limit for each run. By default, between 5 and 20."
        ),
    ] = None,
    scene_as: Annotated[
        str | None,
        typer.Option(
            metavar="PATH",
            help="Put each scene at this path, if your tracer always reads the same file.",
        ),
    ] = None,
    conventions: options.ConventionsOption = None,
    port: options.PortOption = None,
    browser: options.BrowserOption = True,
) -> None:
    """Find the smallest scene that your tracer gets wrong.

    For example: rt-explorer test homework.test -- ./tracer "{scene}"
    """
    command, words = context.obj, words or []
    if show and not command and not words:
        return _open(output, port, browser)
    if len(words) > 1 or not command:
        example = "rt-explorer test homework.test -- ./tracer"
        raise SceneError(f"give at most one scene, then --, and then your command, as in {example}")
    if show and watch:
        raise SceneError("give --open or --watch, not both")
    if output.name in ("", "..") or output.is_file():
        raise SceneError("should name a folder of its own for the results", "--output")
    source, html = next(iter(words), None), html and output_path(html, [".html", ".htm"])

    from rt_explorer.coaching.testing import suite, watching
    from rt_explorer.coaching.testing.results import save_results
    from rt_explorer.coaching.testing.runner import Program

    program = Program(command)
    # Python then unwinds as after Ctrl-C, and so ends the runs that are under way.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    load_tracer()

    def run() -> tuple["Report", Path | None]:
        report = suite.test(
            command,
            source,
            format=format,
            upto=upto,
            skip=skip or (),
            conventions=conventions,
            time_limit=time_limit,
            scene_as=scene_as,
        )
        if html:
            report.save(html)
        try:
            folder = save_results(report, output)
        except OSError as error:  # The report is still worth reading.
            complain(f"warning: cannot write to {output}: {error.strerror}")
            folder = None
        print(_as_json(report, folder) if as_json else _as_text(report, folder), flush=True)
        return report, folder

    def watched() -> list[Path]:
        return [*program.own_files(), *map(Path, words)]

    while watch:
        tested = watching.versions(watched())
        try:
            run()
        except SceneError as error:
            complain(error)
        print("\nWaiting for your program to change. Ctrl-C stops.\n", file=sys.stderr)
        watching.wait_for_change(watched, tested)
    report, folder = run()
    if show and folder:
        _open(folder, port, browser)
    raise typer.Exit(0 if report.passed else 1)


def _as_json(report: "Report", folder: Path | None) -> str:
    file = str(folder / report.smallest.name) if folder and report.smallest else None
    return json.dumps(report.to_dict() | {"file": file})


def _as_text(report: "Report", folder: Path | None) -> str:
    if not (folder and report.smallest):
        return str(report)
    elsewhere = f" -o {shlex.quote(folder.as_posix())}" * (folder != RESULTS)
    return (
        f"{report}\nThe smallest scene is {folder / report.smallest.name}. "
        f"To see it beside your picture, run:\n    rt-explorer test --open{elsewhere}"
    )


def _open(folder: Path, port: int | None, browser: bool) -> None:
    from rt_explorer.cli.lab_server import serve
    from rt_explorer.cli.notebooks import explorer_notebook, own_copy
    from rt_explorer.coaching.testing.results import RECORD, load_results

    if not (folder / RECORD).exists():
        raise SceneError("holds no failed test; run rt-explorer test first", str(folder))
    load_results(folder)  # A fault in them is told here, and not in the browser.
    _, notebook = explorer_notebook("default", [], None, None)
    call = "rt.explore('default')"
    opening = f"{call}\nexplorer.open_panel('test').open({str(folder.absolute())!r})"
    notebook["cells"][0]["source"] = notebook["cells"][0]["source"].replace(call, opening)
    serve(own_copy("explorer-test", notebook), port, browser)
