"""A stock Firefox, driven through WebDriver BiDi. Playwright needs a build of its own."""

import base64
import json
import os
import re
import shutil
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from config.tests.servers import Process, eventually

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Every name is looked up as this machine, so that none of Firefox's own calls can leave it.
PREFERENCES = """
user_pref("network.dns.forceResolve", "127.0.0.1");
user_pref("network.trr.mode", 5);
"""


class Tab:
    """It has the few methods of Playwright's page that our helpers use."""

    def __init__(self, socket):
        self.socket, self.faults = socket, []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.context = self.ask("browsingContext.create", type="tab")["context"]

    def ask(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while (answer := json.loads(self.socket.recv(60)))["type"] == "event":
            if answer["params"]["level"] == "error":
                self.faults.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def add_init_script(self, script):
        self.ask("script.addPreloadScript", functionDeclaration=f"() => {{ {script} }}")

    def goto(self, url):
        self.ask("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, script, argument=None):
        call = f"({script})({json.dumps(argument)})"
        expression = f"(async () => JSON.stringify((await {call}) ?? null))()"
        target = {"context": self.context}
        done = self.ask("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def click(self, selector):
        """With the mouse, once it is there."""
        find = """(selector) => {
          const node = document.querySelector(selector);
          node?.scrollIntoView({ block: "center" });
          return node?.getBoundingClientRect();
        }"""
        box = eventually(lambda: self.evaluate(find, selector), 60)
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self.ask("input.performActions", context=self.context, actions=[mouse])

    def set_viewport_size(self, size):
        self.ask("browsingContext.setViewport", context=self.context, viewport=size)

    def screenshot(self, path):
        picture = self.ask("browsingContext.captureScreenshot", context=self.context)["data"]
        path.write_bytes(base64.b64decode(picture))


@contextmanager
def firefox_tab(folder):
    """A script's error fails the test."""
    if not FIREFOX:
        (pytest.fail if os.environ.get("PARLOUR_NEED_BROWSER") else pytest.skip)("needs Firefox")
    (folder / "user.js").write_text(PREFERENCES)
    command = [FIREFOX, "--headless", "--profile", folder, "--remote-debugging-port", "0"]
    firefox = Process(command, os.environ | {"HOME": str(folder)}, folder / "firefox.log")
    try:
        address = eventually(lambda: re.search(r"listening on (ws:\S+)\n", firefox.output), 90)[1]
        with connect(f"{address}/session", proxy=None, max_size=None) as socket:
            yield (tab := Tab(socket))
    finally:
        firefox.kill()
    assert tab.faults == []
