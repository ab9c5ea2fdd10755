"""An ASGI request, as WSGI describes one."""

import io
from typing import Any

from server.play.body import Scope


def environ_of(scope: Scope, body: bytes) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "asgi.scope": scope,
    }
    for raw_name, raw_value in scope["headers"]:
        # With an underscore, a client's header could pass for one that the proxy sets.
        if b"_" not in raw_name:
            name, value = raw_name.decode().upper().replace("-", "_"), raw_value.decode("latin-1")
            name = name if name in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{name}"
            joint = "; " if name == "HTTP_COOKIE" else ","
            environ[name] = f"{environ[name]}{joint}{value}" if name in environ else value
    if "CONTENT_TYPE" in environ:
        # All text is read as UTF-8. Django would crash on a parameter that names an odd encoding.
        media_type, *parameters = environ["CONTENT_TYPE"].split(";")
        boundary = [each for each in parameters if each.strip().lower().startswith("boundary=")]
        environ["CONTENT_TYPE"] = ";".join([media_type, *boundary])
    return environ
