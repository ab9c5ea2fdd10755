"""A stand-in for the GaaS lobby on loopback, with the real one's quirks."""

import html
import json
import re
import threading
import time

import httpx
import jwt
from werkzeug import Request, Response
from werkzeug.serving import make_server

from accounts.tests.openid import jwk_of, new_key

KEY = new_key()
AUDIENCE = "https://api.lobby.test"


def answer(body, status=200):
    return Response(json.dumps(body), status, content_type="application/json")


def error(status, code):
    return answer({"timestamp": time.time(), "errorCode": code, "message": "Refused."}, status)


class Lobby:
    def __init__(self):
        self.rooms, self.playing, self.listings = {}, set(), []
        self.requests, self.ended, self.down, self.stalled = [], [], False, False
        self._released = threading.Event()
        self._server = make_server("127.0.0.1", 0, Request.application(self._handle), threaded=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.port}"
        # To a browser, localhost is another site than 127.0.0.1.
        self.origin = f"http://localhost:{self._server.port}"
        self.settings = {
            "GAAS_API_URL": self.url,
            "GAAS_ISSUER": f"{self.url}/",
            "GAAS_AUDIENCE": AUDIENCE,
            "GAAS_ORIGIN": self.origin,
        }

    def token(self, player, key=KEY, algorithm="RS256", key_id="one", **changes):
        claims = {"sub": f"auth0|{player[::-1]}", "iss": f"{self.url}/", "aud": [AUDIENCE, "other"]}
        claims |= {"exp": int(time.time()) + 86400, **changes}
        return jwt.encode(claims, key, algorithm, {"kid": key_id})

    def start(self, client, room, players, token=None):
        """`players` is nicknames by id. The first is the host."""
        self.rooms[room] = set(players)
        self.playing.add(room)
        body = {"roomId": room, "players": [{"id": i, "nickname": n} for i, n in players.items()]}
        headers = {"Authorization": f"Bearer {token or self.token(next(iter(players)))}"}
        return client.post(f"{client.root}/gaas/games", json=body, headers=headers)

    def page(self, game_url, player, origin=None):
        return str(
            httpx.URL(
                f"{origin or self.origin}/page",
                params={"src": f"{game_url}?token={self.token(player)}"},
            )
        )

    def stop(self):
        self._released.set()
        self._server.shutdown()
        self._server.server_close()

    def _handle(self, request):
        self.requests.append(request.path)
        if self.stalled:
            self._released.wait()
        if self.down:
            return Response("Bad gateway", 502)
        if request.path == "/.well-known/jwks.json":
            return answer({"keys": [jwk_of(KEY, "one")]})
        if request.path == "/page":
            source = html.escape(request.args["src"])
            frame = f'<iframe src="{source}" width="100%" height="720" frameborder="0">'
            return Response(
                f"<!doctype html><body style='margin: 0'>{frame}", content_type="text/html"
            )
        try:
            token = request.headers.get("Authorization", "").removeprefix("Bearer ")
            claims = jwt.decode(token, KEY.public_key(), ["RS256"], audience=AUDIENCE)
        except jwt.PyJWTError:
            return Response(status=401)
        player = claims["sub"].removeprefix("auth0|")[::-1]
        if request.path == "/users/me":
            return (
                error(404, "U001")
                if player == "unknown"
                else answer({"id": player, "nickname": "?"})
            )
        if room := re.fullmatch("/rooms/(.+):endGame", request.path):
            return self._end(request, room[1], player)
        return self._register(request)

    def _end(self, request, room, player):
        if request.method != "POST" or request.headers.get("Content-Length") != "0":
            return error(400, "body")
        if room not in self.rooms:
            return error(404, "R001")
        if player not in self.rooms[room]:
            return error(400, "P005")
        if room not in self.playing:
            return error(400, "G006")
        self.playing.remove(room)
        self.ended.append(room)
        return Response(status=204)

    def _register(self, request):
        if request.method == "GET":
            shown = enumerate(self.listings)
            return answer(
                [{"id": str(n), "name": g["displayName"], "img": g["imageUrl"]} for n, g in shown]
            )
        if request.method == "PUT":
            self.listings[int(request.path.removeprefix("/games/"))] = request.json
        elif any(game["uniqueName"] == request.json["uniqueName"] for game in self.listings):
            return error(400, "G002")
        else:
            self.listings.append(request.json)
        return answer(request.json)
