"""HTML from the templates beside this file. Whatever is put into them is escaped."""

import base64
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rt_explorer.figures import wording
from rt_explorer.figures.style import RAY_STYLES
from rt_explorer.figures.swatches import swatch

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(styles=RAY_STYLES, swatch=swatch, wording=wording)


def fill(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def png_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
