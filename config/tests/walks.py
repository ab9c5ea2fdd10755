"""Runs the shell walks that the README and the manual show."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def program_in(page, number=0):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[number]


def start_the_guides_bot(site, url, token):
    command = [sys.executable, "-c", program_in("docs/write-a-bot.md", 1), url]
    return site.start(command, PARLOUR_TOKEN=token, no_proxy="*")


def run_walk(page, url, **variables):
    """The output lines of the page's shell blocks that call curl."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    script = "\n".join(block for block in blocks if "curl " in block)
    for tool in ("bash", "curl", "jq"):
        if not shutil.which(tool):
            pytest.skip(f"the walk in {page} needs {tool}")
    if subprocess.run(["curl", "--json", "{}", "--version"], capture_output=True).returncode:
        pytest.skip(f"the walk in {page} needs curl 7.82")
    opening = "".join(f"{name}='{value}'\n" for name, value in variables.items())
    script = f"export no_proxy='*'\n{opening}{script.replace('http://127.0.0.1:8000', url)}"
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()
