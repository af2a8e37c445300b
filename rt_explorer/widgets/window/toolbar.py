"""The row above the picture."""

from functools import partial
from html import escape

import ipywidgets as ipw

from rt_explorer.formats.loading import shipped_scenes
from rt_explorer.inspection.views import view_titles
from rt_explorer.lecture.bookmark_names import shipped_bookmarks
from rt_explorer.lecture.look import PLAIN_VIEW
from rt_explorer.scene.scene import Scene
from rt_explorer.widgets.model.messages import FileRequest, Purpose
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.parts import (
    action_menu,
    button,
    button_group,
    html,
    make,
    offer,
    on_change,
    put,
    row,
    set_visible,
)

TOOLS = {
    "orbit": ("Orbit", "Drag to move the camera around the scene"),
    "pan": ("Pan", "Drag to slide the camera sideways"),
    "zoom": (
        "Zoom",
        "Drag up or down to move the camera closer or farther. The mouse wheel does this too",
    ),
    "move": ("Move", "Drag an object to move it"),
    "focus": ("Focus", "Click what should be sharp"),
}


class Toolbar:
    def __init__(self, session: Session, has_files: bool) -> None:
        self._session = session
        self._name = html(classes="rt-name")
        open_it, save = session.reported(session.saving.open), session.reported(session.saving.save)
        examples = [*shipped_scenes(), *shipped_bookmarks()]
        files = row(
            self._name,
            button("New", lambda: open_it(Scene()), "Start from an empty scene"),
            button("Open…", partial(self._ask, "open"), "Open or upload a file (Ctrl+O)"),
            action_menu("Examples", examples, open_it, "Open an example scene"),
            button("Save", save, "Save the scene and its bookmarks (Ctrl+S)", once=True),
            button("Save As…", partial(self._ask, "save"), "Choose a name or a course's format"),
            button("Export…", partial(self._ask, "export"), "Save the picture, rays or a figure"),
            classes="rt-files",
        )
        set_visible(files, has_files)
        if has_files:
            session.keys["Ctrl+s"] = save
            session.keys["Ctrl+Shift+s"] = partial(self._ask, "save")
            session.keys["Ctrl+o"] = partial(self._ask, "open")
        self._undo = button("Undo", session.undo, "Undo the last change (Ctrl+Z)")
        self._redo = button("Redo", session.redo, "Make that change again (Ctrl+Shift+Z)")
        reset = button("Reset", session.reset, "Back to the scene as it was opened or last saved")
        self._tools = button_group("rt-segments", TOOLS)
        on_change(self._tools, lambda tool: session.change(tool=tool))
        self._views = make(ipw.Dropdown, "rt-field", description="Show")
        on_change(self._views, lambda name: session.change(view=name))
        self.widget = row(
            files,
            row(self._undo, self._redo, reset),
            self._tools,
            row(
                self._views,
                classes="rt-views",
                tooltip="Show the picture, or one quantity at every pixel, such as the normal",
            ),
            classes="rt-toolbar",
        )

    def show(self, state: State) -> None:
        session, document = self._session, self._session.document
        place = escape(str(document.file or "It has no file yet"))
        mark = '<i title="There are unsaved changes">●</i>' * document.is_modified
        put(self._name, value=f'<b title="{place}">{escape(document.name)}</b>{mark}')
        put(self._undo, disabled=not session.history.past)
        put(self._redo, disabled=not session.history.future)
        put(self._tools, value=state.tool)
        titles = {PLAIN_VIEW: "The picture"} | view_titles(state.scene)
        offer(self._views, [(title, name) for name, title in titles.items()], state.view)

    def _ask(self, purpose: Purpose) -> None:
        self._session.ask(FileRequest(purpose))
