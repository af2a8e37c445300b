"""Sphinx's settings for the manual. CONTRIBUTING.md says how to build it."""

from importlib import metadata

project = "rt-explorer"
release = metadata.version("rt-explorer")

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]

# The pages are plain Markdown, with the same anchors as on GitHub.
myst_heading_anchors = 4
highlight_language = "text"
smartquotes = False  # They would turn the two hyphens of an option into a dash.

# In a docstring, `this` is code, as it is in Markdown.
default_role = "code"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "none"
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False
