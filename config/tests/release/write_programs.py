"""Wrote what `kept` says about the release's API, commands, settings and Python names.

From a checkout of commit ef34506:

    PYTHONPATH=. python <this folder>/write_programs.py
"""

import ast
import json
import lzma
import os
import re
import tempfile
from importlib import import_module
from pathlib import Path

import django
from comparing import arguments_of
from django.core.management import get_commands
from django.test import Client

KEPT, APPS = (
    Path(__file__).parent / "kept",
    ("accounts", "config", "games", "invites", "leaderboard"),
)


def public(name):
    return not name.startswith("_") and name != "logger"


def names_in(tree):
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for part in ast.walk(node.args):
                part.annotation = None
            node.args.defaults = [ast.Name("_") for _ in node.args.defaults]
            node.args.kw_defaults = [d and ast.Name("_") for d in node.args.kw_defaults]
            yield f"{node.name}({ast.unparse(node.args).replace(' ', '')})"
        elif isinstance(node, ast.ClassDef):
            methods = [
                n.name for n in node.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)
            ]
            yield node.name
            yield from (f"{node.name}.{name}" for name in dict.fromkeys(methods) if public(name))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            stored = [
                n for t in getattr(node, "targets", None) or [node.target] for n in ast.walk(t)
            ]
            names = [n.id for n in stored if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
            yield from ast.literal_eval(node.value) if names == ["__all__"] else names


data = tempfile.TemporaryDirectory()
os.environ.update(PARLOUR_DATA_DIR=data.name, PARLOUR_ENV_FILE="")
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

lines = []
for file in sorted(file for app in APPS for file in Path(app).rglob("*.py")):
    if not {"tests", "migrations", "__main__.py"} & set(file.parts):
        module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
        names = dict.fromkeys(filter(public, names_in(ast.parse(file.read_text()))))
        lines.append(" ".join([module, *names]) + "\n")
(KEPT / "names.txt").write_text("".join(lines))

commands = {n: arguments_of(n) for n, app in sorted(get_commands().items()) if app.startswith(APPS)}
(KEPT / "commands.json").write_text(json.dumps(commands, indent=1) + "\n")
variables = re.findall(r"(?m)^# ([A-Z_]+)=", Path(".env.example").read_text())
(KEPT / "variables.txt").write_text(" ".join(variables) + "\n")
settings = filter(str.isupper, dir(import_module("config.settings")))
(KEPT / "settings.txt").write_text(" ".join(settings) + "\n")
example = re.search(r"(?s)```python\n(.*?)```", Path("docs/new-game.md").read_text())[1]
(KEPT / "ladder.txt").write_text(example)
schema = Client().get("/api/schema?format=json", HTTP_HOST="localhost").content
(KEPT / "openapi.json.xz").write_bytes(lzma.compress(schema))
