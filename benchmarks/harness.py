"""What the benchmarks and the soak share. Every server is their own, and on loopback."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx

from config.tests.postgres import Cluster
from config.tests.servers import Site

ROOT = Path(__file__).parents[1]
PASSWORD = "a long benchmark phrase"
# Rate limiting stays on, but is set too high to refuse.
LIMITS = {
    f"PARLOUR_RATE_{name}": "10000000/minute"
    for name in ("USER", "ANONYMOUS", "SIGN_UP", "SIGN_IN")
}


@contextmanager
def own_postgres() -> Iterator[Any]:
    cluster = Cluster.create()
    try:
        yield cluster
    finally:
        cluster.destroy()


@contextmanager
def installation(database_url: str = "", revision: str = "", **env: str) -> Iterator[Any]:
    """On SQLite unless given a database, and of this checkout unless given a git revision."""
    with ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), database_url)
        site.env |= {"PARLOUR_ENV_FILE": "", "PARLOUR_THROTTLE": "on", **LIMITS, **env}
        # Where Python may keep no bytecode, each start would compile everything again.
        site.env["PYTHONDONTWRITEBYTECODE"] = ""
        if revision:
            (source := site.folder / "source").mkdir()
            archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
            subprocess.run(["tar", "-xC", source], input=archive, check=True)
            site.manage = [sys.executable, str(source / "manage.py")]
        stack.callback(site.close)
        yield site


def client(url: str, token: str = "") -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(
        base_url=f"{url}/api/v1", headers=headers, timeout=30, trust_env=False, verify=False
    )


def register(url: str, name: str) -> str:
    """A token that outlasts any run."""
    answer = client(url).post(
        f"{url}/api/auth/register", json={"username": name, "password": PASSWORD}
    )
    return str(answer.raise_for_status().json()["token"])
