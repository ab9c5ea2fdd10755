"""What `doctor` examines, as Django system checks. `serve` prints those tagged SETTINGS.

They have a registry of their own, because every command runs Django's, and these call out.
"""

import os
import shutil
import tempfile
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.core.checks import CheckMessage, Error, Info, Warning
from django.core.checks.registry import CheckRegistry
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Count
from django.utils import timezone
from redis import RedisError

from accounts import providers
from core.jobs.registry import lags
from core.outbound import http_client, mail
from core.outbound.models import Delivery
from games.rules import registry as games
from games.services import holds
from server.ops import messages
from server.ops.database import database_name, newer_database
from server.ops.monitoring.probes import worker_is_running

SETTINGS, DATABASE = "Settings", "Database"
NEED_THE_DATABASE = ("Worker", "Outbox")
TAGS = (SETTINGS, "Proxy", "Data folder", DATABASE, "Redis", "Mail", *NEED_THE_DATABASE)
MIN_FREE_BYTES = 200 * 2**20
MAX_LAG_SECONDS = 60

registry = CheckRegistry()


def run(tag: str) -> list[CheckMessage]:
    found = registry.run_checks(tags=[tag], include_deployment_checks=True)
    return sorted(found, key=lambda message: message.msg)


def at_start(missing_rules: list[tuple[str, int]]) -> list[CheckMessage]:
    """The warnings that `serve` prints.

    Leaves out the `deploy` check, since migrating has just read every game for its answer.
    """
    found = [*registry.run_checks(tags=[SETTINGS]), *_rules_are_gone(missing_rules)]
    return sorted(found, key=lambda message: message.msg)


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())


@registry.register(SETTINGS)
def links_lead_here(**kwargs: Any) -> list[CheckMessage]:
    if "smtp" in settings.EMAIL_BACKEND and not settings.PUBLIC_URL:
        hint = "If players use another address, set PUBLIC_URL to it."
        return [Warning(f"Links in mail lead to {mail.link('')}.", hint)]
    return []


@registry.register(SETTINGS)
def limits_are_on(**kwargs: Any) -> list[CheckMessage]:
    if not settings.THROTTLE:
        problem = "PARLOUR_THROTTLE is off, so passwords can be guessed without limit."
        return [Warning(problem, "Unset it, unless this is a load test.")]
    return []


@registry.register(SETTINGS)
def providers_are_set_up_whole(**kwargs: Any) -> list[CheckMessage]:
    found: list[CheckMessage] = []
    for needed, optional in [
        (("OIDC_ISSUER", "OIDC_CLIENT_ID"), ("OIDC_CLIENT_SECRET", "OIDC_NAME")),
        (("GOOGLE_CLIENT_ID", "GOOGLE_CLIENT_SECRET"), ()),
    ]:
        given = [name for name in (*needed, *optional) if getattr(settings, name)]
        if given and (missing := [name for name in needed if name not in given]):
            problem = f"{given[0]} is set, but nobody can sign in with that provider yet."
            found.append(Warning(problem, f"Set {' and '.join(missing)} too."))
    own = providers.configured().get(providers.OIDC)
    if settings.OIDC_MEMBERS == "all" and not (own and own.vouches):
        hint = "It needs OIDC_ISSUER to be a provider of your own, and not Google."
        found.append(Warning("OIDC_MEMBERS=all lets nobody in.", hint))
    return found


@registry.register(SETTINGS, deploy=True)
def own_provider_answers(**kwargs: Any) -> list[CheckMessage]:
    if own := providers.configured().get(providers.OIDC):
        try:
            providers.discover(own, http_client.deadline())
        except http_client.Unreachable as trouble:
            hint = "Check OIDC_ISSUER, and that this machine can reach it."
            return [Error(f"Nobody can sign in with {own.name}: {trouble}.", hint)]
    return []


@registry.register(SETTINGS)
def games_are_installed(**kwargs: Any) -> list[CheckMessage]:
    found = [
        Warning(f"The package {name} cannot be loaded: {error}", "Mend it or uninstall it.")
        for name, error in games.failures.items()
    ]
    found += [
        Warning(
            f"PARLOUR_CLOSED_KINDS names {kind}.", f"The kinds are: {', '.join(games.current())}."
        )
        for kind in settings.CLOSED_KINDS
        if not games.has(kind)
    ]
    return [*found]


@registry.register(SETTINGS, deploy=True)
def translations_can_be_used(**kwargs: Any) -> list[CheckMessage]:
    return [Warning(fault, "Players get English instead.") for fault in messages.faults()]


@registry.register(SETTINGS, deploy=True)
def stored_games_have_rules(**kwargs: Any) -> list[CheckMessage]:
    with suppress(DatabaseError):  # The check of the database says so.
        return [*_rules_are_gone(holds.missing_rules()), *_rules_have_changed()]
    return []


def _rules_have_changed() -> list[CheckMessage]:
    return [
        Warning(
            f"The rules of {kind} have changed, so its live games are held: {games:,}.",
            "Put the old rules back, or see to those games in the admin.",
        )
        for kind, games in holds.held_by_changes()
    ]


def _rules_are_gone(missing: list[tuple[str, int]]) -> list[CheckMessage]:
    return [
        Warning(
            f"The database holds games of {kind}, version {version}, but those rules are gone.",
            "Those games wait with their clocks stopped until you install them again.",
        )
        for kind, version in missing
    ]


@registry.register("Proxy")
def proxy_fits_public_url(**kwargs: Any) -> list[CheckMessage]:
    found: list[CheckMessage] = []
    on_loopback = settings.HOST in ("127.0.0.1", "::1", "localhost")
    believed = on_loopback if settings.NUM_PROXIES is None else settings.NUM_PROXIES > 0
    if settings.PUBLIC_URL.startswith("https:") and not believed:
        found.append(
            (Warning if settings.NUM_PROXIES is None else Error)(
                "PUBLIC_URL is https, which takes a proxy. Unless that proxy is believed, all "
                "players share its address, and so its rate limits.",
                "Set NUM_PROXIES to the number of proxies in front, usually 1.",
            )
        )
    if settings.NUM_PROXIES and settings.HOST in ("0.0.0.0", "::"):
        found.append(
            Warning(
                f"With HOST={settings.HOST}, whoever goes round the proxy can claim any address.",
                "Set HOST=127.0.0.1, or see that only the proxy can reach the port.",
            )
        )
    return found


@registry.register("Data folder")
def data_folder_is_usable(**kwargs: Any) -> list[CheckMessage]:
    folder, found = settings.DATA_DIR, list[CheckMessage]()
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        hint = "Give it to the user that runs Parlour, free some space, or set PARLOUR_DATA_DIR."
        return [Error(f"Cannot write in {folder}: {error.strerror}.", hint)]
    if (free := shutil.disk_usage(folder).free) < MIN_FREE_BYTES:
        found.append(Warning(f"{folder} has {free // 2**20} MiB free.", "Free some space."))
    if os.name == "posix" and folder.stat().st_mode & 0o007:
        problem = f"Other users can look into {folder}, which holds secrets."
        found.append(Warning(problem, f"Run: chmod 700 {folder}"))
    return found


@registry.register(DATABASE)
def database_is_ready(**kwargs: Any) -> list[CheckMessage]:
    name, migrate = database_name(), "Start `parlour serve`, which sets it up."
    # Connecting would create the file, perhaps for the wrong user.
    if connection.vendor == "sqlite" and not (os.path.exists(name) or connection.connection):
        return [Error(f"There is no database at {name} yet.", migrate)]
    try:
        if newer := newer_database():
            return [Error(*newer)]
        executor = MigrationExecutor(connection)
        if missing := executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return [Error(f"{len(missing)} migrations are not applied to {name}.", migrate)]
        # It changes no row, but a database that is read-only refuses it.
        Delivery.objects.filter(pk=0).update(attempts=0)
    except DatabaseError as error:
        hint = "Check DATABASE_URL or DB_PATH, and that the database is up and may be written."
        return [Error(f"Cannot use {name}: {one_line(error)}", hint)]
    return []


@registry.register("Redis")
def redis_answers(**kwargs: Any) -> list[CheckMessage]:
    if "redis" not in str(settings.CACHES["default"]["BACKEND"]):
        return [Info("Not used: each process counts rate limits for itself.")]
    try:
        cache.set("doctor", 1, timeout=1)
    except RedisError as error:
        return [Error(f"Cannot use Redis: {one_line(error)}", "Start it, or correct CACHE_URL.")]
    return []


@registry.register("Mail")
def mail_can_leave(**kwargs: Any) -> list[CheckMessage]:
    if "smtp" in settings.EMAIL_BACKEND:
        return [Info("EMAIL_URL is set. Try it with --mail-to ADDRESS.")]
    kind = Warning if settings.PUBLIC_URL else Info
    return [kind("No mail is sent, so nobody can reset a password alone.", "Set EMAIL_URL.")]


@registry.register("Worker")
def worker_keeps_up(**kwargs: Any) -> list[CheckMessage]:
    if not worker_is_running():
        hint = "Start `parlour serve`. If it is running, read its log."
        return [Error("No worker is running, so bots and clocks stand still.", hint)]
    hint = "Read the log, or run one more `parlour worker`."
    return [
        Warning(f"The job '{name}' is {lag:.0f} seconds behind.", hint)
        for name, lag in lags().items()
        if lag > MAX_LAG_SECONDS
    ]


@registry.register("Outbox")
def deliveries_succeed(**kwargs: Any) -> list[CheckMessage]:
    recent = Delivery.objects.filter(own=False, created_at__gt=timezone.now() - timedelta(days=7))
    failing = recent.exclude(last_error="").values_list("channel").annotate(Count("pk"))
    return [
        Warning(
            f"Deliveries by {channel} that are failing or were given up this week: {count}.",
            "Deliveries, in the admin, shows each cause.",
        )
        for channel, count in failing
    ]
