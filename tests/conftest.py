"""What all tests share: seeded property tests, other people's data, and no skipping in CI."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import rt_explorer as rt

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled_tracer():
    """Or whichever test came first would get its picture from NumPy."""
    from rt_explorer.rendering.render import prepared

    prepared(rt.Scene())


@pytest.fixture(scope="session")
def data():
    """The folder of course scenes, meshes and reference pictures."""
    beside_the_checkout = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("RT_EXPLORER_DATA", beside_the_checkout))
    if not folder.is_dir():
        pytest.skip(f"no test data at {folder}; set RT_EXPLORER_DATA")
    return folder


@pytest.fixture(scope="session")
def symlinks(tmp_path_factory):
    """Windows lets only some users make symbolic links."""
    try:
        (link := tmp_path_factory.mktemp("links") / "link").symlink_to(__file__)
        link.readlink()  # Under Wine, making a link can succeed and leave none.
    except OSError:
        pytest.skip("this user may not make symbolic links")


@pytest.fixture
def busy_files(monkeypatch):
    """As on Windows while a virus scanner reads new files: each refuses to be renamed, once."""
    refused = set()

    def refusing(rename):
        def attempt(source, target):
            if source not in refused:
                refused.add(source)
                raise PermissionError(13, "Access is denied")
            return rename(source, target)

        return attempt

    for name in "rename", "replace":
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    # Other systems lack some of what is tested, such as named pipes.
    if report.skipped and os.environ.get("CI") == "true" and sys.platform == "linux":
        report.outcome = "failed"
    return report
