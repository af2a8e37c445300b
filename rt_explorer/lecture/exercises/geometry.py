"""Questions on where rays go and what they hit.

Each is built backward from a round answer. The answer that is printed is the tracer's own.
"""

from random import Random
from typing import Any

import numpy as np

from rt_explorer.inspection.ray_tree import RayTree
from rt_explorer.inspection.tree_builder import inspect, trace
from rt_explorer.lecture.exercises.question import Part, Question, tex
from rt_explorer.lecture.exercises.round_numbers import length, whole_point, whole_vector
from rt_explorer.records.hits import Hit
from rt_explorer.records.misses import Miss, nearest_misses
from rt_explorer.scene.camera import Camera
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.fields import Array, cross, triple, unit
from rt_explorer.scene.groups import Objects
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Sphere, Triangle


def a_ray(origin: Array, heading: Array) -> str:
    return f"A ray starts at $o = {tex(origin)}$ and travels in the direction of ${tex(heading)}$."


def _shape_test(tree: RayTree) -> Hit | Miss:
    """The numbers of the ray's test against the scene's one shape."""
    return tree.root.hit or nearest_misses(tree.scene, tree.root, None)[0]


def camera_question(random: Random, _: Conventions) -> Question:
    width, height = random.choice([(13, 13), (15, 13), (17, 13)])
    while (offset := whole_vector(random))[2] <= 0:
        pass
    across, above, distance = map(int, offset)
    x, y = width // 2 + across, height // 2 - above
    eye = whole_point(random)
    ahead = random.choice([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)])
    look_at = eye + np.multiply(ahead, random.randint(2, 6))

    camera = Camera(position=triple(eye), look_at=triple(look_at), focal_length=distance / width)
    tree = inspect(Scene(width=width, height=height, camera=camera), x, y)
    right, up, forward = map(triple, camera.axes())
    direction = tree.root.direction
    text = (
        f"A camera at ${tex(eye)}$ looks at ${tex(look_at)}$, with the $y$ axis pointing up. "
        f"Its picture is {width} pixels wide and {height} high. The image plane is at distance "
        f"{distance} from the eye, and each pixel is a square of side 1 on it."
    )
    parts = (
        Part(
            "Find the camera's unit vectors: $f$ forward, $r$ to the right and $u$ up.",
            rf"$f = {tex(forward)}$. Then $r = f \times {tex(camera.up)} = {tex(right)}$ and "
            rf"$u = r \times f = {tex(up)}$.",
        ),
        Part(
            f"Find the unit direction $d$ of the ray through the center of pixel $({x}, {y})$. "
            "Columns and rows count from 0 at the top left.",
            rf"That point is ${x} + 1/2 - {width}/2 = {across}$ to the right of the picture's "
            rf"center, and ${height}/2 - {y} - 1/2 = {above}$ above it. Normalize "
            rf"${across}\,r {above:+}\,u + {distance}\,f$ to get $d = {tex(direction)}$.",
        ),
    )
    given = {"eye": triple(eye), "look_at": triple(look_at), "distance": distance}
    given |= {"size": (width, height), "pixel": (x, y)}
    answers = {"forward": forward, "right": right, "up": up, "direction": direction}
    return Question("A camera ray", text, parts, given, answers, tree)


def sphere_question(random: Random, _: Conventions) -> Question:
    case = random.choice(("hit", "hit", "hit", "inside", "miss"))
    while True:
        outward, heading = whole_vector(random), whole_vector(random)
        chord = 2 * float(outward @ heading) / length(heading)
        start = outward - heading * random.randint(1, 2)
        passes_at = length(cross(outward, heading)) / length(heading)
        is_placed = length(start) < length(outward) if case == "inside" else chord < 0
        if is_placed and chord.is_integer() and passes_at > 1:
            break
    center = whole_point(random)
    origin, radius = center + start, np.ceil(passes_at) - 1 if case == "miss" else length(outward)

    ball = Sphere(center=triple(center), radius=radius)
    tree = trace(Scene(objects=Objects([ball])), triple(origin), triple(heading))
    ray, hit, quadratic = tree.root, tree.root.hit, _shape_test(tree).quadratic
    assert quadratic
    answers: dict[str, Any] = {"discriminant": quadratic.discriminant}
    solving = f"The discriminant is $B^2 - 4AC = {tex(quadratic.discriminant)}$"
    if hit:
        near, far = sorted(quadratic.roots)
        answers |= {"roots": (near, far), "t": ray.t, "point": hit.point, "normal": hit.normal}
        solving += (
            f", and the roots are ${tex(near)}$ and ${tex(far)}$. The hit is the smallest root "
            f"above 0, $t = {tex(ray.t)}$.{'' if hit.entering else ' The ray starts inside.'}"
        )
        place = rf"$P = o + t\,d = {tex(hit.point)}$ and $N = (P - c) / r = {tex(hit.normal)}$."
    else:
        solving += ". It is negative, so there is no root."
        place = "The ray misses the sphere."
    text = (
        f"{a_ray(origin, heading)} A sphere has the center $c = {tex(center)}$ and the radius "
        f"$r = {tex(radius)}$."
    )
    parts = (
        Part(
            r"Find the unit direction $d$. Put the point $o + t\,d$ into the sphere's equation, "
            "and write the result as $A t^2 + B t + C = 0$.",
            rf"$d = {tex(ray.direction)}$. So $A = d \cdot d = {tex(quadratic.a)}$, "
            rf"$B = 2\,d \cdot (o - c) = {tex(quadratic.b)}$ and "
            rf"$C = \|o - c\|^2 - r^2 = {tex(quadratic.c)}$.",
        ),
        Part("Find the roots, if there are any. Which of them is the hit?", solving),
        Part("If there is a hit, find its point $P$ and the outward unit normal $N$.", place),
    )
    given = {"origin": triple(origin), "heading": triple(heading)}
    sphere = {"center": ball.center, "radius": ball.radius}
    return Question("A ray and a sphere", text, parts, given | sphere, answers, tree)


def triangle_question(random: Random, _: Conventions) -> Question:
    while True:
        to_b, to_c, heading = whole_point(random, 2), whole_point(random, 2), whole_vector(random)
        normal = cross(to_b, to_c)
        if normal @ heading and length(normal).is_integer() and np.count_nonzero(normal) > 1:
            break
    # The weights are so many quarters or fifths. One below 0 puts the point outside.
    shares = random.choice((4, 5))
    of_a = random.choice((-1, 1, 1, 2))
    of_b = random.randint(1, shares - 1 - of_a)
    of_b, of_c = random.sample((of_a, of_b, shares - of_a - of_b), 2)
    point = whole_point(random)
    corner = point - of_b * to_b - of_c * to_c
    a, b, c = (triple(corner + shares * edge) for edge in (0, to_b, to_c))
    origin = point - heading * random.randint(1, 2)

    tree = trace(Scene(objects=Objects([Triangle(a=a, b=b, c=c)])), triple(origin), triple(heading))
    ray, test = tree.root, _shape_test(tree)
    t = test.t if isinstance(test, Miss) else ray.t
    assert t and test.barycentric
    reached = triple(origin + t * np.array(ray.direction))
    verdict = (
        "No weight is negative, so the ray hits"
        if ray.hit
        else "A weight is negative, so the ray misses"
    )
    text = (
        f"{a_ray(origin, heading)} A triangle has the vertices $a = {tex(a)}$, $b = {tex(b)}$ "
        f"and $c = {tex(c)}$."
    )
    parts = (
        Part(
            r"Find the unit normal $N$ that points along $(b - a) \times (c - a)$.",
            rf"The cross product is ${tex(normal * shares**2)}$, so $N = {tex(unit(normal))}$.",
        ),
        Part(
            "Find the distance $t$ to the triangle's plane, and the point $P$ where the ray "
            "meets it.",
            rf"The unit direction is $d = {tex(ray.direction)}$. So "
            rf"$t = N \cdot (a - o) / (N \cdot d) = {tex(t)}$ and "
            rf"$P = o + t\,d = {tex(reached)}$.",
        ),
        Part(
            r"Find the barycentric coordinates of $P$: the weights in "
            r"$P = \alpha\,a + \beta\,b + \gamma\,c$ whose sum is 1. "
            "Does the ray hit the triangle?",
            rf"Solve $P - a = \beta\,(b - a) + \gamma\,(c - a)$ to get "
            rf"$(\alpha, \beta, \gamma) = {tex(test.barycentric)}$. {verdict}.",
        ),
    )
    given = {"origin": triple(origin), "heading": triple(heading), "corners": (a, b, c)}
    answers = {
        "normal": triple(unit(normal)),
        "t": t,
        "point": reached,
        "barycentric": test.barycentric,
    }
    return Question("A ray and a triangle", text, parts, given, answers, tree)
