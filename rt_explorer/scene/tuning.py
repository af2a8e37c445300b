"""Numbers that a right tracer never changes.

They let `coaching` turn a scene into one that is drawn wrongly. They are not public, have no
controls and are never saved.
"""

from typing import Literal

from rt_explorer.scene.value import Value

NormalMatrix = Literal["inverse-transpose", "forward", "identity"]


class Tuning(Value):
    # The image plane: x and y are scaled about the middle, after a shift in pixels.
    image_scale: tuple[float, float] = (1.0, 1.0)
    pixel_shift: tuple[float, float] = (0.0, 0.0)

    # Output.
    channel_order: tuple[int, int, int] = (0, 1, 2)
    clamp_output: bool = True

    # How far from the surface each kind of ray starts, in units of the right offset.
    shadow_offset: float = 1.0
    reflection_offset: float = 1.0
    refraction_offset: float = 1.0
    # Eye rays accept hits beyond this.
    smallest_t: float = 0.0
    # How far a shadow ray goes, in units of the distance to the light.
    shadow_reach: float = 1.0
    # The reflected ray is a·d + b·(N·d)N.
    reflection_terms: tuple[float, float] = (1.0, -2.0)

    # What takes normals to the world, on curved shapes and on triangles.
    shape_normal_matrix: NormalMatrix = "inverse-transpose"
    triangle_normal_matrix: NormalMatrix = "inverse-transpose"
