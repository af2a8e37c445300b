"""The letters of the lecture on one ray: o, d, a sphere's c, r and roots, and Snell's angles."""

import math
from functools import partial

import numpy as np

from rt_explorer.figures.drawing.orthographic_view import OrthographicView
from rt_explorer.figures.drawing.sheet import SMALL_TYPE, Sheet, tint
from rt_explorer.figures.drawing.style import RAY_STYLES
from rt_explorer.figures.wording import degrees, number, object_name, vector
from rt_explorer.records.hits import Hit, Snell
from rt_explorer.records.rays import Ray
from rt_explorer.records.sections import Ball, SectionRecord
from rt_explorer.scene.directions import across
from rt_explorer.scene.fields import Array, cross, unit

NORMAL_PIXELS, ARC_PIXELS = 34, 19
GUIDE = 4, 3
# A ray touches a sphere if its roots are closer together than this share of the radius.
TOUCHING = 0.02


def annotate(sheet: Sheet, view: OrthographicView, section: SectionRecord, ray: Ray) -> list[str]:
    """Returns lines of arithmetic to go under the figure."""
    board = _Board(sheet, view, section)
    facts = [f"o = {vector(ray.origin)}     d = {vector(ray.direction)}"]
    if not section.holds(np.array(ray.origin)):
        return [*facts, f"Ray {ray.number} starts outside this plane."]
    board.point("o", np.array(ray.origin))
    seen = view.frame.clip(*view.page([_along(ray, t) for t in (0, ray.t or view.span)]))
    if seen is not None:
        board.letters.append(("d", seen.mean(axis=0)))

    if sphere := section.sphere(ray):
        facts = board.sphere(ray, sphere)
    elif ray.hit and ray.t is not None and not ray.hit.snell:
        board.point(f"t = {number(ray.t, 3)}", np.array(ray.hit.point), bold=False)
    if ray.hit and ray.hit.skipped:
        facts.append(f"No boundary: {ray.hit.skipped}")
    crossing = _through_glass(ray)[: 1 if sphere else 2]
    for each in crossing:
        if each.hit and each.hit.snell and section.holds(np.array(each.hit.point)):
            board.angles(each, each.hit, each.hit.snell)
            facts.append(_snell(each.hit.snell))
    if len(crossing) == 2 and (out := crossing[1].child("refraction")):
        turn = math.degrees(_angle(ray.direction, out.direction))
        facts[0] = f"The ray is bent by {degrees(turn)} in total."
    board.write()
    return facts


def _along(ray: Ray, t: float) -> Array:
    return np.add(ray.origin, np.multiply(ray.direction, t))


def _angle(a: object, b: object) -> float:
    return math.atan2(np.linalg.norm(cross(a, b)), np.dot(np.array(a), np.array(b)))


def _through_glass(ray: Ray | None) -> list[Ray]:
    """This ray and those that go on from it, each that is bent by a clear surface."""
    found = []
    while ray and ray.hit and ray.hit.snell:
        found += [ray] if ray.hit.bend else []
        ray = ray.child("refraction") or ray.child("reflection")
    return found


def _snell(snell: Snell) -> str:
    before = f"{number(snell.ior_before)} sin {degrees(snell.angle_before)}"
    critical = snell.critical_angle
    if snell.angle_after is None:
        angle, limit = degrees(snell.angle_before), degrees(critical or 90)
        return f"{angle} is past the critical angle, {limit}: totally reflected"
    law = f"{before} = {number(snell.ior_after)} sin {degrees(snell.angle_after)}"
    return f"{law}; the critical angle is {degrees(critical)}" if critical else law


class _Board:
    """Draws first and writes last, so that labels can keep off all the lines."""

    def __init__(self, sheet: Sheet, view: OrthographicView, section: SectionRecord) -> None:
        self.sheet, self.view, self.section = sheet, view, section
        self.letters: list[tuple[str, Array]] = []
        self.values: list[tuple[str, Array, Array | None]] = []
        """Each with the side of its place that it belongs on, if it has one."""

    def write(self) -> None:
        frame = self.view.frame
        near = partial(self.sheet.label_near, within=frame, gaps=(5, 10, 16, 24))
        for text, at in self.letters:
            if frame.holds(at):
                near(text, at, size=12, bold=True)
        for text, at, side in self.values:
            if frame.holds(at):
                near(text, at, size=SMALL_TYPE, toward=side)

    def point(self, name: str, point: Array, bold: bool = True, hollow: bool = False) -> None:
        at, ink = self.view.page(point), self.sheet.theme.ink
        self.sheet.disc(at, 2.8, "none" if hollow else ink, ink)
        if bold:
            self.letters.append((name, at))
        else:
            self.values.append((name, at, None))

    def guide(self, *points: Array) -> None:
        self.sheet.line(points, self.sheet.theme.faint, 0.9, GUIDE)
        self.sheet.avoid(points)

    def sphere(self, ray: Ray, sphere: Ball) -> list[str]:
        view, scene, (index, center, radius, quadratic) = self.view, self.section.scene, sphere
        nearest = _along(ray, -quadratic.b / (2 * quadratic.a))
        if self.section.holds(center):
            aside = across(ray.direction, center - nearest, np.negative(self.section.plane.up))
            spoke = view.page([center, center + radius * aside])
            self.sheet.line(spoke, self.sheet.theme.ink, 0.9)
            self.sheet.avoid(spoke)
            self.point("c", center)
            self.letters.append(("r", spoke.mean(axis=0)))

        terms = zip("ABC", (quadratic.a, quadratic.b, quadratic.c), strict=True)
        given = ", ".join(f"{name} = {number(value)}" for name, value in terms)
        facts = [f"{object_name(scene, index)}: {given}"]
        delta = f"Δ = B² − 4AC = {number(quadratic.discriminant, 3)}"
        if abs(quadratic.discriminant) < (TOUCHING * radius) ** 2:
            self.point("t₁ = t₂", nearest)
            touch = number(-quadratic.b / (2 * quadratic.a))
            return [*facts, f"Δ = B² − 4AC ≈ 0: it touches, at t₁ = t₂ = {touch}"]
        if quadratic.discriminant < 0:
            self.guide(*view.page([center, nearest]))
            return [*facts, f"{delta} < 0: no root, so it misses"]
        first, second = quadratic.roots
        line = min(first - radius / 3, ray.t or 0), max(second + radius / 3, 0)
        self.guide(*view.page([_along(ray, t) for t in line]))
        for name, root in ("t₁", first), ("t₂", second):
            is_hit = ray.t is not None and abs(root - ray.t) < (second - first) / 2
            self.point(name, _along(ray, root), hollow=not is_hit)
        roots = f"t₁ = {number(first)}, t₂ = {number(second)}{', both behind' * (second < 0)}"
        return [*facts, f"{delta} > 0: {roots}"]

    def angles(self, ray: Ray, hit: Hit, snell: Snell) -> None:
        at, back = self.view.page(hit.point), self.view.steps(np.negative(ray.direction))
        if not self.section.holds(
            hit.point + np.multiply(hit.facing_normal, self.section.reach / 4)
        ):
            return  # The angles would not be the true ones.
        normal = unit(self.view.steps(hit.facing_normal))
        normal *= np.sign(normal @ back) or 1
        self.guide(at + NORMAL_PIXELS * normal, at - NORMAL_PIXELS * normal)
        if (critical := snell.critical_angle) and snell.angle_before > 0.8 * critical:
            middle, half = math.atan2(*normal[::-1]), math.radians(critical)
            wedge = [at, *_arc(at, middle - half, 2 * half, NORMAL_PIXELS)]
            self.sheet.area(wedge, tint(RAY_STYLES["refraction"].color, 0.18))
        self._angle(at, normal, back, snell.angle_before)
        if (refracted := ray.child("refraction")) and snell.angle_after is not None:
            self._angle(at, -normal, self.view.steps(refracted.direction), snell.angle_after)

    def _angle(self, at: Array, normal: Array, way: Array, size: float) -> None:
        if size > 1:
            start = math.atan2(*normal[::-1])
            sweep = math.remainder(math.atan2(*way[::-1]) - start, 2 * math.pi)
            self.sheet.line(arc := _arc(at, start, sweep, ARC_PIXELS), self.sheet.theme.ink, 0.9)
            self.sheet.avoid(arc)
            self.values.append((degrees(size), middle := arc[len(arc) // 2], middle - at))


def _arc(center: Array, start: float, sweep: float, radius: float) -> Array:
    angles = start + sweep * np.linspace(0, 1, 13)
    return np.asarray(center + radius * np.column_stack([np.cos(angles), np.sin(angles)]))
