"""`rt-explorer numbers`: a scene to type into any tracer."""

from rt_explorer.cli import options
from rt_explorer.cli.opening import open_scene


def numbers(
    source: options.SceneArgument,
    size: options.SizeOption = None,
    shaders: options.ShadersOption = None,
    settings: options.SetOption = None,
    conventions: options.ConventionsOption = None,
) -> None:
    """Print a scene as plain numbers, to type into any tracer."""
    from rt_explorer.coaching.plain_numbers import as_numbers

    print(as_numbers(open_scene(source, settings, conventions, size=size, shaders=shaders)))
