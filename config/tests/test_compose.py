"""What each service of compose.yaml makes of a `.env`. It takes Compose, but no Docker engine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLUGINS = ["/usr/libexec/docker/cli-plugins", "/usr/lib/docker/cli-plugins"]
COMPOSE = shutil.which("docker-compose", path=os.pathsep.join([*PLUGINS, os.environ["PATH"]]))
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not COMPOSE, reason="Compose is not installed")]

SHOW_ENVIRONMENT = """
import json, os
from config.environment import load_env_file
load_env_file()
load_env_file()  # As a worker does, in the environment that its server left it.
print(json.dumps(dict(os.environ)))
"""


def run(command, folder, **env):
    env = {"PATH": f"{folder}{os.pathsep}{os.defpath}", "PYTHONPATH": str(ROOT)} | env
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)


def compose(folder, *lines):
    shutil.copy(ROOT / "compose.yaml", folder)
    (folder / ".env").write_text("".join(f"{line}\n" for line in lines))
    (folder / ".env").chmod(0o600)
    return run([COMPOSE, "config", "--format", "json"], folder)


def services(folder, *lines):
    done = compose(folder, *lines)
    assert done.returncode == 0, done.stderr
    # Compose doubles each `$` that it prints, so that its output can be read as a Compose file.
    return json.loads(done.stdout.replace("$$", "$"))["services"]


def read_by_parlour(folder, **env):
    return json.loads(run([sys.executable, "-c", SHOW_ENVIRONMENT], folder, **env).stdout)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("pa$word$$x${HOME}#1 ", "pa$word$$x${HOME}#1"),
        ("$ecret # mine", "$ecret"),
        ("'a$b # c\\d' # it's mine", "a$b # c\\d"),
        ('"a$b # c\\\\d\\n" # "mine"\r', "a$b # c\\d\\n"),
        ("\"'a$b'\"", "'a$b'"),
        ("it's`id`$(id)", "it's`id`$(id)"),
    ],
)
def test_a_secret_means_the_same_under_compose_as_without_it(tmp_path, written, meant):
    found = services(tmp_path, f"POSTGRES_PASSWORD={written}", f"JWT_SECRET={written}")
    without = read_by_parlour(tmp_path, PARLOUR_ENV_FILE=str(tmp_path / ".env"))
    under = read_by_parlour(tmp_path, PARLOUR_ENV_FILE="", **found["parlour"]["environment"])
    assert (without["JWT_SECRET"], under["JWT_SECRET"]) == (meant, meant)
    of_the_database = found["database"]["environment"]["POSTGRES_PASSWORD"]
    assert (under["PGPASSWORD"], of_the_database.strip()) == (of_the_database, written.strip())


@pytest.mark.parametrize(
    ("line", "proxies"),
    [("", "1"), ("NUM_PROXIES=", "1"), ("NUM_PROXIES=0", "0"), ('NUM_PROXIES="2" # a CDN', "2")],
)
def test_one_proxy_is_believed_unless_the_file_says_otherwise(tmp_path, line, proxies):
    parlour = services(tmp_path, "POSTGRES_PASSWORD=x", line)["parlour"]
    assert parlour["environment"]["NUM_PROXIES"] == proxies


def test_the_port_is_published_on_loopback_whatever_the_host(tmp_path):
    parlour = services(tmp_path, "POSTGRES_PASSWORD=x", "HOST=127.0.0.1", "PORT=9000")["parlour"]
    [port], env = parlour["ports"], parlour["environment"]
    assert (port["host_ip"], port["published"], port["target"]) == ("127.0.0.1", "9000", 9000)
    assert (env["HOST"], env["PORT"]) == ("0.0.0.0", "9000")


def test_the_database_needs_a_password(tmp_path):
    refused = compose(tmp_path, "PORT=9000")
    assert (refused.returncode, "Set POSTGRES_PASSWORD in .env" in refused.stderr) == (1, True)
