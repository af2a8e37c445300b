"""All that would clutter the main path, each in one module. Skip them on a first reading.

A hook runs just after a `@step` of the tracer. It gets the step's result, and then the step's own
arguments. One that `@amends` the step returns the result to go on with, and one that `@observes` it
only looks. Amendments are made in the order of the imports below, and observers see the outcome.
"""

from rt_explorer.tracer.hooks import (
    counting,
    course_rules,
    given_rays,
    logging,
    mistakes,
    paths,
    refinements,
    roughness,
    shaders,
    views,
    visible_lights,
)

__all__ = [
    "counting",
    "course_rules",
    "given_rays",
    "logging",
    "mistakes",
    "paths",
    "refinements",
    "roughness",
    "shaders",
    "views",
    "visible_lights",
]
