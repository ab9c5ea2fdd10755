"""What the benchmarks and the soak share. Every server is their own, and on loopback."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx

from config.tests.postgres import Cluster
from config.tests.servers import Site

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
def installation(database_url: str = "", **env: str) -> Iterator[Any]:
    """On SQLite unless given a database."""
    with ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), database_url)
        site.env |= {"PARLOUR_ENV_FILE": "", "PARLOUR_THROTTLE": "on", **LIMITS, **env}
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
