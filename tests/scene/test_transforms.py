import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import rt_explorer as rt
from rt_explorer.scene.transforms import compose, parse_step, steps_for

AMOUNTS = st.floats(0.25, 4) | st.floats(-4, -0.25)
TRIPLES = st.tuples(AMOUNTS, AMOUNTS, AMOUNTS)
ANGLES = st.floats(-360, 360) | st.sampled_from([0, 90, 180])
STEPS = (
    st.builds(lambda by: rt.Translate(by=by), TRIPLES)
    | st.builds(lambda by: rt.Scale(by=by), TRIPLES)
    | st.builds(lambda angle, axis: rt.Rotate(angle=angle, axis=axis), ANGLES, TRIPLES)
)


def moved(point, *objects):
    return (rt.Scene(objects=objects).placed[0].to_world @ (*point, 1))[:3].tolist()


def test_the_last_step_listed_acts_first():
    assert moved((1, 0, 0), rt.Sphere(transform=["T 10 0 0", "S 2"])) == [12, 0, 0]
    assert moved((1, 0, 0), rt.Sphere(transform=["S 2", "T 10 0 0"])) == [22, 0, 0]


def test_a_quarter_turn_about_z_takes_x_exactly_to_y():
    assert moved((1, 0, 0), rt.Sphere(transform="R 90 0 0 1")) == [0, 1, 0]


def test_a_shapes_own_size_and_place_come_before_its_steps_and_its_groups():
    ball = rt.Sphere(center=(1, 0, 0), radius=2, transform="S 10")
    assert moved((1, 0, 0), rt.Group(transform="T 0 0 5", objects=[ball])) == [30, 0, 5]


@given(STEPS)
def test_a_step_reads_back_from_its_text(step):
    assert parse_step(str(step)) == step


@given(st.lists(STEPS, max_size=5))
def test_any_steps_fold_into_four_with_the_same_product(steps):
    assert np.allclose(compose(steps_for(compose(steps))), compose(steps), atol=1e-7)
