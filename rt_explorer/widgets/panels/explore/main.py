"""The controls of a first lecture: the camera, a light and a material."""

import ipywidgets as ipw

from rt_explorer.scene.materials import Material
from rt_explorer.widgets.controls.form import Form
from rt_explorer.widgets.controls.shares import shares_bar
from rt_explorer.widgets.model.editing.controls import controls_of, other_parameters
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
from rt_explorer.widgets.panels.explore.light import LightControls
from rt_explorer.widgets.panels.panel import Panel
from rt_explorer.widgets.parts import (
    column,
    heading,
    hint,
    html,
    make,
    offer,
    on_change,
    put,
    row,
    set_visible,
    switch,
)

MAIN_COEFFICIENTS = ["ambient", "diffuse", "specular", "shininess", "mirror", "transmit", "ior"]
MORE_COEFFICIENTS = other_parameters(Material, "shader", *MAIN_COEFFICIENTS)


class MainPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._camera, self._material, self._more = (Form(session) for _ in range(3))
        self._light = LightControls(session)
        self._shown: State | None = None
        self._materials = make(
            ipw.Dropdown, "rt-field", tooltip="Choose a material, or click an object"
        )
        on_change(self._materials, lambda name: session.change(material=name))
        self._no_light = hint("This scene has no light; only ambient and emission show.")
        self._shares = html(classes="rt-split")
        self._fold = make(
            ipw.ToggleButton,
            "rt-more",
            description="Shader, Fresnel, absorption, relief",
            tooltip="Show or hide the rest of the material",
        )
        on_change(self._fold, lambda _: self.show(session.state))
        self._wipe = switch("compare with Whitted", self._compare)
        self.widget = column(
            self._camera.widget,
            row(self._wipe, tooltip="Show Whitted's picture of the same scene beside this one"),
            row(heading("Light"), self._light.menu, classes="rt-section"),
            self._no_light,
            self._light.widget,
            row(heading("Material"), self._materials, classes="rt-section"),
            self._material.widget,
            self._shares,
            self._fold,
            self._more.widget,
        )

    def show(self, state: State) -> None:
        scene = state.scene
        self._camera.show(
            scene, controls_of(scene, "", ["camera.focal_length", "max_depth", "integrator"])
        )
        put(self._wipe, value=state.compare == "whitted")
        set_visible(self._wipe, scene.integrator == "path")
        if not (self._shown and _has_only_moved(self._shown, state)):
            self._show_light_and_material(state)
        self._shown = state

    def _compare(self, on: bool) -> None:
        labels = "path tracing", "Whitted"
        self.session.change(compare="whitted" if on else None, wipe=0.5, wipe_labels=labels)

    def _show_light_and_material(self, state: State) -> None:
        scene = state.scene
        self._light.show(state)
        set_visible(self._no_light, not scene.lights and scene.integrator == "whitted")

        offer(self._materials, scene.materials, state.material or None)
        usual, folded = list(MAIN_COEFFICIENTS), list(MORE_COEFFICIENTS)
        has_shader = state.material and scene.materials[state.material].shader
        (usual if has_shader else folded).insert(0, "shader")
        for form, names in (self._material, usual), (self._more, folded):
            wanted = state.material and (form is self._material or self._fold.value)
            path = f"materials.{state.material}"
            form.show(scene, controls_of(scene, path, names) if wanted else [])
        put(self._shares, value=shares_bar(scene, state.material) if state.material else "")


def _has_only_moved(before: State, after: State) -> bool:
    """As in most drags, where the picture should not wait for controls that cannot have changed."""

    def rest(state: State) -> tuple[object, ...]:
        fields = dict(state.scene) | {"camera": None, "objects": state.scene.objects.materials}
        return fields, state.light, state.material

    one, other = before.scene, after.scene
    has_moved = one.camera is not other.camera or one.objects is not other.objects
    return has_moved and rest(before) == rest(after)
