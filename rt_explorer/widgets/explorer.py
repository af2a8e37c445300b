"""The explorer: a picture, the controls that change it, and the rays behind any pixel."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import ipywidgets as ipw

from rt_explorer.figures.drawing.style import RAY_STYLES
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.lecture.bookmark_file import BookmarksLike, as_bookmarks, is_bookmarks
from rt_explorer.lecture.bookmarks import Bookmarks
from rt_explorer.rendering.frame import Frame
from rt_explorer.rendering.render import render
from rt_explorer.scene.errors import SceneError, unknown
from rt_explorer.scene.scene import Scene
from rt_explorer.widgets.kernel import interrupts
from rt_explorer.widgets.kernel.cells import Slot, reused_in_cell
from rt_explorer.widgets.model.editing.controls import chosen_controls
from rt_explorer.widgets.model.files.document import Source, own_file
from rt_explorer.widgets.model.files.file_watcher import FileWatcher
from rt_explorer.widgets.model.files.journal import Journal
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.panels.explore.chosen import ChosenPanel
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.panels.table import PANELS, TASKS
from rt_explorer.widgets.parts import close_all, column, row, set_visible, style_sheet
from rt_explorer.widgets.picture.viewport import Viewport
from rt_explorer.widgets.plain import PlainExplorer, choose_plain
from rt_explorer.widgets.window.dialogs import Dialogs
from rt_explorer.widgets.window.dock import Dock, Enlarged, Tab
from rt_explorer.widgets.window.page import Page
from rt_explorer.widgets.window.toolbar import Toolbar

Names = Iterable[str] | None


class Explorer(ipw.VBox):  # type: ignore[misc]
    """The live widget that `explore` returns. Put it on the last line of a cell to show it."""

    def __init__(
        self,
        session: Session,
        controls: list[str] | None,
        panels: list[str],
        journal: Journal | None = None,
    ) -> None:
        self.session = session
        """The state behind the widgets: `session.state`, `session.change(...)`."""
        self._watcher = FileWatcher(session.document, session.workers)
        self._journal = journal
        self._toolbar = Toolbar(session, _has_files(controls, panels))
        self._dialogs = Dialogs(session)
        self._docks = {
            place: Dock(session, place, _tabs(place, controls, panels))
            for place in ("left", "under", "tree", "details")
        }
        left, under, tree, details = (dock.widget for dock in self._docks.values())
        figures = {**self._docks["tree"].tabs, **self._docks["details"].tabs}
        self._enlarged = Enlarged(session, figures)
        self._viewport = Viewport(session, self._enlarged.widget)
        middle = column(self._viewport.widget, under, classes="rt-middle")
        right = column(tree, details, classes="rt-inspector")
        set_visible(right, figures)
        colors = "".join(f"--rt-{kind}:{style.color};" for kind, style in RAY_STYLES.items())
        styles = style_sheet("explorer.css", f".rt-explorer{{{colors}}}")
        with session.lock:
            self._follow()
            session.observers.append(self._follow)
        super().__init__(
            [
                column(styles, Page(session), self._dialogs.widget, classes="rt-contents"),
                self._toolbar.widget,
                row(left, middle, right, classes="rt-body"),
            ],
            _dom_classes=["rt-explorer"],
        )
        interrupts.listen(self._interrupt)

    @property
    def scene(self) -> Scene:
        """The scene with the controls' current values. You can assign another scene, or a file."""
        return self.session.state.scene

    @scene.setter
    def scene(self, scene: SceneLike) -> None:
        if isinstance(scene, Scene):
            self.session.document.assign(scene)
        else:
            self.session.document.open(scene)

    @property
    def bookmarks(self) -> Bookmarks:
        """The bookmarks in the Bookmarks tab. You can assign other bookmarks, or a file."""
        return self.session.state.bookmarks

    @bookmarks.setter
    def bookmarks(self, bookmarks: BookmarksLike) -> None:
        if isinstance(bookmarks, str | PathLike) and is_bookmarks(bookmarks):
            self.session.document.open(bookmarks)
        else:
            self.session.document.assign(as_bookmarks(bookmarks))

    @property
    def frame(self) -> Frame:
        """The finished `Frame` of the current scene. Reading it waits until the picture is done."""
        state = self.session.state
        try:
            self._viewport.loop.wait()
        except KeyboardInterrupt:
            self._interrupt()
            raise
        finished = self.session.finished
        if finished and finished.frame and finished.state.same_rays(state):
            return finished.frame
        return render(state.drawn)

    @property
    def tree(self) -> RayTree | None:
        """The `RayTree` of the pinned pixel, or None if no pixel is pinned."""
        return self.session.tree(self.session.state)

    def pin(self, x: int, y: int) -> None:
        """Pin a pixel, as a click on it does."""
        self.session.pick(x, y)

    def open_panel(self, name: str) -> Panel:
        """Bring a panel to the front."""
        docks = {each: dock for dock in self._docks.values() for each in dock.tabs}
        if name not in docks:
            raise SceneError(unknown("panel", name, docks))
        return docks[name].open(name)

    def close(self) -> None:
        """Stop drawing and free the widgets. `scene`, `frame` and `tree` can still be read."""
        if self.comm is None:
            return
        with self.session.lock:
            self.session.observers.clear()
        interrupts.forget(self._interrupt)
        self._viewport.close()
        if self._journal:
            self._journal.close()
        self.session.workers.close()
        close_all(self)

    def __repr__(self) -> str:
        return f"<Explorer of {self.scene.title or 'a scene'}>"

    def _interrupt(self) -> None:
        self._viewport.loop.stop()
        self.session.workers.interrupt()

    def _follow(self) -> None:
        self._viewport.show(self.session.state)
        self._watcher.show()
        self._dialogs.show()
        self._enlarged.show(self.session.state)
        if self._journal:
            self._journal.show()
        self._toolbar.show(self.session.state)
        for dock in self._docks.values():
            dock.show(self.session.state)


def explore(
    scene: SceneLike | Bookmarks = "default", controls: Names = None, panels: Names = None
) -> Explorer | PlainExplorer:
    """Return an `Explorer`, which a notebook shows as a live picture with controls.

    In Colab, and with ipywidgets 7, you get a plain picture with sliders, and no panels.

    Args:
        scene: A scene or bookmarks. You can also give a file, or a built-in name. If a scene file
            changes on disk, the explorer shows the new version.
        controls: The paths of parameters, such as "materials.glass.ior". If you give any, their
            sliders replace the usual controls.
        panels: The names of the panels to show, such as "tree" and "sum".
    """
    source = "default" if scene is None else scene
    paths, names = _listed(controls), _listed(panels)
    if names is None:
        names = [name for name, it in PANELS.items() if paths is None or it.place not in TASKS]
    for name in names:
        if name not in PANELS:
            raise SceneError(unknown("panel", name, PANELS))
    if choose_plain():
        if isinstance(source, str | PathLike) and is_bookmarks(source):
            source = as_bookmarks(source)
        return PlainExplorer(source if isinstance(source, Bookmarks) else as_scene(source), paths)
    origin = own_file(source) or source
    return reused_in_cell((origin, paths, names), partial(_start, origin, paths, names), _carry_on)


def _carry_on(explorer: Explorer) -> None:
    explorer.session.document.redraw()
    explorer.session.document.mention_changes()


def _start(
    source: Source, controls: list[str] | None, panels: list[str], slot: Slot | None
) -> Explorer:
    session, journal = Session(source), None
    chosen_controls(session.state.scene, controls or [])
    if slot:
        name = source if isinstance(source, str | PathLike) else f"{slot.cell} {slot.place}"
        offers = _has_files(controls, panels)
        journal = Journal(session, session.document, str(slot), str(Path.cwd() / name), offers)
    return Explorer(session, controls, panels, journal)


def _has_files(controls: list[str] | None, panels: list[str]) -> bool:
    """An explorer of a few controls keeps to its scene, unless one can make something in it."""
    return controls is None or not {"build", "bookmarks"}.isdisjoint(panels)


def _listed(names: Names) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else list(names)


def _tabs(place: str, controls: list[str] | None, names: list[str]) -> dict[str, Tab]:
    tabs: dict[str, Tab] = {}
    if place == "left" and controls:
        chosen = partial(ChosenPanel, paths=controls)
        tabs["controls"] = Tab("Controls", chosen, "Change the scene", "Explore")
    for name in ["main", *names] if controls is None else names:
        title, own_place, builder, tooltip = PANELS[name]
        task = own_place if own_place in TASKS else ""
        if place == ("left" if task else own_place):
            tabs[name] = Tab(title, partial(_build, builder), tooltip, task)
    return tabs


def _build(builder: str, session: Session, **options: Any) -> Panel:
    panel: Panel = resolve_name(f"rt_explorer.widgets.panels.{builder}")(session, **options)
    return panel
