"""Plays a game in the browser against an installed `parlour` command, and verifies its record."""

import json
import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from config.tests.browser import launched, play_out, press


def play(url):
    with launched() as browser:
        page = browser.person(url)
        for path in ("/api/docs", "/admin/login/", "/static/admin/css/base.css", "/"):
            assert page.goto(path).ok, path
        press(page.get_by_role("region", name="Five Cucumbers", exact=True), "Play a bot")
        expect(page.locator(".jar").first).to_have_css("display", "flex")
        play_out(page)
        token = page.evaluate("JSON.parse(localStorage.getItem('parlour.session')).access")
        record = f"/api/v1{page.url.removeprefix(url)}/record"
        return page.request.get(record, headers={"Authorization": f"Bearer {token}"}).json()


def main(parlour, folder):
    # From another folder and with no PYTHONPATH, so that nothing comes from the checkout.
    hidden = ("PYTHONPATH", "PARLOUR_DATA_DIR")
    env = {k: v for k, v in os.environ.items() if k not in hidden}
    apart = {"cwd": folder, "text": True, "env": env | {"PORT": "0", "XDG_DATA_HOME": folder}}
    with subprocess.Popen([parlour, "serve"], stdout=subprocess.PIPE, **apart) as server:
        try:
            record = play(server.stdout.readline().split()[-1])
        finally:
            server.terminate()
    assert Path(folder, "parlour", "parlour.sqlite3").exists()
    subprocess.run([parlour, "verify_game", "-"], input=json.dumps(record), check=True, **apart)


if __name__ == "__main__":
    main(*sys.argv[1:])
