"""One client for the API, whether Django runs in this process or in a real server."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import httpx
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, connections

from accounts import tokens
from accounts.tests.factories import PASSWORD, UserFactory
from config.tests.contract import check_against_schema

_handler = cache(WSGIHandler)


def _django(environ, start_response):
    # As in Django's own test client: a request must not close the test's transaction.
    request_started.disconnect(close_old_connections)
    request_finished.disconnect(close_old_connections)
    # httpx decodes the path, where WSGI wants its bytes.
    environ["PATH_INFO"] = environ["PATH_INFO"].encode().decode("latin-1")
    return _handler()(environ, start_response)


class Api(httpx.Client):
    def __init__(self, url=None, *, token=None, address="127.0.0.1", checked=True):
        super().__init__(
            base_url=f"{url or 'http://localhost'}/api/v1",
            transport=httpx.HTTPTransport(verify=False)
            if url
            else httpx.WSGITransport(_django, remote_addr=address),
            headers={"Authorization": f"Bearer {token}"} if token else {},
            event_hooks={"response": [check_against_schema] if checked else []},
            timeout=30,
            trust_env=False,
        )
        self.root, self.token = url or "http://localhost", token

    @classmethod
    def of(cls, user):
        client = cls(token=str(tokens.issue(tokens.AccessToken, user)))
        client.user, client.name = user, user.username
        return client

    @classmethod
    def new_user(cls, username=None, **fields):
        return cls.of(UserFactory(**fields, **({"username": username} if username else {})))

    @classmethod
    def register(cls, url, username, **options):
        body = cls(url).send_json("/auth/register", 201, username=username, password=PASSWORD)
        client = cls(url, token=body["access"], **options)
        client.name = username
        return client

    def at(self, url):
        """The same user, on another server."""
        client = Api(url, token=self.token)
        client.name = self.name
        return client

    def program(self, *scopes, **terms):
        """The same user, with a new personal token."""
        made = self.send_json("/me/tokens", 201, name="A program", scopes=scopes, **terms)
        client = Api(None if self.root == "http://localhost" else self.root, token=made["token"])
        client.name, client.token_id = self.name, made["id"]
        return client

    def fetch(self, path, **params):
        return expect(200, self.get(path, params=params or None))

    def send_json(self, path, status=200, /, **body):
        return expect(status, self.post(path, json=body))

    def everything(self, path, **params):
        page = self.fetch(path, **params)
        return page["results"] + (self.everything(page["next"]) if page["next"] else [])

    def game(self, game_id):
        return self.fetch(f"/games/{game_id}")

    def move(self, game_id, action, **body):
        action = {"type": action} if isinstance(action, str) else action
        return self.post(f"/games/{game_id}/moves", json={"action": action, **body})

    def resign(self, game_id):
        return self.send_json(f"/games/{game_id}/resign")


def expect(status, response):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def refusal(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["detail"]
    return response.status_code, response.json()["code"]


def faulty_fields(response):
    assert refusal(response) == (400, "invalid")
    return set(response.json()["errors"])


def start_game(kind, host, *guests, **terms):
    invite = host.send_json("/invites", 201, kind=kind, to=[g.name for g in guests], **terms)
    for guest in guests:
        invite = guest.send_json(f"/invites/{invite['id']}/accept")
    return invite["game"]


def on_turn(game_id, *players):
    """The players, with those who are awaited first."""
    return sorted(players, key=lambda player: not player.game(game_id)["you"]["legal_actions"])


def play_to_the_end(game_id, *players, seed=0):
    """Random legal moves. Gives the finished game as the last mover saw it."""
    choose = random.Random(seed).choice
    while True:
        for player in players:
            game = player.game(game_id)
            while actions := game["you"]["legal_actions"]:
                moved = player.move(game_id, choose(actions), move=game["you"]["moves"])
                game = expect(200, moved)["game"]
            if game["status"] == "finished":
                return game


def at_once(*calls):
    """Runs each call on a thread of its own, all released together."""
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
