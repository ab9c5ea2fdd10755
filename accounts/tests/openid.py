"""A real OpenID provider on loopback, with switches to make it misbehave.

It is oidc-provider-mock, which ignores PKCE and signs only with RS256. So the check of the verifier
is added here, and a test that needs another signature puts one on with `forge`.
"""

import json
import re
import threading
import warnings
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import httpx
import jwt
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from cryptography.hazmat.primitives.asymmetric import rsa
from werkzeug import Request, Response
from werkzeug.serving import make_server

from accounts.serializers.providers import PROOF

with warnings.catch_warnings(record=True):
    import oidc_provider_mock


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def jwk_of(key, key_id):
    name = "RS256" if isinstance(key, rsa.RSAPrivateKey) else "ES256"
    algorithm = jwt.get_algorithm_by_name(name)
    return algorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": key_id}


class Provider:
    def __init__(self):
        self.rotate_key()
        self.forge = None
        """Given the real ID token's claims, the token to send instead."""
        self.extra_keys, self.stalled, self.paths = [], False, []
        self.replaced = {}
        """By path, the fields to change in the answer."""
        self.token_requests, self._challenges = [], {}
        self._released = threading.Event()
        self._server = make_server("127.0.0.1", 0, self._handle, threaded=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.port}"
        self.settings = {
            "GOOGLE_CLIENT_ID": "parlour",
            "GOOGLE_CLIENT_SECRET": "hush",
            "GOOGLE_REDIRECT_URI": "http://localhost/back",
            "GOOGLE_DISCOVERY_URL": f"{self.url}/.well-known/openid-configuration",
            "OIDC_ISSUER": self.url,
            "OIDC_CLIENT_ID": "parlour",
            "OIDC_CLIENT_SECRET": "hush",
            "OIDC_NAME": "Hill School",
        }

    def rotate_key(self):
        self._app = oidc_provider_mock.app()

    def code_for(self, subject, email="ana@example.org", **claims):
        """A code as Google's popup gives it, with no PKCE and no nonce."""
        return self._authorize(subject, {"email": email, **claims})

    def proof_for(self, subject, email="ana@example.org", **claims):
        """The body of `POST /auth/oidc`."""
        code = self._authorize(
            subject,
            {"email": email, **claims},
            redirect_uri=PROOF["redirect_uri"],
            nonce=PROOF["nonce"],
            code_challenge=create_s256_code_challenge(PROOF["code_verifier"]),
            code_challenge_method="S256",
        )
        return PROOF | {"code": code}

    def _authorize(self, subject, claims, **more):
        query = {
            "client_id": "parlour",
            "redirect_uri": self.settings["GOOGLE_REDIRECT_URI"],
            "response_type": "code",
            "scope": "openid email profile",
            **more,
        }
        with httpx.Client(base_url=self.url, trust_env=False, verify=False) as browser:
            browser.put(f"/users/{subject}", json={"email_verified": True, **claims})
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
        request = Request(environ)
        self.paths.append(request.path)
        response = Response(self._drip()) if self.stalled else self._answer(request)
        return response(environ, start_response)

    def _answer(self, request):
        path, body = request.path, request.get_data()
        if path == "/oauth2/token":
            self.token_requests.append((request.authorization, request.form))
            if not self._verifier_fits(request.form):
                return Response('{"error": "invalid_grant"}', 400, mimetype="application/json")
        response = Response.from_app(self._app, request.environ | {"wsgi.input": BytesIO(body)})
        if code := parse_qs(urlsplit(response.location or "").query).get("code"):
            self._challenges[code[0]] = request.args.get("code_challenge")
        if response.mimetype == "text/html":
            # Its pages ask for a stylesheet from the internet.
            response.data = re.sub(rb"<link[^>]*>", b"", response.data)
        if path == "/jwks" and self.extra_keys:
            response.data = json.dumps({"keys": response.json["keys"] + self.extra_keys})
        if path == "/oauth2/token" and self.forge:
            claims = jwt.decode(response.json["id_token"], options={"verify_signature": False})
            response.data = json.dumps(response.json | {"id_token": self.forge(claims)})
        if path in self.replaced:
            response.data = json.dumps(response.json | self.replaced[path])
        return response

    def _verifier_fits(self, form):
        verifier = form.get("code_verifier")
        challenge = verifier and create_s256_code_challenge(verifier)
        return challenge == self._challenges.get(form.get("code"))
