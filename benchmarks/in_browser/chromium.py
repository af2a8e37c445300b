"""Chromium over its bare protocol: Playwright copies every websocket frame, and that takes time."""

import json
import subprocess
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

import psutil
import websocket

from tests.browser.lab import EVALUATE, LAPTOP, as_json, chromium, from_reply, until


class Page:
    def __init__(self, socket, process):
        self._socket, self._process, self._numbers = socket, process, count()
        self.send("Page.enable")
        self.send("Emulation.setDeviceMetricsOverride", **LAPTOP, deviceScaleFactor=1, mobile=False)
        script = Path(__file__).with_name("page.js").read_text(encoding="utf-8")
        self.send("Page.addScriptToEvaluateOnNewDocument", source=script)

    def send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            if reply.get("method") == "Page.javascriptDialogOpening":
                answer = {"method": "Page.handleJavaScriptDialog", "params": {"accept": True}}
                self._socket.send(json.dumps({"id": next(self._numbers), **answer}))
        return reply["result"]

    def js(self, expression):
        reply = self.send(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def python(self, expression="None", after=""):
        return from_reply(self.js(f"({EVALUATE})({json.dumps([after, as_json(expression)])})"))

    def drop_caches(self):
        """As when memory runs short. Until then, Chromium keeps decoded pictures that are gone."""
        self.send("HeapProfiler.collectGarbage")
        self.send("Memory.simulatePressureNotification", level="critical")
        self.js("bench.sleep(1000)")

    def megabytes(self):
        """Of all the browser's processes, with the memory that they share counted once."""
        family = [self._process, *self._process.children(recursive=True)]
        memory = [member.memory_full_info() for member in family]
        return sum(getattr(each, "pss", each.uss) for each in memory) / 1e6


@contextmanager
def open_page():
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = "--headless --no-sandbox --remote-debugging-port=0 --disable-background-networking"
        process = psutil.Popen(
            [chromium(), *flags.split(), f"--user-data-dir={profile}", "about:blank"],
            stderr=subprocess.DEVNULL,
        )
        try:
            file = Path(profile, "DevToolsActivePort")
            port = until(lambda: file.exists() and file.read_text().split())[0]

            def pages():
                with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/json") as reply:
                    return [target for target in json.load(reply) if target["type"] == "page"]

            address = until(pages)[0]["webSocketDebuggerUrl"]
            socket = websocket.create_connection(
                address, suppress_origin=True, http_no_proxy=["127.0.0.1"]
            )
            with closing(socket):
                yield Page(socket, process)
        finally:
            process.terminate()
            process.wait()
