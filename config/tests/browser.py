"""Real Chromium. Set PARLOUR_SCREENSHOTS to a folder to get a picture of each screen."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
# It draws pages for much less CPU, but has no notifications and no settings for privacy.
SHELL = shutil.which("chromium-headless-shell") or CHROMIUM
OUTSIDE = re.compile(r"https?://(?!127\.0\.0\.1:|localhost:)")
# Pauses that let people follow a game run 20 times as fast; longer timers are left alone.
HURRY = """{
  const real = setTimeout;
  window.setTimeout = (job, ms, ...rest) => real(job, ms <= 2000 ? ms / 20 : ms, ...rest);
}"""
# The server refuses a socket at any other path, as a proxy that passes none would.
NO_SOCKETS = """window.WebSocket = class extends WebSocket {
  constructor(url) { super(`${url}-refused`); }
}"""
TAUGHT = """try {
  localStorage["parlour.taught"] = '{"pig": true, "yahtzee": true, "cucumbers": true, "hog": true}';
} catch {}"""
TOO_WIDE = """() => [...document.querySelectorAll("html, #page, #dock, dialog[open]")]
  .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || part.tagName)"""
OUT_OF_SIGHT = """() => {
  const page = document.querySelector("#page");
  return page ? page.scrollHeight - page.clientHeight : 0;
}"""

expect.set_options(timeout=30_000)


class Browser:
    """Each `person` has storage of their own. A script error or a CSP refusal fails the test."""

    def __init__(self, chromium):
        self.chromium, self.contexts, self.faults = chromium, [], []

    def person(self, url, *, hurry=True, sockets=True, taught=True, **options):
        context = self.chromium.new_context(base_url=url, **options)
        context.set_default_timeout(30_000)
        context.on("weberror", lambda fault: self.faults.append(fault.error.stack))
        context.on("console", lambda m: "Security Policy" in m.text and self.faults.append(m.text))
        # Chromium is started so that these fail. A route would slow every other request down.
        context.on("requestfailed", lambda r: OUTSIDE.match(r.url) and self.faults.append(r.url))
        if hurry:
            context.add_init_script(HURRY)
        if taught:
            context.add_init_script(TAUGHT)
        if not sockets:
            context.add_init_script(NO_SOCKETS)
        self.contexts.append(context)
        return context.new_page()


class Traffic:
    """A page's sockets, API requests and open streams, from now on."""

    def __init__(self, page):
        self.sockets, self.sent, self.received = [], [], []
        self.requests, self.streams = [], set()
        page.on("websocket", self._note_socket)
        page.on("request", self._note_request)
        for end in ("requestfinished", "requestfailed"):
            page.on(end, lambda request: self.streams.discard(request))

    def _note_socket(self, socket):
        self.sockets.append(socket)
        socket.on("framesent", lambda text: self.sent.append(json.loads(text)))
        socket.on("framereceived", lambda text: self.received.append(json.loads(text)))

    def _note_request(self, request):
        if path := request.url.partition("/api/v1")[2]:
            self.requests.append(f"{request.method} {path}")
        if "/stream" in path:
            self.streams.add(request)


@contextmanager
def chromium_process(*arguments, program=SHELL):
    if not program:
        (pytest.fail if os.environ.get("PARLOUR_NEED_BROWSER") else pytest.skip)("needs Chromium")
    with sync_playwright() as playwright:
        only_loopback = (
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        )
        chromium = playwright.chromium.launch(
            executable_path=program, args=[only_loopback, *arguments]
        )
        yield chromium
        chromium.close()


@contextmanager
def browser_in(chromium):
    browser = Browser(chromium)
    yield browser
    for context in browser.contexts:
        context.close()
    assert browser.faults == []


@contextmanager
def launched(*arguments, program=SHELL):
    with chromium_process(*arguments, program=program) as chromium, browser_in(chromium) as browser:
        yield browser


def press(scope, name):
    scope.get_by_role("button", name=name, exact=isinstance(name, str)).first.click()


def covered(page):
    """Each control or die that something else covers, wherever the page is scrolled to."""
    return page.evaluate(Path(__file__).with_name("covered.js").read_text().rstrip(";\n"))


def screen(page, name):
    """Checks that the screen fits each width with nothing covered, and photographs it if asked."""
    before, folder = page.viewport_size, os.environ.get("PARLOUR_SCREENSHOTS")
    for width, height, scheme in [(320, 568, "light"), (390, 720, "dark"), (1280, 720, "light")]:
        page.set_viewport_size({"width": width, "height": height})
        if page.evaluate(TOO_WIDE):
            page.wait_for_timeout(1500)  # A card may still be flying across the wider layout.
        assert page.evaluate(TOO_WIDE) == [], f"{name} at {width}"
        assert (found := covered(page)) == [], f"{name} at {width}: {found}"
        if folder:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": height + page.evaluate(OUT_OF_SIGHT)})
            language = page.evaluate("document.documentElement.lang")
            picture = Path(folder, f"{name}-{language}-{width}.png")
            page.screenshot(path=picture, animations="disabled")
    page.set_viewport_size(before)


def take_a_turn(page):
    """Makes one move if there is one to make, and says whether the game goes on."""
    return page.evaluate("""async () => {
      const live = (selector) => [...document.querySelectorAll(`${selector}[aria-disabled=false]`)];
      const round = Number(document.querySelector(".round .figure")?.textContent);
      const [roll, hold] = live(".pig button");
      const cards = live(".held");
      const choice = (round >= 40 ? hold : roll) ?? live(".offer")[0] ?? live(".tray .large")[0]
        ?? cards.at(-1) ?? live(".felt button")[0];
      choice?.click();
      await new Promise((resolve) => setTimeout(resolve, 400));
      return !document.querySelector(".result");
    }""")


def play_out(*pages):
    for _ in range(6000):
        if not any([take_a_turn(page) for page in pages]):  # noqa: C419 - everybody gets a turn
            return
    raise AssertionError("The game did not end.")
