"""The `parlour` command, beside a user's own modules."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import parlour_cli

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def run_installed(folder):
    module, function = PROJECT["project"]["scripts"]["parlour"].split(":")
    script = f"from {module} import {function}; {function}()"
    env = os.environ | {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"}
    command = [sys.executable, "-P", "-c", script, "--version"]
    return subprocess.run(command, env=env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("file", "named"),
    [("games.py", "games.py"), ("config.py", "config.py"), ("core/__init__.py", "core")],
)
def test_a_module_that_hides_one_of_ours_is_named_in_one_line(tmp_path, file, named):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("print('It ran.')")
    done = run_installed(tmp_path)
    [line] = done.stderr.splitlines()
    assert line.startswith(f"Error: {tmp_path / named} hides")
    assert (done.returncode, done.stdout) == (1, "")


def test_a_plain_folder_hides_nothing(tmp_path):
    (tmp_path / "games").mkdir()
    assert run_installed(tmp_path).stdout.startswith("Parlour ")


def test_every_package_of_the_wheel_is_checked():
    shipped = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    assert set(shipped) - set(parlour_cli.PACKAGES) == {"parlour_cli.py"}
