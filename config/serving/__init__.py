"""The ASGI side of the server: what happens before a request reaches Django."""
