"""A diagnosis as HTML. It takes its colors from the page around it."""

from base64 import b64encode
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from jinja2 import Environment

from rt_explorer.coaching.diagnosis.picture import Bytes, around
from rt_explorer.coaching.mistakes import MISTAKES
from rt_explorer.files import FilePath
from rt_explorer.rendering.frame import png_bytes
from rt_explorer.writing import replacing

if TYPE_CHECKING:
    from rt_explorer.coaching.diagnosis.result import Diagnosis

LONGEST_SIDE = 960
# Blue and orange stay apart for the color-blind.
EXPLAINED, UNEXPLAINED = (86, 180, 233), (255, 140, 0)

_TEMPLATE = Environment(autoescape=True).from_string("""\
<div class="rt-diagnosis" style="line-height:1.4; max-width:82em">
<p><b>{{ found.verdict }}</b>{% for note in found.notes %}<br>{{ note }}{% endfor %}</p>
<div style="display:grid; gap:8px; grid-template-columns:repeat(auto-fit, minmax(220px, 1fr))">
{% for caption, data in pictures %}<figure style="margin:0">
<img alt="{{ caption }}" src="data:image/png;base64,{{ data }}" style="width:100%; margin:0">
<figcaption style="font-size:90%">{{ caption }}</figcaption></figure>
{% endfor %}</div>
{% for each in found.findings %}<p><b>{{ each.title }}.</b> <code>{{ each.id }}</code><br>
{% if each.id in mistakes %}{{ mistakes[each.id].why }} <i>{{ mistakes[each.id].mend }}</i><br>
{% endif %}<span style="opacity:0.75">{{ each.proof }}</span></p>
{% endfor %}{% for text in (found.remainder, found.advice) if text %}<p>{{ text }}</p>
{% endfor %}</div>""")


def diagnosis_html(found: "Diagnosis") -> str:
    step = -(-max(found.picture.shape) // LONGEST_SIDE)
    pictures = {"Yours": found.picture, "Ours": found.right_picture}
    key = "Difference: orange pixels differ"
    if found.findings:
        pictures["Ours, with these mistakes"] = found.mistaken_picture
        key = "Difference: blue is explained, orange is not"
    pictures[key] = difference(found, step // 2)
    encoded = [
        (caption, b64encode(png_bytes(np.ascontiguousarray(rgb[::step, ::step]))).decode())
        for caption, rgb in pictures.items()
    ]
    return _TEMPLATE.render(found=found, pictures=encoded, mistakes=MISTAKES)


def difference(found: "Diagnosis", thicker: int = 0) -> Bytes:
    """The wrong pixels, over our picture dimmed, and a cross on the one to inspect."""
    rgb: Bytes = np.dstack([found.right_picture.max(axis=2) // 4] * 3)
    for mask, color in (found.differing, EXPLAINED), (found.unexplained, UNEXPLAINED):
        rgb[around(mask, np.maximum, thicker)] = color
    if found.pixel:
        (x, y), arm = found.pixel, max(rgb.shape) // 40
        for width, level in (2 + arm // 8, 0), (1 + arm // 16, 255):
            for across, down in (arm, width), (width, arm):
                rows = slice(max(y - down + 1, 0), y + down)
                rgb[rows, max(x - across + 1, 0) : x + across] = level
    return rgb


_PAGE = Environment(autoescape=True).from_string("""\
<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Diagnosis</title>
<body style="font-family:system-ui, sans-serif; margin:2em">
{% for title, fragment in sections.items() %}<h2>{{ title }}</h2>{{ fragment | safe }}
{% endfor %}</body></html>""")


def write_page(sections: Mapping[str, str], path: FilePath) -> None:
    """`sections` maps each title to what `Diagnosis.to_html` gave."""
    with replacing(path) as draft:
        draft.write_text(_PAGE.render(sections=sections), "utf-8", errors="replace")
