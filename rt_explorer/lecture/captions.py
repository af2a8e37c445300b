"""Markdown with TeX math, as HTML that needs no script and no network.

Math becomes MathML, which browsers set themselves. A caption may come from anyone, so raw HTML
stays text and nothing is fetched.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape, unescape
from importlib.resources import files
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

STYLE = (files(__package__) / "templates" / "caption.css").read_text(encoding="utf-8")
# Those that only set a formula. TeX's \href and \style would add others.
MATH_ATTRIBUTES = re.compile(
    r"accent|accentunder|column\w+|depth|display\w*|fence|form|height|largeop|linethickness"
    r"|[lr]space|math\w+|m(ax|in)size|movablelimits|notation|row\w+|scriptlevel|stretchy|width"
)
# A few nested definitions can expand for hours.
DEFINITION = re.compile(r"\\(def|(re)?new(command|environment))(?![a-zA-Z])")


def _math_html(tex: str, options: Mapping[str, Any]) -> str:
    """TeX that cannot be set is shown as it was typed."""
    as_typed = (
        f'<code class="rt-bad-math" title="This TeX cannot be displayed">{escape(tex)}</code>'
    )
    if DEFINITION.search(tex):
        return as_typed
    try:
        # The converter knows this layout under only one of its two names.
        aligned = tex.replace("{aligned}", "{align*}")
        math = convert_to_element(aligned, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no other base class.
        return as_typed
    for element in math.iter():
        # The converter writes signs as entities, and would leave a "<" in \text{} unescaped.
        element.text = text = unescape(element.text or "")
        given = element.attrib.items()
        element.attrib = {name: value for name, value in given if MATH_ATTRIBUTES.fullmatch(name)}
        if element.tag == "mi" and len(text) > 1:
            element.set("class", "rt-bad-math" if text.startswith("\\") else "rt-function")
    _space_signs(math)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _space_signs(math: Element) -> None:
    """As TeX does: no room around a slash, nor around the sign of a number, as in (−1, 2)."""
    for row in math.iter("mrow"):
        for before, sign in pairwise(row):
            follows_operator = before.tag == "mo" and before.text not in tuple(")]}|‖!")
            if sign.text == "/" or (sign.text in ("−", "+", "±") and follows_operator):
                sign.attrib.update(lspace="0", rspace="0")


def _link_to_new_tab(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    tokens[index].attrs.update(target="_blank", rel="noopener noreferrer")
    return str(renderer.renderToken(tokens, index, options, env))


_markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
# As in Pandoc, the dollars in "$5 and $10" are not math.
dollarmath_plugin(
    _markdown,
    allow_labels=False,
    allow_space=False,
    allow_digits=False,
    double_inline=True,
    renderer=_math_html,
)
_markdown.add_render_rule("link_open", _link_to_new_tab)


@lru_cache(maxsize=256)
def markdown_html(text: str) -> str:
    """For a page that has `STYLE`. JupyterLab's own MathJax is told to leave it alone."""
    return f'<div class="rt-markdown tex2jax_ignore mathjax_ignore">{_markdown.render(text)}</div>'


def caption_html(text: str) -> str:
    """The same with its style, for a widget."""
    return f"<style>{STYLE}</style>{markdown_html(text)}" if text.strip() else ""
