"""Where a ray comes from, and where it hits."""

from itertools import pairwise

import numpy as np

from rt_explorer.figures.wording import (
    counted,
    number,
    object_name,
    ray_name,
    search_cost,
    step_name,
    vector,
)
from rt_explorer.figures.worked import kernels
from rt_explorer.figures.worked.steps import Lines, Statement, Step, Topic, term
from rt_explorer.records.hits import Cell, Hit, Quadratic
from rt_explorer.records.misses import Miss
from rt_explorer.records.rays import Ray
from rt_explorer.scene import shapes
from rt_explorer.scene.fields import Triple, cross, triple, unit
from rt_explorer.scene.groups import Placed
from rt_explorer.scene.scene import Scene

MOST_SEARCH_STEPS = 200
# B² and 4AC are often nearly equal, so their difference needs more digits than the rest.
FINE = 6
QUADRATIC = "A t² + B t + C = 0"


def later_ray(ray: Ray, parent: Ray) -> Lines:
    symbol = {"shadow": "L", "reflection": "R", "refraction": "T", "diffuse": "random,"}[ray.kind]
    yield Step("o", ray.origin, note=f"just off the hit of ray {ray_name(parent)}")
    yield Step("d", ray.direction, note=f"{symbol} at that hit")
    if not ray.lighting:
        yield Step("index", ray.ior, note="of the medium that it travels in")


def _coefficient(name: str, value: float, formula: str, numbers: str) -> Step:
    return Step(name, value, formula, numbers, digits=FINE)


def _roots(quadratic: Quadratic) -> Lines:
    a, b, c = (term(each, FINE) for each in (quadratic.a, quadratic.b, quadratic.c))
    yield Step("Δ", quadratic.discriminant, "B² − 4AC", f"{b}² − 4 × {a} × {c}", "the discriminant")
    if quadratic.discriminant < 0:
        return
    signs = "−+" if quadratic.a > 0 else "+−"
    for name, sign, root in zip(("t₁", "t₂"), signs, quadratic.roots, strict=True):
        numbers = f"(−{b} {sign} √({number(quadratic.discriminant)})) / (2 × {a})"
        yield Step(name, root, f"(−B {sign} √Δ) / 2A", numbers)


def _chosen_root(quadratic: Quadratic, t: float) -> Step:
    if abs(quadratic.roots[0] - t) <= abs(quadratic.roots[1] - t):
        return Step("t", t, "t₁", note="the nearer root")
    where = "on the visible surface" if quadratic.other_root_ahead(t) else "ahead of the ray"
    return Step("t", t, "t₂", note=f"t₁ is not {where}")


def _sphere(ray: Ray, hit: Hit | Miss, quadratic: Quadratic, placed: Placed) -> Lines:
    if hit.object_ray:
        yield Statement("On the unit sphere, {} gives {}.", "|o′ + t d′|² = 1", QUADRATIC)
        o, d = map(vector, hit.object_ray)
        yield _coefficient("A", quadratic.a, "d′·d′", f"{d}·{d}")
        yield _coefficient("B", quadratic.b, "2 d′·o′", f"2 × {d}·{o}")
        yield _coefficient("C", quadratic.c, "o′·o′ − 1", f"{o}·{o} − 1")
        return
    center, radius = _center_and_radius(placed)
    given = f"c = {vector(center)}", f"r = {number(radius)}"
    yield Statement("With {} and {}, {} gives {}.", *given, "|o + t d − c|² = r²", QUADRATIC)
    d, e = vector(ray.direction), vector(np.subtract(ray.origin, center))
    yield _coefficient("A", quadratic.a, "d·d", f"{d}·{d}")
    yield _coefficient("B", quadratic.b, "2 d·(o − c)", f"2 × {d}·{e}")
    yield _coefficient("C", quadratic.c, "(o − c)·(o − c) − r²", f"{e}·{e} − {term(radius)}²")


def _center_and_radius(placed: Placed) -> tuple[Triple, float]:
    matrix = placed.to_world
    return triple(matrix[:3, 3]), float(np.linalg.norm(matrix[:3, 0]))


def _tube(line: tuple[Triple, Triple], quadratic: Quadratic, tube: shapes.Tube) -> Lines:
    base, top = tube.unit_radii
    (ox, oy, oz), (dx, dy, dz) = (map(term, each) for each in line)
    m, k = term((base + top) / 2), term((top - base) / 2)
    side = "x² + z² = (m + k y)²", f"m = {m}", f"k = {k}"
    yield Statement("On its side, {} with {} and {} gives {}.", *side, QUADRATIC)
    r = f"({m} + {k} × {oy})"
    yield _coefficient("A", quadratic.a, "d′x² + d′z² − (k d′y)²", f"{dx}² + {dz}² − ({k} × {dy})²")
    numbers = f"2 × ({ox} × {dx} + {oz} × {dz} − {r} × {k} × {dy})"
    yield _coefficient("B", quadratic.b, "2 (o′x d′x + o′z d′z − (m + k o′y) k d′y)", numbers)
    yield _coefficient("C", quadratic.c, "o′x² + o′z² − (m + k o′y)²", f"{ox}² + {oz}² − {r}²")


def _flat(ray: Ray, t: float, normal_name: str, normal: Triple, name: str, point: Triple) -> Step:
    n, gap = vector(normal), vector(np.subtract(point, ray.origin))
    formula = f"({name} − o)·{normal_name} / (d·{normal_name})"
    return Step("t", t, formula, f"{gap}·{n} / ({vector(ray.direction)}·{n})")


def _face_normal(corners: tuple[Triple, Triple, Triple]) -> Triple:
    a, b, c = np.array(corners)
    return triple(cross(b - a, c - a))


def _point(ray: Ray, t: float, point: Triple) -> Step:
    return Step(
        "P", point, "o + t d", f"{vector(ray.origin)} + {term(t)} × {vector(ray.direction)}"
    )


def triangle(ray: Ray, t: float, corners: tuple[Triple, Triple, Triple], weights: Triple) -> Lines:
    """Where the ray meets the triangle's plane, and whether that point is inside."""
    named = (f"{name} = {vector(corner)}" for name, corner in zip("abc", corners, strict=True))
    yield Statement("Its corners are {}, {} and {}.", *named)
    a, b, c = points = np.array(corners)
    across, point = _face_normal(corners), weights @ points
    numbers = f"cross({vector(b - a)}, {vector(c - a)})"
    yield Step("n", across, "cross(b − a, c − a)", numbers, "its length is twice the area")
    yield _flat(ray, t, "n", across, "a", corners[0])
    yield _point(ray, t, triple(point))
    yield Statement(
        "Each corner's weight in {} is the share of the area opposite it.", "P = α a + β b + γ c"
    )
    n, to_corner = vector(across), dict(zip("abc", map(vector, points - point), strict=True))
    for name, (first, second), weight in zip("αβγ", pairwise("bcab"), weights, strict=True):
        formula = f"cross({first} − P, {second} − P)·n / (n·n)"
        numbers = f"cross({to_corner[first]}, {to_corner[second]})·{n} / ({n}·{n})"
        yield Step(name, weight, formula, numbers)
    side = (
        "none is below 0, so P is inside"
        if min(weights) >= 0
        else "one is below 0, so P is outside"
    )
    yield Step("(α, β, γ)", weights, note=f"barycentric coordinates: {side}")


def in_object_space(test: Hit | Miss) -> Lines:
    if test.object_ray:
        yield "M takes the unit shape to the world. d′ is not normalized, so t is the same in both."
        yield Step("o′", test.object_ray[0], "M⁻¹ o")
        yield Step("d′", test.object_ray[1], "M⁻¹ d")


def solved(ray: Ray, test: Hit | Miss, quadratic: Quadratic, placed: Placed) -> Lines:
    if isinstance(placed.shape, shapes.Tube) and test.object_ray:
        yield from _tube(test.object_ray, quadratic, placed.shape)
    else:
        yield from _sphere(ray, test, quadratic, placed)
    yield from _roots(quadratic)


def on_plane(ray: Ray, t: float, placed: Placed) -> Lines:
    matrix = placed.to_world
    point, normal = triple(matrix[:3, 3]), triple(unit(np.linalg.inv(matrix[:3, :3])[1]))
    yield Statement("The plane passes through {}.", f"p = {vector(point)}")
    yield _flat(ray, t, "N", normal, "p", point)


def intersection(scene: Scene, ray: Ray, hit: Hit, t: float) -> Lines:
    placed = scene.placed[hit.object]
    shape = placed.shape
    yield from in_object_space(hit)
    if hit.corners and hit.barycentric:
        yield from triangle(ray, t, hit.corners, hit.barycentric)
        return
    if placed.operand_of:
        yield "It is part of a CSG. Only a hit on the surface of the whole solid counts."
    if isinstance(shape, shapes.Plane):
        yield from on_plane(ray, t, placed)
    elif quadratic := hit.quadratic:
        yield from solved(ray, hit, quadratic, placed)
        yield _chosen_root(quadratic, t)
    elif isinstance(shape, shapes.Box):
        yield Step("t", t, note="where o′ + t d′ meets a face of the cube from −1 to 1")
    elif isinstance(shape, shapes.Tube):
        yield Step("t", t, note="where o′ + t d′ meets a cap, at y = ±1")
    else:
        yield Step("t", t, note="found numerically, because this surface has no formula for t")
    yield _point(ray, t, hit.point)


def normal(scene: Scene, ray: Ray, hit: Hit) -> Lines:
    placed, formula, numbers = scene.placed[hit.object], "", ""
    if hit.corners:
        formula = (
            "normalize(n)"
            if np.dot(_face_normal(hit.corners), hit.geometric_normal) > 0
            else "−normalize(n)"
        )
    elif hit.object_ray:
        formula = "normalize(M⁻ᵀ n′)"
    elif hit.quadratic:
        center, radius = _center_and_radius(placed)
        formula, numbers = (
            "(P − c) / r",
            f"{vector(np.subtract(hit.point, center))} / {term(radius)}",
        )
    note = "outward"
    if sum(each.operation == "difference" and each.place > 0 for each in placed.operand_of) % 2:
        formula, note = formula and f"−{formula}", "outward, so into the shape that is cut away"
    yield Step("N", hit.geometric_normal, formula, numbers, note)

    d = vector(ray.direction)
    side = "below 0: the ray comes from outside" if hit.entering else "the ray comes from inside"
    cosine = float(np.dot(ray.direction, hit.geometric_normal))
    yield Step("d·N", cosine, numbers=f"{d}·{vector(hit.geometric_normal)}", note=side)
    if not np.allclose(hit.normal, hit.geometric_normal, rtol=0, atol=1e-5):
        bumped = scene.materials[hit.material].bump
        yield Step(
            "N", hit.normal, note="tilted by bumps" if bumped else "interpolated from the corners"
        )
    if np.dot(hit.facing_normal, hit.normal) < 0:
        yield Step("N", hit.facing_normal, "−N", note="flipped to face the ray")
    n = vector(hit.facing_normal)
    yield Step("R", hit.mirrored, "d − 2 (N·d) N", f"{d} − 2 × ({n}·{d}) × {n}")


def search(scene: Scene, ray: Ray) -> Topic:
    lines = []
    for step in ray.search[:MOST_SEARCH_STEPS]:
        if isinstance(step, Cell):
            result = f"entered from t = {number(step.t_enter)} to {number(step.t_leave)}"
        else:
            result = "missed" if step.t is None else f"t = {number(step.t)}"
        lines.append(f"{step_name(scene, step)}: {result}")
    if more := len(ray.search) - len(lines):
        lines.append(f"… and {counted(more, 'more step')}, in the ray's search")
    return Topic(f"Along the ray: {search_cost(ray)}", lines, kernels.SEARCH, folded=True)


def crossings(scene: Scene, ray: Ray) -> Lines:
    for each in ray.crossings:
        verb = "enters" if each.entering else "leaves"
        passed = f"lets {term(each.transmit)} through" if any(each.transmit) else "blocks it"
        name = object_name(scene, each.object)
        yield f"At t = {number(each.t)} it {verb} {name}, which {passed}."
    if not ray.crossings:
        yield "Nothing lies between the hit and the light."
