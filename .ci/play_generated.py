"""Generates two clients from a server's /api/v1/schema, type-checks them, and plays through each.

The server has the example game installed. Nothing that is generated outlives the run.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from config.tests.servers import Site

ROOT = Path(__file__).resolve().parents[1]
TOOLS = [ROOT / folder for folder in (".venv/generator/bin", ".venv/bin", "node_modules/.bin")]

STEPS = """
openapi-python-client generate --url {url}/api/v1/schema --meta none --output-path parlour_client --fail-on-warning
mypy --strict --python-executable {python} play.py
{python} play.py {url}
openapi-typescript {url}/api/v1/schema --output parlour.d.ts
tsc --strict --target es2023 --module nodenext play.ts
node play.js {url}
"""  # noqa: E501


def run(command, folder):
    path = os.pathsep.join([*map(str, TOOLS), os.environ["PATH"]])
    done = subprocess.run(
        shlex.split(command),
        cwd=folder,
        env=os.environ | {"PATH": path, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    print(f"$ {command}\n{done.stdout}", end="", flush=True)
    # openapi-typescript has no flag that fails on a warning. It marks them with these signs.
    if done.returncode or any(sign in done.stdout for sign in ("⚠", "✘")):
        sys.exit(f"This failed or warned: {command}")


def main(folder):
    clients = shutil.copytree(ROOT / ".ci/clients", folder / "clients")
    (clients / "node_modules").symlink_to(ROOT / "node_modules")
    (clients / "package.json").write_text('{"type": "module"}')
    site = Site(folder, postgres="")
    try:
        example = {"PYTHONPATH": str(ROOT / "examples/spades"), "PARLOUR_GAMES": "parlour_spades"}
        url = site.serve(PARLOUR_THROTTLE="off", **example).url
        python = shlex.quote(str(TOOLS[0] / "python"))
        for command in STEPS.format(url=url, python=python).strip().splitlines():
            run(command, clients)
    finally:
        site.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
