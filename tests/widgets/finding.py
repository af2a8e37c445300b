"""Finding widgets as a user does: by what they say, among those that can be seen."""

import threading

from tests.browser.lab import until


def inside(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from inside(child)


def visible(widget):
    if "rt-hidden" not in widget._dom_classes:
        yield widget
        for child in getattr(widget, "children", ()):
            yield from visible(child)


def named(root, description, nth=0):
    return [each for each in visible(root) if getattr(each, "description", "") == description][nth]


def text_of(root):
    values = (getattr(each, "value", None) for each in visible(root))
    return " ".join(value for value in values if isinstance(value, str))


def rest():
    """Wait until no explorer is drawing anything."""
    until(lambda: not any(each.name.startswith("rt-explorer") for each in threading.enumerate()))
