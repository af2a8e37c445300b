"""What opens over the explorer: a question, or a request for a file's name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

import ipywidgets as ipw

from rt_explorer.files import output_path
from rt_explorer.formats.saving import format_for
from rt_explorer.widgets.model.exports import EXPORTS
from rt_explorer.widgets.model.files import uploads
from rt_explorer.widgets.model.files.saving import with_suffix
from rt_explorer.widgets.model.messages import FileRequest, Question
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.store import describe
from rt_explorer.widgets.parts import (
    Buttons,
    Widget,
    button,
    column,
    heading,
    hint,
    html,
    make,
    notice,
    offer,
    on_change,
    on_enter,
    put,
    row,
    set_visible,
    text_box,
    typed_path,
)

UPLOAD_FOLDER = "uploads"
MOST_SUGGESTIONS = 200


class Dialog:
    widget: Widget

    def __init__(self, session: Session) -> None:
        self.session = session
        self.cancel = button("Cancel", partial(session.ask, None), "Close this (Escape)")

    def start(self, request: Any) -> None:
        raise NotImplementedError


class QuestionDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._text, self._answers = html(classes="rt-question"), Buttons(first="rt-first")
        self.widget = column(self._text, row(self._answers.widget, self.cancel, classes="rt-end"))

    def start(self, request: Question) -> None:
        put(self._text, value=escape(request.text))
        self._answers.show({each: partial(self.session.answer, each) for each in request.answers})


class FileDialog(Dialog):
    """A problem shows in the dialog, which then stays open with what was typed."""

    name: Widget

    def lay_out(self, title: str, verb: str, *rows: Widget) -> None:
        self._problem = html(classes="rt-notice")
        on_enter(self.name, self._accept)
        accept = button(verb, self._accept, f"{verb} this file (Enter)")
        buttons = row(accept, self.cancel, classes="rt-end")
        self.widget = column(heading(title), *rows, self._problem, buttons)

    def start(self, request: FileRequest) -> None:
        self.request = request
        put(self._problem, value="")

    def accept(self, path: Path) -> None:
        raise NotImplementedError

    @contextmanager
    def closing_on_success(self) -> Iterator[None]:
        with self.session.lock:
            try:
                yield
            except Exception as error:
                put(self._problem, value=notice(describe(error), "error"))
            else:
                if self.session.dialog is self.request:  # Or a question has taken its place.
                    self.session.ask(None)

    def _accept(self) -> None:
        if self.session.dialog is self.request:
            with self.closing_on_success():
                self.accept(typed_path(self.name))


class OpenDialog(FileDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tooltip = "A path on the computer that runs Jupyter, or an example's name"
        self.name = text_box(ipw.Combobox, "rt-field rt-first", description="file")
        self._upload = make(ipw.FileUpload, "rt-button", description="Upload", multiple=True)
        put(self._upload, tooltip="Choose files on this computer")
        self.lay_out(
            "Open a scene or bookmarks",
            "Open",
            row(self.name, tooltip=tooltip),
            row(
                hint("Or send a scene from this computer, with its mesh, MTL and picture files."),
                on_change(self._upload, self._receive),
            ),
            hint(f"It reads {', '.join(uploads.OPENED_SUFFIXES)}"),
        )

    def start(self, request: FileRequest) -> None:
        super().start(request)
        nearby = (path for pattern in ("*", "*/*") for path in sorted(Path().glob(pattern)))
        scenes = (str(path) for path in nearby if path.suffix.lower() in uploads.OPENED_SUFFIXES)
        put(self.name, options=tuple(islice(scenes, MOST_SUGGESTIONS)))

    def accept(self, path: Path) -> None:
        self.session.saving.open(path)

    def _receive(self, sent: Sequence[Any]) -> None:
        if sent:
            with self.closing_on_success():
                files = {each.name: bytes(each.content) for each in sent}
                self.accept(uploads.store(files, Path(UPLOAD_FOLDER)))
            put(self._upload, value=())


class WritingDialog(FileDialog):
    """A name, and a menu of what to write. Names start from the open file's folder."""

    def __init__(self, session: Session, title: str, verb: str, label: str) -> None:
        super().__init__(session)
        self.kind = on_change(make(ipw.Dropdown, "rt-field", description=label), self.suggest)
        self.name = text_box(ipw.Text, "rt-field rt-first", description="name")
        self._folder = hint()
        self.lay_out(
            title,
            verb,
            row(self.name, tooltip="A name, or a full path. The file extension is added for you"),
            row(self.kind, tooltip="What the file will hold"),
            self._folder,
        )

    @property
    def folder(self) -> Path:
        file = self.session.document.file
        return file.parent if file else Path.cwd()

    @property
    def stem(self) -> str:
        file = self.session.document.file
        return file.stem if file else "lecture" if self.session.state.bookmarks else "scene"

    def start(self, request: FileRequest) -> None:
        super().start(request)
        put(self._folder, value=escape(f"In {self.folder}"))
        put(self.name, value="")
        self.suggest(self.kind.value)

    def suggest(self, kind: str) -> None:
        raise NotImplementedError


class SaveDialog(WritingDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Save as", "Save", "format")

    def start(self, request: FileRequest) -> None:
        self._formats = self.session.saving.formats()
        options = [(f"{title} ({ends[0]})", name) for name, (title, ends) in self._formats.items()]
        offer(self.kind, options, options[0][1])
        super().start(request)

    def suggest(self, kind: str) -> None:
        name = self.name.value or self.stem
        for ending in {ending for _, endings in self._formats.values() for ending in endings}:
            name = name.removesuffix(ending)
        put(self.name, value=name + self._formats[kind][1][0])

    def accept(self, path: Path) -> None:
        """An ending that was typed counts for more than the menu."""
        format, suffix = self.kind.value, path.suffix.lower()
        fitting = [name for name, (_, endings) in self._formats.items() if suffix in endings]
        if fitting and format not in fitting:
            format = fitting[0] if len(fitting) == 1 else format_for(self.session.state.scene, path)
        path = self.folder / with_suffix(path, self._formats[format][1])
        self.session.saving.save_as(path, format, self.request.then)


class ExportDialog(WritingDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Export", "Export", "what")
        options = [(f"{name} ({', '.join(it.suffixes)})", name) for name, it in EXPORTS.items()]
        offer(self.kind, options, options[0][1])

    def suggest(self, kind: str) -> None:
        put(self.name, value=self.stem + EXPORTS[kind].tag + EXPORTS[kind].suffixes[0])

    def accept(self, path: Path) -> None:
        export = EXPORTS[self.kind.value]
        path = output_path(self.folder / with_suffix(path, export.suffixes), export.suffixes)

        def write() -> None:
            export.write(self.session, path)
            self.session.notify(f"Saved {path}")

        self.session.saving.before_replacing(path, write, FileRequest("export"))


DIALOGS = {
    "question": QuestionDialog,
    "open": OpenDialog,
    "save": SaveDialog,
    "export": ExportDialog,
}


class Dialogs:
    """Shows the session's dialog. Each kind is built when it is first needed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._built: dict[str, Dialog] = {}
        self._shown: object = None
        self.widget = column(classes="rt-dialog rt-hidden")

    def show(self) -> None:
        if (request := self._session.dialog) is self._shown:
            return
        self._shown = request
        kind = request.purpose if isinstance(request, FileRequest) else "question"
        if request:
            if kind not in self._built:
                self._built[kind] = DIALOGS[kind](self._session)
                self.widget.children += (self._built[kind].widget,)
            self._built[kind].start(request)
        for each, dialog in self._built.items():
            set_visible(dialog.widget, request and each == kind)
        set_visible(self.widget, request)
