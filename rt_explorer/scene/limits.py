"""The largest jobs accepted. Past these, input is refused before any work is done."""

from rt_explorer.scene.errors import SceneError

PIXELS_A_SIDE = 8192
SAMPLES = 4096
DEPTH = 64
RAYS_IN_A_TREE = 1_000_000
SHAPES = 10_000_000
LIGHTS = 256
FILE_BYTES = 2**30
NESTED_TRANSFORMS = 256
NESTED_MEDIA = 16
# The tracer squares coordinates in float32, which ends near 10³⁸.
MAGNITUDE = 1e15


def refuse_past(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise SceneError(f"{amount:,} {what} is past the limit of {limit:,}")
