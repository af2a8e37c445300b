import os

import pytest

import rt_explorer as rt


@pytest.fixture
def write(tmp_path):
    """Makes a file, byte for byte, and returns its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def refusal(write):
    """The message with which a file is refused, from the file's name on."""

    def refusal(name, content):
        path = write(name, content)
        with pytest.raises(rt.SceneError) as caught:
            rt.load(path)
        return str(caught.value).replace(f"{path.parent}{os.sep}", "")

    return refusal
