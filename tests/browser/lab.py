"""JupyterLab servers on localhost, and a browser's page that is open on one."""

import base64
import io
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import numpy as np
import psutil
import pytest
from PIL import Image

BROWSER = os.environ.get("RT_EXPLORER_BROWSER", "chromium")
LAPTOP = {"width": 1366, "height": 768}
# Generous, since it is only ever waited out by a failure: it covers a compile on a busy machine.
PATIENCE = 180
PICTURE = "canvas.rt-picture"
LAUNCHER = [sys.executable, "-c", "from rt_explorer.cli.app import main; main()"]
STOCK_LAB = [
    *(sys.executable, "-m", "jupyterlab", "--allow-root", "--LabApp.expose_app_in_browser=True"),
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
NOTEBOOK_7 = [
    *(sys.executable, "-m", "notebook", "--allow-root"),
    "--JupyterNotebookApp.expose_app_in_browser=True",
]


def until(find, what="a condition"):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def firefox():
    return shutil.which("firefox") or shutil.which("firefox-esr")


def not_in_firefox(action):
    return pytest.mark.skipif(BROWSER == "firefox", reason=f"Playwright cannot {action} in Firefox")


def write_notebook(path, *cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


class Server:
    def __init__(self, process, home, token):
        self.process, self.token = process, token
        self.runtime = home / "runtime"
        self.address = until(self._address, "the server to start")

    def _address(self):
        assert self.process.poll() is None, (self.runtime.parent / "log").read_text()
        for file in self.runtime.glob("jpserver-*.json"):
            # Jupyter writes the file a moment before it listens.
            with suppress(ValueError, ConnectionRefusedError):
                port = json.loads(file.read_text())["port"]
                with socket.create_connection(("127.0.0.1", port)):
                    return f"http://127.0.0.1:{port}"

    def url(self, path=""):
        return f"{self.address}/{path}?token={self.token}"

    def kill(self):
        """As a power cut would: nothing gets to tidy up."""
        server = psutil.Process(self.process.pid)
        family = [server, *server.children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.process.wait()

    def kernels(self):
        children = psutil.Process(self.process.pid).children(recursive=True)
        commands = {child: child.as_dict(["cmdline"], ad_value=[])["cmdline"] for child in children}
        return [child for child in children if "ipykernel_launcher" in commands[child]]


@contextmanager
def serving(command, folder, **environment):
    """Runs a Jupyter server in `folder`, apart from the user's own Jupyter settings."""
    home, token = Path(folder) / ".jupyter-home", secrets.token_hex(16)
    shutil.rmtree(home / "runtime", ignore_errors=True)
    # The question about Jupyter's news would cover a corner of the page.
    settings = home / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    checkout = str(Path(__file__).parents[2])
    own = {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
        "XDG_STATE_HOME": str(home / "state"),
        "PYTHONPATH": checkout,
    }
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            [*command, "--no-browser", "--port=0"],
            cwd=folder,
            env=os.environ | own | environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        yield Server(process, home, token)
    finally:
        family = []
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(process.pid)
            family = [*server.children(recursive=True), server]
        process.terminate()
        for member in psutil.wait_procs(family, timeout=10)[1]:
            member.kill()
        process.wait()


EVALUATE = """async (code) => {
    const notebook = [...jupyterapp.shell.widgets("main")].find((each) => each.sessionContext);
    const kernel = notebook.sessionContext.session.kernel;
    const request = {code: code[0], silent: true, user_expressions: {value: code[1]}};
    const reply = (await kernel.requestExecute(request).done).content;
    return reply.status == "ok" ? reply.user_expressions.value : reply;
}"""
KERNEL_IS_IDLE = (
    "[...(window.jupyterapp?.shell.widgets('main') ?? [])]"
    ".some((each) => each.sessionContext?.session?.kernel?.status == 'idle')"
)


def as_json(expression):
    return f"__import__('json').dumps(({expression})).encode().hex()"


def from_reply(reply):
    assert reply["status"] == "ok", f"{reply.get('ename')}: {reply.get('evalue')}"
    return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))


class Lab:
    """A Playwright page on a notebook. `which` counts the explorers on it from 0."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(PATIENCE * 1000)

    def run_all(self):
        self.page.wait_for_function(KERNEL_IS_IDLE)
        self.command("notebook:run-all-cells")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }",
            [name, arguments],
        )

    def python(self, expression="None", after=""):
        """The value of an expression in the notebook's kernel, through JSON."""
        return from_reply(self.page.evaluate(EVALUATE, [after, as_json(expression)]))

    def wait_for(self, expression):
        return until(lambda: self.python(expression), expression)

    def explorer(self, which=0):
        return self.page.locator(".rt-explorer").nth(which)

    def pixels(self, which=0):
        url = self.explorer(which).locator(PICTURE).evaluate("canvas => canvas.toDataURL()")
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))[..., :3]

    def wait_for_picture(self, rgb, which=0):
        until(lambda: np.array_equal(self.pixels(which), rgb), "the exact picture")

    def place_of(self, x, y, which=0):
        """The screen's pixel that holds the middle of the picture's. Firefox would round up."""
        canvas = self.explorer(which).locator(PICTURE)
        canvas.scroll_into_view_if_needed()
        box, width = canvas.bounding_box(), int(canvas.get_attribute("width"))
        scale = box["width"] / width
        return int(box["x"] + (x + 0.5) * scale), int(box["y"] + (y + 0.5) * scale)

    def click_pixel(self, x, y, which=0):
        self.page.mouse.click(*self.place_of(x, y, which))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        self.page.mouse.up()

    def slider(self, label, which=0):
        named = self.page.get_by_text(label, exact=True)
        return self.explorer(which).locator(".rt-slider:visible").filter(has=named).first

    def number(self, label, which=0):
        """The box beside a slider."""
        return self.slider(label, which).locator("input")

    def type_number(self, label, text):
        self.number(label).click()
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def drag_slider(self, label, to, which=0):
        """`to` runs from 0 at the left end to 1 at the right."""
        slider = self.slider(label, which)
        slider.scroll_into_view_if_needed()
        handle = slider.locator(".noUi-handle").bounding_box()
        track = slider.locator(".noUi-base").bounding_box()
        y = handle["y"] + handle["height"] / 2
        self.drag((handle["x"] + handle["width"] / 2, y), (track["x"] + to * track["width"], y))

    def press(self, text, which=0):
        """A button or a tab; in the dialog, if one is open."""
        uncovered = ".rt-dialog button:visible, :scope:not(:has(.rt-dialog:visible)) button:visible"
        named = self.explorer(which).locator(uncovered)
        named.filter(has=self.page.get_by_text(text, exact=True)).or_(
            named.and_(self.page.get_by_text(text, exact=True))
        ).last.click()
