"""Headless Chromium, driven over its DevTools pipe: JSON messages that end in a zero byte, on descriptors 3 and 4."""

import json
import os
import select
import shutil
import subprocess
from itertools import count

PROGRAM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars --remote-debugging-pipe"
)
_PATIENCE = 120  # seconds
_COMPLAINTS = ("Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")


class Chromium:
    def __init__(self, profile):
        flags = [*_FLAGS.split(), f"--user-data-dir={profile}"]
        if os.geteuid() == 0:  # it will not start as root otherwise
            flags.append("--no-sandbox")
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", PROGRAM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._numbers, self._unread, self._session, self._events = count(1), b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params, **self._session})
        reply = self._until(lambda message: message.get("id") == number)
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, path, width=1280, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self._events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        if not self._named("Page.loadEventFired"):
            self._until(lambda message: message.get("method") == "Page.loadEventFired")

    def value(self, script):
        found = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in found, found
        return found["result"].get("value")

    def complaints(self):
        """What the console shows since the page was opened."""
        self.value("0")
        return self._named(*_COMPLAINTS)

    def requests(self):
        self.value("0")
        return [event["params"]["request"]["url"] for event in self._named("Network.requestWillBeSent")]

    def close(self):
        self._send({"id": 0, "method": "Browser.close"})
        try:
            self._process.communicate(timeout=_PATIENCE)
        finally:
            self._process.kill()

    def _named(self, *methods):
        return [event for event in self._events if event.get("method") in methods]

    def _send(self, message):
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()

    def _until(self, wanted):
        while True:
            while b"\0" not in self._unread:
                ready = select.select([self._process.stdout], [], [], _PATIENCE)[0]
                more = os.read(self._process.stdout.fileno(), 1 << 20) if ready else b""
                assert more, "Chromium ended, or did not answer"
                self._unread += more
            text, _, self._unread = self._unread.partition(b"\0")
            self._events.append(message := json.loads(text))
            if wanted(message):
                return message
