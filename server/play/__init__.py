"""The play process, which owns the port and serves moves, sockets and streams."""
