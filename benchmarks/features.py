"""What each feature adds to the time of a render, on a small and a large scene.

    python benchmarks/features.py

The small scene is a ball on a floor; the large one has a mesh of 100,352 triangles for the floor,
and 400 balls. Times are the least of three renders at 640 × 480 on one thread, in processor time.
"Set-up" is what the large scene's first render takes on top: packing, building, compiling.
"""

import time

import numpy as np
from common import hills, seconds

import rt_explorer as rt

NOISE = rt.Noise(size=0.4)
IMAGE = rt.ImageTexture(
    pixels=np.random.default_rng(0).integers(256, size=(1024, 1024, 3), dtype="u1")
)
LAMP = {"position": (-6, 9, 5)}
GLASS = {"diffuse": 0, "transmit": 0.9, "ior": 1.5}
# These take minutes on the large scene, so `rt.compare_accelerators` estimates them.
ESTIMATED = "none", "spheres"


def hilly_floor():
    vertices, faces = hills(224, reach=10, waves=(3, 3))
    return rt.Mesh(vertices=vertices, faces=faces, smooth=True)


def stage(is_large):
    places = (
        [(x / 2 - 5, 0.3, z / 2 - 6) for x, z in np.ndindex(20, 20)] if is_large else [(0, 2, 0)]
    )
    balls = [rt.Sphere(center=at, radius=0.2 if is_large else 2, material="ball") for at in places]
    return rt.Scene(
        camera=rt.Camera(position=(0, 5, 9), look_at=(0, 1, 0)),
        lights=[rt.PointLight(**LAMP)],
        materials={"ball": rt.Material(specular=0.5)},
        objects=[hilly_floor() if is_large else rt.Plane(), *balls],
    )


def setting(path, value):
    return lambda scene: scene.set(path, value)


def material(**fields):
    return lambda scene: scene.set("materials.ball", scene.materials["ball"].replace(**fields))


def each_ball(make):
    return lambda scene: scene.replace(
        objects=[scene.objects[0], *(new for ball in scene.objects[1:] for new in make(ball))]
    )


def superellipsoid(ball):
    fields = {"center": ball.center, "radii": ball.radius, "material": "ball"}
    return [rt.Superellipsoid(north_south=0.5, east_west=2.5, **fields)]


def nested(scene):
    water = rt.Material(**GLASS | {"ior": 1.33}, absorption=(0.5, 0.1, 0.1))
    cored = each_ball(lambda ball: [ball, ball.replace(radius=ball.radius * 0.7, material=water)])
    return cored(material(**GLASS)(scene))


def displaced(scene):
    radius = scene.objects[1].radius
    relief = rt.Displacement(texture=NOISE, height=radius / 10, detail=round(radius * 64))
    return material(displacement=relief)(scene)


FEATURES = {
    "Plain": lambda scene: scene,
    "16 samples": setting("sampling.samples", 16),
    "16 samples with a lens": lambda s: s.update({"sampling.samples": 16, "camera.aperture": 0.3}),
    "Spot light": setting("lights", [rt.SpotLight(**LAMP, angle=60)]),
    "Rectangle light, 16 rays": setting("lights", [rt.RectangleLight(**LAMP)]),
    "Sphere light, 16 rays": setting("lights", [rt.SphereLight(**LAMP)]),
    "Boxes": each_ball(lambda b: [rt.Box(center=b.center, size=1.5 * b.radius, material="ball")]),
    "Superellipsoids": each_ball(superellipsoid),
    "Image texture": material(diffuse=IMAGE),
    "Checker": material(diffuse=rt.Checker(size=0.1)),
    "Marble": material(diffuse=rt.Marble(size=0.4)),
    "Panorama": setting("background", IMAGE),
    "Bump": material(bump=rt.Bump(texture=NOISE)),
    "Displacement": displaced,
    "Shader (toon)": material(shader="toon"),
    "Glass": material(**GLASS),
    "Absorbing water in glass": nested,
    **{f"Accelerator: {name}": setting("accelerator", name) for name in ("bsp", "octree")},
}


def milliseconds(work):
    """The first time, and the least of three more."""
    times = [1000 * seconds(work, time.process_time) for _ in range(4)]
    return times[0], min(times[1:])


def main():
    scenes = stage(is_large=False), stage(is_large=True)
    for accelerator in "bvh", "bsp", "octree":  # Compiles or loads the tracer and the builders.
        rt.render(scenes[0].replace(accelerator=accelerator), 8)
    print("| Feature | Small, ms | Large, ms | Set-up, ms |\n|---|--:|--:|--:|")
    for name, change in FEATURES.items():
        (first, large), (_, small) = (
            milliseconds(lambda scene=scene: rt.render(scene, threads=1))
            for scene in map(change, scenes[::-1])
        )
        print(f"| {name} | {small:.1f} | {large:.1f} | {max(first - large, 0):.0f} |", flush=True)
    compared = [rt.compare_accelerators(scene, threads=1) for scene in scenes]
    for name in ESTIMATED:
        cells = [
            f"{'≈ ' * (each[name].part_rendered < 1)}{1000 * each[name].render_seconds:,.1f}"
            for each in compared
        ]
        build = 1000 * compared[1][name].build_seconds
        print(f"| Accelerator: {name} (by the clock) | {' | '.join(cells)} | {build:.0f} |")
    for name in "normal", "diffuse", "reflected", "cost":
        small, large = (
            milliseconds(lambda scene=scene, name=name: rt.view(scene, name, threads=1).rgb)[1]
            for scene in scenes
        )
        print(f"| View: {name} | {small:.1f} | {large:.1f} | |")


if __name__ == "__main__":
    main()
