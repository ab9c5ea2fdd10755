"""Django's SMTP backend, with the timeouts of RFC 5321 and the UTF-8 passwords of RFC 4616."""

import asyncio
import smtplib
import socket
import threading
from base64 import b64encode
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp

from core.jobs.registry import off_the_database
from core.outbound import own_names
from core.outbound.http_client import within

REPLY_SECONDS = 5 * 60
DATA_SECONDS = 10 * 60
"""The wait after DATA. The server may have the email, so giving up sooner would send it twice."""
QUIT_SECONDS = 1
LETTER_SECONDS = REPLY_SECONDS + DATA_SECONDS
"""The limit on the whole SMTP conversation."""


class _Connection(smtplib.SMTP):
    reply_seconds: float = REPLY_SECONDS

    def getreply(self) -> tuple[int, bytes]:
        if self.sock:
            self.sock.settimeout(self.reply_seconds)
        return super().getreply()

    def data(self, msg: Any) -> tuple[int, bytes]:
        self.reply_seconds = DATA_SECONDS
        try:
            return super().data(msg)
        finally:
            # The outcome is known, and only QUIT is left.
            self.reply_seconds = QUIT_SECONDS

    def login(self, user: str, password: str, **options: Any) -> tuple[int, bytes]:
        """Logs in with a UTF-8 name and password. smtplib's own method takes only ASCII."""
        if f"{user}{password}".isascii():
            return super().login(user, password, **options)
        self.ehlo_or_helo_if_needed()
        if "PLAIN" in self.esmtp_features.get("auth", "").split():
            method, answers = "PLAIN", [f"\0{user}\0{password}"]
        else:
            method, answers = "LOGIN", [user, password]
        code, words = self.docmd("AUTH", method)
        while code == 334 and answers:
            code, words = self.docmd(b64encode(answers.pop(0).encode()).decode())
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, words)
        return code, words


class _TLSConnection(_Connection, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    """Sends within `seconds`, and holds no database connection while it waits.

    `EMAIL_TIMEOUT` is only for connecting.
    """

    def __init__(self, *, seconds: float = LETTER_SECONDS, **options: Any) -> None:
        super().__init__(**options)
        self._seconds = seconds
        self._smtp: _Connection | None = None
        self._abandoned = False

    @property
    def connection_class(self) -> Any:
        return self._connect

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        with off_the_database():
            return within(self._seconds, self._send_on_a_thread(email_messages))

    async def _send_on_a_thread(self, letters: Sequence[EmailMessage]) -> int:
        """Runs smtplib, which blocks, on a daemon thread, so that the worker can still stop."""
        sent: Future[int] = Future()
        sent.set_running_or_notify_cancel()
        send = super().send_messages

        def run() -> None:
            try:
                try:
                    count = send(letters)
                finally:
                    self.close()
            except Exception as error:
                sent.set_exception(error)
            else:
                sent.set_result(count)

        threading.Thread(target=run, name="smtp", daemon=True).start()
        try:
            return await asyncio.wrap_future(sent)
        finally:
            self._hang_up()

    def _connect(self, host: str, port: int, **options: Any) -> _Connection:
        kind = _TLSConnection if self.use_ssl else _Connection
        options["local_hostname"] = own_names.mail_domain()
        self._smtp = kind(host, port, **options)
        if self._abandoned:
            self._hang_up()
        return self._smtp

    def _hang_up(self) -> None:
        """Cuts the connection, so that an abandoned email cannot arrive as well as its retry."""
        self._abandoned = True
        if self._smtp and (sock := self._smtp.sock):
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
