"""One hit seen square to its plane of incidence, so that every angle is true."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rt_explorer.figures.drawing.box import Box
from rt_explorer.figures.drawing.sheet import SMALL_TYPE, tint
from rt_explorer.figures.drawing.style import RAY_STYLES
from rt_explorer.figures.focus import Focus
from rt_explorer.figures.panels.panel import Diagram
from rt_explorer.figures.wording import degrees, light_name, number, object_name, ray_name
from rt_explorer.figures.worked.lighting import Sample, samples_by_light
from rt_explorer.records.hits import Hit, RayKind, Snell
from rt_explorer.records.rays import Ray
from rt_explorer.scene.directions import across
from rt_explorer.scene.fields import Array, Triple, unit

MOST_LIGHTS = 4
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Fact(NamedTuple):
    """A line of the list beside the drawing."""

    text: str
    is_heading: bool = False


@dataclass(frozen=True)
class Dial:
    """Degrees run clockwise from straight up, which is the normal on the arriving ray's side."""

    up: Array
    onward: Array
    center: Array
    radius: float

    def angle(self, direction: Array | Triple) -> float:
        """The true angle to the normal, on the side to which the direction leans."""
        off = math.atan2(np.linalg.norm(np.cross(direction, self.up)), self.up @ direction)
        return math.copysign(math.degrees(off), self.onward @ direction)

    def at(self, angles: ArrayLike, reach: float = 1) -> Array:
        turn = np.radians(angles)
        ways: Array = np.stack([np.sin(turn), -np.cos(turn)], axis=-1)
        return self.center + reach * self.radius * ways

    def arc(self, start: float, end: float, reach: float) -> Array:
        return self.at(np.linspace(start, end, 24), reach)


def _lights(focus: Focus) -> list[Sample]:
    """One L for each light: the selected sample's, or else the first."""
    chosen = [
        next((each for each in samples if each[1] is focus.ray), samples[0])
        for samples in samples_by_light(focus.arriving).values()
    ]
    kept = sorted(chosen, key=lambda each: each[1] is not focus.ray)[:MOST_LIGHTS]
    return sorted(kept, key=lambda each: each[0].light)


def _symbol(focus: Focus, light: int) -> str:
    is_plain = light < 0 or len(samples_by_light(focus.arriving)) == 1
    return "L" if is_plain else f"L{light}".translate(SUBSCRIPTS)


class IncidencePanel(Diagram):
    title = "Plane of incidence"
    invitation = "Click a pixel, then a ray, to see the true angles where it hits."

    def _draw(self, focus: Focus) -> None:
        ray = focus.arriving
        if not (hit := ray.hit):
            message = "This ray hits no object. Select one that hits, to see its angles."
            self.sheet.paragraph(message, self._heading(f"ray {ray_name(ray)}"))
            return
        room = self._heading(f"ray {ray_name(ray)} on {object_name(focus.scene, hit.object)}")
        lights = _lights(focus)
        if lights:
            room = self._footnote(
                "Each L is rotated about N into this plane, at its true angle.", room
            )
        stage = room._replace(right=room.right - min(132, room.width / 3))
        dial = self._stage(ray, hit, stage, both_sides=any(each.n_dot_l < 0 for each, _ in lights))

        arrival = dial.angle(np.negative(ray.direction))
        normal = 0 if dial.up @ hit.facing_normal > 0 else 180
        tips = {"N": dial.at(normal)}
        self.sheet.arrow(dial.center, tips["N"], self.theme.ink, 1.5)
        self._ray(focus, ray, [dial.at(arrival), dial.center], 2.2, arrow=True)
        tips["d"] = dial.at(arrival)
        tips["R"] = self._leaving(focus, dial, "reflection", hit.mirrored)
        if focus.arriving.child("diffuse"):
            tips["D"] = self._leaving(focus, dial, "diffuse", hit.facing_normal)
        arcs = {"θ₁": (0.0, arrival)}
        facts = [Fact(f"θ₁ = {degrees(abs(arrival))}")]
        if hit.snell and not hit.bend:
            tips["T"] = self._leaving(focus, dial, "refraction", ray.direction)
            facts += [Fact("skipped: no boundary" if hit.skipped else "a thin sheet: no bend")]
        elif snell := hit.bend:
            facts += self._refraction(focus, dial, snell, tips, arcs)
        for lighting, shadow in lights:
            name = _symbol(focus, lighting.light)
            angle = dial.angle(lighting.toward)
            tips[name] = dial.at(angle, 0.75)
            self._arrow(focus, dial, "shadow", shadow, tips[name])
            facts += [
                Fact(f"{name}: {light_name(focus.scene, lighting.light)}", is_heading=True),
                Fact(f"{degrees(abs(normal - abs(angle)))} from N"),
            ]

        for name, (start, end) in arcs.items():
            self._arc(dial, name, start, end, stage)
        for name, tip in tips.items():
            self.sheet.label_near(name, tip, stage, gaps=(2, 7, 13), bold=True)
        self._list(facts, room._replace(left=stage.right + 8))

    def _arc(self, dial: Dial, name: str, start: float, end: float, stage: Box) -> None:
        """Named inside its angle, or beside it if that is too narrow."""
        self.sheet.line(dial.arc(start, end, 0.36), self.theme.ink, 0.9)
        middle = dial.at((start + end) / 2, 0.52)
        fits = math.dist(middle, dial.at(end, 0.52)) > 8
        if not (fits and self.sheet.label(name, middle, "center")):
            self.sheet.label_near(name, dial.at(end, 0.38), stage, gaps=(4, 8, 12))

    def _stage(self, ray: Ray, hit: Hit, stage: Box, both_sides: bool) -> Dial:
        """Draw the surface, and name the media on its two sides."""
        normal = np.array(hit.facing_normal)
        up = unit(normal if normal @ ray.direction <= 0 else -normal)
        both_sides = both_sides or bool(hit.snell) or up @ normal < 0
        radius = min(stage.width / 2 - 12, stage.height / (2 if both_sides else 1.25) - 13)
        center = stage.center + np.array([0, 0 if both_sides else 0.42 * radius])
        dial = Dial(up, across(up, ray.direction), center, radius)

        sheet, faint, y = self.sheet, self.theme.faint, center[1]
        above = stage._replace(bottom=y)
        below = stage._replace(top=y, bottom=stage.bottom - 3)
        denser_above = hit.snell and hit.snell.ior_before > hit.snell.ior_after
        sheet.area((above if denser_above else below).corners, tint(faint, 0.12))
        sheet.line(below.corners[:2], self.theme.ink, 1.2)
        sheet.avoid(below.corners[:2])
        if both_sides:
            sheet.line(dial.at([0, 180]), tint(faint, 0.6), 0.7, (5, 4))
        if hit.snell and not hit.is_thin_sheet:
            sheet.label(f"n₁ = {number(hit.snell.ior_before)}", (stage.left + 4, stage.top + 9))
            sheet.label(f"n₂ = {number(hit.snell.ior_after)}", (stage.left + 4, below.bottom - 9))
        return dial

    def _refraction(
        self,
        focus: Focus,
        dial: Dial,
        snell: Snell,
        tips: dict[str, Array],
        arcs: dict[str, tuple[float, float]],
    ) -> list[Fact]:
        if snell.angle_after is None:
            facts = [Fact("totally reflected")]
        else:
            bent = math.radians(snell.angle_after)
            way = dial.onward * math.sin(bent) - dial.up * math.cos(bent)
            tips["T"] = self._leaving(focus, dial, "refraction", way)
            arcs["θ₂"] = 180, 180 - snell.angle_after
            facts = [Fact(f"θ₂ = {degrees(snell.angle_after)}")]
        if (critical := snell.critical_angle) is not None:
            color = RAY_STYLES["refraction"].color
            self.sheet.area([dial.center, *dial.arc(-critical, critical, 0.92)], tint(color, 0.12))
            tips["θc"] = dial.at(-critical, 1.1)
            self.sheet.line([tips["θc"], dial.center], tint(color, 0.7), 0.8)
            self.sheet.avoid([tips["θc"], dial.center])
            facts += [Fact(f"critical θc = {degrees(critical)}")]
        return facts

    def _leaving(self, focus: Focus, dial: Dial, kind: RayKind, way: Array | Triple) -> Array:
        """The traced ray of this kind; or, faintly, the way that it would have gone."""
        ray = focus.arriving.child(kind)
        tip = dial.at(dial.angle(ray.direction if ray else way))
        self._arrow(focus, dial, kind, ray, tip)
        return tip

    def _arrow(self, focus: Focus, dial: Dial, kind: RayKind, ray: Ray | None, tip: Array) -> None:
        if ray and focus.shows(ray):
            self._ray(focus, ray, [dial.center, tip], 2, arrow=True)
        else:
            style = RAY_STYLES[kind]
            self.sheet.arrow(dial.center, tip, tint(style.color, 0.55), 1.1, style.dash)

    def _list(self, facts: list[Fact], room: Box) -> None:
        y = room.top + 9
        for text, heading in facts:
            y += 5 * heading
            if y < room.bottom - 6:
                self.sheet.label(
                    text, (room.left, y), size=SMALL_TYPE, bold=heading, room=room.width
                )
            y += 14
