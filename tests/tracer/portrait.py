"""Prints a digest of a picture that uses much of the tracer, to compare machines by."""

import hashlib

import rt_explorer as rt
from tests.tracer.probing import solids


def digest():
    glass = rt.Material(specular=1, mirror=0.1, transmit=0.8, fresnel=True, absorption=0.3)
    marble = rt.Material(diffuse=rt.Marble(), specular=0.5, bump=rt.Bump(texture=rt.Noise()))
    row = [
        shape.replace(material=(glass, marble)[index % 2], transform=[f"T {2 * index - 6} 0 0"])
        for index, shape in enumerate(solids())
    ]
    scene = rt.Scene(
        camera=rt.Camera(position=(1, 4, 9), look_at=(0, 0, 0), aperture=0.1, focal_length=0.7),
        lights=[rt.DirectionalLight(), rt.SphereLight(position=(0, 6, 3), samples=2)],
        objects=[*row, rt.Plane(point=(0, -1, 0), material=rt.Material(diffuse=rt.Checker()))],
        background=rt.Gradient(),
    )
    return hashlib.sha256(rt.render(scene, 97, 61, samples=2).linear).hexdigest()


if __name__ == "__main__":
    print(digest())
