"""Questions on what a surface does with light: shading, reflection and refraction."""

import math
from random import Random

from rt_explorer.inspection.tree_builder import trace
from rt_explorer.lecture.exercises.geometry import a_ray
from rt_explorer.lecture.exercises.question import Part, Question, tex
from rt_explorer.lecture.exercises.round_numbers import (
    AXIS_OR_LENGTH_5,
    LENGTH_5,
    whole_point,
    whole_vector,
)
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.fields import WHITE, Array, triple, unit
from rt_explorer.scene.groups import Objects
from rt_explorer.scene.lights import PointLight
from rt_explorer.scene.materials import Material
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.shapes import Plane

# Sines whose cosines are round too.
ROUND_SINES = 0.6, 0.8, 0.96
# With a cosine below this, a highlight would hardly count.
FAINTEST_HIGHLIGHT = 0.4


def _oblique(random: Random, normal: Array) -> Array:
    """A vector that leaves the surface, neither along it nor along its normal."""
    while True:
        vector = whole_vector(random, LENGTH_5)
        if 0.1 < unit(vector) @ unit(normal) < 0.99:
            return vector


def phong_question(random: Random, conventions: Conventions) -> Question:
    point, normal = whole_point(random), unit(whole_vector(random, AXIS_OR_LENGTH_5))
    ambient, diffuse = random.choice((0.05, 0.1)), random.choice((0.4, 0.5, 0.6))
    specular, shininess = random.choice((0.2, 0.25, 0.3)), random.choice((2, 3, 4))
    numbers = {"ambient": ambient, "diffuse": diffuse, "specular": specular, "shininess": shininess}
    surface = Plane(
        point=triple(point), normal=triple(normal), material=Material().replace(**numbers)
    )
    rules = Conventions(highlight=conventions.highlight)
    while True:
        eye, light = (point + _oblique(random, normal) * random.randint(1, 2) for _ in range(2))
        scene = Scene(
            conventions=rules,
            lights=(PointLight(position=triple(light)),),
            objects=Objects([surface]),
        )
        tree = trace(scene, triple(eye), triple(point - eye))
        hit, lighting = tree.root.hit, tree.root.children[0].lighting
        assert hit and lighting
        are_apart = unit(eye - point) @ lighting.toward < 0.99
        if are_apart and FAINTEST_HIGHLIGHT < lighting.highlight_cosine < 0.99:
            break

    to_eye = [-part for part in tree.root.direction]
    if rules.highlight == "phong":
        cosine, needed = r"L \cdot R", "$R$ is $V$ reflected about the normal"
        working = rf"$R = 2\,(N \cdot V)\,N - V = {tex(hit.mirrored)}$"
    else:
        cosine, needed = r"N \cdot H", "$H$ is the unit vector halfway between $L$ and $V$"
        working = rf"$H = (L + V) / \|L + V\| = {tex(unit(unit(light - point) + to_eye))}$"
    text = (
        f"A surface has the unit normal $N = {tex(normal)}$ at the point $P = {tex(point)}$. "
        f"The eye is at ${tex(eye)}$. A white light of strength 1 is at ${tex(light)}$, and does "
        f"not fade with distance. The material has $k_a = {ambient}$, $k_d = {diffuse}$, "
        f"$k_s = {specular}$ and the exponent $n = {shininess}$."
    )
    terms = ambient, lighting.diffuse[0], lighting.specular[0]
    parts = (
        Part(
            "Find the unit vectors from $P$: $L$ to the light and $V$ to the eye.",
            f"$L = {tex(lighting.toward)}$ and $V = {tex(to_eye)}$.",
        ),
        Part(
            rf"Find $N \cdot L$ and ${cosine}$, where {needed}.",
            rf"$N \cdot L = {tex(lighting.n_dot_l)}$. With {working}, "
            f"${cosine} = {tex(lighting.highlight_cosine)}$.",
        ),
        Part(
            rf"Find the brightness $I = k_a + k_d\,(N \cdot L) + k_s\,({cosine})^n$.",
            f"$I = {' + '.join(map(tex, terms))} = {tex(tree.color[0])}$.",
        ),
    )
    places = {"point": point, "normal": normal, "eye": eye, "light": light}
    given = {name: triple(each) for name, each in places.items()}
    answers = {"n_dot_l": lighting.n_dot_l, "highlight_cosine": lighting.highlight_cosine}
    answers["brightness"] = tree.color[0]
    title = "Phong shading" if rules.highlight == "phong" else "Blinn-Phong shading"
    return Question(title, text, parts, given | numbers, answers, tree)


def reflection_question(random: Random, _: Conventions) -> Question:
    facing, point = whole_vector(random, AXIS_OR_LENGTH_5), whole_point(random)
    heading = -_oblique(random, facing)
    origin = point - heading * random.randint(1, 2)
    normal = unit(facing)

    mirror = Plane(point=triple(point), normal=triple(normal), material=Material(mirror=WHITE))
    tree = trace(Scene(objects=Objects([mirror])), triple(origin), triple(heading))
    ray, hit, reflected = tree.root, tree.root.hit, tree.root.child("reflection")
    assert hit and reflected
    offset = float(normal @ point)
    text = (
        rf"{a_ray(origin, heading)} A mirror lies in the plane $N \cdot p = {tex(offset)}$, "
        f"with the unit normal $N = {tex(normal)}$."
    )
    parts = (
        Part(
            "Find the distance $t$ to the mirror, and the point $P$ where the ray hits it.",
            rf"The unit direction is $d = {tex(ray.direction)}$, and "
            rf"$N \cdot d = {tex(normal @ ray.direction)}$. So "
            rf"$t = ({tex(offset)} - N \cdot o) / (N \cdot d) = {tex(ray.t)}$ and "
            rf"$P = o + t\,d = {tex(hit.point)}$.",
        ),
        Part(
            "Find the unit direction $R$ of the reflected ray.",
            rf"$R = d - 2\,(N \cdot d)\,N = {tex(reflected.direction)}$.",
        ),
    )
    given = {"origin": triple(origin), "heading": triple(heading), "normal": triple(normal)}
    answers = {"t": ray.t, "point": hit.point, "reflected": reflected.direction}
    return Question("Reflection", text, parts, {**given, "offset": offset}, answers, tree)


def snell_question(random: Random, _: Conventions) -> Question:
    while True:
        ior, sine = random.choice((1.2, 4 / 3, 1.5, 1.6, 2)), random.choice(ROUND_SINES)
        before, after = random.sample((1, ior), 2)
        bent = round(sine * before / after, 9)
        if bent in ROUND_SINES or (bent > 1 and random.random() < 0.3):
            break
    normal = whole_vector(random, ((0, 0, 1),))
    while (along := whole_vector(random, ((0, 0, 1),))) @ normal:
        pass
    direction = sine * along - math.sqrt(1 - sine**2) * normal

    outward = normal if before == 1 else -normal
    solid = Plane(normal=triple(outward), material=Material(transmit=WHITE, ior=ior))
    tree = trace(Scene(objects=Objects([solid])), triple(-direction), triple(direction))
    assert tree.root.hit and tree.root.hit.snell
    snell, onward = tree.root.hit.snell, tree.root.children[-1]
    text = (
        f"A ray with the unit direction $d = {tex(direction)}$ travels in a medium of index "
        f"$n_1 = {tex(before)}$. It meets a medium of index $n_2 = {tex(after)}$, where the unit "
        f"normal that faces the ray is $N = {tex(normal)}$."
    )
    law = rf"Snell's law gives $\sin\theta_2 = (n_1 / n_2) \sin\theta_1 = {tex(bent)}$"
    if snell.angle_after is None:
        angle = f"{law}. No angle has a sine above 1, so this is total internal reflection."
        leaving = rf"It is reflected: $R = d - 2\,(N \cdot d)\,N = {tex(onward.direction)}$."
    else:
        angle = rf"{law}, so $\theta_2 = {snell.angle_after:.1f}^\circ$."
        leaving = (
            r"With $\eta = n_1 / n_2$, the refracted ray is "
            rf"$T = \eta\,d + (\eta \cos\theta_1 - \cos\theta_2)\,N = {tex(onward.direction)}$."
        )
    parts = (
        Part(
            r"Find the angle of incidence $\theta_1$.",
            rf"$\cos\theta_1 = -N \cdot d = {tex(-normal @ direction)}$, so "
            rf"$\sin\theta_1 = {tex(sine)}$ and $\theta_1 = {snell.angle_before:.1f}^\circ$.",
        ),
        Part(r"Find the angle of refraction $\theta_2$, or show that there is none.", angle),
        Part(
            "Find the unit direction of the refracted ray. If there is none, find that of the "
            "reflected ray.",
            leaving,
        ),
    )
    given = {"direction": triple(direction), "normal": triple(normal), "n1": before, "n2": after}
    answers = {"angles": (snell.angle_before, snell.angle_after), "direction": onward.direction}
    return Question("Snell's law", text, parts, given, answers, tree)
