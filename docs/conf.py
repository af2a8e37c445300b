"""Sphinx's settings for the manual. CONTRIBUTING.md says how to build it."""

from importlib import metadata

from sphinx.ext.napoleon import GoogleDocstring

project = "rt-explorer"
release = metadata.version("rt-explorer")

extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]

# The pages are plain Markdown, with the same anchors as on GitHub.
myst_heading_anchors = 4
highlight_language = "text"
smartquotes_action = "D"  # Only dashes. Quotes stay straight, as you would type them.

# In a docstring, `this` is code, as it is in Markdown.
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False


def read_sections(app, what, name, documented, options, lines):
    """Reads "Args:" and "Returns:". Napoleon as an extension would do this too, but it takes all
    that comes before a colon in an attribute's docstring for the attribute's type."""
    lines[:] = GoogleDocstring(lines).lines()


def setup(app):
    app.connect("autodoc-process-docstring", read_sections)
