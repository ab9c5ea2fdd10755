"""A real OpenID provider on loopback, with switches to make it misbehave."""

import json
import threading
import warnings
from urllib.parse import parse_qs, urlsplit

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from werkzeug import Request, Response
from werkzeug.serving import make_server

with warnings.catch_warnings(record=True):
    import oidc_provider_mock


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def jwk_of(key, key_id):
    return jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": key_id}


class Provider:
    def __init__(self):
        self.rotate_key()
        self.forge = None
        """Given the real ID token's claims, the token to send instead."""
        self.extra_keys, self.stalled, self.paths = [], False, []
        self._released = threading.Event()
        self._server = make_server("127.0.0.1", 0, self._handle, threaded=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.port}"
        self.settings = {
            "GOOGLE_CLIENT_ID": "parlour",
            "GOOGLE_CLIENT_SECRET": "hush",
            "GOOGLE_REDIRECT_URI": "http://localhost/back",
            "GOOGLE_DISCOVERY_URL": f"{self.url}/.well-known/openid-configuration",
        }

    def rotate_key(self):
        self._app = oidc_provider_mock.app()

    def code_for(self, subject, email="ana@example.org", **claims):
        query = {
            "client_id": "parlour",
            "redirect_uri": self.settings["GOOGLE_REDIRECT_URI"],
            "response_type": "code",
            "scope": "openid email profile",
        }
        with httpx.Client(base_url=self.url, trust_env=False, verify=False) as browser:
            browser.put(
                f"/users/{subject}", json={"email": email, "email_verified": True, **claims}
            )
            back = browser.post("/oauth2/authorize", params=query, data={"sub": subject})
        return parse_qs(urlsplit(back.headers["location"]).query)["code"][0]

    def stop(self):
        self._released.set()
        self._server.shutdown()
        self._server.server_close()

    def _drip(self):
        while not self._released.wait(0.05):
            yield b" "

    def _handle(self, environ, start_response):
        path = Request(environ).path
        self.paths.append(path)
        response = Response(self._drip()) if self.stalled else Response.from_app(self._app, environ)
        if path == "/jwks" and self.extra_keys:
            response.data = json.dumps({"keys": response.json["keys"] + self.extra_keys})
        if path == "/oauth2/token" and self.forge:
            claims = jwt.decode(response.json["id_token"], options={"verify_signature": False})
            response.data = json.dumps({"id_token": self.forge(claims)})
        return response(environ, start_response)
