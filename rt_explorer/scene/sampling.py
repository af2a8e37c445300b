"""How many rays a pixel gets, and where in it they pass."""

from typing import Annotated, Literal

from pydantic import Field

from rt_explorer.scene import limits
from rt_explorer.scene.fields import Slider
from rt_explorer.scene.value import Value


class Sampling(Value):
    """Anti-aliasing and path sampling. With one sample, the eye ray is not moved at random."""

    samples: Annotated[int, Field(ge=1, le=limits.SAMPLES), Slider(1, 256, log=True)] = 1
    """The number of eye rays for each pixel."""
    pattern: Literal["low-discrepancy", "jittered", "grid"] = "low-discrepancy"
    """How the samples are spread over the pixel."""
    seed: Annotated[int, Field(ge=0, lt=2**31), Slider(0, 100)] = 0
    """The seed of the random numbers. The same seed gives the same picture."""
    emitters: bool = True
    """If true, a path sends shadow rays to emissive shapes (next event estimation). If false, it
    finds them only when it hits them by chance."""
    mis: bool = True
    """Multiple importance sampling. If true, a path combines the light from those shadow rays with
    the light from chance hits. If false, it uses only the shadow rays."""
    russian_roulette: bool = True
    """If true, paths that carry little light are ended at random, and the others get more
    weight."""
