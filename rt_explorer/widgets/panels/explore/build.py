"""Building a scene: add, duplicate and delete; move, turn and scale."""

from collections.abc import Callable, Iterable
from functools import partial

import ipywidgets as ipw
import numpy as np

from rt_explorer.scene.fields import Slider, triple
from rt_explorer.widgets.controls.form import Form
from rt_explorer.widgets.controls.slider import NumberSlider
from rt_explorer.widgets.model import building
from rt_explorer.widgets.model.editing.controls import controls_at, controls_of
from rt_explorer.widgets.model.editing.poses import pose_of, posed
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.explore.light import LightControls
from rt_explorer.widgets.panels.explore.settings import ObjectMenu
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.parts import (
    Widget,
    action_menu,
    button,
    column,
    heading,
    hint,
    make,
    offer,
    on_change,
    row,
    set_visible,
)

TURN, SCALE = Slider(-180, 180), Slider(0.1, 10, log=True)


class BuildPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._objects = ObjectMenu(session, label="")
        self._moves, self._turns = (
            [NumberSlider(session, partial(self._set, part, axis)) for axis in range(3)]
            for part in ("position", "turn")
        )
        self._size = NumberSlider(session, self._resize, log=True)
        self._stretches = [
            NumberSlider(session, partial(self._set, "scale", axis), log=True) for axis in range(3)
        ]
        dials = *self._moves, *self._turns, self._size, *self._stretches
        self._object_part = column(
            self._choice(
                "object", self._objects.widget, building.duplicate_object, building.delete_object
            ),
            *(row(dial.widget, classes="rt-line") for dial in dials),
        )
        self._light = LightControls(session)
        self._light_part = column(
            self._choice(
                "light", self._light.menu, building.duplicate_light, building.delete_light
            ),
            self._light.widget,
        )
        self._materials = make(ipw.Dropdown, "rt-field", tooltip="Choose a material")
        on_change(self._materials, lambda name: session.change(material=name))
        actions = building.duplicate_material, building.delete_material
        self._material_part = column(
            row(heading("Materials"), classes="rt-section"),
            self._choice("material", self._materials, *actions),
        )
        self._title = Form(session)
        self._posed: object = None
        self.widget = column(
            self._title.widget,
            row(heading("Objects"), self._adder("shape", building.SHAPES, building.add_shape)),
            hint("New shapes go where you last clicked."),
            self._object_part,
            row(
                heading("Lights"),
                self._adder("light", building.LIGHTS, building.add_light),
                classes="rt-section",
            ),
            self._light_part,
            self._material_part,
            classes="rt-build",
        )

    def show(self, state: State) -> None:
        scene, index = state.scene, building.selected_object(state)
        self._objects.show(state)
        set_visible(self._object_part, index is not None)
        if index is not None and scene.objects[index] is not self._posed:
            self._posed = scene.objects[index]
            self._show_pose(state, index)
        self._light.show(state)
        set_visible(self._light_part, scene.lights)
        offer(self._materials, scene.materials, state.material or None)
        set_visible(self._material_part, scene.materials)
        self._title.show(scene, controls_of(scene, "", ["title"]))

    def _show_pose(self, state: State, index: int) -> None:
        pose, path = pose_of(state.scene.objects[index]), f"\nobjects.{index}.transform"
        reach = next(controls_at(state.scene, "camera.look_at")).slider
        for axis, letter in enumerate("xyz"):
            move, turn, stretch = self._moves[axis], self._turns[axis], self._stretches[axis]
            place, angle, scale = pose.position[axis], pose.turn[axis], abs(pose.scale[axis])
            move.show(f"move {letter}", place, reach, f"The position of the object's center{path}")
            turn.show(
                f"rotate about {letter}", angle, TURN, f"Degrees around the object's center{path}"
            )
            stretch.show(f"stretch {letter}", scale, SCALE, f"Its scale along one axis{path}")
        self._size.show("scale", max(map(abs, pose.scale)), SCALE, f"Its scale on all axes{path}")

    def _set(self, part: str, axis: int, value: float) -> None:
        def change(numbers: np.ndarray) -> None:
            # A mirrored object stays mirrored.
            numbers[axis] = np.copysign(value, numbers[axis]) if part == "scale" else value

        self._repose(part, change, gesture=(part, axis))

    def _resize(self, longest: float) -> None:
        def change(numbers: np.ndarray) -> None:
            numbers[:] = [float(f"{each:.6g}") for each in numbers * longest / abs(numbers).max()]

        self._repose("scale", change, gesture="size")

    def _repose(self, part: str, change: Callable[[np.ndarray], None], gesture: object) -> None:
        with self.session.lock, self.session.reporting():
            state = self.session.state
            if (index := building.selected_object(state)) is not None:
                thing = state.scene.objects[index]
                change(numbers := np.array(getattr(pose := pose_of(thing), part)))
                moved = posed(thing, pose._replace(**{part: triple(numbers)}))
                self.session.edit({f"objects.{index}": moved}, (index, gesture))

    def _adder(self, what: str, kinds: Iterable[str], add: Callable[..., None]) -> Widget:
        action = partial(self.session.reported(add), self.session)
        return action_menu("Add…", kinds, action, f"Add a new {what}").add_class("rt-add")

    def _choice(self, what: str, menu: Widget, *actions: Callable[[Session], None]) -> Widget:
        duplicate, delete = (partial(self.session.reported(each), self.session) for each in actions)
        return row(
            menu,
            button("Duplicate", duplicate, f"Make a copy of this {what}", once=True),
            button("Delete", delete, f"Delete this {what}", once=True),
        )
