"""A mail server and a push service, on loopback."""

import asyncio
import email
import email.policy
import json
import os
import re
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from aiosmtpd.controller import Controller
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from config.tests.postgres import free_port


class MailServer:
    """Keeps each letter and gives `answer`. It holds back its answer to slow@ until `released`."""

    def __init__(self, **options):
        self.letters, self.port = [], free_port()
        self.answer, self.greetings, self.released = "250 OK", [], threading.Event()
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        self._controller.start()
        self.stop = self._controller.stop

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address.startswith("nobody@") else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        self.greetings.append(session.host_name)
        while envelope.rcpt_tos[0].startswith("slow") and not self.released.is_set():
            await asyncio.sleep(0.02)
        return self.answer

    def token(self):
        return re.search(r"/account#confirm=(\S+)", self.letters.pop().get_content())[1]


class Receiver:
    """Keeps the headers and body of each POST, and answers with `status`."""

    def __init__(self, tls=None):
        self.calls, self.status, receiver = [], 201, self
        self.headers = {"Location": "/elsewhere"}

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                receiver.calls.append((self.headers, body))
                self.send_response(receiver.status)
                for name, value in receiver.headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class PushService(Receiver):
    """Stands in for the browser too. It decrypts by RFC 8291, without the library that encrypts."""

    def __init__(self):
        super().__init__()
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )

    def subscription(self, path="/push"):
        keys = {"p256dh": self._point, "auth": self._auth}
        encoded = {name: urlsafe_b64encode(v).decode().rstrip("=") for name, v in keys.items()}
        return {"endpoint": self.url + path, "expirationTime": None, "keys": encoded}

    def take(self):
        calls, self.calls = self.calls, []
        return [self._open(*call) for call in calls]

    def _open(self, headers, body):
        token, self.sender = re.fullmatch(
            r"vapid t=(.+), k=(.+)", headers["Authorization"]
        ).groups()
        jwt.decode(
            token, _public(urlsafe_b64decode(f"{self.sender}=")), ["ES256"], audience=self.url
        )
        assert (headers["Content-Encoding"], int(headers["TTL"]) > 0) == ("aes128gcm", True)
        salt, theirs, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _public(theirs))
        seed = _derive(shared, self._auth, b"WebPush: info\0" + self._point + theirs, 32)
        key = _derive(seed, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _derive(seed, salt, b"Content-Encoding: nonce\0", 12)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).removesuffix(b"\2"))


def _public(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _derive(secret, salt, info, length):
    return HKDF(hashes.SHA256(), length, salt, info).derive(secret)
