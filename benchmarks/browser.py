"""How the explorer feels in Chromium, beside `interact` and `imshow` on the same renderer.

    python -m benchmarks.browser                 drags, clicks, interrupts, start-up and memory
    python -m benchmarks.browser --lecture 30    a scripted lecture of 30 minutes

The mouse moves once for each frame of a 60 Hz screen, so 60 pictures a second is the most there can
be. A picture counts if it shows a newer input than the one before. Its latency runs from that
input's mouse event to its being drawn in the page.
"""

import argparse
import json
import os
import time
from contextlib import contextmanager
from itertools import count, cycle, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.in_browser.chromium import open_page
from tests.browser.lab import KERNEL_IS_IDLE, LAUNCHER, STOCK_LAB, serving, until, write_notebook

DATA = Path(os.environ.get("RT_EXPLORER_DATA", Path(__file__).parents[2] / "shared" / "data"))
DRAGON = DATA / "cse167" / "scenes" / "scene7.test"
GESTURES = "slider", "orbit", "move"
CLICKS = (320, 300), (250, 240), (400, 250), (330, 220), (300, 380)
INTERRUPTS = 5
EXPLORE = "import rt_explorer as rt\nexplorer = rt.explore()\nexplorer"
SETUP = "import rt_explorer as rt; from benchmarks.in_browser import kernel"


@contextmanager
def launched(page, **environment):
    """Also gives the seconds from the command to the first picture."""
    with TemporaryDirectory() as folder:
        started = time.time()
        with serving(LAUNCHER, folder, **environment) as server:
            page.send("Page.navigate", url=server.url())
            yield server, first_picture(page) - started
            leave(page)


@contextmanager
def stock(page, cell, **environment):
    """Also gives the time at which the cell was run."""
    with TemporaryDirectory() as folder, serving(STOCK_LAB, folder, **environment) as server:
        write_notebook(Path(folder, "bench.ipynb"), cell)
        page.send("Page.navigate", url=server.url("lab/tree/bench.ipynb"))
        until(lambda: page.js(KERNEL_IS_IDLE))
        started = time.time()
        page.js("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
        yield server, started
        leave(page)


def leave(page):
    page.send("Page.navigate", url="about:blank")
    until(lambda: page.js("location.href == 'about:blank'"))


def first_picture(page):
    return until(lambda: page.js("window.bench?.firstPicture"), "the first picture") / 1000


def settle(page):
    page.python(after="explorer.frame")
    page.js("bench.rest(bench.figures, 300)")


def timed(page, drag, seconds, rest):
    """Pictures a second, and their median latency in milliseconds."""
    page.python("kernel.answers()")
    moves = page.js(drag)
    rest()
    answers = page.python("kernel.answers()")
    until(lambda: page.js("bench.landed.length") >= len(answers), "every picture to land")
    landed = page.js("bench.landed")
    assert len(landed) == len(answers), f"{len(answers)} pictures sent, {len(landed)} landed"
    first_shown = {cause: at for at, cause in zip(landed[::-1], answers[::-1], strict=True)}
    first_shown.pop(None, None)
    latencies = [
        at - min(moves, key=lambda move: abs(move[1] - cause))[0]
        for cause, at in first_shown.items()
    ]
    during = sum(at <= moves[-1][0] for at in first_shown.values())
    return f"{during / seconds:.1f} | {median(latencies):.0f}"


def drag_explorer(page, gesture, grip, seconds):
    if gesture == "slider":
        drag = f"bench.dragSlider('focal length', 0.25, {seconds})"
    else:
        drag = f"bench.dragPicture({grip[0]}, {grip[1]}, 160, {seconds})"

    def rest():
        # The slider's last value may still be on its way to the kernel.
        page.js("bench.rest(bench.landed, 400)")
        page.python(after="explorer.frame")

    return timed(page, drag, seconds, rest)


def measure_explorer(page, server, where, scenes, seconds):
    page.python(after=f"{SETUP}; kernel.watch(explorer)")
    notes = []
    for name, source in scenes.items():
        grip = page.python("kernel.grip(explorer.scene)", f"explorer.scene = {source!r}")
        for gesture, pinned in product(GESTURES, (False, True)):
            # A drag that starts on the pin would move the pin.
            pin = (grip[0], grip[1] + 20) if pinned else None
            tool = "move" if gesture == "move" else "orbit"
            start = f"scene=explorer.session.opened, tool={tool!r}, pin={pin}"
            page.python(after=f"explorer.session.change({start})")
            settle(page)
            figures = drag_explorer(page, gesture, grip, seconds)
            print(f"| {where} | {name} | {gesture} | {'yes' if pinned else 'no'} | {figures} |")
        page.python(after="explorer.session.reset(); explorer.session.change(tool='orbit')")
        settle(page)
        clicks = [page.js(f"bench.click({x}, {y})") or float("inf") for x, y in CLICKS]
        megabytes = server.kernels()[0].memory_info().rss / 1e6
        notes.append(
            f"{where}, {name}: click to panels {median(clicks):.0f} ms (slowest {max(clicks):.0f});"
            f" kernel {megabytes:.0f} MB"
        )
    return notes


def measure_interrupts(page):
    """From the page's request until no thread traces, and until the page shows that."""
    notes = []
    for what, code, in_background in (
        ("rt.render in a cell", "kernel.render_until_interrupted()", False),
        (
            "the explorer",
            "explorer.scene = kernel.for_hours(); kernel.note_when_idle(explorer)",
            True,
        ),
    ):
        times = []
        for _ in range(INTERRUPTS):
            pressed, shown = page.js(f"bench.interrupt({code!r}, {json.dumps(in_background)})")
            times.append((1000 * page.python("kernel.stops.pop()") - pressed, shown))
        stopped, shown = (
            f"{median(each):.0f} ms (slowest {max(each):.0f})" for each in zip(*times, strict=True)
        )
        notes.append(f"interrupting {what}: stopped in {stopped}, shown in {shown}")
    return notes


def measure_start(page, cache, **environment):
    """Each server is stopped long before its compile could fill an empty cache."""
    with launched(page, **environment) as (_, waited):
        yield f"launcher: first picture {waited:.1f} s after the command, {cache}"
    with stock(page, EXPLORE, **environment) as (_, started):
        waited = first_picture(page) - started
        yield f"stock server: first picture {waited:.1f} s after the cell, {cache}"


def measure_baseline(page, scenes, seconds):
    cell = f"{SETUP}\nchoose = kernel.baseline({{n: rt.load(s) for n, s in {scenes!r}.items()}})"
    with stock(page, cell):
        until(lambda: page.js("bench.landed.length"))
        for (name, gesture), way in zip(product(scenes, GESTURES), cycle((0.4, -0.4))):
            page.python(after=f"choose({name!r}, {gesture!r})")
            drag = f"bench.dragSlider('value', {way}, {seconds})"
            figures = timed(page, drag, seconds, lambda: page.js("bench.rest(bench.landed, 700)"))
            print(f"| interact and imshow | {name} | {gesture} | | {figures} |")


def compare(page, scenes, seconds, parts):
    print("| shown by | scene | drag | pinned | pictures a second | latency, ms |")
    print("|---|---|---|---|---|---|")
    notes = []
    if "launcher" in parts:
        with launched(page) as (server, _):
            notes += measure_explorer(page, server, "launcher", scenes, seconds)
    if "stock" in parts:
        with stock(page, EXPLORE) as (server, _):
            first_picture(page)
            notes += measure_explorer(page, server, "stock server", scenes, seconds)
    if "interact" in parts:
        measure_baseline(page, scenes, seconds)
    if "interrupt" in parts:
        with launched(page):
            page.python(after=SETUP)
            notes += measure_interrupts(page)
    if "start" in parts:
        notes += measure_start(page, "warm cache")
    if "cold" in parts:
        with TemporaryDirectory() as cache:
            notes += measure_start(page, "empty cache", RT_EXPLORER_CACHE=cache)
    print("", *notes, sep="\n")


def lecture(page, scenes, minutes):
    """Lap after lap of the same scenes. All is counted at the end of a lap, in the same state."""
    with launched(page) as (server, _):
        page.python(after=f"{SETUP}; from rt_explorer.widgets.panels.table import PANELS")
        sources = dict.fromkeys([*scenes.values(), *page.python("list(rt.shipped_scenes())")])
        panels = page.python("[*PANELS]")
        print(
            "| minute | scenes opened | kernel, MB | threads | widgets"
            " | page's nodes | browser, MB | without its caches |"
        )
        print("|---" * 8 + "|")
        started = time.monotonic()
        for lap in count(1):
            pairs = zip(cycle(panels), cycle(reversed(panels)))
            for source, pair, click in zip(sources, pairs, cycle(CLICKS)):
                lecture_on(page, source, pair, click)
            page.python(after="explorer.scene = 'default'")
            settle(page)
            minute, census = (time.monotonic() - started) / 60, page.python("kernel.census()")
            kernel, browser = server.kernels()[0].memory_info().rss / 1e6, page.megabytes()
            page.drop_caches()
            print(
                f"| {minute:.1f} | {lap * len(sources)} | {kernel:.0f} | {census['threads']}"
                f" | {census['widgets']} | {page.send('Memory.getDOMCounters')['nodes']}"
                f" | {browser:.0f} | {page.megabytes():.0f} |",
                flush=True,
            )
            if minute >= minutes:
                return


def lecture_on(page, source, panels, click):
    """Opens a scene, brings up some panels, drags, clicks and undoes."""
    page.python(after=f"explorer.scene = {source!r}; explorer.open_panel('main')")
    page.js("bench.rest(bench.landed, 100)")
    page.js("bench.dragSlider('focal length', 0.15, 1)")
    page.js("bench.dragPicture(100, 100, 80, 1)")
    page.python(after="explorer.session.undo(); explorer.session.undo()")
    for panel in panels:
        page.python(after=f"explorer.open_panel({panel!r})")
    page.python(after="explorer.open_panel('geometry')")
    page.js("bench.click({}, {})".format(*click))


def main():
    parts = ["launcher", "stock", "interact", "interrupt", "start", "cold"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--seconds", type=float, default=2, help="the length of each drag")
    parser.add_argument("--lecture", type=float, metavar="MINUTES")
    given = parser.parse_args()
    scenes = {"default": "default"}
    if DRAGON.exists():
        scenes["dragon"] = str(DRAGON.resolve())
    else:
        print(f"No dragon at {DRAGON}; set RT_EXPLORER_DATA.\n")

    from rt_explorer.rendering.render import warm_up

    warm_up()
    with open_page() as page:
        if given.lecture:
            lecture(page, scenes, given.lecture)
        else:
            compare(page, scenes, given.seconds, given.only)


if __name__ == "__main__":
    main()
