"""Serves each static file as it is on disk now, so that it can change under a running server."""

import os
from typing import Any
from wsgiref.headers import Headers

from django.http import HttpRequest
from whitenoise.middleware import WhiteNoiseMiddleware


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    """WhiteNoise, with `WHITENOISE_AUTOREFRESH`. Without that, it sends a file's size at start."""

    def __call__(self, request: HttpRequest) -> Any:
        try:
            if file := self.find_file(request.path_info):
                return self.serve(file, request)
        except FileNotFoundError:
            pass  # It was there a moment ago, but an upgrade is replacing it.
        return self.get_response(request)

    def add_cache_headers(self, headers: Headers, path: str, url: str) -> None:
        super().add_cache_headers(headers, path, url)
        # WhiteNoise's own tag counts whole seconds, so it can miss the second of two quick saves.
        status = os.stat(path)
        headers["ETag"] = f'"{status.st_mtime_ns:x}-{status.st_size:x}"'
