"""A small ray tracer for the scene files of UCSD's CSE 167. It has two bugs, for you to find.

python tracer.py homework.test
"""

import math
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

EPSILON = 1e-4  # A new ray ignores nearer hits, so that it does not hit its own surface.


# Vectors are lists of three numbers.
def add(a, b, k=1.0):
    """a + k·b"""
    return [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]]


def subtract(a, b):
    return add(a, b, -1.0)


def multiply(a, b):
    return [a[0] * b[0], a[1] * b[1], a[2] * b[2]]


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def normalize(a):
    return add([0, 0, 0], a, 1 / math.sqrt(dot(a, a)))


def transform(matrix, a, w):
    """Use w = 1 for a point, and w = 0 for a direction."""
    return [dot(row, a) + w * row[3] for row in matrix[:3]]


def hit_sphere(origin, direction, center, radius):
    offset = subtract(origin, center)
    a, b, c = dot(direction, direction), 2 * dot(direction, offset), dot(offset, offset) - radius**2
    discriminant = b * b - 4 * a * c
    if discriminant < 0:
        return None
    root = math.sqrt(discriminant)
    for t in [(-b - root) / (2 * a)]:
        if t > EPSILON:
            return t, add(offset, direction, t)
    return None


def hit_triangle(origin, direction, a, b, c):
    ab, ac, offset = subtract(b, a), subtract(c, a), subtract(origin, a)
    p, q = cross(direction, ac), cross(offset, ab)
    determinant = dot(ab, p)
    if determinant == 0:
        return None
    u, v, t = (x / determinant for x in (dot(offset, p), dot(direction, q), dot(ac, q)))
    return (t, cross(ab, ac)) if u >= 0 and v >= 0 and u + v <= 1 and t > EPSILON else None


def nearest_hit(scene, origin, direction):
    """Returns t, the normal and the material. If the ray hits nothing, t is infinite."""
    nearest = math.inf, None, None
    for hit_shape, numbers, inverse, material in scene.shapes:
        hit = hit_shape(transform(inverse, origin, 1), transform(inverse, direction, 0), *numbers)
        if hit and hit[0] < nearest[0]:
            transposed = list(zip(*inverse, strict=True))
            nearest = hit[0], normalize(transform(transposed, hit[1], 0)), material
    return nearest


def in_shadow(scene, point, to_light, light_distance):
    t, _, _ = nearest_hit(scene, point, to_light)
    return t < math.inf


def trace(scene, origin, direction, depth):
    t, normal, material = nearest_hit(scene, origin, direction)
    if material is None:
        return [0, 0, 0]
    point = add(origin, direction, t)
    color = add(material["ambient"], material["emission"])
    for kind, place, light_color in scene.lights:
        if kind == "point":
            to_light, distance = normalize(subtract(place, point)), math.dist(place, point)
            strength = 1 / dot(scene.attenuation, [1, distance, distance**2])
        else:
            to_light, distance, strength = normalize(place), math.inf, 1
        if dot(normal, to_light) > 0 and not in_shadow(scene, point, to_light, distance):
            half = normalize(subtract(to_light, direction))
            highlight = max(dot(normal, half), 0) ** material["shininess"][0]
            for term, amount in ("diffuse", dot(normal, to_light)), ("specular", highlight):
                color = add(color, multiply(light_color, material[term]), strength * amount)
    if depth < scene.max_depth and any(material["specular"]):
        reflected = add(direction, normal, -2 * dot(normal, direction))
        seen = trace(scene, point, reflected, depth + 1)
        color = add(color, multiply(material["specular"], seen))
    return color


def render(scene):
    """Returns the bytes of the picture, row by row from the top."""
    eye, look_at, up = scene.camera[0:3], scene.camera[3:6], scene.camera[6:9]
    forward = normalize(subtract(look_at, eye))
    right = normalize(cross(forward, up))
    up = cross(right, forward)
    pixel_size = 2 * math.tan(math.radians(scene.camera[9]) / 2) / scene.height
    picture = bytearray()
    for y in range(scene.height):
        for x in range(scene.width):
            direction = add(forward, right, (x + 0.5 - scene.width / 2) * pixel_size)
            direction = add(direction, up, (scene.height / 2 - y - 0.5) * pixel_size)
            color = trace(scene, eye, normalize(direction), 0)
            picture.extend(int(255 * min(channel, 1)) for channel in color)
    return picture


def matrix_of(command, numbers):
    matrix = np.eye(4)
    if command == "translate":
        matrix[:3, 3] = numbers
    elif command == "scale":
        matrix[:3, :3] = np.diag(numbers)
    else:  # Rodrigues' formula for a rotation.
        k, angle = np.cross(np.eye(3), normalize(numbers)), math.radians(numbers[3])
        matrix[:3, :3] += math.sin(angle) * k + (1 - math.cos(angle)) * k @ k
    return matrix


def read_scene(path):
    scene = SimpleNamespace(shapes=[], lights=[], max_depth=5, attenuation=[1, 0, 0])
    material = dict.fromkeys(["diffuse", "specular", "emission"], (0, 0, 0))
    material |= {"ambient": (0.2, 0.2, 0.2), "shininess": [1]}
    vertices, matrices = [], [np.eye(4)]
    for line in path.read_text(encoding="utf-8").splitlines():
        command, *words = line.split() or ["#"]
        if command.startswith("#") or command == "output":
            continue
        numbers = [float(word) for word in words]
        inverse = np.linalg.inv(matrices[-1]).tolist()
        if command == "size":
            scene.width, scene.height = map(int, numbers)
        elif command == "maxdepth":
            scene.max_depth = numbers[0]
        elif command in ("camera", "attenuation"):
            setattr(scene, command, numbers)
        elif command in ("point", "directional"):
            scene.lights.append((command, numbers[:3], numbers[3:]))
        elif command in material:
            material = {**material, command: numbers}
        elif command == "vertex":
            vertices.append(numbers)
        elif command == "sphere":
            scene.shapes.append((hit_sphere, (numbers[:3], numbers[3]), inverse, material))
        elif command == "tri":
            corners = [vertices[int(index)] for index in numbers]
            scene.shapes.append((hit_triangle, corners, inverse, material))
        elif command in ("translate", "scale", "rotate"):
            matrices[-1] = matrices[-1] @ matrix_of(command, numbers)
        elif command == "pushTransform":
            matrices.append(matrices[-1])
        elif command == "popTransform":
            matrices.pop()
    return scene


if __name__ == "__main__":
    scene = read_scene(Path(sys.argv[1]))
    header = f"P6 {scene.width} {scene.height} 255\n"
    Path("mine.ppm").write_bytes(header.encode() + render(scene))
    print("Wrote mine.ppm")
