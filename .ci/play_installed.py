"""Starts an installed `parlour` as the Dockerfile does, plays in the browser, and checks it over.

It plays a built-in game, the example that is installed beside it, and what `new_game` writes.
With DATABASE_URL set, as in compose.yaml, it does so on PostgreSQL.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from config import __version__
from config.tests.browser import launched, play_out, press, screen, take_a_turn
from web.tests.browser.home import choose_way

ROOT = Path(__file__).parents[1]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def missing_files(venv):
    """Whatever is in a package's folder belongs in the wheel, but for tests."""
    [installed] = venv.glob("lib/*/site-packages")
    packages = [marker.parent.name for marker in ROOT.glob("*/py.typed")]
    listing = ["git", "ls-files", "templates", *packages]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    wanted = [
        re.sub(r"^templates/", "server/ops/templates/", name)
        for name in names
        if "/tests/" not in name
    ]
    return [name for name in wanted if not (installed / name).exists()]


def play_a_bot(page, name, styled, display):
    page.goto("/")
    choose_way(page, name)
    expect(page.get_by_role("dialog", name=f"How to play {name}")).to_be_visible()
    press(page, "Got it")
    expect(page.locator(styled).first).to_have_css("display", display)
    for moment in ("start", "second-move", "third-move"):
        page.locator("#board button[aria-disabled=false]").first.wait_for()
        screen(page, f"{name}-{moment}")
        take_a_turn(page)
    play_out(page)
    token = page.evaluate("JSON.parse(localStorage.getItem('parlour.session')).access")
    record = f"/api/v1{urlsplit(page.url).path}/record"
    return page.request.get(record, headers={"Authorization": f"Bearer {token}"}).json()


def play(url):
    with launched() as browser:
        page = browser.person(url, taught=False)
        for path in ("/api/docs", "/admin/login/", "/static/admin/css/base.css", "/"):
            assert page.goto(path).ok, path
        for script in (ROOT / "notifications/worker").glob("*.js"):
            assert page.request.get(f"/{script.name}").ok, script.name
        chinese = page.request.get("/messages/zh-hant.json").json()
        assert chinese["client"], "The wheel has no catalogue."
        assert {"cucumbers", "spades"} <= set(chinese["games"])
        records = [
            play_a_bot(page, "Five Cucumbers", ".jar", "flex"),
            play_a_bot(page, "My Game", ".board-my_game", "grid"),
            play_a_bot(page, "Spades", ".spades .compass", "grid"),
        ]
        press(page, "Verify the deal")
        expect(page.locator(".findings .passed").first).to_be_visible()
        expect(page.locator(".findings .failed")).to_have_count(0)
        screen(page, "Spades-verified")
        return records


def main(venv, folder):
    assert (missing := missing_files(venv)) == [], missing
    image = dict(re.findall(r"(\w+)=(\S+)", " ".join(re.findall(r"^ENV .*", DOCKERFILE, re.M))))
    # From another folder and with no PYTHONPATH, so that nothing comes from the checkout.
    env = {k: v for k, v in (os.environ | image).items() if k != "PYTHONPATH"}
    env |= {"PATH": f"{venv}/bin:{os.environ['PATH']}", "HOST": "127.0.0.1", "PORT": "0"}
    env |= {"PARLOUR_DATA_DIR": "", "XDG_DATA_HOME": str(folder)}
    apart = {"cwd": folder, "text": True, "env": env}

    def parlour(*arguments, **more):
        return subprocess.check_output(["parlour", *arguments], **apart, **more)

    assert parlour("--version") == f"Parlour {__version__}\n"
    parlour("new_game", "My Game")
    subprocess.run(["pip", "install", "--quiet", "-e", "./my_game"], check=True, **apart)
    command = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.M)[1])
    with subprocess.Popen(command, stdout=subprocess.PIPE, **apart) as server:
        try:
            records = play(server.stdout.readline().split()[-1])
            subprocess.run(["parlour", "doctor"], check=True, **apart)
        finally:
            server.terminate()
    assert (folder / "parlour/secret_key").exists()
    for record in records:
        print(parlour("verify_game", "-", input=json.dumps(record)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
