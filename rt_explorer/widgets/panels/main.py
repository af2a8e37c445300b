"""The controls of a first lecture: the camera, a light and a material. Or the user's own choice."""

from contextlib import suppress

import ipywidgets as ipw
import numpy as np

from rt_explorer.figures.wording import light_name
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.lights import DirectionalLight, Light
from rt_explorer.scene.parameters import parameters
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import brightest
from rt_explorer.widgets.form import Form
from rt_explorer.widgets.model.controls import (
    WITHOUT_A_CONTROL,
    chosen_controls,
    controls_of,
)
from rt_explorer.widgets.model.session import Session
from rt_explorer.widgets.model.state import State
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
)

MAIN_COEFFICIENTS = [
    "ambient",
    "diffuse",
    "specular",
    "shininess",
    "mirror",
    "transmit",
    "ior",
]
MORE_COEFFICIENTS = ["fresnel", "absorption", "emission", "bump", "displacement"]


class MainPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._camera, self._light, self._material, self._more = (Form(session) for _ in range(4))
        self._lights = make(ipw.Dropdown, "rt-field", tooltip="Which light")
        on_change(self._lights, lambda index: session.change(light=index))
        self._materials = make(ipw.Dropdown, "rt-field", tooltip="Or click an object")
        on_change(self._materials, lambda name: session.change(material=name))
        self._no_light = hint("This scene has no light; only ambient and emission show.")
        self._shares = html(classes="rt-split")
        self._fold = make(
            ipw.ToggleButton, "rt-more", description="Shader, Fresnel, absorption, relief"
        )
        on_change(self._fold, lambda _: self.show(session.state))
        self.widget = column(
            self._camera.widget,
            row(heading("Light"), self._lights, classes="rt-section"),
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
        self._camera.show(scene, controls_of(scene, "", ["camera.focal_length", "max_depth"]))

        lights = [
            (f"{light_name(scene, index)} ({light.type_name})", index)
            for index, light in enumerate(scene.lights)
        ]
        offer(self._lights, lights, state.light if lights else None)
        set_visible(self._no_light, not lights)
        names = light_parameters(scene.lights[state.light]) if lights else []
        self._light.show(scene, controls_of(scene, f"lights.{state.light}", names) if names else [])

        offer(self._materials, scene.materials, state.material or None)
        usual, folded = list(MAIN_COEFFICIENTS), list(MORE_COEFFICIENTS)
        has_shader = state.material and scene.materials[state.material].shader
        (usual if has_shader else folded).insert(0, "shader")
        for form, names in (self._material, usual), (self._more, folded):
            wanted = state.material and (form is self._material or self._fold.value)
            path = f"materials.{state.material}"
            form.show(scene, controls_of(scene, path, names) if wanted else [])
        put(self._shares, value=shares_bar(scene, state.material) if state.material else "")


class ChosenPanel(Panel):
    def __init__(self, session: Session, paths: list[str]) -> None:
        super().__init__(session)
        self._paths = paths
        self._form, self._shares = Form(session), html(classes="rt-split")
        self.widget = column(self._form.widget, self._shares)

    def show(self, state: State) -> None:
        scene, present = state.scene, []
        for path in self._paths:
            with suppress(SceneError):  # A scene that is opened later may lack some.
                scene.get(path)
                present.append(path)
        controls = chosen_controls(scene, present)
        self._form.show(scene, controls)
        paths = {control.path for control in controls}
        shared = [
            name
            for name in scene.materials
            if paths & {f"materials.{name}.mirror", f"materials.{name}.transmit"}
        ]
        put(self._shares, value=shares_bar(scene, shared[0]) if len(shared) == 1 else "")


def light_parameters(light: Light) -> list[str]:
    """Where it is comes first."""
    first = ["azimuth", "elevation"] if isinstance(light, DirectionalLight) else ["position"]
    rest = [name for name in parameters(type(light)) if name not in {*first, *WITHOUT_A_CONTROL}]
    return first + rest


def shares_bar(scene: Scene, name: str) -> str:
    """How the material divides a ray, as the mean of red, green and blue."""
    material = scene.materials[name]
    reflected, transmitted = (
        float(np.mean(brightest(paint))) for paint in (material.mirror, material.transmit)
    )
    mixed = scene.conventions.reflections == "mixed"
    own = ("absorbed", max(1 - reflected - transmitted, 0)) if mixed else ("own color", 1)
    shares = [own, ("reflected", reflected), ("transmitted", transmitted)]
    bar = "".join(f'<i style="flex:{share * 100:.1f}"></i>' for _, share in shares)
    words = "".join(f"<span>{word} {share:.2f}</span>" for word, share in shares)
    rule = "They sum to 1" if mixed else "Reflections are added here, so these may pass 1"
    return f'<div class="rt-bar" title="{rule}">{bar}</div><div class="rt-key">{words}</div>'
