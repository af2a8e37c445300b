"""Pictures as phones and painting programs really save them."""

import numpy as np
import pytest
from PIL import Image

import rt_explorer as rt

ORIENTATION, TURN_RIGHT = 0x0112, 6


def test_a_phones_portrait_is_upright_also_after_it_is_embedded(tmp_path):
    sideways = np.zeros((16, 32, 3), np.uint8)
    sideways[:, :16] = 255
    (exif := Image.Exif())[ORIENTATION] = TURN_RIGHT
    Image.fromarray(sideways).save(file := tmp_path / "phone.jpg", exif=exif)
    scene = rt.Scene(background=rt.ImageTexture(file=file))
    assert scene.background.pixels.shape == (32, 16, 3)
    assert scene.background.pixels[[2, 29], 8, 0].tolist() == [255, 0]
    (tmp_path / "copy.toml").write_text(rt.to_toml(scene))
    assert rt.load(tmp_path / "copy.toml") == scene


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("ink", [0, 255])
def test_a_logo_on_a_transparent_ground_shows(tmp_path, mode, ink):
    logo = Image.fromarray(np.uint8([[(ink, ink, ink, 255), (ink, ink, ink, 0)]]))
    (logo.quantize() if mode == "P" else logo.convert(mode)).save(file := tmp_path / "logo.png")
    assert rt.ImageTexture(file=file).pixels[0, :, 0].tolist() == [ink, 255 - ink]


@pytest.mark.parametrize("name", ["gray.tif", "gray.pfm"])
def test_floats_run_from_0_to_1(tmp_path, name):
    Image.fromarray(np.float32([[0.5, 7, -1, np.nan]])).save(tmp_path / name)
    assert rt.ImageTexture(file=tmp_path / name).pixels[0, :, 1].tolist() == [128, 255, 0, 0]


@pytest.mark.parametrize(("scale", "order"), [("-1.0", "<"), ("1", ">")])
def test_a_color_pfm_starts_at_its_bottom_row(write, scale, order):
    rows = np.array([(0.2, 0, 1), (1, 0.5, 0)], f"{order}f4").tobytes()
    pixels = rt.ImageTexture(file=write("a.pfm", f"PF\n1 2\n{scale}\n".encode() + rows)).pixels
    assert pixels[:, 0].tolist() == [[255, 128, 0], [51, 0, 255]]
    with pytest.raises(rt.SceneError, match="announces 9 floats"):
        rt.ImageTexture(file=write("b.pfm", f"PF\n1 3\n{scale}\n".encode() + rows))
