"""The manual builds as a site, and everything that it points to exists."""

import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

from myst_parser.mdit_to_docutils.base import default_slugify

import rt_explorer as rt
from tests.docs.pages import DOCS, PAGES, ROOT, each_page, tokens


def targets(page):
    """The file and the anchor of each link and picture, except for those on other sites."""
    inline = [child for token in tokens(page) for child in token.children or ()]
    for address in filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline)):
        if not (parts := urlsplit(address)).scheme:
            file = page.parent / unquote(parts.path) if parts.path else page
            yield file.resolve(), unquote(parts.fragment)


def anchors(page):
    found = tokens(page)
    openings = [index for index, token in enumerate(found) if token.type == "heading_open"]
    return {default_slugify(found[index + 1].content) for index in openings}


def test_the_site_builds_without_a_warning_and_describes_every_public_name(tmp_path):
    subprocess.run([sys.executable, "-m", "sphinx", "-W", "-q", DOCS, tmp_path], check=True)
    page = (tmp_path / "api.html").read_text(encoding="utf-8")
    assert set(re.findall(r'id="rt_explorer\.(\w+)"', page)) == set(rt.__all__)
    assert [name for name in rt.__all__ if not getattr(rt, name).__doc__] == []


@each_page
def test_every_link_also_works_in_the_repository(page):
    for file, anchor in targets(page):
        assert file.is_file()
        assert not anchor or anchor in anchors(file)


def test_every_picture_is_on_a_page():
    shown = {file for page in PAGES for file, _ in targets(page)}
    pictures = [*(DOCS / "images").rglob("*.*"), *(DOCS / "gallery").iterdir()]
    assert [each.name for each in pictures if each.resolve() not in shown] == []


def test_the_recipes_name_real_files():
    text = (DOCS / "CONTRIBUTING.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([\w.]+/[\w./]*)`", text)
    missing = [
        it for it in paths if not any((ROOT / at / it).exists() for at in ("", "rt_explorer"))
    ]
    assert paths and not missing
