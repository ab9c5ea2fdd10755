"""The ASGI application, the bridge to Django, streams, and the shape of errors."""
