"""A lecturer turns path tracing on, wipes it against Whitted, and looks at a pixel's paths."""

import pytest

import rt_explorer as rt

pytestmark = pytest.mark.browser


def test_paths_converge_beside_whitteds_picture(launched):
    lab, small = launched, {"width": 160, "height": 160, "sampling.samples": 16}
    converged = rt.render(rt.load("color-bleeding").update(small)).rgb
    lab.explorer().wait_for()
    lab.python(
        after=f"explorer.scene = __import__('rt_explorer').load('color-bleeding').update({small})"
    )
    lab.wait_for_picture(converged)
    lab.explorer().get_by_text("16 of 16 samples").wait_for()

    lab.explorer().get_by_text("compare with Whitted").click()
    lab.explorer().get_by_text("Whitted", exact=True).wait_for()
    lab.click_pixel(40, 140)
    lab.explorer().get_by_text("many paths").wait_for()
    lab.press("Plot")
    lab.explorer().get_by_text("the mean so far").wait_for()
