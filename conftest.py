from contextlib import ExitStack, closing
from functools import cache

import pytest
from django.conf import settings as django_settings
from django.core import cache as caching
from hypothesis import settings as hypothesis

from accounts.tests.factories import UserFactory
from accounts.tests.openid import Provider
from config.tests.api import Api
from config.tests.browser import launched
from config.tests.servers import Site
from games.bots import roster
from games.rules import registry, wire
from games.services import advice, starting
from notifications.tests.stand_ins import MailServer, PushService

hypothesis.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.load_profile("seeded")


@pytest.fixture
def anyone(db):
    return Api()


@pytest.fixture
def ana(db):
    return Api.new_user("ana")


@pytest.fixture
def ben(db):
    return Api.new_user("ben")


@pytest.fixture
def cleo(db):
    return Api.new_user("cleo")


@pytest.fixture
def staff(client, db):
    client.force_login(
        UserFactory(username="root", is_staff=True, is_superuser=True),
        "django.contrib.auth.backends.AllowAllUsersModelBackend",
    )
    return client


@pytest.fixture
def limits(settings):
    """Turns on the rate limits, caps and lockouts, which other tests run without."""
    caching.cache.clear()
    settings.THROTTLE = settings.AXES_ENABLED = True
    return settings


@pytest.fixture
def known_secret(monkeypatch):
    """The next game or invite gets the secret of the published vectors."""
    secrets, real = [bytes(range(32)).hex()], starting.new_secret
    monkeypatch.setattr(starting, "new_secret", lambda: secrets.pop() if secrets else real())
    return secrets[0]


@pytest.fixture
def shut_the_box():
    """Installs the example whose steps can be undone."""
    game = registry.register_module("parlour_shut_the_box")
    yield game
    registry.unregister(game)


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """Gives an installation with a migrated database, which is made when first asked for."""
    with ExitStack() as stack:

        @cache
        def migrated():
            made = stack.enter_context(closing(Site(tmp_path_factory.mktemp("template"))))
            assert made.run("migrate").returncode == 0
            return made

        yield migrated


@pytest.fixture
def site(tmp_path, template):
    installation = Site(tmp_path, template=template)
    yield installation
    installation.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory, template):
    """One running server for a module's tests."""
    installation = Site(tmp_path_factory.mktemp("server"), template=template)
    (installation.folder / "data").mkdir()
    (installation.folder / "data/tables").symlink_to(django_settings.SHARED_TABLES)
    yield installation.serve()
    installation.close()


@pytest.fixture
def provider(settings, monkeypatch):
    """Stands in for both Google and the club's own provider."""
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    stand_in = Provider()
    for name, value in stand_in.settings.items():
        setattr(settings, name, value)
    yield stand_in
    stand_in.stop()


@pytest.fixture
def mail_server(settings):
    stand_in = MailServer()
    settings.EMAIL_BACKEND = "core.outbound.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", stand_in.port
    yield stand_in
    stand_in.stop()


@pytest.fixture
def push_service(settings):
    settings.OUTBOUND_HOSTS = ["127.0.0.1"]
    stand_in = PushService()
    yield stand_in
    stand_in.stop()


@pytest.fixture
def solved():
    """Gives the table for a kind and its options, building it the first time."""

    def table(kind, **options):
        recipe = roster.recipe_for(kind, wire.parse_options(registry.get(kind), options))
        advice.tables().build(recipe)
        return advice.tables().get(recipe)

    return table


@pytest.fixture
def browser():
    with launched() as running:
        yield running


SLOW_FIXTURES = {"browser", "old", "server", "site", "solved", "transactional_db"}
SLOW_FIXTURES |= {"lobby", "mail_server", "provider", "push_service"}


def pytest_collection_modifyitems(items):
    """`make test-quick` skips what starts a browser or a server, commits, or solves a game."""
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
