import re

import pytest

import rt_explorer as rt
from tests.scene.reference import DOCS, PAGES, up_to_date


@pytest.mark.parametrize("page", PAGES)
def test_the_reference_says_what_the_fields_declare(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    assert text == up_to_date(page), "run: python -m tests.scene.reference"


def test_the_scene_formats_examples_load(tmp_path):
    (tmp_path / "bunny.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    page = (DOCS / "scene-format.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```toml\n(.*?)```", page)
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        assert rt.load(tmp_path / "example.toml") != rt.Scene()
