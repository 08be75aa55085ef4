"""Headless Chromium and Firefox, driven over WebDriver BiDi: JSON messages on a WebSocket of this machine."""

import base64
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import ExitStack
from itertools import count

from websockets.sync.client import connect

PROGRAMS = {
    "chromium": shutil.which("chromedriver"),
    "firefox": shutil.which("firefox-esr") or shutil.which("firefox"),
}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "End": "\ue010", "Home": "\ue011", "Right": "\ue014"}
_CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars"
)
_PORT = re.compile(r"(?:successfully on port |BiDi listening on ws://127.0.0.1:)(\d+)")
_EVENTS = ["log.entryAdded", "network.beforeRequestSent", "browsingContext.userPromptOpened"]
_PATIENCE = 120  # seconds


class Browser:
    def __init__(self, name, folder, flags=()):
        """`flags` are for Chromium."""
        capabilities = {}
        if name == "firefox":
            command = ["--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
        else:
            as_root = ["--no-sandbox"] * (os.geteuid() == 0)  # it will not start as root otherwise
            capabilities["goog:chromeOptions"] = {"args": [*_CHROMIUM_FLAGS.split(), *as_root, *flags]}
            command = ["--port=0"]
        log = folder / "log"
        with log.open("w") as output:
            self._process = subprocess.Popen([PROGRAMS[name], *command], stdout=output, stderr=output)
        port = _eventually(lambda: _PORT.search(log.read_text()))[1]
        self._closing = ExitStack()
        self._socket = self._closing.enter_context(connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None))
        self._numbers, self._events = count(1), []
        self.call("session.new", capabilities={"alwaysMatch": capabilities})
        self._tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("session.subscribe", events=_EVENTS, contexts=[self._tab])

    def call(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(_PATIENCE))).get("id") != number:
            self._events.append(message)
        assert message["type"] == "success", message
        return message["result"]

    def open(self, path, address="", width=1280, height=900):
        self._in_tab("setViewport", viewport={"width": width, "height": height})
        self._in_tab("navigate", url="about:blank", wait="complete")
        self._events.clear()
        self._in_tab("navigate", url=path.resolve().as_uri() + address, wait="complete")

    def reload(self):
        self._in_tab("reload", wait="complete")

    def back(self):
        self.value("new Promise(done => { addEventListener('popstate', () => setTimeout(done)); history.back() })")

    def value(self, expression):
        script = f"Promise.resolve({expression}).then(value => JSON.stringify(value ?? null))"
        found = self.call("script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=True)
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def each(self, selector, expression="one.textContent"):
        """The value for each element that the selector finds."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(one => ({expression}))")

    def press(self, *keys):
        """Each is a character, or a name in KEYS."""
        strokes = [{"type": way, "value": KEYS.get(key, key)} for key in keys for way in ("keyDown", "keyUp")]
        self._act({"type": "key", "id": "keys", "actions": strokes})

    def point(self, x, y):
        move = {"type": "pointerMove", "x": round(x), "y": round(y)}
        self._act({"type": "pointer", "id": "mouse", "actions": [move]})

    def pdf(self):
        """The page printed on A4, and not shrunk to fit."""
        return base64.b64decode(self._in_tab("print", page={"width": 21, "height": 29.7}, shrinkToFit=False)["data"])

    def screenshot(self, origin="viewport"):
        return base64.b64decode(self._in_tab("captureScreenshot", origin=origin)["data"])

    def complaints(self):
        """What the console shows, and any dialog, since the page was opened."""
        return self._named("log.entryAdded") + self._named("browsingContext.userPromptOpened")

    def requests(self):
        return [event["request"]["url"] for event in self._named("network.beforeRequestSent")]

    def close(self):
        try:
            self.call("browser.close")
        finally:
            self._closing.close()
            self._process.terminate()
            self._process.wait(_PATIENCE)

    def _in_tab(self, command, **params):
        return self.call(f"browsingContext.{command}", context=self._tab, **params)

    def _act(self, source):
        self.call("input.performActions", context=self._tab, actions=[source])

    def _named(self, method):
        self.value("0")  # events come before its answer
        return [event["params"] for event in self._events if event.get("method") == method]


def _eventually(find):
    deadline = time.monotonic() + _PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "the browser did not start"
        time.sleep(0.05)
    return found
