"""Runs in the notebook. It notes which input each picture answers, so that the page can time it."""

import threading
import time

import ipywidgets as ipw

import rt_explorer as rt
from rt_explorer.inspection.pivot import pivot_distance
from rt_explorer.widgets.model.editing import navigation
from rt_explorer.widgets.picture.canvas import PictureCanvas
from rt_explorer.widgets.window.page import Page
from tests.widgets.finding import inside

# (scene, the slider's place or the pointer's x that led to it), and the scene of each picture.
inputs, pictures = [], []
# When each interrupted render had stopped tracing.
stops = []


def answers():
    """For each picture since the last call, the input that it shows."""
    causes = {id(scene): cause for scene, cause in reversed(inputs)}
    found = [causes.get(id(scene)) for scene in pictures]
    inputs.clear()
    pictures.clear()
    return found


def watch(explorer):
    show = PictureCanvas.show

    def show_and_note(screen, picture):
        pictures.append(picture.state.scene)
        show(screen, picture)

    PictureCanvas.show = show_and_note
    for widget in inside(explorer):
        if "rt-picture" in widget._dom_classes:
            widget.on_mouse_move(lambda x, y: inputs.append((explorer.scene, x)))
        if isinstance(widget, Page):
            widget.on_msg(lambda _, sent, __: inputs.append((explorer.scene, sent.get("place"))))


def grip(scene):
    """A pixel on the object that is moved: the one with most triangles, or else the nearest."""
    middle = [(x, y) for x in range(200, 441, 40) for y in range(160, 321, 40)]
    rays = {pixel: rt.inspect(scene, *pixel).root for pixel in middle}
    shapes = {pixel: scene.placed[ray.hit.object].shape for pixel, ray in rays.items() if ray.hit}
    bounded = [pixel for pixel, shape in shapes.items() if not isinstance(shape, rt.Plane)]
    return max(bounded, key=lambda pixel: (shapes[pixel].shape_count, -rays[pixel].t))


def baseline(scenes):
    """The usual way, `interact` and `imshow`, on the same renderer. `case` says what it changes."""
    import matplotlib.pyplot as plt

    case = {"scene": next(iter(scenes.values())), "gesture": "slider"}

    def draw(value):
        scene = case["scene"]
        if case["gesture"] == "slider":
            scene = scene.set("camera.focal_length", scene.camera.focal_length * 2 ** (value - 0.5))
        elif case["gesture"] == "orbit":
            scene = scene.update(navigation.orbit(scene, case["distance"], 160 * value, 0))
        else:
            scene = scene.update(navigation.move(scene, case["hit"], 160 * value, 0))
        inputs.append((scene, value))
        pictures.append(scene)
        plt.imshow(rt.render(scene).rgb)
        plt.show()

    def choose(name, gesture):
        scene = scenes[name]
        hit = rt.inspect(scene, *grip(scene)).root.hit
        case.update(scene=scene, gesture=gesture, hit=hit)
        case["distance"] = pivot_distance(scene)

    ipw.interact(draw, value=ipw.FloatSlider(0.3, min=0, max=1, step=0.001))
    return choose


def for_hours():
    return rt.load("default").update({"width": 2000, "height": 2000, "sampling.samples": 4096})


def render_until_interrupted():
    try:
        rt.render(for_hours())
    finally:
        stops.append(time.time())


def note_when_idle(explorer):
    def wait():
        explorer._viewport.loop.wait()
        stops.append(time.time())

    threading.Thread(target=wait).start()


def census():
    return {"threads": threading.active_count(), "widgets": len(ipw.widgets.widget._instances)}
