"""Small helpers that every part of the explorer builds its widgets with."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from html import escape
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path
from typing import Any

import ipywidgets as ipw
from traitlets import Instance, Unicode

from rt_explorer.files import user_path
from rt_explorer.scene.errors import SceneError

Widget = Any

_this_thread = threading.local()


def make(kind: type, classes: str = "", /, **traits: Any) -> Widget:
    """A widget that is styled by its CSS classes alone, unless it is given a `layout`."""
    return _unstyled(kind)(_dom_classes=classes.split(), **traits)


@cache
def _unstyled(kind: type) -> type:
    """Without a layout and a style, each of which is one more widget to send and to keep."""
    optional = {
        name: Instance(trait.klass, allow_none=True).tag(sync=True, **ipw.widget_serialization)
        for name in ("layout", "style")
        if (trait := getattr(kind, name, None))
    }
    return type(kind.__name__, (kind,), optional)


class _Row(ipw.Box):  # type: ignore[misc]
    # ipywidgets shows a tooltip only where the description is empty, and a box has none at all.
    description = Unicode().tag(sync=True)


def row(*children: Widget, classes: str = "", tooltip: str | None = None) -> Widget:
    """A menu, box or switch that has a label shows no tooltip of its own, so give it here."""
    return make(_Row, f"rt-row {classes}", children=children, tooltip=tooltip)


def column(*children: Widget, classes: str = "") -> Widget:
    return make(ipw.Box, f"rt-column {classes}", children=children)


def html(markup: str = "", classes: str = "") -> Widget:
    return make(ipw.HTML, f"rt-html {classes}", value=markup)


def heading(text: str) -> Widget:
    return html(escape(text), "rt-heading")


def hint(text: str = "") -> Widget:
    return html(escape(text), "rt-hint")


def style_sheet(name: str, more: str = "") -> Widget:
    rules = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return html(f"<style>{rules}{more}</style>", "rt-hidden")


def notice(text: str, level: str) -> str:
    """Markup for a message. `level` is "info", "warning" or "error"."""
    return f'<p class="rt-{level}">{escape(text)}</p>' if text else ""


def text_box(kind: type = ipw.Text, classes: str = "rt-field", **traits: Any) -> Widget:
    """Its value changes on Enter or when it loses the focus, and not at each key."""
    return make(kind, classes, continuous_update=False, **traits)


def typed_path(box: Widget) -> Path:
    """File managers put quotes around a path that is copied."""
    if not (typed := box.value.strip().strip("\"'")):
        raise SceneError("Type a name for the file first.")
    return user_path(typed)


def button(text: str, action: Callable[[], Any], tooltip: str = "", once: bool = False) -> Widget:
    """With `once`, a double click counts as one click."""
    classes = "rt-button rt-once" if once else "rt-button"
    made = make(ipw.Button, classes, description=text, tooltip=tooltip or text)
    made.on_click(lambda _: action())
    return made


class Buttons:
    """A row of buttons whose labels and actions change."""

    def __init__(self, first: str = "") -> None:
        """`first` is a CSS class for the first of them."""
        self.widget = row()
        self._first = first
        self._actions: list[Callable[[], None]] = []

    def show(self, actions: Mapping[str, Callable[[], None]]) -> None:
        self._actions = list(actions.values())
        for place in range(len(self.widget.children), len(actions)):
            made = button("", partial(self._press, place), once=True)
            set_class(made, self._first, self._first and place == 0)
            self.widget.children += (made,)
        for made, label in zip_longest(self.widget.children, actions):
            put(made, description=label or "", tooltip=label)
            set_visible(made, label)

    def _press(self, place: int) -> None:
        if place < len(self._actions):
            self._actions[place]()


def action_menu(
    title: str, choices: Iterable[str], action: Callable[[str], None], tooltip: str
) -> Widget:
    """A menu that does what is chosen, and then shows its title again."""

    def chosen(choice: str) -> None:
        put(menu, index=0)
        action(choice)

    menu = make(ipw.Dropdown, "rt-field rt-actions", options=[title, *choices], tooltip=tooltip)
    return on_change(menu, chosen)


def switch(label: str, action: Callable[[bool], Any]) -> Widget:
    return on_change(make(ipw.Checkbox, "rt-switch", description=label, indent=False), action)


def button_group(classes: str, choices: Mapping[str, tuple[str, str]]) -> Widget:
    """One of several. `choices` gives each value's title and tooltip."""
    options = [(title, value) for value, (title, _) in choices.items()]
    tooltips = [tooltip for _, tooltip in choices.values()]
    return make(ipw.ToggleButtons, classes, options=options, tooltips=tooltips)


def on_change(widget: Widget, action: Callable[[Any], Any], trait: str = "value") -> Widget:
    """Call `action` with each value that the user gives, and not with those from `put`."""

    def changed(change: Any) -> None:
        if not getattr(_this_thread, "is_showing", False):
            action(change["new"])

    widget.observe(changed, trait)
    return widget


def on_enter(box: Widget, action: Callable[[], None]) -> Widget:
    """For a `text_box`. One that sends each key could still owe some when Enter arrives."""
    box.on_msg(lambda _, content, __: action() if content.get("event") == "submit" else None)
    return box


def put(widget: Widget, **traits: Any) -> None:
    """Show values in a widget, in one message, without its taking them for the user's."""
    if changes := {name: new for name, new in traits.items() if getattr(widget, name) != new}:
        with _showing(widget), widget.hold_trait_notifications():
            for name, new in changes.items():
                setattr(widget, name, new)


def offer(widget: Widget, options: Iterable[Any], value: Any) -> None:
    """`put` for a widget that chooses among options."""
    options = tuple(options)
    if (widget.options, widget.value) != (options, value):
        with _showing(widget):
            if widget.options != options:
                widget.options = options
            widget.value = value


def set_class(widget: Widget, name: str, present: object) -> None:
    if bool(present) != (name in widget._dom_classes):
        (widget.add_class if present else widget.remove_class)(name)


def set_visible(widget: Widget, visible: object) -> None:
    set_class(widget, "rt-hidden", not visible)


def close_all(widget: Widget) -> None:
    """Close a widget and everything inside it."""
    for child in getattr(widget, "children", ()):
        close_all(child)
    for name in "layout", "_canvas_manager":
        if part := getattr(widget, name, None):
            part.close()
    ipw.Widget.close(widget)


@contextmanager
def _showing(widget: Widget) -> Iterator[None]:
    before, _this_thread.is_showing = getattr(_this_thread, "is_showing", False), True
    try:
        with widget.hold_sync():
            yield
    finally:
        _this_thread.is_showing = before
