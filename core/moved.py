"""Old import paths, which keep working. Parlour's own code uses only the new ones.

An entry is a module or a package, or after a colon, names that have left a module. They keep their
spelling unless the new path has a colon too.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pkgutil import resolve_name
from types import ModuleType

MOVED = {
    "accounts.admin_base": "core.staff.admin",
    "accounts.errors": "core.api.refusals",
    "accounts.fetching": "core.db.fetching",
    "accounts.http": "core.api.requests",
    "accounts.http:attempted_name": "accounts.authentication",
    "accounts.http:caller": "accounts.callers:user_of",
    "accounts.http:caller_if_any": "accounts.callers:user_if_any",
    "accounts.jwks": "core.outbound.jwks",
    "accounts.outside": "core.outbound.outside",
    "accounts.serializers:Choice OptionalText Serializer": "core.api.fields",
    "config.admin": "config.ops.admin",
    "config.api.codec": "core.api.codec",
    "config.api.errors": "config.server.errors",
    "config.api.openapi": "config.server.openapi",
    "config.api.pagination": "core.api.pagination",
    "config.api.problems": "core.api.problems",
    "config.api.throttling": "core.api.throttling",
    "config.apps": "config.ops.apps",
    "config.compat.gaas.ending:FIRST_RETRY": "core.outbound.outbox",
    "config.compat.gaas.lobby:Caller": "config.compat.gaas.lobby:LobbyCaller",
    "config.compat.gaas.views:game_page": "games.pages",
    "config.demo": "config.ops.demo",
    "config.live.listener": "config.server.listener",
    "config.live.presence": "config.server.presence",
    "config.live.presence:USERS_AT_ONCE": "core.db.batches:KEYS_AT_ONCE",
    "config.live.user_feed": "notifications.feed",
    "config.live.views": "notifications.views",
    "config.management": "config.ops.management",
    "config.management.commands.cleanup:BATCH": "config.ops.cleaning",
    "config.middleware": "config.server.middleware",
    "config.migrating": "config.ops.migrating",
    "config.moderators": "config.ops.moderators",
    "config.monitoring": "config.ops.monitoring",
    "config.monitoring.backlog": "core.jobs.registry",
    "config.personal": "config.ops.personal",
    "config.postgres": "core.db.postgres",
    "config.repeating": "core.jobs.repeating",
    "config.serving": "config.server",
    "config.sqlite": "core.db.sqlite",
    "config.templatetags": "config.ops.templatetags",
    "config.tidying": "core.jobs.tidying",
    "config.worker": "config.ops.worker",
    "config.worker:BATCH POSTPONEMENT": "core.jobs.registry",
    "config.worker:Queue": "core.jobs.registry:Job",
    "config.worker:queues": "core.jobs.registry:jobs",
    "games.bots.cucumbers": "games.catalog.cucumbers.bots",
    "games.bots.pig": "games.catalog.pig.bots",
    "games.bots.yahtzee": "games.catalog.yahtzee.bots",
    "games.bots.yahtzee_solver": "games.catalog.yahtzee.solver",
    "games.live.feeds": "games.feeds",
    "games.live.feeds:MOST_HINTS": "core.live.feeds:MOST_WAKE_UPS",
    "games.live.feeds:Feed message": "core.live.feeds",
    "games.live.hints": "core.live.wakeups",
    "games.live.hints:Hint": "core.live.wakeups:WakeUp",
    "games.live.hub": "core.live.hub",
    "games.rules.conformance:LONGEST_GAME Moment option_sets": "games.rules.sampling",
    "games.rules.cucumbers": "games.catalog.cucumbers.rules",
    "games.rules.pig": "games.catalog.pig.rules",
    "games.rules.yahtzee": "games.catalog.yahtzee.rules",
    "games.services.playing:play": "games.services.mover",
    "games.staff_boards": "games.rules.telling",
    "games.store:Step": "games.store:Write",
    "games.store:Table": "games.store:LoadedGame",
}


def new_path(module: str) -> str | None:
    """Where a module is now, if it or its package has moved."""
    package, _, name = module.rpartition(".")
    home = None if module in MOVED or not package else new_path(package)
    return f"{home}.{name}" if home else MOVED.get(module)


def new_names(module: str) -> dict[str, str]:
    """Where each name that has left a module is now."""
    return {
        name: new if ":" in new else f"{new}:{name}"
        for old, new in MOVED.items()
        if old.startswith(f"{module}:")
        for name in old.partition(":")[2].split()
    }


def _answer_to_old_names(module: ModuleType, old_path: str) -> None:
    def look_up(name: str) -> object:
        if name not in names:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return resolve_name(names[name])

    if names := new_names(old_path):
        vars(module)["__getattr__"] = look_up


class _Remaining(SourceFileLoader):
    """Loads a module that is still in its place, but has lost some names."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _answer_to_old_names(module, self.name)


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if new := new_path(name):
            return find_spec(new) and ModuleSpec(name, self)
        if not any(old.startswith((f"{name}:", f"{name}.")) for old in MOVED):
            return None
        found = PathFinder.find_spec(name, path)
        if found is None or found.origin is None:
            # All that it held has gone elsewhere.
            return ModuleSpec(name, self, is_package=True)
        found.loader = _Remaining(name, found.origin)
        return found

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        if new := new_path(old):
            sys.modules[old] = import_module(new)
        _answer_to_old_names(sys.modules[old], old)


sys.meta_path.insert(0, _OldPaths())
