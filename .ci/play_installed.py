"""Plays and verifies a game against the `parlour` command that is installed beside this Python."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

PARLOUR = str(Path(sys.executable).with_name("parlour"))
opener = build_opener(ProxyHandler({}))


def play(url: str) -> Any:
    headers = {"Content-Type": "application/json"}

    def call(path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        return json.load(opener.open(Request(f"{url}/api/v1{path}", data, headers), timeout=30))

    for page in ("/", "/api/docs", "/admin/login/", "/static/admin/css/base.css"):
        opener.open(url + page, timeout=30).close()
    headers["Authorization"] = f"Bearer {call('/auth/guest', {})['access']}"
    game = call("/games", {"kind": "yahtzee"})
    while actions := game["you"]["legal_actions"]:
        game = call(f"/games/{game['id']}/moves", {"action": actions[0]})["game"]
    return call(f"/games/{game['id']}/record")


def main() -> None:
    env = os.environ | {"PORT": "0"}
    with subprocess.Popen([PARLOUR, "serve"], env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            record = play(server.stdout.readline().split()[-1])
        finally:
            server.terminate()
    assert Path(os.environ["XDG_DATA_HOME"], "parlour", "parlour.sqlite3").exists()
    subprocess.run([PARLOUR, "verify_game", "-"], input=json.dumps(record), text=True, check=True)


if __name__ == "__main__":
    main()
