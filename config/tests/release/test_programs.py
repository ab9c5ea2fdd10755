"""Clients, scripts, settings and games that were written for the first release still work."""

import os
import re
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from config.tests.api import Api
from config.tests.release import files
from config.tests.release.comparing import OpenApi, arguments_of, refused_calls
from core.moved import MOVED

# Modules, names and methods that went with their mechanism, each by its dotted path of old.
GONE = {
    # The queue of reset mail, whose work the outbox does.
    "accounts.models.ResetMail",
    *(f"accounts.passwords.{name}" for name in ("mails_due", "postpone_mail")),
    # Batches of whole requests, whose work the mover does. `play` has lost only its `draft`.
    "config.serving.batching",
    "config.serving.body.COUNTED",
    "games.drafts",
    "games.services.playing.play",
    # Patterns that the server matched URLs against. Views now say these things themselves.
    "accounts.authentication.GAME_ROUTES",
    *(
        f"config.serving.application.{name}"
        for name in ("A_MOVE", "CALLS_OUT", "HASHES_A_PASSWORD", "ME", "THINKS")
    ),
}

ROOT = Path(__file__).parents[3]
COMMANDS = files.document("commands.json")


def test_the_api_keeps_all_that_it_documented(server):
    today = Api(server.url, checked=False).fetch(f"{server.url}/api/schema", format="json")
    assert list(OpenApi(files.document("openapi.json.xz"), today).losses()) == []


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_the_same_arguments(command):
    old, new = COMMANDS[command], arguments_of(command)
    assert set(old) - set(new) == set()
    for key, argument in new.items():
        assert not argument["required"] or old.get(key, {}).get("required"), key
    for key, argument in old.items():
        wider = {None: ("?", "+", "*"), "?": ("*",), "+": ("*",)}.get(argument["nargs"], ())
        assert new[key]["nargs"] in (argument["nargs"], *wider), key


def test_every_environment_variable_is_still_listed():
    listed = re.findall(r"(?m)^# ?([A-Z_]+)=", (ROOT / ".env.example").read_text())
    assert set(files.text("variables.txt").split()) - set(listed) == set()


def test_every_setting_still_exists():
    today = dir(import_module("config.settings"))
    assert set(files.text("settings.txt").split()) - set(today) == set()


def test_the_example_game_still_conforms(site, tmp_path):
    (tmp_path / "ladder.py").write_text(files.text("ladder.txt"))
    checked = site.run("check_game", "ladder", PYTHONPATH=str(tmp_path), PARLOUR_GAMES="ladder")
    assert (checked.returncode, checked.stderr) == (0, "")
    assert "ladder, version 1: conforms" in checked.stdout


def is_gone(path):
    return any(f"{path}.".startswith(f"{gone}.") for gone in GONE)


def lost_names(module, entries):
    """An entry is `NAME`, `Class.method` or `function(parameters)`."""
    try:
        imported = import_module(module)
    except ImportError as error:
        yield f"{module}: {error}"
        return
    for entry in entries:
        name, is_function, parameters = entry.removesuffix(")").partition("(")
        if is_gone(path := f"{module}.{name}"):
            continue
        try:
            found = reduce(getattr, name.split("."), imported)
        except AttributeError:
            yield f"{path} is gone"
            continue
        if is_function:
            yield from (f"{path} {refusal}" for refusal in refused_calls(parameters, found))


def test_every_public_name_is_at_its_old_path():
    lines = [line.split() for line in files.text("names.txt").splitlines()]
    kept = [(module, entries) for module, *entries in lines if not is_gone(module)]
    assert [loss for module, entries in kept for loss in lost_names(module, entries)] == []


@pytest.mark.parametrize(
    "module", ["games.rules.pig", "games.rules.yahtzee", "games.rules.cucumbers", "games.bots.pig"]
)
def test_rules_and_bots_import_without_django_settings(module):
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-c", f"import {module}"]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_moved_module_gives_the_same_objects_by_either_path():
    for old, new in MOVED.items():
        module, _, names = old.partition(":")
        for name in names.split():
            now = new if ":" in new else f"{new}:{name}"
            assert getattr(import_module(module), name) is resolve_name(now)
        assert names or import_module(module) is import_module(new)
    with pytest.raises(ImportError):
        import_module("config.serving.never_was")
